//! The state in which a region starts: its head's phis.
//!
//! Which phis correspond is a guess, and so is what LLVM's analyses say of them. Both are checked on every
//! edge into the head, so a wrong guess can only make the proof fail.

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Scalar;
use pebble_interp::machine::{Edge, Value, unknown};
use pebble_ir::{Guess, Kind, Operand, metadata_name};
use pebble_solver::Simplifier;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Failure;
use super::lockstep::{Lockstep, SOURCE, Seen, TARGET, has_own_name};
use super::prover::Invariant;

/// Both functions go from `region` to a head, by these edges, where `given` holds.
struct Arrival {
    region: usize,
    edges: [Vec<Edge<Term>>; 2],
    given: Term,
}

/// A value that an invariant has to hold of.
struct Inflow {
    region: usize,
    value: Scalar<Term>,
    given: Term,
}

pub struct Phis<'a> {
    /// By region: the source's and the target's phis that share a value, once the region has been entered.
    pairs: Vec<Option<Vec<[usize; 2]>>>,
    /// By region: the arrivals before it is entered.
    waiting: Vec<Vec<Arrival>>,
    /// By instruction of the target.
    inflows: FxHashMap<usize, Vec<Inflow>>,
    /// By invariant: the target's phi, and the guess.
    guesses: Vec<(usize, Guess)>,
    /// The invariants that an earlier attempt could not prove.
    refuted: &'a FxHashSet<usize>,
}

impl<'a> Phis<'a> {
    pub fn new(regions: usize, refuted: &'a FxHashSet<usize>) -> Self {
        let waiting = std::iter::repeat_with(Vec::new).take(regions).collect();
        Self {
            pairs: vec![None; regions],
            waiting,
            inflows: Default::default(),
            guesses: Vec::new(),
            refuted,
        }
    }
}

fn holds(d: &Simplifier, guess: &Guess, value: &Scalar<Term>) -> Term {
    let bits = &value.bits;
    let property = match guess {
        Guess::NeverPoison => return d.not(&value.poison),
        Guess::NonZero => d.is_nonzero(bits),
        Guess::Bits { mask, value } => {
            d.eq(&d.and(bits, &d.constant(mask.clone())), &d.constant(value.clone()))
        }
        Guess::SignBits(count) => d.eq(
            &d.extend(&d.extract(bits, 0, d.width(bits) + 1 - count), d.width(bits), true),
            bits,
        ),
    };
    d.or(&value.poison, &property)
}

