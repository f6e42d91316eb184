//! Proves one rule, at one choice of widths or at all, for all constants, flags and inputs.

mod all_widths;
mod choices;
mod containers;
pub mod encoding;
mod instance;
mod pointers;
mod refutation;
mod twins;
mod widths;

pub use all_widths::{holds_for_all_widths, is_open_to_all_widths};
pub(crate) use instance::instantiate;
pub use refutation::Refutation;
pub(crate) use twins::Twins;
pub use widths::{STANDARD_WIDTHS, Widths, is_standard};

use encoding::Encoding;
use pebble_bits::{Assignment, Domain, Term};
use pebble_ir::{Flag, Function, Type};
use pebble_rules::Diagnostic;
use pebble_rules::rule::Rule;
use pebble_solver as solver;
use pebble_solver::{Budget, Exhausted};

/// About four seconds. It counts work, so that a build is the same on every machine.
const WORK: u64 = 4000 * Budget::WORK_PER_MILLISECOND;
pub const WORK_FOR_ALL_WIDTHS: u64 = WORK / 10;
const WORK_TO_SAMPLE: u64 = WORK / 32;
const WORK_TO_TEST: u64 = 3 * Budget::WORK_PER_MILLISECOND;
/// For this many choices of constants, an undecided rule is given to the solver again.
const SAMPLES: usize = 16;
/// Where the solver decides most rules, so that a slip shows there.
const SMALL_WIDTHS: [u32; 5] = [4, 5, 6, 7, 8];

#[derive(Debug)]
pub enum Proof {
    Proved,
    /// The pattern and the condition never hold together at these widths.
    Vacuous,
    /// With `is_tested`, cases were found in which the rule applies to proper values, and it is right in them.
    Undecided {
        is_tested: bool,
    },
    Refuted(Box<Refutation>),
}

pub fn default_budget() -> Budget {
    Budget::of_work(WORK)
}

/// The mark `assumed` has no bearing on the attempt.
pub fn prove(rule: &Rule, widths: &Widths, budget: &Budget) -> Proof {
    // The budget does not count the cost of arithmetic on huge numbers.
    if widths.0.iter().any(|sort| sort.width() > Type::MAX_WIDTH) {
        return Proof::Undecided { is_tested: false };
    }
    let encoding = Encoding::new(rule, widths);
    let (g, work) = (&encoding.graph, WORK_TO_SAMPLE.min(budget.work_left() / 4));
    let is_rewriting = g.any(encoding.rewriting_flags().map(|(_, when)| when));
    match fault(&encoding, g.bool(true), budget) {
        Ok(Some(model)) if g.value(is_rewriting, &model).is_zero() => refuted(&encoding, model),
        Ok(Some(_)) => match fault(&encoding, g.not(&is_rewriting), budget) {
            Ok(Some(model)) => refuted(&encoding, model),
            _ => Proof::Undecided { is_tested: false },
        },
        Ok(None) if solver::refutes(g, encoding.applies, &Budget::of_work(work)) => Proof::Vacuous,
        Ok(None) => Proof::Proved,
        Err(Exhausted) => test_on_samples(&encoding, work),
    }
}

/// Whether the pattern and the condition are shown never to hold together.
pub fn is_vacuous(rule: &Rule, widths: &Widths) -> bool {
    let encoding = Encoding::new(rule, widths);
    solver::refutes(&encoding.graph, encoding.applies, &Budget::of_work(WORK_TO_SAMPLE))
}

/// A case in which `premise` holds, and the rule is at fault however the pattern chooses.
fn fault(
    encoding: &Encoding<'_>,
    premise: Term,
    budget: &Budget,
) -> Result<Option<Assignment>, Exhausted> {
    let (g, choices) = (&encoding.graph, &encoding.choices);
    let faults = encoding.faults().map(|fault| g.and(&fault, &premise));
    Ok(solver::solve_for_all(
        g,
        &faults,
        &choices.ours(g),
        &choices.guesses(g, encoding.rule),
        budget,
    )?
    .model)
}

