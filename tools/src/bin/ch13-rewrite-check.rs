//! Decides by exhaustive enumeration whether `@tgt` refines `@src`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use pebble_lab::check as lab;
use pebble_lab::check::Verdict;
use pebble_tools::{Bar, ERROR, print, print_error, run};

fn main() -> ExitCode {
    match &std::env::args_os().collect::<Vec<_>>()[..] {
        [_, file] if file == "-" || !file.as_encoded_bytes().starts_with(b"-") => {
            run(|| check(file.as_ref()))
        }
        _ => {
            print_error("usage: ch13-rewrite-check <file.ll>");
            ERROR.into()
        }
    }
}

fn check(file: &Path) -> anyhow::Result<u8> {
    let module = pebble_lift::read(file, |name| matches!(name, "@src" | "@tgt"))?;
    let (source, target) = module
        .function("@src")
        .zip(module.function("@tgt"))
        .context("the module must define @src and @tgt")?;
    let verdict = lab::check(source, target, &Bar::default())?;
    print(&verdict);
    Ok(matches!(verdict, Verdict::Invalid(_)).into())
}
