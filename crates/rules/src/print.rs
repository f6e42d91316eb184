//! Conditions and constant expressions in the syntax of rules, with the loop variables filled in.

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_interp::float::text;
use pebble_ir::{Format, Op};

use crate::builtin::Function;
use crate::infix;
use crate::rule::{Argument, Condition, Expr, Formula, NodeId, Rule, Width, WidthId};

impl Formula {
    /// A [`Formula::Real`] in `format`, unless it is out of range there.
    pub fn real(&self, format: Format) -> Option<Bits> {
        let Self::Real(each) = self else { return None };
        let halves = each[format as usize].as_ref()?.map(|half| half.to_native());
        Some(Bits::from_words(format.bits(), &halves[..format.bits().div_ceil(64) as usize]))
    }

    /// The sign and the operand, if it is `-C` or `~C`.
    pub fn as_prefixed(&self) -> Option<(char, &Expr)> {
        let Self::Operation(op, arguments) = self else { return None };
        match (op, &arguments[0].formula) {
            (Op::FNeg, _) => Some(('-', &arguments[0])),
            (Op::Sub, Self::Literal(value)) if *value == 0 => Some(('-', &arguments[1])),
            (Op::Xor, Self::Literal(value)) if *value == -1 => Some(('~', &arguments[1])),
            _ => None,
        }
    }
}

impl Rule {
    pub fn condition_text(&self, condition: &Condition) -> String {
        let not = |expected: &bool| if *expected { "" } else { "!" };
        let joined = |parts: &[Condition], sign: &str| {
            let part = |own: &Condition| match own {
                Condition::All(inner) | Condition::Any(inner) if inner.len() > 1 => {
                    format!("({})", self.condition_text(own))
                }
                _ => self.condition_text(own),
            };
            parts.iter().map(part).join(sign)
        };
        match condition {
            Condition::All(parts) if parts.is_empty() => "true".to_owned(),
            Condition::Any(parts) if parts.is_empty() => "false".to_owned(),
            Condition::All(parts) => joined(parts, " & "),
            Condition::Any(parts) => joined(parts, " | "),
            Condition::Test { expr, expected: true } => self.expression_text(expr),
            Condition::Test { expr, .. } => format!("!{}", self.operand_text(expr)),
            Condition::Defined { expr, expected } => {
                format!("{}defined({})", not(expected), self.expression_text(expr))
            }
            Condition::Flag { node, flag, expected } => {
                format!("{}{flag}@{}", not(expected), self.label(*node))
            }
            Condition::IsConstant { node, expected } => {
                format!("{}const({})", not(expected), self.text_of(*node))
            }
            Condition::Fact(fact, arguments) => {
                let argument = |own: &Argument| match own {
                    Argument::Value(node) => self.text_of(*node).to_owned(),
                    Argument::Constant(expr) => self.expression_text(expr),
                };
                format!(
                    "{}({})",
                    Function::Fact(*fact).name(),
                    arguments.iter().map(argument).join(",")
                )
            }
        }
    }

    pub fn expression_text(&self, expr: &Expr) -> String {
        if let Some((sign, operand)) = expr.formula.as_prefixed() {
            return format!("{sign}{}", self.operand_text(operand));
        }
        let call = |name: &str, arguments: &[Expr]| match arguments {
            [] => name.to_owned(),
            _ => format!(
                "{name}({})",
                arguments.iter().map(|own| self.expression_text(own)).join(",")
            ),
        };
        match &expr.formula {
            Formula::Literal(_) | Formula::LongLiteral(..) => {
                expr.formula.integer().unwrap_or_default().to_string()
            }
            Formula::Real(_) => (expr.formula.real(Format::Quad))
                .map_or_else(String::new, |bits| text::written(Format::Quad, &bits)),
            Formula::Width(id) => self.width_as_text(*id),
            Formula::Digits(id) => format!("digits({})", self.width_as_text(*id)),
            Formula::Constant(node) => self.text_of(*node).to_owned(),
            Formula::Operation(op, sides) => match infix(*op) {
                Some((sign, _)) => {
                    format!(
                        "{} {sign} {}",
                        self.operand_text(&sides[0]),
                        self.operand_text(&sides[1])
                    )
                }
                None => call(op.spelling(), sides),
            },
            Formula::Function(function, arguments) => call(function.name(), arguments),
        }
    }

    fn operand_text(&self, expr: &Expr) -> String {
        match &expr.formula {
            Formula::Operation(op, _)
                if infix(*op).is_some() && expr.formula.as_prefixed().is_none() =>
            {
                format!("({})", self.expression_text(expr))
            }
            _ => self.expression_text(expr),
        }
    }

    fn width_as_text(&self, id: WidthId) -> String {
        let width = self.widths[id.index()];
        match (self.width_names.iter().find(|own| self.widths[own.id.index()] == width), width) {
            (Some(named), _) => named.name.to_string(),
            (_, Width::Of(node) | Width::BitsOf(node)) => format!("width({})", self.text_of(node)),
            _ => width.sort(|_| unreachable!("it is fixed")).to_string(),
        }
    }

    /// What follows the `@` of a flag: the instruction's name, or else its number.
    pub fn label(&self, id: NodeId) -> String {
        let number = || self.numbered.iter().position(|own| *own == id).unwrap_or(0);
        self.node(id).name.as_deref().map_or_else(|| number().to_string(), str::to_owned)
    }
}
