//! Learns a condition that makes a wrong rule right, from samples on which it is right and wrong.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use pebble_solver::Budget;

use super::atoms::{Atom, atoms};
use super::samples::{Sought, Verdict, judge};
use crate::pool::Pool;
use crate::proposal::{Clauses, Conjunction, Proposal};
use crate::scope::{Sample, Scope};

const MAX_ATOMS: usize = 5;
const MAX_ROUNDS: usize = 24;
/// Conditions that could be neither proved nor refuted.
const MAX_UNDECIDED: usize = 3;
/// Of the conjunctions that rule out most wrong samples for the right ones they lose, this many are followed up.
const BEAM: usize = 12;
const SAMPLES: usize = 64;
/// Of the expressions that are tested.
const MAX_COST: usize = 3;
/// Of an atom in a suggestion other than the best.
const PLAIN_COST: usize = 2;

/// What a condition is learned from.
pub struct Lessons {
    pub right: Vec<Sample>,
    pub wrong: Vec<Sample>,
    /// The first right one has to be admitted, and only constants and widths are tested.
    pub is_for_example: bool,
}

struct Candidate {
    atom: Atom,
    worth: f64,
    /// Where it holds.
    on_right: FixedBitSet,
    on_wrong: FixedBitSet,
}

/// Up to `count` conditions, each of which makes the rule right. The best admits most, and is short and needs no
/// analysis. One that is `assumed` is proved at some widths, and only tested at the others.
pub fn conditions(proposal: &Proposal, count: usize, budget: &Budget) -> Vec<Clauses> {
    let Some(instances) = proposal.compiled() else { return Vec::new() };
    let scope = Scope::of(&instances);
    let right = scope.samples(&instances, Sought::Right, 4 * SAMPLES, budget);
    let Verdict::Wrong(wrong) = judge(proposal, &scope, budget) else { return Vec::new() };
    learn(proposal, &scope, Lessons { right, wrong, is_for_example: false }, count, budget)
}

pub fn learn(
    proposal: &Proposal,
    scope: &Scope,
    lessons: Lessons,
    count: usize,
    budget: &Budget,
) -> Vec<Clauses> {
    let Lessons { mut right, wrong, is_for_example } = lessons;
    let Some(instances) = proposal.compiled() else { return Vec::new() };
    right.extend(scope.samples(&instances, Sought::RightOnAllInputs, SAMPLES, budget));
    let (rights, more) = (right.len(), scope.samples(&instances, Sought::Wrong, SAMPLES, budget));
    let mut pool = Pool::new(scope, &[], [right, wrong, more].concat(), MAX_COST);
    let candidate =
        |atom: Atom| {
            (!is_for_example || atom.holds(&pool, 0)).then_some(())?;
            let mut on_right = FixedBitSet::with_capacity(rights);
            on_right.extend((0..rights).filter(|index| atom.holds(&pool, *index)));
            let worth = atom.worth(&pool);
            (on_right.count_ones(..) > usize::from(is_for_example && rights > 1))
                .then_some(Candidate { atom, worth, on_right, on_wrong: FixedBitSet::new() })
        };
    let mut candidates =
        atoms(scope, &pool, is_for_example).into_iter().filter_map(candidate).collect_vec();
    let (mut found, mut undecided, mut covered) = (Vec::new(), Vec::new(), FixedBitSet::new());
    for _ in 0..MAX_ROUNDS {
        if found.len() == count || undecided.len() == MAX_UNDECIDED || budget.is_exhausted() {
            break;
        }
        for Candidate { atom, on_wrong, .. } in &mut candidates {
            let new = on_wrong.len()..pool.samples.len() - rights;
            on_wrong.grow(new.end);
            on_wrong.extend(new.filter(|index| atom.holds(&pool, rights + index)));
        }
        let conjunction = |chosen: &[&Candidate]| {
            Conjunction(chosen.iter().map(|own| own.atom.formula(&pool)).collect())
        };
        let mut best = separating(&candidates)
            .into_iter()
            .map(|chosen| (conjunction(&chosen.atoms), chosen.right));
        let Some((condition, admitted)) = best.find(|(condition, admitted)| {
            !undecided.contains(condition) && !admitted.is_subset(&covered)
        }) else {
            break;
        };
        if found
            .first()
            .is_some_and(|best: &Clauses| best.condition.0.len() + 1 < condition.0.len())
        {
            break;
        }
        let clauses = Clauses { condition, ..Clauses::default() };
        match judge(&proposal.with(&clauses), scope, budget) {
            Verdict::Wrong(more) => pool.add_samples(more),
            Verdict::Right => {
                // The next suggestion should be another idea, not this one narrowed.
                let is_plain = |own: &Candidate| own.atom.cost(&pool) <= PLAIN_COST;
                candidates.retain(|own| {
                    is_plain(own)
                        && !own.on_right.is_subset(&admitted)
                        && !clauses.condition.0.contains(&own.atom.formula(&pool))
                });
                covered.union_with(&admitted);
                found.push(clauses);
            }
            Verdict::Undecided => {
                let assumed = Clauses { is_assumed: true, ..clauses.clone() };
                let is_first = !is_for_example && found.is_empty() && undecided.is_empty();
                // The solver is what fails, and narrower conditions would fare no better.
                if is_first
                    && matches!(judge(&proposal.with(&assumed), scope, budget), Verdict::Right)
                {
                    return vec![assumed];
                }
                undecided.push(clauses.condition);
            }
        }
    }
    found
}

