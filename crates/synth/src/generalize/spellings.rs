//! Finds the expressions over a rule's symbols and widths that have the value of a given constant.

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_prove::proof::Widths;

use super::{Sides, WIDTH_NAMES, named};
use crate::infer;
use crate::infer::Example;

/// Of the expressions that have the value of a result's constant, this many are tried.
const EXPRESSIONS_PER_CONSTANT: usize = 4;

impl Sides {
    /// Those of `expressions` that have the value of `constant`, and last the number itself.
    pub(super) fn spellings(
        &self,
        constant: &Bits,
        symbols: &[(String, Bits)],
        expressions: &[String],
    ) -> Vec<String> {
        // A rule that has all the symbols and widths, and the expression as a constant of its result.
        let widths = self.widths();
        let name = |width: u32| {
            widths
                .iter()
                .position(|known| *known == width)
                .map_or(width.to_string(), |index| WIDTH_NAMES[index].to_owned())
        };
        let holders = symbols
            .iter()
            .map(|(symbol, value)| format!("{symbol}:{}", name(value.width())))
            .chain(widths.iter().map(|width| format!("x{width}:{}", name(*width))));
        let pattern = holders
            .fold("true".to_owned(), |rest, holder| format!("(and (icmp eq {holder} 0) {rest})"));
        let has_value = |expression: &&String| {
            let Some(instances) = infer::parsed(&named(&format!(
                "{pattern} => (icmp eq add(0,{expression}):{} 0)  ordered",
                name(constant.width())
            ))) else {
                return false;
            };
            let rule = &instances[0];
            let bits =
                |node| WIDTH_NAMES.iter().position(|known| Some(*known) == rule.width_name(node));
            let example = Example {
                widths: Widths(
                    rule.width_variables
                        .iter()
                        .copied()
                        .map(|node| widths[bits(node).unwrap_or(0)].into())
                        .collect(),
                ),
                constants: symbols.to_vec(),
            };
            example.result_constants(rule)[0].as_ref() == Some(constant)
        };
        // With small numbers, an expression of one symbol has the right value by chance more often than one of two.
        let rank = |expression: &&String| match expression.matches('C').count() {
            _ if symbols.iter().any(|(symbol, _)| symbol == *expression) => 0,
            2 if symbols.len() == 2 => 1,
            _ => 2,
        };
        expressions
            .iter()
            .filter(has_value)
            .sorted_by_key(rank)
            .take(EXPRESSIONS_PER_CONSTANT - 1)
            .cloned()
            .chain([constant.to_string()])
            .unique()
            .collect()
    }
}
