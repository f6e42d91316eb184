//! Values of any type, as lists of scalars.

use std::ops::Deref;

use pebble_bits::{Bits, Domain};
use pebble_ir::Type;
use smallvec::{SmallVec, smallvec};

use crate::Scalar;
use crate::world::OriginId;

/// What a pointer has besides its address. Equal addresses do not make equal pointers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provenance<W> {
    /// The number of the object that it may access. Zero is none.
    pub object: W,
    /// The parameter that it is based on, counted from one, where an attribute makes that matter.
    pub tag: W,
}

/// A number, a pointer, or a cell of memory, which may be a piece of either.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lane<W> {
    pub scalar: Scalar<W>,
    pub provenance: Option<Provenance<W>>,
}

/// One for each of [`Type::scalars`].
pub type Lanes<W> = SmallVec<[Lane<W>; 1]>;

/// With `undef` a value is a set, from which each use draws anew.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value<W> {
    /// One member of the set: that in which all uses of each `undef` agree.
    pub lanes: Lanes<W>,
    /// How to draw others. Without it there are none.
    pub origin: Option<OriginId>,
}

impl<W: Clone> Provenance<W> {
    pub const OBJECT_BITS: u32 = 32;
    pub const TAG_BITS: u32 = 16;

    pub fn of<D: Domain<Word = W>>(d: &D, object: u32) -> Self {
        Self {
            object: d.number(Self::OBJECT_BITS, object.into()),
            tag: d.number(Self::TAG_BITS, 0),
        }
    }

    pub fn choose<D: Domain<Word = W>>(d: &D, condition: &W, then: &Self, other: &Self) -> Self {
        Self {
            object: d.choose(condition, &then.object, &other.object),
            tag: d.choose(condition, &then.tag, &other.tag),
        }
    }
}

impl<W> Deref for Lane<W> {
    type Target = Scalar<W>;

    fn deref(&self) -> &Scalar<W> {
        &self.scalar
    }
}

impl<W> From<Scalar<W>> for Lane<W> {
    fn from(scalar: Scalar<W>) -> Self {
        Self { scalar, provenance: None }
    }
}

impl<W: Clone> Lane<W> {
    pub fn pointer<D: Domain<Word = W>>(d: &D, address: W, provenance: Provenance<W>) -> Self {
        Self { scalar: Scalar::defined(d, address), provenance: Some(provenance) }
    }

    /// Zero or poison, of a scalar type.
    pub fn blank<D: Domain<Word = W>>(d: &D, ty: &Type, is_poison: bool) -> Self {
        let scalar =
            Scalar { bits: d.constant(Bits::zero(ty.lane_bits())), poison: d.bool(is_poison) };
        Self { scalar, provenance: ty.space().map(|_| Provenance::of(d, 0)) }
    }

    pub fn map<V>(&self, mut convert: impl FnMut(&W) -> V) -> Lane<V> {
        let provenance = self
            .provenance
            .as_ref()
            .map(|own| Provenance { object: convert(&own.object), tag: convert(&own.tag) });
        Lane { scalar: self.scalar.map(convert), provenance }
    }

    pub fn words(&self) -> impl Iterator<Item = &W> {
        [&self.bits, &self.poison]
            .into_iter()
            .chain(self.provenance.iter().flat_map(|own| [&own.object, &own.tag]))
    }

    /// Of a pointer or a cell.
    pub fn based(&self) -> &Provenance<W> {
        self.provenance.as_ref().expect("the IR is well typed")
    }

    pub fn choose<D: Domain<Word = W>>(d: &D, condition: &W, then: &Self, other: &Self) -> Self {
        let both = then.provenance.as_ref().zip(other.provenance.as_ref());
        let provenance = both.map(|(then, other)| Provenance::choose(d, condition, then, other));
        Self { scalar: Scalar::choose(d, condition, then, other), provenance }
    }

    pub fn poisoned_if<D: Domain<Word = W>>(&self, d: &D, condition: &W) -> Self {
        Self { scalar: self.scalar.poisoned_if(d, condition), provenance: self.provenance.clone() }
    }

    /// Whether `target` may stand where this stood. A pointer to no object may gain one.
    pub fn allows<D: Domain<Word = W>>(&self, d: &D, target: &Self) -> W {
        let keeps_object =
            self.provenance.as_ref().zip(target.provenance.as_ref()).map(|(old, new)| {
                let is_same = d.and(&d.eq(&old.object, &new.object), &d.eq(&old.tag, &new.tag));
                d.any([is_same, d.is_zero(&old.object), self.poison.clone()])
            });
        d.all([self.scalar.allows(d, target)].into_iter().chain(keeps_object))
    }
}

impl<W> Default for Value<W> {
    fn default() -> Self {
        Lanes::new().into()
    }
}

impl<W> From<Lanes<W>> for Value<W> {
    fn from(lanes: Lanes<W>) -> Self {
        Self { lanes, origin: None }
    }
}

impl<W> From<Lane<W>> for Value<W> {
    fn from(lane: Lane<W>) -> Self {
        Self { lanes: smallvec![lane], origin: None }
    }
}

impl<W> From<Scalar<W>> for Value<W> {
    fn from(scalar: Scalar<W>) -> Self {
        Lane::from(scalar).into()
    }
}

impl<W> Deref for Value<W> {
    type Target = [Lane<W>];

    fn deref(&self) -> &[Lane<W>] {
        &self.lanes
    }
}

impl Value<Bits> {
    /// As LLVM writes a constant, in a bounded length. `pointer` writes each pointer that is not poison.
    pub fn text(&self, ty: &Type, pointer: &dyn Fn(&Lane<Bits>) -> String) -> String {
        const MAX_LANES_SHOWN: usize = 64;
        let scalar = |(lane, ty): (&Lane<Bits>, &Type)| match (lane.value(), ty) {
            (Some(_), Type::Pointer(_)) => pointer(lane),
            (Some(bits), Type::Float(format)) => crate::float::text::written(*format, bits),
            (Some(bits), Type::Opaque(_)) => format!("{:#x}", bits.to_unsigned()),
            _ => lane.scalar.to_string(),
        };
        let mut lanes: Vec<_> =
            self.iter().zip(ty.scalars()).take(MAX_LANES_SHOWN).map(scalar).collect();
        lanes.extend((self.len() > MAX_LANES_SHOWN).then(|| "…".to_owned()));
        match ty {
            Type::Void => "void".to_owned(),
            Type::Vector { .. } => format!("<{}>", lanes.join(", ")),
            Type::Aggregate(_) => format!("{{ {} }}", lanes.join(", ")),
            _ => lanes.concat(),
        }
    }
}
