//! Arithmetic on pointers, and their bounds.

use pebble_bits::{Bits, Domain};
use pebble_ir::{AddressStep, Flag, Op, Space, Type, Wrap};

use crate::world::{Reach, Subject};
use crate::{Lane, Provenance, Scalar, World, semantics};

pub fn is_misaligned<D: Domain>(d: &D, address: &D::Word, align: u64) -> D::Word {
    match align.max(1).trailing_zeros().min(d.width(address)) {
        0 => d.bool(false),
        bits => d.is_nonzero(&d.extract(address, 0, bits)),
    }
}

/// `address` with other low bits.
fn with_low<D: Domain>(d: &D, address: &D::Word, low: D::Word) -> D::Word {
    match d.width(address) - d.width(&low) {
        0 => low,
        rest => d.concat(&d.extract(address, d.width(&low), rest), &low),
    }
}

/// `llvm.ptrmask`.
pub fn masked<D: Domain>(d: &D, pointer: &Lane<D::Word>, mask: &Scalar<D::Word>) -> Lane<D::Word> {
    let low = d.and(&d.extract(&pointer.bits, 0, d.width(&mask.bits)), &mask.bits);
    let scalar = Scalar {
        bits: with_low(d, &pointer.bits, low),
        poison: d.or(&pointer.poison, &mask.poison),
    };
    Lane { scalar, provenance: pointer.provenance.clone() }
}

impl<D: Domain> World<'_, D> {
    /// Whether `bytes` bytes at `address` are not all inside `object`. With none, its end is inside too.
    pub fn is_outside(
        &mut self,
        object: &D::Word,
        address: &D::Word,
        bytes: &D::Word,
        space: Space,
    ) -> D::Word {
        let d = self.d;
        let [address, bytes] = [address, bytes]
            .map(|word| d.extend(word, d.width(address).max(d.width(bytes)), false));
        let narrow = d.extract(&address, 0, space.bits.into());
        if let Some([offset, size]) = self.constant_offset(object, &narrow) {
            return d.or(
                &d.bool(offset > size),
                &d.ult(&d.like(&bytes, size.wrapping_sub(offset) as i64), &bytes),
            );
        }
        let [start, end] =
            self.extent(object, space).map(|end| d.extend(&end, d.width(&address), false));
        if d.known(object).is_some_and(|id| {
            self.object(id.low_word() as u32).is_some_and(|object| object.extent.is_some())
        }) {
            // Where the object lies cancels out.
            let (offset, size) = (d.sub(&address, &start), d.sub(&end, &start));
            return d.or(&d.ult(&size, &bytes), &d.ult(&d.sub(&size, &bytes), &offset));
        }
        let after = d.add(&address, &bytes);
        d.any([d.ult(&address, &start), d.ult(&after, &address), d.ult(&end, &after)])
    }

    /// `getelementptr`, on one lane.
    pub(crate) fn address(
        &mut self,
        base: &Lane<D::Word>,
        indices: &[&Scalar<D::Word>],
        steps: &[AddressStep],
        wrap: Wrap,
        space: Space,
    ) -> Lane<D::Word> {
        let (d, width, object) = (self.d, u32::from(space.index_bits), &base.based().object);
        let flags = [(Flag::Nsw, d.bool(wrap.nusw)), (Flag::Nuw, d.bool(wrap.nuw))];
        let checked = |op: Op, operands: &[&Scalar<D::Word>]| {
            semantics::apply(
                d,
                op,
                flags.iter().filter(|(_, is_set)| d.is(is_set, true)).cloned(),
                operands,
                width,
            )
        };
        let constant = |value: u64| Scalar::defined(d, d.constant(Bits::new(width, value)));
        let mut strays_at = |address: &D::Word| match wrap.inbounds {
            true => self.is_outside(object, address, &d.like(address, 0), space),
            false => d.bool(false),
        };

        let (mut total, mut address) = (None, base.bits.clone());
        let (mut moves, mut strays, mut wraps) =
            (d.bool(false), strays_at(&address), d.bool(false));
        for (index, step) in indices.iter().zip(steps) {
            let offset = match *step {
                AddressStep::Field(offset) => constant(offset),
                AddressStep::Scaled(scale) => {
                    let index = match d.width(&index.bits) > width {
                        true => checked(Op::Trunc, &[index]),
                        false => semantics::apply(d, Op::SExt, [], &[index], width),
                    };
                    if scale == 1 { index } else { checked(Op::Mul, &[&index, &constant(scale)]) }
                }
            };
            let low = d.extract(&address, 0, width);
            let next = d.add(&low, &offset.bits);
            // No object wraps around, so a step that stays inside one does not.
            let is_backward = d.is_negative(&offset.bits);
            let faults = match wrap.inbounds {
                true => [d.and(&d.bool(wrap.nuw), &is_backward), d.bool(false)],
                false => {
                    let carries = d.ult(&next, &low);
                    [
                        d.and(&d.bool(wrap.nuw), &carries),
                        d.and(&d.bool(wrap.nusw), &d.xor(&carries, &is_backward)),
                    ]
                }
            };
            wraps = d.or(&wraps, &d.any(faults));
            total =
                Some(total.map_or(offset.clone(), |total| checked(Op::Add, &[&total, &offset])));
            address = with_low(d, &address, next);
            moves = d.or(&moves, &d.is_nonzero(&index.bits));
            strays = d.or(&strays, &strays_at(&address));
        }
        let poison = d.any(
            [base.poison.clone(), wraps, d.and(&moves, &strays)]
                .into_iter()
                .chain(total.map(|total| total.poison)),
        );
        Lane { scalar: Scalar { bits: address, poison }, provenance: base.provenance.clone() }
    }

    /// `inttoptr`, on one lane.
    pub(crate) fn pointer_from(
        &mut self,
        number: &Scalar<D::Word>,
        ty: &Type,
        reach: &Reach,
    ) -> Lane<D::Word> {
        let address = Scalar {
            bits: self.d.resize(&number.bits, ty.lane_bits(), false),
            poison: number.poison.clone(),
        };
        let mut pointer = self.pointer_at(&address, reach);
        if let (Some(provenance), false) =
            (&mut pointer.provenance, ty.space().is_some_and(|space| self.is_null_valid_in(space)))
        {
            provenance.object = self.d.choose(
                &self.d.is_zero(&address.bits),
                &self.object_word(0),
                &provenance.object,
            );
        }
        pointer
    }

    /// A pointer into whatever object lies at `address`.
    pub(crate) fn pointer_at(&mut self, address: &Scalar<D::Word>, reach: &Reach) -> Lane<D::Word> {
        let d = self.d;
        let object = match (&self.flat, d.known(&address.bits)) {
            (Some(flat), Some(address)) => self.object_word(flat.owner(address.low_word())),
            _ => {
                let name = Subject::Owner.bits(Provenance::<D::Word>::OBJECT_BITS);
                let number = self.oracle.function(d, name, [&address.bits, &d.bool(false)]);
                self.reachable(number, reach)
            }
        };
        Lane {
            scalar: address.clone(),
            provenance: Some(Provenance { object, ..Provenance::of(d, 0) }),
        }
    }
}
