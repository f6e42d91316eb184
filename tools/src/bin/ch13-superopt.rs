//! Finds a shortest straight-line replacement for `@src`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Context;
use clap::Parser;
use pebble_lab::superopt as lab;
use pebble_lab::superopt::MAX_LENGTH;
use pebble_tools::{Bar, ERROR, print_error, print_search, run};

#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=MAX_LENGTH as i64))]
    max_len: u8,
    file: PathBuf,
}

fn main() -> ExitCode {
    let Ok(arguments) = Arguments::try_parse() else {
        print_error(format!(
            "usage: ch13-superopt [--max-len=L] <file.ll>\nL is a length from 0 to {MAX_LENGTH}; the default is 3"
        ));
        return ERROR.into();
    };
    run(|| superoptimize(&arguments))
}

fn superoptimize(arguments: &Arguments) -> anyhow::Result<u8> {
    let module = pebble_lift::read(&arguments.file, |name| name == "@src")?;
    let source = module.function("@src").context("the module must define @src")?;
    let (start, max_length) = (Instant::now(), arguments.max_len.into());
    let search = lab::superoptimize(source, max_length, &Bar::default())?;
    Ok(print_search(
        "ch13-superopt",
        source,
        search.shortest.as_ref().ok_or(max_length),
        search.candidates,
        start,
        "",
    ))
}
