//! What the analyses say of a phi, as guesses for a proof by induction.

use pebble_analysis::{Asked, Fact, Facts};
use pebble_bits::{Binary, Bits};
use pebble_ir::Guess;
use pebble_llvm::{Ir, Value};

pub fn guesses<'m>(facts: &mut Facts<Value<'m>>, ir: &Ir<'m>, phi: Value<'m>) -> Vec<Guess> {
    let seen = phi.seen();
    let Some(known) = facts.bounds(ir, &seen) else { return Vec::new() };
    let mask: Bits = known.zeros.binary(Binary::Or, &known.ones);
    let sign_bits = known.signed.min.sign_bits().min(known.signed.max.sign_bits());
    let is_never_poison = facts.is_known(ir, phi, Fact::NoUndef, [&Asked::Value(seen); 2]);
    let all = [
        (!mask.is_zero(), Guess::Bits { mask, value: known.ones }),
        (sign_bits > 1, Guess::SignBits(sign_bits)),
        (!known.unsigned.min.is_zero(), Guess::NonZero),
        (is_never_poison, Guess::NeverPoison),
    ];
    all.into_iter().filter_map(|(is_found, guess)| is_found.then_some(guess)).collect()
}
