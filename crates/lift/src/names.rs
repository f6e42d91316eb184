//! Names, as LLVM writes them.

use std::ops::RangeFrom;

use pebble_llvm::{Place, Value};

/// The name of `value` after `sigil`, or the next number if it has none.
pub fn written(sigil: char, value: Value<'_>, unnamed: &mut RangeFrom<u32>) -> String {
    match &value.name()[..] {
        [] => format!("{sigil}{}", unnamed.next().unwrap_or_default()),
        name => format!("{sigil}{}", quoted(name)),
    }
}

/// The name of the global that a user calls `given`: with or without its `@` and its quotes.
pub fn global_name(given: &str) -> String {
    let bare = given.strip_prefix('@').unwrap_or(given);
    match bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if inner.contains('\\') => format!("@{bare}"),
        None if bare.bytes().all(|byte| byte.is_ascii_digit()) => format!("@{bare}"),
        inner => format!("@{}", quoted(inner.unwrap_or(bare).as_bytes())),
    }
}

/// The global whose name has these bytes.
pub fn written_global(name: &[u8]) -> String {
    format!("@{}", quoted(name))
}

/// In quotes only where they are needed.
pub fn quoted(name: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    let escaped = |byte: &u8| match byte {
        b'\\' => r"\\".to_owned(),
        b' '..=b'~' if *byte != b'"' => char::from(*byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    match name {
        [first, ..] if !first.is_ascii_digit() && name.iter().all(is_plain) => {
            String::from_utf8_lossy(name).into()
        }
        _ => format!("\"{}\"", name.iter().map(escaped).collect::<String>()),
    }
}

pub fn attribute(text: &str, place: Place) -> String {
    match place {
        Place::Function => format!("the function attribute `{text}`"),
        Place::Result => format!("the attribute `{text}` on the result"),
        Place::Parameter(index) => format!("the attribute `{text}` on parameter {}", index + 1),
    }
}
