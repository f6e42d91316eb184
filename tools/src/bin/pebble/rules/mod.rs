//! `pebble rules`.

mod check;
mod explain;
mod export;
mod generalize;
mod infer;
pub mod instcombine;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use instcombine::Treatment;
use itertools::Itertools;
use pebble_meter::Progress;
use pebble_prove::cache::Cache;
use pebble_prove::check::prove_everywhere;
use pebble_prove::proof::{self, Widths};
use pebble_rules::{Diagnostic, Rule, Table};
use pebble_solver::Budget;
use pebble_tables::Loaded;
use pebble_tools::print_error;
use serde_json::{Value, json};

use crate::finding::{Finding, Status};
use crate::options::Output;
use crate::{batch, installation, options};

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
        /// Do not warn of a pattern that InstCombine does not leave standing, or of a result that it turns back
        #[arg(long)]
        without_instcombine: bool,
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
    Explain(explain::Arguments),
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
        Command::Check { tables, timeout, emit_pairs, without_instcombine } => {
            let loaded = tables.load();
            let treatments = if *without_instcombine {
                BTreeMap::new()
            } else {
                tables.ask_instcombine(&loaded)?
            };
            tables.for_each_rule(&loaded, |table, instances, progress| {
                let rule = table.rule(instances.start);
                let budget = |widths: Option<&Widths>| {
                    let at = widths
                        .filter(|own| own.fits(rule))
                        .map_or("all widths".to_owned(), |own| own.describe(rule));
                    progress.note(&format!("`{}`: {at}", rule.name()));
                    timeout.map_or_else(proof::default_budget, Budget::of_time)
                };
                let proofs = prove_everywhere(table.instances(instances.clone()), budget, false);
                let warning = treatments.get(&instances.start).and_then(|own| own.warning(rule));
                let mut finding = check::checked(table, instances, &proofs, emit_pairs.as_deref());
                if let Some(warning) = warning.filter(|_| finding.status == Status::Valid) {
                    finding.json["warning"] = warning.message.clone().into();
                    finding.warning = Some(format!("warning: {warning}"));
                }
                finding
            })
        }
        Command::Infer { tables, timeout } => {
            tables.for_each_rule(&tables.load(), |table, instances, progress| {
                progress.note(&format!("`{}`", table.rule(instances.start).name()));
                infer::suggestions(table.instances(instances), *timeout)
            })
        }
        Command::Explain(arguments) => explain::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Generalize(arguments) => generalize::run(arguments),
    }
}

impl Tables {
    fn load(&self) -> Loaded {
        pebble_tables::load(&self.names, &Cache::default())
    }

    /// Of the user's rules: `base` and `extended` are meant to do InstCombine's work. The proofs need no `opt`.
    fn ask_instcombine(&self, loaded: &Loaded) -> anyhow::Result<BTreeMap<usize, Treatment>> {
        let mut rules = loaded.table.written_rules();
        rules.retain(|instances| !loaded.is_built_in(instances.start));
        if rules.is_empty() {
            return Ok(BTreeMap::new());
        }
        let ask = || {
            instcombine::treatments(
                std::process::Command::new(installation::opt()?),
                &loaded.table,
                &rules,
            )
        };
        Ok(self.output.jobs.install(rules.len(), ask)?.unwrap_or_else(|cause| {
            print_error(format!("note: InstCombine was not asked about the rules: {cause:#}"));
            BTreeMap::new()
        }))
    }

    fn for_each_rule(
        &self,
        Loaded { table, faults, .. }: &Loaded,
        examine: impl Fn(&Table, Range<usize>, &dyn Progress) -> Finding + Sync,
    ) -> anyhow::Result<u8> {
        let items =
            faults.iter().map(Err).chain(table.written_rules().into_iter().map(Ok)).collect_vec();
        anyhow::ensure!(!items.is_empty(), "there are no rules in {}", self.names.join(", "));
        batch::run(&self.output, "rule", &items, |item, progress| {
            let start = Instant::now();
            let mut finding = match item {
                Ok(instances) => examine(table, instances.clone(), progress),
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
        warning: None,
        status,
        text: format!("{}: {message}", if status == Status::Unknown { "warning" } else { "error" }),
        json,
    }
}
