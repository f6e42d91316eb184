//! The operations that rules are made of. Those on numbers work lane by lane.

use std::fmt;

use enumset::enum_set;
use rkyv::bytecheck::CheckBytes;
use rkyv::{Archive, Portable, Serialize};

use crate::{Family, Flag, Flags, Sort};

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
    /// One operand, and a result of any width in another family.
    Convert,
    /// One operand, and a result of the same width in another family.
    Reinterpret,
    /// A number, a constant mask of 32 bits, and a result of one bit.
    Classify,
    /// A pointer, and an offset as wide as it.
    Offset,
    /// A pointer, a signed index of any width, and a constant stride as wide as the pointer.
    Scaled,
    /// A container, and a constant index of 32 bits.
    Extract,
    /// A container, a field, and a constant index of 32 bits.
    Insert,
    /// One bit.
    Condition,
}

impl Shape {
    const fn arity(self) -> u8 {
        match self {
            Shape::Uniform(arity) => arity,
            Shape::Test | Shape::ThreeWay | Shape::Classify | Shape::Offset | Shape::Extract => 2,
            Shape::Select | Shape::Scaled | Shape::Insert => 3,
            Shape::Widen
            | Shape::Narrow
            | Shape::Convert
            | Shape::Reinterpret
            | Shape::Condition => 1,
        }
    }
}

/// How an operation is written in LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Instruction,
    /// `icmp` or `fcmp`, with the operation's name as its predicate.
    Comparison,
    /// A call of `llvm.<name>`.
    Intrinsic,
    /// This field of the pair that a call of `llvm.<stem>.with.overflow` returns.
    OverflowField(u32),
}

macro_rules! operations {
    ($($from:ident => $to:ident {
        $($op:ident $name:literal $shape:expr, $form:expr, [$($flag:ident)*];)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Archive, Serialize, Portable, CheckBytes)]
        #[rkyv(as = Self)]
        #[bytecheck(crate = rkyv::bytecheck)]
        #[repr(u8)]
        pub enum Op { $($($op,)*)* }

        impl Op {
            pub const ALL: &[Op] = &[$($(Op::$op,)*)*];
            const ARITIES: &[u8] = &[$($({ use Shape::*; $shape }.arity(),)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Op::$op => $name,)*)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($($name => Some(Op::$op),)*)* _ => None }
            }

            #[inline]
            pub fn shape(self) -> Shape {
                use Shape::*;
                match self { $($(Op::$op => $shape,)*)* }
            }

            #[inline]
            pub fn form(self) -> Form {
                use Form::*;
                match self { $($(Op::$op => $form,)*)* }
            }

            /// That of the operands, other than a condition or a mask, and that of the result.
            #[inline]
            pub fn families(self) -> [Family; 2] {
                match self { $($(Op::$op)|* => [Family::$from, Family::$to],)* }
            }

            /// The flags that the operation may carry.
            #[inline]
            pub fn flags(self) -> Flags {
                match self { $($(Op::$op => enum_set!($(Flag::$flag)|*),)*)* }
            }
        }
    };
}

