//! The instructions that can come next in a program.

use itertools::{Itertools, iproduct};
use pebble_bits::low_mask;
use pebble_ir::{Op, Shape};

use super::problem::Problem;
use super::program::{Input, Step};

/// The steps that take the value `newest` and otherwise only earlier values and constants from `pool`.
/// With `is_frugal` it leaves out those that do nothing, or the same as another one.
pub fn steps_on(
    problem: &Problem<'_>,
    widths: &[u32],
    newest: usize,
    pool: &dyn Fn(u32) -> Vec<u64>,
    is_frugal: bool,
) -> Vec<Step> {
    let (own, width) = (Input::Value(newest), widths[newest]);
    let of_width = |width: u32| {
        (0..=newest)
            .filter(move |value| widths[*value] == width)
            .map(Input::Value)
            .chain(pool(width).into_iter().map(Input::Constant))
    };
    let others = of_width(width).collect_vec();
    let reachable = || problem.widths.iter().copied().filter(|width| *width <= 64 || !is_frugal);
    let mut steps = Vec::new();
    for &op in &problem.operations {
        match op.shape() {
            Shape::Widen | Shape::Narrow => steps.extend(
                reachable()
                    .filter(|to| op.accepts(width, *to))
                    .map(|to| Step::new(op, &[own], width, to)),
            ),
            Shape::Select => {
                let conditions = (0..=newest).filter(|value| widths[*value] == 1).map(Input::Value);
                for (condition, width) in iproduct!(conditions, reachable()) {
                    let arms =
                        iproduct!(of_width(width).collect_vec(), of_width(width).collect_vec())
                            .filter(|(then, other)| then != other || !is_frugal);
                    steps.extend(
                        arms.map(|(then, other)| {
                            Step::new(op, &[condition, then, other], width, width)
                        })
                        .filter(|step| step.uses(newest)),
                    );
                }
            }
            // On one bit, the rest are these in other words.
            _ if width == 1
                && !matches!(op, Op::And | Op::Or | Op::Xor | Op::Eq | Op::Ult | Op::Ule) => {}
            Shape::Uniform(1) => steps.push(Step::new(op, &[own], width, width)),
            _ => {
                let orders = others.iter().flat_map(|other| {
                    [[own, *other], [*other, own]]
                        .into_iter()
                        .take(if op.swapped() == Some(op) || *other == own { 1 } else { 2 })
                });
                let useful = orders.filter(|inputs| {
                    !(is_redundant(op, *inputs) || is_frugal && is_idle(op, *inputs, width))
                });
                steps.extend(useful.map(|inputs| {
                    Step::new(op, &inputs, width, if op.is_comparison() { 1 } else { width })
                }));
            }
        }
    }
    steps
}

/// Whether another step does the same, whatever the constant.
fn is_redundant(op: Op, inputs: [Input; 2]) -> bool {
    match inputs {
        [a, b] if a == b => !matches!(op, Op::Mul | Op::Shl | Op::LShr | Op::AShr),
        [_, Input::Constant(_)] => matches!(op, Op::Sub | Op::Ule | Op::Sle),
        [Input::Constant(_), _] => matches!(op, Op::Ule | Op::Sle),
        _ => false,
    }
}

/// Whether, with this constant, the step gives its operand, a constant, or poison.
fn is_idle(op: Op, inputs: [Input; 2], width: u32) -> bool {
    match (op, inputs) {
        (Op::Shl | Op::LShr | Op::AShr, [_, Input::Constant(amount)]) => {
            amount == 0 || amount >= width.into()
        }
        (Op::Shl | Op::LShr | Op::AShr, [Input::Constant(0), _])
        | (Op::Add | Op::Xor | Op::Ult, [_, Input::Constant(0)]) => true,
        (Op::Mul, [_, Input::Constant(factor)]) => factor <= 1,
        (Op::And | Op::Or | Op::UMin | Op::UMax, [_, Input::Constant(constant)]) => {
            constant == 0 || constant == low_mask(width)
        }
        _ => false,
    }
}
