//! `pebble rules`.

mod check;
mod export;
mod generalize;
mod infer;

use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use itertools::Itertools;
use pebble_meter::Progress;
use pebble_prove::cache::Cache;
use pebble_prove::check::prove_everywhere;
use pebble_prove::proof::{self, Widths};
use pebble_rules::{Diagnostic, Rule, Table};
use pebble_solver::Budget;
use pebble_tables::Loaded;
use serde_json::{Value, json};

use crate::finding::{Finding, Status};
use crate::options::Output;
use crate::{batch, options};

/// Check, improve and generalize rules
#[derive(clap::Subcommand)]
pub enum Command {
    /// Prove each rule for all widths, or else at 1 to 8, 16, 32 and 64, and look for rules that cannot fire or that loop
    ///
    /// Exits with 0 if all is well, 1 for a wrong rule, 2 for another error, 3 for an undecided rule.
    Check {
        #[command(flatten)]
        tables: Tables,
        /// Give each proof this long, instead of the plugin's fixed amount of work
        #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
        timeout: Option<Duration>,
        /// Write each wrong rule's counterexample into this folder, as a @src/@tgt file
        #[arg(long, value_name = "DIR")]
        emit_pairs: Option<PathBuf>,
    },
    /// Suggest the flags that a result could keep, and for a wrong rule a condition that makes it right
    Infer {
        #[command(flatten)]
        tables: Tables,
        /// Give each rule this long, instead of a fixed amount of work
        #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
        timeout: Option<Duration>,
    },
    Generalize(generalize::Arguments),
    Export(export::Arguments),
}

#[derive(clap::Args)]
pub struct Tables {
    /// Rule files, - for standard input, or the built-in tables base, extended and missed; together, in priority order
    #[arg(required = true, value_name = "FILE|TABLE|-")]
    names: Vec<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(command: &Command) -> anyhow::Result<u8> {
    match command {
        Command::Check { tables, timeout, emit_pairs } => {
            tables.for_each_rule(|table, instances, progress| {
                let rule = table.rule(instances.start);
                let budget = |widths: Option<&Widths>| {
                    let at = widths
                        .filter(|own| own.fits(rule))
                        .map_or("all widths".to_owned(), |own| own.describe(rule));
                    progress.note(&format!("`{}`: {at}", rule.name()));
                    timeout.map_or_else(proof::default_budget, Budget::of_time)
                };
                let proofs = prove_everywhere(table.instances(instances.clone()), budget, false);
                check::checked(table, instances, &proofs, emit_pairs.as_deref())
            })
        }
        Command::Infer { tables, timeout } => tables.for_each_rule(|table, instances, progress| {
            progress.note(&format!("`{}`", table.rule(instances.start).name()));
            infer::suggestions(table.instances(instances), *timeout)
        }),
        Command::Export(arguments) => export::run(arguments),
        Command::Generalize(arguments) => generalize::run(arguments),
    }
}

impl Tables {
    fn for_each_rule(
        &self,
        examine: impl Fn(&Table, Range<usize>, &dyn Progress) -> Finding + Sync,
    ) -> anyhow::Result<u8> {
        let Loaded { table, faults, .. } = pebble_tables::load(&self.names, &Cache::default());
        let items =
            faults.iter().map(Err).chain(table.written_rules().into_iter().map(Ok)).collect_vec();
        anyhow::ensure!(!items.is_empty(), "there are no rules in {}", self.names.join(", "));
        batch::run(&self.output, "rule", &items, |item, progress| {
            let start = Instant::now();
            let mut finding = match item {
                Ok(instances) => examine(&table, instances.clone(), progress),
                Err(fault) => {
                    let place = fault.labels.first();
                    let json = json!({
                        "file": place.map(|place| &place.file),
                        "line": place.map(|place| place.line),
                        "rule": null,
                    });
                    failed(Status::Error, json, fault)
                }
            };
            finding.json["verdict"] = finding.status.name().into();
            finding.json["seconds"] = start.elapsed().as_secs_f64().into();
            vec![finding]
        })
    }
}

fn identity(rule: &Rule) -> Value {
    let place = rule.origin.place();
    json!({ "file": place.file, "line": place.line, "rule": rule.name() })
}

fn failed(status: Status, mut json: Value, message: &Diagnostic) -> Finding {
    json["reason"] = message.message.clone().into();
    Finding {
        status,
        text: format!("{}: {message}", if status == Status::Unknown { "warning" } else { "error" }),
        json,
    }
}
