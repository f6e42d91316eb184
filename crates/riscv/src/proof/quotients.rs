//! A code generator divides by a constant with a product. Once a register is proved to hold the quotient it gets the
//! source's term, so that no later claim has to see through the product again.

use pebble_bits::{Binary, Count, Domain, Node, Term};
use pebble_interp::semantics;
use pebble_ir::Op;

use super::Context;
use super::path::Path;
use super::prover::{Effort, Name};

/// The operation, its dividend and its divisor.
type Division = (Op, Term, Term);

impl Path {
    /// Those that the source has come to, or that a remainder has in it.
    fn divisions(&self, c: &Context<'_>) -> Vec<Division> {
        let division = |index: &usize| {
            let own = &c.subject.function.instructions[*index];
            let op = if matches!(own.op()?.0, Op::UDiv | Op::URem) { Op::UDiv } else { Op::SDiv };
            let dividend = self.values.get(index).and(self.read(c, &own.operands[0]).ok())?[0].bits;
            let divisor = own.operands[1].as_integer().filter(|own| own.width() <= 64)?;
            c.d.known(&dividend).is_none().then(|| (op, dividend, c.d.constant(divisor.clone())))
        };
        c.source.divisions.iter().filter_map(division).collect()
    }

    fn as_quotient(
        &self,
        c: &Context<'_>,
        (op, dividend, divisor): Division,
        value: Term,
    ) -> Option<Term> {
        let (d, width) = (c.d, c.d.width(&divisor));
        let quotient = |dividend: Term, is_signed| {
            d.extend(&semantics::wrapped(d, op, &[&dividend, &divisor], width), 64, is_signed)
        };
        let is_signed = [false, true]
            .into_iter()
            .find(|own| c.prover.look_alike_on_large(quotient(dividend, *own), value))?;
        // How the dividend was computed only stands in the way.
        let any = c.prover.variable(Name::Fresh(0), width);
        let general = c.prover.substitute(value, &mut [(dividend, any)].into_iter().collect());
        let claims = [(any, general), (dividend, value)]
            .map(|(dividend, value)| d.eq(&quotient(dividend, is_signed), &value));
        claims
            .into_iter()
            .any(|own| self.proves(c, own, Effort::Guess))
            .then(|| quotient(dividend, is_signed))
    }

    /// `value`, or the same in terms of a quotient.
    pub fn with_quotient(&self, c: &Context<'_>, value: Term) -> Term {
        let d = c.d;
        // A remainder may be computed from a multiple, which is the product without its low bits.
        let as_multiple = |division: Division| {
            let Node::Binary(Binary::And, product, mask) = d.graph().node(value) else {
                return None;
            };
            let shift = d.number(64, d.known(&mask)?.count(Count::TrailingZeros).into());
            Some(d.and(
                &d.shl(&self.as_quotient(c, division, d.lshr(&product, &shift))?, &shift),
                &mask,
            ))
        };
        let found = self
            .divisions(c)
            .into_iter()
            .find_map(|own| self.as_quotient(c, own, value).or_else(|| as_multiple(own)));
        found.unwrap_or(value)
    }
}
