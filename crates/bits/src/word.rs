//! Bit patterns that fit a machine word.

use crate::{Binary, Bits, Count, Domain};

/// The low `width` bits, for a width from 1 to 64.
#[inline(always)]
pub fn low_mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// The signed value of the low `width` bits, for a width from 1 to 64.
#[inline(always)]
pub fn sign_extend(value: u64, width: u32) -> i64 {
    ((value << (64 - width)) as i64) >> (64 - width)
}

/// A pattern of 1 to 64 bits. Those above the width are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Word {
    pub(crate) bits: u64,
    pub(crate) width: u32,
}

impl Word {
    #[inline(always)]
    pub fn new(width: u32, value: u64) -> Self {
        debug_assert!((1..=64).contains(&width));
        Self { bits: value & low_mask(width), width }
    }
}

/// The domain of patterns of at most 64 bits. Unlike [`Bits`], they live in registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Narrow;

impl Domain for Narrow {
    type Word = Word;

    #[inline(always)]
    fn width(&self, word: &Word) -> u32 {
        word.width
    }

    #[inline(always)]
    fn constant(&self, value: Bits) -> Word {
        Word::new(value.width(), value.low_word())
    }

    #[inline(always)]
    fn number(&self, width: u32, value: i64) -> Word {
        Word::new(width, value as u64)
    }

    #[inline(always)]
    fn signed_min(&self, width: u32) -> Word {
        Word { bits: 1 << (width - 1), width }
    }

    #[inline(always)]
    fn known(&self, word: &Word) -> Option<Bits> {
        Some((*word).into())
    }

    #[inline(always)]
    fn is(&self, condition: &Word, value: bool) -> bool {
        (condition.bits == 1) == value
    }

    #[inline(always)]
    fn binary(&self, op: Binary, a: &Word, b: &Word) -> Word {
        let (a, b, width) = (a.bits, b.bits, a.width);
        let (signed_a, signed_b) = (sign_extend(a, width), sign_extend(b, width));
        let value = match op {
            Binary::Add => a.wrapping_add(b),
            Binary::Sub => a.wrapping_sub(b),
            Binary::Mul => a.wrapping_mul(b),
            Binary::UDiv => a.checked_div(b).unwrap_or(u64::MAX),
            Binary::URem => a.checked_rem(b).unwrap_or(a),
            Binary::Shl | Binary::LShr if b >= width.into() => 0,
            Binary::Shl => a << b,
            Binary::LShr => a >> b,
            Binary::AShr => (signed_a >> b.min(63)) as u64,
            Binary::And => return Word { bits: a & b, width },
            Binary::Or => return Word { bits: a | b, width },
            Binary::Xor => return Word { bits: a ^ b, width },
            Binary::Eq => return self.bool(a == b),
            Binary::Ult => return self.bool(a < b),
            Binary::Slt => return self.bool(signed_a < signed_b),
            Binary::UMulOverflow => {
                return self.bool(a.checked_mul(b).is_none_or(|full| full > low_mask(width)));
            }
            Binary::SMulOverflow => {
                let fits = |full: i64| sign_extend(full as u64, width) == full;
                return self.bool(!signed_a.checked_mul(signed_b).is_some_and(fits));
            }
        };
        Word::new(width, value)
    }

    #[inline(always)]
    fn count(&self, what: Count, word: &Word) -> Word {
        let count = match what {
            Count::Ones => word.bits.count_ones(),
            Count::LeadingZeros => word.bits.leading_zeros() - (64 - word.width),
            Count::TrailingZeros => word.bits.trailing_zeros().min(word.width),
        };
        Word { bits: count.into(), width: word.width }
    }

    #[inline(always)]
    fn choose(&self, condition: &Word, then: &Word, other: &Word) -> Word {
        Word { bits: if condition.bits == 1 { then.bits } else { other.bits }, width: then.width }
    }

    #[inline(always)]
    fn extract(&self, word: &Word, low: u32, width: u32) -> Word {
        Word::new(width, word.bits >> low)
    }

    #[inline(always)]
    fn extend(&self, word: &Word, width: u32, signed: bool) -> Word {
        Word::new(width, if signed { sign_extend(word.bits, word.width) as u64 } else { word.bits })
    }

    #[inline(always)]
    fn concat(&self, high: &Word, low: &Word) -> Word {
        Word::new(high.width + low.width, high.bits << low.width | low.bits)
    }
}
