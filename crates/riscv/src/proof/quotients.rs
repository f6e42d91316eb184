//! A code generator divides by a constant with a product. Once a register is proved to hold the quotient it gets the
//! source's term, so that no later claim has to see through the product again.

use pebble_bits::{Domain, Term};
use pebble_interp::semantics;
use pebble_ir::Op;

use super::Context;
use super::path::Path;
use super::prover::Effort;

impl Path {
    /// Those that the source has come to, or that a remainder has in it.
    fn quotients(&self, c: &Context<'_>) -> Vec<Term> {
        let quotient = |index: &usize| {
            let own = &c.subject.function.instructions[*index];
            let op = if matches!(own.op()?.0, Op::UDiv | Op::URem) { Op::UDiv } else { Op::SDiv };
            let dividend = self.values.get(index).and(self.read(c, &own.operands[0]).ok())?[0].bits;
            let divisor = c.d.constant(own.operands[1].as_integer()?.clone());
            Some(semantics::wrapped(c.d, op, &[&dividend, &divisor], c.d.width(&divisor)))
        };
        c.source.divisions.iter().filter_map(quotient).collect()
    }

    /// `value`, or the same in terms of a quotient.
    pub fn with_quotient(&self, c: &Context<'_>, value: Term) -> Term {
        let (d, quotients) = (c.d, self.quotients(c));
        let forms = quotients.iter().filter(|own| d.width(own) <= 64 && d.known(own).is_none());
        let mut forms =
            forms.flat_map(|own| [false, true].map(|is_signed| d.extend(own, 64, is_signed)));
        let is_it = |own: &Term| {
            c.prover.look_alike_on_large(*own, value)
                && self.proves(c, d.eq(own, &value), Effort::Full)
        };
        forms.find(is_it).unwrap_or(value)
    }
}
