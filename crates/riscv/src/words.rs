//! Terms in which an operation on a whole register looks like the narrow one that it stands for.
//! A wrong rule here is a false proof, so `tests/properties/riscv.rs` compares it with plain evaluation.

use std::cell::RefCell;

use num_integer::Integer;
use pebble_bits::Binary::*;
use pebble_bits::{Binary, Bits, Count, Domain, Graph, Node, Term, deeply};
use pebble_solver::Simplifier;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Words {
    inner: Simplifier,
    narrowed: RefCell<FxHashMap<(Term, u32), Term>>,
}

impl Words {
    pub fn graph(&self) -> &Graph {
        &self.inner.graph
    }

    fn extended(&self, term: Term) -> Option<(Term, bool)> {
        if let Node::Extend { word, signed } = self.graph().node(term) {
            Some((word, signed))
        } else {
            None
        }
    }

    /// The two as one extension of narrower words.
    fn both_extended(&self, pair: [Term; 2]) -> Option<([Term; 2], bool)> {
        let [first, second] = pair.map(|own| self.extended(own));
        let (widest, signed) = first
            .into_iter()
            .chain(second)
            .max_by_key(|(word, signed)| (self.width(word), *signed))?;
        let width = self.width(&widest);
        let narrow = |term: Term| match (self.known(&term), self.extended(term)) {
            (Some(value), _) => Some(value.extract(0, width))
                .filter(|low| low.extend(value.width(), signed) == value)
                .map(|low| self.constant(low)),
            (_, Some((word, own))) if own == signed || (!own && self.width(&word) < width) => {
                Some(self.extend(&word, width, own))
            }
            _ => None,
        };
        Some(([narrow(pair[0])?, narrow(pair[1])?], signed))
    }

    /// One form for an equation of two sums: without the summands and the factor that they share.
    fn reduced_equation(&self, a: Term, b: Term) -> Option<Term> {
        let (width, zero) = (self.width(&a), self.like(&a, 0));
        (width <= 64).then_some(())?;
        let summands = self.inner.difference(a, b)?;
        let times = |(_, own): &(_, Bits)| own.to_i64().filter(|own| *own != i64::MIN);
        let factor = summands.iter().try_fold(0, |all, own| Some(times(own)?.gcd(&all)))?;
        let is_sum = |side| matches!(self.graph().node(side), Node::Binary(Add | Sub, ..));
        let has_terms = summands.iter().any(|own| own.0.is_some());
        (has_terms && (factor > 1 || is_sum(a) || is_sum(b))).then_some(())?;
        let (kept, mut sides) = (width - factor.trailing_zeros(), [zero; 2]);
        for own in &summands {
            let times = times(own)? / factor;
            let part =
                self.inner.mul(&own.0.unwrap_or(self.like(&a, 1)), &self.like(&a, times.abs()));
            sides[usize::from(times < 0)] = self.inner.add(&sides[usize::from(times < 0)], &part);
        }
        let sides = sides.map(|own| self.extract(&own, 0, kept));
        let ([x, y], _) = self.both_extended(sides).unwrap_or((sides, false));
        Some(self.inner.eq(&x, &y))
    }

    fn rewritten(&self, op: Binary, a: Term, b: Term) -> Option<Term> {
        let (width, constant) = (self.width(&a), self.known(&b));
        if let (And | Or | Xor | Eq | Ult | Slt, Some(([x, y], signed))) =
            (op, self.both_extended([a, b]))
        {
            let narrow = self.binary(if op == Slt && !signed { Ult } else { op }, &x, &y);
            return Some(if op.is_test() { narrow } else { self.extend(&narrow, width, signed) });
        }
        if op == Eq
            && let Some(reduced) = self.reduced_equation(a, b)
        {
            return Some(reduced);
        }
        let constant = constant?;
        match (op, self.graph().node(a)) {
            (And, _) => {
                let kept = constant
                    .binary(Add, &Bits::new(width, 1))
                    .exact_log2()
                    .filter(|bits| *bits > 0)?;
                Some(self.extend(&self.extract(&a, 0, kept), width, false))
            }
            (Or, Node::Extend { word, signed: false })
                if constant.count(Count::TrailingZeros) >= self.width(&word)
                    && constant.is_negative() =>
            {
                Some(self.concat(
                    &self.constant(constant.extract(self.width(&word), width - self.width(&word))),
                    &word,
                ))
            }
            (LShr | AShr, Node::Binary(Shl, x, up)) => {
                let amount =
                    |bits: Bits| bits.to_u64().filter(|own| (1..u64::from(width)).contains(own));
                let (up, down) = (amount(self.known(&up)?)?, amount(constant)?);
                let kept = self.extend(&self.extract(&x, 0, width - up as u32), width, op == AShr);
                Some(self.binary(
                    if down >= up { op } else { Shl },
                    &kept,
                    &self.like(&kept, down.abs_diff(up) as i64),
                ))
            }
            _ => None,
        }
    }

