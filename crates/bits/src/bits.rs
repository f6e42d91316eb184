//! Bit patterns of any width. Up to 64 bits they are a machine word and never allocate.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use crate::{Binary, Count, Domain, Narrow, Word, low_mask, sign_extend};

/// A pattern of `width` bits with no signedness of its own.
///
/// ```
/// use pebble_bits::{Binary, Bits};
/// let sum = Bits::new(8, 200).binary(Binary::Add, &Bits::new(8, 100));
/// assert_eq!(sum, Bits::new(8, 44));
/// ```
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bits {
    width: u32,
    repr: Repr,
}

/// `Narrow` exactly when the width is at most 64. Bits above the width are zero.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Repr {
    Narrow(u64),
    Wide(Box<BigUint>),
}

impl From<Word> for Bits {
    #[inline(always)]
    fn from(word: Word) -> Self {
        Self { width: word.width, repr: Repr::Narrow(word.bits) }
    }
}

impl Bits {
    /// The low `width` bits of `value`.
    #[inline(always)]
    pub fn new(width: u32, value: u64) -> Self {
        if width <= 64 {
            Self { width, repr: Repr::Narrow(value & low_mask(width)) }
        } else {
            Self::from_integer(width, value.into())
        }
    }

    #[inline(always)]
    pub fn signed(width: u32, value: i64) -> Self {
        if width <= 64 {
            Self::new(width, value as u64)
        } else {
            Self::from_integer(width, value.into())
        }
    }

    /// `value` modulo 2^`width`.
    #[cold]
    pub fn from_integer(width: u32, value: BigInt) -> Self {
        let (_, wrapped) = (value & ((BigInt::from(1) << width) - 1u8)).into_parts();
        let repr = if width <= 64 {
            Repr::Narrow(wrapped.iter_u64_digits().next().unwrap_or(0))
        } else {
            Repr::Wide(Box::new(wrapped))
        };
        Self { width, repr }
    }

    /// From 64-bit words, the least significant first.
    #[inline(always)]
    pub fn from_words(width: u32, words: &[u64]) -> Self {
        match words {
            [word] => Self::new(width, *word),
            _ => {
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                Self::from_integer(width, BigUint::from_bytes_le(&bytes).into())
            }
        }
    }

    /// From single bits, the least significant first.
    pub fn from_bits(bits: impl ExactSizeIterator<Item = bool>) -> Self {
        let width = bits.len();
        let mut words = vec![0; width.div_ceil(64)];
        for (index, bit) in bits.enumerate() {
            words[index / 64] |= u64::from(bit) << (index % 64);
        }
        Self::from_words(width as u32, &words)
    }

    #[inline(always)]
    pub fn bool(value: bool) -> Self {
        Self { width: 1, repr: Repr::Narrow(value.into()) }
    }

    #[inline(always)]
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    #[inline(always)]
    pub fn all_ones(width: u32) -> Self {
        Self::signed(width, -1)
    }

    /// 2^`exponent`, for an exponent below the width.
    #[inline(always)]
    pub fn power_of_two(width: u32, exponent: u32) -> Self {
        if width <= 64 {
            Self::new(width, 1 << exponent)
        } else {
            Self::from_integer(width, BigInt::from(1) << exponent)
        }
    }

