//! Constant expressions and conditions with their types: their value in a sample, and their text.

use std::fmt;
use std::rc::Rc;

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_bits::{Bits, Concrete, Domain};
use pebble_interp::Scalar;
use pebble_ir::{Flag, Op, Shape, Sort};
use pebble_rules::builtin::{Function, Signature};
use pebble_rules::evaluate::operate;
use pebble_rules::infix;

use crate::scope::{Class, Name, Sample};

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Op(Op),
    Function(Function),
}

/// The last class of each is that of its value.
#[derive(Clone, PartialEq)]
pub enum Formula {
    Number(i64, Class),
    /// That of the first class.
    Width(Name, Class, Class),
    Constant(Name, Class),
    /// Only as the argument of a fact.
    Value(Name),
    /// Of the pattern's instruction with this number.
    Flag(Flag, usize),
    Not(Rc<Formula>),
    Apply(Operator, Rc<[Formula]>, Class),
}

impl Operator {
    pub const fn fact(fact: Fact) -> Self {
        Self::Function(Function::Fact(fact))
    }

    /// The sorts are those of its operands and of its result.
    #[inline]
    pub fn apply(self, sorts: [Sort; 2], operands: &[&Bits]) -> Option<Bits> {
        let (value, undefined) = match self {
            Self::Op(op) => operate(&Concrete, op, sorts, operands),
            Self::Function(function) => {
                function.apply(&Concrete, sorts[0], operands, sorts[1].width())
            }
        };
        undefined.is_none_or(|undefined| undefined.is_zero()).then_some(value)
    }

    pub fn test(self, operands: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::Apply(self, operands.into_iter().collect(), Class::BIT)
    }
}

impl Formula {
    pub fn class(&self) -> Class {
        match self {
            Self::Number(_, class)
            | Self::Width(_, _, class)
            | Self::Constant(_, class)
            | Self::Apply(_, _, class) => *class,
            Self::Value(_) | Self::Flag(..) | Self::Not(_) => Class::BIT,
        }
    }

