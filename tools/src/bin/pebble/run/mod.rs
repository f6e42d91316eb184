//! `pebble run`.

mod values;

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use pebble_interp::machine;
use pebble_interp::machine::{Bytes, Ending, value_text};
use pebble_ir::{Parameter, Type, pointer};
use pebble_tools::print;

use crate::inputs::read_function;

/// Execute a function on the interpreter, and report poison and undefined behavior where they arise
///
/// Exits with 0 if it returns a proper value, 1 for poison or undefined behavior, 2 for an error or
/// unsupported, 3 at the step limit.
#[derive(clap::Args)]
pub struct Arguments {
    /// A .ll or .bc file
    file: PathBuf,
    /// The function, with or without its @
    #[arg(long, short, value_name = "F")]
    function: String,
    /// Stop after this many instructions
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    max_steps: u64,
    /// An integer (7, -1, 0xff, true, poison); a vector (1,2,3,4, or one value for all lanes); or for a
    /// pointer null, text:STRING, hex:DIGITS, zeros:COUNT or file:PATH
    #[arg(value_name = "ARGS", allow_negative_numbers = true)]
    values: Vec<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let mut function = read_function(&arguments.file, &arguments.function)?;
    let (name, has_undef) = (function.name.clone(), function.choose_zero_for_undef());
    if let Some(what) = function.unmodelled.first() {
        bail!("{name}: {what} is not supported");
    }
    let (wanted, given) = (function.parameters.len(), arguments.values.len());
    ensure!(wanted == given, "{name} takes {wanted} argument(s), not {given}");
    let mut memory = Bytes::default();
    let value = |(parameter, text): (&Parameter, &String)| {
        values::argument(&parameter.ty, text, &mut memory)
            .with_context(|| format!("{} {}", parameter.ty, parameter.name))
    };
    let values: Vec<_> =
        function.parameters.iter().zip(&arguments.values).map(value).try_collect()?;

    let before = memory.clone();
    let run = machine::run(&function, &values, &mut memory, arguments.max_steps);
    for index in &run.poison_sources {
        print(format!(
            "poison arises at {}",
            function.instruction_text(&function.instructions[*index])
        ));
    }
    let choices = [
        (has_undef, "the function has an `undef`"),
        (run.has_chosen, "a `freeze` met poison"),
        (memory.has_read_uninitialized, "stack memory was read before it was written"),
    ];
    choices
        .iter()
        .filter(|(happened, _)| *happened)
        .for_each(|(_, what)| print(format!("{what}; this run takes zero for it")));
    let result = match run.ending {
        Ending::Returned(result) => result,
        Ending::Unmodelled(what) => bail!("{name}: {what} is not supported"),
        Ending::Undefined(place) => {
            print(format!("undefined behavior at {place}"));
            return Ok(1);
        }
        Ending::OutOfSteps => {
            print(format!(
                "no result after {} steps; raise --max-steps to go on",
                arguments.max_steps
            ));
            return Ok(3);
        }
    };
    for (parameter, value) in function
        .parameters
        .iter()
        .zip(&values)
        .filter(|(parameter, _)| parameter.ty == Type::Pointer)
    {
        let object = value[pointer::START].bits.low_word()..value[pointer::END].bits.low_word();
        if object.clone().any(|address| memory.byte(address) != before.byte(address)) {
            let digits = object.map(|address| {
                memory
                    .byte(address)
                    .value()
                    .map_or("??".to_owned(), |byte| format!("{:02x}", byte.low_word()))
            });
            print(format!("{} = hex:{}", parameter.name, digits.format("")));
        }
    }
    print(value_text(&function.result, &result));
    Ok(result.iter().any(|scalar| scalar.value().is_none()).into())
}
