//! `pebble check`'s decisions against the definition of refinement, and against Z3.

use std::process::Command;

use fastrand::Rng;
use itertools::Itertools;
use pebble_interp::PoisonDividend;
use pebble_ir::Op;
use pebble_refine::{Inputs, Verdict, check, smt2};
use pebble_solver::Budget;

use crate::naive;
use crate::support::{ample, function, mutant, random_function, run, single_ops};

fn is_valid(verdict: Verdict) -> bool {
    match verdict {
        Verdict::Valid(_) => true,
        Verdict::Invalid(..) => false,
        undecided => panic!("{undecided:?}"),
    }
}

#[test]
fn verdicts_follow_the_definition_with_freezes_on_both_sides() {
    let (mut rng, ops) = (Rng::with_seed(9), [single_ops(), vec![Op::Freeze; 12]].concat());
    let mut verdicts = Vec::new();
    for round in 0..2500 {
        let source = random_function(&mut rng, "@src", 1 + round % 3, 2, 4, &ops);
        let target = mutant(&mut rng, &source, &ops);
        if [&source, &target]
            .iter()
            .all(|function| naive::freeze_widths(function).iter().sum::<u32>() <= 6)
        {
            let expected = naive::inputs(&source).all(|input| {
                let allowed = naive::outcomes(&source, &input, PoisonDividend::MayOverflow);
                naive::outcomes(&target, &input, PoisonDividend::MayOverflow)
                    .iter()
                    .all(|outcome| naive::allows(&allowed, outcome))
            });
            assert_eq!(
                is_valid(check(&source, &target, Inputs::NeverUndef, &ample())),
                expected,
                "\n{source}{target}"
            );
            verdicts.push(expected);
        }
    }
    assert_eq!(verdicts.iter().counts().values().filter(|count| **count > 400).count(), 2);
}

#[test]
fn z3_agrees_on_the_exported_queries() {
    let (mut rng, ops) = (Rng::with_seed(10), single_ops());
    let (mut scripts, mut expected) = (Vec::new(), Vec::new());
    for round in 0..500 {
        let source = random_function(&mut rng, "@src", [3, 4, 5, 6, 7][round % 5], 3, 4, &ops);
        let target = mutant(&mut rng, &source, &ops);
        // The text that LLVM reads back has to mean the same too.
        let (source, target) = (function(&source.to_string()), function(&target.to_string()));
        expected.push((
            if is_valid(check(&source, &target, Inputs::NeverUndef, &ample())) {
                "unsat"
            } else {
                "sat"
            },
            format!("{source}{target}"),
        ));
        let script = smt2(&source, &target, Inputs::NeverUndef, &ample()).unwrap();
        // Z3's default strategy can diverge on a quantifier over as few as four bits.
        let command = match script.contains("forall") {
            true => "(check-sat-using (then simplify bit-blast qsat))",
            false => "(check-sat)",
        };
        scripts.push(script.replace("(check-sat)", command));
    }
    let answers = run(
        Command::new(std::env::var("Z3").unwrap_or("z3".into())).arg("-in"),
        &scripts.join("(reset)\n"),
    );
    for (answer, (expected, pair)) in answers.lines().zip_eq(&expected) {
        assert_eq!(answer, *expected, "\n{pair}");
    }
    assert_eq!(
        expected.iter().counts_by(|case| case.0).values().filter(|count| **count > 100).count(),
        2
    );
}

#[test]
fn a_budget_of_work_ends_a_hard_proof() {
    let source = function(
        "define i1 @f(i64 %x, i64 %y) {\n%p = mul nuw i64 %x, %y\n%e = icmp eq i64 %p, 9223372036854775783\n%a = icmp ugt i64 %x, 1\n%b = icmp ugt i64 %y, 1\n%c = and i1 %a, %b\n%r = and i1 %c, %e\nret i1 %r\n}",
    );
    let target = function("define i1 @f(i64 %x, i64 %y) {\nret i1 false\n}");
    let verdict = check(&source, &target, Inputs::NeverUndef, &Budget::of_work(100_000));
    assert_eq!(verdict, Verdict::Unknown("the solver ran out of time or memory".to_owned()));
}
