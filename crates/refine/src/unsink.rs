//! Copies the start of a block back into the edges that lead to it, where a pass has merged accesses at
//! different addresses into one at a phi. This is trusted: each path runs the same instructions as before.

use itertools::Itertools;
use pebble_ir::draft::{Draft, DraftBlock};
use pebble_ir::{BlockId, Exit, Function, Instruction, Kind, Operand, Type};
use rustc_hash::FxHashMap;

/// Of the instructions that are copied, times the edges.
const MAX_COPIES: usize = 64;

/// For each block that starts with such accesses, how many instructions come after its phis up to them.
fn sunk(function: &Function) -> Vec<(BlockId, usize)> {
    let (all, users) = (&function.instructions, function.users());
    let is_plain = |index: &usize| match all[*index].kind {
        Kind::Op(..) => !all[*index].is_freeze(),
        Kind::Address(..) | Kind::Load(_) | Kind::Store(_) => true,
        _ => false,
    };
    let found = |(id, block): (usize, &pebble_ir::Block)| {
        let phis = function.phis(id).collect_vec();
        let is_bare = |phi: &usize| {
            all[*phi].constraints == Default::default() && all[*phi].unmodelled_flags.is_empty()
        };
        phis.iter().all(is_bare).then_some(())?;
        let edges = all[*phis.first()?].operands.len();
        let plain = block
            .instructions
            .clone()
            .skip(phis.len())
            .take_while(is_plain)
            .take(MAX_COPIES / edges)
            .collect_vec();
        let only_user = |index: usize| {
            users[index].iter().copied().exactly_one().ok().filter(|user| plain.contains(user))
        };
        let is_address = |index: usize| matches!(all[index].kind, Kind::Address(..));
        let end = |phi: &usize| {
            let user = only_user(*phi)?;
            let last = only_user(user)
                .filter(|_| is_address(user))
                .filter(|next| all[*next].kind.access().is_some())
                .unwrap_or(user);
            let is_accessed = all[last].kind.access().is_some()
                && [*phi, user]
                    .iter()
                    .any(|own| all[last].operands.last() == Some(&Operand::Instruction(*own)));
            is_accessed.then_some(last)
        };
        Some((id, phis.iter().filter_map(end).max()? + 1 - plain.first()?))
    };
    function
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| block.instructions.len() > 1)
        .filter_map(found)
        .collect()
}

/// Both in that form, if the target has more such blocks than the source.
pub fn unsunk(pair: [&Function; 2]) -> Option<[Function; 2]> {
    let [old, new] = pair.map(sunk);
    (new.len() > old.len()).then_some(())?;
    Some([(pair[0], old), (pair[1], new)].map(|(function, blocks)| {
        let mut draft = Draft::of(function);
        blocks.into_iter().for_each(|(block, count)| copy_back(&mut draft, block, count));
        drop_unused_phis(&mut draft);
        draft.finish(function)
    }))
}

fn copy_back(draft: &mut Draft, block: BlockId, count: usize) {
    let own = draft.blocks[block].instructions.clone();
    let (phis, rest) =
        own.split_at(own.iter().take_while(|index| draft.instructions[**index].is_phi()).count());
    let (moved, Kind::Phi(from)) = (&rest[..count], draft.instructions[phis[0]].kind.clone())
    else {
        return;
    };
    let (mut edges, mut results) = (Vec::new(), vec![Vec::new(); count]);
    for before in from.into_iter().unique() {
        let input = |phi: &usize| {
            let Instruction { kind: Kind::Phi(from), operands, .. } = &draft.instructions[*phi]
            else {
                return None;
            };
            Some((*phi, operands[from.iter().position(|own| *own == before)?].clone()))
        };
        let mut values: FxHashMap<usize, Operand> = phis.iter().filter_map(input).collect();
        let mut copies = Vec::new();
        for (index, result) in moved.iter().zip(&mut results) {
            let mut copy = draft.instructions[*index].clone();
            for operand in &mut copy.operands {
                *operand = operand
                    .as_instruction()
                    .and_then(|maker| values.get(&maker))
                    .unwrap_or(operand)
                    .clone();
            }
            copies.push(draft.push(copy));
            result.push(Operand::Instruction(copies[copies.len() - 1]));
            values.extend(result.last().map(|value| (*index, value.clone())));
        }
        edges.push(on_edge(draft, before, block, copies));
    }
    let mut kept = phis.to_vec();
    for (index, inputs) in moved.iter().zip(results) {
        let Instruction { name, ty, .. } = draft.instructions[*index].clone();
        kept.extend((ty != Type::Void).then_some(*index));
        draft.instructions[*index] = Instruction::new(name, ty, Kind::Phi(edges.clone()), inputs);
    }
    // A loop of one block has just got its copies at its end.
    draft.blocks[block].instructions.splice(..phis.len() + count, kept);
}

/// Gives the block that they stand in.
fn on_edge(draft: &mut Draft, from: BlockId, to: BlockId, instructions: Vec<usize>) -> BlockId {
    let (new, before) = (draft.blocks.len(), &mut draft.blocks[from]);
    if before.exit == Exit::Jump(to) {
        before.instructions.extend(instructions);
        return from;
    }
    before.exit.redirect(|next| if next == to { new } else { next });
    let (position, must_progress) = ([&before.position[..], &[to]].concat(), before.must_progress);
    draft.blocks.push(DraftBlock {
        name: String::new(),
        position,
        instructions,
        exit: Exit::Jump(to),
        must_progress,
    });
    draft.replace_predecessor(to, from, &[new]);
    new
}

fn drop_unused_phis(draft: &mut Draft) {
    let of_blocks = draft.blocks.iter().flat_map(|block| {
        let inner =
            block.instructions.iter().flat_map(|index| &draft.instructions[*index].operands);
        inner.chain(block.exit.operand())
    });
    let uses = of_blocks.filter_map(Operand::as_instruction).counts();
    for block in &mut draft.blocks {
        block
            .instructions
            .retain(|index| !draft.instructions[*index].is_phi() || uses.contains_key(index));
    }
}
