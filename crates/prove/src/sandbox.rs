//! Runs the matcher on a [`Dag`], where there are no analyses: a fact is known if it was granted.

use std::cell::RefCell;

use itertools::Itertools;
use pebble_analysis::{Asked, Code, Fact, Seen};
use pebble_bits::Bits;
use pebble_ir::Sort;
use pebble_rules::Table;
use pebble_rules::matching::{Matcher, Outcome, Step, Subject};
use rustc_hash::FxHashSet;

use crate::dag::{Dag, Id};

/// Facts, each with its first and its last argument.
pub type Granted = FxHashSet<(Fact, [Asked<Id, Bits>; 2])>;

pub struct Sandbox<'d> {
    dag: &'d Dag,
    /// The expressions that have one use.
    single: FxHashSet<Id>,
    granted: RefCell<Granted>,
    /// The one rule to try, which is granted whatever it asks.
    favorite: Option<usize>,
}

impl<'d> Sandbox<'d> {
    /// Any expression may have users outside, unless it was granted not to.
    pub fn new(dag: &'d Dag, granted: Granted) -> Self {
        Self { dag, single: FxHashSet::default(), granted: granted.into(), favorite: None }
    }

    /// The expressions have no users but those beneath `root`.
    pub fn closed_at(self, root: Id) -> Self {
        let uses = self.dag.cone(root).into_iter().flat_map(|id| self.dag.operands(id)).counts();
        let single = uses.into_iter().filter(|(_, count)| *count == 1).map(|(id, _)| *id);
        Self { single: single.collect(), ..self }
    }

    /// The facts with which the rule at `index` applies at `root`, if any do.
    pub fn facts_needed(dag: &'d Dag, table: &Table, index: usize, root: Id) -> Option<Granted> {
        let sandbox = Self { favorite: Some(index), ..Self::new(dag, Granted::default()) };
        sandbox.first_match(table, root).map(|_| sandbox.granted.into_inner())
    }

    /// The index of the rule that fires at `at`, and what it makes.
    pub fn first_match(&self, table: &Table, at: Id) -> Option<(usize, Vec<Step<Id>>)> {
        let root = self.dag.seen(at);
        match Matcher::new(table, root).find(self, &root) {
            Outcome::Matched(found) => Some((found.rule, found.steps.to_vec())),
            Outcome::Unmatched(_) => None,
        }
    }
}

impl Code for Sandbox<'_> {
    type Value = Id;

    fn load_operands(&self, operation: Id, into: &mut [Seen<Id>; 3]) {
        for (seen, operand) in into.iter_mut().zip(self.dag.operands(operation)) {
            *seen = self.dag.seen(*operand);
        }
    }

    fn integer(&self, constant: Id) -> Bits {
        self.dag.integer(constant).expect("it was seen to be one").clone()
    }
}

impl Subject for Sandbox<'_> {
    fn is_known(&self, fact: Fact, _: bool, arguments: [&Asked<Seen<Id>, Bits>; 2]) -> bool {
        let [first, last] = arguments.map(|argument| match argument {
            Asked::Value(seen) => Asked::Value(seen.value),
            Asked::Constant(bits) => Asked::Constant(bits.clone()),
        });
        let mut granted = self.granted.borrow_mut();
        if self.favorite.is_some() {
            granted.insert((fact, [first.clone(), last.clone()]));
        }
        (fact.is_about_uses() && matches!(&first, Asked::Value(id) if self.single.contains(id)))
            || (fact == Fact::NoCommonBits
                && granted.contains(&(fact, [last.clone(), first.clone()])))
            || granted.contains(&(fact, [first, last]))
    }

    fn considers(&self, rule: usize) -> bool {
        self.favorite.is_none_or(|favorite| favorite == rule)
    }

    fn admits(&self, _: usize, _: &[Sort]) -> bool {
        true
    }
}
