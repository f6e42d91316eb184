//! Finds the IR files that arguments stand for, and the pairs in a file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use itertools::Itertools;
use pebble_ir::Function;
use pebble_lift::Lifted;
use pebble_meter::phases::Phase;
use walkdir::WalkDir;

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
            .collect::<HashMap<_, _>>(),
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
            Some(_) => Err(anyhow!(
                "{file}: {} and {partner_name} must have the same signature",
                function.name
            )),
            None if rest.starts_with(char::is_alphabetic) => return None,
            None => Err(anyhow!("{file}: {} has no {partner_name} to go with it", function.name)),
        })
    };
    let pairs = module.functions.iter().filter_map(pair).collect_vec();
    ensure!(!pairs.is_empty(), "{file}: the module must define @src and @tgt");
    Ok(pairs)
}

/// The function of `file` that the user names, with or without its `@`.
pub fn read_function(file: &Path, name: &str) -> anyhow::Result<Function> {
    let name = pebble_lift::global_name(name);
    Ok(pebble_lift::read(file, |found| found == name)?.require(&name)?.clone())
}

/// Tells a user who would wonder why nothing happens to clang's output at `-O0`.
pub fn mention_optnone(file: &Path, module: &Lifted) {
    if module.optnone_count > 0 && module.optnone_count == module.functions.len() {
        pebble_tools::print_error(format!(
            "note: {}: each function is `optnone`, so passes skip it; compile with -O1 or higher",
            file.display()
        ));
    }
}

pub fn read_image(file: &Path, bytes: &[u8]) -> anyhow::Result<pebble_riscv::Image> {
    pebble_riscv::Image::read(bytes, pebble_lift::written_global)
        .with_context(|| file.display().to_string())
}