// With `.fp` or `.ptr`, a name tells an operation from the one on integers that is written the same.
operations! {
    Integer => Integer {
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
    Float => Float {
        FNeg "fneg" Uniform(1), Instruction, [FAST_MATH];
        FAdd "fadd" Uniform(2), Instruction, [FAST_MATH];
        FSub "fsub" Uniform(2), Instruction, [FAST_MATH];
        FMul "fmul" Uniform(2), Instruction, [FAST_MATH];
        FDiv "fdiv" Uniform(2), Instruction, [FAST_MATH];
        FRem "frem" Uniform(2), Instruction, [FAST_MATH];
        FSelect "select.fp" Select, Instruction, [FAST_MATH];
        FPExt "fpext" Widen, Instruction, [FAST_MATH];
        FPTrunc "fptrunc" Narrow, Instruction, [FAST_MATH];
        FAbs "fabs" Uniform(1), Intrinsic, [FAST_MATH];
        CopySign "copysign" Uniform(2), Intrinsic, [FAST_MATH];
        Sqrt "sqrt" Uniform(1), Intrinsic, [FAST_MATH];
        Fma "fma" Uniform(3), Intrinsic, [FAST_MATH];
        FMulAdd "fmuladd" Uniform(3), Intrinsic, [FAST_MATH];
        Floor "floor" Uniform(1), Intrinsic, [FAST_MATH];
        Ceil "ceil" Uniform(1), Intrinsic, [FAST_MATH];
        FTrunc "ftrunc" Uniform(1), Intrinsic, [FAST_MATH];
        Round "round" Uniform(1), Intrinsic, [FAST_MATH];
        RoundEven "roundeven" Uniform(1), Intrinsic, [FAST_MATH];
        Rint "rint" Uniform(1), Intrinsic, [FAST_MATH];
        NearbyInt "nearbyint" Uniform(1), Intrinsic, [FAST_MATH];
        MinNum "minnum" Uniform(2), Intrinsic, [FAST_MATH];
        MaxNum "maxnum" Uniform(2), Intrinsic, [FAST_MATH];
        Minimum "minimum" Uniform(2), Intrinsic, [FAST_MATH];
        Maximum "maximum" Uniform(2), Intrinsic, [FAST_MATH];
        MinimumNum "minimumnum" Uniform(2), Intrinsic, [FAST_MATH];
        MaximumNum "maximumnum" Uniform(2), Intrinsic, [FAST_MATH];
        Canonicalize "canonicalize" Uniform(1), Intrinsic, [FAST_MATH];
    }
    Float => Integer {
        FFalse "false.fp" Test, Comparison, [FAST_MATH];
        FOeq "oeq" Test, Comparison, [FAST_MATH];
        FOgt "ogt" Test, Comparison, [FAST_MATH];
        FOge "oge" Test, Comparison, [FAST_MATH];
        FOlt "olt" Test, Comparison, [FAST_MATH];
        FOle "ole" Test, Comparison, [FAST_MATH];
        FOne "one" Test, Comparison, [FAST_MATH];
        FOrd "ord" Test, Comparison, [FAST_MATH];
        FUno "uno" Test, Comparison, [FAST_MATH];
        FUeq "ueq" Test, Comparison, [FAST_MATH];
        FUgt "ugt.fp" Test, Comparison, [FAST_MATH];
        FUge "uge.fp" Test, Comparison, [FAST_MATH];
        FUlt "ult.fp" Test, Comparison, [FAST_MATH];
        FUle "ule.fp" Test, Comparison, [FAST_MATH];
        FUne "une" Test, Comparison, [FAST_MATH];
        FTrue "true.fp" Test, Comparison, [FAST_MATH];
        IsFpClass "is.fpclass" Classify, Intrinsic, [];
        FPToUI "fptoui" Convert, Instruction, [];
        FPToSI "fptosi" Convert, Instruction, [];
        FPToUISat "fptoui.sat" Convert, Intrinsic, [];
        FPToSISat "fptosi.sat" Convert, Intrinsic, [];
        FloatToBits "bitcast.fp" Reinterpret, Instruction, [];
    }
    Integer => Float {
        UIToFP "uitofp" Convert, Instruction, [NNeg];
        SIToFP "sitofp" Convert, Instruction, [];
        BitsToFloat "bitcast" Reinterpret, Instruction, [];
    }
    Pointer => Pointer {
        PtrAdd "ptradd" Offset, Instruction, [InBounds Nusw Nuw];
        Gep "gep" Scaled, Instruction, [InBounds Nusw Nuw];
        PSelect "select.ptr" Select, Instruction, [];
    }
    Pointer => Integer {
        PEq "eq.ptr" Test, Comparison, [SameSign];
        PNe "ne.ptr" Test, Comparison, [SameSign];
        PUgt "ugt.ptr" Test, Comparison, [SameSign];
        PUge "uge.ptr" Test, Comparison, [SameSign];
        PUlt "ult.ptr" Test, Comparison, [SameSign];
        PUle "ule.ptr" Test, Comparison, [SameSign];
        PSgt "sgt.ptr" Test, Comparison, [SameSign];
        PSge "sge.ptr" Test, Comparison, [SameSign];
        PSlt "slt.ptr" Test, Comparison, [SameSign];
        PSle "sle.ptr" Test, Comparison, [SameSign];
        PtrToInt "ptrtoint" Convert, Instruction, [];
    }
    Integer => Pointer {
        IntToPtr "inttoptr" Convert, Instruction, [];
    }
    Any => Any {
        Phi "phi" Uniform(1), Instruction, [];
    }
    Container => Any {
        ExtractValue "extractvalue" Extract, Instruction, [];
        ExtractElement "extractelement" Extract, Instruction, [];
    }
    Container => Container {
        InsertValue "insertvalue" Insert, Instruction, [];
        InsertElement "insertelement" Insert, Instruction, [];
    }
    Integer => Integer {
        Expect "expect" Uniform(2), Intrinsic, [];
        Assume "assume" Condition, Intrinsic, [];
        Br "br" Condition, Instruction, [];
        BrNot "br.not" Condition, Instruction, [];
        Switch "switch" Test, Instruction, [];
    }
}

impl Op {
    /// Those from integers to integers, which come first.
    pub const ON_INTEGERS: &[Op] = Self::ALL.split_at(Self::SMulOverflow as usize + 1).0;

    #[inline(always)]
    pub fn is_on_integers(self) -> bool {
        (self as usize) < Self::ON_INTEGERS.len()
    }

    /// Its name in LLVM's IR.
    pub fn spelling(self) -> &'static str {
        if self == Self::FTrunc {
            "trunc"
        } else {
            self.name().trim_end_matches(".fp").trim_end_matches(".ptr")
        }
    }

    /// The operation that is written `name` on operands of `family`.
    pub fn written(name: &str, family: Family) -> Option<Self> {
        let is_meant = |op: &Self| op.name() == name || op.spelling() == name;
        Self::ALL.iter().copied().filter(|op| op.families()[0] == family).find(is_meant)
    }

    #[inline]
    pub fn arity(self) -> usize {
        Self::ARITIES[self as usize].into()
    }

    /// The operand that is of the operation's own family: the last, but for a mask.
    #[inline]
    pub fn typical_operand(self) -> usize {
        if self == Self::IsFpClass { 0 } else { self.arity() - 1 }
    }

    /// Whether this is one of the 13 binary operators.
    #[inline]
    pub fn is_operator(self) -> bool {
        self <= Self::Xor
    }

    /// Whether it is an `icmp` of integers.
    #[inline]
    pub fn is_comparison(self) -> bool {
        (Self::Eq..=Self::Sle).contains(&self)
    }

    /// Whether it takes and gives numbers, and is nothing but a function of them.
    #[inline]
    pub fn is_on_numbers(self) -> bool {
        self <= Self::BitsToFloat
    }

    /// Whether it has no value, and so is the root of a pattern or of a result.
    #[inline]
    pub fn is_effect(self) -> bool {
        self >= Self::Assume
    }

    /// The operand that has to be a constant.
    pub fn immediate(self) -> Option<usize> {
        let has_one = matches!(
            self.shape(),
            Shape::Classify | Shape::Scaled | Shape::Extract | Shape::Insert
        );
        (has_one || matches!(self, Self::Switch | Self::Expect)).then(|| self.arity() - 1)
    }

    /// For a comparison or a `select` of pointers, the one of their addresses.
    pub fn on_addresses(self) -> Option<Self> {
        match self {
            Self::PSelect => Some(Self::Select),
            _ => (Self::PEq..=Self::PSle)
                .contains(&self)
                .then(|| Self::ALL[self as usize - Self::PEq as usize + Self::Eq as usize]),
        }
    }

    /// For an `fcmp`, the relations in which it holds, as bits: equal, greater, less, unordered.
    pub fn relations(self) -> Option<u8> {
        (Self::FFalse..=Self::FTrue).contains(&self).then(|| self as u8 - Self::FFalse as u8)
    }

    pub fn of_relations(relations: u8) -> Self {
        Self::ALL[Self::FFalse as usize + usize::from(relations & 15)]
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
            Form::Intrinsic => Some(format!("llvm.{}", self.spelling())),
            Form::OverflowField(_) => Some(format!("llvm.{}.with.overflow", &self.name()[..4])),
        }
    }

    /// Both fields of the `with.overflow` pair that this operation is a field of.
    pub fn overflow_pair(self) -> Option<[Self; 2]> {
        let Form::OverflowField(field) = self.form() else { return None };
        let first = self as usize - field as usize;
        Some([Self::ALL[first], Self::ALL[first + 1]])
    }

    /// Whether LLVM accepts the operation with its typical operand and its result of these sorts, whose
    /// families are its own.
    #[inline]
    pub fn accepts(self, operand: impl Into<Sort>, result: impl Into<Sort>) -> bool {
        let sorts = [operand.into(), result.into()];
        let [operand, result] = sorts.map(Sort::width);
        match self.shape() {
            Shape::Uniform(_) if self == Self::Bswap => {
                operand == result && result.is_multiple_of(16)
            }
            Shape::Uniform(_) | Shape::Select => sorts[0] == sorts[1],
            Shape::Test | Shape::Classify => result == 1,
            Shape::Convert | Shape::Extract | Shape::Insert | Shape::Condition => true,
            Shape::Reinterpret | Shape::Offset | Shape::Scaled => operand == result,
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
            FAdd | FMul | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => self,
            PEq | PNe => self,
            PUgt | PUge | PUlt | PUle | PSgt | PSge | PSlt | PSle => {
                Self::ALL[self.on_addresses()?.swapped()? as usize - Eq as usize + PEq as usize]
            }
            _ => {
                let bits = self.relations()?;
                Self::of_relations(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1)
            }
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
            .or_else(|| Some(Self::of_relations(!self.relations()?)))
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
