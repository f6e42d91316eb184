//! Bit patterns, and the algebra in which all meaning is stated.
//!
//! A [`Domain`] is a kind of value. [`Concrete`] computes on numbers of any width, and [`Narrow`] faster
//! on those of up to 64 bits. [`Graph`] makes terms, which a solver takes or [`lanes`] evaluates.

mod bits;
mod domain;
pub mod float;
mod graph;
pub mod lanes;
pub mod sample;
mod word;

pub use bits::Bits;
pub use domain::{Binary, Concrete, Count, Domain, bits_of};
pub use graph::{Assignment, Graph, Node, Term, Terms};
pub use word::{Narrow, Word, low_mask, sign_extend};

/// Grows the stack as needed, since a history of memory or a path may be as long as the function.
pub fn deeply<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 4 << 20, work)
}
