//! Makes an instruction's computation a function of Pebble's IR.

use std::cell::RefCell;

use pebble_bits::Bits;
use pebble_ir::{
    Constant, Content, Flags, Float, Format, Function, Kind, Op, Operand, Parameter, Type,
};

use super::{Form, Instruction, Register};

/// Only the bits count: where the function would have none, as of a quotient by zero, a `select` drops them.
pub struct Computation {
    /// Its arguments, of 64 bits. That of a load has none here.
    pub sources: Vec<Register>,
    pub function: Function,
}

/// An operand, and its type.
#[derive(Clone, PartialEq)]
pub struct Value(Operand, Type);

pub struct Builder<'i> {
    instruction: &'i Instruction,
    sources: Vec<Register>,
    made: RefCell<Vec<pebble_ir::Instruction>>,
}

pub(super) fn lift(instruction: &Instruction) -> Computation {
    let loaded = if let Form::Load(bytes) = instruction.row.form { Some(8 * bytes) } else { None };
    let sources = instruction.sources().filter(|_| loaded.is_none()).collect();
    let builder = Builder { instruction, sources, made: RefCell::default() };
    let Value(result, _) = (instruction.row.meaning)(&builder);
    let widths = builder.sources.iter().map(|_| 64).chain(loaded);
    let parameters = widths.map(|width| Parameter::new("", Type::Int(width))).collect();
    Computation {
        function: Function::straight_line("", parameters, builder.made.take(), result),
        sources: builder.sources,
    }
}

