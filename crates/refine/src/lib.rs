//! Does a target function refine a source function?
//!
//! Both are executed in one world, and [`claims`] says what could be wrong with the target. [`stepwise`]
//! rules that out piece by piece, for functions of any size that are much alike, with loops by induction.
//! [`whole`] asks one exact question, with loops unrolled, and is the only one that can refute.

pub mod advice;
mod align;
mod claims;
mod fast_math;
mod inferred;
mod inline;
mod pair;
mod promote;
mod stepwise;
mod verdict;
mod whole;
pub mod width;

use pair::Pair;
pub use pair::{Inputs, refusal};
use pebble_bits::Bits;
use pebble_interp::Scalar;
use pebble_ir::Function;
use pebble_solver::{Budget, Exhausted, Method};
use verdict::Open;
pub use verdict::{Counterexample, Reason, Trace, Verdict};
use whole::Finding;
pub use whole::{replay, smt2};

/// A smaller pair of integers alone is decided whole at once.
const TINY: usize = 14;
/// A smaller pair without loops is more often decided whole than by steps.
const SMALL: usize = 300;
const SMALL_WITH_MEMORY: usize = 30;
const FIRST_WORK: u64 = 3 * Budget::WORK_PER_MILLISECOND;
const WORK_PER_INSTRUCTION: u64 = 100;
const WORK_BEFORE_STEPS: u64 = 400 * Budget::WORK_PER_MILLISECOND;

/// Whether `target` refines `source`. It is `Invalid` only on an input that replays from the entry.
pub fn check(source: &Function, target: &Function, inputs: Inputs, budget: &Budget) -> Verdict {
    if let Some(refusal) = refusal([source, target]) {
        return Verdict::Unsupported(refusal);
    }
    let pair = Pair::new(source, target, inputs);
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
        check(known.flatten().as_ref().unwrap_or(source), target, inputs, budget)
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
    let differs = "they differ once the callees are put in place, but those may be undefined there";
    Verdict::Unknown(failure.unwrap_or_else(|| Open::Suspicious(differs.to_owned()).to_string()))
}

/// Also tells what a proof by steps did not show.
fn decide(pair: &Pair<'_>, budget: &Budget) -> (Finding, Option<String>) {
    let (proved, size) = ((Finding::Proved(Method::Regions), None), pair.size());
    let promoted = promote::promoted(pair.functions());
    let promoted =
        promoted.as_ref().map(|source| Pair::new(source, pair.functions()[1], pair.inputs));
    let by_steps = |budget: &Budget| match pair.bar_to_proof {
        Some(_) => Err(String::new()),
        None => stepwise::prove(promoted.as_ref().unwrap_or(pair), budget),
    };
    let (is_tiny, is_for_steps) = (
        pair.is_arithmetic() && size <= TINY,
        pair.has_loops() || size > if pair.spaces.is_empty() { SMALL } else { SMALL_WITH_MEMORY },
    );
    let mut step = None;
    if !is_tiny {
        // Most pairs are settled by a short try at a proof, or by a few runs.
        let (result, was_cut_short) = budget.share(
            if size > SMALL { u64::MAX } else { FIRST_WORK + WORK_PER_INSTRUCTION * size as u64 },
            |part| (by_steps(part), part.is_exhausted()),
        );
        let Err(failure) = result else { return proved };
        // On integers the solver runs its own tests, and faster.
        if let Some(found) = (!pair.is_arithmetic()).then(|| whole::test(pair, budget)).flatten() {
            return (Finding::Refuted(found), None);
        }
        let Err(failure) =
            (if was_cut_short && is_for_steps { by_steps(budget) } else { Err(failure) })
        else {
            return proved;
        };
        step = Some(failure).filter(|_| is_for_steps || !was_cut_short);
    }
    let mut finding = match step.is_none() && !is_tiny {
        true => budget.share(WORK_BEFORE_STEPS, |part| whole::decide(pair, part)),
        false => whole::decide(pair, budget),
    };
    if matches!(finding, Finding::Open(_)) && !budget.is_exhausted() && step.is_none() {
        let Err(failure) = by_steps(budget) else { return proved };
        if matches!(finding, Finding::Open(Open::OutOfBudget)) {
            finding = whole::decide(pair, budget);
        }
        step = Some(failure);
    }
    match (finding, &pair.bar_to_proof) {
        (Finding::Proved(_) | Finding::Open(_), Some(bar)) => (Finding::Open(bar.clone()), None),
        (finding, _) => (finding, step),
    }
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
