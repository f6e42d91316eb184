//! What a verdict on a pair owes to its inputs never being `undef`.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_interp::ir::{Exit, Function, Kind, Operand};

use crate::undef::{Assumptions, Uses};

/// Of a valid pair.
pub fn assumptions(source: &Function, target: &Function) -> Assumptions {
    let mut assumed =
        Assumptions { reused: reused_values(source, target), ..Assumptions::default() };
    let [mut before, after] = [source, target].map(uses);
    demands(source).for_each(|operand| before.add_demand(&operand));
    for operand in demands(target) {
        after.meet_demand(&operand, &before, &mut assumed).expect("a pair has no written `undef`");
    }
    for (index, (old, new)) in source.parameters.iter().zip(&target.parameters).enumerate() {
        if new.constraints.demands_one_value() && !old.constraints.demands_one_value() {
            before
                .meet_demand(&Operand::Parameter(index), &before, &mut assumed)
                .expect("it is an input");
        }
    }
    let frozen = before.leaves(observed(source));
    let exposed = after.leaves(observed(target)).into_iter().filter(|(shape, leaf)| {
        leaf.is_exposed && frozen.get(shape).is_some_and(|was| !was.freezes.is_empty())
    });
    assumed.needed.extend(exposed.map(|(_, leaf)| leaf.name));
    assumed
}

fn uses(function: &Function) -> Uses<'_> {
    let mut uses = Uses::new(function);
    for (index, instruction) in function.instructions.iter().enumerate() {
        match instruction.kind {
            Kind::Load { .. } => {
                uses.set_unknown(index, ("load", uses.shape(&instruction.operands[0])))
            }
            _ => uses.set_computed(index),
        }
    }
    uses
}

fn demands(function: &Function) -> impl Iterator<Item = Operand> {
    let of_exits = function.blocks.iter().filter(|block| {
        !matches!(block.exit, Exit::Return(_)) || function.result_constraints.demands_one_value()
    });
    let of_instructions = function
        .instructions
        .iter()
        .enumerate()
        .flat_map(|(index, instruction)| instruction.demands(index));
    of_exits.filter_map(|block| block.exit.operand().cloned()).chain(of_instructions)
}

fn observed(function: &Function) -> impl Iterator<Item = &Operand> {
    let stores = function
        .instructions
        .iter()
        .filter(|instruction| matches!(instruction.kind, Kind::Store { .. }));
    let of_exits = function.blocks.iter().filter_map(|block| block.exit.operand());
    stores.flat_map(|store| &store.operands).chain(of_exits)
}

/// The values that may be `undef` and that the target uses more than once.
pub fn reused_values(source: &Function, target: &Function) -> BTreeSet<String> {
    let mut may_be_undef = vec![false; target.instructions.len()];
    let is_suspect = |operand: &Operand, may_be_undef: &[bool]| match operand {
        Operand::Parameter(index) => !source.parameters[*index].constraints.noundef,
        Operand::Instruction(index) => may_be_undef[*index],
        Operand::Constant(_) => false,
    };
    for (index, instruction) in target.instructions.iter().enumerate() {
        may_be_undef[index] = match instruction.kind {
            _ if instruction.is_freeze() => false,
            Kind::Load { .. } => true,
            _ => instruction.operands.iter().any(|operand| is_suspect(operand, &may_be_undef)),
        };
    }
    let reused =
        target.operands().filter(|operand| is_suspect(operand, &may_be_undef)).duplicates();
    reused.map(|operand| target.operand_text(operand)).collect()
}
