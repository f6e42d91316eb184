//! Where the module's globals lie in the file, and what the constant ones hold.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use memchr::memmem;
use pebble_interp::world::parts_in;
use pebble_ir::{Constant, Content, Module, Type};
use rustc_hash::FxHashMap;

use crate::Image;

/// A function that names a larger constant is not proved.
const MAX_CONTENT_BYTES: u64 = 1 << 24;

pub struct Global {
    /// `None` if the file does not tell.
    pub address: Option<u64>,
    pub bytes: u64,
    /// Of a constant. Padding is left open, and so is an address unless it is that of a symbol.
    pub content: Vec<Option<u8>>,
    /// `None` unless the module defines it as data.
    definition: Option<Definition>,
}

#[derive(Clone, Copy)]
struct Definition {
    align: u64,
    is_constant: bool,
    /// Neither the linker nor the loader may put another in its place.
    is_final: bool,
    has_own_address: bool,
    /// All of a constant that is not left open is in its content.
    is_read: bool,
}

pub struct Globals {
    by_name: FxHashMap<Arc<str>, Global>,
    /// The end of each variable, by its address.
    extents: BTreeMap<u64, u64>,
    /// The bytes of each global that is finally defined, by name.
    defined: Vec<(Range<u64>, Arc<str>)>,
    /// The bytes of the others, as far as the file has them.
    replaceable: Vec<Range<u64>>,
}

impl Globals {
    pub fn new(module: &Module, image: &Image) -> Self {
        let placed = |(name, own): (&Arc<str>, &pebble_ir::Global)| {
            let (mut content, is_final) =
                (Vec::new(), own.initializer.is_some() || own.is_only_version);
            let is_read = !(own.is_constant && is_final)
                || own.initializer.as_ref().is_some_and(|initializer| {
                    own.bytes <= MAX_CONTENT_BYTES && {
                        content.resize(own.bytes as usize, None);
                        read(initializer, image, &mut content)
                    }
                });
            let pebble_ir::Global { is_constant, has_own_address, .. } = *own;
            let definition =
                (own.is_variable && (is_final || own.is_exported)).then_some(Definition {
                    align: own.align.max(1),
                    is_constant,
                    is_final,
                    has_own_address,
                    is_read,
                });
            let mut global =
                Global { address: image.address_of(name), bytes: own.bytes, content, definition };
            // A linker drops the names of private globals.
            if global.is_known_by_content() {
                let sections = image.sections().filter(|own| !own.is_writable && !own.is_code);
                let start = global.content.iter().map_while(|own| *own).collect_vec();
                let places = sections.flat_map(|own| {
                    memmem::find_iter(&own.bytes, &start).map(|offset| own.start + offset as u64)
                });
                global.address =
                    places.filter(|at| global.may_lie_at(*at, image)).exactly_one().ok();
            }
            (name.clone(), global)
        };
        let by_name: FxHashMap<_, _> = module.globals.iter().map(placed).collect();
        let (mut extents, mut defined, mut replaceable) = (Vec::new(), Vec::new(), Vec::new());
        for (name, own) in &by_name {
            let Some(start) = own.address else { continue };
            extents.push((start, start.saturating_add(own.bytes)));
            if own.definition.is_some_and(|own| own.is_final) {
                defined.push((start..start.saturating_add(own.bytes), name.clone()));
            } else if module.globals[name].is_variable {
                replaceable.push(start..start.saturating_add(own.bytes.max(image.size_of(name))));
            }
        }
        Self { extents: extents.into_iter().sorted().collect(), defined, replaceable, by_name }
    }

    /// Whether the file has the global at `address` as the module defines it, and apart from those that it has to be.
    pub(crate) fn has_at(&self, name: &str, address: u64, image: &Image) -> bool {
        let Some((own, Some(definition))) =
            self.get(name).filter(|own| own.bytes > 0).map(|own| (own, own.definition))
        else {
            return true;
        };
        let is_in_the_way = |(bytes, other): &(Range<u64>, Arc<str>)| {
            let may_share = |other: Definition| {
                definition.is_constant
                    && other.is_constant
                    && !(definition.has_own_address && other.has_own_address)
            };
            !bytes.is_empty()
                && address < bytes.end
                && bytes.start < address + own.bytes
                && **other != *name
                && !self.by_name[other].definition.is_some_and(may_share)
        };
        // The linker has yet to make room for a common symbol.
        (!definition.is_final && image.is_foreign(address))
            || (own.may_lie_at(address, image) && !self.defined.iter().any(is_in_the_way))
    }

    /// The number in these bytes, if it is there whenever the program runs.
    pub(crate) fn constant(&self, image: &Image, address: u64, bytes: u32) -> Option<u64> {
        let is_apart =
            |own: &Range<u64>| own.end <= address || address + u64::from(bytes) <= own.start;
        image.constant(address, bytes).filter(|_| self.replaceable.iter().all(is_apart))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Global> {
        self.by_name.get(name)
    }

    /// Whether all these bytes are in one global.
    pub(crate) fn contain(&self, address: u64, bytes: u32) -> bool {
        let before = self.extents.range(..=address).next_back();
        before.is_some_and(|(_, end)| {
            end.checked_sub(address).is_some_and(|room| room >= bytes.into())
        })
    }
}

impl Global {
    /// Whether it has no name in the file, and any constant with its content will do.
    pub fn is_known_by_content(&self) -> bool {
        self.address.is_none()
            && !self.content.is_empty()
            && self.definition.is_some_and(|own| !own.has_own_address)
    }

    fn may_lie_at(&self, address: u64, image: &Image) -> bool {
        let (Some(own), Some(section)) = (self.definition, image.section_at(address)) else {
            return false;
        };
        let has_content = |(offset, byte): (u64, &Option<u8>)| {
            byte.is_none() || image.byte(address + offset) == *byte
        };
        // A constant that is known only by its content must not be some variable.
        let suits_section = if own.is_constant {
            self.address.is_some() || !section.is_writable
        } else {
            section.is_writable
        };
        own.is_read
            && address.is_multiple_of(own.align)
            && self.bytes <= section.start + section.size - address
            && suits_section
            && (0..).zip(&self.content).all(has_content)
    }
}

/// Writes the bytes of a constant. False if some part of it has a layout that is not known.
fn read(constant: &Constant, image: &Image, content: &mut [Option<u8>]) -> bool {
    let mut is_read = true;
    parts_in(constant, 0, &(0..content.len() as u64), &mut |offset, part| {
        let place = &mut content[offset as usize..][..part.ty.bytes() as usize];
        let lane_bytes = part.ty.lane_bits().div_ceil(8).max(1) as usize;
        let is_packed = matches!(part.ty, Type::Vector { .. }) && part.ty.lane_bits() % 8 != 0;
        let write = |lane: &mut [Option<u8>], words: &[u64]| {
            lane.iter_mut()
                .zip(words.iter().flat_map(|own| own.to_le_bytes()))
                .for_each(|(byte, own)| *byte = Some(own))
        };
        match &part.content {
            Content::Undef | Content::Poison | Content::Expression(_) => {}
            Content::Zero => place.fill(Some(0)),
            _ if is_packed => is_read = false,
            Content::Bits(bits) => {
                place.chunks_mut(lane_bytes).for_each(|lane| write(lane, &bits.to_words()))
            }
            Content::Parts(lanes) => {
                is_read &= lanes
                    .iter()
                    .zip(place.chunks_mut(lane_bytes))
                    .all(|(own, lane)| read(own, image, lane))
            }
            Content::Global(name) => write(place, image.address_of(name).as_slice()),
            _ => is_read = false,
        }
    });
    is_read
}
