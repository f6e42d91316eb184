//! A function's blocks and exits.

use std::sync::Arc;

use pebble_analysis::Facts;
use pebble_bits::Bits;
use pebble_ir::{Block, BlockId, Effect, Exit, Function, Instruction, Kind, Opaque, Operand, Type};
use pebble_llvm::Opcode::{LLVMBr, LLVMRet, LLVMSwitch, LLVMUnreachable};
use pebble_llvm::views::View;
use pebble_llvm::{Describer, Ir, Value};
use rustc_hash::FxHashMap;

use crate::operand::Target;
use crate::{attributes, names};

pub struct Lifter<'m> {
    pub target: Target,
    pub describer: Describer,
    pub ir: Ir<'m>,
    pub facts: Facts<Value<'m>>,
    /// Parameters and instructions from the start, and constants once they are met.
    operands: FxHashMap<Value<'m>, Operand>,
    pub names: FxHashMap<Value<'m>, String>,
    /// By LLVM's block number; `None` for unreachable blocks.
    block_ids: Vec<Option<BlockId>>,
}

pub fn lift(source: pebble_llvm::Function<'_>, name: String, mut target: Target) -> Function {
    target.is_null_valid = source.has_attribute("null_pointer_is_valid");
    let order = source.reachable_blocks();
    let mut lifter = Lifter {
        target,
        describer: Describer::default(),
        ir: Ir::of(source),
        facts: Facts::default(),
        operands: source.parameters().zip((0..).map(Operand::Parameter)).collect(),
        names: local_names(source),
        block_ids: vec![None; source.block_number_limit()],
    };
    // Phis use instructions further on, so all are numbered first.
    let mut count = 0;
    for (id, block) in order.iter().enumerate() {
        lifter.block_ids[block.number()] = Some(id);
        for instruction in
            block.instructions().filter(|instruction| !is_modelled_exit(*instruction))
        {
            lifter.operands.insert(*instruction, Operand::Instruction(count));
            count += 1;
        }
        count +=
            usize::from(block.instructions().last().is_some_and(|exit| !is_modelled_exit(exit)));
    }
    let mut instructions = Vec::with_capacity(count);
    let mut blocks: Vec<Block> =
        order.iter().map(|block| lifter.block(*block, &mut instructions)).collect();
    for (position, id) in source.blocks().filter_map(|block| lifter.block_id(block)).enumerate() {
        blocks[id].position = position;
    }
    let mut function = Function {
        name,
        parameters: Vec::new(),
        result: target.ty(source.result_type()),
        result_constraints: Default::default(),
        instructions,
        calling_convention: source.calling_convention(),
        has_unreachable_blocks: source.blocks().count() > blocks.len(),
        blocks,
        unmodelled: Vec::new(),
        promises: Vec::new(),
    };
    lifter.signature(source, &mut function);
    function
}

fn local_names(function: pebble_llvm::Function<'_>) -> FxHashMap<Value<'_>, String> {
    let in_blocks = function.blocks().flat_map(|block| {
        std::iter::once(block.value()).chain(block.instructions().map(|instruction| *instruction))
    });
    let has_result =
        |value: &Value<'_>| value.ty().kind() != pebble_llvm::TypeKind::LLVMVoidTypeKind;
    let mut unnamed = 0..;
    function
        .parameters()
        .chain(in_blocks)
        .filter(has_result)
        .map(|value| (value, names::written('%', value, &mut unnamed)))
        .collect()
}

fn is_modelled_exit(instruction: pebble_llvm::Instruction<'_>) -> bool {
    match instruction.opcode() {
        LLVMSwitch => instruction
            .operand(0)
            .ty()
            .integer_width()
            .is_some_and(|width| width <= Type::MAX_WIDTH),
        opcode => matches!(opcode, LLVMRet | LLVMBr | LLVMUnreachable),
    }
}

impl<'m> Lifter<'m> {
    pub fn block_id(&self, block: pebble_llvm::Block<'m>) -> Option<BlockId> {
        self.block_ids[block.number()]
    }

    pub fn operand(&mut self, value: Value<'m>) -> Operand {
        let lift = || Operand::Constant(Arc::new(self.target.constant(value, &mut self.describer)));
        self.operands.entry(value).or_insert_with(lift).clone()
    }

    fn block(
        &mut self,
        source: pebble_llvm::Block<'m>,
        instructions: &mut Vec<Instruction>,
    ) -> Block {
        let start = instructions.len();
        let successors: Vec<BlockId> =
            source.successors().filter_map(|block| self.block_id(block)).collect();
        let mut exit = None;
        let mut promises = Vec::new();
        for instruction in source.instructions() {
            if is_modelled_exit(instruction) {
                promises = attributes::of_metadata(
                    self.describer.metadata(instruction),
                    &Type::Void,
                    &mut Default::default(),
                );
                exit = Some(self.exit(instruction, &successors));
            } else {
                instructions.push(self.instruction(instruction));
            }
        }
        let exit = exit.unwrap_or_else(|| opaque_exit(&successors, instructions));
        let name = self.names.remove(&source.value()).unwrap_or_default();
        Block { name, position: 0, instructions: start..instructions.len(), exit, promises }
    }

    fn exit(&mut self, source: pebble_llvm::Instruction<'m>, successors: &[BlockId]) -> Exit {
        match (source.opcode(), source.view(), successors) {
            (LLVMRet, ..) => {
                Exit::Return(source.operands().next().map(|value| self.operand(value)))
            }
            (LLVMBr, _, &[next]) => Exit::Jump(next),
            (LLVMBr, _, &[then, default]) => Exit::Switch {
                value: self.operand(source.operand(0)),
                cases: vec![(Bits::bool(true), then)],
                default,
            },
            (_, View::Switch(switch), &[default, ref targets @ ..]) => {
                let cases = switch
                    .case_values()
                    .zip(targets)
                    .filter_map(|(value, target)| Some((value.integer()?, *target)));
                Exit::Switch {
                    value: self.operand(source.operand(0)),
                    cases: cases.collect(),
                    default,
                }
            }
            _ => Exit::Unreachable,
        }
    }
}

/// After an opaque terminator such as `invoke`, a second opaque instruction says which way it went.
fn opaque_exit(successors: &[BlockId], instructions: &mut Vec<Instruction>) -> Exit {
    let opaque = Opaque {
        name: "the choice of a successor".to_owned(),
        key: ["successor".to_owned()].into(),
        effect: Effect::Any,
    };
    let mut choice =
        Instruction::new("%successor", Type::Int(32), Kind::Opaque(opaque), Vec::new());
    choice.constraints.noundef = true;
    instructions.push(choice);
    let Some((&default, others)) = successors.split_first() else { return Exit::Unreachable };
    let cases = (1..).zip(others).map(|(index, target)| (Bits::new(32, index), *target)).collect();
    Exit::Switch { value: Operand::Instruction(instructions.len() - 1), cases, default }
}
