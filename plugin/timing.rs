//! `-pebble-time-phases`.

use pebble_meter::phases;
use pebble_meter::phases::Phase;

use pebble_llvm::pass;

use crate::output;

/// Options may be parsed after the plugin registers, so this waits until a pass is made.
pub fn start_if_asked() {
    if pass::time_phases_option() {
        phases::enable();
    }
}

/// Prints the phases when it is dropped.
pub struct Report;

impl Drop for Report {
    fn drop(&mut self) {
        let [loading, proving, in_passes] =
            [Phase::Loading, Phase::Proving, Phase::Rewriting].map(Phase::take_milliseconds);
        if loading + in_passes > 0.0 {
            let named = [
                ("loading rules", loading),
                ("proving", proving),
                ("matching and rewriting", in_passes - proving),
            ];
            // The compilation is over, so nothing is left to fail.
            _ = output::write(
                &named.map(|(name, milliseconds)| phases::line(name, milliseconds)).concat(),
            );
        }
    }
}
