//! What holds of some integers in one case: inequalities, solved equations, and powers of two.

use std::rc::Rc;

use dashu_int::IBig;
use itertools::Itertools;
use pebble_bits::Term;
use rustc_hash::FxHashMap;

use super::polynomial::{Monomial, Polynomial, Variable, quotient, shared_factors};
use super::simplex::{Reasons, Simplex};
use crate::Budget;

const MAX_EXPONENT: usize = 1 << 13;
/// Of a variable in an exponent.
const MAX_WEIGHT: usize = 4;
/// It also bounds how deep substitutions nest.
const MAX_VARIABLES: usize = 200;

/// Why the work on a case cannot go on as it is.
pub enum Stop {
    /// There is no such case.
    Conflict(Reasons),
    /// It depends on whether this is negative.
    Sign(Polynomial),
    Atom(Term),
    GivenUp,
}

pub type Step<T = ()> = Result<T, Stop>;

#[derive(Clone)]
pub struct Facts<'b> {
    pub budget: &'b Budget,
    /// What the step in hand has drawn on so far.
    pub reasons: Reasons,
    /// None is negative, and none has a variable that is solved.
    pub bounds: Vec<(Rc<Polynomial>, Reasons)>,
    pub simplex: Simplex,
    /// In order: a value may have variables that are solved later.
    solved: Vec<(Variable, Rc<Polynomial>, Reasons)>,
    /// Two to the power of each exponent.
    powers: Vec<(Rc<Polynomial>, Variable, Reasons)>,
    /// By variable.
    is_power: Vec<bool>,
}

