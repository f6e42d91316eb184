//! Finds shorter code, and turns it into rules.
//!
//! [`lab`] is the lab's exhaustive search on bytes, and [`superopt`] the one for real widths. [`mine`] runs
//! that on the expressions of a program, and [`generalize`] makes a rule of each find.

pub mod generalize;
pub mod lab;
pub mod mine;
pub mod superopt;

use pebble_interp::ir::{Function, Parameter};

/// The source's parameters, renamed where they would clash with an answer's `%t0`, `%t1`…
fn answer_parameters(source: &Function) -> impl Iterator<Item = Parameter> {
    let is_result_name =
        |name: &str| name.strip_prefix("%t").is_some_and(|rest| rest.parse::<u8>().is_ok());
    let clashes = source.parameters.iter().any(|parameter| is_result_name(&parameter.name));
    source.parameters.iter().enumerate().map(move |(index, parameter)| Parameter {
        name: if clashes { format!("%x{index}") } else { parameter.name.clone() },
        ..parameter.clone()
    })
}
