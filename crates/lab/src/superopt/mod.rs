//! The lab's superoptimizer: a shortest program over a fixed space, for at most two bytes of input.

mod problem;
mod search;

use pebble_ir::Function;
use pebble_meter::Progress;
use problem::Problem;

use crate::check::Refusal;
pub use problem::{OPERATIONS, constants};

pub const MAX_LENGTH: usize = 4;

pub struct Search {
    /// Named `@opt`.
    pub shortest: Option<Function>,
    /// How many programs were tried, counting those that one test ruled out together.
    pub candidates: u64,
}

/// Tries every length up to `max_length` in increasing order.
pub fn superoptimize(
    source: &Function,
    max_length: usize,
    progress: &dyn Progress,
) -> Result<Search, Refusal> {
    let problem = Problem::new(source)?;
    let mut search = Search {
        shortest: problem.without_instructions(),
        candidates: problem.leaves.len() as u64,
    };
    for length in 1..=max_length {
        if search.shortest.is_none() {
            let (found, candidates) = search::of_length(&problem, length, progress);
            search = Search { shortest: found, candidates: search.candidates + candidates };
        }
    }
    Ok(search)
}
