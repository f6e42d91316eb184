//! Arithmetic on the magnitudes of finite numbers other than zero.

use super::{Float, Floats, Rounding};
use crate::{Bits, Count, Domain};

/// Wide enough for the product of any two numbers, and for the widest integer.
const EXPONENT_BITS: u32 = 18;
/// A guard bit, a rounding bit and a sticky bit.
const EXTRA_BITS: u32 = 3;

#[derive(Clone, Copy)]
enum Costly {
    Sum,
    Product,
    Quotient,
    Rest,
    Root,
    Fused,
    /// From a format with this many bits of fraction.
    Narrowed(u32),
    /// Of this width.
    OfInteger(u32),
}

/// The highest bit of `digits` weighs two to the `exponent`. The lowest may stand for all that follow.
struct Scientific<W> {
    exponent: W,
    digits: W,
}

impl<D: Domain> Floats<'_, D> {
    fn precision(&self) -> u32 {
        self.layout.fraction + 1
    }

    fn summarized(&self, what: Costly, inputs: [&D::Word; 2], value: D::Word) -> D::Word {
        let [kind, detail] = match what {
            Costly::Sum => [0, 0],
            Costly::Product => [0, 1],
            Costly::Quotient => [0, 2],
            Costly::Rest => [0, 3],
            Costly::Root => [0, 4],
            Costly::Fused => [0, 5],
            Costly::Narrowed(fraction) => [1, fraction],
            Costly::OfInteger(width) => [2, width],
        };
        // No two formats have the same fraction.
        let function = detail << 9 | kind << 7 | self.layout.fraction;
        self.d.summarized(function, inputs, value)
    }

    /// Says again that it is no NaN, for a solver that looks no further.
    fn number(&self, what: Costly, inputs: [&D::Word; 2], magnitude: D::Word) -> D::Word {
        self.at_most_infinite(&self.summarized(what, inputs, magnitude))
    }

    fn at_most_infinite(&self, magnitude: &D::Word) -> D::Word {
        self.d.choose(&self.d.ult(magnitude, &self.power(-1)), magnitude, &self.power(-1))
    }

    /// The smaller first, so that a summary commutes.
    fn ordered(&self, a: &D::Word, b: &D::Word) -> [D::Word; 2] {
        let (d, [a, b]) = (self.d, if self.d.is_before(b, a) { [b, a] } else { [a, b] });
        [[a, b], [b, a]].map(|[then, other]| d.choose(&d.ult(a, b), then, other))
    }

    fn exponent(&self, value: i64) -> D::Word {
        self.d.number(EXPONENT_BITS, value)
    }

    fn padded(&self, word: &D::Word, zeros: u32) -> D::Word {
        if zeros == 0 { word.clone() } else { self.d.concat(word, &self.d.number(zeros, 0)) }
    }

    fn unpacked(&self, magnitude: &D::Word) -> Scientific<D::Word> {
        let (d, layout) = (self.d, self.layout);
        let field =
            d.extend(&d.extract(magnitude, layout.fraction, layout.exponent), EXPONENT_BITS, false);
        let is_normal = d.is_nonzero(&field);
        let exponent =
            d.sub(&d.choose(&is_normal, &field, &self.exponent(1)), &self.exponent(layout.bias()));
        Scientific {
            exponent,
            digits: d.concat(&is_normal, &d.extract(magnitude, 0, layout.fraction)),
        }
    }

    /// With a highest bit of one. It has at most `most` leading zeros.
    fn normalize(&self, x: Scientific<D::Word>, most: u32) -> Scientific<D::Word> {
        let (d, width) = (self.d, self.d.width(&x.digits));
        let zeros = match most {
            1 => d.extend(&d.not(&d.is_negative(&x.digits)), width, false),
            _ => d.count(Count::LeadingZeros, &x.digits),
        };
        Scientific {
            exponent: d.sub(&x.exponent, &d.resize(&zeros, EXPONENT_BITS, false)),
            digits: d.shl(&x.digits, &zeros),
        }
    }

    fn normalized(&self, magnitude: &D::Word) -> Scientific<D::Word> {
        self.normalize(self.unpacked(magnitude), self.precision())
    }

    /// What is shifted out sets the lowest bit.
    fn shifted_right(&self, digits: &D::Word, amount: &D::Word) -> D::Word {
        let (d, width) = (self.d, self.d.width(digits));
        let limit = self.exponent(width.into());
        let amount = d.resize(
            &d.extract(&d.choose(&d.ult(amount, &limit), amount, &limit), 0, width.ilog2() + 1),
            width,
            false,
        );
        let lost = d.and_not(digits, &d.shl(&d.like(digits, -1), &amount));
        d.or(&d.lshr(digits, &amount), &d.extend(&d.is_nonzero(&lost), width, false))
    }

    /// The nearest magnitude to a normalized number.
    fn rounded(&self, x: &Scientific<D::Word>) -> D::Word {
        let (d, layout, precision, width) =
            (self.d, self.layout, self.precision(), self.d.width(&x.digits));
        let digits = match width.checked_sub(precision + 2) {
            Some(more @ 1..) => d.concat(
                &d.extract(&x.digits, more + 1, precision + 1),
                &d.is_nonzero(&d.extract(&x.digits, 0, more + 1)),
            ),
            _ => self.padded(&x.digits, precision + 2 - width),
        };
        // The hidden bit adds one to the field, and so does a carry out of the fraction.
        let field = d.add(&x.exponent, &self.exponent(layout.bias() - 1));
        let (is_tiny, zero) = (d.is_negative(&field), self.exponent(0));
        let digits = self.shifted_right(&digits, &d.choose(&is_tiny, &d.neg(&field), &zero));
        let [sticky, guard, last] = [0, 1, 2].map(|bit| d.extract(&digits, bit, 1));
        let base = self.padded(
            &d.extract(&d.choose(&is_tiny, &zero, &field), 0, layout.exponent),
            layout.fraction,
        );
        let parts = [d.extract(&digits, 2, precision), d.and(&guard, &d.or(&sticky, &last))];
        let packed = parts
            .iter()
            .fold(base, |sum, part| d.add(&sum, &d.extend(part, layout.bits() - 1, false)));
        // The second test is there for a solver, to which it shows that this is no NaN.
        let is_finite = d.and(
            &d.slt(&field, &self.exponent(2 * layout.bias())),
            &d.ult(&packed, &self.power(-1)),
        );
        d.choose(&is_finite, &packed, &self.power(-1))
    }

    /// Times two to the `power`.
    pub(super) fn scaled(&self, magnitude: &D::Word, power: i64) -> D::Word {
        if power == 0 {
            return magnitude.clone();
        }
        let x = self.normalized(magnitude);
        self.rounded(&Scientific { exponent: self.d.add(&x.exponent, &self.exponent(power)), ..x })
    }

    /// Of a constant that is a normal power of two.
    fn logarithm(&self, magnitude: &D::Word) -> Option<i64> {
        let known = self.d.known(magnitude)?;
        let field = known.extract(self.layout.fraction, self.layout.exponent).low_word() as i64;
        (field > 0 && known == self.layout.power(field)).then(|| field - self.layout.bias())
    }

    /// Their digits are equally wide. The result means nothing if they cancel.
    fn rounded_sum(
        &self,
        larger: &Scientific<D::Word>,
        smaller: &Scientific<D::Word>,
        subtracts: &D::Word,
    ) -> D::Word {
        let (d, width) = (self.d, self.d.width(&larger.digits) + EXTRA_BITS + 1);
        let [a, b] =
            [larger, smaller].map(|x| d.extend(&self.padded(&x.digits, EXTRA_BITS), width, false));
        let b = self.shifted_right(&b, &d.sub(&larger.exponent, &smaller.exponent));
        let digits = d.choose(subtracts, &d.sub(&a, &b), &d.add(&a, &b));
        self.rounded(&self.normalize(
            Scientific { exponent: d.add(&larger.exponent, &self.exponent(1)), digits },
            width,
        ))
    }

    /// The smaller may be zero.
    pub(super) fn sum(&self, larger: &D::Word, smaller: &D::Word, subtracts: &D::Word) -> D::Word {
        let sum = self.rounded_sum(&self.unpacked(larger), &self.unpacked(smaller), subtracts);
        self.number(Costly::Sum, [larger, &self.d.concat(subtracts, smaller)], sum)
    }

    fn exact_product(&self, a: &D::Word, b: &D::Word) -> Scientific<D::Word> {
        let (d, [x, y]) = (self.d, [a, b].map(|factor| self.normalized(factor)));
        let [a, b] = [&x, &y].map(|x| d.extend(&x.digits, 2 * self.precision(), false));
        self.normalize(
            Scientific {
                exponent: d.add(&d.add(&x.exponent, &y.exponent), &self.exponent(1)),
                digits: d.mul(&a, &b),
            },
            1,
        )
    }

    pub(super) fn product(&self, a: &D::Word, b: &D::Word) -> D::Word {
        let by_power = [[a, b], [b, a]]
            .into_iter()
            .find_map(|[x, factor]| Some(self.scaled(x, self.logarithm(factor)?)));
        by_power.unwrap_or_else(|| {
            self.number(
                Costly::Product,
                self.ordered(a, b).each_ref(),
                self.rounded(&self.exact_product(a, b)),
            )
        })
    }

    /// `a * b ± c`; whether the product is the larger; and whether the two cancel.
    pub(super) fn fused(
        &self,
        [a, b, c]: [&D::Word; 3],
        subtracts: &D::Word,
    ) -> (D::Word, D::Word, D::Word) {
        let (d, x, y) = (self.d, self.exact_product(a, b), self.normalized(c));
        let y = Scientific { digits: self.padded(&y.digits, self.precision()), ..y };
        let is_level = d.eq(&x.exponent, &y.exponent);
        let is_larger =
            d.choose(&is_level, &d.ult(&y.digits, &x.digits), &d.slt(&y.exponent, &x.exponent));
        let cancels = d.all([subtracts.clone(), is_level, d.eq(&x.digits, &y.digits)]);
        let [larger, smaller] = [[&x, &y], [&y, &x]].map(|[then, other]| Scientific {
            exponent: d.choose(&is_larger, &then.exponent, &other.exponent),
            digits: d.choose(&is_larger, &then.digits, &other.digits),
        });
        let magnitude =
            d.choose(&cancels, &self.power(0), &self.rounded_sum(&larger, &smaller, subtracts));
        let ([low, high], width) = (self.ordered(a, b), d.width(c));
        let all = d.concat(&d.concat(&cancels, &is_larger), &magnitude);
        let all =
            self.summarized(Costly::Fused, [&d.concat(&high, &low), &d.concat(subtracts, c)], all);
        (
            self.at_most_infinite(&d.extract(&all, 0, width)),
            d.extract(&all, width, 1),
            d.extract(&all, width + 1, 1),
        )
    }

    pub(super) fn quotient(&self, a: &D::Word, b: &D::Word) -> D::Word {
        let (d, precision) = (self.d, self.precision());
        if let Some(power) = self.logarithm(b) {
            return self.scaled(a, -power);
        }
        let [x, y] = [a, b].map(|operand| self.normalized(operand));
        let (dividend, divisor) =
            (self.padded(&x.digits, precision + 2), d.extend(&y.digits, 2 * precision + 2, false));
        let digits = d.concat(
            &d.extract(&d.udiv(&dividend, &divisor), 0, precision + 3),
            &d.is_nonzero(&d.urem(&dividend, &divisor)),
        );
        let exact = self.rounded(
            &self.normalize(Scientific { exponent: d.sub(&x.exponent, &y.exponent), digits }, 1),
        );
        d.choose(
            &d.eq(a, b),
            &self.power(self.layout.bias()),
            &self.number(Costly::Quotient, [a, b], exact),
        )
    }

    /// `a` is at least `b`. The power of two between them is reduced by repeated squaring.
    pub(super) fn rest(&self, a: &D::Word, b: &D::Word) -> D::Word {
        let (d, precision, [x, y]) =
            (self.d, self.precision(), [a, b].map(|operand| self.normalized(operand)));
        let [dividend, divisor] = [&x, &y].map(|x| d.extend(&x.digits, 2 * precision + 1, false));
        let distance = d.sub(&x.exponent, &y.exponent);
        let square = |power: D::Word, bit: u32| {
            let doubling = d.extend(&d.extract(&distance, bit, 1), 2 * precision + 1, false);
            d.urem(&d.shl(&d.mul(&power, &power), &doubling), &divisor)
        };
        let power = (0..=self.layout.exponent).rev().fold(d.like(&divisor, 1), square);
        let digits = d.extract(&d.urem(&d.mul(&dividend, &power), &divisor), 0, precision);
        let rest = d.choose(
            &d.is_zero(&digits),
            &self.power(0),
            &self.rounded(&self.normalize(Scientific { digits: digits.clone(), ..y }, precision)),
        );
        self.number(Costly::Rest, [a, b], rest)
    }

    /// Digit by digit.
    pub(super) fn root(&self, magnitude: &D::Word) -> D::Word {
        let (d, count, x) = (self.d, self.precision() + 2, self.normalized(magnitude));
        let square = d.extend(&self.padded(&x.digits, count + 1), 2 * count, false);
        let (mut rest, mut root) = (
            d.shl(&square, &d.extend(&d.extract(&x.exponent, 0, 1), 2 * count, false)),
            d.like(&square, 0),
        );
        for digit in (0..count).rev() {
            let bit = d.constant(Bits::power_of_two(2 * count, 2 * digit));
            let (trial, halved) = (d.or(&root, &bit), d.lshr(&root, &d.like(&root, 1)));
            let fits = d.ule(&trial, &rest);
            (rest, root) = (
                d.choose(&fits, &d.sub(&rest, &trial), &rest),
                d.choose(&fits, &d.or(&halved, &bit), &halved),
            );
        }
        let digits = d.concat(&d.extract(&root, 0, count), &d.is_nonzero(&rest));
        let rounded =
            self.rounded(&Scientific { exponent: d.ashr(&x.exponent, &self.exponent(1)), digits });
        let rounded = self.number(Costly::Root, [magnitude; 2], rounded);
        // For a solver again: no root overflows or vanishes.
        d.choose(
            &d.or(&d.is_zero(&rounded), &d.eq(&rounded, &self.power(-1))),
            &self.power(1),
            &rounded,
        )
    }

    /// For any number.
    pub(super) fn integral(&self, x: &Float<D::Word>, rounding: Rounding) -> D::Word {
        let (d, layout, magnitude) = (self.d, self.layout, &x.magnitude);
        let (one, field) = (
            self.power(layout.bias()),
            d.lshr(magnitude, &d.like(magnitude, layout.fraction.into())),
        );
        let (is_small, first_whole) =
            (d.ult(magnitude, &one), layout.bias() + i64::from(layout.fraction));
        let unit = d.shl(&d.like(magnitude, 1), &d.sub(&d.like(magnitude, first_whole), &field));
        let half =
            d.choose(&is_small, &self.power(layout.bias() - 1), &d.lshr(&unit, &d.like(&unit, 1)));
        let rest =
            d.choose(&is_small, magnitude, &d.and(magnitude, &d.sub(&unit, &d.like(&unit, 1))));
        let (whole, unit) = (d.xor(magnitude, &rest), d.choose(&is_small, &one, &unit));
        let goes_up = match rounding {
            Rounding::Down => d.and(&x.sign, &d.is_nonzero(&rest)),
            Rounding::Up => d.and_not(&d.is_nonzero(&rest), &x.sign),
            Rounding::TowardZero => d.bool(false),
            Rounding::NearestAway => d.ule(&half, &rest),
            Rounding::NearestEven => d.or(
                &d.ult(&half, &rest),
                &d.and(&d.eq(&half, &rest), &d.is_nonzero(&d.and(&whole, &unit))),
            ),
        };
        d.choose(
            &d.ult(magnitude, &self.power(first_whole)),
            &d.choose(&goes_up, &d.add(&whole, &unit), &whole),
            magnitude,
        )
    }

    pub(super) fn rounded_integer(&self, size: &D::Word) -> D::Word {
        let width = self.d.width(size);
        let exact =
            Scientific { exponent: self.exponent(i64::from(width) - 1), digits: size.clone() };
        self.number(
            Costly::OfInteger(width),
            [size; 2],
            self.rounded(&self.normalize(exact, width)),
        )
    }

    /// Of a magnitude in the format `from`.
    pub(super) fn converted(&self, from: &Self, magnitude: &D::Word) -> D::Word {
        let (d, own, other) = (self.d, self.layout, from.layout);
        let x = from.normalized(magnitude);
        match own.fraction.checked_sub(other.fraction) {
            Some(more) if own.exponent == other.exponent => self.padded(magnitude, more),
            // Each is a normal number here.
            Some(more) if own.bias() >= other.bias() + i64::from(other.fraction) => {
                let field =
                    d.extract(&d.add(&x.exponent, &self.exponent(own.bias())), 0, own.exponent);
                self.padded(&d.concat(&field, &d.extract(&x.digits, 0, other.fraction)), more)
            }
            _ => self.number(Costly::Narrowed(other.fraction), [magnitude; 2], self.rounded(&x)),
        }
    }

    /// For any magnitude: its whole part, and whether that has at most `width` bits.
    pub(super) fn truncated(&self, magnitude: &D::Word, width: u32) -> [D::Word; 2] {
        let (d, x, wide) =
            (self.d, self.unpacked(magnitude), width + self.layout.fraction.max(EXPONENT_BITS));
        let shifted = d.shl(&d.extend(&x.digits, wide, false), &d.extend(&x.exponent, wide, false));
        let size = d.choose(
            &d.is_negative(&x.exponent),
            &d.number(width, 0),
            &d.extract(&shifted, self.layout.fraction, width),
        );
        [
            size,
            d.and(
                &d.ult(magnitude, &self.power(-1)),
                &d.slt(&x.exponent, &self.exponent(width.into())),
            ),
        ]
    }
}
