//! Operands and constants.

use std::sync::Arc;

use pebble_bits::Bits;

use crate::{Instruction, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Parameter(usize),
    Instruction(usize),
    Constant(Arc<Constant>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// An integer or a floating-point number; of a vector, each lane.
    Bits(Bits),
    /// `null` and `zeroinitializer`.
    Zero,
    Undef,
    Poison,
    /// The lanes or the fields.
    Parts(Vec<Arc<Constant>>),
    /// The address of the global with this name.
    Global(Arc<str>),
    /// All its operands are constants.
    Expression(Box<Instruction>),
    /// Some value, by a text that is equal where the value is.
    Opaque(Arc<str>),
}

impl Operand {
    pub fn integer(value: Bits) -> Self {
        Self::Constant(Arc::new(Constant {
            ty: Type::Int(value.width()),
            content: Content::Bits(value),
        }))
    }

    pub fn as_instruction(&self) -> Option<usize> {
        if let Self::Instruction(index) = self { Some(*index) } else { None }
    }

    pub fn content(&self) -> Option<&Content> {
        if let Self::Constant(constant) = self { Some(&constant.content) } else { None }
    }

    pub fn is_null(&self) -> bool {
        self.content() == Some(&Content::Zero)
    }

    /// The value of a scalar integer constant.
    pub fn as_integer(&self) -> Option<&Bits> {
        match self {
            Self::Constant(constant) => match &**constant {
                Constant { ty: Type::Int(_), content: Content::Bits(value) } => Some(value),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn as_global(&self) -> Option<&Arc<str>> {
        if let Content::Global(name) = self.content()? { Some(name) } else { None }
    }
}
