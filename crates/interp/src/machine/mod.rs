//! Executes functions, over any [`Domain`].
//!
//! A [`Frame`] executes one instruction at a time. [`Frame::run_loop_free`] executes every block
//! under the condition that it is reached, which suits terms; [`run`] follows one path, loops and all.

mod constraints;
mod flow;
mod memory;
mod path;
mod value;
mod vector;
mod x86;

pub use constraints::constrain;
pub use flow::Edge;
pub use memory::{Bytes, is_misaligned, object};
pub use path::{Ending, Run, run};
pub use value::{Value, unknown, value_text};

use pebble_bits::{Bits, Domain};
use pebble_ir::{Flags, Function, Kind, Lane, Op, Operand, pointer};
use smallvec::{SmallVec, smallvec};

use crate::{PoisonDividend, Scalar, semantics};

/// An instruction's index, and a lane of its result.
pub type Site = (usize, usize);

/// What a function's behavior depends on besides its arguments. Only `choice` is needed for a
/// function without memory accesses.
pub trait World<D: Domain> {
    /// Some value, in place of poison that a `freeze` takes.
    fn choice(&mut self, site: Site, width: u32) -> D::Word;

    /// Ends [`Frame::run_loop_free`] early, with a result that means nothing.
    fn is_cancelled(&self) -> bool {
        false
    }

    fn load(&mut self, _address: &D::Word) -> Scalar<D::Word> {
        unreachable!("this world has no memory")
    }

    /// Stores one byte, if `condition` holds.
    fn store(&mut self, _condition: &D::Word, _address: &D::Word, _byte: &Scalar<D::Word>) {
        unreachable!("this world has no memory")
    }

    /// The address of a new object.
    fn allocate(&mut self, _bytes: u64, _align: u64) -> D::Word {
        unreachable!("this world has no stack")
    }
}

impl<D: Domain, F: FnMut(u32) -> D::Word> World<D> for F {
    fn choice(&mut self, _: Site, width: u32) -> D::Word {
        self(width)
    }
}

/// One call of a function. The function must have nothing that [`Function::first_unmodelled`]
/// names, unless the caller supplies those values itself.
pub struct Frame<'a, D: Domain> {
    pub domain: &'a D,
    pub function: &'a Function,
    pub poison_dividend: PoisonDividend,
    pub arguments: Vec<Value<D::Word>>,
    /// By instruction; empty until it is executed.
    pub values: Vec<Value<D::Word>>,
    /// When the call has had undefined behavior so far.
    pub undefined: D::Word,
}

