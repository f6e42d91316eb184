//! The solver's parts against plain enumeration. A wrong simplification would be a false proof.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::lanes::{Odometer, Program};
use pebble_bits::sample::random_value;
use pebble_bits::{Assignment, Binary, Bits, Count, Domain, Graph, Term};
use pebble_interp::{Scalar, semantics};
use pebble_ir::Op;
use pebble_solver as solver;
use pebble_solver::{Precision, Sat, Simplifier};

use crate::support::{ample, operand_sets, typings};

pub fn is_satisfiable(graph: &Graph, goal: Term) -> bool {
    let program = Program::compile(graph, &graph.variables(&[goal]), &[goal]).unwrap();
    let mut odometer = Odometer::new(&program, 0);
    odometer.find(0..odometer.size, Some).is_some()
}

fn by_plain_sat(graph: &Graph, goal: Term) -> Option<Assignment> {
    Sat::new(graph, goal, Precision::Exact, &ample()).unwrap().solve(&ample()).unwrap()
}

/// Grows terms over three variables, from a small pool so that rules on repeated operands apply.
pub fn random_terms(rng: &mut Rng, g: &Graph, width: u32, count: usize) -> Vec<Term> {
    let mut terms = (0..3).map(|_| g.variable(width)).collect_vec();
    let favorite = Binary::ALL[rng.usize(..Binary::ALL.len())];
    for _ in 0..count {
        let pick = |rng: &mut Rng, width: u32| {
            let recent = terms
                .iter()
                .rev()
                .filter(|term| g.width(term) == width)
                .take(rng.usize(1..6))
                .collect_vec();
            rng.choice(recent)
                .filter(|_| rng.u8(..4) > 0)
                .copied()
                .unwrap_or_else(|| g.constant(random_value(rng, width)))
        };
        let a = terms[terms.len() - 1 - rng.usize(..terms.len().min(4))];
        let own = g.width(&a);
        let (b, low) = (pick(rng, own), rng.u32(..own));
        let next = match rng.u8(..16) {
            0 => g.not(&a),
            1 => g.choose(&pick(rng, 1), &a, &b),
            2 => g.choose(
                &pick(rng, 1),
                &g.constant(random_value(rng, own)),
                &g.constant(random_value(rng, own)),
            ),
            3 => g.extract(&a, low, rng.u32(1..=own - low)),
            4 | 5 => g.resize(&a, width + 2 * rng.u32(..2), rng.bool()),
            6 if low > 0 => g.concat(&g.extract(&a, low, own - low), &g.extract(&b, 0, low)),
            7 => g.count(
                [Count::Ones, Count::LeadingZeros, Count::TrailingZeros][rng.usize(..3)],
                &a,
            ),
            8 | 9 => g.binary(favorite, &a, &b),
            10 | 11 => g.binary(
                [Binary::Add, Binary::Sub, Binary::Mul, Binary::Shl][rng.usize(..4)],
                &b,
                &a,
            ),
            _ => g.binary(Binary::ALL[rng.usize(..Binary::ALL.len())], &a, &b),
        };
        terms.push(next);
    }
    terms
}

#[test]
fn simplification_keeps_every_value() {
    let mut rng = Rng::with_seed(4);
    let mut changed = 0;
    for round in 0..40_000 {
        let (plain, simplifier) = (Graph::default(), Simplifier::default());
        let width = [1, 2, 3, 3, 4, 4, 8, 70][round % 8];
        let terms = random_terms(&mut rng, &plain, width, 14);
        let simple = plain.translate(&simplifier, &terms, Default::default(), |variable| {
            simplifier.graph.variable(plain.width(&variable))
        });
        let simple_terms = terms.iter().map(|term| simple[term]).collect_vec();
        changed +=
            usize::from(simple_terms.iter().unique().count() < terms.iter().unique().count());
        for _ in 0..12 {
            let inputs: Assignment = terms[..3]
                .iter()
                .map(|variable| (*variable, random_value(&mut rng, width)))
                .collect();
            let renamed =
                inputs.iter().map(|(variable, value)| (simple[variable], value.clone())).collect();
            let (expected, found) = (
                plain.evaluate(&terms, &inputs),
                simplifier.graph.evaluate(&simple_terms, &renamed),
            );
            for term in &terms {
                assert_eq!(
                    expected[term],
                    found[&simple[term]],
                    "round {round}: {:?} on {inputs:?}",
                    plain.node(*term)
                );
            }
        }
    }
    assert!(changed > 10_000, "the simplifier was hardly exercised: {changed}");
}

#[test]
fn rules_on_a_constant_hold_for_every_constant() {
    for (op, width) in itertools::iproduct!(Binary::ALL, 1..=5) {
        for (inner, outer) in itertools::iproduct!(0..1 << width, 0..1 << width) {
            let d = Simplifier::default();
            let (g, x) = (&d.graph, d.graph.variable(width));
            let [inner, outer] = [inner, outer].map(|value| g.constant(Bits::new(width, value)));
            let (plain, simple) = if op.is_test() {
                (x, x)
            } else {
                (g.binary(op, &x, &inner), d.binary(op, &x, &inner))
            };
            assert!(
                !is_satisfiable(
                    g,
                    g.ne(&g.binary(op, &plain, &outer), &d.binary(op, &simple, &outer))
                ),
                "{op:?} {:?} {:?}",
                g.node(inner),
                g.node(outer)
            );
        }
    }
}

