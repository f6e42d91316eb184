//! Suggests clauses for a rule. A suggestion is text, and is proved as part of the rule before it is made.

mod candidates;
mod condition;
mod samples;

pub use candidates::constant_expressions;
pub use condition::{ASSUMED, conditions};
pub use samples::Example;

use std::ops::Deref;

use itertools::Itertools;
use pebble_prove::check::prove_everywhere;
use pebble_rules::rule::Rule;
use pebble_rules::{Image, Source};
use pebble_solver::Budget;

/// Many candidates are tried, so each proof gets little.
const WORK_PER_PROOF: u64 = 250 * Budget::WORK_PER_MILLISECOND;

/// The instances of one written rule.
pub struct Instances(Image);

impl Deref for Instances {
    type Target = [Rule];

    fn deref(&self) -> &[Rule] {
        self.0.rules()
    }
}

/// The one rule in `text`, if it is well formed.
pub fn parsed(text: &str) -> Option<Instances> {
    let (image, faults) = Image::compile(&[Source::new("suggestion", text)]);
    (faults.is_empty() && !image.rules().is_empty()).then_some(Instances(image))
}

/// Whether the rule in `text` is proved at all standard widths, or is `assumed` and not refuted.
pub fn is_right(text: &str) -> bool {
    is_right_within(text, || Budget::of_work(WORK_PER_PROOF))
}

fn is_right_within(text: &str, budget: fn() -> Budget) -> bool {
    parsed(text).is_some_and(|instances| {
        let is_assumed = instances[0].origin.is_assumed;
        let proofs = prove_everywhere(&instances, budget, !is_assumed);
        proofs.are_complete() || (is_assumed && proofs.are_complete_or_tested())
    })
}

/// Clauses such as `nsw = nsw@0` that the right rule in `text` can take, all together.
pub fn flags(text: &str) -> Vec<String> {
    let Some(instances) = parsed(text) else { return Vec::new() };
    let unset = |rule: &Rule| {
        let made = rule.made().filter_map(|(id, node)| {
            let place =
                if id == rule.result { String::new() } else { format!("@{}", node.name.as_ref()?) };
            let instruction = node.instruction()?;
            let open = instruction
                .computed_flags
                .iter()
                .fold(instruction.open_flags(), |open, computed| open - computed.flag);
            Some(open.iter().map(move |flag| format!("{flag}{place}")))
        });
        made.flatten().collect_vec()
    };
    let sources = instances.iter().flat_map(Rule::optional_flags).unique().collect_vec();
    let edge_cases = candidates::edge_cases(&instances[0]);
    let premises = (1..=3)
        .flat_map(|count| sources.iter().combinations(count))
        .map(|flags| flags.into_iter().join(" & "));
    let premises = ["true".to_owned()]
        .into_iter()
        .chain(premises.cartesian_product(&edge_cases).map(|(flags, edge)| flags + edge))
        .collect_vec();
    let mut clauses: Vec<String> = Vec::new();
    for target in instances.iter().flat_map(unset).unique() {
        let mut options = premises.iter().map(|premise| format!("{target} = {premise}"));
        clauses.extend(
            options.find(|clause| is_right(&format!("{text}  {}  {clause}", clauses.join("  ")))),
        );
    }
    clauses
}
