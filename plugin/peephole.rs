//! The two peephole passes, as llvm-plugin runs them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use llvm_plugin::inkwell::values::FunctionValue;
use llvm_plugin::{FunctionAnalysisManager, LlvmFunctionPass, PreservedAnalyses};
use pebble_llvm::pass::Reporter;
use pebble_llvm::{Editor, Function};
use pebble_meter::phases::Phase;

use crate::compile::Compile;
use crate::driver::{self, Summary};
use crate::handwritten::Handwritten;
use crate::parameters::Parameters;
use crate::rule_set::RuleSet;
use crate::table_engine::{TableEngine, misses};
use crate::{adapter, output};

pub struct Peephole {
    parameters: Parameters,
    /// Without rules, the hand-written engine runs.
    rules: Option<Arc<RuleSet>>,
    compile: Rc<Compile>,
}

impl Peephole {
    pub fn new(parameters: Parameters, compile: Rc<Compile>) -> Self {
        let rules = (!parameters.rules.is_empty()).then(|| RuleSet::get(&parameters.rules));
        rules.iter().flat_map(|rules| &rules.faults).for_each(|faults| compile.add_faults(faults));
        Self { parameters, rules, compile }
    }

    fn rewrite(&self, editor: &mut Editor<'_>) -> bool {
        let (function, stats) = (editor.function(), self.parameters.stats);
        let summary = match &self.rules {
            None => driver::run(editor, &mut Handwritten::new(function), stats),
            Some(rules) if rules.faults.is_none() => {
                let mut engine = TableEngine::new(rules, &self.compile, function);
                if let Some(limit) = self.parameters.explained_misses {
                    let places = misses::numbered(function);
                    let summary = driver::run(editor, &mut engine, true);
                    output::print(
                        function,
                        &format!("function\n{}", engine.explanation(&places, limit)),
                    );
                    return summary.rewrites > 0;
                }
                let (summary, reporter) =
                    (driver::run(editor, &mut engine, stats), Reporter::of(function));
                if reporter.wants_misses() {
                    engine.remark_on_misses(reporter);
                }
                summary
            }
            Some(_) => {
                // A host without instrumentation has not been told yet.
                self.compile.report_faults(Reporter::of(function));
                return false;
            }
        };
        self.report(function, &summary);
        summary.rewrites > 0
    }

    fn report(&self, function: Function<'_>, summary: &Summary<'_>) {
        if let Some(counts) = &summary.counts {
            let (pass, name) = (self.parameters.pass.to_string_lossy(), output::name(function));
            let lines =
                counts.iter().map(|(rule, count)| format!("{pass}: {name} {rule} {count}\n"));
            output::print(function, &lines.collect::<String>());
        }
        if !summary.looping.is_empty() {
            let (name, rules) =
                (output::name(function), summary.looping.iter().unique().join("`, `"));
            let text = format!(
                "pebble: stopped a rewrite loop in {name} among the rules `{rules}`; \
                 rules that loop are off for the rest of this compile"
            );
            self.compile.warn_of_first_loop(Reporter::of(function), &text);
        }
    }
}

impl LlvmFunctionPass for Peephole {
    fn run_pass(
        &self,
        function: &mut FunctionValue<'_>,
        _: &FunctionAnalysisManager,
    ) -> PreservedAnalyses {
        let guarded = |editor: &mut Editor<'_>| {
            // Unwinding into LLVM would abort the compiler without a word.
            catch_unwind(AssertUnwindSafe(|| self.rewrite(editor))).unwrap_or_else(|_| {
                let text = format!("pebble: internal error in {}", output::name(editor.function()));
                Reporter::of(editor.function()).error(&text);
                true
            })
        };
        match Phase::Rewriting.measure(|| adapter::edit(function, guarded)) {
            true => PreservedAnalyses::None,
            false => PreservedAnalyses::All,
        }
    }
}
