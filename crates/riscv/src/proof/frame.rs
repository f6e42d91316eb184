//! The machine's registers, and the stack slots that are no object of the source.

use std::collections::{BTreeMap, BTreeSet};

use pebble_bits::{Domain, Term};

use crate::Words;
use crate::isa::Register;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    Register(Register),
    /// By its offset from the stack pointer at the entry, and its bytes.
    Slot(i64, u32),
}

impl Location {
    pub fn width(self) -> u32 {
        if let Self::Slot(_, bytes) = self { 8 * bytes } else { 64 }
    }
}

#[derive(Clone)]
pub struct Frame {
    registers: [Term; Register::COUNT],
    /// No two overlap.
    slots: BTreeMap<i64, (u32, Term)>,
    /// Since the last [`Self::mark`].
    changed: BTreeSet<Location>,
}

impl Frame {
    pub fn new(d: &Words, content: impl Fn(Register) -> Term) -> Self {
        let register = |index: usize| {
            if index == 0 { d.number(64, 0) } else { content(Register(index as u8)) }
        };
        Self {
            registers: std::array::from_fn(register),
            slots: BTreeMap::new(),
            changed: BTreeSet::new(),
        }
    }

    pub fn mark(&mut self) {
        self.changed.clear();
    }

    pub fn has_changed(&self, location: Location) -> bool {
        self.changed.contains(&location)
    }

    pub fn register(&self, register: Register) -> Term {
        self.registers[register.index()]
    }

    pub fn set_register(&mut self, register: Register, value: Term) {
        self.set(Location::Register(register), value);
    }

    pub fn set(&mut self, location: Location, value: Term) {
        self.changed.insert(location);
        match location {
            Location::Register(Register::ZERO) => {}
            Location::Register(register) => self.registers[register.index()] = value,
            Location::Slot(offset, bytes) => {
                self.forget(offset..offset + i64::from(bytes));
                self.slots.insert(offset, (bytes, value));
            }
        }
    }

    /// `None` unless one store has written all of it.
    pub fn get(&self, d: &Words, location: Location) -> Option<Term> {
        let (offset, bytes) = match location {
            Location::Register(register) => return Some(self.register(register)),
            Location::Slot(offset, bytes) => (offset, bytes),
        };
        let (start, (whole, value)) = self.slots.range(..=offset).next_back()?;
        (offset - start + i64::from(bytes) <= i64::from(*whole))
            .then(|| d.extract(value, 8 * (offset - start) as u32, 8 * bytes))
    }

    /// The slots that overlap `range`.
    pub fn forget(&mut self, range: std::ops::Range<i64>) {
        self.slots.retain(|start, (bytes, _)| {
            *start >= range.end || start + i64::from(*bytes) <= range.start
        });
    }

    pub fn contents(&self) -> impl Iterator<Item = (Location, Term)> {
        let slots = self
            .slots
            .iter()
            .map(|(offset, (bytes, value))| (Location::Slot(*offset, *bytes), *value));
        Register::all().map(|own| (Location::Register(own), self.register(own))).chain(slots)
    }
}
