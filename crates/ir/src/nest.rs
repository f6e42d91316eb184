//! A function's blocks, nested by the loops that they are in.

use crate::{Block, BlockId, Function, Kind, Operand};

/// The work grows with the depth times the size.
pub const MAX_DEPTH: usize = 100;

pub enum Item {
    Block(BlockId),
    Loop(Loop),
}

/// Blocks that all reach each other. Without the edges to its header, its items are in topological order.
pub struct Loop {
    pub header: BlockId,
    /// The header first.
    pub items: Vec<Item>,
    /// In ascending order, with those of inner loops.
    pub blocks: Vec<BlockId>,
    /// Whether control can enter elsewhere than at the header.
    pub has_side_entry: bool,
    /// Its instructions that are used outside of it.
    pub live_out: Vec<usize>,
}

impl Loop {
    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }
}

/// The loops among `items`, outer ones before their inner ones.
pub fn loops(items: &[Item]) -> Vec<&Loop> {
    let mut found = Vec::new();
    for item in items {
        if let Item::Loop(outer) = item {
            found.push(outer);
            found.extend(loops(&outer.items));
        }
    }
    found
}

impl Function {
    pub fn is_nested_too_deeply(&self) -> bool {
        let closes_loop =
            |(id, block): &(BlockId, &Block)| block.exit.successors().iter().any(|next| next <= id);
        let edges = self
            .blocks
            .iter()
            .enumerate()
            .filter(closes_loop)
            .map(|(_, block)| block.exit.successors().len());
        edges.sum::<usize>() > MAX_DEPTH && self.nest_within_limit().is_none()
    }

    /// For a function that is not nested too deeply.
    pub fn nest(&self) -> Vec<Item> {
        self.nest_within_limit().expect("it has not been refused")
    }

    fn nest_within_limit(&self) -> Option<Vec<Item>> {
        let blocks: Vec<_> = (0..self.blocks.len()).collect();
        if self.first_loop().is_none() {
            return Some(blocks.into_iter().map(Item::Block).collect());
        }
        let predecessors = self.predecessors();
        let mut user_blocks = vec![Vec::new(); self.instructions.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            let mut note = |operand: &Operand, at| {
                operand.as_instruction().into_iter().for_each(|index| user_blocks[index].push(at))
            };
            for instruction in &self.instructions[block.instructions.clone()] {
                for (index, operand) in instruction.operands.iter().enumerate() {
                    // A phi uses its operand at the end of the predecessor.
                    let at = if let Kind::Phi(from) = &instruction.kind { from[index] } else { id };
                    note(operand, at);
                }
            }
            block.exit.operand().into_iter().for_each(|operand| note(operand, id));
        }
        Nester { function: self, predecessors, user_blocks }.items(&blocks, None, 0)
    }
}

struct Nester<'f> {
    function: &'f Function,
    predecessors: Vec<Vec<BlockId>>,
    user_blocks: Vec<Vec<BlockId>>,
}

impl Nester<'_> {
    /// Kosaraju's second pass: in reverse postorder, a block's component is what reaches it and is not taken.
    fn items(
        &self,
        blocks: &[BlockId],
        header: Option<BlockId>,
        depth: usize,
    ) -> Option<Vec<Item>> {
        (depth <= MAX_DEPTH).then_some(())?;
        let mut is_taken = vec![false; blocks.len()];
        let mut items = Vec::new();
        for (index, &first) in blocks.iter().enumerate() {
            if std::mem::replace(&mut is_taken[index], true) {
                continue;
            }
            let (mut members, mut visited) = (vec![first], usize::from(header == Some(first)));
            while let Some(&member) = members.get(visited) {
                visited += 1;
                let inside = self.predecessors[member]
                    .iter()
                    .filter_map(|from| blocks.binary_search(from).ok());
                members.extend(
                    inside
                        .filter(|at| !std::mem::replace(&mut is_taken[*at], true))
                        .map(|at| blocks[at]),
                );
            }
            let repeats = members.len() > 1
                || (header != Some(first) && self.predecessors[first].contains(&first));
            members.sort_unstable();
            items.push(if repeats {
                Item::Loop(self.of_members(members, depth + 1)?)
            } else {
                Item::Block(first)
            });
        }
        Some(items)
    }

    fn of_members(&self, blocks: Vec<BlockId>, depth: usize) -> Option<Loop> {
        let is_outside = |block: &BlockId| blocks.binary_search(block).is_err();
        let instructions =
            blocks.iter().flat_map(|block| self.function.blocks[*block].instructions.clone());
        Some(Loop {
            header: blocks[0],
            items: self.items(&blocks, Some(blocks[0]), depth)?,
            has_side_entry: blocks[1..]
                .iter()
                .any(|block| self.predecessors[*block].iter().any(is_outside)),
            live_out: instructions
                .filter(|index| self.user_blocks[*index].iter().any(is_outside))
                .collect(),
            blocks,
        })
    }
}
