//! The floating-point operations that have a meaning here.

use enumset::{EnumSet, EnumSetType};
use pebble_bits::float::{Layout, Rounding};

use crate::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub op: FloatOp,
    pub flags: FastMathFlags,
    /// For the operands, and for the result.
    pub denormals: [Denormals; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Negate,
    Abs,
    CopySign,
    /// One with fast-math flags.
    Select,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// `llvm.fma`, or where it need not fuse, `llvm.fmuladd`.
    MulAdd {
        must_fuse: bool,
    },
    Sqrt,
    Round(Rounding),
    Extreme {
        is_max: bool,
        on_nan: OnNan,
    },
    Canonicalize,
    /// `fptrunc` and `fpext`.
    Convert,
    /// The bits are those of LLVM's predicates: equal, greater, less, unordered.
    Compare(u8),
    /// `llvm.is.fpclass`.
    IsInClass(u16),
    ToInteger {
        is_signed: bool,
        saturates: bool,
    },
    /// `nneg` makes a negative operand poison.
    OfInteger {
        is_signed: bool,
        nneg: bool,
    },
}

/// What a minimum or a maximum of a number and a NaN is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnNan {
    /// `llvm.minimum`.
    Nan,
    /// `llvm.minimumnum`.
    Number,
    /// `llvm.minnum`.
    NumberUnlessSignaling,
}

/// In the order of LLVM's bits.
#[derive(EnumSetType, Debug, Hash)]
pub enum FastMath {
    Reassoc,
    NoNans,
    NoInfs,
    NoSignedZeros,
    Reciprocal,
    Contract,
    Approximate,
}

pub type FastMathFlags = EnumSet<FastMath>;

/// What becomes of a subnormal number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormals {
    #[default]
    Kept,
    SignedZero,
    PositiveZero,
    /// One of the others, as the processor is set.
    Dynamic,
}

impl FastMath {
    /// They allow other expressions, and say nothing of one operation's result.
    pub const REWRITING: FastMathFlags =
        enumset::enum_set!(Self::Reassoc | Self::Reciprocal | Self::Contract | Self::Approximate);

    pub fn name(self) -> &'static str {
        ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"][self as usize]
    }
}

impl Denormals {
    /// From one half of `"denormal-fp-math"`.
    pub fn from_name(name: &str) -> Self {
        match name {
            "" | "ieee" => Self::Kept,
            "preserve-sign" => Self::SignedZero,
            "positive-zero" => Self::PositiveZero,
            _ => Self::Dynamic,
        }
    }
}

impl FloatOp {
    /// From an intrinsic's name without `llvm.` and its types.
    pub fn from_name(name: &str) -> Option<Self> {
        let extreme = |on_nan| Self::Extreme { is_max: name.starts_with("max"), on_nan };
        Some(match name {
            "fabs" => Self::Abs,
            "copysign" => Self::CopySign,
            "sqrt" => Self::Sqrt,
            "fma" | "fmuladd" => Self::MulAdd { must_fuse: name == "fma" },
            "floor" => Self::Round(Rounding::Down),
            "ceil" => Self::Round(Rounding::Up),
            "trunc" => Self::Round(Rounding::TowardZero),
            "round" => Self::Round(Rounding::NearestAway),
            "rint" | "nearbyint" | "roundeven" => Self::Round(Rounding::NearestEven),
            "minimum" | "maximum" => extreme(OnNan::Nan),
            "minimumnum" | "maximumnum" => extreme(OnNan::Number),
            "minnum" | "maxnum" => extreme(OnNan::NumberUnlessSignaling),
            "canonicalize" => Self::Canonicalize,
            "fptosi.sat" | "fptoui.sat" => {
                Self::ToInteger { is_signed: name == "fptosi.sat", saturates: true }
            }
            _ => return None,
        })
    }

    /// Whether it may change the bits of a NaN, as all do but those that only move bits.
    pub fn is_arithmetic(self) -> bool {
        self.takes_flags()
            && !matches!(
                self,
                Self::Negate | Self::Abs | Self::CopySign | Self::Select | Self::Compare(_)
            )
    }

    pub fn takes_flags(self) -> bool {
        !matches!(self, Self::IsInClass(_) | Self::ToInteger { .. } | Self::OfInteger { .. })
    }
}

impl Float {
    /// Whether its result is partly a choice.
    pub fn chooses(&self) -> bool {
        self.op.is_arithmetic()
            || (self.flags.contains(FastMath::NoSignedZeros)
                && !matches!(self.op, FloatOp::Compare(_)))
    }
}

impl Format {
    /// `None` for those that IEEE 754 does not describe.
    pub fn layout(self) -> Option<Layout> {
        let exponent = match self {
            Self::Half => 5,
            Self::BFloat | Self::Single => 8,
            Self::Double => 11,
            Self::Quad => 15,
            Self::X87 | Self::DoubleDouble => return None,
        };
        Some(Layout { exponent, fraction: self.bits() - 1 - exponent })
    }
}
