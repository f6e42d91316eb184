//! Several different models of a goal.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::{Assignment, Domain, Graph, Term};

use super::{search, solve};
use crate::Budget;

/// Up to `count` models of `goal`, with values for all of `variables`. Rare ones come from the solver.
pub fn sample_models(
    graph: &Graph,
    goal: Term,
    variables: &[Term],
    count: usize,
    budget: &Budget,
) -> Vec<Assignment> {
    let mut rng = Rng::with_seed(count as u64);
    let mut models = search::tested_models(graph, goal, variables, 4 * count, &mut rng, budget)
        .unwrap_or_default();
    models.truncate(count);
    let decisive = graph.variables(&[goal]);
    let mut is_new = goal;
    while models.len() < count.min(8) {
        let is_known =
            |model: &Assignment| {
                graph.all(decisive.iter().map(|variable| {
                    graph.eq(variable, &graph.constant(graph.value(*variable, model)))
                }))
            };
        is_new = graph.and_not(&is_new, &graph.any(models.iter().map(is_known)));
        let Some(mut model) = solve(graph, is_new, budget).ok().and_then(|answer| answer.model)
        else {
            break;
        };
        let others = variables.iter().filter(|variable| !decisive.contains(variable));
        model.extend(
            others
                .map(|variable| {
                    (*variable, search::draws(&mut rng, graph.width(variable), variables.len())())
                })
                .collect_vec(),
        );
        models.push(model);
    }
    models
}
