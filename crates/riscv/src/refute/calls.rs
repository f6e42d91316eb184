//! Plays the callees of a trial.

use pebble_bits::Bits;
use pebble_interp::Value;
use pebble_ir::{Callee, Instruction, Kind, Touch};
use pebble_refine::Reason;
use pebble_refine::specimen::{Ending, Invocation};

use super::Halt;
use super::trial::Trial;
use crate::abi::{STACK_ALIGNMENT, Signature};
use crate::isa::Register;
use crate::{Memory, Subject, library};

/// A longer copy is not played.
const MAX_COPIED_BYTES: u64 = 1 << 12;
const ARGUMENTS: [Register; 3] = [Register(10), Register(11), Register(12)];

/// The name of its callee, if a code generator neither makes such a call up, nor does without it.
fn plain_callee(instruction: &Instruction) -> Option<&str> {
    let Kind::Call(call) = &instruction.kind else { return None };
    let name = instruction.operands.last()?.as_global().map_or("", |own| own);
    let is_reserved = ["@__", "@mem", "@bcmp"].iter().any(|own| name.starts_with(own));
    (matches!(call.callee, Callee::Unknown | Callee::Defined) && !is_reserved).then_some(name)
}

impl<'e> Trial<'e, '_> {
    fn instruction(&self, invocation: &Invocation) -> &'e Instruction {
        &self.subject.function.instructions[invocation.index]
    }

    /// The call that ends the stage.
    fn due(&self) -> Option<&'e Instruction> {
        match &self.memory.stages[self.memory.past].ending {
            Ending::Call(own) => Some(self.instruction(own)),
            Ending::Return(_) => None,
        }
    }

    /// Whether the call that is due may have become something else, such as a trap.
    pub fn may_do_without_call(&self) -> bool {
        self.due().is_some_and(|own| plain_callee(own).is_none())
    }

    pub fn missed_call(&self, what: &str) -> Halt {
        if self.may_do_without_call() {
            Halt::Unclear
        } else {
            Halt::Fault(Reason::Call, what.to_owned())
        }
    }

    fn is_callee(&self, invocation: &Invocation, target: u64) -> bool {
        let instruction = self.instruction(invocation);
        match &instruction.kind {
            Kind::Call(call) => {
                let callee = invocation.operands.last().filter(|_| call.callee.is_operand());
                callee.is_some_and(|own| own[0].bits.low_word() & !1 == target)
            }
            Kind::Allocate(own) if own.is_on_heap => library::names(instruction)
                .iter()
                .any(|own| self.subject.image.address_of(own) == Some(target)),
            _ => false,
        }
    }

    fn hand_over(&mut self, invocation: &Invocation) -> Result<Signature, Halt> {
        let Subject { function, image, .. } = self.subject;
        let signature =
            Signature::of_call(function, self.instruction(invocation), image.float_bits)
                .or(Err(Halt::Unclear))?;
        for (value, pieces) in invocation.operands.iter().zip(&signature.arguments) {
            self.expect(value, pieces, Reason::Call)?;
        }
        Ok(signature)
    }

    fn come_back(
        &mut self,
        result: &Value<Bits>,
        signature: Option<&Signature>,
    ) -> Result<(), Halt> {
        for own in Register::all().filter(|own| *own != Register::RETURN_ADDRESS) {
            if !self.is_kept(own, self.register(own)) {
                self.machine.registers[own.index()] = self.rng.u64(..);
            }
        }
        self.put(result, signature.map_or(&[], |own| &own.result))
    }

    /// The machine has jumped out of its function.
    pub fn call(&mut self) -> Result<(), Halt> {
        let (stages, past) = (self.memory.stages.clone(), self.memory.past);
        let target = self.subject.image.callee(self.machine.next);
        let others = stages[past]
            .others
            .iter()
            .enumerate()
            .filter(|(_, own)| self.is_callee(own, target))
            .collect::<Vec<_>>();
        match &stages[past].ending {
            Ending::Call(due) if self.is_callee(due, target) => {
                let is_certain = others.is_empty() && !self.may_do_without_call();
                match self.end_stage(due) {
                    Err(Halt::Fault(..)) if !is_certain => Err(Halt::Unclear),
                    result => result,
                }
            }
            _ if others.is_empty() => self.call_unasked(target),
            _ => self.call_one_of(others),
        }
    }

    /// Of the stage's allocations and calls that write nothing, each with its place among them.
    fn call_one_of(&mut self, mut others: Vec<(usize, &Invocation)>) -> Result<(), Halt> {
        let past = self.memory.past;
        others.retain(|(place, _)| !self.allocated.contains(&(past, *place)));
        let fitting = others.into_iter().find_map(|(place, own)| match self.hand_over(own) {
            Err(Halt::Fault(..)) => None,
            signature => Some((place, own, signature)),
        });
        let (place, own, signature) = fitting.ok_or(Halt::Unclear)?;
        if let Kind::Allocate(allocation) = self.instruction(own).kind {
            self.allocated.push((past, place));
            let object = self.memory.run.object_at(own.result[0].bits.low_word());
            let extent = object.map(|own| own.extent.clone()).filter(|_| allocation.is_zeroed);
            extent.into_iter().try_for_each(|own| self.fill(own.start, 0, own.end - own.start))?;
        } else if self.reads_other_memory(own) {
            return Err(Halt::Unclear);
        }
        self.come_back(&own.result, Some(&signature?))
    }

    /// Whether the source makes this call twice in the stage, with two results.
    fn reads_other_memory(&self, call: &Invocation) -> bool {
        let mut others = self.memory.stages[self.memory.past].others.iter();
        let bits = |own: &Invocation| {
            own.operands
                .iter()
                .flat_map(|own| own.iter())
                .map(|own| own.bits.clone())
                .collect::<Vec<_>>()
        };
        others.any(|own| bits(own) == bits(call) && own.result != call.result)
    }

    fn end_stage(&mut self, due: &Invocation) -> Result<(), Halt> {
        let signature = self.hand_over(due)?;
        self.expect_memory()?;
        if !self.register(Register::STACK).is_multiple_of(STACK_ALIGNMENT as u64) {
            return Err(Halt::Fault(
                Reason::Undefined,
                "it calls with a misaligned stack".to_owned(),
            ));
        } else if self.memory.past + 1 == self.memory.stages.len()
            || self.memory.shows_unplaced_object()
        {
            return Err(Halt::Unclear);
        }
        self.memory.end_stage(self.on_stack(signature.stack_bytes));
        self.come_back(&due.result, Some(&signature))
    }

    fn fill(&mut self, start: u64, byte: u8, length: u64) -> Result<(), Halt> {
        (length <= MAX_COPIED_BYTES).then_some(()).ok_or(Halt::Unclear)?;
        Ok(self.memory.store(start, &vec![byte; length as usize])?)
    }

    /// One that the source does not have at this point.
    fn call_unasked(&mut self, target: u64) -> Result<(), Halt> {
        let Subject { function, image, code, .. } = self.subject;
        let is_named = |name: &str| image.address_of(name) == Some(target);
        let [to, from, length] = ARGUMENTS.map(|own| self.register(own));
        if is_named("@memset") {
            self.fill(to, from as u8, length)?;
        } else if (is_named("@memcpy") || is_named("@memmove")) && length <= MAX_COPIED_BYTES {
            let bytes = (0..length).map(|index| self.memory.read(from.wrapping_add(index)));
            let bytes = bytes.collect::<Result<Vec<_>, _>>()?;
            self.memory.store(to, &bytes)?;
        } else if !is_named("@free") {
            let writes = |own: &&Instruction| match &own.kind {
                Kind::Call(call) => call.promises.effects.any().contains(Touch::Write),
                _ => false,
            };
            let callee = function
                .instructions
                .iter()
                .filter(writes)
                .filter_map(plain_callee)
                .find(|own| is_named(own));
            let has_no_code =
                image.is_clear(&(target..target.saturating_add(1))) && !code.contains(&target);
            return Err(match callee {
                Some(name) => self.missed_call(&format!("it calls {name}")),
                // A callee that writes nothing may have been called earlier or later.
                None if has_no_code
                    && self
                        .memory
                        .stages
                        .iter()
                        .flat_map(|own| &own.others)
                        .all(|own| !self.is_callee(own, target)) =>
                {
                    self.astray()
                }
                None => Halt::Unclear,
            });
        }
        self.come_back(&Value::default(), None)?;
        self.machine.registers[ARGUMENTS[0].index()] = to;
        Ok(())
    }
}
