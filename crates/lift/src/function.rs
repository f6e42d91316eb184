//! A function: its signature, its blocks and their exits.

use std::sync::Arc;

use pebble_analysis::Facts;
use pebble_bits::Bits;
use pebble_ir::{
    Aside, Bearing, Block, BlockId, Call, Constraints, Exit, Function, Instruction, Kind, Line,
    Module, Operand, Parameter, Promises, Type, Unmodelled,
};
use pebble_llvm::Opcode::{LLVMBr, LLVMInvoke, LLVMResume, LLVMRet, LLVMSwitch, LLVMUnreachable};
use pebble_llvm::views::View;
use pebble_llvm::{Instruction as Source, Ir, Place, Reading, TypeKind, Value};
use rustc_hash::FxHashMap;

use crate::float::Environment;
use crate::module::Lifter;
use crate::names;

pub struct Body<'l, 'm> {
    pub lifter: &'l mut Lifter<'m>,
    pub ir: Ir<'m>,
    pub facts: Facts<Value<'m>>,
    pub names: FxHashMap<Value<'m>, String>,
    /// It may go on in another thread, so that even an instruction on no memory depends on its place.
    pub is_coroutine: bool,
    /// Functions may have the names of the C library and do something else.
    pub is_freestanding: bool,
    /// `None` if it is not the default one.
    pub environment: Option<Environment>,
    /// The scopes and their domains, by their first appearance.
    pub scope_numbers: FxHashMap<pebble_llvm::Node<'m>, u32>,
    operands: FxHashMap<Value<'m>, Operand>,
    /// By LLVM's block number; `None` for unreachable blocks.
    block_ids: Vec<Option<BlockId>>,
    unmodelled: Vec<Unmodelled>,
}

pub fn lift<'m>(
    lifter: &mut Lifter<'m>,
    source: pebble_llvm::Function<'m>,
    module: &Arc<Module>,
) -> Function {
    lifter.describer.enter(source);
    let order = source.reachable_blocks();
    let strings = source
        .attributes(Place::Function)
        .into_iter()
        .filter(|attribute| attribute.kind().is_empty());
    let strings: Vec<_> = strings.map(|attribute| lifter.describer.attribute(attribute)).collect();
    let mut body = Body {
        is_freestanding: strings.iter().any(|text| text.starts_with("\"no-builtin")),
        environment: (!source.has_attribute("strictfp")).then(|| Environment::new(&strings)),
        lifter,
        ir: Ir::of(source, Reading::INTEGERS),
        facts: Facts::default(),
        names: local_names(source),
        is_coroutine: source.has_attribute("presplitcoroutine"),
        operands: source.parameters().zip((0..).map(Operand::Parameter)).collect(),
        block_ids: vec![None; source.block_number_limit()],
        scope_numbers: FxHashMap::default(),
        unmodelled: Vec::new(),
    };
    // Phis use instructions further on, so all are numbered first.
    let mut count = 0;
    for (id, block) in order.iter().enumerate() {
        body.block_ids[block.number()] = Some(id);
        for instruction in block.instructions().filter(|instruction| !is_plain_exit(*instruction)) {
            body.operands.insert(*instruction, Operand::Instruction(count));
            count += 1;
        }
        count += usize::from(block.instructions().last().is_some_and(has_opaque_successors));
    }
    let mut instructions = Vec::with_capacity(count);
    let mut blocks: Vec<Block> =
        order.iter().map(|block| body.block(*block, &mut instructions)).collect();
    for (position, id) in source.blocks().filter_map(|block| body.block_id(block)).enumerate() {
        blocks[id].position = position;
    }
    let mut promises = Promises { effects: source.effects(), ..Promises::default() };
    let left = body.lifter.promise(&mut promises, source.attributes(Place::Function));
    body.unmodelled.extend(left);
    let variadic = Unmodelled::new("a variable argument list", Bearing::OnCode);
    body.unmodelled.extend(source.is_variadic().then_some(variadic));
    for (what, data) in
        ["personality", "prefix", "prologue"].into_iter().zip(source.attached_constants())
    {
        let text = data.map(|data| format!("the {what} `{}`", body.lifter.describer.operand(data)));
        // A personality can only be dropped with the last landing pad.
        let bearing = if what == "personality" { Bearing::OnCalls } else { Bearing::OnCode };
        body.unmodelled.extend(text.map(|text| Unmodelled::new(text, bearing)));
    }
    let result = body.lifter.ty(source.result_type());
    let result_constraints = body.constraints(source, Place::Result, &result);
    let parameter = |(index, value): (usize, Value<'m>)| {
        let ty = body.lifter.ty(value.ty());
        let constraints = body.constraints(source, Place::Parameter(index), &ty);
        Parameter { name: body.names.remove(&value).unwrap_or_default(), ty, constraints }
    };
    Function {
        parameters: source.parameters().enumerate().map(parameter).collect(),
        name: body.lifter.global_names[&source.value()].to_string(),
        result,
        result_constraints,
        calling_convention: source.calling_convention(),
        instructions,
        has_unreachable_blocks: source.blocks().count() > blocks.len(),
        blocks,
        promises,
        is_null_valid: source.has_attribute("null_pointer_is_valid"),
        unmodelled: body.unmodelled,
        module: Aside(module.clone()),
        is_final: source.value().as_global().is_some_and(|global| global.facts().is_exact),
        lines: Aside(lines(&order)),
    }
}

