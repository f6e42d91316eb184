//! Runs machine code on numbers.

use std::ops::Range;

use pebble_bits::{Bits, Concrete};
use pebble_ir::{Function, Operand};
use rustc_hash::FxHashMap;

use crate::Image;
use crate::isa::{Effect, Instruction, Register};
use crate::meaning::Meaning;

#[derive(Debug, PartialEq)]
pub enum Stop {
    Trap,
    /// With the address that could not be accessed.
    Fault(u64),
    Unmodelled(String),
}

pub struct Simulator<'i> {
    image: &'i Image,
    meaning: Meaning<'static, Concrete>,
    pub registers: [u64; Register::COUNT],
    pub next: u64,
    /// The memory beside the file's. What has not been written holds a pattern.
    pub regions: Vec<Range<u64>>,
    written: FxHashMap<u64, u8>,
}

impl<'i> Simulator<'i> {
    pub fn new(image: &'i Image, next: u64) -> Self {
        let nothing = Function::straight_line(
            "",
            Vec::new(),
            Vec::new(),
            Operand::integer(Bits::bool(false)),
        );
        let (meaning, registers) = (Meaning::new(&Concrete, &nothing), [0; Register::COUNT]);
        Self { image, meaning, registers, next, regions: Vec::new(), written: FxHashMap::default() }
    }

    fn is_in_region(&self, address: u64) -> bool {
        self.regions.iter().any(|own| own.contains(&address))
    }

    pub fn load(&self, address: u64, bytes: u32) -> Result<u64, Stop> {
        (0..u64::from(bytes)).rev().try_fold(0, |high, index| {
            let at = address.wrapping_add(index);
            let unwritten =
                || self.is_in_region(at).then_some(0xa5).or_else(|| self.image.byte(at));
            Ok(high << 8
                | u64::from(
                    self.written.get(&at).copied().or_else(unwritten).ok_or(Stop::Fault(at))?,
                ))
        })
    }

    pub fn store(&mut self, address: u64, bytes: &[u8]) -> Result<(), Stop> {
        for (at, byte) in (0..).map(|index| address.wrapping_add(index)).zip(bytes) {
            if !self.is_in_region(at)
                && self.image.section_at(at).is_none_or(|own| !own.is_writable)
            {
                return Err(Stop::Fault(at));
            }
            self.written.insert(at, *byte);
        }
        Ok(())
    }

    /// Gives the instruction that has run.
    pub fn step(&mut self) -> Result<Instruction, Stop> {
        let instruction = self.image.instruction(self.next).map_err(Stop::Unmodelled)?;
        let (registers, mut next) = (self.registers, instruction.next());
        let read = |sources: &[Register]| {
            sources.iter().map(|own| Bits::new(64, registers[own.index()])).collect::<Vec<_>>()
        };
        let address = |base: Register, offset| registers[base.index()].wrapping_add_signed(offset);
        let (to, value) = match instruction.effect() {
            Effect::Compute { to, value } => {
                (to, self.meaning.of_machine(&value, &read(&value.sources)).low_word())
            }
            Effect::Load { to, base, offset, bytes, value } => {
                let loaded = Bits::new(8 * bytes, self.load(address(base, offset), bytes)?);
                (to, self.meaning.of_machine(&value, &[loaded]).low_word())
            }
            Effect::Store { from, base, offset, bytes } => {
                self.store(
                    address(base, offset),
                    &registers[from.index()].to_le_bytes()[..bytes as usize],
                )?;
                (Register::ZERO, 0)
            }
            Effect::Branch { condition, target } => {
                next = if self.meaning.of_machine(&condition, &read(&condition.sources)).is_one() {
                    target
                } else {
                    next
                };
                (Register::ZERO, 0)
            }
            Effect::Jump { link, base, offset } => {
                (link, std::mem::replace(&mut next, address(base, offset) & !1))
            }
            Effect::Trap => return Err(Stop::Trap),
        };
        (self.registers[to.index()], self.next) = (value, next);
        self.registers[Register::ZERO.index()] = 0;
        Ok(instruction)
    }
}
