//! Random programs over memory of mixed types: `lli`, the interpreter and the encoding have to agree.

use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_interp::Scalar;
use pebble_interp::machine::{Ending, Runner};
use pebble_ir::Function;
use pebble_refine::{Inputs, Verdict, check};
use pebble_solver::Budget;
use rayon::prelude::*;

use crate::support::{function, llvm, run, scaled};

const PRELUDE: &str = r#"@table = constant [24 x i8] c"a peephole is one line.\00"
@format = constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
define internal i64 @exchange(ptr %p, i64 %new) alwaysinline {
  %copy = alloca i64
  %old = load i64, ptr %p, align 1
  store i64 %old, ptr %copy
  store i64 %new, ptr %p, align 1
  %r = load i64, ptr %copy
  ret i64 %r
}
"#;
/// Each with its width.
const TYPES: [(&str, u32); 7] = [
    ("i8", 8),
    ("i16", 16),
    ("i32", 32),
    ("i64", 64),
    ("i24", 24),
    ("<2 x i16>", 32),
    ("<8 x i1>", 8),
];

/// Keeps one running value, and has no undefined behavior.
struct Writer {
    rng: Rng,
    value: String,
    text: String,
}

impl Writer {
    fn emit(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.text.len());
        writeln!(self.text, "  {name} = {instruction}").unwrap();
        name
    }

    /// With room for 16 bytes.
    fn pointer(&mut self, may_be_constant: bool) -> String {
        let base = match self.rng.u8(..5 + u8::from(may_be_constant)) {
            0 => self.emit("load ptr, ptr %slot".to_owned()),
            1 | 2 => "%a".to_owned(),
            3 | 4 => "%b".to_owned(),
            _ => "@table".to_owned(),
        };
        let offset = match self.rng.u8(..3) {
            0 => self.emit(format!("and i64 {}, 7", self.value)),
            _ => self.rng.u8(..8).to_string(),
        };
        self.emit(format!("getelementptr inbounds i8, ptr {base}, i64 {offset}"))
    }

    fn mix_in(&mut self, other: &str) {
        let (op, turn) = (self.rng.choice(["add", "xor", "sub"]).unwrap(), self.rng.u8(1..64));
        let turned =
            self.emit(format!("call i64 @llvm.fshl(i64 {0}, i64 {0}, i64 {turn})", self.value));
        self.value = self.emit(format!("{op} i64 {turned}, {other}"));
    }

    fn step(&mut self) {
        let ((ty, width), to, value) =
            (self.rng.choice(TYPES).unwrap(), self.pointer(false), self.value.clone());
        let [widen, narrow] = if width == 64 { ["bitcast"; 2] } else { ["zext", "trunc"] };
        let line = match self.rng.u8(..14) {
            0..5 => {
                let from = self.pointer(true);
                let loaded = self.emit(format!("load {ty}, ptr {from}, align 1"));
                let number = self.emit(format!("bitcast {ty} {loaded} to i{width}"));
                let wide = self.emit(format!("{widen} i{width} {number} to i64"));
                return self.mix_in(&wide);
            }
            5..9 => {
                let part = self.emit(format!("{narrow} i64 {value} to i{width}"));
                format!(
                    "store {ty} {}, ptr {to}, align 1",
                    self.emit(format!("bitcast i{width} {part} to {ty}"))
                )
            }
            9 | 10 => {
                let (from, length) =
                    (self.pointer(true), self.emit(format!("and i64 {value}, 11")));
                format!(
                    "call void @llvm.memmove(ptr {to}, ptr {from}, i64 {}, i1 false)",
                    if self.rng.bool() { &length } else { "6" }
                )
            }
            11 => format!(
                "call void @llvm.memset(ptr {to}, i8 {}, i64 {}, i1 false)",
                self.rng.i8(..),
                self.rng.u8(..9)
            ),
            12 => {
                let odd = self.emit(format!("trunc i64 {value} to i1"));
                format!(
                    "store ptr {}, ptr %slot",
                    self.emit(format!("select i1 {odd}, ptr %a, ptr %b"))
                )
            }
            _ => {
                let old = self.emit(format!("call i64 @exchange(ptr {to}, i64 {value})"));
                return self.mix_in(&old);
            }
        };
        writeln!(self.text, "  {line}").unwrap();
    }

    fn steps(&mut self) -> String {
        (0..self.rng.u8(1..4)).for_each(|_| self.step());
        self.value.clone()
    }
}

