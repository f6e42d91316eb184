//! One search: what it may use, its examples, and the test that a candidate has to pass.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{PoisonError, RwLock};

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_interp::machine::{self, Ending};
use pebble_interp::{Scalar, Value};
use pebble_ir::{Function, Op, Type};
use pebble_lab::search_space::{with_neighbors, written_constants};
use pebble_refine::refuting_arguments;
use pebble_solver::{Budget, Exhausted};

use super::examples::{self, Example, Words};
use super::program::{self, Input, OPERATIONS, Step};
use super::{Options, holes};

pub const PROOF_WORK: u64 = 2000 * Budget::WORK_PER_MILLISECOND;
/// Each constant of the source adds five to the pool.
const MAX_SOURCE_CONSTANTS: usize = 4;

pub struct Problem<'a> {
    pub source: &'a Function,
    pub options: &'a Options<'a>,
    pub operations: Vec<Op>,
    /// The widths of the source's values, and one.
    pub widths: Vec<u32>,
    pub examples: Vec<Example>,
    /// As words, with the counterexamples that are learned.
    words: RwLock<Vec<(Words, u64)>>,
    /// Counterexamples that have poison in them.
    poisoned: RwLock<Vec<Vec<Value<Bits>>>>,
    pub candidates: AtomicU64,
    /// The least length of a candidate that the solver could neither prove nor refute.
    pub first_undecided: AtomicUsize,
}

impl<'a> Problem<'a> {
    pub fn new(source: &'a Function, options: &'a Options<'a>) -> Self {
        let examples = examples::of(source);
        Self {
            operations: OPERATIONS.into_iter().filter(|op| (options.allows)(*op)).collect(),
            widths: source.types().filter_map(Type::width).chain([1]).sorted().dedup().collect(),
            words: RwLock::new(
                examples
                    .iter()
                    .map(|example| (example.words(), example.result.low_word()))
                    .collect(),
            ),
            poisoned: RwLock::default(),
            candidates: AtomicU64::new(0),
            first_undecided: AtomicUsize::new(usize::MAX),
            examples,
            source,
            options,
        }
    }

    /// The constants that an inner instruction of `width` bits may take.
    pub fn pool(&self, width: u32) -> Vec<u64> {
        let usual = [0, 1, -1, i64::from(width) - 1].map(|value| Bits::signed(width, value));
        let from_source = written_constants(self.source, width)
            .filter(|constant| !usual.contains(constant))
            .unique()
            .take(MAX_SOURCE_CONSTANTS)
            .flat_map(with_neighbors)
            .collect_vec();
        usual.into_iter().chain(from_source).map(|constant| constant.low_word()).unique().collect()
    }

    pub fn note_undecided(&self, length: usize) {
        self.first_undecided.fetch_min(length, Relaxed);
    }

    /// The values of `value`, an argument or a result of `steps`, beside the wanted results, on every example.
    pub fn observations(&self, steps: &[Step], value: usize) -> Option<Vec<(u64, u64)>> {
        let arity = self.source.parameters.len();
        let observe = |(arguments, result): &(Words, u64)| match value.checked_sub(arity) {
            None => Some((arguments[value], *result)),
            Some(step) => Some((program::evaluate(&steps[..=step], arguments)?, *result)),
        };
        self.words.read().unwrap_or_else(PoisonError::into_inner).iter().map(observe).collect()
    }

    /// The program, perhaps with other constants in its last step, if that refines the source.
    pub fn confirm(&self, steps: &[Step]) -> Option<Function> {
        let words = self.words.read().unwrap_or_else(PoisonError::into_inner);
        words
            .iter()
            .rev()
            .all(|(arguments, result)| program::evaluate(steps, arguments) == Some(*result))
            .then_some(())?;
        drop(words);
        let candidate = program::function(self.source, steps);
        self.is_plausible(&candidate).then_some(())?;
        match refuting_arguments(self.source, &candidate, &self.options.budget(PROOF_WORK)) {
            Ok(None) => return Some(candidate),
            Ok(Some(arguments)) => self.learn(arguments),
            Err(Exhausted) => self.note_undecided(steps.len()),
        }
        // The examples may have left the last constant open.
        steps[steps.len() - 1]
            .inputs
            .iter()
            .any(|input| matches!(input, Input::Constant(_)))
            .then_some(())?;
        self.is_plausible(&candidate).then(|| self.solve(&candidate))?
    }

    /// `skeleton` with constants that make it refine the source.
    pub fn solve(&self, skeleton: &Function) -> Option<Function> {
        let filled = holes::fill(
            self.source,
            skeleton,
            &self.examples,
            &self.options.budget(PROOF_WORK / 8),
        );
        filled.inspect_err(|_| self.note_undecided(skeleton.instructions.len())).ok()?
    }

    /// Whether the candidate is acceptable, and keeps poison out wherever an earlier one failed to.
    pub fn is_plausible(&self, candidate: &Function) -> bool {
        let is_proper = |arguments: &Vec<Value<Bits>>| {
            let run = machine::run(candidate, arguments, u64::MAX);
            matches!(run.ending, Ending::Returned(result) if result[0].value().is_some())
        };
        // With a `select`, whether poison gets through depends on constants that may still change.
        let is_settled = || {
            candidate
                .instructions
                .iter()
                .all(|instruction| instruction.op().is_none_or(|(op, _)| op != Op::Select))
        };
        (self.options.accepts)(candidate)
            && (!is_settled()
                || self
                    .poisoned
                    .read()
                    .unwrap_or_else(PoisonError::into_inner)
                    .iter()
                    .all(is_proper))
    }

    fn learn(&self, arguments: Vec<Scalar<Bits>>) {
        let arguments = arguments.into_iter().map(Value::from).collect_vec();
        let run = machine::run(self.source, &arguments, u64::MAX);
        let words = arguments
            .iter()
            .map(|argument| argument[0].value().map(Bits::low_word))
            .collect::<Option<_>>();
        match (words, run.ending) {
            (None, _) => {
                self.poisoned.write().unwrap_or_else(PoisonError::into_inner).push(arguments)
            }
            (Some(words), Ending::Returned(result)) if !run.has_chosen => {
                self.words
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((words, result[0].bits.low_word()));
            }
            _ => {}
        }
    }
}
