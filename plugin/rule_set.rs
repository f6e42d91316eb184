//! The rule tables of this process, each loaded once.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use once_cell::sync::Lazy;
use pebble_ir::Op;
use pebble_llvm::Opcodes;
use pebble_meter::phases::Phase;
use pebble_prove::cache::Cache;
use pebble_rules::DriverSteps;
use pebble_tables::Permits;
use rustc_hash::FxHashMap;

use crate::table_engine::misses::Candidates;

static LOADED: Lazy<Mutex<FxHashMap<Vec<String>, Arc<RuleSet>>>> = Lazy::new(Mutex::default);

pub struct RuleSet {
    pub permits: Permits,
    /// Those at which some pattern starts.
    pub opcodes: Opcodes,
    pub depth: usize,
    pub is_on_integers: bool,
    /// Whether a constant matches a vector whose lanes differ.
    pub reads_lanes: bool,
    pub steps: DriverSteps,
    pub candidates: OnceLock<Candidates>,
    /// What is malformed or missing. No rule runs unless all can.
    pub faults: Option<String>,
}

impl RuleSet {
    pub fn get(names: &[String]) -> Arc<Self> {
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || Arc::new(Phase::Loading.measure(|| Self::load(names)));
        loaded.entry(names.to_vec()).or_insert_with(load).clone()
    }

    fn load(names: &[String]) -> Self {
        let cache = Cache::of_user();
        let loaded = pebble_tables::load(names, &cache);
        let faults = (!loaded.faults.is_empty()).then(|| loaded.faults.iter().join("\nerror: "));
        let permits = Permits::new(loaded, cache);
        let (table, steps) = (&permits.table, permits.table.steps());
        let roots = Op::ALL.iter().copied().filter(|op| table.has_rules_for(*op));
        Self {
            opcodes: if steps.is_empty() { Opcodes::of(roots) } else { Opcodes::ALL },
            depth: table.depth().max(1),
            is_on_integers: table.is_on_integers(),
            reads_lanes: !permits.is_only_base(),
            candidates: OnceLock::new(),
            steps,
            faults,
            permits,
        }
    }
}
