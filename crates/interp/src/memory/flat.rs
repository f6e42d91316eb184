//! The memory of a run on numbers, which takes one path: each object's cells, changed in place.

use std::collections::BTreeMap;

use pebble_bits::{Bits, Domain};
use pebble_ir::Type;
use rustc_hash::FxHashMap;

use super::{Place, Shape, Written};
use crate::world::{Class, parts_in};
use crate::{Lane, Lanes, Provenance, Scalar, World};

/// Between two objects, so that the end of one is not the start of another.
const GAP: u64 = 16;
const FIRST_ADDRESS: u64 = 0x1000;

/// A cell is its byte, these marks and its object. So a new object's pages need not be touched. It has no tag, since
/// another frame may read it.
const IS_WRITTEN: u64 = 1 << 8;
const IS_POISON: u64 = 1 << 9;
const OBJECT_SHIFT: u32 = 32;

#[derive(Default)]
struct Stored {
    start: u64,
    bytes: u64,
    /// Empty until it is first used.
    cells: Vec<u64>,
    is_zeroed: bool,
    is_dead: bool,
}

#[derive(Default)]
pub struct Flat {
    objects: FxHashMap<u32, Stored>,
    by_start: BTreeMap<u64, u32>,
    end: u64,
    count: u32,
    /// The run took zero for an `undef` constant.
    pub has_met_undef: bool,
    pub has_read_unwritten: bool,
}

impl Flat {
    pub const MAX_OBJECT_BYTES: u64 = 256 << 20;

    pub(crate) fn next_number(&mut self) -> u32 {
        self.count += 1;
        self.count
    }

    /// Its address.
    pub(crate) fn add(&mut self, id: u32, bytes: u64, align: u64) -> u64 {
        let start = self.end.wrapping_add(GAP).max(FIRST_ADDRESS).next_multiple_of(align.max(GAP));
        self.end = start + bytes.min(Self::MAX_OBJECT_BYTES);
        self.objects.insert(id, Stored { start, bytes, ..Stored::default() });
        self.by_start.insert(start, id);
        start
    }

    pub(crate) fn owner(&self, address: u64) -> u32 {
        let before = self.by_start.range(..=address).next_back();
        before
            .filter(|(start, id)| address - **start <= self.objects[id].bytes)
            .map_or(0, |(_, id)| *id)
    }

    pub(crate) fn is_alive(&self, id: u32) -> bool {
        self.objects.get(&id).is_some_and(|stored| !stored.is_dead)
    }

    pub(crate) fn reset(&mut self, id: u32, is_zeroed: bool, is_alive: bool) {
        self.objects.entry(id).and_modify(|stored| {
            (stored.cells, stored.is_zeroed, stored.is_dead) = (Vec::new(), is_zeroed, !is_alive)
        });
    }

    pub(crate) fn release(&mut self, id: u32) {
        self.objects.remove(&id).map(|stored| self.by_start.remove(&stored.start));
    }
}

