//! x86 vector intrinsics, each stated once for all its vector widths, after Intel's manual.
//! A lane of the result is poison if a lane that it is computed from is.

use pebble_bits::Domain;
use pebble_ir::{Op, X86};

use super::{Value, vector};
use crate::{Scalar, semantics};

type Combine<'a, Lane> = dyn Fn(&Lane, &Lane) -> Lane + 'a;

pub fn apply<D: Domain>(d: &D, which: X86, operands: &[Value<D::Word>]) -> Value<D::Word> {
    let (a, b) = (&operands[0], &operands[1]);
    let op = |op: Op, x: &Scalar<D::Word>, y: &Scalar<D::Word>| {
        semantics::apply(d, op, [], &[x, y], d.width(&x.bits))
    };
    let cast = |op: Op, x: &Scalar<D::Word>, width: u32| semantics::apply(d, op, [], &[x], width);
    // Combines the lanes pairwise, then each group of results into one lane.
    let grouped = |group: usize, pair: &Combine<Scalar<D::Word>>, sum: Op| {
        let terms: Vec<_> = a.iter().zip(b).map(|(x, y)| pair(x, y)).collect();
        terms.chunks(group).map(|terms| vector::reduce(d, sum, terms)).collect()
    };
    match which {
        X86::SumOfAbsoluteDifferences => grouped(
            8,
            &|x, y| cast(Op::ZExt, &op(Op::Sub, &op(Op::UMax, x, y), &op(Op::UMin, x, y)), 64),
            Op::Add,
        ),
        X86::MultiplyAddBytes => grouped(
            2,
            &|x, y| op(Op::Mul, &cast(Op::ZExt, x, 16), &cast(Op::SExt, y, 16)),
            Op::SAddSat,
        ),
        X86::MultiplyAddWords => {
            grouped(2, &|x, y| op(Op::Mul, &cast(Op::SExt, x, 32), &cast(Op::SExt, y, 32)), Op::Add)
        }
        X86::Permute => b
            .iter()
            .map(|index| vector::extract(d, a, &cast(Op::Trunc, index, a.len().ilog2())))
            .collect(),
        X86::TernaryLogic => {
            let lanes = a.iter().zip(b).zip(&operands[2]);
            lanes.map(|((x, y), z)| ternary_logic(d, [x, y, z], &operands[3][0].bits)).collect()
        }
    }
}

/// Each column of bits, the first input highest, is an index into `table`.
fn ternary_logic<D: Domain>(
    d: &D,
    inputs: [&Scalar<D::Word>; 3],
    table: &D::Word,
) -> Scalar<D::Word> {
    let width = d.width(&inputs[0].bits);
    let mut rows: Vec<_> =
        (0..8).map(|row| d.extend(&d.extract(table, row, 1), width, true)).collect();
    for input in inputs.iter().rev() {
        rows = rows
            .chunks(2)
            .map(|pair| d.or(&d.and_not(&pair[0], &input.bits), &d.and(&pair[1], &input.bits)))
            .collect();
    }
    Scalar { bits: rows.remove(0), poison: d.any(inputs.map(|input| input.poison.clone())) }
}
