//! The lab's two tools. Their specification fixes their semantics, order and output, so they share
//! with the rest of Pebble only the meaning of instructions, and [`search_space`].

pub mod check;
pub mod search_space;
pub mod superopt;
