//! Checks a written rule in its table: that it is right, that it can fire, and that rewriting ends.

mod shadow;
mod trial;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use pebble_refine::Budget;

use crate::diagnostic::Diagnostic;
use crate::proof::{self, Proof, Refutation, STANDARD_WIDTHS, Widths};
use crate::rule::Rule;
use crate::table::Table;

/// A rule that applies at no standard width is tried at the others up to this one.
const MAX_UNUSUAL_WIDTH: u32 = 128;

/// What the proofs of all instances of a written rule found.
#[derive(Debug, Default)]
pub struct Proofs {
    pub proved: BTreeSet<Widths>,
    /// With an instance that is undecided there.
    pub undecided: Vec<(Widths, usize)>,
    /// The first one; no proof is tried after it.
    pub refutation: Option<(Widths, Box<Refutation>)>,
    /// For each instance, the widths at which it can apply.
    applicable: Vec<Vec<Widths>>,
}

impl Proofs {
    /// Whether the rule applies somewhere, and is proved wherever it does.
    pub fn are_complete(&self) -> bool {
        self.refutation.is_none() && self.undecided.is_empty() && !self.proved.is_empty()
    }

    /// Gives whether to go on.
    fn record(&mut self, instance: usize, widths: Widths, proof: Proof) -> bool {
        match proof {
            Proof::Vacuous => return true,
            Proof::Proved => _ = self.proved.insert(widths.clone()),
            Proof::Undecided => self.undecided.push((widths.clone(), instance)),
            Proof::Refuted(refutation) => self.refutation = Some((widths.clone(), refutation)),
        }
        self.applicable[instance].push(widths);
        self.refutation.is_none()
    }
}

/// Proves the instances of one written rule at the standard widths. With `is_impatient` it stops at the
/// first that is undecided.
pub fn prove_everywhere(
    instances: &[Rule],
    budget: impl Fn(&Rule) -> Budget,
    is_impatient: bool,
) -> Proofs {
    let mut proofs = Proofs { applicable: vec![Vec::new(); instances.len()], ..Proofs::default() };
    let attempt = |proofs: &mut Proofs, index: usize, widths: Widths| {
        let proof = proof::prove(&instances[index], &widths, &budget(&instances[index]));
        proofs.record(index, widths, proof) && (!is_impatient || proofs.undecided.is_empty())
    };
    // Small widths refute a wrong rule at once, so every instance has its first widths before any its second.
    let standard = instances.iter().enumerate().flat_map(|(index, rule)| {
        Widths::standard(rule)
            .into_iter()
            .enumerate()
            .map(move |(turn, widths)| (turn, index, widths))
    });
    let is_large = |widths: &Widths| widths.0.iter().any(|width| *width > 8);
    let in_order =
        standard.sorted_by_key(|(turn, _, widths)| (*turn > 0 && is_large(widths), *turn));
    if in_order.into_iter().all(|(_, index, widths)| attempt(&mut proofs, index, widths))
        && proofs.applicable.iter().all(Vec::is_empty)
    {
        let unusual = (1..=MAX_UNUSUAL_WIDTH).filter(|width| !STANDARD_WIDTHS.contains(width));
        for (width, (index, rule)) in unusual.cartesian_product(instances.iter().enumerate()) {
            let all = Widths::all(rule, &[1, 8, 16, 32, 64, width])
                .into_iter()
                .filter(|widths| widths.0.contains(&width));
            if !all.into_iter().all(|widths| attempt(&mut proofs, index, widths))
                || !proofs.applicable[index].is_empty()
            {
                break;
            }
        }
    }
    proofs.undecided.iter().for_each(|(widths, _)| _ = proofs.proved.remove(widths));
    proofs
}

/// Just what [`fault_in_table`] needs, for a rule without loops that is proved already.
pub fn applicability(rule: &Rule) -> Proofs {
    let applies = |widths: &Widths| proof::example(rule, widths).is_some();
    Proofs {
        applicable: vec![Widths::standard(rule).into_iter().filter(applies).collect()],
        ..Proofs::default()
    }
}

/// What is wrong with the place in `table` of the written rule at `instances`, which is not refuted.
pub fn fault_in_table(
    table: &Table,
    instances: Range<usize>,
    proofs: &Proofs,
) -> Option<Diagnostic> {
    let origin = &table.rules()[instances.start].origin;
    if proofs.applicable.iter().all(Vec::is_empty) {
        let cause =
            "its pattern, its condition and the types of its result hold together at no width";
        return Some(
            Diagnostic::new(format!("rule `{}` never matches", origin.name))
                .at(&origin.place, cause),
        );
    }
    let mut rivals = Some(BTreeSet::new());
    for (index, applicable) in instances.clone().zip(&proofs.applicable) {
        let mut winners = BTreeSet::new();
        for start in trial::starts(&table.rules()[index], applicable) {
            if let Some(cycle) = start.cycle(table, &instances) {
                return Some(cycle);
            }
            winners.insert(start.winner(table).filter(|winner| *winner < index));
        }
        let winners: Option<Vec<usize>> = winners.into_iter().collect();
        let covering = winners
            .filter(|_| rivals.is_some())
            .filter(|winners| shadow::is_covered(table, index, winners, applicable));
        rivals = rivals
            .zip(covering)
            .map(|(before, more): (BTreeSet<usize>, _)| before.into_iter().chain(more).collect());
    }
    let rivals = rivals?
        .into_iter()
        .filter(|rival| *rival < instances.start)
        .map(|rival| &table.rules()[rival].origin);
    let message = Diagnostic::new(format!("rule `{}` is shadowed", origin.name))
        .at(&origin.place, "this never fires");
    Some(rivals.dedup_by(|a, b| Arc::ptr_eq(a, b)).fold(message, |message, rival| {
        message.at(&rival.place, "this earlier rule matches first")
    }))
}
