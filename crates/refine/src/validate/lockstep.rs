//! Runs both functions through each region, from the same unknown state, and shows that they arrive at the
//! same place with refining values. That holds for any number of iterations, by induction.
//!
//! Where a value of the target is shown to refine one of the source, both go on with one of the two. That
//! is sound because every instruction is monotonic: less poison in never gives more poison out.

use std::collections::VecDeque;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Scalar;
use pebble_interp::machine::{Edge, Value, unknown};
use pebble_ir::{BlockId, Exit, Function, Kind, Operand, metadata_name};
use pebble_solver::{Budget, Simplifier};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Failure;
use super::dominators::Dominators;
use super::events::Events;
use super::phis::Phis;
use super::prover::Prover;
use super::regions::Regions;
use super::side::{Shared, Side};
use crate::undef::{Assumptions, Uses};

pub const SOURCE: usize = 0;
pub const TARGET: usize = 1;
const MAX_ADDRESSES_SKIPPED: usize = 8;

pub fn prove(
    functions: [&Function; 2],
    regions: &[Regions; 2],
    budget: &Budget,
) -> Result<Assumptions, Failure> {
    let mut refuted = FxHashSet::default();
    loop {
        let terms = Simplifier::new(budget.deadline());
        let mut proof = Lockstep::new(&terms, functions, regions, budget, &refuted);
        let parameters = functions[SOURCE].parameters.iter().zip(&functions[TARGET].parameters);
        let gaining = parameters.filter(|(old, new)| {
            new.constraints.demands_one_value() && !old.constraints.demands_one_value()
        });
        proof.assumed.needed.extend(gaining.map(|(_, new)| new.name.clone()));
        regions[SOURCE].in_order().into_iter().try_for_each(|region| proof.region(region))?;
        let false_guesses = proof.false_invariants();
        if false_guesses.is_empty() {
            return Ok(proof.assumed);
        }
        refuted.extend(false_guesses);
    }
}

/// A value as a user sees it, with the operand that it is if it is just one.
#[derive(Clone)]
pub struct Seen {
    pub value: Value<Term>,
    pub operands: Vec<Operand>,
}

/// How one function leaves a region.
#[derive(Default)]
pub struct Departure {
    /// By the region that they lead to.
    pub edges: FxHashMap<usize, Vec<Edge<Term>>>,
    /// The conditions of the branches on the way.
    pub conditions: Vec<Operand>,
    returns: Vec<(Term, Seen)>,
}

