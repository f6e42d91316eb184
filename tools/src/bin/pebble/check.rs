//! `pebble check`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{bail, ensure};
use itertools::Itertools;
use pebble_interp::ir::{Function, Type};
use pebble_refine::pair::{self, advice, width};
use pebble_refine::phases::Phase;
use pebble_refine::{Budget, Verdict};
use pebble_tools::{error_text, print};
use serde_json::json;
use walkdir::WalkDir;

use crate::batch::{self, Finding, Status};

/// The part of the time-out that is kept for smaller widths, should the proof fail.
const FALLBACK_SHARE: f64 = 0.05;

/// Prove that @tgt refines @src, or find a counterexample
///
/// A file may hold several pairs, as @src_x and @tgt_x or @src1 and @tgt1. Inputs may be poison but
/// not undef. Exits with 0 for valid, 1 for invalid, 2 for an error or unsupported, 3 for unknown.
#[derive(clap::Args)]
pub struct Arguments {
    /// .ll or .bc files, folders to search for them, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR|-")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: batch::Options,
    /// Check the pair at this width instead of its own
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Type::MAX_WIDTH)))]
    width: Option<u32>,
    /// Also print the target with the most flags that it may carry
    #[arg(long)]
    infer_flags: bool,
    /// Print the query in SMT-LIB 2 instead of deciding it; unsat means valid
    #[arg(long, conflicts_with_all = ["json", "infer_flags"])]
    emit_smt2: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let files = arguments.inputs.iter().flat_map(|input| ir_files(input)).collect_vec();
    if arguments.emit_smt2 {
        return emit_smt2(arguments, files);
    }
    batch::run(&arguments.options.output, "pair", &files, |(file, fault)| {
        let name = file.display().to_string();
        let pairs = fault.as_ref().map_or_else(|| read_pairs(file), |fault| bail!("{fault}"));
        let each = pairs.unwrap_or_else(|error| vec![Err(error)]);
        let examine = |pair: anyhow::Result<[Function; 2]>| {
            pair.and_then(|pair| examine(arguments, &name, pair))
                .unwrap_or_else(|error| failure(&name, &error))
        };
        each.into_iter().map(examine).collect()
    })
}

/// The files that `input` stands for, in order; or with a path, why it could not be searched.
pub fn ir_files(input: &Path) -> Vec<(PathBuf, Option<String>)> {
    if !input.is_dir() {
        return vec![(input.to_owned(), None)];
    }
    let is_ir = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "ll" || extension == "bc")
            && !path.is_dir()
    };
    let entries = WalkDir::new(input)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_map(|entry| match entry {
            Ok(entry) => is_ir(entry.path()).then(|| (entry.into_path(), None)),
            Err(cause) => Some((cause.path().unwrap_or(input).to_owned(), Some(cause.to_string()))),
        });
    let files = entries.collect_vec();
    if files.is_empty() {
        vec![(input.to_owned(), Some(format!("no .ll or .bc file in {}", input.display())))]
    } else {
        files
    }
}

/// `"src"` or `"tgt"`, and the rest of a name such as `@src_x`, `@tgt1` or `@"src_é"`.
fn role(name: &str) -> Option<(&str, &str)> {
    name.trim_start_matches(['@', '"'])
        .split_at_checked(3)
        .filter(|(role, _)| matches!(*role, "src" | "tgt"))
}

/// Each source with its target. A function that lacks its partner is an error among them.
pub fn read_pairs(file: &Path) -> anyhow::Result<Vec<anyhow::Result<[Function; 2]>>> {
    let module = Phase::Parsing.measure(|| pebble_lift::read(file, |name| role(name).is_some()))?;
    let (file, by_name) = (
        file.display(),
        module
            .functions
            .iter()
            .map(|function| (&function.name, function))
            .collect::<std::collections::HashMap<_, _>>(),
    );
    let pair = |function: &Function| {
        let (role, rest) = role(&function.name)?;
        let partner_name =
            function.name.replacen(role, if role == "src" { "tgt" } else { "src" }, 1);
        Some(match by_name.get(&partner_name) {
            Some(_) if role == "tgt" => return None,
            Some(target) if function.has_same_signature(target) => {
                Ok([function.clone(), (*target).clone()])
            }
            Some(_) => Err(anyhow::anyhow!(
                "{file}: {} and {partner_name} must have the same signature",
                function.name
            )),
            None if rest.starts_with(char::is_alphabetic) => return None,
            None => Err(anyhow::anyhow!(
                "{file}: {} has no {partner_name} to go with it",
                function.name
            )),
        })
    };
    let pairs = module.functions.iter().filter_map(pair).collect_vec();
    ensure!(!pairs.is_empty(), "{file}: the module must define @src and @tgt");
    Ok(pairs)
}

fn at_chosen_width(
    arguments: &Arguments,
    file: &str,
    pair: [Function; 2],
) -> anyhow::Result<[Function; 2]> {
    match arguments.width {
        Some(to) if pair.iter().all(|function| pair::refusal(function).is_none()) => {
            width::at_width(pair.each_ref(), to)
                .or_else(|cause| bail!("{file}: cannot restate the pair at width {to}: {cause}"))
        }
        _ => Ok(pair),
    }
}

