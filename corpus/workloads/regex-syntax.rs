//! Parses generated patterns, prints them again, and finds their literals.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::literal::Extractor;

const PARTS: [&str; 12] = [
    "abc", "[a-f0-9]", "(x|yz|)", "\\d{2,4}", "(?i:pebble)", "[^\\s,]+?", "^", "(?:ab)*", "|", "\\b",
    "[[:alpha:]&&[^q-t]]", "(",
];

fn main() {
    let (mut state, mut digest, mut errors) = (13u32, 0u64, 0);
    for _ in 0..3000 {
        let part = |_| {
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            PARTS[(state >> 16) as usize % 200 * 11 / 197]
        };
        let pattern: String = (0..8).map(part).collect();
        let text = match ParserBuilder::new().unicode(false).utf8(false).build().parse(&pattern) {
            Ok(parsed) => format!("{parsed} {:?}", Extractor::new().extract(&parsed).len()),
            Err(error) => {
                errors += 1;
                error.to_string()
            }
        };
        digest = text.bytes().fold(digest, |sum, byte| sum.wrapping_mul(31) ^ u64::from(byte));
    }
    println!("{errors} errors, digest {digest:016x}");
}
