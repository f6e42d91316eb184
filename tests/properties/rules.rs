//! The built-in tables, and the prover that vouches for them.

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_bits::Concrete;
use pebble_interp::semantics;
use pebble_ir::{Format, Function, Sort};
use pebble_prove::proof::{self, Proof, Widths};
use pebble_rules::rule::{Argument, Condition};
use pebble_rules::{Image, Rule, Source, Table};
use pebble_synth::proposal::parsed;
use pebble_synth::superopt::{OPERATIONS, quick_value};
use rayon::prelude::*;

use crate::naive;
use crate::support::{ample, operand_sets, typings};

fn built_in() -> Table {
    pebble_tables::load(&["extended", "missed"], &Default::default()).table
}

#[test]
fn no_built_in_rule_makes_more_instructions_than_it_is_sure_to_erase() {
    // How many nodes have one use, however the condition is met.
    fn dying(condition: &Condition) -> usize {
        match condition {
            Condition::All(parts) => parts.iter().map(dying).sum(),
            Condition::Any(parts) => parts.iter().map(dying).min().unwrap_or(0),
            Condition::Fact(Fact::OneUse | Fact::OneUser, arguments) => {
                matches!(arguments[0], Argument::Value(_)).into()
            }
            _ => 0,
        }
    }
    let grows = |rule: &&Rule| {
        rule.made().filter(|(_, node)| node.instruction().is_some()).count()
            > 1 + dying(&rule.condition)
    };
    assert_eq!(
        built_in()
            .rules()
            .filter(grows)
            .map(|rule| rule.origin.place().to_string())
            .dedup()
            .collect_vec(),
        [""; 0]
    );
}

/// A flag, a condition or an opcode of `text`, changed.
fn slips(text: &str) -> Vec<String> {
    let changes = [
        ("=> (add ", "=> (add nsw "),
        ("=> (sub ", "=> (sub nuw "),
        ("=> (shl ", "=> (shl nuw "),
        ("=> (lshr ", "=> (lshr exact "),
        ("=> (or ", "=> (or disjoint "),
        ("=> (icmp ", "=> (icmp samesign "),
        (" nsw x", " x"),
        (" nuw x", " x"),
        (" exact x", " x"),
        (" < ", " <= "),
        (" == ", " != "),
        (" & ", " | "),
        ("pow2(", "nonzero("),
        ("(add ", "(sub "),
        ("(and ", "(or "),
        ("(xor ", "(or "),
        ("(lshr ", "(ashr "),
        ("(zext ", "(sext "),
        ("ult ", "slt "),
        (" -1)", " 1)"),
    ];
    let dropped = text.rsplit_once(" if ").map(|(rule, _)| rule.to_owned());
    changes
        .iter()
        .filter(|(old, _)| text.contains(old))
        .map(|(old, new)| text.replacen(old, new, 1))
        .chain(dropped)
        .collect()
}

pub fn planted_slips() -> Vec<String> {
    let table = built_in();
    table
        .written_rules()
        .into_iter()
        .flat_map(|instances| slips(&table.rule(instances.start).origin.standalone_text()))
        .collect()
}

/// Without the prover: all inputs of one instance, on the scalar interpreter.
fn is_right_by_definition([source, target]: &[Function; 2]) -> bool {
    naive::inputs(source).all(|input| {
        let allowed = naive::outcomes(source, &input, Default::default());
        naive::outcomes(target, &input, Default::default())
            .iter()
            .all(|outcome| naive::allows(&allowed, outcome))
    })
}

#[test]
fn planted_slips_are_refuted_or_harmless() {
    let texts = planted_slips();
    let judge = |text: &String| {
        let instances = parsed(text)?;
        let settings = instances.iter().flat_map(|rule| {
            Widths::all(rule, &[1, 2, 3, 4]).into_iter().map(move |widths| (rule, widths))
        });
        // A slip may make a rule hard for the larger formats.
        let is_small = |sort: &Sort| sort.format().is_none_or(|format| format == Format::Half);
        let mut settings = settings.filter(|(_, widths)| widths.0.iter().all(is_small));
        let is_refuted =
            settings.any(|(rule, widths)| match proof::prove(rule, &widths, &ample()) {
                Proof::Refuted(_) => true,
                Proof::Undecided { .. } => panic!("undecided at {widths:?}: {text}"),
                Proof::Vacuous => false,
                Proof::Proved => {
                    let is_closed = !rule.condition.atoms().iter().any(
                        |atom| matches!(atom, Condition::Fact(fact, _) if *fact != Fact::OneUse),
                    );
                    let instance = proof::example(rule, &widths).filter(|_| {
                        is_closed && widths.0.iter().all(|sort| matches!(sort.width(), 2 | 3))
                    });
                    let is_small = |pair: &&[Function; 2]| pair[0].parameters.len() <= 3;
                    assert!(
                        instance.iter().filter(is_small).all(is_right_by_definition),
                        "proved at {widths:?}, but wrong: {text}"
                    );
                    false
                }
            });
        Some(is_refuted)
    };
    let verdicts: Vec<bool> = texts.par_iter().filter_map(judge).collect();
    let refuted = verdicts.iter().filter(|is_refuted| **is_refuted).count();
    println!("{refuted} of {} slips are refuted", verdicts.len());
    assert!(
        verdicts.len() > 1000 && refuted * 3 > verdicts.len() * 2,
        "{refuted} of {}",
        verdicts.len()
    );
}

#[test]
fn the_superoptimizers_filter_agrees_with_the_interpreter() {
    for (op, width) in itertools::iproduct!(OPERATIONS, [1, 3, 8, 31, 64]) {
        for (widths, result) in typings(op, width).into_iter().filter(|(_, result)| *result <= 64) {
            for operands in operand_sets(&widths) {
                let words = operands.iter().collect_vec();
                let has_value = semantics::has_no_value(&Concrete, op, &words)
                    .is_none_or(|fails| fails.is_zero());
                let expected =
                    has_value.then(|| semantics::wrapped(&Concrete, op, &words, result).low_word());
                assert_eq!(
                    quick_value(
                        op,
                        [0, 1, 2].map(|index| words[index.min(words.len() - 1)].low_word()),
                        width,
                        result
                    ),
                    expected,
                    "{op} {operands:?}"
                );
            }
        }
    }
}

#[test]
fn an_image_is_read_back_whole_and_a_cut_one_is_refused() {
    let source = Source::new("my.rules", "a : for op in and or  (op x x) => x\nb : (add x 0) => x");
    let (image, _) = Image::compile(&[source]);
    let copy = Image::from_bytes(image.bytes().into()).unwrap();
    let names =
        copy.rules().iter().map(|rule| format!("{} {rule}", rule.origin.place())).collect_vec();
    assert_eq!(names, ["my.rules:1 `a` (op = and)", "my.rules:1 `a` (op = or)", "my.rules:2 `b`"]);
    assert!(Image::from_bytes(image.bytes()[16..].into()).is_none());
}
