//! Rule text, places in it, and messages about those places.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Far above any table that people write or mine.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The text of a rule file or a built-in table.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self {
            name: name.to_owned(),
            text: text.trim_start_matches('\u{feff}').to_owned(),
        })
    }

    pub fn read(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        use std::io::Read;
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Diagnostic::new(format!("cannot read {name}: {cause}")))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Diagnostic::new(format!(
                "{name} is over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn text(&self) -> &str {
        &self.source.text[self.span.start..self.span.end]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.span.start].matches('\n').count() + 1
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

/// A fault in one rule, before it is tied to its source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fault {
    pub message: String,
    pub span: Span,
}

impl Fault {
    pub fn at<T>(span: Span, message: impl Into<String>) -> Result<T, Self> {
        Err(Self { message: message.into(), span })
    }
}

/// A message with the places that it concerns. It displays without a severity in front.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub labels: Vec<(Place, String)>,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), labels: Vec::new(), notes: Vec::new() }
    }

    pub fn at(mut self, place: &Place, label: impl Into<String>) -> Self {
        self.labels.push((place.clone(), label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let snippets = self.labels.iter().map(|(place, label)| {
            let mark = AnnotationKind::Primary.span(place.span.start..place.span.end);
            let mark = mark.label((!label.is_empty()).then_some(label));
            Snippet::source(&place.source.text).path(&place.source.name).annotation(mark)
        });
        let group = Group::with_title(Level::ERROR.no_name().primary_title(&self.message))
            .elements(snippets)
            .elements(self.notes.iter().map(|note| Level::NOTE.no_name().message(note)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}