impl<'a, D: Domain> Frame<'a, D> {
    pub fn new(domain: &'a D, function: &'a Function, arguments: &[Value<D::Word>]) -> Self {
        let mut frame = Self {
            domain,
            function,
            poison_dividend: PoisonDividend::default(),
            arguments: Vec::with_capacity(arguments.len()),
            values: vec![Value::new(); function.instructions.len()],
            undefined: domain.bool(false),
        };
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            let (value, undefined) = constrain(domain, argument.clone(), &parameter.constraints);
            frame.undefined_if(&domain.bool(true), undefined);
            frame.arguments.push(value);
        }
        frame
    }

    #[inline]
    pub fn undefined_if(&mut self, reached: &D::Word, condition: Option<D::Word>) {
        if let Some(condition) = condition {
            self.undefined = self.domain.or(&self.undefined, &self.domain.and(reached, &condition));
        }
    }

    #[inline]
    pub fn read(&self, operand: &Operand) -> Value<D::Word> {
        let constant = match operand {
            Operand::Parameter(index) => return self.arguments[*index].clone(),
            Operand::Instruction(index) => return self.values[*index].clone(),
            Operand::Constant(constant) => constant,
        };
        let scalar = |(lane, width): (&Lane, u32)| match lane {
            Lane::Bits(value) => Scalar::defined(self.domain, self.domain.constant(value.clone())),
            Lane::Poison => Scalar::poison(self.domain, width),
            Lane::Undef | Lane::Opaque(_) => unreachable!("`{lane}` is not modelled"),
        };
        constant.lanes.iter().zip(constant.ty.scalar_widths()).map(scalar).collect()
    }

    /// Executes the instruction at `index`, which is not a phi, where `reached` holds.
    #[inline]
    pub fn step(&mut self, index: usize, reached: &D::Word, world: &mut impl World<D>) {
        let instruction = &self.function.instructions[index];
        let mut operands: SmallVec<[_; 3]> =
            instruction.operands.iter().map(|operand| self.read(operand)).collect();
        self.constrain_operands(index, reached, &mut operands);
        let value = self.compute(index, &operands, reached, world);
        self.define(index, reached, value);
    }

    pub fn constrain_operands(
        &mut self,
        index: usize,
        reached: &D::Word,
        operands: &mut [Value<D::Word>],
    ) {
        for (operand, constraints) in
            operands.iter_mut().zip(&self.function.instructions[index].operand_constraints)
        {
            let (value, undefined) = constrain(self.domain, std::mem::take(operand), constraints);
            self.undefined_if(reached, undefined);
            *operand = value;
        }
    }

    /// Gives the instruction at `index` its result, subject to its attributes.
    #[inline]
    pub fn define(&mut self, index: usize, reached: &D::Word, value: Value<D::Word>) {
        let (value, undefined) =
            constrain(self.domain, value, &self.function.instructions[index].constraints);
        self.undefined_if(reached, undefined);
        self.values[index] = value;
    }

    /// The result of an instruction that is neither a phi nor opaque.
    pub fn compute(
        &mut self,
        index: usize,
        operands: &[Value<D::Word>],
        reached: &D::Word,
        world: &mut impl World<D>,
    ) -> Value<D::Word> {
        let instruction = &self.function.instructions[index];
        let (d, ty) = (self.domain, &instruction.ty);
        let width = ty.width().unwrap_or_default();
        let field = |field: u32| {
            field as usize * operands[0].len() / 2..(field as usize + 1) * operands[0].len() / 2
        };
        let (value, undefined) = match instruction.kind {
            Kind::Op(Op::Freeze, _) => {
                let freeze = |(lane, scalar): (usize, &Scalar<D::Word>)| {
                    scalar.frozen(d, &world.choice((index, lane), d.width(&scalar.bits)))
                };
                return operands[0].iter().enumerate().map(freeze).collect();
            }
            // A comparison of pointers sees their first scalar, the address.
            Kind::Op(op, flags) => {
                return self.lanewise(op, flags, operands, &ty.scalar_widths(), reached);
            }
            Kind::WithOverflow(ops) => {
                let widths = ty.scalar_widths();
                let fields = ops.into_iter().zip(widths.chunks(operands[0].len()));
                return fields
                    .flat_map(|(op, widths)| {
                        self.lanewise(op, Flags::new(), operands, widths, reached)
                    })
                    .collect();
            }
            Kind::ExtractField(index) => (operands[0][field(index)].into(), None),
            Kind::InsertField(index) => {
                let mut pair = operands[0].clone();
                pair[field(index)].clone_from_slice(&operands[1]);
                (pair, None)
            }
            Kind::ExtractElement => {
                (smallvec![vector::extract(d, &operands[0], &operands[1][0])], None)
            }
            Kind::InsertElement => {
                (vector::insert(d, &operands[0], &operands[1][0], &operands[2][0]), None)
            }
            Kind::Shuffle(ref mask) => (vector::shuffle(d, &operands[0], &operands[1], mask), None),
            Kind::Bitcast => (vector::regroup(d, &operands[0], width), None),
            Kind::Reduce(op) => (smallvec![vector::reduce(d, op, &operands[0])], None),
            Kind::X86(which) => (x86::apply(d, which, operands), None),
            Kind::Assume => {
                (Value::new(), Some(d.or(&operands[0][0].poison, &d.not(&operands[0][0].bits))))
            }
            Kind::AssumeAligned { align, offset } => {
                let address = &operands[0][pointer::ADDRESS];
                let moved = d.sub(&address.bits, &d.constant(Bits::new(64, offset)));
                (
                    Value::new(),
                    Some(is_misaligned(
                        d,
                        &Scalar { bits: moved, poison: address.poison.clone() },
                        align,
                    )),
                )
            }
            Kind::Address(ref steps, wrap) => {
                (memory::address(d, &operands[0], &operands[1..], steps, wrap), None)
            }
            Kind::PointerToInt => {
                let address = &operands[0][pointer::ADDRESS];
                (
                    smallvec![Scalar {
                        bits: d.resize(&address.bits, width, false),
                        poison: address.poison.clone()
                    }],
                    None,
                )
            }
            Kind::Alloca { bytes, align } => {
                (memory::object(d, &world.allocate(bytes, align), bytes), None)
            }
            Kind::Load { align } => memory::load(d, world, &operands[0], ty, align),
            Kind::Store { align } => (
                Value::new(),
                Some(memory::store(d, world, reached, &operands[1], &operands[0], align)),
            ),
            Kind::Phi(_) | Kind::Opaque(_) => unreachable!("the caller supplies the value"),
        };
        self.undefined_if(reached, undefined);
        value
    }

    /// An operand with one scalar, the condition of a `select`, serves every lane.
    #[inline]
    fn lanewise(
        &mut self,
        op: Op,
        flags: Flags,
        operands: &[Value<D::Word>],
        widths: &[u32],
        reached: &D::Word,
    ) -> Value<D::Word> {
        let d = self.domain;
        let lane = |(lane, width): (usize, &u32)| {
            let scalars: SmallVec<[_; 3]> =
                operands.iter().map(|operand| &operand[lane.min(operand.len() - 1)]).collect();
            self.undefined_if(
                reached,
                semantics::undefined_behavior(d, op, &scalars, self.poison_dividend),
            );
            semantics::apply(d, op, flags.iter().map(|flag| (flag, d.bool(true))), &scalars, *width)
        };
        widths.iter().enumerate().map(lane).collect()
    }
}
