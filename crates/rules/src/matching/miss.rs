//! Tells why a rule does not apply to an instruction. Unlike the matcher, it goes on after what fails.

use std::cell::Cell;

use itertools::Itertools;
use pebble_analysis::{Class, Seen};
use pebble_bits::{Concrete, Domain};
use pebble_interp::float::text;
use pebble_ir::{Flag, Form, Op, Sort};
use smallvec::SmallVec;

use super::matched::Matched;
use super::order::{Register, is_swapped};
use super::plan::Plan;
use super::{Lack, Subject};
use crate::evaluate::{Bindings, Evaluation, holds};
use crate::rule::{Condition, Kind, NodeId, Rule};

#[derive(Clone, Copy)]
enum Cause<'r, V> {
    /// What stands in the place of the node is of another kind.
    Kind(NodeId, Seen<V>),
    /// A value that should recur does not.
    Recurrence(NodeId),
    Number(NodeId, Seen<V>),
    Width(NodeId, Sort, Sort),
    Flag(NodeId, Flag),
    Condition(&'r Condition),
    Result,
    /// Nothing that can be seen here.
    Elsewhere,
}

/// The smaller, the nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// How many of the pattern's instructions and constants are not there.
    pub missing: u8,
    /// How many numbers, widths and recurring values differ.
    pub differing: u8,
    /// How many flags and conditions do not hold.
    pub unmet: u8,
}

pub struct Miss<'r, V> {
    rule: &'r Rule,
    pub distance: Distance,
    /// How many of the pattern's instructions and constants are there.
    pub present: u8,
    causes: SmallVec<[Cause<'r, V>; 4]>,
    /// The root, and then each node of the pattern.
    registers: SmallVec<[Seen<V>; 12]>,
}

/// Whether a rule is near enough to be asked about at an instruction that computes `op`.
pub fn may_miss(rule: &Rule, op: Op) -> bool {
    rule.node(rule.root).instruction().is_some_and(|root| {
        let are_comparisons = [op, root.op].iter().all(|own| own.form() == Form::Comparison);
        root.op == op || (are_comparisons && op.families() == root.op.families())
    })
}

impl<'r, V: Copy + Eq> Miss<'r, V> {
    /// In the nearest of the rule's `swap_sets`.
    pub fn nearest<S: Subject<Value = V>>(
        subject: &S,
        rule: &'r Rule,
        swap_sets: &[u64],
        root: &Seen<V>,
    ) -> Option<Self> {
        let attempt = |swaps: &u64| {
            let mut miss = Self {
                rule,
                distance: Distance { missing: 0, differing: 0, unmet: 0 },
                present: 0,
                causes: SmallVec::new(),
                registers: smallvec::smallvec![*root; rule.root.index() + 2],
            };
            miss.walk(subject, rule.root, root, *swaps, &mut 0);
            if miss.causes.is_empty() {
                miss.test(subject);
            }
            miss
        };
        swap_sets.iter().map(attempt).min_by_key(|miss| miss.distance)
    }

    fn add(&mut self, cause: Cause<'r, V>) {
        let count = match cause {
            Cause::Kind(..) => &mut self.distance.missing,
            Cause::Recurrence(_) | Cause::Number(..) | Cause::Width(..) => {
                &mut self.distance.differing
            }
            _ => &mut self.distance.unmet,
        };
        *count = count.saturating_add(1);
        self.causes.push(cause);
    }

    /// `visited` has a bit for each node.
    fn walk<S: Subject<Value = V>>(
        &mut self,
        subject: &S,
        id: NodeId,
        seen: &Seen<V>,
        swaps: u64,
        visited: &mut u64,
    ) {
        let (rule, bit) = (self.rule, 1 << id.index());
        if *visited & bit != 0 {
            if !self.registers[id.index() + 1].is_same_as(seen) {
                self.add(Cause::Recurrence(id));
            }
            return;
        }
        *visited |= bit;
        self.registers[id.index() + 1] = *seen;
        let (wanted, operands) = match &rule.node(id).kind {
            Kind::Variable => return,
            Kind::Poison => (Class::POISON, SmallVec::new()),
            Kind::Constant | Kind::Computed(_) => (Class::NUMBER, SmallVec::new()),
            Kind::Instruction(own) => {
                let (op, operands) = own.in_order(is_swapped(swaps, id));
                (Class::of(op), operands)
            }
        };
        if seen.class == wanted {
            self.present += 1;
        } else {
            self.add(Cause::Kind(id, *seen));
        }
        if seen.class.op().is_some_and(|op| op.arity() == operands.len()) {
            let told = self.causes.len();
            for (operand, found) in operands.into_iter().zip(subject.operands(seen)) {
                self.walk(subject, operand, &found, swaps, visited);
            }
            // What is beneath another operation counts for the distance, but is no reason.
            if seen.class != wanted {
                self.causes.truncate(told);
            }
        } else {
            let beneath = rule.pattern().filter(|(own, node)| {
                *own != id && !matches!(node.kind, Kind::Variable) && rule.depends_on(id, *own)
            });
            self.distance.missing = self.distance.missing.saturating_add(beneath.count() as u8);
        }
    }

