//! Runs both functions on one input. Only what goes wrong here is ever shown as a counterexample.

use std::collections::BTreeMap;

use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_interp::machine::{Bytes, Ending, Run, Site, Value, value_text};
use pebble_interp::{Scalar, machine};
use pebble_ir::{Function, Type, pointer};

use crate::{Counterexample, Reason, Trace};

const MAX_BYTES_SHOWN: usize = 32;

#[derive(Clone)]
pub struct Inputs {
    pub arguments: Vec<Value<Bits>>,
    pub memory: Bytes,
    pub target_choices: BTreeMap<Site, Bits>,
}

/// `None` if the target behaves as the source allows, or if a run does not end in `step_limit` steps.
/// The source's freezes all choose zero: that no other choice helps is for the caller to know.
pub fn counterexample(
    source: &Function,
    target: &Function,
    inputs: &Inputs,
    step_limit: u64,
) -> Option<Counterexample> {
    let (mut expected, mut observed) = (inputs.memory.clone(), inputs.memory.clone());
    observed.choices = inputs.target_choices.clone();
    let before = machine::run(source, &inputs.arguments, &mut expected, step_limit);
    let Ending::Returned(old) = &before.ending else { return None };
    let after = machine::run(target, &inputs.arguments, &mut observed, step_limit);
    if expected.has_read_uninitialized || observed.has_read_uninitialized {
        return None;
    }
    let is_wrong = |old: &Scalar<Bits>, new: &Scalar<Bits>| old.allows(&Concrete, new).is_zero();
    let pointers = || {
        source
            .parameters
            .iter()
            .zip(&inputs.arguments)
            .filter(|(parameter, _)| parameter.ty == Type::Pointer)
    };
    // The functions' own stack is gone when they return.
    let is_visible = |address: &u64| {
        pointers().any(|(_, value)| {
            (value[pointer::START].bits.low_word()..value[pointer::END].bits.low_word())
                .contains(address)
        })
    };
    let addresses = expected
        .contents
        .keys()
        .merge(observed.contents.keys())
        .dedup()
        .copied()
        .filter(is_visible);
    let wrong_bytes = addresses
        .filter(|address| is_wrong(&expected.byte(*address), &observed.byte(*address)))
        .collect_vec();
    let new_store = observed.written.difference(&expected.written).copied().find(is_visible);
    let reason = match &after.ending {
        Ending::OutOfSteps | Ending::Unmodelled(_) => return None,
        Ending::Undefined(_) => Reason::Undefined,
        Ending::Returned(new) => {
            let compared = match source.result {
                Type::Pointer if old[pointer::ADDRESS].bits.is_zero() => 1,
                Type::Pointer => pointer::ACCESS,
                _ => old.len(),
            };
            match old.iter().zip(new).take(compared).find(|(old, new)| is_wrong(old, new)) {
                Some((_, new)) if new.value().is_none() => Reason::Poison,
                Some(_) => Reason::Value,
                None if wrong_bytes.is_empty() && new_store.is_none() => return None,
                None => Reason::Memory,
            }
        }
    };

    let mut memory = pointers()
        .filter_map(|(parameter, value)| describe_pointer(&parameter.name, value))
        .collect_vec();
    if let (Reason::Value, Type::Pointer, Ending::Returned(new)) =
        (reason, &source.result, &after.ending)
    {
        memory.extend(
            describe_pointer("the source's result", old)
                .into_iter()
                .chain(describe_pointer("the target's result", new)),
        );
    }
    let held =
        inputs.memory.contents.iter().filter(|(address, byte)| {
            is_visible(address) && !byte.value().is_some_and(Bits::is_zero)
        });
    let held = held
        .take(MAX_BYTES_SHOWN)
        .map(|(address, byte)| format!("[{address:#x}] = {byte}"))
        .join(", ");
    memory.extend((!held.is_empty()).then(|| format!("memory at first: {held}")));
    if let (Reason::Memory, [], Some(address)) = (reason, &wrong_bytes[..], new_store) {
        memory.push(format!(
            "only the target stores to [{address:#x}], where another thread may store too"
        ));
    }
    for address in
        wrong_bytes.into_iter().take(MAX_BYTES_SHOWN).filter(|_| reason == Reason::Memory)
    {
        memory.push(format!(
            "memory at the end: [{address:#x}] = {} in the source, {} in the target",
            expected.byte(address),
            observed.byte(address)
        ));
    }
    let input = source
        .parameters
        .iter()
        .zip(&inputs.arguments)
        .map(|(parameter, value)| (parameter.name.clone(), value_text(&parameter.ty, value)));
    Some(Counterexample {
        reason,
        input: input.collect(),
        memory,
        source: trace(source, &before),
        target: trace(target, &after),
    })
}

fn describe_pointer(name: &str, value: &[Scalar<Bits>]) -> Option<String> {
    let [start, end, access] =
        [pointer::START, pointer::END, pointer::ACCESS].map(|part| value[part].bits.low_word());
    let kind = ["freed ", "read-only ", "write-only ", ""][access as usize];
    value[pointer::ADDRESS]
        .value()
        .map(|_| format!("{name} belongs to the {kind}object at {start:#x}..{end:#x}"))
}

fn trace(function: &Function, run: &Run) -> Trace {
    let executed =
        function.instructions.iter().zip(&run.values).filter(|(_, value)| !value.is_empty());
    Trace {
        function: function.name.clone(),
        steps: executed
            .map(|(instruction, value)| {
                (function.instruction_text(instruction), value_text(&instruction.ty, value))
            })
            .collect(),
        outcome: match &run.ending {
            Ending::Returned(value) => value_text(&function.result, value),
            Ending::Undefined(place) => format!("undefined behavior at {place}"),
            Ending::OutOfSteps | Ending::Unmodelled(_) => "no end".to_owned(),
        },
        has_chosen: run.has_chosen,
    }
}
