//! `extended` on random functions with `undef`, vectors and phis, against an evaluation over all choices.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_interp::{Scalar, semantics};
use pebble_ir::{Exit, Function, Kind, Lane, Operand, Type};
use rayon::prelude::*;

use crate::support::{llvm, run};

/// The lanes of one value; `None` is poison.
type Lanes = Vec<Option<u64>>;
/// What a use may see. Each use chooses anew.
type Choices = BTreeSet<Lanes>;

fn all_values(ty: &Type) -> Choices {
    let lanes = ty.scalar_widths().into_iter().map(|width| (0..1u64 << width).map(Some));
    lanes.multi_cartesian_product().collect()
}

#[derive(Clone)]
struct State<'f> {
    function: &'f Function,
    arguments: &'f [Choices],
    values: Vec<Choices>,
}

impl State<'_> {
    fn choices(&self, operand: &Operand) -> Choices {
        let lane = |(lane, width): (&Lane, u32)| match lane {
            Lane::Bits(bits) => vec![bits.to_u64()],
            Lane::Undef => (0..1 << width).map(Some).collect(),
            _ => vec![None],
        };
        match operand {
            Operand::Parameter(index) => self.arguments[*index].clone(),
            Operand::Instruction(index) => self.values[*index].clone(),
            Operand::Constant(constant) => constant
                .lanes
                .iter()
                .zip(constant.ty.scalar_widths())
                .map(lane)
                .multi_cartesian_product()
                .collect(),
        }
    }

    /// `None` is undefined behavior.
    fn compute(&self, index: usize, inputs: &[&Lanes]) -> Option<Lanes> {
        let instruction = &self.function.instructions[index];
        let lane_at = |operand: usize| inputs[operand][0].map(|lane| lane as usize);
        let Kind::Op(op, flags) = instruction.kind else {
            return Some(match &instruction.kind {
                Kind::Shuffle(mask) => {
                    let both = [&inputs[0][..], inputs[1]].concat();
                    mask.iter().map(|lane| both[(*lane)? as usize]).collect()
                }
                _ => vec![lane_at(1).and_then(|lane| *inputs[0].get(lane)?)],
            });
        };
        let lane = |lane: usize| {
            let scalar = |(operand, lanes): (&Operand, &&Lanes)| {
                let width = self.function.type_of(operand).width().unwrap();
                match lanes[lane % lanes.len()] {
                    Some(value) => Scalar::defined(&Concrete, Bits::new(width, value)),
                    None => Scalar::poison(&Concrete, width),
                }
            };
            let scalars = instruction.operands.iter().zip(inputs).map(scalar).collect_vec();
            let scalars = scalars.iter().collect_vec();
            let undefined =
                semantics::undefined_behavior(&Concrete, op, &scalars, Default::default());
            let flags = flags.iter().map(|flag| (flag, Bits::bool(true)));
            let result =
                semantics::apply(&Concrete, op, flags, &scalars, instruction.ty.width().unwrap());
            undefined
                .is_none_or(|undefined| undefined.is_zero())
                .then(|| result.value().map(Bits::low_word))
        };
        (0..instruction.ty.lanes().unwrap_or(1) as usize).map(lane).collect()
    }

    /// What is returned for each way in which the freezes may choose; `None` if any run is undefined.
    fn finish(mut self, mut block: usize, mut next: usize) -> Option<BTreeSet<Choices>> {
        loop {
            let current = &self.function.blocks[block];
            for index in next..current.instructions.end {
                let instruction = &self.function.instructions[index];
                let operands =
                    instruction.operands.iter().map(|operand| self.choices(operand)).collect_vec();
                if instruction.is_freeze() {
                    let mut frozen = all_values(&instruction.ty);
                    frozen.retain(|value| operands[0].iter().any(|lanes| allows(lanes, value)));
                    let runs = frozen.into_iter().map(|value| {
                        let mut state = self.clone();
                        state.values[index] = [value].into();
                        state.finish(block, index + 1)
                    });
                    return Some(runs.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect());
                } else if !matches!(instruction.kind, Kind::Phi(_)) {
                    let each = operands
                        .iter()
                        .multi_cartesian_product()
                        .map(|inputs| self.compute(index, &inputs));
                    self.values[index] = each.collect::<Option<_>>()?;
                }
            }
            let successor = match &current.exit {
                Exit::Return(value) => return Some([self.choices(value.as_ref()?)].into()),
                Exit::Jump(successor) => *successor,
                Exit::Switch { value, cases, default } => {
                    let is_taken = self.choices(value).into_iter().exactly_one().ok()?[0]? == 1;
                    if is_taken { cases[0].1 } else { *default }
                }
                Exit::Unreachable => return None,
            };
            let inside = self.function.blocks[successor].instructions.clone();
            let phis = inside
                .clone()
                .filter(|index| matches!(self.function.instructions[*index].kind, Kind::Phi(_)));
            for (index, choices) in phis
                .map(|index| (index, self.choices(self.function.incoming(index, block))))
                .collect_vec()
            {
                self.values[index] = choices;
            }
            (block, next) = (successor, inside.start);
        }
    }
}

fn allows(source: &Lanes, target: &Lanes) -> bool {
    source.iter().zip(target).all(|(source, target)| source.is_none() || source == target)
}

fn refines(source: &Function, target: &Function, arguments: &[Choices]) -> bool {
    let results = |function: &Function| {
        State { function, arguments, values: vec![Choices::new(); function.instructions.len()] }
            .finish(0, 0)
    };
    let Some(allowed) = results(source) else { return true };
    let covers = |source: &Choices, target: &Choices| {
        target.iter().all(|new| source.iter().any(|old| allows(old, new)))
    };
    results(target)
        .is_some_and(|found| found.iter().all(|new| allowed.iter().any(|old| covers(old, new))))
}

