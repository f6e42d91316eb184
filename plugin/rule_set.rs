//! The rule tables of this process, each loaded once.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use once_cell::sync::Lazy;
use pebble_ir::Op;
use pebble_llvm::Opcodes;
use pebble_meter::phases::Phase;
use pebble_prove::cache::Cache;
use pebble_tables::Permits;
use rustc_hash::FxHashMap;

static LOADED: Lazy<Mutex<FxHashMap<Vec<String>, Arc<RuleSet>>>> = Lazy::new(Mutex::default);

pub struct RuleSet {
    pub permits: Permits,
    /// Those at which some pattern starts.
    pub opcodes: Opcodes,
    pub depth: usize,
    pub is_on_integers: bool,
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
        Self {
            opcodes: Opcodes::of(
                Op::ALL.iter().copied().filter(|op| loaded.table.has_rules_for(*op)),
            ),
            depth: loaded.table.depth(),
            is_on_integers: loaded.table.is_on_integers(),
            faults: (!loaded.faults.is_empty()).then(|| loaded.faults.iter().join("\nerror: ")),
            permits: Permits::new(loaded, cache),
        }
    }
}
