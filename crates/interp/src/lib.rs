//! The meaning of the IR, over any [`pebble_bits::Domain`]: on numbers it is an interpreter, and on terms
//! the encoding that proofs rest on.
//!
//! [`semantics`] states each integer operation. A [`World`] holds what two runs have in common: the
//! unknowns, the objects, and the histories of memory. A [`machine::Machine`] executes one function in it.

mod compute;
pub mod float;
pub mod machine;
pub mod memory;
pub mod pointer;
pub mod semantics;
mod value;
mod vector;
pub mod world;
mod x86;

pub use compute::{constrained, misses};
pub use semantics::{PoisonDividend, Scalar};
pub use value::{Lane, Lanes, Provenance, Value};
pub use world::World;
