//! Checks what a pass did to a function of a real program: with loops, calls and any instruction.
//!
//! [`lockstep`] proves refinement region by region. Where that fails, a function without loops may
//! still be decided whole, and any function may be refuted by running it.

mod claims;
mod events;
mod lockstep;
mod phis;
mod prover;
mod regions;
mod runs;
mod side;
mod undef;

use itertools::Itertools;
use pebble_interp::ir::Function;
use regions::{Cuts, Regions};

use crate::pair::{self, advice};
use crate::{Budget, Method, Verdict};

pub struct Validation {
    pub verdict: Verdict,
    /// The values whose repeated use a verdict of valid assumes to be harmless, as it is unless they are `undef`.
    pub assumes_not_undef: Vec<String>,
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
    let plain = |verdict| Validation { verdict, assumes_not_undef: Vec::new() };
    if !source.has_same_signature(target) {
        return plain(Verdict::Unsupported("the signature has changed".to_owned()));
    }
    if let Some(change) = source.abi_difference(target) {
        return plain(Verdict::Unsupported(change));
    }
    let failure = match by_regions(source, target, budget) {
        Ok(assumes_not_undef) => {
            return Validation { verdict: Verdict::Valid(Method::Regions), assumes_not_undef };
        }
        Err(failure) => failure,
    };
    match pair::check(source, target, budget) {
        Verdict::Valid(method) if !failure.is_about_undef => {
            let reused = advice::reused_values(source, target);
            match reused
                .first()
                .filter(|_| reused.len() > advice::reused_values(source, source).len())
            {
                Some(value) => plain(Verdict::Unknown(undef::complaint(value))),
                None => Validation { verdict: Verdict::Valid(method), assumes_not_undef: reused },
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
) -> Result<Vec<String>, Failure> {
    let [before, after] = [source, target]
        .map(|function| function.unmodelled.iter().chain(&function.promises).collect_vec());
    if let Some(changed) = after
        .iter()
        .find(|text| !before.contains(text))
        .or_else(|| before.iter().find(|text| !after.contains(text)))
    {
        return Err(format!("an attribute has changed: {changed}").into());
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
