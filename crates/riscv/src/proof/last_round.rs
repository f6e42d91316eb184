//! A code generator may end a loop on an address in place of its counter. That is right only because the loop
//! would come to an address that wraps, and so have undefined behavior, if the two tests could differ.

use pebble_bits::{Binary, Bits, Domain, Term};
use pebble_ir::{AddressStep, BlockId, Exit, Function, Kind, Op, Operand, Type};

use super::Context;
use super::prover::Name;
use crate::meaning::is_pure;

/// For a loop of one block that is sure to end and to show nothing before: its counter, and the value of that in the last round.
fn last_count(c: &Context<'_>, id: BlockId) -> Option<(Term, Term)> {
    let (d, function) = (c.d, c.subject.function);
    let block = &function.blocks[id];
    let Exit::Switch { value, cases, default } = &block.exit else { return None };
    let test = &function.instructions[value.as_instruction()?];
    let (op @ (Op::Eq | Op::Ne), _) = test.op()? else { return None };
    let if_unequal = cases.iter().find(|(case, _)| *case == Bits::bool(op == Op::Ne));
    let if_equal = cases.iter().find(|(case, _)| *case == Bits::bool(op == Op::Eq));
    let [stays, leaves] = [if_unequal, if_equal].map(|own| own.map_or(*default, |(_, next)| *next));
    let is_quiet =
        function.instructions[block.instructions.clone()].iter().all(|own| match &own.kind {
            Kind::Load(access) | Kind::Store(access) => !access.is_volatile,
            _ => own.is_phi() || is_pure(own),
        });
    (stays == id && leaves != id && is_quiet).then_some(())?;
    let bits = |own: &Operand| Some(c.source.operand(own).ok()?.first()?.bits);
    let (tested, limit) = (bits(&test.operands[0])?, bits(&test.operands[1])?);
    function
        .phis(id)
        .filter(|index| function.instructions[*index].ty == *function.type_of(&test.operands[0]))
        .find_map(|index| {
            let counter = c.source.values[index][0].bits;
            // An odd step comes to every value.
            d.known(&d.sub(&bits(function.incoming(index, id))?, &counter))
                .filter(|step| step.bit(0))?;
            let ahead = d.constant(d.known(&d.sub(&tested, &counter))?);
            (c.prover.is_variable(counter) && is_from_outside(c, id, limit))
                .then(|| (counter, d.sub(&limit, &ahead)))
        })
}

fn is_from_outside(c: &Context<'_>, id: BlockId, term: Term) -> bool {
    let inside = &c.subject.function.blocks[id].instructions;
    !c.prover.support(term).iter().any(|own| {
        matches!(c.prover.name(*own), Some(Name::Latest(index, _) | Name::Poison(index, _)) if inside.contains(&index))
    })
}

/// That no offset of an access wraps in the last round, in terms of the source's state.
pub fn facts(c: &Context<'_>, id: BlockId) -> Vec<Term> {
    let function = c.subject.function;
    let Some(last) = last_count(c, id) else { return Vec::new() };
    let fact = |pointer: &Operand| {
        let (index, scale) = scaled_index(function, pointer)?;
        let index = c.source.operand(index).ok()?.first()?.bits;
        let index = c.prover.substitute(index, &mut [last].into_iter().collect());
        is_from_outside(c, id, index).then(|| has_no_wrap(c, index, scale))
    };
    let accesses = function.instructions[function.blocks[id].instructions.clone()]
        .iter()
        .filter(|own| own.kind.access().is_some());
    accesses.filter_map(|own| fact(own.operands.last()?)).collect()
}

/// The index and the scale of the last step to `pointer`, if that is poison where their product wraps.
pub fn scaled_index<'f>(function: &'f Function, pointer: &Operand) -> Option<(&'f Operand, u64)> {
    let address = &function.instructions[pointer.as_instruction()?];
    let (Kind::Address(steps, wrap), index) = (&address.kind, address.operands.last()?) else {
        return None;
    };
    let AddressStep::Scaled(scale @ 2..) = steps.last()? else { return None };
    ((wrap.inbounds || wrap.nusw) && *function.type_of(index) == Type::Int(64))
        .then_some((index, *scale))
}

pub fn has_no_wrap(c: &Context<'_>, index: Term, scale: u64) -> Term {
    c.d.not(&c.d.binary(Binary::SMulOverflow, &index, &c.d.constant(Bits::new(64, scale))))
}
