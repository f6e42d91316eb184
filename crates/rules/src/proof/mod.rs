//! Proves one rule at one choice of widths, for all constants, flags and inputs.

pub mod cache;
pub(crate) mod encoding;
mod refutation;
mod widths;

pub use refutation::Refutation;
pub(crate) use refutation::instantiate;
pub use widths::{STANDARD_WIDTHS, Widths};

use encoding::Encoding;
use pebble_interp::ir::{Function, Type};
use pebble_interp::{Assignment, Domain};
use pebble_refine::{Budget, Exhausted, pair, solver};

use crate::diagnostic::Diagnostic;
use crate::rule::Rule;

/// About four seconds. It counts work, so that a build is the same on every machine.
const WORK: u64 = 4000 * Budget::WORK_PER_MILLISECOND;
/// A rule is marked `assumed` because the solver is known not to finish.
const WORK_IF_ASSUMED: u64 = WORK / 32;
const WORK_TO_TEST: u64 = 3 * Budget::WORK_PER_MILLISECOND;
/// For this many choices of constants, an undecided rule is tested and given to the solver again.
const SAMPLES: usize = 16;

#[derive(Debug)]
pub enum Proof {
    Proved,
    /// The pattern and the condition never hold together at these widths.
    Vacuous,
    /// Random tests found nothing either.
    Undecided,
    Refuted(Box<Refutation>),
}

pub fn default_budget(rule: &Rule) -> Budget {
    Budget::of_work(if rule.origin.is_assumed { WORK_IF_ASSUMED } else { WORK })
}

pub fn prove(rule: &Rule, widths: &Widths, budget: &Budget) -> Proof {
    // The budget does not count the cost of arithmetic on huge numbers.
    if widths.0.iter().any(|width| *width > Type::MAX_WIDTH) {
        return Proof::Undecided;
    }
    let encoding = Encoding::new(rule, widths);
    let (g, faults) = (&encoding.graph, encoding.faults());
    let refuted = |model| refutation(&encoding, model).map_or(Proof::Undecided, Proof::Refuted);
    match solver::solve_any(g, &faults, budget).map(|answer| answer.model) {
        Ok(Some(model)) => refuted(model),
        Ok(None) if solver::refutes(g, encoding.applies, &Budget::of_work(WORK_IF_ASSUMED)) => {
            Proof::Vacuous
        }
        Ok(None) => Proof::Proved,
        Err(Exhausted) => {
            let budget = Budget::of_work(WORK_IF_ASSUMED);
            let samples =
                solver::sample_models(g, encoding.applies, &encoding.settings(), SAMPLES, &budget);
            let test = |sample: Assignment| {
                let goal = g.pin(g.any(faults), &encoding.settings(), &sample);
                let model = budget
                    .share(WORK_IF_ASSUMED / SAMPLES as u64, |part| solver::solve(g, goal, part))
                    .ok()?
                    .model?;
                Some(model.into_iter().chain(sample).collect())
            };
            samples.into_iter().find_map(test).map_or(Proof::Undecided, refuted)
        }
    }
}

/// Like [`prove`], but only looks for a fault that is quick to find.
pub fn test(rule: &Rule, widths: &Widths) -> Option<Box<Refutation>> {
    let encoding = Encoding::new(rule, widths);
    let answer =
        solver::solve_any(&encoding.graph, &encoding.faults(), &Budget::of_work(WORK_TO_TEST));
    refutation(&encoding, answer.ok()?.model?)
}

fn refutation(encoding: &Encoding<'_>, model: Assignment) -> Option<Box<Refutation>> {
    let g = &encoding.graph;
    let small = pair::shrink(g, g.any(encoding.faults()), &[], model, &Budget::of_work(WORK));
    Refutation::new(encoding, &small).map(Box::new)
}

/// The warning for a rule that [`prove`] left undecided.
pub fn undecided(rule: &Rule, widths: &Widths) -> Diagnostic {
    Diagnostic::new(format!(
        "rule {rule} could not be decided at {}, so it does not fire there",
        widths.describe(rule)
    ))
    .at(&rule.origin.name_place, "")
    .note("if you are sure of it, add the word `assumed` to the rule")
}

/// One instance of the rule as `@src` and `@tgt`, if it applies at `widths`.
pub fn example(rule: &Rule, widths: &Widths) -> Option<[Function; 2]> {
    let encoding = Encoding::new(rule, widths);
    let models = solver::sample_models(
        &encoding.graph,
        encoding.applies,
        &encoding.settings(),
        1,
        &Budget::of_work(WORK),
    );
    Some(refutation::functions(&encoding, models.first()?).0)
}
