//! Several different models of a goal.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::{Assignment, Bits, Domain, Graph, Term};

use super::{search, solve};
use crate::Budget;

const TRIES_PER_MODEL: usize = 4;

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
        let is_known = |model| is_at(graph, &decisive, model);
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

/// Settings under which no input makes a fault true.
pub struct Faultless {
    pub models: Vec<Assignment>,
    /// Of the settings alone: there is no fault on the inputs that showed one elsewhere.
    pub passes_tests: Term,
}

/// Up to `count` different values of `settings` for which `premise` can hold, and `fault` cannot.
pub fn sample_faultless(
    graph: &Graph,
    [premise, fault]: [Term; 2],
    settings: &[Term],
    count: usize,
    budget: &Budget,
) -> Faultless {
    let (mut rng, mut order) = (Rng::with_seed(count as u64), settings.to_vec());
    let inputs =
        graph.variables(&[fault]).into_iter().filter(|own| !settings.contains(own)).collect_vec();
    let mut found = Faultless { models: Vec::new(), passes_tests: graph.bool(true) };
    // So many settings are drawn, and the solver finds the rest.
    let (mut drawn, mut is_new) = (settings.len(), premise);
    for _ in 0..TRIES_PER_MODEL * count {
        rng.shuffle(&mut order);
        let draw = |own: &Term| {
            let (width, is_amount) = (graph.width(own), rng.u8(..4) == 0);
            (
                *own,
                if is_amount {
                    Bits::new(width, rng.u32(..width).into())
                } else {
                    search::draws(&mut rng, width, 1)()
                },
            )
        };
        let mut model: Assignment = order[..drawn].iter().map(draw).collect();
        let goal = graph.pin(graph.and(&is_new, &found.passes_tests), &order[..drawn], &model);
        let Ok(answer) = solve(graph, goal, budget) else { break };
        let Some(rest) = answer.model else {
            let Some(fewer) = drawn.checked_sub(1) else { break };
            drawn = fewer;
            continue;
        };
        model.extend(order[drawn..].iter().map(|own| (*own, graph.value(*own, &rest))));
        drawn = settings.len().min(drawn + usize::from(drawn == 0 || rng.u8(..3) == 0));
        match solve(graph, graph.pin(fault, settings, &model), budget).map(|answer| answer.model) {
            Ok(Some(input)) => {
                found.passes_tests =
                    graph.and_not(&found.passes_tests, &graph.pin(fault, &inputs, &input))
            }
            Ok(None) => {
                is_new = graph.and_not(&is_new, &is_at(graph, settings, &model));
                found.models.push(model);
            }
            Err(_) => break,
        }
        if found.models.len() == count {
            break;
        }
    }
    found
}

fn is_at(graph: &Graph, variables: &[Term], model: &Assignment) -> Term {
    graph.all(variables.iter().map(|own| graph.eq(own, &graph.constant(graph.value(*own, model)))))
}
