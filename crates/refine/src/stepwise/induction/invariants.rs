//! Guesses how the phis of a loop compare with the bounds that it tests. Each guess has to be proved.

use itertools::Itertools;
use pebble_bits::Term;
use pebble_interp::Value;
use pebble_interp::world::Recipe;
use pebble_ir::{Flags, Guess, Kind, Op, Operand, Type};

use super::Run;
use super::body::Inside;

const MAX_BOUNDS: usize = 12;

/// Each with the position of its phi.
pub fn comparisons(inside: &Inside<'_>) -> impl Iterator<Item = (usize, Guess)> + use<> {
    let (function, header) = (inside.function, inside.body.header);
    let (all, own) = (&function.instructions, function.phis(header).collect_vec());
    // A phi, or a phi plus a constant.
    let counter = |operand: &Operand| {
        let made = inside.defines(operand)?;
        let is_step = matches!(all[made].op(), Some((Op::Add | Op::Sub, _)))
            && all[made].operands[1].as_integer().is_some();
        let phi = if is_step { all[made].operands[0].as_instruction()? } else { made };
        own.iter().position(|own| *own == phi).filter(|_| all[phi].ty.width().is_some())
    };
    let tests = inside.indices().filter_map(|index| {
        let (op, _) = all[index].op().filter(|(op, _)| op.is_comparison())?;
        let (a, b) = (&all[index].operands[0], &all[index].operands[1]);
        let mut ways =
            [(a, b), (b, a)].into_iter().filter(|(_, bound)| inside.defines(bound).is_none());
        ways.find_map(|(tested, bound)| Some((counter(tested)?, op, bound.clone())))
    });
    let tests = tests.unique().take(MAX_BOUNDS).collect_vec();
    let guesses = |(position, test, bound): (usize, Op, Operand)| {
        use Op::*;
        let phi = &all[own[position]];
        let start =
            phi.operands.iter().filter(|input| inside.defines(input).is_none()).all_equal_value();
        let (signed, unsigned) = ([Slt, Sle, Sgt, Sge], [Ult, Ule, Ugt, Uge]);
        let orders = [(signed, unsigned), (unsigned, signed)]
            .into_iter()
            .filter(|(_, other)| !other.contains(&test));
        let mut found = Vec::new();
        for (ops, _) in orders {
            found.extend(ops.map(|op| (position, Guess::Compares(op, bound.clone()))));
            found.extend(start.iter().flat_map(|start| {
                [ops[1], ops[3]].map(|op| (position, Guess::Compares(op, (*start).clone())))
            }));
        }
        found
    };
    tests.into_iter().flat_map(guesses).unique().collect_vec().into_iter()
}

/// Whether the guess about the phi at this position is false, if the phis have `values`.
pub fn miss(
    machine: Run<'_, '_, '_>,
    inside: &Inside<'_>,
    (position, guess): (usize, &Guess),
    values: &[Value<Term>],
) -> Value<Term> {
    let mut operands = vec![values[position].clone()];
    if let Guess::Compares(op, bound) = guess {
        let types = [Type::Int(1), inside.function.type_of(bound).clone()];
        operands.push(machine.read(bound));
        operands = vec![
            machine.world.derive(Recipe::Compute(Kind::Op(*op, Flags::new()), types), &operands),
        ];
    }
    machine.world.derive(Recipe::Misses(guess.clone()), &operands)
}
