//! Messages about places in rule text.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::source::{Place, Span};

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
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub file: String,
    pub line: usize,
    /// The whole lines that it marks a part of.
    excerpt: String,
    marked: Range<usize>,
    text: String,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), labels: Vec::new(), notes: Vec::new() }
    }

    pub fn at(mut self, place: Place<'_>, text: impl Into<String>) -> Self {
        let Place { file, source, line, span } = place;
        let start = source[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let end = source[span.end..].find('\n').map_or(source.len(), |rest| span.end + rest);
        self.labels.push(Label {
            file: file.to_owned(),
            line,
            excerpt: source[start..end].to_owned(),
            marked: span.start - start..span.end - start,
            text: text.into(),
        });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let snippets = self.labels.iter().map(|Label { file, line, excerpt, marked, text }| {
            let mark = AnnotationKind::Primary.span(marked.clone());
            let mark = mark.label((!text.is_empty()).then_some(text));
            Snippet::source(excerpt).line_start(*line).path(file).annotation(mark)
        });
        let group = Group::with_title(Level::ERROR.no_name().primary_title(&self.message))
            .elements(snippets)
            .elements(self.notes.iter().map(|note| Level::NOTE.no_name().message(note)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}
