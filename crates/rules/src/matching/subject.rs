//! What the matcher needs to know of the code that it rewrites.

use pebble_interp::{Bits, Flag, Op, low_mask};

use crate::builtin::Fact;

/// What a value is, as far as patterns tell values apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Instruction(Op),
    /// An integer constant or a splat of one, with its low 64 bits.
    Constant {
        width: u32,
        low_word: u64,
    },
    Other,
}

/// One bit, which tells opcodes apart and the commonest constants from the others.
pub type Key = u64;

impl Class {
    pub(super) const ZERO: Key = 1 << 60;
    pub(super) const ONE_OR_ALL_ONES: Key = 1 << 61;
    pub(super) const OTHER_CONSTANT: Key = 1 << 62;
    pub(super) const ANY_CONSTANT: Key = Self::ZERO | Self::ONE_OR_ALL_ONES | Self::OTHER_CONSTANT;

    #[inline]
    pub(super) fn key(self) -> Key {
        match self {
            Self::Instruction(op) => 1 << op as u32,
            Self::Constant { width: 65.., .. } => Self::ANY_CONSTANT,
            Self::Constant { low_word: 0, .. } => Self::ZERO,
            Self::Constant { width, low_word } if low_word == 1 || low_word == low_mask(width) => {
                Self::ONE_OR_ALL_ONES
            }
            Self::Constant { .. } => Self::OTHER_CONSTANT,
            Self::Other => 0,
        }
    }
}

const _: () = assert!(1 << Op::ALL.len() <= Class::ZERO, "a key has a bit for each opcode");

/// The bits that are zero, and those that are one, whenever a value is not poison.
#[derive(Clone, Debug)]
pub struct KnownBits {
    pub zeros: Bits,
    pub ones: Bits,
}

/// An argument of a fact.
pub enum Known<'a, V> {
    Value(V),
    Constant(&'a Bits),
}

/// Integer code.
pub trait Subject {
    type Value: Copy + Eq;

    fn classify(&self, value: Self::Value) -> Class;
    fn operand(&self, instruction: Self::Value, op: Op, index: usize) -> Self::Value;
    fn has_flag(&self, instruction: Self::Value, op: Op, flag: Flag) -> bool;
    /// The width of one lane.
    fn width(&self, value: Self::Value) -> u32;
    fn is_vector(&self, value: Self::Value) -> bool;
    /// The whole of a value that is a [`Class::Constant`].
    fn constant(&self, value: Self::Value) -> Bits;
    /// Whether the value is a constant of any kind, even one that is not a [`Class::Constant`].
    fn is_any_constant(&self, value: Self::Value) -> bool;

    /// Whether `fact` is known of `first` and `last`, which are the same if it has one argument.
    fn is_known(
        &self,
        fact: Fact,
        first: &Known<'_, Self::Value>,
        last: &Known<'_, Self::Value>,
    ) -> bool;
}

/// What [`super::analysis::is_known`] derives facts from. Each may answer that it knows nothing.
pub trait Analyses: Subject {
    fn has_one_use(&self, value: Self::Value) -> bool;
    fn known_bits(&self, value: Self::Value) -> KnownBits;
    /// How many top bits are known to be equal; at least one.
    fn sign_bits(&self, value: Self::Value) -> u32;
    fn is_nonzero(&self, value: Self::Value) -> bool;
    fn is_power_of_two(&self, value: Self::Value) -> bool;
    fn have_no_common_bits(&self, a: Self::Value, b: Self::Value) -> bool;
    fn is_never_undef(&self, value: Self::Value, nor_poison: bool) -> bool;
}
