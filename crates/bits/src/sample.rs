//! Test values: the ones at which integer code tends to break, and random ones that resemble them.

use fastrand::Rng;

use crate::float::Layout;
use crate::{Binary, Bits};

/// The values around zero, the limits and the width, smallest first and without repeats.
pub fn edge_values(width: u32) -> Vec<Bits> {
    let one = Bits::new(width, 1);
    let (min, max) = (Bits::signed_min(width), Bits::signed_max(width));
    let small = [0, 1, -1, 2, -2, 3, i64::from(width) - 1, width.into()];
    let large = [min.binary(Binary::Add, &one), max.binary(Binary::Sub, &one), min, max];
    let values = small.into_iter().map(|value| Bits::signed(width, value)).chain(large);
    itertools::Itertools::unique(values).collect()
}

/// A value that is as often small, a mask or near a power of two as it is uniform.
pub fn random_value(rng: &mut Rng, width: u32) -> Bits {
    let uniform = |rng: &mut Rng| match width {
        ..=64 => Bits::new(width, rng.u64(..)),
        _ => Bits::from_words(
            width,
            &(0..width.div_ceil(64)).map(|_| rng.u64(..)).collect::<Vec<_>>(),
        ),
    };
    let position = rng.u32(..width);
    let nudge = Bits::signed(width, rng.i64(-1..=1));
    match rng.u8(..8) {
        0 => Bits::signed(width, rng.i64(-4..=4)),
        1 => Bits::new(width, position.into()),
        2 => Bits::power_of_two(width, position).binary(Binary::Add, &nudge),
        3 => Bits::power_of_two(width, position).neg().binary(Binary::Add, &nudge),
        4 => uniform(rng).binary(Binary::AShr, &Bits::new(width, position.into())),
        5 if rng.bool() => Bits::signed_min(width).binary(Binary::Add, &nudge),
        5 => uniform(rng).binary(Binary::Shl, &Bits::new(width, position.into())),
        _ => uniform(rng),
    }
}

/// As often a zero, an infinity, a NaN or a limit as a small number or one with many digits.
pub fn random_float(rng: &mut Rng, layout: Layout) -> Bits {
    let (bias, digits) = (layout.bias(), i64::from(layout.fraction));
    let field = match rng.u8(..8) {
        0 | 1 => -1,
        2 => 0,
        3 => rng.choice([1, 2, 2 * bias, bias + digits, bias - digits]).unwrap_or(bias),
        4 => rng.i64(0..=2 * bias),
        _ => bias + rng.i64(-2..=3),
    };
    let fraction = match rng.u8(..6) {
        0..3 => Bits::zero(layout.fraction),
        3 => Bits::new(2, rng.u64(1..4)).concat(&Bits::zero(layout.fraction - 2)),
        _ => random_value(rng, layout.fraction),
    };
    Bits::bool(rng.bool()).concat(&Bits::signed(layout.exponent, field)).concat(&fraction)
}
