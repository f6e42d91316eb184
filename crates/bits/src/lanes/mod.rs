//! Evaluates terms on many inputs at a time, in SIMD lanes of the narrowest type that fits.
//!
//! Poison and undefined behavior are terms of one bit, so they are lanes too: masks.

mod kernel;
mod odometer;
mod program;

pub use kernel::Vectors;
pub use odometer::Odometer;
pub use program::Program;

use kernel::Slot;

/// The lanes of every term of a [`Program`].
pub struct Batch<'p> {
    program: &'p Program,
    vectors: Vectors,
    slots: Vec<Slot>,
}

/// Runs `$body` with `$lane` as the integer type of `$bytes` bytes.
macro_rules! with_lane_type {
    ($bytes:expr, $lane:ident => $body:expr) => {
        match $bytes {
            1 => {
                type $lane = u8;
                $body
            }
            2 => {
                type $lane = u16;
                $body
            }
            4 => {
                type $lane = u32;
                $body
            }
            _ => {
                type $lane = u64;
                $body
            }
        }
    };
}

impl<'p> Batch<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self::with_vectors(program, Vectors::best())
    }

    pub fn with_vectors(program: &'p Program, vectors: Vectors) -> Self {
        let mut batch = Self {
            program,
            vectors,
            slots: vec![bytemuck::Zeroable::zeroed(); program.slot_count],
        };
        for &(slot, value) in &program.constants {
            batch.fill_slot(slot, |_| value);
        }
        batch
    }

    /// How many inputs a run takes at most: a power of two.
    pub fn lanes(&self) -> usize {
        self.program.lanes()
    }

    #[inline(always)]
    fn fill_slot(&mut self, slot: usize, mut value: impl FnMut(usize) -> u64) {
        with_lane_type!(self.program.lane_bytes, T => {
            let cells = self.slots[slot].lanes_mut::<T>().iter_mut();
            cells.enumerate().for_each(|(lane, cell)| *cell = value(lane) as T)
        })
    }

    /// Sets each lane of an input, to a value that fits the input's width. It stays until it is set again.
    #[inline(always)]
    pub fn fill(&mut self, input: usize, value: impl FnMut(usize) -> u64) {
        self.fill_slot(input, value);
    }

    /// Flips the same bits in each lane of an input.
    pub fn flip(&mut self, input: usize, bits: u64) {
        with_lane_type!(self.program.lane_bytes, T => {
            self.slots[input].lanes_mut::<T>().iter_mut().for_each(|cell| *cell ^= bits as T)
        })
    }

    /// Computes the outputs of the first `lanes` lanes, or more.
    pub fn run(&mut self, lanes: usize) {
        let (steps, bytes) = (&self.program.steps, lanes * self.program.lane_bytes);
        with_lane_type!(self.program.lane_bytes, T => {
            self.vectors.run::<T>(steps, &mut self.slots, bytes)
        })
    }

    #[inline]
    fn get(&self, slot: usize, lane: usize) -> u64 {
        with_lane_type!(self.program.lane_bytes, T => {
            kernel::Lane::widen(self.slots[slot].lanes::<T>()[lane])
        })
    }

    pub fn input(&self, input: usize, lane: usize) -> u64 {
        self.get(input, lane)
    }

    #[inline]
    pub fn output(&self, output: usize, lane: usize) -> u64 {
        self.get(self.program.outputs[output], lane)
    }

    /// The lanes below `lanes` in which an output is not zero, in order.
    #[inline]
    pub fn nonzero_lanes(&self, output: usize, lanes: usize) -> impl Iterator<Item = usize> {
        let words = self.slots[self.program.outputs[output]].lanes::<u64>();
        let any = words.iter().fold(0, |any, word| any | word) != 0;
        (0..if any { lanes } else { 0 }).filter(move |lane| self.output(output, *lane) != 0)
    }
}
