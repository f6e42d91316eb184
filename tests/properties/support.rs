//! Inputs and tools that several tests use.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::Bits;
use pebble_bits::sample::{edge_values, random_value};
use pebble_ir::{Flags, Function, Instruction, Kind, Op, Operand, Parameter, Shape, Type};
use pebble_solver::Budget;

pub fn ample() -> Budget {
    Budget::of_work(30_000_000)
}

/// `PEBBLE_TEST_SCALE=100` makes a test a hundred times as thorough.
pub fn scaled(count: u64) -> u64 {
    count * std::env::var("PEBBLE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

pub fn function(text: &str) -> Function {
    pebble_lift::parse("test.ll", text.as_bytes(), |_| true).unwrap().functions.remove(0)
}

pub fn run(command: &mut Command, input: &str) -> String {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    std::io::Seek::rewind(&mut file).unwrap();
    let output = command
        .stdin(Stdio::from(file))
        .output()
        .unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}; `make test` installs it"));
    assert!(
        output.status.success(),
        "{command:?}: {}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

pub fn llvm(tool: &str) -> Command {
    let folder = run(
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/llvm-config"))
            .arg("--bindir"),
        "",
    );
    Command::new(format!("{}/{tool}", folder.trim()))
}

/// The widths of the operands and of the result for each way to use `op` on operands of `width`.
pub fn typings(op: Op, width: u32) -> Vec<(Vec<u32>, u32)> {
    let operands = if op == Op::Select { vec![1, width, width] } else { vec![width; op.arity()] };
    let results = match op.shape() {
        Shape::Uniform(_) | Shape::Select => vec![width],
        Shape::Test => vec![1],
        Shape::Widen => vec![width + 1, 2 * width + 1],
        Shape::Narrow => vec![width - 1, width / 2],
        Shape::ThreeWay => vec![2, 8],
        _ => unreachable!(),
    };
    results
        .into_iter()
        .dedup()
        .filter(|result| *result > 0 && op.accepts(width, *result))
        .map(|result| (operands.clone(), result))
        .collect()
}

/// Every combination of operands up to four bits; beyond, edge values and some random ones.
pub fn operand_sets(widths: &[u32]) -> Vec<Vec<Bits>> {
    let mut rng = Rng::with_seed(widths[0].into());
    let values = |width: &u32| match *width {
        ..=4 => (0..1 << width).map(|value| Bits::new(*width, value)).collect_vec(),
        _ => edge_values(*width)
            .into_iter()
            .chain((0..3).map(|_| random_value(&mut rng, *width)))
            .collect(),
    };
    widths.iter().map(values).multi_cartesian_product().collect()
}

pub fn flag_sets(op: Op) -> Vec<Flags> {
    op.flags().iter().powerset().map(Flags::from_iter).collect()
}

/// A straight-line function of `arity` integers of `width` bits, over the operations in `ops`.
pub fn random_function(
    rng: &mut Rng,
    name: &str,
    width: u32,
    arity: usize,
    length: usize,
    ops: &[Op],
) -> Function {
    let parameters =
        (0..arity).map(|index| Parameter::new(format!("%x{index}"), Type::Int(width))).collect();
    let mut values = (0..arity).map(|index| (Operand::Parameter(index), width)).collect_vec();
    let mut instructions = Vec::new();
    while instructions.len() < length || values.last().unwrap().1 != width {
        let op = ops[rng.usize(..ops.len())];
        let recent = values[values.len() - 1 - rng.usize(..2).min(values.len() - 1)].1;
        let Some((widths, mut result)) =
            rng.choice(typings(op, if rng.clone().bool() { recent } else { width }))
        else {
            continue;
        };
        if op.accepts(widths[widths.len() - 1], width) {
            result = width;
        }
        if result > 2 * width + 2 {
            continue;
        }
        // Each instruction uses the one before, so that little code is dead.
        let mut is_chained = false;
        let mut operand = |width: &u32| {
            let fitting =
                values.iter().rev().filter(|value| value.1 == *width).take(5).collect_vec();
            match rng.choice(fitting) {
                Some(_) if !std::mem::replace(&mut is_chained, true) => {
                    values.iter().rfind(|value| value.1 == *width).unwrap().0.clone()
                }
                Some(value) if rng.u8(..3) > 0 => value.0.clone(),
                _ if rng.bool() => {
                    Operand::integer(Bits::new(*width, rng.u64(1..u64::from(*width).max(2))))
                }
                _ => Operand::integer(random_value(rng, *width)),
            }
        };
        let mut operands = widths.iter().map(&mut operand).collect_vec();
        if op.arity() == 2 && rng.u8(..4) == 0 {
            operands.swap(0, 1);
        }
        let flags = op.flags().iter().filter(|_| rng.u8(..5) == 0).collect();
        values.push((Operand::Instruction(instructions.len()), result));
        instructions.push(Instruction::new(
            format!("%v{}", instructions.len()),
            Type::Int(result),
            Kind::Op(op, flags),
            operands,
        ));
    }
    Function::straight_line(name, parameters, instructions, values.pop().unwrap().0)
}

/// `function` with one flag, opcode, operand order or constant changed.
pub fn mutant(rng: &mut Rng, function: &Function, ops: &[Op]) -> Function {
    let mut changed = function.clone();
    let instruction = rng.choice(changed.instructions.iter_mut()).unwrap();
    let Kind::Op(op, flags) = &mut instruction.kind else { unreachable!() };
    match rng.u8(..4) {
        0 => *flags = rng.choice(flag_sets(*op)).unwrap(),
        1 => {
            (*op, *flags) = (
                *rng.choice(
                    ops.iter()
                        .filter(|other| other.shape() == op.shape() && **other != Op::Bswap)
                        .collect_vec(),
                )
                .unwrap(),
                Flags::new(),
            )
        }
        2 if op.arity() > 1 => instruction.operands.swap(op.arity() - 2, op.arity() - 1),
        _ => {
            let last = instruction.operands.last_mut().unwrap();
            *last = Operand::integer(random_value(rng, function.type_of(last).width().unwrap()));
        }
    }
    changed
}

/// The operations that one instruction computes.
pub fn single_ops() -> Vec<Op> {
    Op::ON_INTEGERS.iter().copied().filter(|op| op.overflow_pair().is_none()).collect()
}

pub fn before_and_after_extended(module: &str) -> [Vec<Function>; 2] {
    let plugin = std::path::Path::new(env!("CARGO_BIN_EXE_pebble")).with_file_name("libpebble.so");
    let options = [
        &format!("-load-pass-plugin={}", plugin.display()),
        "-passes=pebble-peephole-dsl<rules=extended>",
        "-S",
    ];
    let after = run(llvm("opt").args(options).env("PEBBLE_CACHE", ""), module);
    [module, &after]
        .map(|text| pebble_lift::parse("random.ll", text.as_bytes(), |_| true).unwrap().functions)
}
