//! Writes a pair as the text of a rule, with the conditions that make it pay and keep it right with `undef`.

use std::fmt::Write;

use itertools::Itertools;
use pebble_ir::{Op, Shape};
use pebble_prove::dag::{Expression, Id, head_text};
use rustc_hash::FxHashMap;

use super::{Sides, Sizing, Spellings, WIDTH_NAMES};

impl Sides {
    pub(super) fn text(
        &self,
        in_pattern: &Spellings,
        in_result: &Spellings,
        sizing: Sizing,
    ) -> String {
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
        let names: FxHashMap<Id, String> = old
            .iter()
            .rev()
            .chain(&made)
            .filter(is_named)
            .copied()
            .zip(instruction_names())
            .collect();

        let mut writer = Writer {
            sides: self,
            names: &names,
            sizing,
            seen: Vec::new(),
            text: String::new(),
            is_result: false,
        };
        writer.write(self.pattern, in_pattern);
        writer.text += " => ";
        writer.is_result = true;
        writer.write(self.result, in_result);
        let reused = new.iter().filter_map(|id| match self.dag.get(*id) {
            Expression::Input { name, .. } if self.paths(self.result, *id) > 1 => {
                Some(format!("notundef({name})"))
            }
            _ => None,
        });
        let conditions =
            dying.iter().map(|id| format!("oneuse({})", names[id])).chain(reused).join(" & ");
        if conditions.is_empty() {
            writer.text
        } else {
            format!("{}  if {conditions}", writer.text)
        }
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
        counts[&to]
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
                self.text += &spellings.get(value).cloned().unwrap_or_else(|| value.to_string())
            }
            (Expression::Input { name, sort }, _) => {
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
