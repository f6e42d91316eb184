//! What helps beside a verdict. Each function takes a pair that [`super::refusal`] lets through.

use itertools::Itertools;
use pebble_ir::{Flag, Flags, Function, Kind};
use pebble_solver as solver;
use pebble_solver::Budget;

use super::query::Query;
use super::refines;
use crate::Reason;

/// Advice is not worth more than this for each question that it asks.
const WORK_PER_QUESTION: u64 = 100 * Budget::WORK_PER_MILLISECOND;

/// Whether every input makes the source poison or undefined behavior, so that any target refines it.
pub fn is_source_vacuous(source: &Function, budget: &Budget) -> bool {
    budget.share(WORK_PER_QUESTION, |part| {
        Query::new(source, source, part)
            .is_ok_and(|query| solver::refutes(&query.graph, query.source_is_proper, part))
    })
}

fn flags_of(function: &mut Function, index: usize) -> &mut Flags {
    match &mut function.instructions[index].kind {
        Kind::Op(_, flags) => flags,
        _ => unreachable!("only operations have flags"),
    }
}

/// Each flag that an instruction of `function` may carry, and whether it does.
fn possible_flags(function: &Function) -> impl Iterator<Item = (usize, Flag, bool)> {
    let operations = function
        .instructions
        .iter()
        .enumerate()
        .filter_map(|(index, instruction)| Some((index, instruction.op()?)));
    operations.flat_map(|(index, (op, flags))| {
        op.flags().iter().map(move |flag| (index, flag, flags.contains(flag)))
    })
}

/// A flag or attribute of the target without which it refines the source, as "`nsw` from %sum".
pub fn mending_drop(
    source: &Function,
    target: &Function,
    reason: Reason,
    budget: &Budget,
) -> Option<String> {
    // Flags only make poison, which turns into a wrong value only through a `freeze`.
    let freezes = target.instructions.iter().any(|instruction| instruction.is_freeze());
    if reason == Reason::Value && !freezes {
        return None;
    }
    let without_flag =
        possible_flags(target).filter(|(_, _, is_set)| *is_set).map(|(index, flag, _)| {
            let mut mended = target.clone();
            flags_of(&mut mended, index).remove(flag);
            (format!("`{flag}` from {}", target.instructions[index].name), mended)
        });
    let without_range = target
        .instructions
        .iter()
        .positions(|instruction| !instruction.constraints.ranges.is_empty())
        .map(|index| {
            let mut mended = target.clone();
            mended.instructions[index].constraints.ranges.clear();
            (format!("`range` from {}", target.instructions[index].name), mended)
        });
    let mut attempts = without_flag.chain(without_range).take_while(|_| !budget.is_exhausted());
    attempts
        .find(|(_, mended)| {
            budget.share(WORK_PER_QUESTION, |part| refines(source, mended, part)) == Ok(true)
        })
        .map(|(advice, _)| advice)
}

/// The target with as many flags as it is shown to bear, its own first. `None` if even without
/// flags it is not shown to refine the source.
pub fn with_most_flags(source: &Function, target: &Function, budget: &Budget) -> Option<Function> {
    let mut flagged = target.clone();
    possible_flags(target).for_each(|(index, _, _)| flags_of(&mut flagged, index).clear());
    refines(source, &flagged, budget).ok()?.then_some(())?;
    for (index, flag, _) in possible_flags(target).sorted_by_key(|(_, _, is_set)| !is_set) {
        flags_of(&mut flagged, index).insert(flag);
        if budget.share(10 * WORK_PER_QUESTION, |part| refines(source, &flagged, part)) != Ok(true)
        {
            flags_of(&mut flagged, index).remove(flag);
        }
    }
    Some(flagged)
}
