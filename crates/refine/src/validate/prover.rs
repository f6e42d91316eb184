//! Proves the many small claims of one function, each from as little of its context as will do.
//!
//! Forgetting how a term was computed only makes a claim harder, so a proof of the cut-down claim is a
//! proof. That keeps the cost of a claim from growing with the function.

use std::collections::BinaryHeap;

use itertools::Itertools;
use pebble_bits::{Assignment, Domain, Graph, Node, Term};
use pebble_solver as solver;
use pebble_solver::{Budget, Exhausted, Simplifier};
use rustc_hash::{FxHashMap, FxHashSet};

const MILLISECOND: u64 = Budget::WORK_PER_MILLISECOND;
/// How many of the newest terms an attempt looks at, whether it uses the context, and its work.
const ATTEMPTS: [(usize, bool, u64); 4] = [
    (24, false, 10 * MILLISECOND),
    (120, false, 30 * MILLISECOND),
    (400, true, 300 * MILLISECOND),
    (8000, true, 2000 * MILLISECOND),
];
const MAX_FACTS: usize = 300;

/// A guess about a phi, which counts once it is shown to hold on every edge into the phi.
pub struct Invariant {
    pub holds: Term,
    pub region: usize,
    pub is_used: bool,
}

/// What is known where a claim is made.
pub struct Context<'a> {
    /// The most telling first.
    pub facts: Vec<Term>,
    /// Whether control has been through a region. Elsewhere its invariants may be false.
    pub has_passed: &'a dyn Fn(usize) -> bool,
}

pub struct Prover<'a> {
    terms: &'a Simplifier,
    budget: &'a Budget,
    /// Claims that need no context.
    proved: FxHashSet<Term>,
    pub invariants: Vec<Invariant>,
    /// The invariants about each variable.
    pub about: FxHashMap<Term, Vec<usize>>,
}

/// A claim was not proved. The values, if there are any, make it false, but may be unreachable.
pub struct Doubt(pub Result<Assignment, Exhausted>);

impl<'a> Prover<'a> {
    pub fn new(terms: &'a Simplifier, budget: &'a Budget) -> Self {
        Self {
            terms,
            budget,
            proved: FxHashSet::default(),
            invariants: Vec::new(),
            about: FxHashMap::default(),
        }
    }

    /// Whether `claim` was proved without any context.
    pub fn is_proved(&self, claim: Term) -> bool {
        self.proved.contains(&claim)
    }

    /// Whether `claim` is quickly seen to hold everywhere.
    pub fn is_evident(&mut self, claim: Term) -> bool {
        self.prove_with(
            claim,
            &ATTEMPTS[..2],
            &Context { facts: Vec::new(), has_passed: &|_| false },
        )
        .is_ok()
    }

    pub fn prove(&mut self, claim: Term, context: &Context<'_>) -> Result<(), Doubt> {
        self.prove_with(claim, &ATTEMPTS, context)
    }

    fn prove_with(
        &mut self,
        claim: Term,
        attempts: &[(usize, bool, u64)],
        context: &Context<'_>,
    ) -> Result<(), Doubt> {
        let g = &self.terms.graph;
        if g.is(&claim, true) || self.proved.contains(&claim) {
            return Ok(());
        }
        let mut doubt = Err(Exhausted);
        for &(size, uses_context, work) in attempts {
            let mut premises = vec![g.not(&claim)];
            let mut invariants = Vec::new();
            if uses_context {
                premises.extend(self.relevant(claim, &context.facts, size));
                let seen = newest(g, &premises, size).0;
                invariants = seen
                    .iter()
                    .filter_map(|term| self.about.get(term))
                    .flatten()
                    .copied()
                    .filter(|index| (context.has_passed)(self.invariants[*index].region))
                    .unique()
                    .collect();
            }
            // An invariant is a few terms over variables, so it is always looked at whole.
            let guessed =
                invariants.iter().map(|index| self.invariants[*index].holds).collect_vec();
            doubt = match self
                .budget
                .share(work, |part| self.refute(&premises, &guessed, size, part))
            {
                Ok(None) => {
                    invariants.into_iter().for_each(|index| self.invariants[index].is_used = true);
                    self.proved.extend((!uses_context).then_some(claim));
                    return Ok(());
                }
                Ok(Some(model)) => Ok(model),
                Err(exhausted) => Err(exhausted),
            };
        }
        Err(Doubt(doubt))
    }

    /// The conjuncts of `context` that share a variable with the claim, or with a conjunct that does.
    fn relevant(&self, claim: Term, context: &[Term], size: usize) -> Vec<Term> {
        let g = &self.terms.graph;
        let variables = |term: Term, size: usize| {
            newest(g, &[term], size)
                .0
                .into_iter()
                .filter(|term| g.node(*term) == Node::Variable)
                .collect_vec()
        };
        let conjuncts = context.iter().flat_map(|fact| match solver::asserted(g, *fact) {
            Some(atoms) => {
                atoms.into_iter().rev().map(|(atom, truth)| g.xor(&atom, &g.bool(!truth))).collect()
            }
            None => vec![g.bool(false)],
        });
        let facts =
            conjuncts.take(MAX_FACTS).map(|fact| (fact, variables(fact, size / 4))).collect_vec();
        let mut wanted: FxHashSet<Term> = variables(claim, size).into_iter().collect();
        let touches = |wanted: &FxHashSet<Term>, of: &[Term]| {
            of.is_empty() || of.iter().any(|variable| wanted.contains(variable))
        };
        if size > ATTEMPTS[2].0 {
            wanted.extend(
                facts
                    .iter()
                    .filter(|(_, of)| touches(&wanted, of))
                    .flat_map(|(_, of)| of.clone())
                    .collect_vec(),
            );
        }
        facts.into_iter().filter(|(_, of)| touches(&wanted, of)).map(|(fact, _)| fact).collect()
    }

    /// A model of the premises with all but their `size` newest terms as free variables.
    fn refute(
        &self,
        premises: &[Term],
        invariants: &[Term],
        size: usize,
        budget: &Budget,
    ) -> Result<Option<Assignment>, Exhausted> {
        let (g, small) = (&self.terms.graph, Graph::default());
        let forgotten = newest(g, premises, size)
            .1
            .into_iter()
            .map(|term| (term, small.variable(g.width(&term))));
        let roots = [premises, invariants].concat();
        let copies = g.translate(&small, &roots, forgotten.collect(), |variable| {
            small.variable(g.width(&variable))
        });
        let model =
            solver::solve(&small, small.all(roots.iter().map(|root| copies[root])), budget)?.model;
        Ok(model.map(|model| {
            copies
                .iter()
                .filter_map(|(term, copy)| Some((*term, model.get(copy)?.clone())))
                .collect()
        }))
    }
}

/// The terms met when the `size` newest beneath `roots` are opened, and those of them that stay closed.
fn newest(graph: &Graph, roots: &[Term], size: usize) -> (Vec<Term>, Vec<Term>) {
    let (mut pending, mut met, mut closed) =
        (BinaryHeap::from(roots.to_vec()), Vec::new(), Vec::new());
    while let Some(term) = pending.pop() {
        if met.last() != Some(&term) {
            let operands = graph.node(term).operands();
            if met.len() < size {
                pending.extend(operands)
            } else {
                closed.extend((!operands.is_empty()).then_some(term))
            }
            met.push(term);
        }
    }
    (met, closed)
}