fn lines<'m>(order: &[pebble_llvm::Block<'m>]) -> Vec<Option<Line>> {
    let mut files = FxHashMap::<&[u8], Arc<str>>::default();
    let exits = order.iter().filter_map(|block| block.terminator());
    let inner = order.iter().flat_map(|block| block.instructions()).flat_map(|instruction| {
        // An opaque exit becomes two instructions.
        let is_doubled = instruction.block().and_then(|block| block.terminator())
            == Some(instruction)
            && has_opaque_successors(instruction);
        std::iter::repeat_n(
            instruction,
            usize::from(!is_plain_exit(instruction)) + usize::from(is_doubled),
        )
    });
    let line = |instruction: Source<'m>| {
        let (file, number) = instruction.source_line()?;
        let file = files.entry(file).or_insert_with(|| String::from_utf8_lossy(file).into());
        Some(Line { file: file.clone(), number })
    };
    let all: Vec<_> = inner.chain(exits).map(line).collect();
    if files.is_empty() { Vec::new() } else { all }
}

fn local_names(function: pebble_llvm::Function<'_>) -> FxHashMap<Value<'_>, String> {
    let in_blocks = (function.blocks()).flat_map(|block| {
        std::iter::once(block.value()).chain(block.instructions().map(|instruction| *instruction))
    });
    let named = function
        .parameters()
        .chain(in_blocks)
        .filter(|value| value.ty().kind() != TypeKind::LLVMVoidTypeKind);
    let mut unnamed = 0..;
    named.map(|value| (value, names::written('%', value, &mut unnamed))).collect()
}

/// An exit that is no instruction besides.
fn is_plain_exit(instruction: Source<'_>) -> bool {
    match instruction.opcode() {
        LLVMSwitch => instruction
            .operand(0)
            .ty()
            .integer_width()
            .is_some_and(|width| width <= Type::MAX_WIDTH),
        LLVMResume => instruction.operand(0).ty().is_exception(),
        opcode => matches!(opcode, LLVMRet | LLVMBr | LLVMUnreachable),
    }
}

fn has_opaque_successors(exit: Source<'_>) -> bool {
    !is_plain_exit(exit) && !matches!(exit.opcode(), LLVMInvoke | LLVMResume)
}

impl<'m> Body<'_, 'm> {
    pub fn block_id(&self, block: pebble_llvm::Block<'m>) -> Option<BlockId> {
        self.block_ids[block.number()]
    }

    pub fn operand(&mut self, value: Value<'m>) -> Operand {
        self.operands
            .get(&value)
            .cloned()
            .unwrap_or_else(|| Operand::Constant(self.lifter.constant(value)))
    }

    pub fn note_unknown(&mut self, text: String) {
        self.unmodelled.push(Unmodelled::new(text, Bearing::Unknown));
    }

    fn constraints(
        &mut self,
        source: pebble_llvm::Function<'m>,
        place: Place,
        ty: &Type,
    ) -> Constraints {
        let mut constraints = Constraints::default();
        let left = self.lifter.constrain(&mut constraints, source.attributes(place), ty, place);
        self.unmodelled.extend(left);
        constraints
    }

    fn block(
        &mut self,
        source: pebble_llvm::Block<'m>,
        instructions: &mut Vec<Instruction>,
    ) -> Block {
        let start = instructions.len();
        let successors: Vec<BlockId> =
            source.successors().filter_map(|block| self.block_id(block)).collect();
        let (mut last, mut must_progress) = (None, false);
        for instruction in source.instructions() {
            last = Some(instruction);
            if !is_plain_exit(instruction) {
                instructions.push(self.instruction(instruction));
            }
        }
        if let Some(last) = last {
            let found = self.lifter.attachments(last, &Type::Void, &mut Constraints::default());
            must_progress = found.must_progress;
            // Any other exit is an instruction too, which has taken them.
            let others = found.others.iter().filter(|_| is_plain_exit(last));
            others.for_each(|text| self.note_unknown(format!("the metadata `{text}`")));
        }
        let exit =
            last.map_or(Exit::Unreachable, |last| self.exit(last, &successors, instructions));
        let name = self.names.remove(&source.value()).unwrap_or_default();
        Block { name, position: 0, instructions: start..instructions.len(), exit, must_progress }
    }

    fn exit(
        &mut self,
        source: Source<'m>,
        successors: &[BlockId],
        instructions: &mut Vec<Instruction>,
    ) -> Exit {
        match (source.opcode(), source.view(), successors) {
            _ if has_opaque_successors(source) => opaque_exit(successors, instructions),
            (LLVMRet, ..) => {
                Exit::Return(source.operands().next().map(|value| self.operand(value)))
            }
            (LLVMResume, ..) => {
                Exit::Unwind(is_plain_exit(source).then(|| self.operand(source.operand(0))))
            }
            (LLVMInvoke, _, &[normal, unwind]) => Exit::Invoke([normal, unwind]),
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

/// After an opaque terminator such as `indirectbr`, a second opaque instruction says which way it went.
fn opaque_exit(successors: &[BlockId], instructions: &mut Vec<Instruction>) -> Exit {
    let signature = vec![format!("one of {} successors", successors.len())];
    let call = Call::opaque("the choice of a successor".to_owned(), signature, Promises::default());
    let mut choice =
        Instruction::new("%successor", Type::Int(32), Kind::Call(call.into()), Vec::new());
    (choice.constraints.noundef, choice.text.0) = (true, "the way that it takes".to_owned());
    instructions.push(choice);
    let Some((&default, others)) = successors.split_first() else { return Exit::Unwind(None) };
    let cases = (1..).zip(others).map(|(index, target)| (Bits::new(32, index), *target)).collect();
    Exit::Switch { value: Operand::Instruction(instructions.len() - 1), cases, default }
}
