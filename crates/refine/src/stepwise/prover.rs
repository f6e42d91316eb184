//! Proves the many small claims of one function, each from as little of its context as will do.
//!
//! Forgetting how a term was computed only makes a claim harder, so a proof of the cut-down claim is a
//! proof. That keeps the cost of a claim from growing with the function.

use std::cell::RefCell;
use std::collections::VecDeque;

use itertools::Itertools;
use pebble_bits::{Binary, Domain, Graph, Node, Term};
use pebble_interp::machine::Hazard;
use pebble_interp::world::OriginId;
use pebble_ir::Space;
use pebble_solver::{Budget, Exhausted, solve_for_all};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::Paths;
use crate::claims::{Cut, Draws, Fault, Judge, Picking, World, nearest};

/// One attempt at a claim.
struct Rung {
    /// How far the values that both functions have are looked into.
    depth: u32,
    terms: usize,
    /// How many conditions, hazards and facts it may draw on.
    premises: usize,
    milliseconds: u64,
}

const RUNGS: [Rung; 5] = [
    Rung { depth: 0, terms: 24, premises: 0, milliseconds: 10 },
    Rung { depth: 1, terms: 70, premises: 0, milliseconds: 20 },
    Rung { depth: 3, terms: 150, premises: 16, milliseconds: 60 },
    Rung { depth: 8, terms: 600, premises: 48, milliseconds: 300 },
    Rung { depth: 24, terms: 4000, premises: 200, milliseconds: 1500 },
];
/// A premise is about the terms that are this near to its root.
const TOPIC_TERMS: usize = 24;
/// Of the premises about one term, this many are looked at.
const MAX_PER_TOPIC: usize = 200;

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    None = 0,
    /// It would help.
    Light = 2,
    Some = 3,
    Fair = 4,
    /// The proof fails without it.
    Full = 5,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Premise {
    Hazard(usize),
    Fact(usize),
}

pub struct Prover<'a> {
    pub budget: &'a Budget,
    pub draws: Draws,
    /// The source's.
    pub hazards: Vec<Hazard<Term>>,
    /// The origins below this are the source's too.
    pub common: OriginId,
    /// The work for each claim is this many times the usual.
    pub patience: u64,
    /// Each effort goes one rung higher.
    pub is_thorough: bool,
    /// Whether more patience might have helped.
    pub has_run_out: bool,
    /// The target's instructions that have an operand unlike the source's.
    pub diverged: FxHashSet<usize>,
    pub paths: Paths,
    spaces: &'a [Space],
    /// Faults that cannot happen, whatever the context.
    impossible: FxHashSet<Term>,
    topics: FxHashMap<Term, Vec<Premise>>,
    /// How many hazards and facts are among the topics.
    indexed: [usize; 2],
}

/// The part of some terms that is looked at.
struct Window<'g> {
    graph: &'g Graph,
    open: FxHashSet<Term>,
    /// The conjunctions that hold where the claim is made.
    given: &'g FxHashSet<Term>,
}

