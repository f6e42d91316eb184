//! The functions that a code generator calls of its own accord.

use pebble_ir::{Instruction, Kind, Op};

/// What the compiler's runtime library does for a machine without the M extension.
pub const RUNTIME: [(&str, Op); 5] = [
    ("@__muldi3", Op::Mul),
    ("@__udivdi3", Op::UDiv),
    ("@__divdi3", Op::SDiv),
    ("@__umoddi3", Op::URem),
    ("@__moddi3", Op::SRem),
];

/// The functions of the C library that an instruction may be a call of.
pub fn names(instruction: &Instruction) -> &'static [&'static str] {
    match instruction.kind {
        Kind::Copy { may_overlap: false, .. } => &["@memcpy"],
        Kind::Copy { .. } => &["@memmove"],
        Kind::Fill(_) => &["@memset"],
        Kind::CompareBytes { orders: true, .. } => &["@memcmp"],
        Kind::CompareBytes { .. } => &["@bcmp", "@memcmp"],
        Kind::Allocate(own) if own.is_zeroed => &["@calloc"],
        Kind::Allocate(_) => &["@malloc"],
        Kind::Free => &["@free"],
        _ => &[],
    }
}
