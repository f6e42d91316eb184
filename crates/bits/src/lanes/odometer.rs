//! Runs a program on every assignment of its inputs, in odometer order: the last input is the fastest.

use std::ops::Range;

use crate::lanes::{Batch, Program};
use crate::low_mask;

/// Counts through the inputs of a batch from some input on. The earlier ones are the caller's to set.
pub struct Odometer<'p> {
    pub batch: Batch<'p>,
    /// Each counted input, with its lowest bit in the counter and its width.
    digits: Vec<(usize, u32, u32)>,
    /// The counter in the first lane.
    base: u64,
    /// The lanes in use.
    pub lanes: usize,
    /// The number of assignments.
    pub size: u64,
}

fn digit(counter: u64, low: u32, width: u32) -> u64 {
    counter >> low & low_mask(width)
}

impl<'p> Odometer<'p> {
    /// The counted inputs have fewer than 64 bits in all.
    pub fn new(program: &'p Program, first_counted: usize) -> Self {
        let mut batch = Batch::new(program);
        let mut digits = Vec::new();
        let mut low = 0;
        for (input, &width) in program.input_widths().iter().enumerate().skip(first_counted).rev() {
            batch.fill(input, |lane| digit(lane as u64, low, width));
            digits.push((input, low, width));
            low += width;
        }
        let size = 1 << low;
        Self { lanes: batch.lanes().min(size as usize), batch, digits, base: 0, size }
    }

    /// Runs the batch that starts at `base`, a multiple of [`Self::lanes`].
    #[inline]
    pub fn run_at(&mut self, base: u64) {
        for &(input, low, width) in &self.digits {
            let changed = digit(self.base ^ base, low, width);
            if changed != 0 {
                self.batch.flip(input, changed);
            }
        }
        self.base = base;
        self.batch.run(self.lanes);
    }

    /// The values of all inputs in one lane.
    pub fn inputs(&self, lane: usize) -> Vec<u64> {
        let count = self.digits.first().map_or(0, |last| last.0 + 1);
        (0..count).map(|input| self.batch.input(input, lane)).collect()
    }

    /// The first answer of `examine` on the assignments in `range` for which output 0 is not zero.
    pub fn find<T>(
        &mut self,
        range: Range<u64>,
        mut examine: impl FnMut(Vec<u64>) -> Option<T>,
    ) -> Option<T> {
        range.step_by(self.lanes).find_map(|base| {
            self.run_at(base);
            self.batch.nonzero_lanes(0, self.lanes).find_map(|lane| examine(self.inputs(lane)))
        })
    }
}
