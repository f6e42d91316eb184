//! Where a pass seems to have changed a function, by the alignment. This steers searches, and proves nothing.

use itertools::Itertools;
use pebble_ir::{Block, Exit, Function, Instruction, Kind, Operand};
use rustc_hash::FxHashSet;

use crate::align::Alignment;

/// The indices of the source's instructions and exits that are gone or altered, or beside a new one.
pub fn changed_sites([source, target]: [&Function; 2], alignment: &Alignment) -> Vec<usize> {
    let entry = |function: &Function, block: usize| {
        function.instructions.len() + function.blocks.len() + block
    };
    let is_same_block = |(old, new): (usize, usize)| {
        alignment.source_of(entry(target, new)) == Some(entry(source, old))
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
            _ => exit_at(source, old).zip(exit_at(target, new)).is_some_and(|(old, new)| {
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
    for new in sites(target) {
        let twin = alignment.source_of(new).filter(|old| *old < entry(source, 0));
        kept.extend(twin.filter(|old| is_kept(*old, new)));
        beside_new.extend(twin.filter(|_| is_after_new));
        is_after_new = twin.is_none();
    }
    sites(source).filter(|old| !kept.contains(old)).chain(beside_new).unique().collect()
}

/// The instructions and exits, block after block.
pub fn sites(function: &Function) -> impl Iterator<Item = usize> {
    let blocks = function.blocks.iter().zip(function.instructions.len()..);
    blocks.flat_map(|(block, exit)| block.instructions.clone().chain([exit]))
}

pub fn exit_at(function: &Function, site: usize) -> Option<&Exit> {
    Some(&function.blocks.get(site.checked_sub(function.instructions.len())?)?.exit)
}

/// Of an instruction or an exit.
pub fn block_at(function: &Function, site: usize) -> usize {
    site.checked_sub(function.instructions.len()).unwrap_or_else(|| function.block_of(site))
}

/// By instruction, the instructions and exits that use it.
pub fn users(function: &Function) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); function.instructions.len()];
    for site in sites(function) {
        operands_at(function, site)
            .iter()
            .filter_map(Operand::as_instruction)
            .for_each(|used| users[used].push(site));
    }
    users
}

pub fn operands_at(function: &Function, site: usize) -> &[Operand] {
    match function.instructions.get(site) {
        Some(instruction) => &instruction.operands,
        None => exit_at(function, site).and_then(Exit::operand).map_or(&[], std::slice::from_ref),
    }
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
