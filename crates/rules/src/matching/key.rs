//! A filter in front of the tree's tests: a value can pass a test only if their keys share a bit.

use pebble_analysis::{Class, Seen};
use pebble_bits::low_mask;
use pebble_ir::Op;

pub type Key = u64;

/// Operations share bits when there are more of them.
const OPERATION_BITS: u32 = 61;
const ZERO: Key = 1 << 61;
const ONE_OR_ALL_ONES: Key = 1 << 62;
const OTHER_INTEGER: Key = 1 << 63;
pub const ANY_INTEGER: Key = ZERO | ONE_OR_ALL_ONES | OTHER_INTEGER;

#[inline]
pub fn of_op(op: Op) -> Key {
    1 << (op as u32 % OPERATION_BITS)
}

pub fn of_literal(value: i64) -> Key {
    match value {
        0 => ZERO,
        1 | -1 => ONE_OR_ALL_ONES,
        _ => ONE_OR_ALL_ONES | OTHER_INTEGER,
    }
}

#[inline(always)]
pub fn of_value<V>(seen: &Seen<V>) -> Key {
    match (seen.class, seen.low_word) {
        (Class::INTEGER, _) if seen.width > 64 => ANY_INTEGER,
        (Class::INTEGER, 0) => ZERO,
        (Class::INTEGER, word) if word == 1 || word == low_mask(seen.width) => ONE_OR_ALL_ONES,
        (Class::INTEGER, _) => OTHER_INTEGER,
        (class, _) => class.op().map_or(0, of_op),
    }
}
