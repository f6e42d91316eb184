//! Values for the unknowns of one path, which are mended whenever the path asks more of them.

use itertools::Itertools;
use pebble_bits::{Assignment, Bits, Concrete, Domain, Graph, Term};
use pebble_solver::{Budget, solve};
use rustc_hash::{FxHashMap, FxHashSet};

const WORK_PER_REPAIR: u64 = 3 * Budget::WORK_PER_MILLISECOND;
/// A repair changes no more than this many, the newest first.
const MAX_CHANGED: usize = 24;

const SMALL_BITS: u32 = 7;

/// What a repair picks from: small numbers or any, and at last any pointers too.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    Small,
    Ordinary,
    Any,
}

struct Unknown {
    /// Of a pointer: that it is null, or aligned and well inside an object.
    is_ordinary: Option<Term>,
    is_frozen: bool,
    /// The requirements that it takes part in.
    bound_by: Vec<Term>,
}

#[derive(Default)]
pub struct Model {
    values: Assignment,
    /// Of the terms that were evaluated since `values` last changed.
    evaluated: Assignment,
    unknowns: FxHashMap<Term, Unknown>,
    required: FxHashSet<Term>,
}

impl Model {
    pub fn add(&mut self, variable: Term, value: Bits, is_ordinary: Option<Term>) {
        self.values.insert(variable, value);
        let unknown = Unknown { is_ordinary, is_frozen: false, bound_by: Vec::new() };
        self.unknowns.insert(variable, unknown);
    }

    pub fn value(&mut self, graph: &Graph, term: Term) -> Bits {
        let known = std::mem::take(&mut self.evaluated);
        self.evaluated = graph.translate(&Concrete, &[term], known, |variable| {
            self.values.get(&variable).cloned().unwrap_or(Bits::zero(graph.width(&variable)))
        });
        self.evaluated[&term].clone()
    }

    fn free_in(&self, graph: &Graph, roots: &[Term]) -> Vec<Term> {
        let is_free = |term: &Term| self.unknowns.get(term).is_some_and(|own| !own.is_frozen);
        graph.cone(roots).into_iter().filter(is_free).collect()
    }

    /// Makes `condition` hold from now on, if it can.
    pub fn require(&mut self, graph: &Graph, condition: Term, budget: &Budget) -> bool {
        if let Some(truth) = graph.known(&condition) {
            return truth.is_one();
        }
        let holds = self.value(graph, condition).is_one() || self.repair(graph, condition, budget);
        if holds {
            self.keep(graph, condition);
        }
        holds
    }

    fn keep(&mut self, graph: &Graph, condition: Term) {
        if self.required.insert(condition) {
            for variable in self.free_in(graph, &[condition]) {
                self.unknowns.entry(variable).and_modify(|own| own.bound_by.push(condition));
            }
        }
    }

    /// The value of `term`, which it keeps from now on. So do the pointers in it.
    pub fn pin(&mut self, graph: &Graph, term: Term) -> Bits {
        graph.known(&term).unwrap_or_else(|| {
            let value = self.value(graph, term);
            for variable in self.free_in(graph, &[term]) {
                self.unknowns
                    .entry(variable)
                    .and_modify(|own| own.is_frozen = own.is_ordinary.is_some());
            }
            self.keep(graph, graph.eq(&term, &graph.constant(value.clone())));
            value
        })
    }

    fn bounds_of(&self, variables: &[Term]) -> Vec<Term> {
        variables.iter().flat_map(|own| &self.unknowns[own].bound_by).copied().unique().collect()
    }

    /// First by changing only what `condition` speaks of, and then what is bound to that too.
    fn repair(&mut self, graph: &Graph, condition: Term, budget: &Budget) -> bool {
        let newest =
            |variables: Vec<Term>| variables.into_iter().rev().take(MAX_CHANGED).collect_vec();
        let near = newest(self.free_in(graph, &[condition]));
        let far = newest(self.free_in(graph, &self.bounds_of(&near)));
        let far = near.iter().chain(&far).copied().unique().collect_vec();
        let groups = [&near, &far].into_iter().filter(|free| !free.is_empty()).dedup();
        let found = (groups.cartesian_product([Range::Small, Range::Ordinary, Range::Any]))
            .find_map(|(free, range)| self.solution(graph, condition, free, range, budget));
        found.map(|values| (self.values.extend(values), self.evaluated.clear())).is_some()
    }

    fn solution(
        &self,
        graph: &Graph,
        condition: Term,
        free: &[Term],
        range: Range,
        budget: &Budget,
    ) -> Option<Assignment> {
        let mut conditions = [self.bounds_of(free), vec![condition]].concat();
        let ordinary = free.iter().filter_map(|own| self.unknowns[own].is_ordinary).collect_vec();
        match range {
            Range::Any if ordinary.is_empty() => return None,
            Range::Any => {}
            _ => conditions.extend(ordinary),
        }
        let small = Graph::default();
        let stand_in = |own: &Term| match (graph.width(own), self.unknowns[own].is_ordinary) {
            (width @ 9.., None) if range == Range::Small => {
                (*own, small.extend(&small.variable(SMALL_BITS), width, false))
            }
            (width, _) => (*own, small.variable(width)),
        };
        let copies =
            graph.translate(&small, &conditions, free.iter().map(stand_in).collect(), |fixed| {
                small.constant(graph.value(fixed, &self.values))
            });
        budget.spend(copies.len() as u64 / 4).ok()?;
        let goal = small.all(conditions.iter().map(|own| copies[own]));
        let model = budget.share(WORK_PER_REPAIR, |part| solve(&small, goal, part)).ok()?.model?;
        let mut found: Assignment =
            free.iter().map(|own| (copies[own], small.value(copies[own], &model))).collect();
        // What need not change stays as various as it was invented.
        for own in free.iter().rev() {
            let new = found.insert(copies[own], self.values[own].clone())?;
            if small.value(goal, &found).is_zero() {
                found.insert(copies[own], new);
            }
        }
        Some(free.iter().map(|own| (*own, found[&copies[own]].clone())).collect())
    }
}
