//! The lab's tools against naive versions of themselves.

use fastrand::Rng;
use itertools::Itertools;
use pebble_ir::Op;
use pebble_lab::check as lab;
use pebble_lab::check::Verdict;

use crate::naive;
use crate::support::{mutant, random_function, single_ops};

pub fn lab_ops() -> Vec<Op> {
    single_ops().into_iter().filter(|op| !op.is_call()).chain([Op::Freeze; 3]).collect()
}

#[test]
fn the_checker_prints_what_a_naive_one_finds_first() {
    let (mut rng, ops) = (Rng::with_seed(6), lab_ops());
    let mut verdicts = Vec::new();
    for round in 0..3000 {
        let mut source =
            random_function(&mut rng, "@src", 1 + round % 3, round as usize % 2 + 1, 4, &ops);
        source.parameters[0].constraints.noundef = round % 5 == 0;
        let target = mutant(&mut rng, &source, &ops);
        if naive::freeze_widths(&source)
            .iter()
            .sum::<u32>()
            .max(naive::freeze_widths(&target).iter().sum())
            <= 7
        {
            let verdict = lab::check(&source, &target, &()).unwrap();
            assert_eq!(verdict, naive::check(&source, &target), "\n{source}{target}");
            verdicts.push(matches!(verdict, Verdict::Valid { .. }));
        }
    }
    assert_eq!(verdicts.iter().counts().values().filter(|count| **count > 300).count(), 2);
}

#[test]
fn the_superoptimizer_finds_the_lengths_of_a_naive_one() {
    let mut rng = Rng::with_seed(7);
    let ops = lab_ops()
        .into_iter()
        .filter(|op| *op != Op::Freeze)
        .chain(pebble_lab::superopt::OPERATIONS.repeat(4))
        .collect_vec();
    let mut lengths = Vec::new();
    for round in 0..100 {
        let (width, arity, max_length) =
            [(8, 1, 2), (4, 2, 2), (3, 1, 3), (2, 2, 3), (4, 1, 3)][round % 5];
        let source = random_function(&mut rng, "@src", width, arity, 4, &ops);
        let found = pebble_lab::superopt::superoptimize(&source, max_length, &()).unwrap().shortest;
        let length = found.as_ref().map(|answer| answer.instructions.len());
        assert_eq!(length, naive::shortest_length(&source, max_length), "\n{source}");
        lengths.push(length);
    }
    assert_eq!(lengths.iter().unique().count(), 5, "{:?}", lengths.iter().counts());
}

#[test]
fn the_superoptimizer_finds_a_program_of_four_that_is_known_to_exist() {
    let mut rng = Rng::with_seed(8);
    let mut needing_four = 0;
    for _ in 0..150 {
        let source = random_function(
            &mut rng,
            "@src",
            5,
            2,
            4,
            &[Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor],
        );
        let found = pebble_lab::superopt::superoptimize(&source, 4, &()).unwrap().shortest;
        needing_four += usize::from(
            found.unwrap_or_else(|| panic!("nothing found for\n{source}")).instructions.len() == 4,
        );
    }
    assert!(needing_four >= 5, "{needing_four}");
}
