//! The tests of one rule, after LLVM's guide for contributors to InstCombine.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_ir::{Family, Flag, Op};
use pebble_rules::matching::{is_swapped, swap_sets};
use pebble_rules::rule::{NodeId, Rule};

use crate::cases::{Case, used_once, ways};
use crate::ir::Writer;
use crate::{Names, Refusal, Written};

const MAX_COMMUTED: usize = 7;
/// Of a rule with `for`. The others have only their plain test.
const THOROUGH_INSTANCES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Expectation {
    /// The plain case: without it there is no test of the rule.
    Essential,
    Folds,
    Stays,
}

pub struct Test {
    pub name: String,
    pub comment: String,
    pub expectation: Expectation,
    pub function: String,
    pub declarations: BTreeSet<String>,
}

struct Suite<'w, 'r> {
    written: &'w Written<'r>,
    names: Names,
    /// Of the instance in hand.
    stem: String,
    tests: Vec<Test>,
}

pub fn tests(written: &Written<'_>) -> Result<Vec<Test>, Refusal> {
    let mut suite =
        Suite { written, names: Names::default(), stem: String::new(), tests: Vec::new() };
    let instances = written.named_instances().into_iter();
    let plain = instances.filter_map(|(name, rule)| Some((name, written.plain_case(rule).ok()?)));
    for (index, (name, plain)) in plain.enumerate() {
        suite.stem = name;
        suite.add("", String::new(), Expectation::Essential, &plain)?;
        if index < THOROUGH_INSTANCES {
            suite.add_variants(&plain);
            suite.add_flags(&plain);
            suite.add_negatives(&plain);
        }
    }
    if suite.tests.is_empty() {
        written.plain_case(&written.instances[0])?;
    }
    Ok(suite.tests)
}

/// The pattern's inner instructions that `plain` does not need to have one use.
pub fn shareable(plain: &Case<'_>) -> Vec<NodeId> {
    let rule = plain.rule;
    let inner =
        rule.pattern().filter(|(id, node)| *id != rule.root && node.instruction().is_some());
    inner.map(|(id, _)| id).filter(|id| !used_once(&rule.condition).contains(id)).collect()
}

/// Its `swap_sets` but for those that put a constant first, which InstCombine undoes before it looks for a fold.
fn commutations(rule: &Rule) -> impl Iterator<Item = u64> {
    let has_constant =
        |id: NodeId| rule.node(id).operands().iter().any(|own| rule.node(*own).is_constant());
    let moves_constant =
        move |set: &u64| rule.pattern().any(|(id, _)| is_swapped(*set, id) && has_constant(id));
    swap_sets(rule).into_iter().skip(1).filter(move |set| !moves_constant(set))
}

impl<'r> Suite<'_, 'r> {
    fn add(
        &mut self,
        suffix: &str,
        comment: String,
        expectation: Expectation,
        case: &Case<'_>,
    ) -> Result<(), Refusal> {
        let mut writer = Writer::new(case);
        let root = writer.occurrence(case.rule.root)?;
        // No name of another rule's test can be the same: those of rules have no dot.
        let own = if suffix.is_empty() {
            String::new()
        } else {
            format!(".{}", self.names.fresh(suffix))
        };
        let instance = self.stem[self.written.name.len()..].replacen('_', ".", 1);
        let name = format!("{}{instance}{own}", self.written.name);
        let function = writer.function(&name, &root);
        self.tests.push(Test {
            name,
            comment,
            expectation,
            function,
            declarations: writer.declarations,
        });
        Ok(())
    }

    /// One that cannot be written is left out.
    fn offer(
        &mut self,
        suffix: &str,
        comment: String,
        expectation: Expectation,
        case: Option<Case<'_>>,
    ) {
        _ = case.map(|case| self.add(suffix, comment, expectation, &case));
    }

    fn folds(&mut self, suffix: &str, case: Case<'_>) {
        self.offer(suffix, String::new(), Expectation::Folds, Some(case));
    }

    fn add_variants(&mut self, plain: &Case<'r>) {
        let rule = plain.rule;
        self.names = Names::default();
        for swaps in commutations(rule).take(MAX_COMMUTED) {
            self.folds("commuted", Case { swaps, ..plain.clone() });
        }
        for id in shareable(plain) {
            self.folds("extra_use", Case { extra_uses: vec![id], ..plain.clone() });
        }
        let is_scalar = |op: Op| op.overflow_pair().is_some() || op == Op::IsFpClass;
        if !rule.ops().any(is_scalar) && !rule.families.contains(&Family::Pointer) {
            self.folds("vector", Case { is_vector: true, ..plain.clone() });
        }
        for atoms in ways([&rule.condition]).iter().skip(1).take(MAX_COMMUTED) {
            let comment = format!(
                "Also if {}.",
                atoms.iter().map(|atom| rule.condition_text(atom)).join(" & ")
            );
            self.offer(
                "alternative",
                comment,
                Expectation::Folds,
                self.written.case_with(rule, atoms, None),
            );
        }
    }

    fn add_flags(&mut self, plain: &Case<'r>) {
        let rule = plain.rule;
        let mut flagged = plain.clone();
        for (id, node) in rule.pattern() {
            let open = node.instruction().map(|own| own.open_flags()).unwrap_or_default();
            // `inbounds` implies `nusw`, and with `samesign` LLVM takes a comparison for another.
            flagged.flags[id.index()] |= open - Flag::Nusw - Flag::SameSign;
        }
        if flagged.flags != plain.flags {
            self.offer(
                "all_flags",
                "The result keeps only the flags that are proved.".to_owned(),
                Expectation::Folds,
                Some(flagged),
            );
        }
        for (_, computed) in
            rule.computed_flags().filter(|(_, own)| !Flag::REWRITING.contains(own.flag))
        {
            let comment = format!(
                "The result has `{}` if {}.",
                computed.flag,
                rule.condition_text(&computed.when)
            );
            let case = self.written.case(rule, [&rule.condition, &computed.when], None);
            self.offer(computed.flag.name(), comment, Expectation::Folds, case);
        }
    }

    fn add_negatives(&mut self, plain: &Case<'r>) {
        let rule = plain.rule;
        for (id, node) in rule.pattern() {
            for flag in node.instruction().into_iter().flat_map(|own| own.flags.get()) {
                let mut case = plain.clone();
                case.flags[id.index()].remove(flag);
                let comment = format!("Negative test: without {flag}@{}.", rule.label(id));
                self.offer(&format!("missing_{flag}"), comment, Expectation::Stays, Some(case));
            }
        }
        for failing in rule.demands() {
            let others = rule.demands().iter().filter(|own| !std::ptr::eq(*own, failing));
            // The others may imply it, or be undefined without it.
            let case = (self.written.case(rule, others, Some(failing)))
                .or_else(|| self.written.case(rule, [], Some(failing)));
            let comment = format!("Negative test: it lacks {}.", rule.condition_text(failing));
            self.offer("negative", comment, Expectation::Stays, case);
        }
    }
}
