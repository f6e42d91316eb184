//! Types, and how their values split into scalars.

use std::fmt;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Vector {
        lanes: u32,
        width: u32,
    },
    /// What a `with.overflow` intrinsic returns: the lanes of the value, then those of the flag.
    WithOverflow {
        lanes: Option<u32>,
        width: u32,
    },
    /// A pointer of 64 bits on a little-endian target. See [`pointer`].
    Pointer,
    /// Any other type, by its text. A value is a token that only opaque instructions look into.
    Opaque(Arc<str>),
}

/// The scalars of a pointer, which are all poison or none is. Besides its address a pointer has
/// provenance: the object that it may access, and how.
pub mod pointer {
    pub const ADDRESS: usize = 0;
    /// The object's first address.
    pub const START: usize = 1;
    /// One past the object's last address.
    pub const END: usize = 2;
    /// A set of the two bits below.
    pub const ACCESS: usize = 3;
    pub const READ: u64 = 1;
    pub const WRITE: u64 = 2;
    pub const WIDTHS: [u32; 4] = [64, 64, 64, 2];
}

impl Type {
    /// The widest integer that is modelled.
    pub const MAX_WIDTH: u32 = 4096;
    pub const MAX_LANES: u32 = 1024;

    pub fn with_lanes(lanes: Option<u32>, width: u32) -> Self {
        lanes.map_or(Self::Int(width), |lanes| Self::Vector { lanes, width })
    }

    pub fn lanes(&self) -> Option<u32> {
        match *self {
            Self::Vector { lanes, .. } => Some(lanes),
            Self::WithOverflow { lanes, .. } => lanes,
            _ => None,
        }
    }

    /// The width of an integer, or of a vector's lanes.
    pub fn width(&self) -> Option<u32> {
        match *self {
            Self::Int(width) | Self::Vector { width, .. } => Some(width),
            _ => None,
        }
    }

    /// The width of each scalar of a value.
    #[inline]
    pub fn scalar_widths(&self) -> SmallVec<[u32; 4]> {
        match *self {
            Self::Void => smallvec![],
            Self::Int(width) => smallvec![width],
            Self::Vector { lanes, width } => smallvec![width; lanes as usize],
            Self::WithOverflow { lanes, width } => [width, 1]
                .into_iter()
                .flat_map(|width| std::iter::repeat_n(width, lanes.unwrap_or(1) as usize))
                .collect(),
            Self::Pointer => pointer::WIDTHS.into(),
            Self::Opaque(_) => smallvec![64],
        }
    }

    /// The size in memory, for the types whose loads and stores are modelled.
    pub fn bytes(&self) -> Option<u32> {
        self.width()
            .filter(|width| width.is_multiple_of(8))
            .map(|width| width / 8 * self.lanes().unwrap_or(1))
    }

    pub(super) fn unmodelled(&self) -> Option<String> {
        let Self::Opaque(text) = self else { return None };
        let is_integer =
            text.trim_end_matches('>').rsplit(' ').next().is_some_and(|lane| lane.starts_with('i'));
        Some(match is_integer && !text.contains("vscale") {
            true => format!(
                "the type `{text}`, over the limit of {} bits or {} lanes",
                Self::MAX_WIDTH,
                Self::MAX_LANES
            ),
            false => format!("the type `{text}`"),
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Void => f.write_str("void"),
            Self::Int(width) => write!(f, "i{width}"),
            Self::Vector { lanes, width } => write!(f, "<{lanes} x i{width}>"),
            Self::WithOverflow { lanes, width } => {
                write!(
                    f,
                    "{{ {}, {} }}",
                    Self::with_lanes(lanes, width),
                    Self::with_lanes(lanes, 1)
                )
            }
            Self::Pointer => f.write_str("ptr"),
            Self::Opaque(ref text) => f.write_str(text),
        }
    }
}
