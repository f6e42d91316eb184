//! Makes a model's values small, one variable at a time.

use itertools::Itertools;
use pebble_bits::{Assignment, Binary, Bits, Domain, Graph, Term};

use crate::Budget;

const MAX_WORK: u64 = 50 * Budget::WORK_PER_MILLISECOND;

/// A model of `goal`, for all values of `choices`, that is no larger than `model` in any variable.
pub fn shrink(
    graph: &Graph,
    goal: Term,
    choices: &[Term],
    mut model: Assignment,
    budget: &Budget,
) -> Assignment {
    let variables = graph
        .variables(&[goal])
        .into_iter()
        .filter(|variable| !choices.contains(variable))
        .collect_vec();
    // A function's values would have to move along with its arguments.
    if !crate::applications(graph, &[goal]).is_empty() {
        return model;
    }
    model.retain(|variable, _| variables.contains(variable));
    let size = graph.cone(&[goal]).len() as u64;
    budget.share(MAX_WORK, |budget| {
        let holds = |model: &Assignment| {
            let for_all_choices =
                || crate::refutes(graph, graph.not(&graph.pin(goal, &variables, model)), budget);
            budget.spend(size / 8).is_ok()
                && graph.value(goal, model).is_one()
                && (choices.is_empty() || for_all_choices())
        };
        // A second pass takes what later variables have made possible.
        for variable in variables.iter().chain(&variables) {
            while let Some(old) = model.get(variable).cloned() {
                // Variables that are equal often have to be, so they move together too.
                let equal = variables
                    .iter()
                    .filter(|other| model.get(other) == Some(&old))
                    .copied()
                    .collect_vec();
                let groups = [&equal[..], std::slice::from_ref(variable)].into_iter().dedup();
                let mut attempts = smaller_than(&old)
                    .cartesian_product(groups)
                    .take_while(|_| !budget.is_exhausted())
                    .map(|(smaller, group)| {
                        model
                            .clone()
                            .into_iter()
                            .chain(group.iter().map(|member| (*member, smaller.clone())))
                            .collect()
                    });
                let Some(better) = attempts.find(&holds) else { break };
                model = better;
            }
        }
    });
    model
}

/// Values nearer to zero, the boldest first.
fn smaller_than(value: &Bits) -> impl Iterator<Item = Bits> {
    let width = value.width();
    let size = |bits: &Bits| {
        (if bits.is_negative() { bits.neg() } else { bits.clone() }, bits.is_negative())
    };
    let small = [0, 1, -1, 2, -2, 3, 4].map(|small| Bits::signed(width, small));
    let halved =
        [width / 2, 1].map(|amount| value.binary(Binary::AShr, &Bits::new(width, amount.into())));
    // Keeping only the top bits leaves a round number, which reads better than a smaller ragged one.
    let rounded = (1..width.min(128))
        .rev()
        .map(move |low| value.binary(Binary::And, &Bits::power_of_two(width, low).neg()))
        .filter(|_| !value.is_negative());
    let flipped = (0..width.min(128))
        .rev()
        .map(move |bit| value.binary(Binary::Xor, &Bits::power_of_two(width, bit)));
    small
        .into_iter()
        .chain(halved)
        .chain(rounded)
        .chain(flipped)
        .filter(move |candidate| size(candidate) < size(value))
}
