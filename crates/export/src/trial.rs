//! Tries a rule on code that InstCombine has left.

use std::cell::RefCell;
use std::ops::Range;

use pebble_analysis::{Asked, Code, Fact, Facts, Flow, Seen};
use pebble_bits::Bits;
use pebble_ir::Sort;
use pebble_rules::Table;
use pebble_rules::matching::{Matcher, Outcome, Subject};

/// Whether one of the rules at `instances` applies to one of the `instructions`. With `grants_facts`, all that is asked
/// of a value counts as known, but for its uses.
pub fn applies<C: Flow>(
    code: &C,
    instructions: impl IntoIterator<Item = Seen<C::Value>>,
    (table, instances): (&Table, Range<usize>),
    grants_facts: bool,
) -> bool {
    instructions.into_iter().any(|root| {
        let trial = Trial {
            code,
            at: root.value,
            instances: instances.clone(),
            grants_facts,
            facts: RefCell::default(),
        };
        matches!(Matcher::new(table, root).find(&trial, &root), Outcome::Matched(_))
    })
}

struct Trial<'a, C: Flow> {
    code: &'a C,
    at: C::Value,
    instances: Range<usize>,
    grants_facts: bool,
    facts: RefCell<Facts<C::Value>>,
}

impl<C: Flow> Code for Trial<'_, C> {
    type Value = C::Value;

    fn load_operands(&self, operation: C::Value, into: &mut [Seen<C::Value>; 3]) {
        self.code.load_operands(operation, into)
    }

    fn integer(&self, constant: C::Value) -> Bits {
        self.code.integer(constant)
    }
}

impl<C: Flow> Subject for Trial<'_, C> {
    fn is_known(
        &self,
        fact: Fact,
        is_there: bool,
        arguments: [&Asked<Seen<C::Value>, Bits>; 2],
    ) -> bool {
        (self.grants_facts && !fact.is_about_uses())
            || self.facts.borrow_mut().is_known(self.code, self.at, is_there, fact, arguments)
    }

    fn considers(&self, rule: usize) -> bool {
        self.instances.contains(&rule)
    }

    fn admits(&self, _: usize, _: &[Sort]) -> bool {
        true
    }
}