impl<'b> Facts<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        let (reasons, bounds, simplex, solved, powers, is_power) = Default::default();
        Self { budget, reasons, bounds, simplex, solved, powers, is_power }
    }

    pub fn fresh(&mut self) -> Polynomial {
        self.is_power.push(false);
        Polynomial::variable(self.is_power.len() as Variable - 1)
    }

    /// Without the variables that are solved, unless it grows too large for that.
    pub fn normal(&mut self, polynomial: &Polynomial) -> Polynomial {
        let mut normal = polynomial.clone();
        for (variable, value, reasons) in &self.solved {
            if normal.variables().contains(variable) && normal.is_small() {
                normal = normal.substituted(*variable, value);
                self.reasons |= reasons;
            }
        }
        normal
    }

    /// Whether it follows that `polynomial` is not negative.
    pub fn shows(&mut self, polynomial: &Polynomial) -> bool {
        let polynomial = self.normal(polynomial).tightened();
        if polynomial.has_no_minus()
            || !polynomial.is_small()
            || self.simplex.is_negative(&polynomial)
        {
            return polynomial.has_no_minus();
        }
        let refutation = self.simplex.clone().add(&(-&polynomial - 1), 0, self.budget);
        refutation.map_err(|reasons| self.reasons |= reasons).is_err()
    }

    /// Whether it is not negative in this case, which is split if that is open.
    pub fn decides(&mut self, polynomial: &Polynomial) -> Step<bool> {
        match self.shows(polynomial) {
            false if !self.shows(&(-polynomial - 1)) => Err(Stop::Sign(polynomial.clone())),
            holds => Ok(holds),
        }
    }

    /// Adds that it is not negative.
    pub fn bound(&mut self, polynomial: &Polynomial) -> Step {
        let polynomial = self.normal(polynomial).tightened();
        (polynomial.is_small()
            && self.is_power.len() <= MAX_VARIABLES
            && !self.budget.is_exhausted())
        .then_some(())
        .ok_or(Stop::GivenUp)?;
        if polynomial.has_no_minus() || self.bounds.iter().any(|(known, _)| **known == polynomial) {
            return Ok(());
        }
        let opposite = -&polynomial;
        self.simplex.add(&polynomial, self.reasons, self.budget).map_err(Stop::Conflict)?;
        self.bounds.push((Rc::new(polynomial.clone()), self.reasons));
        let own = self.reasons;
        let known =
            self.bounds.iter().find(|(known, _)| **known == opposite).map(|(_, reasons)| *reasons);
        if let Some(reasons) = known.or(opposite.has_no_minus().then_some(0)) {
            self.reasons |= reasons;
            self.solve(&polynomial)?;
        }
        self.reasons = own;
        self.cancel_factor(&polynomial)
    }

    /// If a product is positive, each factor is. If it is not negative, one factor may be left out that is positive.
    fn cancel_factor(&mut self, polynomial: &Polynomial) -> Step {
        let factor = (polynomial.common_factor(), IBig::ONE);
        let (rest, constant) = (polynomial.divided(&factor).0, polynomial.constant());
        if factor.0.is_empty() || (factor.0.len() == 1 && rest.as_number().is_some()) {
            return Ok(());
        }
        let each =
            factor.0.iter().map(|variable| Polynomial::variable(*variable) - 1).collect_vec();
        if constant < IBig::ZERO {
            each.iter().chain([&(rest - 1)]).try_for_each(|own| self.bound(own))?;
        } else if constant.is_zero()
            && let Some(positive) = each.iter().position(|own| self.shows(own))
        {
            self.bound(&polynomial.divided(&(factor.0[positive..=positive].into(), IBig::ONE)).0)?;
        }
        Ok(())
    }

    /// Adds that it is zero.
    pub fn equate(&mut self, polynomial: &Polynomial) -> Step {
        self.bound(polynomial)?;
        self.bound(&-polynomial)
    }

    /// Does without one variable of a polynomial that is zero, if it can.
    fn solve(&mut self, zero: &Polynomial) -> Step {
        let solution = |(monomial, weight): &(Monomial, IBig)| {
            let [variable] = monomial[..] else { return None };
            let value = Polynomial::variable(variable)
                - &(zero * i64::try_from(weight).ok().filter(|own| own.abs() == 1)?);
            let is_power = self.is_power[usize::from(variable)];
            let fits =
                !value.variables().contains(&variable) && (!is_power || self.is_power(&value));
            fits.then_some((variable, value))
        };
        let solutions = zero.open_terms().iter().filter_map(solution);
        match solutions.max_by_key(|(variable, value)| (value.has_no_minus(), *variable)) {
            Some((variable, value)) => self.substitute(variable, &value),
            None => Ok(()),
        }
    }

    /// `value` is normal, and equal to the variable.
    pub fn substitute(&mut self, variable: Variable, value: &Polynomial) -> Step {
        let own = self.reasons;
        self.solved.push((variable, Rc::new(value.clone()), own));
        let (changed, kept): (Vec<_>, _) = std::mem::take(&mut self.bounds)
            .into_iter()
            .partition(|(bound, _)| bound.variables().contains(&variable));
        (self.bounds, self.simplex) = (kept, Simplex::default());
        for (bound, reasons) in &self.bounds {
            self.simplex.add(bound, *reasons, self.budget).map_err(Stop::Conflict)?;
        }
        let powers = self
            .powers
            .extract_if(.., |(exponent, ..)| exponent.variables().contains(&variable))
            .collect_vec();
        self.bound(value)?;
        for (bound, reasons) in changed {
            self.reasons = reasons;
            self.bound(&bound)?;
        }
        for (exponent, old, reasons) in powers {
            self.reasons = reasons;
            let new = self.power(&exponent)?;
            self.equate(&(new - &Polynomial::variable(old)))?;
        }
        self.reasons = own;
        Ok(())
    }

    /// Whether it is a power of two by its form.
    pub fn is_power(&self, polynomial: &Polynomial) -> bool {
        polynomial.as_term().is_some_and(|(monomial, weight)| {
            let is_even_power =
                weight.trailing_zeros().is_some_and(|zeros| *weight == IBig::ONE << zeros);
            is_even_power && monomial.iter().all(|factor| self.is_power[usize::from(*factor)])
        })
    }

    /// Two to the power of `exponent`, which is not negative. A sum becomes a product.
    pub fn power(&mut self, exponent: &Polynomial) -> Step<Polynomial> {
        let exponent = self.normal(exponent);
        let side = |sign: IBig| {
            exponent.filtered(|_, weight| Some(weight * &sign).filter(|own| *own > IBig::ZERO))
        };
        let (plus, minus) = (side(IBig::ONE), side(IBig::NEG_ONE));
        let is_small = |(monomial, weight): &(Monomial, IBig)| {
            *weight <= IBig::from(if monomial.is_empty() { MAX_EXPONENT } else { MAX_WEIGHT })
        };
        if !exponent.is_linear() || !plus.terms().iter().chain(minus.terms()).all(is_small) {
            return self.named_power(&exponent);
        }
        if minus.terms().is_empty() {
            let mut product = Polynomial::number(1);
            for (monomial, weight) in exponent.terms() {
                let times = usize::try_from(weight).or(Err(Stop::GivenUp))?;
                product = match monomial[..] {
                    [variable] => {
                        let factor = self.named_power(&Polynomial::variable(variable))?;
                        (0..times).fold(product, |product, _| product * &factor)
                    }
                    _ => product * &Polynomial::number(IBig::ONE << times),
                };
            }
            if exponent.open_terms().len() > 1 {
                // The simplex method does not know that a product grows with its factors.
                let scale = Polynomial::number(
                    IBig::ONE << usize::try_from(exponent.constant()).or(Err(Stop::GivenUp))?,
                );
                self.bound(
                    &(&product
                        - &(scale * &(&exponent - &Polynomial::number(exponent.constant()) + 1))),
                )?;
            }
            return Ok(self.normal(&product));
        }
        // The one positive variable is the others and a gap.
        if let Some(variable) = plus.as_variable() {
            let gap = self.fresh();
            self.substitute(variable, &(minus + &gap))?;
            return self.power(&gap);
        }
        let power = self.named_power(&exponent)?;
        let equation = &power * &self.power(&minus)? - &self.power(&plus)?;
        self.equate(&equation)?;
        Ok(self.normal(&power))
    }

    /// Splits the case until `exponent`, which is not negative, is a sum. Its power is then a product.
    pub fn split_power(&mut self, exponent: &Polynomial) -> Step {
        let exponent = self.normal(exponent);
        let side = |is_plus: bool| {
            let terms = exponent.terms().iter().rev().filter(|(own, weight)| {
                (*weight > IBig::ZERO) == is_plus && (!own.is_empty() || *weight == IBig::NEG_ONE)
            });
            terms.map(|(own, _)| Polynomial::term(own.clone(), IBig::ONE)).collect_vec()
        };
        let pairs =
            side(true).into_iter().cartesian_product(side(false)).filter(|_| exponent.is_linear());
        let Some((plus, minus)) = pairs.find_or_first(|(plus, minus)| self.shows(&(plus - minus)))
        else {
            return self.power(&exponent).map(drop);
        };
        let gap = &plus - &minus;
        match self.decides(&gap)? {
            true => self.power(&gap).map(drop)?,
            false if minus.as_number().is_some() => self.equate(&plus)?,
            false => self.power(&(-&gap - 1)).map(drop)?,
        }
        if self.normal(&exponent) == exponent {
            Err(Stop::GivenUp)
        } else {
            self.split_power(&exponent)
        }
    }

    /// Of two powers, one divides the other. Says that of a factor of each, and tells whether there were such.
    pub fn relates_powers(&mut self, a: &Polynomial, b: &Polynomial) -> Step<bool> {
        let shared = shared_factors(a.common_factor(), b.common_factor());
        let exponent = |of: &Polynomial| {
            let factors = quotient(&of.common_factor(), &shared)?;
            let mut powers = self.powers.iter().filter(|(_, power, _)| factors.contains(power));
            powers.find_map(|(exponent, ..)| exponent.as_variable())
        };
        let Some((a, b)) = exponent(a).zip(exponent(b)).filter(|(a, b)| a != b) else {
            return Ok(false);
        };
        let gap = Polynomial::variable(a) - &Polynomial::variable(b);
        let solved = self.solved.len();
        let gap = if self.decides(&gap)? { gap } else { -&gap - 1 };
        self.power(&gap)?;
        Ok(self.solved.len() > solved)
    }

    fn named_power(&mut self, exponent: &Polynomial) -> Step<Polynomial> {
        if let Some((_, variable, reasons)) =
            self.powers.iter().find(|(known, ..)| **known == *exponent)
        {
            self.reasons |= reasons;
            return Ok(self.normal(&Polynomial::variable(*variable)));
        }
        let variable = self.is_power.len() as Variable;
        self.is_power.push(true);
        self.powers.push((Rc::new(exponent.clone()), variable, self.reasons));
        let power = Polynomial::variable(variable);
        self.bound(&(&power - exponent - 1))?;
        self.bound(&(&power - &(exponent * 2)))?;
        Ok(power)
    }

    /// For each monomial that is no whole number in the solution at hand, the largest below it.
    pub fn fractions(&self) -> FxHashMap<Monomial, IBig> {
        let fraction = |monomial: &Monomial| {
            let (numerator, denominator) =
                self.simplex.value(&Polynomial::term(monomial.clone(), IBig::ONE));
            (!(&numerator % &denominator).is_zero())
                .then(|| (monomial.clone(), numerator / denominator))
        };
        self.simplex.monomials().filter_map(fraction).collect()
    }
}
