//! Keeps the machine on one path, and at addresses that are constants.

use std::cell::RefCell;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::machine::{Behavior, Guide, Halt, Machine, Unrolling};
use pebble_interp::pointer::is_misaligned;
use pebble_interp::world::{Recipe, Side};
use pebble_interp::{Lane, Value};
use pebble_ir::nest::Loop;
use pebble_ir::{Exit, Instruction, Kind, Operand};
use pebble_solver::{Budget, Simplifier};
use rustc_hash::{FxHashMap, FxHashSet};

use super::UNROLLING;
use super::route::Route;
use super::supply::{Supply, Wanted};
use crate::pair::Pair;

/// A copy or a fill is kept to this many bytes, if it can be.
const SHORT: i64 = 16;
/// How often the target is asked to differ, in vain.
const MAX_REFUSALS: usize = 8;
const MORE_ITERATIONS: usize = 6;
const STUCK: Halt = Halt::OutOfBudget;

type Run<'r, 'm, 'd> = &'r mut Machine<'m, 'd, Simplifier>;
type Operands = Vec<Value<Term>>;

pub struct Walker<'w> {
    pub route: Route<'w>,
    /// The site that the route leads through.
    change: usize,
    infections_left: usize,
    pair: &'w Pair<'w>,
    supply: &'w RefCell<Supply>,
    budget: &'w Budget,
    /// The callees that come after the change never return, if they may.
    is_hasty: bool,
    /// How many of the source's hazards and doubts are dealt with, and of the target's hazards.
    seen: [usize; 3],
    avoided: FxHashSet<Term>,
    /// By site, the operands that the source has had there, and how often the target has come there.
    operands: FxHashMap<usize, (Vec<Operands>, usize)>,
    /// Zero once the target differs.
    refusals_left: usize,
}

impl<'w> Walker<'w> {
    pub fn new(
        pair: &'w Pair<'w>,
        route: Route<'w>,
        change: usize,
        supply: &'w RefCell<Supply>,
        seed: u64,
        budget: &'w Budget,
    ) -> Self {
        let (seen, avoided, operands) = Default::default();
        let (is_hasty, refusals_left) = (seed % 4 == 3, MAX_REFUSALS);
        let infections_left = if seed.is_multiple_of(5) { 0 } else { MAX_REFUSALS };
        Self {
            route,
            change,
            infections_left,
            pair,
            supply,
            budget,
            is_hasty,
            seen,
            avoided,
            operands,
            refusals_left,
        }
    }

    /// A target that goes on for much longer than the source has differed by then.
    pub fn unrolling(&self) -> Unrolling {
        let iterations =
            self.route.path.iter().counts().into_values().max().unwrap_or(0) + MORE_ITERATIONS;
        Unrolling { iterations, forks: iterations }
    }

    /// Asks that the changed operation give another result, before the path has fixed its operands.
    fn infect(&mut self, machine: Run<'_, '_, '_>) -> Option<()> {
        let (d, [source, target], alignment) =
            (machine.d, self.pair.functions(), self.pair.alignment());
        let twin = (0..target.instructions.len())
            .find(|twin| alignment.source_of(*twin) == Some(self.change))?;
        let new = Some(&target.instructions[twin])
            .filter(|new| new.op().is_some() && !new.is_freeze())?;
        let operands = new.operands.iter().map(|operand| {
            let own = operand.as_instruction().map_or(Some(operand.clone()), |maker| {
                alignment
                    .source_of(maker)
                    .filter(|twin| *twin < source.instructions.len())
                    .map(Operand::Instruction)
            })?;
            Some(machine.read(&own)).filter(|value| {
                !value.is_empty() && source.type_of(&own) == target.type_of(operand)
            })
        });
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        let types = [&new.ty, target.type_of(&new.operands[0])].map(Clone::clone);
        let value = machine.world.derive(Recipe::Compute(new.kind.clone(), types), &operands);
        let old = Some(&machine.frame.values[self.change])
            .filter(|_| source.instructions[self.change].ty == new.ty)?;
        self.require(d, difference(d, old, &value)).then_some(())
    }

    fn require(&self, d: &Simplifier, condition: Term) -> bool {
        self.supply.borrow_mut().model.require(&d.graph, condition, self.budget)
    }

