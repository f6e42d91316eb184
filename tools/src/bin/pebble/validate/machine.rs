//! Compares the functions of a module with their machine code.

use std::path::Path;
use std::time::Instant;

use anyhow::ensure;
use itertools::Itertools;
use pebble_lift::Lifted;
use pebble_riscv::Globals;
use pebble_solver::Budget;
use serde_json::json;

use super::Arguments;
use crate::batch;
use crate::finding::describe;
use crate::inputs::read_image;

/// As `llc` reads a module that has none.
pub fn with_layout(file: &Path, module: &[u8]) -> anyhow::Result<Vec<u8>> {
    const LAYOUT: &str = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";
    let text = pebble_lift::with_parsed(&file.display().to_string(), module, |own| own.text())?;
    Ok(format!("target datalayout = \"{LAYOUT}\"\n{text}").into_bytes())
}

pub fn compare(
    source: &Path,
    module: &Lifted,
    (file, bytes): (&Path, &[u8]),
    arguments: &Arguments,
) -> anyhow::Result<u8> {
    let image = read_image(file, bytes)?;
    ensure!(!module.functions.is_empty(), "{} defines no function", source.display());
    let pointers = module.functions.iter().flat_map(|own| own.types()).filter_map(|ty| ty.space());
    ensure!(
        !module.module.is_big_endian
            && pointers.into_iter().all(|own| own.bits == 64 && own.index_bits == 64),
        "the data layout of {} is not that of riscv64",
        source.display()
    );
    arguments.functions.iter().try_for_each(|name| module.require(name).map(drop))?;
    let globals = Globals::new(&module.module, &image);
    let functions = module.functions.iter().filter(|own| arguments.wants(&own.name)).collect_vec();
    batch::run(&arguments.options.output, "function", &functions, |function, _| {
        let (start, budget) = (Instant::now(), Budget::of_time(arguments.options.timeout()));
        let verdict = pebble_riscv::validate(function, &image, &globals, &budget);
        let mut finding =
            describe(&function.name, json!({ "function": &function.name[1..] }), &verdict);
        finding.json["seconds"] = start.elapsed().as_secs_f64().into();
        vec![finding]
    })
}
