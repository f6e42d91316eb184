//! CHECK lines in the form that LLVM's `update_test_checks.py` writes.

use rustc_hash::{FxHashMap, FxHashSet};

/// The instructions of each function, by its name.
pub type Functions<'a> = FxHashMap<&'a str, Vec<&'a str>>;

pub fn functions(module: &str) -> Functions<'_> {
    let function = |text| {
        let (head, rest) = str::split_once(text, '\n')?;
        let name = head.split_once('@')?.1.split_once('(')?.0;
        Some((name, rest.lines().take_while(|line| *line != "}").map(str::trim).collect()))
    };
    module.split("\ndefine ").skip(1).filter_map(function).collect()
}

pub fn of(name: &str, functions: &Functions<'_>) -> String {
    let (mut text, mut seen) = (format!("; CHECK-LABEL: @{name}(\n"), FxHashSet::default());
    for line in functions.get(name).into_iter().flatten() {
        let mut pieces = line.split('%');
        text += "; CHECK-NEXT:    ";
        text.extend(pieces.next());
        for piece in pieces {
            let end = piece.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
            let (value, rest) = piece.split_at(end.unwrap_or(piece.len()));
            let prefix =
                if value.starts_with(|letter: char| letter.is_ascii_digit()) { "TMP_" } else { "" };
            let pattern = if seen.insert(value) { ":%.*" } else { "" };
            text += &format!("[[{prefix}{}{pattern}]]{rest}", value.to_ascii_uppercase());
        }
        text.push('\n');
    }
    text
}
