//! The integer operations that work lane by lane, and their flags.

use std::fmt;

use enumset::{EnumSet, EnumSetType, enum_set};
use rkyv::bytecheck::CheckBytes;
use rkyv::{Archive, Portable, Serialize};

/// A promise whose breach makes a result poison. Declared in the order in which LLVM prints them.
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
}

pub type Flags = EnumSet<Flag>;

impl Flag {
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

/// How the widths of an operation's operands and result relate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// This many operands, all as wide as the result.
    Uniform(u8),
    /// Two operands of one width, and a result of one bit.
    Test,
    /// A condition of one bit, and two arms as wide as the result.
    Select,
    Widen,
    Narrow,
    /// Two operands of one width, and a result of at least two bits.
    ThreeWay,
}

impl Shape {
    const fn arity(self) -> u8 {
        match self {
            Shape::Uniform(arity) => arity,
            Shape::Test | Shape::ThreeWay => 2,
            Shape::Select => 3,
            Shape::Widen | Shape::Narrow => 1,
        }
    }
}

/// How an operation is written in LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Instruction,
    /// `icmp` with the operation's name as its predicate.
    Comparison,
    /// A call of `llvm.<name>`.
    Intrinsic,
    /// This field of the pair that a call of `llvm.<stem>.with.overflow` returns.
    OverflowField(u32),
}

macro_rules! operations {
    ($($op:ident $name:literal $shape:expr, $form:expr, [$($flag:ident)*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Archive, Serialize, Portable, CheckBytes)]
        #[rkyv(as = Self)]
        #[bytecheck(crate = rkyv::bytecheck)]
        #[repr(u8)]
        pub enum Op { $($op),* }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];
            const ARITIES: &[u8] = &[$({ use Shape::*; $shape }.arity()),*];

            pub fn name(self) -> &'static str {
                match self { $(Op::$op => $name),* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Op::$op),)* _ => None }
            }

            #[inline]
            pub fn shape(self) -> Shape {
                use Shape::*;
                match self { $(Op::$op => $shape),* }
            }

            #[inline]
            pub fn form(self) -> Form {
                use Form::*;
                match self { $(Op::$op => $form),* }
            }

            /// The flags that the operation may carry.
            #[inline]
            pub fn flags(self) -> Flags {
                match self { $(Op::$op => enum_set!($(Flag::$flag)|*)),* }
            }
        }
    };
}

operations! {
    Add "add" Uniform(2), Instruction, [Nuw Nsw];
    Sub "sub" Uniform(2), Instruction, [Nuw Nsw];
    Mul "mul" Uniform(2), Instruction, [Nuw Nsw];
    UDiv "udiv" Uniform(2), Instruction, [Exact];
    SDiv "sdiv" Uniform(2), Instruction, [Exact];
    URem "urem" Uniform(2), Instruction, [];
    SRem "srem" Uniform(2), Instruction, [];
    Shl "shl" Uniform(2), Instruction, [Nuw Nsw];
    LShr "lshr" Uniform(2), Instruction, [Exact];
    AShr "ashr" Uniform(2), Instruction, [Exact];
    And "and" Uniform(2), Instruction, [];
    Or "or" Uniform(2), Instruction, [Disjoint];
    Xor "xor" Uniform(2), Instruction, [];
    Eq "eq" Test, Comparison, [SameSign];
    Ne "ne" Test, Comparison, [SameSign];
    Ugt "ugt" Test, Comparison, [SameSign];
    Uge "uge" Test, Comparison, [SameSign];
    Ult "ult" Test, Comparison, [SameSign];
    Ule "ule" Test, Comparison, [SameSign];
    Sgt "sgt" Test, Comparison, [SameSign];
    Sge "sge" Test, Comparison, [SameSign];
    Slt "slt" Test, Comparison, [SameSign];
    Sle "sle" Test, Comparison, [SameSign];
    Select "select" Select, Instruction, [];
    ZExt "zext" Widen, Instruction, [NNeg];
    SExt "sext" Widen, Instruction, [];
    Trunc "trunc" Narrow, Instruction, [Nuw Nsw];
    Freeze "freeze" Uniform(1), Instruction, [];
    UMin "umin" Uniform(2), Intrinsic, [];
    UMax "umax" Uniform(2), Intrinsic, [];
    SMin "smin" Uniform(2), Intrinsic, [];
    SMax "smax" Uniform(2), Intrinsic, [];
    Abs "abs" Uniform(1), Intrinsic, [MinPoison];
    UCmp "ucmp" ThreeWay, Intrinsic, [];
    SCmp "scmp" ThreeWay, Intrinsic, [];
    Ctpop "ctpop" Uniform(1), Intrinsic, [];
    Ctlz "ctlz" Uniform(1), Intrinsic, [ZeroPoison];
    Cttz "cttz" Uniform(1), Intrinsic, [ZeroPoison];
    Bswap "bswap" Uniform(1), Intrinsic, [];
    Bitreverse "bitreverse" Uniform(1), Intrinsic, [];
    Fshl "fshl" Uniform(3), Intrinsic, [];
    Fshr "fshr" Uniform(3), Intrinsic, [];
    UAddSat "uadd.sat" Uniform(2), Intrinsic, [];
    SAddSat "sadd.sat" Uniform(2), Intrinsic, [];
    USubSat "usub.sat" Uniform(2), Intrinsic, [];
    SSubSat "ssub.sat" Uniform(2), Intrinsic, [];
    UShlSat "ushl.sat" Uniform(2), Intrinsic, [];
    SShlSat "sshl.sat" Uniform(2), Intrinsic, [];
    UAddValue "uadd.value" Uniform(2), OverflowField(0), [];
    UAddOverflow "uadd.overflow" Test, OverflowField(1), [];
    SAddValue "sadd.value" Uniform(2), OverflowField(0), [];
    SAddOverflow "sadd.overflow" Test, OverflowField(1), [];
    USubValue "usub.value" Uniform(2), OverflowField(0), [];
    USubOverflow "usub.overflow" Test, OverflowField(1), [];
    SSubValue "ssub.value" Uniform(2), OverflowField(0), [];
    SSubOverflow "ssub.overflow" Test, OverflowField(1), [];
    UMulValue "umul.value" Uniform(2), OverflowField(0), [];
    UMulOverflow "umul.overflow" Test, OverflowField(1), [];
    SMulValue "smul.value" Uniform(2), OverflowField(0), [];
    SMulOverflow "smul.overflow" Test, OverflowField(1), [];
}

