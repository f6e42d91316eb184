//! Functions and their blocks.

use std::ops::Range;
use std::sync::Arc;

use crate::{Aside, Constraints, Instruction, Kind, Module, Operand, Promises, Type, Unmodelled};

/// An index into [`Function::blocks`].
pub type BlockId = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// As LLVM writes it, with its `@`. So are all other names, with their `%`.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub result_constraints: Constraints,
    /// LLVM's number for it; that of C is zero.
    pub calling_convention: u32,
    /// Those of the reachable blocks, block after block.
    pub instructions: Vec<Instruction>,
    /// The reachable ones in reverse postorder: only the edges that close a loop go backwards.
    pub blocks: Vec<Block>,
    /// Whether the text has blocks besides those.
    pub has_unreachable_blocks: bool,
    pub promises: Promises,
    /// Whether an object may lie at address zero of the default address space.
    pub is_null_valid: bool,
    /// Among the attributes of the function, its parameters and its result.
    pub unmodelled: Vec<Unmodelled>,
    pub module: Aside<Arc<Module>>,
    /// Whether no other module can put another body in its place.
    pub is_final: bool,
    /// Of each instruction, and then of each exit. Empty without debug information.
    pub lines: Aside<Vec<Option<Line>>>,
}

/// In the text that a function was compiled from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub file: Arc<str>,
    pub number: u32,
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub constraints: Constraints,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub name: String,
    /// Where the block stands in the text, among the reachable ones.
    pub position: usize,
    pub instructions: Range<usize>,
    pub exit: Exit,
    /// Its exit has `llvm.loop.mustprogress`.
    pub must_progress: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Return(Option<Operand>),
    Jump(BlockId),
    /// A conditional `br` too, with one case.
    Switch {
        value: Operand,
        cases: Vec<(pebble_bits::Bits, BlockId)>,
        default: BlockId,
    },
    /// The last instruction of the block is a call, which goes on at the second if it unwinds.
    Invoke([BlockId; 2]),
    /// `resume`. Without the exception, an opaque instruction before it has taken that.
    Unwind(Option<Operand>),
    Unreachable,
}

impl Exit {
    pub fn operand(&self) -> Option<&Operand> {
        match self {
            Self::Return(value) | Self::Unwind(value) => value.as_ref(),
            Self::Switch { value, .. } => Some(value),
            Self::Jump(_) | Self::Invoke(_) | Self::Unreachable => None,
        }
    }

    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(next) => vec![*next],
            Self::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Self::Invoke(both) => both.to_vec(),
            Self::Return(_) | Self::Unwind(_) | Self::Unreachable => Vec::new(),
        }
    }
}

impl Parameter {
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, constraints: Constraints::default() }
    }
}

impl Function {
    /// A function of one block that returns `result`.
    pub fn straight_line(
        name: &str,
        parameters: Vec<Parameter>,
        instructions: Vec<Instruction>,
        result: Operand,
    ) -> Self {
        let mut function = Self {
            name: name.to_owned(),
            parameters,
            result: Type::Void,
            result_constraints: Constraints::default(),
            blocks: vec![Block {
                name: "%entry".to_owned(),
                position: 0,
                instructions: 0..instructions.len(),
                exit: Exit::Return(Some(result.clone())),
                must_progress: false,
            }],
            instructions,
            calling_convention: 0,
            has_unreachable_blocks: false,
            unmodelled: Vec::new(),
            promises: Promises::default(),
            is_null_valid: false,
            module: Aside::default(),
            is_final: true,
            lines: Aside::default(),
        };
        function.result = function.type_of(&result).clone();
        function
    }

    pub fn type_of<'f>(&'f self, operand: &'f Operand) -> &'f Type {
        match operand {
            Operand::Parameter(index) => &self.parameters[*index].ty,
            Operand::Instruction(index) => &self.instructions[*index].ty,
            Operand::Constant(constant) => &constant.ty,
        }
    }

