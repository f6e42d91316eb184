//! Bounds on a value: its known bits, and its range as an unsigned and as a signed number.

use pebble_bits::{Count, Domain};
use pebble_ir::Op;

/// Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval<W> {
    pub min: W,
    pub max: W,
}

/// What holds of each lane of a value that is not poison. The parts may contradict each other, and then
/// the value is always poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known<W> {
    pub zeros: W,
    pub ones: W,
    pub unsigned: Interval<W>,
    pub signed: Interval<W>,
    /// A truth value: at most one bit is set.
    pub is_sparse: W,
}

#[inline(always)]
pub(crate) fn below<D: Domain>(d: &D, signed: bool, a: &D::Word, b: &D::Word) -> D::Word {
    if signed { d.slt(a, b) } else { d.ult(a, b) }
}

#[inline(always)]
pub(crate) fn least<D: Domain>(d: &D, signed: bool, a: &D::Word, b: &D::Word) -> D::Word {
    d.choose(&below(d, signed, a, b), a, b)
}

#[inline(always)]
pub(crate) fn greatest<D: Domain>(d: &D, signed: bool, a: &D::Word, b: &D::Word) -> D::Word {
    d.choose(&below(d, signed, a, b), b, a)
}

/// The highest bit that is set in `word`, and all below it.
#[inline(always)]
pub(crate) fn smeared<D: Domain>(d: &D, word: &D::Word) -> D::Word {
    d.lshr(&d.like(word, -1), &d.count(Count::LeadingZeros, word))
}

/// The run of ones at the low end of `word`.
#[inline(always)]
pub(crate) fn low_run<D: Domain>(d: &D, word: &D::Word) -> D::Word {
    d.and_not(word, &d.add(word, &d.like(word, 1)))
}

impl<W: Clone> Interval<W> {
    #[inline(always)]
    pub fn full<D: Domain<Word = W>>(d: &D, signed: bool, width: u32) -> Self {
        let min = if signed { d.signed_min(width) } else { d.number(width, 0) };
        Self { max: d.not(&min), min }
    }

    #[inline(always)]
    pub(crate) fn map(&self, convert: impl Fn(&W) -> W) -> Self {
        Self { min: convert(&self.min), max: convert(&self.max) }
    }

    #[inline(always)]
    pub(crate) fn or_else<D: Domain<Word = W>>(&self, d: &D, holds: &W, other: &Self) -> Self {
        Self {
            min: d.choose(holds, &self.min, &other.min),
            max: d.choose(holds, &self.max, &other.max),
        }
    }

    #[inline(always)]
    pub(crate) fn hull<D: Domain<Word = W>>(&self, d: &D, signed: bool, other: &Self) -> Self {
        Self {
            min: least(d, signed, &self.min, &other.min),
            max: greatest(d, signed, &self.max, &other.max),
        }
    }

    #[inline(always)]
    pub(crate) fn overlap<D: Domain<Word = W>>(&self, d: &D, signed: bool, other: &Self) -> Self {
        Self {
            min: greatest(d, signed, &self.min, &other.min),
            max: least(d, signed, &self.max, &other.max),
        }
    }

    #[inline(always)]
    fn has_one_sign<D: Domain<Word = W>>(&self, d: &D) -> W {
        d.not(&d.is_negative(&d.xor(&self.min, &self.max)))
    }
}

impl<W: Clone> Known<W> {
    #[inline(always)]
    pub fn nothing<D: Domain<Word = W>>(d: &D, width: u32) -> Self {
        Self {
            zeros: d.number(width, 0),
            ones: d.number(width, 0),
            unsigned: Interval::full(d, false, width),
            signed: Interval::full(d, true, width),
            is_sparse: d.bool(width == 1),
        }
    }

    /// It adds nothing to a [`Self::join`].
    pub fn poison<D: Domain<Word = W>>(d: &D, width: u32) -> Self {
        let empty = |signed| Interval::full(d, signed, width).map(|end| d.not(end));
        Self {
            zeros: d.number(width, -1),
            ones: d.number(width, -1),
            unsigned: empty(false),
            signed: empty(true),
            is_sparse: d.bool(true),
        }
    }

    #[inline(always)]
    pub fn exactly<D: Domain<Word = W>>(d: &D, value: W) -> Self {
        let only = Interval { min: value.clone(), max: value.clone() };
        Self {
            zeros: d.not(&value),
            unsigned: only.clone(),
            signed: only,
            is_sparse: is_sparse(d, &value),
            ones: value,
        }
    }

    /// From `start` up to but not including `end`, wrapping if need be. Equal ends exclude nothing.
    pub fn in_range<D: Domain<Word = W>>(d: &D, start: W, end: &W) -> Self {
        let range = Interval { min: start, max: d.sub(end, &d.like(end, 1)) };
        let unless_it_wraps = |signed| {
            let full = Interval::full(d, signed, d.width(end));
            full.or_else(d, &below(d, signed, &range.max, &range.min), &range)
        };
        let (unsigned, signed) = (unless_it_wraps(false), unless_it_wraps(true));
        Self { unsigned, signed, ..Self::nothing(d, d.width(end)) }
    }

    #[inline(always)]
    pub fn range(&self, signed: bool) -> &Interval<W> {
        if signed { &self.signed } else { &self.unsigned }
    }

    #[inline(always)]
    pub(crate) fn range_mut(&mut self, signed: bool) -> &mut Interval<W> {
        if signed { &mut self.signed } else { &mut self.unsigned }
    }

    #[inline(always)]
    pub(crate) fn is_nonzero<D: Domain<Word = W>>(&self, d: &D) -> W {
        d.is_nonzero(&self.unsigned.min)
    }

