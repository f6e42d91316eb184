//! Types, and how their values split into scalars.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(Format),
    Pointer(Space),
    Vector {
        lanes: u32,
        lane: Arc<Type>,
    },
    Aggregate(Arc<Aggregate>),
    /// Any other type, by its text. A value is a token that only opaque instructions look into.
    Opaque(Arc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
    Quad,
    X87,
    DoubleDouble,
}

/// An address space, with what the data layout says of its pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Space {
    pub number: u32,
    /// At most 64.
    pub bits: u8,
    /// How many of the low bits an offset changes.
    pub index_bits: u8,
}

/// A structure or an array, laid out.
#[derive(Debug)]
pub struct Aggregate {
    /// Its structure, with a digest in place of a long part. It tells aggregates apart.
    pub text: String,
    pub fields: Fields,
    pub bytes: u64,
    /// Saturated.
    scalars: u64,
}

#[derive(Debug)]
pub enum Fields {
    /// Each with its offset.
    Listed(Vec<(u64, Type)>),
    Repeated {
        count: u64,
        stride: u64,
        element: Type,
    },
}

impl PartialEq for Aggregate {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Aggregate {}

impl Hash for Aggregate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state)
    }
}

impl Aggregate {
    pub fn new(text: String, fields: Fields, bytes: u64) -> Self {
        let scalars = match &fields {
            Fields::Listed(fields) => {
                fields.iter().fold(0, |sum, (_, ty)| ty.scalar_count().saturating_add(sum))
            }
            Fields::Repeated { count, element, .. } => {
                element.scalar_count().saturating_mul(*count)
            }
        };
        Self { text, fields, bytes, scalars }
    }

    /// The offset and the type of each field. Those of an array without scalars are left out.
    pub fn fields(&self) -> impl Iterator<Item = (u64, &Type)> {
        let count = match &self.fields {
            Fields::Listed(fields) => fields.len() as u64,
            Fields::Repeated { count, .. } => *count * u64::from(self.scalars > 0),
        };
        (0..count).map(|index| match &self.fields {
            Fields::Listed(fields) => (fields[index as usize].0, &fields[index as usize].1),
            Fields::Repeated { stride, element, .. } => (index * stride, element),
        })
    }
}

impl Format {
    /// Those that IEEE 754 describes.
    pub const MODELLED: [Self; 5] =
        [Self::Half, Self::BFloat, Self::Single, Self::Double, Self::Quad];

    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::X87 => 80,
            Self::Quad | Self::DoubleDouble => 128,
        }
    }

    pub fn name(self) -> &'static str {
        ["half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128"][self as usize]
    }
}

impl Type {
    /// The widest integer that is modelled.
    pub const MAX_WIDTH: u32 = 4096;
    /// The most scalars that a value may have.
    pub const MAX_LANES: u32 = 4096;

    pub fn with_lanes(lanes: Option<u32>, width: u32) -> Self {
        lanes
            .map_or(Self::Int(width), |lanes| Self::Vector { lanes, lane: Self::Int(width).into() })
    }

    /// What a `with.overflow` intrinsic returns, for a value that is never in memory.
    pub fn with_overflow(width: u32) -> Self {
        let bytes = u64::from(width.div_ceil(8));
        let fields = Fields::Listed(vec![(0, Self::Int(width)), (bytes, Self::Int(1))]);
        Self::Aggregate(Aggregate::new(format!("{{ i{width}, i1 }}"), fields, bytes + 1).into())
    }

    pub fn lanes(&self) -> Option<u32> {
        if let Self::Vector { lanes, .. } = *self { Some(lanes) } else { None }
    }

    /// That of a vector's lanes, or any other type itself.
    #[inline]
    pub fn lane(&self) -> &Self {
        if let Self::Vector { lane, .. } = self { lane } else { self }
    }

    /// The width of an integer, or of a vector's lanes if they are integers.
    #[inline]
    pub fn width(&self) -> Option<u32> {
        if let Self::Int(width) = *self.lane() { Some(width) } else { None }
    }

    /// Of a pointer, or of a vector of them.
    pub fn space(&self) -> Option<Space> {
        if let Self::Pointer(space) = *self.lane() { Some(space) } else { None }
    }

    /// Of a floating-point number that has a model, or of a vector of them.
    pub fn layout(&self) -> Option<pebble_bits::float::Layout> {
        if let Self::Float(format) = self.lane() { format.layout() } else { None }
    }

    /// How many bits a scalar has, or a lane of a vector.
    #[inline]
    pub fn lane_bits(&self) -> u32 {
        match self.lane() {
            Self::Int(width) => *width,
            Self::Float(format) => format.bits(),
            Self::Pointer(space) => space.bits.into(),
            _ => 64,
        }
    }

    pub fn scalar_count(&self) -> u64 {
        match self {
            Self::Void => 0,
            Self::Vector { lanes, .. } => (*lanes).into(),
            Self::Aggregate(aggregate) => aggregate.scalars,
            _ => 1,
        }
    }

    /// The type of each scalar of a value.
    #[inline]
    pub fn scalars(&self) -> SmallVec<[&Self; 2]> {
        match self {
            Self::Void => smallvec![],
            Self::Vector { lanes, lane } => smallvec![&**lane; *lanes as usize],
            Self::Aggregate(aggregate) => {
                aggregate.fields().flat_map(|(_, ty)| ty.scalars()).collect()
            }
            scalar => smallvec![scalar],
        }
    }

    /// How many bytes a store writes.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Aggregate(aggregate) => aggregate.bytes,
            _ => (u64::from(self.lane_bits()) * self.scalar_count()).div_ceil(8),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Int(width) => write!(f, "i{width}"),
            Self::Float(format) => f.write_str(format.name()),
            Self::Pointer(Space { number: 0, .. }) => f.write_str("ptr"),
            Self::Pointer(Space { number, .. }) => write!(f, "ptr addrspace({number})"),
            Self::Vector { lanes, lane } => write!(f, "<{lanes} x {lane}>"),
            Self::Aggregate(aggregate) => f.write_str(&aggregate.text),
            Self::Opaque(text) => f.write_str(text),
        }
    }
}
