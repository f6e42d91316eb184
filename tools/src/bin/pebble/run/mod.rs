//! `pebble run`.

mod values;

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use pebble_interp::machine::{Ending, Runner, refusal};
use pebble_ir::Parameter;
use pebble_tools::print;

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
    /// An integer (7, -1, 0xff, true, poison); a float (1.5, -0.0, inf, nan); a vector (1,2,3,4, or one value for all lanes); or for a
    /// pointer null, text:STRING, hex:DIGITS, zeros:COUNT or file:PATH
    #[arg(value_name = "ARGS", allow_negative_numbers = true)]
    values: Vec<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let name = pebble_lift::global_name(&arguments.function);
    let module = pebble_lift::read(&arguments.file, |_| true)?;
    let function = module.require(&name)?;
    if let Some(what) = refusal(function) {
        bail!("{what}, is not supported");
    }
    let (wanted, given) = (function.parameters.len(), arguments.values.len());
    ensure!(wanted == given, "{name} takes {wanted} argument(s), not {given}");
    let mut runner = Runner::new(function);
    let value = |(parameter, text): (&Parameter, &String)| {
        values::argument(parameter, text, &mut runner)
            .with_context(|| format!("{} {}", parameter.ty, parameter.name))
    };
    let (values, objects): (Vec<_>, Vec<_>) = function
        .parameters
        .iter()
        .zip(&arguments.values)
        .map(value)
        .process_results(|both| both.unzip())?;

    let run = runner.run(&module.functions, &values, arguments.max_steps);
    run.poison_sources.iter().for_each(|source| print(format!("poison arises at {source}")));
    let choices = [
        (run.has_met_undef, "the function has an `undef`"),
        (run.has_chosen, "a `freeze` met poison"),
        (run.has_read_unwritten, "memory was read before it was written"),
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
    for (parameter, pointer, before) in itertools::izip!(&function.parameters, &values, objects)
        .filter(|(.., bytes)| !bytes.is_empty())
    {
        let after = runner.bytes_at(pointer, before.len() as u64);
        if after.iter().zip(before).any(|(now, then)| *now != Some(then)) {
            let digits =
                after.iter().map(|byte| byte.map_or("??".to_owned(), |byte| format!("{byte:02x}")));
            print(format!("{} = hex:{}", parameter.name, digits.format("")));
        }
    }
    print(result.text(&function.result, &|pointer| format!("{:#x}", pointer.bits.low_word())));
    Ok(result.iter().any(|scalar| scalar.value().is_none()).into())
}
