//! `pebble validate`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use itertools::Itertools;
use pebble_interp::ir::Function;
use pebble_refine::phases::Phase;
use pebble_refine::validate::validate;
use pebble_refine::{Budget, Verdict};
use serde_json::json;

use crate::finding::{Finding, Status, describe};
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

    let by_name: HashMap<&String, &Function> =
        after.functions.iter().map(|function| (&function.name, function)).collect();
    let old_names: HashSet<&String> =
        before.functions.iter().map(|function| &function.name).collect();
    let added = after
        .functions
        .iter()
        .filter(|function| !old_names.contains(&function.name))
        .map(|function| (&function.name, None, Some(function)));
    let pairs = before
        .functions
        .iter()
        .map(|function| (&function.name, Some(function), by_name.get(&function.name).copied()))
        .chain(added)
        .collect_vec();
    batch::run(&arguments.options.output, "function", &pairs, |&(name, source, target)| {
        let (start, json) = (Instant::now(), json!({ "function": name.trim_start_matches('@') }));
        let lacking = |side: &str| {
            describe(
                name,
                json.clone(),
                &Verdict::Unsupported(format!("it is not defined {side} the run")),
                &[],
            )
        };
        let mut finding = match (source, target) {
            (Some(source), Some(target)) if source == target => Finding {
                status: Status::Unchanged,
                text: format!("{name}: unchanged"),
                json: json!({ "function": json["function"], "verdict": "unchanged" }),
            },
            (Some(source), Some(target)) => {
                let validation =
                    validate(source, target, &Budget::of_time(arguments.options.timeout));
                describe(name, json.clone(), &validation.verdict, &validation.assumes_not_undef)
            }
            (Some(_), None) => lacking("after"),
            (None, _) => lacking("before"),
        };
        finding.json["seconds"] = start.elapsed().as_secs_f64().into();
        vec![finding]
    })
}
