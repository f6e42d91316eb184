//! IEEE 754 binary floating point, rounded to nearest even, over any [`Domain`].
//!
//! Signs and special values are treated here, apart from the arithmetic on magnitudes. So two expressions that
//! differ only in signs share their costly part.

mod magnitude;

use crate::{Bits, Domain};

/// The bits of the exponent, and those of the fraction without the hidden one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub exponent: u32,
    pub fraction: u32,
}

/// To an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down,
    Up,
    TowardZero,
    NearestEven,
    NearestAway,
}

/// An operation whose result is a NaN gives some NaN, and leaves the choice of it to the caller.
#[derive(Clone, Debug)]
pub struct Float<W> {
    pub sign: W,
    /// All other bits. They are ordered as the numbers are, with the NaNs last.
    pub magnitude: W,
}

/// The operations of one format.
pub struct Floats<'d, D> {
    pub d: &'d D,
    pub layout: Layout,
}

impl Layout {
    pub fn bits(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    pub fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    /// The magnitude with this exponent field and no fraction.
    pub fn power(self, field: i64) -> Bits {
        Bits::signed(self.exponent, field).concat(&Bits::zero(self.fraction))
    }
}

impl<D: Domain> Floats<'_, D> {
    pub fn split(&self, word: &D::Word) -> Float<D::Word> {
        Float {
            sign: self.d.is_negative(word),
            magnitude: self.d.extract(word, 0, self.layout.bits() - 1),
        }
    }

    pub fn join(&self, x: &Float<D::Word>) -> D::Word {
        self.d.concat(&x.sign, &x.magnitude)
    }

    pub fn choose(
        &self,
        condition: &D::Word,
        then: &Float<D::Word>,
        other: &Float<D::Word>,
    ) -> Float<D::Word> {
        Float {
            sign: self.d.choose(condition, &then.sign, &other.sign),
            magnitude: self.d.choose(condition, &then.magnitude, &other.magnitude),
        }
    }

    fn power(&self, field: i64) -> D::Word {
        self.d.constant(self.layout.power(field))
    }

    /// The magnitude of the quiet NaN without a payload.
    pub fn preferred_nan(&self) -> D::Word {
        self.d.or(
            &self.power(-1),
            &self.d.constant(Bits::power_of_two(self.layout.bits() - 1, self.layout.fraction - 1)),
        )
    }

    pub fn is_nan(&self, x: &Float<D::Word>) -> D::Word {
        self.d.ult(&self.power(-1), &x.magnitude)
    }

    pub fn is_signaling(&self, x: &Float<D::Word>) -> D::Word {
        self.d.and_not(&self.is_nan(x), &self.d.extract(&x.magnitude, self.layout.fraction - 1, 1))
    }

    pub fn is_infinite(&self, x: &Float<D::Word>) -> D::Word {
        self.d.eq(&x.magnitude, &self.power(-1))
    }

    pub fn is_zero(&self, x: &Float<D::Word>) -> D::Word {
        self.d.is_zero(&x.magnitude)
    }

    /// Zero or subnormal.
    pub fn is_tiny(&self, x: &Float<D::Word>) -> D::Word {
        self.d.ult(&x.magnitude, &self.power(1))
    }

    /// The bits of `mask`, from the lowest: signaling and quiet NaN, and the eight classes from −∞ to +∞.
    pub fn is_in_class(&self, x: &Float<D::Word>, mask: &D::Word) -> D::Word {
        let (d, has) = (self.d, |bit: u32| self.d.extract(mask, bit, 1));
        let signed = |step: u32| d.choose(&x.sign, &has(2 + step), &has(9 - step));
        let classes = [
            (self.is_infinite(x), signed(0)),
            (self.is_zero(x), signed(3)),
            (self.is_tiny(x), signed(2)),
        ];
        let number = classes
            .iter()
            .rev()
            .fold(signed(1), |other, (is_it, then)| d.choose(is_it, then, &other));
        d.choose(&self.is_nan(x), &d.choose(&self.is_signaling(x), &has(0), &has(1)), &number)
    }

