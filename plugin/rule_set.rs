//! The rule tables of this process, each loaded once however many passes use it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use once_cell::sync::Lazy;
use pebble_llvm::Function;
use pebble_rules::{Diagnostic, Table};
use rustc_hash::FxHashMap;

use crate::host::report;

static LOADED: Lazy<Mutex<FxHashMap<Vec<String>, Arc<RuleSet>>>> = Lazy::new(Mutex::default);

pub struct RuleSet {
    table: Result<(Table, usize), Vec<Diagnostic>>,
    has_reported_faults: AtomicBool,
}

impl RuleSet {
    pub fn get(names: Vec<String>) -> Arc<Self> {
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let load = |names: &Vec<String>| {
            let table = Table::load(names).map(|table| {
                let depth = table.depth();
                (table, depth)
            });
            Arc::new(Self { table, has_reported_faults: AtomicBool::new(false) })
        };
        loaded.entry(names).or_insert_with_key(load).clone()
    }

    /// The table and its depth. If it is malformed, the first call raises its faults.
    pub fn table(&self, function: Function<'_>) -> Option<(&Table, usize)> {
        match &self.table {
            Ok((table, depth)) => return Some((table, *depth)),
            Err(_) if self.has_reported_faults.swap(true, Ordering::Relaxed) => {}
            Err(faults) => {
                faults.iter().for_each(|fault| report::error(function, &fault.to_string()))
            }
        }
        None
    }
}
