//! A filter in front of the tree's tests: a value can pass a test only if their keys share a bit.

use std::hint::select_unpredictable;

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

/// Without a branch, since each would be mispredicted often. A wide constant goes by its low word.
#[inline(always)]
pub fn of_value<V>(seen: &Seen<V>) -> Key {
    const BY_CLASS: [Key; Class::INTEGER.0 as usize + 1] = {
        let (mut keys, mut index) = ([0; _], 0);
        while index < Op::ALL.len() {
            keys[index] = of_op(Op::ALL[index]);
            index += 1;
        }
        keys[Class::INTEGER.0 as usize] = ANY_INTEGER;
        keys
    };
    let (word, ones) = (seen.low_word, low_mask(seen.width.clamp(1, 64)));
    let by_value =
        select_unpredictable((word == 1) | (word == ones), ONE_OR_ALL_ONES, OTHER_INTEGER);
    let by_value = select_unpredictable(word == 0, ZERO, by_value);
    BY_CLASS[usize::from(seen.class.0)] & (by_value | !ANY_INTEGER)
}
