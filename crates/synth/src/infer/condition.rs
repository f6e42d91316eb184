//! Learns a condition that makes a wrong rule right, from examples on which it is right and wrong.

use itertools::Itertools;
use pebble_prove::proof;
use pebble_rules::rule::Rule;
use pebble_solver::Budget;

use super::samples::{Example, Sample, counterexamples, samples};
use super::{Instances, candidates, is_right, is_right_within, parsed};

/// Ends a condition with which the rule is proved at some widths, and only tested at the others.
pub const ASSUMED: &str = "  assumed";
const MAX_ATOMS: usize = 4;
const MAX_ROUNDS: usize = 16;
/// Of the atoms that rule out most wrong examples for the right ones they lose, this many are followed up.
const BEAM: usize = 24;

struct Atom {
    text: String,
    asks_analysis: bool,
    /// The rule with this as its whole condition.
    instances: Instances,
    /// Whether it holds on each right example, and on each wrong one, as bits.
    on_right: Vec<u64>,
    on_wrong: Vec<u64>,
}

/// Up to `count` conditions, each of which makes the rule in `text` right. Those that need no analysis come
/// first, and then those that admit most. With `required`, only conditions on constants that admit it.
pub fn conditions(
    text: &str,
    required: Option<&Example>,
    count: usize,
    budget: &Budget,
) -> Vec<String> {
    let Some(instances) = parsed(text) else { return Vec::new() };
    // Demanding the pattern's flags makes them variables, so that examples differ in them.
    let every_flag = instances[0].optional_flags().iter().map(|flag| format!("{flag} | ")).join("");
    let Some(varied) = parsed(&format!("{text}  if {every_flag}true")) else { return Vec::new() };
    let required = required.map(|example| Sample::of_example(&instances[0], example));
    let atom = |(atom, asks_analysis): (String, bool)| {
        let instances = parsed(&format!("{text}  if {atom}"))?;
        let is_admitted = required
            .as_ref()
            .is_none_or(|sample| !asks_analysis && !atom.contains('@') && sample.meets(&instances));
        is_admitted.then(|| Atom {
            text: atom,
            asks_analysis,
            instances,
            on_right: Vec::new(),
            on_wrong: Vec::new(),
        })
    };
    let mut atoms = candidates::atoms(&instances[0]).into_iter().filter_map(atom).collect_vec();
    let (right, mut wrong) = (samples(&varied, true, budget), samples(&varied, false, budget));
    if wrong.is_empty() && required.is_none() {
        wrong = counterexamples(&varied, budget);
    }
    atoms.iter_mut().for_each(|atom| atom.on_right = truths(&atom.instances, &right));

    let (mut found, mut rejected): (Vec<String>, Vec<String>) = Default::default();
    for _ in 0..MAX_ROUNDS {
        atoms.iter_mut().for_each(|atom| atom.on_wrong = truths(&atom.instances, &wrong));
        let is_new =
            |condition: &String| !rejected.contains(condition) && !found.contains(condition);
        let Some(condition) = separating(&atoms)
            .into_iter()
            .find(is_new)
            .filter(|_| found.len() < count && !budget.is_exhausted())
        else {
            break;
        };
        let guarded = format!("{text}  if {condition}  if {every_flag}true");
        let refuting = parsed(&guarded)
            .map(|instances| counterexamples(&instances, budget))
            .unwrap_or_default();
        let conditional = format!("{text}  if {condition}");
        // Only the best candidate is worth the plugin's whole budget.
        let is_best = found.is_empty() && rejected.is_empty();
        if refuting.is_empty()
            && (is_right(&conditional)
                || is_best && is_right_within(&conditional, proof::default_budget))
        {
            // The next suggestion should be another idea, not this one narrowed.
            let covered = parsed(&conditional)
                .map(|instances| truths(&instances, &right))
                .unwrap_or_default();
            atoms.retain(|atom| {
                let covers_more =
                    atom.on_right.iter().zip(&covered).any(|(own, old)| own & !old != 0);
                covers_more && !condition.contains(&atom.text)
            });
            found.push(condition);
        } else if refuting.is_empty()
            && is_best
            && required.is_none()
            && is_right(&format!("{conditional}{ASSUMED}"))
        {
            // The solver is what fails, and narrower conditions would fare no better.
            return vec![condition + ASSUMED];
        } else if refuting.is_empty() {
            rejected.push(condition);
        }
        wrong.extend(refuting);
    }
    found
}

fn truths(instances: &[Rule], samples: &[Sample]) -> Vec<u64> {
    samples
        .chunks(64)
        .map(|chunk| {
            chunk
                .iter()
                .rev()
                .fold(0, |bits, sample| bits << 1 | u64::from(sample.meets(instances)))
        })
        .collect()
}

/// Conjunctions that are false on all wrong examples, the best first.
fn separating(atoms: &[Atom]) -> Vec<String> {
    let both = |a: &[u64], b: &[u64]| a.iter().zip(b).map(|(a, b)| a & b).collect_vec();
    let ones = |bits: &[u64]| bits.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
    let distinct = atoms.iter().unique_by(|atom| (&atom.on_right, &atom.on_wrong)).collect_vec();
    let Some(any) = distinct.first() else { return Vec::new() };
    let mut beam = vec![(
        Vec::<&Atom>::new(),
        vec![u64::MAX; any.on_right.len()],
        vec![u64::MAX; any.on_wrong.len()],
    )];
    let mut complete = Vec::new();
    for _ in 0..MAX_ATOMS {
        let grown = beam.iter().cartesian_product(&distinct).filter_map(
            |((chosen, right, wrong), atom)| {
                let (kept, left) = (both(right, &atom.on_right), both(wrong, &atom.on_wrong));
                (left != *wrong && ones(&kept) > 0)
                    .then(|| ([&chosen[..], &[*atom]].concat(), kept, left))
            },
        );
        let (done, open): (Vec<_>, Vec<_>) = grown.partition(|(_, _, wrong)| ones(wrong) == 0);
        complete.extend(done);
        let by_promise = open
            .into_iter()
            .sorted_by_key(|(_, right, wrong)| (ones(wrong) + 1) * (1 << 30) / ones(right).pow(2));
        beam = by_promise
            .unique_by(|(_, right, wrong)| (right.clone(), wrong.clone()))
            .take(BEAM)
            .collect();
    }
    // Each further atom has to pay for itself, and an analysis may well fail where its fact is true.
    let worth = |chosen: &[&Atom], right: &[u64]| {
        chosen.iter().fold(ones(right) << 16, |worth, atom| {
            worth * if atom.asks_analysis { 2 } else { 3 } / 4
        })
    };
    let ranked =
        complete.iter().sorted_by_key(|(chosen, right, _)| std::cmp::Reverse(worth(chosen, right)));
    ranked.map(|(chosen, ..)| chosen.iter().map(|atom| &atom.text).join(" & ")).collect()
}
