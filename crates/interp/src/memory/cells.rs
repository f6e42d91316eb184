//! How values lie in memory. A cell has some bytes, is poison or not as a whole, and keeps the provenance of
//! the pointer that it is a piece of.

use pebble_bits::{Bits, Domain};
use pebble_ir::Type;

use crate::compute::scalars;
use crate::world::Subject;
use crate::{Lane, Lanes, Provenance, Scalar, World, vector};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Typed(Type),
    /// The cells that hold this many bytes.
    Cells(u64),
}

impl Shape {
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Typed(ty) => ty.bytes(),
            Self::Cells(bytes) => *bytes,
        }
    }
}

/// The scalars and vectors that a value consists of, each with its offset and the index of its first scalar.
pub fn pieces(ty: &Type) -> Vec<(u64, usize, &Type)> {
    let Type::Aggregate(aggregate) = ty else { return vec![(0, 0, ty)] };
    let (mut found, mut first) = (Vec::new(), 0);
    for (offset, field) in aggregate.fields() {
        found.extend(
            pieces(field).into_iter().map(|(inner, index, ty)| (offset + inner, first + index, ty)),
        );
        first += field.scalar_count() as usize;
    }
    found
}

impl<D: Domain> World<'_, D> {
    fn cell_bits(&self) -> u32 {
        8 * self.settings.grain as u32
    }

    pub fn blank(&self, shape: &Shape, is_poison: bool) -> Lanes<D::Word> {
        let d = self.d;
        match shape {
            Shape::Typed(ty) => {
                ty.scalars().into_iter().map(|ty| Lane::blank(d, ty, is_poison)).collect()
            }
            Shape::Cells(bytes) => {
                let scalar = Scalar {
                    bits: d.constant(Bits::zero(self.cell_bits())),
                    poison: d.bool(is_poison),
                };
                Lanes::from_elem(
                    Lane { scalar, provenance: Some(Provenance::of(d, 0)) },
                    (bytes / self.settings.grain) as usize,
                )
            }
        }
    }

    /// What fills up the last byte is unspecified, but a load of the same type relies on it.
    fn padding(&mut self, bits: u32) -> D::Word {
        self.oracle.variable(self.d, Subject::Padding.bits(bits))
    }

    pub(crate) fn encode(&mut self, lanes: &[Lane<D::Word>], shape: &Shape) -> Lanes<D::Word> {
        let (d, is_big, Shape::Typed(ty)) = (self.d, self.is_big_endian(), shape) else {
            return lanes.into();
        };
        let (mut parts, bits) = (scalars(lanes), ty.lane_bits() * lanes.len() as u32);
        if !bits.is_multiple_of(8) {
            let padding = Scalar::defined(d, self.padding(8 - bits % 8));
            let whole = vector::regroup(d, &parts, bits, is_big).swap_remove(0);
            parts = vec![Scalar { bits: d.concat(&padding.bits, &whole.bits), ..whole }];
        }
        let cells = vector::regroup(d, &parts, self.cell_bits(), is_big);
        let (per_lane, none) = ((cells.len() / lanes.len()).max(1), Provenance::of(d, 0));
        let provenance = |index: usize| {
            lanes
                .get(index / per_lane)
                .and_then(|lane| lane.provenance.as_ref())
                .unwrap_or(&none)
                .clone()
        };
        cells
            .into_iter()
            .enumerate()
            .map(|(index, scalar)| Lane { scalar, provenance: Some(provenance(index)) })
            .collect()
    }

    /// Notes where `cells`, which were written as `from`, are read as something that they are not.
    pub(crate) fn doubt_punning(&mut self, cells: &[Lane<D::Word>], from: &Shape, to: &Shape) {
        let d = self.d;
        let is_odd = |shape: &Shape| matches!(shape, Shape::Typed(ty) if !ty.lane_bits().is_multiple_of(8) && ty.bytes() > 1);
        self.doubt(d.bool(is_odd(from)), "how a type that does not fill its bytes lies in memory");
        if let (Shape::Typed(ty), true) = (to, self.settings.is_exact) {
            let objects = || cells.iter().map(|cell| &cell.based().object);
            let is_punned = match ty.space() {
                Some(_) => d.any(
                    objects()
                        .take(ty.lane().bytes().div_ceil(self.settings.grain) as usize)
                        .map(|object| d.ne(object, &cells[0].based().object)),
                ),
                None => d.any(objects().map(|object| d.is_nonzero(object))),
            };
            self.doubt(is_punned, "what it means to read a pointer as a number, or the reverse");
        }
    }

    /// A number is made of the addresses in the cells. A pointer has an object only if all its cells have it.
    pub(crate) fn decode(&mut self, cells: &[Lane<D::Word>], shape: &Shape) -> Lanes<D::Word> {
        let (d, is_big, Shape::Typed(ty)) = (self.d, self.is_big_endian(), shape) else {
            return cells.into();
        };
        let (mut parts, bits) = (scalars(cells), ty.lane_bits() * ty.scalar_count() as u32);
        if !bits.is_multiple_of(8) {
            let whole = vector::regroup(d, &parts, bits.next_multiple_of(8), is_big).swap_remove(0);
            let is_foreign =
                d.ne(&d.extract(&whole.bits, bits, 8 - bits % 8), &self.padding(8 - bits % 8));
            parts = vec![Scalar {
                bits: d.extract(&whole.bits, 0, bits),
                poison: d.or(&whole.poison, &is_foreign),
            }];
        }
        let lanes = vector::regroup(d, &parts, ty.lane_bits(), is_big);
        if ty.space().is_none() {
            return lanes.into_iter().map(Lane::from).collect();
        }
        let per_lane = cells.len() / lanes.len();
        let pointer = |(scalar, cells): (Scalar<D::Word>, &[Lane<D::Word>])| {
            let first = cells[0].based();
            let is_whole =
                d.all(cells[1..].iter().map(|cell| d.eq(&cell.based().object, &first.object)));
            Lane {
                scalar,
                provenance: Some(Provenance::choose(d, &is_whole, first, &Provenance::of(d, 0))),
            }
        };
        lanes.into_iter().zip(cells.chunks(per_lane)).map(pointer).collect()
    }

    /// The cells `older`, with `written` over them. They start `distance` bytes after it, if `is_same_object`.
    pub(crate) fn overlay(
        &self,
        written: &[Lane<D::Word>],
        older: &[Lane<D::Word>],
        distance: &D::Word,
        is_same_object: &D::Word,
    ) -> Lanes<D::Word> {
        let d = self.d;
        let cell = |(index, old): (i64, &Lane<D::Word>)| {
            (0..).zip(written).fold(old.clone(), |other, (at, new): (i64, _)| {
                let is_there =
                    d.eq(distance, &d.like(distance, (at - index) * self.settings.grain as i64));
                Lane::choose(d, &d.and(is_same_object, &is_there), new, &other)
            })
        };
        (0..).zip(older).map(cell).collect()
    }
}
