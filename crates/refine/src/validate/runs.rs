//! Looks for an input on which two functions with loops behave differently, by running them.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::sample::random_value;
use pebble_bits::{Binary, Bits, Concrete};
use pebble_interp::Scalar;
use pebble_interp::machine::{Bytes, Value};
use pebble_ir::{Function, Kind, Operand, Type, pointer};
use pebble_solver::Budget;

use crate::Counterexample;
use crate::pair::replay;
use crate::pair::replay::Inputs;

const TRIALS: u32 = 300;
const STEP_LIMIT: u64 = 2000;
const OBJECT_BYTES: usize = 256;
const WORK_PER_TRIAL: u64 = 200;

pub fn counterexample(
    source: &Function,
    target: &Function,
    budget: &Budget,
) -> Option<Counterexample> {
    // Where the stack lies is no part of a function's meaning, so it has to lie alike and unseen.
    let stack = |function: &Function| {
        function
            .instructions
            .iter()
            .map(|instruction| instruction.kind.clone())
            .filter(|kind| matches!(kind, Kind::Alloca { .. }))
            .collect_vec()
    };
    let can_run = |function: &Function| {
        function.unmodelled.is_empty()
            && (stack(function).is_empty() || !function.shows_addresses())
            && function.parameters.iter().all(|parameter| !matches!(parameter.ty, Type::Opaque(_)))
    };
    (can_run(source) && can_run(target) && stack(source) == stack(target)).then_some(())?;

    let constants = source
        .operands()
        .chain(target.operands())
        .filter_map(Operand::as_integer)
        .unique()
        .collect_vec();
    let mut rng = Rng::with_seed(13);
    (0..TRIALS).take_while(|_| budget.spend(WORK_PER_TRIAL).is_ok()).find_map(|trial| {
        let mut memory = Bytes::default();
        let mut last_object: Option<Value<Bits>> = None;
        let mut argument = |ty: &Type| -> Value<Bits> {
            if *ty != Type::Pointer {
                return ty
                    .scalar_widths()
                    .into_iter()
                    .map(|width| {
                        Scalar::defined(&Concrete, integer(&mut rng, width, trial, &constants))
                    })
                    .collect();
            }
            let bytes = (0..OBJECT_BYTES)
                .map(|_| if trial < TRIALS / 2 { rng.u8(..4) } else { rng.u8(..) })
                .collect_vec();
            let mut object = last_object
                .clone()
                .filter(|_| rng.u8(..4) == 0)
                .unwrap_or_else(|| memory.add_object(&bytes));
            object[pointer::ADDRESS].bits = Bits::new(
                64,
                object[pointer::START].bits.low_word() + [0, 0, 16, 64][rng.usize(..4)],
            );
            last_object.insert(object).clone()
        };
        let arguments = source.parameters.iter().map(|parameter| argument(&parameter.ty)).collect();
        let inputs = Inputs { arguments, memory, target_choices: Default::default() };
        // Another choice of the source's freezes might have matched the target.
        replay::counterexample(source, target, &inputs, STEP_LIMIT)
            .filter(|found| !found.source.has_chosen)
    })
}

/// Small values come first: they end loops, and read well.
fn integer(rng: &mut Rng, width: u32, trial: u32, constants: &[&Bits]) -> Bits {
    let written =
        rng.choice(constants.iter().filter(|constant| constant.width() == width).collect_vec());
    match (rng.u8(..4), written) {
        (0, Some(constant)) if trial > 30 => {
            constant.binary(Binary::Add, &Bits::signed(width, rng.i64(-1..=1)))
        }
        (1, _) if trial > 30 => random_value(rng, width),
        _ => Bits::new(width, rng.u64(..=u64::from(trial / 3).min(12))),
    }
}
