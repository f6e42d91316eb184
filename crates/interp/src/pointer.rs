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

/// In bytes, at the width of an offset.
pub enum Stride<W> {
    Field(W),
    Scaled(W),
}

/// The address that `getelementptr` gives. `is_outside` tells those that are not in the object of `base`.
pub fn moved<'i, D: Domain<Word: 'i>>(
    d: &D,
    base: &Scalar<D::Word>,
    steps: impl IntoIterator<Item = (&'i Scalar<D::Word>, Stride<D::Word>)>,
    [inbounds, nusw, nuw]: [D::Word; 3],
    mut is_outside: impl FnMut(&D::Word) -> D::Word,
) -> Scalar<D::Word> {
    let flags = [(Flag::Nsw, d.or(&nusw, &inbounds)), (Flag::Nuw, nuw.clone())];
    let checked = |op: Op, operands: &[&Scalar<D::Word>], width: u32| {
        let flags = flags.iter().filter(|(_, is_set)| !d.is(is_set, false)).cloned();
        semantics::apply(d, op, flags, operands, width)
    };
    let mut strays_at = |address: &D::Word| match d.is(&inbounds, false) {
        true => d.bool(false),
        false => d.and(&inbounds, &is_outside(address)),
    };
    let (mut total, mut address) = (None, base.bits.clone());
    let (mut moves, mut strays, mut wraps) = (d.bool(false), strays_at(&address), d.bool(false));
    for (index, stride) in steps {
        let offset = match stride {
            Stride::Field(offset) => Scalar::defined(d, offset),
            Stride::Scaled(scale) => {
                let width = d.width(&scale);
                let index = match d.width(&index.bits) > width {
                    true => checked(Op::Trunc, &[index], width),
                    false => semantics::apply(d, Op::SExt, [], &[index], width),
                };
                match d.known(&scale).is_some_and(|scale| scale.is_one()) {
                    true => index,
                    false => checked(Op::Mul, &[&index, &Scalar::defined(d, scale)], width),
                }
            }
        };
        let width = d.width(&offset.bits);
        let low = d.extract(&address, 0, width);
        let (next, is_backward) = (d.add(&low, &offset.bits), d.is_negative(&offset.bits));
        // No object wraps around, so a step that stays inside one does not.
        let mut wrapping = d.and(&nuw, &is_backward);
        if !d.is(&inbounds, true) {
            let carries = d.ult(&next, &low);
            let outside =
                d.or(&d.and(&nuw, &carries), &d.and(&nusw, &d.xor(&carries, &is_backward)));
            wrapping = d.choose(&inbounds, &wrapping, &outside);
        }
        wraps = d.or(&wraps, &wrapping);
        total =
            Some(total.map_or(offset.clone(), |total| checked(Op::Add, &[&total, &offset], width)));
        address = with_low(d, &address, next);
        moves = d.or(&moves, &d.is_nonzero(&index.bits));
        strays = d.or(&strays, &strays_at(&address));
    }
    let causes = [base.poison.clone(), wraps, d.and(&moves, &strays)];
    Scalar {
        bits: address,
        poison: d.any(causes.into_iter().chain(total.map(|total| total.poison))),
    }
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
        let (d, object) = (self.d, &base.based().object);
        let constant = |value: u64| d.constant(Bits::new(space.index_bits.into(), value));
        let steps = indices.iter().zip(steps).map(|(index, step)| match *step {
            AddressStep::Field(offset) => (*index, Stride::Field(constant(offset))),
            AddressStep::Scaled(scale) => (*index, Stride::Scaled(constant(scale))),
        });
        let flags = [wrap.inbounds, wrap.nusw, wrap.nuw].map(|is_set| d.bool(is_set));
        let is_outside =
            |address: &D::Word| self.is_outside(object, address, &d.like(address, 0), space);
        Lane {
            scalar: moved(d, base, steps, flags, is_outside),
            provenance: base.provenance.clone(),
        }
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