impl<D: Domain> World<'_, D> {
    fn number_of(&self, word: &D::Word) -> u64 {
        self.d.known(word).map_or(0, |bits| bits.low_word())
    }

    /// Empty for an access that is undefined behavior.
    fn cells(&mut self, place: &Place<D::Word>, bytes: u64) -> &mut [u64] {
        let (id, address) = (self.number_of(&place.object) as u32, self.number_of(&place.address));
        let flat = self.flat.as_mut().expect("this is a run on numbers");
        if let Some(stored) =
            flat.objects.get_mut(&id).filter(|stored| stored.cells.is_empty() && stored.bytes > 0)
        {
            let blank = if stored.is_dead {
                IS_WRITTEN | IS_POISON
            } else {
                IS_WRITTEN * u64::from(stored.is_zeroed)
            };
            let is_too_large = stored.bytes > Flat::MAX_OBJECT_BYTES;
            stored.cells = vec![blank; if is_too_large { 0 } else { stored.bytes as usize }];
            self.initialize(id, self.d.width(&place.address), is_too_large);
        }
        let stored = self.flat.as_mut().and_then(|flat| flat.objects.get_mut(&id));
        stored
            .and_then(|stored| {
                stored
                    .cells
                    .get_mut(address.wrapping_sub(stored.start) as usize..)?
                    .get_mut(..bytes as usize)
            })
            .unwrap_or_default()
    }

    fn initialize(&mut self, id: u32, pointer_bits: u32, is_too_large: bool) {
        let Some(object) = self.object(id).cloned() else { return };
        match object.class {
            _ if is_too_large => self.opaque_constants.push(format!(
                "{}, an object of over {} MiB,",
                object.name,
                Flat::MAX_OBJECT_BYTES >> 20
            )),
            Class::Global { initializer: Some(initializer), .. } => {
                let start = Place::of(&self.pointer_to(id, pointer_bits));
                parts_in(&initializer, 0, &(0..u64::MAX), &mut |offset, part| {
                    let what = self.written_constant(part);
                    self.write_flat(&start.plus(self.d, offset), &what);
                });
            }
            Class::Global { .. } => self.opaque_constants.push(format!(
                "an access to {}, whose content is not in this module,",
                object.name
            )),
            _ => {}
        }
    }

    pub(crate) fn set_bytes(&mut self, place: &Place<D::Word>, bytes: &[u8]) {
        self.cells(place, bytes.len() as u64)
            .iter_mut()
            .zip(bytes)
            .for_each(|(cell, byte)| *cell = u64::from(*byte) | IS_WRITTEN);
    }

    pub(crate) fn bytes_at(&mut self, place: &Place<D::Word>, count: u64) -> Vec<Option<u8>> {
        self.cells(place, count)
            .iter()
            .map(|cell| (cell & IS_POISON == 0).then_some(*cell as u8))
            .collect()
    }

    pub(super) fn read_flat(&mut self, place: &Place<D::Word>, ty: &Type) -> Lanes<D::Word> {
        let (d, shape) = (self.d, Shape::Typed(ty.clone()));
        let cells = self.cells(place, ty.bytes());
        let is_unwritten = cells.iter().any(|cell| cell & IS_WRITTEN == 0);
        let lane = |cell: &u64| Lane {
            scalar: Scalar {
                bits: d.constant(Bits::new(8, *cell)),
                poison: d.bool(cell & IS_POISON != 0),
            },
            provenance: Some(Provenance::of(d, (cell >> OBJECT_SHIFT) as u32)),
        };
        let lanes: Vec<_> = cells.iter().map(lane).collect();
        self.flat.iter_mut().for_each(|flat| flat.has_read_unwritten |= is_unwritten);
        if lanes.is_empty() { self.blank(&shape, true) } else { self.decode(&lanes, &shape) }
    }

    pub(super) fn write_flat(&mut self, place: &Place<D::Word>, what: &Written<D::Word>) {
        let bytes = self.number_of(&what.bytes(self.d));
        let cell = |world: &Self, lane: &Lane<D::Word>| {
            let provenance =
                lane.provenance.iter().map(|own| world.number_of(&own.object) << OBJECT_SHIFT);
            world.number_of(&lane.bits)
                | IS_WRITTEN
                | (world.number_of(&lane.poison) * IS_POISON)
                | provenance.sum::<u64>()
        };
        let new: Vec<u64> = match what {
            Written::Value(ty, value) => self
                .encode(value, &Shape::Typed(ty.clone()))
                .iter()
                .map(|lane| cell(self, lane))
                .collect(),
            Written::Copy { from, .. } => self.cells(from, bytes).to_vec(),
            Written::Fill { byte, .. } => {
                let filler = byte.as_ref().map_or(0, |byte| cell(self, &byte[0]));
                return self.cells(place, bytes).fill(filler);
            }
        };
        self.cells(place, bytes).iter_mut().zip(new).for_each(|(old, new)| *old = new);
    }
}
