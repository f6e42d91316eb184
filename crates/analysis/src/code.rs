//! What the analyses and the rule matcher read of the code, in whichever IR it is.

use std::hash::Hash;

use pebble_bits::{Bits, Domain};
use pebble_ir::{Flags, Op, Sort};

/// An operation, or one of the four other things that a value can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Class(pub u8);

impl Class {
    pub const OTHER: Self = Self(Op::ALL.len() as u8);
    /// `undef`, a global, a vector with different lanes and the like.
    pub const OTHER_CONSTANT: Self = Self(Self::OTHER.0 + 1);
    pub const POISON: Self = Self(Self::OTHER.0 + 2);
    /// An integer or a floating-point constant or a splat of one, or `null`.
    pub const NUMBER: Self = Self(Self::OTHER.0 + 3);

    #[inline(always)]
    pub const fn of(op: Op) -> Self {
        Self(op as u8)
    }

    #[inline(always)]
    pub fn op(self) -> Option<Op> {
        Op::ALL.get(usize::from(self.0)).copied()
    }

    #[inline(always)]
    pub fn integer_op(self) -> Option<Op> {
        Op::ON_INTEGERS.get(usize::from(self.0)).copied()
    }

    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.0 > Self::OTHER.0
    }
}

/// A value, with all that patterns test of it. LLVM's bindings fill it in from C++.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Seen<V> {
    pub value: V,
    /// The low 64 bits of a [`Class::NUMBER`], or an operation's [`Flags`].
    pub low_word: u64,
    pub sort: Sort,
    pub class: Class,
    /// Which of the [`special`] values the bits of a number are.
    pub special: u8,
    pub source: Source,
    pub is_vector: bool,
}

/// Where a [`Class::NUMBER`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Source {
    Itself,
    /// It is an offset or an index of the value, and no value itself.
    Part,
    /// One lane of a vector whose lanes differ.
    Lane,
    /// It stands in for a lane that is poison.
    PoisonLane,
}

/// One bit is both 1 and all ones.
pub mod special {
    pub const ONE: u8 = 1;
    pub const ALL_ONES: u8 = 2;
    pub const ZERO: u8 = 4;
}

impl<V> Seen<V> {
    #[inline(always)]
    pub fn flags(&self) -> Flags {
        Flags::from_u64_truncated(self.low_word)
    }

    #[inline(always)]
    pub fn is_same_as(&self, other: &Self) -> bool
    where
        V: Eq,
    {
        if self.source != Source::Part && other.source != Source::Part || self.width() > 64 {
            return self.value == other.value;
        }
        (self.class, self.sort, self.low_word) == (other.class, other.sort, other.low_word)
    }

    #[inline(always)]
    pub fn width(&self) -> u32 {
        self.sort.width()
    }
}

/// Values and operations.
pub trait Code {
    type Value: Copy + Eq + Hash;

    /// Writes the operands of an operation to the start of `into`.
    fn load_operands(&self, operation: Self::Value, into: &mut [Seen<Self::Value>; 3]);
    /// The whole of a [`Class::NUMBER`].
    fn integer(&self, constant: Self::Value) -> Bits;

    /// What follows the operands in the array means nothing.
    #[inline(always)]
    fn operands(&self, operation: &Seen<Self::Value>) -> [Seen<Self::Value>; 3] {
        let mut operands = [*operation; 3];
        self.load_operands(operation.value, &mut operands);
        operands
    }

    #[inline(always)]
    fn word<D: Domain>(&self, d: &D, constant: &Seen<Self::Value>) -> D::Word {
        match constant.width() {
            ..=64 => d.number(constant.width(), constant.low_word as i64),
            _ => d.constant(self.integer(constant.value)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Definedness {
    Certain,
    IfOperandsAre,
    Unknown,
}

/// What else the analyses follow. No method may take more than a few steps for each value that it gives.
pub trait Flow: Code {
    /// If each lane of the value is poison or a lane of some others, as for a phi, gives `each` those.
    fn alternatives(&self, value: Self::Value, each: impl FnMut(Seen<Self::Value>)) -> bool;
    /// A half-open interval that may wrap, outside of which the value is poison.
    fn promised_range(&self, value: Self::Value) -> Option<[Bits; 2]>;
    fn promised_trailing_zeros(&self, value: Self::Value) -> u32;
    /// Gives `each` the comparisons of `value` that are true whenever `at` runs. Pointers compare as addresses.
    fn assumptions(
        &self,
        value: Self::Value,
        at: Self::Value,
        each: impl FnMut(Op, Seen<Self::Value>),
    );
    /// Whether the value, of any type, is not `undef`; and with `nor_poison`, not poison either.
    fn definedness(&self, value: Self::Value, nor_poison: bool) -> Definedness;
    fn all_operands(&self, value: Self::Value) -> impl Iterator<Item = Self::Value>;
    /// The values that have this one among their operands or alternatives.
    fn users(&self, value: Self::Value) -> impl Iterator<Item = Self::Value>;
    fn has_one_use(&self, value: Self::Value) -> bool;
    fn has_one_user(&self, value: Self::Value) -> bool;
    /// Whether a pointer is poison or not null, by what it is or by an attribute.
    fn is_promised_nonnull(&self, value: Self::Value) -> bool;
    fn are_in_one_block(&self, values: [Self::Value; 2]) -> bool;
    /// The mask of the value's `nofpclass`.
    fn excluded_classes(&self, value: Self::Value) -> u16;
    /// Of a value that is no operation, such as a phi.
    fn fast_math_flags(&self, value: Self::Value) -> Flags;
}
