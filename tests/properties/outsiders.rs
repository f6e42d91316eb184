//! The interpreter's values, against LLVM's constant folder and against code that `lli` runs.

use std::fmt::Write;

use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_interp::machine::Ending;
use pebble_interp::{Scalar, machine};
use pebble_ir::{Flags, Form, Function, Instruction, Kind, Op, Operand, Parameter, Type};

use crate::support::{function, llvm, operand_sets, run, typings};

/// `op` on parameters of `widths`, as text that LLVM reads and that is lifted back from there.
fn wrapper(name: &str, op: Op, widths: &[u32], result: u32) -> String {
    let parameters = widths
        .iter()
        .enumerate()
        .map(|(index, width)| Parameter::new(format!("%p{index}"), Type::Int(*width)))
        .collect();
    let operands = (0..widths.len()).map(Operand::Parameter).collect();
    let instructions = match (op.form(), op.overflow_pair()) {
        (Form::OverflowField(field), Some(pair)) => vec![
            Instruction::new(
                "%pair",
                Type::with_overflow(widths[0]),
                Kind::WithOverflow(pair),
                operands,
            ),
            Instruction::new(
                "%r",
                Type::Int(result),
                Kind::Extract(field as usize),
                vec![Operand::Instruction(0)],
            ),
        ],
        _ => vec![Instruction::new("%r", Type::Int(result), Kind::Op(op, Flags::new()), operands)],
    };
    let last = Operand::Instruction(instructions.len() - 1);
    Function::straight_line(name, parameters, instructions, last).to_string()
}

/// The operand sets on which the interpreter gives `wrapper` a value, each with that value.
fn defined_cases(wrapper: &str, widths: &[u32]) -> Vec<(Vec<Bits>, Bits)> {
    let lifted = function(wrapper);
    let case = |operands: Vec<Bits>| {
        let arguments = operands
            .iter()
            .map(|bits| Scalar::defined(&Concrete, bits.clone()).into())
            .collect_vec();
        let Ending::Returned(result) = machine::run(&lifted, &arguments, 10).ending else {
            return None;
        };
        Some((operands, result[0].value()?.clone()))
    };
    operand_sets(widths).into_iter().filter_map(case).collect()
}

/// LLVM has no constant folding for these two.
const NOT_FOLDED: [Op; 2] = [Op::UShlSat, Op::SShlSat];

#[test]
fn every_operation_agrees_with_llvms_folder() {
    let (mut module, mut expected) = (String::new(), Vec::new());
    let ops = Op::ON_INTEGERS.iter().filter(|op| !NOT_FOLDED.contains(op));
    for (&op, width) in itertools::iproduct!(ops, [1, 2, 3, 4, 8, 16, 33, 64, 80]) {
        for (widths, result) in typings(op, width) {
            let text = wrapper("@f", op, &widths, result);
            let body = text.lines().filter(|line| line.starts_with("  %")).join("\n");
            writeln!(module, "define void @\"{op} {width} {result}\"(ptr %out) {{").unwrap();
            for (operands, value) in defined_cases(&text, &widths) {
                let numbered = body
                    .replace("%pair", &format!("%w{}", expected.len()))
                    .replace("%r", &format!("%r{}", expected.len()));
                let filled = operands.iter().enumerate().fold(numbered, |text, (index, bits)| {
                    text.replace(&format!("%p{index}"), &bits.to_string())
                });
                writeln!(module, "{filled}\n  store i{result} %r{}, ptr %out", expected.len())
                    .unwrap();
                expected.push((op, operands, value));
            }
            module += "  ret void\n}\n";
        }
    }
    let folded = run(llvm("opt").args(["-passes=instsimplify", "-S"]), &module);
    let stored = folded.lines().filter_map(|line| line.strip_prefix("  store ")?.split(',').next());
    for (found, (op, operands, value)) in stored.zip_eq(expected) {
        assert_eq!(found, format!("{value:?}"), "{op} {operands:?}");
    }
}

#[test]
fn saturating_shifts_agree_with_lli() {
    let (mut module, mut main, mut expected) = (String::new(), String::new(), String::new());
    for (op, width) in itertools::iproduct!(NOT_FOLDED, [2, 3, 4, 8, 33, 64]) {
        let name = format!("@{op}{width}");
        let text = wrapper(&name, op, &[width; 2], width);
        for (operands, value) in defined_cases(&text, &[width; 2]) {
            let id = main.len();
            writeln!(main, "%r{id} = call i{width} {name}({:?}, {:?})\n%w{id} = sext i{width} %r{id} to i65\n%t{id} = trunc i65 %w{id} to i64", operands[0], operands[1]).unwrap();
            writeln!(main, "call i32 (ptr, ...) @printf(ptr @format, i64 %t{id})").unwrap();
            writeln!(expected, "{}", value.to_signed()).unwrap();
        }
        module += &text;
    }
    module += &format!(
        "@format = constant [5 x i8] c\"%ld\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\ndefine i32 @main() {{\n{main}ret i32 0\n}}"
    );
    assert_eq!(run(llvm("lli").arg("-O0"), &module), expected);
}
