//! The rule language. Text is compiled to a flat [`Image`] of [`Rule`]s and their decision tree, which
//! [`matching`] walks in place. A [`Table`] joins images in priority order.

pub mod builtin;
mod diagnostic;
mod draft;
pub mod evaluate;
mod image;
mod language;
pub mod matching;
mod print;
pub mod rule;
mod source;
mod steps;
mod table;

pub use diagnostic::Diagnostic;
pub use image::{Aligned, Image};
pub use language::operators::infix;
pub use rule::{Origin, Rule};
pub use source::{Place, Source, Span};
pub use steps::{DriverStep, DriverSteps};
pub use table::Table;