#[test]
fn every_lemma_holds_for_all_inputs() {
    for width in 1..=4 {
        let d = Simplifier::default();
        let [a, b, x, y] = [0; 4].map(|_| d.graph.variable(width));
        let scaled = |amount: i64| d.shl(&a, &d.like(&a, amount));
        let general = [
            d.udiv(&a, &b),
            d.urem(&x, &y),
            d.mul(&a, &b),
            d.extend(&d.binary(Binary::SMulOverflow, &x, &y), width, false),
        ];
        let crossed = [
            d.udiv(&a, &b),
            d.mul(&x, &y),
            d.udiv(&scaled(2), &scaled(1)),
            d.mul(&y, &d.like(&y, 3)),
        ];
        for terms in [general, crossed] {
            let lemmas = solver::lemmas(&d, d.all(terms.map(|term| d.graph.ult(&term, &x))));
            assert!(width < 3 || lemmas.len() > 20);
            for (index, lemma) in lemmas.iter().enumerate() {
                assert!(
                    !is_satisfiable(&d.graph, d.graph.not(lemma)),
                    "lemma {index} at width {width}"
                );
            }
        }
    }
}

#[test]
fn every_lemma_on_offsets_holds_for_all_inputs() {
    let g = Graph::default();
    let [x, y] = [0; 2].map(|_| g.variable(24));
    let sums = itertools::iproduct!([x, y], [-9, 0, 4, 16])
        .map(|(base, c)| g.add(&base, &g.like(&base, c)));
    let terms = sums.chain([0, 12, -5, -1].map(|limit| g.like(&x, limit))).collect_vec();
    let goal = terms
        .iter()
        .cartesian_product(&terms)
        .fold(g.bool(false), |all, (a, b)| g.xor(&all, &g.ult(a, b)));
    let lemmas = solver::offset_lemmas(&g, goal);
    assert!(lemmas.len() > 100, "{}", lemmas.len());
    for (index, lemma) in lemmas.iter().enumerate() {
        assert_eq!(by_plain_sat(&g, g.not(lemma)), None, "lemma {index}");
    }
}

/// For sampled operands, SAT must find the interpreter's result and poison, and no other.
#[test]
fn the_circuit_of_every_operation_computes_it() {
    for (&op, width) in itertools::iproduct!(Op::ON_INTEGERS, [1, 2, 3, 4, 5, 16]) {
        for (widths, result) in typings(op, width) {
            let g = Graph::default();
            let inputs = widths.iter().map(|width| g.variable(*width)).collect_vec();
            let scalars = inputs.iter().map(|bits| Scalar::defined(&g, *bits)).collect_vec();
            let applied = semantics::apply(
                &g,
                op,
                op.flags().iter().map(|flag| (flag, g.bool(true))),
                &scalars.iter().collect_vec(),
                result,
            );
            let output = g.concat(&applied.poison, &applied.bits);
            let is_wrong_on = |operands: Vec<Bits>| {
                let expected =
                    g.value(output, &inputs.iter().copied().zip(operands.clone()).collect());
                let given = inputs
                    .iter()
                    .zip(operands)
                    .map(|(input, value)| g.eq(input, &g.constant(value)));
                g.and(&g.all(given), &g.ne(&output, &g.constant(expected)))
            };
            let goal = g.any(
                operand_sets(&widths)
                    .into_iter()
                    .step_by(if op.arity() == 3 { 7 } else { 1 })
                    .map(is_wrong_on),
            );
            assert_eq!(by_plain_sat(&g, goal), None, "{op} at width {width}");
        }
    }
}

/// Three more variables make each goal too large to enumerate and too unlikely to hit by testing.
#[test]
fn the_solver_and_plain_sat_agree_with_enumeration() {
    let mut rng = Rng::with_seed(5);
    let mut satisfiable = 0;
    for round in 0..3000 {
        let g = Graph::default();
        let terms = random_terms(&mut rng, &g, 2 + round % 4, 12);
        let mut atom = || {
            let a = terms[rng.usize(3..terms.len())];
            let b = *rng
                .choice(terms.iter().filter(|other| g.width(other) == g.width(&a)).collect_vec())
                .unwrap();
            let test = if g.width(&a) == 1 {
                a
            } else {
                g.binary([Binary::Eq, Binary::Ult][rng.usize(..2)], &a, &b)
            };
            g.xor(&test, &g.bool(rng.bool()))
        };
        let goal = g.all([atom(), atom(), g.or(&atom(), &atom())]);
        let expected = is_satisfiable(&g, goal);
        satisfiable += usize::from(expected);
        let [p, q, r] = [0; 3].map(|_| g.variable(32));
        let disguised = g.and(&goal, &g.eq(&g.xor(&g.add(&p, &q), &r), &g.like(&p, 0x1234_5677)));
        for model in
            [by_plain_sat(&g, disguised), solver::solve(&g, disguised, &ample()).unwrap().model]
        {
            assert_eq!(model.is_some(), expected, "round {round}");
            assert!(model.is_none_or(|model| g.value(disguised, &model).is_one()), "round {round}");
        }
    }
    assert!((500..2500).contains(&satisfiable), "{satisfiable}");
}
