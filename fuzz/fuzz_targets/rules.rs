//! Any text gives a table or messages, and neither panics.
#![no_main]

use pebble_rules::{Source, Table};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Table::parse(Source::new("fuzz.rules", text)) {
        Ok(table) => _ = table.depth(),
        Err(faults) => faults.iter().for_each(|fault| _ = fault.to_string()),
    }
});
