//! Runs many checks: threads, progress, results in input order, a summary, and the worst status.

use std::collections::BTreeMap;
use std::sync::Mutex;

use itertools::Itertools;
use pebble_meter::Progress;
use pebble_tools::Bar;
use rayon::prelude::*;

use crate::finding::{Finding, Status};
use crate::options::Output;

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
    examine: impl Fn(&T, &dyn Progress) -> Vec<Finding> + Sync,
) -> anyhow::Result<u8> {
    let (bar, ledger) = (Bar::default(), Mutex::new(Ledger::default()));
    bar.start("checking", items.len() as u64);
    let record = |(index, item): (usize, &T)| {
        let findings = examine(item, &bar);
        let ledger = &mut *ledger.lock().expect("printing does not panic");
        ledger.waiting.insert(index, findings);
        while let Some(findings) = ledger.waiting.remove(&ledger.next) {
            ledger.next += 1;
            for finding in findings {
                *ledger.tally.entry(finding.status).or_default() += 1;
                match finding.status {
                    _ if options.json => bar.print(finding.json),
                    Status::Unchanged => {}
                    Status::Error => bar.print_error(finding.text),
                    _ => bar.print(finding.text),
                }
                finding
                    .warning
                    .into_iter()
                    .filter(|_| !options.json)
                    .for_each(|own| bar.print_error(own));
            }
        }
        bar.advance(1);
    };
    options.jobs.install(items.len(), || items.iter().enumerate().par_bridge().for_each(record))?;

    let tally = ledger.into_inner().expect("printing does not panic").tally;
    if tally.values().sum::<usize>() > 1 || tally.contains_key(&Status::Unchanged) {
        let summary = summary(noun, &tally);
        if options.json { bar.print_error(summary) } else { bar.print(summary) }
    }
    Ok(tally.keys().next_back().map_or(0, |worst| worst.exit_code()))
}

pub fn summary(noun: &str, tally: &BTreeMap<Status, usize>) -> String {
    let total: usize = tally.values().sum();
    let counts = tally.iter().map(|(status, count)| format!("{count} {}", status.name()));
    format!("{total} {noun}{}: {}", if total == 1 { "" } else { "s" }, counts.format(", "))
}
