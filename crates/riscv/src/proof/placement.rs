//! Where the `alloca`s lie in the frame, and the globals that the file does not name.
//!
//! An object whose place is not known gets one far from all others. A term of the machine that misses one of the source by
//! that much then tells which object is meant, and where it is.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_ir::{Content, Function, Kind, Operand};

use super::aliasing::live_together;
use super::code::Code;
use super::prover::{Name, Prover};
use crate::Subject;

const FAR_SHIFT: u32 = 40;
/// A larger `alloca` has no model.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, PartialEq)]
pub enum Object {
    /// By its instruction.
    Alloca(usize),
    Global(Arc<str>),
}

pub struct Placed {
    pub object: Object,
    pub bytes: i64,
    pub align: i64,
    /// An address, or an offset from the stack pointer at the entry.
    pub place: Option<i64>,
}

pub struct Placement<'f> {
    function: &'f Function,
    pub objects: Vec<Placed>,
    /// What a run has found for sure, and what it only suspects: each an object with its place.
    learned: Cell<Option<(usize, i64)>>,
    votes: RefCell<Vec<(usize, i64)>>,
    /// The objects without a place are taken to be anywhere.
    is_concluded: bool,
}

fn globals_in<'o>(operand: &'o Operand, found: &mut Vec<&'o Arc<str>>) {
    match operand.content() {
        Some(Content::Global(name)) => found.push(name),
        Some(Content::Expression(inner)) => {
            inner.operands.iter().for_each(|own| globals_in(own, found))
        }
        _ => {}
    }
}

impl<'f> Placement<'f> {
    pub fn new(Subject { function, globals, save_area, .. }: &Subject<'f>) -> Self {
        let in_entry = function.blocks[0].instructions.clone().filter_map(|index| {
            let own = &function.instructions[index];
            let Kind::Allocate(allocation) = own.kind else { return None };
            let bytes = own.operands.iter().try_fold(allocation.bytes, |all, count| {
                all.checked_mul(count.as_integer()?.to_u64()?)
            })?;
            let object = Placed {
                object: Object::Alloca(index),
                bytes: bytes as i64,
                align: allocation.align as i64,
                place: save_area.filter(|_| index == 0),
            };
            (!allocation.is_on_heap && bytes <= MAX_BYTES).then_some(object)
        });
        let mut named = Vec::new();
        function.operands().for_each(|own| globals_in(own, &mut named));
        let is_sought =
            |name: &&Arc<str>| globals.get(name).is_some_and(|own| own.is_known_by_content());
        let unnamed = named.into_iter().unique().filter(is_sought).map(|name| {
            let own = &function.module.0.globals[name];
            Placed {
                object: Object::Global(name.clone()),
                bytes: own.bytes as i64,
                align: own.align.max(1) as i64,
                place: None,
            }
        });
        Self {
            function,
            objects: in_entry.chain(unnamed).collect(),
            learned: Cell::new(None),
            votes: RefCell::default(),
            is_concluded: false,
        }
    }

    /// `None` if it is none of ours.
    pub fn address(&self, prover: &Prover<'_>, object: &Object) -> Option<Term> {
        let (d, number) = (prover.d, self.objects.iter().position(|own| own.object == *object)?);
        let place = match self.objects[number].place {
            None if self.is_concluded => return Some(prover.variable(Name::Unplaced(number), 64)),
            place => d.number(64, place.unwrap_or((number as i64 + 1) << FAR_SHIFT)),
        };
        Some(if let Object::Alloca(_) = object { d.add(&prover.stack(), &place) } else { place })
    }

    /// The `alloca`s that have a place, each with its instruction.
    pub fn allocas(&self) -> impl Iterator<Item = (usize, std::ops::Range<i64>)> {
        self.objects.iter().filter_map(|own| match (&own.object, own.place) {
            (Object::Alloca(index), Some(place)) => Some((*index, place..place + own.bytes)),
            _ => None,
        })
    }

    pub fn has_allocas(&self) -> bool {
        self.objects.iter().any(|own| matches!(own.object, Object::Alloca(_)))
    }

    /// The object that is far away by about `distance`, and the rest of that.
    pub fn far(&self, distance: i64) -> Option<(usize, i64)> {
        let turns = distance.checked_add(1 << (FAR_SHIFT - 1))? >> FAR_SHIFT;
        let number = usize::try_from(turns - 1).ok().filter(|_| !self.is_concluded)?;
        self.objects
            .get(number)?
            .place
            .is_none()
            .then_some((number, distance - (turns << FAR_SHIFT)))
    }

    /// Whether it tells a place that the source's term exceeds the machine's by `distance`.
    pub fn learn(&self, distance: i64) -> bool {
        let found = self.far(distance).map(|(number, rest)| (number, -rest));
        self.learned.set(found.filter(|(number, place)| self.fits(*number, *place)));
        self.learned.get().is_some()
    }

    fn fits(&self, number: usize, place: i64) -> bool {
        let Placed { object: Object::Alloca(index), bytes, align, .. } = self.objects[number]
        else {
            return place > 0;
        };
        let is_in_the_way = |(other, own): (usize, std::ops::Range<i64>)| {
            own.start < place + bytes
                && place < own.end
                && live_together(self.function, index, other)
        };
        place + bytes <= 0 && place % align == 0 && !self.allocas().any(is_in_the_way)
    }

    pub fn vote(&self, number: usize, place: i64) {
        self.votes.borrow_mut().extend(self.fits(number, place).then_some((number, place)));
    }

    pub fn settle(&mut self) {
        if let Some((number, place)) = self.learned.take() {
            self.objects[number].place = Some(place);
        }
        self.votes.take();
    }

    /// Takes the likeliest place for one `alloca`. False if there is nothing left to guess.
    pub fn guess(&mut self, code: &Code) -> bool {
        let taken = code.addresses_taken();
        let open = self
            .objects
            .iter()
            .positions(|own| own.place.is_none() && matches!(own.object, Object::Alloca(_)));
        if self.votes.get_mut().is_empty() && !self.is_concluded {
            for (number, place) in open.cartesian_product(&taken) {
                let end = place + self.objects[number].bytes;
                if self.allocas().all(|(_, other)| other.end <= *place || end <= other.start) {
                    self.vote(number, *place);
                }
            }
        }
        self.take_vote(&taken)
    }

    fn take_vote(&mut self, taken: &[i64]) -> bool {
        let counts = self.votes.take().into_iter().counts();
        let best = counts.into_iter().max_by_key(|((number, place), count)| {
            (*count, taken.contains(place), std::cmp::Reverse(*number), *place)
        });
        self.learned.set(best.map(|(vote, _)| vote));
        self.settle();
        best.is_some()
    }

    /// Whether a run without a failure is a proof.
    pub fn is_final(&self) -> bool {
        self.is_concluded || self.objects.iter().all(|own| own.place.is_some())
    }

    /// After a run that has failed nowhere.
    pub fn conclude(&mut self) {
        self.is_concluded = !self.take_vote(&[]);
    }
}
