//! Where the bits of an immediate lie in an instruction.

pub struct Immediate {
    /// Each run of bits: where it starts in the instruction and in the value, and its length.
    runs: &'static [[u32; 3]],
    is_signed: bool,
}

pub(super) const fn signed(runs: &'static [[u32; 3]]) -> Immediate {
    Immediate { runs, is_signed: true }
}

pub(super) const fn unsigned(runs: &'static [[u32; 3]]) -> Immediate {
    Immediate { runs, is_signed: false }
}

pub const I: Immediate = signed(&[[20, 0, 12]]);
pub const S: Immediate = signed(&[[7, 0, 5], [25, 5, 7]]);
pub const B: Immediate = signed(&[[8, 1, 4], [25, 5, 6], [7, 11, 1], [31, 12, 1]]);
pub const U: Immediate = signed(&[[12, 12, 20]]);
pub const J: Immediate = signed(&[[21, 1, 10], [20, 11, 1], [12, 12, 8], [31, 20, 1]]);
pub const SHORT_B: Immediate = signed(&[[3, 1, 2], [10, 3, 2], [2, 5, 1], [5, 6, 2], [12, 8, 1]]);
pub const SHORT_J: Immediate = signed(&[
    [3, 1, 3],
    [11, 4, 1],
    [2, 5, 1],
    [7, 6, 1],
    [6, 7, 1],
    [9, 8, 2],
    [8, 10, 1],
    [12, 11, 1],
]);

impl Immediate {
    pub fn read(&self, word: u32) -> i64 {
        let bits = self
            .runs
            .iter()
            .map(|[from, to, length]| i64::from(word >> from & ((1 << length) - 1)) << to);
        let spare = self
            .runs
            .last()
            .filter(|_| self.is_signed)
            .map_or(0, |[_, to, length]| 64 - to - length);
        bits.sum::<i64>() << spare >> spare
    }

    /// `word` with those bits of `value` for which it has room.
    pub fn write(&self, word: u32, value: i64) -> u32 {
        self.runs.iter().fold(word, |word, [to, from, length]| {
            let mask = (1 << length) - 1;
            word & !(mask << to) | ((value >> from) as u32 & mask) << to
        })
    }
}
