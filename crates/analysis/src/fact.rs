//! What a rule may ask of values: what each fact means, and when bounds show it.

use pebble_bits::{Count, Domain};
use pebble_interp::{Scalar, semantics};
use pebble_ir::{Family, Op, Sort};
use rkyv::bytecheck::CheckBytes;
use rkyv::{Archive, Portable, Serialize};

use crate::known::{below, is_signed};
use crate::{Classes, Known};

/// All arguments have one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Archive, Serialize, Portable, CheckBytes)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(u8)]
pub enum Fact {
    NonZero,
    PowerOfTwo,
    NonNegative,
    Negative,
    /// No bit is set in both arguments.
    NoCommonBits,
    /// Each bit that is set in the second argument is set in the first.
    Ones,
    /// At least as many top bits are equal as the second argument says.
    SignBits,
    Holds(Op),
    /// Neither `undef` nor poison, as LLVM's attribute of that name.
    NoUndef,
    /// Not `undef`, but perhaps poison.
    NotUndef,
    OneUse,
    /// One use, in the block of the pattern's root: what the value chooses is seen nowhere else, and only once.
    Private,
    Float(FloatFact),
    /// One instruction has all its uses, as a phi may.
    OneUser,
    NonNull,
    /// The bit is this, by a branch or an assumption on it. That takes no analysis.
    Tested(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Archive, Serialize, Portable, CheckBytes)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(u8)]
pub enum FloatFact {
    Nan,
    Normal,
    NoNan,
    NoInfinity,
    NoZero,
    NoNegativeZero,
    NoPositiveZero,
    SignClear,
    SignSet,
    NotBelowZero,
    NotAboveZero,
}

impl FloatFact {
    /// Those of which it is true.
    pub fn classes(self) -> Classes {
        Classes::ALL.without(match self {
            Self::Nan => return Classes::NAN,
            Self::Normal => return Classes::NORMAL,
            Self::SignSet => return Classes::SIGN_SET,
            Self::NoNan => Classes::NAN,
            Self::NoInfinity => Classes::INFINITE,
            Self::NoZero => Classes::ZERO,
            Self::NoNegativeZero => Classes::NEGATIVE_ZERO,
            Self::NoPositiveZero => Classes::POSITIVE_ZERO,
            Self::SignClear => Classes::SIGN_SET,
            Self::NotBelowZero => Classes::BELOW_ZERO,
            Self::NotAboveZero => Classes::ABOVE_ZERO,
        })
    }
}

impl Fact {
    /// That of its arguments, unless any will do.
    pub fn family(self) -> Option<Family> {
        match self {
            Self::Float(_) => Some(Family::Float),
            Self::NonNull => Some(Family::Pointer),
            Self::NoUndef | Self::NotUndef | Self::OneUse | Self::OneUser | Self::Private => None,
            _ => Some(Family::Integer),
        }
    }

    pub fn is_about_uses(self) -> bool {
        matches!(self, Self::OneUse | Self::OneUser | Self::Private)
    }

    /// What the fact says of proper values.
    #[inline]
    pub fn property<D: Domain>(self, d: &D, sort: Sort, words: &[&D::Word]) -> D::Word {
        let (a, b) = (words[0], words[words.len() - 1]);
        match self {
            Self::NonZero | Self::NonNull => d.is_nonzero(a),
            // In this form, a split on the exponent tells the solver the value.
            Self::PowerOfTwo => d.and(
                &d.eq(a, &d.shl(&d.like(a, 1), &d.count(Count::TrailingZeros, a))),
                &d.is_nonzero(a),
            ),
            Self::Tested(truth) => d.eq(a, &d.like(a, truth.into())),
            Self::NonNegative => d.not(&d.is_negative(a)),
            Self::Negative => d.is_negative(a),
            Self::NoCommonBits => d.is_zero(&d.and(a, b)),
            Self::Ones => d.eq(&d.and(a, b), b),
            Self::SignBits => {
                let sign = d.extend(&d.is_negative(a), d.width(a), true);
                let top = d.not(&d.lshr(&d.like(a, -1), b));
                d.and(&d.is_zero(&d.and(&d.xor(a, &sign), &top)), &d.ule(b, &d.width_like(b)))
            }
            Self::Holds(predicate) => semantics::wrapped(d, predicate, words, 1),
            Self::Float(fact) => fact.classes().contain(d, sort, a),
            Self::NoUndef | Self::NotUndef | Self::OneUse | Self::OneUser | Self::Private => {
                d.bool(true)
            }
        }
    }

    /// When the analyses may report the fact. They may say anything of poison, but that it is not.
    pub fn may_be_reported<D: Domain>(
        self,
        d: &D,
        sort: Sort,
        arguments: &[Scalar<D::Word>],
    ) -> D::Word {
        let poison = d.any(arguments.iter().map(|argument| argument.poison.clone()));
        let words: Vec<_> = arguments.iter().map(|argument| &argument.bits).collect();
        if self == Self::NoUndef {
            d.not(&poison)
        } else {
            d.or(&poison, &self.property(d, sort, &words))
        }
    }

    /// Whether [`Self::follows`] decides it.
    #[inline]
    pub fn is_about_bits(self) -> bool {
        self.family() == Some(Family::Integer) && !matches!(self, Self::Tested(_))
    }

    /// Whether it is true of all values within `a` and `b`. With one argument, `b` does not count.
    #[inline]
    pub fn follows<D: Domain>(self, d: &D, a: &Known<D::Word>, b: &Known<D::Word>) -> D::Word {
        let covers = |x: &D::Word, y: &D::Word| d.is_zero(&d.not(&d.or(x, y)));
        let precedes = |signed: bool, a: &Known<D::Word>, b: &Known<D::Word>| {
            below(d, signed, &a.range(signed).max, &b.range(signed).min)
        };
        let never_precedes = |signed: bool, a: &Known<D::Word>, b: &Known<D::Word>| {
            d.not(&below(d, signed, &a.range(signed).min, &b.range(signed).max))
        };
        match self {
            Self::NonZero => a.is_nonzero(d),
            Self::PowerOfTwo => d.and(&a.is_sparse, &a.is_nonzero(d)),
            Self::NonNegative => d.is_negative(&a.zeros),
            Self::Negative => d.is_negative(&a.ones),
            Self::NoCommonBits => covers(&a.zeros, &b.zeros),
            Self::Ones => covers(&a.ones, &b.zeros),
            Self::SignBits => {
                d.ule(&b.unsigned.max, &d.count(Count::LeadingZeros, &a.magnitude_mask(d)))
            }
            Self::Holds(Op::Eq) => {
                d.and(&never_precedes(false, a, b), &never_precedes(false, b, a))
            }
            Self::Holds(Op::Ne) => d.any([
                d.is_nonzero(&d.or(&d.and(&a.zeros, &b.ones), &d.and(&a.ones, &b.zeros))),
                precedes(false, a, b),
                precedes(false, b, a),
                precedes(true, a, b),
                precedes(true, b, a),
            ]),
            Self::Holds(op @ (Op::Ult | Op::Slt)) => precedes(is_signed(op), a, b),
            Self::Holds(op @ (Op::Ugt | Op::Sgt)) => precedes(is_signed(op), b, a),
            Self::Holds(op @ (Op::Ule | Op::Sle)) => never_precedes(is_signed(op), b, a),
            Self::Holds(op @ (Op::Uge | Op::Sge)) => never_precedes(is_signed(op), a, b),
            _ => d.bool(false),
        }
    }
}
