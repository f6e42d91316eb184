//! Runs machine code on numbers.

use pebble_bits::{Bits, Concrete};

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

pub trait Memory {
    fn read(&mut self, address: u64) -> Result<u8, Stop>;
    fn write(&mut self, address: u64, byte: u8) -> Result<(), Stop>;

    fn load(&mut self, address: u64, bytes: u32) -> Result<u64, Stop> {
        (0..u64::from(bytes)).try_fold(0, |low, index| {
            Ok(low | u64::from(self.read(address.wrapping_add(index))?) << (8 * index))
        })
    }

    fn store(&mut self, address: u64, bytes: &[u8]) -> Result<(), Stop> {
        (0..)
            .zip(bytes)
            .try_for_each(|(index, byte)| self.write(address.wrapping_add(index), *byte))
    }
}

pub struct Simulator<'i> {
    image: &'i Image,
    meaning: Meaning<'static, Concrete>,
    pub registers: [u64; Register::COUNT],
    pub next: u64,
}

impl<'i> Simulator<'i> {
    pub fn new(image: &'i Image, next: u64) -> Self {
        let (meaning, registers) = (Meaning::on_numbers(), [0; Register::COUNT]);
        Self { image, meaning, registers, next }
    }

    /// Gives the instruction that has run.
    pub fn step(&mut self, memory: &mut impl Memory) -> Result<Instruction, Stop> {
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
                let loaded = Bits::new(8 * bytes, memory.load(address(base, offset), bytes)?);
                (to, self.meaning.of_machine(&value, &[loaded]).low_word())
            }
            Effect::Store { from, base, offset, bytes } => {
                memory.store(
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
