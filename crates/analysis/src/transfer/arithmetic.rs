//! Sums, products and quotients.

use pebble_bits::{Binary, Count, Domain};
use pebble_interp::semantics;
use pebble_ir::{Flag, Op};

use super::Bounds;
use crate::known::{greatest, least, low_run};
use crate::{Interval, Known};

impl<D: Domain> Bounds<'_, D> {
    /// The operands that give the least and the greatest sum, or difference.
    #[inline(always)]
    fn ends(&self, signed: bool, subtracts: bool) -> [[&D::Word; 2]; 2] {
        let (x, y) = (self.a.range(signed), self.b.range(signed));
        let (low, high) = if subtracts { (&y.max, &y.min) } else { (&y.min, &y.max) };
        [[&x.min, low], [&x.max, high]]
    }

    #[inline(always)]
    pub(super) fn saturated_sum(&mut self, signed: bool, subtracts: bool) {
        let op = match (signed, subtracts) {
            (false, false) => Op::UAddSat,
            (false, true) => Op::USubSat,
            (true, false) => Op::SAddSat,
            (true, true) => Op::SSubSat,
        };
        let [low, high] = self.ends(signed, subtracts);
        *self.result.range_mut(signed) =
            Interval { min: self.apply(op, &low), max: self.apply(op, &high) };
    }

    pub(super) fn sum(&mut self, subtracts: bool) {
        let Self { d, a, b, .. } = *self;
        // a - b is a + ~b + 1. A carry is known where the least and the greatest sum agree on it.
        let (zeros, ones) = if subtracts { (&b.ones, &b.zeros) } else { (&b.zeros, &b.ones) };
        let carry = d.like(zeros, subtracts.into());
        let most = d.add(&d.add(&d.not(&a.zeros), &d.not(zeros)), &carry);
        let fewest = d.add(&d.add(&a.ones, ones), &carry);
        let has_known_carry = d.implies(
            &d.xor(&d.xor(&most, &a.zeros), zeros),
            &d.xor(&d.xor(&fewest, &a.ones), ones),
        );
        let known = d.and(&d.and(&d.or(&a.zeros, &a.ones), &d.or(zeros, ones)), &has_known_carry);
        (self.result.zeros, self.result.ones) = (d.and_not(&known, &most), d.and(&known, &fewest));

        let op = if subtracts { Op::Sub } else { Op::Add };
        for (signed, flag) in [(false, Flag::Nuw), (true, Flag::Nsw)] {
            if self.flags.contains(flag) {
                self.saturated_sum(signed, subtracts);
                continue;
            }
            let [low, high] = self.ends(signed, subtracts);
            let range = Interval { min: self.apply(op, &low), max: self.apply(op, &high) };
            let low_wraps = semantics::breaks(d, op, flag, &low, &range.min);
            let high_wraps = semantics::breaks(d, op, flag, &high, &range.max);
            // Unsigned, it can wrap only one way, so the order holds if both ends do.
            let is_torn = match signed {
                true => d.or(&low_wraps, &high_wraps),
                false => d.xor(&low_wraps, &high_wraps),
            };
            self.limit_if(&d.not(&is_torn), signed, &range);
        }
        if subtracts {
            self.nonzero_if(&d.and(&d.is_zero(&a.unsigned.max), &b.is_nonzero(d)));
        }
    }

    pub(super) fn product(&mut self) {
        let Self { d, a, b, .. } = *self;
        let known_low = |known: &Known<D::Word>| low_run(d, &d.or(&known.zeros, &known.ones));
        let (known, low) = (d.and(&known_low(a), &known_low(b)), d.mul(&a.ones, &b.ones));
        let factor_of_two = d.count(Count::TrailingZeros, &d.not(&b.zeros));
        let trailing_zeros = d.not(&d.shl(&d.not(&self.trailing_zeros(a)), &factor_of_two));
        self.result.zeros = d.or(&d.and_not(&known, &low), &trailing_zeros);
        self.result.ones = d.and(&known, &low);
        self.result.is_sparse = d.and(&a.is_sparse, &b.is_sparse);

        let (x, y) = (&a.unsigned, &b.unsigned);
        let fits = d.not(&d.binary(Binary::UMulOverflow, &x.max, &y.max));
        let range = Interval { min: d.mul(&x.min, &y.min), max: d.mul(&x.max, &y.max) };
        self.limit_if(&fits, false, &range);

        let (x, y) = (&a.signed, &b.signed);
        let (mut range, mut fits) = (Known::poison(d, self.width()).signed, d.bool(true));
        for (x, y) in [(&x.min, &y.min), (&x.min, &y.max), (&x.max, &y.min), (&x.max, &y.max)] {
            let overflows = d.binary(Binary::SMulOverflow, x, y);
            let is_negative = d.is_negative(&d.xor(x, y));
            let limit =
                d.choose(&is_negative, &d.signed_min(self.width()), &d.signed_max(self.width()));
            let corner = d.choose(&overflows, &limit, &d.mul(x, y));
            range = range.hull(d, true, &Interval { min: corner.clone(), max: corner });
            fits = d.and_not(&fits, &overflows);
        }
        self.limit_if(&d.or(&fits, &d.bool(self.flags.contains(Flag::Nsw))), true, &range);

        let has_odd_factor = d.extract(&d.or(&a.ones, &b.ones), 0, 1);
        let keeps_bits = d.or(&has_odd_factor, &d.bool(self.never_wraps()));
        self.nonzero_if(&d.all([keeps_bits, a.is_nonzero(d), b.is_nonzero(d)]));
    }

    pub(super) fn quotient(&mut self) {
        let Self { d, a, b, op, .. } = *self;
        let signed = op == Op::SDiv;
        let (x, y) = (a.range(signed), b.range(signed));
        let smallest = greatest(d, signed, &y.min, &d.like(&y.min, 1));
        let by = |dividend: &D::Word| {
            let ends = [&smallest, &y.max].map(|divisor| self.apply(op, &[dividend, divisor]));
            Interval {
                min: least(d, signed, &ends[0], &ends[1]),
                max: greatest(d, signed, &ends[0], &ends[1]),
            }
        };
        let range = by(&x.min).hull(d, signed, &by(&x.max));
        let is_positive = if signed { d.not(&d.is_negative(&y.min)) } else { d.bool(true) };
        self.limit_if(&is_positive, signed, &range);
        if self.flags.contains(Flag::Exact) {
            self.nonzero_if(&a.is_nonzero(d));
        }
    }

    pub(super) fn remainder(&mut self) {
        let Self { d, a, b, .. } = *self;
        let (kept, zero) = (self.trailing_zeros(b), d.like(&a.ones, 0));
        (self.result.zeros, self.result.ones) = (d.and(&a.zeros, &kept), d.and(&a.ones, &kept));
        let below = |divisor: &D::Word| d.sub(divisor, &d.like(divisor, 1));
        if self.op == Op::URem {
            self.result.unsigned.max = least(d, false, &a.unsigned.max, &below(&b.unsigned.max));
            return;
        }
        let max = below(&self.greatest_magnitude(b));
        let towards_zero = a.signed.hull(d, true, &Interval { min: zero.clone(), max: zero });
        self.result.signed = towards_zero.overlap(d, true, &Interval { min: d.neg(&max), max });
    }

    pub(super) fn absolute(&mut self) {
        let (d, a) = (self.d, self.a);
        self.result.zeros = self.trailing_zeros(a);
        self.result.unsigned.max = self.greatest_magnitude(a);
        if self.flags.contains(Flag::MinPoison) {
            self.result.signed.min = d.like(&a.ones, 0);
        }
        self.nonzero_if(&a.is_nonzero(d));
    }

    fn greatest_magnitude(&self, known: &Known<D::Word>) -> D::Word {
        let ends = known.signed.map(|end| self.apply(Op::Abs, &[end]));
        greatest(self.d, false, &ends.min, &ends.max)
    }
}