    /// By their indices.
    pub fn phis(&self, block: BlockId) -> std::ops::Range<usize> {
        let all = self.blocks[block].instructions.clone();
        let count = self.instructions[all.clone()].iter().take_while(|own| own.is_phi()).count();
        all.start..all.start + count
    }

    /// By block, each once.
    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            for next in block.exit.successors() {
                if predecessors[next].last() != Some(&id) {
                    predecessors[next].push(id);
                }
            }
        }
        predecessors
    }

    pub fn block_of(&self, instruction: usize) -> BlockId {
        self.blocks.partition_point(|block| block.instructions.end <= instruction)
    }

    /// What the phi at `index` takes when control comes from `predecessor`.
    pub fn incoming(&self, index: usize, predecessor: BlockId) -> &Operand {
        let instruction = &self.instructions[index];
        let Kind::Phi(blocks) = &instruction.kind else { unreachable!("not a phi") };
        &instruction.operands[blocks
            .iter()
            .position(|block| *block == predecessor)
            .expect("a phi covers each predecessor")]
    }

    /// The operands of every instruction and exit.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        let of_exits = self.blocks.iter().filter_map(|block| block.exit.operand());
        self.instructions.iter().flat_map(|instruction| &instruction.operands).chain(of_exits)
    }

    /// The types of the parameters, and then that of the result.
    pub fn signature_types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|parameter| &parameter.ty).chain([&self.result])
    }

    /// The types of the parameters, the result and every operand and instruction.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let values = self.instructions.iter().map(|instruction| &instruction.ty);
        self.signature_types()
            .chain(values)
            .chain(self.operands().map(|operand| self.type_of(operand)))
    }

    /// The operands of the instructions and what is returned, but not what a branch tests.
    pub fn data_operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let returned = self.blocks.iter_mut().filter_map(|block| match &mut block.exit {
            Exit::Return(value) => value.as_mut(),
            _ => None,
        });
        self.instructions
            .iter_mut()
            .flat_map(|instruction| &mut instruction.operands)
            .chain(returned)
    }

    pub fn has_same_signature(&self, other: &Self) -> bool {
        self.signature_types().eq(other.signature_types())
    }

    /// Makes it callable as `other` is, which has the same signature.
    pub fn adopt_abi(&mut self, other: &Self) {
        for (own, other) in self.parameters.iter_mut().zip(&other.parameters) {
            own.constraints.abi.clone_from(&other.constraints.abi);
        }
        self.result_constraints.abi.clone_from(&other.result_constraints.abi);
        self.calling_convention = other.calling_convention;
    }

    /// Why a caller of this function could not call `other`, which has the same signature.
    pub fn abi_difference(&self, other: &Self) -> Option<String> {
        let pairs = self.parameters.iter().zip(&other.parameters);
        let parameters =
            pairs.map(|(own, other)| (own.name.as_str(), &own.constraints, &other.constraints));
        let result = ("the result", &self.result_constraints, &other.result_constraints);
        let differing = parameters.chain([result]).find(|(_, own, other)| own.abi != other.abi);
        let text = |constraints: &Constraints| match constraints.abi.join(" ") {
            words if words.is_empty() => "plain".to_owned(),
            words => format!("`{words}`"),
        };
        match differing {
            Some((place, own, other)) => {
                Some(format!("a change of {place} from {} to {}", text(own), text(other)))
            }
            None => (self.calling_convention != other.calling_convention)
                .then(|| "a change of the calling convention".to_owned()),
        }
    }

    /// The first block at which a loop starts.
    pub fn first_loop(&self) -> Option<&Block> {
        let back_edges = self.blocks.iter().enumerate().flat_map(|(id, block)| {
            block.exit.successors().into_iter().filter(move |successor| *successor <= id)
        });
        back_edges.min().map(|head| &self.blocks[head])
    }
}
