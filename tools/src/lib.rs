//! What the binaries share: progress bars, printing, and how they end.

mod bar;

use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

pub use bar::Bar;
use pebble_interp::ir::Function;

/// The status of a usage or input error, in every tool.
pub const ERROR: u8 = 2;

/// Prints to stdout. A reader that has gone away, as `head` does, is not an error.
pub fn print(text: impl std::fmt::Display) {
    _ = writeln!(std::io::stdout().lock(), "{text}");
}

/// A message for stderr. LLVM's diagnostics name their place and severity themselves.
pub fn error_text(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(pebble_lift::Error::Malformed(diagnostic)) => diagnostic.clone(),
        _ => format!("error: {error:#}"),
    }
}

pub fn exit_with(status: anyhow::Result<u8>) -> ExitCode {
    status.inspect_err(|error| eprintln!("{}", error_text(error))).unwrap_or(ERROR).into()
}

/// Prints a superoptimizer's report, with `remark` at the end of its first line, and gives its status.
pub fn print_search(
    tool: &str,
    source: &Function,
    found: Result<&Function, usize>,
    candidates: u64,
    start: Instant,
    remark: &str,
) -> u8 {
    let answer = match found {
        Ok(answer) => answer,
        Err(max_length) => {
            print(format!(
                "; {tool}: nothing of length <= {max_length} found ({candidates} candidates){remark}"
            ));
            return 1;
        }
    };
    let (length, was, seconds) =
        (answer.instructions.len(), source.instructions.len(), start.elapsed().as_secs_f64());
    let noun = if length == 1 { "instruction" } else { "instructions" };
    print(format!(
        "; {tool}: {length} {noun} (was {was}), {candidates} candidates, {seconds:.2} s{remark}"
    ));
    print(answer.to_string().trim_end());
    0
}
