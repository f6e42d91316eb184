//! Where the module's globals lie in the file, and what the constant ones hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use pebble_interp::world::parts_in;
use pebble_ir::{Constant, Content, Module};
use rustc_hash::FxHashMap;

use crate::Image;

/// A larger constant is not compared with the file, nor read at a known offset.
const MAX_CONTENT_BYTES: u64 = 1 << 24;

pub struct Global {
    /// `None` if the file does not tell.
    pub address: Option<u64>,
    pub bytes: u64,
    /// Of a constant. Pointers and padding are left open.
    pub content: Vec<Option<u8>>,
}

pub struct Globals {
    by_name: FxHashMap<Arc<str>, Global>,
    /// The end of each variable, by its address.
    extents: BTreeMap<u64, u64>,
}

impl Globals {
    pub fn new(module: &Module, image: &Image) -> Self {
        let placed = |(name, own): (&Arc<str>, &pebble_ir::Global)| {
            let initializer = own
                .initializer
                .as_ref()
                .filter(|_| own.is_constant && own.bytes <= MAX_CONTENT_BYTES);
            let content = initializer.map(|all| content(all, own.bytes)).unwrap_or_default();
            let mut global = Global { address: image.address_of(name), bytes: own.bytes, content };
            // A linker drops the names of private globals.
            if global.address.is_none() && !global.content.is_empty() {
                let sections = image.sections().filter(|own| !own.is_writable && !own.is_code);
                let places = sections.flat_map(|own| own.start..own.start + own.size);
                global.address = places
                    .filter(|at| at.is_multiple_of(own.align.max(1)) && global.lies_at(*at, image))
                    .exactly_one()
                    .ok();
            }
            (name.clone(), global)
        };
        let by_name: FxHashMap<_, _> = module.globals.iter().map(placed).collect();
        let sized = by_name
            .values()
            .filter_map(|own| Some((own.address?, own.address?.checked_add(own.bytes)?)));
        Self { extents: sized.sorted().collect(), by_name }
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
    /// Whether the file has its content there.
    pub fn lies_at(&self, address: u64, image: &Image) -> bool {
        (0..).zip(&self.content).all(|(offset, byte)| {
            byte.is_none() || image.byte(address.wrapping_add(offset)) == *byte
        })
    }
}

fn content(initializer: &Constant, bytes: u64) -> Vec<Option<u8>> {
    let mut content = vec![None; bytes as usize];
    parts_in(initializer, 0, &(0..bytes), &mut |offset, part| {
        let place = content.iter_mut().skip(offset as usize).take(part.ty.bytes() as usize);
        match &part.content {
            Content::Zero => place.for_each(|byte| *byte = Some(0)),
            Content::Bits(bits) if part.ty.lanes().is_none() => place
                .zip(bits.to_words().into_iter().flat_map(u64::to_le_bytes))
                .for_each(|(byte, own)| *byte = Some(own)),
            _ => {}
        }
    });
    content
}
