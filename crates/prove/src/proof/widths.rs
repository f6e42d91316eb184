//! Choices of a rule's widths.

use itertools::Itertools;
use pebble_ir::{Family, Format, Sort};
use pebble_rules::rule::{Node, NodeId, Rule, WidthId, is_idle_cast};

pub const STANDARD_WIDTHS: [u32; 11] = [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64];

const STANDARD_POINTERS: [Sort; 2] = [Sort::pointer(64), Sort::pointer(32)];

/// Whether [`Widths::standard`] has it.
#[inline]
pub fn is_standard(sort: Sort) -> bool {
    STANDARD_WIDTHS.contains(&sort.0)
        || sort.format().is_some()
        || STANDARD_POINTERS.contains(&sort)
}

/// A value for each of [`Rule::width_variables`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Widths(pub Vec<Sort>);

impl Widths {
    /// Each way to take the rule's integer widths from `choices`, and any formats and pointers, that makes it well typed.
    pub fn all(rule: &Rule, choices: &[u32]) -> Vec<Self> {
        let each = rule.width_variables.iter().map(|variable| match rule.family(*variable) {
            Family::Pointer => STANDARD_POINTERS.to_vec(),
            Family::Float => Format::MODELLED.map(Sort::float).to_vec(),
            _ => choices.iter().map(|width| Sort::from(*width)).collect(),
        });
        each.multi_cartesian_product().map(Self).filter(|widths| widths.fits(rule)).collect()
    }

    /// The standard ones, those at which a counterexample reads best first.
    pub fn standard(rule: &Rule) -> Vec<Self> {
        let formats = [Format::Single, Format::Half, Format::Double, Format::BFloat, Format::Quad];
        let rank = |sort: &Sort| match sort.format() {
            Some(own) => formats.iter().position(|format| *format == own),
            None => {
                [8, 32, 16, 64, 4, 7, 6, 5, 3, 2, 1].iter().position(|width| *width == sort.width())
            }
        };
        Self::all(rule, &STANDARD_WIDTHS)
            .into_iter()
            .sorted_by_key(|widths| widths.0.iter().filter_map(rank).sum::<usize>())
            .collect()
    }

    pub fn get(&self, rule: &Rule, id: WidthId) -> Sort {
        rule.widths[id.index()].sort(|node| {
            let position = rule.width_variables.iter().position(|variable| *variable == node);
            self.0[position.expect("it is a variable")]
        })
    }

    pub fn fits(&self, rule: &Rule) -> bool {
        let is_well_typed = |(id, node): (NodeId, &Node)| {
            let Some(instruction) = node.instruction() else { return true };
            let last = &instruction.operands[instruction.op.typical_operand()];
            let (operand, result) =
                (self.get(rule, rule.node(*last).width), self.get(rule, node.width));
            instruction.op.accepts(operand, result)
                || (id > rule.root && is_idle_cast(instruction.op, operand, result))
        };
        self.0.len() == rule.width_variables.len()
            && rule.pattern().chain(rule.made()).all(is_well_typed)
    }

    /// `width 8`, `type float`, or `widths N = 8, W = 32`.
    pub fn describe(&self, rule: &Rule) -> String {
        let named = |(node, bits): (NodeId, &Sort)| rule.width_text(node, bits);
        match self.0[..] {
            [] => "its fixed widths".to_owned(),
            [only] if only.format().is_some() => format!("type {only}"),
            [only] => format!("width {only}"),
            _ => format!(
                "widths {}",
                rule.width_variables.iter().copied().zip(&self.0).map(named).join(", ")
            ),
        }
    }
}
