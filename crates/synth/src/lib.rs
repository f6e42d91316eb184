//! Finds shorter code, and turns it into rules.
//!
//! [`lab`] is the lab's exhaustive search on bytes, and [`superopt`] the one for real widths. [`mine`] runs
//! that on the expressions of a program, and [`generalize`] makes a rule of each find.

mod expression;
pub mod generalize;
pub mod lab;
pub mod mine;
mod search_space;
pub mod superopt;
