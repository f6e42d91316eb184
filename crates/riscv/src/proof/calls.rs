//! Jumps, calls and the return, with the calling convention.

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::{Scalar, semantics};
use pebble_ir::{Callee, Constraints, Exit, Instruction, Kind, Op, Passing, Type};

use super::aliasing::Origin;
use super::frame::Location;
use super::path::{Outcome, Path, Step, Waiting};
use super::prover::Name;
use super::source::Value;
use super::{Context, Stop, no_model};
use crate::abi::{
    Extension, GLOBAL_POINTER, Piece, Place, STACK_ALIGNMENT, Signature, is_preserved,
    refuse_unusual,
};
use crate::isa::Register;

/// What the compiler's runtime library does for a machine without the M extension.
const RUNTIME: [(&str, Op); 5] = [
    ("@__muldi3", Op::Mul),
    ("@__udivdi3", Op::UDiv),
    ("@__divdi3", Op::SDiv),
    ("@__umoddi3", Op::URem),
    ("@__moddi3", Op::SRem),
];

/// A call as the machine has to make it.
struct Wanted {
    /// Any of these.
    callees: Vec<Scalar<Term>>,
    arguments: Vec<Value>,
    signature: Signature,
    /// It returns the argument at this index.
    returned: Option<usize>,
    is_tail: bool,
}

/// What a register holds when the function is entered.
pub fn at_entry(c: &Context<'_>, register: Register) -> Term {
    match (register, c.subject.image.address_of(GLOBAL_POINTER)) {
        (Register::STACK, _) => c.prover.stack(),
        (Register::GLOBAL, Some(address)) => c.d.number(64, address as i64),
        _ => c.prover.variable(Name::of_register(register), 64),
    }
}

/// The functions of the C library that an instruction may be a call of.
fn library_names(instruction: &Instruction) -> Option<&'static [&'static str]> {
    Some(match instruction.kind {
        Kind::Copy { may_overlap: false, .. } => &["@memcpy"],
        Kind::Copy { .. } => &["@memmove"],
        Kind::Fill(_) => &["@memset"],
        Kind::CompareBytes { orders: true, .. } => &["@memcmp"],
        Kind::CompareBytes { .. } => &["@bcmp", "@memcmp"],
        Kind::Allocate(own) if own.is_zeroed => &["@calloc"],
        Kind::Allocate(_) => &["@malloc"],
        Kind::Free => &["@free"],
        _ => return None,
    })
}

impl Path {
    pub fn jump(
        &mut self,
        c: &Context<'_>,
        link: Register,
        target: Term,
        next: u64,
        outcome: &mut Outcome,
    ) -> Step {
        let (known, code) = (c.d.known(&target).map(|own| own.low_word() & !1), &c.subject.code);
        let is_self_call = known == Some(code.start) && matches!(self.waiting, Waiting::Call(_));
        match (link, known) {
            (Register::ZERO, Some(address))
                if code.contains(&address) && !is_self_call && !self.has_read_table =>
            {
                self.address = address;
                Ok(())
            }
            (Register::ZERO, _)
                if self.has_read_table
                    && known.is_none_or(|own| code.contains(&own))
                    && self.waiting == Waiting::Branch =>
            {
                self.jump_by_table(c, target, outcome)
            }
            (Register::ZERO, _) if target == at_entry(c, Register::RETURN_ADDRESS) => {
                self.leave(c, outcome)
            }
            (Register::ZERO, Some(address)) if code.contains(&address) && !is_self_call => {
                (self.address, self.has_read_table) = (address, false);
                Ok(())
            }
            (Register::ZERO | Register::RETURN_ADDRESS, _) => {
                let target =
                    known.map_or(target, |own| c.d.number(64, c.subject.image.callee(own) as i64));
                self.call(c, target, (link != Register::ZERO).then_some(next), outcome)
            }
            _ => Err(no_model(format_args!("a call that links through {link}"))),
        }
    }

