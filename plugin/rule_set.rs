//! The rule tables of this process, each loaded once, and which of their rules may fire.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use once_cell::sync::Lazy;
use pebble_llvm::Function;
use pebble_refine::phases::Phase;
use pebble_rules::proof::cache::{self, Cache};
use pebble_rules::proof::{self, Proof, Widths};
use pebble_rules::{Diagnostic, Rule, Table};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::host::report;

static LOADED: Lazy<Mutex<FxHashMap<Vec<String>, Arc<RuleSet>>>> = Lazy::new(Mutex::default);
static CACHE: Lazy<Cache> = Lazy::new(|| Cache::open("proofs"));

const PROVED: &str = "proved";
const UNDECIDED: &str = "undecided";

pub struct RuleSet {
    /// The rules that parse. None of them runs unless all do.
    pub table: Table,
    pub depth: usize,
    is_well_formed: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    unreported_faults: Vec<Diagnostic>,
    may_fire: FxHashMap<(usize, SmallVec<[u32; 3]>), bool>,
    /// Where the rules start that have had their warning.
    warned: FxHashSet<String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl RuleSet {
    pub fn get(names: Vec<String>) -> Arc<Self> {
        let load = |names: &Vec<String>| {
            let (table, faults) = Phase::Loading.measure(|| Table::load_what_parses(names));
            let is_well_formed = faults.is_empty();
            let state = Mutex::new(State { unreported_faults: faults, ..State::default() });
            Arc::new(Self { depth: table.depth(), table, is_well_formed, state })
        };
        lock(&LOADED).entry(names).or_insert_with_key(load).clone()
    }

    /// Whether the table can run. If not, the first call raises its faults.
    pub fn is_usable(&self, function: Function<'_>) -> bool {
        if !self.is_well_formed {
            let faults = std::mem::take(&mut lock(&self.state).unreported_faults);
            if !faults.is_empty() {
                report::error(
                    function,
                    &faults.iter().map(ToString::to_string).collect::<Vec<_>>().join("\nerror: "),
                );
            }
        }
        self.is_well_formed
    }

    /// Whether the rule at `index` may fire at `widths`. A user's rule is proved there first.
    #[inline]
    pub fn admits(
        &self,
        index: usize,
        widths: &mut dyn Iterator<Item = u32>,
        function: Function<'_>,
    ) -> bool {
        self.table.is_built_in(index) || self.admits_users(index, widths.collect(), function)
    }

    fn admits_users(
        &self,
        index: usize,
        widths: SmallVec<[u32; 3]>,
        function: Function<'_>,
    ) -> bool {
        let State { may_fire, warned, .. } = &mut *lock(&self.state);
        *may_fire.entry((index, widths)).or_insert_with_key(|(_, widths)| {
            let (rule, widths) = (&self.table.rules()[index], Widths(widths.to_vec()));
            match Phase::Proving.measure(|| decide(rule, &widths)) {
                Ok(is_proved) if is_proved || rule.origin.is_assumed => return true,
                Ok(_) if warned.insert(rule.origin.place.to_string()) => {
                    report::warning(function, &proof::undecided(rule, &widths).to_string())
                }
                Ok(_) => {}
                Err(refutation) => report::error(function, &refutation.to_string()),
            }
            false
        })
    }
}

/// Whether the rule is proved; or why it is wrong, which is found anew each time.
fn decide(rule: &Rule, widths: &Widths) -> Result<bool, Diagnostic> {
    let question = cache::question(rule, widths);
    if let Some(answer) = CACHE.get(&question) {
        return Ok(answer == PROVED);
    }
    let is_proved = match proof::prove(rule, widths, &proof::default_budget(rule)) {
        Proof::Proved | Proof::Vacuous => true,
        Proof::Undecided => false,
        Proof::Refuted(refutation) => return Err(refutation.message),
    };
    CACHE.put(&question, if is_proved { PROVED } else { UNDECIDED });
    Ok(is_proved)
}
