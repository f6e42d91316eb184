//! Runs of one function that are certain to be defined, to test a target that is no IR.

mod run;

use std::ops::Range;
use std::rc::Rc;

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_interp::machine::Unrolling;
use pebble_interp::world::{Name, Oracle, Side, Subject};
use pebble_ir::{BlockId, Function};
use pebble_solver::{Budget, Simplifier};
pub use run::{Ending, Invocation, Object, Run, Stage};

use super::inventor::Inventor;
use super::query::{Plan, Query, limits_callees};
use super::walk::Walks;
use crate::pair::{Inputs, Pair, refusal};

const ROUNDS: u64 = 120;
const WORK: u64 = 400 * Budget::WORK_PER_MILLISECOND;
const WORK_PER_RUN: u64 = 4 * Budget::WORK_PER_MILLISECOND;
const UNROLLING: Unrolling = Unrolling { iterations: 300, forks: 2 };

/// Where a fault is suspected.
#[derive(Clone, Default)]
pub struct Suspicion {
    /// For each parameter, a value with which it may show.
    pub arguments: Vec<Option<Bits>>,
    pub block: Option<BlockId>,
}

/// The arguments, the memory and the callees of one run.
pub struct Specimen<'p> {
    pair: &'p Pair<'p>,
    plan: Plan,
    oracle: Oracle<Term>,
    /// Each object that was moved: its number, where it is, and where it was invented.
    moved: Vec<(u32, Range<u64>, u64)>,
}

/// Gives `test` one specimen after the other: some drawn at random, and some built to reach a block.
pub fn search<T>(
    function: &Function,
    suspicion: &Suspicion,
    budget: &Budget,
    mut test: impl FnMut(Specimen<'_>, &Budget) -> Option<T>,
) -> Option<T> {
    refusal([function; 2]).is_none().then_some(())?;
    let (pair, mut oracle) =
        (&Pair::new(function, function, Inputs::NeverUndef), Oracle::default());
    let inventor = Inventor::new(pair, &mut oracle);
    let drawn = |seed: u64| {
        let mut answers = inventor.answers(seed);
        let given = function.parameters.iter().zip(&suspicion.arguments).enumerate();
        for (index, (parameter, bits)) in given.filter(|_| seed == 0) {
            let bits = bits.clone().filter(|_| parameter.ty.space().is_none());
            answers
                .variables
                .extend(bits.map(|own| (Subject::Argument(index).bits(own.width()), own)));
        }
        let has_idle_callees = seed % 3 != 1 || limits_callees(function);
        (
            Plan { has_idle_callees, ..Plan::exact(UNROLLING) },
            Oracle { answers: Some(answers), ..oracle.clone() },
        )
    };
    let mut blocks = (0..function.blocks.len()).collect_vec();
    Rng::with_seed(0).shuffle(&mut blocks);
    let blocks = blocks
        .into_iter()
        .flat_map(|own| [own, suspicion.block.unwrap_or(own), suspicion.block.unwrap_or(own)]);
    let mut walks = Walks::through(pair, blocks.map(|own| function.exit_site(own)).collect());
    budget.share(WORK, |budget| {
        let mut test =
            |(plan, oracle)| test(Specimen { pair, plan, oracle, moved: Vec::new() }, budget);
        (0..ROUNDS).take_while(|_| !budget.is_exhausted()).find_map(|seed| {
            test(drawn(seed)).or_else(|| test(walks.take(&[Side::Source], budget)?))
        })
    })
}

impl Specimen<'_> {
    /// From the next run on, `object` lies at `start`. It holds what it did.
    pub fn place(&mut self, object: &Object, start: u64) {
        let end = start.saturating_add(object.extent.end - object.extent.start);
        self.moved.push((object.number, start..end, object.extent.start));
    }

    fn oracle(&self) -> Option<Oracle<Term>> {
        let (mut oracle, moved) = (self.oracle.clone(), self.moved.clone());
        let answers = oracle.answers.as_mut()?;
        let invent = answers.invent.take()?;
        answers.invent = Some(Rc::new(move |name: &Name, at: Option<&[Bits; 2]>| {
            let in_place =
                |(number, extent, before): &(u32, Range<u64>, u64)| match (&name.subject, at) {
                    (Subject::Placement(own), _) if own == number => {
                        Some(Bits::new(name.width, extent.start))
                    }
                    (Subject::Cell, Some([about, address]))
                        if extent.contains(&address.low_word()) =>
                    {
                        let address = Bits::new(64, address.low_word() - extent.start + before);
                        Some(invent(name, Some(&[about.clone(), address])))
                    }
                    _ => None,
                };
            moved.iter().find_map(in_place).unwrap_or_else(|| invent(name, at))
        }));
        Some(oracle)
    }

    /// `None` unless the function is sure to be defined and to end, whatever it chooses.
    pub fn run<T>(
        &mut self,
        budget: &Budget,
        judge: impl FnOnce(&mut Run<'_>) -> Option<T>,
    ) -> Option<T> {
        let (terms, oracle) = (Simplifier::new(budget.deadline()), self.oracle()?);
        let work = WORK_PER_RUN + 20 * self.pair.size() as u64;
        let mut query = budget
            .share(work, |part| Query::new(&terms, self.pair, self.plan, oracle, part))
            .ok()?;
        terms.is(&query.certainties().1, true).then_some(())?;
        let places = self.moved.iter().map(|(number, extent, _)| (*number, extent.start)).collect();
        let mut run = Run::new(self.pair.functions()[0], query, places)?;
        let judgement = judge(&mut run);
        // So the objects keep their numbers.
        self.oracle.numbers = run.world.oracle.numbers;
        judgement
    }
}
