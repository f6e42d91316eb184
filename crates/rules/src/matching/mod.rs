//! Finds the first rule of a table that applies to an instruction, in any IR that is a [`Subject`].

pub mod analysis;
mod matcher;
mod plan;
mod subject;
pub(crate) mod tree;

pub use matcher::{Match, Matcher, Outcome};
pub use plan::{MAX_STEPS, Step};
pub use subject::{Analyses, Class, Known, KnownBits, Subject};
