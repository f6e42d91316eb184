//! Examples of a rule's two sides, on which to see what InstCombine does with them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use pebble_analysis::{Asked, Code, Fact, Facts, Flow, Seen};
use pebble_bits::Bits;
use pebble_ir::Sort;
use pebble_rules::Table;
use pebble_rules::evaluate::holds;
use pebble_rules::matching::{Matcher, Outcome, Subject};

use crate::Written;
use crate::cases::Case;
use crate::ir::Writer;
use crate::lit::tests::shareable;

/// Of a rule with `for`.
const MAX_INSTANCES: usize = 16;
/// InstCombine treats the widths of a machine's registers apart.
const OTHER_WIDTHS: usize = 2;

#[derive(Default)]
pub struct Examples {
    /// Named `pattern.NAME.…` and `result.NAME.…`.
    pub functions: String,
    pub declarations: BTreeSet<String>,
}

pub fn examples(written: &Written<'_>) -> Examples {
    let (mut examples, mut numbers) = (Examples::default(), 0..);
    let mut add = |side: &str, case: &Case<'_>, root| {
        let mut writer = Writer::new(case);
        if let Ok(value) = writer.occurrence(root) {
            let name = format!("{side}.{}.{}", written.name, numbers.next().unwrap_or(0));
            examples.functions += &writer.function(&name, &value);
            examples.declarations.append(&mut writer.declarations);
        }
    };
    for rule in written.instances.iter().take(MAX_INSTANCES) {
        for mut case in written.cases_by_width(rule).take(1 + OTHER_WIDTHS) {
            for (id, computed) in rule.computed_flags() {
                if holds(&case, &computed.when).is_one() {
                    case.flags[id.index()] |= computed.flag;
                }
            }
            add("pattern", &case, rule.root);
            add("result", &case, rule.result);
            case.extra_uses = shareable(&case);
            if !case.extra_uses.is_empty() {
                add("pattern", &case, rule.root);
            }
        }
    }
    examples
}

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
