//! Suggests clauses for a rule. Each is proved as part of the rule before it is suggested.

mod atoms;
mod condition;
mod flags;
mod samples;

pub use condition::conditions;
pub(crate) use condition::{Lessons, learn};
pub use flags::flags;
pub(crate) use samples::{Verdict, judge, lively};
