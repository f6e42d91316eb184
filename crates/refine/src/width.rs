//! Restates a pair at another width.

use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_ir::{
    Constant, Constraints, Content, Exit, Function, Instruction, Kind, Op, Operand, Type,
};
use pebble_solver::Budget;

use crate::{Inputs, refines};

const SMALLER_WIDTHS: [u32; 5] = [4, 8, 12, 16, 32];

/// Both functions with their one width, other than `i1`, changed to `width`; or why that cannot be done.
///
/// Constants keep their signed value, but the least and the greatest integer, and a shift by the width
/// less one, follow the width.
pub fn at_width(pair: [&Function; 2], width: u32) -> Result<[Function; 2], String> {
    let change = Change { from: generic_width(pair)?, to: width };
    let [source, target] = pair.map(|function| {
        change.function(function).map_err(|cause| format!("{}: {cause}", function.name))
    });
    Ok([source?, target?])
}

/// The widths below its own at which the pair is shown to be valid, and one at which it is not.
pub fn smaller_widths(
    pair: [&Function; 2],
    inputs: Inputs,
    budget: &Budget,
) -> Result<(Vec<u32>, Option<u32>), String> {
    let own = generic_width(pair)?;
    let (mut valid, mut refusal) = (Vec::new(), None);
    for width in SMALLER_WIDTHS.into_iter().filter(|width| *width < own) {
        match at_width(pair, width)
            .map(|[source, target]| refines(&source, &target, inputs, budget))
        {
            Ok(Ok(true)) => valid.push(width),
            Ok(Ok(false)) => return Ok((valid, Some(width))),
            Ok(Err(_)) => break,
            Err(cause) => refusal = Some(cause),
        }
    }
    refusal.filter(|_| valid.is_empty()).map_or(Ok((valid, None)), Err)
}

fn generic_width(pair: [&Function; 2]) -> Result<u32, String> {
    let scalars = || pair.iter().flat_map(|function| function.types()).flat_map(Type::scalars);
    let widths = scalars().filter_map(Type::width);
    let is_call = |instruction: &Instruction| matches!(instruction.kind, Kind::Call(_));
    match widths.filter(|width| *width > 1).sorted().dedup().collect_vec()[..] {
        _ if scalars().any(|ty| ty.space().is_some()) => Err("it uses pointers".to_owned()),
        _ if scalars().any(|ty| ty.width().is_none())
            || pair.iter().flat_map(|function| &function.instructions).any(is_call) =>
        {
            Err("it has more than integer operations".to_owned())
        }
        [width] => Ok(width),
        [] => Err("it has no type but i1".to_owned()),
        ref several => Err(format!(
            "it mixes the widths {}",
            several.iter().map(|width| format!("i{width}")).join(", ")
        )),
    }
}

struct Change {
    from: u32,
    to: u32,
}

impl Change {
    fn function(&self, old: &Function) -> Result<Function, String> {
        let mut new = old.clone();
        self.value(&mut new.result, &mut new.result_constraints)?;
        new.parameters
            .iter_mut()
            .try_for_each(|parameter| self.value(&mut parameter.ty, &mut parameter.constraints))?;
        for instruction in &mut new.instructions {
            instruction.text.0.clear();
            instruction.guesses.0.clear();
            self.value(&mut instruction.ty, &mut instruction.constraints)?;
            instruction
                .operand_constraints
                .iter_mut()
                .try_for_each(|constraints| self.value(&mut Type::Void, constraints))?;
            let shifts = instruction.op().is_some_and(|(op, _)| {
                matches!(
                    op,
                    Op::Shl | Op::LShr | Op::AShr | Op::UShlSat | Op::SShlSat | Op::Fshl | Op::Fshr
                )
            });
            let last = instruction.operands.len().saturating_sub(1);
            instruction
                .operands
                .iter_mut()
                .enumerate()
                .try_for_each(|(index, operand)| self.operand(operand, shifts && index == last))?;
        }
        for block in &mut new.blocks {
            match &mut block.exit {
                Exit::Return(Some(value)) => self.operand(value, false)?,
                Exit::Switch { value, cases, .. } => {
                    self.operand(value, false)?;
                    cases.iter_mut().try_for_each(|(case, _)| self.constant(case, false))?;
                    cases
                        .iter()
                        .map(|case| &case.0)
                        .all_unique()
                        .then_some(())
                        .ok_or("two cases of a `switch` become one")?;
                }
                _ => {}
            }
        }
        let is_ill_typed =
            |instruction: &&Instruction| match (&instruction.kind, instruction.operands.last()) {
                (Kind::Op(op, _), Some(last)) => new
                    .type_of(last)
                    .width()
                    .zip(instruction.ty.width())
                    .is_some_and(|(operand, result)| !op.accepts(operand, result)),
                (kind, _) => matches!(kind, Kind::Bitcast | Kind::X86(_)),
            };
        match new.instructions.iter().find(is_ill_typed) {
            Some(instruction) => {
                Err(format!("`{}` would not be valid IR", new.instruction_text(instruction)))
            }
            None => Ok(new),
        }
    }

    fn value(&self, ty: &mut Type, constraints: &mut Constraints) -> Result<(), String> {
        let changed = match ty.scalars()[..] {
            _ if ty.width() == Some(self.from) => Type::with_lanes(ty.lanes(), self.to),
            [Type::Int(width), Type::Int(1)] if *width == self.from => Type::with_overflow(self.to),
            _ if matches!(ty, Type::Aggregate(_)) => {
                return Err(format!("the type `{ty}` cannot be changed"));
            }
            _ => ty.clone(),
        };
        *ty = changed;
        for ends in constraints.ranges.iter_mut().flatten() {
            let was_empty = ends[0] == ends[1];
            ends.iter_mut()
                .try_for_each(|end| self.constant(end, false))
                .map_err(|cause| format!("in a `range`, {cause}"))?;
            if ends[0] == ends[1] && !was_empty {
                return Err("the two ends of a range become one".to_owned());
            }
        }
        Ok(())
    }

    fn operand(&self, operand: &mut Operand, is_shift_amount: bool) -> Result<(), String> {
        let Operand::Constant(constant) = operand else { return Ok(()) };
        self.whole_constant(constant, is_shift_amount)
    }

    fn whole_constant(
        &self,
        constant: &mut Arc<Constant>,
        is_shift_amount: bool,
    ) -> Result<(), String> {
        let Constant { ty, content } = Arc::make_mut(constant);
        self.value(ty, &mut Constraints::default())?;
        match content {
            Content::Bits(value) => self.constant(value, is_shift_amount),
            Content::Parts(parts) => {
                parts.iter_mut().try_for_each(|part| self.whole_constant(part, is_shift_amount))
            }
            Content::Zero | Content::Undef | Content::Poison => Ok(()),
            _ => Err("a constant expression cannot be changed".to_owned()),
        }
    }

    fn constant(&self, value: &mut Bits, is_shift_amount: bool) -> Result<(), String> {
        let kept = Bits::from_integer(self.to, value.to_signed());
        *value = match () {
            () if value.width() != self.from => return Ok(()),
            () if value.is_zero() || value.is_one() || value.is_all_ones() => kept,
            () if value.is_signed_min() => Bits::signed_min(self.to),
            () if value.not().is_signed_min() => Bits::signed_max(self.to),
            () if is_shift_amount && value.to_u64() == Some(u64::from(self.from) - 1) => {
                Bits::new(self.to, u64::from(self.to) - 1)
            }
            () if kept.to_signed() == value.to_signed() => kept,
            () => return Err(format!("the constant {value} does not fit i{}", self.to)),
        };
        Ok(())
    }
}
