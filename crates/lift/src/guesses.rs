//! What the analyses say of a phi, as guesses for a proof by induction.

use pebble_analysis::{Facts, Interval};
use pebble_bits::{Binary, Concrete};
use pebble_ir::Guess;
use pebble_llvm::{Ir, Value};

pub fn guesses<'m>(facts: &mut Facts<Value<'m>>, ir: &Ir<'m>, phi: Value<'m>) -> Vec<Guess> {
    let seen = phi.seen();
    let Some(known) = facts.bounds(ir, &seen) else { return Vec::new() };
    let mask = known.zeros.binary(Binary::Or, &known.ones);
    let mut guesses =
        Vec::from_iter((!mask.is_zero()).then(|| Guess::Bits { mask, value: known.ones.clone() }));
    for is_signed in [false, true] {
        let range = known.range(is_signed);
        if *range != Interval::full(&Concrete, is_signed, seen.width()) {
            guesses.push(Guess::Range {
                is_signed,
                min: range.min.clone(),
                max: range.max.clone(),
            });
        }
    }
    guesses
}
