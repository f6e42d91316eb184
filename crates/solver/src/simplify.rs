//! Word-level simplification: a domain that builds a simpler term with the same value for all inputs.
//! A wrong rule here is a false proof, so `tests/properties/simplifier.rs` compares each with plain evaluation.

use std::cell::RefCell;
use std::time::Instant;

use pebble_bits::Binary::*;
use pebble_bits::{Binary, Bits, Count, Domain, Graph, Node, Term};

use super::polynomial::Polynomials;

#[derive(Default)]
pub struct Simplifier {
    pub graph: Graph,
    polynomials: RefCell<Polynomials>,
    is_idle: bool,
}

impl Simplifier {
    /// After `deadline` it leaves out the costly rules.
    pub fn new(deadline: Option<Instant>) -> Self {
        Self {
            graph: Graph::default(),
            polynomials: RefCell::new(Polynomials::until(deadline)),
            is_idle: false,
        }
    }

    /// It builds the terms as [`Graph`] does.
    pub fn idle() -> Self {
        Self { is_idle: true, ..Self::default() }
    }

    /// The summands of `a - b`, each with its coefficient, if none is a product. The constant has no term.
    pub fn difference(&self, a: Term, b: Term) -> Option<Vec<(Option<Term>, Bits)>> {
        self.polynomials.borrow().difference(&self.graph, a, b)
    }

    /// `x` and `c`, if `term` is `x op c`.
    fn with_constant(&self, op: Binary, term: Term) -> Option<(Term, Bits)> {
        match self.graph.node(term) {
            Node::Binary(found, x, c) if found == op => Some((x, self.known(&c)?)),
            _ => None,
        }
    }

    fn complemented(&self, term: Term) -> Option<Term> {
        self.with_constant(Xor, term).filter(|(_, c)| c.is_all_ones()).map(|(x, _)| x)
    }

    fn zero_extended(&self, term: Term) -> Option<Term> {
        match self.graph.node(term) {
            Node::Extend { word, signed: false } => Some(word),
            _ => None,
        }
    }

    fn rewrite(&self, op: Binary, a: Term, b: Term) -> Option<Term> {
        if a == b {
            match op {
                Sub | Xor => return Some(self.like(&a, 0)),
                Eq | Ult | Slt => return Some(self.bool(op == Eq)),
                _ => {}
            }
        }
        if self.complemented(a) == Some(b) || self.complemented(b) == Some(a) {
            match op {
                And => return Some(self.like(&a, 0)),
                Or | Xor => return Some(self.like(&a, -1)),
                _ => {}
            }
        }
        if op == Xor && self.known(&b).is_none() {
            let mut sides = [(a, b), (b, a)].into_iter();
            if let Some((x, y)) = sides.find_map(|(x, y)| Some((self.complemented(x)?, y))) {
                return Some(self.not(&self.xor(&x, &y)));
            }
        }
        if op == Eq && self.width(&a) == 1 {
            return Some(self.not(&self.xor(&a, &b)));
        }
        (self.known(&b).and_then(|c| self.constant_on_right(op, a, &c)))
            .or_else(|| self.over_choice(op, a, b))
            .or_else(|| self.narrowed(op, a, b))
            .or_else(|| {
                (op == Eq)
                    .then(|| self.polynomials.borrow_mut().are_equal(&self.graph, a, b))?
                    .map(|equal| self.bool(equal))
            })
    }