    /// All that is left once the shape is right.
    fn test<S: Subject<Value = V>>(&mut self, subject: &S) {
        let (rule, registers, lack) =
            (self.rule, self.registers.clone(), &Cell::new(Lack::Nothing));
        let map: SmallVec<[Register; 16]> = (1..registers.len() as Register).collect();
        let matched =
            Matched { d: Concrete, subject, rule, map: &map, registers: &registers, lack };
        for id in rule.sized.iter().chain(rule.width_variables.iter()).copied() {
            let (found, wanted) = (matched.found(id).sort, matched.sort(rule.node(id).width));
            if !rule.family(id).is_opaque()
                && (found != wanted || found == Sort::NONE || found.family() != rule.family(id))
            {
                // The expressions would not be well typed.
                return self.add(Cause::Width(id, found, wanted));
            }
        }
        for (id, node) in rule.pattern() {
            match &node.kind {
                Kind::Instruction(own) => (own.flags.get() - matched.found(id).flags())
                    .iter()
                    .for_each(|flag| self.add(Cause::Flag(id, flag))),
                Kind::Computed(expr) => {
                    let mut evaluation = Evaluation::new(&matched);
                    if evaluation.value(expr) != matched.constant(id)
                        || evaluation.is_defined().is_zero()
                    {
                        self.add(Cause::Number(id, *matched.found(id)));
                    }
                }
                _ => {}
            }
        }
        if self.distance.differing == 0 {
            let failing =
                rule.demands().iter().filter(|own| !Concrete.is(&holds(&matched, own), true));
            failing.for_each(|own| self.add(Cause::Condition(own)));
        }
        if self.causes.is_empty() {
            self.add(if Plan::new().draw_up(&matched) { Cause::Elsewhere } else { Cause::Result });
        }
    }

    /// A sentence on one line for each thing that fails.
    pub fn reasons<S: Subject<Value = V>>(&self, subject: &S) -> Vec<String> {
        let rule = self.rule;
        let written = |id: NodeId| crate::language::lexer::on_one_line(rule.place_of(id).text());
        let described = |seen: &Seen<V>| match (seen.class, seen.class.op()) {
            (_, Some(op)) => format!("`{}`", op.spelling()),
            (Class::NUMBER, _) => {
                let bits = subject.word(&Concrete, seen);
                seen.sort
                    .format()
                    .map_or_else(|| bits.to_string(), |format| text::written(format, &bits))
            }
            (Class::POISON, _) => "poison".to_owned(),
            (Class::OTHER_CONSTANT, _) => "a constant that is not one number".to_owned(),
            _ => "an argument, or an instruction that rules cannot see into".to_owned(),
        };
        let reason = |cause: &Cause<'_, V>| {
            match cause {
            Cause::Kind(id, seen) | Cause::Number(id, seen) => {
                format!("in the place of `{}` there is {}", written(*id), described(seen))
            }
            Cause::Recurrence(id) => format!("`{}` would be two different values", rule.text_of(*id)),
            Cause::Width(id, found, wanted) if found != wanted => {
                format!("`{}` is of type {found:?}, not {wanted:?}", written(*id))
            }
            Cause::Width(id, ..) => format!("`{}` is not {}", written(*id), rule.family(*id)),
            Cause::Flag(id, flag) => format!("`{}` lacks the flag `{flag}`", written(*id)),
            Cause::Condition(condition) => {
                let is_unknown = |atom: &&Condition| matches!(atom, Condition::Fact(fact, _) if !fact.is_about_uses());
                let verdict = if condition.atoms().iter().any(is_unknown) { "is not known" } else { "does not hold" };
                let text = rule.condition_text(condition);
                let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect_vec();
                let named = rule.constants().filter(|id| words.contains(&rule.text_of(*id)));
                let values = named.map(|id| format!("{} = {}", rule.text_of(id), described(&self.registers[id.index() + 1]))).join(", ");
                format!("`{text}` {verdict}{}{values}", if values.is_empty() { "" } else { ", with " })
            }
            Cause::Result => "its result would not be well typed here".to_owned(),
            Cause::Elsewhere => {
                "it matches, but fails on another lane, edge or case, is not proved at these widths, or has looped".to_owned()
            }
        }
        };
        self.causes.iter().map(reason).unique().collect()
    }
}
