//! Decides whether a term of one bit can be true.
//!
//! Cheap means come first: enumeration of a tiny space, then tests. After that the goal is simplified,
//! and the complete means take turns with growing shares of the budget, since none is always best.

mod blast;
mod choices;
mod circuit;
mod facts;
mod lemmas;
mod polynomial;
mod sample;
mod sat;
mod search;
mod simplify;
pub mod smt2;
mod split;

pub use choices::solve_for_all;
pub(crate) use facts::asserted;
pub use lemmas::lemmas;
pub use sample::sample_models;
pub use simplify::Simplifier;

use pebble_interp::{Assignment, Domain, Graph, Term};

use crate::phases::Phase;
use crate::{Budget, Exhausted, Method};
use sat::{Precision, Sat};

/// An enumeration of this much work is cheaper than setting up the solver.
const INSTANT_ENUMERATION: u64 = 150;
const FIRST_SHARE: u64 = 10 * Budget::WORK_PER_MILLISECOND;

#[derive(Clone, Debug)]
pub struct Answer {
    /// Values of variables that make the goal true, or `None` if there are none.
    pub model: Option<Assignment>,
    pub method: Method,
}

impl Answer {
    fn new(model: Option<Assignment>, method: Method) -> Self {
        Self { model, method }
    }
}

/// Decides `goal`, by whatever means is quickest.
///
/// ```
/// use pebble_interp::{Domain, Graph};
/// use pebble_refine::{Budget, solver};
/// let g = Graph::default();
/// let x = g.variable(32);
/// let differs = g.ne(&g.neg(&x), &g.add(&g.not(&x), &g.like(&x, 1)));
/// assert!(solver::solve(&g, differs, &Budget::of_work(10_000)).unwrap().model.is_none());
/// ```
pub fn solve(graph: &Graph, goal: Term, budget: &Budget) -> Result<Answer, Exhausted> {
    solve_any(graph, &[goal], budget)
}

/// Whether `goal` is shown never to hold.
pub fn refutes(graph: &Graph, goal: Term, budget: &Budget) -> bool {
    solve(graph, goal, budget).is_ok_and(|answer| answer.model.is_none())
}

/// Decides whether one of `goals` can be true. Apart they are often easier than their disjunction.
pub fn solve_any(graph: &Graph, goals: &[Term], budget: &Budget) -> Result<Answer, Exhausted> {
    let any = graph.any(goals.iter().copied());
    if let Some(answer) = search::quickly(graph, any, INSTANT_ENUMERATION, budget)? {
        return Ok(answer);
    }
    let mut method = Method::Simplification;
    let mut open = Vec::new();
    for goal in goals {
        open.push(Phase::Solving.measure(|| Attempt::new(graph, *goal, 0, budget))?);
    }
    let mut share = FIRST_SHARE;
    while !open.is_empty() {
        let mut still_open = Vec::new();
        for mut attempt in open {
            match attempt.advance(share, budget) {
                Ok(Answer { model: None, method: used }) => method = method.max(used),
                Ok(found) => return Ok(found),
                Err(Exhausted) if attempt.is_hopeless() => return Err(Exhausted),
                Err(Exhausted) => still_open.push(attempt),
            }
        }
        open = still_open;
        if !open.is_empty() {
            budget.spend(FIRST_SHARE / 100)?;
        }
        share = share.saturating_mul(3);
    }
    Ok(Answer::new(None, method))
}

/// Decides `goal` by bit-blasting alone, for tests that compare the means with each other.
pub fn solve_by_sat(
    graph: &Graph,
    goal: Term,
    budget: &Budget,
) -> Result<Option<Assignment>, Exhausted> {
    Sat::new(graph, goal, Precision::Exact, budget)?.solve(budget)
}

/// The state of the work on one goal, which is kept from one share to the next.
struct Attempt {
    terms: Simplifier,
    goal: Term,
    /// The variable of `terms` for each variable of the original graph.
    variables: Vec<(Term, Term)>,
    /// Variables of `terms` that the goal leaves only one value.
    fixed: Assignment,
    exact: Slot,
    abstracted: Slot,
    split: Option<split::Split>,
}

enum Slot {
    Untried,
    Running(Box<Sat>),
    Useless,
}

impl Attempt {
    /// `depth` counts the splits that led here.
    fn new(graph: &Graph, goal: Term, depth: usize, budget: &Budget) -> Result<Self, Exhausted> {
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
            terms,
            goal,
            variables,
            fixed,
            exact: Slot::Untried,
            abstracted: Slot::Untried,
            split,
        })
    }

    fn is_hopeless(&self) -> bool {
        matches!((&self.exact, &self.abstracted, &self.split), (Slot::Useless, Slot::Useless, None))
    }

    /// Gives each means `share` more work.
    fn advance(&mut self, share: u64, budget: &Budget) -> Result<Answer, Exhausted> {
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
        let with_lemmas = || self.terms.and(&goal, &self.terms.all(lemmas(&self.terms, goal)));
        match self.abstracted.solve(graph, with_lemmas, Precision::Abstract, share / 2, budget) {
            Some(None) => return Ok(Answer::new(None, Method::Sat)),
            Some(Some(model)) if graph.value(goal, &model).is_one() => {
                return Ok(Answer::new(Some(model), Method::Sat));
            }
            Some(Some(_)) => self.abstracted = Slot::Useless,
            None => {}
        }
        if let Some(model) = self.exact.solve(graph, || goal, Precision::Exact, share, budget) {
            return Ok(Answer::new(model, Method::Sat));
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
