//! The rule language: text is parsed into a [`Table`], whose decision tree the [`matching`] walks.

mod builtin;
mod diagnostic;
mod evaluate;
mod language;
pub mod matching;
mod rule;
mod table;

pub use diagnostic::{Diagnostic, Place, Source, Span};
pub use rule::{Origin, Rule};
pub use table::{Table, built_in_names};