impl Lockstep<'_> {
    fn phis_of(&self, side: usize) -> Vec<usize> {
        let function = self.function(side);
        let head = function.blocks[self.regions[side].head(self.region)].instructions.clone();
        head.take_while(|index| matches!(function.instructions[*index].kind, Kind::Phi(_)))
            .collect()
    }

    /// Gives the head's phis their values, and checks the arrivals so far.
    pub fn enter_phis(&mut self) -> Result<(), Failure> {
        let (region, arrivals) = (self.region, std::mem::take(&mut self.phis.waiting[self.region]));
        let pairs = self.guess_pairs(&arrivals);
        for index in self.phis_of(SOURCE) {
            let phi = &self.function(SOURCE).instructions[index];
            let only = phi
                .operands
                .iter()
                .filter(|operand| **operand != Operand::Instruction(index))
                .all_equal_value()
                .ok();
            let is_paired = pairs.iter().any(|pair| pair[SOURCE] == index);
            // A phi of one value is that value, and a pass may have replaced it so.
            let value = only
                .filter(|_| !is_paired)
                .and_then(|only| self.read(SOURCE, only, Some(&phi.kind)).ok());
            self.set_phi(
                SOURCE,
                index,
                value.unwrap_or_else(|| unknown(&self.terms.graph, &phi.ty, true)),
            );
        }
        for index in self.phis_of(TARGET) {
            let phi = &self.function(TARGET).instructions[index];
            let Some(&[old, _]) = pairs.iter().find(|pair| pair[TARGET] == index) else {
                self.require_known_metadata(TARGET, index)?;
                self.set_phi(TARGET, index, unknown(&self.terms.graph, &phi.ty, true));
                continue;
            };
            let (partner, value) = (
                &self.function(SOURCE).instructions[old],
                self.sides[SOURCE].frame.values[old].clone(),
            );
            if let Some(added) = phi.metadata.iter().find(|text| !partner.metadata.contains(text)) {
                return Err(self.failure(format!(
                    "`{}` on {} is new or has changed",
                    metadata_name(added),
                    phi.name
                )));
            }
            for guess in partner.guesses.iter().chain(&phi.guesses).unique() {
                let number = self.phis.guesses.len();
                self.phis.guesses.push((index, guess.clone()));
                self.prover.invariants.push(Invariant {
                    holds: holds(self.terms, guess, &value[0]),
                    region,
                    is_used: false,
                });
                let subject =
                    if *guess == Guess::NeverPoison { value[0].poison } else { value[0].bits };
                self.prover
                    .about
                    .entry(subject)
                    .or_default()
                    .extend((!self.phis.refuted.contains(&number)).then_some(number));
            }
            self.set_phi(TARGET, index, value);
        }
        self.phis.pairs[region] = Some(pairs);
        for arrival in arrivals {
            self.region = arrival.region;
            self.arrive(region, [&arrival.edges[SOURCE], &arrival.edges[TARGET]], arrival.given)?;
        }
        self.region = region;
        Ok(())
    }

    fn set_phi(&mut self, side: usize, index: usize, value: Value<Term>) {
        self.uses[side].set_unknown(index, value[0].bits);
        self.sides[side].frame.values[index] = value;
    }

    /// By name, then by what flows in, and else in order.
    fn guess_pairs(&self, arrivals: &[Arrival]) -> Vec<[usize; 2]> {
        let [mut old, new] = [SOURCE, TARGET].map(|side| self.phis_of(side));
        let phi = |side: usize, index: usize| &self.function(side).instructions[index];
        let inflows = |side: usize, index: usize| {
            let inflow = |arrival: &Arrival| match self
                .function(side)
                .incoming(index, arrival.edges[side][0].from)
            {
                Operand::Constant(constant) => Err(constant.clone()),
                operand => {
                    Ok(self.sides[side].frame.read(operand).first().map(|scalar| scalar.bits))
                }
            };
            arrivals.iter().map(inflow).collect_vec()
        };
        let mut old_inflows = old.iter().map(|index| inflows(SOURCE, *index)).collect_vec();
        let is_same_list = old.len() == new.len()
            && old.iter().zip(&new).all(|(old, new)| phi(SOURCE, *old).ty == phi(TARGET, *new).ty);
        let pair = |index: usize| {
            let (wanted, flowing) = (phi(TARGET, index), inflows(TARGET, index));
            let likeness = |position: &usize| {
                let is_namesake =
                    has_own_name(&wanted.name) && phi(SOURCE, old[*position]).name == wanted.name;
                let shared = old_inflows[*position]
                    .iter()
                    .zip(&flowing)
                    .filter(|(old, new)| old == new)
                    .count();
                (
                    is_namesake,
                    if is_same_list && shared < flowing.len() { 0 } else { shared },
                    std::cmp::Reverse(*position),
                )
            };
            let best = (0..old.len())
                .filter(|position| phi(SOURCE, old[*position]).ty == wanted.ty)
                .max_by_key(likeness)?;
            old_inflows.remove(best);
            Some([old.remove(best), index])
        };
        new.into_iter().filter_map(pair).collect()
    }

    fn inflow(
        &mut self,
        side: usize,
        index: usize,
        edges: &[Edge<Term>],
    ) -> Result<Option<Seen>, Failure> {
        let function = self.function(side);
        let mut choices = Vec::new();
        for (from, edges) in &edges.iter().chunk_by(|edge| edge.from) {
            let operand = function.incoming(index, from);
            let value = self.read(side, operand, Some(&function.instructions[index].kind))?;
            choices.push((
                self.terms.any(edges.map(|edge| edge.taken)),
                Seen { value, operands: vec![operand.clone()] },
            ));
        }
        Ok(self.merged(choices))
    }

    /// A phi inside a region is a choice by the edge taken.
    pub fn inner_phi(
        &mut self,
        side: usize,
        index: usize,
        edges: &[Edge<Term>],
    ) -> Result<(), Failure> {
        self.require_known_metadata(side, index)?;
        let value = self.inflow(side, index, edges)?.map(|seen| seen.value);
        self.sides[side].frame.values[index] = value.unwrap_or_else(|| {
            unknown(&self.terms.graph, &self.function(side).instructions[index].ty, true)
        });
        self.uses[side].set_computed(index);
        Ok(())
    }

    /// Checks what flows from the current region into the phis of `next`, now or when that is entered.
    pub fn arrive(
        &mut self,
        next: usize,
        edges: [&Vec<Edge<Term>>; 2],
        given: Term,
    ) -> Result<(), Failure> {
        let Some(pairs) = self.phis.pairs[next].clone() else {
            self.phis.waiting[next].push(Arrival {
                region: self.region,
                edges: edges.map(Clone::clone),
                given,
            });
            return Ok(());
        };
        for [old, new] in pairs {
            let (Some(before), Some(after)) = (
                self.inflow(SOURCE, old, edges[SOURCE])?,
                self.inflow(TARGET, new, edges[TARGET])?,
            ) else {
                continue;
            };
            self.require_refines(&before, &after, given, |proof| {
                format!("the next value of {}", proof.function(SOURCE).instructions[old].name)
            })?;
            self.phis.inflows.entry(new).or_default().push(Inflow {
                region: self.region,
                value: after.value[0],
                given,
            });
        }
        Ok(())
    }

    /// Checks the guesses that the proof has used, and those that their checks use. Gives the ones that fail.
    pub fn false_invariants(&mut self) -> Vec<usize> {
        let (mut is_checked, mut failed) = (vec![false; self.phis.guesses.len()], Vec::new());
        loop {
            let due = (0..is_checked.len())
                .filter(|number| self.prover.invariants[*number].is_used && !is_checked[*number])
                .collect_vec();
            if due.is_empty() {
                return failed;
            }
            for number in due {
                is_checked[number] = true;
                let (phi, guess) = &self.phis.guesses[number];
                let inflows = self.phis.inflows.get(phi).into_iter().flatten();
                let claims = inflows
                    .map(|inflow| {
                        (inflow.region, holds(self.terms, guess, &inflow.value), inflow.given)
                    })
                    .collect_vec();
                if claims
                    .into_iter()
                    .any(|(region, claim, given)| self.prove_in(region, claim, given).is_err())
                {
                    failed.push(number);
                }
            }
        }
    }
}