impl Window<'_> {
    fn widen(&mut self, root: Term, count: usize) {
        let (mut pending, mut seen, mut left) =
            (VecDeque::from([root]), FxHashSet::default(), count);
        while let Some(term) = pending.pop_front().filter(|_| left > 0) {
            let node = self.graph.node(term);
            if !self.given.contains(&term) && seen.insert(term) && seen.len() < 4 * count {
                // Moves of bits are cheap to keep.
                let is_free = matches!(
                    node,
                    Node::Constant(_) | Node::Variable | Node::Extract { .. } | Node::Extend { .. }
                );
                left -= usize::from(self.open.insert(term) && !is_free);
                pending.extend(node.operands());
            }
        }
    }

    /// `goal` and `choices` in a graph of their own, and whether anything is forgotten.
    fn copy(&self, goal: Term, choices: &[Term]) -> (Graph, FxHashMap<Term, Term>, bool) {
        // What depends on a choice cannot stand still while the choice is made.
        let first_choice = choices.iter().min().copied();
        let is_closed = |term: Term| {
            self.given.contains(&term)
                || !(self.open.contains(&term) || first_choice.is_some_and(|first| term >= first))
        };
        let (small, mut copies, mut has_forgotten) =
            (Graph::default(), FxHashMap::default(), false);
        // Depth first, so that claims of the same form get the same graph.
        let mut pending = vec![goal];
        while let Some(&term) = pending.last() {
            let (node, width) = (self.graph.node(term), self.graph.width(&term));
            let missing = node
                .operands()
                .into_iter()
                .find(|operand| !is_closed(term) && !copies.contains_key(operand));
            if let Some(operand) = missing {
                pending.push(operand);
                continue;
            }
            pending.pop();
            let copy = match node {
                _ if self.given.contains(&term) => small.bool(true),
                Node::Constant(value) => small.constant(value),
                _ => {
                    has_forgotten |= is_closed(term) && node != Node::Variable;
                    (!is_closed(term))
                        .then(|| node.compute(&small, width, |operand| &copies[&operand]))
                        .flatten()
                        .unwrap_or_else(|| small.variable(width))
                }
            };
            copies.insert(term, copy);
        }
        (small, copies, has_forgotten)
    }
}

/// The same few questions come up all over a program, so their answers are kept.
fn is_impossible(
    graph: &Graph,
    goal: Term,
    choices: &[Term],
    guess: FxHashMap<Term, Term>,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    const MAX_ANSWERS: usize = 20_000;
    const MAX_TERMS: usize = 400;
    type Question = (Vec<(Node, u32)>, Term);
    thread_local! {
        static ANSWERS: RefCell<FxHashMap<Question, bool>> = RefCell::default();
    }
    let question = (choices.is_empty() && graph.size() <= MAX_TERMS).then(|| (graph.nodes(), goal));
    if let Some(known) = question
        .as_ref()
        .and_then(|question| ANSWERS.with_borrow(|answers| answers.get(question).copied()))
    {
        return Ok(known);
    }
    let answer = solve_for_all(graph, &[goal], choices, &[guess], budget)?.model.is_none();
    ANSWERS.with_borrow_mut(|answers| {
        answers.extend(
            question.filter(|_| answers.len() < MAX_ANSWERS).map(|question| (question, answer)),
        )
    });
    Ok(answer)
}

/// The conjunctions that `term` is made of, itself included, and their other parts, the newest first.
fn conjuncts(graph: &Graph, term: Term) -> (FxHashSet<Term>, Vec<Term>) {
    let (mut pending, mut all, mut atoms) = (vec![term], FxHashSet::default(), Vec::new());
    while let Some(term) = pending.pop() {
        match graph.node(term) {
            Node::Binary(Binary::And, a, b) => {
                pending.extend(all.insert(term).then_some([a, b]).into_iter().flatten())
            }
            _ => atoms.push(term),
        }
    }
    atoms.sort_unstable_by(|a, b| b.cmp(a));
    atoms.dedup();
    (all, atoms)
}

impl<'a> Prover<'a> {
    pub fn new(spaces: &'a [Space], budget: &'a Budget) -> Self {
        let (hazards, diverged, impossible, topics, indexed) = Default::default();
        Self {
            budget,
            draws: Draws::new(Picking::Witness, None),
            hazards,
            common: OriginId(u32::MAX),
            patience: 1,
            is_thorough: false,
            has_run_out: false,
            diverged,
            paths: Paths::default(),
            spaces,
            impossible,
            topics,
            indexed,
        }
    }

