//! Cuts a function into regions: sets of blocks with one head and no cycle.

use itertools::Itertools;
use pebble_ir::{BlockId, Function};

#[derive(Clone, Copy, PartialEq)]
pub enum Cuts {
    /// The smallest proofs, for a pass that keeps the control flow.
    EveryBlock,
    /// At loop heads, and where paths from different regions meet.
    LoopHeads,
}

/// Regions are numbered so that, as a guess, a number means the same place in both functions.
pub struct Regions {
    /// The blocks of each region in reverse postorder, so its head first.
    pub blocks: Vec<Vec<BlockId>>,
    pub of_block: Vec<usize>,
    /// For each region, those with an edge to its head.
    pub predecessors: Vec<Vec<usize>>,
}

impl Regions {
    pub fn new(function: &Function, cuts: Cuts) -> Self {
        let count = function.blocks.len();
        let mut before = vec![Vec::new(); count];
        for (id, block) in function.blocks.iter().enumerate() {
            block.exit.successors().into_iter().unique().for_each(|next| before[next].push(id));
        }
        let mut head_of: Vec<BlockId> = Vec::with_capacity(count);
        for (id, predecessors) in before.iter().enumerate() {
            let shared_head = predecessors
                .iter()
                .map(|block| head_of.get(*block).copied())
                .all_equal_value()
                .ok()
                .flatten();
            head_of.push(shared_head.filter(|_| cuts == Cuts::LoopHeads).unwrap_or(id));
        }
        let heads = head_of
            .iter()
            .copied()
            .unique()
            .sorted_by_key(|head| function.blocks[*head].position)
            .collect_vec();
        let mut of_block = vec![0; count];
        heads.iter().enumerate().for_each(|(region, head)| of_block[*head] = region);
        let mut blocks = vec![Vec::new(); heads.len()];
        for (id, head) in head_of.into_iter().enumerate() {
            of_block[id] = of_block[head];
            blocks[of_block[id]].push(id);
        }
        let predecessors = heads
            .iter()
            .map(|head| before[*head].iter().map(|block| of_block[*block]).unique().collect())
            .collect();
        Self { blocks, of_block, predecessors }
    }

    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    pub fn head(&self, region: usize) -> BlockId {
        self.blocks[region][0]
    }

    /// In reverse postorder of their heads.
    pub fn in_order(&self) -> Vec<usize> {
        (0..self.count()).sorted_by_key(|region| self.head(*region)).collect()
    }
}
