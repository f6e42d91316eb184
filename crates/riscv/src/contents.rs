//! The bytes that the IR gives a global.

use std::sync::Arc;

use pebble_bits::{Bits, Concrete};
use pebble_interp::Scalar;
use pebble_interp::world::parts_in;
use pebble_ir::{Constant, Content, Operand, Type};

use crate::Image;
use crate::meaning::{Meaning, is_pure};

pub struct Reader<'r> {
    pub image: &'r Image,
    /// The globals that it has come across.
    pub named: Vec<Arc<str>>,
}

impl Reader<'_> {
    /// Of a scalar. `None` if it depends on an address that the file does not tell.
    fn value(&mut self, constant: &Constant) -> Option<Bits> {
        match &constant.content {
            _ if constant.ty.scalar_count() != 1 => None,
            Content::Bits(bits) => Some(bits.clone()),
            Content::Zero => Some(Bits::zero(constant.ty.lane_bits())),
            Content::Global(name) => {
                self.named.push(name.clone());
                let address =
                    self.image.address_of(name).filter(|own| !self.image.may_be_stubbed(*own))?;
                Some(Bits::new(constant.ty.lane_bits(), address))
            }
            Content::Expression(inner) if is_pure(inner) => {
                let parts = inner
                    .operands
                    .iter()
                    .map(|own| if let Operand::Constant(own) = own { Some(own) } else { None });
                let parts = parts.collect::<Option<Vec<_>>>()?;
                let values = parts
                    .iter()
                    .map(|own| Some([Scalar::defined(&Concrete, self.value(own)?)].into()));
                let values = values.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?;
                Some(Meaning::on_numbers().of(inner, &parts[0].ty, &values).swap_remove(0).bits)
            }
            _ => None,
        }
    }

    /// Writes the bytes of a constant. False if some part of it has a layout that is not known.
    pub fn read(&mut self, constant: &Constant, content: &mut [Option<u8>]) -> bool {
        let mut is_read = true;
        parts_in(constant, 0, &(0..content.len() as u64), &mut |offset, part| {
            let place = &mut content[offset as usize..][..part.ty.bytes() as usize];
            let lane_bytes = part.ty.lane_bits().div_ceil(8).max(1) as usize;
            let is_packed = matches!(part.ty, Type::Vector { .. }) && part.ty.lane_bits() % 8 != 0;
            let write = |lane: &mut [Option<u8>], words: &[u64]| {
                lane.iter_mut()
                    .zip(words.iter().flat_map(|own| own.to_le_bytes()).chain(std::iter::repeat(0)))
                    .for_each(|(byte, own)| *byte = Some(own))
            };
            match &part.content {
                Content::Undef | Content::Poison => {}
                Content::Zero => place.fill(Some(0)),
                _ if is_packed => is_read = false,
                Content::Bits(bits) => {
                    place.chunks_mut(lane_bytes).for_each(|lane| write(lane, &bits.to_words()))
                }
                Content::Parts(lanes) => {
                    is_read &= lanes
                        .iter()
                        .zip(place.chunks_mut(lane_bytes))
                        .all(|(own, lane)| self.read(own, lane))
                }
                Content::Global(_) | Content::Expression(_) => {
                    self.value(part).iter().for_each(|own| write(place, &own.to_words()))
                }
                _ => is_read = false,
            }
        });
        is_read
    }
}
