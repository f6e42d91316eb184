//! The lab's two tools written straight from their definitions, on the scalar interpreter.

use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_interp::machine::evaluate;
use pebble_interp::{PoisonDividend, Scalar, semantics};
use pebble_ir::{Flags, Function, Instruction, Kind, Op, Operand, Parameter};
use pebble_lab::check::{Counterexample, Outcome, Outcomes, Verdict};
use pebble_lab::superopt::{OPERATIONS, constants};

pub fn freeze_widths(function: &Function) -> Vec<u32> {
    function
        .instructions
        .iter()
        .filter(|instruction| matches!(instruction.kind, Kind::Op(Op::Freeze, _)))
        .map(|freeze| freeze.ty.width().unwrap())
        .collect()
}

pub fn inputs(function: &Function) -> impl Iterator<Item = Vec<Option<Bits>>> + use<> {
    let domain = |parameter: &Parameter| {
        let width = parameter.ty.width().unwrap();
        (0..1 << width)
            .map(|value| Some(Bits::new(width, value)))
            .chain((!parameter.constraints.noundef).then_some(None))
            .collect_vec()
    };
    function.parameters.iter().map(domain).multi_cartesian_product()
}

/// For each choice of the freezes, the first varying fastest.
pub fn outcomes(
    function: &Function,
    input: &[Option<Bits>],
    dividend: PoisonDividend,
) -> Vec<Outcome> {
    let scalar = |(value, parameter): (&Option<Bits>, &Parameter)| {
        value.clone().map_or_else(
            || Scalar::poison(&Concrete, parameter.ty.width().unwrap()),
            |bits| Scalar::defined(&Concrete, bits),
        )
    };
    let arguments = input.iter().zip(&function.parameters).map(scalar).collect_vec();
    let run = |mut choices: u64| {
        let run = evaluate(&Concrete, function, arguments.clone(), dividend, |width| {
            let choice = Bits::new(width, choices);
            choices >>= width;
            choice
        });
        if run.undefined.is_one() {
            Outcome::Undefined
        } else {
            run.result.value().cloned().map_or(Outcome::Poison, Outcome::Value)
        }
    };
    (0..1 << freeze_widths(function).iter().sum::<u32>()).map(run).collect()
}

pub fn allows(allowed: &[Outcome], outcome: &Outcome) -> bool {
    allowed.contains(&Outcome::Undefined)
        || allowed.contains(outcome)
        || (allowed.contains(&Outcome::Poison) && *outcome != Outcome::Undefined)
}

pub fn check(source: &Function, target: &Function) -> Verdict {
    let mut count = 0;
    for input in inputs(source) {
        count += 1;
        let allowed = outcomes(source, &input, PoisonDividend::Propagates);
        if let Some(wrong) = outcomes(target, &input, PoisonDividend::Propagates)
            .into_iter()
            .find(|outcome| !allows(&allowed, outcome))
        {
            let values = allowed.iter().filter_map(|outcome| {
                if let Outcome::Value(bits) = outcome { bits.to_u64() } else { None }
            });
            let set = Outcomes {
                width: source.result.width().unwrap(),
                values: values.sorted().dedup().collect(),
                has_poison: allowed.contains(&Outcome::Poison),
            };
            let names = source.parameters.iter().map(|parameter| parameter.name.clone());
            return Verdict::Invalid(Counterexample {
                input: names.zip(input).collect(),
                source: set,
                target: wrong,
            });
        }
    }
    Verdict::Valid { inputs: count }
}

/// Tries every program, each on one input after another until it is wrong.
pub fn shortest_length(source: &Function, max_length: usize) -> Option<usize> {
    let width = source.result.width().unwrap();
    let mut table = inputs(source)
        .map(|input| (outcomes(source, &input, PoisonDividend::Propagates), input))
        .collect_vec();
    fastrand::Rng::with_seed(1).shuffle(&mut table);
    table.sort_by_key(|(allowed, input)| {
        !matches!(allowed[0], Outcome::Value(_)) || input.contains(&None)
    });
    let refines = |instructions: &[Instruction], result: Operand| {
        let parameters = source
            .parameters
            .iter()
            .map(|parameter| Parameter::new("", parameter.ty.clone()))
            .collect();
        let candidate = Function::straight_line("", parameters, instructions.to_vec(), result);
        table.iter().all(|(allowed, input)| {
            allows(allowed, &outcomes(&candidate, input, PoisonDividend::Propagates)[0])
        })
    };
    let arguments = (0..source.parameters.len()).map(Operand::Parameter);
    if arguments
        .clone()
        .chain((0..1 << width).map(|value| Operand::integer(Bits::new(width, value))))
        .any(|result| refines(&[], result))
    {
        return Some(0);
    }
    let leaves =
        arguments.chain(constants(source, width).into_iter().map(Operand::integer)).collect_vec();
    let first = &table[0];
    let value = |leaf: &Operand| match leaf {
        Operand::Parameter(index) => first.1[*index].clone().unwrap_or(Bits::zero(width)),
        constant => constant.as_integer().unwrap().clone(),
    };
    let mut pool = leaves
        .iter()
        .map(|leaf| (leaf.clone(), Scalar::defined(&Concrete, value(leaf))))
        .collect_vec();
    let accepts = |program: &[(Op, Operand, Operand)], result: &Scalar<Bits>| {
        let instruction = |(op, a, b): (Op, Operand, Operand)| {
            Instruction::new("", source.result.clone(), Kind::Op(op, Flags::new()), vec![a, b])
        };
        allows(&first.0, &result.value().cloned().map_or(Outcome::Poison, Outcome::Value))
            && refines(
                &program.iter().cloned().map(instruction).collect_vec(),
                Operand::Instruction(program.len() - 1),
            )
    };
    (1..=max_length).find(|length| extend(&mut Vec::new(), &mut pool, *length, &accepts))
}

/// `pool` has each operand with its value on one input, which rejects most programs.
fn extend(
    program: &mut Vec<(Op, Operand, Operand)>,
    pool: &mut Vec<(Operand, Scalar<Bits>)>,
    length: usize,
    accepts: &impl Fn(&[(Op, Operand, Operand)], &Scalar<Bits>) -> bool,
) -> bool {
    if program.len() == length {
        return accepts(program, &pool[pool.len() - 1].1);
    }
    let is_used = |value: &Operand| program.iter().any(|(_, a, b)| a == value || b == value);
    let is_last = program.len() + 1 == length;
    let must_use = (pool.len() - program.len()..pool.len())
        .filter(|index| is_last && !is_used(&pool[*index].0))
        .collect_vec();
    let operands = itertools::iproduct!(0..pool.len(), 0..pool.len())
        .filter(|(a, b)| must_use.iter().all(|index| index == a || index == b));
    operands.cartesian_product(OPERATIONS).any(|((a, b), op)| {
        let result =
            semantics::apply(&Concrete, op, [], &[&pool[a].1, &pool[b].1], pool[a].1.bits.width());
        program.push((op, pool[a].0.clone(), pool[b].0.clone()));
        pool.push((Operand::Instruction(program.len() - 1), result));
        let found = extend(program, pool, length, accepts);
        (_, _) = (program.pop(), pool.pop());
        found
    })
}