struct Chosen<'c> {
    atoms: Vec<&'c Candidate>,
    worth: f64,
    /// The samples that they all admit.
    right: FixedBitSet,
    wrong: FixedBitSet,
}

impl<'c> Chosen<'c> {
    fn and(&self, own: &'c Candidate) -> Self {
        let atoms = [&self.atoms[..], &[own]].concat();
        Self {
            atoms,
            worth: self.worth * own.worth,
            right: &self.right & &own.on_right,
            wrong: &self.wrong & &own.on_wrong,
        }
    }
}

/// Conjunctions that are false on all wrong samples, the best first.
fn separating(candidates: &[Candidate]) -> Vec<Chosen<'_>> {
    let distinct = candidates.iter().unique_by(|own| (&own.on_right, &own.on_wrong)).collect_vec();
    let Some(any) = distinct.first() else { return Vec::new() };
    let all = |like: &FixedBitSet| FixedBitSet::from_iter(0..like.len());
    let mut beam = vec![Chosen {
        atoms: Vec::new(),
        worth: 1.0,
        right: all(&any.on_right),
        wrong: all(&any.on_wrong),
    }];
    let mut complete: Vec<(f64, Chosen<'_>)> = Vec::new();
    for _ in 0..MAX_ATOMS {
        let to_beat = complete.iter().map(|(score, _)| *score).fold(0.0, f64::max) / 2.0;
        let (mut done, mut open) = (Vec::new(), Vec::new());
        for chosen in &beam {
            let before = chosen.wrong.count_ones(..);
            for own in &distinct {
                let (kept, left) = (
                    chosen.right.intersection_count(&own.on_right) as f64,
                    chosen.wrong.intersection_count(&own.on_wrong),
                );
                match kept * chosen.worth * own.worth {
                    score if score <= to_beat || left == before => {}
                    score if left == 0 => done.push((score, chosen, *own)),
                    score => open.push((score * kept / (left + 1) as f64, chosen, *own)),
                }
            }
        }
        let [done, open] = [done, open].map(|all| {
            let ranked = all
                .into_iter()
                .enumerate()
                .k_smallest_by(8 * BEAM, |a, b| b.1.0.total_cmp(&a.1.0).then(a.0.cmp(&b.0)));
            let grown = ranked.map(|(_, (score, chosen, own))| (score, chosen.and(own)));
            grown
                .unique_by(|(_, own)| (own.right.clone(), own.wrong.clone()))
                .take(BEAM)
                .collect_vec()
        });
        complete.extend(done);
        beam = open.into_iter().map(|(_, chosen)| chosen).collect();
    }
    complete.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, chosen)| chosen).collect()
}
