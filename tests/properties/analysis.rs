//! The analyses' steps: proved by the solver at small widths, and tested on numbers at large ones.

use fastrand::Rng;
use itertools::Itertools;
use pebble_analysis::{Fact, Idiom, Interval, Known, transfer};
use pebble_bits::sample::random_value;
use pebble_bits::{Bits, Concrete, Domain, Graph, Narrow};
use pebble_interp::{Scalar, semantics};
use pebble_ir::{Flag, Flags, Op};
use rayon::prelude::*;

use crate::support::{ample, flag_sets, typings};

/// A value, and bounds that it may or may not be within.
type Bounded<W> = (W, Known<W>);

#[derive(Clone, Debug)]
enum Step {
    Transfer(Op, Flags, u32),
    Follows(Fact),
    Given(Op),
    Idiom(Idiom),
    Lattice,
}

fn steps(width: u32) -> Vec<(Step, Vec<u32>)> {
    let ops = Op::ON_INTEGERS.iter().copied().filter(|op| *op != Op::Freeze);
    let transfers = ops.clone().flat_map(|op| {
        (typings(op, width).into_iter().cartesian_product(flag_sets(op)))
            .map(move |((widths, result), flags)| (Step::Transfer(op, flags, result), widths))
    });
    let comparisons = ops.filter(|op| op.is_comparison());
    let facts = [
        Fact::NoCommonBits,
        Fact::Ones,
        Fact::SignBits,
        Fact::NonZero,
        Fact::PowerOfTwo,
        Fact::NonNegative,
        Fact::Negative,
    ];
    let others = (comparisons.clone().map(Fact::Holds).chain(facts).map(Step::Follows))
        .chain(comparisons.map(Step::Given))
        .chain([Idiom::LowestBit, Idiom::WithoutLowestBit, Idiom::Square].map(Step::Idiom))
        .chain([Step::Lattice]);
    transfers.chain(others.map(|step| (step, vec![width; 2]))).collect()
}

/// Each has to be true where the inputs are within their bounds.
fn claims<D: Domain>(d: &D, step: &Step, inputs: &[Bounded<D::Word>]) -> Vec<D::Word> {
    let ((x, a), (y, b)) = (&inputs[0], &inputs[inputs.len() - 1]);
    let within_if = |premise: D::Word, known: Known<D::Word>, value: &D::Word| {
        known.claims(d, value).map(|claim| d.implies(&premise, &claim)).to_vec()
    };
    match *step {
        Step::Transfer(op, flags, width) => {
            let scalars =
                inputs.iter().map(|(value, _)| Scalar::defined(d, value.clone())).collect_vec();
            let scalars = scalars.iter().collect_vec();
            let result = semantics::apply(
                d,
                op,
                flags.iter().map(|flag| (flag, d.bool(true))),
                &scalars,
                width,
            );
            let undefined = semantics::undefined_behavior(d, op, &scalars, Default::default());
            let has_value = d.not(&d.any(undefined.into_iter().chain([result.poison])));
            let known =
                transfer(d, op, flags, &inputs.iter().map(|(_, known)| known).collect_vec(), width);
            within_if(has_value, known, &result.bits)
        }
        Step::Follows(fact) => {
            vec![d.implies(&fact.follows(d, a, b), &fact.property(d, d.width(x).into(), &[x, y]))]
        }
        Step::Given(op) => within_if(semantics::wrapped(d, op, &[x, y], 1), a.given(d, op, b), x),
        Step::Idiom(idiom) => {
            let (has_value, value) = match idiom {
                Idiom::LowestBit => (d.bool(true), d.and(x, &d.neg(x))),
                Idiom::WithoutLowestBit => (d.bool(true), d.and(x, &d.add(x, &d.like(x, -1)))),
                Idiom::Square => (
                    d.not(&semantics::breaks(d, Op::Mul, Flag::Nsw, &[x, x], &d.mul(x, x))),
                    d.mul(x, x),
                ),
            };
            within_if(has_value, idiom.bounds(d, a), &value)
        }
        Step::Lattice => {
            let (start, end) = (&b.zeros, &b.unsigned.max);
            let is_in_range = d.or(&d.ult(&d.sub(x, start), &d.sub(end, start)), &d.eq(start, end));
            let always = [
                a.tightened(d),
                a.coarse(d),
                a.join(d, b),
                b.join(d, a),
                Known::exactly(d, x.clone()),
                Known::nothing(d, d.width(x)),
            ];
            let sometimes = [
                within_if(d.eq(x, y), a.meet(d, b), x),
                within_if(is_in_range, Known::in_range(d, start.clone(), end), x),
            ];
            always
                .into_iter()
                .map(|known| within_if(d.bool(true), known, x))
                .chain(sometimes)
                .concat()
        }
    }
}

