//! Checks each pass's change to each function in a run of a compiler.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, ensure};
use itertools::Itertools;
use pebble_ir::Function;
use pebble_meter::Progress;
use pebble_meter::phases::Phase;
use pebble_refine::{Neighbors, Verdict, check_in_module};
use pebble_solver::Budget;
use pebble_tools::{Bar, print, print_error};
use rayon::prelude::*;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::recording::{self, Step};
use super::{Arguments, culprit};
use crate::batch::summary;
use crate::finding::{Finding, Status, describe};

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let (folder, is_json) = (tempfile::tempdir()?, arguments.options.output.json);
    let (status, mut steps) = recording::record(&arguments.command, folder.path(), is_json)?;
    let failure = format!("{} failed with {status}", arguments.command[0].display());
    ensure!(status.success() || !steps.is_empty(), failure);
    ensure!(!steps.is_empty(), "no pass has changed a function; compile with -O1 or higher");
    steps.retain(|step| arguments.wants(&step.function()));
    let is_met = |name: &&String| steps.iter().any(|step| step.function() == **name);
    if let Some(name) = arguments.functions.iter().find(|name| !is_met(name)) {
        anyhow::bail!("no pass has changed a function {name}");
    }

    let mut findings = examine_all(&steps, arguments)?;
    add_pairs(&steps, &mut findings, arguments.emit_pairs.clone())?;
    let tally = findings.iter().map(|finding| finding.status).counts().into_iter().collect();
    if is_json {
        findings.iter().for_each(|finding| print(&finding.json));
        print_error(summary("step", &tally));
    } else {
        print_faults(&findings);
        print_table(&steps, &findings);
        print(summary("step", &tally));
    }
    let failed = (!status.success()).then(|| print_error(format!("error: {failure}")));
    let worst = tally.into_keys().chain(failed.map(|()| Status::Error)).max();
    Ok(worst.map_or(0, Status::exit_code))
}

/// Equal steps, as of a function in a header, are checked once.
fn examine_all(steps: &[Step], arguments: &Arguments) -> anyhow::Result<Vec<Finding>> {
    let mut firsts = HashMap::new();
    let first_like = |(index, step): (usize, &Step)| {
        let key = (
            step.modules()?.map(Sha256::digest),
            [step.may_know_more, step.has_known_callers, step.cannot_recurse],
            step.defined_callees(),
        );
        anyhow::Ok(*firsts.entry(key).or_insert(index))
    };
    let originals: Vec<usize> = steps.iter().enumerate().map(first_like).try_collect()?;
    let (distinct, bar) = (originals.iter().copied().unique().collect_vec(), Bar::default());
    bar.start("checking", distinct.len() as u64);
    let examine = |index: &usize| {
        let start = Instant::now();
        // A fault of ours in one step must not lose the thousands of others.
        let found = catch_unwind(AssertUnwindSafe(|| examine(&steps[*index], arguments)))
            .unwrap_or_else(|_| {
                Err(anyhow::anyhow!("Pebble has failed on this step; please report it"))
            });
        bar.advance(1);
        (*index, (found, start.elapsed().as_secs_f64()))
    };
    let found: HashMap<_, _> = (arguments.options.output.jobs)
        .install(distinct.len(), || distinct.iter().par_bridge().map(examine).collect())?;
    let finding = |(index, (step, original)): (usize, (&Step, usize))| {
        let (found, seconds) = &found[&original];
        let name = step.function();
        let heading = format!("step {}, `{}` on {name} in {}", step.number, step.pass, step.module);
        let json = json!({
            "step": step.number,
            "pass": step.pass,
            "function": name.trim_start_matches('@'),
            "file": step.module,
            "seconds": if original == index { *seconds } else { 0.0 },
        });
        match found {
            Ok((verdict, None)) => describe(&heading, json, verdict),
            Ok((verdict, Some(line))) => {
                let mut finding = describe(&heading, json, verdict);
                finding.text += &format!("\n  source line: {line}");
                finding.json["line"] = line.as_str().into();
                finding
            }
            Err(error) => Finding::of_error(format!("{heading}: error: {error:#}"), json),
        }
    };
    Ok(steps.iter().zip(originals).enumerate().map(finding).collect())
}