    /// The first of NaN, infinity and zero that holds, and otherwise `finite`.
    fn special(
        &self,
        sign: D::Word,
        cases: [D::Word; 3],
        finite: impl FnOnce() -> D::Word,
    ) -> Float<D::Word> {
        let (d, values) = (self.d, [self.preferred_nan(), self.power(-1), self.power(0)]);
        let last = if cases.iter().any(|case| d.is(case, true)) { self.power(0) } else { finite() };
        Float {
            sign,
            magnitude: cases
                .iter()
                .zip(&values)
                .rev()
                .fold(last, |other, (case, value)| d.choose(case, value, &other)),
        }
    }

    /// Below, with −0 below +0. Neither is a NaN.
    pub fn precedes(&self, x: &Float<D::Word>, y: &Float<D::Word>) -> D::Word {
        let d = self.d;
        let by_magnitude = d.choose(
            &x.sign,
            &d.ult(&y.magnitude, &x.magnitude),
            &d.ult(&x.magnitude, &y.magnitude),
        );
        d.choose(&d.xor(&x.sign, &y.sign), &x.sign, &by_magnitude)
    }

    /// The bits of `relations`, from the lowest: equal, greater, less, unordered.
    pub fn compare(&self, relations: u8, x: &Float<D::Word>, y: &Float<D::Word>) -> D::Word {
        let (d, has) = (self.d, |bit: usize| self.d.bool(relations >> bit & 1 == 1));
        // So a predicate and its inverse share their terms.
        if relations >> 3 & 1 == 1 {
            return d.not(&self.compare(!relations & 7, x, y));
        }
        let is_equal = d.and(
            &d.eq(&x.magnitude, &y.magnitude),
            &d.implies(&d.xor(&x.sign, &y.sign), &self.is_zero(x)),
        );
        let ordered =
            d.choose(&is_equal, &has(0), &d.choose(&self.precedes(x, y), &has(2), &has(1)));
        d.and_not(&ordered, &d.or(&self.is_nan(x), &self.is_nan(y)))
    }

    pub fn add(&self, x: &Float<D::Word>, y: &Float<D::Word>) -> Float<D::Word> {
        let (d, [x, y]) =
            (self.d, if self.d.is_before(&y.magnitude, &x.magnitude) { [y, x] } else { [x, y] });
        let (subtracts, is_same) = (d.xor(&x.sign, &y.sign), d.eq(&x.magnitude, &y.magnitude));
        let cancels = d.and(&subtracts, &is_same);
        let is_smaller = d.ult(&x.magnitude, &y.magnitude);
        let is_nan = d.any([self.is_nan(x), self.is_nan(y), d.and(&cancels, &self.is_infinite(x))]);
        let is_zero = d.or(&cancels, &d.and(&self.is_zero(x), &self.is_zero(y)));
        let sign = d.and_not(&d.choose(&is_smaller, &y.sign, &x.sign), &cancels);
        self.special(
            sign,
            [is_nan, d.or(&self.is_infinite(x), &self.is_infinite(y)), is_zero],
            || {
                if let Some([_, other]) =
                    [[x, y], [y, x]].into_iter().find(|[zero, _]| d.is(&self.is_zero(zero), true))
                {
                    return other.magnitude.clone();
                }
                let [larger, smaller] = [[y, x], [x, y]]
                    .map(|[then, other]| d.choose(&is_smaller, &then.magnitude, &other.magnitude));
                if d.is(&is_same, true) {
                    self.scaled(&x.magnitude, 1)
                } else {
                    self.sum(&larger, &smaller, &subtracts)
                }
            },
        )
    }

    /// Whether the product is a NaN, infinite, or zero.
    fn product_cases(&self, x: &Float<D::Word>, y: &Float<D::Word>) -> [D::Word; 3] {
        let d = self.d;
        let (is_infinite, is_zero) = (
            d.or(&self.is_infinite(x), &self.is_infinite(y)),
            d.or(&self.is_zero(x), &self.is_zero(y)),
        );
        [
            d.or(&d.or(&self.is_nan(x), &self.is_nan(y)), &d.and(&is_infinite, &is_zero)),
            is_infinite,
            is_zero,
        ]
    }

    pub fn multiply(&self, x: &Float<D::Word>, y: &Float<D::Word>) -> Float<D::Word> {
        self.special(self.d.xor(&x.sign, &y.sign), self.product_cases(x, y), || {
            self.product(&x.magnitude, &y.magnitude)
        })
    }

