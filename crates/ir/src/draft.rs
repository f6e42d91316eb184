//! A function in a form that is easy to edit: blocks and instructions in any order.

use itertools::Itertools;

use crate::{Block, BlockId, Exit, Function, Instruction, Kind, Operand};

pub struct Draft {
    /// Operands refer to these. Those in no block do not count.
    pub instructions: Vec<Instruction>,
    /// The entry first.
    pub blocks: Vec<DraftBlock>,
}

#[derive(Clone)]
pub struct DraftBlock {
    pub name: String,
    /// The blocks stand in the text in this order.
    pub position: Vec<usize>,
    pub instructions: Vec<usize>,
    pub exit: Exit,
    pub must_progress: bool,
}

impl Exit {
    pub fn operand_mut(&mut self) -> Option<&mut Operand> {
        match self {
            Self::Return(value) | Self::Unwind(value) => value.as_mut(),
            Self::Switch { value, .. } => Some(value),
            Self::Jump(_) | Self::Invoke(_) | Self::Unreachable => None,
        }
    }

    pub fn redirect(&mut self, to: impl Fn(BlockId) -> BlockId) {
        match self {
            Self::Jump(next) => *next = to(*next),
            Self::Switch { cases, default, .. } => {
                cases.iter_mut().for_each(|(_, next)| *next = to(*next));
                *default = to(*default);
            }
            Self::Invoke(both) => *both = both.map(to),
            Self::Return(_) | Self::Unwind(_) | Self::Unreachable => {}
        }
    }
}

impl Draft {
    pub fn of(function: &Function) -> Self {
        let block = |block: &Block| DraftBlock {
            name: block.name.clone(),
            position: vec![block.position],
            instructions: block.instructions.clone().collect(),
            exit: block.exit.clone(),
            must_progress: block.must_progress,
        };
        Self {
            instructions: function.instructions.clone(),
            blocks: function.blocks.iter().map(block).collect(),
        }
    }

    pub fn push(&mut self, instruction: Instruction) -> usize {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    /// Adds what was the end of `block`, from which its successors are now reached.
    pub fn push_rest(&mut self, block: BlockId, rest: DraftBlock) {
        let (id, successors) = (self.blocks.len(), rest.exit.successors());
        self.blocks.push(rest);
        successors
            .into_iter()
            .unique()
            .for_each(|next| self.replace_predecessor(next, block, &[id]));
    }

    /// Gives each phi of `block` its inputs from `old` on the edges from `new` instead.
    pub fn replace_predecessor(&mut self, block: BlockId, old: BlockId, new: &[BlockId]) {
        for index in &self.blocks[block].instructions {
            let Instruction { kind: Kind::Phi(from), operands, .. } =
                &mut self.instructions[*index]
            else {
                break;
            };
            let edges = from.iter().zip(&*operands).flat_map(|(from, input)| {
                let now = if *from == old { new } else { std::slice::from_ref(from) };
                now.iter().map(|from| (*from, input.clone()))
            });
            (*from, *operands) = edges.unzip();
        }
    }

    /// In the order in which LLVM's functions are read.
    fn reverse_postorder(&self) -> Vec<BlockId> {
        let successors = |block: BlockId| {
            let mut all = self.blocks[block].exit.successors();
            // LLVM lists the default of a `switch` first.
            if all.len() > 2 {
                all.rotate_right(1);
            }
            all
        };
        let (mut seen, mut order) = (vec![false; self.blocks.len()], Vec::new());
        let mut path = vec![(0, successors(0))];
        seen[0] = true;
        while let Some((block, left)) = path.last_mut() {
            match left.pop() {
                Some(next) if !std::mem::replace(&mut seen[next], true) => {
                    path.push((next, successors(next)))
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// With the signature and the attributes of `like`. What cannot be reached is left out.
    pub fn finish(&self, like: &Function) -> Function {
        let order = self.reverse_postorder();
        let (mut ids, mut indices) =
            (vec![None; self.blocks.len()], vec![0; self.instructions.len()]);
        order.iter().enumerate().for_each(|(id, block)| ids[*block] = Some(id));
        let kept = || order.iter().flat_map(|block| &self.blocks[*block].instructions);
        kept().enumerate().for_each(|(new, old)| indices[*old] = new);
        let renumber = |operand: &mut Operand| {
            if let Operand::Instruction(index) = operand {
                *index = indices[*index];
            }
        };
        let instruction = |index: &usize| {
            let mut own = self.instructions[*index].clone();
            if let Kind::Phi(from) = &mut own.kind {
                let edges = from.iter().zip(own.operands);
                (*from, own.operands) =
                    edges.filter_map(|(from, input)| Some((ids[*from]?, input))).unzip();
            }
            own.operands.iter_mut().for_each(renumber);
            own
        };
        let (mut blocks, mut start) = (Vec::new(), 0);
        for DraftBlock { name, instructions, exit, must_progress, .. } in
            order.iter().map(|block| self.blocks[*block].clone())
        {
            let (instructions, mut exit) = (start..start + instructions.len(), exit);
            start = instructions.end;
            exit.redirect(|next| ids[next].expect("it can be reached"));
            exit.operand_mut().into_iter().for_each(renumber);
            blocks.push(Block { name, position: 0, instructions, exit, must_progress });
        }
        let in_text = (0..order.len()).sorted_by_key(|id| &self.blocks[order[*id]].position);
        in_text.enumerate().for_each(|(position, id)| blocks[id].position = position);
        Function {
            instructions: kept().map(instruction).collect(),
            blocks,
            lines: Default::default(),
            ..like.clone()
        }
    }
}