struct Writer {
    rng: Rng,
    width: u32,
    is_vector: bool,
    values: Vec<String>,
    text: String,
}

impl Writer {
    fn ty(&self, width: u32) -> String {
        Type::with_lanes(self.is_vector.then_some(2), width).to_string()
    }

    fn splat(&self, value: i64) -> String {
        if self.is_vector { format!("splat (i{} {value})", self.width) } else { value.to_string() }
    }

    fn constant(&mut self) -> String {
        let (width, value) = (self.width, self.rng.i64(-2..1 << (self.width - 1)));
        match self.rng.u8(..12) {
            0 => "undef".to_owned(),
            1 if self.is_vector => format!(
                "<i{width} {value}, i{width} {}>",
                self.rng.choice(["undef", "poison", "1"]).unwrap()
            ),
            _ => self.splat(value),
        }
    }

    fn value(&mut self) -> String {
        let back = self.rng.usize(..self.values.len()).min(self.rng.usize(..3));
        if self.rng.u8(..12) == 0 {
            "undef".to_owned()
        } else {
            self.values[self.values.len() - 1 - back].clone()
        }
    }

    fn operand(&mut self) -> String {
        if self.rng.bool() { self.constant() } else { self.value() }
    }

    fn emit(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.text.len());
        writeln!(self.text, "  {name} = {instruction}").unwrap();
        name
    }

    /// Often an idiom of which analyses know more if its two uses of a value agree.
    fn step(&mut self) {
        let (ty, x, y, z) = (self.ty(self.width), self.value(), self.operand(), self.operand());
        let (ones, zero, bit) = (self.splat(-1), self.splat(0), self.ty(1));
        let predicate = self.rng.choice(["eq", "ne", "ult", "ugt", "slt", "sgt"]).unwrap();
        let last = match self.rng.u8(..16) {
            0 => format!("and {ty} {x}, {}", self.emit(format!("add {ty} {x}, {ones}"))),
            1 => format!("and {ty} {x}, {}", self.emit(format!("sub {ty} {zero}, {x}"))),
            2 => format!("mul nsw {ty} {x}, {x}"),
            3 => {
                let inverse = self.emit(format!("xor {ty} {x}, {ones}"));
                let (a, b) = (
                    self.emit(format!("and {ty} {y}, {x}")),
                    self.emit(format!("and {ty} {z}, {inverse}")),
                );
                format!("{} {ty} {a}, {b}", self.rng.choice(["add", "xor"]).unwrap())
            }
            4 => format!(
                "select {bit} {}, {ty} {x}, {ty} {z}",
                self.emit(format!("icmp {predicate} {ty} {x}, {y}"))
            ),
            5 => {
                let cast = self.rng.choice(["zext", "sext"]).unwrap();
                format!(
                    "{cast} {bit} {} to {ty}",
                    self.emit(format!("icmp {predicate} {ty} {x}, {y}"))
                )
            }
            6 if self.is_vector => {
                let mask = self.rng.choice(["1, i32 2", "0, i32 0", "3, i32 poison"]).unwrap();
                format!("shufflevector {ty} {x}, {ty} {y}, <2 x i32> <i32 {mask}>")
            }
            7 if !self.text.contains("freeze") && !self.text.contains("NEXT") => {
                format!("freeze {ty} {x}")
            }
            _ => {
                let ops = [
                    "and",
                    "and",
                    "and",
                    "or",
                    "or disjoint",
                    "xor",
                    "add",
                    "add nsw",
                    "sub",
                    "sub nuw",
                    "mul",
                    "shl",
                    "lshr",
                    "ashr",
                    "udiv",
                    "urem",
                    "sdiv",
                ];
                format!("{} {ty} {x}, {y}", self.rng.choice(ops).unwrap())
            }
        };
        let name = self.emit(last);
        self.values.push(name);
    }

    fn steps(&mut self, most: usize) -> String {
        (0..self.rng.usize(1..=most)).for_each(|_| self.step());
        self.values[self.values.len() - 1].clone()
    }
}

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
    let before = (0..4000).map(random_function).join("");
    let plugin = std::path::Path::new(env!("CARGO_BIN_EXE_pebble")).with_file_name("libpebble.so");
    let options = [
        &format!("-load-pass-plugin={}", plugin.display()),
        "-passes=pebble-peephole-dsl<rules=extended>",
        "-S",
    ];
    let after = run(llvm("opt").args(options).env("PEBBLE_CACHE", ""), &before);
    let [before, after] = [before, after]
        .map(|text| pebble_lift::parse("random.ll", text.as_bytes(), |_| true).unwrap().functions);
    let changed =
        before.iter().zip_eq(&after).filter(|(source, target)| source != target).collect_vec();
    assert!(changed.len() > 2000, "{}", changed.len());
    changed.par_iter().for_each(|(source, target)| {
        let values = all_values(&source.result);
        let mut rng = Rng::with_seed(source.instructions.len() as u64);
        let mut any = || Choices::from([rng.choice(&values).unwrap().clone()]);
        let poison = Choices::from([vec![None; source.result.scalar_widths().len()]]);
        let partly_undef = values.iter().step_by(3).cloned().collect();
        let inputs = [values.clone(), partly_undef, poison, any(), any(), any()];
        for (x, c) in inputs.into_iter().cartesian_product([0, 1]) {
            let (y, c) = (any(), Choices::from([vec![Some(c)]]));
            let arguments = [x, y, c];
            assert!(refines(source, target, &arguments), "on {arguments:?}\n{source}{target}");
        }
    });
}
