//! Proves refinement piece by piece. The source is executed first; then the target, which [`adopt`]s the
//! source's values wherever it can. What claims are left are proved one by one.

mod adopt;
mod induction;
mod loops;
mod paths;
mod prover;
mod snapshots;

use induction::Head;
use loops::{Daring, Plan};
use pebble_bits::Term;
use pebble_interp::machine::{Behavior, Guide, Halt, Machine, Unrolling, site_text};
use pebble_interp::world::{Numbered, Settings, Side};
use pebble_interp::{Lanes, Value};
use pebble_ir::nest::Loop;
use pebble_solver::{Budget, Simplifier};
use prover::Prover;
use rustc_hash::FxHashMap;
use snapshots::Snapshots;

use crate::claims::{Behaviors, Claim, Cut, Occasion, World};
use crate::pair::{Inputs, Pair};

/// For a loop that only one function has.
const UNROLLING: Unrolling = Unrolling { iterations: 70, forks: 4 };
const MAX_READ_STEPS: u64 = 20_000_000;
/// Each run that fails teaches the plan something, or is the last.
const MAX_RUNS: usize = 24;
const MOST_PATIENCE: u64 = 12;
/// With loops, a smaller pair is tried once more with exact memory.
const MAX_EXACT_SIZE: usize = 300;

/// Guides one function.
struct Stepper<'s, 'a> {
    pair: &'a Pair<'a>,
    plan: &'s mut Plan<'a>,
    prover: &'s mut Prover<'a>,
    snapshots: &'s mut Snapshots,
    /// By the number of the source's loop.
    heads: &'s mut FxHashMap<usize, Head>,
    /// This is a look ahead into a loop, for its undefined behavior alone.
    is_probing: bool,
    /// Zero, and those of the loops that are cut, the innermost last. Any other is of a loop that is unrolled.
    trips: Vec<u32>,
}

impl Guide<Simplifier> for Stepper<'_, '_> {
    fn before(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        operands: &mut [Value<Term>],
    ) -> Result<(), Halt> {
        self.prover.budget.spend(1).or(Err(Halt::OutOfBudget))?;
        let index = machine.frame.index;
        if index >= machine.frame.function.entry_site(0) && !self.is_probing {
            machine.state.guard = self.prover.paths.canonical(machine.world, machine.state.guard);
        }
        if machine.side == Side::Target {
            let paths = &mut self.prover.paths;
            if let Some((twin, snapshot)) =
                self.snapshots.twin(self.pair, paths, &self.trips, machine, operands)
            {
                self.prover.adopt(machine, self.pair.functions()[0], twin, snapshot, operands);
                // With the same flow, an effect that differs is more likely to need invariants than to be harmless.
                let is_doomed = snapshot.state.is_some()
                    && self.prover.diverged.contains(&index)
                    && !self.pair.alignment().has_other_flow;
                if is_doomed
                    && self.plan.daring == Daring::None
                    && self.plan.has_bounds
                    && self.trip() != 0
                {
                    self.plan.dare(Daring::Bounds);
                    self.plan.has_learned = true;
                    return Err(Halt::OutOfBudget);
                }
            }
        } else if !self.is_probing {
            let trip = self.trip();
            self.snapshots.take(machine, trip, operands);
        }
        Ok(())
    }

    /// A `freeze` of the source takes what its twin takes, and without one, anything.
    fn frozen(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        value: &Value<Term>,
    ) -> Result<Lanes<Term>, Halt> {
        if self.pair.alignment().chooses_nothing(machine.frame.function, machine.site()) {
            return Ok(machine.proper(value).lanes);
        }
        let (site, draws) =
            (self.pair.alignment().shared_site(machine.site()), &mut self.prover.draws);
        let depth = if self.pair.size() <= MAX_EXACT_SIZE { 24 } else { 2 };
        draws.restart(Some(Cut { common: machine.world.next_origin(), depth }));
        let tag = draws.tag(Occasion::Freeze(site));
        let drawn = draws.any(machine.world, value, tag).or(Err(Halt::OutOfBudget))?;
        Ok(machine.frozen(&drawn.lanes, site))
    }

    fn repeat(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        body: &Loop,
    ) -> Result<(), Halt> {
        match (self.plan.number_of(machine.side, body), machine.side) {
            _ if self.is_probing => machine.unroll(body, Unrolling::ONCE, self),
            (Some(number), side)
                if machine.frame.trip == self.trip()
                    && (side == Side::Source || self.heads.contains_key(&number)) =>
            {
                // What the target chooses or allocates in each iteration, the source cannot do once for all.
                let outer = std::mem::replace(
                    &mut machine.frame.trip,
                    machine.world.oracle.number(Numbered::Induction(number)),
                );
                self.trips.push(machine.frame.trip);
                let result = if side == Side::Source {
                    self.cut_source(machine, body, number)
                } else {
                    self.cut_target(machine, body, number)
                };
                self.trips.pop();
                machine.frame.trip = outer;
                result
            }
            _ => machine.unroll(body, UNROLLING, self),
        }
    }
}