fn emit_smt2(arguments: &Arguments, files: Vec<(PathBuf, Option<String>)>) -> anyhow::Result<u8> {
    let mut scripts = Vec::new();
    for (file, fault) in files {
        let name = file.display().to_string();
        for pair in fault.map_or_else(|| read_pairs(&file), |fault| bail!(fault))? {
            let [source, target] = at_chosen_width(arguments, &name, pair?)?;
            if let Some(refusal) = pair::refusal(&source).or_else(|| pair::refusal(&target)) {
                bail!("{name}: unsupported: {refusal}");
            }
            let script = pair::smt2(&source, &target, &Budget::of_time(arguments.options.timeout));
            scripts.push(
                script.or_else(|_| bail!("{name}: the time ran out while the query was built"))?,
            );
        }
    }
    print(scripts.join("(reset)\n").trim_end());
    Ok(0)
}

fn failure(file: &str, error: &anyhow::Error) -> Finding {
    let json = json!({ "file": file, "verdict": "error", "method": null, "seconds": 0.0, "reason": format!("{error:#}"), "counterexample": null });
    Finding { status: Status::Error, text: error_text(error), json }
}

fn examine(arguments: &Arguments, file: &str, pair: [Function; 2]) -> anyhow::Result<Finding> {
    let (start, timeout) = (Instant::now(), arguments.options.timeout);
    let [source, target] = &at_chosen_width(arguments, file, pair)?;
    let budget = &Budget::of_time(timeout);
    let verdict =
        pair::check(source, target, &Budget::of_time(timeout.mul_f64(1.0 - FALLBACK_SHARE)));
    let heading =
        if source.name == "@src" { file.to_owned() } else { format!("{file}: {}", source.name) };
    let undef = if matches!(verdict, Verdict::Valid(_)) {
        advice::reused_values(source, target)
    } else {
        Vec::new()
    };
    let mut finding =
        describe(&heading, json!({ "file": file, "function": source.name }), &verdict, &undef);
    let mut add = |key: &str, value: serde_json::Value, line: String| {
        finding.json[key] = value;
        finding.text += &format!("\n  {line}");
    };
    match &verdict {
        Verdict::Valid(_) if advice::is_source_vacuous(source, budget) => {
            let warning =
                "the source is poison or undefined behavior on every input, so anything refines it";
            add("warning", warning.into(), format!("warning: {warning}"));
        }
        Verdict::Invalid(_, found) => {
            if let Some(drop) = advice::mending_drop(source, target, found.reason, budget) {
                add(
                    "hint",
                    format!("drop {drop}").into(),
                    format!("hint: the rewrite is valid if you drop {drop}"),
                );
            }
        }
        Verdict::Unknown(_) => match width::smaller_widths([source, target], budget) {
            Ok((valid, invalid)) => {
                let holds = if valid.is_empty() {
                    "no smaller width".to_owned()
                } else {
                    valid.iter().map(|width| format!("i{width}")).join(", ")
                };
                let fails =
                    invalid.map(|width| format!(", and fails at i{width}")).unwrap_or_default();
                add(
                    "valid_at_widths",
                    valid.into(),
                    format!("it is shown to hold at {holds}{fails}"),
                );
            }
            Err(cause) => add(
                "valid_at_widths",
                json!([]),
                format!("it cannot be tried at a smaller width: {cause}"),
            ),
        },
        Verdict::Valid(_) | Verdict::Unsupported(_) => {}
    }
    if arguments.infer_flags && matches!(verdict, Verdict::Valid(_) | Verdict::Invalid(..)) {
        match advice::with_most_flags(source, target, &Budget::of_time(timeout))
            .map(|flagged| flagged.to_string())
        {
            Some(flagged) => add(
                "most_flags",
                flagged.clone().into(),
                format!("with the most flags that it may carry:\n{}", flagged.trim_end()),
            ),
            None => add(
                "most_flags",
                json!(null),
                "no choice of flags is shown to make it valid".to_owned(),
            ),
        }
    }
    finding.json["seconds"] = start.elapsed().as_secs_f64().into();
    Ok(finding)
}

/// A verdict under `heading`, and added to `json`. `undef` are the values whose reuse it assumes harmless.
pub fn describe(
    heading: &str,
    mut json: serde_json::Value,
    verdict: &Verdict,
    undef: &[String],
) -> Finding {
    let (status, method, reason, counterexample) = match verdict {
        Verdict::Valid(method) => (Status::Valid, Some(method), None, None),
        Verdict::Invalid(method, found) => {
            (Status::Invalid, Some(method), Some(found.reason.to_string()), Some(found))
        }
        Verdict::Unknown(reason) => (Status::Unknown, None, Some(reason.clone()), None),
        Verdict::Unsupported(reason) => (Status::Unsupported, None, Some(reason.clone()), None),
    };
    let mut text = format!("{heading}: {}", status.name());
    if !undef.is_empty() {
        text += &format!(
            ", assuming no undef input: the target uses {} more than once",
            undef.join(", ")
        );
        json["assumption"] = "no undef input".into();
    }
    text.extend(
        reason
            .iter()
            .map(|reason| format!(": {reason}"))
            .chain(counterexample.map(|found| format!("\n{found}"))),
    );
    json["verdict"] = status.name().into();
    json["method"] = method.map(|method| method.name()).into();
    json["reason"] = reason.into();
    json["assumes_not_undef"] = undef.into();
    json["counterexample"] = counterexample.map(|found| batch::counterexample_json(found)).into();
    Finding { status, text, json }
}
