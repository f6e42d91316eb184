//! Finds the first rule of a table that applies to an instruction, in any IR that is a [`Subject`].

mod guard;
mod key;
mod matched;
mod matcher;
mod miss;
mod order;
mod plan;
mod start;
mod subject;
pub(crate) mod tree;

pub use matcher::{Lack, Match, Matcher, Outcome};
pub use miss::{Distance, Miss, may_miss};
pub use order::{is_swapped, swap_sets};
pub use plan::Step;
pub use subject::Subject;
