//! `pebble run`.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use num_bigint::BigInt;
use pebble_interp::ir::{Parameter, Type, pointer};
use pebble_interp::machine::{self, Bytes, Ending, Value, value_text};
use pebble_interp::{Bits, Concrete, Scalar};
use pebble_tools::print;

const MAX_OBJECT_BYTES: u64 = 16 << 20;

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
    let name = format!("@{}", arguments.function.trim_start_matches('@'));
    let module = pebble_lift::read(&arguments.file, |found| found == name)?;
    let mut function = module
        .function(&name)
        .with_context(|| format!("{} does not define {name}", arguments.file.display()))?
        .clone();
    let has_undef = function.choose_zero_for_undef();
    if let Some(what) = function.unmodelled.first() {
        bail!("{name}: {what} is not supported");
    }
    let (wanted, given) = (function.parameters.len(), arguments.values.len());
    ensure!(wanted == given, "{name} takes {wanted} argument(s), not {given}");
    let mut memory = Bytes::default();
    let value = |(parameter, text): (&Parameter, &String)| {
        argument(&parameter.ty, text, &mut memory)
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

fn argument(ty: &Type, text: &str, memory: &mut Bytes) -> anyhow::Result<Value<Bits>> {
    if *ty == Type::Pointer {
        return Ok(match text {
            "null" => pointer::WIDTHS
                .into_iter()
                .map(|width| Scalar::defined(&Concrete, Bits::zero(width)))
                .collect(),
            _ => memory.add_object(&object(text)?),
        });
    }
    let (width, count) = (
        ty.width().context("arguments of this type are not supported")?,
        ty.lanes().unwrap_or(1) as usize,
    );
    let lanes: Vec<_> = text
        .trim_matches(['<', '>'])
        .split(',')
        .map(|lane| scalar(lane.trim(), width))
        .try_collect()?;
    ensure!(
        lanes.len() == 1 || lanes.len() == count,
        "expected {count} value(s), not {}",
        lanes.len()
    );
    Ok(lanes.into_iter().cycle().take(count).collect())
}

fn scalar(text: &str, width: u32) -> anyhow::Result<Scalar<Bits>> {
    let number = match (text, text.strip_prefix("0x")) {
        ("poison", _) => return Ok(Scalar::poison(&Concrete, width)),
        ("true" | "false", _) => Some(BigInt::from(text == "true")),
        (_, Some(digits)) => BigInt::parse_bytes(digits.as_bytes(), 16),
        _ => text.parse().ok(),
    };
    let number = number.with_context(|| format!("`{text}` is not a number"))?;
    let bits = Bits::from_integer(width, number.clone());
    ensure!(
        bits.to_signed() == number || bits.to_unsigned() == number,
        "{text} does not fit {width} bits"
    );
    Ok(Scalar::defined(&Concrete, bits))
}

fn object(text: &str) -> anyhow::Result<Vec<u8>> {
    let within_limit = |size: u64| {
        (size <= MAX_OBJECT_BYTES)
            .then_some(size as usize)
            .with_context(|| format!("an object has at most {} MiB", MAX_OBJECT_BYTES >> 20))
    };
    Ok(match text.split_once(':') {
        Some(("text", string)) => string.into(),
        Some(("hex", digits)) => hex::decode(digits)?,
        Some(("zeros", count)) => vec![0; within_limit(count.parse()?)?],
        Some(("file", path)) => {
            within_limit(
                std::fs::metadata(path).with_context(|| format!("cannot read {path}"))?.len(),
            )?;
            std::fs::read(path).with_context(|| format!("cannot read {path}"))?
        }
        _ => {
            bail!("expected null, text:STRING, hex:DIGITS, zeros:COUNT or file:PATH, not `{text}`")
        }
    })
}
