//! Finds the rules that LLVM misses in a program.

mod cuts;
mod journal;
mod output;
mod worth;

pub use cuts::{Harvest, Site};
pub use journal::Journal;
pub use output::rule_file;

use std::collections::BTreeMap;

use cuts::Candidate;
use itertools::Itertools;
use pebble_ir::{Function, Op};
use pebble_meter::Progress;
use pebble_prove::dag::{Dag, Id};
use pebble_prove::sandbox::{Granted, Sandbox};
use pebble_rules::{Source, Table};
use rayon::prelude::*;

use crate::expression::expression;
use crate::generalize::generalize;
use crate::superopt;
use crate::superopt::Options;

/// Longer answers would cost a hundred times as much to look for.
const MAX_ANSWER: usize = 3;
/// Rules found in one batch spare the later ones their search.
const BATCH: usize = 64;

/// What the miner needs from outside.
pub trait Host: Sync {
    /// The number of instructions that `function` has after LLVM has optimized it.
    fn optimized_length(&self, function: &Function) -> Result<usize, String>;
    /// The same for two modules if they are for one machine.
    fn target_of(&self, module: usize) -> usize;
    /// For each function, the instructions that LLVM's code generator makes of it, apart from copies.
    fn machine_lengths(&self, target: usize, functions: &[&Function])
    -> Result<Vec<usize>, String>;
    /// For each rule, whether InstCombine turns its result back.
    fn turns_back(&self, table: &Table) -> Result<Vec<bool>, String>;
    fn should_stop(&self) -> bool;
}

pub struct Find {
    /// The rule without its name.
    pub body: String,
    pub is_undone_by_instcombine: bool,
    /// For each place where the rule applies, the machine instructions that it saves there.
    pub sites: BTreeMap<Site, isize>,
}

impl Find {
    pub fn saving(&self) -> isize {
        self.sites.values().sum()
    }

    pub fn is_useful(&self) -> bool {
        !self.is_undone_by_instcombine && self.saving() > 0
    }
}

pub struct Mined {
    /// The most valuable first.
    pub finds: Vec<Find>,
    pub examined: usize,
}

/// Roughly, in cycles on a desktop processor.
fn cost(op: Op) -> u32 {
    match op {
        _ if op.is_division() => 20,
        Op::Mul | Op::Ctpop | Op::Ctlz | Op::Cttz => 3,
        Op::Select => 2,
        _ if op.is_call() => 2,
        _ => 1,
    }
}

fn costs(function: &Function) -> impl Iterator<Item = u32> {
    function.instructions.iter().filter_map(|instruction| instruction.op()).map(|(op, _)| cost(op))
}

/// Examines the candidates in order until the host says to stop.
pub fn mine(
    candidates: &[Candidate],
    journal: &Journal,
    host: &dyn Host,
    progress: &dyn Progress,
) -> Result<Mined, String> {
    let mut mined = Mined { finds: Vec::new(), examined: 0 };
    let mut known = table(&[]);
    progress.start("expressions", candidates.len() as u64);
    for batch in candidates.chunks(BATCH).take_while(|_| !host.should_stop()) {
        let outcome = |candidate: &Candidate| {
            let recall = || {
                journal
                    .get(&candidate.key)
                    .map(Ok)
                    .or_else(|| (!host.should_stop()).then(|| examine(candidate, journal, host)))
            };
            progress.advance(1);
            if is_covered(&known, candidate) { Some(Ok(String::new())) } else { recall() }
        };
        let outcomes: Vec<String> =
            batch.par_iter().filter_map(outcome).collect::<Result<_, _>>()?;
        mined.examined += outcomes.len();
        for body in outcomes.iter().filter(|outcome| !outcome.is_empty()).cloned() {
            if mined.finds.iter().all(|find| find.body != body) {
                mined.finds.push(Find {
                    is_undone_by_instcombine: false,
                    body,
                    sites: Default::default(),
                });
            }
        }
        if outcomes.iter().any(|outcome| !outcome.is_empty()) {
            known = table(&mined.finds);
        }
    }
    worth::rank(&mut mined.finds, candidates, host)?;
    Ok(mined)
}

/// The journal's entry: a rule, or nothing.
fn examine(candidate: &Candidate, journal: &Journal, host: &dyn Host) -> Result<String, String> {
    let source = &candidate.function;
    let (dearest, total) = (costs(source).max().unwrap_or(0), costs(source).sum::<u32>());
    // A rule that uses a value twice would need it not to be `undef`, which is seldom known.
    let accepts = |answer: &Function| {
        costs(answer).sum::<u32>() <= total
            && answer.operands().filter(|operand| operand.as_integer().is_none()).all_unique()
    };
    let max_length = MAX_ANSWER.min(source.instructions.len() - 1);
    let options = Options {
        max_length,
        deadline: None,
        solves_inner_constants: false,
        allows: &|op| cost(op) <= dearest,
        accepts: &accepts,
    };
    let mut entry = String::new();
    if let Some(answer) = superopt::superoptimize(source, &options, &()).best
        && host.optimized_length(source)? > answer.instructions.len()
    {
        entry = generalize(source, &answer).unwrap_or_default();
    }
    journal.put(&candidate.key, &entry)?;
    Ok(entry)
}

fn table(finds: &[Find]) -> Table {
    let text = finds.iter().map(|find| format!("rule : {}\n", find.body)).join("");
    Table::parse(Source::new("finds", &text)).expect("a find was parsed when it was proved")
}

fn as_expression(candidate: &Candidate) -> (Dag, Id) {
    let mut dag = Dag::default();
    let root =
        expression(&mut dag, &candidate.function).expect("a cut holds only scalar operations");
    (dag, root)
}

/// Whether a rule fires anywhere in the candidate.
fn is_covered(table: &Table, candidate: &Candidate) -> bool {
    let (dag, root) = as_expression(candidate);
    let sandbox = Sandbox::new(&dag, Granted::default()).closed_at(root);
    dag.cone(root).into_iter().any(|at| sandbox.first_match(table, at).is_some())
}
