//! Verdicts on random functions with memory, calls, branches, loops and `undef`, against a run on every input.

use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;
use pebble_ir::{Function, Type};
use pebble_refine::{Inputs, Verdict, check};
use pebble_solver::Budget;
use rayon::prelude::*;

use crate::exhaustive::{Choices, Question, all_values, counterexample};
use crate::support::{llvm, run, scaled};
use crate::writer::Writer;

const DECLARATIONS: &str = "@g = external global [2 x i2]
declare i2 @any(i2) nofree nounwind
declare void @log(i2) nofree nounwind memory(inaccessiblemem: readwrite)
declare void @take(ptr noundef) nofree nounwind
";
const PIPELINES: [&str; 4] = [
    "sroa,early-cse<memssa>,dse",
    "gvn,simplifycfg,instsimplify",
    "loop-mssa(loop-rotate,licm),jump-threading",
    "sccp,reassociate,mldst-motion,sink,adce",
];

impl Writer {
    fn condition(&mut self) -> String {
        let (x, y, predicate) =
            (self.value(), self.operand(), self.rng.choice(["eq", "ult", "slt"]).unwrap());
        self.emit(format!("icmp {predicate} i2 {x}, {y}"))
    }

    fn pointer(&mut self) -> String {
        let base = self.rng.choice(["@g", "%a"]).unwrap();
        match self.rng.u8(..9) {
            0 | 1 => "%p".to_owned(),
            2 => self.emit(format!("getelementptr inbounds i2, ptr {base}, i64 1")),
            3 => {
                let condition = self.condition();
                let index = self.emit(format!("zext i1 {condition} to i64"));
                self.emit(format!("getelementptr inbounds i2, ptr {base}, i64 {index}"))
            }
            4 => self.emit(format!("select i1 %c, ptr {base}, ptr %p")),
            5 => self.emit("load ptr, ptr %slot".to_owned()),
            _ => base.to_owned(),
        }
    }

    /// Gives the last value.
    fn effects(&mut self, most: usize) -> String {
        for _ in 0..self.rng.usize(1..=most) {
            let value = self.operand();
            let line = match self.rng.u8(..16) {
                0..4 => format!("load i2, ptr {}", self.pointer()),
                4..9 => format!("store i2 {value}, ptr {}", self.pointer()),
                9 => format!("call i2 @any(i2 {value})"),
                10 => format!("call void @log(i2 {value})"),
                11 if self.rng.bool() => format!("call void @take(ptr {})", self.pointer()),
                11 => format!("store ptr {}, ptr %slot", self.pointer()),
                _ => {
                    self.step();
                    continue;
                }
            };
            if line.starts_with("store") || line.contains("void") {
                writeln!(self.text, "  {line}").unwrap();
            } else {
                let name = self.emit(line);
                self.values.push(name);
            }
        }
        self.values[self.values.len() - 1].clone()
    }
}

/// Straight code, a branch that joins, or a loop of up to three rounds.
fn random_function(seed: u64) -> String {
    let text = "entry:\n  %a = alloca [2 x i2]\n  %slot = alloca ptr\n  store ptr %a, ptr %slot\n"
        .to_owned();
    let values = vec!["%y".to_owned(), "%x".to_owned()];
    let mut w = Writer { rng: Rng::with_seed(seed), width: 2, is_vector: false, values, text };
    let (first, before) = (w.effects(3), w.values.len());
    if seed % 3 == 1 {
        let condition = if w.rng.bool() { "%c".to_owned() } else { w.condition() };
        writeln!(w.text, "  br i1 {condition}, label %then, label %join\nthen:").unwrap();
        let then = w.effects(3);
        writeln!(
            w.text,
            "  br label %join\njoin:\n  %m = phi i2 [ {first}, %entry ], [ {then}, %then ]"
        )
        .unwrap();
    } else if seed % 3 == 2 {
        writeln!(
            w.text,
            "  br label %head\nhead:\n  %m = phi i2 [ {first}, %entry ], [ NEXT, %body ]"
        )
        .unwrap();
        w.text += "  %i = phi i2 [ 0, %entry ], [ %j, %body ]\n  %more = icmp ult i2 %i, %y\n";
        w.text += "  br i1 %more, label %body, label %end\nbody:\n";
        w.values.extend(["%i".to_owned(), "%m".to_owned()]);
        let next = w.effects(3);
        w.text = w.text.replace("NEXT", &next) + "  %j = add i2 %i, 1\n  br label %head\nend:\n";
    }
    if !seed.is_multiple_of(3) {
        w.values.splice(before.., ["%m".to_owned()]);
    }
    let result = w.effects(3);
    let parameters = "i2 %x, i2 noundef %y, i1 noundef %c, ptr noundef dereferenceable(1) %p";
    format!("define i2 @f{seed}({parameters}) {{\n{}  ret i2 {result}\n}}\n", w.text)
}