    /// The low bits, computed from those of the operands.
    fn narrow(&self, term: Term, width: u32) -> Term {
        let low = |own: Term| deeply(|| self.extract(&own, 0, width));
        let amount = |own: Term| self.known(&own)?.to_u64();
        match self.graph().node(term) {
            Node::Binary(op @ (Add | Sub | Mul | And | Or | Xor), a, b) => {
                self.binary(op, &low(a), &low(b))
            }
            Node::Binary(Shl, a, b) if amount(b).is_some() => self
                .shl(&low(a), &self.number(width, amount(b).unwrap_or(0).min(width.into()) as i64)),
            Node::Binary(LShr | AShr, a, b)
                if amount(b).is_some_and(|own| own <= u64::from(self.width(&a) - width)) =>
            {
                self.inner.extract(&a, amount(b).unwrap_or(0) as u32, width)
            }
            Node::Choose(condition, then, other) => {
                self.choose(&condition, &low(then), &low(other))
            }
            Node::Extend { word, signed } if self.width(&word) <= width => {
                self.extend(&word, width, signed)
            }
            Node::Extend { word, .. } => low(word),
            Node::Concat { low: lower, .. } if self.width(&lower) >= width => low(lower),
            _ => self.inner.extract(&term, 0, width),
        }
    }
}

impl Domain for Words {
    type Word = Term;

    fn width(&self, word: &Term) -> u32 {
        self.inner.width(word)
    }

    fn constant(&self, value: Bits) -> Term {
        self.inner.constant(value)
    }

    fn unknown(&self, width: u32) -> Option<Term> {
        self.inner.unknown(width)
    }

    fn summarized(&self, function: u32, inputs: [&Term; 2], value: Term) -> Term {
        self.inner.summarized(function, inputs, value)
    }

    fn is_before(&self, a: &Term, b: &Term) -> bool {
        self.inner.is_before(a, b)
    }

    fn as_choice(&self, word: &Term) -> Option<[Term; 3]> {
        self.inner.as_choice(word)
    }

    fn known(&self, word: &Term) -> Option<Bits> {
        self.inner.known(word)
    }

    fn binary(&self, op: Binary, a: &Term, b: &Term) -> Term {
        match (self.known(a).is_some(), self.known(b).is_some()) {
            (true, true) => self.inner.binary(op, a, b),
            (true, false) if op.commutes() => self.binary(op, b, a),
            _ => self.rewritten(op, *a, *b).unwrap_or_else(|| self.inner.binary(op, a, b)),
        }
    }

    fn count(&self, what: Count, word: &Term) -> Term {
        self.inner.count(what, word)
    }

    fn choose(&self, condition: &Term, then: &Term, other: &Term) -> Term {
        match self.both_extended([*then, *other]) {
            Some(([x, y], signed)) => {
                self.extend(&self.choose(condition, &x, &y), self.width(then), signed)
            }
            None => self.inner.choose(condition, then, other),
        }
    }

    fn extract(&self, word: &Term, low: u32, width: u32) -> Term {
        if low > 0 || width == self.width(word) {
            return self.inner.extract(word, low, width);
        }
        let known = self.narrowed.borrow().get(&(*word, width)).copied();
        known.unwrap_or_else(|| {
            let narrow = self.narrow(*word, width);
            self.narrowed.borrow_mut().insert((*word, width), narrow);
            narrow
        })
    }

    fn extend(&self, word: &Term, width: u32, signed: bool) -> Term {
        self.inner.extend(word, width, signed)
    }

    fn concat(&self, high: &Term, low: &Term) -> Term {
        self.inner.concat(high, low)
    }
}