    fn pinned(&self, d: &Simplifier, lane: &Lane<Term>) -> Lane<Term> {
        lane.map(|word| d.constant(self.supply.borrow_mut().model.pin(&d.graph, *word)))
    }

    pub fn has_arrived(&mut self, d: &Simplifier, source: &Behavior<Term>) -> bool {
        self.route.has_met_change && source.unfinished.is_empty() && self.avoids_trouble(d, source)
    }

    fn avoids_trouble(&mut self, d: &Simplifier, source: &Behavior<Term>) -> bool {
        let doubts = source.doubts[self.seen[1]..].iter().map(|doubt| doubt.reached);
        let troubles = hazards(d, source, self.seen[0]).chain(doubts).collect_vec();
        (self.seen[0], self.seen[1]) = (source.hazards.len(), source.doubts.len());
        troubles
            .iter()
            .all(|trouble| !self.avoided.insert(*trouble) || self.require(d, d.not(trouble)))
    }

    fn provoke(&mut self, d: &Simplifier, difference: Term) {
        if self.refusals_left > 0 && !d.is(&difference, false) && self.avoided.insert(difference) {
            self.refusals_left =
                if self.require(d, difference) { 0 } else { self.refusals_left - 1 };
        }
    }

    fn compare_with_source(&mut self, machine: Run<'_, '_, '_>, operands: &[Value<Term>]) {
        let (d, twin) = (machine.d, self.pair.alignment().source_of(machine.frame.index));
        let Some((earlier, visits)) = twin.and_then(|twin| self.operands.get_mut(&twin)) else {
            return;
        };
        *visits += 1;
        let pairs = earlier.get(*visits - 1).into_iter().flatten().zip(operands);
        let difference = d.any(pairs.map(|(old, new)| difference(d, old, new)));
        self.provoke(d, difference);
    }

    /// Makes each pointer that is accessed a constant, and the length too.
    fn settle(
        &mut self,
        machine: Run<'_, '_, '_>,
        instruction: &Instruction,
        operands: &mut [Value<Term>],
    ) -> Option<()> {
        let (d, function, is_source) =
            (machine.d, machine.frame.function, machine.side == Side::Source);
        let size = |bytes: u64| d.number(64, bytes as i64);
        let (pointers, bytes) = match &instruction.kind {
            Kind::Load(_) => (0..1, size(instruction.ty.bytes())),
            Kind::Store(_) => (1..2, size(function.type_of(&instruction.operands[0]).bytes())),
            Kind::CompareBytes { bytes, .. } => (0..2, size(*bytes)),
            kind => {
                let length = operands[2][0].bits;
                let is_short = d.ult(&d.sub(&length, &d.like(&length, 1)), &d.like(&length, SHORT));
                _ = is_source && self.require(d, is_short);
                operands[2] = self.pinned(d, &operands[2][0]).into();
                (0..if matches!(kind, Kind::Fill(_)) { 1 } else { 2 }, operands[2][0].bits)
            }
        };
        let align = instruction.kind.access()?.align.max(1);
        for position in pointers {
            let (lane, space) = (
                operands[position][0].clone(),
                function.type_of(&instruction.operands[position]).space()?,
            );
            if is_source {
                let is_outside =
                    machine.world.is_outside(&lane.based().object, &lane.bits, &bytes, space);
                let is_wrong =
                    d.any([lane.poison, is_outside, is_misaligned(d, &lane.bits, align)]);
                self.require(d, d.or(&d.is_zero(&bytes), &d.not(&is_wrong))).then_some(())?;
            }
            operands[position] = self.pinned(d, &lane).into();
        }
        Some(())
    }

    fn branch(
        &mut self,
        machine: Run<'_, '_, '_>,
        exit: &Exit,
        operand: &mut Value<Term>,
    ) -> Option<()> {
        let (d, Exit::Switch { cases, default, .. }) = (machine.d, exit) else { return Some(()) };
        let hits = |way: usize| {
            let is_default = way == *default;
            let cases = cases.iter().filter(|(_, to)| (*to == way) != is_default);
            let any =
                d.any(cases.map(|(case, _)| d.eq(&operand[0].bits, &d.constant(case.clone()))));
            d.and_not(&d.xor(&any, &d.bool(is_default)), &operand[0].poison)
        };
        let value = |word: &Term| self.supply.borrow_mut().model.value(&d.graph, *word);
        if machine.side == Side::Source {
            let way = self.route.ways()?.into_iter().find(|way| self.require(d, hits(*way)))?;
            self.route.take(way);
        } else {
            let hit = cases.iter().find(|(case, _)| *case == value(&operand[0].bits));
            self.require(d, hits(hit.map_or(*default, |(_, to)| *to))).then_some(())?;
        }
        *operand = operand[0].map(|word| d.constant(value(word))).into();
        Some(())
    }

