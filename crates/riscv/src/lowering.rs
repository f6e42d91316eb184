//! The intrinsics whose meaning depends on the target, as the plain instructions that they are on RV64. This is trusted.

use pebble_bits::Bits;
use pebble_ir::draft::Draft;
use pebble_ir::{
    Access, AddressStep, Allocation, Function, Instruction, Kind, Operand, Parameter, Type, Wrap,
};

use crate::abi::{Place, Signature};

const START: &str = "llvm.va_start.";
const COPY: &str = "llvm.va_copy.";
const END: &str = "llvm.va_end.";
const RELATIVE: &str = "llvm.load.relative.";

pub struct Lowered {
    pub function: Function,
    pub signature: Signature,
    /// Where its first instruction, an `alloca`, has to lie: the variable arguments in registers are saved right below the others.
    pub save_area: Option<i64>,
}

struct Writer<'w> {
    draft: &'w mut Draft,
    made: Vec<usize>,
}

impl Writer<'_> {
    fn add(&mut self, ty: Type, kind: Kind, operands: Vec<Operand>) -> Operand {
        self.made.push(self.draft.push(Instruction::new("%lowered", ty, kind, operands)));
        Operand::Instruction(self.made[self.made.len() - 1])
    }

    fn moved(&mut self, ty: &Type, pointer: &Operand, bytes: Operand) -> Operand {
        self.add(ty.clone(), offset(), vec![pointer.clone(), bytes])
    }
}

fn offset() -> Kind {
    Kind::Address(vec![AddressStep::Scaled(1)], Wrap::default())
}

fn access() -> Access {
    Access { align: 1, ..Access::default() }
}

/// `None` if it has no such intrinsic.
pub fn lowered(function: &Function, signature: &Signature, float_bits: u32) -> Option<Lowered> {
    let is_lowered = |own: &&Instruction| {
        [START, COPY, END, RELATIVE].iter().any(|stem| own.calls_intrinsic(stem))
    };
    let pointer =
        function.type_of(&function.instructions.iter().find(is_lowered)?.operands[0]).clone();
    let (mut function, mut draft) = (function.clone(), Draft::of(function));
    let (mut writer, mut save_area, mut area) =
        (Writer { draft: &mut draft, made: Vec::new() }, None, None);
    if function.instructions.iter().any(|own| own.calls_intrinsic(START)) {
        (function.calling_convention == 0).then_some(())?;
        let is_integer =
            |own: &&crate::abi::Piece| matches!(own.place, Place::Register(own) if !own.is_float());
        let free = 8 - signature.arguments.iter().flatten().filter(is_integer).count() as u64;
        (free == 0 || signature.stack_bytes == 0).then_some(())?;
        let allocation = Allocation {
            bytes: 8 * free,
            align: 8,
            is_on_heap: false,
            is_zeroed: false,
            starts_dead: false,
        };
        let start = writer.add(pointer.clone(), Kind::Allocate(allocation), Vec::new());
        for index in 0..free {
            let place = writer.moved(&pointer, &start, Operand::integer(Bits::new(64, 8 * index)));
            writer.add(
                Type::Void,
                Kind::Store(access()),
                vec![Operand::Parameter(function.parameters.len()), place],
            );
            function.parameters.push(Parameter::new("%variable", Type::Int(64)));
        }
        (save_area, area) = (Some(signature.stack_bytes - 8 * free as i64), Some(start));
    }
    for (id, block) in function.blocks.iter().enumerate() {
        for index in block.instructions.clone() {
            let (own, operands) =
                (&function.instructions[index], &function.instructions[index].operands);
            let plain = if own.calls_intrinsic(START) {
                Some((Kind::Store(access()), vec![area.clone()?, operands[0].clone()]))
            } else if own.calls_intrinsic(COPY) {
                let next =
                    writer.add(pointer.clone(), Kind::Load(access()), vec![operands[1].clone()]);
                Some((Kind::Store(access()), vec![next, operands[0].clone()]))
            } else if own.calls_intrinsic(END) {
                Some((Kind::Assume, Vec::new()))
            } else if own.calls_intrinsic(RELATIVE) {
                let entry = writer.moved(&pointer, &operands[0], operands[1].clone());
                let distance = writer.add(Type::Int(32), Kind::Load(access()), vec![entry]);
                // The result points into another object.
                let start = writer.add(
                    Type::Int(64),
                    Kind::PointerToInt { exposes: true },
                    vec![operands[0].clone()],
                );
                let start = writer.add(pointer.clone(), Kind::IntToPointer, vec![start]);
                Some((offset(), vec![start, distance]))
            } else {
                None
            };
            if let Some((kind, operands)) = plain {
                writer.draft.instructions[index] =
                    Instruction::new(&own.name, own.ty.clone(), kind, operands);
            }
            writer.made.push(index);
        }
        writer.draft.blocks[id].instructions = std::mem::take(&mut writer.made);
    }
    let function = draft.finish(&function);
    Some(Lowered {
        signature: Signature::of_function(&function, float_bits).ok()?,
        function,
        save_area,
    })
}
