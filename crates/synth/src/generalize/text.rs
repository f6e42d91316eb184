//! Writes a sketch as a rule, with the conditions that make it pay and keep it right with `undef`.

use std::fmt::Write;

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_ir::{Op, Shape};
use pebble_prove::dag::{Expression, Id, head_text};
use rustc_hash::FxHashMap;

use super::{Sides, Sizing, Sketch, Spellings, WIDTH_NAMES};
use crate::expression::INPUT_NAMES;
use crate::formula::{Formula, Operator};
use crate::proposal::{Clauses, Conjunction, Proposal};

const HEADING: &str = "rule : ";

/// Without its name.
pub fn body(proposal: &Proposal) -> String {
    proposal.to_string().split_off(HEADING.len())
}

impl Sides {
    pub(super) fn proposal(&self, sketch: &Sketch) -> Proposal {
        let (old, new) = (self.dag.cone(self.pattern), self.dag.cone(self.result));
        let is_instruction = |id: &Id| !self.dag.operands(*id).is_empty();
        let made =
            new.iter().filter(|id| is_instruction(id) && !old.contains(id)).copied().collect_vec();
        let uses =
            |users: &[Id]| users.iter().flat_map(|id| self.dag.operands(*id)).copied().counts();
        let (old_uses, mut new_uses) = (uses(&old), uses(&made));
        *new_uses.entry(self.result).or_default() += 1;
        // Enough of the pattern has to die to pay for the result. What is nearest the root dies first.
        let dying = old
            .iter()
            .rev()
            .filter(|id| is_instruction(id) && old_uses.get(id) == Some(&1) && !new.contains(id));
        let dying = dying.take(made.len().saturating_sub(1)).copied().collect_vec();
        let is_named = |id: &&Id| {
            is_instruction(id)
                && (dying.contains(id)
                    || old_uses.get(id).unwrap_or(&0) + new_uses.get(id).unwrap_or(&0) > 1)
        };
        let mut names: FxHashMap<Id, String> = old
            .iter()
            .rev()
            .chain(&made)
            .filter(is_named)
            .copied()
            .zip(instruction_names())
            .collect();
        let input_names = INPUT_NAMES
            .map(str::to_owned)
            .into_iter()
            .chain((1..).map(|number| format!("x{number}")));
        names.extend(self.inputs(self.pattern).into_iter().zip(input_names));

        let mut writer = Writer {
            sides: self,
            names: &names,
            sizing: sketch.sizing,
            seen: Vec::new(),
            text: HEADING.to_owned(),
            is_result: false,
        };
        writer.write(self.pattern, &sketch.in_pattern);
        writer.text += " => ";
        writer.is_result = true;
        writer.write(self.result, &sketch.in_result);
        let reused =
            self.inputs(self.pattern).into_iter().filter(|id| self.paths(self.result, *id) > 1);
        let facts = dying
            .into_iter()
            .map(|id| (Fact::OneUse, id))
            .chain(reused.map(|id| (Fact::NotUndef, id)));
        let facts = facts.map(|(fact, id)| {
            Operator::fact(fact).test([Formula::Value(names[&id].as_str().into())])
        });
        let clauses = Clauses { condition: Conjunction(facts.collect()), ..Clauses::default() };
        Proposal { written: writer.text, clauses }.with(&sketch.clauses)
    }

    fn paths(&self, from: Id, to: Id) -> usize {
        let mut counts = FxHashMap::from_iter([(from, 1usize)]);
        for id in self.dag.cone(from).into_iter().rev() {
            let own = if matches!(self.dag.get(id), Expression::Instruction { op: Op::Freeze, .. })
            {
                1
            } else {
                counts[&id]
            };
            self.dag.operands(id).iter().for_each(|operand| {
                *counts.entry(*operand).or_default() =
                    counts.get(operand).unwrap_or(&0).saturating_add(own)
            });
        }
        counts.get(&to).copied().unwrap_or(0)
    }
}

/// The letters that no input has, and then numbered names without end.
fn instruction_names() -> impl Iterator<Item = String> {
    ('a'..='r').map(String::from).chain((1..).map(|number| format!("a{number}")))
}

struct Writer<'a> {
    sides: &'a Sides,
    names: &'a FxHashMap<Id, String>,
    sizing: Sizing,
    seen: Vec<Id>,
    text: String,
    is_result: bool,
}

impl Writer<'_> {
    fn width(&self, bits: u32) -> String {
        match self
            .sides
            .widths()
            .iter()
            .position(|width| *width == bits)
            .filter(|_| self.sizing != Sizing::Fixed)
        {
            Some(_) if self.sizing == Sizing::Inferred => String::new(),
            Some(index) => format!(":{}", WIDTH_NAMES[index]),
            None => format!(":{bits}"),
        }
    }

    fn write(&mut self, id: Id, spellings: &Spellings) {
        let is_first = !self.seen.contains(&id);
        self.seen.push(id);
        match (self.sides.dag.get(id), self.names.get(&id)) {
            (Expression::Constant(_, None), _) => self.text += "poison",
            (Expression::Constant(_, Some(value)), _) => {
                self.text +=
                    &spellings.get(value).map_or_else(|| value.to_string(), Formula::to_string)
            }
            (Expression::Input { name, sort }, own) => {
                let name = own.unwrap_or(name);
                self.text += &format!(
                    "{name}{}",
                    if is_first { self.width(sort.width()) } else { String::new() }
                )
            }
            (_, Some(name)) if !is_first => self.text += name,
            (Expression::Instruction { op, flags, sort, operands }, name) => {
                let has_constant_arms = *op == Op::Select
                    && !self.is_result
                    && operands[1..]
                        .iter()
                        .all(|arm| matches!(self.sides.dag.get(*arm), Expression::Constant(..)));
                let is_open = has_constant_arms
                    || matches!(op.shape(), Shape::Widen | Shape::Narrow | Shape::ThreeWay);
                let head = head_text(
                    *op,
                    *flags,
                    &if is_open { self.width(sort.width()) } else { String::new() },
                );
                _ = write!(
                    self.text,
                    "{}({head}",
                    name.map(|name| format!("{name}=")).unwrap_or_default()
                );
                for operand in operands {
                    self.text.push(' ');
                    self.write(*operand, spellings);
                }
                self.text.push(')');
            }
        }
    }
}