    fn wanted_by(&mut self, machine: Run<'_, '_, '_>, instruction: &Instruction) -> Wanted {
        let scalars = instruction.ty.scalars().into_iter().cloned().collect();
        let Kind::Call(call) = &instruction.kind else {
            return Wanted { scalars, ..Wanted::default() };
        };
        let (function, promises) = (machine.frame.function, call.promises);
        let block = &function.blocks[function.block_of(machine.frame.index)];
        let is_steered =
            machine.side == Side::Source && block.instructions.end == machine.frame.index + 1;
        let unwinds = matches!(block.exit, Exit::Invoke([_, handler])
            if is_steered && !promises.no_unwind && self.route.ways().is_some_and(|ways| ways[0] == handler));
        let may_stop = !(promises.will_return || function.promises.will_return || unwinds);
        let is_last = promises.no_return
            || (self.is_hasty && self.route.is_done() && machine.side == Side::Source);
        Wanted { scalars, stops: may_stop && is_last, unwinds }
    }
}

fn difference(d: &Simplifier, old: &Value<Term>, new: &Value<Term>) -> Term {
    let comparable = old
        .iter()
        .zip(new.iter())
        .filter(|(old, new)| old != new && d.width(&old.bits) == d.width(&new.bits));
    d.any(comparable.map(|(old, new)| d.not(&old.scalar.allows(d, new))))
}

fn hazards(d: &Simplifier, behavior: &Behavior<Term>, from: usize) -> impl Iterator<Item = Term> {
    let hazards = behavior.hazards[from..].iter();
    hazards
        .map(|hazard| d.and(&hazard.at.reached, &hazard.danger.in_lanes(d, hazard.danger.value())))
}

impl Guide<Simplifier> for Walker<'_> {
    fn before(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        operands: &mut [Value<Term>],
    ) -> Result<(), Halt> {
        self.budget.spend(3).or(Err(STUCK))?;
        let (d, function, index) = (machine.d, machine.frame.function, machine.frame.index);
        let (instruction, exit) = (function.instructions.get(index), function.exit_at(index));
        let is_access = instruction.is_some_and(|own| own.kind.access().is_some());
        let is_observed = is_access
            || exit.is_some()
            || instruction.is_some_and(|own| matches!(own.kind, Kind::Call(_)));
        if machine.side == Side::Source {
            self.avoids_trouble(d, &machine.behavior).then_some(()).ok_or(STUCK)?;
            if let Some(block) = index.checked_sub(machine.frame.function.entry_site(0)) {
                self.route.enter(block);
            }
            if is_observed {
                self.operands.entry(index).or_default().0.push(operands.to_vec());
            }
        } else {
            let from = std::mem::replace(&mut self.seen[2], machine.behavior.hazards.len());
            hazards(d, &machine.behavior, from).for_each(|hazard| self.provoke(d, hazard));
            if is_observed {
                self.compare_with_source(machine, operands);
            }
        }
        if let Some(instruction) = instruction.filter(|_| is_observed) {
            self.supply.borrow_mut().wanted = self.wanted_by(machine, instruction);
        }
        let goes_on = match (instruction.filter(|_| is_access), exit) {
            (Some(access), _) => self.settle(machine, access, operands),
            (_, Some(exit)) => self.branch(machine, exit, &mut operands[0]),
            _ => Some(()),
        };
        goes_on.ok_or(STUCK)
    }

    fn after(&mut self, machine: &mut Machine<'_, '_, Simplifier>) {
        if machine.side == Side::Source
            && machine.frame.index == self.change
            && self.infections_left > 0
        {
            self.infections_left = self.infect(machine).map_or(self.infections_left - 1, |()| 0);
        }
    }

    fn repeat(
        &mut self,
        machine: &mut Machine<'_, '_, Simplifier>,
        body: &Loop,
    ) -> Result<(), Halt> {
        let unrolling = if machine.side == Side::Source { UNROLLING } else { self.unrolling() };
        machine.unroll(body, unrolling, self)
    }
}
