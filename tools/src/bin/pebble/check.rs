//! `pebble check`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::bail;
use itertools::Itertools;
use pebble_ir::{Function, Type};
use pebble_refine::{Verdict, advice, check, refusal, smt2, width};
use pebble_solver::Budget;
use pebble_tools::{error_text, print};
use rayon::prelude::*;
use serde_json::json;

use crate::batch;
use crate::finding::{Finding, Status, describe};
use crate::inputs::{ir_files, read_pairs};
use crate::options::Options;

/// The part of the time-out that is kept for smaller widths, should the proof fail.
const FALLBACK_SHARE: f64 = 0.05;

/// Prove that @tgt refines @src, or find a counterexample
///
/// A file may hold several pairs, as @src_x and @tgt_x or @src1 and @tgt1. Inputs may be poison or
/// undef. Exits with 0 for valid, 1 for invalid, 2 for an error or unsupported, 3 for unknown.
#[derive(clap::Args)]
pub struct Arguments {
    /// .ll or .bc files, folders to search for them, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR|-")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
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
    let pairs_of = |(file, fault): &(PathBuf, Option<String>)| {
        let pairs = fault.as_ref().map_or_else(|| read_pairs(file), |fault| bail!("{fault}"));
        pairs.unwrap_or_else(|error| vec![Err(error)])
    };
    let finding = |file: &Path, pair: &anyhow::Result<[Function; 2]>| {
        let name = file.display().to_string();
        let found = pair.as_ref().map(|pair| examine(arguments, &name, pair));
        match found {
            Ok(found) => found.unwrap_or_else(|error| failure(&name, &error)),
            Err(error) => failure(&name, error),
        }
    };
    let output = &arguments.options.output;
    match &files[..] {
        [only] => {
            batch::run(output, "pair", &pairs_of(only), |pair, _| vec![finding(&only.0, pair)])
        }
        _ => batch::run(output, "pair", &files, |file, _| {
            pairs_of(file).par_iter().map(|pair| finding(&file.0, pair)).collect()
        }),
    }
}

fn at_chosen_width<'p>(
    arguments: &Arguments,
    file: &str,
    pair: &'p [Function; 2],
) -> anyhow::Result<Cow<'p, [Function; 2]>> {
    match arguments.width {
        Some(to) if refusal(pair.each_ref()).is_none() => width::at_width(pair.each_ref(), to)
            .map(Cow::Owned)
            .or_else(|cause| bail!("{file}: cannot restate the pair at width {to}: {cause}")),
        _ => Ok(Cow::Borrowed(pair)),
    }
}

fn emit_smt2(arguments: &Arguments, files: Vec<(PathBuf, Option<String>)>) -> anyhow::Result<u8> {
    let mut scripts = Vec::new();
    for (file, fault) in files {
        let name = file.display().to_string();
        for pair in fault.map_or_else(|| read_pairs(&file), |fault| bail!(fault))? {
            let pair = pair?;
            let [source, target] = &*at_chosen_width(arguments, &name, &pair)?;
            let script = smt2(
                source,
                target,
                arguments.options.inputs(),
                &Budget::of_time(arguments.options.timeout()),
            );
            scripts.push(script.or_else(|cause| bail!("{name}: unsupported: {cause}"))?);
        }
    }
    print(scripts.join("(reset)\n").trim_end());
    Ok(0)
}

pub fn heading(file: &str, source: &Function) -> String {
    if source.name == "@src" { file.to_owned() } else { format!("{file}: {}", source.name) }
}

fn failure(file: &str, error: &anyhow::Error) -> Finding {
    let json = json!({
        "file": file,
        "verdict": "error",
        "method": null,
        "seconds": 0.0,
        "reason": format!("{error:#}"),
        "counterexample": null,
    });
    Finding { warning: None, status: Status::Error, text: error_text(error), json }
}

fn examine(arguments: &Arguments, file: &str, pair: &[Function; 2]) -> anyhow::Result<Finding> {
    let (start, timeout) = (Instant::now(), arguments.options.timeout());
    let [source, target] = &*at_chosen_width(arguments, file, pair)?;
    let (budget, inputs) = (&Budget::of_time(timeout), arguments.options.inputs());
    let verdict =
        check(source, target, inputs, &Budget::of_time(timeout.mul_f64(1.0 - FALLBACK_SHARE)));
    let mut finding = describe(
        &heading(file, source),
        json!({ "file": file, "function": source.name }),
        &verdict,
    );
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
        Verdict::Invalid(_, found) if found.undef.is_empty() => {
            if let Some(drop) = advice::mending_drop(source, target, inputs, found.reason, budget) {
                add(
                    "hint",
                    format!("drop {drop}").into(),
                    format!("hint: the rewrite is valid if you drop {drop}"),
                );
            }
        }
        Verdict::Unknown(_) if start.elapsed() > timeout / 2 => {
            match width::smaller_widths([source, target], inputs, budget) {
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
            }
        }
        _ => {}
    }
    if arguments.infer_flags && matches!(verdict, Verdict::Valid(_) | Verdict::Invalid(..)) {
        match advice::with_most_flags(source, target, inputs, &Budget::of_time(timeout))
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
