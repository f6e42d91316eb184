//! Polynomials over the integers, in variables that are never negative.

use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::ops::{DivEuclid, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use itertools::{EitherOrBoth, Itertools};
use smallvec::SmallVec;

const MAX_TERMS: usize = 32;
const MAX_DEGREE: usize = 16;
/// Of one variable.
const MAX_POWER: usize = 4;

pub type Variable = u16;
/// Its factors in order; empty for the constant.
pub type Monomial = SmallVec<[Variable; 8]>;

/// In the order of the monomials. No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(Vec<(Monomial, IBig)>);

/// `None` unless `divisor` divides it.
pub fn quotient(monomial: &[Variable], divisor: &[Variable]) -> Option<Monomial> {
    let mut left = divisor.iter().peekable();
    let rest =
        monomial.iter().copied().filter(|factor| left.next_if_eq(&factor).is_none()).collect();
    left.peek().is_none().then_some(rest)
}

pub fn shared_factors(a: Monomial, b: Monomial) -> Monomial {
    a.iter().merge_join_by(&b, Ord::cmp).filter_map(|pair| Some(*pair.both()?.0)).collect()
}

/// `a` times the first and `b` times the second, of sums whose terms are in order.
pub fn combination<K: Ord + Clone>(
    [a, b]: [&IBig; 2],
    [first, second]: [&[(K, IBig)]; 2],
) -> Vec<(K, IBig)> {
    let both = first.iter().merge_join_by(second, |x, y| x.0.cmp(&y.0)).map(|pair| match pair {
        EitherOrBoth::Left((key, x)) => (key.clone(), a * x),
        EitherOrBoth::Right((key, y)) => (key.clone(), b * y),
        EitherOrBoth::Both((key, x), (_, y)) => (key.clone(), a * x + b * y),
    });
    both.filter(|(_, sum)| !sum.is_zero()).collect()
}

/// Zero if they all are.
pub fn common_divisor<'n>(numbers: impl Iterator<Item = &'n IBig>) -> IBig {
    let mut divisor = UBig::ZERO;
    for number in numbers.filter(|number| !number.is_zero()) {
        divisor = divisor.gcd(number.unsigned_abs());
        if divisor.is_one() {
            break;
        }
    }
    divisor.into()
}

impl Polynomial {
    pub fn number(value: impl Into<IBig>) -> Self {
        Self::term(Monomial::new(), value.into())
    }

    pub fn variable(variable: Variable) -> Self {
        Self::term([variable].into_iter().collect(), IBig::ONE)
    }

    pub fn term(monomial: Monomial, coefficient: IBig) -> Self {
        Self(Vec::from_iter((!coefficient.is_zero()).then_some((monomial, coefficient))))
    }

    pub fn terms(&self) -> &[(Monomial, IBig)] {
        &self.0
    }

    /// All but the constant.
    pub fn open_terms(&self) -> &[(Monomial, IBig)] {
        &self.0[usize::from(self.0.first().is_some_and(|(monomial, _)| monomial.is_empty()))..]
    }

    pub fn constant(&self) -> IBig {
        self.0
            .first()
            .filter(|(monomial, _)| monomial.is_empty())
            .map_or(IBig::ZERO, |(_, value)| value.clone())
    }

    pub fn as_number(&self) -> Option<IBig> {
        self.open_terms().is_empty().then(|| self.constant())
    }

    pub fn as_term(&self) -> Option<&(Monomial, IBig)> {
        self.0.iter().exactly_one().ok()
    }

    pub fn as_variable(&self) -> Option<Variable> {
        let (monomial, coefficient) = self.as_term()?;
        (monomial.len() == 1 && coefficient.is_one()).then(|| monomial[0])
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.0.iter().flat_map(|(monomial, _)| monomial).copied()
    }

    /// Whether it can be multiplied or substituted into in little time.
    pub fn is_small(&self) -> bool {
        let is_low = |monomial: &Monomial| {
            monomial.len() <= MAX_DEGREE
                && monomial.chunk_by(Variable::eq).all(|same| same.len() <= MAX_POWER)
        };
        self.0.len() <= MAX_TERMS && self.0.iter().all(|(monomial, _)| is_low(monomial))
    }

