//! Does a target function refine a source function?
//!
//! [`pair`] answers that for functions without loops, on top of the [`solver`]. [`lab`] is the lab's
//! exhaustive checker.

mod budget;
pub mod enumerate;
pub mod lab;
pub mod pair;
pub mod phases;
mod progress;
pub mod solver;
mod undef;
pub mod validate;
mod verdict;

pub use budget::{Budget, Exhausted};
pub use progress::Progress;
pub use undef::Assumptions;
pub use verdict::{Counterexample, Method, Reason, Trace, Verdict};
