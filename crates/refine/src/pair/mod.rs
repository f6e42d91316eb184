//! Decides refinement between two functions without loops, at any width.

pub mod advice;
mod assumptions;
mod limits;
mod memory;
mod query;
pub mod replay;
pub mod width;

pub use assumptions::assumptions;
pub(crate) use assumptions::reused_values;
pub use limits::{pair_refusal, refusal};

use pebble_bits::Bits;
use pebble_interp::machine::Value;
use pebble_ir::Function;
use pebble_solver as solver;
use pebble_solver::{Budget, Exhausted};
use query::Query;

use crate::Verdict;

const OUT_OF_BUDGET: &str = "the solver ran out of time or memory";
const CHOSEN_ADDRESS: &str = "an address depends on what a `freeze` of the source chooses";
const NO_REPLAY: &str =
    "internal error: the solver's counterexample does not replay on the interpreter";

/// Whether `target` refines `source` on all inputs, which may be poison but not `undef`.
/// The two have the same signature.
pub fn check(source: &Function, target: &Function, budget: &Budget) -> Verdict {
    if let Some(refusal) = pair_refusal(source, target) {
        return Verdict::Unsupported(refusal);
    }
    let decide = || {
        let query = Query::new(source, target, budget)?;
        let answer = query.solve(budget)?;
        let Some(model) = answer.model else { return Ok(Verdict::Valid(answer.method)) };
        let inputs = query.inputs(&query.simplest(model, budget));
        Ok(match replay::counterexample(source, target, &inputs, u64::MAX) {
            found
                if !query.is_exact
                    && found.as_ref().is_none_or(|found| found.source.has_chosen) =>
            {
                Verdict::Unknown(CHOSEN_ADDRESS.to_owned())
            }
            Some(counterexample) => Verdict::Invalid(answer.method, Box::new(counterexample)),
            None => Verdict::Unknown(NO_REPLAY.to_owned()),
        })
    };
    decide().unwrap_or_else(|Exhausted| Verdict::Unknown(OUT_OF_BUDGET.to_owned()))
}

/// Like [`check`] on functions that [`refusal`] lets through, but without a counterexample.
pub fn refines(source: &Function, target: &Function, budget: &Budget) -> Result<bool, Exhausted> {
    Ok(refuting_arguments(source, target, budget)?.is_none())
}

/// Like [`refines`], but gives the arguments on which `target` goes wrong.
pub fn refuting_arguments(
    source: &Function,
    target: &Function,
    budget: &Budget,
) -> Result<Option<Vec<Value<Bits>>>, Exhausted> {
    let query = Query::new(source, target, budget)?;
    match query.solve(budget)?.model {
        Some(_) if !query.is_exact => Err(Exhausted),
        model => Ok(model.map(|model| query.inputs(&model).arguments)),
    }
}

/// The query in SMT-LIB 2: `unsat` means that `target` refines `source`.
pub fn smt2(source: &Function, target: &Function, budget: &Budget) -> Result<String, Exhausted> {
    let query = Query::new(source, target, budget)?;
    let describe = |variable| {
        let mut scalars = source
            .parameters
            .iter()
            .zip(&query.arguments)
            .flat_map(|(parameter, value)| value.iter().map(move |scalar| (parameter, scalar)));
        let (parameter, scalar) =
            scalars.find(|(_, scalar)| scalar.bits == variable || scalar.poison == variable)?;
        Some(format!(
            "{}{}",
            parameter.name,
            if scalar.bits == variable { "" } else { " is poison" }
        ))
    };
    let script = solver::smt2::script(&query.graph, query.goal(), &query.source_choices, describe);
    Ok(format!("; unsat means that {} refines {}\n{script}", target.name, source.name))
}
