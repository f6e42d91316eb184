//! Runs a table on examples of a rule's pattern, to see which rule wins and whether rewriting ends.

use std::ops::Range;

use itertools::Itertools;
use pebble_rules::Diagnostic;
use pebble_rules::Table;
use pebble_solver as solver;
use pebble_solver::Budget;

use crate::dag::{Dag, Id};
use crate::proof::encoding::Encoding;
use crate::proof::{Widths, instantiate};
use crate::sandbox::{Granted, Sandbox};

const WIDTHS_TRIED: usize = 4;
const EXAMPLES_PER_WIDTH: usize = 6;
const MAX_REWRITES: usize = 200;
const STEPS_SHOWN: usize = 6;
const DEPTH_SHOWN: usize = 5;

/// An expression that a rule matches, with the facts that it needs.
pub struct Start {
    dag: Dag,
    root: Id,
    granted: Granted,
}

/// Examples at the commonest widths and at the smallest, where constants coincide.
pub fn starts(table: &Table, index: usize, applicable: &[Widths]) -> Vec<Start> {
    let rule = table.rule(index);
    let chosen = applicable
        .iter()
        .take(WIDTHS_TRIED - 2)
        .chain(applicable.iter().max())
        .chain(applicable.iter().min())
        .unique();
    let at = |widths: &Widths| {
        let encoding = Encoding::new(rule, widths);
        let models = solver::sample_models(
            &encoding.graph,
            encoding.applies,
            &encoding.settings(),
            EXAMPLES_PER_WIDTH,
            &Budget::of_work(20_000),
        );
        let start = |model| {
            let mut dag = Dag::default();
            let root = instantiate(&encoding, &encoding.evaluate(&model), &mut dag, false)
                [rule.root.index()];
            Some(Start { granted: Sandbox::facts_needed(&dag, table, index, root)?, dag, root })
        };
        models.into_iter().filter_map(start).collect_vec()
    };
    chosen.flat_map(at).collect()
}

impl Start {
    /// The rule that fires at the root when nothing is known but what the rule under trial needs.
    pub fn winner(&self, table: &Table) -> Option<usize> {
        Some(Sandbox::new(&self.dag, self.granted.clone()).first_match(table, self.root)?.0)
    }

    /// Rewrites as the plugin does, operands first. A loop is reported only by its first rule, so once.
    pub fn cycle(&self, table: &Table, instances: &Range<usize>) -> Option<Diagnostic> {
        let (mut dag, mut states, mut fired) = (self.dag.clone(), vec![self.root], Vec::new());
        let loop_start = loop {
            let root = states[states.len() - 1];
            let sandbox = Sandbox::new(&dag, self.granted.clone()).closed_at(root);
            let (at, (rule, steps)) = dag
                .cone(root)
                .into_iter()
                .find_map(|at| Some((at, sandbox.first_match(table, at)?)))?;
            let next = dag.rewritten(root, at, &steps);
            let repeated = states.iter().position(|state| *state == next);
            fired.push(rule);
            states.push(next);
            match repeated {
                Some(first) => break first,
                None if fired.len() == MAX_REWRITES => break MAX_REWRITES - STEPS_SHOWN,
                None => {}
            }
        };
        let rules = fired[loop_start..].iter().map(|index| table.rule(*index));
        instances.contains(fired[loop_start..].iter().min()?).then_some(())?;
        let origins =
            rules.clone().map(|rule| &rule.origin).unique_by(|origin| origin.id()).collect_vec();
        let names = origins.iter().map(|origin| format!("`{}`", origin.name)).join(", ");
        let heading = if origins.len() == 1 {
            format!("rule {names} rewrites its own result without end")
        } else {
            format!("the rules {names} undo each other")
        };
        let steps = rules.zip(&states[loop_start + 1..]).take(STEPS_SHOWN).map(|(rule, state)| {
            format!("\n=> {}  by `{}`", dag.text(*state, DEPTH_SHOWN), rule.name())
        });
        let message = origins
            .iter()
            .fold(Diagnostic::new(heading), |message, origin| message.at(origin.place(), ""));
        Some(message.note(format!(
            "   {}{}",
            dag.text(states[loop_start], DEPTH_SHOWN),
            steps.format("")
        )))
    }
}
