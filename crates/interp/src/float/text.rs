//! Floating-point numbers as people write them.

use pebble_bits::float::Floats;
use pebble_bits::{Bits, Concrete};
use pebble_ir::Format;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};

/// `None` for a format without a model.
macro_rules! in_format {
    ($format:expr, $function:ident($argument:expr)) => {
        match $format {
            Format::Half => Some($function::<Half>($argument)),
            Format::BFloat => Some($function::<BFloat>($argument)),
            Format::Single => Some($function::<Single>($argument)),
            Format::Double => Some($function::<Double>($argument)),
            Format::Quad => Some($function::<Quad>($argument)),
            Format::X87 | Format::DoubleDouble => None,
        }
    };
}

/// `-0.0`, `inf`, `nan(0x1)` with the whole fraction, or the shortest decimal that reads back the same.
pub fn written(format: Format, bits: &Bits) -> String {
    let raw = u128::try_from(bits.to_unsigned()).unwrap_or_default();
    in_format!(format, shortest(raw)).unwrap_or_else(|| format!("{raw:#x}"))
}

/// Takes what [`written`] gives, `nan`, and hexadecimal numbers such as `0x1.8p3`.
pub fn read(format: Format, text: &str) -> Option<Bits> {
    let raw = in_format!(format, parsed(text))??;
    Some(Bits::from_integer(format.bits(), raw.into()))
}

/// Like [`read`], but `None` if a finite number rounds to infinity, or one that is not zero to zero.
pub fn read_in_range(format: Format, text: &str) -> Option<Bits> {
    let (bits, f) = (read(format, text)?, Floats { d: &Concrete, layout: format.layout()? });
    let digits = text.split(if text.contains('x') { 'p' } else { 'e' }).next()?;
    let is_zero = digits.chars().all(|digit| "-0x.".contains(digit));
    let is_in_range = f.is_zero(&f.split(&bits)).is_one() == is_zero
        && f.is_infinite(&f.split(&bits)).is_one() == text.ends_with("inf");
    is_in_range.then_some(bits)
}

fn shortest<F: Float>(raw: u128) -> String {
    let (number, fraction) = (F::from_bits(raw), raw & ((1 << (F::PRECISION - 1)) - 1));
    let sign = if number.is_negative() { "-" } else { "" };
    if !number.is_finite() {
        return if number.is_nan() {
            format!("{sign}nan({fraction:#x})")
        } else {
            format!("{sign}inf")
        };
    }
    let mut texts = (1..=40).map(|digits| format!("{number:8.digits$}").to_lowercase());
    let text =
        texts.find(|text| parsed::<F>(text) == Some(raw)).expect("forty digits tell any two apart");
    if text.contains(['.', 'e']) { text } else { text + ".0" }
}

fn parsed<F: Float>(text: &str) -> Option<u128> {
    let (is_negative, rest) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let size = match rest.strip_prefix("nan(0x").and_then(|rest| rest.strip_suffix(')')) {
        Some(digits) => {
            F::INFINITY.to_bits()
                | u128::from_str_radix(digits, 16)
                    .ok()
                    .filter(|fraction| (1..1 << (F::PRECISION - 1)).contains(fraction))?
        }
        None if rest.starts_with(['-', '+']) => return None,
        None => rest.parse::<F>().ok()?.to_bits(),
    };
    Some(size | u128::from(is_negative) << (F::BITS - 1))
}
