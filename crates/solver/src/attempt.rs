//! One simplified goal, on which enumeration, the SAT solver, the integers and case splits take turns.

use pebble_bits::{Assignment, Domain, Graph, Term};

use super::sat::{Precision, Sat};
use super::{
    Answer, FIRST_SHARE, INSTANT_ENUMERATION, Simplifier, blast, facts, lemmas, offset_lemmas,
    search, split,
};
use crate::{Budget, Exhausted, Method, integers};

/// The state of the work on one goal, which is kept from one share to the next.
pub struct Attempt {
    terms: Simplifier,
    goal: Term,
    /// The variable of `terms` for each variable of the original graph.
    variables: Vec<(Term, Term)>,
    /// Variables of `terms` that the goal leaves only one value.
    fixed: Assignment,
    exact: Slot,
    abstracted: Slot,
    tries_integers: bool,
    split: Option<split::Split>,
}

enum Slot {
    Untried,
    Running(Box<Sat>),
    Useless,
}

impl Attempt {
    /// `depth` counts the splits that led here.
    pub fn new(
        graph: &Graph,
        goal: Term,
        depth: usize,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let terms = Simplifier::new(budget.deadline());
        let mut variables = Vec::new();
        let copies = graph.translate(&terms, &[goal], Default::default(), |variable| {
            variables.push((variable, terms.graph.variable(graph.width(&variable))));
            variables[variables.len() - 1].1
        });
        budget.spend(copies.len() as u64)?;
        let (goal, fixed) = facts::propagate(&terms, copies[&goal], budget)?;
        let split = split::Split::choose(&terms.graph, goal, depth);
        Ok(Self {
            tries_integers: depth == 0 && integers::may_help(&terms.graph, goal),
            terms,
            goal,
            variables,
            fixed,
            exact: Slot::Untried,
            abstracted: Slot::Untried,
            split,
        })
    }

    pub fn is_hopeless(&self) -> bool {
        !self.tries_integers
            && matches!(
                (&self.exact, &self.abstracted, &self.split),
                (Slot::Useless, Slot::Useless, None)
            )
    }

    /// Gives each means `share` more work.
    pub fn advance(&mut self, share: u64, budget: &Budget) -> Result<Answer, Exhausted> {
        let mut answer = self.decide(share, budget)?;
        if let Some(model) = &mut answer.model {
            model.extend(self.fixed.clone());
            *model = self
                .variables
                .iter()
                .filter_map(|(original, copy)| Some((*original, model.get(copy)?.clone())))
                .collect();
        }
        Ok(answer)
    }

    fn decide(&mut self, share: u64, budget: &Budget) -> Result<Answer, Exhausted> {
        let (graph, goal) = (&self.terms.graph, self.goal);
        if let Some(truth) = graph.known(&goal) {
            return Ok(Answer::new(
                truth.is_one().then(Assignment::default),
                Method::Simplification,
            ));
        }
        // An enumeration is sure to end, so it gets more than a share, once the solver has had a try.
        let affordable =
            if share == FIRST_SHARE { 4 * INSTANT_ENUMERATION } else { share.saturating_mul(4) };
        if let Some(answer) = search::exhaustively(graph, goal, affordable, budget)? {
            return Ok(answer);
        }
        if matches!(self.abstracted, Slot::Untried) && !lemmas::has_hard_terms(graph, goal) {
            self.abstracted = Slot::Useless;
        }
        let helped = || graph.and(&goal, &graph.all(offset_lemmas(graph, goal)));
        let with_lemmas = || self.terms.and(&helped(), &self.terms.all(lemmas(&self.terms, goal)));
        match self.abstracted.solve(graph, with_lemmas, Precision::Abstract, share / 2, budget) {
            Some(None) => return Ok(Answer::new(None, Method::Sat)),
            Some(Some(model)) if graph.value(goal, &model).is_one() => {
                return Ok(Answer::new(Some(model), Method::Sat));
            }
            Some(Some(_)) => self.abstracted = Slot::Useless,
            None => {}
        }
        if let Some(model) = self.exact.solve(graph, helped, Precision::Exact, share, budget) {
            return Ok(Answer::new(model, Method::Sat));
        }
        // Most goals that outlast one share yield to the next.
        if self.tries_integers && share > FIRST_SHARE {
            let refutes = |part: &Budget| {
                (integers::refutes_over_integers(graph, goal, part), part.is_exhausted())
            };
            // A circuit copes better with shifts than with products.
            let work = if lemmas::has_hard_terms(graph, goal) {
                share.saturating_mul(2)
            } else {
                share / 3
            };
            let is_refuted;
            (is_refuted, self.tries_integers) = budget.share(work, refutes);
            if is_refuted {
                return Ok(Answer::new(None, Method::Integers));
            }
        }
        let split = self.split.as_mut().ok_or(Exhausted)?;
        budget.share(share.saturating_mul(2), |part| split.advance(graph, goal, part))
    }
}

impl Slot {
    /// `None` while it is undecided. Building the circuit cannot be resumed, so it waits for a share
    /// that covers it, and is charged to the whole budget.
    fn solve(
        &mut self,
        graph: &Graph,
        goal: impl FnOnce() -> Term,
        precision: Precision,
        share: u64,
        budget: &Budget,
    ) -> Option<Option<Assignment>> {
        if matches!(self, Self::Untried) {
            let goal = goal();
            let gates = blast::estimated_gates(graph, goal, precision);
            if gates > share.min(budget.work_left()) {
                return None;
            }
            match Sat::new(graph, goal, precision, budget) {
                Ok(sat) => *self = Self::Running(Box::new(sat)),
                Err(Exhausted) if budget.is_exhausted() => {}
                Err(Exhausted) => *self = Self::Useless,
            }
        }
        match self {
            Self::Running(sat) => budget.share(share, |part| sat.solve(part)).ok(),
            _ => None,
        }
    }
}
