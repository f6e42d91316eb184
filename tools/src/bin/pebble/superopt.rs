//! `pebble superopt`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::bail;
use pebble_refine::{Inputs, advice};
use pebble_solver::Budget;
use pebble_synth::superopt;
use pebble_synth::superopt::{MAX_LENGTH, Options};
use pebble_tools::{Bar, print_search};

use crate::inputs::read_function;
use crate::options;
use crate::options::Jobs;

const FLAG_TIME: Duration = Duration::from_secs(2);

/// Find a shortest replacement for a function, and prove it
///
/// Exits with 0 if one is found, 1 if not, 2 for an error or unsupported.
#[derive(clap::Args)]
pub struct Arguments {
    /// A .ll or .bc file
    file: PathBuf,
    /// The function, with at most four integer arguments
    #[arg(long, short, value_name = "F", default_value = "src")]
    function: String,
    /// Try programs of up to this many instructions
    #[arg(long, value_name = "L", default_value_t = MAX_LENGTH as u8, value_parser = clap::value_parser!(u8).range(..=MAX_LENGTH as i64))]
    max_len: u8,
    /// Stop searching after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = options::seconds)]
    timeout: Duration,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let source = &read_function(&arguments.file, &arguments.function)?;
    if let Some(refusal) = superopt::refusal(source) {
        bail!("{}: unsupported: {refusal}", arguments.file.display());
    }
    let (start, max_length) = (Instant::now(), arguments.max_len.into());
    let options = Options {
        max_length,
        deadline: start.checked_add(arguments.timeout),
        solves_inner_constants: true,
        allows: &|_| true,
        accepts: &|_| true,
    };
    let search = arguments
        .jobs
        .install(usize::MAX, || superopt::right_for_undef(source, &options, &Bar::default()))?;
    let is_longer = search
        .best
        .as_ref()
        .is_some_and(|answer| answer.instructions.len() > source.instructions.len());
    let remark =
        match (search.is_exhaustive, start.elapsed() >= arguments.timeout, search.best.is_some()) {
            (true, _, true) if is_longer => {
                "; minimal in its space, but the source is outside that and shorter"
            }
            (true, _, true) => "; minimal in its space",
            (true, _, false) => "",
            (false, true, true) => "; the best found before the time-out",
            (false, true, false) => "; the time ran out first",
            (false, false, true) => "; the best found, and not shown to be minimal",
            (false, false, false) => "; not all of the space could be ruled out",
        };
    let flagged = search.best.map(|mut answer| {
        answer.adopt_abi(source);
        advice::with_most_flags(source, &answer, Inputs::Any, &Budget::of_time(FLAG_TIME))
            .unwrap_or(answer)
    });
    Ok(print_search(
        "pebble superopt",
        source,
        flagged.as_ref().ok_or(max_length),
        search.candidates,
        start,
        remark,
    ))
}
