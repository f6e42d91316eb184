//! Whether a function writes some bytes behind a parameter before it reads them through it, and before it returns.

use std::ops::Range;

use pebble_ir::{Exit, Function, Instruction, Kind, Operand, Touch};

use super::captures::{derived, is_based};
use crate::promote::offset_of;

/// Each byte is followed on its own.
const MAX_BYTES: i64 = 4096;

fn offset(function: &Function, pointer: &Operand, parameter: usize) -> Option<i64> {
    let (mut pointer, mut total) = (pointer, 0i64);
    while *pointer != Operand::Parameter(parameter) {
        let maker = &function.instructions[pointer.as_instruction()?];
        let Kind::Address(steps, _) = &maker.kind else { return None };
        total = total.checked_add(offset_of(steps, &maker.operands[1..])?.try_into().ok()?)?;
        pointer = &maker.operands[0];
    }
    Some(total)
}

enum Deed {
    Nothing,
    Writes(Vec<Range<i64>>),
    /// It writes those, and may then read anything.
    WritesFirst(Vec<Range<i64>>),
    Reads(Range<i64>),
}

fn deed(function: &Function, instruction: &Instruction, position: usize, parameter: usize) -> Deed {
    let (start, operands) =
        (offset(function, &instruction.operands[position], parameter), &instruction.operands);
    let span = |bytes: Option<u64>| Some(start?..start?.checked_add(bytes?.try_into().ok()?)?);
    let length = || operands[2].as_integer()?.to_u64();
    let reads = |bytes| Deed::Reads(span(bytes).unwrap_or(i64::MIN..i64::MAX));
    let writes = |bytes| Deed::Writes(Vec::from_iter(span(bytes)));
    match (&instruction.kind, position) {
        (kind, _)
            if kind.access().is_some_and(|access| access.is_volatile || access.is_unordered) =>
        {
            reads(None)
        }
        (Kind::Address(..) | Kind::Phi(_) | Kind::Op(..) | Kind::Same | Kind::Assume, _) => {
            Deed::Nothing
        }
        (Kind::Store(_), 1) => writes(Some(function.type_of(&operands[0]).bytes())),
        (Kind::Copy { .. } | Kind::Fill(_), 0) => writes(length()),
        (Kind::Copy { .. }, 1) => reads(length()),
        (Kind::Load(_), _) => reads(Some(instruction.ty.bytes())),
        (Kind::Call(_), _) => {
            let Some(promised) =
                instruction.operand_constraints.get(position).filter(|own| own.byval.is_none())
            else {
                return reads(None);
            };
            let moved =
                |[from, to]: &[i64; 2]| Some(start?.checked_add(*from)?..start?.checked_add(*to)?);
            let written = promised.initializes.iter().filter_map(moved).collect();
            match promised.denied.contains(Touch::Read) && promised.hides_provenance {
                true => Deed::Writes(written),
                false => Deed::WritesFirst(written),
            }
        }
        _ => reads(None),
    }
}

pub fn all_of(function: &Function, parameter: usize, ranges: &[[i64; 2]]) -> bool {
    let bytes = ranges.iter().flat_map(|[from, to]| *from..*to);
    let all: Vec<i64> = bytes.take(MAX_BYTES as usize + 1).collect();
    let is_derived = derived(function, parameter);
    // By block, those that may be unwritten at its start. A way back brings no more than the way in.
    let mut unwritten: Vec<Vec<i64>> = vec![Vec::new(); function.blocks.len()];
    let (is_small, is_reducible) = (
        all.len() <= MAX_BYTES as usize,
        pebble_ir::nest::loops(&function.nest()).iter().all(|body| !body.has_side_entry),
    );
    unwritten[0] = all;
    for (id, block) in function.blocks.iter().enumerate() {
        let mut left = std::mem::take(&mut unwritten[id]);
        let mut before_last = Vec::new();
        for instruction in &function.instructions[block.instructions.clone()] {
            before_last.clone_from(&left);
            let positions = (0..instruction.operands.len()).filter(|position| {
                is_based(&instruction.operands[*position], parameter, &is_derived)
            });
            let deeds: Vec<_> = positions
                .map(|position| deed(function, instruction, position, parameter))
                .collect();
            let is_seen = |byte: &i64| {
                deeds.iter().any(|deed| match deed {
                    Deed::Reads(range) => range.contains(byte),
                    Deed::WritesFirst(written) => !written.iter().any(|range| range.contains(byte)),
                    _ => false,
                })
            };
            if left.iter().any(is_seen) {
                return false;
            }
            for deed in &deeds {
                if let Deed::Writes(written) | Deed::WritesFirst(written) = deed {
                    left.retain(|byte| !written.iter().any(|range| range.contains(byte)));
                }
            }
        }
        if matches!(block.exit, Exit::Return(_)) && !left.is_empty() {
            return false;
        }
        for next in block.exit.successors().into_iter().filter(|next| *next > id) {
            let is_unwinding = matches!(block.exit, Exit::Invoke([_, handler]) if handler == next);
            unwritten[next].extend(if is_unwinding { &before_last } else { &left });
            unwritten[next].sort_unstable();
            unwritten[next].dedup();
        }
    }
    is_small && is_reducible
}
