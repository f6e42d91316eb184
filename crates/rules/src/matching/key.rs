//! A filter in front of the tree's tests: a value can pass a test only if their keys share a bit.

use std::hint::select_unpredictable;

use pebble_analysis::{Class, Seen, special};
use pebble_ir::Op;

pub type Key = u64;

/// Operations share bits when there are more of them.
const OPERATION_BITS: u32 = 61;
const ZERO: Key = 1 << 61;
const ONE_OR_ALL_ONES: Key = 1 << 62;
const OTHER_INTEGER: Key = 1 << 63;
pub const ANY_INTEGER: Key = ZERO | ONE_OR_ALL_ONES | OTHER_INTEGER;

#[inline]
pub const fn of_op(op: Op) -> Key {
    1 << (op as u32 % OPERATION_BITS)
}

pub fn of_literal(value: i64) -> Key {
    match value {
        0 => ZERO,
        1 | -1 => ONE_OR_ALL_ONES,
        _ => ONE_OR_ALL_ONES | OTHER_INTEGER,
    }
}

pub const INTEGER: usize = Class::NUMBER.0 as usize;
pub const KINDS: usize = INTEGER + special::ZERO as usize + 1;

/// The class, and for an integer that plus the bits of [`special`]. A branch would often be mispredicted.
#[inline(always)]
pub fn kind<V>(seen: &Seen<V>) -> usize {
    let bits = select_unpredictable(seen.class == Class::NUMBER, seen.special, 0);
    usize::from(seen.class.0) + usize::from(bits)
}

#[inline(always)]
pub fn of_value<V>(seen: &Seen<V>) -> Key {
    static BY_KIND: [Key; KINDS] = {
        let (mut keys, mut kind) = ([0; KINDS], 0);
        while kind < KINDS {
            keys[kind] = match kind.checked_sub(INTEGER) {
                None if kind < Op::ALL.len() => of_op(Op::ALL[kind]),
                None => 0,
                Some(0) => OTHER_INTEGER,
                Some(bits) if bits == special::ZERO as usize => ZERO,
                Some(_) => ONE_OR_ALL_ONES,
            };
            kind += 1;
        }
        keys
    };
    BY_KIND[kind(seen)]
}
