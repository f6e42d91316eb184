//! `pebble validate`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, ensure};
use itertools::Itertools;
use pebble_interp::ir::Function;
use pebble_lift::Lifted;
use pebble_refine::phases::Phase;
use pebble_refine::validate::validate;
use pebble_refine::{Budget, Verdict};
use serde_json::json;

use crate::batch::{self, Finding, Status};
use crate::check::describe;
use crate::installation;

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
    options: batch::Options,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let read = |path: &Path| Phase::Parsing.measure(|| pebble_lift::read(path, |_| true));
    let before = read(&arguments.before)?;
    let after = match (&arguments.after, &arguments.passes) {
        (Some(path), _) => read(path)?,
        (None, passes) => optimized(&arguments.before, passes.as_deref().unwrap_or_default())?,
    };
    ensure!(before.data_layout == after.data_layout, "the two modules have different data layouts");
    ensure!(!before.functions.is_empty(), "{} defines no function", arguments.before.display());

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

fn optimized(module: &Path, passes: &str) -> anyhow::Result<Lifted> {
    ensure!(module != Path::new("-"), "--passes needs a file, since it reads the module twice");
    let mut opt = installation::opt_with_plugin()?;
    let output = opt
        .arg(format!("-passes={}", without_fixpoint_check(passes)))
        .args(["-o", "-", "-f", "--"])
        .arg(module)
        .stderr(Stdio::inherit())
        .output();
    let output = output.context("cannot run opt")?;
    ensure!(output.status.success(), "opt failed with {}", output.status);
    Ok(Phase::Parsing
        .measure(|| pebble_lift::parse("the output of opt", &output.stdout, |_| true))?)
}

/// A bare `instcombine` aborts unless one iteration reaches a fixed point, which it often does not on real code.
fn without_fixpoint_check(passes: &str) -> String {
    let element = |text: &str| match text.strip_prefix("instcombine") {
        Some(end @ ("" | "," | ")")) => format!("instcombine<no-verify-fixpoint>{end}"),
        _ => text.to_owned(),
    };
    passes.split_inclusive([',', '(', ')']).map(element).collect()
}