    fn wanted(&self, c: &Context<'_>, instruction: &Instruction) -> Step<Wanted> {
        let (d, function, plain) = (c.d, c.subject.function, Constraints::default());
        let mut arguments: Vec<_> =
            instruction.operands.iter().map(|own| self.read_loosely(c, own)).try_collect()?;
        let mut types =
            instruction.operands.iter().map(|own| function.type_of(own).clone()).collect_vec();
        let (mut result, mut constraints) =
            (instruction.ty.clone(), &instruction.operand_constraints[..]);
        let (mut passing, mut returned) =
            (Passing::default(), constraints.iter().position(|own| own.returned));
        let (callees, is_tail) = match (&instruction.kind, library_names(instruction)) {
            (Kind::Call(call), _)
                if call.callee.is_operand() && arguments.len() == constraints.len() + 1 =>
            {
                refuse_unusual(call.texts()).map_err(no_model)?;
                (passing, _) = (call.passing.0, types.pop());
                (arguments.pop().into_iter().flatten().collect(), call.is_tail)
            }
            (kind, Some(names)) => {
                if let Kind::CompareBytes { bytes, .. } = kind {
                    arguments.push([Scalar::defined(d, d.number(64, *bytes as i64))].into());
                    types.push(Type::Int(64));
                } else if let Kind::Copy { .. } | Kind::Fill(_) = kind {
                    let length = &mut arguments[2][0].bits;
                    *length = d.resize(length, 64, false);
                    (types[2], result, returned, constraints) =
                        (Type::Int(64), types[0].clone(), Some(0), &[]);
                }
                let may_call = kind.access().is_none_or(|own| !own.is_inline.0);
                let addresses = names
                    .iter()
                    .filter_map(|own| c.subject.image.address_of(own))
                    .filter(|own| may_call && *own != c.subject.code.start);
                (
                    addresses.map(|own| Scalar::defined(d, d.number(64, own as i64))).collect(),
                    kind.access().is_none_or(|own| own.is_tail),
                )
            }
            _ => {
                return Err(no_model(format_args!(
                    "`{}` in machine code",
                    function.instruction_text(instruction)
                )));
            }
        };
        let described = types.iter().zip(constraints.iter().chain(std::iter::repeat(&plain)));
        let signature = Signature::new(
            described,
            (&result, &instruction.constraints),
            passing,
            c.subject.image.float_bits,
        )
        .map_err(no_model)?;
        Ok(Wanted { callees, arguments, signature, returned, is_tail })
    }

    fn expect_piece(
        &self,
        c: &Context<'_>,
        value: &Value,
        piece: &Piece,
        what: impl std::fmt::Display,
    ) -> Step {
        let (d, lane) = (c.d, value[piece.lane]);
        let is_whole = piece.extension != Extension::Any;
        let (location, width) = match piece.place {
            Place::Register(register) => {
                (Location::Register(register), if is_whole { 64 } else { piece.bits })
            }
            Place::Stack(offset) if is_whole => {
                (Location::Slot(self.stack_offset(c)? + offset, 8), 64)
            }
            Place::Stack(offset) => {
                (Location::Slot(self.stack_offset(c)? + offset, piece.bits.div_ceil(8)), piece.bits)
            }
        };
        match self.frame.get(d, location).map(|own| d.extract(&own, 0, width)) {
            Some(found) => {
                let bits =
                    piece.extension.of(d, &d.extract(&lane.bits, piece.low, piece.bits), &found);
                self.expect(c, Scalar { bits, ..lane }, found, what)
            }
            None if d.is(&lane.poison, true) => Ok(()),
            None => Err(self.fail(c, d.bool(false), what)),
        }
    }

    /// Leaves in the registers what a callee may.
    fn clobber(&mut self, c: &Context<'_>) {
        for register in Register::all().filter(|own| !is_preserved(*own)) {
            let anything = self.fresh(c, 64);
            self.frame.set_register(register, anything);
        }
    }

