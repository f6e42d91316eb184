//! Splits a goal on a shift amount or a condition. Each case simplifies to something much easier.

use pebble_bits::{Bits, Domain, Graph, Node, Term};
use rustc_hash::FxHashMap;

use super::{Answer, Attempt, FIRST_SHARE, facts, lemmas};
use crate::{Budget, Exhausted, Method};

const MAX_DEPTH: usize = 6;

pub struct Split {
    term: Term,
    /// The term is each number below this in turn, and then any other.
    values: u64,
    next: u64,
    depth: usize,
    current: Option<(Box<Attempt>, u64)>,
    method: Method,
}

impl Split {
    /// Prefers what feeds a product or a quotient, and of that what has the fewest cases.
    pub fn choose(graph: &Graph, goal: Term, depth: usize) -> Option<Self> {
        let cone = graph.cone(&[goal]);
        let hard: Vec<Term> =
            cone.iter().copied().filter(|term| lemmas::is_arithmetic(graph, *term)).collect();
        let feeding = graph.cone(&hard);
        let asserted = facts::asserted(graph, goal)?;
        let mut candidates: FxHashMap<Term, (bool, u64)> = FxHashMap::default();
        for term in cone.into_iter().filter(|_| depth < MAX_DEPTH) {
            let feeds = feeding.binary_search(&term).is_ok();
            let (chosen, values) = match graph.node(term) {
                Node::Choose(condition, ..) if feeds => (condition, 1),
                Node::Binary(op, _, amount) if op.is_shift() && graph.known(&amount).is_none() => {
                    (amount, graph.width(&amount).into())
                }
                _ => continue,
            };
            if !asserted.contains(&(is_below(graph, chosen, values), false)) {
                let rank = candidates.entry(chosen).or_insert((true, values));
                *rank = (rank.0 && !feeds, rank.1.max(values));
            }
        }
        let (term, (_, values)) =
            candidates.into_iter().min_by_key(|(term, rank)| (rank.0, rank.1, *term))?;
        Some(Self { term, values, next: 0, depth, current: None, method: Method::Simplification })
    }

    /// Goes on through the cases for as long as `budget` lasts.
    pub fn advance(
        &mut self,
        graph: &Graph,
        goal: Term,
        budget: &Budget,
    ) -> Result<Answer, Exhausted> {
        while self.next <= self.values {
            let (attempt, share) = match &mut self.current {
                Some(current) => current,
                empty => {
                    let case = match self.next < self.values {
                        true => graph.eq(
                            &self.term,
                            &graph.constant(Bits::new(graph.width(&self.term), self.next)),
                        ),
                        false if graph.width(&self.term) == 1 => self.term,
                        false => graph.not(&is_below(graph, self.term, self.values)),
                    };
                    empty.insert((
                        Box::new(Attempt::new(
                            graph,
                            graph.and(&goal, &case),
                            self.depth + 1,
                            budget,
                        )?),
                        FIRST_SHARE / 4,
                    ))
                }
            };
            match attempt.advance(*share, budget) {
                Ok(Answer { model: None, method }) => {
                    self.method = self.method.max(method);
                    self.next += 1;
                    self.current = None;
                }
                Ok(found) => return Ok(found),
                Err(Exhausted) => {
                    budget.spend(FIRST_SHARE / 100)?;
                    *share = share.saturating_mul(3);
                }
            }
        }
        Ok(Answer::new(None, self.method))
    }
}

fn is_below(graph: &Graph, term: Term, limit: u64) -> Term {
    graph.ult(&term, &graph.constant(Bits::new(graph.width(&term), limit)))
}
