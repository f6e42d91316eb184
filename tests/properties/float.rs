//! Floating point, against `rustc_apfloat` and against this processor.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::float::{Float as Number, Floats, Rounding};
use pebble_bits::sample::{random_float, random_value};
use pebble_bits::{Bits, Concrete, Domain, Graph};
use pebble_interp::float::text;
use pebble_ir::Format;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::support::scaled;

const ROUNDINGS: [(Rounding, Round); 5] = [
    (Rounding::Down, Round::TowardNegative),
    (Rounding::Up, Round::TowardPositive),
    (Rounding::TowardZero, Round::TowardZero),
    (Rounding::NearestEven, Round::NearestTiesToEven),
    (Rounding::NearestAway, Round::NearestTiesToAway),
];

fn floats(format: Format) -> Floats<'static, Concrete> {
    Floats { d: &Concrete, layout: format.layout().unwrap() }
}

fn raw(bits: &Bits) -> u128 {
    bits.to_unsigned().try_into().unwrap()
}

/// `None` for any NaN.
fn ours(f: &Floats<'_, Concrete>, x: Number<Bits>) -> Option<u128> {
    f.is_nan(&x).is_zero().then(|| raw(&f.join(&x)))
}

fn theirs<F: Float>(x: F) -> Option<u128> {
    (!x.is_nan()).then(|| x.to_bits())
}

fn check_conversion<F: FloatConvert<T>, T: Float>(from: Format, to: Format, bits: &Bits) {
    let (f, t) = (floats(from), floats(to));
    let expected: T = F::from_bits(raw(bits)).convert(&mut false).value;
    assert_eq!(ours(&t, t.convert(&f, &f.split(bits))), theirs(expected), "{bits:?} to {to:?}");
}

fn check_unary<
    F: FloatConvert<Half> + FloatConvert<BFloat> + FloatConvert<Single> + FloatConvert<Quad>,
>(
    format: Format,
    bits: &Bits,
) {
    let (f, a) = (floats(format), F::from_bits(raw(bits)));
    let x = f.split(bits);
    for (own, other) in ROUNDINGS {
        assert_eq!(
            ours(&f, f.to_integral(&x, own)),
            theirs(a.round_to_integral(other).value),
            "{own:?} {a}"
        );
    }
    for width in [1, 7, 32, 100] {
        let expected = [a.to_u128(width).map(|value| value as i128), a.to_i128(width)];
        for (is_signed, expected) in [false, true].into_iter().zip(expected) {
            let [value, fits] = f.to_integer(&x, width as u32, is_signed);
            let expected = (!expected.status.contains(Status::INVALID_OP))
                .then(|| Bits::from_integer(width as u32, expected.value.into()));
            assert_eq!(
                fits.is_one().then_some(value),
                expected,
                "{a} to i{width}, signed: {is_signed}"
            );
        }
    }
    let step = [a.is_infinite(), a.is_normal(), a.is_denormal(), a.is_zero()]
        .iter()
        .position(|is_it| *is_it);
    let class = step.map_or(usize::from(!a.is_signaling()), |step| {
        if a.is_negative() { 2 + step } else { 9 - step }
    });
    assert_eq!(
        (0..10).filter(|bit| f.is_in_class(&x, &Bits::new(10, 1 << bit)).is_one()).collect_vec(),
        [class],
        "{a}"
    );
    check_conversion::<F, Half>(format, Format::Half, bits);
    check_conversion::<F, BFloat>(format, Format::BFloat, bits);
    check_conversion::<F, Single>(format, Format::Single, bits);
    check_conversion::<F, Quad>(format, Format::Quad, bits);
}

fn check_format<
    F: FloatConvert<Half> + FloatConvert<BFloat> + FloatConvert<Single> + FloatConvert<Quad>,
