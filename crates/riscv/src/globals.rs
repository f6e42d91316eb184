//! Where the module's globals lie in the file, and what the constant ones hold.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use memchr::memmem;
use pebble_ir::{Content, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Image;
use crate::contents::{Contents, Link, Placed};

/// A function that can get at larger data is not proved.
const MAX_CONTENT_BYTES: u64 = 1 << 24;

pub struct Global {
    /// `None` if the file does not tell.
    pub address: Option<u64>,
    pub bytes: u64,
    /// At the start, as in [`Contents`].
    pub content: Vec<Option<u8>>,
    /// `None` unless the module defines it as data.
    definition: Option<Definition>,
    links: Vec<Link>,
    /// What it leads to, if it may lie at its address.
    targets: OnceLock<Option<Vec<Placed>>>,
}

#[derive(Clone, Copy)]
struct Definition {
    align: u64,
    is_constant: bool,
    /// Neither the linker nor the loader may put another in its place.
    is_final: bool,
    has_own_address: bool,
    /// It is a variable that starts with zeros, and needs no content.
    is_blank: bool,
    /// All that is not left open is in its content.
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
            let is_final = own.initializer.is_some() || own.is_only_version;
            let is_blank = !own.is_constant
                && own.initializer.as_ref().is_some_and(|own| own.content == Content::Zero);
            let initializer =
                own.initializer.as_ref().filter(|_| !is_blank && own.bytes <= MAX_CONTENT_BYTES);
            let contents =
                initializer.and_then(|initializer| Contents::of(initializer, own.bytes, image));
            let is_read = !is_final || is_blank || contents.is_some();
            let Contents { bytes: content, links } = contents.unwrap_or_default();
            let pebble_ir::Global { is_constant, has_own_address, .. } = *own;
            let definition =
                (own.is_variable && (is_final || own.is_exported)).then_some(Definition {
                    align: own.align.max(1),
                    is_constant,
                    is_final,
                    has_own_address,
                    is_blank,
                    is_read,
                });
            let mut global = Global {
                address: image.address_of(name),
                bytes: own.bytes,
                content,
                definition,
                links,
                targets: OnceLock::new(),
            };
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

    /// One that the file does not have as the module defines it: of the global at `address`, and all that it leads to.
    pub(crate) fn first_wrong(
        &self,
        name: &Arc<str>,
        address: u64,
        image: &Image,
    ) -> Option<Arc<str>> {
        let (mut pending, mut seen) = (vec![(name.clone(), address)], FxHashSet::default());
        while let Some(placed) = pending.pop() {
            let Some(own) = self.get(&placed.0).filter(|_| seen.insert(placed.clone())) else {
                continue;
            };
            let find = || self.targets(own, &placed, image);
            match if own.address == Some(placed.1) {
                own.targets.get_or_init(find).clone()
            } else {
                find()
            } {
                Some(targets) => pending.extend(targets),
                None => return Some(placed.0),
            }
        }
        None
    }

    /// `None` unless the file has the global there.
    fn targets(
        &self,
        own: &Global,
        placed @ (name, address): &Placed,
        image: &Image,
    ) -> Option<Vec<Placed>> {
        let is_there = match image.address_of(name) {
            Some(named) => named == *address || named == image.callee(*address),
            None => own.is_any_copy_enough(),
        };
        (is_there && self.has_at(name, *address, image)).then_some(())?;
        Some(
            own.links
                .iter()
                .map(|link| link.targets(placed, image))
                .collect::<Option<Vec<_>>>()?
                .concat(),
        )
    }

    /// Also apart from those that it has to be.
    fn has_at(&self, name: &str, address: u64, image: &Image) -> bool {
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
        let has_room = || {
            address.is_multiple_of(definition.align)
                && !(1..own.bytes).contains(&image.size_of(name))
        };
        (!definition.is_final && image.is_foreign(address) && has_room())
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
        self.address.is_none() && self.is_any_copy_enough()
    }

    fn is_any_copy_enough(&self) -> bool {
        !self.content.is_empty()
            && self.definition.is_some_and(|own| own.is_constant && !own.has_own_address)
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
            && (!own.is_blank || image.is_zero(address..address + self.bytes))
            && (0..).zip(&self.content).all(has_content)
    }
}
