//! The proofs for all widths and over the integers, against enumeration and against proofs at single widths.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use pebble_bits::{Binary, Count, Domain, Graph, Term, Terms};
use pebble_prove::check::prove_everywhere;
use pebble_prove::proof::{self, Widths};
use pebble_solver::{AnyWidths, Budget, Width, count_lemmas, refutes_over_integers};
use pebble_synth::proposal::parsed;
use rayon::prelude::*;

use crate::rules::planted_slips;
use crate::simplifier::is_satisfiable;
use crate::support::scaled;

const COUNTS: [Count; 3] = [Count::Ones, Count::LeadingZeros, Count::TrailingZeros];

fn brief() -> Budget {
    Budget::of_work(20 * Budget::WORK_PER_MILLISECOND)
}

/// Tests on two narrow variables and a wide one. A seed gives the same ones at all widths.
fn random_tests(d: &impl Terms, seed: u64, widths: [u32; 2]) -> Vec<Term> {
    let mut rng = Rng::with_seed(seed);
    let mut words =
        [vec![d.variable(widths[0]), d.variable(widths[0])], vec![d.variable(widths[1])]];
    let [tests, others] = [true, false]
        .map(|is_test| Binary::ALL.into_iter().filter(|op| op.is_test() == is_test).collect_vec());
    let favorites = [0; 3].map(|_| others[rng.usize(..others.len())]);
    let (mut found, has_casts) = (Vec::new(), rng.u8(..3) == 0);
    for turn in 0..24 {
        let side = usize::from(has_casts && rng.bool());
        let [a, b] = [0; 2].map(|_| match rng.u8(..16) {
            0 | 1 => d.number(widths[side], rng.i64(-2..=3)),
            2 => d.width_number(widths[side], widths[rng.usize(..2)]).0,
            3 => d.signed_min(widths[side]),
            _ => words[side][rng.usize(..words[side].len())],
        });
        if turn >= 6 {
            let test = d.binary(tests[rng.usize(..tests.len())], &a, &b);
            found.push(if rng.bool() { test } else { d.not(&test) });
            continue;
        }
        let word = match rng.u8(..12) {
            0 => d.count(COUNTS[rng.usize(..3)], &a),
            1 => d.choose(&d.is_negative(&b), &a, &d.neg(&a)),
            2..=5 if has_casts => {
                d.resize(&words[1 - side][words[1 - side].len() - 1], widths[side], rng.bool())
            }
            _ => d.binary(favorites[rng.usize(..3)], &a, &b),
        };
        words[side].push(word);
    }
    found
}

/// Each goal is as narrow as its tests can make it, so that a prover that loses a case loses all models.
#[test]
fn a_goal_with_a_model_is_never_refuted() {
    let judge = |seed: u64| {
        let widths = [[2, 3], [3, 4], [4, 5], [2, 5], [3, 6], [5, 6]][seed as usize % 6];
        let order =
            [(1, false), (2, true), (3, true)].map(|(bits, is_open)| Width { bits, is_open });
        let (plain, open) = (Graph::default(), AnyWidths::new(order.into()));
        let (mut goals, mut refuted) = ([plain.bool(true), open.bool(true)], [0; 2]);
        let refutes = |[fixed, any]: [Term; 2]| {
            [refutes_over_integers(&plain, fixed, &brief()), open.refutes(any, &brief())]
        };
        let tests =
            random_tests(&plain, seed, widths).into_iter().zip(random_tests(&open, seed, [2, 3]));
        for (turn, (fixed, any)) in tests.enumerate().take(4 + seed as usize % 14) {
            let narrower = [plain.and(&goals[0], &fixed), open.and(&goals[1], &any)];
            if is_satisfiable(&plain, narrower[0]) {
                goals = narrower;
            } else if turn == 3 {
                refuted = refutes(narrower).map(usize::from);
            }
        }
        assert_eq!(refutes(goals), [false; 2], "seed {seed}");
        refuted
    };
    let count = scaled(3000);
    let refuted =
        (0..count).into_par_iter().map(judge).reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    assert!(
        refuted.iter().all(|own| *own as u64 > count / 10),
        "the provers were hardly exercised: {refuted:?}"
    );
}

#[test]
fn every_lemma_on_a_count_holds_for_all_inputs() {
    for (what, width) in iproduct!([Count::LeadingZeros, Count::TrailingZeros], 2..=12) {
        let g = Graph::default();
        let [lemma] =
            count_lemmas(&g, &[g.count(what, &g.variable(width))], |term| g.node(term))[..]
        else {
            panic!("there is one")
        };
        assert!(!is_satisfiable(&g, g.not(&lemma)), "{what:?} at {width}");
    }
}

#[test]
fn a_slip_that_is_proved_for_all_widths_is_wrong_at_none() {
    let judge = |(index, text): (usize, &String)| {
        let instances = parsed(text)?;
        let rule = &instances[index % instances.len()];
        proof::is_open_to_all_widths(rule).then_some(())?;
        let is_proved = proof::holds_for_all_widths(rule, &brief());
        let choices = match rule.width_variables.len() {
            1 => vec![1, 2, 3, 4, 5, 8, 9 + index as u32 % 55, 64],
            _ => vec![1, 2, 3, 5 + index as u32 % 59, 64],
        };
        for widths in Widths::all(rule, &choices).into_iter().filter(|_| is_proved) {
            assert!(proof::test(rule, &widths).is_none(), "wrong at {widths:?}: {text}");
        }
        Some(is_proved)
    };
    let verdicts: Vec<bool> = planted_slips().par_iter().enumerate().filter_map(judge).collect();
    let proved = verdicts.iter().filter(|is_proved| **is_proved).count();
    println!("{proved} of {} slips are harmless", verdicts.len());
    assert!(verdicts.len() > 1000 && proved > 100, "{proved} of {}", verdicts.len());
}

#[test]
fn a_slip_that_shows_only_at_large_widths_is_refuted() {
    let guards = [("N > 8", 9), ("N > 64", 65), ("N > 128", 129), ("N + N == 600", 300)];
    let judge = |(text, (guard, width)): (&String, &(&str, u32))| {
        let instances = parsed(&format!("{text}  if {guard}"))
            .filter(|own| own.len() == 1 && proof::is_open_to_all_widths(&own[0]))?;
        let rule = Some(&instances[0]).filter(|rule| rule.width_variables.len() == 1)?;
        proof::test(rule, &Widths::all(rule, &[*width]).pop()?)?;
        let proofs = prove_everywhere(&instances, |_| brief(), false);
        assert!(
            !proof::holds_for_all_widths(rule, &brief()) && proofs.refutation.is_some(),
            "{text}  if {guard}"
        );
        Some(width.to_owned())
    };
    let slips = planted_slips();
    let cases = slips.iter().step_by(5).zip(guards.iter().cycle()).collect_vec();
    let counts = cases.into_par_iter().filter_map(judge).collect::<Vec<_>>().into_iter().counts();
    assert!(guards.iter().all(|(_, width)| counts.get(width) > Some(&15)), "{counts:?}");
}
