//! Which blocks dominate which. LLVM's tree takes several times as long to build as all rules take to run.

use crate::{Block, Function};

const UNREACHED: u32 = u32::MAX;

pub struct Dominators {
    /// By block number: its place in a preorder of the tree, and the size of its subtree.
    spans: Vec<[u32; 2]>,
}

impl Dominators {
    /// After Cooper, Harvey and Kennedy. Blocks go by their place in reverse postorder.
    pub fn of(function: Function<'_>, blocks: &[Block<'_>]) -> Self {
        let mut place = vec![UNREACHED; function.block_number_limit()];
        blocks.iter().zip(0..).for_each(|(block, index)| place[block.number()] = index);
        let mut edges = Vec::with_capacity(2 * blocks.len());
        for (block, from) in blocks.iter().zip(0u32..) {
            edges.extend(block.successors().map(|next| (from, place[next.number()])));
        }
        // The latest predecessor first, so that one walk up the tree serves all edges into a block.
        edges.sort_unstable_by_key(|&(from, to)| (u64::from(to) << 32) | u64::from(!from));
        let mut parent = vec![UNREACHED; blocks.len()];
        parent.first_mut().into_iter().for_each(|entry| *entry = 0);
        for round in 0.. {
            let mut is_settled = true;
            for &(from, to) in &edges {
                let former = parent[to as usize];
                if round == 0 && from >= to {
                    is_settled = false;
                    continue;
                }
                let (mut a, mut b) = (from, if former == UNREACHED { from } else { former });
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = parent[*later as usize];
                }
                parent[to as usize] = a;
                is_settled &= a == former || round == 0;
            }
            if is_settled {
                break;
            }
        }
        let mut sizes = vec![1; blocks.len()];
        (1..blocks.len()).rev().for_each(|index| sizes[parent[index] as usize] += sizes[index]);
        let (mut spans, mut free) = (vec![[UNREACHED, 0]; place.len()], vec![1; blocks.len()]);
        for (index, block) in blocks.iter().enumerate() {
            let start = if index == 0 { 0 } else { free[parent[index] as usize] };
            if index > 0 {
                free[parent[index] as usize] += sizes[index];
            }
            (free[index], spans[block.number()]) = (start + 1, [start, sizes[index]]);
        }
        Self { spans }
    }

    /// False if either cannot be reached.
    pub fn dominates(&self, above: Block<'_>, below: Block<'_>) -> bool {
        let ([start, size], [place, _]) = (self.spans[above.number()], self.spans[below.number()]);
        place.wrapping_sub(start) < size
    }
}
