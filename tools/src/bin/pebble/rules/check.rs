//! What `pebble rules check` says of one written rule.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use pebble_rules::Table;
use pebble_rules::check::{self, Proofs};
use pebble_rules::proof::{self, Widths};
use serde_json::Value;

use super::{failed, identity};
use crate::finding::{Finding, Status, counterexample_json};
use crate::pair_file::write_pair;

pub fn checked(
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
        json["counterexample"] = counterexample_json(counterexample);
        let mut message = refutation.message.clone();
        message.notes.extend(folder.map(|folder| match write_pair(folder, rule, pair) {
            Ok(path) => format!("written to {}", path.display()),
            Err(error) => format!("{error:#}"),
        }));
        return failed(Status::Invalid, json, &message);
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