impl Builder<'_> {
    /// A source register, or after those the immediate; or what is loaded.
    pub fn input(&self, index: usize) -> Value {
        match (self.instruction.row.form, self.sources.get(index)) {
            (Form::Load(bytes), _) => Value(Operand::Parameter(0), Type::Int(8 * bytes)),
            (_, Some(register)) => {
                let first = self.sources.iter().position(|own| own == register).unwrap_or(index);
                Value(Operand::Parameter(first), Type::Int(64))
            }
            _ => self.number(64, self.instruction.immediate()),
        }
    }

    pub fn address(&self) -> Value {
        self.number(64, self.instruction.address as i64)
    }

    pub fn number(&self, width: u32, value: i64) -> Value {
        Value(Operand::integer(Bits::signed(width, value)), Type::Int(width))
    }

    pub fn to(&self, op: Op, ty: Type, operands: &[&Value]) -> Value {
        let float =
            op.float().map(|op| Float { op, flags: Flags::new(), denormals: Default::default() });
        let kind = match float {
            Some(float) => Kind::Float(float),
            None if op.is_on_integers() => Kind::Op(op, Flags::new()),
            None => Kind::Bitcast,
        };
        let (mut made, operands) =
            (self.made.borrow_mut(), operands.iter().map(|own| own.0.clone()).collect());
        made.push(pebble_ir::Instruction::new("", ty.clone(), kind, operands));
        Value(Operand::Instruction(made.len() - 1), ty)
    }

    /// One whose result is a bit, or of the type of its last operand.
    pub fn op(&self, op: Op, operands: &[&Value]) -> Value {
        let is_test = matches!(op.shape(), pebble_ir::Shape::Test | pebble_ir::Shape::Classify);
        self.to(
            op,
            if is_test { Type::Int(1) } else { operands[operands.len() - 1].1.clone() },
            operands,
        )
    }

    pub fn with(&self, op: Op, value: &Value, number: i64) -> Value {
        self.op(op, &[value, &self.number(value.1.lane_bits(), number)])
    }

    pub fn low(&self, width: u32, value: &Value) -> Value {
        if value.1 == Type::Int(width) {
            value.clone()
        } else {
            self.to(Op::Trunc, Type::Int(width), &[value])
        }
    }

    /// `op` is one of the two extensions.
    pub fn whole(&self, op: Op, value: &Value) -> Value {
        if value.1 == Type::Int(64) { value.clone() } else { self.to(op, Type::Int(64), &[value]) }
    }

    /// `compute` on the low `width` bits of the two inputs, and then extended by its sign.
    pub fn at(&self, width: u32, compute: impl FnOnce(&Value, &Value) -> Value) -> Value {
        self.whole(
            Op::SExt,
            &compute(&self.low(width, &self.input(0)), &self.low(width, &self.input(1))),
        )
    }

    pub fn binary(&self, width: u32, op: Op) -> Value {
        self.at(width, |a, b| self.op(op, &[a, b]))
    }

    pub fn unary(&self, width: u32, op: Op) -> Value {
        self.at(width, |a, _| self.op(op, &[a]))
    }

    pub fn test(&self, op: Op) -> Value {
        self.op(op, &[&self.input(0), &self.input(1)])
    }

    pub fn shift(&self, width: u32, op: Op) -> Value {
        self.at(width, |a, b| self.op(op, &[a, &self.with(Op::And, b, i64::from(width) - 1)]))
    }

    pub fn rotate(&self, width: u32, op: Op) -> Value {
        self.at(width, |a, b| self.op(op, &[a, a, b]))
    }

    pub fn divide(&self, width: u32, op: Op) -> Value {
        self.at(width, |a, b| {
            let by_zero =
                if matches!(op, Op::UDiv | Op::SDiv) { self.number(width, -1) } else { a.clone() };
            self.op(Op::Select, &[&self.with(Op::Eq, b, 0), &by_zero, &self.op(op, &[a, b])])
        })
    }

    /// The high half of a product, with an extension for each factor.
    pub fn high_product(&self, extensions: [Op; 2]) -> Value {
        let [a, b] =
            [0, 1].map(|index| self.to(extensions[index], Type::Int(128), &[&self.input(index)]));
        self.low(64, &self.with(Op::LShr, &self.op(Op::Mul, &[&a, &b]), 64))
    }

    /// The low `width` bits of the first input, without a sign.
    pub fn unsigned(&self, width: u32) -> Value {
        self.whole(Op::ZExt, &self.low(width, &self.input(0)))
    }

    pub fn scaled_sum(&self, width: u32, amount: i64) -> Value {
        self.op(Op::Add, &[&self.with(Op::Shl, &self.unsigned(width), amount), &self.input(1)])
    }

    pub fn not(&self, value: &Value) -> Value {
        self.with(Op::Xor, value, -1)
    }

    /// The bit that the second input names.
    pub fn single_bit(&self) -> Value {
        self.op(Op::Shl, &[&self.number(64, 1), &self.with(Op::And, &self.input(1), 63)])
    }

    /// Bit logic on the first input and `other`.
    pub fn logic(&self, op: Op, other: &Value) -> Value {
        self.op(op, &[&self.input(0), other])
    }

    pub fn or_in_bytes(&self) -> Value {
        (0..8).fold(self.number(64, 0), |others, byte| {
            let mask = self.number(64, 0xff << (8 * byte));
            let is_set = self.with(Op::Ne, &self.logic(Op::And, &mask), 0);
            self.op(
                Op::Or,
                &[&others, &self.op(Op::Select, &[&is_set, &mask, &self.number(64, 0)])],
            )
        })
    }

    pub fn format(&self) -> Format {
        if self.instruction.is_double() { Format::Double } else { Format::Single }
    }

    fn canonical_nan(format: Format) -> Value {
        let bits = if format == Format::Double {
            Bits::new(64, 0x7ff8 << 48)
        } else {
            Bits::new(32, 0x7fc0_0000)
        };
        Value(
            Operand::Constant(
                Constant { ty: Type::Float(format), content: Content::Bits(bits) }.into(),
            ),
            Type::Float(format),
        )
    }

    /// A `float` is a NaN unless the upper half of its register is all ones.
    pub fn unboxed(&self, index: usize, format: Format) -> Value {
        let register = self.input(index);
        let number =
            self.to(Op::BitsToFloat, Type::Float(format), &[&self.low(format.bits(), &register)]);
        if format == Format::Double {
            return number;
        }
        let is_boxed = self.with(Op::Eq, &self.low(32, &self.with(Op::LShr, &register, 32)), -1);
        self.op(Op::Select, &[&is_boxed, &number, &Self::canonical_nan(format)])
    }

    pub fn float(&self, index: usize) -> Value {
        self.unboxed(index, self.format())
    }

    pub fn bits(&self, number: &Value) -> Value {
        self.to(Op::FloatToBits, Type::Int(number.1.lane_bits()), &[number])
    }

    /// The content of a register that holds these bits of a floating-point number.
    pub fn boxed(&self, bits: &Value) -> Value {
        if bits.1 == Type::Int(64) {
            bits.clone()
        } else {
            self.with(Op::Or, &self.whole(Op::ZExt, bits), -1 << 32)
        }
    }

    pub fn result(&self, number: &Value) -> Value {
        self.boxed(&self.bits(number))
    }

    pub fn arithmetic(&self, op: Op) -> Value {
        let operands: Vec<_> = (0..op.arity()).map(|index| self.float(index)).collect();
        self.result(&self.op(op, &Vec::from_iter(&operands)))
    }

    pub fn fused(&self, negates_product: bool, negates_addend: bool) -> Value {
        let [a, b, c] =
            [(0, negates_product), (1, false), (2, negates_addend)].map(|(index, negates)| {
                if negates { self.op(Op::FNeg, &[&self.float(index)]) } else { self.float(index) }
            });
        self.result(&self.op(Op::Fma, &[&a, &b, &c]))
    }

    /// The first number with the sign that `sign` makes of the bits of both; or `same` of it, if the two are one.
    pub fn with_sign(&self, same: Option<Op>, sign: impl FnOnce(&Value, &Value) -> Value) -> Value {
        let [a, b] = [0, 1].map(|index| self.float(index));
        if self.input(0) == self.input(1) {
            return self.result(&same.map_or(a.clone(), |op| self.op(op, &[&a])));
        }
        let sign = self.to(Op::BitsToFloat, a.1.clone(), &[&sign(&self.bits(&a), &self.bits(&b))]);
        self.result(&self.op(Op::CopySign, &[&a, &sign]))
    }

    pub fn compare(&self, op: Op) -> Value {
        self.whole(Op::ZExt, &self.op(op, &[&self.float(0), &self.float(1)]))
    }

    /// LLVM has the NaNs first, and RISC-V last.
    pub fn class(&self) -> Value {
        (0..10).fold(self.number(64, 0), |others, bit| {
            let is_in =
                self.op(Op::IsFpClass, &[&self.float(0), &self.number(32, 1 << ((bit + 2) % 10))]);
            self.op(Op::Select, &[&is_in, &self.number(64, 1 << bit), &others])
        })
    }

    /// It saturates, and a NaN gives the greatest.
    pub fn integer(&self, width: u32, is_signed: bool) -> Value {
        let number = self.float(0);
        let rounding =
            [Some(Op::RoundEven), None, Some(Op::Floor), Some(Op::Ceil), Some(Op::Round)];
        let rounding =
            rounding.get(self.instruction.rounding() as usize).copied().unwrap_or(rounding[0]);
        let rounded = rounding.map_or(number.clone(), |op| self.op(op, &[&number]));
        let (op, greatest) =
            if is_signed { (Op::FPToSISat, i64::MAX >> (64 - width)) } else { (Op::FPToUISat, -1) };
        let (is_nan, plain) =
            (self.op(Op::FUno, &[&number, &number]), self.to(op, Type::Int(width), &[&rounded]));
        self.whole(
            Op::SExt,
            &self.op(Op::Select, &[&is_nan, &self.number(width, greatest), &plain]),
        )
    }

    pub fn of_integer(&self, width: u32, op: Op) -> Value {
        let (integer, is_signed) = (self.low(width, &self.input(0)), op == Op::SIToFP);
        let (ty, wide) = (Type::Float(self.format()), Type::Int(width + 2));
        let nearest = self.bits(&self.to(op, ty.clone(), &[&integer]));
        let mode @ 1..=4 = self.instruction.rounding() else { return self.boxed(&nearest) };
        // The other modes give the nearest number, or its neighbor on the integer's side.
        let exact = self.to(if is_signed { Op::SExt } else { Op::ZExt }, wide.clone(), &[&integer]);
        let error = |bits: &Value| {
            let number = self.to(Op::BitsToFloat, ty.clone(), &[bits]);
            self.op(Op::Sub, &[&self.to(Op::FPToSISat, wide.clone(), &[&number]), &exact])
        };
        let [is_above, is_below] = [Op::Sgt, Op::Slt].map(|op| self.with(op, &error(&nearest), 0));
        let is_negative = self.with(Op::Slt, &exact, 0);
        let is_beyond = self.op(Op::Select, &[&is_negative, &is_below, &is_above]);
        let [inner, outer] = [-1, 1].map(|step| self.with(Op::Add, &nearest, step));
        let moves = match mode {
            1 => is_beyond.clone(),
            2 => is_above,
            3 => is_below,
            _ => {
                let both = self.op(Op::Add, &[&error(&nearest), &error(&outer)]);
                self.op(
                    Op::And,
                    &[&self.with(Op::Eq, &both, 0), &self.op(Op::Or, &[&is_above, &is_below])],
                )
            }
        };
        let neighbor = self.op(Op::Select, &[&is_beyond, &inner, &outer]);
        self.boxed(&self.op(Op::Select, &[&moves, &neighbor, &nearest]))
    }

    pub fn convert(&self, op: Op, [from, to]: [Format; 2]) -> Value {
        self.result(&self.to(op, Type::Float(to), &[&self.unboxed(0, from)]))
    }
}
