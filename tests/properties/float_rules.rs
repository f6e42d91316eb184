//! What rules know of floating point, and `extended` on random functions with it.

use std::fmt::Write;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use pebble_analysis::Classes;
use pebble_bits::{Domain, Graph};
use pebble_interp::{Scalar, float};
use pebble_ir::{Family, Flag, Flags, Format, Function, Op, Shape, Sort};
use pebble_refine::{Inputs, Verdict, check};
use pebble_solver::{Budget, solve};
use rayon::prelude::*;

use crate::support::{before_and_after_extended, scaled};

/// Whether some operands and choices give a result outside the classes that are claimed for those operands.
fn escapes(op: Op, flags: Flags, [from, to]: [Sort; 2], are_same: bool) -> bool {
    let g = Graph::default();
    let [x, y, condition] =
        [from.width(), from.width(), 1].map(|width| Scalar::defined(&g, g.variable(width)));
    let y = if are_same || op.arity() == 1 { x } else { y };
    let operands = if op == Op::FSelect {
        vec![&condition, &x, &y]
    } else {
        [&x, &y, &y][..op.arity()].to_vec()
    };
    let choices = (0..float::CHOICES).map(|_| g.variable(1)).collect_vec();
    let result =
        float::apply(&g, op, &|flag| g.bool(flags.contains(flag)), &choices, [from, to], &operands);
    let is_in = |classes: Classes, value: &Scalar<_>| match from.family() {
        Family::Float => classes.contain(&g, from, &value.bits),
        _ => g.bool(true),
    };
    let escapes =
        iproduct!(Classes::ALL.each(), Classes::ALL.each().collect_vec()).map(|(a, b)| {
            let claimed = Classes::of_operation(op, flags, [from, to], [a, b], are_same);
            g.and_not(&g.and(&is_in(a, &x), &is_in(b, &y)), &claimed.contain(&g, to, &result.bits))
        });
    let goal = g.and_not(&g.any(escapes), &result.poison);
    solve(&g, goal, &Budget::of_work(u64::MAX)).unwrap().model.is_some()
}

#[test]
fn the_solver_proves_the_classes_of_each_operation() {
    let [half, bfloat, single, double] =
        [Format::Half, Format::BFloat, Format::Single, Format::Double].map(Sort::float);
    let typings = |op: Op| match (op.shape(), op.families()[0]) {
        (_, Family::Integer) => [1, 15, 16, 17, 64].map(|width| [width.into(), half]).to_vec(),
        (Shape::Widen, _) => vec![[half, single], [bfloat, single], [single, double]],
        (Shape::Narrow, _) => vec![[single, half], [single, bfloat], [double, single]],
        _ => vec![[half; 2], [bfloat; 2]],
    };
    let ops = Op::ALL.iter().filter(|op| op.families()[1] == Family::Float && op.float().is_some());
    let all_flags = [Flags::new(), Flag::NoSignedZeros.into(), Flag::NoNans | Flag::NoInfs];
    let cases =
        ops.flat_map(|op| iproduct!([*op], all_flags, typings(*op), [false, *op == Op::FMul]));
    cases.dedup().collect_vec().into_par_iter().for_each(|(op, flags, sorts, are_same)| {
        assert!(!escapes(op, flags & op.flags(), sorts, are_same), "{op} {flags:?} {sorts:?}");
    });
}

/// It returns two of its values, so that an instruction inside a pattern may have another user.
fn random_function(seed: u64) -> String {
    const CONSTANTS: [&str; 9] =
        ["0.0", "-0.0", "1.0", "-1.0", "2.0", "0xH7C00", "0xHFC00", "0xH7E00", "0xH0001"];
    let (rng, mut text) = (&mut Rng::with_seed(seed), String::new());
    let mut values = ["%z", "%y", "%x"].map(str::to_owned).to_vec();
    for step in 0..4 {
        let mut operand = || match rng.u8(..8) {
            0..2 => rng.choice(CONSTANTS).unwrap().to_owned(),
            2..6 => values[values.len() - 1].clone(),
            _ => rng.choice(&values).unwrap().clone(),
        };
        let [a, b, c, d] = [0; 4].map(|_| operand());
        let mut flags =
            || ["nnan ", "ninf ", "nsz "].into_iter().filter(|_| rng.u8(..4) == 0).join("");
        let ([flags, others], new) = ([flags(), flags()], format!("%v{step}"));
        let pick = |rng: &mut Rng, words: &'static str| {
            rng.choice(words.split(' ').collect_vec()).unwrap()
        };
        let predicate = pick(rng, "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une");
        let line = match rng.u8(..8) {
            0..2 => format!("{new} = {} {flags}half {a}, {b}", pick(rng, "fadd fsub fmul fdiv")),
            2..4 => format!("{new} = fneg {flags}half {a}"),
            4 => format!(
                "{new} = call {flags}half @llvm.{}.f16(half {a})",
                pick(rng, "fabs fabs sqrt floor")
            ),
            5 => format!(
                "{new} = call {flags}half @llvm.{}.f16(half {a}, half {b})",
                pick(rng, "copysign minnum maximum")
            ),
            _ => format!(
                "%c{step} = fcmp {others}{predicate} half {a}, {b}\n  {new} = select {flags}i1 %c{step}, half {c}, half {d}"
            ),
        };
        writeln!(text, "  {line}").unwrap();
        values.push(new);
    }
    format!(
        "define [2 x half] @f{seed}(half noundef %x, half noundef %y, half noundef nofpclass(nan nzero) %z) {{\n{text}\
           %first = insertvalue [2 x half] poison, half %v3, 0\n\
           %both = insertvalue [2 x half] %first, half {}, 1\n  ret [2 x half] %both\n}}\n",
        rng.choice(&values).unwrap()
    )
}

#[test]
fn extended_refines_random_functions_of_halves() {
    let count = scaled(500);
    let [before, after] = before_and_after_extended(&(0..count).map(random_function).join(""));
    let changed =
        before.iter().zip_eq(&after).filter(|(source, target)| source != target).collect_vec();
    let is_proved = |(source, target): &&(&Function, &Function)| {
        let verdict = check(source, target, Inputs::Any, &Budget::of_work(100_000));
        assert!(!matches!(verdict, Verdict::Invalid(..)), "\n{source}{target}{verdict:?}");
        matches!(verdict, Verdict::Valid(_))
    };
    let proved = changed.par_iter().filter(is_proved).count() as u64;
    assert!(2 * proved > count, "{proved} of {} changed", changed.len());
}
