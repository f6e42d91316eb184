//! Cuts a function into regions: sets of blocks with one head and no cycle.

use itertools::Itertools;
use pebble_interp::ir::{BlockId, Function};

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

    /// Each region's immediate dominator, by the method of Cooper, Harvey and Kennedy. The entry's is itself.
    pub fn dominators(&self) -> Vec<usize> {
        let (mut above, order) = (vec![None; self.count()], self.in_order());
        above[0] = Some(0);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &region in &order[1..] {
                let common = |mut a: usize, mut b: usize| {
                    while a != b {
                        let lower = if self.head(a) > self.head(b) { &mut a } else { &mut b };
                        *lower = above[*lower].unwrap_or(0);
                    }
                    a
                };
                let found = self.predecessors[region]
                    .iter()
                    .copied()
                    .filter(|before| above[*before].is_some())
                    .reduce(common);
                has_changed |= std::mem::replace(&mut above[region], found) != found;
            }
        }
        above.into_iter().map(|region| region.unwrap_or(0)).collect()
    }
}
