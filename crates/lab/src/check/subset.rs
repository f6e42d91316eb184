//! The part of LLVM IR that the lab's tools take.

use pebble_ir::{Exit, Function, Kind, Type};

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

/// One block of scalar integer instructions, at most 64 bits wide, without calls.
pub fn require_subset(function: &Function) -> Result<(), Refusal> {
    let instruction = function.instructions.iter().find(|instruction| match instruction.kind {
        Kind::Op(op, _) => op.is_call(),
        _ => true,
    });
    let ty = function.types().find(|ty| !matches!(ty, Type::Int(..=MAX_WIDTH)));
    let what = match function.blocks.as_slice() {
        _ if function.has_unreachable_blocks => Some("more than one block".to_owned()),
        [block] if matches!(block.exit, Exit::Return(_)) => (function.first_unmodelled())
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
