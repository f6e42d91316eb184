//! Candidate programs, and their values on machine words.

use pebble_bits::{Bits, low_mask, sign_extend};
use pebble_ir::{Flags, Function, Instruction, Kind, Op, Operand, Type};
use pebble_lab::search_space::answer_parameters;
use smallvec::SmallVec;

/// The other comparisons are these with their operands exchanged.
pub const OPERATIONS: [Op; 27] = {
    use Op::*;
    [
        And, Xor, Or, Add, Sub, LShr, AShr, Shl, Mul, Eq, Ne, Ult, Slt, Ule, Sle, Select, ZExt,
        SExt, Trunc, UMin, UMax, SMin, SMax, Abs, Ctpop, Ctlz, Cttz,
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// An argument, or after those the result of a step.
    Value(usize),
    Constant(u64),
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub op: Op,
    /// The first `op.arity()` count.
    pub inputs: [Input; 3],
    /// That of the last operand.
    pub operand_width: u32,
    pub width: u32,
}

pub type Steps = SmallVec<[Step; 4]>;

impl Step {
    pub fn new(op: Op, inputs: &[Input], operand_width: u32, width: u32) -> Self {
        Self {
            op,
            inputs: [0, 1, 2].map(|index| inputs[index.min(inputs.len() - 1)]),
            operand_width,
            width,
        }
    }

    pub fn uses(&self, value: usize) -> bool {
        self.inputs.contains(&Input::Value(value))
    }

    #[inline(always)]
    pub fn value(&self, value_of: impl Fn(usize) -> u64) -> Option<u64> {
        let operands = self.inputs.map(|input| match input {
            Input::Value(index) => value_of(index),
            Input::Constant(constant) => constant,
        });
        quick_value(self.op, operands, self.operand_width, self.width)
    }
}

/// The interpreter's result for one of [`OPERATIONS`], fast enough for the inner loop; `None` is poison.
/// It only filters: a test compares it with the interpreter, and the checker has the last word.
#[inline(always)]
pub fn quick_value(op: Op, [a, b, c]: [u64; 3], operand_width: u32, width: u32) -> Option<u64> {
    let (signed_a, signed_b) = (sign_extend(a, operand_width), sign_extend(b, operand_width));
    let value = match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl | Op::LShr | Op::AShr if b >= width.into() => return None,
        Op::Shl => a << b,
        Op::LShr => a >> b,
        Op::AShr => (signed_a >> b) as u64,
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
        Op::Ult => (a < b).into(),
        Op::Ule => (a <= b).into(),
        Op::Slt => (signed_a < signed_b).into(),
        Op::Sle => (signed_a <= signed_b).into(),
        Op::Select => {
            if a == 1 {
                b
            } else {
                c
            }
        }
        Op::SExt => signed_a as u64,
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::SMin => signed_a.min(signed_b) as u64,
        Op::SMax => signed_a.max(signed_b) as u64,
        Op::Abs => signed_a.unsigned_abs(),
        Op::Ctpop => a.count_ones().into(),
        Op::Ctlz => (a.leading_zeros() - (64 - width)).into(),
        Op::Cttz => a.trailing_zeros().min(width).into(),
        _ => a,
    };
    Some(value & low_mask(width))
}

/// The result of the last step on `arguments`.
pub fn evaluate(steps: &[Step], arguments: &[u64]) -> Option<u64> {
    let mut values: SmallVec<[u64; 8]> = arguments.into();
    for step in steps {
        values.push(step.value(|index| values[index])?);
    }
    values.pop()
}

/// The steps as `@opt`, with the parameters of `source` and constants on the right.
pub fn function(source: &Function, steps: &[Step]) -> Function {
    let arity = source.parameters.len();
    let instruction = |(index, step): (usize, &Step)| {
        let operand = |input: &Input| match *input {
            Input::Value(value) if value < arity => Operand::Parameter(value),
            Input::Value(value) => Operand::Instruction(value - arity),
            Input::Constant(constant) => Operand::integer(Bits::new(step.operand_width, constant)),
        };
        let (mut op, mut operands): (_, Vec<_>) =
            (step.op, step.inputs[..step.op.arity()].iter().map(operand).collect());
        let is_backwards = match step.inputs {
            [Input::Value(first), Input::Value(second), _] => first > second,
            [first, ..] => matches!(first, Input::Constant(_)),
        };
        if let Some(swapped) = op.swapped().filter(|_| is_backwards) {
            op = swapped;
            operands.reverse();
        }
        Instruction::new(
            format!("%t{index}"),
            Type::Int(step.width),
            Kind::Op(op, Flags::new()),
            operands,
        )
    };
    let instructions = steps.iter().enumerate().map(instruction).collect();
    Function::straight_line(
        "@opt",
        answer_parameters(source).collect(),
        instructions,
        Operand::Instruction(steps.len() - 1),
    )
}