/// With one line dropped, moved or changed. The result may not be well formed.
fn with_slip(rng: &mut Rng, function: &str) -> String {
    const SWAPS: [(&str, &str); 14] = [
        ("ptr @g", "ptr %p"),
        ("ptr %p", "ptr @g"),
        ("ptr %a", "ptr @g"),
        ("%x", "%y"),
        ("%y", "%x"),
        ("%x", "undef"),
        ("undef", "poison"),
        ("undef", "%x"),
        ("add i2", "add nsw i2"),
        ("freeze i2", "add i2 0,"),
        (" ult ", " ule "),
        ("i2 1", "i2 undef"),
        ("i2 0", "i2 1"),
        ("%m", "%x"),
    ];
    let mut lines = function.lines().map(str::to_owned).collect_vec();
    let at = rng.usize(2..lines.len() - 1);
    let swap = rng.choice(SWAPS.iter().filter(|(old, _)| lines[at].contains(old)).collect_vec());
    match swap.filter(|_| rng.bool()) {
        Some((old, new)) => lines[at] = lines[at].replacen(old, new, 1),
        None if !lines[at].contains(" = ") && rng.bool() => _ = lines.remove(at),
        None => lines.swap(at - 1, at),
    }
    lines.join("\n")
}

fn lifted(function: &str) -> Option<Function> {
    pebble_lift::parse("random.ll", format!("{DECLARATIONS}{function}").as_bytes(), |_| true)
        .ok()?
        .functions
        .pop()
}

fn possible(question: &Question) -> Vec<Choices> {
    let each =
        |count: u64| (0..count).map(|value| Choices::from([vec![Some(value)]])).collect_vec();
    match question {
        Question::Argument(1) => each(4),
        Question::Argument(2) | Question::NeverReturns(_) => each(2),
        Question::Argument(3) => each(3),
        _ => {
            let partly_undef = each(2).into_iter().flatten().collect();
            [each(4), vec![[vec![None]].into(), all_values(&Type::Int(2)), partly_undef]].concat()
        }
    }
}

#[test]
fn verdicts_agree_with_a_run_on_every_input() {
    let mut pairs = Vec::new();
    for (passes, part) in PIPELINES.iter().zip(0..) {
        let (sources, mut rng) = (
            (0..scaled(40)).map(|seed| random_function(4 * seed + part)).collect_vec(),
            Rng::with_seed(part),
        );
        let optimized = run(
            llvm("opt").args(["-S", "-passes", passes]),
            &format!("{DECLARATIONS}{}", sources.concat()),
        );
        let targets = optimized
            .split("\ndefine ")
            .skip(1)
            .map(|rest| format!("define {}\n}}", rest.split("\n}").next().unwrap()));
        for (source, target) in sources.iter().zip_eq(targets) {
            let slips = [
                with_slip(&mut rng, source),
                with_slip(&mut rng, source),
                with_slip(&mut rng, &target),
            ];
            pairs.push([target.clone(), source.clone()]);
            pairs.extend(slips.into_iter().chain([target]).map(|target| [source.clone(), target]));
        }
    }
    let examine = |[old, new]: &[String; 2]| {
        let (source, target) =
            lifted(old).zip(lifted(new)).filter(|(source, target)| source != target)?;
        let expected = counterexample([&source, &target], &possible).ok()?;
        let verdict = check(&source, &target, Inputs::Any, &Budget::of_work(100_000));
        match (&verdict, &expected) {
            (Verdict::Valid(_), None) => Some("valid"),
            (Verdict::Invalid(..), Some(_)) => Some("invalid"),
            (Verdict::Unknown(_), _) => Some("unknown"),
            _ => panic!("{DECLARATIONS}{old}\n{new}\n{verdict:#?}\nbut the runs give {expected:?}"),
        }
    };
    let counts = pairs.par_iter().filter_map(examine).collect::<Vec<_>>().into_iter().counts();
    let count = |verdict: &str| counts.get(verdict).copied().unwrap_or(0);
    assert!(
        count("valid").min(count("invalid")) > pairs.len() / 10
            && count("unknown") < pairs.len() / 20,
        "{counts:?}"
    );
}

#[test]
fn an_invented_answer_is_the_same_however_it_is_asked_for() {
    use pebble_bits::{Bits, Domain, Graph};
    use pebble_interp::world::{Answers, Oracle, Subject};

    let invent = std::rc::Rc::new(|_: &_, _: Option<&_>| Bits::new(8, 7));
    let answers = Answers { invent: Some(invent), ..Answers::default() };
    let (g, mut oracle) =
        (Graph::default(), Oracle { answers: Some(answers), ..Oracle::default() });
    let (open, five) = (g.variable(64), g.number(64, 5));
    let [first, second] =
        [open, five].map(|at| oracle.function(&g, Subject::Result.bits(8), [&at, &five]));
    let inputs = [(open, Bits::new(64, 5))].into_iter().collect();
    assert_eq!(g.value(first, &inputs), g.value(second, &inputs));
}
