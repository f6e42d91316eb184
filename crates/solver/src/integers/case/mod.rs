//! The words of a goal as integers, in one case: there each is a polynomial, since it is known what wraps.

mod laws;

use std::rc::Rc;

use dashu_int::{IBig, UBig};
use itertools::Itertools;
use laws::Made;
use pebble_bits::{Binary, Count, Domain, Node, Term, deeply};
use rustc_hash::FxHashMap;

use super::facts::{Facts, Step, Stop};
use super::polynomial::{Polynomial, Variable};
use super::simplex::Reasons;
use crate::Budget;
use crate::bdd::Diagram;
use crate::skeleton::{Skeleton, variable_of};
use crate::widths::{Leaf, MAX_WIDTH};

#[derive(Clone)]
pub struct Case<'b> {
    pub facts: Facts<'b>,
    /// By the variable of each atom.
    pub decided: FxHashMap<u32, (bool, Reasons)>,
    /// Those whose meaning is not yet among the facts.
    pending: Vec<Term>,
    values: FxHashMap<Term, (Rc<Polynomial>, Reasons)>,
    widths: Rc<FxHashMap<u32, Polynomial>>,
    made: Vec<(Made, Rc<[Polynomial; 3]>, Reasons)>,
    /// Two words and their product, with its width.
    products: Vec<(Rc<[Polynomial; 3]>, u32, Reasons)>,
    magnitudes: Vec<Variable>,
    /// A factor is best known by its magnitude, where signs matter.
    pub splits_signs: bool,
}

impl<'b> Case<'b> {
    /// Each open width is a gap above the one before it.
    pub fn new(skeleton: &Skeleton<'_>, budget: &'b Budget) -> Step<Self> {
        let (mut facts, mut widths, mut last) =
            (Facts::new(budget), FxHashMap::default(), Polynomial::default());
        for width in skeleton.widths.iter().flat_map(|widths| &widths.order) {
            let own =
                if width.is_open { &last + &facts.fresh() } else { Polynomial::number(width.bits) };
            facts.bound(&(&own - &last - 1))?;
            widths.insert(width.bits, own.clone());
            last = own;
        }
        facts.bound(&(Polynomial::number(MAX_WIDTH) - &last))?;
        let (decided, pending, values, made, products, magnitudes, splits_signs) =
            Default::default();
        Ok(Self {
            facts,
            decided,
            pending,
            values,
            widths: Rc::new(widths),
            made,
            products,
            magnitudes,
            splits_signs,
        })
    }

    pub fn decide(&mut self, atom: Term, truth: bool, reasons: Reasons) {
        self.decided.insert(variable_of(atom), (truth, reasons));
        self.pending.push(atom);
    }

    /// Takes in what is decided. Equations come first, since they make all later polynomials simpler.
    pub fn take_in(&mut self, skeleton: &mut Skeleton<'_>) -> Step {
        let rank = |case: &Self, atom: Term| match (
            skeleton.graph.node(atom),
            case.decided[&variable_of(atom)].0,
        ) {
            (Node::Binary(Binary::Eq, ..), truth) => {
                if truth {
                    0
                } else {
                    2
                }
            }
            _ => 1,
        };
        let order = self
            .pending
            .iter()
            .copied()
            .sorted_by_key(|atom| (rank(self, *atom), *atom))
            .collect_vec();
        order.into_iter().try_for_each(|atom| self.take_in_atom(skeleton, atom))
    }

    fn take_in_atom(&mut self, skeleton: &mut Skeleton<'_>, atom: Term) -> Step {
        if self.pending.contains(&atom) {
            let (truth, reasons) = self.decided[&variable_of(atom)];
            let outer = std::mem::replace(&mut self.facts.reasons, reasons);
            self.assert(skeleton, atom, truth)?;
            self.pending.retain(|own| *own != atom);
            self.facts.reasons = outer;
        }
        Ok(())
    }

