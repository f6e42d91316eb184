//! Whether a rule may fire at the widths in hand: only if it is proved there, or marked and tested.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use pebble_ir::Sort;
use pebble_meter::phases::Phase;
use pebble_prove::cache::{Cache, Log};
use pebble_prove::proof::{self, Proof, Widths, is_standard};
use pebble_rules::{Diagnostic, Rule, Table};
use pebble_solver::Budget;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::load::Trust;
use crate::{Loaded, built_in};

/// Nobody has asked for this one rule, so it may not hold up a compile for long.
const WORK_FOR_BUILT_IN: u64 = 100 * Budget::WORK_PER_MILLISECOND;

/// What the user should be told of a rule that does not fire.
pub enum Complaint {
    Undecided(Diagnostic),
    Refuted(Diagnostic),
}

pub struct Permits {
    pub table: Table,
    trust: Vec<Trust>,
    /// The least of `trust`, which settles most questions.
    least_trust: Trust,
    cache: Cache,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    may_fire: FxHashMap<(usize, SmallVec<[Sort; 3]>), bool>,
    /// The written rules that have had their warning.
    warned: FxHashSet<usize>,
    /// By the last part of a rule file's path, so that its copies share their proofs.
    logs: FxHashMap<String, Log>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Proved,
    Tested,
    Untested,
}

impl Trust {
    #[inline]
    fn covers(self, widths: &[Sort]) -> bool {
        match self {
            Self::Everywhere => true,
            Self::AtStandardWidths => widths.iter().all(|sort| is_standard(*sort)),
            Self::Nowhere => false,
        }
    }
}

impl Permits {
    pub fn new(Loaded { table, trust, .. }: Loaded, cache: Cache) -> Self {
        let least_trust = trust.iter().copied().min().unwrap_or(Trust::Nowhere);
        Self { table, trust, least_trust, cache, state: Mutex::default() }
    }

    /// Whether it is of the table `base`, which does what the hand-written engine does and no more.
    pub fn is_of_base(&self, rule: usize) -> bool {
        self.trust[self.table.part_of(rule)] == Trust::Everywhere
    }

    pub fn is_only_base(&self) -> bool {
        self.least_trust == Trust::Everywhere
    }

    pub fn is_built_in(&self, rule: usize) -> bool {
        self.trust[self.table.part_of(rule)] != Trust::Nowhere
    }

    /// Whether the rule at `index` may fire at `widths`. The first such question may take a proof.
    #[inline]
    pub fn allow(&self, index: usize, widths: &[Sort], complain: impl FnOnce(Complaint)) -> bool {
        self.least_trust.covers(widths)
            || self.allow_on_proof(index, widths).map_err(complain).unwrap_or(false)
    }

    fn allow_on_proof(&self, index: usize, widths: &[Sort]) -> Result<bool, Complaint> {
        if self.trust[self.table.part_of(index)].covers(widths) {
            return Ok(true);
        }
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (index, widths.into());
        if let Some(known) = state.may_fire.get(&key) {
            return Ok(*known);
        }
        let (rule, widths) = (self.table.rule(index), Widths(widths.to_vec()));
        let answer = Phase::Proving.measure(|| self.decide(index, &widths, &mut state.logs));
        let may_fire = match answer {
            Ok(Answer::Proved) => true,
            Ok(Answer::Tested) => rule.origin.is_assumed,
            Ok(Answer::Untested) | Err(_) => false,
        };
        state.may_fire.insert(key, may_fire);
        match answer {
            _ if may_fire || self.is_built_in(index) => Ok(may_fire),
            Err(refutation) => Err(Complaint::Refuted(refutation)),
            Ok(answer) if state.warned.insert(rule.origin.id()) => {
                Err(Complaint::Undecided(proof::undecided(rule, &widths, answer == Answer::Tested)))
            }
            Ok(_) => Ok(false),
        }
    }

    /// Why a rule is wrong is found anew each time.
    fn decide(
        &self,
        index: usize,
        widths: &Widths,
        logs: &mut FxHashMap<String, Log>,
    ) -> Result<Answer, Diagnostic> {
        let rule = self.table.rule(index);
        let budget = match self.is_built_in(index) {
            true if built_in::is_for_all_widths(rule) => return Ok(Answer::Proved),
            true => Budget::of_work(WORK_FOR_BUILT_IN),
            false => proof::default_budget(),
        };
        let place = rule.origin.place();
        let file = Path::new(place.file).file_name().unwrap_or_default().to_string_lossy();
        let log = (logs.entry(file.into_owned()))
            .or_insert_with_key(|file| self.cache.log("proofs", file.as_bytes()));
        let general = format!("{} {:?} {}", budget.work_left(), rule.instance, place.text());
        if proof::is_open_to_all_widths(rule) {
            let known =
                [true, false].into_iter().find(|holds| log.has(&general, &holds.to_string()));
            let holds = known.unwrap_or_else(|| {
                let holds = budget.clone().share(proof::WORK_FOR_ALL_WIDTHS, |part| {
                    proof::holds_for_all_widths(rule, part)
                });
                log.add(&general, &holds.to_string());
                holds
            });
            if holds {
                return Ok(Answer::Proved);
            }
        }
        let question = format!("{:?} {general}", widths.0);
        let mut answers = [Answer::Proved, Answer::Tested, Answer::Untested].into_iter();
        if let Some(answer) = answers.find(|answer| log.has(&question, &format!("{answer:?}"))) {
            return Ok(answer);
        }
        let answer = attempt(rule, widths, &budget)?;
        log.add(&question, &format!("{answer:?}"));
        Ok(answer)
    }
}

fn attempt(rule: &Rule, widths: &Widths, budget: &Budget) -> Result<Answer, Diagnostic> {
    match proof::prove(rule, widths, budget) {
        Proof::Proved | Proof::Vacuous => Ok(Answer::Proved),
        Proof::Refuted(refutation) => Err(refutation.message),
        Proof::Undecided { is_tested: false } => Ok(Answer::Untested),
        Proof::Undecided { is_tested: true } => {
            match rule.origin.is_assumed.then(|| proof::refutation_at_small_widths(rule)).flatten()
            {
                Some(refutation) => Err(refutation.message),
                None => Ok(Answer::Tested),
            }
        }
    }
}
