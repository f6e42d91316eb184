//! Messages about places in rule text.

use std::fmt;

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
