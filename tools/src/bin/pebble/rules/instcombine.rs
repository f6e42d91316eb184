//! Asks InstCombine whether it leaves a rule's pattern standing, and its result.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::process::Command;

use itertools::Itertools;
use pebble_export::{Written, probe};
use pebble_lift::Quoted;
use pebble_llvm::{Describer, Ir, Reading};
use pebble_rules::{Diagnostic, Rule, Table};
use rayon::prelude::*;

use crate::opt;

/// What it does with one written rule.
#[derive(Default)]
pub struct Treatment {
    is_pattern_left: bool,
    /// What it makes of the first example of the pattern.
    rewritten_pattern: Option<Vec<String>>,
    /// What it makes of a result, if the rule applies to that again.
    pub result_turned_back: Option<Vec<String>>,
}

/// By the index of each rule's first instance. A rule of which no example can be written is left out.
pub fn treatments(
    mut opt: Command,
    table: &Table,
    rules: &[Range<usize>],
) -> anyhow::Result<BTreeMap<usize, Treatment>> {
    let examples = |(number, instances): (usize, &Range<usize>)| {
        Some(probe::examples(
            &Written::new(number.to_string(), table.instances(instances.clone()), [], false)
                .ok()?,
        ))
    };
    let examples: Vec<_> = rules.par_iter().enumerate().filter_map(examples).collect();
    let declarations: BTreeSet<_> = examples.iter().flat_map(|own| &own.declarations).collect();
    let module = declarations.into_iter().chain(examples.iter().map(|own| &own.functions)).join("");
    opt.args(["-passes=instcombine<no-verify-fixpoint>", "-S"]);
    let [optimized, _] = opt::run_on(opt, module.as_bytes())?;
    Ok(pebble_lift::with_parsed("the output of opt", optimized.as_bytes(), |module| {
        let (mut found, mut describer) =
            (BTreeMap::<usize, Treatment>::new(), Describer::new(module));
        for function in module.functions().filter(|function| function.is_defined()) {
            let quoted = Quoted::of(function, &mut describer);
            let Some((side, number, _)) = quoted.name.split('.').collect_tuple() else { continue };
            let Some(instances) = number.parse().ok().and_then(|number: usize| rules.get(number))
            else {
                continue;
            };
            let (code, is_pattern) =
                (Ir::of(function, Reading::for_rules(function)), side == "@pattern");
            let seen =
                function.blocks().flat_map(|block| block.instructions()).map(|own| code.see(*own));
            let applies =
                pebble_export::trial::applies(&code, seen, (table, instances.clone()), is_pattern);
            let text = || quoted.instructions.iter().map(|(text, _)| text.clone()).collect();
            let treatment = found.entry(instances.start).or_default();
            if is_pattern {
                treatment.is_pattern_left |= applies;
                treatment.rewritten_pattern.get_or_insert_with(text);
            } else if applies {
                treatment.result_turned_back.get_or_insert_with(text);
            }
        }
        found
    })?)
}

impl Treatment {
    pub fn warning(&self, rule: &Rule) -> Option<Diagnostic> {
        let (message, node, code) = match (&self.result_turned_back, &self.rewritten_pattern) {
            (Some(code), _) => {
                ("InstCombine turns back the result of rule `{}`", rule.result, code)
            }
            (_, Some(code)) if !self.is_pattern_left => {
                ("InstCombine does not leave the pattern of rule `{}` standing", rule.root, code)
            }
            _ => return None,
        };
        let place = if node >= rule.root { rule.place_of(node) } else { rule.origin.place() };
        let note = format!("of an example it makes\n  {}", code.iter().format("\n  "));
        Some(Diagnostic::new(message.replace("{}", rule.name())).at(place, "").note(note))
    }
}
