//! The rule language: text is parsed into a [`Table`], whose decision tree the [`matching`] walks.
//! [`proof`] decides one rule at one width, and [`check`] a whole table.

mod builtin;
pub mod check;
pub mod dag;
mod diagnostic;
mod evaluate;
pub mod infer;
mod language;
pub mod matching;
pub mod proof;
pub mod rule;
pub mod sandbox;
mod source;
mod table;

pub use builtin::Fact;
pub use diagnostic::Diagnostic;
pub use rule::{Origin, Rule};
pub use source::{Place, Source, Span};
pub use table::{Table, built_in_names};
