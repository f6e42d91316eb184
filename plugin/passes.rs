//! The two peephole passes, as llvm-plugin runs them.

use std::cell::Cell;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use llvm_plugin::inkwell::values::FunctionValue;
use llvm_plugin::{FunctionAnalysisManager, LlvmFunctionPass, PreservedAnalyses};
use pebble_llvm::Function;
use pebble_refine::phases::Phase;

use crate::driver::{self, Summary};
use crate::handwritten::Handwritten;
use crate::host::{self, report};
use crate::rule_set::RuleSet;
use crate::table_engine::TableEngine;

pub const HANDWRITTEN: &str = "pebble-peephole";
pub const TABLE_DRIVEN: &str = "pebble-peephole-dsl";

pub struct Peephole {
    /// Without rules, the hand-written engine runs.
    rules: Option<Arc<RuleSet>>,
    stats: bool,
    has_warned_of_loop: Cell<bool>,
}

impl Peephole {
    pub fn new(rules: Option<Arc<RuleSet>>, stats: bool) -> Self {
        Self { rules, stats, has_warned_of_loop: Cell::new(false) }
    }

    fn rewrite(&self, function: Function<'_>) -> bool {
        let (name, summary) = match &self.rules {
            None => (HANDWRITTEN, driver::run(function, Handwritten { function }, self.stats)),
            Some(rules) if rules.is_usable(function) => {
                (TABLE_DRIVEN, driver::run(function, TableEngine::new(rules, function), self.stats))
            }
            Some(_) => return false,
        };
        self.report(name, function, &summary);
        summary.rewrites > 0
    }

    fn report(&self, pass: &str, function: Function<'_>, summary: &Summary<'_>) {
        let mut lines = String::new();
        for (rule, count) in summary.counts.iter().flatten() {
            _ = writeln!(lines, "{pass}: @{} {rule} {count}", function.value().name());
        }
        report::print(&lines);
        if !summary.looping.is_empty() && !self.has_warned_of_loop.replace(true) {
            let (rules, name) = (summary.looping.join("`, `"), function.value().name());
            report::warning(
                function,
                &format!("pebble: stopped a rewrite loop in @{name} among the rules `{rules}`"),
            );
        }
    }
}

impl LlvmFunctionPass for Peephole {
    fn run_pass(
        &self,
        function: &mut FunctionValue<'_>,
        _: &FunctionAnalysisManager,
    ) -> PreservedAnalyses {
        let function = host::function(function);
        // Unwinding into LLVM would abort the compiler without a word.
        let changed =
            catch_unwind(AssertUnwindSafe(|| Phase::Rewriting.measure(|| self.rewrite(function))))
                .unwrap_or_else(|_| {
                    report::error(
                        function,
                        &format!("pebble: internal error in @{}", function.value().name()),
                    );
                    true
                });
        if changed { PreservedAnalyses::None } else { PreservedAnalyses::All }
    }
}