#[test]
fn the_solver_proves_each_step_for_all_bounds_and_values() {
    let cases = [1, 2, 3, 4, 5, 16].into_iter().flat_map(steps);
    // Only a byte swap needs 16 bits.
    let cases = cases.filter(|(step, widths)| {
        widths[widths.len() - 1] < 16 || matches!(step, Step::Transfer(Op::Bswap, ..))
    });
    cases.collect_vec().par_iter().for_each(|(step, widths)| {
        let g = &Graph::default();
        let bounded = |width: &u32| {
            let [value, zeros, ones] = [(); 3].map(|()| g.variable(*width));
            let [unsigned, signed] =
                [(); 2].map(|()| Interval { min: g.variable(*width), max: g.variable(*width) });
            (value, Known { zeros, ones, unsigned, signed, is_sparse: g.variable(1) })
        };
        let inputs = widths.iter().map(bounded).collect_vec();
        let premise = g.all(inputs.iter().flat_map(|(value, known)| known.claims(g, value)));
        let goal = g.and_not(&premise, &g.all(claims(g, step, &inputs)));
        let model = pebble_solver::solve(g, goal, &ample()).unwrap().model;
        let shown = model.map(|model| {
            let all = inputs.iter().flat_map(|(value, known)| {
                [
                    *value,
                    known.zeros,
                    known.ones,
                    known.unsigned.min,
                    known.unsigned.max,
                    known.signed.min,
                    known.signed.max,
                    known.is_sparse,
                ]
            });
            all.map(|term| g.value(term, &model)).collect_vec()
        });
        assert_eq!(shown, None, "{step:?} at {widths:?}");
    });
}

/// The bounds of the first of `members`, from all of them.
fn bounded<D: Domain>(d: &D, members: &[Bits]) -> Bounded<D::Word> {
    let each = members.iter().map(|member| Known::exactly(d, d.constant(member.clone())));
    (d.constant(members[0].clone()), each.reduce(|a, b| a.join(d, &b)).unwrap().tightened(d))
}

#[test]
fn each_step_holds_on_numbers_of_real_widths() {
    fn holds<D: Domain>(d: &D, step: &Step, sets: &[Vec<Bits>]) -> bool {
        let inputs = sets.iter().map(|members| bounded(d, members)).collect_vec();
        d.is(&d.all(claims(d, step, &inputs)), true)
    }
    let mut rng = Rng::with_seed(12);
    for (step, widths) in [8, 31, 32, 64, 70].into_iter().flat_map(steps) {
        let is_narrow =
            widths.iter().all(|width| *width <= 64) && !matches!(step, Step::Transfer(.., 65..));
        for _ in 0..if is_narrow { 2000 } else { 100 } {
            let members = |width: &u32| {
                (0..rng.usize(1..4)).map(|_| random_value(&mut rng, *width)).collect()
            };
            let sets = widths.iter().map(members).collect_vec();
            let is_right = if is_narrow {
                holds(&Narrow, &step, &sets)
            } else {
                holds(&Concrete, &step, &sets)
            };
            assert!(is_right, "{step:?} on {sets:?}");
        }
    }
}

/// Bounds that said nothing would pass the other tests.
#[test]
fn constant_operands_give_a_constant_result() {
    let exact = [
        Op::Add,
        Op::Sub,
        Op::Mul,
        Op::UDiv,
        Op::Shl,
        Op::LShr,
        Op::AShr,
        Op::And,
        Op::Or,
        Op::Xor,
        Op::Ult,
        Op::SMax,
    ];
    for op in exact {
        let ([a, b], width) =
            ([100, 3].map(|value| Bits::new(8, value)), if op.is_comparison() { 1 } else { 8 });
        let expected = semantics::wrapped(&Concrete, op, &[&a, &b], width);
        let [a, b] = [a, b].map(|value| Known::exactly(&Concrete, value));
        let found = transfer(&Concrete, op, Flags::new(), &[&a, &b], width).tightened(&Concrete);
        assert_eq!((found.zeros, found.ones), (expected.not(), expected), "{op}");
    }
}
