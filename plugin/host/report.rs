//! What the plugin says: errors, warnings and remarks through LLVM's diagnostics, and plain lines.

use std::io::Write;

use pebble_llvm::{Function, Value};

use super::ffi;

/// Fails the compilation. `opt` and `clang` go on to the end of their pipeline first.
pub fn error(function: Function<'_>, text: &str) {
    unsafe { ffi::pebble_diagnose(function.value().raw(), true, text.as_ptr(), text.len()) }
}

pub fn warning(function: Function<'_>, text: &str) {
    unsafe { ffi::pebble_diagnose(function.value().raw(), false, text.as_ptr(), text.len()) }
}

pub fn wants_remarks(function: Function<'_>) -> bool {
    unsafe { ffi::pebble_wants_remarks(function.value().raw()) }
}

pub fn remark(instruction: Value<'_>, rule: &str) {
    unsafe { ffi::pebble_remark(instruction.raw(), rule.as_ptr(), rule.len()) }
}

/// To stderr. `eprint!` would panic if that were closed.
pub fn print(text: &str) {
    if !text.is_empty() {
        _ = std::io::stderr().write_all(text.as_bytes());
    }
}
