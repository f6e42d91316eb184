//! What a callee's accesses do not overlap once it is in place: by its own scopes, by those of the call, and by its
//! `noalias` parameters. This is trusted.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_ir::{Capture, Function, Instruction, Kind, Op, Operand, Scope, Scopes};

use crate::inferred::captures;

/// The pointers through which it touches memory, and whether it may touch other memory besides.
fn pointers<'f>(
    function: &Function,
    instruction: &'f Instruction,
) -> Option<(Vec<&'f Operand>, bool)> {
    let all = &instruction.operands[..];
    let (operands, reaches_more) = match &instruction.kind {
        Kind::Store(_) => (&all[1..], false),
        Kind::Free | Kind::LifetimeStart | Kind::LifetimeEnd => (all, false),
        Kind::Call(call) if instruction.scopes.declared.is_none() => (
            &all[..all.len() - usize::from(call.callee.is_operand())],
            !call.promises.effects.other.is_empty(),
        ),
        kind => (kind.access().map(|_| all)?, false),
    };
    let has_pointers = |own: &&Operand| {
        function
            .type_of(own)
            .scalars()
            .iter()
            .any(|ty| ty.space().is_some() || matches!(ty, pebble_ir::Type::Opaque(_)))
    };
    Some((operands.iter().filter(has_pointers).collect(), reaches_more))
}

/// What the pointers are made from by offsets and choices.
fn roots<'f>(function: &'f Function, mut pending: Vec<&'f Operand>) -> Vec<&'f Operand> {
    let (mut seen, mut roots) = (BTreeSet::new(), Vec::new());
    while let Some(operand) = pending.pop() {
        let maker = operand.as_instruction().map(|index| (index, &function.instructions[index]));
        match maker.map(|(index, own)| (index, &own.kind, &own.operands[..])) {
            Some((index, ..)) if !seen.insert(index) => {}
            Some((_, Kind::Address(..) | Kind::Same | Kind::MaskPointer, [base, ..])) => {
                pending.push(base)
            }
            Some((_, Kind::Phi(_), inputs) | (_, Kind::Op(Op::Select, _), [_, inputs @ ..])) => {
                pending.extend(inputs)
            }
            _ => roots.extend((!operand.is_null()).then_some(operand)),
        }
    }
    roots
}

/// For each instruction, whether a copy of the parameter may be out by the time that it runs.
fn is_out(function: &Function, parameter: usize, is_derived: &[bool]) -> Vec<bool> {
    let (captures, mut is_out) =
        (captures::by_instruction(function, parameter, is_derived), vec![false; is_derived.len()]);
    let (mut pending, mut seen) = (vec![(0, false)], BTreeSet::new());
    while let Some((block, mut out)) = pending.pop() {
        if seen.insert((block, out)) {
            for index in function.blocks[block].instructions.clone() {
                is_out[index] |= out;
                out |= !captures[index].is_disjoint(Capture::RightToRead | Capture::RightToWrite);
            }
            pending.extend(
                function.blocks[block].exit.successors().into_iter().map(|next| (next, out)),
            );
        }
    }
    is_out
}

/// The scopes to declare first, and those of each instruction. The numbers from `first` on are free.
pub fn in_place(callee: &Function, call: &Instruction, first: u32) -> (Vec<Scope>, Vec<Scopes>) {
    // One that is not declared lasts as long as the call, which nothing would show.
    let declared: BTreeSet<Scope> =
        callee.instructions.iter().filter_map(|own| own.scopes.declared).collect();
    let unshared = (0..callee.parameters.len()).filter(|index| {
        call.operand_constraints[*index].noalias
            && matches!(callee.parameters[*index].ty, pebble_ir::Type::Pointer(_))
    });
    let parameters = unshared
        .zip(first + 1..)
        .map(|(index, number)| {
            let is_derived = captures::derived(callee, index);
            (index, Scope { domain: first, number }, is_out(callee, index, &is_derived), is_derived)
        })
        .collect_vec();
    let offset = first + 1 + parameters.len() as u32;
    let scopes_of = |(index, instruction): (usize, &Instruction)| {
        let mut own = (*instruction.scopes).clone();
        let unfit = own.inside.difference(&declared).map(|scope| scope.domain).collect_vec();
        own.inside.retain(|scope| !unfit.contains(&scope.domain));
        let mut own =
            own.map(|scope| Scope { domain: scope.domain + offset, number: scope.number + offset });
        let Some((pointers, reaches_more)) = pointers(callee, instruction) else { return own };
        own.inside.extend(&call.scopes.inside);
        own.outside.extend(&call.scopes.outside);
        let roots = roots(callee, pointers.clone());
        let is_named = |root: &&Operand| {
            root.as_instruction()
                .is_none_or(|maker| matches!(callee.instructions[maker].kind, Kind::Allocate(_)))
        };
        let may_find_copy = reaches_more || !roots.iter().all(is_named);
        for (parameter, scope, is_out, is_derived) in &parameters {
            let is_based =
                pointers.iter().any(|pointer| captures::is_based(pointer, *parameter, is_derived));
            own.outside.extend((!(is_based || may_find_copy && is_out[index])).then_some(scope));
        }
        let has_hidden_effects = matches!(&instruction.kind, Kind::Call(call) if !call.promises.effects.inaccessible.is_empty())
            || instruction.kind == Kind::Free;
        let scope_of = |root: &&Operand| {
            Some(
                parameters
                    .iter()
                    .find(|(parameter, ..)| **root == Operand::Parameter(*parameter))?
                    .1,
            )
        };
        own.inside.extend(
            roots
                .iter()
                .map(scope_of)
                .collect::<Option<Vec<_>>>()
                .filter(|_| !reaches_more && !has_hidden_effects)
                .into_iter()
                .flatten(),
        );
        own
    };
    let all = callee.instructions.iter().enumerate().map(scopes_of).collect();
    (parameters.into_iter().map(|(_, scope, ..)| scope).collect(), all)
}
