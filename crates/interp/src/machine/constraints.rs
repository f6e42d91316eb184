//! The meaning of attributes and metadata on a value.

use pebble_bits::{Bits, Domain};
use pebble_ir::{Constraints, pointer};

use super::{Value, memory};

/// The value as its user sees it, and when the promise makes it undefined behavior.
#[inline]
pub fn constrain<D: Domain>(
    d: &D,
    mut value: Value<D::Word>,
    promise: &Constraints,
) -> (Value<D::Word>, Option<D::Word>) {
    for intervals in &promise.ranges {
        for scalar in &mut value {
            let contains = |[low, high]: &[Bits; 2]| {
                let [low, high] = [low, high].map(|end| d.constant(end.clone()));
                d.ult(&d.sub(&scalar.bits, &low), &d.sub(&high, &low))
            };
            *scalar = scalar.poisoned_if(d, &d.not(&d.any(intervals.iter().map(contains))));
        }
    }
    if promise.nonnull || promise.align.is_some() {
        let address = &value[pointer::ADDRESS];
        let is_null = d.and(&d.bool(promise.nonnull), &d.is_zero(&address.bits));
        let broken = d.or(&is_null, &memory::is_misaligned(d, address, promise.align.unwrap_or(1)));
        value.iter_mut().for_each(|scalar| *scalar = scalar.poisoned_if(d, &broken));
    }
    let mut undefined =
        promise.noundef.then(|| d.any(value.iter().map(|scalar| scalar.poison.clone())));
    if promise.dereferenceable > 0 {
        let is_dangling = d.is_zero(&value[pointer::ACCESS].bits);
        let outside = d.or(&is_dangling, &memory::is_outside(d, &value, promise.dereferenceable));
        undefined = Some(
            d.any(undefined.into_iter().chain([outside, value[pointer::ADDRESS].poison.clone()])),
        );
    }
    if promise.denied_access != 0 {
        let access = &mut value[pointer::ACCESS].bits;
        *access = d.and(access, &d.like(access, !promise.denied_access as i64));
    }
    (value, undefined)
}
