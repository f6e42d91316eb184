//! Where a pass seems to have changed a function, by the alignment. This steers searches, and proves nothing.

use itertools::Itertools;
use pebble_ir::{Block, Exit, Function, Instruction, Kind, Operand};
use rustc_hash::FxHashSet;

use crate::align::Alignment;

/// The indices of the source's instructions and exits that are gone or altered, or beside a new one.
pub fn changed_sites([source, target]: [&Function; 2], alignment: &Alignment) -> Vec<usize> {
    let is_same_block = |(old, new): (usize, usize)| {
        alignment.source_of(target.entry_site(new)) == Some(source.entry_site(old))
    };
    let is_same_value = |(old, new): (&Operand, &Operand)| match new {
        Operand::Instruction(index) => {
            alignment.source_of(*index).is_some_and(|twin| *old == Operand::Instruction(twin))
        }
        _ => old == new,
    };
    let is_kept =
        |old: usize, new: usize| match (source.instructions.get(old), target.instructions.get(new))
        {
            (Some(old), Some(new)) => {
                let is_same_kind = match (&old.kind, &new.kind) {
                    (Kind::Phi(from), Kind::Phi(own)) => {
                        from.iter().copied().zip(own.iter().copied()).all(is_same_block)
                    }
                    (old, new) => old == new,
                };
                is_same_kind
                    && (&old.constraints, &old.operand_constraints, old.operands.len())
                        == (&new.constraints, &new.operand_constraints, new.operands.len())
                    && old.operands.iter().zip(&new.operands).all(is_same_value)
            }
            _ => source.exit_at(old).zip(target.exit_at(new)).is_some_and(|(old, new)| {
                let cases = |exit: &'_ Exit| match exit {
                    Exit::Switch { cases, .. } => {
                        cases.iter().map(|(case, _)| case.clone()).collect()
                    }
                    _ => Vec::new(),
                };
                cases(old) == cases(new)
                    && old.operand().into_iter().zip(new.operand()).all(is_same_value)
                    && old.successors().into_iter().zip(new.successors()).all(is_same_block)
            }),
        };
    let (mut kept, mut beside_new, mut is_after_new) = (FxHashSet::default(), Vec::new(), false);
    for new in target.sites() {
        let twin = alignment.source_of(new).filter(|old| *old < source.entry_site(0));
        kept.extend(twin.filter(|old| is_kept(*old, new)));
        beside_new.extend(twin.filter(|_| is_after_new));
        is_after_new = twin.is_none();
    }
    source.sites().filter(|old| !kept.contains(old)).chain(beside_new).unique().collect()
}

/// Whether the instructions that have a `key` stand in other blocks, or in another order.
pub fn have_moved<'f, K: PartialEq>(
    pair: [&'f Function; 2],
    key: impl Fn(&'f Function, &'f Instruction) -> Option<K>,
) -> bool {
    let [old, new] = pair.map(|function| {
        let blocks = function.blocks.iter().sorted_by_key(|block| block.position);
        let keys = |block: &Block| {
            function.instructions[block.instructions.clone()]
                .iter()
                .filter_map(|own| key(function, own))
                .collect_vec()
        };
        blocks.map(keys).collect_vec()
    });
    old.iter().chain(&new).any(|keys| !keys.is_empty()) && old != new
}
