//! Sorts attributes and metadata into modelled, harmless and unmodelled. Unknown ones are unmodelled.

use itertools::Itertools;
use num_bigint::BigInt;
use pebble_bits::Bits;
use pebble_ir::{Constraints, Type, pointer};

/// They steer optimization, code generation or instrumentation, and no result.
const HARMLESS_ON_FUNCTIONS: &str = "\
    alignstack alwaysinline cold disable_sanitizer_instrumentation fn_ret_thunk_extern hot \
    inlinehint jumptable minsize nocf_check noduplicate noimplicitfloat noinline \
    nomerge nonlazybind noprofile noredzone nosanitize_bounds nosanitize_coverage optdebug \
    optforfuzzing optnone optsize safestack sanitize_address sanitize_hwaddress sanitize_memory \
    sanitize_memtag sanitize_thread shadowcallstack skipprofile speculative_load_hardening ssp \
    sspreq sspstrong uwtable";
/// Code without loops, calls, atomics and floating point keeps these whatever it does.
const KEPT_BY_MODELLED_CODE: &str = "convergent mustprogress nobuiltin nocallback nofree norecurse nosync nounwind strictfp \
    vscale_range willreturn";
const HARMLESS_METADATA: &str = "!annotation !nosanitize !prof !srcloc !unpredictable";
/// With one of these, a pointer parameter stands for memory that the caller sets up.
const BY_MEMORY: &str = "byref byval inalloca preallocated sret";

fn name(text: &str) -> &str {
    text.split(['(', ' ']).next().unwrap_or(text)
}

fn is_among(list: &str, text: &str) -> bool {
    list.split_whitespace().contains(name(text))
}

pub fn is_harmless_on_function(text: &str) -> bool {
    is_among(HARMLESS_ON_FUNCTIONS, text) || (text.starts_with('"') && !is_meaningful_string(text))
}

pub fn is_kept_by_modelled_code(text: &str) -> bool {
    is_among(KEPT_BY_MODELLED_CODE, text) || text.starts_with('"')
}

/// Most string attributes name targets and options. These bear on what a call means.
fn is_meaningful_string(text: &str) -> bool {
    text.starts_with('"')
        && ["fp-math", "builtin", "alloc-"].iter().any(|topic| text.contains(topic))
}

pub fn is_by_memory(text: &str) -> bool {
    is_among(BY_MEMORY, text)
}

/// The constraints among a value's attributes, and the attributes that are left.
pub fn of_value(mut texts: Vec<String>, ty: &Type) -> (Constraints, Vec<String>) {
    let mut constraints = Constraints::default();
    let is_pointer = *ty == Type::Pointer && !texts.iter().any(|text| is_by_memory(text));
    texts.retain(|text| {
        match (name(text), ty.width()) {
            ("noundef", _) => constraints.noundef = true,
            ("range", Some(width)) => constraints.ranges.push(intervals(text, width)),
            ("nonnull", _) if is_pointer => constraints.nonnull = true,
            ("align", _) if is_pointer => constraints.align = last_number(text),
            _ => return true,
        }
        false
    });
    (constraints, texts)
}

/// Moves into `constraints` how a function's own parameter or result is passed.
pub fn take_abi(texts: &mut Vec<String>, constraints: &mut Constraints) {
    constraints.abi =
        texts.extract_if(.., |text| is_among("inreg signext zeroext", text)).collect();
}

/// Moves into `constraints` what a function's own pointer parameter says of its object.
pub fn take_object_attributes(texts: &mut Vec<String>, constraints: &mut Constraints) {
    texts.retain(|text| {
        match name(text) {
            "dereferenceable" => {
                constraints.dereferenceable = last_number(text).unwrap_or_default()
            }
            "readonly" => constraints.denied_access |= pointer::WRITE,
            "writeonly" => constraints.denied_access |= pointer::READ,
            "readnone" => constraints.denied_access |= pointer::READ | pointer::WRITE,
            _ => return true,
        }
        false
    });
}

/// The accesses through arguments that a `memory(…)` attribute rules out.
pub fn denied_by_memory_attribute(text: &str) -> Option<u64> {
    let entries = text.strip_prefix("memory(")?.trim_end_matches(')').split(", ");
    let access = entries
        .filter_map(|entry| {
            entry.strip_prefix("argmem: ").or((!entry.contains(':')).then_some(entry))
        })
        .last();
    Some(match access.unwrap_or("none") {
        "readwrite" => 0,
        "read" => pointer::WRITE,
        "write" => pointer::READ,
        _ => pointer::READ | pointer::WRITE,
    })
}

/// Moves the modelled metadata into `constraints`, and gives what is neither that nor harmless.
pub fn of_metadata(
    mut texts: Vec<String>,
    ty: &Type,
    constraints: &mut Constraints,
) -> Vec<String> {
    texts.retain(|text| {
        match (name(text), ty.width()) {
            ("!noundef", _) => constraints.noundef = true,
            ("!range", Some(width)) => constraints.ranges.push(intervals(text, width)),
            ("!nonnull", _) if *ty == Type::Pointer => constraints.nonnull = true,
            _ => return !is_among(HARMLESS_METADATA, text),
        }
        false
    });
    texts
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '(', ')', '{', '}'])
}

fn last_number(text: &str) -> Option<u64> {
    words(text).filter_map(|word| word.parse().ok()).last()
}

/// From `range(i8 0, 5)` or `!range !{i8 0, i8 5, i8 9, i8 12}`.
fn intervals(text: &str, width: u32) -> Vec<[Bits; 2]> {
    let number = |word: &str| {
        word.parse::<BigInt>().ok().or_else(|| word.parse::<bool>().ok().map(BigInt::from))
    };
    let ends = words(text).filter_map(number).map(|end| Bits::from_integer(width, end));
    ends.tuples().map(|(low, high)| [low, high]).collect()
}
