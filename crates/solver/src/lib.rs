//! Decides whether a term of one bit can be true.
//!
//! Cheap means come first: enumeration of a tiny space, then tests. After that the goal is simplified,
//! and the complete means take turns with growing shares of the budget, since none is always best.

mod attempt;
mod bdd;
mod blast;
mod budget;
mod choices;
mod circuit;
mod diagram;
mod facts;
mod functions;
mod integers;
mod lemmas;
mod method;
mod offsets;
mod outline;
mod polynomial;
mod sample;
mod sat;
mod search;
mod shrink;
mod simplify;
mod skeleton;
pub mod smt2;
mod split;
mod streams;
mod widths;

pub use bdd::Diagram;
pub use budget::{Budget, Exhausted};
pub use choices::solve_for_all;
pub use diagram::Diagrams;
pub use facts::asserted;
pub use functions::{Tables, applications};
pub use integers::refutes_over_integers;
pub use lemmas::lemmas;
pub use method::Method;
pub use offsets::offset_lemmas;
pub use sample::{Faultless, sample_faultless, sample_models};
pub use sat::{Precision, Sat};
pub use shrink::shrink;
pub use simplify::Simplifier;
pub use widths::{AnyWidths, Width, count_lemmas};

use attempt::Attempt;
use pebble_bits::{Assignment, Domain, Graph, Term};
use pebble_meter::phases::Phase;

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
/// use pebble_bits::{Domain, Graph};
/// use pebble_solver::{Budget, solve};
/// let g = Graph::default();
/// let x = g.variable(32);
/// let differs = g.ne(&g.neg(&x), &g.add(&g.not(&x), &g.like(&x, 1)));
/// assert!(solve(&g, differs, &Budget::of_work(10_000)).unwrap().model.is_none());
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
    let applied = applications(graph, goals);
    if !applied.is_empty() {
        return functions::solve(graph, goals, &applied, budget);
    }
    if let Some(answer) = search::quickly(graph, any, INSTANT_ENUMERATION, budget)? {
        return Ok(answer);
    }
    if let Some(outlined) = outline::outlined(graph, goals)
        && let Ok(answer @ Answer { model: None, .. }) =
            budget.share(outline::WORK, |part| solve_any(graph, &outlined, part))
    {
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
