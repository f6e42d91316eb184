//! SIMD lanes against the scalar interpreter. Every vector width runs in portable code too, so a
//! machine without AVX-512 still tests its 64-byte loops.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::lanes::{Batch, Program, Vectors};
use pebble_bits::sample::random_value;
use pebble_bits::{Binary, Bits, Count, Domain, Graph, Term};
use pebble_interp::{Scalar, semantics};
use pebble_ir::Op;

use crate::support::{operand_sets, typings};

fn assert_lanes_agree(graph: &Graph, inputs: &[Term], outputs: &[Term], cases: &[Vec<Bits>]) {
    let Some(program) = Program::compile(graph, inputs, outputs) else {
        return assert!(graph.cone(outputs).iter().any(|term| graph.width(term) > 64));
    };
    for cases in cases.chunks(program.lanes()) {
        let expected = cases
            .iter()
            .map(|case| {
                graph.evaluate(outputs, &inputs.iter().copied().zip(case.clone()).collect())
            })
            .collect_vec();
        for vectors in Vectors::all() {
            let mut batch = Batch::with_vectors(&program, vectors);
            (0..inputs.len()).for_each(|input| {
                batch.fill(input, |lane| cases[lane % cases.len()][input].low_word())
            });
            batch.run(cases.len());
            for (lane, (output, term)) in
                itertools::iproduct!(0..cases.len(), outputs.iter().enumerate())
            {
                assert_eq!(
                    batch.output(output, lane),
                    expected[lane][term].low_word(),
                    "{vectors:?} {:?} on {:?}",
                    graph.node(*term),
                    cases[lane]
                );
            }
        }
    }
}

const WIDTHS: [u32; 14] = [1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 32, 33, 63, 64];

#[test]
fn every_operation_with_its_poison_and_undefined_behavior() {
    for (&op, width) in itertools::iproduct!(Op::ON_INTEGERS, WIDTHS) {
        for (widths, result) in typings(op, width) {
            let g = Graph::default();
            let inputs = widths.iter().map(|width| g.variable(*width)).collect_vec();
            let scalars = inputs.iter().map(|bits| Scalar::defined(&g, *bits)).collect_vec();
            let scalars = scalars.iter().collect_vec();
            let mut outputs = vec![semantics::apply(&g, op, [], &scalars, result).bits];
            outputs.extend(op.flags().iter().map(|flag| {
                semantics::apply(&g, op, [(flag, g.bool(true))], &scalars, result).poison
            }));
            outputs.extend(semantics::undefined_behavior(&g, op, &scalars, Default::default()));
            assert_lanes_agree(&g, &inputs, &outputs, &operand_sets(&widths));
        }
    }
}

/// Lanes are as wide as the widest term, so each narrow width is tried in each wider lane too.
#[test]
fn every_primitive_in_every_lane_type() {
    let mut rng = Rng::with_seed(3);
    for (width, lane) in
        itertools::iproduct!(WIDTHS, [8, 16, 32, 64]).filter(|(width, lane)| width <= lane)
    {
        let g = Graph::default();
        let inputs = [g.variable(width), g.variable(width)];
        let amounts =
            [inputs[1], g.like(&inputs[0], i64::from(width) - 1), g.like(&inputs[0], width.into())];
        let mut outputs = itertools::iproduct!(Binary::ALL, amounts)
            .map(|(op, b)| g.binary(op, &inputs[0], &b))
            .collect_vec();
        outputs.extend(
            [Count::Ones, Count::LeadingZeros, Count::TrailingZeros]
                .map(|what| g.count(what, &inputs[0])),
        );
        outputs.push(g.extend(&inputs[0], lane, true));
        let cases = (0..600)
            .map(|_| vec![random_value(&mut rng, width), random_value(&mut rng, width)])
            .collect_vec();
        assert_lanes_agree(&g, &inputs, &outputs, &cases);
    }
}
