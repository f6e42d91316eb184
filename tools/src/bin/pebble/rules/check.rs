//! What `pebble rules check` says of one written rule.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use pebble_ir::{Family, Sort};
use pebble_prove::check::{Proofs, Undecided};
use pebble_prove::proof::Widths;
use pebble_prove::{check, proof};
use pebble_rules::{Rule, Table};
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
    let rule = table.rule(instances.start);
    let undecided = proofs.undecided.iter().map(|open| &open.widths).sorted().dedup().collect_vec();
    let mut json = identity(rule);
    json["all_widths"] = proofs.is_for_all_widths.into();
    json["proved_widths"] = proofs.proved.iter().map(widths_json).collect();
    json["undecided_widths"] = undecided.iter().map(|widths| widths_json(widths)).collect();
    json["assumed"] = rule.origin.is_assumed.into();
    if let Some((widths, refutation)) = &proofs.refutation {
        json["widths"] = widths_json(widths);
        json["constants"] = Value::from_iter(refutation.constants.clone());
        let Some((pair, counterexample)) = &refutation.witness else {
            let status =
                if refutation.leaves_constant_undefined { Status::Error } else { Status::Invalid };
            return failed(status, json, &refutation.message);
        };
        json["counterexample"] = counterexample_json(counterexample);
        let mut message = refutation.message.clone();
        let note = folder.map(|folder| match write_pair(folder, rule, pair) {
            Ok(path) => format!("written to {}", path.display()),
            Err(error) => format!("{error:#}"),
        });
        note.iter().for_each(|own| json["note"] = own.as_str().into());
        message.notes.extend(note);
        return failed(Status::Invalid, json, &message);
    }
    if let Some(fault) = check::fault_in_table(table, instances.clone(), proofs) {
        return failed(Status::Error, json, &fault);
    }
    let proved = match proofs.is_for_all_widths && proof::is_open_to_all_widths(rule) {
        true => "proved for all widths".to_owned(),
        false => format!("proved at {}", widths_text(rule, &proofs.proved.iter().collect_vec())),
    };
    let text = format!("{}: `{}`: {proved}", rule.origin.place(), rule.name());
    match proofs.undecided.iter().min_by_key(|open| open.is_tested) {
        None => Finding { warning: None, status: Status::Valid, text, json },
        Some(open) if open.is_tested && rule.origin.is_assumed => Finding {
            warning: None,
            status: Status::Valid,
            text: format!("{text}; assumed, and tested, at {}", widths_text(rule, &undecided)),
            json,
        },
        Some(Undecided { widths, instance, is_tested }) => {
            let message =
                proof::undecided(table.rule(instances.start + instance), widths, *is_tested);
            failed(
                Status::Unknown,
                json,
                &message.note(format!("{proved}; undecided at {}", widths_text(rule, &undecided))),
            )
        }
    }
}

/// A number for each width, and a name for each format.
fn widths_json(widths: &Widths) -> Value {
    let each = |sort: &Sort| {
        sort.format().map_or(sort.width().into(), |format| Value::from(format.name()))
    };
    widths.0.iter().map(each).collect()
}

/// `widths 1-8, 16`, or for a rule of several widths `9 combination(s) of N = 1-8, 16 and W = 32`.
fn widths_text(rule: &Rule, choices: &[&Widths]) -> String {
    let runs = |variable: usize| {
        let widths = choices
            .iter()
            .filter_map(|widths| widths.0.get(variable))
            .sorted()
            .dedup()
            .collect_vec();
        let runs = widths.chunk_by(|a, b| a.0 + 1 == b.0);
        runs.map(|run| [run[0], run[run.len() - 1]].iter().dedup().join("-")).join(", ")
    };
    let variables = rule.width_variables.iter().copied().collect_vec();
    match (choices.len(), variables.len()) {
        (0, _) => "no width".to_owned(),
        (_, 0) => "its fixed widths".to_owned(),
        (count, 1) => format!(
            "{}{} {}",
            if rule.family(variables[0]) == Family::Float { "type" } else { "width" },
            if count == 1 { "" } else { "s" },
            runs(0)
        ),
        (count, _) => {
            let named = variables
                .iter()
                .enumerate()
                .map(|(index, node)| rule.width_text(*node, runs(index)));
            format!("{count} combination(s) of {}", named.format(" and "))
        }
    }
}