    fn index(&mut self, world: &World<'_>) {
        let graph = &world.d.graph;
        let hazards =
            self.hazards.iter().enumerate().skip(self.indexed[0]).map(|(index, hazard)| {
                // Of `unreachable`, all that can be said is how one would get there.
                let own = hazard
                    .danger
                    .value()
                    .iter()
                    .flat_map(|lane| [lane.bits, lane.poison])
                    .filter(|term| graph.known(term).is_none())
                    .collect_vec();
                (
                    Premise::Hazard(index),
                    if own.is_empty() {
                        world.conditions(hazard.at.guard).copied().take(2).collect()
                    } else {
                        own
                    },
                )
            });
        let facts = world
            .facts
            .iter()
            .enumerate()
            .skip(self.indexed[1])
            .map(|(index, fact)| (Premise::Fact(index), vec![*fact]));
        for (premise, roots) in hazards.chain(facts) {
            for term in nearest(graph, &roots, |_| false)
                .take(TOPIC_TERMS)
                .filter(|term| graph.known(term).is_none())
            {
                self.topics.entry(term).or_default().push(premise);
            }
        }
        self.indexed = [self.hazards.len(), world.facts.len()];
    }

    /// The premises about the terms nearest to `fault`.
    fn premises(
        &mut self,
        world: &mut World<'_>,
        fault: Term,
        given: &FxHashSet<Term>,
        atoms: &[Term],
        rung: &Rung,
    ) -> Result<Vec<Term>, Exhausted> {
        let (d, graph) = (world.d, &world.d.graph);
        self.index(world);
        let mut near = nearest(graph, &[fault], |term| given.contains(&term))
            .take(2 * rung.terms)
            .filter(|term| graph.known(term).is_none())
            .collect_vec();
        let mut is_near: FxHashSet<Term> = near.iter().copied().collect();
        let mut premises = Vec::new();
        for (age, atom) in atoms.iter().take(8 * rung.premises).enumerate() {
            let topics = nearest(graph, &[*atom], |_| false)
                .take(TOPIC_TERMS)
                .filter(|term| graph.known(term).is_none())
                .collect_vec();
            if premises.len() < rung.premises
                && (age < rung.premises / 4 || topics.iter().any(|term| is_near.contains(term)))
            {
                premises.push(*atom);
                near.extend(topics.into_iter().filter(|term| is_near.insert(*term)));
            }
        }
        let is_implied = |term: Term| {
            given.contains(&term)
                || atoms.binary_search_by(|atom| term.cmp(atom)).is_ok()
                || d.is(&term, true)
        };
        let is_sure = |premise: &Premise| match *premise {
            Premise::Hazard(index) => {
                is_implied(self.hazards[index].at.reached)
                    || graph
                        .node(self.hazards[index].at.reached)
                        .operands()
                        .into_iter()
                        .all(is_implied)
            }
            Premise::Fact(_) => true,
        };
        let about = near.iter().flat_map(|term| {
            self.topics.get(term).into_iter().flat_map(|premises| {
                premises.iter().take(MAX_PER_TOPIC).chain(premises.iter().rev().take(MAX_PER_TOPIC))
            })
        });
        let (sure, unsure): (Vec<_>, Vec<_>) =
            about.copied().unique().take(20 * rung.premises).partition(is_sure);
        let mut judge = Judge::new(world, &mut self.draws, self.spaces);
        let chosen =
            sure.into_iter().take(rung.premises).chain(unsure.into_iter().take(rung.premises / 2));
        for premise in chosen {
            premises.push(match premise {
                Premise::Hazard(index) => d.not(&d.and(
                    &self.hazards[index].at.reached,
                    &judge.surely_happens(&self.hazards[index].danger)?,
                )),
                Premise::Fact(index) => judge.world.facts[index],
            });
        }
        // A hazard speaks of objects that the fault may not, and means little without what holds of those.
        self.index(world);
        let about = nearest(graph, &premises, |term| given.contains(&term)).take(2 * rung.terms);
        let about = about
            .filter(|term| graph.node(*term) == Node::Variable)
            .filter_map(|term| self.topics.get(&term));
        let facts =
            about.flat_map(|about| about.iter().rev().take(MAX_PER_TOPIC)).filter_map(|premise| {
                match premise {
                    Premise::Fact(index) => Some(world.facts[*index]),
                    Premise::Hazard(_) => None,
                }
            });
        let facts = facts
            .filter(|fact| !premises.contains(fact))
            .unique()
            .take(rung.premises / 2)
            .collect_vec();
        premises.extend(facts);
        Ok(premises)
    }

