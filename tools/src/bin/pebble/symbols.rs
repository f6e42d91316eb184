//! Places in a program, as its author knows them.

use pebble_ir::Line;

/// `name` is as in IR. It stays so unless it is mangled.
pub fn demangled(name: &str) -> String {
    let symbol = name.trim_start_matches('@').trim_matches('"');
    let of_rust = rustc_demangle::try_demangle(symbol).ok().map(|own| format!("{own:#}"));
    let of_cpp = || {
        cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"))?.demangle().ok()
    };
    of_rust.or_else(of_cpp).unwrap_or_else(|| name.to_owned())
}

/// `@f`, or `f(int) at main.cpp:3`.
pub fn site(function: &str, line: Option<&Line>) -> String {
    let at = line.map(|line| format!(" at {}", line.to_string().escape_debug()));
    demangled(function) + &at.unwrap_or_default()
}
