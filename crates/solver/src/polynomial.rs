//! Finds equal sums and products by expanding them to polynomials modulo 2^width.
//!
//! Terms keep their shape, which the SAT solver needs to relate them to their overflow conditions.
//! The polynomial tells that a new term equals an older one, or that a difference cancels.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Instant;

use pebble_bits::{Binary, Bits, Domain, Graph, Node, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A larger polynomial counts as one variable.
const MAX_MONOMIALS: usize = 48;
const MAX_REBUILT: usize = 4;
const MAX_DEGREE: usize = 6;

/// Its factors in order; empty for the constant.
type Monomial = SmallVec<[Term; 3]>;

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Polynomial(BTreeMap<Monomial, Bits>);

impl Polynomial {
    fn of(factors: &[Term], coefficient: Bits) -> Self {
        let mut polynomial = Self::default();
        polynomial.add_monomial(factors.into(), coefficient);
        polynomial
    }

    fn add_monomial(&mut self, monomial: Monomial, coefficient: Bits) {
        let sum = self
            .0
            .remove(&monomial)
            .map_or(coefficient.clone(), |old| old.binary(Binary::Add, &coefficient));
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
    }

    fn plus(&self, other: &Self, is_negated: bool) -> Self {
        let mut sum = self.clone();
        for (monomial, coefficient) in &other.0 {
            sum.add_monomial(
                monomial.clone(),
                if is_negated { coefficient.neg() } else { coefficient.clone() },
            );
        }
        sum
    }

    fn times(&self, other: &Self) -> Option<Self> {
        (self.0.len() * other.0.len() <= 2 * MAX_MONOMIALS).then_some(())?;
        let mut product = Self::default();
        for ((left, a), (right, b)) in itertools::iproduct!(&self.0, &other.0) {
            (left.len() + right.len() <= MAX_DEGREE).then_some(())?;
            product.add_monomial(
                itertools::merge(left, right).copied().collect(),
                a.binary(Binary::Mul, b),
            );
        }
        Some(product)
    }

    fn as_constant(&self, width: u32) -> Option<Bits> {
        match self.0.last_key_value() {
            None => Some(Bits::zero(width)),
            Some((monomial, coefficient)) => monomial.is_empty().then(|| coefficient.clone()),
        }
    }
}

#[derive(Default)]
pub struct Polynomials {
    of_term: FxHashMap<Term, Rc<Polynomial>>,
    first_with: FxHashMap<Rc<Polynomial>, Term>,
    deadline: Option<Instant>,
}

impl Polynomials {
    pub fn until(deadline: Option<Instant>) -> Self {
        Self { deadline, ..Self::default() }
    }

    /// The first term that was seen to equal `term`.
    pub fn representative(&mut self, graph: &Graph, term: Term) -> Term {
        let width = graph.width(&term);
        let expanded =
            self.of_term.get(&term).cloned().or_else(|| self.expand(graph, term).map(Rc::new));
        let Some(polynomial) = expanded.filter(|polynomial| polynomial.0.len() <= MAX_MONOMIALS)
        else {
            return term;
        };
        if let Some(value) = polynomial.as_constant(width) {
            return graph.constant(value);
        }
        match polynomial.0.first_key_value() {
            Some((monomial, coefficient))
                if polynomial.0.len() == 1 && monomial.len() == 1 && coefficient.is_one() =>
            {
                monomial[0]
            }
            _ => {
                self.of_term.insert(term, polynomial.clone());
                let simplest = self.after_cancelling(graph, term, &polynomial).unwrap_or(term);
                self.of_term.insert(simplest, polynomial.clone());
                *self.first_with.entry(polynomial).or_insert(simplest)
            }
        }
    }

    /// A difference without what its two sides have in common, as the base is of two addresses.
    fn after_cancelling(&self, graph: &Graph, term: Term, difference: &Polynomial) -> Option<Term> {
        let Node::Binary(Binary::Sub, _, b) = graph.node(term) else { return None };
        let is_gone =
            |monomial: &Monomial| monomial.is_empty() || !difference.0.contains_key(monomial);
        (graph.known(&b).is_none()
            && difference.0.len() <= MAX_REBUILT
            && self.get(graph, b).0.keys().all(is_gone))
        .then_some(())?;
        difference.0.iter().rev().try_fold(graph.like(&term, 0), |sum, (monomial, coefficient)| {
            let part = match monomial[..] {
                [] => graph.constant(coefficient.clone()),
                [factor] => {
                    graph.shl(&factor, &graph.like(&factor, coefficient.exact_log2()?.into()))
                }
                _ => return None,
            };
            Some(graph.add(&sum, &part))
        })
    }

    /// Whether `a` equals `b`, if their difference is a constant.
    pub fn are_equal(&mut self, graph: &Graph, a: Term, b: Term) -> Option<bool> {
        Some(
            self.get(graph, a)
                .plus(&self.get(graph, b), true)
                .as_constant(graph.width(&a))?
                .is_zero(),
        )
    }

    /// The summands of `a - b`, each with its coefficient, if none is a product. The constant has no term.
    pub fn difference(&self, graph: &Graph, a: Term, b: Term) -> Option<Vec<(Option<Term>, Bits)>> {
        let summands = self.get(graph, a).plus(&self.get(graph, b), true).0.into_iter();
        summands
            .map(|(factors, times)| (factors.len() <= 1).then(|| (factors.first().copied(), times)))
            .collect()
    }

    fn get(&self, graph: &Graph, term: Term) -> Rc<Polynomial> {
        self.of_term.get(&term).cloned().unwrap_or_else(|| {
            Rc::new(graph.known(&term).map_or_else(
                || Polynomial::of(&[term], Bits::new(graph.width(&term), 1)),
                |value| Polynomial::of(&[], value),
            ))
        })
    }

    fn expand(&self, graph: &Graph, term: Term) -> Option<Polynomial> {
        let (Node::Binary(op, a, b), width @ 2..) = (graph.node(term), graph.width(&term)) else {
            return None;
        };
        if self
            .deadline
            .is_some_and(|deadline| term.index().is_multiple_of(64) && Instant::now() > deadline)
        {
            return None;
        }
        let get = |term: Term| self.get(graph, term);
        Some(match (op, graph.known(&b)) {
            (Binary::Add | Binary::Sub, _) => get(a).plus(&get(b), op == Binary::Sub),
            (Binary::Mul, _) => get(a).times(&get(b))?,
            (Binary::Shl, _) if graph.known(&a).is_none_or(|a| !a.is_one()) => {
                get(a).times(&get(graph.shl(&graph.like(&a, 1), &b)))?
            }
            (Binary::Xor, Some(c)) if c.is_all_ones() => get(b).plus(&get(a), true),
            (Binary::URem, _) => get(a).plus(&get(graph.udiv(&a, &b)).times(&get(b))?, true),
            // The low k bits are what is left without the high ones: x - 2^k (x >> k).
            (Binary::And, Some(c)) => {
                let weight = c.binary(Binary::Add, &Bits::new(width, 1));
                let high = graph.lshr(&a, &graph.like(&a, weight.exact_log2()?.into()));
                get(a).plus(&Polynomial::of(&[high], weight), true)
            }
            _ => return None,
        })
    }
}
