//! `pebble validate`.

mod culprit;
mod machine;
mod modules;
mod recording;
mod steps;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::bail;

use crate::options::Options;

/// Check what an optimization run did, function by function
///
/// Give two modules, or a module and its RV64 object or executable; or --passes and any number of modules and folders; or after `--` a command of
/// opt, clang or clang++, to check each pass's change to each function.
///
/// Exits with 0 if all are unchanged or valid, 1 for invalid, 2 for an error or unsupported, 3 for unknown.
#[derive(clap::Args)]
pub struct Arguments {
    /// The modules before and after the run, as .ll or .bc, or the second as ELF; with --passes, those before it
    #[arg(value_name = "FILE", required_unless_present = "command", conflicts_with = "command")]
    files: Vec<PathBuf>,
    /// Run this pipeline with LLVM's opt and Pebble's plugin, and check that
    #[arg(long, value_name = "PIPELINE", conflicts_with = "command")]
    passes: Option<String>,
    /// Check only this function; may repeat
    #[arg(long = "function", value_name = "NAME", value_parser = function_name)]
    functions: Vec<String>,
    /// Write the two modules of each invalid or unknown step here [default: only the invalid, to a temporary folder]
    #[arg(long, value_name = "DIR", requires = "command")]
    emit_pairs: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// A command of opt, clang or clang++
    #[arg(last = true)]
    command: Vec<OsString>,
}

fn function_name(given: &str) -> Result<String, std::convert::Infallible> {
    Ok(pebble_lift::global_name(given))
}

impl Arguments {
    fn wants(&self, function: &str) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|wanted| wanted == function)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    match (&arguments.files[..], &arguments.passes) {
        ([], _) => steps::run(arguments),
        (files, Some(passes)) => modules::after_passes(files, passes, arguments),
        ([before, after], None) => modules::compare(before, after, arguments),
        _ => bail!("give the module before the run and the one after it, or give --passes"),
    }
}
