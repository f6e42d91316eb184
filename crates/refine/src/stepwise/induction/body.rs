//! What the text of a loop says of the memory that it writes.

use super::Run;
use itertools::Itertools;
use pebble_bits::Term;
use pebble_interp::memory::Footprint;
use pebble_ir::nest::Loop;
use pebble_ir::{Function, Kind, Op, Operand, Touch};
use std::collections::BTreeSet;

/// The instructions of a loop, and where its pointers come from.
pub struct Inside<'f> {
    pub function: &'f Function,
    pub body: &'f Loop,
}

impl<'f> Inside<'f> {
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.body.blocks.iter().flat_map(|block| self.function.blocks[*block].instructions.clone())
    }

    pub fn defines(&self, operand: &Operand) -> Option<usize> {
        operand.as_instruction().filter(|index| self.body.contains(self.function.block_of(*index)))
    }

    /// The one pointer from outside that this one has the object of.
    pub fn root(&self, pointer: &'f Operand) -> Option<&'f Operand> {
        let (mut pending, mut seen, mut root) = (vec![pointer], BTreeSet::new(), None);
        while let Some(operand) = pending.pop() {
            let Some(index) = self.defines(operand) else {
                (*root.get_or_insert(operand) == operand).then_some(())?;
                continue;
            };
            let instruction = &self.function.instructions[index];
            let sources = match instruction.kind {
                Kind::Address(..) => &instruction.operands[..1],
                Kind::Phi(_) => &instruction.operands[..],
                Kind::Op(Op::Select, _) => &instruction.operands[1..],
                _ => return None,
            };
            pending.extend(sources.iter().filter(|_| !seen.contains(&index)));
            seen.insert(index);
        }
        root.filter(|root| {
            self.function.type_of(root).lanes().is_none()
                && self.function.type_of(pointer).lanes().is_none()
        })
    }

    /// Bounds what it writes, and tells whether it may free.
    pub fn footprints(&self, machine: Run<'_, '_, '_>) -> (Vec<Footprint<Term>>, bool) {
        let (mut found, mut may_free) = (Vec::new(), false);
        for instruction in self.indices().map(|index| &self.function.instructions[index]) {
            let (operands, tag) = (
                &instruction.operands,
                instruction.kind.access().and_then(|access| access.tag.clone()),
            );
            let mut through = |pointer: &'f Operand, bytes: Option<u64>, tag| {
                let root =
                    self.root(pointer).map(|root| (root == pointer, machine.read(root)[0].clone()));
                let range = root
                    .as_ref()
                    .filter(|(is_itself, _)| *is_itself)
                    .and_then(|(_, lane)| Some((lane.bits, bytes?)));
                found.push(Footprint {
                    object: root.map(|(_, lane)| lane.based().object),
                    range,
                    tag,
                });
            };
            match &instruction.kind {
                Kind::Store(_) => {
                    through(&operands[1], Some(self.function.type_of(&operands[0]).bytes()), tag)
                }
                Kind::Copy { .. } | Kind::Fill(_) | Kind::LifetimeStart | Kind::LifetimeEnd => {
                    through(&operands[0], None, None)
                }
                Kind::Call(call) if !call.promises.effects.other.contains(Touch::Write) => {
                    let is_written = |(index, operand): &(usize, &Operand)| {
                        let is_denied = instruction.operand_constraints.get(*index).map_or(
                            call.callee.is_operand() && index + 1 == operands.len(),
                            |promised| promised.denied.contains(Touch::Write),
                        );
                        call.promises.effects.arguments.contains(Touch::Write)
                            && !is_denied
                            && self
                                .function
                                .type_of(operand)
                                .scalars()
                                .iter()
                                .any(|ty| ty.space().is_some())
                    };
                    operands
                        .iter()
                        .enumerate()
                        .filter(is_written)
                        .for_each(|(_, pointer)| through(pointer, None, None));
                    may_free |= !call.promises.no_free
                        && call.promises.effects.any().contains(Touch::Write);
                }
                Kind::Call(_) | Kind::Allocate(_) => {
                    found.push(Footprint { object: None, range: None, tag: None });
                    may_free |=
                        !matches!(&instruction.kind, Kind::Call(call) if call.promises.no_free);
                }
                Kind::Free => may_free = true,
                _ => {}
            }
        }
        (found.into_iter().unique().collect(), may_free)
    }
}
