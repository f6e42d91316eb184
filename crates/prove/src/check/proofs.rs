//! Proves all instances of a written rule, width by width.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_rules::rule::{Condition, Expr, Formula, Rule};
use pebble_solver::Budget;

use crate::proof;
use crate::proof::{Proof, Refutation, STANDARD_WIDTHS, Widths};

/// A rule that applies at no standard width is tried at the others up to this one.
const MAX_UNUSUAL_WIDTH: u32 = 128;
const TESTED_WIDTHS: [u32; 3] = [12, 33, 128];

/// What the proofs of all instances of a written rule found.
#[derive(Debug, Default)]
pub struct Proofs {
    pub proved: BTreeSet<Widths>,
    pub undecided: Vec<Undecided>,
    /// The first one; no proof is tried after it.
    pub refutation: Option<(Widths, Box<Refutation>)>,
    /// For each instance, the widths at which it can apply.
    pub(super) applicable: Vec<Vec<Widths>>,
}

#[derive(Debug)]
pub struct Undecided {
    pub widths: Widths,
    pub instance: usize,
    pub is_tested: bool,
}

impl Proofs {
    /// Whether the rule applies somewhere, and is proved wherever it does.
    pub fn are_complete(&self) -> bool {
        self.refutation.is_none() && self.undecided.is_empty() && !self.proved.is_empty()
    }

    /// Whether it is proved somewhere, and has passed real tests wherever it is undecided.
    pub fn are_complete_or_tested(&self) -> bool {
        self.refutation.is_none()
            && self.undecided.iter().all(|open| open.is_tested)
            && !self.proved.is_empty()
    }

    /// Gives whether to go on.
    fn record(&mut self, instance: usize, widths: Widths, proof: Proof) -> bool {
        match proof {
            Proof::Vacuous => return true,
            Proof::Proved => _ = self.proved.insert(widths.clone()),
            Proof::Undecided { is_tested } => {
                self.undecided.push(Undecided { widths: widths.clone(), instance, is_tested })
            }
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
    budget: impl Fn() -> Budget,
    is_impatient: bool,
) -> Proofs {
    let mut proofs = Proofs { applicable: vec![Vec::new(); instances.len()], ..Proofs::default() };
    let attempt = |proofs: &mut Proofs, index: usize, widths: Widths| {
        let proof = proof::prove(&instances[index], &widths, &budget());
        proofs.record(index, widths, proof) && (!is_impatient || proofs.undecided.is_empty())
    };
    // Small widths refute a wrong rule at once, so every instance has its first widths before any its second.
    let standard = instances.iter().enumerate().flat_map(|(index, rule)| {
        Widths::standard(rule)
            .into_iter()
            .enumerate()
            .map(move |(turn, widths)| (turn, index, widths))
    });
    let is_large = |widths: &Widths| widths.0.iter().any(|sort| sort.width() > 8);
    let in_order =
        standard.sorted_by_key(|(turn, _, widths)| (*turn > 0 && is_large(widths), *turn));
    if in_order.into_iter().all(|(_, index, widths)| attempt(&mut proofs, index, widths))
        && proofs.applicable.iter().all(Vec::is_empty)
    {
        let unusual = (1..=MAX_UNUSUAL_WIDTH).filter(|width| !STANDARD_WIDTHS.contains(width));
        for (width, (index, rule)) in unusual.cartesian_product(instances.iter().enumerate()) {
            if !with_width(rule, width, &[1, 8, 16, 32, 64])
                .all(|widths| attempt(&mut proofs, index, widths))
                || !proofs.applicable[index].is_empty()
            {
                break;
            }
        }
    }
    if proofs.refutation.is_none() && (!is_impatient || proofs.undecided.is_empty()) {
        proofs.refutation = instances.iter().find_map(refutation_elsewhere);
    }
    proofs.undecided.iter().for_each(|open| _ = proofs.proved.remove(&open.widths));
    proofs
}

/// The choices from `width` and `others` that have `width` in them.
fn with_width(rule: &Rule, width: u32, others: &[u32]) -> impl Iterator<Item = Widths> + use<> {
    let all = Widths::all(rule, &[others, &[width]].concat());
    all.into_iter().filter(move |widths| widths.0.contains(&width.into()))
}

/// A rule fires at any width, so a few others are tested: some that real code has, and those next to
/// each number that the condition compares a width with.
fn refutation_elsewhere(rule: &Rule) -> Option<(Widths, Box<Refutation>)> {
    fn leaves(expr: &Expr) -> Vec<&Formula> {
        match expr.formula.arguments() {
            [] => vec![&expr.formula],
            arguments => arguments.iter().flat_map(leaves).collect(),
        }
    }
    let tests = rule.condition.atoms().into_iter().filter_map(|atom| match atom {
        Condition::Test { expr, .. } => Some(leaves(expr)),
        _ => None,
    });
    let on_widths =
        tests.filter(|leaves| leaves.iter().any(|leaf| matches!(leaf, Formula::Width(_))));
    let bounds = on_widths.flatten().filter_map(|leaf| match leaf {
        Formula::Literal(bound) if (2..=1024).contains(&bound.to_native()) => {
            Some(bound.to_native() as u32)
        }
        _ => None,
    });
    let widths = bounds.flat_map(|bound| bound - 1..=bound + 1).chain(TESTED_WIDTHS);
    let unusual = widths.unique().filter(|width| !STANDARD_WIDTHS.contains(width));
    unusual
        .flat_map(|width| with_width(rule, width, &[8, 64]))
        .find_map(|widths| proof::test(rule, &widths).map(|found| (widths, found)))
}

/// Just what [`super::fault_in_table`] needs, for a rule without loops that is proved already.
pub fn applicability(rule: &Rule) -> Proofs {
    let applies = |widths: &Widths| proof::example(rule, widths).is_some();
    Proofs {
        applicable: vec![Widths::standard(rule).into_iter().filter(applies).collect()],
        ..Proofs::default()
    }
}
