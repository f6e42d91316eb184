//! `pebble validate`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use itertools::Itertools;
use pebble_ir::Function;
use pebble_lift::Lifted;
use pebble_meter::phases::Phase;
use pebble_refine::{Inputs, Verdict, check};
use pebble_solver::Budget;
use serde_json::json;

use crate::finding::{Finding, Status, describe};
use crate::inputs::mention_optnone;
use crate::options::Options;
use crate::{batch, opt};

/// Check what an optimization run did, function by function
///
/// Exits with 0 if all are unchanged or valid, 1 for invalid, 2 for an error or unsupported, 3 for unknown.
#[derive(clap::Args)]
pub struct Arguments {
    /// The module before the run, as .ll or .bc
    before: PathBuf,
    /// The module after it
    #[arg(required_unless_present = "passes", conflicts_with = "passes")]
    after: Option<PathBuf>,
    /// Run this pipeline with LLVM 22's opt and Pebble's plugin, and check that
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let (name, bytes) =
        (arguments.before.display().to_string(), pebble_lift::read_bytes(&arguments.before)?);
    let before = Phase::Parsing.measure(|| pebble_lift::parse(&name, &bytes, |_| true))?;
    let after = match (&arguments.after, &arguments.passes) {
        (Some(path), _) => Phase::Parsing.measure(|| pebble_lift::read(path, |_| true))?,
        (None, passes) => {
            opt::optimized(opt::with_plugin()?, passes.as_deref().unwrap_or_default(), &bytes)?
        }
    };
    ensure!(
        before.data_layout == after.data_layout,
        "{name} has the data layout \"{}\", but after the run it is \"{}\"",
        before.data_layout,
        after.data_layout
    );
    ensure!(!before.functions.is_empty(), "{name} defines no function");

    if arguments.passes.is_some() {
        mention_optnone(&arguments.before, &before);
    }
    let (functions, globals) = (functions(&before, &after), changed_globals(&before, &after));
    let noun = if globals.is_empty() { "function" } else { "definition" };
    let items = functions.into_iter().chain(globals).collect_vec();
    batch::run(&arguments.options.output, noun, &items, |item| {
        let start = Instant::now();
        let mut finding =
            item.examine(arguments.options.inputs(), &Budget::of_time(arguments.options.timeout));
        finding.json["seconds"] = start.elapsed().as_secs_f64().into();
        vec![finding]
    })
}

enum Item<'m> {
    /// By name, as it is before the run and after it.
    Function(&'m str, [Option<&'m Function>; 2]),
    /// The proofs take each global to be the same on both sides, so one that is not is reported.
    Global { name: &'m str, reason: &'static str },
}

fn functions<'m>(before: &'m Lifted, after: &'m Lifted) -> Vec<Item<'m>> {
    let by_name = [before, after].map(|module| -> HashMap<&str, &Function> {
        module.functions.iter().map(|function| (function.name.as_str(), function)).collect()
    });
    let names =
        before.functions.iter().chain(&after.functions).map(|function| function.name.as_str());
    let item = |name| Item::Function(name, by_name.each_ref().map(|side| side.get(name).copied()));
    names.unique().map(item).collect()
}

/// A pass may raise an alignment, and add or remove a declaration or what no other module can see.
fn changed_globals<'m>(before: &'m Lifted, after: &'m Lifted) -> Vec<Item<'m>> {
    let by_name = [before, after].map(|module| &module.module.globals);
    let functions: HashSet<&str> = before
        .functions
        .iter()
        .chain(&after.functions)
        .map(|function| function.name.as_str())
        .collect();
    let item = |name: &'m str| {
        let reason = match by_name.each_ref().map(|side| side.get(name)) {
            [Some(old), Some(new)] if old.digest != new.digest => {
                "its linkage, type, attributes or content have changed"
            }
            [Some(old), Some(new)] if old.align > new.align => "it is less aligned than before",
            _ if functions.contains(name) => return None,
            [Some(old), None] if old.is_exported => "it is not defined after the run",
            [None, Some(new)] if new.is_exported => "it is not defined before the run",
            _ => return None,
        };
        Some(Item::Global { name, reason })
    };
    let names = by_name
        .into_iter()
        .flat_map(|globals| globals.iter().sorted_by_key(|(_, global)| global.position))
        .map(|(name, _)| &**name);
    let assembly = (before.assembly != after.assembly)
        .then_some(Item::Global { name: "module asm", reason: "it has changed" });
    names.unique().filter_map(item).chain(assembly).collect()
}

impl Item<'_> {
    fn examine(&self, inputs: Inputs, budget: &Budget) -> Finding {
        let (name, sides) = match *self {
            Self::Function(name, sides) => (name, sides),
            Self::Global { name, reason } => {
                let json = json!({ "function": null, "global": name.trim_start_matches('@') });
                return describe(name, json, &Verdict::Unknown(reason.to_owned()));
            }
        };
        let mut json = json!({ "function": name.trim_start_matches('@') });
        match sides {
            [Some(source), Some(target)] if source == target => {
                json["verdict"] = Status::Unchanged.name().into();
                Finding { status: Status::Unchanged, text: format!("{name}: unchanged"), json }
            }
            [Some(source), Some(target)] => {
                describe(name, json, &check(source, target, inputs, budget))
            }
            [source, _] => {
                let side = if source.is_some() { "after" } else { "before" };
                describe(
                    name,
                    json,
                    &Verdict::Unsupported(format!("it is not defined {side} the run")),
                )
            }
        }
    }
}
