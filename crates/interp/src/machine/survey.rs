//! What has to be known of a function before it is executed.

use pebble_ir::{Content, Function, Kind, Operand, Type};

use crate::memory::pieces;

const MAX_GRAIN: u64 = 8;

/// What in `function` is over a limit, with the function's name.
pub fn refusal(function: &Function) -> Option<String> {
    let ty = function.types().find(|ty| ty.scalar_count() > Type::MAX_LANES.into())?;
    Some(format!(
        "{}: a value of type `{ty}`, over the limit of {} elements",
        function.name,
        Type::MAX_LANES
    ))
}

/// The most bytes that a cell can have for these functions.
pub fn grain(pair: [&Function; 2]) -> u64 {
    // All that a power of two has to divide.
    let mut multiples = MAX_GRAIN;
    for function in pair {
        for instruction in &function.instructions {
            let operands = &instruction.operands;
            let align = |index: usize| {
                instruction
                    .operand_constraints
                    .get(index)
                    .and_then(|constraints| constraints.align)
                    .unwrap_or(1)
            };
            let length = || operands[2].as_integer().map_or(1, |length| length.low_word());
            let of_type = |ty: &Type| {
                let lane_bytes = |ty: &Type| {
                    if ty.lane_bits().is_multiple_of(8) { ty.lane().bytes() } else { 1 }
                };
                pieces(ty)
                    .into_iter()
                    .fold(ty.bytes(), |all, (offset, _, ty)| all | offset | lane_bytes(ty))
            };
            multiples |= match &instruction.kind {
                Kind::Load(access) => access.align | of_type(&instruction.ty),
                Kind::Store(access) => access.align | of_type(function.type_of(&operands[0])),
                Kind::Copy { access, .. } => (access.gaps(length()).iter())
                    .fold(align(0) | align(1) | length(), |all, gap| all | gap.start | gap.end),
                Kind::Fill(_) => align(0) | length(),
                Kind::CompareBytes { .. } => 1,
                // Objects are compared in whole cells.
                Kind::Allocate(allocation) => {
                    let bytes = operands.iter().fold(allocation.bytes, |bytes, factor| {
                        bytes
                            .wrapping_mul(factor.as_integer().map_or(1, |factor| factor.low_word()))
                    });
                    if allocation.is_on_heap { bytes } else { bytes | allocation.align }
                }
                _ => instruction
                    .operand_constraints
                    .iter()
                    .any(|constraints| constraints.byval.is_some())
                    .into(),
            };
        }
        let is_plain = |operand: &Operand| match operand.content() {
            Some(Content::Global(name)) => function
                .module
                .0
                .globals
                .get(name)
                .is_none_or(|global| !global.is_constant || global.initializer.is_none()),
            Some(Content::Parts(_)) => {
                function.type_of(operand).scalars().iter().all(|ty| ty.space().is_none())
            }
            content => !matches!(content, Some(Content::Expression(_))),
        };
        multiples |= u64::from(!function.operands().all(is_plain));
    }
    1 << multiples.trailing_zeros()
}

/// Such as an `alloca` or an allocator that is opaque, pointers in a scalable vector, and immutable memory.
pub(super) fn has_unseen_objects(function: &Function) -> bool {
    let gives_one = |own: &pebble_ir::Instruction| match &own.kind {
        Kind::Call(call) => {
            own.constraints.noalias
                || (call.callee != pebble_ir::Callee::Unknown
                    && call.callee != pebble_ir::Callee::Defined
                    && own.ty.space().is_some())
        }
        kind => kind.access().is_some_and(|access| !access.claims.is_empty()),
    };
    function.instructions.iter().any(gives_one)
        || function.parameters.iter().any(|own| matches!(own.ty, Type::Opaque(_)))
}

pub(super) fn exception_type(function: &Function) -> Option<&Type> {
    let pad = function.instructions.iter().find(|own| own.kind == Kind::Landing);
    let resumed = || {
        function.blocks.iter().find_map(|block| match &block.exit {
            pebble_ir::Exit::Unwind(exception) => Some(function.type_of(exception.as_ref()?)),
            _ => None,
        })
    };
    pad.map(|pad| &pad.ty).or_else(resumed)
}
