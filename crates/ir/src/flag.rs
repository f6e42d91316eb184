//! The flags of operations.

use std::fmt;

use enumset::{EnumSet, EnumSetType, enum_set};
use rkyv::bytecheck::CheckBytes;
use rkyv::{Archive, Portable, Serialize};

/// Most are promises whose breach makes a result poison.
#[derive(EnumSetType, Debug, Hash, PartialOrd, Ord, Archive, Serialize, Portable, CheckBytes)]
#[rkyv(as = Self)]
#[bytecheck(crate = rkyv::bytecheck)]
#[repr(u8)]
pub enum Flag {
    Nuw,
    Nsw,
    Exact,
    Disjoint,
    SameSign,
    NNeg,
    /// The second argument of `llvm.ctlz` and `llvm.cttz`.
    ZeroPoison,
    /// The second argument of `llvm.abs`.
    MinPoison,
    // In the order of LLVM's bits, too.
    Reassoc,
    NoNans,
    NoInfs,
    NoSignedZeros,
    Reciprocal,
    Contract,
    Approximate,
    /// It implies `nusw`.
    InBounds,
    Nusw,
}

pub type Flags = EnumSet<Flag>;

impl Flag {
    /// They allow other expressions, and say nothing of one operation's result.
    pub const REWRITING: Flags =
        enum_set!(Self::Reassoc | Self::Reciprocal | Self::Contract | Self::Approximate);
    pub const FAST_MATH: Flags =
        enum_set!(Self::REWRITING | Self::NoNans | Self::NoInfs | Self::NoSignedZeros);

    pub fn name(self) -> &'static str {
        match self {
            Self::Nuw => "nuw",
            Self::Nsw => "nsw",
            Self::Exact => "exact",
            Self::Disjoint => "disjoint",
            Self::SameSign => "samesign",
            Self::NNeg => "nneg",
            Self::ZeroPoison => "zeropoison",
            Self::MinPoison => "minpoison",
            Self::Reassoc => "reassoc",
            Self::NoNans => "nnan",
            Self::NoInfs => "ninf",
            Self::NoSignedZeros => "nsz",
            Self::Reciprocal => "arcp",
            Self::Contract => "contract",
            Self::Approximate => "afn",
            Self::InBounds => "inbounds",
            Self::Nusw => "nusw",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Flags::all().iter().find(|flag| flag.name() == name)
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
