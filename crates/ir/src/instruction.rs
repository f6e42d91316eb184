//! Instructions and their operands.

use std::sync::Arc;

use pebble_bits::Bits;

use super::{BlockId, Type};
use crate::{Flags, Op};

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// Empty if there is no result.
    pub name: String,
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Operand>,
    /// From a call's attributes, or from metadata.
    pub constraints: Constraints,
    /// From a call's attributes, by operand. Often shorter than the operands.
    pub operand_constraints: Vec<Constraints>,
    /// The metadata that changes meaning and is not modelled: its name, a space, and its content.
    pub metadata: Vec<String>,
    /// For a phi, what the analyses say of it. No proof takes that on trust.
    pub guesses: Vec<Guess>,
}

/// All but the first hold only where the value is not poison.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guess {
    NeverPoison,
    NonZero,
    /// The bits in `mask` are those of `value`.
    Bits {
        mask: Bits,
        value: Bits,
    },
    /// This many top bits are equal.
    SignBits(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Lane by lane. `select` and `icmp` take pointers too.
    Op(Op, Flags),
    /// The operations that give the two fields.
    WithOverflow([Op; 2]),
    ExtractField(u32),
    InsertField(u32),
    ExtractElement,
    InsertElement,
    /// `None` picks poison.
    Shuffle(Vec<Option<u32>>),
    Bitcast,
    /// `llvm.vector.reduce.*`.
    Reduce(Op),
    X86(X86),
    /// The predecessor that each operand comes from.
    Phi(Vec<BlockId>),
    Assume,
    /// `llvm.assume` with an "align" bundle: the pointer less the offset is a multiple of `align`.
    AssumeAligned {
        align: u64,
        offset: u64,
    },
    /// `getelementptr`: a step for each operand after the pointer.
    Address(Vec<AddressStep>, Wrap),
    PointerToInt,
    Alloca {
        bytes: u64,
        align: u64,
    },
    Load {
        align: u64,
    },
    /// The value, then the pointer.
    Store {
        align: u64,
    },
    Opaque(Opaque),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum X86 {
    /// `psadbw`.
    SumOfAbsoluteDifferences,
    /// `vpternlog`; the last operand is the truth table.
    TernaryLogic,
    /// `pmaddubsw`.
    MultiplyAddBytes,
    /// `pmaddwd`.
    MultiplyAddWords,
    /// `vpermd`.
    Permute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressStep {
    /// The operand times this many bytes.
    Scaled(u64),
    /// A structure's field, at this offset.
    Field(u64),
}

/// The flags of a `getelementptr`. `inbounds` implies `nusw`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wrap {
    pub inbounds: bool,
    pub nusw: bool,
    pub nuw: bool,
}

/// An instruction without a meaning here. Two do the same if their keys and operands are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    /// For messages: "the instruction `fadd`".
    pub name: String,
    /// The opcode, and then each flag, type and attribute.
    pub key: Arc<[String]>,
    pub effect: Effect,
}

impl Opaque {
    /// What it has that `other` lacks.
    pub fn surplus<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        self.key.iter().filter(|part| !other.key.contains(part))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// Depends on its operands alone, and is never undefined behavior.
    None,
    /// May read memory or be undefined behavior, but may be dropped when it is unused.
    Reads,
    /// May do anything, and never return.
    Any,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Parameter(usize),
    Instruction(usize),
    Constant(Arc<Constant>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    /// One for each of the type's scalars.
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Bits(Bits),
    Poison,
    Undef,
    /// Part of a global, a constant expression or a floating-point number, by its text.
    Opaque(Arc<str>),
}

/// What attributes and metadata promise of a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constraints {
    /// Poison is undefined behavior.
    pub noundef: bool,
    /// For each list, the value is poison unless it is in one of its wrapping half-open intervals.
    pub ranges: Vec<Vec<[Bits; 2]>>,
    /// A null pointer is poison.
    pub nonnull: bool,
    /// A pointer that is not a multiple of this is poison.
    pub align: Option<u64>,
    /// It is undefined behavior unless this many bytes are inside the pointer's object.
    pub dereferenceable: u64,
    /// The bits of [`super::pointer::ACCESS`] that the function does not use through this parameter.
    pub denied_access: u64,
    /// How a function's own parameter or result is passed, such as `zeroext`. No value depends on it.
    pub abi: Vec<String>,
}

impl Constraints {
    /// Whether `undef` is undefined behavior, as poison is.
    pub fn demands_one_value(&self) -> bool {
        self.noundef || self.dereferenceable > 0
    }
}

impl Instruction {
    /// What has to be one value: an address, and what attributes or metadata say. It stands at `index`.
    pub fn demands(&self, index: usize) -> impl Iterator<Item = Operand> {
        let constrained = self.operands.iter().cloned().zip(&self.operand_constraints);
        let all = constrained.chain([(Operand::Instruction(index), &self.constraints)]);
        let is_access = matches!(self.kind, Kind::Load { .. } | Kind::Store { .. });
        let demanded = all
            .filter(|(_, constraints)| constraints.demands_one_value())
            .map(|(operand, _)| operand);
        demanded.chain(self.operands.last().filter(|_| is_access).cloned())
    }

    pub fn new(name: impl Into<String>, ty: Type, kind: Kind, operands: Vec<Operand>) -> Self {
        let (constraints, operand_constraints, metadata, guesses) = Default::default();
        Self {
            name: name.into(),
            ty,
            kind,
            operands,
            constraints,
            operand_constraints,
            metadata,
            guesses,
        }
    }

    pub fn op(&self) -> Option<(Op, Flags)> {
        match self.kind {
            Kind::Op(op, flags) => Some((op, flags)),
            _ => None,
        }
    }

    pub fn is_freeze(&self) -> bool {
        matches!(self.kind, Kind::Op(Op::Freeze, _))
    }
}

impl Operand {
    pub fn integer(value: Bits) -> Self {
        Self::Constant(Arc::new(Constant {
            ty: Type::Int(value.width()),
            lanes: vec![Lane::Bits(value)],
        }))
    }

    pub fn as_instruction(&self) -> Option<usize> {
        if let Self::Instruction(index) = self { Some(*index) } else { None }
    }

    /// Those of a constant. Any other operand has none.
    pub fn lanes(&self) -> &[Lane] {
        if let Self::Constant(constant) = self { &constant.lanes } else { &[] }
    }

    /// Whether it is a constant with `undef` somewhere in it.
    pub fn has_undef(&self) -> bool {
        self.lanes().iter().any(|lane| match lane {
            Lane::Undef => true,
            Lane::Opaque(text) => text.contains(" undef"),
            Lane::Bits(_) | Lane::Poison => false,
        })
    }

    /// The value of a scalar integer constant.
    pub fn as_integer(&self) -> Option<&Bits> {
        match self {
            Self::Constant(constant) => match (&constant.ty, constant.lanes.as_slice()) {
                (Type::Int(_), [Lane::Bits(value)]) => Some(value),
                _ => None,
            },
            _ => None,
        }
    }
}
