//! Shares a budget among the ways to prove and to refute.

use std::cell::LazyCell;

use pebble_solver::{Budget, Method};

use crate::pair::Pair;
use crate::verdict::Open;
use crate::whole::{self, Finding, Walks};
use crate::{fast_math, promote, stepwise, unsink};

/// A smaller pair of integers alone is decided whole at once.
const TINY: usize = 14;
/// A smaller pair without loops is more often decided whole than by steps.
const SMALL: usize = 300;
const SMALL_WITH_MEMORY: usize = 30;
const FIRST_WORK: u64 = 3 * Budget::WORK_PER_MILLISECOND;
const WORK_PER_INSTRUCTION: u64 = 100;
const WORK_BEFORE_STEPS: u64 = 400 * Budget::WORK_PER_MILLISECOND;
/// Of what is left, for a large pair: the proof, a first look for a counterexample, and the second.
const PROOF: f64 = 0.8;
const GLANCE: f64 = 0.08;
const SEARCH: f64 = 0.85;

/// Also tells what a proof by steps did not show.
pub fn decide(pair: &Pair<'_>, budget: &Budget) -> (Finding, Option<String>) {
    let decided = decide_as_written(pair, budget);
    if let (Finding::Proved(_), _) = decided {
        for (flag, [source, target]) in fast_math::traced(pair.functions()) {
            let mut traced = Pair::new(&source, &target, pair.inputs);
            traced.bar_to_proof = None;
            if !matches!(decide_as_written(&traced, budget).0, Finding::Proved(_)) {
                return (
                    Finding::Open(Open::NoModel(format!("a new use of a result under `{flag}`"))),
                    None,
                );
            }
        }
    }
    decided
}

fn decide_as_written(pair: &Pair<'_>, budget: &Budget) -> (Finding, Option<String>) {
    let promoted = LazyCell::new(|| promote::promoted(pair.functions()));
    let nearer =
        LazyCell::new(|| [promoted.as_ref().unwrap_or(pair.functions()[0]), pair.functions()[1]]);
    let unsunk = LazyCell::new(|| unsink::unsunk(*nearer));
    let promoted = LazyCell::new(|| {
        let [source, target] = unsunk.as_ref().map_or(*nearer, |pair| pair.each_ref());
        (promoted.is_some() || unsunk.is_some()).then(|| Pair::new(source, target, pair.inputs))
    });
    let by_steps = |budget: &Budget, is_refuted: &mut dyn FnMut() -> bool| match pair.bar_to_proof {
        Some(_) => Err(String::new()),
        None => stepwise::prove(promoted.as_ref().unwrap_or(pair), budget, is_refuted),
    };
    let is_small = pair.size() <= if pair.spaces.is_empty() { SMALL } else { SMALL_WITH_MEMORY };
    let (finding, step) = match is_small && !pair.has_loops() {
        true => decide_small(pair, budget, |part| by_steps(part, &mut || false)),
        false => decide_large(pair, budget, by_steps),
    };
    match (finding, &pair.bar_to_proof) {
        (Finding::Proved(_) | Finding::Open(_), Some(bar)) => (Finding::Open(bar.clone()), None),
        (finding, _) => (finding, step),
    }
}

const BY_STEPS: (Finding, Option<String>) = (Finding::Proved(Method::Regions), None);

fn decide_small(
    pair: &Pair<'_>,
    budget: &Budget,
    by_steps: impl Fn(&Budget) -> Result<(), String>,
) -> (Finding, Option<String>) {
    let (is_tiny, mut step) = (pair.is_arithmetic() && pair.size() <= TINY, None);
    if !is_tiny {
        // Most pairs are settled by a short try at a proof, or by a few runs.
        let work = FIRST_WORK + WORK_PER_INSTRUCTION * pair.size() as u64;
        let (result, was_cut_short) =
            budget.share(work, |part| (by_steps(part), part.is_exhausted()));
        let Err(failure) = result else { return BY_STEPS };
        if let Some(found) = whole::test(pair, budget) {
            return (Finding::Refuted(found), None);
        }
        step = Some(failure).filter(|_| !was_cut_short);
    }
    let mut finding = match step.is_none() && !is_tiny {
        true => budget.share(WORK_BEFORE_STEPS, |part| whole::decide(pair, part)),
        false => whole::decide(pair, budget),
    };
    if matches!(finding, Finding::Open(_)) && !budget.is_exhausted() && step.is_none() {
        let Err(failure) = by_steps(budget) else { return BY_STEPS };
        if matches!(finding, Finding::Open(Open::OutOfBudget)) {
            finding = whole::decide(pair, budget);
        }
        step = Some(failure);
    }
    (finding, step)
}

fn decide_large(
    pair: &Pair<'_>,
    budget: &Budget,
    by_steps: impl Fn(&Budget, &mut dyn FnMut() -> bool) -> Result<(), String>,
) -> (Finding, Option<String>) {
    let (mut walks, mut found) = (None, None);
    // Plain runs give the plainest counterexample, where they get far enough.
    let mut search = |part: &Budget, count| {
        let tested = walks.is_none().then(|| part.fraction(0.5, |part| whole::test(pair, part)));
        tested
            .flatten()
            .or_else(|| walks.get_or_insert_with(|| Walks::new(pair)).search(count, part))
    };
    let result = budget.fraction(PROOF, |part| {
        by_steps(part, &mut || {
            found = part.fraction(GLANCE, |part| search(part, Walks::FEW));
            found.is_some()
        })
    });
    let Err(failure) = result else { return BY_STEPS };
    match found.or_else(|| budget.fraction(SEARCH, |part| search(part, Walks::MANY))) {
        Some(found) => (Finding::Refuted(found), None),
        None => (whole::decide(pair, budget), Some(failure)),
    }
}
