//! Compares what the code hands to a callee or its caller with what the source does.

use pebble_bits::{Bits, Concrete};
use pebble_interp::world::Class;
use pebble_interp::{Lane, Value};
use pebble_refine::Reason;
use pebble_refine::specimen::Ending;

use super::Halt;
use super::environment::{STACK, STACK_TOP};
use super::trial::Trial;
use crate::abi::{Piece, Place};
use crate::isa::Register;
use crate::{Memory, Subject};

/// Zero for a number.
pub fn object_of(lane: &Lane<Bits>) -> u32 {
    lane.provenance.as_ref().map_or(0, |own| own.object.low_word() as u32)
}

impl Trial<'_, '_> {
    /// Why it may be right that the machine has `found` for `wanted`, which points into `object`.
    fn excuse(&self, object: u32, wanted: u64, found: u64) -> Option<Halt> {
        let Subject { image, globals, .. } = self.subject;
        if image.is_stub(found) {
            return Some(Halt::Unclear);
        }
        let object =
            self.memory.run.objects.iter().find(|own| own.number == object && !own.is_placed)?;
        let start = object.extent.start.wrapping_add(found.wrapping_sub(wanted));
        if let Some((name, Class::Global { .. })) = &object.known
            && let Some(named) = globals.get(name)?.address
        {
            return Some(Halt::Found(vec![(object.clone(), named)]));
        }
        let fits = match object.known.as_ref()? {
            (_, Class::Stack) => (STACK.start..=STACK_TOP).contains(&start),
            (name, Class::Global { .. }) if globals.first_wrong(name, start, image).is_none() => {
                true
            }
            // A linker may have dropped its name.
            (name, Class::Global { .. }) if !globals.get(name)?.is_known_by_content() => {
                return Some(Halt::Unclear);
            }
            _ => false,
        };
        fits.then(|| Halt::Found(vec![(object.clone(), start)]))
    }

    pub fn expect(
        &mut self,
        value: &Value<Bits>,
        pieces: &[Piece],
        reason: Reason,
    ) -> Result<(), Halt> {
        for piece in pieces {
            let Some(bits) = value[piece.lane].value() else { continue };
            let (place, found) = match piece.place {
                Place::Register(register) => (register.to_string(), self.register(register)),
                Place::Stack(offset) => {
                    (format!("{offset}(sp)"), self.memory.load(self.on_stack(offset), 8)?)
                }
            };
            let wanted = piece
                .extension
                .of(&Concrete, &bits.extract(piece.low, piece.bits), &Bits::new(64, found))
                .low_word();
            if found != wanted {
                let object = object_of(&value[piece.lane]);
                let fault = || {
                    Halt::Fault(
                        reason,
                        format!(
                            "{place} = {found:#x}, where {} is due",
                            self.pointer_text(object, wanted)
                        ),
                    )
                };
                return Err(self.excuse(object, wanted, found).unwrap_or_else(fault));
            }
        }
        Ok(())
    }

    /// As the stage ends.
    pub fn expect_memory(&mut self) -> Result<(), Halt> {
        let (stages, mut fault) = (self.memory.stages.clone(), Ok(()));
        let stage = &stages[self.memory.past];
        for address in self.memory.changed() {
            let object = self.memory.run.object_at(address).expect("only objects change");
            let is_elsewhere = !object.is_placed && matches!(object.known, Some((_, Class::Stack)));
            let due = self.memory.run.due_byte(stage, address).filter(|_| !is_elsewhere);
            let found = self.memory.read(address)?;
            let Some((wanted, pointee)) = due.filter(|(wanted, _)| *wanted != found) else {
                continue;
            };
            if pointee != 0 {
                let word = address & !7;
                let bytes = (word..word + 8)
                    .map(|at| self.memory.run.due_byte(stage, at).filter(|own| own.1 == pointee));
                let bytes = bytes
                    .map(|own| Some(own?.0))
                    .collect::<Option<Vec<_>>>()
                    .ok_or(Halt::Unclear)?;
                let pointers = (
                    u64::from_le_bytes(bytes.try_into().expect("they are eight")),
                    self.memory.load(word, 8)?,
                );
                self.excuse(pointee, pointers.0, pointers.1).map_or(Ok(()), Err)?;
            }
            let what = format!(
                "the byte at {} is {found:#x}, where {wanted:#x} is due",
                self.address_text(address)
            );
            fault = fault.and(Err(Halt::Fault(Reason::Memory, what)));
        }
        fault
    }

    pub fn leave(&mut self) -> Result<(), Halt> {
        let stages = self.memory.stages.clone();
        let Ending::Return(result) = &stages[self.memory.past].ending else {
            return Err(self.missed_call("it returns"));
        };
        self.expect(result, &self.subject.signature.result, Reason::Value)?;
        self.expect_memory()?;
        let lost = Register::all().find(|own| {
            self.is_kept(*own, self.entry[own.index()])
                && self.register(*own) != self.entry[own.index()]
        });
        Err(lost.map_or(Halt::Unclear, |own| {
            Halt::Fault(Reason::Undefined, format!("it does not restore {own}"))
        }))
    }
}
