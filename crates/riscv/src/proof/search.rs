//! Follows the paths from cut to cut, until the invariant of each is shown of all ways to it.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::Location;
use super::guesses::{self, Restating};
use super::invariant::{Arrival, Content, Invariant};
use super::path::{Cut, Path, Step};
use super::{Context, Failure, OUT_OF_BUDGET, Stop};
use crate::isa::Register;

/// Of the other arrivals with which one is compared.
const MAX_PARTNERS: usize = 3;

/// The ways to guess, from the cheapest on.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    Plain,
    Alike,
    Counters,
}

#[derive(Default)]
struct Node {
    /// The entry has none.
    cut: Option<Cut>,
    arrivals: Vec<Arrival>,
    /// What the last run has started from.
    invariant: Option<Invariant>,
    /// Those of its facts that are worth a proof.
    guesses: FxHashSet<Term>,
    tried: FxHashSet<(Location, Content)>,
    /// The places with a guess that is newer than some way back round a loop, each with the time of that.
    spared: FxHashMap<Location, usize>,
    successors: BTreeSet<usize>,
    failure: Option<Failure>,
}

impl Node {
    fn places(c: &Context<'_>, path: &Path) -> Vec<(Location, Term)> {
        let is_live = |(location, _): &(Location, _)| !matches!(location, Location::Register(own) if !c.code.is_live(path.address, *own));
        path.frame.contents().filter(is_live).collect()
    }

    /// Adds the contents that have not been tried. Gives whether there are any.
    fn propose(
        &mut self,
        c: &Context<'_>,
        invariant: &mut Invariant,
        contents: Vec<(Location, Content)>,
        now: usize,
    ) -> bool {
        let new = contents.into_iter().filter(|own| self.tried.insert(*own)).collect_vec();
        for (location, content) in &new {
            if self.arrivals.iter().any(|own| own.hands_back(c, *location)) {
                self.spared.insert(*location, now);
            }
            let all = invariant.contents.entry(*location).or_default();
            all.push(*content);
            all.sort_by_key(|own| {
                (
                    !own.is_exact(c, *location),
                    !c.d.is(&own.unless, false),
                    !c.prover.is_variable(own.value),
                )
            });
        }
        !new.is_empty()
    }

    /// Weakens until one choice for each `undef` serves all that is left.
    fn weaken(&self, c: &Context<'_>, invariant: &mut Invariant) {
        loop {
            let before = invariant.clone();
            for own in &self.arrivals {
                let is_spared = |place| {
                    self.spared.get(&place).is_some_and(|time| own.time < *time)
                        && own.hands_back(c, place)
                };
                own.weaken(c, invariant, &self.guesses, is_spared);
            }
            if *invariant == before || self.arrivals.iter().all(|own| own.path.anything.is_empty())
            {
                return;
            }
        }
    }

    /// The strongest that is found to hold of all arrivals.
    fn inferred(&mut self, c: &Context<'_>, now: usize) -> Invariant {
        let mut invariant = self.invariant.clone().unwrap_or_else(|| {
            let first = &self.arrivals[0];
            let guessed = guesses::facts(c, &first.path);
            self.guesses.extend(&guessed);
            let facts = first.known.iter().copied().chain(guessed).unique().collect();
            Invariant {
                facts,
                loads: first.loads.clone(),
                anything: first.path.anything.clone(),
                ..Invariant::default()
            }
        });
        self.weaken(c, &mut invariant);
        for round in [Round::Plain, Round::Alike, Round::Counters] {
            let contents = self.guessed(c, &invariant, round);
            if self.propose(c, &mut invariant, contents, now) {
                self.weaken(c, &mut invariant);
            }
        }
        invariant
    }

