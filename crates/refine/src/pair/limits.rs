//! What the checker refuses at once.

use pebble_ir::{Function, Kind, Type};

/// A vector instruction counts once for each lane.
const MAX_OPERATIONS: usize = 100_000;
/// Each byte is compared with each other one.
const MAX_BYTES_ACCESSED: u32 = 512;

/// What in `function` is not supported or over a limit, with the function's name.
pub fn refusal(function: &Function) -> Option<String> {
    let lanes = |ty: &Type| ty.lanes().unwrap_or(1) as usize;
    let (mut operations, mut bytes) = (0, 0);
    for instruction in &function.instructions {
        let types = || {
            instruction
                .operands
                .iter()
                .map(|operand| function.type_of(operand))
                .chain([&instruction.ty])
        };
        let widest = types().map(lanes).max().unwrap_or(1);
        operations += widest
            * if matches!(instruction.kind, Kind::Phi(_)) { instruction.operands.len() } else { 1 };
        if matches!(instruction.kind, Kind::Load { .. } | Kind::Store { .. }) {
            bytes += types().filter_map(|ty| ty.bytes()).sum::<u32>();
        }
    }
    let has_alloca = function
        .instructions
        .iter()
        .any(|instruction| matches!(instruction.kind, Kind::Alloca { .. }));
    let what = (function.first_unmodelled())
        .or_else(|| {
            has_alloca
                .then(|| "the instruction `alloca`, which `opt -passes=sroa` may remove".to_owned())
        })
        .or_else(|| function.first_loop().map(|head| format!("the loop at {}", head.name)))
        .or_else(|| {
            (operations > MAX_OPERATIONS)
                .then(|| format!("{operations} operations, over the limit of {MAX_OPERATIONS}"))
        })
        .or_else(|| {
            (bytes > MAX_BYTES_ACCESSED).then(|| {
                format!("{bytes} bytes of loads and stores, over the limit of {MAX_BYTES_ACCESSED}")
            })
        })?;
    Some(format!("{}: {what}", function.name))
}

/// The [`refusal`] of either function, or a difference in how they are called.
pub fn pair_refusal(source: &Function, target: &Function) -> Option<String> {
    let in_abi = || Some(format!("{}: {}", target.name, source.abi_difference(target)?));
    refusal(source).or_else(|| refusal(target)).or_else(in_abi)
}
