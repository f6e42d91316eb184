//! Works out from examples, without the solver, which constant a last instruction needs.

use pebble_bits::{low_mask, sign_extend};
use pebble_ir::Op;

use super::program::quick_value;

/// Whether two values may become two results by one operation with any constant, or with none.
#[inline]
pub fn may_finish_alone([a, b]: [u64; 2], [g, h]: [u64; 2], width: u32) -> bool {
    let is_zero = |value: u64| value & low_mask(width) == 0;
    let is_affine = is_zero(a.wrapping_sub(b).wrapping_sub(g.wrapping_sub(h)))
        | is_zero(a.wrapping_sub(b).wrapping_add(g.wrapping_sub(h)))
        | (a ^ b == g ^ h);
    let is_masked = (g & !a | h & !b == 0) | (a & !g | b & !h == 0);
    let is_scaled = is_zero(a.wrapping_mul(h).wrapping_sub(b.wrapping_mul(g)))
        | is_zero(a.wrapping_mul(a).wrapping_sub(g));
    // Clamped, made positive, counted, or used as a shift amount.
    let is_other = (a == g)
        | (b == h)
        | (g == h)
        | is_zero(a.wrapping_add(g))
        | (g.max(h) <= width.into())
        | (a.max(b) < width.into());
    let is_shifted = |op: Op| {
        right_shift(op, &[(a, g)], width)
            .is_some_and(|amount| quick_value(op, [a, amount, 0], width, width) == Some(g))
    };
    is_affine | is_masked | is_scaled | is_other || is_shifted(Op::LShr) || is_shifted(Op::AShr)
}

/// The least amount that leaves no value with more significant bits than its result.
#[inline]
fn right_shift(op: Op, observed: &[(u64, u64)], width: u32) -> Option<u64> {
    let magnitude = |value: u64| {
        if op == Op::AShr && sign_extend(value, width) < 0 {
            !value & low_mask(width)
        } else {
            value
        }
    };
    observed
        .iter()
        .map(|(value, result)| {
            u64::from(
                magnitude(*result)
                    .leading_zeros()
                    .saturating_sub(magnitude(*value).leading_zeros()),
            )
        })
        .max()
}

/// The constant with which `op` takes each observed value to its result, if there is one.
pub fn solve(op: Op, is_value_first: bool, observed: &[(u64, u64)], width: u32) -> Option<u64> {
    let ((value, result), results) = (observed[0], || observed.iter().map(|pair| pair.1));
    let key = |value: &u64| {
        if matches!(op, Op::Slt | Op::SMin | Op::SMax) {
            i128::from(sign_extend(*value, width))
        } else {
            i128::from(*value)
        }
    };
    let values_giving =
        |wanted: u64| observed.iter().filter(move |pair| pair.1 == wanted).map(|pair| pair.0);
    let constant = match op {
        Op::Add => result.wrapping_sub(value),
        Op::Sub if !is_value_first => result.wrapping_add(value),
        Op::Xor => result ^ value,
        Op::And => results().fold(0, |any, result| any | result),
        Op::Or => results().fold(u64::MAX, |all, result| all & result),
        Op::Mul => {
            let (value, result) = *observed.iter().min_by_key(|pair| pair.0.trailing_zeros())?;
            let odd = value.checked_shr(value.trailing_zeros())?;
            // Newton's iteration doubles the correct bits of an inverse modulo 2^64.
            let inverse = (0..6).fold(odd, |inverse, _| {
                inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)))
            });
            (result >> value.trailing_zeros()).wrapping_mul(inverse)
        }
        Op::Shl if is_value_first => observed
            .iter()
            .map(|(value, result)| {
                result.trailing_zeros().min(width).saturating_sub(value.trailing_zeros())
            })
            .max()?
            .into(),
        Op::LShr | Op::AShr if is_value_first => right_shift(op, observed, width)?,
        Op::Shl | Op::LShr | Op::AShr => {
            let (amount, result) =
                *observed.iter().min_by_key(|pair| pair.0).filter(|pair| pair.0 < width.into())?;
            if op == Op::Shl { result >> amount } else { result << amount }
        }
        Op::UMin | Op::SMin => results().max_by_key(key)?,
        Op::UMax | Op::SMax => results().min_by_key(key)?,
        Op::Eq | Op::Ne => values_giving((op == Op::Eq).into()).next()?,
        Op::Ult | Op::Slt if is_value_first => values_giving(1).max_by_key(key)?.wrapping_add(1),
        Op::Ult | Op::Slt => values_giving(1).min_by_key(key)?.wrapping_sub(1),
        _ => return None,
    };
    Some(constant & low_mask(width))
}
