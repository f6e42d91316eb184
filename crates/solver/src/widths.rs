//! Terms whose widths are open, and proofs for all of those at once.
//!
//! A number such as 2 stands for each open width, and has its place among the others. So whatever builds the
//! terms may compare widths, and does as it would for any that are in the same order.

use std::cell::{Cell, RefCell};

use pebble_bits::{Binary, Bits, Count, Domain, Graph, Node, Term, bits_of};
use rustc_hash::FxHashMap;

use crate::skeleton::Skeleton;
use crate::{Budget, integers, streams};

/// LLVM has no wider integers.
pub const MAX_WIDTH: u32 = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Width {
    pub bits: u32,
    /// It is any that lies between its neighbors.
    pub is_open: bool,
}

/// What a variable stands for, modulo its width.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Leaf {
    Number(i128),
    Width(u32),
}

/// An extension or a truncation between widths that have no order is whichever of the two fits.
#[derive(Default)]
pub struct AnyWidths {
    pub graph: Graph,
    /// In ascending order, from a fixed one on.
    pub(crate) order: Vec<Width>,
    terms: RefCell<FxHashMap<(Leaf, u32), Term>>,
    leaves: RefCell<FxHashMap<Term, Leaf>>,
    /// Something was built that only makes sense at one width.
    is_spoiled: Cell<bool>,
}

impl AnyWidths {
    /// Holds any width as a number.
    pub const ROOMY: u32 = 64;

    pub fn new(order: Vec<Width>) -> Self {
        Self { order, ..Self::default() }
    }

    pub(crate) fn is_open(&self, bits: u32) -> bool {
        self.order.contains(&Width { bits, is_open: true })
    }

    pub(crate) fn leaf(&self, term: Term) -> Option<Leaf> {
        self.leaves.borrow().get(&term).copied()
    }

    fn standing_for(&self, leaf: Leaf, width: u32) -> Term {
        *self.terms.borrow_mut().entry((leaf, width)).or_insert_with(|| {
            let term = self.graph.variable(width);
            self.leaves.borrow_mut().insert(term, leaf);
            term
        })
    }

    fn spoil_if_open(&self, width: u32) {
        self.is_spoiled.set(self.is_spoiled.get() || self.is_open(width));
    }

    /// Whether `goal` is shown never to hold, at any widths in this order.
    pub fn refutes(&self, goal: Term, budget: &Budget) -> bool {
        let mut skeleton = Skeleton::new(&self.graph, Some(self));
        let Some(open) = skeleton.goal(goal).filter(|_| !self.is_spoiled.get()) else {
            return false;
        };
        let lemmas =
            self.all(count_lemmas(self, &self.graph.cone(&[goal]), |term| self.graph.node(term)));
        // The automata are slow where there are many places, and each count is one.
        if !self.is(&lemmas, true)
            && budget.fraction(0.4, |part| integers::refutes(&mut skeleton, goal, open, part))
        {
            return true;
        }
        let open = budget
            .fraction(0.8, |part| streams::narrowed(self, &mut skeleton, goal, lemmas, open, part));
        integers::refutes(&mut skeleton, goal, open, budget)
    }
}

/// What the counts of zeros among `terms` say of the bits of their words. Each holds for all inputs.
pub fn count_lemmas<D: Domain<Word = Term>>(
    d: &D,
    terms: &[Term],
    node: impl Fn(Term) -> Node,
) -> Vec<Term> {
    let lemma = |count: &Term| {
        let Node::Count(what, word) = node(*count) else { return None };
        let (full, one) = (d.width_like(count), d.like(count, 1));
        let (bit, beyond) = match what {
            Count::TrailingZeros => (d.shl(&one, count), d.shl(&d.like(count, -2), count)),
            Count::LeadingZeros => {
                let width = d.width(count);
                (d.lshr(&d.signed_min(width), count), d.lshr(&d.signed_max(width), count))
            }
            Count::Ones => return None,
        };
        let is_first = d.and(&d.ult(count, &full), &d.eq(&d.and_not(&word, &beyond), &bit));
        Some(d.choose(&d.is_zero(&word), &d.eq(count, &full), &is_first))
    };
    terms.iter().filter_map(lemma).collect()
}

