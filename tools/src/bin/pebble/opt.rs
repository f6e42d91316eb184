//! Runs LLVM's `opt`, and its like.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use pebble_lift::Lifted;
use pebble_meter::phases::Phase;

use crate::installation;

pub fn with_plugin() -> anyhow::Result<Command> {
    let mut opt = Command::new(installation::opt()?);
    opt.arg(option("-load-pass-plugin=", installation::plugin()?));
    Ok(opt)
}

pub fn option(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [name.as_ref(), value.as_ref()].into_iter().collect()
}

fn as_input(module: &[u8]) -> anyhow::Result<File> {
    let mut input = tempfile::tempfile().context("cannot make a temporary file")?;
    input
        .write_all(module)
        .and_then(|()| input.rewind())
        .context("cannot write a temporary file")?;
    Ok(input)
}

/// The standard output and the standard error of one of LLVM's tools, which reads `module`.
pub fn run_on(mut tool: Command, module: &[u8]) -> anyhow::Result<[String; 2]> {
    let name = tool.get_program().display().to_string();
    let output =
        tool.stdin(as_input(module)?).output().with_context(|| format!("cannot run {name}"))?;
    let [out, errors] =
        [&output.stdout, &output.stderr].map(|own| String::from_utf8_lossy(own).into_owned());
    ensure!(output.status.success(), "{name} failed with {}\n{}", output.status, errors.trim_end());
    Ok([out, errors])
}

/// What `passes` make of `module`, which is IR as text or bitcode.
pub fn optimized(mut opt: Command, passes: &str, module: &[u8]) -> anyhow::Result<Lifted> {
    opt.arg(format!("-passes={}", without_fixpoint_check(passes))).args(["-f", "-o", "-"]);
    let output =
        opt.stdin(as_input(module)?).stderr(Stdio::inherit()).output().context("cannot run opt")?;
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
