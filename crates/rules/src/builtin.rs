//! The closed table of functions and facts. Each entry has one meaning, over any domain, which the
//! matcher evaluates and the prover reasons about.

use pebble_analysis::{Fact, FloatFact};
use pebble_bits::{Count, Domain};
use pebble_interp::semantics;
use pebble_ir::{Family, Op, Sort};
use rkyv::bytecheck::CheckBytes;
use rkyv::{Archive, Portable, Serialize};

/// Each with its name and its number of arguments.
const FUNCTIONS: [(&str, usize, Function); 10] = [
    ("SMIN", 0, Function::SignedMin),
    ("SMAX", 0, Function::SignedMax),
    ("log2", 1, Function::Log2),
    ("lowmask", 1, Function::LowMask),
    ("highmask", 1, Function::HighMask),
    ("smin", 1, Function::IsSignedMin),
    ("smax", 1, Function::IsSignedMax),
    ("ismask", 1, Function::IsLowMask),
    ("sovf", 2, Function::SignedAddOverflows),
    ("uovf", 2, Function::UnsignedAddOverflows),
];

const FACTS: [(&str, usize, Fact); 27] = [
    ("nonzero", 1, Fact::NonZero),
    ("pow2", 1, Fact::PowerOfTwo),
    ("nonneg", 1, Fact::NonNegative),
    ("negative", 1, Fact::Negative),
    ("nocommon", 2, Fact::NoCommonBits),
    ("zeros", 2, Fact::NoCommonBits),
    ("ones", 2, Fact::Ones),
    ("signbits", 2, Fact::SignBits),
    ("noundef", 1, Fact::NoUndef),
    ("notundef", 1, Fact::NotUndef),
    ("oneuse", 1, Fact::OneUse),
    ("given", 1, Fact::Tested(true)),
    ("denied", 1, Fact::Tested(false)),
    ("oneuser", 1, Fact::OneUser),
    ("nonnull", 1, Fact::NonNull),
    ("private", 1, Fact::Private),
    ("isnan", 1, Fact::Float(FloatFact::Nan)),
    ("normal", 1, Fact::Float(FloatFact::Normal)),
    ("nonan", 1, Fact::Float(FloatFact::NoNan)),
    ("noinf", 1, Fact::Float(FloatFact::NoInfinity)),
    ("nozero", 1, Fact::Float(FloatFact::NoZero)),
    ("nonegzero", 1, Fact::Float(FloatFact::NoNegativeZero)),
    ("noposzero", 1, Fact::Float(FloatFact::NoPositiveZero)),
    ("signclear", 1, Fact::Float(FloatFact::SignClear)),
    ("signset", 1, Fact::Float(FloatFact::SignSet)),
    ("notbelowzero", 1, Fact::Float(FloatFact::NotBelowZero)),
    ("notabovezero", 1, Fact::Float(FloatFact::NotAboveZero)),
];

fn look_up<T: Copy>(table: &[(&str, usize, T)], name: &str, arity: usize) -> Option<T> {
    Some(table.iter().find(|entry| entry.1 == arity && entry.0 == name)?.2)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|entry| entry.0).chain(FACTS.iter().map(|entry| entry.0))
}

/// A function of constants, beyond the operations themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Portable, CheckBytes)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(u8)]
pub enum Function {
    SignedMin,
    SignedMax,
    Log2,
    LowMask,
    HighMask,
    IsSignedMin,
    IsSignedMax,
    IsLowMask,
    SignedAddOverflows,
    UnsignedAddOverflows,
    /// On constants a fact is an exact test.
    Fact(Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// The result takes the width of its context.
    Any,
    /// The result is as wide as the argument.
    Same,
    /// The arguments have one width, and the result is a condition.
    Test,
}

impl Function {
    pub fn find(name: &str, arity: usize) -> Option<Self> {
        let fact = || {
            find_fact(name, arity)
                .filter(|fact| !fact.is_about_uses() && !matches!(fact, Fact::Holds(_)))
        };
        look_up(&FUNCTIONS, name, arity).or_else(|| fact().map(Self::Fact))
    }

    pub fn name(self) -> &'static str {
        let facts = FACTS.iter().map(|(name, _, fact)| (*name, Self::Fact(*fact)));
        let mut all = FUNCTIONS.iter().map(|(name, _, function)| (*name, *function)).chain(facts);
        match self {
            Self::Fact(Fact::Holds(op)) => op.name(),
            _ => all.find(|(_, function)| *function == self).map_or("", |(name, _)| name),
        }
    }

    /// That of its arguments, unless any will do.
    pub fn family(self) -> Option<Family> {
        if let Self::Fact(fact) = self { fact.family() } else { Some(Family::Integer) }
    }

    pub fn signature(self) -> Signature {
        match self {
            Self::SignedMin | Self::SignedMax | Self::LowMask | Self::HighMask => Signature::Any,
            Self::Log2 => Signature::Same,
            _ => Signature::Test,
        }
    }

    /// The result at `width`, and the condition under which there is none. `sort` is that of the arguments.
    #[inline]
    pub fn apply<D: Domain>(
        self,
        d: &D,
        sort: Sort,
        arguments: &[&D::Word],
        width: u32,
    ) -> (D::Word, Option<D::Word>) {
        let value = match self {
            Self::SignedMin => d.signed_min(width),
            Self::SignedMax => d.signed_max(width),
            Self::Log2 => {
                let undefined = d.not(&Fact::PowerOfTwo.property(d, sort, arguments));
                return (d.count(Count::TrailingZeros, arguments[0]), Some(undefined));
            }
            Self::LowMask | Self::HighMask => {
                let count = d.extend(arguments[0], width.max(d.width(arguments[0])), false);
                let (ones, amount) = (d.number(width, -1), d.extract(&count, 0, width));
                let rest = if self == Self::LowMask {
                    d.shl(&ones, &amount)
                } else {
                    d.lshr(&ones, &amount)
                };
                return (
                    d.not(&rest),
                    Some(d.ult(&d.width_number(d.width(&count), width).0, &count)),
                );
            }
            Self::IsSignedMin => d.is_signed_min(arguments[0]),
            Self::IsSignedMax => d.is_signed_min(&d.not(arguments[0])),
            Self::IsLowMask => {
                d.is_zero(&d.and(arguments[0], &d.add(arguments[0], &d.like(arguments[0], 1))))
            }
            Self::SignedAddOverflows => semantics::wrapped(d, Op::SAddOverflow, arguments, 1),
            Self::UnsignedAddOverflows => semantics::wrapped(d, Op::UAddOverflow, arguments, 1),
            Self::Fact(fact) => fact.property(d, sort, arguments),
        };
        (value, None)
    }
}

pub(crate) fn find_fact(name: &str, arity: usize) -> Option<Fact> {
    let comparison = || Op::from_name(name).filter(|op| op.is_comparison() && arity == 2);
    look_up(&FACTS, name, arity).or_else(|| comparison().map(Fact::Holds))
}
