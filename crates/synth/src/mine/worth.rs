//! What each find saves on the machine, and their order.

use std::cmp::Reverse;

use itertools::Itertools;
use pebble_ir::Function;
use pebble_prove::check;
use pebble_prove::sandbox::{Granted, Sandbox};
use pebble_rules::Table;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cuts::Candidate;
use super::{Find, Host, as_expression, table};

/// Puts the most valuable first, and drops those that have no site or no place in the table.
pub fn rank(
    finds: &mut Vec<Find>,
    candidates: &[Candidate],
    host: &dyn Host,
) -> Result<(), String> {
    let verdicts = host.turns_back(&table(finds))?;
    finds
        .iter_mut()
        .zip(verdicts)
        .for_each(|(find, is_undone)| find.is_undone_by_instcombine = is_undone);
    let rank = |find: &Find| Reverse((find.is_useful(), find.saving(), find.sites.len()));
    // A site counts for the first rule that matches there, so the order changes what each has.
    count_sites(finds, candidates, host)?;
    finds.sort_by_key(rank);
    while let Some(faulty) = first_faulty(finds) {
        finds.remove(faulty);
    }
    count_sites(finds, candidates, host)
}

/// The rule that fires at the candidate's root, and what it leaves, if that is shorter.
fn rewritten(table: &Table, candidate: &Candidate) -> Option<(usize, Function)> {
    let (mut dag, root) = as_expression(candidate);
    let (rule, steps) =
        Sandbox::new(&dag, Granted::default()).closed_at(root).first_match(table, root)?;
    let new = dag.rewritten(root, root, &steps);
    let function = dag.function("@src", new).0;
    (function.instructions.len() < candidate.function.instructions.len())
        .then_some((rule, function))
}

fn count_sites(
    finds: &mut Vec<Find>,
    candidates: &[Candidate],
    host: &dyn Host,
) -> Result<(), String> {
    let known = table(finds);
    let matches =
        candidates.iter().filter_map(|own| Some((own, rewritten(&known, own)?))).collect_vec();
    let sites = || {
        matches
            .iter()
            .enumerate()
            .flat_map(|(index, (own, _))| own.sites.iter().map(move |site| (index, site)))
    };
    let mut savings = FxHashMap::default();
    for (target, indices) in
        sites().map(|(index, site)| (host.target_of(site.module), index)).unique().into_group_map()
    {
        let functions =
            indices.iter().flat_map(|index| [&matches[*index].0.function, &matches[*index].1.1]);
        let lengths = host.machine_lengths(target, &functions.collect_vec())?;
        let each =
            lengths.into_iter().tuples().map(|(before, after)| before as isize - after as isize);
        savings.extend(indices.into_iter().map(|index| (target, index)).zip(each));
    }
    finds.iter_mut().for_each(|find| find.sites.clear());
    for (index, site) in sites() {
        let (_, (rule, _)) = matches[index];
        finds[rule]
            .sites
            .entry(site.clone())
            .or_insert(savings[&(host.target_of(site.module), index)]);
    }
    finds.retain(|find| !find.sites.is_empty());
    Ok(())
}

/// A find that `pebble rules check` would object to in its place.
fn first_faulty(finds: &[Find]) -> Option<usize> {
    let known = table(finds);
    (0..finds.len()).into_par_iter().find_first(|index| {
        check::fault_in_table(&known, *index..index + 1, &check::applicability(known.rule(*index)))
            .is_some()
    })
}
