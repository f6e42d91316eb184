//! Solves for a program's constants: are there values such that, for all inputs, it refines the source?

use std::sync::atomic::Ordering::Relaxed;

use itertools::{Itertools, iproduct};
use pebble_bits::{Bits, Concrete, Domain, Graph, Term};
use pebble_interp::machine::evaluate;
use pebble_interp::{PoisonDividend, Scalar};
use pebble_ir::{Function, Operand, Parameter, Type};
use pebble_lab::search_space::answer_parameters;
use pebble_meter::Progress;
use pebble_refine::refuting_arguments;
use pebble_solver as solver;
use pebble_solver::{Budget, Exhausted};
use rayon::prelude::*;

use super::examples::Example;
use super::problem::Problem;
use super::program::{self, Input, Step};
use super::steps::steps_on;

const FIRST_EXAMPLES: usize = 8;

fn constants_of(function: &mut Function) -> impl Iterator<Item = &mut Operand> {
    function.data_operands_mut().filter(|operand| operand.as_integer().is_some())
}

/// `skeleton` with all its constants chosen anew. Each counterexample to one choice constrains the next.
pub fn fill(
    source: &Function,
    skeleton: &Function,
    examples: &[Example],
    budget: &Budget,
) -> Result<Option<Function>, Exhausted> {
    let g = &Graph::default();
    let (mut open, mut holes) = (skeleton.clone(), Vec::new());
    for operand in constants_of(&mut open) {
        holes.push(g.variable(skeleton.type_of(operand).width().unwrap_or(1)));
        *operand = Operand::Parameter(skeleton.parameters.len() + holes.len() - 1);
    }
    open.parameters.extend(holes.iter().map(|hole| Parameter::new("", Type::Int(g.width(hole)))));
    let result_on = |function: &Function, arguments: &[Scalar<Bits>]| {
        let given = arguments.iter().map(|argument| argument.map(|bits| g.constant(bits.clone())));
        let all = given.chain(holes.iter().map(|hole| Scalar::defined(g, *hole)));
        evaluate(g, function, all, PoisonDividend::default(), |width| g.variable(width)).result
    };
    let is_right_on = |arguments: &[Scalar<Bits>]| -> Term {
        result_on(source, arguments).allows(g, &result_on(&open, arguments))
    };
    let proper = |example: &Example| {
        example.arguments.iter().map(|bits| Scalar::defined(&Concrete, bits.clone())).collect_vec()
    };
    let mut demands =
        g.all(examples.iter().take(FIRST_EXAMPLES).map(|example| is_right_on(&proper(example))));
    while let Some(model) = solver::solve(g, demands, budget)?.model {
        let mut filled = skeleton.clone();
        constants_of(&mut filled)
            .zip(&holes)
            .for_each(|(operand, hole)| *operand = Operand::integer(g.value(*hole, &model)));
        let Some(arguments) = refuting_arguments(source, &filled, budget)? else {
            return Ok(Some(filled));
        };
        demands = g.and(&demands, &is_right_on(&arguments));
    }
    Ok(None)
}

/// The first program of `length`, at most two, that some constants make right.
pub fn of_length(
    problem: &Problem<'_>,
    length: usize,
    progress: &dyn Progress,
) -> Option<Function> {
    let source = problem.source;
    let (arguments, goal) = (
        source.parameters.iter().filter_map(|parameter| parameter.ty.width()).collect_vec(),
        source.result.width()?,
    );
    let openings = || {
        (0..arguments.len())
            .flat_map(|newest| steps_on(problem, &arguments, newest, &|_| vec![1], false))
    };
    let skeletons = match length {
        0 => {
            let results = arguments
                .iter()
                .positions(|width| *width == goal)
                .map(Operand::Parameter)
                .chain([Operand::integer(Bits::zero(goal))]);
            results
                .map(|result| {
                    Function::straight_line(
                        "@opt",
                        answer_parameters(source).collect(),
                        Vec::new(),
                        result,
                    )
                })
                .collect_vec()
        }
        1 => openings()
            .filter(|step| step.width == goal)
            .map(|step| program::function(source, &[step]))
            .collect(),
        _ => {
            let is_new = |first: &Step| {
                first.inputs.contains(&Input::Constant(1))
                    || arguments.iter().any(|width| *width > 64)
            };
            let after = |first: Step| {
                let seconds = steps_on(
                    problem,
                    &[&arguments[..], &[first.width]].concat(),
                    arguments.len(),
                    &|_| vec![1],
                    false,
                );
                iproduct!([first], seconds)
                    .filter(|(_, second)| second.width == goal)
                    .map(|(first, second)| program::function(source, &[first, second]))
            };
            openings().filter(is_new).flat_map(after).collect()
        }
    };
    progress.start(&format!("length {length}, solving for constants"), skeletons.len() as u64);
    let attempt = |skeleton: &Function| {
        problem.candidates.fetch_add(1, Relaxed);
        progress.advance(1);
        (!problem.options.is_late() && problem.is_plausible(skeleton))
            .then(|| problem.solve(skeleton))?
    };
    if length == 0 {
        skeletons.iter().find_map(attempt)
    } else {
        skeletons.par_iter().by_uniform_blocks(64).find_map_first(attempt)
    }
}
