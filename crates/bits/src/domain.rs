//! The algebra in which each instruction's meaning is stated, once for every kind of value.

use crate::Bits;

/// A total operation on two words of one width, as SMT-LIB defines it: `x / 0` is all ones,
/// `x % 0` is `x`, and a long shift moves every bit out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    Eq,
    Ult,
    Slt,
    UMulOverflow,
    SMulOverflow,
}

impl Binary {
    pub const ALL: [Self; 16] = {
        use Binary::*;
        [
            Add,
            Sub,
            Mul,
            UDiv,
            URem,
            Shl,
            LShr,
            AShr,
            And,
            Or,
            Xor,
            Eq,
            Ult,
            Slt,
            UMulOverflow,
            SMulOverflow,
        ]
    };

    /// Whether the result is one bit.
    pub fn is_test(self) -> bool {
        matches!(self, Self::Eq | Self::Ult | Self::Slt | Self::UMulOverflow | Self::SMulOverflow)
    }

    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(self, Add | Mul | And | Or | Xor | Eq | UMulOverflow | SMulOverflow)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Ones,
    LeadingZeros,
    TrailingZeros,
}

macro_rules! binary_shorthands {
    ($($name:ident $op:ident),*) => {$(
        #[inline(always)]
        fn $name(&self, a: &Self::Word, b: &Self::Word) -> Self::Word {
            self.binary(Binary::$op, a, b)
        }
    )*};
}

/// A kind of value: one bit pattern, or a term over variables. A truth value is a word of one bit.
pub trait Domain {
    type Word: Clone + Ord + std::hash::Hash;

    fn width(&self, word: &Self::Word) -> u32;
    fn constant(&self, value: Bits) -> Self::Word;
    /// The word's value, if it has only one.
    fn known(&self, word: &Self::Word) -> Option<Bits>;
    fn binary(&self, op: Binary, a: &Self::Word, b: &Self::Word) -> Self::Word;
    /// The count, as a word of the same width.
    fn count(&self, what: Count, word: &Self::Word) -> Self::Word;
    fn choose(&self, condition: &Self::Word, then: &Self::Word, other: &Self::Word) -> Self::Word;
    fn extract(&self, word: &Self::Word, low: u32, width: u32) -> Self::Word;
    fn extend(&self, word: &Self::Word, width: u32, signed: bool) -> Self::Word;
    fn concat(&self, high: &Self::Word, low: &Self::Word) -> Self::Word;

    /// A new variable, in a domain that has them.
    fn unknown(&self, _width: u32) -> Option<Self::Word> {
        None
    }

    /// `value`, which is a costly function of `inputs` alone. Its number tells it from all others, at any widths.
    #[inline]
    fn summarized(
        &self,
        _function: u32,
        _inputs: [&Self::Word; 2],
        value: Self::Word,
    ) -> Self::Word {
        value
    }

    /// The value of some function, which goes by its number, in a domain that has them.
    fn apply(
        &self,
        _function: u32,
        _: &Self::Word,
        _: &Self::Word,
        _width: u32,
    ) -> Option<Self::Word> {
        None
    }

    /// The condition and the arms, if the word is still what [`Self::choose`] made of them.
    fn as_choice(&self, _: &Self::Word) -> Option<[Self::Word; 3]> {
        None
    }

    binary_shorthands!(
        add Add, sub Sub, mul Mul, udiv UDiv, urem URem, shl Shl, lshr LShr, ashr AShr,
        and And, or Or, xor Xor, eq Eq, ult Ult, slt Slt
    );

    /// Some order of words, in which to take the operands of an operation that commutes.
    #[inline(always)]
    fn is_before(&self, _: &Self::Word, _: &Self::Word) -> bool {
        false
    }

    fn number(&self, width: u32, value: i64) -> Self::Word {
        self.constant(Bits::signed(width, value))
    }

    /// `value`, and whether it has a signed or an unsigned representation in `width` bits.
    #[inline(always)]
    fn literal(&self, width: u32, value: i128) -> (Self::Word, Self::Word) {
        let word = i64::try_from(value).map_or_else(
            |_| self.constant(Bits::from_integer(width, value.into())),
            |value| self.number(width, value),
        );
        (word, self.bool(bits_of(value) <= width))
    }

    /// The width `of` as a number. A domain may leave widths open, so no meaning makes a number of one otherwise.
    #[inline(always)]
    fn width_number(&self, width: u32, of: u32) -> (Self::Word, Self::Word) {
        self.literal(width, of.into())
    }

    /// Its own width, which always fits.
    #[inline(always)]
    fn width_like(&self, word: &Self::Word) -> Self::Word {
        self.width_number(self.width(word), self.width(word)).0
    }

