//! Shows an invalid step: where it is in the source, and how to reproduce it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use pebble_interp::machine::site_text;
use pebble_ir::Function;
use pebble_refine::{Counterexample, Trace};

use super::recording::Step;

/// The line of the first thing that the pass has changed, if possible among those that the counterexample runs.
pub fn source_line(pair: [&Function; 2], found: &Counterexample) -> Option<String> {
    let texts = pair.map(|function| {
        let sites = 0..function.instructions.len() + function.blocks.len();
        sites.map(|index| site_text(function, index)).collect::<Vec<_>>()
    });
    let changed = |side: usize, trace: Option<&Trace>| {
        let others: HashSet<&String> = texts[1 - side].iter().collect();
        let run: Option<HashSet<&String>> =
            trace.map(|trace| trace.steps.iter().map(|(text, _)| text).collect());
        let is_changed = |text: &String| {
            !others.contains(text) && run.as_ref().is_none_or(|run| run.contains(text))
        };
        let mut sites = texts[side].iter().zip(&pair[side].lines.0);
        sites.find_map(|(text, line)| line.as_ref().filter(|_| is_changed(text)))
    };
    let searches = [(0, Some(&found.source)), (1, Some(&found.target)), (0, None), (1, None)];
    let line = searches.into_iter().find_map(|(side, trace)| changed(side, trace));
    line.or_else(|| pair[0].lines.0.iter().flatten().next()).map(ToString::to_string)
}

/// Writes the two modules of the step into `folder`.
pub fn write_pair(step: &Step, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let write = |(side, bitcode): (&str, Vec<u8>)| {
        let path = folder.join(format!("step-{}.{side}.ll", step.number));
        let text = pebble_llvm::Module::with_parsed(&step.module, &bitcode, |module| module.text())
            .map_err(|fault| anyhow!(fault))?;
        std::fs::create_dir_all(folder)
            .and_then(|()| std::fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    };
    ["before", "after"].into_iter().zip(step.modules()?).map(write).collect()
}
