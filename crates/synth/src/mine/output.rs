//! Writes finds as a rule file.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_rules::Rule;

use super::{Find, Site, table};

const PLACES_NAMED: usize = 3;

/// The finds as a rule file, in which those of no use are comments. `place` gives one line.
pub fn rule_file(finds: &[Find], place: impl Fn(&Site) -> String) -> String {
    let known = table(finds);
    let mut taken = BTreeSet::new();
    let entry = |(find, rule): (&Find, &Rule)| {
        let ops = rule
            .numbered
            .iter()
            .copied()
            .filter_map(|id| rule.node(id).instruction())
            .map(|instruction| instruction.op.name())
            .join("-");
        let name = (1..)
            .map(|number| if number == 1 { ops.clone() } else { format!("{ops}-{number}") })
            .find(|name| taken.insert(name.clone()));
        let places = find.sites.keys().map(&place).unique().collect_vec();
        let more = match places.len().saturating_sub(PLACES_NAMED) {
            0 => String::new(),
            count => format!("# and {count} more\n"),
        };
        let named: String =
            places.iter().take(PLACES_NAMED).map(|own| format!("# {own}\n")).collect();
        let objection = match find.is_useful() {
            true => "",
            false if find.is_undone_by_instcombine => {
                "# Off, since InstCombine turns the result back:\n# "
            }
            false => "# Off, since it saves nothing:\n# ",
        };
        let (sites, saved) = (find.sites.len(), find.saving());
        let name = name.unwrap_or_default();
        format!(
            "# Sites: {sites}, machine instructions saved: {saved}.\n{named}{more}{objection}{name} : {}\n",
            find.body
        )
    };
    finds.iter().zip(known.rules()).map(entry).join("\n")
}