/// Finds cases in which the rule matters, runs each, and looks for a fault among all inputs with its constants.
fn test_on_samples(encoding: &Encoding<'_>, work: u64) -> Proof {
    let (g, settings) = (&encoding.graph, encoding.settings());
    let (is_wrong, matters) = (encoding.seems_wrong(), encoding.matters());
    let variables = g.variables(&[is_wrong, matters]);
    let samples = solver::sample_models(g, matters, &variables, SAMPLES, &Budget::of_work(work));
    let fault = |sample: &Assignment| {
        if g.value(is_wrong, sample).is_one() {
            return Some(sample.clone());
        }
        let budget = Budget::of_work(work / SAMPLES as u64);
        let found = solver::solve(g, g.pin(is_wrong, &settings, sample), &budget).ok()?.model?;
        let pinned = settings.iter().map(|setting| (*setting, g.value(*setting, sample)));
        Some(found.into_iter().chain(pinned).collect())
    };
    match samples.iter().find_map(fault) {
        Some(model) => refuted(encoding, model),
        None => Proof::Undecided { is_tested: !samples.is_empty() },
    }
}

/// A fault that the interpreter does not confirm is no refutation, but neither has the rule passed.
fn refuted(encoding: &Encoding<'_>, model: Assignment) -> Proof {
    refutation(encoding, model).map_or(Proof::Undecided { is_tested: false }, Proof::Refuted)
}

/// A fault at some small widths, where a rule that is too hard at others can be decided.
pub fn refutation_at_small_widths(rule: &Rule) -> Option<Box<Refutation>> {
    let budget = default_budget();
    Widths::all(rule, &SMALL_WIDTHS).iter().find_map(|widths| {
        match budget.share(WORK_TO_SAMPLE, |part| prove(rule, widths, part)) {
            Proof::Refuted(refutation) => Some(refutation),
            _ => None,
        }
    })
}

/// Like [`prove`], but only looks for a fault that is quick to find.
pub fn test(rule: &Rule, widths: &Widths) -> Option<Box<Refutation>> {
    let encoding = Encoding::new(rule, widths);
    let model = fault(&encoding, encoding.graph.bool(true), &Budget::of_work(WORK_TO_TEST));
    refutation(&encoding, model.ok()??)
}

fn refutation(encoding: &Encoding<'_>, model: Assignment) -> Option<Box<Refutation>> {
    let g = &encoding.graph;
    let small = solver::shrink(
        g,
        g.any(encoding.faults()),
        &encoding.choices.ours(g),
        model,
        &Budget::of_work(WORK),
    );
    Refutation::new(encoding, &small).map(Box::new)
}

/// The warning for a rule that [`prove`] left undecided.
pub fn undecided(rule: &Rule, widths: &Widths, is_tested: bool) -> Diagnostic {
    let arithmetic = rule
        .pattern()
        .filter_map(|(_, node)| node.instruction())
        .filter(|own| own.op.is_rewritable());
    let flag = arithmetic.flat_map(|own| own.flags.get() & Flag::REWRITING).next();
    Diagnostic::new(format!(
        "rule {rule} could not be decided at {}, so it does not fire there",
        widths.describe(rule)
    ))
    .at(rule.origin.name_place(), "")
    .note(match (is_tested, flag) {
        (true, _) => "if you are sure of it, add the word `assumed` to the rule".to_owned(),
        (_, Some(flag)) => format!("there is no model of the rewrites that `{flag}` may allow"),
        _ => "it could not even be tested there, so the mark `assumed` does not count".to_owned(),
    })
}

/// One instance of the rule as `@src` and `@tgt`, if it is on numbers and applies at `widths`.
pub fn example(rule: &Rule, widths: &Widths) -> Option<[Function; 2]> {
    instance::is_on_numbers(rule).then_some(())?;
    let encoding = Encoding::new(rule, widths);
    let models = solver::sample_models(
        &encoding.graph,
        encoding.applies,
        &encoding.settings(),
        1,
        &Budget::of_work(WORK),
    );
    Some(instance::functions(&encoding, models.first()?).pair)
}
