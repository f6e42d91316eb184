//! The lab's two tools. Their specification fixes their semantics, order and output, so they share
//! the meaning of instructions with the rest of Pebble and nothing else.

pub mod check;
pub mod search_space;
pub mod superopt;
