//! Writes a rule or an instance of it as a file for `pebble check`, Alive2 or a bug report.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Context;
use itertools::Itertools;
use pebble_ir::Function;
use pebble_rules::Rule;

pub fn write_pair(
    folder: &Path,
    rule: &Rule,
    [source, target]: &[Function; 2],
) -> anyhow::Result<PathBuf> {
    let lines = rule.origin.place().text().lines().filter(|line| !line.is_empty());
    let comment = lines.map(|line| format!("; {line}\n")).join("");
    write(folder, rule, &format!("{comment}{source}\n{target}"))
}

pub fn write(folder: &Path, rule: &Rule, text: &str) -> anyhow::Result<PathBuf> {
    // Rules of several files may have one name and one line.
    static WRITTEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let suffixes = [String::new()].into_iter().chain((2..).map(|number| format!(".{number}")));
    let mut paths = suffixes
        .map(|own| folder.join(format!("{}-{}{own}.ll", rule.name(), rule.origin.place().line)));
    let is_new = |path: &PathBuf| WRITTEN.lock().expect("it does not panic").insert(path.clone());
    let path = paths.find(is_new).expect("the numbers do not end");
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text));
    written.with_context(|| format!("cannot write {}", path.display())).map(|()| path)
}
