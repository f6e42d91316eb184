//! Checks a written rule in its table: that it is right, that it can fire, and that rewriting ends.

mod proofs;
mod shadow;
mod suspects;
mod trial;

pub use proofs::{Proofs, Undecided, applicability, prove_everywhere};

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use pebble_ir::Op;
use pebble_rules::Diagnostic;
use pebble_rules::Table;
use pebble_rules::rule::{Condition, Formula};

/// What is wrong with the place in `table` of the written rule at `instances`, which is not refuted.
pub fn fault_in_table(
    table: &Table,
    instances: Range<usize>,
    proofs: &Proofs,
) -> Option<Diagnostic> {
    let origin = &table.rule(instances.start).origin;
    if proofs.never_matches() {
        let cause = "its pattern, its condition and the types of its result hold together at no width that was tried";
        let message = Diagnostic::new(format!("rule `{}` never matches", origin.name))
            .at(origin.place(), cause);
        let is_order = |atom: &&Condition| match atom {
            Condition::Test { expr, .. } => {
                matches!(expr.formula, Formula::Operation(Op::Ult | Op::Ugt, _))
            }
            _ => false,
        };
        return Some(match table.rule(instances.start).condition.atoms().iter().any(is_order) {
            true => message.note(
                "`<` and `>` are unsigned; for signed numbers write `slt(C,0)` or `sgt(C,0)`",
            ),
            false => message,
        });
    }
    let mut rivals = Some(BTreeSet::new());
    for (index, applicable) in instances.clone().zip(&proofs.applicable) {
        let mut winners = BTreeSet::new();
        for start in trial::starts(table, index, applicable) {
            if let Some(cycle) = start.cycle(table, &instances) {
                return Some(cycle);
            }
            winners.insert(start.winner(table).filter(|winner| *winner < index));
        }
        let winners: Option<Vec<usize>> = winners.into_iter().collect();
        let covering = winners
            .filter(|_| rivals.is_some())
            .filter(|winners| shadow::is_covered(table, index, winners, applicable));
        rivals = rivals
            .zip(covering)
            .map(|(before, more): (BTreeSet<usize>, _)| before.into_iter().chain(more).collect());
    }
    let rivals = rivals?
        .into_iter()
        .filter(|rival| *rival < instances.start)
        .map(|rival| &table.rule(rival).origin);
    let message = Diagnostic::new(format!("rule `{}` is shadowed", origin.name))
        .at(origin.place(), "this never fires");
    Some(rivals.dedup_by(|a, b| a.id() == b.id()).fold(message, |message, rival| {
        message.at(rival.place(), "this earlier rule matches first")
    }))
}