impl Op {
    #[inline]
    pub fn arity(self) -> usize {
        Self::ARITIES[self as usize].into()
    }

    /// Whether this is one of the 13 binary operators.
    #[inline]
    pub fn is_operator(self) -> bool {
        self <= Self::Xor
    }

    #[inline]
    pub fn is_comparison(self) -> bool {
        self.form() == Form::Comparison
    }

    #[inline]
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether a call computes it, so that attributes and metadata may add poison.
    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self.form(), Form::Intrinsic | Form::OverflowField(_))
    }

    /// The intrinsic's name without its type suffix, such as `llvm.uadd.with.overflow`.
    pub fn intrinsic_name(self) -> Option<String> {
        match self.form() {
            Form::Instruction | Form::Comparison => None,
            Form::Intrinsic => Some(format!("llvm.{}", self.name())),
            Form::OverflowField(_) => Some(format!("llvm.{}.with.overflow", &self.name()[..4])),
        }
    }

    /// Both fields of the `with.overflow` pair that this operation is a field of.
    pub fn overflow_pair(self) -> Option<[Self; 2]> {
        let Form::OverflowField(field) = self.form() else { return None };
        let first = self as usize - field as usize;
        Some([Self::ALL[first], Self::ALL[first + 1]])
    }

    /// Whether LLVM accepts the operation with its last operand and its result at these widths.
    #[inline]
    pub fn accepts(self, operand: u32, result: u32) -> bool {
        match self.shape() {
            Shape::Uniform(_) if self == Self::Bswap => {
                operand == result && result.is_multiple_of(16)
            }
            Shape::Uniform(_) | Shape::Select => operand == result,
            Shape::Test => result == 1,
            Shape::Widen => operand < result,
            Shape::Narrow => operand > result,
            Shape::ThreeWay => result >= 2,
        }
    }

    /// The operation that gives the same result with its two operands exchanged.
    #[inline]
    pub fn swapped(self) -> Option<Self> {
        use Op::*;
        Some(match self {
            Add | Mul | And | Or | Xor | Eq | Ne | UMin | UMax | SMin | SMax => self,
            UAddSat | SAddSat | UAddValue | SAddValue | UMulValue | SMulValue => self,
            UAddOverflow | SAddOverflow | UMulOverflow | SMulOverflow => self,
            Ugt => Ult,
            Uge => Ule,
            Ult => Ugt,
            Ule => Uge,
            Sgt => Slt,
            Sge => Sle,
            Slt => Sgt,
            Sle => Sge,
            _ => return None,
        })
    }

    /// The comparison that holds exactly when this one does not.
    pub fn inverse(self) -> Option<Self> {
        use Op::*;
        let pairs = [(Eq, Ne), (Ugt, Ule), (Uge, Ult), (Sgt, Sle), (Sge, Slt)];
        pairs
            .into_iter()
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .find(|pair| pair.0 == self)
            .map(|pair| pair.1)
    }

    /// The comparison of the same order on signed or on unsigned numbers.
    pub fn with_signedness(self, signed: bool) -> Option<Self> {
        use Op::*;
        let pairs = [[Eq, Eq], [Ne, Ne], [Ugt, Sgt], [Uge, Sge], [Ult, Slt], [Ule, Sle]];
        pairs.into_iter().find(|pair| pair.contains(&self)).map(|pair| pair[usize::from(signed)])
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
