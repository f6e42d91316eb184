//! Reads the arguments of the function to run from the command line.

use std::fs::File;
use std::io::Read;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use num_bigint::BigInt;
use pebble_bits::{Bits, Concrete};
use pebble_interp::machine::Runner;
use pebble_interp::{Lane, Lanes, Scalar, Value};
use pebble_ir::{Parameter, Type};

const MAX_OBJECT_BYTES: u64 = 16 << 20;

/// For a pointer, also what its object holds.
pub fn argument(
    parameter: &Parameter,
    text: &str,
    runner: &mut Runner<'_>,
) -> anyhow::Result<(Value<Bits>, Vec<u8>)> {
    let ty = &parameter.ty;
    if let Type::Pointer(space) = ty {
        let bytes = (text != "null").then(|| object(text)).transpose()?;
        let pointer = bytes.as_ref().map(|bytes| runner.add_object(&parameter.name, bytes, *space));
        return Ok((
            pointer.unwrap_or_else(|| Lane::blank(&Concrete, ty, false).into()),
            bytes.unwrap_or_default(),
        ));
    }
    let count = ty.lanes().unwrap_or(1) as usize;
    let lanes: Vec<_> = text
        .trim_matches(['<', '>'])
        .split(',')
        .map(|lane| scalar(lane.trim(), ty.lane()))
        .try_collect()?;
    ensure!(
        lanes.len() == 1 || lanes.len() == count,
        "expected {count} value(s), not {}",
        lanes.len()
    );
    Ok((
        lanes.into_iter().cycle().take(count).map(Lane::from).collect::<Lanes<_>>().into(),
        Vec::new(),
    ))
}

fn scalar(text: &str, ty: &Type) -> anyhow::Result<Scalar<Bits>> {
    ensure!(
        ty.width().is_some() || ty.layout().is_some(),
        "arguments of this type are not supported"
    );
    let width = ty.lane_bits();
    if let (Type::Float(format), true) = (ty, text != "poison") {
        let bits = pebble_interp::float::text::read(*format, text);
        return Ok(Scalar::defined(
            &Concrete,
            bits.with_context(|| format!("`{text}` is not a floating-point number"))?,
        ));
    }
    let number = match (text, text.split_once("0x")) {
        ("poison", _) => return Ok(Scalar::poison(&Concrete, width)),
        ("true" | "false", _) => Some(BigInt::from(text == "true")),
        (_, Some((sign @ ("" | "-"), digits))) => {
            BigInt::parse_bytes(format!("{sign}{digits}").as_bytes(), 16)
        }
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
            let mut bytes = Vec::new();
            let read = File::open(path)
                .and_then(|file| file.take(MAX_OBJECT_BYTES + 1).read_to_end(&mut bytes));
            within_limit(read.with_context(|| format!("cannot read {path}"))? as u64)?;
            bytes
        }
        _ => {
            bail!("expected null, text:STRING, hex:DIGITS, zeros:COUNT or file:PATH, not `{text}`")
        }
    })
}
