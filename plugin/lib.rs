//! `libpebble.so`: registers Pebble's passes with `opt` and `clang`.

mod driver;
#[path = "adapter/entry.rs"]
mod entry;
mod handwritten;
mod host;
mod instruction_count;
mod parameters;
mod passes;
mod rule_set;
mod table_engine;
mod timing;

use std::cell::RefCell;
use std::sync::Arc;

use instruction_count::{INSTRUCTION_COUNT, InstructionCount};
use llvm_plugin::{FunctionPassManager, PassBuilder, PipelineParsing};
use passes::{Peephole, TABLE_DRIVEN};
use rule_set::RuleSet;

/// What `pebble-peephole-dsl` runs without `rules=` and `-pebble-rules`.
const PASS_DEFAULT: &str = "base";
/// What runs inside an `-O` pipeline without `-pebble-rules`.
const PIPELINE_DEFAULT: &str = "missed";

fn register(builder: &mut PassBuilder) {
    // The builder keeps this callback, and so the report, until the compilation is over.
    let timing = timing::Report;
    // LLVM offers an element several times while it works out the kind of pipeline.
    let last_complaint = RefCell::new(String::new());
    builder.add_function_pipeline_parsing_callback(move |element, manager| {
        let _ = &timing;
        timing::start_if_asked();
        add_function_pass(element, manager).unwrap_or_else(|complaint| {
            if last_complaint.replace(complaint.clone()) != complaint {
                host::report::print(&format!("error: {complaint}\n"));
            }
            PipelineParsing::NotParsed
        })
    });
    builder.add_module_pipeline_parsing_callback(|element, manager| {
        if element != INSTRUCTION_COUNT {
            return PipelineParsing::NotParsed;
        }
        manager.add_pass(InstructionCount);
        PipelineParsing::Parsed
    });
    builder.add_peephole_ep_callback(|manager, _| {
        timing::start_if_asked();
        manager.add_pass(Peephole::new(Some(rules_or(Vec::new(), PIPELINE_DEFAULT)), false));
    });
}

fn add_function_pass(
    element: &str,
    manager: &mut FunctionPassManager,
) -> Result<PipelineParsing, String> {
    let Some((pass, parameters)) = parameters::parse(element) else {
        return Ok(PipelineParsing::NotParsed);
    };
    let parameters = parameters?;
    let rules = (pass == TABLE_DRIVEN).then(|| rules_or(parameters.rules, PASS_DEFAULT));
    manager.add_pass(Peephole::new(rules, parameters.stats));
    Ok(PipelineParsing::Parsed)
}

/// The tables in `names`, else those of `-pebble-rules`, else `default`.
fn rules_or(names: Vec<String>, default: &str) -> Arc<RuleSet> {
    let names = if names.is_empty() { host::rules_option() } else { names };
    RuleSet::get(if names.is_empty() { vec![default.to_owned()] } else { names })
}
