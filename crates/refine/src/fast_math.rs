//! The fast-math flags that have no model. Each operation is taken as it is written, so they stand in the way of
//! a refutation if the source has one, and of a proof if the target has one in a new place.

use itertools::Itertools;
use pebble_ir::{
    Call, Constant, Content, Effects, Exit, Flag, Flags, FloatOp, Function, Instruction, Kind,
    Operand, Promises, Touch,
};

use crate::align::Alignment;
use crate::verdict::Open;

fn is_rewritable(instruction: &Instruction) -> bool {
    instruction.float().is_some_and(|float| float.op.is_rewritable())
}

fn unmodelled_flags(instruction: &Instruction) -> Flags {
    match instruction.float().filter(|_| is_rewritable(instruction)) {
        Some(float) => float.flags & Flag::REWRITING,
        None => instruction.unmodelled_flags,
    }
}

pub fn bar_to_refutation(source: &Function) -> Option<Open> {
    let flags: Flags = source.instructions.iter().map(unmodelled_flags).collect();
    if !flags.is_empty() {
        let names = flags.iter().map(|flag| format!("`{flag}`")).join(", ");
        return Some(Open::NoModel(format!("the rewrites that {names} may allow")));
    }
    // The LangRef lets it go where only arithmetic sees it, though that may pass on a signaling NaN.
    let is_seen = |index: usize| {
        let own = Operand::Instruction(index);
        let mut others = source.instructions.iter().filter(|user| !is_rewritable(user));
        others.any(|user| user.operands.contains(&own))
            || source.blocks.iter().any(|block| block.exit.operand() == Some(&own))
    };
    let canonicalizes =
        |own: &Instruction| own.float().is_some_and(|float| float.op == FloatOp::Canonicalize);
    let mut all = source.instructions.iter().positions(canonicalizes);
    (!all.all(is_seen)).then(|| Open::NoModel("the removal of `llvm.canonicalize`".to_owned()))
}

/// The target may have such a flag where all operations had it. Otherwise the same instruction must have had it,
/// with the same users: a strict operation may not give way to a loose one that computes the same.
pub fn bar_to_proof(source: &Function, target: &Function) -> Option<String> {
    let rewritable = source.instructions.iter().filter(|old| is_rewritable(old));
    let common = rewritable.map(unmodelled_flags).reduce(|a, b| a & b).unwrap_or_default();
    let own_flags = |new: &Instruction| match is_rewritable(new) {
        true => unmodelled_flags(new) - common,
        false => unmodelled_flags(new),
    };
    target.instructions.iter().find(|new| !own_flags(new).is_empty())?;
    let alignment = Alignment::new([source, target]);
    let twin = |index: usize| source.instructions.get(alignment.source_of(index)?);
    let added = target.instructions.iter().enumerate().find_map(|(index, new)| {
        let op = |own: &Instruction| own.float().map(|float| float.op);
        let had = twin(index).filter(|old| op(old) == op(new)).map(unmodelled_flags);
        let flag = (own_flags(new) - had.unwrap_or_default()).iter().next()?;
        Some(format!("the new `{flag}` on {}", new.name))
    });
    let of_instructions = target.instructions.iter().enumerate().flat_map(|(index, user)| {
        user.operands
            .iter()
            .enumerate()
            .map(move |(place, new)| (new, twin(index).and_then(|old| old.operands.get(place))))
    });
    let of_exits = target.blocks.iter().enumerate().filter_map(|(index, block)| {
        let old = source.blocks.get(index).filter(|_| source.blocks.len() == target.blocks.len());
        Some((block.exit.operand()?, old.and_then(|old| old.exit.operand())))
    });
    let newly_used = |(new, old): (&Operand, Option<&Operand>)| {
        let (index, old) = (new.as_instruction()?, old.and_then(Operand::as_instruction));
        let flag = own_flags(&target.instructions[index]).iter().next()?;
        (old != alignment.source_of(index)).then(|| {
            format!("a new use of {}, which has `{flag}`", target.instructions[index].name)
        })
    };
    added.or_else(|| of_instructions.chain(of_exits).find_map(newly_used))
}