    /// Whether none of the faults that `build` gives can happen where `reached` holds, unless the source has
    /// undefined behavior.
    pub fn rules_out(
        &mut self,
        world: &mut World<'_>,
        reached: Term,
        effort: Effort,
        mut build: impl FnMut(&mut Judge<'_, '_>) -> Result<Vec<Fault>, Exhausted>,
    ) -> bool {
        let (d, graph, nothing) = (world.d, &world.d.graph, FxHashSet::default());
        let context = std::cell::LazyCell::new(|| conjuncts(graph, reached));
        let (mut done, mut is_context_needed) = (FxHashSet::default(), false);
        let rungs = effort as usize + usize::from(self.is_thorough && effort != Effort::None);
        for rung in RUNGS.iter().take(rungs) {
            if self.budget.is_exhausted() {
                return false;
            }
            if rung.premises == 0 && is_context_needed {
                continue;
            }
            self.draws.restart(Some(Cut { common: self.common, depth: rung.depth }));
            let Ok(faults) = build(&mut Judge::new(world, &mut self.draws, self.spaces)) else {
                continue;
            };
            let mut faults = faults
                .into_iter()
                .map(|fault| fault.happens)
                .filter(|fault| {
                    !d.is(fault, false) && !self.impossible.contains(fault) && !done.contains(fault)
                })
                .unique()
                .collect_vec();
            let (picks, guess) = (self.draws.picks.clone(), self.draws.guess.clone());
            // The faults of one value share the source's draws.
            if !picks.is_empty() || faults.len() <= 3 {
                faults = Vec::from_iter(
                    (!faults.is_empty())
                        .then(|| d.any(faults))
                        .filter(|fault| !self.impossible.contains(fault)),
                );
            }
            let mut failure = None;
            for fault in faults {
                let (given, atoms) = if rung.premises > 0 {
                    (&context.0, &context.1[..])
                } else {
                    (&nothing, &[][..])
                };
                let Ok(premises) = (if rung.premises > 0 {
                    self.premises(world, fault, given, atoms, rung)
                } else {
                    Ok(Vec::new())
                }) else {
                    return false;
                };
                let mut window = Window { graph, open: FxHashSet::default(), given };
                window.widen(fault, rung.terms);
                premises.iter().for_each(|premise| window.widen(*premise, rung.terms / 5));
                let goal = premises.iter().fold(fault, |goal, premise| {
                    let both = graph.and(&goal, premise);
                    window.open.insert(both);
                    both
                });
                let (small, copies, has_forgotten) = window.copy(goal, &picks);
                let choices =
                    picks.iter().filter_map(|pick| copies.get(pick).copied()).collect_vec();
                let guess: FxHashMap<_, _> = guess
                    .iter()
                    .filter_map(|(pick, term)| Some((*copies.get(pick)?, *copies.get(term)?)))
                    .collect();
                let work = self.patience * rung.milliseconds * Budget::WORK_PER_MILLISECOND;
                let answer = self.budget.share(work, |part| {
                    is_impossible(&small, copies[&goal], &choices, guess, part)
                });
                match answer {
                    Ok(true) => {
                        _ = if rung.premises == 0 {
                            self.impossible.insert(fault)
                        } else {
                            done.insert(fault)
                        }
                    }
                    answer => {
                        self.has_run_out |= answer.is_err();
                        failure = Some(
                            answer.is_ok()
                                && !has_forgotten
                                && !self.draws.has_cut
                                && premises.len() <= rung.premises / 2,
                        );
                        break;
                    }
                }
            }
            match failure {
                None => return true,
                // A higher rung would see nothing more.
                Some(true) if rung.premises > 0 => return false,
                Some(is_whole) => is_context_needed = is_whole,
            }
        }
        false
    }
}
