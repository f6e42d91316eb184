//! The part of LLVM IR that the lab's tools take.

use pebble_ir::{Bearing, Content, Exit, Function, Instruction, Kind, Operand, Type};

const MAX_WIDTH: u32 = 64;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("@src and @tgt must have the same signature")]
    Signatures,
    #[error("{function}: {what} is not supported")]
    Unsupported { function: String, what: String },
    #[error(
        "the input space has {bits:.2} bits, over the limit of {limit} (poison counts, unless an argument is noundef)"
    )]
    Inputs { bits: f64, limit: u32 },
    #[error("{function}: the freezes have {bits} bits, over the limit of {limit}")]
    Freezes { function: String, bits: u32, limit: u32 },
}

/// What has no meaning in the lab's specification.
fn beyond_integers(function: &Function) -> Option<String> {
    let of_type = |ty: &Type| {
        matches!(ty.lane(), Type::Float(_) | Type::Opaque(_)).then(|| format!("the type `{ty}`"))
    };
    let of_operand = |operand: &Operand| match operand.content()? {
        Content::Undef => Some("`undef`".to_owned()),
        Content::Expression(_) | Content::Opaque(_) | Content::Global(_) => {
            Some(format!("the constant `{}`", function.operand_text(operand)))
        }
        _ => None,
    };
    let of_instruction = |instruction: &Instruction| {
        let text = &instruction.text.0;
        let name = match (&instruction.kind, text.split_once('@')) {
            (Kind::Call(call), _) => call.name.clone(),
            (Kind::Float(_), Some((_, callee))) => {
                format!("a call of @{}", callee.split('(').next()?)
            }
            (Kind::Float(_), None) => format!("the instruction `{}`", text.split(' ').next()?),
            _ => return instruction.operands.iter().find_map(of_operand),
        };
        let mut types = instruction
            .operands
            .iter()
            .map(|operand| function.type_of(operand))
            .chain([&instruction.ty]);
        Some(types.find_map(of_type).map_or(name.clone(), |ty| format!("{name} with {ty}")))
    };
    let returned = function.parameters.iter().position(|parameter| parameter.constraints.returned);
    (function.instructions.iter().find_map(of_instruction))
        .or_else(|| function.types().find_map(of_type))
        .or_else(|| function.operands().find_map(of_operand))
        .or_else(|| {
            function.promises.no_return.then(|| "the function attribute `noreturn`".to_owned())
        })
        .or_else(|| {
            returned.map(|index| format!("the attribute `returned` on parameter {}", index + 1))
        })
        .or_else(|| {
            function
                .unmodelled
                .iter()
                .find(|attribute| !matches!(attribute.bearing, Bearing::OnCalls | Bearing::OnCode))
                .map(|attribute| attribute.text.to_string())
        })
}

/// One block of scalar integer instructions, at most 64 bits wide, without calls.
pub fn require_subset(function: &Function) -> Result<(), Refusal> {
    let instruction = function.instructions.iter().find(|instruction| match instruction.kind {
        Kind::Op(op, _) => op.is_call(),
        _ => true,
    });
    let ty = function.types().find(|ty| !matches!(ty, Type::Int(..=MAX_WIDTH)));
    let what = match function.blocks.as_slice() {
        _ if function.has_unreachable_blocks => Some("more than one block".to_owned()),
        [block] if matches!(block.exit, Exit::Return(_)) => beyond_integers(function)
            .or_else(|| {
                instruction.map(|instruction| {
                    format!("the instruction `{}`", function.instruction_text(instruction))
                })
            })
            .or_else(|| ty.map(|ty| format!("the type `{ty}`"))),
        [block] => Some(format!("the instruction `{}`", function.exit_text(&block.exit))),
        _ => Some("more than one block".to_owned()),
    };
    what.map_or(Ok(()), |what| Err(Refusal::Unsupported { function: function.name.clone(), what }))
}

pub(super) fn freeze_widths(function: &Function) -> impl Iterator<Item = u32> {
    let freezes = function.instructions.iter().filter(|instruction| instruction.is_freeze());
    freezes.filter_map(|freeze| freeze.ty.width())
}
