//! Gives the target's calls the promises of the source's. This is trusted.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::{Function, Instruction, Kind, Touches};

/// A call of the target has to be one of the source, so its callee keeps what all those promise.
pub fn with_promises_of<'f>(source: &Function, target: &'f Function) -> Cow<'f, Function> {
    let key = |instruction: &Instruction| match &instruction.kind {
        Kind::Call(call) if call.callee.is_operand() && !call.is_speculatable => Some((
            call.signature.clone(),
            instruction.operands.len(),
            instruction.operands.last()?.as_global().cloned(),
        )),
        _ => None,
    };
    let calls = source
        .instructions
        .iter()
        .filter_map(|instruction| Some((key(instruction)?, instruction)))
        .into_group_map();
    let weakest = calls.into_iter().map(|(key, calls)| {
        (key, calls[1..].iter().fold(calls[0].clone(), |all, next| combined(all, next, false)))
    });
    let (weakest, mut promised): (rustc_hash::FxHashMap<_, _>, _) =
        (weakest.collect(), Cow::Borrowed(target));
    for (index, instruction) in target.instructions.iter().enumerate() {
        let stronger = key(instruction)
            .and_then(|key| weakest.get(&key))
            .map(|all| combined(instruction.clone(), all, true));
        if let Some(stronger) = stronger.filter(|stronger| stronger != instruction) {
            promised.to_mut().instructions[index] = stronger;
        }
    }
    promised
}

/// The call, with the promises about memory that either of the two makes, or that both do.
fn combined(mut own: Instruction, other: &Instruction, takes_either: bool) -> Instruction {
    let promise = |a: bool, b: bool| if takes_either { a || b } else { a && b };
    let denied = |a: Touches, b: Touches| if takes_either { a | b } else { a & b };
    if let (Kind::Call(call), Kind::Call(other)) = (&mut own.kind, &other.kind) {
        let (promises, other) = (&mut Arc::make_mut(call).promises, other.promises);
        promises.no_free = promise(promises.no_free, other.no_free);
        promises.effects.arguments = !denied(!promises.effects.arguments, !other.effects.arguments);
        promises.effects.inaccessible =
            !denied(!promises.effects.inaccessible, !other.effects.inaccessible);
        promises.effects.other = !denied(!promises.effects.other, !other.effects.other);
    }
    for (own, other) in own.operand_constraints.iter_mut().zip(&other.operand_constraints) {
        own.denied = denied(own.denied, other.denied);
        own.hides_address = promise(own.hides_address, other.hides_address);
        own.hides_provenance = promise(own.hides_provenance, other.hides_provenance);
        own.returned = promise(own.returned, other.returned);
    }
    own
}