/// Of its argument it takes only `input`, in a way that simplification does not see through.
fn random_function(seed: u64, input: i64) -> String {
    let mut w = Writer { rng: Rng::with_seed(seed), value: "%x".to_owned(), text: String::new() };
    writeln!(w.text, "entry:\n  %half = lshr i64 %x, 1\n  %gray = xor i64 %x, %half\n  %is = icmp eq i64 %gray, {}", input ^ (input as u64 >> 1) as i64).unwrap();
    w.text += "  call void @llvm.assume(i1 %is)\n  %a = alloca [24 x i8]\n  %b = alloca [24 x i8]\n  %slot = alloca ptr\n  store ptr %b, ptr %slot\n";
    w.text += "  call void @llvm.memcpy(ptr %a, ptr @table, i64 24, i1 false)\n  call void @llvm.memset(ptr %b, i8 7, i64 24, i1 false)\n";
    let first = w.steps();
    writeln!(w.text, "  %c = icmp slt i64 {first}, 0\n  br i1 %c, label %then, label %loop\nthen:")
        .unwrap();
    let then = w.steps();
    writeln!(w.text, "  br label %loop\nloop:\n  %m = phi i64 [ {first}, %entry ], [ {then}, %then ], [ NEXT, %loop ]").unwrap();
    w.text += "  %i = phi i8 [ 0, %entry ], [ 1, %then ], [ %j, %loop ]\n";
    w.value = "%m".to_owned();
    let next = w.steps();
    w.text = w.text.replace("NEXT", &next)
        + "  %j = add i8 %i, 1\n  %more = icmp ult i8 %j, 2\n  br i1 %more, label %loop, label %end\nend:\n";
    // What is `undef` is masked off again.
    let vague = w.emit("and i64 undef, 255".to_owned());
    let marked = w.emit(format!("or i64 {vague}, 255"));
    w.mix_in(&marked);
    let result = w.steps();
    format!("define i64 @f{seed}(i64 noundef %x) {{\n{}  ret i64 {result}\n}}\n", w.text)
}

#[test]
fn lli_the_interpreter_and_the_encoding_agree() {
    let inputs = (0..scaled(30)).map(|seed| Rng::with_seed(!seed).i64(..)).collect_vec();
    let module = PRELUDE.to_owned()
        + &(0..).zip(&inputs).map(|(seed, input)| random_function(seed, *input)).join("");
    let call = |(seed, input)| {
        format!(
            "%r{seed} = call i64 @f{seed}(i64 {input})\ncall i32 (ptr, ...) @printf(ptr @format, i64 %r{seed})\n"
        )
    };
    let main = format!(
        "define i32 @main() {{\n{}ret i32 0\n}}",
        inputs.iter().enumerate().map(call).join("")
    );
    let results: Vec<i64> = run(llvm("lli").arg("-O0"), &format!("{module}{main}"))
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let inlined = run(llvm("opt").args(["-S", "-passes=always-inline"]), &module);
    let [functions, inlined] = [module, inlined]
        .map(|text| pebble_lift::parse("random.ll", text.as_bytes(), |_| true).unwrap().functions);

    let cases = itertools::izip!(&functions[1..], &inlined, inputs, results).collect_vec();
    let is_decided = |(whole, flat, input, result): &(&Function, &Function, i64, i64)| {
        let [input, expected] = [input, result]
            .map(|number| Scalar::defined(&Concrete, Bits::signed(64, *number)).into());
        assert_eq!(
            Runner::new(whole).run(&functions, &[input], 10_000).ending,
            Ending::Returned(expected),
            "\n{whole}"
        );
        let [right, wrong] = [*result, result ^ 1].map(|constant| {
            let target =
                function(&format!("define i64 @f(i64 noundef %x) {{\nret i64 {constant}\n}}"));
            check(flat, &target, Inputs::Any, &Budget::of_work(300_000))
        });
        assert!(
            !matches!(right, Verdict::Invalid(..)) && !matches!(wrong, Verdict::Valid(_)),
            "\n{flat}{right:?}\n{wrong:?}"
        );
        matches!((right, wrong), (Verdict::Valid(_), Verdict::Invalid(..)))
    };
    let decided = cases.par_iter().map(is_decided).filter(|is_decided| *is_decided).count();
    assert!(3 * decided > cases.len(), "{decided} of {}", cases.len());
}