    /// The bits that a value may have different from its sign, and all below them.
    #[inline(always)]
    pub(crate) fn magnitude_mask<D: Domain<Word = W>>(&self, d: &D) -> W {
        let folded = self.signed.map(|end| d.choose(&d.is_negative(end), &d.not(end), end));
        smeared(d, &d.or(&folded.min, &folded.max))
    }

    /// What the bounds mean: a value is within them if all of these are true.
    pub fn claims<D: Domain<Word = W>>(&self, d: &D, value: &W) -> [W; 7] {
        [
            d.is_zero(&d.and(value, &self.zeros)),
            d.is_zero(&d.and_not(&self.ones, value)),
            d.ule(&self.unsigned.min, value),
            d.ule(value, &self.unsigned.max),
            d.not(&d.slt(value, &self.signed.min)),
            d.not(&d.slt(&self.signed.max, value)),
            d.implies(&self.is_sparse, &is_sparse(d, value)),
        ]
    }

    /// Of a value that is within these bounds or within `other`.
    #[inline]
    pub fn join<D: Domain<Word = W>>(&self, d: &D, other: &Self) -> Self {
        Self {
            zeros: d.and(&self.zeros, &other.zeros),
            ones: d.and(&self.ones, &other.ones),
            unsigned: self.unsigned.hull(d, false, &other.unsigned),
            signed: self.signed.hull(d, true, &other.signed),
            is_sparse: d.and(&self.is_sparse, &other.is_sparse),
        }
    }

    /// Of a value that is within both.
    #[inline]
    pub fn meet<D: Domain<Word = W>>(&self, d: &D, other: &Self) -> Self {
        Self {
            zeros: d.or(&self.zeros, &other.zeros),
            ones: d.or(&self.ones, &other.ones),
            unsigned: self.unsigned.overlap(d, false, &other.unsigned),
            signed: self.signed.overlap(d, true, &other.signed),
            is_sparse: d.or(&self.is_sparse, &other.is_sparse),
        }
    }

    /// The same values, with each part as tight as the others make it.
    #[inline]
    pub fn tightened<D: Domain<Word = W>>(&self, d: &D) -> Self {
        let by_bits = Interval { min: self.ones.clone(), max: d.not(&self.zeros) };
        let open_sign =
            d.and_not(&d.signed_min(d.width(&self.ones)), &d.or(&self.zeros, &self.ones));
        let unsigned = self.unsigned.overlap(d, false, &by_bits);
        let signed = self.signed.overlap(d, true, &by_bits.map(|end| d.xor(end, &open_sign)));
        // Within one sign, the two orders agree.
        let unsigned =
            unsigned.overlap(d, false, &signed).or_else(d, &signed.has_one_sign(d), &unsigned);
        let signed =
            signed.overlap(d, true, &unsigned).or_else(d, &unsigned.has_one_sign(d), &signed);
        let common = d.not(&smeared(d, &d.xor(&unsigned.min, &unsigned.max)));
        let zeros = d.or(&self.zeros, &d.and_not(&common, &unsigned.min));
        Self {
            ones: d.or(&self.ones, &d.and(&common, &unsigned.min)),
            is_sparse: d.or(&self.is_sparse, &is_sparse(d, &d.not(&zeros))),
            zeros,
            unsigned,
            signed,
        }
    }

    /// Of such a value once `comparison` is true of it and one within `other`.
    pub fn given<D: Domain<Word = W>>(&self, d: &D, comparison: Op, other: &Self) -> Self {
        let signed = is_signed(comparison);
        let (own, bound, one) = (self.range(signed), other.range(signed), d.like(&self.ones, 1));
        let mut range = Interval::full(d, signed, d.width(&one));
        match comparison.with_signedness(false) {
            Some(Op::Eq) => return self.meet(d, other),
            Some(Op::Ne) => {
                let is_end = |end| d.and(&d.eq(end, &bound.min), &d.eq(end, &bound.max));
                range.min = d.choose(&is_end(&own.min), &d.add(&own.min, &one), &range.min);
                range.max = d.choose(&is_end(&own.max), &d.sub(&own.max, &one), &range.max);
            }
            Some(Op::Ult) => range.max = d.sub(&bound.max, &one),
            Some(Op::Ule) => range.max = bound.max.clone(),
            Some(Op::Ugt) => range.min = d.add(&bound.min, &one),
            Some(Op::Uge) => range.min = bound.min.clone(),
            _ => {}
        }
        let mut known = self.clone();
        *known.range_mut(signed) = own.overlap(d, signed, &range);
        known
    }

    /// Only what tends to outlast a loop that counts: the sign, the lowest bits, and being no zero.
    pub fn coarse<D: Domain<Word = W>>(&self, d: &D) -> Self {
        let width = d.width(&self.ones);
        let kept = d.or(&d.signed_min(width), &low_run(d, &d.or(&self.zeros, &self.ones)));
        let mut known = Self::nothing(d, width);
        (known.zeros, known.ones) = (d.and(&self.zeros, &kept), d.and(&self.ones, &kept));
        known.unsigned.min = d.extend(&self.is_nonzero(d), width, false);
        known.is_sparse = self.is_sparse.clone();
        known
    }
}

#[inline(always)]
pub(crate) fn is_signed(comparison: Op) -> bool {
    matches!(comparison, Op::Slt | Op::Sle | Op::Sgt | Op::Sge)
}

#[inline(always)]
fn is_sparse<D: Domain>(d: &D, word: &D::Word) -> D::Word {
    d.is_zero(&d.and(word, &d.sub(word, &d.like(word, 1))))
}
