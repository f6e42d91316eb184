//! Examples of a rule's two sides, on which to see what InstCombine does with them.

use std::collections::BTreeSet;

use pebble_rules::evaluate::holds;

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
