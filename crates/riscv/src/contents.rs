//! The bytes that the IR gives a global.

use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::{Binary, Bits, Concrete};
use pebble_interp::Scalar;
use pebble_interp::world::parts_in;
use pebble_ir::{Constant, Content, Operand, Type};

use crate::Image;
use crate::meaning::{Meaning, is_pure};

/// A global, and where it is taken to lie.
pub type Placed = (Arc<str>, u64);

/// A scalar in a global that depends on addresses.
pub struct Link {
    offset: u64,
    value: Constant,
}

#[derive(Default)]
pub struct Contents {
    /// Padding is left open, and so is a link to what has no symbol.
    pub bytes: Vec<Option<u8>>,
    pub links: Vec<Link>,
}

fn evaluate(
    constant: &Constant,
    address_of: &mut impl FnMut(&Arc<str>) -> Option<u64>,
) -> Option<Bits> {
    match &constant.content {
        _ if constant.ty.scalar_count() != 1 || constant.ty.lane_bits() > 64 => None,
        Content::Bits(bits) => Some(bits.clone()),
        Content::Zero => Some(Bits::zero(constant.ty.lane_bits())),
        Content::Global(name) => Some(Bits::new(constant.ty.lane_bits(), address_of(name)?)),
        Content::Expression(inner) if is_pure(inner) => {
            let parts = inner
                .operands
                .iter()
                .map(|own| if let Operand::Constant(own) = own { Some(own) } else { None });
            let parts = parts.collect::<Option<Vec<_>>>()?;
            let values = parts
                .iter()
                .map(|own| Some([Scalar::defined(&Concrete, evaluate(own, address_of)?)].into()));
            let values = values.collect::<Option<Vec<_>>>()?;
            Some(Meaning::on_numbers().of(inner, &parts[0].ty, &values).swap_remove(0).bits)
        }
        _ => None,
    }
}

fn named_address(image: &Image, name: &str) -> Option<u64> {
    image.address_of(name).filter(|own| !image.may_be_stubbed(*own))
}

impl Link {
    /// The globals that it leads to, if the file has it right in `holder`. One of them may have no symbol; the file then tells where it is.
    pub fn targets(&self, (holder, start): &Placed, image: &Image) -> Option<Vec<Placed>> {
        let known = |name: &Arc<str>| {
            if name == holder { Some(*start) } else { named_address(image, name) }
        };
        let mut names = Vec::new();
        let without = evaluate(&self.value, &mut |name| {
            names.push(name.clone());
            known(name).or(Some(0))
        })?;
        let found = Bits::new(
            without.width(),
            image.word(start + self.offset, self.value.ty.bytes() as u32)?,
        );
        // A narrow one is a distance, and so has a sign.
        let distance = found.binary(Binary::Sub, &without).low_word();
        let unnamed = if found.width() == 64 {
            distance
        } else {
            start.wrapping_add_signed(
                Bits::new(found.width(), distance.wrapping_sub(*start)).to_i64()?,
            )
        };
        let address = |name: &Arc<str>| known(name).unwrap_or(unnamed);
        names.iter().unique().filter(|own| known(own).is_none()).at_most_one().ok()?;
        (evaluate(&self.value, &mut |name| Some(address(name)))? == found).then_some(())?;
        Some(names.iter().map(|own| (own.clone(), address(own))).collect())
    }
}

impl Contents {
    /// `None` if some part has a layout that is not known.
    pub fn of(constant: &Constant, bytes: u64, image: &Image) -> Option<Self> {
        let mut contents = Self { bytes: vec![None; bytes as usize], links: Vec::new() };
        let mut is_read = true;
        parts_in(constant, 0, &(0..bytes), &mut |offset, part| {
            is_read &= contents.add(offset, part, image)
        });
        is_read.then_some(contents)
    }

    /// Of a part that is no structure and no array, unless it is all zero or open.
    fn add(&mut self, offset: u64, part: &Constant, image: &Image) -> bool {
        let place = &mut self.bytes[offset as usize..][..part.ty.bytes() as usize];
        let lane_bytes = part.ty.lane_bits().div_ceil(8).max(1) as usize;
        let is_packed =
            matches!(part.ty, Type::Vector { .. }) && !part.ty.lane_bits().is_multiple_of(8);
        let write = |lane: &mut [Option<u8>], bits: &Bits| {
            let bytes =
                bits.to_words().into_iter().flat_map(u64::to_le_bytes).chain(std::iter::repeat(0));
            lane.iter_mut().zip(bytes).for_each(|(byte, own)| *byte = Some(own))
        };
        match &part.content {
            Content::Undef | Content::Poison => {}
            Content::Zero => place.fill(Some(0)),
            _ if is_packed => return false,
            Content::Bits(bits) => place.chunks_mut(lane_bytes).for_each(|lane| write(lane, bits)),
            Content::Parts(lanes) => {
                return (offset..)
                    .step_by(lane_bytes)
                    .zip(lanes.iter())
                    .all(|(offset, own)| self.add(offset, own, image));
            }
            Content::Global(_) | Content::Expression(_) => {
                evaluate(part, &mut |name| named_address(image, name))
                    .iter()
                    .for_each(|own| write(place, own));
                self.links.push(Link { offset, value: part.clone() });
            }
            _ => return false,
        }
        true
    }
}
