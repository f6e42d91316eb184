//! Keeps the target in step with the source.
//!
//! Where a value of the target is proved to refine one of the source, the target goes on with the source's.
//! That can only make it worse, and from then on the two build the same terms again.

use std::rc::Rc;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::machine::{Danger, Machine, Moment, Sight, State};
use pebble_interp::memory::Memory;
use pebble_interp::world::{Guard, Recipe};
use pebble_interp::{Scalar, Value};
use pebble_ir::{Exit, Flags, Instruction, Kind, Op, Operand, Type};
use pebble_solver::{Diagram, Simplifier};

use super::paths::Case;
use super::prover::{Effort, Prover};
use super::snapshots::Snapshot;
use crate::claims::{self, Behaviors, Claim, Fault, World, has_same_shape};

type Run<'r, 'm, 'd> = &'r mut Machine<'m, 'd, Simplifier>;

/// Whether the two compute without an effect, and the target's is another operation or claims more.
fn is_changed_computation([old, new]: [&Instruction; 2]) -> bool {
    let has_other_constants = || {
        let constants = |own: &'_ Instruction| {
            own.operands.iter().filter_map(Operand::as_integer).cloned().collect_vec()
        };
        constants(old) != constants(new) && constants(old).len() == constants(new).len()
    };
    match (&old.kind, &new.kind) {
        (Kind::Op(was, had), Kind::Op(is, has)) => {
            was != is || !has.is_subset(*had) || has_other_constants()
        }
        (_, Kind::Address(..)) => old.kind != new.kind || has_other_constants(),
        _ => false,
    }
}

