//! The rule-table engine: finds a rule with the decision tree, and builds its result.

mod build;
pub mod misses;
mod site;
mod spread;

use build::Builder;
use pebble_analysis::{Seen, Source};
use pebble_ir::Op;
use pebble_llvm::{Editor, Function, Instruction, Ir, Opcodes, Value};
use pebble_rules::DriverStep;
use pebble_rules::matching::{self, Lack, Matcher, Step};
use site::Site;
use spread::Spread;

use crate::compile::Compile;
use crate::driver::{Edit, Engine, Outcome, Visit};
use crate::rule_set::RuleSet;
use crate::steps::Steps;

/// Of rules that match at an instruction and then cannot be applied.
const MAX_FAILURES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Applied {
    Rule(usize),
    Step(DriverStep),
}

pub struct TableEngine<'m, 'r> {
    site: Site<'m, 'r>,
    matcher: Matcher<'r, Value<'m>>,
    steps: Steps<'m>,
    /// Only where rules are counted.
    applications: Vec<(Instruction<'m>, Applied)>,
}

impl<'m, 'r> TableEngine<'m, 'r> {
    #[inline]
    pub fn new(rules: &'r RuleSet, compile: &'r Compile, function: Function<'m>) -> Self {
        let matcher = Matcher::new(&rules.permits.table, function.value().seen());
        let (site, steps) = (Site::new(rules, compile, function), Steps::new(rules.steps));
        Self { site, matcher, steps, applications: Vec::new() }
    }

    /// Tries the rules in order, for one that applies to all lanes, edges or cases and can be built.
    #[cold]
    fn search(
        &mut self,
        old: Instruction<'m>,
        root: &Seen<Value<'m>>,
        op: Op,
        by_lanes: bool,
        editor: &mut Editor<'m>,
    ) -> Result<(usize, Value<'m>), Lack> {
        self.site.is_choosy = true;
        let found = loop {
            self.site.met.set(Source::Itself);
            (self.site.reading, self.site.only) = (self.site.reading.focused(by_lanes, 0), None);
            let (rule, matched, first) = match self.matcher.find(&self.site, root) {
                matching::Outcome::Matched(found) => {
                    (found.rule, found.spread, found.steps.to_vec())
                }
                // On a later lane, edge or case a rule may have lacked any fact.
                matching::Outcome::Unmatched(_) if !self.site.failed.is_empty() => {
                    break Err(Lack::Other);
                }
                matching::Outcome::Unmatched(lack) => break Err(lack),
            };
            let value = match matched.is_some() || by_lanes {
                true => self.spread(old, root, op, (rule, matched, first), editor),
                false => Builder::new(&self.site.ir, &first, old, old).result(op, &[], editor),
            };
            if let Some(value) = value {
                break Ok((rule, value));
            }
            editor.abandon();
            self.site.failed.push(rule);
            if self.site.failed.len() == MAX_FAILURES {
                break Err(Lack::Nothing);
            }
        };
        self.site.reset();
        found
    }

    fn spread(
        &mut self,
        old: Instruction<'m>,
        root: &Seen<Value<'m>>,
        op: Op,
        (rule, matched, first): (usize, Option<Value<'m>>, spread::Plan<'m>),
        editor: &mut Editor<'m>,
    ) -> Option<Value<'m>> {
        let ((spread, count), mut plans) = (Spread::of(old, matched)?, vec![first]);
        self.site.only = Some(rule);
        for index in 1..count as u32 {
            self.site.reading = self.site.reading.focused(matched.is_none(), index);
            let matching::Outcome::Matched(found) = self.matcher.find(&self.site, root) else {
                return None;
            };
            (found.spread == matched).then_some(())?;
            plans.push(found.steps.to_vec());
        }
        self.steps.pause();
        spread.build(&self.site.ir, &plans, old, op, editor)
    }
}

impl<'m, 'r> Engine<'m, 'r> for TableEngine<'m, 'r> {
    type Rule = Applied;

    fn ir(&self) -> &Ir<'m> {
        &self.site.ir
    }

    fn opcodes(&self) -> Opcodes {
        self.site.rules.opcodes
    }

    fn depth(&self) -> usize {
        self.site.rules.depth
    }

    fn name(&self, applied: Applied) -> &'r str {
        match applied {
            Applied::Rule(rule) => self.site.rules.permits.table.rule(rule).name(),
            Applied::Step(step) => step.name(),
        }
    }

    #[inline]
    fn rewrite(&mut self, old: Instruction<'m>, editor: &mut Editor<'m>) -> Outcome<'m, Applied> {
        let root = self.site.ir.see(*old);
        let Some(op) = root.class.op() else { return Outcome::UNCHANGED };
        self.site.at = *old;
        let found = match self.matcher.find(&self.site, &root) {
            matching::Outcome::Matched(found) => {
                let value = match *found.steps {
                    _ if found.spread.is_some() => None,
                    [Step::Existing { value, .. }] if op.is_on_numbers() => Some(value),
                    _ => Builder::new(&self.site.ir, found.steps, old, old).result(op, &[], editor),
                };
                value.map(|value| Ok((found.rule, value))).unwrap_or(Err(None))
            }
            matching::Outcome::Unmatched(lack) => Err(Some(lack)),
        };
        let found = found.or_else(|lack| {
            let found = lack.map(Err).unwrap_or_else(|| {
                editor.abandon();
                self.search(old, &root, op, false, editor)
            });
            found.or_else(|lack| match root.is_vector && self.site.rules.reads_lanes {
                true => self.search(old, &root, op, true, editor).map_err(|more| lack.max(more)),
                false => Err(lack),
            })
        });
        match found {
            Ok((rule, value)) => {
                self.site
                    .facts
                    .get_mut()
                    .note_replacement(&self.site.ir, *old, || self.site.ir.see(value));
                Outcome::Rewritten { rule: Applied::Rule(rule), value }
            }
            Err(lack) => Outcome::Unchanged(lack),
        }
    }

    #[inline]
    fn step(
        &mut self,
        instruction: Instruction<'m>,
        visit: Visit,
        edits: &mut Vec<(Applied, Edit<'m>)>,
    ) {
        if let Some((step, edit)) = self.steps.at(&self.site.ir, instruction, visit) {
            edits.push((Applied::Step(step), edit));
        }
    }

    fn conclude(&mut self, edits: &mut Vec<(Applied, Edit<'m>)>) {
        self.steps
            .conclude(&self.site.ir, &mut |step, edit| edits.push((Applied::Step(step), edit)));
    }

    fn note_application(&mut self, at: Instruction<'m>, applied: Applied) {
        self.applications.push((at, applied));
    }

    fn note_replacement(&mut self, old: Value<'m>, new: Value<'m>) {
        self.site.facts.get_mut().note_replacement(&self.site.ir, old, || self.site.ir.see(new));
    }

    fn may_know_more_bits(&mut self) -> bool {
        self.site.facts.get_mut().refresh()
    }

    /// The built-in tables are tested not to loop, so it is the user's rules that go, if there are any.
    fn turn_off(&mut self, applied: &[Applied]) -> bool {
        let Site { rules: RuleSet { permits, .. }, compile, facts, .. } = &mut self.site;
        let rules = applied
            .iter()
            .filter_map(|each| if let Applied::Rule(rule) = each { Some(*rule) } else { None });
        let are_built_in = rules.clone().all(|rule| permits.is_built_in(rule));
        for rule in rules.filter(|rule| are_built_in || !permits.is_built_in(*rule)) {
            compile.turn_off(&permits.table.rule(rule).origin);
        }
        // The driver has put back earlier code.
        facts.take();
        true
    }
}
