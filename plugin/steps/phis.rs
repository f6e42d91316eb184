//! Phis that have only one input or a twin, and phis that only phis use.

use pebble_analysis::is_defined;
use pebble_llvm::Opcode::LLVMPHI;
use pebble_llvm::{Instruction, Ir, Value};
use rustc_hash::FxHashSet;

/// An identical one nearby. A rule puts a new phi anywhere among the others.
pub fn twin(phi: Instruction<'_>) -> Option<Value<'_>> {
    phi.identical_phi_within(super::WINDOW).map(|twin| *twin)
}

/// The one input that is not the phi itself, `undef` or poison, if it may stand for the phi.
pub fn only_input<'m>(ir: &Ir<'m>, phi: Instruction<'m>) -> Option<Value<'m>> {
    let (mut only, mut open) = (None, None);
    for input in phi.operands().filter(|input| *input != *phi) {
        match input.as_constant().filter(|constant| constant.is_undef()) {
            Some(constant) => open = open.filter(|_| constant.is_poison()).or(Some(constant)),
            None if *only.get_or_insert(input) != input => return None,
            None => {}
        }
    }
    let Some(only) = only else { return open.map(|constant| *constant) };
    let Some(open) = open else { return Some(only) };
    let is_there = only.as_instruction().is_none_or(|definition| {
        let blocks = definition.block().zip(phi.block());
        blocks.is_some_and(|(above, below)| {
            above != below && above.terminator() != Some(definition) && ir.dominates(above, below)
        })
    });
    (is_there && (open.is_poison() || is_defined(ir, only, true))).then_some(only)
}

/// Those of `phis` that reach no other instruction.
pub fn unused<'m>(phis: &[Instruction<'m>]) -> impl Iterator<Item = Instruction<'m>> {
    let has_only_phis = |phi: &Instruction<'m>| phi.users().all(|user| user.opcode() == LLVMPHI);
    let doubtful: Vec<_> = phis.iter().copied().filter(has_only_phis).collect();
    let mut dead: FxHashSet<_> = doubtful.iter().copied().collect();
    let mut live: Vec<_> = doubtful
        .iter()
        .copied()
        .filter(|phi| phi.users().any(|user| !dead.contains(&user)))
        .collect();
    while let Some(phi) = live.pop() {
        if dead.remove(&phi) {
            live.extend(
                phi.operands()
                    .filter_map(Value::as_instruction)
                    .filter(|input| dead.contains(input)),
            );
        }
    }
    doubtful.into_iter().filter(move |phi| dead.contains(phi))
}
