//! Follows the lanes of a vector back through shuffles and insertions.

use itertools::Itertools;
use pebble_llvm::Opcode::{LLVMExtractElement, LLVMInsertElement};
use pebble_llvm::views::View;
use pebble_llvm::{Instruction, Value};

const MAX_DEPTH: usize = 16;
const MAX_LANES: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Source<'m> {
    Poison,
    Scalar(Value<'m>),
    Lane(Value<'m>, u32),
}

fn index_of(operand: Value<'_>, vector: Value<'_>) -> Option<u32> {
    let index = u32::try_from(operand.integer()?.to_u64()?).ok()?;
    (index < vector.ty().fixed_lanes()?).then_some(index)
}

/// One step back.
fn source(vector: Value<'_>, lane: u32) -> Option<Source<'_>> {
    let maker = vector.as_instruction().filter(|maker| maker.block().is_some())?;
    if let View::Shuffle(shuffle) = maker.view() {
        let count = maker.operand(0).ty().fixed_lanes()?;
        let picked = shuffle.mask()[lane as usize];
        let from =
            |index: u32| Source::Lane(maker.operand((index / count) as usize), index % count);
        return Some(picked.map_or(Source::Poison, from));
    }
    (maker.opcode() == LLVMInsertElement).then_some(())?;
    Some(match index_of(maker.operand(2), vector)? == lane {
        true => Source::Scalar(maker.operand(1)),
        false => Source::Lane(maker.operand(0), lane),
    })
}

fn sources<'m>(vector: Value<'m>, lane: u32) -> impl Iterator<Item = Source<'m>> {
    let next = |last: &Source<'m>| match *last {
        Source::Lane(vector, lane) => source(vector, lane),
        _ => None,
    };
    std::iter::successors(source(vector, lane), next).take(MAX_DEPTH)
}

/// An earlier value that is the same, but for lanes that are poison.
pub fn picked<'m>(instruction: Instruction<'m>) -> Option<Value<'m>> {
    if instruction.opcode() == LLVMExtractElement {
        let vector = instruction.operand(0);
        let last = sources(vector, index_of(instruction.operand(1), vector)?).last()?;
        return if let Source::Scalar(scalar) = last { Some(scalar) } else { None };
    }
    let count = instruction.ty().fixed_lanes().filter(|count| *count <= MAX_LANES)?;
    let each = (0..count).map(|lane| (lane, sources(*instruction, lane).collect_vec()));
    let each = each.filter(|(_, sources)| !sources.contains(&Source::Poison)).collect_vec();
    let has_all = |whole: &Value<'m>| {
        whole.ty() == instruction.ty()
            && each.iter().all(|(lane, sources)| sources.contains(&Source::Lane(*whole, *lane)))
    };
    let vector = |source: &Source<'m>| {
        if let Source::Lane(vector, _) = source { Some(*vector) } else { None }
    };
    each.first()?.1.iter().filter_map(vector).rfind(has_all)
}
