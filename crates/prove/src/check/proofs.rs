//! Proves all instances of a written rule.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_ir::Family;
use pebble_rules::Rule;
use pebble_solver::Budget;

use super::suspects::{suspects, with_width};
use crate::proof;
use crate::proof::{Proof, Question, Refutation, STANDARD_WIDTHS, Widths};

/// A rule that applies at no standard width is tried at the others up to this one.
const MAX_UNUSUAL_WIDTH: u32 = 128;
/// A proof that takes more is remembered for the later instances.
const DEAR_WORK: u64 = 3 * Budget::WORK_PER_MILLISECOND;
const QUICK_WORK: u64 = 20 * Budget::WORK_PER_MILLISECOND;

/// What the proofs of all instances of a written rule found.
#[derive(Debug, Default)]
pub struct Proofs {
    pub is_for_all_widths: bool,
    /// Among the standard widths, unless it applies at none of those.
    pub proved: BTreeSet<Widths>,
    pub undecided: Vec<Undecided>,
    /// The first one; no proof is tried after it.
    pub refutation: Option<(Widths, Box<Refutation>)>,
    /// For each instance, the widths at which it may apply.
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

/// Proves the instances of one written rule for all widths, or else at the standard ones. `budget` gives that of
/// each proof, and is told its widths, unless it is for all. With `is_impatient` it stops at the first that is undecided.
pub fn prove_everywhere(
    instances: &[Rule],
    budget: impl Fn(Option<&Widths>) -> Budget,
    is_impatient: bool,
) -> Proofs {
    let mut proofs = Proofs { applicable: vec![Vec::new(); instances.len()], ..Proofs::default() };
    let (mut is_general, mut has_failed) = (vec![false; instances.len()], false);
    let mut dear: Vec<(Widths, Question)> = Vec::new();
    let mut attempt = |proofs: &mut Proofs, index: usize, is_general: bool, widths: Widths| {
        let rule = &instances[index];
        let question = LazyCell::new(|| Question::new(rule, &widths));
        let proof = if !is_general
            && !dear.iter().any(|(at, known)| *at == widths && *known == *question)
        {
            let budget = budget(Some(&widths));
            let (granted, proof) = (budget.work_left(), proof::prove(rule, &widths, &budget));
            if matches!(proof, Proof::Proved)
                && granted - budget.work_left() > DEAR_WORK
                && index + 1 < instances.len()
            {
                dear.push((widths.clone(), Question::new(rule, &widths)));
            }
            proof
        } else if proofs.proved.contains(&widths) || !proof::is_vacuous(rule, &widths) {
            Proof::Proved
        } else {
            Proof::Vacuous
        };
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
    let mut in_order =
        standard.sorted_by_key(|(turn, _, widths)| (*turn > 0 && is_large(widths), *turn));
    let goes_on = in_order.all(|(turn, index, widths)| {
        // Most proofs are quick. A long try waits until the first widths have shown no fault.
        if let Some(work) = [QUICK_WORK, proof::WORK_FOR_ALL_WIDTHS]
            .get(turn)
            .filter(|_| !is_general[index] && !has_failed)
        {
            is_general[index] = budget(None)
                .share(*work, |part| proof::holds_for_all_widths(&instances[index], part));
            has_failed = turn > 0 && !is_general[index];
        }
        attempt(&mut proofs, index, is_general[index], widths)
    });
    if goes_on && proofs.applicable.iter().all(Vec::is_empty) {
        let unusual = (1..=MAX_UNUSUAL_WIDTH).filter(|width| !STANDARD_WIDTHS.contains(width));
        let choices = unusual.cartesian_product(instances.iter().enumerate()).map(
            |(width, (index, rule))| {
                (index, with_width(rule, width, &[1, 8, 16, 32, 64]).collect_vec())
            },
        );
        let suspects = instances.iter().enumerate().flat_map(|(index, rule)| {
            suspects(rule).into_iter().map(move |widths| (index, vec![widths]))
        });
        for (index, choices) in choices.chain(suspects) {
            if !choices
                .into_iter()
                .all(|widths| attempt(&mut proofs, index, is_general[index], widths))
                || !proofs.applicable[index].is_empty()
            {
                break;
            }
        }
    }
    if proofs.refutation.is_none() && (!is_impatient || proofs.undecided.is_empty()) {
        let others = instances.iter().zip(&is_general).filter(|(_, is_general)| !**is_general);
        let mut cases = others
            .flat_map(|(rule, _)| suspects(rule).into_iter().map(move |widths| (rule, widths)));
        proofs.refutation = cases
            .find_map(|(rule, widths)| proof::test(rule, &widths).map(|found| (widths, found)));
    }
    proofs.proved.extend(
        proofs.undecided.extract_if(.., |open| is_general[open.instance]).map(|open| open.widths),
    );
    proofs.undecided.iter().for_each(|open| _ = proofs.proved.remove(&open.widths));
    let has_no_others =
        |rule: &Rule| rule.width_variables.iter().all(|own| rule.family(*own) == Family::Float);
    proofs.is_for_all_widths = proofs.are_complete()
        && instances
            .iter()
            .zip(is_general)
            .all(|(rule, is_general)| is_general || has_no_others(rule));
    proofs
}

/// Just what [`super::fault_in_table`] needs, for a rule without loops that is proved already.
pub fn applicability(rule: &Rule) -> Proofs {
    let applies = |widths: &Widths| proof::example(rule, widths).is_some();
    Proofs {
        applicable: vec![Widths::standard(rule).into_iter().filter(applies).collect()],
        ..Proofs::default()
    }
}