    pub fn divide(&self, x: &Float<D::Word>, y: &Float<D::Word>) -> Float<D::Word> {
        let d = self.d;
        let (is_infinite, is_zero) = (
            d.or(&self.is_infinite(x), &self.is_zero(y)),
            d.or(&self.is_zero(x), &self.is_infinite(y)),
        );
        let is_nan = d.or(&d.or(&self.is_nan(x), &self.is_nan(y)), &d.and(&is_infinite, &is_zero));
        self.special(d.xor(&x.sign, &y.sign), [is_nan, is_infinite, is_zero], || {
            self.quotient(&x.magnitude, &y.magnitude)
        })
    }

    /// As `fmod`.
    pub fn remainder(&self, x: &Float<D::Word>, y: &Float<D::Word>) -> Float<D::Word> {
        let d = self.d;
        let is_nan = d.any([self.is_nan(x), self.is_nan(y), self.is_infinite(x), self.is_zero(y)]);
        self.special(
            x.sign.clone(),
            [is_nan, d.bool(false), d.eq(&x.magnitude, &y.magnitude)],
            || {
                d.choose(
                    &d.ult(&x.magnitude, &y.magnitude),
                    &x.magnitude,
                    &self.rest(&x.magnitude, &y.magnitude),
                )
            },
        )
    }

    /// `x * y + z`, rounded once.
    pub fn multiply_add(
        &self,
        x: &Float<D::Word>,
        y: &Float<D::Word>,
        z: &Float<D::Word>,
    ) -> Float<D::Word> {
        let (d, product, cases) = (self.d, self.multiply(x, y), self.product_cases(x, y));
        // Where the product is exact, it can be added like any number.
        let is_exact = d.any(cases.into_iter().chain([x, y].map(|factor| {
            d.bool(d.is(&d.eq(&factor.magnitude, &self.power(self.layout.bias())), true))
        })));
        let (magnitude, is_product_larger, cancels) =
            self.fused([&x.magnitude, &y.magnitude, &z.magnitude], &d.xor(&product.sign, &z.sign));
        let fused = Float {
            sign: d.and_not(&d.choose(&is_product_larger, &product.sign, &z.sign), &cancels),
            magnitude,
        };
        let cases = [
            (is_exact, &self.add(&product, z)),
            (d.ule(&self.power(-1), &z.magnitude), z),
            (self.is_zero(z), &product),
        ];
        cases.iter().rev().fold(fused, |other, (case, value)| self.choose(case, value, &other))
    }

    pub fn square_root(&self, x: &Float<D::Word>) -> Float<D::Word> {
        let is_nan = self.d.or(&self.is_nan(x), &self.d.and_not(&x.sign, &self.is_zero(x)));
        self.special(x.sign.clone(), [is_nan, self.is_infinite(x), self.is_zero(x)], || {
            self.root(&x.magnitude)
        })
    }

    pub fn to_integral(&self, x: &Float<D::Word>, rounding: Rounding) -> Float<D::Word> {
        Float { sign: x.sign.clone(), magnitude: self.integral(x, rounding) }
    }

    /// From the format `from` to this one.
    pub fn convert(&self, from: &Self, x: &Float<D::Word>) -> Float<D::Word> {
        self.special(x.sign.clone(), [from.is_nan(x), from.is_infinite(x), from.is_zero(x)], || {
            self.converted(from, &x.magnitude)
        })
    }

    pub fn of_integer(&self, word: &D::Word, is_signed: bool) -> Float<D::Word> {
        let (d, never) = (self.d, self.d.bool(false));
        let sign = d.and(&d.bool(is_signed), &d.is_negative(word));
        let size = d.choose(&sign, &d.neg(word), word);
        self.special(sign, [never.clone(), never, d.is_zero(word)], || self.rounded_integer(&size))
    }

    /// Rounded toward zero, and whether that fits.
    pub fn to_integer(&self, x: &Float<D::Word>, width: u32, is_signed: bool) -> [D::Word; 2] {
        let (d, [size, is_short]) = (self.d, self.truncated(&x.magnitude, width));
        let value = d.choose(&x.sign, &d.neg(&size), &size);
        let has_sign =
            if is_signed { d.eq(&d.is_negative(&value), &x.sign) } else { d.not(&x.sign) };
        [value, d.and(&is_short, &d.or(&has_sign, &d.is_zero(&size)))]
    }
}
