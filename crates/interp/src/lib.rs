//! A small integer IR and its meaning: values, poison, undefined behavior and freeze.
//!
//! [`semantics`] states each operation once, over any [`Domain`]. [`Concrete`] makes that a scalar
//! interpreter, and [`Graph`] makes it terms, which a solver takes or [`lanes`] evaluates.
//! [`machine`] executes whole functions of the [`ir`].

mod bits;
mod domain;
mod graph;
pub mod ir;
pub mod lanes;
pub mod machine;
mod op;
pub mod sample;
pub mod semantics;

pub use bits::{Bits, low_mask, sign_extend};
pub use domain::{Binary, Concrete, Count, Domain};
pub use graph::{Assignment, Graph, Node, Term};
pub use op::{Flag, Flags, Form, Op, Shape};
pub use semantics::{PoisonDividend, Scalar};
