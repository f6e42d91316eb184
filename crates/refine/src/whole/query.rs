//! Both functions, executed exactly, and all that could be wrong as one question.

use std::ops::Range;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::machine::{self, Behavior, Guide, Halt, Machine, Moment, Unrolling};
use pebble_interp::memory::Memory;
use pebble_interp::world::{Oracle, Settings, Side, Site, Subject};
use pebble_interp::{Lanes, Value};
use pebble_ir::nest::Loop;
use pebble_ir::{Function, Parameter, Touch};
use pebble_solver::{Answer, Budget, Exhausted, Simplifier, solve_for_all};
use rustc_hash::FxHashMap;

use super::doubts::{doubts, excuse, excuse_integer_copies, may_be_reordered, may_not_be_fresh};
use crate::claims::{Behaviors, Draws, Fault, Judge, Occasion, Picking, Tag, World};
use crate::pair::Pair;
use crate::verdict::Open;

/// After this many steps through memory's history, the answer is not exact any more.
const MAX_READ_STEPS: u64 = 2_000_000;
/// Under a larger premise, the faults are not each a goal of their own.
const SMALL_PREMISE: usize = 64;
const MAX_GOALS: usize = 8;

#[derive(Clone, Copy)]
pub struct Plan {
    pub has_undef_inputs: bool,
    pub picking: Picking,
    /// Each `freeze` of the source chooses as its twin does, and is not left to the solver.
    pub ties_freezes: bool,
    pub unrolling: Unrolling,
    /// Only for a counterexample.
    pub has_idle_callees: bool,
}

impl Plan {
    /// For inputs that are not `undef`, with all choices left to the solver.
    pub fn exact(unrolling: Unrolling) -> Self {
        Self {
            has_undef_inputs: false,
            picking: Picking::Any,
            ties_freezes: false,
            unrolling,
            has_idle_callees: false,
        }
    }

    pub fn settings(self, pair: &Pair<'_>) -> Settings {
        let functions = pair.functions();
        Settings {
            grain: machine::grain(functions),
            has_undef_inputs: self.has_undef_inputs,
            limits_callees: limits_callees(functions[0]),
            ignores_bodies: !pair.may_know_more(),
            has_idle_callees: self.has_idle_callees,
            ..Settings::default()
        }
    }
}

/// An instruction that ran.
pub struct Step {
    pub at: Moment<Term>,
    pub operands: Vec<Value<Term>>,
    pub value: Value<Term>,
    /// What it leaves.
    pub memory: Memory<Term>,
    /// Its own among those of the [`Behavior`].
    pub touches: Range<usize>,
    pub events: Range<usize>,
}

/// A fault, and where in the target it is.
pub struct Located {
    pub site: Site,
    pub fault: Fault,
}

pub struct Query<'d> {
    pub world: World<'d>,
    pub behaviors: [Behavior<Term>; 2],
    pub steps: [Vec<Step>; 2],
    /// What the source starts with.
    pub memory: Memory<Term>,
    pub faults: Vec<Located>,
    /// The facts hold, and the source has no undefined behavior.
    pub premise: Term,
    /// A weaker one, without the draws.
    pub plain_premise: Term,
    /// The source's.
    pub choices: Vec<Term>,
    /// The source makes some choices once, and then has to match all members of a value, or all places. The
    /// solver would let it choose for each anew, so these must not come about in a proof.
    pub varieties: Vec<Term>,
    /// Where a counterexample is not certain.
    pub doubts: Vec<(Term, Open)>,
    guess: FxHashMap<Term, Term>,
}

struct Conductor<'a> {
    pair: &'a Pair<'a>,
    plan: Plan,
    budget: &'a Budget,
    draws: &'a mut Draws,
    steps: Option<Vec<Step>>,
    /// The operands of the instruction that is running, and how many touches and events came before it.
    begun: (Vec<Value<Term>>, usize, usize),
}

