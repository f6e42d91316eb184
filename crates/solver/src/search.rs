//! Looks for a model by evaluation: on every input, or on edge and random ones.

use fastrand::Rng;
use pebble_bits::lanes::{Batch, Odometer, Program};
use pebble_bits::sample::{edge_values, random_value};
use pebble_bits::{Assignment, Bits, Domain, Graph, Term};
use pebble_meter::phases::Phase;

use super::Answer;
use crate::{Budget, Exhausted, Method};

/// Of [`Program::cost`], in a unit of work.
const COST_PER_WORK: u64 = 25_000;
const MAX_BATCH_BYTES: usize = 64 << 20;
const TESTS: usize = 256;
/// Without lanes a test is a hundred times dearer.
const WIDE_TESTS: usize = 12;

fn compile(graph: &Graph, variables: &[Term], goal: Term) -> Option<Program> {
    Program::compile(graph, variables, &[goal]).filter(|program| program.bytes() <= MAX_BATCH_BYTES)
}

fn assignment(
    graph: &Graph,
    variables: &[Term],
    values: impl IntoIterator<Item = u64>,
) -> Assignment {
    variables
        .iter()
        .zip(values)
        .map(|(variable, value)| (*variable, Bits::new(graph.width(variable), value)))
        .collect()
}

/// Enumerates if that is at most `affordable` work, and otherwise tests.
pub fn quickly(
    graph: &Graph,
    goal: Term,
    affordable: u64,
    budget: &Budget,
) -> Result<Option<Answer>, Exhausted> {
    if let Some(truth) = graph.known(&goal) {
        return Ok(Some(Answer::new(
            truth.is_one().then(Assignment::default),
            Method::Simplification,
        )));
    }
    match exhaustively(graph, goal, affordable, budget)? {
        Some(answer) => Ok(Some(answer)),
        None => Ok(Phase::Testing
            .measure(|| test(graph, goal, budget))?
            .map(|model| Answer::new(Some(model), Method::Testing))),
    }
}

/// `None` if it would take more than `affordable` work.
pub fn exhaustively(
    graph: &Graph,
    goal: Term,
    affordable: u64,
    budget: &Budget,
) -> Result<Option<Answer>, Exhausted> {
    let variables = graph.variables(&[goal]);
    let bits: u32 = variables.iter().map(|variable| graph.width(variable)).sum();
    let program = (bits <= 40).then(|| compile(graph, &variables, goal)).flatten();
    let is_affordable = |program: &Program| {
        program.cost().saturating_mul(1 << bits) / COST_PER_WORK
            <= affordable.min(budget.work_left())
    };
    let Some(program) = program.filter(is_affordable) else { return Ok(None) };
    Phase::Enumerating.measure(|| {
        let mut odometer = Odometer::new(&program, 0);
        let chunk = odometer.size.min(odometer.lanes as u64 * 64);
        for start in (0..odometer.size).step_by(chunk as usize) {
            budget.spend(program.cost() * chunk / COST_PER_WORK)?;
            if let Some(values) = odometer.find(start..start + chunk, Some) {
                return Ok(Some(Answer::new(
                    Some(assignment(graph, &variables, values)),
                    Method::Enumeration,
                )));
            }
        }
        Ok(Some(Answer::new(None, Method::Enumeration)))
    })
}

fn test(graph: &Graph, goal: Term, budget: &Budget) -> Result<Option<Assignment>, Exhausted> {
    Ok(tested_models(graph, goal, &graph.variables(&[goal]), 1, &mut Rng::with_seed(13), budget)?
        .pop())
}

/// Tests a batch of values of `variables` for every few models `wanted`, and gives at most that many.
pub fn tested_models(
    graph: &Graph,
    goal: Term,
    variables: &[Term],
    wanted: usize,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<Vec<Assignment>, Exhausted> {
    let mut models = Vec::new();
    let Some(program) = compile(graph, variables, goal) else {
        for _ in 0..WIDE_TESTS {
            let model = variables
                .iter()
                .map(|variable| (*variable, draws(rng, graph.width(variable), variables.len())()))
                .collect();
            let values = graph.evaluate(&[goal], &model);
            budget.spend(values.len() as u64 / 8)?;
            models.extend((values[&goal].is_one() && models.len() < wanted).then_some(model));
        }
        return Ok(models);
    };
    let mut batch = Batch::new(&program);
    for _ in 0..wanted.div_ceil(TESTS / 8) {
        for (input, width) in program.input_widths().iter().enumerate() {
            let mut draw = draws(rng, *width, variables.len());
            batch.fill(input, |lane| if lane < TESTS { draw().low_word() } else { 0 });
        }
        batch.run(TESTS);
        budget.spend(variables.len() as u64 * 4 + program.cost() * TESTS as u64 / COST_PER_WORK)?;
        let model = |lane| {
            assignment(graph, variables, (0..variables.len()).map(|input| batch.input(input, lane)))
        };
        models.extend(batch.nonzero_lanes(0, TESTS).map(model).take(wanted - models.len()));
    }
    Ok(models)
}

/// Most variables of one bit say that an input is poison, which hides the rest, so they are mostly zero.
pub fn draws(rng: &mut Rng, width: u32, variables: usize) -> impl FnMut() -> Bits {
    let edges = edge_values(width);
    move || match width {
        1 => Bits::bool(rng.usize(..variables.max(4)) == 0),
        _ if rng.u8(..3) == 0 => edges[rng.usize(..edges.len())].clone(),
        _ => random_value(rng, width),
    }
}
