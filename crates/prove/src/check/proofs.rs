//! Proves all instances of a written rule.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_ir::Family;
use pebble_rules::Rule;
use pebble_solver::Budget;

use super::suspects::{suspects, with_width};
use crate::proof;
use crate::proof::{Proof, Refutation, STANDARD_WIDTHS, Twins, Widths};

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

impl Proofs {
    pub fn never_matches(&self) -> bool {
        self.applicable.iter().all(Vec::is_empty)
    }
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

    fn record(&mut self, instance: usize, widths: Widths, proof: Proof) {
        match proof {
            Proof::Vacuous => return,
            Proof::Proved => _ = self.proved.insert(widths.clone()),
            Proof::Undecided { is_tested } => {
                self.undecided.push(Undecided { widths: widths.clone(), instance, is_tested })
            }
            Proof::Refuted(refutation) => self.refutation = Some((widths.clone(), refutation)),
        }
        self.applicable[instance].push(widths);
    }
}

/// Proves the instances of one written rule for all widths, or else at the standard ones. `budget` gives that of
/// each proof, and is told its widths, unless it is for all. With `is_impatient` it stops at the first that is undecided.
pub fn prove_everywhere(
    instances: &[Rule],
    budget: impl Fn(Option<&Widths>) -> Budget,
    is_impatient: bool,
) -> Proofs {
    let mut run = Run {
        proofs: Proofs { applicable: vec![Vec::new(); instances.len()], ..Proofs::default() },
        is_general: vec![false; instances.len()],
        twins: Twins::default(),
        instances,
        budget,
        is_impatient,
    };
    run.at_standard_widths();
    if run.goes_on() && run.proofs.applicable.iter().all(Vec::is_empty) {
        run.at_unusual_widths();
    }
    if run.goes_on() {
        run.test_suspects();
    }
    run.finish()
}

struct Run<'r, B> {
    instances: &'r [Rule],
    budget: B,
    is_impatient: bool,
    proofs: Proofs,
    /// For each instance, whether it is proved for all widths.
    is_general: Vec<bool>,
    twins: Twins,
}

impl<B: Fn(Option<&Widths>) -> Budget> Run<'_, B> {
    fn goes_on(&self) -> bool {
        self.proofs.refutation.is_none() && (!self.is_impatient || self.proofs.undecided.is_empty())
    }

    /// Gives whether to go on.
    fn attempt(&mut self, index: usize, widths: Widths) -> bool {
        let rule = &self.instances[index];
        let proof = if !self.is_general[index] && !self.twins.has_proved(rule, &widths) {
            let budget = (self.budget)(Some(&widths));
            let (granted, proof) = (budget.work_left(), proof::prove(rule, &widths, &budget));
            if matches!(proof, Proof::Proved) && granted - budget.work_left() > DEAR_WORK {
                self.twins.add(rule, &widths);
            }
            proof
        } else if self.proofs.proved.contains(&widths) || !proof::is_vacuous(rule, &widths) {
            Proof::Proved
        } else {
            Proof::Vacuous
        };
        self.proofs.record(index, widths, proof);
        self.goes_on()
    }

    /// Small widths refute a wrong rule at once, so every instance has its first widths before any its second.
    fn at_standard_widths(&mut self) {
        let standard = self.instances.iter().enumerate().flat_map(|(index, rule)| {
            let each = Widths::standard(rule).into_iter().enumerate();
            each.map(move |(turn, widths)| (turn, index, widths))
        });
        let is_large = |widths: &Widths| widths.0.iter().any(|sort| sort.width() > 8);
        let mut has_failed = false;
        for (turn, index, widths) in
            standard.sorted_by_key(|(turn, _, widths)| (*turn > 0 && is_large(widths), *turn))
        {
            // Most proofs are quick. A long try waits until the first widths have shown no fault.
            let work = [QUICK_WORK, proof::WORK_FOR_ALL_WIDTHS].get(turn).copied();
            if let Some(work) = work.filter(|_| !self.is_general[index] && !has_failed) {
                self.is_general[index] = (self.budget)(None)
                    .share(work, |part| proof::holds_for_all_widths(&self.instances[index], part));
                has_failed = turn > 0 && !self.is_general[index];
            }
            if !self.attempt(index, widths) {
                return;
            }
        }
    }

    /// Until it finds some at which the rule applies.
    fn at_unusual_widths(&mut self) {
        let instances = self.instances.iter().enumerate();
        let unusual = (1..=MAX_UNUSUAL_WIDTH).filter(|width| !STANDARD_WIDTHS.contains(width));
        let choices = unusual.cartesian_product(instances.clone()).map(|(width, (index, rule))| {
            (index, with_width(rule, width, &[1, 8, 16, 32, 64]).collect_vec())
        });
        let suspects = instances.flat_map(|(index, rule)| {
            suspects(rule).into_iter().map(move |widths| (index, vec![widths]))
        });
        for (index, choices) in choices.chain(suspects) {
            if !choices.into_iter().all(|widths| self.attempt(index, widths))
                || !self.proofs.applicable[index].is_empty()
            {
                return;
            }
        }
    }

    fn test_suspects(&mut self) {
        let others =
            self.instances.iter().zip(&self.is_general).filter(|(_, is_general)| !**is_general);
        let mut cases = others
            .flat_map(|(rule, _)| suspects(rule).into_iter().map(move |widths| (rule, widths)));
        self.proofs.refutation = cases
            .find_map(|(rule, widths)| proof::test(rule, &widths).map(|found| (widths, found)));
    }

    fn finish(self) -> Proofs {
        let Self { mut proofs, is_general, instances, .. } = self;
        proofs.proved.extend(
            proofs
                .undecided
                .extract_if(.., |open| is_general[open.instance])
                .map(|open| open.widths),
        );
        proofs.undecided.iter().for_each(|open| _ = proofs.proved.remove(&open.widths));
        let has_no_others =
            |rule: &Rule| rule.width_variables.iter().all(|own| rule.family(*own) == Family::Float);
        let mut each = instances.iter().zip(is_general);
        proofs.is_for_all_widths = proofs.are_complete()
            && each.all(|(rule, is_general)| is_general || has_no_others(rule));
        proofs
    }
}

/// Just what [`super::fault_in_table`] needs, for a rule without loops that is proved already.
pub fn applicability(rule: &Rule) -> Proofs {
    let applies = |widths: &Widths| proof::example(rule, widths).is_some();
    Proofs {
        applicable: vec![Widths::standard(rule).into_iter().filter(applies).collect()],
        ..Proofs::default()
    }
}