impl Prover<'_> {
    /// Whether `holds` of each case, or else of the two as they are.
    fn by_cases<T>(
        &mut self,
        world: &mut World<'_>,
        at: &Moment<Term>,
        whole: [T; 2],
        cases: Option<Vec<Case<T>>>,
        mut holds: impl FnMut(&mut Self, &mut World<'_>, Term, [T; 2]) -> bool,
    ) -> bool {
        let Some(cases) = cases else { return holds(self, world, at.reached, whole) };
        cases.into_iter().all(|(pair, when)| {
            let reached = world.d.and(&at.reached, &self.paths.diagrams.term(world.d, when));
            holds(self, world, reached, pair)
        })
    }

    pub fn refines(
        &mut self,
        world: &mut World<'_>,
        at: &Moment<Term>,
        pair @ [old, new]: [&Value<Term>; 2],
        effort: Effort,
    ) -> bool {
        if old == new || !has_same_shape(old, new, world.d) {
            return old == new;
        }
        let context = self.paths.of(world, at.guard);
        let cases = self.paths.values(world, context, pair);
        self.by_cases(
            world,
            at,
            pair.map(Value::clone),
            cases,
            |prover, world, reached, [old, new]| {
                prover.is_refined(world, reached, [&old, &new], effort)
            },
        )
    }

    fn is_refined(
        &mut self,
        world: &mut World<'_>,
        reached: Term,
        [old, new]: [&Value<Term>; 2],
        effort: Effort,
    ) -> bool {
        let faults = |judge: &mut claims::Judge<'_, '_>| {
            // Even in place of poison, a pointer that an attribute restricts may be worse than another.
            let (d, tags) = (
                judge.world.d,
                old.iter()
                    .zip(new.iter())
                    .filter_map(|(old, new)| old.provenance.as_ref().zip(new.provenance.as_ref())),
            );
            let is_restricted = d.any(
                tags.map(|(old, new)| d.and(&d.is_nonzero(&new.tag), &d.ne(&old.tag, &new.tag))),
            );
            Ok([
                judge.differences(old, new, &|_| claims::Kind::Unmatched)?,
                one_fault(judge, is_restricted),
            ]
            .concat())
        };
        self.rules_out(world, reached, effort, faults)
    }

    fn are_equal(
        &mut self,
        world: &mut World<'_>,
        at: &Moment<Term>,
        pair: [Term; 2],
        effort: Effort,
    ) -> bool {
        let context = self.paths.of(world, at.guard);
        let cases = self.paths.words(world, context, pair);
        self.by_cases(world, at, pair, cases, |prover, world, reached, [old, new]| {
            let happens = world.d.ne(&old, &new);
            prover.rules_out(world, reached, effort, |judge| {
                Ok(vec![judge.fault(happens, claims::Kind::Unmatched)])
            })
        })
    }

    fn adopt_guard(&mut self, machine: Run<'_, '_, '_>, source: Guard) {
        if machine.state.guard != source {
            let (guard, added) = machine.world.fork([source, machine.state.guard]);
            let at = Moment { guard, reached: machine.world.holds(guard), ..machine.moment() };
            if self.are_equal(machine.world, &at, added, Effort::Some) {
                machine.state.guard = source;
            }
        }
    }

    pub fn adopt_state(
        &mut self,
        machine: Run<'_, '_, '_>,
        source: &State<Term>,
        operands: &[Value<Term>],
        effort: Effort,
    ) {
        if machine.state.running != source.running {
            let (common, added) = machine.world.fork([source.running, machine.state.running]);
            let [guard, common] =
                [machine.state.guard, common].map(|guard| machine.world.holds(guard));
            let at = Moment { reached: machine.d.and(&guard, &common), ..machine.moment() };
            if self.are_equal(machine.world, &at, added, effort) {
                machine.state.running = source.running;
            }
        }
        let at = machine.moment();
        let reached = at.reached;
        if machine.state.count != source.count
            && self.are_equal(machine.world, &at, [source.count, machine.state.count], effort)
        {
            machine.state.count = source.count;
        }
        let (memory, world) = (&mut machine.state.memory, &mut *machine.world);
        if *memory == source.memory {
            memory.locals = Rc::clone(&source.memory.locals);
            return;
        }
        world.leak(memory, source.memory.leaked().collect_vec());
        if (memory.shared, memory.frees) != (source.memory.shared, source.memory.frees)
            && memory.leaked().eq(source.memory.leaked())
        {
            let context = self.paths.of(world, at.guard);
            let frees = self.paths.memories(world, context, [source.memory.frees, memory.frees]);
            if frees.is_some_and(|cases| cases.is_empty()) {
                memory.frees = source.memory.frees;
            }
            let whole = [source.memory.shared, memory.shared];
            let cases = self.paths.memories(world, context, whole);
            let cases = cases.filter(|_| memory.frees == source.memory.frees);
            if self.by_cases(world, &at, whole, cases, |prover, world, reached, nodes| {
                let [old, new] =
                    [(&source.memory, nodes[0]), (&*memory, nodes[1])].map(|(memory, shared)| {
                        Sight { memory: Memory { shared, ..memory.clone() }, only: None }
                    });
                prover.rules_out(world, reached, effort, |judge| {
                    judge.memory_faults(&old, &new, false)
                })
            }) {
                (memory.shared, memory.frees) = (source.memory.shared, source.memory.frees);
            }
        }
        for id in
            operands.iter().flat_map(|operand| world.private_among(memory, operand)).collect_vec()
        {
            let Some((old, new)) =
                source.memory.private(id).zip(memory.private(id)).filter(|(old, new)| old != new)
            else {
                continue;
            };
            let alone = |world: &mut World<'_>, mut memory: Memory<Term>| {
                let initial = world.initial_memory();
                (memory.shared, memory.frees) = (initial.shared, initial.frees);
                Rc::make_mut(&mut memory.locals).retain(|other, _| *other == id);
                world.leak(&mut memory, [id]);
                Sight { memory, only: Some(vec![world.object_word(id)]) }
            };
            let sights = [source.memory.clone(), memory.clone()].map(|memory| alone(world, memory));
            let context = self.paths.of(world, at.guard);
            let is_refined = self
                .paths
                .memories(world, context, [old, new])
                .is_some_and(|cases| cases.is_empty())
                || self.rules_out(world, reached, effort, |judge| {
                    judge.memory_faults(&sights[0], &sights[1], false)
                });
            memory.local_mut(id).contents = Some(if is_refined { old } else { new });
        }
    }

    pub fn settles(
        &mut self,
        world: &mut World<'_>,
        claim: Claim<'_>,
        behaviors: &Behaviors<'_>,
    ) -> bool {
        let reached = claim.moment().reached;
        let parts = match claim {
            Claim::Safe(hazard) => Some(self.paths.new_dangers(world, &hazard.danger, reached)),
            Claim::Founded(touch) => {
                let reached = self.paths.diagrams.of(world.d, reached);
                let mut open = Some(reached);
                for like in behaviors.like_accesses(touch) {
                    let like = self.paths.diagrams.of(world.d, like);
                    open = open.and_then(|open| self.paths.diagrams.and_not(open, like));
                }
                (open == Some(Diagram::FALSE)).then(Vec::new)
            }
            _ => None,
        };
        let is_whole = matches!((claim, parts.as_deref()), (Claim::Safe(hazard), Some([(only, _)])) if *only == hazard.danger);
        let is_safe = |(danger, reached): &(Danger<Term>, Term)| {
            self.rules_out(world, *reached, Effort::Fair, |judge| {
                judge.may_happen(danger).map(|happens| one_fault(judge, happens))
            })
        };
        parts.is_some_and(|parts| !is_whole && parts.iter().all(is_safe))
            || self.rules_out(world, reached, Effort::Full, |judge| judge.faults(claim, behaviors))
    }

    /// `twin` is the index of the source's site.
    pub fn adopt(
        &mut self,
        machine: Run<'_, '_, '_>,
        source: &pebble_ir::Function,
        twin: usize,
        snapshot: &Snapshot,
        operands: &mut [Value<Term>],
    ) {
        let (function, index) = (machine.frame.function, machine.frame.index);
        let instruction = function.instructions.get(index);
        if index >= machine.frame.function.entry_site(0) {
            self.adopt_guard(machine, snapshot.guard);
        }
        let is_pure = instruction
            .is_some_and(|instruction| instruction.op().is_some() || instruction.float().is_some());
        // A source's value may be less defined, which only an instruction like its twin is sure to bear.
        if instruction
            .zip(source.instructions.get(twin))
            .is_some_and(|(new, old)| is_changed_computation([old, new]))
        {
            self.diverged.insert(index);
            return;
        }
        let exits = index
            .checked_sub(function.instructions.len())
            .and_then(|block| function.blocks.get(block))
            .zip(
                twin.checked_sub(source.instructions.len())
                    .and_then(|block| source.blocks.get(block)),
            );
        let is_branch = exits.is_some_and(|(new, old)| {
            [new, old].iter().all(|block| matches!(block.exit, Exit::Switch { .. }))
        }) && operands[0].len() == 1
            && machine.d.width(&operands[0][0].bits) == 1;
        let at = machine.moment();
        if is_branch
            && operands != snapshot.operands
            && at.guard != snapshot.guard
            && self.paths.is_familiar(machine.world, operands[0][0].bits)
        {
            return;
        }
        let is_commuted = operands.len() == 2
            && snapshot.operands.len() == 2
            && operands[0] != snapshot.operands[0]
            && operands[1] != snapshot.operands[1]
            && is_pure
            && (operands[0] == snapshot.operands[1] || operands[1] == snapshot.operands[0]);
        for (position, operand) in operands.iter_mut().enumerate() {
            let Some(old) = snapshot
                .operands
                .get(position ^ usize::from(is_commuted))
                .filter(|old| *old != operand)
            else {
                continue;
            };
            let is_constant = |value: &Value<Term>| {
                value.origin.is_none()
                    && value.iter().all(|lane| {
                        machine.d.known(&lane.bits).is_some() && machine.d.is(&lane.poison, false)
                    })
            };
            if is_pure && is_constant(old) && is_constant(operand) {
                continue;
            }
            let mut candidates = vec![old.clone()];
            if is_branch && has_same_shape(old, operand, machine.d) {
                // The successors may have changed places.
                candidates.push(opposite(machine.world, old.clone()));
            }
            // A difference is mostly handed on, and is not worth the same effort at each step.
            let given = instruction
                .map_or(exits.and_then(|(new, _)| new.exit.operand()), |instruction| {
                    instruction.operands.get(position).filter(|_| !instruction.is_phi())
                });
            let is_handed_on = given
                .and_then(Operand::as_instruction)
                .is_some_and(|maker| self.diverged.contains(&maker));
            let effort = match (is_pure, is_handed_on) {
                (true, true) => Effort::Light,
                (false, false) => Effort::Fair,
                _ => Effort::Some,
            };
            let efforts =
                if candidates.len() > 1 { &[Effort::Light, effort][..] } else { &[effort] };
            let mut attempts = efforts.iter().cartesian_product(&candidates);
            match attempts
                .find(|(effort, old)| self.refines(machine.world, &at, [old, operand], **effort))
            {
                Some((_, old)) => *operand = old.clone(),
                None => _ = self.diverged.insert(index),
            }
        }
        if let Some(state) = &snapshot.state {
            // Between effects the two may well be out of step.
            let is_due = instruction.is_some()
                || at.guard == snapshot.guard
                    && (index >= machine.frame.function.entry_site(0)
                        || exits.is_some_and(|(new, _)| matches!(new.exit, Exit::Return(_))));
            self.adopt_state(
                machine,
                state,
                operands,
                if is_due { Effort::Fair } else { Effort::None },
            );
        }
    }
}

/// For a claim that is one term.
pub fn one_fault(judge: &claims::Judge<'_, '_>, happens: Term) -> Vec<Fault> {
    vec![judge.fault(happens, claims::Kind::Undefined)]
}

pub fn opposite(world: &mut World<'_>, bit: Value<Term>) -> Value<Term> {
    let not = Recipe::Compute(Kind::Op(Op::Xor, Flags::new()), [Type::Int(1), Type::Int(1)]);
    world.derive(not, &[bit, Scalar::defined(world.d, world.d.bool(true)).into()])
}