impl Domain for AnyWidths {
    type Word = Term;

    fn width(&self, word: &Term) -> u32 {
        self.graph.width(word)
    }

    fn constant(&self, value: Bits) -> Term {
        self.spoil_if_open(value.width());
        self.graph.constant(value)
    }

    /// Only of a bit: a meaning might make a width of another number, which could be taken for an open one.
    fn known(&self, word: &Term) -> Option<Bits> {
        self.graph.known(word).filter(|value| value.width() == 1)
    }

    fn unknown(&self, width: u32) -> Option<Term> {
        self.graph.unknown(width)
    }

    fn apply(&self, function: u32, a: &Term, b: &Term, width: u32) -> Option<Term> {
        self.graph.apply(function, a, b, width)
    }

    fn binary(&self, op: Binary, a: &Term, b: &Term) -> Term {
        self.graph.binary(op, a, b)
    }

    fn count(&self, what: Count, word: &Term) -> Term {
        self.graph.count(what, word)
    }

    fn choose(&self, condition: &Term, then: &Term, other: &Term) -> Term {
        self.graph.choose(condition, then, other)
    }

    fn extract(&self, word: &Term, low: u32, width: u32) -> Term {
        if low > 0 {
            [self.width(word), width].into_iter().for_each(|width| self.spoil_if_open(width));
        }
        match self.graph.known(word).filter(|_| self.is_open(width)) {
            Some(_) => self.extend(word, width, false),
            None => self.graph.extract(word, low, width),
        }
    }

    fn extend(&self, word: &Term, width: u32, signed: bool) -> Term {
        let Some(value) = self.graph.known(word).filter(|_| self.is_open(width)) else {
            return self.graph.extend(word, width, signed);
        };
        let value = i128::try_from(if signed { value.to_signed() } else { value.to_unsigned() });
        self.is_spoiled.set(self.is_spoiled.get() || value.is_err());
        self.standing_for(Leaf::Number(value.unwrap_or(0)), width)
    }

    fn concat(&self, high: &Term, low: &Term) -> Term {
        let widths = [high, low].map(|part| self.width(part));
        [widths[0], widths[1], widths[0] + widths[1]]
            .into_iter()
            .for_each(|width| self.spoil_if_open(width));
        self.graph.concat(high, low)
    }

    fn number(&self, width: u32, value: i64) -> Term {
        match self.is_open(width) {
            true => self.standing_for(Leaf::Number(value.into()), width),
            false => self.graph.number(width, value),
        }
    }

    fn literal(&self, width: u32, value: i128) -> (Term, Term) {
        if !self.is_open(width) {
            return self.graph.literal(width, value);
        }
        let fits = match bits_of(value) {
            ..=2 => self.bool(true),
            least => self.ule(
                &self.number(Self::ROOMY, least.into()),
                &self.width_number(Self::ROOMY, width).0,
            ),
        };
        (self.standing_for(Leaf::Number(value), width), fits)
    }

    fn width_number(&self, width: u32, of: u32) -> (Term, Term) {
        if !self.is_open(of) {
            return self.literal(width, of.into());
        }
        let word = self.standing_for(Leaf::Width(of), width);
        let is_ordered = self.order.iter().any(|own| own.bits == width);
        let fits = match width == Self::ROOMY || (is_ordered && of <= width) {
            true => self.bool(true),
            false => self.eq(
                &self.resize(&word, Self::ROOMY, false),
                &self.standing_for(Leaf::Width(of), Self::ROOMY),
            ),
        };
        (word, fits)
    }

    fn signed_min(&self, width: u32) -> Term {
        match self.is_open(width) {
            true => self.not(&self.signed_max(width)),
            false => self.graph.signed_min(width),
        }
    }

    fn signed_max(&self, width: u32) -> Term {
        self.lshr(&self.number(width, -1), &self.number(width, 1))
    }

    fn is_negative(&self, word: &Term) -> Term {
        self.slt(word, &self.like(word, 0))
    }
}
