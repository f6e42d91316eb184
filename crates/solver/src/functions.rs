//! Unknown functions. At first each application is a variable of its own. Only two that a model gives the
//! same arguments and different values are tied together, and then the goal is solved again.

use itertools::Itertools;
use pebble_bits::{Assignment, Bits, Domain, Graph, Node, Term};
use rustc_hash::FxHashMap;

use crate::{Answer, Budget, Exhausted, solve_any};

/// With no more pairs than this, a round of the solver costs more than to tie all at once.
const FEW_PAIRS: usize = 300;

pub fn applications(graph: &Graph, roots: &[Term]) -> Vec<Term> {
    let mut cone = graph.cone(roots);
    cone.retain(|term| matches!(graph.node(*term), Node::Apply(..)));
    cone
}

fn parts(graph: &Graph, application: Term) -> (u32, [Term; 2]) {
    let Node::Apply(function, a, b) = graph.node(application) else { unreachable!("it is one") };
    (function, [a, b])
}

/// A model has a value for each of `applied` too.
pub fn solve(
    graph: &Graph,
    goals: &[Term],
    applied: &[Term],
    budget: &Budget,
) -> Result<Answer, Exhausted> {
    let by_function = applied.iter().copied().into_group_map_by(|term| parts(graph, *term).0);
    let is_few =
        by_function.values().map(|group| group.len().pow(2) / 2).sum::<usize>() <= FEW_PAIRS;
    // For an application, the older ones whose value it takes if their arguments are the same.
    let mut ties: FxHashMap<Term, Vec<Term>> = FxHashMap::default();
    for group in by_function.values().filter(|_| is_few) {
        ties.extend(group.iter().enumerate().map(|(index, term)| (*term, group[..index].to_vec())));
    }
    let cone = graph.cone(goals);
    loop {
        budget.spend(cone.len() as u64 / 4)?;
        let (plain, mut copies) = (Graph::default(), FxHashMap::<Term, Term>::default());
        for &term in &cone {
            let (node, width) = (graph.node(term), graph.width(&term));
            let copy = match node {
                Node::Variable => plain.variable(width),
                Node::Apply(_, a, b) => (ties.get(&term).into_iter().flatten()).fold(
                    plain.variable(width),
                    |own, older| {
                        let [c, d] = parts(graph, *older).1;
                        let same = [(a, c), (b, d)].map(|(x, y)| {
                            if x == y {
                                plain.bool(true)
                            } else {
                                plain.eq(&copies[&x], &copies[&y])
                            }
                        });
                        plain.choose(&plain.all(same), &copies[older], &own)
                    },
                ),
                _ => node
                    .compute(&plain, width, |operand| &copies[&operand])
                    .expect("it has operands"),
            };
            copies.insert(term, copy);
        }
        let answer =
            solve_any(&plain, &goals.iter().map(|goal| copies[goal]).collect_vec(), budget)?;
        let Some(model) = answer.model else { return Ok(answer) };
        let values = plain.evaluate(&copies.values().copied().collect_vec(), &model);
        let value = |term: Term| values[&copies[&term]].clone();
        let (mut first, mut is_consistent) = (FxHashMap::<(u32, [Bits; 2]), Term>::default(), true);
        for &term in applied {
            let (function, arguments) = parts(graph, term);
            let older = *first.entry((function, arguments.map(value))).or_insert(term);
            if value(older) != value(term) {
                ties.entry(term).or_default().push(older);
                is_consistent = false;
            }
        }
        if is_consistent {
            let unknowns = cone
                .iter()
                .filter(|term| matches!(graph.node(**term), Node::Variable | Node::Apply(..)));
            return Ok(Answer::new(
                Some(unknowns.map(|term| (*term, value(*term))).collect()),
                answer.method,
            ));
        }
    }
}

/// The functions of a model: their values where it applies them, and elsewhere zero.
#[derive(Clone, Default)]
pub struct Tables(pub FxHashMap<u32, FxHashMap<[Bits; 2], Bits>>);

impl Tables {
    pub fn of(graph: &Graph, model: &Assignment) -> Self {
        let applied = model
            .keys()
            .copied()
            .filter(|term| matches!(graph.node(*term), Node::Apply(..)))
            .sorted()
            .collect_vec();
        let values = graph
            .evaluate(&applied.iter().flat_map(|term| parts(graph, *term).1).collect_vec(), model);
        let mut tables = Self::default();
        for term in applied {
            let (function, arguments) = parts(graph, term);
            tables
                .0
                .entry(function)
                .or_default()
                .insert(arguments.map(|argument| values[&argument].clone()), model[&term].clone());
        }
        tables
    }

    /// `root` with the functions filled in, and each variable as `replace` has it.
    pub fn fill_in(&self, graph: &Graph, root: Term, replace: impl Fn(Term) -> Term) -> Term {
        let mut copies: FxHashMap<Term, Term> = FxHashMap::default();
        for term in graph.cone(&[root]) {
            let (node, width) = (graph.node(term), graph.width(&term));
            let copy = match node {
                Node::Apply(function, a, b) => {
                    let rows = self.0.get(&function).into_iter().flatten().sorted();
                    rows.fold(graph.number(width, 0), |other, ([x, y], value)| {
                        let same = [(a, x), (b, y)].map(|(own, row)| {
                            graph.eq(&copies[&own], &graph.constant(row.clone()))
                        });
                        graph.choose(&graph.all(same), &graph.constant(value.clone()), &other)
                    })
                }
                _ => node
                    .compute(graph, width, |operand| &copies[&operand])
                    .unwrap_or_else(|| replace(term)),
            };
            copies.insert(term, copy);
        }
        copies[&root]
    }
}