    fn constant_on_right(&self, op: Binary, a: Term, c: &Bits) -> Option<Term> {
        let width = c.width();
        let constant = |value: Bits| self.constant(value);
        let is_long = c.to_u64().is_none_or(|amount| amount >= width.into());
        Some(match (op, c.exact_log2(), self.with_constant(op, a)) {
            (Eq, ..) if self.zero_extended(a).is_some() => {
                let narrow = self.zero_extended(a)?;
                let low = c.extract(0, self.width(&narrow));
                self.and(
                    &self.bool(low.extend(width, false) == *c),
                    &self.eq(&narrow, &constant(low)),
                )
            }
            (Eq, ..)
                if self.as_choice(&a).is_some_and(|[_, arms @ ..]| {
                    arms.iter().all(|arm| self.known(arm).is_some())
                }) =>
            {
                let ([condition, then, other], c) = (self.as_choice(&a)?, constant(c.clone()));
                self.choose(&condition, &self.eq(&then, &c), &self.eq(&other, &c))
            }
            (Sub, ..) => self.add(&a, &constant(c.neg())),
            (Add | Mul | And | Or | Xor, _, Some((x, inner))) => {
                self.binary(op, &x, &constant(inner.binary(op, c)))
            }
            (Mul, Some(k), _) => self.shl(&a, &self.like(&a, k.into())),
            (UDiv, Some(k), _) => self.lshr(&a, &self.like(&a, k.into())),
            (URem, Some(_), _) => self.and(&a, &constant(c.neg().not())),
            (UDiv, ..) if c.is_zero() => self.like(&a, -1),
            (URem, ..) if c.is_zero() => a,
            (UDiv, _, Some((x, inner)))
                if !inner.is_zero() && inner.binary(UMulOverflow, c).is_zero() =>
            {
                self.udiv(&x, &constant(inner.binary(Mul, c)))
            }
            (Shl | LShr, ..) if is_long => self.like(&a, 0),
            (Ult | UMulOverflow | SMulOverflow, ..) if c.is_zero() => self.bool(false),
            (UMulOverflow, ..) => self.ult(&constant(Bits::all_ones(width).binary(UDiv, c)), &a),
            (SMulOverflow, ..) => self.signed_product_overflows(a, c),
            (Slt, ..) if c.is_zero() => self.is_negative(&a),
            _ => return None,
        })
    }

    /// A product with a constant other than zero fits exactly when the other factor is in an interval.
    fn signed_product_overflows(&self, a: Term, c: &Bits) -> Term {
        let width = c.width();
        let (min, max) = (Bits::signed_min(width).to_signed(), Bits::signed_max(width).to_signed());
        let (from_min, from_max) = (&min / c.to_signed(), &max / c.to_signed());
        let (least, greatest) =
            if c.is_negative() { (from_max, from_min.min(max)) } else { (from_min, from_max) };
        let [least, greatest] =
            [least, greatest].map(|end| self.constant(Bits::from_integer(width, end)));
        self.or(&self.slt(&a, &least), &self.slt(&greatest, &a))
    }

    /// Moves a costly operation into the arms of a choice between constants.
    fn over_choice(&self, op: Binary, a: Term, b: Term) -> Option<Term> {
        let arms = |term: Term| match self.graph.node(term) {
            Node::Choose(condition, then, other)
                if self.known(&then).is_some() && self.known(&other).is_some() =>
            {
                Some((condition, then, other))
            }
            Node::Extend { word, signed } if self.width(&word) == 1 => {
                Some((word, self.like(&term, if signed { -1 } else { 1 }), self.like(&term, 0)))
            }
            _ => None,
        };
        let is_costly =
            op.is_shift() || matches!(op, Mul | UDiv | URem | UMulOverflow | SMulOverflow);
        if let Some((condition, then, other)) = arms(b).filter(|_| is_costly) {
            return Some(self.choose(
                &condition,
                &self.binary(op, &a, &then),
                &self.binary(op, &a, &other),
            ));
        }
        let (condition, then, other) = arms(a).filter(|_| is_costly && !op.is_shift())?;
        Some(self.choose(&condition, &self.binary(op, &then, &b), &self.binary(op, &other, &b)))
    }

    /// Divides zero-extended operands at their own width.
    fn narrowed(&self, op: Binary, a: Term, b: Term) -> Option<Term> {
        let fitting = |term: Term, width: u32| match self.known(&term) {
            Some(c) => (c.width() - c.count(Count::LeadingZeros) <= width)
                .then(|| self.extract(&term, 0, width)),
            None => Some(self.extend(&self.zero_extended(term)?, width, false)),
        };
        if !matches!(op, UDiv | URem) {
            return None;
        }
        let width = [a, b]
            .into_iter()
            .filter_map(|term| Some(self.width(&self.zero_extended(term)?)))
            .max()?;
        let (x, y) = (fitting(a, width)?, fitting(b, width)?);
        let result = self.extend(&self.binary(op, &x, &y), self.width(&a), false);
        Some(if op == UDiv {
            self.choose(&self.is_zero(&y), &self.like(&a, -1), &result)
        } else {
            result
        })
    }
}

impl Domain for Simplifier {
    type Word = Term;

    fn width(&self, word: &Term) -> u32 {
        self.graph.width(word)
    }

    fn constant(&self, value: Bits) -> Term {
        self.graph.constant(value)
    }

    fn unknown(&self, width: u32) -> Option<Term> {
        self.graph.unknown(width)
    }

