//! From the bounds of an operation's operands to those of its result.

mod arithmetic;
mod shifts;

use pebble_bits::{Count, Domain};
use pebble_interp::semantics;
use pebble_ir::{Flag, Flags, Op};

use crate::known::{greatest, least, low_run};
use crate::{Fact, Interval, Known};

/// Bounds the result wherever it is neither poison nor undefined behavior. It is not yet tightened.
#[inline]
pub fn transfer<D: Domain>(
    d: &D,
    op: Op,
    flags: Flags,
    operands: &[&Known<D::Word>],
    width: u32,
) -> Known<D::Word> {
    let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
    let mut bounds = Bounds { d, op, flags, a, b, result: Known::nothing(d, width) };
    match op {
        Op::Add | Op::UAddValue | Op::SAddValue => bounds.sum(false),
        Op::Sub | Op::USubValue | Op::SSubValue => bounds.sum(true),
        Op::UAddSat | Op::SAddSat => bounds.saturated_sum(op == Op::SAddSat, false),
        Op::USubSat | Op::SSubSat => bounds.saturated_sum(op == Op::SSubSat, true),
        Op::Mul | Op::UMulValue | Op::SMulValue => bounds.product(),
        Op::UDiv | Op::SDiv => bounds.quotient(),
        Op::URem | Op::SRem => bounds.remainder(),
        Op::Abs => bounds.absolute(),
        Op::Shl | Op::LShr | Op::AShr => bounds.shift(),
        Op::Fshl | Op::Fshr => bounds.funnel(operands[2]),
        Op::Bswap | Op::Bitreverse => bounds.reversal(),
        Op::And | Op::Or | Op::Xor => bounds.logic(),
        Op::ZExt | Op::SExt => bounds.extension(),
        Op::Trunc => bounds.truncation(),
        Op::UMin | Op::UMax | Op::SMin | Op::SMax => bounds.extremum(),
        Op::Ctpop | Op::Ctlz | Op::Cttz => bounds.count(),
        Op::UCmp | Op::SCmp => {
            bounds.result.signed = Interval { min: d.number(width, -1), max: d.number(width, 1) }
        }
        Op::Select => return b.join(d, operands[2]),
        _ => {
            if let Some(inverse) = op.inverse() {
                bounds.result.ones = Fact::Holds(op).follows(d, a, b);
                bounds.result.zeros = Fact::Holds(inverse).follows(d, a, b);
            }
        }
    }
    bounds.result
}

/// An operation on `a` and `b`, which are the same if it has one operand.
struct Bounds<'a, D: Domain> {
    d: &'a D,
    op: Op,
    flags: Flags,
    a: &'a Known<D::Word>,
    b: &'a Known<D::Word>,
    result: Known<D::Word>,
}