/// With the line of the source, if it is invalid.
fn examine(step: &Step, arguments: &Arguments) -> anyhow::Result<(Verdict, Option<String>)> {
    let ([before, after], name) = (step.modules()?, step.function());
    let parse = |name, bytes| Phase::Parsing.measure(|| pebble_lift::parse(name, bytes, |_| true));
    let (before, after) = (parse("before the pass", &before)?, parse("after the pass", &after)?);
    let pair @ [source, target] = [before.require(&name)?, after.require(&name)?];
    let (callees, are_all_checked) = (step.defined_callees(), arguments.functions.is_empty());
    let is_checked = |name: &str| are_all_checked && callees.iter().any(|callee| callee == name);
    if let Some(change) = changed_global(pair, is_checked) {
        return Ok((Verdict::Unknown(change), None));
    }
    let neighbors = Neighbors {
        bodies: &before.functions,
        is_checked: &is_checked,
        has_checked_callers: are_all_checked && step.has_known_callers,
        cannot_recurse: step.cannot_recurse,
    };
    let size = source.instructions.len() + target.instructions.len();
    let budget = Budget::of_time(arguments.options.timeout_for_step(size));
    let inputs = arguments.options.inputs();
    Ok(match check_in_module(source, target, &neighbors, inputs, &budget) {
        Verdict::Invalid(..) if step.may_know_more => {
            let reason = "they differ on some input or some behavior of a callee, \
                          but the pass sees the whole module, which may rule that out";
            (Verdict::Unknown(reason.to_owned()), None)
        }
        Verdict::Invalid(method, found) => {
            let line = culprit::source_line(pair, &found);
            (Verdict::Invalid(method, found), line)
        }
        // A compile is not at fault for what Pebble cannot compare.
        Verdict::Unsupported(what) => (Verdict::Unknown(format!("not supported: {what}")), None),
        verdict => (verdict, None),
    })
}

/// A proof takes each global to be the same on both sides.
fn changed_global(pair: [&Function; 2], is_checked: impl Fn(&str) -> bool) -> Option<String> {
    let [before, after] = pair.map(|function| &function.module.0.globals);
    before.iter().filter(|(name, _)| ***name != pair[0].name).find_map(|(name, old)| {
        let new = after.get(name)?;
        let contents = old.initializer.as_ref().zip(new.initializer.as_ref());
        if old.is_constant && contents.is_some_and(|(old, new)| old != new) {
            return Some(format!("the content of {name} has changed"));
        }
        if new.is_constant && !old.is_constant {
            return Some(format!("{name} has become constant"));
        }
        (old.calling_convention != new.calling_convention && !is_checked(name))
            .then(|| format!("the calling convention of {name} has changed"))
    })
}

fn add_pairs(
    steps: &[Step],
    findings: &mut [Finding],
    mut folder: Option<PathBuf>,
) -> anyhow::Result<()> {
    let wanted =
        [Status::Invalid, if folder.is_some() { Status::Unknown } else { Status::Invalid }];
    for (step, finding) in
        steps.iter().zip(findings).filter(|(_, found)| wanted.contains(&found.status))
    {
        let folder = match &mut folder {
            Some(given) => given,
            none => none.insert(tempfile::Builder::new().prefix("pebble-").tempdir()?.keep()),
        };
        let files = culprit::write_pair(step, folder)?;
        let files = files.iter().map(|file| file.to_string_lossy().into_owned()).collect_vec();
        let function = step.function();
        let words = ["pebble", "validate", "--function", &function, &files[0], &files[1]];
        let command = shlex::try_join(words).context("a name has a null byte")?;
        finding.text += &format!("\n  reproduce: {command}");
        finding.json["pair"] = files.into();
    }
    Ok(())
}

/// The first invalid step in full, and a line for each other one.
fn print_faults(findings: &[Finding]) {
    let with = |status: Status| findings.iter().filter(move |finding| finding.status == status);
    for (order, finding) in with(Status::Invalid).enumerate() {
        let text = if order == 0 {
            &finding.text
        } else {
            finding.text.lines().next().unwrap_or_default()
        };
        print(format!("{text}\n"));
    }
    with(Status::Error).for_each(|finding| print_error(&finding.text));
}

/// The passes come in the order of their first steps.
fn print_table(steps: &[Step], findings: &[Finding]) {
    let mut tallies: HashMap<&str, BTreeMap<Status, usize>> = HashMap::new();
    for (step, finding) in steps.iter().zip(findings) {
        *tallies.entry(&step.pass).or_default().entry(finding.status).or_default() += 1;
    }
    let width = tallies.keys().map(|pass| pass.chars().count()).max().unwrap_or(0).max(4);
    print(format!("{:width$}    steps    valid  unknown  invalid", "pass"));
    for pass in steps.iter().map(|step| step.pass.as_str()).unique() {
        let counts = [Status::Valid, Status::Unknown, Status::Invalid]
            .map(|status| tallies[pass].get(&status).copied().unwrap_or(0));
        let all: usize = tallies[pass].values().sum();
        print(format!("{pass:width$}{all:9}{:9}", counts.iter().format("")));
    }
}