impl Guide<Simplifier> for Conductor<'_> {
    fn before(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        operands: &mut [Value<Term>],
    ) -> Result<(), Halt> {
        if self.steps.is_some() {
            let Behavior { touches, events, .. } = &machine.behavior;
            self.begun = (operands.to_vec(), touches.len(), events.len());
        }
        self.budget
            .spend(1 + operands.first().map_or(0, |operand| operand.len() as u64 / 2))
            .or(Err(Halt::OutOfBudget))
    }

    fn after(&mut self, machine: &mut Machine<'_, '_, Simplifier>) {
        if let Some(steps) = &mut self.steps {
            // A phi has no call of `before`.
            let now = (Vec::new(), machine.behavior.touches.len(), machine.behavior.events.len());
            let (operands, touches, events) = std::mem::replace(&mut self.begun, now);
            steps.push(Step {
                at: machine.moment(),
                operands,
                value: machine.frame.values[machine.frame.index].clone(),
                memory: machine.state.memory.clone(),
                touches: touches..machine.behavior.touches.len(),
                events: events..machine.behavior.events.len(),
            });
        }
    }

    fn frozen(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        value: &Value<Term>,
    ) -> Result<Lanes<Term>, Halt> {
        let (own, is_tied) = (machine.site(), self.plan.ties_freezes);
        if is_tied && self.pair.alignment().chooses_nothing(machine.frame.function, own) {
            return Ok(machine.proper(value).lanes);
        }
        let twin = self.pair.alignment().shared_site(own);
        let tag = self.draws.tag(Occasion::Freeze(twin));
        let drawn = match own.side == Side::Source && self.plan.picking == Picking::Any && !is_tied
        {
            true => self.draws.some(machine.world, value, &Default::default()),
            false => self.draws.any(machine.world, value, tag).map(|drawn| drawn.lanes),
        };
        Ok(machine.frozen(&drawn.or(Err(Halt::OutOfBudget))?, if is_tied { twin } else { own }))
    }

    fn repeat(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        body: &Loop,
    ) -> Result<(), Halt> {
        machine.unroll(body, self.plan.unrolling, self)
    }
}