    #[inline(always)]
    pub fn signed_min(width: u32) -> Self {
        Self::power_of_two(width, width - 1)
    }

    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    #[inline(always)]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The unsigned value, if it fits.
    #[inline(always)]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.repr {
            Repr::Narrow(value) => Some(*value),
            Repr::Wide(value) => u64::try_from(&**value).ok(),
        }
    }

    /// The signed value, if it fits.
    #[inline(always)]
    pub fn to_i64(&self) -> Option<i64> {
        match &self.repr {
            Repr::Narrow(value) => Some(sign_extend(*value, self.width)),
            Repr::Wide(_) => i64::try_from(self.to_signed()).ok(),
        }
    }

    /// The least significant 64 bits.
    #[inline(always)]
    pub fn low_word(&self) -> u64 {
        match &self.repr {
            Repr::Narrow(value) => *value,
            Repr::Wide(value) => value.iter_u64_digits().next().unwrap_or(0),
        }
    }

    /// 64-bit words, the least significant first, without the leading zero words.
    pub fn to_words(&self) -> Vec<u64> {
        self.to_unsigned().to_u64_digits().1
    }

    pub fn to_unsigned(&self) -> BigInt {
        match &self.repr {
            Repr::Narrow(value) => (*value).into(),
            Repr::Wide(value) => (**value).clone().into(),
        }
    }

    pub fn to_signed(&self) -> BigInt {
        self.to_unsigned() - (BigInt::from(u8::from(self.is_negative())) << self.width)
    }

    #[inline(always)]
    pub fn bit(&self, index: u32) -> bool {
        match &self.repr {
            Repr::Narrow(value) => value >> index & 1 == 1,
            Repr::Wide(value) => value.bit(index.into()),
        }
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    #[inline(always)]
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    #[inline(always)]
    pub fn is_all_ones(&self) -> bool {
        self.to_i64() == Some(-1)
    }

    #[inline(always)]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width - 1)
    }

    #[inline(always)]
    pub fn is_signed_min(&self) -> bool {
        self.count(Count::TrailingZeros) == self.width - 1
    }

    /// `k` if this is 2^`k`.
    #[inline(always)]
    pub fn exact_log2(&self) -> Option<u32> {
        (self.count(Count::Ones) == 1).then(|| self.count(Count::TrailingZeros))
    }

    #[inline(always)]
    pub fn count(&self, what: Count) -> u32 {
        match (&self.repr, what) {
            (Repr::Narrow(value), _) => Narrow.count(what, &self.word(*value)).bits as u32,
            (Repr::Wide(value), Count::Ones) => value.count_ones() as u32,
            (Repr::Wide(value), Count::LeadingZeros) => self.width - value.bits() as u32,
            (Repr::Wide(value), Count::TrailingZeros) => {
                value.trailing_zeros().map_or(self.width, |zeros| zeros as u32)
            }
        }
    }

    #[inline(always)]
    pub fn not(&self) -> Self {
        self.binary(Binary::Xor, &Self::all_ones(self.width))
    }

    #[inline(always)]
    pub fn neg(&self) -> Self {
        Self::zero(self.width).binary(Binary::Sub, self)
    }

    /// Bits `low..low + width`.
    #[inline(always)]
    pub fn extract(&self, low: u32, width: u32) -> Self {
        match &self.repr {
            Repr::Narrow(value) => Self::new(width, value >> low),
            Repr::Wide(_) => Self::from_integer(width, self.to_unsigned() >> low),
        }
    }

    #[inline(always)]
    pub fn extend(&self, width: u32, signed: bool) -> Self {
        match (&self.repr, signed) {
            (Repr::Narrow(value), false) => Self::new(width, *value),
            (Repr::Narrow(value), true) => Self::signed(width, sign_extend(*value, self.width)),
            (Repr::Wide(_), false) => Self::from_integer(width, self.to_unsigned()),
            (Repr::Wide(_), true) => Self::from_integer(width, self.to_signed()),
        }
    }

    /// These bits above those of `low`.
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width + low.width;
        if width <= 64 {
            Self::new(width, self.low_word() << low.width | low.low_word())
        } else {
            Self::from_integer(width, self.to_unsigned() << low.width | low.to_unsigned())
        }
    }

    /// Applies `op` to two patterns of one width.
    #[inline(always)]
    pub fn binary(&self, op: Binary, other: &Self) -> Self {
        debug_assert_eq!(self.width, other.width);
        match (&self.repr, &other.repr) {
            (Repr::Narrow(a), Repr::Narrow(b)) => {
                Narrow.binary(op, &self.word(*a), &self.word(*b)).into()
            }
            _ => self.wide_binary(op, other),
        }
    }

    #[inline(always)]
    fn word(&self, bits: u64) -> Word {
        Word { bits, width: self.width }
    }

    #[cold]
    fn wide_binary(&self, op: Binary, other: &Self) -> Self {
        let (a, b, width) = (self.to_unsigned(), other.to_unsigned(), self.width);
        let amount = other.to_u64().map_or(width, |amount| amount.min(width.into()) as u32);
        let value = match op {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a * b,
            Binary::UDiv if other.is_zero() => BigInt::from(-1),
            Binary::URem if other.is_zero() => a,
            Binary::UDiv => a / b,
            Binary::URem => a % b,
            Binary::Shl => a << amount,
            Binary::LShr => a >> amount,
            Binary::AShr => self.to_signed() >> amount,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Eq => return Self::bool(a == b),
            Binary::Ult => return Self::bool(a < b),
            Binary::Slt => return Self::bool(self.to_signed() < other.to_signed()),
            Binary::UMulOverflow => return Self::bool((a * b).bits() > width.into()),
            Binary::SMulOverflow => {
                let full = self.to_signed() * other.to_signed();
                return Self::bool(Self::from_integer(width, full.clone()).to_signed() != full);
            }
        };
        Self::from_integer(width, value)
    }
}

/// As LLVM writes a constant: signed decimal, or `true` and `false` for one bit.
impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.width {
            1 => self.is_one().fmt(f),
            _ => self.to_signed().fmt(f),
        }
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.width)
    }
}