    /// Whether the call is one of the [`RUNTIME`], which is then done.
    fn call_runtime(&mut self, c: &Context<'_>, target: Term) -> Step<bool> {
        let is_it = |(name, _): &&(&str, Op)| {
            let is_target = |own: u64| c.d.number(64, own as i64) == target;
            // One that the module names is a function like any other.
            c.subject.image.address_of(name).is_some_and(is_target)
                && c.subject.globals.get(name).is_none()
        };
        let Some((_, op)) = RUNTIME.iter().find(is_it) else { return Ok(false) };
        let ([a, b], result) =
            ([10, 11].map(|own| self.frame.register(Register(own))), Register(10));
        self.clobber(c);
        let value = semantics::wrapped(c.d, *op, &[&a, &b], 64);
        let has_none = semantics::has_no_value(c.d, *op, &[&a, &b]).unwrap_or(c.d.bool(false));
        self.frame
            .set_register(result, c.d.choose(&has_none, &self.frame.register(result), &value));
        Ok(true)
    }

    /// Without an address to come back to, it is a tail call.
    fn call(
        &mut self,
        c: &Context<'_>,
        target: Term,
        back: Option<u64>,
        outcome: &mut Outcome,
    ) -> Step {
        let (d, stack, never) = (c.d, self.stack_offset(c)?, c.d.bool(false));
        let return_address = self.frame.register(Register::RETURN_ADDRESS);
        if stack % STACK_ALIGNMENT != 0 {
            return Err(self.fail(c, never, "that the stack is aligned"));
        } else if back.is_none() {
            self.expect(
                c,
                Scalar::defined(d, at_entry(c, Register::RETURN_ADDRESS)),
                return_address,
                "that ra is restored",
            )?;
        }
        let has_frame = c.placement.allocas().all(|(_, own)| own.start >= stack);
        if !((has_frame || back.is_none()) && self.call_runtime(c, target)?) {
            let (Waiting::Call(index) | Waiting::Transfer(index)) = self.waiting else {
                return self.urge(c, outcome, "this call");
            };
            let wanted = self.wanted(c, &c.subject.function.instructions[index])?;
            let callee =
                wanted.callees.iter().find(|own| own.bits == target).or(wanted.callees.first());
            if self.waiting == Waiting::Transfer(index)
                && callee.is_none_or(|own| own.bits != target)
            {
                return self.urge(c, outcome, "this call");
            }
            let callee =
                *callee.ok_or_else(|| self.fail(c, never, "that it calls the source's callee"))?;
            self.expect(c, callee, target, "that it calls the source's callee")?;
            let below = stack + wanted.signature.stack_bytes;
            let keeps_objects = match back {
                Some(_) => c.placement.allocas().all(|(_, own)| own.start >= below),
                None => {
                    wanted.signature.stack_bytes == 0
                        && (wanted.is_tail || !c.placement.has_allocas())
                }
            };
            self.hand_over(c, index, &wanted, back.is_none())?;
            if !keeps_objects || below > 0 {
                return Err(self.fail(
                    c,
                    never,
                    "that the callee leaves the function's own objects alone",
                ));
            }
            self.frame.forget(i64::MIN..below);
            self.come_back(c, index, &wanted)?;
        }
        match back {
            Some(address) => self.address = address,
            // The callee has returned in its place.
            None => loop {
                if self.waiting == Waiting::Return {
                    return self.leave(c, outcome);
                } else if !self.catch_up(c)? {
                    return Err(self.fail(c, never, "that the source returns after this call"));
                }
            },
        }
        Ok(())
    }

    fn hand_over(&self, c: &Context<'_>, index: usize, wanted: &Wanted, is_last: bool) -> Step {
        let function = c.subject.function;
        for (number, (value, pieces)) in
            (1..).zip(wanted.arguments.iter().zip(&wanted.signature.arguments))
        {
            let what = format!(
                "that it passes argument {number} of `{}`",
                function.instruction_text(&function.instructions[index])
            );
            pieces.iter().try_for_each(|piece| self.expect_piece(c, value, piece, &what))?;
        }
        if is_last {
            self.expect_restored(c)?;
        }
        self.expect_stores(c, is_last)
    }

