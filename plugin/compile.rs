//! What the passes of one compilation share.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};

use pebble_llvm::pass::Reporter;
use pebble_rules::Origin;
use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Default)]
pub struct Compile {
    /// Of its rule tables, each with whether it has been reported.
    faults: RefCell<Vec<(String, bool)>>,
    /// The written rules that took part in a loop, by file and line: two passes may each load one file.
    turned_off: RefCell<Vec<(String, usize)>>,
    has_looped: Cell<bool>,
    /// Digests of the remarks on misses, which each pass of a pipeline would repeat.
    remarks: RefCell<FxHashSet<u64>>,
    has_pass: Cell<bool>,
    has_started: Cell<bool>,
}

impl Compile {
    pub fn add_faults(&self, text: &str) {
        let mut faults = self.faults.borrow_mut();
        if faults.iter().all(|(known, _)| known != text) {
            faults.push((text.to_owned(), false));
        }
    }

    pub fn report_faults(&self, reporter: Reporter<'_>) {
        for (text, is_reported) in self.faults.borrow_mut().iter_mut() {
            if !std::mem::replace(is_reported, true) {
                reporter.error(text);
            }
        }
    }

    #[inline]
    pub fn has_turned_off_any(&self) -> bool {
        !self.turned_off.borrow().is_empty()
    }

    pub fn is_turned_off(&self, rule: &Origin) -> bool {
        let place = rule.place();
        self.turned_off
            .borrow()
            .iter()
            .any(|(file, line)| *line == place.line && file == place.file)
    }

    pub fn turn_off(&self, rule: &Origin) {
        self.turned_off.borrow_mut().push((rule.place().file.to_owned(), rule.place().line));
    }

    pub fn is_news(&self, remark: impl Hash) -> bool {
        self.remarks.borrow_mut().insert(FxBuildHasher.hash_one(remark))
    }

    pub fn note_pass(&self) {
        self.has_pass.set(true);
    }

    /// To be called as a pipeline runs on a module, with the rules that were named for the compile.
    pub fn warn_if_idle(&self, reporter: Reporter<'_>, named: &[String], is_all_optnone: bool) {
        if self.has_started.replace(true) || named.is_empty() {
            return;
        }
        let cause = match (self.has_pass.get(), is_all_optnone) {
            (false, _) => "the pipeline has no place for the pass, as at -O0",
            (true, true) => "each function is `optnone`, as after -O0",
            (true, false) => return,
        };
        reporter.warning(&format!("pebble: the rules of {} do not run: {cause}", named.join(", ")));
    }

    pub fn warn_of_first_loop(&self, reporter: Reporter<'_>, text: &str) {
        if !self.has_looped.replace(true) {
            reporter.warning(text);
        }
    }
}
