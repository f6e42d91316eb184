//! What helps beside a verdict. Each function takes a pair that [`crate::refusal`] lets through.

use itertools::Itertools;
use pebble_ir::{Flag, Flags, Function, Instruction, Kind, Op, Operand, Parameter};
use pebble_solver::Budget;

use crate::{Counterexample, Inputs, Reason, refines, whole};

/// Advice is not worth more than this for each question that it asks.
const WORK_PER_QUESTION: u64 = 100 * Budget::WORK_PER_MILLISECOND;

const MAX_DROPS: usize = 12;

/// Whether every input makes the source poison or undefined behavior, so that any target refines it.
pub fn is_source_vacuous(source: &Function, budget: &Budget) -> bool {
    budget.share(WORK_PER_QUESTION, |part| whole::is_vacuous(source, part))
}

fn set_flag(instruction: &mut Instruction, flag: Flag, is_set: bool) {
    let changed = |flags: Flags| if is_set { flags | flag } else { flags - flag };
    match &mut instruction.kind {
        Kind::Op(_, flags) => {
            *flags = changed(*flags);
            // It is written out anew.
            instruction.text.0.clear();
        }
        Kind::Float(float) => {
            float.flags = changed(float.flags);
            let is_flag = |word: &str| word == "fast" || Flag::from_name(word).is_some();
            let mut words = instruction.text.0.split(' ').collect_vec();
            let start = if words[0].ends_with("tail") { 2 } else { 1 };
            let count = words[start..].iter().take_while(|word| is_flag(word)).count();
            words.splice(
                start..start + count,
                float.flags.iter().map(|flag| -> &str { flag.name() }),
            );
            instruction.text.0 = words.join(" ");
        }
        _ => unreachable!("it may carry the flag"),
    }
}

/// Each flag that an instruction of `function` may carry, and whether it does.
fn possible_flags(function: &Function) -> impl Iterator<Item = (usize, Flag, bool)> {
    function.instructions.iter().enumerate().flat_map(|(index, instruction)| {
        let (possible, set) = match instruction.kind {
            Kind::Op(op, flags) => (op.flags(), flags),
            Kind::Float(float) if float.op.takes_flags() => {
                (Flag::FAST_MATH - Flag::REWRITING, float.flags)
            }
            _ => Default::default(),
        };
        possible.iter().map(move |flag| (index, flag, set.contains(flag)))
    })
}

/// A flag or attribute of the target without which it refines the source, as "`nsw` from %sum".
pub fn mending_drop(
    source: &Function,
    target: &Function,
    inputs: Inputs,
    reason: Reason,
    budget: &Budget,
) -> Option<String> {
    // Flags only make poison, which turns into a wrong value only through a choice.
    let freezes = target.instructions.iter().any(Instruction::chooses);
    if reason == Reason::Value && !freezes {
        return None;
    }
    let without_flag =
        possible_flags(target).filter(|(_, _, is_set)| *is_set).map(|(index, flag, _)| {
            let mut mended = target.clone();
            set_flag(&mut mended.instructions[index], flag, false);
            (format!("`{}` from {}", flag.name(), target.instructions[index].name), mended)
        });
    let without_range = target
        .instructions
        .iter()
        .positions(|instruction| !instruction.constraints.ranges.is_empty())
        .map(|index| {
            let mut mended = target.clone();
            mended.instructions[index].constraints.ranges.clear();
            (format!("`range` from {}", target.instructions[index].name), mended)
        });
    let mut attempts =
        without_flag.chain(without_range).take(MAX_DROPS).take_while(|_| !budget.is_exhausted());
    attempts
        .find(|(_, mended)| {
            budget.share(WORK_PER_QUESTION, |part| refines(source, mended, inputs, part))
                == Ok(true)
        })
        .map(|(advice, _)| advice)
}

/// The target with as many flags as it is shown to bear, its own first. `None` if even without
/// flags it is not shown to refine the source.
pub fn with_most_flags(
    source: &Function,
    target: &Function,
    inputs: Inputs,
    budget: &Budget,
) -> Option<Function> {
    let mut flagged = target.clone();
    possible_flags(target)
        .for_each(|(index, flag, _)| set_flag(&mut flagged.instructions[index], flag, false));
    refines(source, &flagged, inputs, budget).ok()?.then_some(())?;
    for (index, flag, _) in possible_flags(target).sorted_by_key(|(_, _, is_set)| !is_set) {
        set_flag(&mut flagged.instructions[index], flag, true);
        if budget.share(10 * WORK_PER_QUESTION, |part| refines(source, &flagged, inputs, part))
            != Ok(true)
        {
            set_flag(&mut flagged.instructions[index], flag, false);
        }
    }
    Some(flagged)
}

/// For a counterexample that needs `undef`, what would rule it out.
pub fn mending_freeze(found: &Counterexample) -> Option<String> {
    let names = (!found.undef.is_empty()).then(|| found.undef.join(", "))?;
    Some(format!("`freeze` {names} before its uses in the target, or mark it `noundef`"))
}

/// `target` with a `freeze` of as few parameters as it takes to refine `source` on `undef` too. Both are of
/// one block.
pub fn with_freezes(source: &Function, target: &Function, budget: &Budget) -> Option<Function> {
    let is_used = |index: &usize| {
        target.operands().contains(&Operand::Parameter(*index))
            && !source.parameters[*index].constraints.noundef
    };
    let frozen = |parameters: Vec<usize>| {
        let mut new = target.clone();
        for operand in new.data_operands_mut() {
            match operand {
                Operand::Instruction(index) => *index += parameters.len(),
                Operand::Parameter(index) => parameters
                    .iter()
                    .position(|frozen| frozen == index)
                    .into_iter()
                    .for_each(|at| *operand = Operand::Instruction(at)),
                Operand::Constant(_) => {}
            }
        }
        let freeze = |index: &usize| {
            let Parameter { name, ty, .. } = &target.parameters[*index];
            let name = name
                .strip_suffix('"')
                .map_or_else(|| format!("%fr.{}", &name[1..]), |quoted| format!("{quoted}.fr\""));
            Instruction::new(
                name,
                ty.clone(),
                Kind::Op(Op::Freeze, Flags::new()),
                vec![Operand::Parameter(*index)],
            )
        };
        new.instructions.splice(0..0, parameters.iter().map(freeze));
        new.blocks[0].instructions.end += parameters.len();
        new
    };
    let mut candidates = (0..target.parameters.len()).filter(is_used).powerset().map(frozen);
    candidates.find(|candidate| {
        budget.share(10 * WORK_PER_QUESTION, |part| refines(source, candidate, Inputs::Any, part))
            == Ok(true)
    })
}
