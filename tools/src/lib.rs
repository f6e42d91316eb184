//! What the binaries share: progress bars, printing, and how they end.

mod bar;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::time::Instant;

pub use bar::Bar;
use pebble_ir::Function;

/// It serves LLVM and the SAT solver too, which otherwise spend a quarter of their time allocating.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The status of a usage or input error, in every tool.
pub const ERROR: u8 = 2;

/// What a shell reports for a program whose pipe was closed. Work that was cut short has proved nothing.
const CUT_SHORT: i32 = 141;
/// LLVM recurses on types, constants and metadata. Only what is touched is ever paid for.
pub const STACK_BYTES: usize = 256 << 20;

/// Ends the process unless the output arrived. A reader that has gone away, as `head` does, is no error.
pub fn require_written(result: std::io::Result<()>) {
    match result {
        Ok(()) => {}
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => std::process::exit(CUT_SHORT),
        Err(cause) => {
            _ = writeln!(std::io::stderr(), "error: cannot write the output: {cause}");
            std::process::exit(ERROR.into())
        }
    }
}

/// A line to stdout.
pub fn print(text: impl Display) {
    require_written(std::io::stdout().write_all(format!("{text}\n").as_bytes()));
}

/// A line to stderr.
pub fn print_error(text: impl Display) {
    require_written(std::io::stderr().write_all(format!("{text}\n").as_bytes()));
}

/// A message for stderr. LLVM's diagnostics name their place and severity themselves.
pub fn error_text(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(pebble_lift::Error::Malformed(diagnostic)) => diagnostic.clone(),
        _ => format!("error: {error:#}"),
    }
}

/// Runs a tool's work, which gives its status.
pub fn run(work: impl FnOnce() -> anyhow::Result<u8>) -> ExitCode {
    let status = stacker::grow(STACK_BYTES, work);
    status.inspect_err(|error| print_error(error_text(error))).unwrap_or(ERROR).into()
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