impl Stepper<'_, '_> {
    fn trip(&self) -> u32 {
        self.trips[self.trips.len() - 1]
    }

    fn execute(&mut self, world: &mut World<'_>, side: Side) -> Result<Behavior<Term>, String> {
        let functions = self.pair.functions();
        let mut machine = Machine::new(world, functions[side as usize], side);
        machine.twins = self.pair.alignment().twins[side as usize].clone();
        machine.pass_unknowns(functions);
        machine
            .execute(&self.pair.nests[side as usize], self)
            .map_err(|halt| crate::verdict::Open::from(halt).to_string())
    }

    /// The plan may learn something, and then the result means nothing.
    fn attempt(&mut self, world: &mut World<'_>) -> Result<(), String> {
        let source = self.execute(world, Side::Source)?;
        if self.plan.has_learned {
            return Ok(());
        }
        self.prover.hazards = source.hazards.clone();
        source
            .hazards
            .iter()
            .for_each(|hazard| self.prover.paths.note_danger(&hazard.danger, hazard.at.reached));
        self.prover.paths.source_atoms = self.prover.paths.diagrams.atom_count();
        self.check_guesses(world);
        self.prover.common = world.next_origin();
        if self.plan.has_learned {
            return Ok(());
        }
        let target = self.execute(world, Side::Target)?;
        if self.plan.has_learned {
            return Ok(());
        }
        let behaviors = Behaviors::new(&source, &target);
        let is_open = |claim: &Claim<'_>| !self.prover.settles(world, *claim, &behaviors);
        let Some(claim) = behaviors.claims().into_iter().find(is_open) else { return Ok(()) };
        let site = claim.moment().site;
        let place = site_text(self.pair.functions()[site.side as usize], site.index);
        Err(match claim {
            Claim::Safe(_) => format!("`{place}` may be undefined behavior in the target"),
            Claim::Matched(_) => format!("at `{place}` the target may differ from the source"),
            Claim::Founded(_) | Claim::Single(_) | Claim::Kept(_) => {
                format!("`{place}` may have no like access in the other function")
            }
            Claim::Finished(_) => format!("the loop at {place} corresponds to none of the source"),
        })
    }
}

/// An error says what was not shown, perhaps of a state that cannot be reached. `is_refuted` is asked once, before
/// more effort goes into a proof that has failed.
pub fn prove(
    pair: &Pair<'_>,
    budget: &Budget,
    is_refuted: impl FnOnce() -> bool,
) -> Result<(), String> {
    let mut is_refuted = Some(is_refuted);
    let (mut plan, mut failure) = (Plan::new(pair), None);
    let mut settings = Settings {
        is_exact: false,
        has_undef_inputs: pair.inputs == Inputs::Any,
        forgets_objects: plan.allocates_in_loops,
        ..Settings::default()
    };
    let (mut patience, mut is_thorough) = (1, false);
    for _ in 0..MAX_RUNS {
        let terms = Simplifier::new(budget.deadline());
        let (mut world, mut prover) = (
            World::new(&terms, pair.functions(), settings.clone()),
            Prover::new(&pair.spaces, budget),
        );
        (world.history.step_limit, prover.patience) = (MAX_READ_STEPS, patience);
        prover.is_thorough = is_thorough;
        let (snapshots, heads) = (&mut Snapshots::default(), &mut FxHashMap::default());
        let result = Stepper {
            pair,
            plan: &mut plan,
            prover: &mut prover,
            snapshots,
            heads,
            is_probing: false,
            trips: vec![0],
        }
        .attempt(&mut world);
        match result {
            _ if std::mem::take(&mut plan.has_learned) && !budget.is_exhausted() => continue,
            Ok(()) if !budget.is_exhausted() => return Ok(()),
            result => failure = failure.or(result.err()),
        }
        if budget.is_exhausted() || is_refuted.take().is_some_and(|ask| ask()) {
            break;
        } else if plan.has_cuts() && plan.daring < Daring::All {
            plan.dare(if plan.daring == Daring::None && plan.has_bounds {
                Daring::Bounds
            } else {
                Daring::All
            });
        } else if !is_thorough {
            is_thorough = true;
        } else if !settings.is_exact
            && world.history.has_forgotten()
            && pair.size() <= MAX_EXACT_SIZE
        {
            (settings.is_exact, settings.grain) =
                (true, pebble_interp::machine::grain(pair.functions()));
            plan.dare(Daring::All);
        } else if prover.has_run_out && patience == 1 {
            patience = MOST_PATIENCE;
        } else {
            break;
        }
    }
    Err(failure.unwrap_or_else(|| "no relation between the loops was found".to_owned()))
}