    /// For the places that are still not known exactly.
    fn guessed(
        &self,
        c: &Context<'_>,
        invariant: &Invariant,
        round: Round,
    ) -> Vec<(Location, Content)> {
        let is_held = |phi: Term| invariant.contents.values().flatten().any(|own| own.value == phi);
        let phis = guesses::new_phis(c, &self.arrivals[0].path);
        let seeks_phi = round == Round::Alike && phis.iter().any(|(_, phi, _)| !is_held(*phi));
        let is_open = |location: Location| {
            invariant.contents.get(&location).map(|all| all[0]).is_none_or(|best| {
                let is_simple = c.prover.is_variable(best.value)
                    || c.d.known(&best.value).is_some()
                    || location == Location::Register(Register::STACK);
                let has_double = || {
                    invariant
                        .contents
                        .iter()
                        .any(|(other, all)| *other != location && all[0].value == best.value)
                };
                !best.is_exact(c, location) || (seeks_phi && (!is_simple || has_double()))
            })
        };
        // Nothing is known of it on some way here.
        let is_hopeless = |location: Location| {
            self.arrivals.iter().any(|arrival @ Arrival { path, .. }| {
                path.anything.is_empty()
                    && !arrival.hands_back(c, location)
                    && path.frame.get(c.d, location).is_none_or(|own| path.is_blank(c, own))
            })
        };
        let mut contents = Vec::new();
        for (index, arrival) in self.arrivals.iter().enumerate() {
            let mut places = Self::places(c, &arrival.path);
            places.retain(|(location, _)| is_open(*location) && !is_hopeless(*location));
            if places.is_empty() {
                continue;
            }
            let (mut restating, mut lasting) = (None, None);
            let new = |has_phis| move || Restating::new(c, &arrival.path, has_phis);
            let others = self
                .arrivals
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != index)
                .take(MAX_PARTNERS);
            for (location, found) in places {
                let guesses = match round {
                    Round::Plain => [
                        restating.get_or_insert_with(new(true)).plain(found),
                        lasting.get_or_insert_with(new(false)).plain(found),
                    ]
                    .concat(),
                    Round::Alike => restating.get_or_insert_with(new(true)).alike(found),
                    Round::Counters => others
                        .clone()
                        .flat_map(|(_, other)| {
                            guesses::counters(
                                c,
                                location,
                                lasting.get_or_insert_with(new(false)),
                                other,
                            )
                        })
                        .collect(),
                };
                contents.extend(guesses.into_iter().map(|own| (location, own)));
            }
        }
        contents
    }
}

impl Path {
    /// Whether `term` is a variable that has nothing to do with the source.
    fn is_blank(&self, c: &Context<'_>, term: Term) -> bool {
        c.prover.name(term).is_some_and(|name| !name.lasts())
            && self.changed.values().all(|(own, _)| *own != term)
    }
}

pub fn run(c: &Context<'_>) -> Step {
    let (mut nodes, mut numbers) = (vec![Node::default()], FxHashMap::<Cut, usize>::default());
    // In the source's order, so that the ways into a block come before those out of it.
    let mut pending = BTreeSet::from([(None::<Cut>, 0)]);
    for now in 0.. {
        // In the end no arrival is spared.
        if pending.is_empty() {
            for (number, node) in
                nodes.iter_mut().enumerate().filter(|(_, own)| !own.spared.is_empty())
            {
                node.spared.clear();
                pending.insert((node.cut, number));
            }
        }
        let Some((cut, number)) = pending.pop_first() else { break };
        c.prover.budget.spend(1).or(Err(Stop::from(OUT_OF_BUDGET.to_owned())))?;
        let node = &mut nodes[number];
        let start = match cut {
            None => Path::at_entry(c),
            Some(_) if node.arrivals.is_empty() => {
                (node.invariant, node.tried) = Default::default();
                Err(Stop::Done)
            }
            Some(cut) => {
                let invariant = node.inferred(c, now);
                if node.invariant.as_ref() == Some(&invariant) {
                    continue;
                }
                Path::at_cut(c, cut, node.invariant.insert(invariant))
            }
        };
        let (arrivals, failure) = match start.and_then(|path| path.explore(c)) {
            Ok(arrivals) => (arrivals, None),
            Err(Stop::Done) => (Vec::new(), None),
            // It counts only if the node can still be reached in the end.
            Err(Stop::Failed(failure)) => (Vec::new(), Some(failure)),
            Err(Stop::Learned) => return Err(Stop::Learned),
        };
        node.failure = failure;
        for successor in std::mem::take(&mut node.successors) {
            nodes[successor].arrivals.retain(|own| own.origin != number);
            pending.insert((nodes[successor].cut, successor));
        }
        let start = cut;
        for (cut, path) in arrivals {
            let successor = *numbers.entry(cut).or_insert_with(|| {
                nodes.push(Node { cut: Some(cut), ..Node::default() });
                nodes.len() - 1
            });
            nodes[successor].arrivals.push(Arrival::new(c, number, now, start >= Some(cut), path));
            nodes[number].successors.insert(successor);
            pending.insert((Some(cut), successor));
        }
    }
    let (mut reached, mut unvisited) = (BTreeSet::from([0]), vec![0]);
    while let Some(number) = unvisited.pop() {
        unvisited.extend(nodes[number].successors.iter().filter(|own| reached.insert(**own)));
    }
    reached
        .into_iter()
        .find_map(|number| nodes[number].failure.take())
        .map_or(Ok(()), |failure| Err(Stop::Failed(failure)))
}
