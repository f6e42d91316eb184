//! x86 vector intrinsics, each stated once for all its vector widths, after Intel's manual.
//! A lane of the result is poison if a lane that it is computed from is.

use pebble_bits::Domain;
use pebble_ir::{Op, X86};

use crate::{Lane, Scalar, semantics, vector};

type Combine<'a, Lane> = dyn Fn(&Lane, &Lane) -> Lane + 'a;

/// Many instructions work on each part of this many bits by itself.
const PART_BITS: usize = 128;
/// Castagnoli's, reflected.
const CHECKSUM_POLYNOMIAL: i64 = 0x82f6_3b78;

pub fn apply<D: Domain>(
    d: &D,
    which: X86,
    operands: &[Vec<Scalar<D::Word>>],
) -> Vec<Scalar<D::Word>> {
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
    let width = d.width(&a[0].bits);
    let number = |width: u32, value: i64| Scalar::defined(d, d.number(width, value));
    let each = |pair: &Combine<Scalar<D::Word>>| a.iter().zip(b).map(|(x, y)| pair(x, y)).collect();
    let select = |condition: &Scalar<D::Word>, x: &Scalar<D::Word>, y: &Scalar<D::Word>| {
        semantics::apply(d, Op::Select, [], &[condition, x, y], width)
    };
    let is_negative = |x: &Scalar<D::Word>| op(Op::Slt, x, &number(width, 0));
    let pick = |table: &[Scalar<D::Word>], index: &Scalar<D::Word>| {
        let table: Vec<_> = table.iter().cloned().map(Lane::from).collect();
        vector::extract(d, &table, &cast(Op::Trunc, index, table.len().ilog2())).scalar
    };
    let parts = || a.chunks(PART_BITS / width as usize).zip(b.chunks(PART_BITS / width as usize));
    // Unlike LLVM's shifts, these move all bits out.
    let shifted = |how: Op, x: &Scalar<D::Word>, amount: &Scalar<D::Word>| {
        let amount = op(Op::UMin, amount, &number(d.width(&amount.bits), width.into()));
        let bits =
            semantics::wrapped(d, how, &[&x.bits, &d.resize(&amount.bits, width, false)], width);
        Scalar { bits, poison: d.or(&x.poison, &amount.poison) }
    };
    match which {
        X86::MultiplyHigh(extend) => each(&|x, y| {
            let product = op(Op::Mul, &cast(extend, x, 32), &cast(extend, y, 32));
            cast(Op::Trunc, &op(Op::LShr, &product, &number(32, 16)), 16)
        }),
        X86::Average => each(&|x, y| {
            op(Op::Sub, &op(Op::Or, x, y), &op(Op::LShr, &op(Op::Xor, x, y), &number(width, 1)))
        }),
        X86::Sign => each(&|x, y| op(Op::Mul, x, &op(Op::SCmp, y, &number(width, 0)))),
        X86::Blend => a
            .iter()
            .zip(b)
            .zip(&operands[2])
            .map(|((x, y), mask)| select(&is_negative(mask), y, x))
            .collect(),
        X86::ShuffleBytes => {
            let byte = |table, index: &Scalar<D::Word>| {
                select(&is_negative(index), &number(8, 0), &pick(table, index))
            };
            parts()
                .flat_map(|(table, indices)| indices.iter().map(move |index| byte(table, index)))
                .collect()
        }
        X86::Horizontal(sum) => parts()
            .flat_map(|(x, y)| x.chunks(2).chain(y.chunks(2)))
            .map(|pair| op(sum, &pair[0], &pair[1]))
            .collect(),
        X86::Pack { is_signed } => {
            let [least, greatest] = if is_signed {
                [-1 << (width / 2 - 1), !(-1 << (width / 2 - 1))]
            } else {
                [0, !(-1 << (width / 2))]
            };
            let clamped =
                |x| op(Op::SMin, &op(Op::SMax, x, &number(width, least)), &number(width, greatest));
            parts()
                .flat_map(|(x, y)| x.iter().chain(y))
                .map(|x| cast(Op::Trunc, &clamped(x), width / 2))
                .collect()
        }
        X86::Shift(how) => {
            let amount = if b.len() == 1 {
                b[0].clone()
            } else {
                vector::regroup(d, b, 64, false).swap_remove(0)
            };
            a.iter().map(|x| shifted(how, x, &amount)).collect()
        }
        X86::ShiftEach(how) => each(&|x, y| shifted(how, x, y)),
        X86::CarrylessMultiply => {
            let half = |part: &[Scalar<D::Word>], bit: u32| {
                Scalar::choose(d, &d.extract(&operands[2][0].bits, bit, 1), &part[1], &part[0])
            };
            parts().flat_map(|(x, y)| carryless_product(d, &half(x, 0), &half(y, 4))).collect()
        }
        X86::Checksum => {
            let step = |sum: D::Word, bit: u32| {
                let is_odd = d.xor(&d.extract(&sum, 0, 1), &d.extract(&b[0].bits, bit, 1));
                d.xor(
                    &d.lshr(&sum, &d.number(32, 1)),
                    &d.and(&d.extend(&is_odd, 32, true), &d.number(32, CHECKSUM_POLYNOMIAL)),
                )
            };
            let sum = (0..d.width(&b[0].bits)).fold(d.extract(&a[0].bits, 0, 32), step);
            vec![Scalar {
                bits: d.extend(&sum, width, false),
                poison: d.or(&a[0].poison, &b[0].poison),
            }]
        }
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
        X86::Permute => b.iter().map(|index| pick(a, index)).collect(),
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

/// The low half, then the high one.
fn carryless_product<D: Domain>(
    d: &D,
    x: &Scalar<D::Word>,
    y: &Scalar<D::Word>,
) -> [Scalar<D::Word>; 2] {
    let add_row = |[low, high]: [D::Word; 2], bit: u32| {
        let row = d.and(&x.bits, &d.extend(&d.extract(&y.bits, bit, 1), 64, true));
        let [up, down] = [bit, 64 - bit].map(|amount| d.number(64, amount.into()));
        [d.xor(&low, &d.shl(&row, &up)), d.xor(&high, &d.lshr(&row, &down))]
    };
    (0..64)
        .fold([d.number(64, 0), d.number(64, 0)], add_row)
        .map(|bits| Scalar { bits, poison: d.or(&x.poison, &y.poison) })
}