    #[inline(always)]
    fn signed_min(&self, width: u32) -> Self::Word {
        self.constant(Bits::signed_min(width))
    }

    #[inline(always)]
    fn signed_max(&self, width: u32) -> Self::Word {
        self.not(&self.signed_min(width))
    }

    #[inline(always)]
    fn bool(&self, value: bool) -> Self::Word {
        self.number(1, value.into())
    }

    /// `value` at the width of `word`.
    #[inline(always)]
    fn like(&self, word: &Self::Word, value: i64) -> Self::Word {
        self.number(self.width(word), value)
    }

    #[inline(always)]
    fn is(&self, condition: &Self::Word, value: bool) -> bool {
        self.known(condition).is_some_and(|known| known.is_one() == value)
    }

    #[inline(always)]
    fn not(&self, word: &Self::Word) -> Self::Word {
        self.xor(word, &self.like(word, -1))
    }

    #[inline(always)]
    fn neg(&self, word: &Self::Word) -> Self::Word {
        self.sub(&self.like(word, 0), word)
    }

    #[inline(always)]
    fn ne(&self, a: &Self::Word, b: &Self::Word) -> Self::Word {
        self.not(&self.eq(a, b))
    }

    #[inline(always)]
    fn ule(&self, a: &Self::Word, b: &Self::Word) -> Self::Word {
        self.not(&self.ult(b, a))
    }

    #[inline(always)]
    fn is_zero(&self, word: &Self::Word) -> Self::Word {
        self.eq(word, &self.like(word, 0))
    }

    #[inline(always)]
    fn is_nonzero(&self, word: &Self::Word) -> Self::Word {
        self.not(&self.is_zero(word))
    }

    #[inline(always)]
    fn is_negative(&self, word: &Self::Word) -> Self::Word {
        self.extract(word, self.width(word) - 1, 1)
    }

    #[inline(always)]
    fn is_signed_min(&self, word: &Self::Word) -> Self::Word {
        self.eq(word, &self.signed_min(self.width(word)))
    }

    #[inline(always)]
    fn implies(&self, premise: &Self::Word, conclusion: &Self::Word) -> Self::Word {
        self.or(&self.not(premise), conclusion)
    }

    #[inline(always)]
    fn and_not(&self, a: &Self::Word, b: &Self::Word) -> Self::Word {
        self.and(a, &self.not(b))
    }

    #[inline(always)]
    fn any(&self, conditions: impl IntoIterator<Item = Self::Word>) -> Self::Word {
        conditions.into_iter().fold(self.bool(false), |any, next| self.or(&any, &next))
    }

    #[inline(always)]
    fn all(&self, conditions: impl IntoIterator<Item = Self::Word>) -> Self::Word {
        conditions.into_iter().fold(self.bool(true), |all, next| self.and(&all, &next))
    }

    /// Extends or truncates to `width`.
    #[inline(always)]
    fn resize(&self, word: &Self::Word, width: u32, signed: bool) -> Self::Word {
        if width < self.width(word) {
            self.extract(word, 0, width)
        } else {
            self.extend(word, width, signed)
        }
    }
}

/// The least width at which `value` has a signed or an unsigned representation.
#[inline(always)]
pub fn bits_of(value: i128) -> u32 {
    if value < 0 { 129 - value.leading_ones() } else { 128 - value.leading_zeros() }
}

/// The domain of single bit patterns: the scalar interpreter.
#[derive(Clone, Copy, Debug, Default)]
pub struct Concrete;

impl Domain for Concrete {
    type Word = Bits;

    #[inline(always)]
    fn width(&self, word: &Bits) -> u32 {
        word.width()
    }

    #[inline(always)]
    fn constant(&self, value: Bits) -> Bits {
        value
    }

    #[inline(always)]
    fn known(&self, word: &Bits) -> Option<Bits> {
        Some(word.clone())
    }

    #[inline(always)]
    fn binary(&self, op: Binary, a: &Bits, b: &Bits) -> Bits {
        a.binary(op, b)
    }

    #[inline(always)]
    fn count(&self, what: Count, word: &Bits) -> Bits {
        Bits::new(word.width(), word.count(what).into())
    }

    #[inline(always)]
    fn choose(&self, condition: &Bits, then: &Bits, other: &Bits) -> Bits {
        if condition.is_one() { then } else { other }.clone()
    }

    #[inline(always)]
    fn extract(&self, word: &Bits, low: u32, width: u32) -> Bits {
        word.extract(low, width)
    }

    #[inline(always)]
    fn extend(&self, word: &Bits, width: u32, signed: bool) -> Bits {
        word.extend(width, signed)
    }

    fn concat(&self, high: &Bits, low: &Bits) -> Bits {
        high.concat(low)
    }
}
