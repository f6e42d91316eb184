//! What is known of remainders, quotients, conjunctions and counts of polynomials.

use std::rc::Rc;

use dashu_int::IBig;
use itertools::Itertools;
use pebble_bits::Count;

use super::Case;
use crate::integers::facts::{Step, Stop};
use crate::integers::polynomial::{Polynomial, quotient, shared_factors};

/// What is made once for equal operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Made {
    Quotient,
    Conjunction,
    Count(Count),
}

impl Case<'_> {
    /// An odd factor cancels. So one that gives equal products with unequal numbers is even.
    pub fn cancel_factors(&mut self) -> Step {
        let zero = Polynomial::default();
        let with_zero = self.products.iter().map(|(own, bits, reasons)| {
            (Rc::new([own[0].clone(), zero.clone(), zero.clone()]), *bits, *reasons)
        });
        let pairs = self
            .products
            .iter()
            .cloned()
            .tuple_combinations()
            .chain(self.products.iter().cloned().zip(with_zero))
            .collect_vec();
        for ((first, bits, reasons), (second, other_bits, more)) in pairs {
            self.facts.reasons = reasons | more;
            let [factor, other, product] =
                [0, 1, 2].map(|part| self.facts.normal(&(&first[part] - &second[part])));
            let is_same = bits == other_bits
                && factor == zero
                && self.facts.shows(&product)
                && self.facts.shows(&-&product);
            if is_same
                && (self.facts.decides(&(&other - 1))? || self.facts.decides(&(-&other - 1))?)
            {
                let even = self.facts.fresh() * 2;
                self.products.retain(|(own, ..)| !Rc::ptr_eq(own, &first));
                self.facts.equate(&(even - &first[0]))?;
            }
        }
        Ok(())
    }

    pub(super) fn wrapped(&mut self, exact: &Polynomial, bits: u32) -> Step<Polynomial> {
        let (modulus, exact) = (self.modulus(bits)?, self.facts.normal(exact));
        if self.is_below(&exact, &modulus) {
            return Ok(exact);
        }
        let (factor, scale) = modulus.as_term().ok_or(Stop::GivenUp)?;
        let least = exact.filtered(|monomial, weight| {
            let rest = quotient(monomial, factor).map(|_| weight % scale);
            Some(rest.map_or(weight.clone(), |rest| match &rest * 2 {
                twice if twice > *scale => rest - scale,
                twice if twice < -scale => rest + scale,
                _ => rest,
            }))
        });
        let (sign, distance) = match self.facts.decides(&least)? {
            true => (1, least),
            false => (-1, -&least - 1),
        };
        // Most sums wrap once at most, and a product is split once.
        let rest = match self.facts.decides(&(&distance - &modulus))? {
            true => self.remainder(&distance, &modulus)?,
            false => distance,
        };
        Ok(if sign > 0 { rest } else { modulus - &rest - 1 })
    }

    fn is_below(&mut self, value: &Polynomial, limit: &Polynomial) -> bool {
        let before = self.facts.reasons;
        let is_below = self.facts.shows(&(limit - value - 1)) && self.facts.shows(value);
        if !is_below {
            self.facts.reasons = before;
        }
        is_below
    }

    pub(super) fn remainder(
        &mut self,
        dividend: &Polynomial,
        divisor: &Polynomial,
    ) -> Step<Polynomial> {
        Ok(dividend - &(self.quotient(dividend, divisor)? * divisor))
    }

    /// Of a dividend that is not negative, by a positive divisor.
    pub(super) fn quotient(
        &mut self,
        dividend: &Polynomial,
        divisor: &Polynomial,
    ) -> Step<Polynomial> {
        let (dividend, divisor) = (self.facts.normal(dividend), self.facts.normal(divisor));
        let parts = divisor.as_term().map(|term| dividend.divided(term));
        for (whole, rest) in
            parts.into_iter().chain([(Polynomial::default(), dividend.clone())]).dedup()
        {
            if let Some(more) = [0, -1, 1]
                .into_iter()
                .find(|more| self.is_below(&(&rest - &(&divisor * *more)), &divisor))
            {
                return Ok(whole + more);
            }
        }
        let common = dividend
            .terms()
            .iter()
            .chain(divisor.terms())
            .map(|(own, _)| own.clone())
            .reduce(shared_factors)
            .unwrap_or_default();
        if !common.is_empty() {
            let [dividend, divisor] =
                [dividend, divisor].map(|own| own.divided(&(common.clone(), IBig::ONE)).0);
            return self.quotient(&dividend, &divisor);
        }
        if self.facts.relates_powers(&dividend, &divisor)? {
            return self.quotient(&dividend, &divisor);
        }
        let operands = [dividend.clone(), divisor.clone()];
        let describe = |case: &mut Self, quotient: &Polynomial| case.divides(&operands, quotient);
        // Two divisions are one by the product.
        let inner = self
            .made
            .iter()
            .find(|(what, own, _)| *what == Made::Quotient && own[2] == dividend)
            .cloned();
        let Some((_, inner, reasons)) = inner else {
            return self.made_once(Made::Quotient, operands.clone(), describe);
        };
        self.facts.reasons |= reasons;
        let outer = [&inner[0], &(&inner[1] * &divisor)].map(|own| self.facts.normal(own));
        let quotient =
            self.made_once(Made::Quotient, outer.clone(), |case, own| case.divides(&outer, own))?;
        describe(self, &quotient).map(|()| quotient)
    }

    fn divides(&mut self, [dividend, divisor]: &[Polynomial; 2], quotient: &Polynomial) -> Step {
        let rest = dividend - &(quotient * divisor);
        self.facts.bound(&rest)?;
        self.facts.bound(&(divisor - &rest - 1))
    }

    pub(super) fn conjunction(
        &mut self,
        x: &Polynomial,
        y: &Polynomial,
        bits: u32,
    ) -> Step<Polynomial> {
        let modulus = self.modulus(bits)?;
        let [x, y] = [x, y].map(|own| self.facts.normal(own));
        for (word, mask) in [(&x, &y), (&y, &x)] {
            let (above, below) = (mask + 1, &modulus - mask);
            if self.facts.is_power(&above) {
                return self.remainder(word, &above);
            } else if self.facts.is_power(&below) {
                return Ok(self.quotient(word, &below)? * &below);
            } else if self.facts.is_power(mask) {
                let shifted = self.quotient(word, mask)?;
                return Ok(self.remainder(&shifted, &Polynomial::number(2))? * mask);
            } else if above == *word || below == *word {
                // One clears the lowest set bit, and the other keeps only that.
                if !self.facts.decides(&(word - 1))? {
                    return Ok(Polynomial::default());
                }
                let zeros = self.count(Count::TrailingZeros, word, bits)?;
                let lowest = self.facts.power(&zeros)?;
                return Ok(if above == *word { word - &lowest } else { lowest });
            }
        }
        self.made_once(Made::Conjunction, [x.clone(), y.clone()], |case, both| {
            [&x - both, &y - both, modulus + both - &x - &y - 1]
                .iter()
                .try_for_each(|bound| case.facts.bound(bound))
        })
    }

    pub(super) fn count(&mut self, what: Count, value: &Polynomial, bits: u32) -> Step<Polynomial> {
        let (value, width) = (self.facts.normal(value), self.width(bits));
        if !self.facts.decides(&(&value - 1))? {
            return Ok(if what == Count::Ones { Polynomial::default() } else { width });
        }
        // Of zeros, the variable is the place of the bit at which they end.
        let made =
            self.made_once(Made::Count(what), [value.clone(), width.clone()], |case, own| {
                let facts = &mut case.facts;
                if what == Count::Ones {
                    return [own - 1, &width - own, &value - own]
                        .iter()
                        .try_for_each(|bound| facts.bound(bound));
                }
                facts.bound(&(&width - own - 1))?;
                let bit = facts.power(own)?;
                if what == Count::TrailingZeros {
                    let odd = facts.fresh() * 2 + 1;
                    return facts.equate(&(bit * &odd - &value));
                }
                facts.bound(&(&value - &bit))?;
                facts.bound(&(bit * 2 - &value - 1))
            })?;
        let above = &width - &made - 1;
        if what != Count::Ones {
            self.facts.split_power(&above)?;
        }
        Ok(self.facts.normal(if what == Count::LeadingZeros { &above } else { &made }))
    }

    /// A new variable, of which `describe` states what holds; or the one made before of equal operands.
    fn made_once(
        &mut self,
        what: Made,
        operands: [Polynomial; 2],
        describe: impl FnOnce(&mut Self, &Polynomial) -> Step,
    ) -> Step<Polynomial> {
        let before = self.facts.reasons;
        for (_, known, reasons) in self.made.iter().filter(|(own, ..)| *own == what) {
            let [x, y] = [0, 1].map(|index| self.facts.normal(&known[index]));
            if [&x, &y] == operands.each_ref()
                || (what == Made::Conjunction && [&y, &x] == operands.each_ref())
            {
                self.facts.reasons |= reasons;
                return Ok(self.facts.normal(&known[2]));
            }
            self.facts.reasons = before;
        }
        let (result, [x, y]) = (self.facts.fresh(), operands);
        describe(self, &result)?;
        self.made.push((what, Rc::new([x, y, result.clone()]), self.facts.reasons));
        Ok(self.facts.normal(&result))
    }
}
