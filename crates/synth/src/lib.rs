//! Finds shorter code, and turns it into rules.
//!
//! [`superopt`] searches at real widths. [`mine`] runs that on the expressions of a program, and
//! [`generalize`] makes a rule of each find, with the conditions and flags that [`infer`] suggests.

mod expression;
mod formula;
pub mod generalize;
pub mod infer;
pub mod mine;
mod pool;
pub mod proposal;
mod scope;
pub mod superopt;
