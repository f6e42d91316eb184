//! Finds the rules that LLVM misses in a program.

mod cuts;
mod journal;
mod output;

pub use cuts::{Harvest, Site};
pub use journal::Journal;
pub use output::{example, rule_file};

use std::collections::BTreeMap;

use cuts::Candidate;
use itertools::Itertools;
use pebble_ir::{Function, Op};
use pebble_meter::Progress;
use pebble_prove::check;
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
/// In the journal, before a rule that InstCombine would undo.
const UNDONE: char = '!';

/// What the miner needs from outside.
pub trait Host: Sync {
    /// The number of instructions that `function` has after LLVM has run `passes` on it.
    fn length_after(&self, passes: &str, function: &Function) -> Result<usize, String>;
    fn should_stop(&self) -> bool;
}

pub struct Find {
    /// The rule without its name.
    pub body: String,
    pub is_undone_by_instcombine: bool,
    /// For each place where the rule applies, the instructions that it saves there.
    pub sites: BTreeMap<Site, usize>,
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
        for outcome in outcomes.iter().filter(|outcome| !outcome.is_empty()) {
            let body = outcome.trim_start_matches(UNDONE).to_owned();
            if mined.finds.iter().all(|find| find.body != body) {
                mined.finds.push(Find {
                    is_undone_by_instcombine: outcome.starts_with(UNDONE),
                    body,
                    sites: Default::default(),
                });
            }
        }
        if outcomes.iter().any(|outcome| !outcome.is_empty()) {
            known = table(&mined.finds);
        }
    }
    // A site counts for the first rule that matches there, so the ranking may change what is shadowed.
    count_sites(&mut mined.finds, candidates);
    mined.finds.sort_by_key(|find| {
        std::cmp::Reverse((find.sites.values().sum::<usize>(), find.sites.len()))
    });
    while let Some(faulty) = first_faulty(&mined.finds) {
        mined.finds.remove(faulty);
    }
    count_sites(&mut mined.finds, candidates);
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
        && host.length_after("default<O2>", source)? > answer.instructions.len()
        && let Ok(rule) = generalize(source, &answer)
    {
        entry.extend(
            (host.length_after("instcombine", &answer)? > answer.instructions.len())
                .then_some(UNDONE),
        );
        entry += &rule;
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

/// The rule that fires at the candidate's root, and the instructions that it saves.
fn saving(table: &Table, candidate: &Candidate) -> Option<(usize, usize)> {
    let (mut dag, root) = as_expression(candidate);
    let (rule, steps) =
        Sandbox::new(&dag, Granted::default()).closed_at(root).first_match(table, root)?;
    let rewritten = dag.rewritten(root, root, &steps);
    let size = |root| dag.cone(root).into_iter().filter(|id| !dag.operands(*id).is_empty()).count();
    Some((rule, size(root).saturating_sub(size(rewritten))))
}

fn count_sites(finds: &mut Vec<Find>, candidates: &[Candidate]) {
    let known = table(finds);
    finds.iter_mut().for_each(|find| find.sites.clear());
    for candidate in candidates {
        if let Some((rule, saved @ 1..)) = saving(&known, candidate) {
            candidate
                .sites
                .iter()
                .for_each(|site| _ = finds[rule].sites.entry(site.clone()).or_insert(saved));
        }
    }
    finds.retain(|find| !find.sites.is_empty());
}

/// A find that `pebble rules check` would object to in its place.
fn first_faulty(finds: &[Find]) -> Option<usize> {
    let known = table(finds);
    (0..finds.len()).into_par_iter().find_first(|index| {
        check::fault_in_table(&known, *index..index + 1, &check::applicability(known.rule(*index)))
            .is_some()
    })
}