    fn apply(&self, function: u32, a: &Term, b: &Term, width: u32) -> Option<Term> {
        self.graph.apply(function, a, b, width)
    }

    fn summarized(&self, function: u32, inputs: [&Term; 2], value: Term) -> Term {
        self.graph.summarized(function, inputs, value)
    }

    fn is_before(&self, a: &Term, b: &Term) -> bool {
        a < b
    }

    fn as_choice(&self, word: &Term) -> Option<[Term; 3]> {
        self.graph.as_choice(word)
    }

    fn known(&self, word: &Term) -> Option<Bits> {
        self.graph.known(word)
    }

    fn binary(&self, op: Binary, a: &Term, b: &Term) -> Term {
        match (self.known(a), self.known(b)) {
            _ if self.is_idle => self.graph.binary(op, a, b),
            (Some(_), Some(_)) => self.graph.binary(op, a, b),
            (Some(_), None) if op.commutes() => self.binary(op, b, a),
            _ => self.rewrite(op, *a, *b).unwrap_or_else(|| {
                let built = self.graph.binary(op, a, b);
                self.polynomials.borrow_mut().representative(&self.graph, built)
            }),
        }
    }

    fn count(&self, what: Count, word: &Term) -> Term {
        self.graph.count(what, word)
    }

    fn choose(&self, condition: &Term, then: &Term, other: &Term) -> Term {
        if self.is_idle {
            return self.graph.choose(condition, then, other);
        }
        if let Some(opposite) = self.complemented(*condition) {
            return self.choose(&opposite, other, then);
        }
        if self.width(then) == 1 {
            match (self.known(then), self.known(other)) {
                (Some(c), _) if c.is_one() => return self.or(condition, other),
                (Some(_), _) => return self.and_not(other, condition),
                (_, Some(c)) if c.is_one() => return self.implies(condition, then),
                (_, Some(_)) => return self.and(condition, then),
                _ => {}
            }
        }
        let arm = |term: &Term, is_then: bool| match self.graph.node(*term) {
            Node::Choose(inner, then, other) if inner == *condition => {
                if is_then {
                    then
                } else {
                    other
                }
            }
            _ => *term,
        };
        self.graph.choose(condition, &arm(then, true), &arm(other, false))
    }

    fn extract(&self, word: &Term, low: u32, width: u32) -> Term {
        match self.graph.node(*word) {
            _ if self.is_idle => self.graph.extract(word, low, width),
            Node::Extract { word, low: inner } => self.extract(&word, inner + low, width),
            Node::Extend { word, signed } => match self.width(&word) {
                inner if low + width <= inner => self.extract(&word, low, width),
                inner if low < inner => {
                    self.extend(&self.extract(&word, low, inner - low), width, signed)
                }
                _ if signed => self.extend(&self.is_negative(&word), width, true),
                _ => self.constant(Bits::zero(width)),
            },
            Node::Concat { low: lower, .. } if low + width <= self.width(&lower) => {
                self.extract(&lower, low, width)
            }
            Node::Concat { high, low: lower } if low >= self.width(&lower) => {
                self.extract(&high, low - self.width(&lower), width)
            }
            // So an aligned address is seen to be one, and to stay one after a step.
            Node::Binary(op @ (Add | And), x, c)
                if low == 0
                    && width <= 12
                    && self.known(&c).is_some_and(|c| c.extract(0, width).is_zero())
                    && width < self.width(word) =>
            {
                if op == Add {
                    self.extract(&x, 0, width)
                } else {
                    self.constant(Bits::zero(width))
                }
            }
            _ => self.graph.extract(word, low, width),
        }
    }

    fn extend(&self, word: &Term, width: u32, signed: bool) -> Term {
        match self.graph.node(*word) {
            Node::Extend { word, signed: inner } if (signed || !inner) && !self.is_idle => {
                self.extend(&word, width, inner)
            }
            _ => self.graph.extend(word, width, signed),
        }
    }

    fn concat(&self, high: &Term, low: &Term) -> Term {
        match (self.graph.node(*high), self.graph.node(*low)) {
            (Node::Extract { word, low: upper }, Node::Extract { word: same, low: lower })
                if !self.is_idle && word == same && upper == lower + self.width(low) =>
            {
                self.extract(&word, lower, self.width(high) + self.width(low))
            }
            _ => self.graph.concat(high, low),
        }
    }
}
