//! Writes finds as a rule file.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_ir::Function;
use pebble_prove::proof;
use pebble_prove::proof::Widths;
use pebble_rules::Rule;

use super::{Find, table};

const PLACES_NAMED: usize = 3;

/// The finds as a rule file.
pub fn rule_file(finds: &[Find]) -> String {
    let known = table(finds);
    let mut taken = BTreeSet::new();
    let entry = |(find, rule): (&Find, &Rule)| {
        let ops = rule
            .numbered_instructions()
            .into_iter()
            .filter_map(|id| rule.node(id).instruction())
            .map(|instruction| instruction.op.name())
            .join("-");
        let name = (1..)
            .map(|number| if number == 1 { ops.clone() } else { format!("{ops}-{number}") })
            .find(|name| taken.insert(name.clone()));
        let places = find
            .sites
            .keys()
            .map(|site| format!("{} in {}", site.function, site.module.escape_debug()))
            .dedup()
            .collect_vec();
        let more = if places.len() > PLACES_NAMED {
            format!(", and {} more functions", places.len() - PLACES_NAMED)
        } else {
            String::new()
        };
        let warning = if find.is_undone_by_instcombine {
            "# InstCombine turns the result back.\n"
        } else {
            ""
        };
        let (sites, saved) = (find.sites.len(), find.sites.values().sum::<usize>());
        format!(
            "# Sites: {sites}, instructions saved: {saved}. {}{more}.\n{warning}{} : {}\n",
            places.iter().take(PLACES_NAMED).format(", "),
            name.unwrap_or_default(),
            find.body
        )
    };
    finds.iter().zip(known.rules()).map(entry).join("\n")
}

/// An instance of `rule` at the widths that programs use most.
pub fn example(rule: &Rule) -> Option<[Function; 2]> {
    Widths::standard(rule).iter().find_map(|widths| proof::example(rule, widths))
}
