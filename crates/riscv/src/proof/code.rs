//! The instructions of one function, and which registers matter where. Nothing here is trusted but the decoding.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::Subject;
use crate::abi::is_saved;
use crate::isa::{Effect, Instruction, Register};

pub struct Decoded {
    pub instruction: Instruction,
    pub effect: Effect,
    /// As bits, the registers that may be read before they are written.
    live: u64,
}

pub struct Code(BTreeMap<u64, Decoded>);

fn set(registers: impl IntoIterator<Item = Register>) -> u64 {
    registers.into_iter().fold(0, |all, own| all | 1 << own.0)
}

impl Code {
    pub fn new(Subject { image, code: range, .. }: &Subject<'_>) -> Self {
        let (mut code, mut address) = (Self(BTreeMap::new()), range.start);
        while address < range.end {
            let Ok(instruction) = image.instruction(address) else {
                address += if image.byte(address).is_some_and(|low| low & 3 == 3) { 4 } else { 2 };
                continue;
            };
            code.0.insert(address, Decoded { effect: instruction.effect(), instruction, live: 0 });
            address = instruction.next();
        }
        while code.spread_liveness() {}
        code
    }

    /// Gives whether anything has changed.
    fn spread_liveness(&mut self) -> bool {
        let preserved = set(Register::all().filter(|own| is_saved(*own)));
        let arguments = set((10..18).chain(28..32).chain(42..50).map(Register));
        let at_return = preserved | set([1, 10, 11, 42, 43].map(Register));
        // A table may lead anywhere, and a jump out of the function is a call.
        let (anywhere, mut has_changed) =
            (self.0.values().fold(0, |all, own| all | own.live), false);
        for address in self.0.keys().rev().copied().collect_vec() {
            let Decoded { instruction, effect, live } = &self.0[&address];
            let at = |address: u64| self.0.get(&address).map_or(0, |own| own.live);
            let after = match *effect {
                Effect::Branch { target, .. } => at(target) | at(instruction.next()),
                Effect::Jump { link: Register::ZERO, base: Register::RETURN_ADDRESS, .. } => {
                    at_return
                }
                Effect::Jump { link: Register::ZERO, base: Register::ZERO, offset }
                    if self.0.contains_key(&(offset as u64)) =>
                {
                    at(offset as u64)
                }
                Effect::Jump { link: Register::ZERO, .. } => anywhere | at_return | arguments,
                Effect::Jump { .. } => at(instruction.next()) & preserved | arguments,
                _ => at(instruction.next()),
            };
            let before = live
                | after & !set(instruction.destination())
                | set(instruction.sources().chain([Register::STACK]));
            has_changed |= before != *live;
            self.0.entry(address).and_modify(|own| own.live = before);
        }
        has_changed
    }

    pub fn get(&self, address: u64) -> Option<&Decoded> {
        self.0.get(&address)
    }

    pub fn is_live(&self, address: u64, register: Register) -> bool {
        self.get(address).is_some_and(|own| own.live >> register.0 & 1 == 1)
    }

    /// The places in the frame whose address it takes, from the stack pointer at the entry.
    pub fn addresses_taken(&self) -> Vec<i64> {
        let sums = self
            .0
            .values()
            .map(|own| &own.instruction)
            .filter(|own| own.row.name == "addi" && own.sources().eq([Register::STACK]));
        let (moves, taken): (Vec<&Instruction>, Vec<_>) =
            sums.partition(|own| own.destination() == Some(Register::STACK));
        let frame: i64 = moves.iter().map(|own| own.immediate()).filter(|own| *own < 0).sum();
        taken.iter().map(|own| frame + own.immediate()).sorted().dedup().collect()
    }
}