pub struct Lockstep<'a> {
    pub terms: &'a Simplifier,
    pub regions: &'a [Regions; 2],
    pub sides: [Side<'a>; 2],
    pub uses: [Uses<'a>; 2],
    pub shared: Shared,
    pub prover: Prover<'a>,
    pub events: Events,
    pub phis: Phis<'a>,
    pub region: usize,
    budget: &'a Budget,
    pub dominators: Dominators,
    /// By region: what holds once control is in it, and that the source gets through it.
    pub facts: Vec<[Term; 2]>,
    /// The source's instructions that have a name of their own, which a pass hands on to their replacements.
    by_name: FxHashMap<&'a str, usize>,
    /// The source's addresses in this region that the target has not come to, with their operands.
    addresses: VecDeque<(usize, Vec<Value<Term>>)>,
    pub assumed: Assumptions,
}

impl<'a> Lockstep<'a> {
    fn new(
        terms: &'a Simplifier,
        functions: [&'a Function; 2],
        regions: &'a [Regions; 2],
        budget: &'a Budget,
        refuted: &'a FxHashSet<usize>,
    ) -> Self {
        let arguments = functions[SOURCE]
            .parameters
            .iter()
            .map(|parameter| unknown(&terms.graph, &parameter.ty, !parameter.constraints.noundef))
            .collect_vec();
        let named = functions[SOURCE]
            .instructions
            .iter()
            .enumerate()
            .filter(|(_, instruction)| has_own_name(&instruction.name));
        Self {
            sides: functions.map(|function| Side::new(terms, function, &arguments)),
            uses: functions.map(Uses::new),
            shared: Shared::default(),
            prover: Prover::new(terms, budget),
            events: Events::default(),
            phis: Phis::new(regions[SOURCE].count(), refuted),
            region: 0,
            dominators: Dominators::new(&regions[SOURCE]),
            facts: vec![[terms.bool(true); 2]; regions[SOURCE].count()],
            by_name: named.map(|(index, instruction)| (instruction.name.as_str(), index)).collect(),
            addresses: VecDeque::new(),
            assumed: Assumptions::default(),
            terms,
            regions,
            budget,
        }
    }

    pub fn function(&self, side: usize) -> &'a Function {
        self.sides[side].frame.function
    }

    pub fn text(&self, side: usize, index: usize) -> String {
        format!(
            "`{}`",
            self.function(side).instruction_text(&self.function(side).instructions[index])
        )
    }

    pub fn failure(&self, what: impl std::fmt::Display) -> Failure {
        format!(
            "in the region at {}, {what}",
            self.function(SOURCE).blocks[self.regions[SOURCE].head(self.region)].name
        )
        .into()
    }

    pub fn read(
        &mut self,
        side: usize,
        operand: &Operand,
        user: Option<&Kind>,
    ) -> Result<Value<Term>, Failure> {
        self.sides[side]
            .read(&mut self.shared, operand, user)
            .ok_or_else(|| self.failure("the control flow differs"))
    }

    fn region(&mut self, region: usize) -> Result<(), Failure> {
        self.region = region;
        self.sides.iter_mut().for_each(|side| side.enter(region));
        self.events.start_region();
        self.addresses.clear();
        self.enter_phis()?;
        self.uses.iter_mut().for_each(|uses| uses.enter(region));
        self.require_no_new_promise()?;
        let [old, new] = [self.execute(SOURCE)?, self.execute(TARGET)?];
        self.require_all_effects_matched()?;
        let (d, source_undefined) = (self.terms, self.sides[SOURCE].frame.undefined);
        let is_defined = d.not(&source_undefined);
        self.require(d.not(&self.sides[TARGET].frame.undefined), is_defined, |_| {
            "the target may have undefined behavior where the source has none".to_owned()
        })?;
        self.facts[region][1] = is_defined;
        self.require_one_way(&old, &new, is_defined)?;

        let taken = |departure: &Departure, next: usize| {
            d.any(departure.edges.get(&next).into_iter().flatten().map(|edge| edge.taken))
        };
        for next in old.edges.keys().chain(new.edges.keys()).copied().sorted().dedup() {
            let (goes, place) = (
                taken(&old, next),
                &self.function(SOURCE).blocks[self.regions[SOURCE].head(next)].name,
            );
            self.require(d.eq(&goes, &taken(&new, next)), is_defined, |_| {
                format!("only one of the two may go on to {place}")
            })?;
            if self.regions[SOURCE].predecessors[next] == [region] {
                self.facts[next][0] = goes;
            }
            if let (Some(old), Some(new)) = (old.edges.get(&next), new.edges.get(&next)) {
                self.arrive(next, [old, new], d.and(&goes, &is_defined))?;
            }
        }
        // The two take the same edges, so they return under the same condition.
        let returns = d.and(&is_defined, &d.any(old.returns.iter().map(|(reached, _)| *reached)));
        match [old, new].map(|departure| self.merged(departure.returns)) {
            [Some(old), Some(new)] => {
                let demands =
                    |side: usize| self.function(side).result_constraints.demands_one_value();
                if demands(TARGET) && !demands(SOURCE) {
                    new.operands.iter().try_for_each(|operand| self.require_one_value(operand))?;
                }
                self.require_refines(&old, &new, returns, |_| "the result".to_owned())
            }
            [Some(_), None] => {
                self.require(d.bool(false), returns, |_| "only the source returns".to_owned())
            }
            [None, _] => Ok(()),
        }
    }

    pub fn merged(&self, choices: Vec<(Term, Seen)>) -> Option<Seen> {
        let operands = choices.iter().flat_map(|(_, seen)| seen.operands.clone()).dedup().collect();
        let value = self.sides[SOURCE]
            .frame
            .merge(choices.into_iter().map(|(condition, seen)| (condition, seen.value)))?;
        Some(Seen { value, operands })
    }

    /// Executes one function's blocks of the region, each under the condition that it is reached.
    fn execute(&mut self, side: usize) -> Result<Departure, Failure> {
        let (d, function, regions) = (self.terms, self.function(side), &self.regions[side]);
        let mut incoming: FxHashMap<BlockId, Vec<Edge<Term>>> = FxHashMap::default();
        let mut departure = Departure::default();
        for &id in &regions.blocks[self.region] {
            let (block, edges, is_head) = (
                &function.blocks[id],
                incoming.remove(&id).unwrap_or_default(),
                id == regions.head(self.region),
            );
            let reached = d.or(&d.bool(is_head), &d.any(edges.iter().map(|edge| edge.taken)));
            for index in block.instructions.clone() {
                self.budget.spend(1).map_err(|_| self.failure("the time ran out"))?;
                match &function.instructions[index].kind {
                    Kind::Phi(_) if is_head => {}
                    Kind::Phi(_) => self.inner_phi(side, index, &edges)?,
                    _ => self.instruction(side, index, reached)?,
                }
            }
            let operands = block.exit.operand().into_iter().cloned().collect_vec();
            let value = operands
                .first()
                .map(|operand| self.read(side, operand, None))
                .transpose()?
                .unwrap_or_default();
            if let Exit::Return(_) = block.exit {
                departure.returns.push((
                    reached,
                    Seen { value: self.sides[side].frame.returned(value, &reached), operands },
                ));
                continue;
            }
            if let (SOURCE, [condition], true) = (side, &operands[..], d.is(&reached, true)) {
                self.uses[SOURCE].add_demand(condition);
            }
            departure.conditions.extend(operands);
            for edge in self.sides[side].frame.leave(id, &value, &reached) {
                let next = regions.of_block[edge.to];
                if edge.to == regions.head(next) {
                    departure.edges.entry(next)
                } else {
                    incoming.entry(edge.to)
                }
                .or_default()
                .push(edge);
            }
        }
        Ok(departure)
    }

    fn instruction(&mut self, side: usize, index: usize, reached: Term) -> Result<(), Failure> {
        let instruction = &self.function(side).instructions[index];
        let operands = self.sides[side]
            .operands(&mut self.shared, index, reached)
            .ok_or_else(|| self.failure("the control flow differs"))?;
        if let Some(value) = self.event(side, index, &operands, reached)? {
            if let Some(first) = value.first() {
                self.uses[side].set_unknown(index, first.bits);
                if self.events.reloaded.contains(&first.bits) {
                    self.uses[side].set_reloaded(index);
                }
            }
            self.sides[side].frame.define(index, &reached, value);
            return Ok(());
        }
        self.require_known_metadata(side, index)?;
        let operands = self.caught_up(side, index, operands, reached);
        let value = self.sides[side].compute(&mut self.shared, index, &operands, reached);
        self.sides[side].frame.define(index, &reached, value);
        self.uses[side].set_computed(index);
        for demanded in instruction.demands(index) {
            match side {
                SOURCE if self.terms.is(&reached, true) => self.uses[SOURCE].add_demand(&demanded),
                SOURCE => {}
                _ => self.require_one_value(&demanded)?,
            }
        }

        // Catching up at once keeps a difference from spreading through all that follows.
        let namesake =
            self.by_name.get(instruction.name.as_str()).copied().filter(|_| side == TARGET);
        if let Some(old) =
            namesake.filter(|old| self.function(SOURCE).instructions[*old].ty == instruction.ty)
        {
            let (before, after) =
                (&self.sides[SOURCE].frame.values[old], &self.sides[TARGET].frame.values[index]);
            if !before.is_empty()
                && before != after
                && self.prover.is_evident(refines(self.terms, before, after))
            {
                self.sides[TARGET].frame.values[index] = before.clone();
            }
        }
        Ok(())
    }

    /// An address with another index is far harder to compare than the index is. So where the target's
    /// operands are shown to refine those of the source's next such address, it goes on with the source's.
    fn caught_up(
        &mut self,
        side: usize,
        index: usize,
        operands: Vec<Value<Term>>,
        reached: Term,
    ) -> Vec<Value<Term>> {
        let (source, kind) = (self.function(SOURCE), &self.function(side).instructions[index].kind);
        if !matches!(kind, Kind::Address(..)) {
            return operands;
        }
        if side == SOURCE {
            self.addresses.push_back((index, operands.clone()));
            return operands;
        }
        let types = |side: usize, index: usize| {
            self.function(side).instructions[index]
                .operands
                .iter()
                .map(|operand| self.function(side).type_of(operand))
                .collect_vec()
        };
        let is_alike = |(old, before): &(usize, Vec<Value<Term>>)| {
            source.instructions[*old].kind == *kind
                && before[0] == operands[0]
                && types(SOURCE, *old) == types(TARGET, index)
        };
        let near = || self.addresses.iter().take(MAX_ADDRESSES_SKIPPED);
        let Some(position) = near()
            .position(|old| is_alike(old) && old.1 == operands)
            .or_else(|| near().position(is_alike))
        else {
            return operands;
        };
        let (_, before) =
            self.addresses.drain(..=position).next_back().expect("the range is not empty");
        let claim = self
            .terms
            .all(before.iter().zip(&operands).map(|(old, new)| refines(self.terms, old, new)));
        if self.require(claim, reached, |_| String::new()).is_ok() { before } else { operands }
    }

    /// Metadata on an instruction that is not matched with another has to be nothing new.
    pub fn require_known_metadata(&self, side: usize, index: usize) -> Result<(), Failure> {
        match self.function(side).instructions[index].metadata.first().filter(|_| side == TARGET) {
            Some(text) => Err(self.failure(format!(
                "the metadata `{}` on {} is not modelled",
                metadata_name(text),
                self.text(side, index)
            ))),
            None => Ok(()),
        }
    }
}

pub fn refines(d: &Simplifier, old: &[Scalar<Term>], new: &[Scalar<Term>]) -> Term {
    d.all(old.iter().zip(new).filter(|(old, new)| old != new).map(|(old, new)| old.allows(d, new)))
}

/// Not a number, which changes when an instruction before it goes.
pub fn has_own_name(name: &str) -> bool {
    name.chars().nth(1).is_some_and(|first| !first.is_ascii_digit())
}
