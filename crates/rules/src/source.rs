//! The text of a rule file, and places in it.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use rkyv::{Archive, Serialize};

use crate::diagnostic::Diagnostic;

/// Far above any table that people write or mine.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The text of a rule file, without a BOM, and with `\n` for each kind of line end.
#[derive(Debug, Archive, Serialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Arc::new(Self { name: name.to_owned(), text })
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    pub(crate) fn place(&self, span: Span) -> Place<'_> {
        Place { file: &self.name, source: &self.text, line: 1, span: Span::default() }.moved(span)
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let mut read =
            |input: &mut dyn Read| input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
        let size = match name.as_str() {
            "-" => read(&mut std::io::stdin()),
            _ => File::open(path).and_then(|mut file| read(&mut file)),
        };
        let size = size.map_err(|cause| Diagnostic::new(format!("cannot read {name}: {cause}")))?;
        if size as u64 > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(Diagnostic::new(format!("{name} is over the limit of {limit} MiB")));
        }
        match std::str::from_utf8(&bytes) {
            Ok(text) => Ok(Self::new(&name, text)),
            Err(cause) => {
                let line = bytes[..cause.valid_up_to()].split(|byte| *byte == b'\n').count();
                Err(Diagnostic::new(format!(
                    "{name}:{line}: the text is not UTF-8; save the file as UTF-8"
                )))
            }
        }
    }
}

/// Byte offsets into a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Archive, Serialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl ArchivedSpan {
    pub fn get(&self) -> Span {
        Span { start: self.start.to_native() as usize, end: self.end.to_native() as usize }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Place<'s> {
    pub file: &'s str,
    pub(crate) source: &'s str,
    /// Where the span starts, counted from 1.
    pub line: usize,
    pub(crate) span: Span,
}

impl<'s> Place<'s> {
    pub fn text(self) -> &'s str {
        &self.source[self.span.start..self.span.end]
    }

    /// Another place in the file. It takes time by the distance between the two.
    pub(crate) fn moved(self, span: Span) -> Self {
        let (from, to) = (self.span.start, span.start);
        let lines = self.source[from.min(to)..from.max(to)].matches('\n').count();
        Self { line: if to < from { self.line - lines } else { self.line + lines }, span, ..self }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
