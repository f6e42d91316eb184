//! The plain lines that passes print.

use std::io::{ErrorKind, Write};

use pebble_llvm::Function;
use pebble_llvm::pass::Reporter;

/// To stderr. `eprint!` would panic where this fails.
pub fn write(text: &str) -> std::io::Result<()> {
    std::io::stderr().write_all(text.as_bytes())
}

/// Lines that are lost fail the compilation, unless their reader has gone away.
pub fn print(function: Function<'_>, text: &str) {
    if let Some(cause) = write(text).err().filter(|cause| cause.kind() != ErrorKind::BrokenPipe) {
        Reporter::of(function).error(&format!("pebble: cannot write to stderr: {cause}"));
    }
}

/// The name with its `@`. What would act on a terminal, or is no text, is escaped as LLVM does.
pub fn name(function: Function<'_>) -> String {
    let escaped =
        |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:02X}")).collect::<String>();
    let mut name = "@".to_owned();
    for chunk in function.value().name().utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter.is_control() {
                true => name += &escaped(letter.to_string().as_bytes()),
                false => name.push(letter),
            }
        }
        name += &escaped(chunk.invalid());
    }
    name
}
