//! Does a target function refine a source function?
//!
//! Both are executed in one world, and [`claims`] says what could be wrong with the target. [`stepwise`]
//! rules that out piece by piece, for functions of any size that are much alike, with loops by induction.
//! [`whole`] asks one exact question, with loops unrolled, and is the only one that can refute.

pub mod advice;
mod align;
mod changes;
mod claims;
mod decide;
mod fast_math;
mod inferred;
mod inline;
mod pair;
mod promote;
mod scopes;
mod stepwise;
mod unsink;
mod verdict;
mod whole;
mod whole_program;
pub mod width;

use decide::decide;
use pair::Pair;
pub use pair::{Inputs, refusal};
use pebble_bits::Bits;
use pebble_interp::Scalar;
use pebble_ir::Function;
use pebble_solver::{Budget, Exhausted};
use verdict::Open;
pub use verdict::{Counterexample, Reason, Trace, Verdict};
use whole::Finding;
pub use whole::{replay, smt2, specimen};

/// Whether `target` refines `source`. It is `Invalid` only on an input that replays from the entry.
pub fn check(source: &Function, target: &Function, inputs: Inputs, budget: &Budget) -> Verdict {
    verdict([source, target], inputs, false, budget)
}

fn verdict(
    [source, target]: [&Function; 2],
    inputs: Inputs,
    is_of_compile: bool,
    budget: &Budget,
) -> Verdict {
    if let Some(refusal) = refusal([source, target]) {
        return Verdict::Unsupported(refusal);
    }
    let matched = scopes::matched([source, target]);
    let [source, target] = matched.as_ref().map_or([source, target], |pair| pair.each_ref());
    let mut pair = Pair::new(source, target, inputs);
    pair.is_of_compile = is_of_compile;
    let (finding, step) = decide(&pair, budget);
    match finding {
        Finding::Proved(method) => Verdict::Valid(method),
        Finding::Refuted(found) => match found.shown(&pair, budget) {
            Some(counterexample) => Verdict::Invalid(found.method, Box::new(counterexample)),
            None if budget.is_exhausted() => Verdict::Unknown(Open::OutOfBudget.to_string()),
            None => Verdict::Unknown(
                Open::Suspicious("the solver's counterexample does not replay".to_owned())
                    .to_string(),
            ),
        },
        Finding::Open(open) => {
            Verdict::Unknown(step.map_or(open.to_string(), |step| open.after(step)))
        }
    }
}

/// What is known of the rest of a function's module.
pub struct Neighbors<'a> {
    /// Those that the target may have inlined.
    pub bodies: &'a [Function],
    /// Whether this callee is defined and gets a check of its own, which shows what it says of its result.
    pub is_checked: &'a dyn Fn(&str) -> bool,
    /// All its calls are known, and get a check that shows what it asks of them.
    pub has_checked_callers: bool,
    pub cannot_recurse: bool,
}

/// Like [`check`], for a pass that may have seen the whole module.
pub fn check_in_module(
    source: &Function,
    target: &Function,
    neighbors: &Neighbors<'_>,
    inputs: Inputs,
    budget: &Budget,
) -> Verdict {
    let is_comparable = source.has_same_signature(target) && !source.is_nested_too_deeply();
    let stronger =
        is_comparable.then(|| inferred::strengthened([source, target], neighbors)).flatten();
    let (source, functions) = (stronger.as_ref().unwrap_or(source), neighbors.bodies);
    let check = |source: &Function| {
        let known = is_comparable.then(|| inferred::with_results([source, target], neighbors));
        verdict([known.flatten().as_ref().unwrap_or(source), target], inputs, true, budget)
    };
    let mut failure = None;
    for keeps_constraints in [false, true] {
        let Some(whole) = inline::expanded([source, target], functions, keeps_constraints) else {
            return check(source);
        };
        match check(&whole) {
            Verdict::Invalid(..) => {}
            Verdict::Unknown(reason) => _ = failure.get_or_insert(reason),
            verdict => return verdict,
        }
    }
    // A call may also be gone because it was dead.
    if let proved @ Verdict::Valid(_) = check(source) {
        return proved;
    }
    let differs = "they differ once the callees are put in place, but those may be undefined there";
    Verdict::Unknown(failure.unwrap_or_else(|| Open::Suspicious(differs.to_owned()).to_string()))
}

/// Like [`check`] on functions that [`refusal`] lets through, but without a counterexample.
pub fn refines(
    source: &Function,
    target: &Function,
    inputs: Inputs,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    match decide(&Pair::new(source, target, inputs), budget).0 {
        Finding::Proved(_) => Ok(true),
        Finding::Refuted(_) => Ok(false),
        Finding::Open(_) => Err(Exhausted),
    }
}

/// For functions of integers that are never `undef`: arguments on which `target` goes wrong.
pub fn refuting_arguments(
    source: &Function,
    target: &Function,
    budget: &Budget,
) -> Result<Option<Vec<Scalar<Bits>>>, Exhausted> {
    match decide(&Pair::new(source, target, Inputs::NeverUndef), budget).0 {
        Finding::Proved(_) => Ok(None),
        Finding::Refuted(found) => found.arguments(source).map(Some).ok_or(Exhausted),
        Finding::Open(_) => Err(Exhausted),
    }
}
