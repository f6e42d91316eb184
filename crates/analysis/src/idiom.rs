//! Where more is known because two uses of one value agree. That is so only if it is not `undef`.

use pebble_bits::Domain;
use pebble_ir::{Flag, Op};

use crate::definedness::is_defined;
use crate::{Class, Flow, Known, Seen};

/// An expression that uses its one input twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idiom {
    /// `x & -x`
    LowestBit,
    /// `x & (x - 1)`
    WithoutLowestBit,
    /// `mul nsw x, x`
    Square,
}

impl Idiom {
    /// Bounds the expression where `x` bounds its input.
    pub fn bounds<D: Domain>(self, d: &D, x: &Known<D::Word>) -> Known<D::Word> {
        let width = d.width(&x.ones);
        let (mut known, one) = (Known::nothing(d, width), d.number(width, 1));
        match self {
            Self::LowestBit => {
                known.zeros = d.not(&d.xor(&x.ones, &d.sub(&x.ones, &one)));
                known.unsigned.min = d.extend(&x.is_nonzero(d), width, false);
                known.is_sparse = d.bool(true);
            }
            Self::WithoutLowestBit => known.zeros = one,
            Self::Square => known.zeros = d.signed_min(width),
        }
        known
    }

    /// The idiom that `root` computes, and which of its two operands is the input.
    #[inline]
    pub(crate) fn at<C: Flow>(
        code: &C,
        root: &Seen<C::Value>,
        operands: &[Seen<C::Value>; 3],
    ) -> Option<(Self, usize)> {
        let of_and = |input: usize| {
            let (x, other) = (operands[input].value, &operands[1 - input]);
            let op = other.class.integer_op().filter(|op| matches!(op, Op::Add | Op::Sub))?;
            let [left, right, _] = code.operands(other);
            match op {
                Op::Sub if right.value == x && is_number(code, &left, 0) => Some(Self::LowestBit),
                Op::Add if left.value == x && is_number(code, &right, -1) => {
                    Some(Self::WithoutLowestBit)
                }
                _ => None,
            }
            .map(|idiom| (idiom, input))
        };
        let found = match root.class.integer_op()? {
            Op::And => of_and(0).or_else(|| of_and(1)),
            Op::Mul if operands[0].value == operands[1].value => {
                root.flags().contains(Flag::Nsw).then_some((Self::Square, 0))
            }
            _ => None,
        };
        found.filter(|(_, input)| is_defined(code, operands[*input].value, false))
    }
}

/// The comparison that is true of `arm` whenever a `select` on `condition` picks it, and its other operand.
pub(crate) fn guard<C: Flow>(
    code: &C,
    condition: &Seen<C::Value>,
    arm: &Seen<C::Value>,
    is_then: bool,
) -> Option<(Op, Seen<C::Value>)> {
    let written = condition.class.integer_op().filter(|op| op.is_comparison())?;
    let op = if is_then { written } else { written.inverse()? };
    let found = match code.operands(condition) {
        [left, right, _] if left.value == arm.value => (op, right),
        [left, right, _] if right.value == arm.value => (op.swapped()?, left),
        _ => return None,
    };
    is_defined(code, arm.value, false).then_some(found)
}

/// Whether one of the two is masked by some `m`, and the other by `~m`.
pub(crate) fn have_opposite_masks<C: Flow>(
    code: &C,
    a: &Seen<C::Value>,
    b: &Seen<C::Value>,
) -> bool {
    let masks = |value: &Seen<C::Value>| match value.class == Class::of(Op::And) {
        true => {
            let [left, right, _] = code.operands(value);
            [left, right, *value]
        }
        false => [*value; 3],
    };
    let inverts = |mask: &Seen<C::Value>, inverse: &Seen<C::Value>| {
        inverse.class == Class::of(Op::Xor) && {
            let [x, ones, _] = code.operands(inverse);
            x.value == mask.value && is_number(code, &ones, -1) && is_defined(code, x.value, false)
        }
    };
    let (of_a, of_b) = (masks(a), masks(b));
    of_a.iter().any(|a| of_b.iter().any(|b| inverts(a, b) || inverts(b, a)))
}

fn is_number<C: Flow>(code: &C, value: &Seen<C::Value>, number: i64) -> bool {
    value.class == Class::NUMBER && code.integer(value.value).to_i64() == Some(number)
}
