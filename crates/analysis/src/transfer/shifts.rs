//! The operations that move bits.

use pebble_bits::{Binary, Domain};
use pebble_interp::semantics;
use pebble_ir::{Flag, Op};

use super::Bounds;
use crate::known::{greatest, least};
use crate::{Interval, Known};

type Shift<'a, W> = &'a dyn Fn(&W, &W) -> W;

impl<D: Domain> Bounds<'_, D> {
    pub(super) fn shift(&mut self) {
        let Self { d, a, b, op, .. } = *self;
        let last = d.like(&a.ones, i64::from(self.width()) - 1);
        let amount = b.unsigned.map(|end| least(d, false, end, &last));
        let shift = match op {
            Op::Shl => Binary::Shl,
            Op::LShr => Binary::LShr,
            _ => Binary::AShr,
        };
        let moved = |word: &D::Word| d.binary(shift, word, &amount.min);
        // Under an amount that varies, only the low zeros of a left shift need more than the range.
        let (is_fixed, none) = (d.eq(&amount.min, &amount.max), d.like(&last, 0));
        let surely_zero = if op == Op::Shl { self.trailing_zeros(a) } else { none.clone() };
        self.result.zeros = d.not(&moved(&d.not(&d.choose(&is_fixed, &a.zeros, &surely_zero))));
        self.result.ones = moved(&d.choose(&is_fixed, &a.ones, &none));
        if op != Op::AShr {
            self.result.is_sparse = a.is_sparse.clone();
        }

        // Each end of the result comes from that end of the operand, and from one end of the amount.
        let reach = |signed: bool, moved: Shift<'_, D::Word>| {
            let Interval { min, max } = a.range(signed);
            Interval {
                min: least(d, signed, &moved(min, &amount.min), &moved(min, &amount.max)),
                max: greatest(d, signed, &moved(max, &amount.min), &moved(max, &amount.max)),
            }
        };
        if op == Op::Shl {
            let kinds = [(false, Flag::Nuw, Op::UShlSat), (true, Flag::Nsw, Op::SShlSat)];
            for (signed, flag, saturating) in kinds {
                let wraps = a.range(signed).map(|end| {
                    semantics::breaks(d, op, flag, &[end, &amount.max], &d.shl(end, &amount.max))
                });
                let holds =
                    d.implies(&d.or(&wraps.min, &wraps.max), &d.bool(self.flags.contains(flag)));
                let range = reach(signed, &|word, by| self.apply(saturating, &[word, by]));
                self.limit_if(&holds, signed, &range);
            }
        } else {
            let signed = op == Op::AShr;
            *self.result.range_mut(signed) = reach(signed, &|word, by| d.binary(shift, word, by));
        }
        // Each flag says that no set bit is lost. Nor is the lowest one in a left shift.
        let is_odd = d.and(&d.extract(&a.ones, 0, 1), &d.bool(op == Op::Shl));
        self.nonzero_if(&d.or(&is_odd, &d.and(&a.is_nonzero(d), &d.bool(!self.flags.is_empty()))));
    }

    pub(super) fn funnel(&mut self, amount: &Known<D::Word>) {
        let Self { d, a, b, op, .. } = *self;
        let amount = &amount.unsigned;
        let moved = |high: &D::Word, low: &D::Word| {
            let fixed = self.apply(op, &[high, low, &amount.min]);
            d.choose(&d.eq(&amount.min, &amount.max), &fixed, &d.like(high, 0))
        };
        (self.result.zeros, self.result.ones) =
            (moved(&a.zeros, &b.zeros), moved(&a.ones, &b.ones));
    }

    pub(super) fn reversal(&mut self) {
        let Self { d, a, op, .. } = *self;
        self.result.zeros = self.apply(op, &[&a.zeros]);
        self.result.ones = self.apply(op, &[&a.ones]);
        self.result.is_sparse = a.is_sparse.clone();
        self.nonzero_if(&a.is_nonzero(d));
    }
}
