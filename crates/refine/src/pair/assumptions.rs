//! What a verdict on a pair owes to its inputs never being `undef`.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_ir::{Block, Exit, Function, Instruction, Kind, Operand};

use crate::undef::{Assumptions, Uses};

/// Of a valid pair.
pub fn assumptions(source: &Function, target: &Function) -> Assumptions {
    let mut assumed =
        Assumptions { reused: reused_values(source, target), ..Assumptions::default() };
    let [mut before, after] = [source, target].map(uses);
    // A demand counts only where the source is sure to make it too.
    let is_same_exit = |(old, new): (&Block, &Block)| match (&old.exit, &new.exit) {
        (
            Exit::Switch { value, cases, default },
            Exit::Switch { value: other, cases: same, default: alike },
        ) => (before.shape(value), cases, default) == (after.shape(other), same, alike),
        (old, new) => old.successors() == new.successors() && old.successors().len() < 2,
    };
    let is_same_flow = source.blocks.len() == target.blocks.len()
        && source.blocks.iter().zip(&target.blocks).all(is_same_exit);
    // The entry comes last, so that its demands are left for the parameters.
    for (id, block) in target.blocks.iter().enumerate().rev() {
        before.enter(id);
        let sure =
            [&source.blocks[0]].into_iter().chain(source.blocks.get(id).filter(|_| is_same_flow));
        sure.flat_map(|block| demands(source, block))
            .for_each(|operand| before.add_demand(&operand));
        for operand in demands(target, block) {
            after
                .meet_demand(&operand, &before, &mut assumed)
                .expect("a pair has no written `undef`");
        }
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
    // Two loads may read one `undef`, and one may read what the source freezes.
    let loads = target
        .instructions
        .iter()
        .filter(|load| matches!(load.kind, Kind::Load { .. }) && !load.constraints.noundef);
    if loads.clone().count() > 1 || source.instructions.iter().any(Instruction::is_freeze) {
        assumed.needed.extend(loads.map(|load| load.name.clone()));
    }
    assumed
}

fn demands<'f>(function: &'f Function, block: &'f Block) -> impl Iterator<Item = Operand> {
    let is_demanding =
        !matches!(block.exit, Exit::Return(_)) || function.result_constraints.demands_one_value();
    let inside =
        block.instructions.clone().flat_map(|index| function.instructions[index].demands(index));
    inside.chain(block.exit.operand().filter(|_| is_demanding).cloned())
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
