//! Runs the matcher on a [`Dag`], where there are no analyses: a fact is known if it was granted.

use std::cell::RefCell;

use itertools::Itertools;
use pebble_interp::{Bits, Flag, Op};
use rustc_hash::FxHashSet;

use crate::builtin::Fact;
use crate::dag::{Dag, Expression, Id};
use crate::matching::{Class, Known, Matcher, Outcome, Step, Subject};
use crate::table::Table;

/// Facts, each with the value or the constant of its two arguments.
pub type Granted = FxHashSet<(Fact, [Result<Id, Bits>; 2])>;

pub struct Sandbox<'d> {
    dag: &'d Dag,
    /// The expressions that have one use.
    single: FxHashSet<Id>,
    granted: RefCell<Granted>,
    /// Whether to grant whatever is asked.
    is_granting: bool,
}

impl<'d> Sandbox<'d> {
    /// Any expression may have users outside, unless it was granted not to.
    pub fn new(dag: &'d Dag, granted: Granted) -> Self {
        Self { dag, single: FxHashSet::default(), granted: granted.into(), is_granting: false }
    }

    /// The expressions have no users but those beneath `root`.
    pub fn closed_at(self, root: Id) -> Self {
        let uses = self.dag.cone(root).into_iter().flat_map(|id| self.dag.operands(id)).counts();
        let single = uses.into_iter().filter(|(_, count)| *count == 1).map(|(id, _)| *id);
        Self { single: single.collect(), ..self }
    }

    /// The facts with which a rule of `table` applies at `root`, if any do.
    pub fn facts_needed(dag: &'d Dag, table: &Table, root: Id) -> Option<Granted> {
        let sandbox = Self { is_granting: true, ..Self::new(dag, Granted::default()) };
        sandbox.first_match(table, root).map(|_| sandbox.granted.into_inner())
    }

    /// The index of the rule that fires at `at`, and what it makes.
    pub fn first_match(&self, table: &Table, at: Id) -> Option<(usize, Vec<Step<Id>>)> {
        let Expression::Instruction { op, .. } = self.dag.get(at) else { return None };
        match Matcher::new(table).find(self, at, *op, |_, _| true) {
            Outcome::Matched(found) => Some((found.rule, found.steps.to_vec())),
            Outcome::Blocked | Outcome::Unmatched => None,
        }
    }
}

impl Subject for Sandbox<'_> {
    type Value = Id;

    fn classify(&self, value: Id) -> Class {
        match self.dag.get(value) {
            Expression::Input { .. } => Class::Other,
            Expression::Constant(bits) => {
                Class::Constant { width: bits.width(), low_word: bits.low_word() }
            }
            Expression::Instruction { op, .. } => Class::Instruction(*op),
        }
    }

    fn operand(&self, instruction: Id, _: Op, index: usize) -> Id {
        self.dag.operands(instruction)[index]
    }

    fn has_flag(&self, instruction: Id, _: Op, flag: Flag) -> bool {
        match self.dag.get(instruction) {
            Expression::Instruction { flags, .. } => flags.contains(flag),
            _ => false,
        }
    }

    fn width(&self, value: Id) -> u32 {
        self.dag.width(value)
    }

    fn is_vector(&self, _: Id) -> bool {
        false
    }

    fn constant(&self, value: Id) -> Bits {
        let Expression::Constant(bits) = self.dag.get(value) else {
            unreachable!("it was classified as a constant")
        };
        bits.clone()
    }

    fn is_any_constant(&self, value: Id) -> bool {
        matches!(self.dag.get(value), Expression::Constant(_))
    }

    fn is_known(&self, fact: Fact, first: &Known<'_, Id>, last: &Known<'_, Id>) -> bool {
        let [first, last] = [first, last].map(|known| match known {
            Known::Value(id) => Ok(*id),
            Known::Constant(bits) => Err((*bits).clone()),
        });
        let mut granted = self.granted.borrow_mut();
        if self.is_granting {
            granted.insert((fact, [first.clone(), last.clone()]));
        }
        (fact == Fact::OneUse && first.as_ref().is_ok_and(|id| self.single.contains(id)))
            || (fact == Fact::NoCommonBits
                && granted.contains(&(fact, [last.clone(), first.clone()])))
            || granted.contains(&(fact, [first, last]))
    }
}
