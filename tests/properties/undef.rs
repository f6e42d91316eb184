//! `extended` on random functions with `undef`, vectors and phis, against an evaluation over all choices.

use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use crate::exhaustive::{Choices, Question, all_values, counterexample};
use crate::support::before_and_after_extended;
use crate::writer::Writer;

/// Straight code, a branch that joins, or a loop of three rounds.
fn random_function(seed: u64) -> String {
    let (is_vector, values) = (seed.is_multiple_of(5), vec!["%y".to_owned(), "%x".to_owned()]);
    let width = if is_vector { 2 } else { 3 };
    let mut w =
        Writer { rng: Rng::with_seed(seed), width, is_vector, values, text: "entry:\n".to_owned() };
    let (ty, first) = (w.ty(width), w.steps(2));
    match seed % 3 {
        0 => {}
        1 => {
            let (before, other) = (w.values.len(), w.operand());
            w.text += "  br i1 %c, label %then, label %join\nthen:\n";
            let then = w.steps(2);
            w.values.truncate(before);
            let other = if w.rng.bool() { first } else { other };
            writeln!(
                w.text,
                "  br label %join\njoin:\n  %p = phi {ty} [ {other}, %entry ], [ {then}, %then ]"
            )
            .unwrap();
            w.values.push("%p".to_owned());
        }
        _ => {
            writeln!(
                w.text,
                "  br label %loop\nloop:\n  %p = phi {ty} [ {first}, %entry ], [ NEXT, %loop ]"
            )
            .unwrap();
            w.text += "  %i = phi i2 [ 0, %entry ], [ %j, %loop ]\n";
            w.values.push("%p".to_owned());
            let next = w.steps(2);
            w.text = w.text.replace("NEXT", &next);
            w.text += "  %j = add i2 %i, 1\n  %more = icmp ne i2 %j, 3\n  br i1 %more, label %loop, label %end\nend:\n";
        }
    }
    let result = w.steps(2);
    format!(
        "define {ty} @f{seed}({ty} %x, {ty} noundef %y, i1 noundef %c) {{\n{}  ret {ty} {result}\n}}\n",
        w.text
    )
}

#[test]
fn extended_refines_whatever_undef_chooses() {
    let [before, after] = before_and_after_extended(&(0..4000).map(random_function).join(""));
    let changed =
        before.iter().zip_eq(&after).filter(|(source, target)| source != target).collect_vec();
    assert!(changed.len() > 2000, "{}", changed.len());
    changed.par_iter().for_each(|(source, target)| {
        let values = all_values(&source.result);
        let mut rng = Rng::with_seed(source.instructions.len() as u64);
        let mut any = || Choices::from([rng.choice(&values).unwrap().clone()]);
        let poison = Choices::from([vec![None; source.result.scalars().len()]]);
        let partly_undef = values.iter().step_by(3).cloned().collect();
        let both = [0, 1].map(|bit| Choices::from([vec![Some(bit)]]));
        let arguments = [
            vec![values.clone(), partly_undef, poison, any(), any(), any()],
            vec![any(), any()],
            both.into(),
        ];
        let answers = |question: &Question| match question {
            Question::Argument(index) => arguments[*index].clone(),
            _ => unreachable!("there is no memory"),
        };
        assert_eq!(counterexample([source, target], &answers), Ok(None), "\n{source}{target}");
    });
}