    fn assert(&mut self, skeleton: &mut Skeleton<'_>, atom: Term, truth: bool) -> Step {
        let holds_unless_negative = match skeleton.graph.node(atom) {
            Node::Binary(Binary::Eq, a, b) => {
                let difference = self.value(skeleton, a)? - &self.value(skeleton, b)?;
                return match truth {
                    true => self.facts.equate(&difference),
                    false if self.facts.decides(&(&difference - 1))? => Ok(()),
                    false => self.facts.bound(&(-&difference - 1)),
                };
            }
            Node::Binary(Binary::Ult, a, b) => {
                self.value(skeleton, b)? - &self.value(skeleton, a)? - 1
            }
            Node::Binary(Binary::Slt, a, b) => {
                self.signed(skeleton, b)? - &self.signed(skeleton, a)? - 1
            }
            Node::Binary(Binary::UMulOverflow, a, b) => {
                self.value(skeleton, a)? * &self.value(skeleton, b)?
                    - &self.modulus(skeleton.graph.width(&a))?
            }
            Node::Binary(Binary::SMulOverflow, a, b) => {
                let [x, y] = [self.signed(skeleton, a)?, self.signed(skeleton, b)?];
                let has_minus = self.facts.decides(&x)? != self.facts.decides(&y)?;
                let magnitude = if has_minus { -&(x * &y) - 1 } else { x * &y };
                magnitude - &self.half(skeleton.graph.width(&a))?
            }
            Node::Extract { word, low } if low > 0 && low + 1 == skeleton.graph.width(&word) => {
                -&self.signed(skeleton, word)? - 1
            }
            Node::Extract { word, low } => self.extract(skeleton, word, low, 1)? - 1,
            _ => return Ok(()),
        };
        let bound = if truth { holds_unless_negative } else { -&holds_unless_negative - 1 };
        self.facts.bound(&bound)?;
        // So the modulus grows along with a least width.
        let bound = self.facts.normal(&bound);
        let reasons = self.facts.reasons;
        let is_of_width = matches!(bound.open_terms(), [(_, weight)] if weight.is_one())
            && (self.widths.values())
                .any(|own| self.facts.normal(own).variables().eq(bound.variables()));
        self.facts.reasons = reasons;
        if is_of_width {
            self.facts.power(&bound)?;
        }
        Ok(())
    }

    /// Of a term of one bit.
    fn truth(&mut self, skeleton: &mut Skeleton<'_>, term: Term) -> Step<bool> {
        let mut diagram = skeleton.of(term).ok_or(Stop::GivenUp)?;
        while let test @ crate::bdd::Test { variable: 1.., .. } = skeleton.bdd.test(diagram) {
            let atom = skeleton.atom(test.variable);
            let (truth, reasons) = *self.decided.get(&test.variable).ok_or(Stop::Atom(atom))?;
            self.take_in_atom(skeleton, atom)?;
            self.facts.reasons |= reasons;
            diagram = if truth { test.then } else { test.other };
        }
        Ok(diagram == Diagram::TRUE)
    }

    pub fn width(&mut self, bits: u32) -> Polynomial {
        self.widths.get(&bits).map_or(Polynomial::number(bits), |width| self.facts.normal(width))
    }

    fn half(&mut self, bits: u32) -> Step<Polynomial> {
        let width = self.width(bits);
        self.facts.power(&(width - 1))
    }

    fn modulus(&mut self, bits: u32) -> Step<Polynomial> {
        Ok(self.half(bits)? * 2)
    }

    fn signed(&mut self, skeleton: &mut Skeleton<'_>, term: Term) -> Step<Polynomial> {
        let (value, half) = (self.value(skeleton, term)?, self.half(skeleton.graph.width(&term))?);
        let signed =
            if self.facts.decides(&(&value - &half))? { value - &(half * 2) } else { value };
        Ok(self.facts.normal(&signed))
    }

    /// As an unsigned number.
    pub fn value(&mut self, skeleton: &mut Skeleton<'_>, term: Term) -> Step<Polynomial> {
        if !self.values.contains_key(&term) {
            let outer = std::mem::take(&mut self.facts.reasons);
            let value = deeply(|| self.compute(skeleton, term))?;
            self.values
                .insert(term, (Rc::new(value), std::mem::replace(&mut self.facts.reasons, outer)));
        }
        let (value, reasons) = &self.values[&term];
        self.facts.reasons |= reasons;
        Some(self.facts.normal(value)).filter(Polynomial::is_small).ok_or(Stop::GivenUp)
    }

    /// If `term` is a negative variable or a negated one, the magnitude becomes the variable.
    fn prefer_magnitude(&mut self, skeleton: &mut Skeleton<'_>, term: Term, splits: bool) -> Step {
        self.value(skeleton, term)?;
        let half = self.half(skeleton.graph.width(&term))?;
        let value = self.value(skeleton, term)?;
        let negative = match value.as_variable() {
            Some(_) if splits && self.facts.decides(&(&value - &half))? => value,
            _ if self.facts.shows(&(&half - &value)) => &half * 2 - &value,
            _ => return Ok(()),
        };
        let Some(variable) = negative.as_variable().filter(|_| !self.facts.is_power(&negative))
        else {
            return Ok(());
        };
        if self.magnitudes.contains(&variable) {
            return Ok(());
        }
        let magnitude = self.facts.fresh();
        self.magnitudes.extend(magnitude.as_variable());
        self.facts.substitute(variable, &(half * 2 - &magnitude))
    }

    fn any_below(&mut self, limit: &Polynomial) -> Step<Polynomial> {
        let value = self.facts.fresh();
        self.facts.bound(&(limit - &value - 1))?;
        Ok(value)
    }