impl<'d> Query<'d> {
    /// With answers in the `oracle`, the steps are recorded.
    pub fn new(
        d: &'d Simplifier,
        pair: &Pair<'_>,
        plan: Plan,
        oracle: Oracle<Term>,
        budget: &Budget,
    ) -> Result<Self, Open> {
        let (functions, is_replay) = (pair.functions(), oracle.answers.is_some());
        let settings = plan.settings(pair);
        let (mut world, mut draws) =
            (World::new(d, functions, settings), Draws::new(plan.picking, None));
        (world.oracle, world.history.step_limit) = (oracle, MAX_READ_STEPS);
        let allocates = pair
            .instructions()
            .any(|instruction| matches!(instruction.kind, pebble_ir::Kind::Allocate(_)));
        let mut execute = |side: Side| {
            let mut conductor = Conductor {
                pair,
                plan,
                budget,
                draws: &mut draws,
                steps: is_replay.then(Vec::new),
                begun: Default::default(),
            };
            let mut machine = Machine::new(&mut world, functions[side as usize], side);
            if allocates {
                machine.twins = pair.alignment().twins[side as usize].clone();
            }
            machine.pass_unknowns(functions);
            Ok::<_, Halt>((
                machine.state.memory.clone(),
                machine.execute(&pair.nests[side as usize], &mut conductor)?,
                conductor.steps.unwrap_or_default(),
            ))
        };
        let ((memory, source, source_steps), (_, target, target_steps)) =
            (execute(Side::Source)?, execute(Side::Target)?);

        let (mut once, mut guess) = (draws.picks.clone(), FxHashMap::default());
        for (name, variable) in &world.oracle.variables {
            let (Subject::Freeze(site), false) = (&name.subject, plan.ties_freezes) else {
                continue;
            };
            let twin = pebble_interp::world::Name {
                subject: Subject::Freeze(pair.alignment().shared_site(*site)),
                ..name.clone()
            };
            match site.side {
                Side::Source => once.push(*variable),
                Side::Target => guess.extend(
                    world
                        .oracle
                        .variables
                        .get(&twin)
                        .filter(|twin| *twin != variable)
                        .map(|twin| (*twin, *variable)),
                ),
            }
        }
        once.sort_unstable();
        let behaviors = Behaviors::new(&source, &target);
        let mut judge = Judge::new(&mut world, &mut draws, &pair.spaces);
        judge.counts_places = !once.is_empty();
        // With `undef` an operation is done anew for each use, and so is its choice of a NaN.
        judge.counts_members = judge.counts_places
            && functions[0]
                .instructions
                .iter()
                .any(|instruction| instruction.chooses() && instruction.float().is_none());
        let is_chosen = |term: Term| {
            d.graph.variables(&[term]).iter().any(|variable| once.binary_search(variable).is_ok())
        };
        let (mut faults, mut varieties) = (Vec::new(), Vec::new());
        for claim in behaviors.claims() {
            budget.spend(10)?;
            let (at, mut is_varied) = (claim.moment(), false);
            for fault in judge
                .faults(claim, &behaviors)?
                .into_iter()
                .map(|fault| fault.only_if(d, at.reached))
            {
                if !d.is(&fault.is_one_of_many, false) && is_chosen(fault.happens) {
                    varieties.push(fault.is_one_of_many);
                    is_varied = true;
                }
                faults.push(Located { site: at.site, fault });
            }
            // Two members that no one choice matches make a counterexample.
            if is_varied && plan.picking == Picking::Any {
                judge.tag = judge.draws.tag(Occasion::Again);
                faults.extend(
                    judge.faults(claim, &behaviors)?.into_iter().map(|fault| Located {
                        site: at.site,
                        fault: fault.only_if(d, at.reached),
                    }),
                );
                judge.tag = Tag::FIRST;
            }
        }
        faults.retain(|located| !d.is(&located.fault.happens, false));
        excuse(judge.world, &mut faults, functions, &target);
        // LLVM does it in every compile, so to call it a fault would bury the one that is looked for.
        if pair.is_of_compile && pair.has_lost_short_copy() {
            excuse_integer_copies(d, &mut faults);
        }
        // Storage may be used again under another type, so a clash need not be undefined behavior.
        let may_break_types = judge.clash(
            &source,
            |own| own.access.tag.is_some(),
            |a, b| {
                a.access.tag.as_ref().zip(b.access.tag.as_ref()).is_some_and(|(a, b)| a.excludes(b))
            },
        )?;
        let may_break_scopes = judge.clash(
            &source,
            |own| own.scopes.says_something(),
            |a, b| a.scopes.excludes(&b.scopes),
        )?;
        let (mut plain, mut drawn) = (d.bool(false), d.bool(false));
        for hazard in &source.hazards {
            let (always, happens) = (
                hazard.danger.in_lanes(d, hazard.danger.value()),
                judge.surely_happens(&hazard.danger)?,
            );
            plain = d.or(&plain, &d.and(&hazard.at.reached, &always));
            drawn = d.or(
                &drawn,
                &d.and(
                    &hazard.at.reached,
                    &if happens == always { d.bool(false) } else { happens },
                ),
            );
        }
        let mut doubts = doubts(d, [&source, &target], std::mem::take(&mut judge.swaps));
        doubts.extend(world.doubts.iter().map(|(holds, what)| {
            (*holds, Open::Suspicious(format!("whether they differ depends on {what}")))
        }));
        doubts.push((
            may_be_reordered(d, functions, [&source, &target], &faults),
            Open::Suspicious("their calls differ, but the attributes may allow that".to_owned()),
        ));
        doubts
            .push((may_break_scopes, Open::NoModel("where a scope of `!noalias` ends".to_owned())));
        doubts.push((
            may_not_be_fresh(&world, &source),
            Open::NoModel("`noalias` on the result of a call".to_owned()),
        ));
        doubts.push((
            may_break_types,
            Open::Suspicious(
                "they differ only where accesses overlap whose `!tbaa` tags exclude each other"
                    .to_owned(),
            ),
        ));
        doubts.push((
            // The module of a step only declares the variables.
            world.reaches_hidden_global(pair.is_of_compile),
            Open::Suspicious(
                "they differ only if a pointer from outside leads to a global that is not exported"
                    .to_owned(),
            ),
        ));
        let in_general = [
            world.opaque_constants.first().cloned().map(Open::NoModel),
            world
                .history
                .has_forgotten()
                .then(|| Open::NoModel("so much memory, or so large a constant table".to_owned())),
        ];
        doubts.extend(
            in_general
                .into_iter()
                .flatten()
                .chain(pair.bar_to_refutation().cloned())
                .map(|open| (d.bool(true), open)),
        );
        let plain_premise = d.and_not(&d.all(world.facts.iter().copied()), &plain);
        guess.extend(draws.guess);
        Ok(Self {
            choices: once.into_iter().chain(draws.picks).unique().collect(),
            premise: d.and_not(&plain_premise, &drawn),
            behaviors: [source, target],
            steps: [source_steps, target_steps],
            varieties: varieties.into_iter().unique().collect(),
            memory,
            world,
            faults,
            plain_premise,
            doubts,
            guess,
        })
    }