impl<D: Domain> Bounds<'_, D> {
    #[inline(always)]
    fn width(&self) -> u32 {
        self.d.width(&self.result.ones)
    }

    #[inline(always)]
    fn apply(&self, op: Op, words: &[&D::Word]) -> D::Word {
        semantics::wrapped(self.d, op, words, self.width())
    }

    #[inline(always)]
    fn limit_if(&mut self, holds: &D::Word, signed: bool, range: &Interval<D::Word>) {
        let own = self.result.range_mut(signed);
        *own = own.overlap(self.d, signed, range).or_else(self.d, holds, own);
    }

    #[inline(always)]
    fn nonzero_if(&mut self, holds: &D::Word) {
        let (d, floor) = (self.d, self.d.extend(holds, self.width(), false));
        self.result.unsigned.min = greatest(d, false, &self.result.unsigned.min, &floor);
    }

    #[inline(always)]
    fn never_wraps(&self) -> bool {
        !self.flags.is_disjoint(Flag::Nuw | Flag::Nsw)
    }

    fn logic(&mut self) {
        let Self { d, a, b, .. } = *self;
        let result = &mut self.result;
        let magnitude = d.or(&a.magnitude_mask(d), &b.magnitude_mask(d));
        result.signed = Interval { min: d.not(&magnitude), max: magnitude };
        match self.op {
            Op::And => {
                (result.zeros, result.ones) = (d.or(&a.zeros, &b.zeros), d.and(&a.ones, &b.ones));
                result.unsigned.max = least(d, false, &a.unsigned.max, &b.unsigned.max);
                result.is_sparse = d.or(&a.is_sparse, &b.is_sparse);
            }
            Op::Or => {
                (result.zeros, result.ones) = (d.and(&a.zeros, &b.zeros), d.or(&a.ones, &b.ones));
                result.unsigned.min = greatest(d, false, &a.unsigned.min, &b.unsigned.min);
            }
            _ => {
                result.zeros = d.or(&d.and(&a.zeros, &b.zeros), &d.and(&a.ones, &b.ones));
                result.ones = d.or(&d.and(&a.zeros, &b.ones), &d.and(&a.ones, &b.zeros));
            }
        }
    }

    fn extension(&mut self) {
        let (d, a, width, signed) = (self.d, self.a, self.width(), self.op == Op::SExt);
        let extended = |word: &D::Word| d.extend(word, width, signed);
        let mut may_be_set = d.not(&a.zeros);
        if self.flags.contains(Flag::NNeg) {
            may_be_set = d.and(&may_be_set, &d.signed_max(d.width(&a.zeros)));
        }
        (self.result.zeros, self.result.ones) = (d.not(&extended(&may_be_set)), extended(&a.ones));
        // Sign extension keeps both orders.
        self.result.unsigned = a.unsigned.map(extended);
        match signed {
            true => self.result.signed = a.signed.map(extended),
            false => self.result.is_sparse = a.is_sparse.clone(),
        }
    }

    fn truncation(&mut self) {
        let (d, a, width) = (self.d, self.a, self.width());
        let low = |word: &D::Word| d.extract(word, 0, width);
        (self.result.zeros, self.result.ones) = (low(&a.zeros), low(&a.ones));
        self.result.is_sparse = a.is_sparse.clone();
        for (signed, flag) in [(false, Flag::Nuw), (true, Flag::Nsw)] {
            let (range, full) = (a.range(signed), Interval::full(d, signed, width));
            let room = full.map(|end| d.extend(end, d.width(&a.ones), signed));
            let inside = range.overlap(d, signed, &room);
            let fits = d.and(&d.eq(&inside.min, &range.min), &d.eq(&inside.max, &range.max));
            let fits = d.or(&fits, &d.bool(self.flags.contains(flag)));
            *self.result.range_mut(signed) = inside.map(low).or_else(d, &fits, &full);
        }
        self.nonzero_if(&d.and(&a.is_nonzero(d), &d.bool(self.never_wraps())));
    }

    fn extremum(&mut self) {
        let Self { d, a, b, op, .. } = *self;
        let signed = matches!(op, Op::SMin | Op::SMax);
        let (x, y) = (a.range(signed), b.range(signed));
        let range = Interval {
            min: self.apply(op, &[&x.min, &y.min]),
            max: self.apply(op, &[&x.max, &y.max]),
        };
        self.result = a.join(d, b);
        *self.result.range_mut(signed) = range;
    }

    fn count(&mut self) {
        let (d, a) = (self.d, self.a);
        let (what, fewest, most) = match self.op {
            Op::Ctpop => (Count::Ones, a.ones.clone(), d.not(&a.zeros)),
            Op::Ctlz => (Count::LeadingZeros, a.unsigned.max.clone(), a.unsigned.min.clone()),
            _ => (Count::TrailingZeros, d.not(&a.zeros), a.ones.clone()),
        };
        self.result.unsigned = Interval { min: d.count(what, &fewest), max: d.count(what, &most) };
        if what == Count::Ones {
            return self.nonzero_if(&a.is_nonzero(d));
        }
        let has_bit = d.or(&a.is_nonzero(d), &d.bool(self.flags.contains(Flag::ZeroPoison)));
        let last = i64::from(self.width()) - 1;
        self.limit_if(
            &has_bit,
            false,
            &Interval { min: d.like(&most, 0), max: d.like(&most, last) },
        );
    }

    /// The run of known zeros at the low end of `known`.
    #[inline(always)]
    fn trailing_zeros(&self, known: &Known<D::Word>) -> D::Word {
        low_run(self.d, &known.zeros)
    }
}
