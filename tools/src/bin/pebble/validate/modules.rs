//! Compares the functions of two modules.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{bail, ensure};
use itertools::Itertools;
use pebble_ir::Function;
use pebble_lift::Lifted;
use pebble_meter::phases::Phase;
use pebble_refine::{Neighbors, Verdict, check_in_module};
use pebble_riscv::Image;
use pebble_solver::Budget;
use pebble_tools::error_text;
use rayon::prelude::*;
use serde_json::json;

use super::{Arguments, machine};
use crate::finding::{Finding, Status, describe};
use crate::inputs::{ir_files, mention_optnone};
use crate::{batch, opt};

pub fn compare(before: &Path, after: &Path, arguments: &Arguments) -> anyhow::Result<u8> {
    let parse = |path: &Path, bytes: &[u8]| {
        Phase::Parsing.measure(|| pebble_lift::parse(&path.display().to_string(), bytes, |_| true))
    };
    let (first, second) = (pebble_lift::read_bytes(before)?, pebble_lift::read_bytes(after)?);
    anyhow::ensure!(
        !Image::is_elf(&first),
        "{} is machine code; give the IR first",
        before.display()
    );
    let old = parse(before, &first)?;
    if Image::is_elf(&second) {
        let old = if old.data_layout.is_empty() {
            parse(before, &machine::with_layout(before, &first)?)?
        } else {
            old
        };
        return machine::compare(before, &old, (after, &second), arguments);
    }
    ensure!(
        after.extension().is_none_or(|own| own != "s"),
        "{} is assembly; give the object that an assembler makes of it",
        after.display()
    );
    report(before, [old, parse(after, &second)?], arguments)
}

pub fn after_passes(inputs: &[PathBuf], passes: &str, arguments: &Arguments) -> anyhow::Result<u8> {
    if let [file] = inputs
        && !file.is_dir()
    {
        return report(file, optimized(file, passes)?, arguments);
    }
    let met = Mutex::new(HashSet::new());
    let examine = |file: &Path, fault: &Option<String>| {
        fault.clone().map_or(Ok(()), |fault| Err(anyhow::Error::msg(fault)))?;
        let modules = optimized(file, passes)?;
        let wanted =
            modules[0].functions.iter().map(|own| &own.name).filter(|own| arguments.wants(own));
        met.lock().expect("it does not panic").extend(wanted.cloned());
        let of_file = |item: &Item<'_>| {
            let mut finding = item.examine(&modules[0], arguments);
            finding.text.insert_str(0, &format!("{}: ", file.display()));
            finding.json["file"] = file.to_string_lossy().into();
            finding
        };
        anyhow::Ok(items(file, &modules, arguments)?.par_iter().map(of_file).collect())
    };
    let files = inputs.iter().flat_map(|input| ir_files(input)).collect_vec();
    let status = batch::run(&arguments.options.output, "function", &files, |(file, fault), _| {
        examine(file, fault).unwrap_or_else(|error| {
            let json = json!({ "file": file.to_string_lossy(), "function": null });
            vec![Finding::of_error(error_text(&error.context(file.display().to_string())), json)]
        })
    })?;
    let met = met.into_inner().expect("it does not panic");
    if let Some(name) = arguments.functions.iter().find(|own| !met.contains(*own)) {
        bail!("no file defines a function {name}");
    }
    ensure!(status != 0 || !met.is_empty(), "no file defines a function");
    Ok(status)
}

fn optimized(file: &Path, passes: &str) -> anyhow::Result<[Lifted; 2]> {
    let (name, bytes) = (file.display().to_string(), pebble_lift::read_bytes(file)?);
    let before = Phase::Parsing.measure(|| pebble_lift::parse(&name, &bytes, |_| true))?;
    mention_optnone(file, &before);
    Ok([before, opt::optimized(opt::with_plugin()?, passes, &bytes)?])
}

fn report(file: &Path, modules: [Lifted; 2], arguments: &Arguments) -> anyhow::Result<u8> {
    ensure!(!modules[0].functions.is_empty(), "{} defines no function", file.display());
    arguments.functions.iter().try_for_each(|name| modules[0].require(name).map(drop))?;
    let items = items(file, &modules, arguments)?;
    let has_globals = items.iter().any(|item| matches!(item, Item::Global { .. }));
    let noun = if has_globals { "definition" } else { "function" };
    batch::run(&arguments.options.output, noun, &items, |item, _| {
        vec![item.examine(&modules[0], arguments)]
    })
}

/// The functions that are asked for, and the changed globals, on which those may depend.
fn items<'m>(
    file: &Path,
    [before, after]: &'m [Lifted; 2],
    arguments: &Arguments,
) -> anyhow::Result<Vec<Item<'m>>> {
    if before.data_layout != after.data_layout {
        bail!(
            "{} has the data layout \"{}\", but after the run it is \"{}\"",
            file.display(),
            before.data_layout,
            after.data_layout
        );
    }
    let picked = before.functions.iter().filter(|function| arguments.wants(&function.name));
    let is_none_picked = picked.count() == 0;
    let is_wanted = |item: &Item<'_>| match item {
        Item::Function(name, _) => arguments.wants(name),
        Item::Global { .. } => !is_none_picked,
    };
    Ok(functions(before, after)
        .into_iter()
        .chain(changed_globals(before, after))
        .filter(is_wanted)
        .collect())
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
    fn examine(&self, before: &Lifted, arguments: &Arguments) -> Finding {
        let start = Instant::now();
        let mut finding = self.finding(before, arguments);
        finding.json["seconds"] = start.elapsed().as_secs_f64().into();
        finding
    }

    fn finding(&self, before: &Lifted, arguments: &Arguments) -> Finding {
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
                Finding {
                    warning: None,
                    status: Status::Unchanged,
                    text: format!("{name}: unchanged"),
                    json,
                }
            }
            [Some(source), Some(target)] => {
                let (options, are_all_checked) =
                    (&arguments.options, arguments.functions.is_empty());
                let global = |name: &str| before.module.globals.get(name);
                let neighbors = Neighbors {
                    bodies: &before.functions,
                    is_checked: &|name| {
                        are_all_checked && global(name).is_some_and(|own| own.is_only_version)
                    },
                    has_checked_callers: are_all_checked
                        && global(name).is_some_and(|own| own.has_only_known_callers),
                    cannot_recurse: false,
                };
                let (inputs, budget) = (options.inputs(), &Budget::of_time(options.timeout()));
                describe(name, json, &check_in_module(source, target, &neighbors, inputs, budget))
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
