//! Code that never runs, and stack memory that is never read. The control flow stays as it is.

use pebble_llvm::glance::PointerUse;
use pebble_llvm::views::View;
use pebble_llvm::{Block, Function, Instruction};
use smallvec::{SmallVec, smallvec};

use crate::driver::Edit;

/// Empties the blocks that constant conditions keep from running, and takes their inputs from phis.
pub fn blocks<'m>(function: Function<'m>, each: &mut dyn FnMut(Edit<'m>)) {
    let goes_to =
        |from: Block<'m>, to: Block<'m>| from.taken_successor().is_none_or(|taken| taken == to);
    let mut runs = vec![false; function.block_number_limit()];
    let mut pending = Vec::from_iter(function.blocks().next());
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut runs[block.number()], true) {
            match block.taken_successor() {
                Some(taken) => pending.push(taken),
                None => pending.extend(block.successors()),
            }
        }
    }
    let mut has_lost_edge = vec![false; runs.len()];
    for block in function.blocks() {
        if !runs[block.number()] {
            block
                .instructions()
                .filter(|instruction| instruction.is_removable())
                .map(Edit::Remove)
                .for_each(&mut *each);
        }
        if !runs[block.number()] || block.taken_successor().is_some() {
            block.successors().for_each(|next| has_lost_edge[next.number()] = true);
        }
    }
    for block in
        function.blocks().filter(|block| runs[block.number()] && has_lost_edge[block.number()])
    {
        let phis = block.instructions().map_while(|instruction| {
            if let View::Phi(phi) = instruction.view() { Some(phi) } else { None }
        });
        for phi in phis {
            for (index, (from, input)) in phi.incoming_blocks().zip(phi.operands()).enumerate() {
                let is_poison = input.as_constant().is_some_and(|constant| constant.is_poison());
                let is_taken = runs[from.number()] && goes_to(from, block);
                if !is_poison && !is_taken {
                    each(Edit::PoisonInput(*phi, index));
                }
            }
        }
    }
}

/// If nothing reads the object: all that is about it, users first.
pub fn writes_alone(alloca: Instruction<'_>) -> Option<impl Iterator<Item = Instruction<'_>>> {
    alloca.is_removable().then_some(())?;
    let (mut pointers, mut all): (SmallVec<[_; 4]>, SmallVec<[_; 8]>) =
        (smallvec![alloca], smallvec![alloca]);
    while let Some(pointer) = pointers.pop() {
        for user in pointer.users() {
            match user.use_of(*pointer) {
                PointerUse::Other => return None,
                PointerUse::Derives => pointers.push(user),
                PointerUse::OnlyWrites => {}
            }
            all.push(user);
        }
    }
    Some(all.into_iter().rev())
}
