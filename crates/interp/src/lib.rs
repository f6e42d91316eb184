//! The meaning of the IR: values, poison, undefined behavior and freeze.
//!
//! [`semantics`] states each operation once, over any domain, and [`machine`] executes whole functions.

pub mod machine;
pub mod semantics;

pub use semantics::{PoisonDividend, Scalar};