/// Whether poison in the results at `indices` could be undefined behavior, were nothing `noundef`.
fn may_trap_on(function: &Function, indices: &[usize]) -> bool {
    let (users, all) = (function.users(), &function.instructions);
    let (mut pending, mut seen) = (indices.to_vec(), vec![false; all.len()]);
    while let Some(site) = pending.pop() {
        let Some(own) = all.get(site) else {
            if matches!(function.exit_at(site), Some(Exit::Return(_))) {
                continue;
            }
            return true;
        };
        if std::mem::replace(&mut seen[site], true) {
            continue;
        }
        match &own.kind {
            _ if own.ty.scalars().iter().any(|ty| ty.space().is_some())
                && !matches!(own.kind, Kind::Call(_)) =>
            {
                return true;
            }
            Kind::Op(op, _) if op.is_division() => return true,
            // A callee's result does not depend on it, in the model.
            Kind::Call(call) if call.promises.effects.any().contains(Touch::Write) => continue,
            Kind::Store(_) => pending
                .extend(all.iter().positions(|own| {
                    matches!(own.kind, Kind::Load(_) | Kind::CompareBytes { .. })
                })),
            Kind::Assume | Kind::Copy { .. } | Kind::Fill(_) => return true,
            _ => {}
        }
        pending.extend(&users[site]);
    }
    false
}

/// With the operations at `indices` as poison, or else as unknown functions of their operands.
fn marked(function: &Function, indices: &[usize], as_poison: bool) -> Function {
    let mut function = function.clone();
    for index in indices {
        let own = &mut function.instructions[*index];
        let Some(float) = own.float() else { continue };
        let (kind, operands) = if as_poison {
            (
                Kind::Same,
                vec![Operand::Constant(
                    Constant { ty: own.ty.clone(), content: Content::Poison }.into(),
                )],
            )
        } else {
            let promises = Promises {
                effects: Effects::NONE,
                no_unwind: true,
                will_return: true,
                no_free: true,
                ..Promises::default()
            };
            let call =
                Call::opaque(own.name.clone(), vec![format!("{float:?} {}", own.ty)], promises);
            (Kind::Call(Call { is_speculatable: true, ..call }.into()), own.operands.clone())
        };
        *own = Instruction::new(&own.name, own.ty.clone(), kind, operands);
    }
    if as_poison {
        let all = function
            .instructions
            .iter_mut()
            .flat_map(|own| own.operand_constraints.iter_mut().chain([&mut own.constraints]));
        all.chain([&mut function.result_constraints]).for_each(|own| own.noundef = false);
    }
    function
}

/// For each such flag of the target, the two functions with the operations that have it [`marked`]. If these refine too,
/// nothing that the target shows depends on the flag unless it did in the source.
pub fn traced([source, target]: [&Function; 2]) -> impl Iterator<Item = (Flag, [Function; 2])> {
    let flags: Flags =
        target.instructions.iter().filter(|own| is_rewritable(own)).map(unmodelled_flags).collect();
    let having = move |flag: Flag| {
        let has_it =
            |own: &Instruction| own.float().is_some_and(|float| float.flags.contains(flag));
        let is_loose = |own: &Instruction| has_it(own) && is_rewritable(own);
        (
            flag,
            [
                source.instructions.iter().positions(has_it).collect_vec(),
                target.instructions.iter().positions(is_loose).collect_vec(),
            ],
        )
    };
    flags.into_iter().map(having).unique_by(|(_, indices)| indices.clone()).map(
        move |(flag, [mut old, new])| {
            // Poison lets the operations change, but a source that is undefined would allow anything.
            let as_poison = !may_trap_on(source, &old);
            old.retain(|own| as_poison || is_rewritable(&source.instructions[*own]));
            (flag, [marked(source, &old, as_poison), marked(target, &new, as_poison)])
        },
    )
}
