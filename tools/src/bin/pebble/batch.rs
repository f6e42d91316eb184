//! Runs many checks: threads, progress, results in input order, a summary, and the worst status.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use pebble_refine::{Counterexample, Progress, Trace};
use pebble_tools::{Bar, ERROR};
use rayon::prelude::*;
use serde_json::{Value, json};

/// LLVM's parser recurses on nested types and constants.
const STACK_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Give up on a proof after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,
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

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Unchanged,
    Valid,
    Unknown,
    Unsupported,
    Error,
    Invalid,
}

impl Status {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Unchanged | Self::Valid => 0,
            Self::Invalid => 1,
            Self::Unsupported | Self::Error => ERROR,
            Self::Unknown => 3,
        }
    }
}

/// One result, in both of its forms.
pub struct Finding {
    pub status: Status,
    pub text: String,
    pub json: Value,
}

/// The findings that wait for an earlier item, and the tally of those that are printed.
#[derive(Default)]
struct Ledger {
    next: usize,
    waiting: BTreeMap<usize, Vec<Finding>>,
    tally: BTreeMap<Status, usize>,
}

/// Examines each item and prints the findings, which are of `noun`s. Gives the exit code.
pub fn run<T: Sync>(
    options: &Output,
    noun: &str,
    items: &[T],
    examine: impl Fn(&T) -> Vec<Finding> + Sync,
) -> anyhow::Result<u8> {
    let (bar, ledger) = (Bar::default(), Mutex::new(Ledger::default()));
    bar.start("checking", items.len() as u64);
    let record = |(index, item): (usize, &T)| {
        let findings = examine(item);
        let ledger = &mut *ledger.lock().expect("printing does not panic");
        ledger.waiting.insert(index, findings);
        while let Some(findings) = ledger.waiting.remove(&ledger.next) {
            ledger.next += 1;
            for finding in findings {
                *ledger.tally.entry(finding.status).or_default() += 1;
                match finding.status {
                    _ if options.json => bar.print(finding.json),
                    Status::Error => bar.print_error(finding.text),
                    _ => bar.print(finding.text),
                }
            }
        }
        bar.advance(1);
    };
    options.jobs.install(items.len(), || items.iter().enumerate().par_bridge().for_each(record))?;

    let tally = ledger.into_inner().expect("printing does not panic").tally;
    let total: usize = tally.values().sum();
    if total > 1 {
        let summary = format!(
            "{total} {noun}s: {}",
            tally.iter().map(|(status, count)| format!("{count} {}", status.name())).format(", ")
        );
        if options.json { bar.print_error(summary) } else { bar.print(summary) }
    }
    Ok(tally.keys().next_back().map_or(0, |worst| worst.exit_code()))
}

pub fn counterexample_json(counterexample: &Counterexample) -> Value {
    let trace = |trace: &Trace| {
        let steps = trace
            .steps
            .iter()
            .map(|(instruction, value)| json!({ "instruction": instruction, "value": value }));
        json!({ "result": trace.outcome, "steps": steps.collect_vec() })
    };
    json!({
        "input": Value::from_iter(counterexample.input.clone()),
        "memory": counterexample.memory,
        "source": trace(&counterexample.source),
        "target": trace(&counterexample.target),
    })
}
