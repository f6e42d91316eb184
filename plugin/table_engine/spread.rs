//! Applies a rule that has to match once for each lane of a vector constant, edge of a phi, or case of a `switch`.
//!
//! A proof is of one lane, edge or case. So the same rule has to apply to each, and the results may differ only in
//! what there is one of for each. Of the flags, those stay that all have.

use itertools::Itertools;
use pebble_ir::{Flags, Op};
use pebble_llvm::Opcode::{LLVMBr, LLVMSwitch};
use pebble_llvm::views::{Phi, View};
use pebble_llvm::{Block, Editor, Instruction, Ir, Value};
use pebble_rules::matching::Step;

use super::build::Builder;

/// A rule does not apply to more.
const MAX_PARTS: usize = 1024;

pub type Plan<'m> = Vec<Step<Value<'m>>>;

#[derive(Clone, Copy)]
pub enum Spread<'m> {
    Lanes,
    Edges(Phi<'m>),
    Cases,
}

impl<'m> Spread<'m> {
    /// With the number of its parts. `matched` is the pattern's phi or `switch`, if it has one.
    pub fn of(root: Instruction<'m>, matched: Option<Value<'m>>) -> Option<(Self, usize)> {
        let found = match matched.and_then(Value::as_instruction).map(Instruction::view) {
            None => (Self::Lanes, root.ty().fixed_lanes()? as usize),
            Some(View::Phi(phi)) => (Self::Edges(phi), phi.operands().take(MAX_PARTS + 1).count()),
            Some(_) => (Self::Cases, root.block()?.successors().take(MAX_PARTS + 2).count() - 1),
        };
        (found.1 <= MAX_PARTS).then_some(found)
    }

    /// There is a plan for each part.
    pub fn build(
        self,
        ir: &Ir<'m>,
        plans: &[Plan<'m>],
        old: Instruction<'m>,
        old_op: Op,
        editor: &mut Editor<'m>,
    ) -> Option<Value<'m>> {
        let (common, own) = self.merged(plans)?;
        let before = match self {
            Self::Edges(phi) if *phi == old => old.block()?.after_phis()?,
            _ => old,
        };
        let (mut builder, mut cases) = (Builder::new(ir, &common, old, before), Vec::new());
        for index in own {
            let mut scalars = || {
                let each = |plan: &Plan<'m>| {
                    Builder::new(ir, plan, old, before).value(index, false, editor)
                };
                plans.iter().map(each).collect::<Option<Vec<_>>>()
            };
            match self {
                Self::Cases => cases = scalars()?,
                Self::Lanes => {
                    builder.made[index] = Some(scalars().and_then(|lanes| editor.vector(&lanes))?)
                }
                Self::Edges(phi) => {
                    builder.made[index] = Some(build_phi(ir, plans, index, old, phi, editor)?)
                }
            }
        }
        builder.result(old_op, &cases, editor)
    }

    /// The plan of what all parts have in common, and its steps that each has its own of.
    fn merged(self, plans: &[Plan<'m>]) -> Option<(Plan<'m>, Vec<usize>)> {
        plans.iter().map(Vec::len).all_equal().then_some(())?;
        let (mut common, mut own) = (plans.first()?.clone(), Vec::new());
        // Each with whether it may differ.
        let (mut pending, mut is_done) =
            (vec![(common.len() - 1, matches!(self, Self::Lanes))], vec![false; common.len()]);
        while let Some((index, may_differ)) = pending.pop() {
            let all = || plans.iter().map(|plan| &plan[index]);
            let is_same = all().map(without_flags).all_equal();
            match &mut common[index] {
                Step::Constant(..) if may_differ && (!is_same || matches!(self, Self::Cases)) => {
                    own.push(index)
                }
                _ if !is_same => return None,
                _ if std::mem::replace(&mut is_done[index], true) => {}
                Step::Instruction { op: Op::Phi, .. } => own.push(index),
                Step::Instruction { op, flags, is_vector, operands, .. } => {
                    *flags = all().map(flags_of).fold(*flags, |a, b| a & b);
                    let may_differ = |place: usize| match self {
                        Self::Lanes => *is_vector && op.immediate() != Some(place),
                        Self::Cases => *op == Op::Switch && place == 1,
                        Self::Edges(_) => false,
                    };
                    pending.extend(
                        (0..op.arity())
                            .map(|place| (usize::from(operands[place]), may_differ(place))),
                    );
                }
                _ => {}
            }
        }
        Some((common, own))
    }
}

fn flags_of(step: &Step<Value<'_>>) -> Flags {
    if let Step::Instruction { flags, .. } = step { *flags } else { Flags::new() }
}

fn without_flags<'m>(step: &Step<Value<'m>>) -> Step<Value<'m>> {
    let mut step = step.clone();
    if let Step::Instruction { flags, .. } = &mut step {
        flags.clear();
    }
    step
}

/// The phi at `index` of each plan, whose input is computed at the end of its predecessor.
fn build_phi<'m>(
    ir: &Ir<'m>,
    plans: &[Plan<'m>],
    index: usize,
    old: Instruction<'m>,
    like: Phi<'m>,
    editor: &mut Editor<'m>,
) -> Option<Value<'m>> {
    let (blocks, mut inputs) =
        (like.incoming_blocks().collect_vec(), Vec::with_capacity(plans.len()));
    let is_computed = |plan: &Plan<'m>| {
        matches!(plan[index], Step::Instruction { operands: [input, ..], .. }
            if matches!(plan[usize::from(input)], Step::Instruction { .. }))
    };
    // Another exit may give the very value that is needed, or stand where nothing else may.
    let has_room = |block: &Block<'m>| {
        block.terminator().is_some_and(|exit| matches!(exit.opcode(), LLVMBr | LLVMSwitch))
    };
    plans
        .iter()
        .zip(&blocks)
        .all(|(plan, from)| !is_computed(plan) || has_room(from))
        .then_some(())?;
    for (edge, plan) in plans.iter().enumerate() {
        let Step::Instruction { is_vector, operands: [input, ..], .. } = plan[index] else {
            return None;
        };
        let (input, exit) = (usize::from(input), blocks[edge].terminator()?);
        if !is_computed(plan) {
            inputs.push(Builder::new(ir, plan, old, exit).value(input, is_vector, editor)?);
            continue;
        }
        inputs.push(match blocks[..edge].iter().position(|block| *block == blocks[edge]) {
            Some(earlier) => inputs[earlier],
            None => Builder::new(ir, plan, old, exit).value(input, is_vector, editor)?,
        });
    }
    editor.build_phi(like, &inputs)
}
