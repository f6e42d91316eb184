//! Checks what a pass did to a function of a real program: with loops, calls and any instruction.
//!
//! [`lockstep`] proves refinement region by region. Where that fails, a function without loops may
//! still be decided whole, and any function may be refuted by running it.

mod branches;
mod claims;
mod dominators;
mod events;
mod lockstep;
mod phis;
mod prover;
mod regions;
mod runs;
mod side;

use itertools::Itertools;
use pebble_ir::{Function, Parameter};
use pebble_solver::{Budget, Method};
use regions::{Cuts, Regions};

use crate::undef::{Assumptions, reuse_complaint};
use crate::{Verdict, pair};

pub struct Validation {
    pub verdict: Verdict,
    pub assumptions: Assumptions,
}

/// Why the proof by regions failed.
#[derive(Debug)]
struct Failure {
    reason: String,
    is_about_undef: bool,
}

impl<T: Into<String>> From<T> for Failure {
    fn from(reason: T) -> Self {
        Self { reason: reason.into(), is_about_undef: false }
    }
}

/// Whether `target` refines `source`. It is `Invalid` only on an input that replays from the entry.
pub fn validate(source: &Function, target: &Function, budget: &Budget) -> Validation {
    let plain = |verdict| Validation { verdict, assumptions: Assumptions::default() };
    if !source.has_same_signature(target) {
        return plain(Verdict::Unsupported("the signature has changed".to_owned()));
    }
    if let Some(change) = source.abi_difference(target) {
        return plain(Verdict::Unsupported(change));
    }
    let failure = match by_regions(source, target, budget) {
        Ok(assumptions) => {
            return Validation { verdict: Verdict::Valid(Method::Regions), assumptions };
        }
        Err(failure) => failure,
    };
    match pair::check(source, target, budget) {
        Verdict::Valid(method) if !failure.is_about_undef => {
            let assumptions = pair::assumptions(source, target);
            let is_more = assumptions.reused.len() > pair::reused_values(source, source).len();
            match assumptions.reused.first().filter(|_| is_more) {
                Some(value) => plain(Verdict::Unknown(reuse_complaint(value))),
                None => Validation { verdict: Verdict::Valid(method), assumptions },
            }
        }
        invalid @ Verdict::Invalid(..) => plain(invalid),
        _ => match runs::counterexample(source, target, budget) {
            Some(found) => plain(Verdict::Invalid(Method::Testing, Box::new(found))),
            None => plain(Verdict::Unknown(failure.reason)),
        },
    }
}

fn by_regions(
    source: &Function,
    target: &Function,
    budget: &Budget,
) -> Result<Assumptions, Failure> {
    let [before, after] = [source, target]
        .map(|function| function.unmodelled.iter().chain(&function.promises).collect_vec());
    if let Some(changed) = after
        .iter()
        .find(|text| !before.contains(text))
        .or_else(|| before.iter().find(|text| !after.contains(text)))
    {
        return Err(format!("an attribute has changed: {changed}").into());
    }
    // The regions do not see what a pointer is used for once it is an integer, or in a callee.
    let is_restricted = |(old, new): &(&Parameter, &Parameter)| {
        new.constraints.denied_access & !old.constraints.denied_access != 0
    };
    if let Some((_, new)) = source.parameters.iter().zip(&target.parameters).find(is_restricted) {
        return Err(format!("the target promises fewer accesses through {}", new.name).into());
    }
    let mut first_failure = None;
    for cuts in [Cuts::EveryBlock, Cuts::LoopHeads] {
        let regions = [source, target].map(|function| Regions::new(function, cuts));
        if regions[0].count() == regions[1].count() {
            match lockstep::prove([source, target], &regions, budget) {
                Ok(assumed) => return Ok(assumed),
                Err(failure) => _ = first_failure.get_or_insert(failure),
            }
        }
    }
    Err(first_failure.unwrap_or_else(|| "the loops of the two functions do not correspond".into()))
}
