//! Where Pebble's own time goes. Off, as it is by default, a measurement is one load of a flag.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

#[derive(Clone, Copy)]
pub enum Phase {
    Loading,
    Proving,
    Rewriting,
    Parsing,
    Testing,
    Enumerating,
    Solving,
}

static IS_ON: AtomicBool = AtomicBool::new(false);
static NANOSECONDS: [AtomicU64; 7] = [const { AtomicU64::new(0) }; 7];

pub fn enable() {
    IS_ON.store(true, Relaxed);
}

impl Phase {
    #[inline]
    pub fn measure<T>(self, work: impl FnOnce() -> T) -> T {
        let start = IS_ON.load(Relaxed).then(Instant::now);
        let result = work();
        if let Some(start) = start {
            NANOSECONDS[self as usize].fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
        result
    }

    /// The milliseconds spent since the last call, summed over threads.
    pub fn take_milliseconds(self) -> f64 {
        NANOSECONDS[self as usize].swap(0, Relaxed) as f64 / 1e6
    }
}

/// The line that `measure.py` reads.
pub fn line(name: &str, milliseconds: f64) -> String {
    format!("pebble-phase: {name}: {milliseconds:.3} ms\n")
}
