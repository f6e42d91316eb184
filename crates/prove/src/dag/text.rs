//! An expression in the syntax of rules.

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_ir::{Flags, Form, Op, Sort};

use super::{Dag, Expression, Id};

impl Dag {
    /// Down to `depth` instructions.
    pub fn text(&self, id: Id, depth: usize) -> String {
        match self.get(id) {
            Expression::Input { name, .. } => name.clone(),
            Expression::Constant(_, None) => "poison".to_owned(),
            Expression::Constant(sort, Some(value)) => number_text(*sort, value),
            Expression::Instruction { .. } if depth == 0 => "…".to_owned(),
            Expression::Instruction { op, flags, operands, .. } => {
                format!(
                    "({} {})",
                    head_text(*op, *flags, ""),
                    operands.iter().map(|operand| self.text(*operand, depth - 1)).format(" ")
                )
            }
        }
    }
}

pub fn number_text(sort: Sort, value: &Bits) -> String {
    sort.format().map_or_else(
        || value.to_string(),
        |format| pebble_interp::float::text::written(format, value),
    )
}

/// What stands between an instruction's parenthesis and its operands. `width` is empty, or like `:W`.
pub fn head_text(op: Op, flags: Flags, width: &str) -> String {
    let flags: String = flags.iter().map(|flag| format!(" {flag}")).collect();
    match op.form() {
        Form::Comparison if op.relations().is_some() => format!("fcmp{flags} {}", op.spelling()),
        Form::Comparison => format!("icmp{flags} {}", op.spelling()),
        Form::Instruction => format!("{}{width}{flags}", op.spelling()),
        _ => format!("{op}{width}{flags}"),
    }
}
