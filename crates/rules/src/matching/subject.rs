//! What the matcher asks of its caller, beyond the code itself.

use pebble_analysis::{Asked, Code, Fact, Seen};
use pebble_bits::Bits;
use pebble_ir::Sort;

pub trait Subject: Code {
    /// Whether `fact` is known of its first and its last argument, which are the same if it has one.
    /// With `is_there`, they are as the pattern's root sees them, and not as a phi does.
    fn is_known(
        &self,
        fact: Fact,
        is_there: bool,
        arguments: [&Asked<Seen<Self::Value>, Bits>; 2],
    ) -> bool;

    fn may_be_shared(&self, _: Self::Value) -> bool {
        true
    }

    /// Whether to try the table's rule at this index at all.
    fn considers(&self, rule: usize) -> bool;

    /// The last word on a rule that applies, with the values of its width variables.
    fn admits(&self, rule: usize, widths: &[Sort]) -> bool;
}
