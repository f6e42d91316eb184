//! A call of the machine has to be the one at which the source waits.

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::{Scalar, semantics};
use pebble_ir::{Instruction, Kind, Type};

use super::aliasing::Origin;
use super::convention::at_entry;
use super::path::{Outcome, Path, Step, Waiting};
use super::source::Value;
use super::{Context, Stop, no_model};
use crate::Subject;
use crate::abi::{Place, STACK_ALIGNMENT, Signature, is_preserved};
use crate::isa::Register;
use crate::library::{self, RUNTIME};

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

impl Path {
    fn wanted(&self, c: &Context<'_>, instruction: &Instruction) -> Step<Wanted> {
        let (d, Subject { function, image, code, .. }) = (c.d, c.subject);
        let mut arguments: Vec<_> =
            instruction.operands.iter().map(|own| self.read_loosely(c, own)).try_collect()?;
        let signature =
            Signature::of_call(function, instruction, image.float_bits).map_err(no_model)?;
        let mut returned = instruction.operand_constraints.iter().position(|own| own.returned);
        match &instruction.kind {
            Kind::Call(call) => {
                let callees = arguments.pop().into_iter().flatten().collect();
                return Ok(Wanted {
                    callees,
                    arguments,
                    signature,
                    returned,
                    is_tail: call.is_tail,
                });
            }
            Kind::CompareBytes { bytes, .. } => {
                arguments.push([Scalar::defined(d, d.number(64, *bytes as i64))].into())
            }
            Kind::Copy { .. } | Kind::Fill(_) => {
                (arguments[2][0].bits, returned) =
                    (d.resize(&arguments[2][0].bits, 64, false), Some(0))
            }
            _ => {}
        }
        let access = instruction.kind.access();
        let may_call = access.is_none_or(|own| !own.is_inline.0);
        let addresses = library::names(instruction).iter().filter_map(|own| image.address_of(own));
        let addresses = addresses.filter(|own| may_call && *own != code.start);
        let callees = addresses.map(|own| Scalar::defined(d, d.number(64, own as i64))).collect();
        Ok(Wanted {
            callees,
            arguments,
            signature,
            returned,
            is_tail: access.is_none_or(|own| own.is_tail),
        })
    }

    /// Leaves in the registers what a callee may.
    fn clobber(&mut self, c: &Context<'_>) {
        for register in Register::all() {
            let before = self.frame.register(register);
            let is_kept = is_preserved(c.d, register, &before, c.subject.image.float_bits);
            if !c.d.is(&is_kept, true) {
                let anything = self.fresh(c, 64);
                self.frame.set_register(register, c.d.choose(&is_kept, &before, &anything));
            }
        }
    }

    /// Whether the call is one of the [`RUNTIME`], which is then done.
    fn call_runtime(&mut self, c: &Context<'_>, target: Term) -> Step<bool> {
        let is_it = |(name, _): &&(&str, _)| {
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
    pub fn call(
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
            None => return self.leave_after_call(c, outcome),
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
}
