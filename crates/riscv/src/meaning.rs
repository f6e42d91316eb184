//! The instructions that are functions of their operands, on a machine where a pointer is just its address.

use pebble_bits::{Bits, Concrete, Domain};
use pebble_interp::float::{CHOICES, FUSING_CHOICE, PREFERRING_CHOICE};
use pebble_interp::pointer::{self, Stride};
use pebble_interp::world::Settings;
use pebble_interp::{Lane, Scalar, World};
use pebble_ir::{
    AddressStep, Content, Flag, FloatOp, Function, Instruction, Kind, Op, Operand, Type,
};
use smallvec::{SmallVec, smallvec};

use crate::isa::Computation;

pub type Scalars<W> = SmallVec<[Scalar<W>; 1]>;

pub struct Meaning<'d, D: Domain>(World<'d, D>);

pub fn is_pure(instruction: &Instruction) -> bool {
    match &instruction.kind {
        Kind::Float(float) => float.denormals == <[_; 2]>::default(),
        Kind::Op(..)
        | Kind::WithOverflow(_)
        | Kind::Extract(_)
        | Kind::Insert(_)
        | Kind::Bitcast
        | Kind::Same => true,
        Kind::ExtractElement | Kind::InsertElement | Kind::Shuffle(_) | Kind::Reduce(_) => true,
        Kind::Address(..) => instruction.ty.lanes().is_none(),
        Kind::PointerToInt { .. } | Kind::IntToPointer | Kind::MaskPointer => true,
        _ => false,
    }
}

impl Meaning<'static, Concrete> {
    /// Outside any function.
    pub fn on_numbers() -> Self {
        let nothing = Operand::integer(Bits::bool(false));
        Self::new(&Concrete, &Function::straight_line("", Vec::new(), Vec::new(), nothing))
    }
}

impl<'d, D: Domain> Meaning<'d, D> {
    pub fn new(d: &'d D, function: &Function) -> Self {
        Self(World::new(d, [function; 2], Settings::default()))
    }

    /// One of the results that an instruction that [`is_pure`] may have. Where it is poison its bits are free, and they are
    /// those that the machine is likely to have. Some causes of poison are left out, which only asks more of the machine.
    pub fn of(
        &mut self,
        instruction: &Instruction,
        first: &Type,
        operands: &[Scalars<D::Word>],
    ) -> Scalars<D::Word> {
        let (d, width) = (self.0.d, instruction.ty.lane_bits());
        let mut lanes: Vec<Vec<Lane<_>>> =
            operands.iter().map(|own| own.iter().cloned().map(Lane::from).collect()).collect();
        let each = operands[0].iter().cloned();
        match &instruction.kind {
            Kind::Op(Op::Freeze, _) => {
                return each.map(|own| Scalar::defined(d, own.bits)).collect();
            }
            Kind::Same => return operands[0].clone(),
            Kind::IntToPointer => {
                return each
                    .map(|own| Scalar { bits: d.resize(&own.bits, width, false), ..own })
                    .collect();
            }
            Kind::Address(steps, _) => {
                let number = |value: &u64| d.constant(Bits::new(width, *value));
                let steps = operands[1..].iter().zip(steps).map(|(index, step)| match step {
                    AddressStep::Field(offset) => (&index[0], Stride::Field(number(offset))),
                    AddressStep::Scaled(scale) => (&index[0], Stride::Scaled(number(scale))),
                });
                return smallvec![pointer::moved(
                    d,
                    &operands[0][0],
                    steps,
                    [0; 3].map(|_| d.bool(false)),
                    |_| d.bool(false)
                )];
            }
            Kind::Float(float) if float.chooses() => {
                let is_made = |index: usize| match index % CHOICES as usize {
                    FUSING_CHOICE => matches!(float.op, FloatOp::MulAdd { .. }),
                    choice => choice == PREFERRING_CHOICE,
                };
                let count = (CHOICES * instruction.ty.lanes().unwrap_or(1)) as usize;
                lanes.push(
                    (0..count)
                        .map(|index| Scalar::defined(d, d.bool(is_made(index))).into())
                        .collect(),
                );
            }
            _ => {}
        }
        let lanes: Vec<_> = lanes.iter().map(Vec::as_slice).collect();
        let mut result: Scalars<_> = self
            .0
            .compute(&instruction.kind, &instruction.ty, first, &lanes)
            .into_iter()
            .map(|own| own.scalar)
            .collect();
        match (instruction.op(), &mut result[..]) {
            (Some((Op::ZExt, flags)), [only])
                if flags.contains(Flag::NNeg) && *first == Type::Int(32) =>
            {
                only.bits = d.extend(&operands[0][0].bits, width, true)
            }
            (Some((op @ (Op::Shl | Op::LShr | Op::AShr), _)), [only])
                if matches!(width, 32 | 64) =>
            {
                let amount = d.and(&operands[1][0].bits, &d.number(width, i64::from(width) - 1));
                only.bits = pebble_interp::semantics::wrapped(
                    d,
                    op,
                    &[&operands[0][0].bits, &amount],
                    width,
                )
            }
            _ => {}
        }
        result
    }

    /// The bits that a machine instruction computes.
    pub fn of_machine(
        &mut self,
        Computation { function, .. }: &Computation,
        arguments: &[D::Word],
    ) -> D::Word {
        let (d, mut values) = (self.0.d, Vec::<D::Word>::new());
        let read = |values: &[D::Word], operand: &Operand| match (operand, operand.content()) {
            (Operand::Parameter(index), _) => arguments[*index].clone(),
            (Operand::Instruction(index), _) => values[*index].clone(),
            (_, Some(Content::Bits(bits))) => d.constant(bits.clone()),
            _ => unreachable!("the builder makes no other constants"),
        };
        for instruction in &function.instructions {
            let operands: SmallVec<[_; 3]> = instruction
                .operands
                .iter()
                .map(|own| smallvec![Scalar::defined(d, read(&values, own))])
                .collect();
            values.push(
                self.of(instruction, function.type_of(&instruction.operands[0]), &operands)
                    .swap_remove(0)
                    .bits,
            );
        }
        read(&values, function.blocks[0].exit.operand().expect("it returns its value"))
    }
}