>(
    format: Format,
) {
    let (f, mut rng) = (floats(format), Rng::with_seed(14));
    for round in 0..scaled(3000) {
        let bits = [0; 3].map(|_| random_float(&mut rng, f.layout));
        let ([x, y, z], [a, b, c]) = (
            bits.each_ref().map(|bits| f.split(bits)),
            bits.each_ref().map(|bits| F::from_bits(raw(bits))),
        );
        let found = [
            f.add(&x, &y),
            f.add(&x, &x),
            f.multiply(&x, &y),
            f.divide(&x, &y),
            f.remainder(&x, &y),
            f.multiply_add(&x, &y, &z),
        ];
        let expected = [a + b, a + a, a * b, a / b, a.c_fmod(b), a.mul_add(b, c)];
        assert_eq!(
            found.map(|x| ours(&f, x)),
            expected.map(|result| theirs(result.value)),
            "{format:?}: {a}, {b}, {c}"
        );
        // What is left of a product after rounding shows every digit.
        let rounded =
            f.split(&Bits::from_integer(format.bits(), (-(a * b).value).to_bits().into()));
        assert_eq!(
            ours(&f, f.multiply_add(&x, &y, &rounded)),
            theirs(a.mul_add(b, -(a * b).value).value),
            "{a}, {b}"
        );
        let relations = [a == b, a > b, a < b, a.partial_cmp(&b).is_none()];
        assert_eq!(
            [1, 2, 4, 8].map(|relation| f.compare(relation, &x, &y).is_one()),
            relations,
            "{a}, {b}"
        );
        let integer = random_value(&mut rng, [1, 8, 32, 64, 127][round as usize % 5]);
        let expected =
            [F::from_u128(raw(&integer)), F::from_i128(integer.to_signed().try_into().unwrap())];
        assert_eq!(
            [false, true].map(|is_signed| ours(&f, f.of_integer(&integer, is_signed))),
            expected.map(|result| theirs(result.value)),
            "{integer:?}"
        );
        check_unary::<F>(format, &bits[0]);
        if round % 16 == 0 {
            assert_eq!(
                text::read(format, &text::written(format, &bits[0])).as_ref(),
                Some(&bits[0])
            );
        }
    }
}

#[test]
fn every_format_agrees_with_apfloat() {
    check_format::<Half>(Format::Half);
    check_format::<BFloat>(Format::BFloat);
    check_format::<Single>(Format::Single);
    check_format::<Double>(Format::Double);
    check_format::<Quad>(Format::Quad);
}

#[test]
fn every_half_agrees_with_apfloat_and_the_processor() {
    let f = floats(Format::Half);
    for value in 0..1 << 16 {
        let (bits, wide): (_, Double) =
            (Bits::new(16, value), Half::from_bits(value.into()).convert(&mut false).value);
        check_unary::<Half>(Format::Half, &bits);
        // A double has so many digits that to round twice does no harm.
        let narrowed = |operation: fn(f64) -> f64| -> Half {
            Double::from_bits(operation(f64::from_bits(wide.to_bits() as u64)).to_bits().into())
                .convert(&mut false)
                .value
        };
        let x = f.split(&bits);
        assert_eq!(ours(&f, f.square_root(&x)), theirs(narrowed(f64::sqrt)), "{wide}");
        for ((rounding, _), operation) in ROUNDINGS.into_iter().zip([
            f64::floor,
            f64::ceil,
            f64::trunc,
            f64::round_ties_even,
            f64::round,
        ]) {
            assert_eq!(
                ours(&f, f.to_integral(&x, rounding)),
                theirs(narrowed(operation)),
                "{wide}"
            );
        }
    }
}

/// On terms no operand is known, so none of the shortcuts for constants is taken.
#[test]
fn the_terms_of_doubles_agree_with_the_processor() {
    let (g, mut rng, layout) =
        (Graph::default(), Rng::with_seed(15), Format::Double.layout().unwrap());
    let (f, variables) = (Floats { d: &g, layout }, [0; 3].map(|_| g.variable(64)));
    let [x, y, z] = variables.map(|variable| f.split(&variable));
    let results = [
        f.add(&x, &y),
        f.multiply(&x, &y),
        f.divide(&x, &y),
        f.remainder(&x, &y),
        f.multiply_add(&x, &y, &z),
        f.square_root(&x),
    ]
    .map(|result| f.join(&result));
    assert!(results.iter().all(|result| g.known(result).is_none()));
    for _ in 0..scaled(3000) {
        let bits = [0; 3].map(|_| random_float(&mut rng, layout));
        let [a, b, c] = bits.each_ref().map(|bits| f64::from_bits(bits.low_word()));
        let values = g.evaluate(&results, &variables.into_iter().zip(bits).collect());
        let number = |x: f64| (!x.is_nan()).then_some(x.to_bits());
        let found = results.map(|result| number(f64::from_bits(values[&result].low_word())));
        assert_eq!(
            found,
            [a + b, a * b, a / b, a % b, a.mul_add(b, c), a.sqrt()].map(number),
            "{a:e}, {b:e}, {c:e}"
        );
    }
}
