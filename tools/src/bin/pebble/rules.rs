//! `pebble rules`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use itertools::Itertools;
use pebble_interp::ir::Function;
use pebble_refine::Budget;
use pebble_rules::check::{self, Proofs};
use pebble_rules::proof::{self, Widths};
use pebble_rules::{Diagnostic, Rule, Table, infer};
use serde_json::{Value, json};

use crate::batch::{self, Finding, Status};

const CONDITIONS_SUGGESTED: usize = 3;
const INFERENCE_WORK: u64 = 20_000 * Budget::WORK_PER_MILLISECOND;

/// Check, improve and generalize rules
#[derive(clap::Subcommand)]
pub enum Command {
    /// Prove each rule at widths 1 to 8, 16, 32 and 64, and look for rules that cannot fire or that loop
    ///
    /// Exits with 0 if all is well, 1 for a wrong rule, 2 for another error, 3 for an undecided rule.
    Check {
        #[command(flatten)]
        tables: Tables,
        /// Give each proof this long, instead of the plugin's fixed amount of work
        #[arg(long, value_name = "SECONDS", value_parser = batch::seconds)]
        timeout: Option<std::time::Duration>,
        /// Write each wrong rule's counterexample into this folder, as a @src/@tgt file
        #[arg(long, value_name = "DIR")]
        emit_pairs: Option<PathBuf>,
    },
    /// Suggest the flags that a result could keep, and for a wrong rule a condition that makes it right
    Infer(Tables),
    Generalize(crate::generalize::Arguments),
}

#[derive(clap::Args)]
pub struct Tables {
    /// Rule files, or the built-in tables base, extended and missed; together, in priority order
    #[arg(required = true, value_name = "FILE|TABLE")]
    names: Vec<String>,
    #[command(flatten)]
    output: batch::Output,
}

pub fn run(command: &Command) -> anyhow::Result<u8> {
    match command {
        Command::Check { tables, timeout, emit_pairs } => {
            tables.for_each_rule(|table, instances| {
                let budget = |rule: &Rule| {
                    timeout.map_or_else(|| proof::default_budget(rule), Budget::of_time)
                };
                let proofs =
                    check::prove_everywhere(&table.rules()[instances.clone()], budget, false);
                checked(table, instances, &proofs, emit_pairs.as_deref())
            })
        }
        Command::Infer(tables) => {
            tables.for_each_rule(|table, instances| suggestions(&table.rules()[instances]))
        }
        Command::Generalize(arguments) => crate::generalize::run(arguments),
    }
}

