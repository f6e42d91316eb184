//! Values that come from outside: arguments, memory, and what calls return.

use std::sync::Arc;

use pebble_bits::Domain;
use pebble_ir::Type;

use super::{Name, Part, Subject, World};
use crate::memory::Shape;
use crate::{Lane, Lanes, Provenance, Scalar, Value};

/// The objects that were there before the function was called have numbers of this many bits.
pub(super) const OLD_BITS: u32 = 20;

/// Which of the function's own objects an unknown pointer may point into.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reach {
    #[default]
    None,
    These(Arc<[u32]>),
    /// Any that is not private.
    Any,
}

/// A scalar, or some cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unknown<W> {
    pub subject: Subject,
    /// The arguments, if the subject is a function.
    pub at: Option<[W; 2]>,
    pub lane: u32,
    pub shape: Shape,
    pub reach: Reach,
}

impl<D: Domain> World<'_, D> {
    /// Each scalar may be poison, and if inputs may, `undef`.
    pub fn unknown(
        &mut self,
        subject: Subject,
        at: Option<[D::Word; 2]>,
        ty: &Type,
        reach: &Reach,
    ) -> Value<D::Word> {
        let scalar = |(lane, ty): (u32, &Type)| {
            let shape = Shape::Typed(ty.clone());
            self.input(Unknown {
                subject: subject.clone(),
                at: at.clone(),
                lane,
                shape,
                reach: reach.clone(),
            })
        };
        let scalars: Vec<_> = (0..).zip(ty.scalars()).map(scalar).collect();
        self.join(&scalars)
    }

    fn part(&mut self, unknown: &Unknown<D::Word>, cell: u64, part: Part, width: u32) -> D::Word {
        let (d, subject) = (self.d, unknown.subject.clone());
        match &unknown.at {
            Some([first, address]) if subject == Subject::Cell => {
                let address = d.add(address, &d.like(address, (cell * self.settings.grain) as i64));
                self.oracle.function(d, Name { subject, lane: 0, part, width }, [first, &address])
            }
            Some([a, b]) => self.oracle.function(
                d,
                Name { subject, lane: unknown.lane + cell as u32, part, width },
                [a, b],
            ),
            None => self
                .oracle
                .variable(d, Name { subject, lane: unknown.lane + cell as u32, part, width }),
        }
    }

    /// How many pieces it is made of, their width, and whether they have provenance.
    fn pieces(&self, unknown: &Unknown<D::Word>) -> (u64, u32, bool) {
        match &unknown.shape {
            Shape::Typed(ty) if unknown.subject != Subject::Cell => {
                (1, ty.lane_bits(), ty.space().is_some())
            }
            shape => (shape.bytes() / self.settings.grain, 8 * self.settings.grain as u32, true),
        }
    }

    /// A member of the set. With `other`, which gives new variables, it is any member.
    pub fn member(
        &mut self,
        unknown: &Unknown<D::Word>,
        mut other: Option<&mut dyn FnMut(u32) -> D::Word>,
    ) -> Lanes<D::Word> {
        let (d, (count, width, has_provenance)) = (self.d, self.pieces(unknown));
        let piece = |cell: u64| {
            let mut drawn = |world: &mut Self, part: Part, width: u32| {
                let first = world.part(unknown, cell, part, width);
                match &mut other {
                    Some(fresh) => d.choose(
                        &world.part(unknown, cell, Part::IsUndef, 1),
                        &fresh(width),
                        &first,
                    ),
                    None => first,
                }
            };
            let bits = drawn(self, Part::Bits, width);
            let provenance = has_provenance.then(|| {
                let number = drawn(self, Part::Object, Provenance::<D::Word>::OBJECT_BITS);
                Provenance {
                    object: self.reachable(number, &unknown.reach),
                    ..Provenance::of(d, 0)
                }
            });
            Lane {
                scalar: Scalar { bits, poison: self.part(unknown, cell, Part::IsPoison, 1) },
                provenance,
            }
        };
        let lanes: Lanes<_> = (0..count).map(piece).collect();
        if unknown.subject != Subject::Cell {
            return lanes;
        }
        if matches!(&unknown.shape, Shape::Typed(ty) if ty.space().is_none())
            && self.oracle.is_inventing()
        {
            self.doubt_punning(&lanes, &Shape::Cells(0), &unknown.shape);
        }
        self.decode(&lanes, &unknown.shape)
    }

    pub(super) fn is_undef(&mut self, unknown: &Unknown<D::Word>) -> D::Word {
        self.d
            .any((0..self.pieces(unknown).0).map(|cell| self.part(unknown, cell, Part::IsUndef, 1)))
    }

    /// Any number, made that of an object in `reach`.
    pub fn reachable(&mut self, number: D::Word, reach: &Reach) -> D::Word {
        let d = self.d;
        let leaked = match reach {
            Reach::Any => return number,
            Reach::None => &[][..],
            Reach::These(leaked) => leaked,
        };
        let old = d.extend(&d.extract(&number, 0, OLD_BITS), d.width(&number), false);
        self.objects.old.insert(old.clone());
        leaked
            .iter()
            .map(|id| d.like(&number, (*id).into()))
            .fold(old, |other, id| d.choose(&d.eq(&number, &id), &id, &other))
    }
}
