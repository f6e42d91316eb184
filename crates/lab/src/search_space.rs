//! What both superoptimizers take from the source: constants to try, and the parameters of an answer.

use pebble_bits::{Binary, Bits, Concrete, Domain};
use pebble_ir::{Function, Operand, Parameter};

/// The source's constants at `width`. One of another width counts as the number that LLVM prints, and
/// `true` as one.
pub fn written_constants(source: &Function, width: u32) -> impl Iterator<Item = Bits> {
    let written = source.operands().filter_map(Operand::as_integer);
    written.map(move |constant| Concrete.resize(constant, width, constant.width() > 1))
}

/// A constant, and those that a rewrite is likely to turn it into.
pub fn with_neighbors(constant: Bits) -> [Bits; 5] {
    let one = Bits::new(constant.width(), 1);
    let [above, below] = [Binary::Add, Binary::Sub].map(|op| constant.binary(op, &one));
    [constant.clone(), above, below, constant.neg(), constant.not()]
}

/// The source's parameters, renamed where they would clash with an answer's `%t0`, `%t1`…
pub fn answer_parameters(source: &Function) -> impl Iterator<Item = Parameter> {
    let is_result_name =
        |name: &str| name.strip_prefix("%t").is_some_and(|rest| rest.parse::<u8>().is_ok());
    let clashes = source.parameters.iter().any(|parameter| is_result_name(&parameter.name));
    source.parameters.iter().enumerate().map(move |(index, parameter)| Parameter {
        name: if clashes { format!("%x{index}") } else { parameter.name.clone() },
        ..parameter.clone()
    })
}