impl Tables {
    fn for_each_rule(
        &self,
        examine: impl Fn(&Table, Range<usize>) -> Finding + Sync,
    ) -> anyhow::Result<u8> {
        let (table, faults) = Table::load_what_parses(&self.names);
        let items =
            faults.iter().map(Err).chain(table.written_rules().into_iter().map(Ok)).collect_vec();
        anyhow::ensure!(!items.is_empty(), "there are no rules in {}", self.names.join(", "));
        batch::run(&self.output, "rule", &items, |item| {
            let start = Instant::now();
            let mut finding = match item {
                Ok(instances) => examine(&table, instances.clone()),
                Err(fault) => {
                    let place = fault.labels.first().map(|(place, _)| place);
                    let json = json!({ "file": place.map(|place| &place.source.name), "line": place.map(|place| place.line()), "rule": null });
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
    json!({ "file": rule.origin.place.source.name, "line": rule.origin.place.line(), "rule": rule.name() })
}

fn failed(status: Status, mut json: Value, message: &Diagnostic) -> Finding {
    json["reason"] = message.message.clone().into();
    Finding {
        status,
        text: format!("{}: {message}", if status == Status::Unknown { "warning" } else { "error" }),
        json,
    }
}

fn checked(
    table: &Table,
    instances: Range<usize>,
    proofs: &Proofs,
    folder: Option<&Path>,
) -> Finding {
    let rule = &table.rules()[instances.start];
    let undecided =
        proofs.undecided.iter().map(|(widths, _)| widths).sorted().dedup().collect_vec();
    let mut json = identity(rule);
    json["proved_widths"] = proofs.proved.iter().map(|widths| widths.0.clone()).collect();
    json["undecided_widths"] = undecided.iter().map(|widths| widths.0.clone()).collect();
    json["assumed"] = rule.origin.is_assumed.into();
    if let Some((widths, refutation)) = &proofs.refutation {
        json["widths"] = widths.0.clone().into();
        json["constants"] = Value::from_iter(refutation.constants.clone());
        let Some((pair, counterexample)) = &refutation.witness else {
            return failed(Status::Error, json, &refutation.message);
        };
        json["counterexample"] = batch::counterexample_json(counterexample);
        return match folder.map(|folder| write_pair(folder, rule, pair)) {
            None => failed(Status::Invalid, json, &refutation.message),
            Some(Ok(path)) => failed(
                Status::Invalid,
                json,
                &refutation.message.clone().note(format!("written to {}", path.display())),
            ),
            Some(Err(error)) => failed(
                Status::Invalid,
                json,
                &refutation.message.clone().note(format!("{error:#}")),
            ),
        };
    }
    if let Some(fault) = check::fault_in_table(table, instances.clone(), proofs) {
        return failed(Status::Error, json, &fault);
    }
    let proved = format!("proved at {}", widths_text(&proofs.proved.iter().collect_vec()));
    let text = format!("{}: `{}`: {proved}", rule.origin.place, rule.name());
    match proofs.undecided.first() {
        None => Finding { status: Status::Valid, text, json },
        Some(_) if rule.origin.is_assumed => Finding {
            status: Status::Valid,
            text: format!("{text}; assumed, and tested, at {}", widths_text(&undecided)),
            json,
        },
        Some((widths, instance)) => {
            let message = proof::undecided(&table.rules()[instances.start + instance], widths);
            failed(
                Status::Unknown,
                json,
                &message.note(format!("{proved}; undecided at {}", widths_text(&undecided))),
            )
        }
    }
}

/// `widths 1-8, 16`, or for a rule of several widths `55 combinations of widths 1-8, 16`.
fn widths_text(choices: &[&Widths]) -> String {
    let widths = choices.iter().flat_map(|widths| &widths.0).sorted().dedup().collect_vec();
    let runs = widths
        .chunk_by(|a, b| **a + 1 == **b)
        .map(|run| [run[0], run[run.len() - 1]].iter().dedup().join("-"))
        .join(", ");
    match choices.first().map(|widths| widths.0.len()) {
        None => "no width".to_owned(),
        Some(0) => "its fixed widths".to_owned(),
        Some(1) => format!("width{} {runs}", if widths.len() == 1 { "" } else { "s" }),
        Some(_) => format!("{} combination(s) of widths {runs}", choices.len()),
    }
}

/// Writes an instance of `rule` as a file for `pebble check`, Alive2 or a bug report.
pub fn write_pair(
    folder: &Path,
    rule: &Rule,
    [source, target]: &[Function; 2],
) -> anyhow::Result<PathBuf> {
    let path = folder.join(format!("{}-{}.ll", rule.name(), rule.origin.place.line()));
    let comment = rule
        .origin
        .place
        .text()
        .split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .map(|line| format!("; {line}\n"))
        .join("");
    let written = std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(&path, format!("{comment}{source}\n{target}")));
    written.with_context(|| format!("cannot write {}", path.display())).map(|()| path)
}

fn suggestions(instances: &[Rule]) -> Finding {
    let (rule, text) = (&instances[0], &instances[0].origin.standalone_text());
    let proofs = check::prove_everywhere(instances, proof::default_budget, true);
    let mut json = identity(rule);
    let (status, lines) = if proofs.refutation.is_some() {
        let conditions =
            infer::conditions(text, None, CONDITIONS_SUGGESTED, &Budget::of_work(INFERENCE_WORK));
        json["conditions"] = conditions.clone().into();
        let heading = if conditions.is_empty() {
            "wrong, and no condition that mends it was found"
        } else {
            "wrong; it is proved with any one of"
        };
        (
            Status::Invalid,
            [heading.to_owned()]
                .into_iter()
                .chain(conditions.iter().map(|condition| format!("if {condition}")))
                .collect(),
        )
    } else if proofs.undecided.is_empty() || rule.origin.is_assumed {
        let flags = infer::flags(text);
        json["flags"] = flags.clone().into();
        let heading = if flags.is_empty() {
            "right, and no further flag was found for its result"
        } else {
            "right; it is still proved with all of"
        };
        (Status::Valid, [vec![heading.to_owned()], flags].concat())
    } else {
        (Status::Unknown, vec!["undecided, so nothing can be suggested".to_owned()])
    };
    Finding {
        status,
        text: format!("{}: `{}`: {}", rule.origin.place, rule.name(), lines.join("\n    ")),
        json,
    }
}
