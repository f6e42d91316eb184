//! What may be left of a pointer parameter once the function is over.

use enumset::EnumSet;
use pebble_ir::{Capture, Captures, Exit, Function, Kind, Op, Operand};

/// For each instruction, whether it may give a pointer that is based on the parameter.
pub fn derived(function: &Function, parameter: usize) -> Vec<bool> {
    let mut is_derived = vec![false; function.instructions.len()];
    loop {
        let mut has_grown = false;
        for (index, instruction) in function.instructions.iter().enumerate() {
            let passes_on = |(position, operand): (usize, &Operand)| {
                is_based(operand, parameter, &is_derived)
                    && match &instruction.kind {
                        Kind::Address(..) | Kind::Phi(_) | Kind::Same | Kind::MaskPointer => true,
                        Kind::Op(op, _) => matches!(op, Op::Select | Op::Freeze),
                        Kind::Copy { .. } | Kind::Fill(_) => position == 0,
                        Kind::Call(_) => {
                            instruction.operand_constraints.get(position).is_some_and(|own| {
                                !own.captures.otherwise.is_superset(own.captures.by_result)
                            })
                        }
                        _ => false,
                    }
            };
            if !is_derived[index] && instruction.operands.iter().enumerate().any(passes_on) {
                (is_derived[index], has_grown) = (true, true);
            }
        }
        if !has_grown {
            return is_derived;
        }
    }
}

pub fn is_based(operand: &Operand, parameter: usize, is_derived: &[bool]) -> bool {
    *operand == Operand::Parameter(parameter)
        || operand.as_instruction().is_some_and(|index| is_derived[index])
}

/// For each instruction, what it lets out of the parameter.
pub fn by_instruction(
    function: &Function,
    parameter: usize,
    is_derived: &[bool],
) -> Vec<EnumSet<Capture>> {
    let (address, mut found) =
        (Capture::Address | Capture::WhetherNull, vec![EnumSet::empty(); is_derived.len()]);
    for (index, instruction) in function.instructions.iter().enumerate() {
        let is_volatile = instruction.kind.access().is_some_and(|access| access.is_volatile);
        for (position, operand) in instruction.operands.iter().enumerate() {
            found[index] |= match (&instruction.kind, position) {
                _ if !is_based(operand, parameter, is_derived) => continue,
                (Kind::Store(_), 0) => Capture::ALL,
                (kind, _) if kind.access().is_some() && is_volatile => address,
                (kind, _) if kind.access().is_some() => continue,
                (
                    Kind::Address(..)
                    | Kind::Phi(_)
                    | Kind::Same
                    | Kind::Op(Op::Select | Op::Freeze, _),
                    _,
                ) => continue,
                (
                    Kind::Free
                    | Kind::LifetimeStart
                    | Kind::LifetimeEnd
                    | Kind::Assume
                    | Kind::MaskPointer,
                    _,
                ) => continue,
                (Kind::Op(Op::Eq | Op::Ne, _), _)
                    if *operand == Operand::Parameter(parameter)
                        && instruction.operands[1 - position].is_null() =>
                {
                    Capture::WhetherNull.into()
                }
                (Kind::Op(op, _), _) if op.is_comparison() => address,
                (Kind::PointerToInt { exposes: false }, _) => address,
                (Kind::Call(call), _)
                    if call.callee.is_operand() && position + 1 == instruction.operands.len() =>
                {
                    continue;
                }
                (Kind::Call(_), _) => match instruction.operand_constraints.get(position) {
                    Some(own) if own.byval.is_some() => continue,
                    // With an offset, to be null is to have one address.
                    Some(own)
                        if own.captures.otherwise.contains(Capture::WhetherNull)
                            && *operand != Operand::Parameter(parameter) =>
                    {
                        own.captures.otherwise | address
                    }
                    Some(own) => own.captures.otherwise,
                    None => Capture::ALL,
                },
                _ => Capture::ALL,
            };
        }
    }
    found
}

pub fn of(function: &Function, parameter: usize) -> Captures {
    let is_derived = derived(function, parameter);
    let otherwise =
        by_instruction(function, parameter, &is_derived).into_iter().flatten().collect();
    let mut found = Captures { by_result: otherwise, otherwise };
    let is_returned =
        |exit: &Exit| exit.operand().is_some_and(|value| is_based(value, parameter, &is_derived));
    if function.blocks.iter().any(|block| is_returned(&block.exit)) {
        found.by_result = Capture::ALL;
    }
    found
}