    pub fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(self.into()) } else { self }
    }

    pub fn has_name(&self) -> bool {
        match self {
            Self::Apply(_, operands, _) => operands.iter().any(Self::has_name),
            own => !matches!(own, Self::Number(..)),
        }
    }

    /// Whether its text tells its width, and does not take it from where it stands.
    pub fn is_anchored(&self) -> bool {
        match self {
            Self::Apply(Operator::Op(op), ..)
                if matches!(op.shape(), Shape::Widen | Shape::Narrow) =>
            {
                false
            }
            Self::Apply(Operator::Function(function), ..)
                if function.signature() == Signature::Any =>
            {
                false
            }
            Self::Apply(_, operands, _) => operands.iter().any(Self::is_anchored),
            own => matches!(own, Self::Constant(..)),
        }
    }

    /// Whether it is a leaf, or one of the few ways in which programs make a constant of a width.
    pub fn is_idiom(&self) -> bool {
        match self {
            Self::Apply(Operator::Op(op), both, _) => matches!(
                (op, &both[..]),
                (Op::Sub, [_, Self::Number(..)]) | (Op::Shl, [Self::Number(..), _])
            ),
            Self::Apply(Operator::Function(function), ..) => function.signature() == Signature::Any,
            _ => true,
        }
    }

    pub fn holds(&self, sample: &Sample) -> bool {
        self.value(sample).is_some_and(|truth| truth.is_one())
    }

    /// `None` if it is undefined.
    pub fn value(&self, sample: &Sample) -> Option<Bits> {
        let sort = sample.sort(self.class());
        let number = |value: i128| {
            Some(Concrete.literal(sort.width(), value))
                .filter(|(_, fits)| fits.is_one())
                .map(|(word, _)| word)
        };
        match self {
            Self::Number(value, _) => number((*value).into()),
            Self::Width(_, of, _) => number(sample.sort(*of).width().into()),
            Self::Constant(name, _) => {
                sample.named(name).filter(|(own, _)| *own == sort).map(|(_, value)| value.bits)
            }
            Self::Value(_) => None,
            Self::Flag(flag, number) => Some(Bits::bool(sample.has_flag(*number, *flag))),
            Self::Not(test) => Some(test.value(sample)?.not()),
            Self::Apply(Operator::Function(Function::Fact(fact)), operands, _)
                if let [Self::Value(name), ..] = &operands[..] =>
            {
                let sort = sample.named(name)?.0;
                let scalar = |operand: &Self| match operand {
                    Self::Value(name) => Some(sample.named(name)?.1),
                    constant => Some(Scalar::defined(&Concrete, constant.value(sample)?)),
                };
                let scalars: Vec<_> = operands
                    .iter()
                    .map(|own| scalar(own).filter(|own| own.bits.width() == sort.width()))
                    .collect::<Option<_>>()?;
                Some(fact.may_be_reported(&Concrete, sort, &scalars))
            }
            Self::Apply(operator, operands, _) => {
                let values: Vec<_> =
                    operands.iter().map(|operand| operand.value(sample)).collect::<Option<_>>()?;
                let of_operands = operands.first().map_or(sort, |first| sample.sort(first.class()));
                operator.apply([of_operands, sort], &values.iter().collect_vec())
            }
        }
    }

    fn as_prefix(&self) -> Option<(char, &Self)> {
        match self {
            Self::Not(test) => Some(('!', test)),
            Self::Apply(Operator::Op(Op::Sub), both, _)
                if matches!(both[0], Self::Number(0, _)) =>
            {
                Some(('-', &both[1]))
            }
            Self::Apply(Operator::Op(Op::Xor), both, _)
                if matches!(both[1], Self::Number(-1, _)) =>
            {
                Some(('~', &both[0]))
            }
            _ => None,
        }
    }

    /// With its sign and its level.
    fn as_infix(&self) -> Option<(Op, (&'static str, usize), &[Self])> {
        let Self::Apply(
            Operator::Op(op) | Operator::Function(Function::Fact(Fact::Holds(op))),
            both,
            _,
        ) = self
        else {
            return None;
        };
        Some((*op, infix(*op).filter(|_| self.as_prefix().is_none())?, both))
    }

    fn enclosed_if(&self, is_enclosed: bool) -> String {
        if is_enclosed { format!("({self})") } else { self.to_string() }
    }
}

/// Only a comparison has spaces, so that any other is one operand of an instruction.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((sign, operand)) = self.as_prefix() {
            return write!(f, "{sign}{}", operand.enclosed_if(operand.as_infix().is_some()));
        }
        if let Some((op, (sign, level), both)) = self.as_infix() {
            // Few remember how the operators on bits rank among the others.
            let is_familiar = op.is_comparison() || matches!(op, Op::Add | Op::Sub | Op::Mul);
            let [left, right] = [0, 1].map(|side| {
                let is_enclosed =
                    |(inner, (_, own), _)| own < level + side || (!is_familiar && inner != op);
                both[side].enclosed_if(both[side].as_infix().is_some_and(is_enclosed))
            });
            let space = if op.is_comparison() { " " } else { "" };
            return write!(f, "{left}{space}{sign}{space}{right}");
        }
        match self {
            Self::Number(value, _) => write!(f, "{value}"),
            Self::Width(name, ..) | Self::Constant(name, _) | Self::Value(name) => {
                write!(f, "{name}")
            }
            Self::Flag(flag, number) => write!(f, "{flag}@{number}"),
            Self::Not(_) => unreachable!("it is a prefix"),
            Self::Apply(Operator::Function(Function::Fact(Fact::NoCommonBits)), both, _)
                if let [value @ Self::Value(_), mask] = &both[..]
                    && mask.is_anchored() =>
            {
                write!(f, "zeros({value},{mask})")
            }
            Self::Apply(Operator::Function(function), operands, _) if operands.is_empty() => {
                write!(f, "{}", function.name())
            }
            Self::Apply(Operator::Function(function), operands, _) => {
                write!(f, "{}({})", function.name(), operands.iter().format(","))
            }
            Self::Apply(Operator::Op(op), operands, _) => {
                write!(f, "{op}({})", operands.iter().format(","))
            }
        }
    }
}
