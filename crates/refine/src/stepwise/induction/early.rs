//! What a loop computes from the state at its head alone. A target may carry that around in a phi.
//!
//! It need not run, and nothing is taken from its running: it only names a function of the state.

use itertools::Itertools;
use pebble_bits::Term;
use pebble_interp::Value;
use pebble_interp::memory::Place;
use pebble_interp::world::Recipe;
use pebble_ir::{Instruction, Kind, Op, Operand, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use super::body::Inside;

const MAX_WANTED: usize = 48;
const MAX_DEPTH: u32 = 4;

/// Those that give one of `types`, with all that they need, operands first.
pub fn instructions(inside: &Inside<'_>, types: &[Type]) -> Vec<usize> {
    let all = &inside.function.instructions;
    let mut depths: FxHashMap<usize, u32> =
        inside.function.phis(inside.body.header).map(|phi| (phi, 0)).collect();
    let mut possible = Vec::new();
    for index in inside.indices().filter(|_| !types.is_empty()) {
        let is_function = match &all[index].kind {
            Kind::Op(op, _) => *op != Op::Freeze,
            Kind::Address(..) | Kind::Load(_) | Kind::Extract(_) | Kind::PointerToInt { .. } => {
                true
            }
            _ => false,
        };
        let mut inner = all[index].operands.iter().filter_map(|operand| inside.defines(operand));
        let depth = inner.try_fold(0, |depth, maker| Some(depth.max(*depths.get(&maker)?)));
        if let Some(depth) = depth.filter(|depth| is_function && *depth < MAX_DEPTH) {
            depths.insert(index, depth + 1);
            possible.push(index);
        }
    }
    let wanted = possible.iter().filter(|index| types.contains(&all[**index].ty));
    let mut needed: FxHashSet<usize> = wanted.take(MAX_WANTED).copied().collect();
    for index in possible.iter().rev() {
        if needed.contains(index) {
            needed.extend(all[*index].operands.iter().filter_map(Operand::as_instruction));
        }
    }
    possible.into_iter().filter(|index| needed.contains(index)).collect()
}

/// Or write, so that a later load is of another memory.
fn may_stop(instruction: &Instruction) -> bool {
    matches!(instruction.kind, Kind::Call(_) | Kind::Store(_) | Kind::Copy { .. } | Kind::Fill(_))
}

/// In the machine's memory, and with `carried` for the phis of the header.
pub fn values(
    machine: Run<'_, '_, '_>,
    inside: &Inside<'_>,
    indices: &[usize],
    carried: &[Value<Term>],
) -> Vec<Value<Term>> {
    let function = inside.function;
    let mut known: FxHashMap<usize, Value<Term>> =
        function.phis(inside.body.header).zip(carried.iter().cloned()).collect();
    let mut value = |index: &usize| {
        let instruction = &function.instructions[*index];
        let operands = instruction.operands.iter().map(|operand| match inside.defines(operand) {
            Some(maker) => known[&maker].clone(),
            None => machine.read(operand),
        });
        let (operands, ty) = (operands.collect_vec(), &instruction.ty);
        let value = match &instruction.kind {
            Kind::Load(access) => {
                // Only a load that runs can be taken at its tag's word.
                let header = &function.blocks[inside.body.header].instructions;
                let is_sure_to_run = header.contains(index)
                    && !function.instructions[header.start..*index].iter().any(may_stop);
                let tag = access.tag.as_ref().filter(|_| is_sure_to_run);
                machine.world.load(&machine.state.memory, &Place::of(&operands[0][0]), ty, tag)
            }
            kind => {
                let types = [ty, function.type_of(&instruction.operands[0])].map(Type::clone);
                machine.world.derive(Recipe::Compute(kind.clone(), types), &operands)
            }
        };
        known.entry(*index).or_insert(value).clone()
    };
    indices.iter().map(&mut value).collect()
}
