//! Names, as LLVM writes them.

use std::ops::RangeFrom;

use pebble_llvm::Value;

/// The name of `value` after `sigil`: quoted where needed, and the next number if it has none.
pub fn written(sigil: char, value: Value<'_>, unnamed: &mut RangeFrom<u32>) -> String {
    let name = value.name_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    let escaped = |byte: &u8| match byte {
        b'\\' => r"\\".to_owned(),
        b' '..=b'~' if *byte != b'"' => char::from(*byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    match name {
        [] => format!("{sigil}{}", unnamed.next().unwrap_or_default()),
        [first, ..] if !first.is_ascii_digit() && name.iter().all(is_plain) => {
            format!("{sigil}{}", value.name())
        }
        _ => format!("{sigil}\"{}\"", name.iter().map(escaped).collect::<String>()),
    }
}
