//! The floating-point operations that have a meaning here.

use pebble_bits::float::{Layout, Rounding};

use crate::{Flag, Flags, Format, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub op: FloatOp,
    pub flags: Flags,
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
    /// `llvm.is.fpclass`, whose second operand is the mask.
    IsInClass,
    ToInteger {
        is_signed: bool,
        saturates: bool,
    },
    OfInteger {
        is_signed: bool,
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

impl Op {
    /// `None` for one that does not look at floating-point numbers as such.
    pub fn float(self) -> Option<FloatOp> {
        use Op::*;
        let is_max = matches!(self, Maximum | MaximumNum | MaxNum);
        Some(match self {
            FNeg => FloatOp::Negate,
            FAbs => FloatOp::Abs,
            CopySign => FloatOp::CopySign,
            FSelect => FloatOp::Select,
            FAdd => FloatOp::Add,
            FSub => FloatOp::Sub,
            FMul => FloatOp::Mul,
            FDiv => FloatOp::Div,
            FRem => FloatOp::Rem,
            Fma | FMulAdd => FloatOp::MulAdd { must_fuse: self == Fma },
            Sqrt => FloatOp::Sqrt,
            Floor => FloatOp::Round(Rounding::Down),
            Ceil => FloatOp::Round(Rounding::Up),
            FTrunc => FloatOp::Round(Rounding::TowardZero),
            Round => FloatOp::Round(Rounding::NearestAway),
            Rint | NearbyInt | RoundEven => FloatOp::Round(Rounding::NearestEven),
            Minimum | Maximum => FloatOp::Extreme { is_max, on_nan: OnNan::Nan },
            MinimumNum | MaximumNum => FloatOp::Extreme { is_max, on_nan: OnNan::Number },
            MinNum | MaxNum => FloatOp::Extreme { is_max, on_nan: OnNan::NumberUnlessSignaling },
            Canonicalize => FloatOp::Canonicalize,
            FPExt | FPTrunc => FloatOp::Convert,
            IsFpClass => FloatOp::IsInClass,
            FPToUI | FPToSI => FloatOp::ToInteger { is_signed: self == FPToSI, saturates: false },
            FPToUISat | FPToSISat => {
                FloatOp::ToInteger { is_signed: self == FPToSISat, saturates: true }
            }
            UIToFP | SIToFP => FloatOp::OfInteger { is_signed: self == SIToFP },
            _ => FloatOp::Compare(self.relations()?),
        })
    }

    /// Whether, with some flags, its result is partly a choice.
    pub fn may_choose(self) -> bool {
        let all = |op| Float { op, flags: Flag::FAST_MATH, denormals: Default::default() };
        self.float().is_some_and(|op| op.takes_flags() && all(op).chooses())
    }

    /// See [`FloatOp::is_rewritable`].
    pub fn is_rewritable(self) -> bool {
        self.float().is_some_and(FloatOp::is_rewritable)
    }

    /// See [`FloatOp::is_arithmetic`].
    pub fn is_float_arithmetic(self) -> bool {
        self.float().is_some_and(FloatOp::is_arithmetic)
    }
}

impl FloatOp {
    /// Whether it may change the bits of a NaN, as all do but those that only move bits.
    pub fn is_arithmetic(self) -> bool {
        self.takes_flags()
            && !matches!(
                self,
                Self::Negate | Self::Abs | Self::CopySign | Self::Select | Self::Compare(_)
            )
    }

    /// Whether flags such as `reassoc` mean something on it.
    pub fn is_rewritable(self) -> bool {
        self.is_arithmetic() || matches!(self, Self::Compare(_))
    }

    pub fn takes_flags(self) -> bool {
        !matches!(self, Self::IsInClass | Self::ToInteger { .. } | Self::OfInteger { .. })
    }
}

impl Float {
    /// Whether its result is partly a choice.
    pub fn chooses(&self) -> bool {
        self.op.is_arithmetic()
            || (self.flags.contains(Flag::NoSignedZeros) && !matches!(self.op, FloatOp::Compare(_)))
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
