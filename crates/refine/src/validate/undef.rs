//! Notices when a pass makes one result depend on a value more often than before. The proof takes each
//! value as fixed, but each use of `undef` may see another.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use pebble_interp::Term;
use pebble_interp::ir::{Function, Kind, Lane, Operand};
use rustc_hash::FxHashMap;

/// A longer expression is compared as far as this, and what lies beneath counts as one value each.
const MAX_INSTRUCTIONS: usize = 4096;

pub fn complaint(value: &str) -> String {
    format!("the target uses {value} more often than the source, and it may be undef")
}

/// How the values of one function are computed.
pub struct Uses<'a> {
    function: &'a Function,
    origins: Vec<Origin>,
}

#[derive(Clone, Copy, Default)]
struct Origin {
    /// A digest, equal for values that are computed alike from the same unknowns, commuted or not.
    shape: u64,
    is_computed: bool,
    may_be_undef: bool,
}

fn digest(parts: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(parts)
}

impl<'a> Uses<'a> {
    pub fn new(function: &'a Function) -> Self {
        Self { function, origins: vec![Origin::default(); function.instructions.len()] }
    }

    fn origin(&self, operand: &Operand) -> Origin {
        match operand {
            Operand::Instruction(index) => self.origins[*index],
            Operand::Parameter(index) => Origin {
                shape: digest(operand),
                is_computed: false,
                may_be_undef: !self.function.parameters[*index].constraints.noundef,
            },
            // Each `undef` in the text is a use of its own.
            Operand::Constant(constant) => {
                Origin { shape: digest(constant), is_computed: false, may_be_undef: false }
            }
        }
    }

    /// The instruction's result is the unknown that `first` is a part of.
    pub fn set_unknown(&mut self, index: usize, first: Term) {
        let instruction = &self.function.instructions[index];
        let may_be_undef =
            !instruction.constraints.noundef && !matches!(instruction.kind, Kind::Alloca { .. });
        self.origins[index] = Origin { shape: digest(first), is_computed: false, may_be_undef };
    }

    pub fn set_computed(&mut self, index: usize) {
        let instruction = &self.function.instructions[index];
        let mut operands: Vec<u64> =
            instruction.operands.iter().map(|operand| self.origin(operand).shape).collect();
        let mut kind = instruction.kind.clone();
        if let Kind::Op(op, _) = &mut kind
            && let Some(swapped) = op.swapped()
            && operands[0] > operands[1]
        {
            *op = swapped;
            operands.reverse();
        }
        let is_undef = |operand: &Operand| operand.lanes().contains(&Lane::Undef);
        // What is computed from an `undef` in the text may be `undef` itself, like an input.
        let is_computed = !instruction.operands.iter().any(is_undef)
            || instruction.operands.iter().any(|operand| !matches!(operand, Operand::Constant(_)));
        self.origins[index] = Origin {
            shape: digest((kind, operands)),
            is_computed,
            may_be_undef: instruction.operands.iter().any(is_undef),
        };
    }

    /// From now on the value at `index` counts as computed like `model` in `other`.
    pub fn adopt(&mut self, index: usize, other: &Self, model: &Operand) {
        self.origins[index].shape = other.origin(model).shape;
    }

    /// For each value that may be `undef`, how often `root` depends on it.
    fn counts(&self, root: &Operand) -> FxHashMap<u64, (u64, Operand)> {
        let mut counts: FxHashMap<u64, (u64, Operand)> = FxHashMap::default();
        let mut pending: BTreeMap<usize, u64> = BTreeMap::new();
        let mut reach = |operand: &Operand,
                         times: u64,
                         pending: &mut BTreeMap<usize, u64>,
                         is_too_far: bool| {
            let origin = self.origin(operand);
            if let (Operand::Instruction(index), true) =
                (operand, origin.is_computed && !is_too_far)
            {
                pending
                    .entry(*index)
                    .and_modify(|total| *total = total.saturating_add(times))
                    .or_insert(times);
            }
            if origin.may_be_undef || (origin.is_computed && is_too_far) {
                let (total, _) = counts.entry(origin.shape).or_insert((0, operand.clone()));
                *total = total.saturating_add(times);
            }
        };
        reach(root, 1, &mut pending, false);
        for opened in 0.. {
            let Some((index, times)) = pending.pop_last() else { break };
            let instruction = &self.function.instructions[index];
            let times = if instruction.is_freeze() { 1 } else { times };
            instruction
                .operands
                .iter()
                .for_each(|operand| reach(operand, times, &mut pending, opened > MAX_INSTRUCTIONS));
        }
        counts
    }

    /// The values that `new` uses repeatedly, if it is computed otherwise than `old` in `source` is; or
    /// one that it uses more often than that does.
    pub fn compare(
        &self,
        new: &Operand,
        source: &Self,
        old: &Operand,
    ) -> Result<Vec<String>, String> {
        if self.origin(new).shape == source.origin(old).shape {
            return Ok(Vec::new());
        }
        let before = source.counts(old);
        let repeated = self.counts(new).into_iter().filter(|(_, (times, _))| *times > 1);
        let judge = |(shape, (times, value)): (u64, (u64, Operand))| {
            let name = self.function.operand_text(&value);
            if before.get(&shape).is_some_and(|(old_times, _)| *old_times >= times) {
                Ok(name)
            } else {
                Err(name)
            }
        };
        repeated.map(judge).collect()
    }
}
