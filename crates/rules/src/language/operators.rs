//! The operations that are written between their operands.

use pebble_ir::Op;

/// From the loosest to the tightest, as in C. Comparisons and `>>` are unsigned.
pub const LEVELS: [&[(&str, Op)]; 7] = [
    &[("|", Op::Or), ("||", Op::Or)],
    &[("^", Op::Xor)],
    &[("&", Op::And), ("&&", Op::And)],
    &[
        ("==", Op::Eq),
        ("!=", Op::Ne),
        ("<", Op::Ult),
        ("<=", Op::Ule),
        (">", Op::Ugt),
        (">=", Op::Uge),
    ],
    &[("<<", Op::Shl), (">>", Op::LShr)],
    &[("+", Op::Add), ("-", Op::Sub)],
    &[("*", Op::Mul)],
];

pub(super) fn infix_op(operator: &str) -> Op {
    LEVELS
        .iter()
        .copied()
        .flatten()
        .find(|(text, _)| *text == operator)
        .expect("the parser has found it there")
        .1
}

/// Its sign and its level, if it has one.
pub fn infix(op: Op) -> Option<(&'static str, usize)> {
    LEVELS
        .iter()
        .enumerate()
        .find_map(|(level, own)| Some((own.iter().find(|(_, known)| *known == op)?.0, level)))
}
