//! What is known of a value, whatever `undef` chooses.
//!
//! A [`Known`] bounds each value that any one use can see. [`transfer`] bounds a result from the bounds
//! of its operands alone, so it never takes two uses to agree, except in the few [`Idiom`]s, which ask
//! first. These functions are written over `Domain`, and the tests have the solver prove them.
//! [`Classes`] does the like for floating point.
//! [`Facts`] applies them to [`Code`]. Wherever it gives up, nothing is known.

mod classes;
mod code;
mod definedness;
mod fact;
mod facts;
mod flow;
mod idiom;
mod known;
mod nonnull;
mod transfer;

pub use classes::Classes;
pub use code::{Class, Code, Definedness, Flow, Seen, Source, special};
pub use definedness::is_defined;
pub use fact::{Fact, FloatFact};
pub use facts::{Asked, Facts};
pub use idiom::Idiom;
pub use known::{Interval, Known};
pub use transfer::transfer;
