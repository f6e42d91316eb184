//! The type of one lane, packed in a word: what a rule's type variable stands for.

use std::fmt;

use pebble_bits::float::Layout;
use rkyv::bytecheck::CheckBytes;
use rkyv::{Archive, Portable, Serialize};

use crate::{Format, Space, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Archive, Serialize, Portable, CheckBytes)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(u8)]
pub enum Family {
    Integer,
    Float,
    Pointer,
    /// A value of any type, which is only passed on.
    Any,
    /// A structure, an array or a vector, as its fields.
    Container,
}

impl Family {
    /// No rule can tell two of its types apart, so one proof covers all.
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Any | Self::Container)
    }
}

/// The width, and above it a tag, which for an integer is zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Sort(pub u32);

const TAG_SHIFT: u32 = 24;
const POINTER_TAG: u32 = Format::MODELLED.len() as u32 + 1;

impl Sort {
    /// Of a value that no rule can speak of.
    pub const NONE: Self = Self(0);

    /// The format has to be one of [`Format::MODELLED`].
    pub fn float(format: Format) -> Self {
        Self((format as u32 + 1) << TAG_SHIFT | format.bits())
    }

    /// In the default address space, with offsets as wide as addresses.
    pub const fn pointer(width: u32) -> Self {
        Self(POINTER_TAG << TAG_SHIFT | width)
    }

    #[inline(always)]
    pub fn width(self) -> u32 {
        self.0 & ((1 << TAG_SHIFT) - 1)
    }

    #[inline(always)]
    pub fn family(self) -> Family {
        match self.0 >> TAG_SHIFT {
            0 => Family::Integer,
            POINTER_TAG => Family::Pointer,
            _ => Family::Float,
        }
    }

    pub fn format(self) -> Option<Format> {
        Format::MODELLED.get((self.0 >> TAG_SHIFT).checked_sub(1)? as usize).copied()
    }

    pub fn layout(self) -> Option<Layout> {
        self.format()?.layout()
    }

    pub fn ty(self) -> Type {
        let bits = self.width() as u8;
        match (self.family(), self.format()) {
            (Family::Pointer, _) => Type::Pointer(Space { number: 0, bits, index_bits: bits }),
            (_, Some(format)) => Type::Float(format),
            _ => Type::Int(self.width()),
        }
    }
}

impl From<u32> for Sort {
    /// The integers of that width.
    #[inline(always)]
    fn from(width: u32) -> Self {
        Self(width)
    }
}

/// As after the colon in a rule: `32`, or `float`.
impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.format() {
            Some(format) => f.write_str(format.name()),
            None => self.width().fmt(f),
        }
    }
}

impl fmt::Debug for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.ty())
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            [
                "an integer",
                "a floating-point number",
                "a pointer",
                "a value of any type",
                "an aggregate or a whole vector",
            ][*self as usize],
        )
    }
}
