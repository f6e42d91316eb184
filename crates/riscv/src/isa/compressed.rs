//! Each instruction of 16 bits stands for one of 32.

use super::immediate::{self, Immediate, signed, unsigned};
use super::table::{Form, ROWS};

const SMALL: Immediate = signed(&[[2, 0, 5], [12, 5, 1]]);
const AMOUNT: Immediate = unsigned(&[[2, 0, 5], [12, 5, 1]]);
const UPPER: Immediate = signed(&[[2, 12, 5], [12, 17, 1]]);
const IN_FRAME: Immediate = unsigned(&[[6, 2, 1], [5, 3, 1], [11, 4, 2], [7, 6, 4]]);
const FRAME_SIZE: Immediate = signed(&[[6, 4, 1], [2, 5, 1], [5, 6, 1], [3, 7, 2], [12, 9, 1]]);
const WORD: Immediate = unsigned(&[[6, 2, 1], [10, 3, 3], [5, 6, 1]]);
const DOUBLE: Immediate = unsigned(&[[10, 3, 3], [5, 6, 2]]);
const WORD_FROM_STACK: Immediate = unsigned(&[[4, 2, 3], [12, 5, 1], [2, 6, 2]]);
const DOUBLE_FROM_STACK: Immediate = unsigned(&[[5, 3, 2], [12, 5, 1], [2, 6, 3]]);
const WORD_TO_STACK: Immediate = unsigned(&[[9, 2, 4], [7, 6, 2]]);
const DOUBLE_TO_STACK: Immediate = unsigned(&[[10, 3, 3], [7, 6, 3]]);
const NONE: Immediate = unsigned(&[]);

/// `None` for one that is reserved.
pub fn expanded(half: u16) -> Option<u32> {
    let half = u32::from(half);
    // Two fields name any register, and two one of eight.
    let (high, low, near_high, near_low) =
        (half >> 7 & 31, half >> 2 & 31, 8 + (half >> 7 & 7), 8 + (half >> 2 & 7));
    let (has_flag, stack) = (half >> 12 & 1 == 1, 2);
    let (name, registers, layout) = match (half & 3, half >> 13) {
        _ if half == 0 => ("unimp", [0; 3], NONE),
        (0, 0) if IN_FRAME.read(half) != 0 => ("addi", [near_low, stack, 0], IN_FRAME),
        (0, 1) => ("fld", [near_low, near_high, 0], DOUBLE),
        (0, 2) => ("lw", [near_low, near_high, 0], WORD),
        (0, 3) => ("ld", [near_low, near_high, 0], DOUBLE),
        (0, 5) => ("fsd", [0, near_high, near_low], DOUBLE),
        (0, 6) => ("sw", [0, near_high, near_low], WORD),
        (0, 7) => ("sd", [0, near_high, near_low], DOUBLE),
        (1, 0) => ("addi", [high, high, 0], SMALL),
        (1, 1) if high != 0 => ("addiw", [high, high, 0], SMALL),
        (1, 2) => ("addi", [high, 0, 0], SMALL),
        (1, 3) if SMALL.read(half) == 0 => return None,
        (1, 3) if high == stack => ("addi", [stack, stack, 0], FRAME_SIZE),
        (1, 3) => ("lui", [high, 0, 0], UPPER),
        (1, 4) => match half >> 10 & 3 {
            0 => ("srli", [near_high, near_high, 0], AMOUNT),
            1 => ("srai", [near_high, near_high, 0], AMOUNT),
            2 => ("andi", [near_high, near_high, 0], SMALL),
            _ => {
                let names: &[_] =
                    if has_flag { &["subw", "addw"] } else { &["sub", "xor", "or", "and"] };
                (*names.get(half as usize >> 5 & 3)?, [near_high, near_high, near_low], NONE)
            }
        },
        (1, 5) => ("jal", [0; 3], immediate::SHORT_J),
        (1, 6) => ("beq", [0, near_high, 0], immediate::SHORT_B),
        (1, 7) => ("bne", [0, near_high, 0], immediate::SHORT_B),
        (2, 0) => ("slli", [high, high, 0], AMOUNT),
        (2, 1) => ("fld", [high, stack, 0], DOUBLE_FROM_STACK),
        (2, 2) if high != 0 => ("lw", [high, stack, 0], WORD_FROM_STACK),
        (2, 3) if high != 0 => ("ld", [high, stack, 0], DOUBLE_FROM_STACK),
        (2, 4) => match (has_flag, high, low) {
            (false, 0, 0) => return None,
            (true, 0, 0) => ("ebreak", [0; 3], NONE),
            (_, _, 0) => ("jalr", [has_flag.into(), high, 0], NONE),
            (false, ..) => ("addi", [high, low, 0], NONE),
            (true, ..) => ("add", [high, high, low], NONE),
        },
        (2, 5) => ("fsd", [0, stack, low], DOUBLE_TO_STACK),
        (2, 6) => ("sw", [0, stack, low], WORD_TO_STACK),
        (2, 7) => ("sd", [0, stack, low], DOUBLE_TO_STACK),
        _ => return None,
    };
    let (row, [to, first, second], value) =
        (ROWS.iter().find(|row| row.name == name)?, registers, layout.read(half));
    let word = row.bits | to << 7 | first << 15 | second << 20;
    Some(match row.form {
        Form::Registers | Form::Whole => word,
        Form::Shift(_) => word | (value as u32) << 20,
        Form::Store(_) => immediate::S.write(word, value),
        Form::Branch => immediate::B.write(word, value),
        Form::Upper => immediate::U.write(word, value),
        Form::Jump => immediate::J.write(word, value),
        _ => immediate::I.write(word, value),
    })
}
