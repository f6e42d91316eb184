//! LLVM's parser recurses on each bracket, so text is measured before it gets there.

/// Compilers' output stays below a hundred.
pub const MAX_NESTING: usize = 1000;

/// The line on which brackets first nest too deeply, counted from 1.
pub fn excess(text: &[u8]) -> Option<usize> {
    let (mut depth, mut rest) = (0usize, text.iter());
    while let Some(byte) = rest.next() {
        match byte {
            b'"' => _ = rest.find(|byte| **byte == b'"'),
            b';' => _ = rest.find(|byte| matches!(byte, b'\n' | b'\r')),
            b'/' if rest.as_slice().starts_with(b"*") => {
                let inside = &rest.as_slice()[1..];
                rest = inside[inside.windows(2).position(|own| own == b"*/")? + 2..].iter();
            }
            b'(' | b'[' | b'{' | b'<' if depth == MAX_NESTING => {
                return Some(text[..text.len() - rest.len()].split(|byte| *byte == b'\n').count());
            }
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}
