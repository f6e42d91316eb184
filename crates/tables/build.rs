//! Compiles the built-in tables to images, and writes the list that includes them.

use std::fmt::Write;
use std::path::Path;

use pebble_rules::{Image, Source};

/// Each table's name, and its files from the top of the repository.
const TABLES: [(&str, &[&str]); 3] = [
    ("base", &["rules/base.rules"]),
    (
        "extended",
        &[
            "rules/base.rules",
            "rules/extended/constants.rules",
            "rules/extended/casts.rules",
            "rules/extended/compare.rules",
            "rules/extended/compare-pairs.rules",
            "rules/extended/logic.rules",
            "rules/extended/shifts.rules",
            "rules/extended/arithmetic.rules",
            "rules/extended/select.rules",
            "rules/extended/minmax.rules",
            "rules/extended/three-values.rules",
            "rules/extended/implied.rules",
            "rules/extended/bit-tests.rules",
            "rules/extended/float.rules",
            "rules/extended/float-compare.rules",
            "rules/extended/pointers.rules",
            "rules/extended/aggregates.rules",
            "rules/extended/control.rules",
            "rules/extended/steps.rules",
        ],
    ),
    ("missed", &["examples/missed-folds.rules", "rules/missed.rules"]),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (out, mut list) = (std::env::var("OUT_DIR")?, String::new());
    for (name, files) in TABLES {
        let mut sources = Vec::new();
        for file in files {
            println!("cargo::rerun-if-changed=../../{file}");
            sources.push(Source::new(file, &std::fs::read_to_string(format!("../../{file}"))?));
        }
        let (image, faults) = Image::compile(&sources);
        if !faults.is_empty() {
            faults.iter().for_each(|fault| eprintln!("error: {fault}"));
            return Err(format!("the table `{name}` is malformed").into());
        }
        if let Some(rule) = image.rules().iter().find(|rule| rule.origin.is_assumed) {
            return Err(
                format!("{}: a built-in rule cannot be `assumed`", rule.origin.place()).into()
            );
        }
        std::fs::write(Path::new(&out).join(name), image.bytes())?;
        writeln!(list, "({name:?}, &Aligned(*include_bytes!({name:?}))),")?;
    }
    Ok(std::fs::write(Path::new(&out).join("list.rs"), format!("&[{list}]"))?)
}
