//! Does a target function refine a source function?
//!
//! [`pair`] answers that for functions without loops, and [`validate`] for two that are much alike.

pub mod pair;
mod undef;
pub mod validate;
mod verdict;

pub use undef::Assumptions;
pub use verdict::{Counterexample, Reason, Trace, Verdict};