    fn compute(&mut self, skeleton: &mut Skeleton<'_>, term: Term) -> Step<Polynomial> {
        let (graph, bits) = (skeleton.graph, skeleton.graph.width(&term));
        let exact = match (graph.node(term), skeleton.leaf(term)) {
            (_, Some(Leaf::Number(value))) => Polynomial::number(value),
            (_, Some(Leaf::Width(of))) => self.width(of),
            _ if bits == 1 => return Ok(Polynomial::number(self.truth(skeleton, term)?)),
            (Node::Constant(value), _) => {
                return Ok(Polynomial::number(UBig::from_le_bytes(
                    &value.to_unsigned().to_bytes_le().1,
                )));
            }
            (Node::Choose(condition, then, other), _) => {
                let chosen = if self.truth(skeleton, condition)? { then } else { other };
                return self.value(skeleton, chosen);
            }
            (Node::Extend { word, signed: true }, _) => self.signed(skeleton, word)?,
            (Node::Extend { word, .. }, _) => self.value(skeleton, word)?,
            (Node::Extract { word, low }, _) => return self.extract(skeleton, word, low, bits),
            (Node::Concat { high, low }, _) => {
                self.value(skeleton, high)? * &self.modulus(graph.width(&low))?
                    + &self.value(skeleton, low)?
            }
            (Node::Count(what, word), _) => {
                let ignores_sign = what == Count::TrailingZeros && self.splits_signs;
                if ignores_sign {
                    self.prefer_magnitude(skeleton, word, true)?;
                }
                let value = if ignores_sign {
                    self.signed(skeleton, word)?
                } else {
                    self.value(skeleton, word)?
                };
                let magnitude =
                    if ignores_sign && !self.facts.decides(&value)? { -&value } else { value };
                return self.count(what, &magnitude, bits);
            }
            (Node::Binary(op @ (Binary::Mul | Binary::URem), a, b), _) => {
                return self.binary(skeleton, op, a, b);
            }
            (Node::Binary(op, a, b), _) => self.binary(skeleton, op, a, b)?,
            _ => {
                let modulus = self.modulus(bits)?;
                return self.any_below(&modulus);
            }
        };
        self.wrapped(&exact, bits)
    }

    /// Modulo the width. A product and a remainder are within it.
    fn binary(
        &mut self,
        skeleton: &mut Skeleton<'_>,
        op: Binary,
        a: Term,
        b: Term,
    ) -> Step<Polynomial> {
        let bits = skeleton.graph.width(&a);
        if matches!(op, Binary::Mul | Binary::UDiv | Binary::URem | Binary::Shl) {
            let splits = self.splits_signs && matches!(op, Binary::Mul | Binary::Shl);
            [a, b]
                .into_iter()
                .take(if op == Binary::Shl { 1 } else { 2 })
                .try_for_each(|own| self.prefer_magnitude(skeleton, own, splits))?;
        }
        let (x, y) = (self.value(skeleton, a)?, self.value(skeleton, b)?);
        Ok(match op {
            Binary::Add => x + &y,
            Binary::Sub => x - &y,
            Binary::Mul => {
                let product = self.wrapped(&(&x * &y), bits)?;
                for [a, b] in [[&x, &y], [&y, &x]] {
                    self.products.push((
                        Rc::new([a.clone(), b.clone(), product.clone()]),
                        bits,
                        self.facts.reasons,
                    ));
                }
                product
            }
            Binary::UDiv | Binary::URem if self.facts.decides(&(&y - 1))? => {
                let quotient = self.quotient(&x, &y)?;
                let product = &y * &quotient;
                self.products.push((
                    Rc::new([y, quotient.clone(), product.clone()]),
                    bits,
                    self.facts.reasons,
                ));
                if op == Binary::UDiv { quotient } else { x - &product }
            }
            Binary::UDiv => Polynomial::number(-1),
            Binary::URem => x,
            Binary::And => self.conjunction(&x, &y, bits)?,
            Binary::Or => &x + &y - &self.conjunction(&x, &y, bits)?,
            Binary::Xor => &x + &y - &(self.conjunction(&x, &y, bits)? * 2),
            _ => {
                let is_negative = op == Binary::AShr
                    && !self.signed(skeleton, a).and_then(|own| self.facts.decides(&own))?;
                let room = self.width(bits) - &y - 1;
                if !self.facts.decides(&room)? {
                    return Ok(Polynomial::number(-i64::from(is_negative)));
                }
                // The modulus becomes a multiple of the scale.
                self.facts.split_power(&y)?;
                self.facts.split_power(&room)?;
                let scale = self.facts.power(&y)?;
                match op {
                    Binary::Shl => x * &scale,
                    _ if is_negative => {
                        let inverted = self.modulus(bits)? - &x - 1;
                        -&self.quotient(&inverted, &scale)? - 1
                    }
                    _ => self.quotient(&x, &scale)?,
                }
            }
        })
    }

    fn extract(
        &mut self,
        skeleton: &mut Skeleton<'_>,
        word: Term,
        low: u32,
        bits: u32,
    ) -> Step<Polynomial> {
        let value = self.value(skeleton, word)?;
        let shifted = self.quotient(&value, &Polynomial::number(IBig::ONE << low as usize))?;
        let modulus = self.modulus(bits)?;
        self.remainder(&shifted, &modulus)
    }
}
