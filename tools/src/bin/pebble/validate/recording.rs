//! Runs a compiler with the plugin's recorder, and reads the steps that it has written down.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, bail};
use itertools::Itertools;
use pebble_llvm::pass::RECORDING_VARIABLE;
use serde::Deserialize;

use crate::{installation, opt};

/// One pass's change to one function, as crates/llvm/cpp/record.cpp writes it.
#[derive(Deserialize)]
pub struct Step {
    pub pass: String,
    function: String,
    /// The source file.
    pub module: String,
    /// Where the two modules are among the excerpts, and how long.
    before: (u64, usize),
    after: (u64, usize),
    /// The pass may have drawn on the function's callers or callees.
    pub may_know_more: bool,
    /// For a pass on the whole module, or on a cycle of calls.
    pub has_known_callers: bool,
    pub cannot_recurse: bool,
    defined_callees: Vec<String>,
    #[serde(skip)]
    excerpts: PathBuf,
    /// Among all steps of the command, from 1.
    #[serde(skip)]
    pub number: usize,
}

impl Step {
    /// With its `@`.
    pub fn function(&self) -> String {
        pebble_lift::written_global(self.function.as_bytes())
    }

    pub fn defined_callees(&self) -> Vec<String> {
        self.defined_callees
            .iter()
            .map(|name| pebble_lift::written_global(name.as_bytes()))
            .sorted()
            .collect()
    }

    /// As bitcode.
    pub fn modules(&self) -> anyhow::Result<[Vec<u8>; 2]> {
        let file = File::open(&self.excerpts)?;
        let read = |(start, length): (u64, usize)| {
            let mut bytes = vec![0; length];
            file.read_exact_at(&mut bytes, start).map(|()| bytes)
        };
        Ok([read(self.before)?, read(self.after)?])
    }
}

/// The command, with the options that load the plugin.
fn with_plugin(words: &[OsString]) -> anyhow::Result<Command> {
    let name = Path::new(&words[0]).file_name().unwrap_or_default().to_string_lossy();
    let (mut command, plugin) = (Command::new(&words[0]), installation::plugin()?);
    let loading = |option: &str| opt::option(option, &plugin);
    if name.contains("clang") {
        // It may only link or assemble, and have -Werror.
        command.arg("--start-no-unused-arguments").arg(loading("-fpass-plugin="));
        command.arg("--end-no-unused-arguments");
    } else if name.split(['-', '.']).contains(&"opt") {
        command.arg(loading("-load-pass-plugin="));
    } else {
        bail!("`{name}` is neither opt nor clang: after `--` comes a command of one of them");
    }
    command.args(&words[1..]);
    Ok(command)
}

/// With `keeps_stdout_free`, the command prints to stderr.
pub fn record(
    words: &[OsString],
    folder: &Path,
    keeps_stdout_free: bool,
) -> anyhow::Result<(ExitStatus, Vec<Step>)> {
    let mut command = with_plugin(words)?;
    if keeps_stdout_free {
        command.stdout(std::io::stderr());
    }
    let status = command.env(RECORDING_VARIABLE, folder).status();
    let status = status.with_context(|| format!("cannot run {}", words[0].display()))?;
    let files: Vec<_> = folder.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
    let mut steps = Vec::new();
    // Their names start with the time.
    for list in files.iter().filter(|file| file.extension() == Some("jsonl".as_ref())).sorted() {
        let excerpts = list.with_extension("bc");
        for line in BufReader::new(File::open(list)?).lines() {
            let step = serde_json::from_str(&line?).context("the list of steps is damaged")?;
            steps.push(Step { excerpts: excerpts.clone(), number: steps.len() + 1, ..step });
        }
    }
    Ok((status, steps))
}
