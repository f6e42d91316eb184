//! The options that several commands have.

use std::num::NonZero;
use std::time::Duration;

use pebble_refine::Inputs;
use pebble_tools::STACK_BYTES;

const TIMEOUT: Duration = Duration::from_secs(10);
const STEP_TIMEOUT: Duration = Duration::from_millis(250);
/// For each instruction.
const STEP_TIMEOUT_EACH: Duration = Duration::from_micros(250);

#[derive(clap::Args)]
pub struct Options {
    /// Give up on a proof after this long [default: 10; for a step of a compile, less]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Take the arguments, the memory and the results of calls never to be undef
    #[arg(long)]
    disable_undef_input: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(clap::Args)]
pub struct Output {
    #[command(flatten)]
    pub jobs: Jobs,
    /// Print one JSON object a line, and nothing else, on stdout
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct Jobs {
    /// Use this many threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let positive = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|time| !time.is_zero());
    positive.ok_or_else(|| "expected a positive number of seconds".to_owned())
}

impl Options {
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(TIMEOUT)
    }

    /// For a step whose two functions have `size` instructions in all. A compile has thousands.
    pub fn timeout_for_step(&self, size: usize) -> Duration {
        self.timeout.unwrap_or(STEP_TIMEOUT + STEP_TIMEOUT_EACH.mul_f64(size as f64))
    }

    pub fn inputs(&self) -> Inputs {
        if self.disable_undef_input { Inputs::NeverUndef } else { Inputs::Any }
    }
}

impl Jobs {
    /// Runs `work` on a pool of at most `useful` threads.
    pub fn install<T: Send>(
        &self,
        useful: usize,
        work: impl FnOnce() -> T + Send,
    ) -> anyhow::Result<T> {
        let threads =
            self.jobs.map_or(if useful == 1 { 1 } else { 0 }, |jobs| jobs.get().min(useful.max(1)));
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .build()?
            .install(work))
    }
}
