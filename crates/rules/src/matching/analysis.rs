//! Answers a [`Fact`] from a subject's analyses.

use pebble_interp::{Binary, Bits, Concrete, Op, semantics};

use super::subject::{Analyses, Known, KnownBits};
use crate::builtin::Fact;

/// An implementation of [`super::Subject::is_known`].
pub fn is_known<S: Analyses>(
    subject: &S,
    fact: Fact,
    first: &Known<'_, S::Value>,
    last: &Known<'_, S::Value>,
) -> bool {
    let bits = |known: &Known<'_, S::Value>| match known {
        Known::Value(value) => subject.known_bits(*value),
        Known::Constant(constant) => KnownBits { zeros: constant.not(), ones: (*constant).clone() },
    };
    let sign_bits = |known: &Known<'_, S::Value>| match known {
        Known::Value(value) => subject.sign_bits(*value),
        Known::Constant(constant) => constant.sign_bits(),
    };
    let range = |known: &Known<'_, S::Value>, signed: bool| {
        if signed {
            signed_range(&bits(known), sign_bits(known))
        } else {
            unsigned_range(&bits(known))
        }
    };
    match (fact, first, last) {
        (Fact::OneUse, Known::Value(value), _) => subject.has_one_use(*value),
        (Fact::NonZero, Known::Value(value), _) => subject.is_nonzero(*value),
        (Fact::PowerOfTwo, Known::Value(value), _) => subject.is_power_of_two(*value),
        (Fact::NoUndef | Fact::NotUndef, Known::Value(value), _) => {
            subject.is_never_undef(*value, fact == Fact::NoUndef)
        }
        (Fact::NoCommonBits, Known::Value(a), Known::Value(b)) => {
            subject.have_no_common_bits(*a, *b)
        }
        (Fact::NoCommonBits, ..) => {
            bits(first).zeros.binary(Binary::Or, &bits(last).zeros).is_all_ones()
        }
        (Fact::Ones, ..) => bits(first).ones.binary(Binary::Or, &bits(last).zeros).is_all_ones(),
        (Fact::NonNegative, ..) => bits(first).zeros.is_negative(),
        (Fact::Negative, ..) => bits(first).ones.is_negative(),
        (Fact::SignBits, ..) => {
            bits(last).zeros.not().to_u64().is_some_and(|most| most <= sign_bits(first).into())
        }
        (Fact::Holds(Op::Ne), ..) => {
            let (a, b) = (bits(first), bits(last));
            !a.zeros.binary(Binary::And, &b.ones).is_zero()
                || !a.ones.binary(Binary::And, &b.zeros).is_zero()
        }
        (Fact::Holds(predicate), ..) => {
            // Equality and the orders hold on two intervals if they hold between all their ends.
            let signed = predicate.with_signedness(false) != Some(predicate);
            let (a, b) = (range(first, signed), range(last, signed));
            a.iter().all(|a| {
                b.iter().all(|b| semantics::wrapped(&Concrete, predicate, &[a, b], 1).is_one())
            })
        }
        (_, Known::Constant(constant), _) => fact.property(&Concrete, &[constant]).is_one(),
    }
}

fn unsigned_range(known: &KnownBits) -> [Bits; 2] {
    [known.ones.clone(), known.zeros.not()]
}

fn signed_range(known: &KnownBits, sign_bits: u32) -> [Bits; 2] {
    let width = known.ones.width();
    let sign = Bits::signed_min(width);
    let open_sign = sign.binary(Binary::And, &known.zeros.binary(Binary::Or, &known.ones).not());
    let least = known.ones.binary(Binary::Or, &open_sign);
    let greatest = known.zeros.binary(Binary::Or, &open_sign).not();
    let floor = sign.binary(Binary::AShr, &Bits::new(width, u64::from(sign_bits) - 1));
    [
        semantics::wrapped(&Concrete, Op::SMax, &[&least, &floor], width),
        semantics::wrapped(&Concrete, Op::SMin, &[&greatest, &floor.not()], width),
    ]
}
