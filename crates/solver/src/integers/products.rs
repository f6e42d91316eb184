//! What follows from the monomials being products of integers, which the simplex method does not know.

use dashu_int::IBig;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::facts::{Facts, Step, Stop};
use super::polynomial::{Monomial, Polynomial, quotient};
use super::simplex::Reasons;

/// In each round, how many monomials a product may bring in.
const NEW_MONOMIALS: [usize; 4] = [0, 1, 2, 1];
const MAX_PRODUCTS: usize = 1500;
/// After this much, a split is the better hope.
const MAX_WORK: u64 = 2000;

/// Ends in a conflict, or in a split that may lead to one.
pub fn refute(facts: &mut Facts<'_>) -> Step {
    let is_linear = facts.bounds.iter().all(|(bound, _)| bound.is_linear());
    if !is_linear {
        multiply(facts, &NEW_MONOMIALS[..2])?;
        split_cofactor(facts)?;
        multiply(facts, &NEW_MONOMIALS)?;
    }
    let fraction = facts.fractions().into_iter().min();
    let below = fraction.map(|(monomial, floor)| {
        Polynomial::number(floor) - &Polynomial::term(monomial, IBig::ONE)
    });
    let factors = facts
        .simplex
        .monomials()
        .filter(|own| own.len() > 1)
        .flatten()
        .copied()
        .sorted()
        .dedup()
        .collect_vec();
    let factors = factors.into_iter().map(Polynomial::variable).collect_vec();
    let ones = factors.iter().filter(|own| facts.is_power(own)).map(|own| own - 2).collect_vec();
    factors
        .iter()
        .map(|own| own - 1)
        .chain(ones)
        .chain(below)
        .try_for_each(|own| facts.decides(&own).map(drop))
}

/// An inequality times what is not negative is one too. Only those that the solution at hand breaks are added.
fn multiply(facts: &mut Facts<'_>, rounds: &[usize]) -> Step {
    let (mut simplex, mut seen) = (facts.simplex.clone(), FxHashSet::default());
    let mut monomials: FxHashSet<Monomial> = simplex.monomials().cloned().collect();
    let start = facts.budget.work_left();
    let mut products: Vec<(Polynomial, Reasons)> = Vec::new();
    let positive = monomials
        .iter()
        .flatten()
        .copied()
        .sorted()
        .dedup()
        .filter_map(|variable| {
            facts.reasons = 0;
            facts.shows(&(Polynomial::variable(variable) - 1)).then_some((variable, facts.reasons))
        })
        .collect_vec();
    let units = positive
        .iter()
        .map(|(variable, reasons)| ((Polynomial::variable(*variable) - 1).into(), *reasons));
    let bounds = facts
        .bounds
        .iter()
        .cloned()
        .chain(units)
        .unique_by(|(bound, _)| std::rc::Rc::clone(bound))
        .collect_vec();
    for allowed in rounds {
        let known = monomials.iter().cloned().sorted().collect_vec();
        for (index, (bound, reasons)) in bounds.iter().enumerate() {
            let pairs = bound.open_terms().iter().cartesian_product(&known);
            for factor in pairs
                .filter_map(|((own, _), whole)| quotient(whole, own))
                .filter(|own| !own.is_empty())
                .unique()
            {
                if products.len() > MAX_PRODUCTS || seen.contains(&(index, factor.clone())) {
                    continue;
                }
                facts.budget.spend(1).or(Err(Stop::GivenUp))?;
                let product = &**bound * &Polynomial::term(factor.clone(), IBig::ONE);
                if product
                    .terms()
                    .iter()
                    .filter(|(own, _)| known.binary_search(own).is_err())
                    .count()
                    > *allowed
                {
                    continue;
                }
                let unit = positive.iter().find(|(variable, _)| factor[..] == [*variable]);
                products.push(unit.map_or((product.clone(), *reasons), |(_, more)| {
                    (&product - &**bound, reasons | more)
                }));
                monomials.extend(product.terms().iter().map(|(own, _)| own.clone()));
                seen.insert((index, factor));
            }
        }
        while let Some(broken) =
            products.iter().position(|(product, _)| simplex.is_negative(product))
        {
            facts.budget.spend(broken as u64 / 8).or(Err(Stop::GivenUp))?;
            if start - facts.budget.work_left() > MAX_WORK {
                return Ok(());
            }
            let (product, reasons) = products[broken].clone();
            simplex.add(&product, reasons, facts.budget).map_err(Stop::Conflict)?;
        }
    }
    Ok(())
}

/// Where several terms are multiples of one factor, their sum is zero or at least that factor.
fn split_cofactor(facts: &mut Facts<'_>) -> Step {
    for (bound, _) in facts.bounds.clone().iter().rev() {
        for variable in bound.variables().unique().collect_vec() {
            let (cofactor, _) = bound.divided(&([variable].into_iter().collect(), IBig::ONE));
            let has_both_signs = !cofactor.has_no_minus() && !(-&cofactor).has_no_minus();
            facts.reasons = 0;
            if has_both_signs
                && cofactor.open_terms().len() > 1
                && !facts.decides(&(&cofactor - 1))?
                && facts.decides(&cofactor)?
            {
                facts.equate(&cofactor)?;
            }
        }
    }
    Ok(())
}
