//! Runs LLVM 22's `opt`.

use std::ffi::OsString;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use pebble_lift::Lifted;
use pebble_meter::phases::Phase;

use crate::installation;

pub fn with_plugin() -> anyhow::Result<Command> {
    let (mut opt, mut option) =
        (Command::new(installation::opt()?), OsString::from("-load-pass-plugin="));
    option.push(installation::plugin()?);
    opt.arg(option);
    Ok(opt)
}

/// What `passes` make of `module`, which is IR as text or bitcode.
pub fn optimized(mut opt: Command, passes: &str, module: &[u8]) -> anyhow::Result<Lifted> {
    let mut input = tempfile::tempfile().context("cannot make a temporary file")?;
    input
        .write_all(module)
        .and_then(|()| input.rewind())
        .context("cannot write a temporary file")?;
    opt.arg(format!("-passes={}", without_fixpoint_check(passes))).args(["-f", "-o", "-"]);
    let output = opt.stdin(input).stderr(Stdio::inherit()).output().context("cannot run opt")?;
    ensure!(output.status.success(), "opt failed with {}", output.status);
    Ok(Phase::Parsing
        .measure(|| pebble_lift::parse("the output of opt", &output.stdout, |_| true))?)
}

/// A bare `instcombine` aborts unless one iteration reaches a fixed point, which it often does not on real code.
fn without_fixpoint_check(passes: &str) -> String {
    let element = |text: &str| match text.strip_prefix("instcombine") {
        Some(end @ ("" | "," | ")")) => format!("instcombine<no-verify-fixpoint>{end}"),
        _ => text.to_owned(),
    };
    passes.split_inclusive([',', '(', ')']).map(element).collect()
}
