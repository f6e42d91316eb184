//! `libpebble.so`: registers Pebble's passes with `opt` and `clang`.

mod adapter;
mod compile;
mod driver;
mod handwritten;
mod instruction_count;
mod output;
mod parameters;
mod peephole;
mod rule_set;
mod steps;
mod table_engine;
mod timing;

use std::cell::RefCell;
use std::rc::Rc;

use compile::Compile;
use instruction_count::InstructionCount;
use itertools::Itertools;
use llvm_plugin::{FunctionPassManager, PassBuilder, PipelineParsing};
use parameters::{HANDWRITTEN, Parameters, TABLE_DRIVEN};
use pebble_llvm::pass::{self, Instrumentation};
use peephole::Peephole;

/// What `pebble-peephole-dsl` runs without `rules=` and without [`named_rules`].
const PASS_DEFAULT: &str = "base";
/// What runs inside an `-O` pipeline without [`named_rules`].
const PIPELINE_DEFAULT: &str = "missed";

/// What runs in the place of InstCombine, after the [`named_rules`].
const REPLACEMENT: &str = "extended";

fn register(builder: &mut PassBuilder, instrumentation: &Instrumentation) {
    // `pebble validate` has loaded it just for that. The command may load it once more.
    let recording = std::env::var_os(pass::RECORDING_VARIABLE);
    if recording.is_some_and(|folder| instrumentation.record(&folder)) {
        return;
    }
    for name in [HANDWRITTEN, TABLE_DRIVEN, InstructionCount::NAME] {
        instrumentation.declare_pass(name);
    }
    let shared = Rc::new(Compile::default());
    let compile = shared.clone();
    instrumentation.before_module_passes(move |reporter, is_all_optnone| {
        compile.report_faults(reporter);
        // The first has taken the passes of a pipeline that is written out.
        if !pass::is_second_copy() {
            compile.warn_if_idle(reporter, &named_rules(), is_all_optnone);
        }
    });

    // The builder keeps this callback, and so the report, until the compilation is over.
    let (compile, timing) = (shared.clone(), timing::Report);
    // LLVM offers an element several times while it works out the kind of pipeline.
    let last_complaint = RefCell::new(String::new());
    builder.add_function_pipeline_parsing_callback(move |element, manager| {
        let _ = &timing;
        match Parameters::parse(element) {
            Some(Ok(parameters)) => add_peephole(manager, &compile, parameters, PASS_DEFAULT),
            Some(Err(complaint)) => {
                if last_complaint.replace(complaint.clone()) != complaint {
                    // The pipeline is refused in any case.
                    _ = output::write(&format!("error: {complaint}\n"));
                }
                return PipelineParsing::NotParsed;
            }
            None if InstructionCount::is_named(element) => {
                adapter::add_function_pass(manager, InstructionCount, &InstructionCount::identity())
            }
            None => return PipelineParsing::NotParsed,
        }
        PipelineParsing::Parsed
    });
    builder.add_module_pipeline_parsing_callback(|element, manager| {
        if !InstructionCount::is_named(element) {
            return PipelineParsing::NotParsed;
        }
        adapter::add_module_pass(manager, InstructionCount, &InstructionCount::identity());
        PipelineParsing::Parsed
    });
    let compile = shared.clone();
    adapter::replace_instcombine(instrumentation, move |manager| {
        let rules = named_rules().into_iter().chain([REPLACEMENT.to_owned()]).unique().collect();
        add_peephole(
            manager,
            &compile,
            Parameters { rules, ..Parameters::of(TABLE_DRIVEN) },
            REPLACEMENT,
        )
    });
    builder.add_peephole_ep_callback(move |manager, _| {
        if !pass::replace_option() {
            add_peephole(manager, &shared, Parameters::of(TABLE_DRIVEN), PIPELINE_DEFAULT)
        }
    });
}

/// Those of `-pebble-rules`, or else of the environment, for a host that takes no options of a plugin.
fn named_rules() -> Vec<String> {
    let mut names = pass::rules_option();
    if let Some(list) = std::env::var_os("PEBBLE_RULES").filter(|_| names.is_empty()) {
        names.extend(std::env::split_paths(&list).map(|path| path.display().to_string()));
        names.retain(|name| !name.is_empty());
    }
    names
}

/// A pass that names no tables gets the [`named_rules`], or else `default`.
fn add_peephole(
    manager: &mut FunctionPassManager,
    compile: &Rc<Compile>,
    mut parameters: Parameters,
    default: &str,
) {
    timing::start_if_asked();
    if parameters.pass == TABLE_DRIVEN {
        compile.note_pass();
    }
    if parameters.pass == TABLE_DRIVEN && parameters.rules.is_empty() {
        parameters.rules = named_rules();
        parameters.rules.extend(parameters.rules.is_empty().then(|| default.to_owned()));
    }
    let identity = parameters.identity();
    adapter::add_function_pass(manager, Peephole::new(parameters, compile.clone()), &identity);
}