    pub fn is_linear(&self) -> bool {
        self.0.iter().all(|(monomial, _)| monomial.len() <= 1)
    }

    /// Then it is never negative.
    pub fn has_no_minus(&self) -> bool {
        self.0.iter().all(|(_, coefficient)| *coefficient > IBig::ZERO)
    }

    /// The terms that `keep` gives something for, with that as their coefficient.
    pub fn filtered(&self, keep: impl Fn(&Monomial, &IBig) -> Option<IBig>) -> Self {
        let kept = self
            .0
            .iter()
            .filter_map(|(monomial, own)| Some((monomial.clone(), keep(monomial, own)?)));
        Self(kept.filter(|(_, coefficient)| !coefficient.is_zero()).collect())
    }

    /// The quotient of the terms that the divisor goes into, and the other terms.
    pub fn divided(&self, (divisor, scale): &(Monomial, IBig)) -> (Self, Self) {
        let (mut whole, rest): (Vec<_>, _) =
            self.0.iter().partition_map(|(monomial, coefficient)| {
                match quotient(monomial, divisor).filter(|_| (coefficient % scale).is_zero()) {
                    Some(monomial) => itertools::Either::Left((monomial, coefficient / scale)),
                    None => itertools::Either::Right((monomial.clone(), coefficient.clone())),
                }
            });
        whole.sort_unstable();
        (Self(whole), Self(rest))
    }

    /// With the smallest coefficients for which it is negative exactly where this one is.
    pub fn tightened(self) -> Self {
        match common_divisor(self.open_terms().iter().map(|(_, coefficient)| coefficient)) {
            divisor if divisor <= IBig::ONE => self,
            divisor => self.filtered(|_, coefficient| Some(coefficient.div_euclid(&divisor))),
        }
    }

    /// What all terms but the constant have as a factor.
    pub fn common_factor(&self) -> Monomial {
        self.open_terms()
            .iter()
            .map(|(monomial, _)| monomial.clone())
            .reduce(shared_factors)
            .unwrap_or_default()
    }

    pub fn substituted(&self, variable: Variable, value: &Self) -> Self {
        let (with, without) = self.divided(&([variable].into_iter().collect(), IBig::ONE));
        if with.0.is_empty() {
            without
        } else {
            with.substituted(variable, value) * value + &without
        }
    }
}

impl Add<&Polynomial> for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: &Polynomial) -> Polynomial {
        Polynomial(combination([&IBig::ONE, &IBig::ONE], [&self.0, &other.0]))
    }
}

impl Sub<&Polynomial> for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: &Polynomial) -> Polynomial {
        Polynomial(combination([&IBig::ONE, &IBig::NEG_ONE], [&self.0, &other.0]))
    }
}

impl Mul<&Polynomial> for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: &Polynomial) -> Polynomial {
        let products = self.0.iter().cartesian_product(&other.0);
        let products = products
            .map(|((x, a), (y, b))| (itertools::merge(x, y).copied().collect::<Monomial>(), a * b));
        let sums = products
            .sorted_unstable()
            .coalesce(|x, y| if x.0 == y.0 { Ok((x.0, x.1 + y.1)) } else { Err((x, y)) });
        Polynomial(sums.filter(|(_, sum)| !sum.is_zero()).collect())
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        self.filtered(|_, coefficient| Some(-coefficient))
    }
}

macro_rules! shorthands {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait<&Polynomial> for Polynomial {
            type Output = Self;

            fn $method(self, other: &Self) -> Self {
                (&self).$method(other)
            }
        }

        impl $trait<i64> for &Polynomial {
            type Output = Polynomial;

            fn $method(self, other: i64) -> Polynomial {
                self.$method(&Polynomial::number(other))
            }
        }

        impl $trait<i64> for Polynomial {
            type Output = Self;

            fn $method(self, other: i64) -> Self {
                (&self).$method(other)
            }
        }
    )*};
}

shorthands!(Add add, Sub sub, Mul mul);
