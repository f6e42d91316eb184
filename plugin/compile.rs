//! What the passes of one compilation share.

use std::cell::{Cell, RefCell};

use pebble_llvm::pass::Reporter;
use pebble_rules::Origin;

#[derive(Default)]
pub struct Compile {
    /// Of its rule tables, each with whether it has been reported.
    faults: RefCell<Vec<(String, bool)>>,
    /// The written rules that took part in a loop, by file and line: two passes may each load one file.
    turned_off: RefCell<Vec<(String, usize)>>,
    has_looped: Cell<bool>,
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

    pub fn warn_of_first_loop(&self, reporter: Reporter<'_>, text: &str) {
        if !self.has_looped.replace(true) {
            reporter.warning(text);
        }
    }
}
