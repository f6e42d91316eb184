//! The fast-math flags that have no model. Each operation is taken as it is written, so they stand in the way of
//! a refutation if the source has one, and of a proof if the target has one in a new place.

use itertools::Itertools;
use pebble_ir::{Constant, Content, Flag, Flags, FloatOp, Function, Instruction, Kind, Operand};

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

/// For each such flag of the target, the two functions with poison in the place of each operation that has it. If these
/// refine too, nothing that the target shows depends on the flag unless it did in the source.
pub fn traced([source, target]: [&Function; 2]) -> impl Iterator<Item = (Flag, [Function; 2])> {
    let flags: Flags =
        target.instructions.iter().filter(|own| is_rewritable(own)).map(unmodelled_flags).collect();
    let having = move |flag: Flag| {
        let in_source = |own: &Instruction| {
            own.float().map_or(own.unmodelled_flags, |float| float.flags).contains(flag)
        };
        let in_target = |own: &Instruction| unmodelled_flags(own).contains(flag);
        let old = source.instructions.iter().positions(in_source).collect_vec();
        (flag, [old, target.instructions.iter().positions(in_target).collect_vec()])
    };
    let poisoned = |function: &Function, indices: Vec<usize>| {
        let mut function = function.clone();
        for index in indices {
            let own = &mut function.instructions[index];
            if own.float().is_some() {
                let poison = Constant { ty: own.ty.clone(), content: Content::Poison };
                *own = Instruction::new(
                    &own.name,
                    own.ty.clone(),
                    Kind::Same,
                    vec![Operand::Constant(poison.into())],
                );
            }
        }
        function
    };
    let distinct = flags.into_iter().map(having).unique_by(|(_, indices)| indices.clone());
    distinct.map(move |(flag, [old, new])| (flag, [poisoned(source, old), poisoned(target, new)]))
}
