//! Tells a jump within the function from a call and from the return.

use pebble_bits::{Domain, Term};
use pebble_ir::{Callee, Exit, Kind};

use super::convention::at_entry;
use super::path::{Outcome, Path, Step, Waiting};
use super::{Context, Stop, no_model};
use crate::abi::is_scratch;
use crate::isa::Register;

/// Of the source, between a tail call and the return.
const MAX_BRANCHES: usize = 64;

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
                let image = c.subject.image;
                if known.is_some_and(|own| image.is_stub(own) || image.is_foreign(own)) {
                    for own in Register::all().filter(|own| is_scratch(*own)) {
                        let anything = self.fresh(c, 64);
                        self.frame.set_register(own, anything);
                    }
                }
                let target = known.map_or(target, |own| c.d.number(64, image.callee(own) as i64));
                self.call(c, target, (link != Register::ZERO).then_some(next), outcome)
            }
            _ => Err(no_model(format_args!("a call that links through {link}"))),
        }
    }

    /// A callee has returned in the function's place.
    pub fn leave_after_call(&mut self, c: &Context<'_>, outcome: &mut Outcome) -> Step {
        for _ in 0..MAX_BRANCHES {
            if self.waiting == Waiting::Return {
                return self.leave(c, outcome);
            } else if !self.catch_up(c)? {
                break;
            }
        }
        Err(self.fail(c, c.d.bool(false), "that the source returns after this call"))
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
