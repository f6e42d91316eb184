//! Leads the exceptions of a callee that is put in place to the handler of its call. This is trusted.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::draft::{Draft, DraftBlock};
use pebble_ir::{BlockId, Call, Exit, Function, Instruction, Kind, Operand};

use super::splice::call_of;

/// Whether it is a pad that every exception enters, and that no search for a handler goes past.
fn takes_all(pad: &Instruction) -> bool {
    pad.kind == Kind::Landing
        || call_of(pad)
            .is_some_and(|call| call.signature.last().is_some_and(|last| last == Call::CATCHES_ALL))
}

fn pad_offset(draft: &Draft, block: BlockId) -> Option<usize> {
    draft.blocks[block].instructions.iter().position(|index| !draft.instructions[*index].is_phi())
}

/// Pads that pick their exceptions would have to be merged.
pub fn can_join(draft: &Draft, handler: BlockId, callee: &Function) -> bool {
    let outer = pad_offset(draft, handler)
        .map(|offset| &draft.instructions[draft.blocks[handler].instructions[offset]]);
    let outer = outer.filter(|outer| takes_all(outer));
    let fits = |pad: &Instruction| takes_all(pad) && outer.is_some_and(|outer| outer.ty == pad.ty);
    callee.blocks.iter().all(|block| match &block.exit {
        Exit::Invoke([_, own]) => {
            let mut instructions =
                callee.instructions[callee.blocks[*own].instructions.clone()].iter();
            instructions.find(|own| !own.is_phi()).is_some_and(fits)
        }
        Exit::Unwind(exception) => exception
            .as_ref()
            .zip(outer)
            .is_some_and(|(own, outer)| *callee.type_of(own) == outer.ty),
        _ => true,
    })
}

/// `body` has taken the place of the `invoke` that ended `home`.
pub fn join(draft: &mut Draft, body: Range<BlockId>, home: BlockId, handler: BlockId) {
    let resumed = |block: BlockId| match &draft.blocks[block].exit {
        Exit::Unwind(exception) => Some((block, exception.clone()?)),
        _ => None,
    };
    if let Some(offset) = pad_offset(draft, handler) {
        let (resumed, outer) = (
            body.clone().filter_map(resumed).collect_vec(),
            draft.instructions[draft.blocks[handler].instructions[offset]].clone(),
        );
        // A pad that only cleaned up now catches what the caller does.
        for index in body.clone().flat_map(|block| &draft.blocks[block].instructions) {
            let own = &mut draft.instructions[*index];
            if own.kind == Kind::Landing {
                (own.kind, own.operands) = (outer.kind.clone(), outer.operands.clone());
            }
        }
        if !resumed.is_empty() {
            enter_after_pad(draft, handler, offset, home, &resumed);
        }
    }
    let throwers = body.flat_map(|block| catch_in(draft, block, handler)).collect_vec();
    draft.replace_predecessor(handler, home, &throwers);
}

/// Splits `handler` after its pad. Each block in `resumed` goes on there, with its exception and with what the phis
/// take from `home`.
fn enter_after_pad(
    draft: &mut Draft,
    handler: BlockId,
    offset: usize,
    home: BlockId,
    resumed: &[(BlockId, Operand)],
) {
    let (mut rest, next) = (draft.blocks[handler].clone(), draft.blocks.len());
    let from = [handler].into_iter().chain(resumed.iter().map(|(block, _)| *block)).collect_vec();
    let head = rest.instructions[..=offset]
        .iter()
        .map(|index| {
            let own = draft.instructions[*index].clone();
            let of_home = match &own.kind {
                Kind::Phi(from) => from
                    .iter()
                    .position(|block| *block == home)
                    .map(|edge| own.operands[edge].clone()),
                _ => None,
            };
            let (ty, moved) = (own.ty.clone(), draft.push(own));
            let others =
                resumed.iter().map(|(_, exception)| of_home.as_ref().unwrap_or(exception).clone());
            let inputs = [Operand::Instruction(moved)].into_iter().chain(others).collect();
            draft.instructions[*index] = Instruction::new("", ty, Kind::Phi(from.clone()), inputs);
            moved
        })
        .collect();
    let own = &mut draft.blocks[handler];
    (own.instructions, own.must_progress) = (head, false);
    from.iter().for_each(|block| draft.blocks[*block].exit = Exit::Jump(next));
    rest.name += ".body";
    rest.position.push(1);
    draft.push_rest(handler, rest);
}

fn uncaught(block: &DraftBlock) -> &[usize] {
    &block.instructions
        [..block.instructions.len() - usize::from(matches!(block.exit, Exit::Invoke(_)))]
}

/// Makes an `invoke` of each call in `block` that may unwind, and gives the blocks that those end.
fn catch_in(draft: &mut Draft, mut block: BlockId, handler: BlockId) -> Vec<BlockId> {
    let mut throwers = Vec::new();
    loop {
        let may_unwind = |index: &usize| {
            call_of(&draft.instructions[*index]).is_some_and(|call| !call.promises.no_unwind)
        };
        let Some(offset) = uncaught(&draft.blocks[block]).iter().position(may_unwind) else {
            return throwers;
        };
        let (next, own) = (draft.blocks.len(), &mut draft.blocks[block]);
        let rest = DraftBlock {
            name: String::new(),
            position: [&own.position[..], &[1]].concat(),
            instructions: own.instructions.split_off(offset + 1),
            exit: std::mem::replace(&mut own.exit, Exit::Invoke([next, handler])),
            must_progress: std::mem::take(&mut own.must_progress),
        };
        draft.push_rest(block, rest);
        throwers.push(block);
        block = next;
    }
}

pub fn forbid(draft: &mut Draft, block: BlockId) {
    for index in uncaught(&draft.blocks[block]) {
        if let Kind::Call(call) = &mut draft.instructions[*index].kind
            && call.callee.is_operand()
            && !call.is_speculatable
        {
            Arc::make_mut(call).promises.no_unwind = true;
        }
    }
}