    pub fn all_faults(&self) -> impl Iterator<Item = Term> {
        self.faults.iter().map(|located| located.fault.happens).unique()
    }

    /// Whether one of `faults` can come about under `premise`, whatever the source chooses.
    pub fn solve(
        &self,
        premise: Term,
        faults: Vec<Term>,
        budget: &Budget,
    ) -> Result<Answer, Exhausted> {
        let d = self.world.d;
        let is_small = faults.len() <= MAX_GOALS
            || crate::claims::nearest(&d.graph, &[premise], |_| false).nth(SMALL_PREMISE).is_none();
        let groups = faults.chunks(if is_small { 1 } else { faults.len().div_ceil(MAX_GOALS) });
        let goals =
            groups.map(|group| d.and(&premise, &d.any(group.iter().copied()))).collect_vec();
        solve_for_all(&d.graph, &goals, &self.choices, std::slice::from_ref(&self.guess), budget)
    }

    /// The faults that are certain to be such, and what a counterexample has to meet besides.
    pub fn certainties(&mut self) -> (Vec<Term>, Term) {
        let d = self.world.d;
        let faults = self
            .faults
            .iter()
            .filter(|located| located.fault.kind.is_certain())
            .map(|located| located.fault.happens)
            .unique()
            .collect();
        let open = self
            .doubts
            .iter()
            .map(|(reached, _)| *reached)
            .chain(self.behaviors[0].unfinished.iter().map(|at| at.reached));
        let conditions = [self.premise, d.not(&d.any(open))];
        let extents = self.extents();
        let apart = extents.iter().tuple_combinations().map(
            |((a, [a_start, a_end]), (b, [b_start, b_end]))| {
                d.any([d.eq(a, b), d.ule(a_end, b_start), d.ule(b_end, a_start)])
            },
        );
        (faults, d.all(conditions.into_iter().chain(apart)))
    }

    /// Each object whose bounds matter, with its start and its end at 64 bits.
    pub fn extents(&self) -> Vec<(Term, [Term; 2])> {
        let (d, world) = (self.world.d, &self.world);
        let known = world.objects().filter_map(|(id, object)| {
            object
                .extent
                .map(|[start, size]| (world.object_word(id), [start, d.add(&start, &size)]))
        });
        let all = known
            .chain(world.unknown_objects().map(|(object, extent)| (*object, *extent)))
            .sorted()
            .collect_vec();
        all.into_iter()
            .map(|(object, extent)| (object, extent.map(|end| d.extend(&end, 64, false))))
            .collect()
    }
}

pub fn limits_callees(source: &Function) -> bool {
    let (effects, is_denied) = (source.promises.effects, |parameter: &Parameter| {
        parameter.constraints.denied.contains(Touch::Write)
    });
    source.promises.no_free
        || !(effects.other & effects.arguments).contains(Touch::Write)
        || source.parameters.iter().any(is_denied)
}
