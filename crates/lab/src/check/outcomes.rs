//! What one function may do on one input, over the choices of its freezes.

use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use pebble_bits::lanes::{Odometer, Program};
use pebble_bits::{Bits, Domain, Graph, Term};
use pebble_interp::machine::evaluate;
use pebble_interp::{PoisonDividend, Scalar};
use pebble_ir::Function;
use rustc_hash::FxHashMap;

const MAX_LISTED_VALUES: usize = 8;

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Value(Bits),
    Poison,
    Undefined,
}

/// The outcomes of a source that cannot have undefined behavior.
#[derive(Debug, PartialEq)]
pub struct Outcomes {
    pub width: u32,
    /// In increasing order.
    pub values: Vec<u64>,
    pub has_poison: bool,
}

#[derive(Clone, Copy)]
pub struct Freeze {
    choice: Term,
    pub meets_poison: Term,
}

/// A function as terms over its arguments and its choices.
#[derive(Clone)]
pub struct Behavior {
    pub result: Scalar<Term>,
    pub undefined: Term,
    pub freezes: Vec<Freeze>,
}

impl Behavior {
    pub fn of(graph: &Graph, function: &Function, arguments: &[Scalar<Term>]) -> Self {
        let choose = |width: u32| graph.variable(width);
        let run = evaluate(
            graph,
            function,
            arguments.iter().copied(),
            PoisonDividend::Propagates,
            choose,
        );
        let freezes =
            run.freezes.into_iter().map(|[choice, meets_poison]| Freeze { choice, meets_poison });
        Self { freezes: freezes.collect(), result: run.result, undefined: run.undefined }
    }

    pub fn programs(&self, graph: Graph, arguments: Vec<Term>) -> Programs {
        let by_active =
            std::iter::repeat_with(OnceLock::new).take(1 << self.freezes.len()).collect();
        Programs {
            width: graph.width(&self.result.bits),
            behavior: self.clone(),
            graph: Mutex::new(graph),
            arguments,
            by_active,
        }
    }
}

/// For each set of freezes, as bits, a program that counts through their choices. The others take zero.
pub struct Programs {
    behavior: Behavior,
    width: u32,
    graph: Mutex<Graph>,
    arguments: Vec<Term>,
    by_active: Vec<OnceLock<Program>>,
}

const UNDEFINED: usize = 0;
const POISON: usize = 1;
const BITS: usize = 2;
/// Then one output for each freeze.
const MEETS_POISON: usize = 3;

impl Programs {
    fn get(&self, active: usize) -> &Program {
        self.by_active[active].get_or_init(|| {
            let Behavior { result, undefined, freezes } = &self.behavior;
            // The first freeze varies fastest, so it is the last input.
            let choices =
                freezes.iter().enumerate().rev().filter(|(index, _)| active >> index & 1 == 1);
            let inputs = self
                .arguments
                .iter()
                .copied()
                .chain(choices.map(|(_, freeze)| freeze.choice))
                .collect_vec();
            let outputs = [*undefined, result.poison, result.bits]
                .into_iter()
                .chain(freezes.iter().map(|freeze| freeze.meets_poison));
            let graph = self.graph.lock().unwrap_or_else(PoisonError::into_inner);
            Program::compile(&graph, &inputs, &outputs.collect_vec())
                .expect("the subset is at most 64 bits wide")
        })
    }
}

/// One thread's means to try the choices on one input after another.
pub struct Explorer<'p> {
    programs: &'p Programs,
    odometers: FxHashMap<usize, Odometer<'p>>,
}

impl<'p> Explorer<'p> {
    pub fn new(programs: &'p Programs) -> Self {
        Self { programs, odometers: FxHashMap::default() }
    }

    /// Shows `visit` each batch of choices in order, for just the freezes that can meet poison on
    /// this input. When one more turns out to, it starts over from a fresh state.
    fn explore<S: Default>(&mut self, input: &[u64], visit: impl Fn(&mut S, &Odometer<'_>)) -> S {
        let mut active = 0;
        'restart: loop {
            let odometer = self
                .odometers
                .entry(active)
                .or_insert_with(|| Odometer::new(self.programs.get(active), input.len()));
            input.iter().enumerate().for_each(|(index, value)| {
                odometer.batch.flip(index, odometer.batch.input(index, 0) ^ value)
            });
            let mut state = S::default();
            for base in (0..odometer.size).step_by(odometer.lanes) {
                odometer.run_at(base);
                let is_new = |index: &usize| {
                    active >> index & 1 == 0
                        && odometer
                            .batch
                            .nonzero_lanes(MEETS_POISON + index, odometer.lanes)
                            .next()
                            .is_some()
                };
                let found: usize = (0..self.programs.behavior.freezes.len())
                    .filter(is_new)
                    .map(|index| 1 << index)
                    .sum();
                if found != 0 {
                    active |= found;
                    continue 'restart;
                }
                visit(&mut state, odometer);
            }
            return state;
        }
    }

    /// `None` if undefined behavior is among them, which allows everything.
    pub fn outcomes(&mut self, input: &[u64]) -> Option<Outcomes> {
        let gather = |(values, has_poison, is_undefined): &mut (Vec<u64>, bool, bool),
                      odometer: &Odometer<'_>| {
            let batch = &odometer.batch;
            *is_undefined |= batch.nonzero_lanes(UNDEFINED, odometer.lanes).next().is_some();
            *has_poison |= batch.nonzero_lanes(POISON, odometer.lanes).next().is_some();
            values.extend(
                (0..odometer.lanes)
                    .filter(|lane| batch.output(POISON, *lane) == 0)
                    .map(|lane| batch.output(BITS, lane)),
            );
        };
        let (mut values, has_poison, is_undefined) = self.explore(input, gather);
        values.sort_unstable();
        values.dedup();
        (!is_undefined).then_some(Outcomes { width: self.programs.width, values, has_poison })
    }

    /// The first outcome, in the order of the choices, that `allowed` does not allow.
    pub fn first_outside(&mut self, input: &[u64], allowed: &Outcomes) -> Option<Outcome> {
        self.explore(input, |first: &mut Option<Outcome>, odometer| {
            let outside = |lane: usize| match [UNDEFINED, POISON, BITS]
                .map(|output| odometer.batch.output(output, lane))
            {
                [1, ..] => Some(Outcome::Undefined),
                _ if allowed.has_poison => None,
                [_, 1, _] => Some(Outcome::Poison),
                [.., bits] => allowed
                    .values
                    .binary_search(&bits)
                    .is_err()
                    .then(|| Outcome::Value(Bits::new(allowed.width, bits))),
            };
            if first.is_none() {
                *first = (0..odometer.lanes).find_map(outside);
            }
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(bits) => bits.fmt(f),
            Self::Poison => f.write_str("poison"),
            Self::Undefined => f.write_str("undefined behavior"),
        }
    }
}

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items = match self.values.len() {
            ..=MAX_LISTED_VALUES => {
                self.values.iter().map(|value| Bits::new(self.width, *value).to_string()).collect()
            }
            count => vec![format!("one of {count} values")],
        };
        items.extend(self.has_poison.then(|| "poison".to_owned()));
        match items.as_slice() {
            [only] => f.write_str(only),
            _ => write!(f, "one of {{{}}}", items.join(", ")),
        }
    }
}
