//! The machine's memory in a trial: what it has written since the last call, over what the source has found.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use pebble_interp::world::Class;
use pebble_refine::specimen::{Object, Run, Stage};

use crate::{Memory, Stop, Subject};

pub const STACK_TOP: u64 = 0x3f_ffff_f000;
pub const STACK: Range<u64> = STACK_TOP - (1 << 31)..STACK_TOP + (1 << 20);
const PAGE_BYTES: u64 = 4096;
/// What memory holds where it may hold anything.
const GARBAGE: u8 = 0xa5;

pub struct Environment<'e, 'd> {
    subject: &'e Subject<'e>,
    pub run: &'e mut Run<'d>,
    pub stages: Rc<[Stage]>,
    /// How many of them are over.
    pub past: usize,
    written: BTreeMap<u64, u8>,
    /// For each stage so far, the bytes that one of the two reads, and that it has not seen like that before.
    pub found: Vec<BTreeMap<u64, u8>>,
    seen: BTreeMap<u64, u8>,
}

fn is_defined_here(object: &Object) -> bool {
    matches!(object.known, Some((_, Class::Global { initializer: Some(_), .. })))
}

impl<'e, 'd> Environment<'e, 'd> {
    pub fn new(subject: &'e Subject<'e>, run: &'e mut Run<'d>) -> Self {
        let (stages, written, seen) = (run.stages.clone(), BTreeMap::new(), BTreeMap::new());
        let mut memory = Self { subject, run, stages, past: 0, written, found: Vec::new(), seen };
        memory.begin_stage();
        memory
    }

    fn begin_stage(&mut self) {
        self.found.push(BTreeMap::new());
        let (stages, mut stored) = (self.stages.clone(), Vec::<&Range<u64>>::new());
        for (bytes, is_write) in &stages[self.past].accesses {
            if *is_write {
                stored.push(bytes);
                continue;
            }
            for address in bytes.clone().filter(|at| !stored.iter().any(|own| own.contains(at))) {
                self.given(address);
            }
        }
    }

    /// What the source has there as the stage begins.
    fn given(&mut self, address: u64) -> Option<u8> {
        let byte = self.run.byte(&self.stages[self.past], address)?;
        if self.seen.insert(address, byte) != Some(byte) {
            self.found[self.past].insert(address, byte);
        }
        Some(byte)
    }

    /// The bytes of objects that one of the two has changed.
    pub fn changed(&self) -> Vec<u64> {
        let stores = self.stages[self.past].accesses.iter().filter(|(_, is_write)| *is_write);
        let all = stores.flat_map(|(bytes, _)| bytes.clone()).chain(self.written.keys().copied());
        all.filter(|own| self.run.object_at(*own).is_some()).sorted().dedup().collect()
    }

    /// Whether the callee can get at an `alloca` of which it is not known where the code has it.
    pub fn shows_unplaced_object(&self) -> bool {
        let mut unplaced = self
            .run
            .objects
            .iter()
            .filter(|own| !own.is_placed && matches!(own.known, Some((_, Class::Stack))));
        unplaced.any(|own| self.run.is_shown(&self.stages[self.past], own.extent.start))
    }

    /// Does what the callee does, which also has the stack up to `stack`.
    pub fn end_stage(&mut self, stack: u64) {
        let stages = self.stages.clone();
        let (before, after) = (&stages[self.past], &stages[self.past + 1]);
        for address in self.changed() {
            let is_shown = self.run.is_shown(before, address);
            self.seen.extend(self.written.get(&address).map(|byte| (address, *byte)));
            if is_shown && self.run.byte(after, address).is_some() {
                self.written.remove(&address);
            } else if !self.written.contains_key(&address) {
                // The machine may yet come to this store.
                self.written.insert(address, self.run.byte(before, address).unwrap_or(GARBAGE));
            }
        }
        self.forget_below(stack);
        self.past += 1;
        self.begin_stage();
    }

    /// As a signal or a callee may.
    pub fn forget_below(&mut self, stack: u64) {
        if STACK.contains(&stack) {
            self.written.range_mut(STACK.start..stack).for_each(|(_, byte)| *byte = GARBAGE);
        }
    }

    /// A volatile access may be meant for an address at which there is no object.
    fn refusal(&self, address: u64) -> Stop {
        let mut accesses = self.stages.iter().flat_map(|own| &own.accesses);
        match self.run.object_at(address).is_none()
            && accesses.any(|(own, _)| own.contains(&address))
        {
            true => Stop::Unmodelled("a device".to_owned()),
            false => Stop::Fault(address),
        }
    }

    /// Whether a process may well be unable to read it.
    pub fn is_unmapped(&self, address: u64) -> bool {
        let page = address - address % PAGE_BYTES
            ..address.saturating_add(1).checked_next_multiple_of(PAGE_BYTES).unwrap_or(u64::MAX);
        let is_near = |own: &Object| own.extent.start < page.end && page.start < own.extent.end;
        !STACK.contains(&address)
            && self.subject.image.is_clear(&page)
            && !self.run.objects.iter().any(is_near)
    }
}

impl Memory for Environment<'_, '_> {
    fn read(&mut self, address: u64) -> Result<u8, Stop> {
        let image = self.subject.image;
        let constant = || self.subject.globals.constant(image, address, 1).map(|own| own as u8);
        let is_unrelocated = || image.section_at(address).is_some_and(|own| !own.is_writable);
        match self.written.get(&address).copied().or_else(constant).or_else(|| self.given(address))
        {
            Some(byte) => Ok(byte),
            None if is_unrelocated() => Err(Stop::Unmodelled("a relocation".to_owned())),
            None if self.is_unmapped(address) => Err(self.refusal(address)),
            None => Ok(GARBAGE),
        }
    }

    fn write(&mut self, address: u64, byte: u8) -> Result<(), Stop> {
        let Subject { image, signature, .. } = self.subject;
        let may_write = match self.run.object_at(address) {
            Some(own) => {
                !is_defined_here(own) || image.section_at(address).is_none_or(|own| own.is_writable)
            }
            None => (STACK.start..STACK_TOP.wrapping_add_signed(signature.stack_bytes))
                .contains(&address),
        };
        may_write
            .then(|| _ = self.written.insert(address, byte))
            .ok_or_else(|| self.refusal(address))
    }
}
