//! Takes from a valid pair all that its validity does not depend on.

use itertools::Itertools;
use pebble_ir::{Function, Kind};
use pebble_refine::{Inputs, refines};
use pebble_solver::Budget;

use super::Sides;

const WORK_PER_STEP: u64 = 200 * Budget::WORK_PER_MILLISECOND;

fn is_valid(source: &Function, target: &Function) -> bool {
    refines(source, target, Inputs::NeverUndef, &Budget::of_work(WORK_PER_STEP)) == Ok(true)
}

pub fn with_fewest_flags(source: &Function, target: &Function) -> Function {
    let mut bare = source.clone();
    for (index, instruction) in source.instructions.iter().enumerate() {
        let Some((op, mut kept)) = instruction.op() else { continue };
        for flag in kept {
            bare.instructions[index].kind = Kind::Op(op, kept - flag);
            if is_valid(&bare, target) {
                kept.remove(flag);
            }
            bare.instructions[index].kind = Kind::Op(op, kept);
        }
    }
    bare
}

pub fn without_flags(function: &Function) -> Function {
    let mut bare = function.clone();
    for instruction in &mut bare.instructions {
        if let Kind::Op(_, flags) = &mut instruction.kind {
            flags.clear();
        }
    }
    bare
}

impl Sides {
    /// With an input for each instruction of the pattern that could be any value.
    pub(super) fn shrunk(self) -> Self {
        let inner = self.instructions(self.pattern).into_iter().rev().skip(1).collect_vec();
        let smaller = inner.into_iter().find_map(|old| {
            let mut dag = self.dag.clone();
            let new = dag.input(&format!("{old:?}"), dag.sort(old));
            let [pattern, result] =
                [self.pattern, self.result].map(|root| dag.replaced(root, old, new));
            let sides = Self { dag, pattern, result };
            let is_bound =
                sides.inputs(result).iter().all(|input| sides.inputs(pattern).contains(input));
            let [source, target] = [pattern, result].map(|root| sides.dag.function("@f", root).0);
            (is_bound && is_valid(&source, &target)).then_some(sides)
        });
        smaller.map_or(self, Self::shrunk)
    }
}