    fn come_back(&mut self, c: &Context<'_>, index: usize, wanted: &Wanted) -> Step {
        let (d, instruction) = (c.d, &c.subject.function.instructions[index]);
        if matches!(&instruction.kind, Kind::Call(call) if call.promises.no_return) {
            return Err(Stop::Done);
        }
        self.accesses
            .retain(|own| matches!(own.claims.origin, Origin::Global { is_constant: true, .. }));
        self.clobber(c);
        let widths = instruction.ty.scalars().into_iter().map(Type::lane_bits).collect_vec();
        let mut result: Value =
            widths.into_iter().map(|width| Scalar::defined(d, self.fresh(c, width))).collect();
        if let Some(same) =
            wanted.returned.map(|own| &wanted.arguments[own]).filter(|own| own.len() == 1)
        {
            // In the place of poison the machine has passed, and gets back, anything.
            let bits =
                d.choose(&same[0].poison, &self.fresh(c, d.width(&same[0].bits)), &same[0].bits);
            result = [Scalar::defined(d, bits)].into();
        }
        for piece in &wanted.signature.result {
            let Place::Register(register) = piece.place else {
                unreachable!("the signature would be refused")
            };
            let bits = d.extract(&result[piece.lane].bits, piece.low, piece.bits);
            self.frame.set_register(
                register,
                piece.extension.of(d, &bits, &self.frame.register(register)),
            );
        }
        self.define(
            c,
            index,
            result.into_iter().take(instruction.ty.scalar_count() as usize).collect(),
        )?;
        self.resume(c, index + 1)
    }

    /// With `is_last`, the function's own objects are gone.
    fn expect_stores(&self, c: &Context<'_>, is_last: bool) -> Step {
        if self.awaited().is_some() {
            return Err(self.fail(
                c,
                c.d.bool(false),
                "that it has made all the source's volatile accesses",
            ));
        }
        match self
            .due_stores(c)
            .all(|own| is_last && matches!(own.claims.origin, Origin::Alloca(_)))
        {
            true => Ok(()),
            false => Err(self.fail(c, c.d.bool(false), "that it has done all the source's stores")),
        }
    }

    fn expect_restored(&self, c: &Context<'_>) -> Step {
        Register::all().filter(|own| is_preserved(*own)).try_for_each(|own| {
            self.expect(
                c,
                Scalar::defined(c.d, at_entry(c, own)),
                self.frame.register(own),
                format_args!("that {own} is restored"),
            )
        })
    }

    fn leave(&mut self, c: &Context<'_>, outcome: &mut Outcome) -> Step {
        let (Waiting::Return, Exit::Return(result)) =
            (self.waiting, &c.subject.function.blocks[self.block].exit)
        else {
            return self.urge(c, outcome, "come to its end");
        };
        if let Some(result) = result {
            let value = c
                .source
                .constrained(self.read_loosely(c, result)?, &c.subject.function.result_constraints);
            c.subject.signature.result.iter().try_for_each(|piece| {
                self.expect_piece(c, &value, piece, "that it returns the source's value")
            })?;
        }
        self.expect_restored(c)?;
        self.expect_stores(c, true)?;
        Err(Stop::Done)
    }

    pub fn trap(&mut self, c: &Context<'_>, outcome: &mut Outcome) -> Step {
        let is_trap = |index: usize| matches!(&c.subject.function.instructions[index].kind, Kind::Call(call) if call.callee == Callee::Signal && call.promises.no_return);
        let is_illegal =
            c.code.get(self.address).is_some_and(|own| own.instruction.row.name == "unimp");
        match self.waiting {
            Waiting::Call(index) if is_trap(index) && is_illegal => {
                self.expect_stores(c, true).and(Err(Stop::Done))
            }
            _ => self.urge(c, outcome, "this trap"),
        }
    }
}
