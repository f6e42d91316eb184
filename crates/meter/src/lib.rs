//! Where the time goes, and how far long work has come.

pub mod phases;
mod progress;

pub use progress::Progress;
