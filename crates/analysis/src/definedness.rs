//! Whether a value is never `undef`, or never poison either.

use smallvec::{SmallVec, smallvec};

use crate::{Definedness, Flow};

/// A question looks at no more operands than this.
const MAX_OPERANDS: usize = 48;

/// A cycle of values that cannot make `undef` or poison has only what comes into it.
pub fn is_defined<C: Flow>(code: &C, value: C::Value, nor_poison: bool) -> bool {
    let mut reached: SmallVec<[C::Value; 16]> = smallvec![value];
    let (mut examined, mut operands) = (0, 0);
    while let Some(&next) = reached.get(examined) {
        examined += 1;
        match code.definedness(next, nor_poison) {
            Definedness::Certain => continue,
            Definedness::Unknown => return false,
            Definedness::IfOperandsAre => {}
        }
        for operand in code.all_operands(next) {
            operands += 1;
            if operands > MAX_OPERANDS {
                return false;
            }
            if !reached.contains(&operand) {
                reached.push(operand);
            }
        }
    }
    true
}
