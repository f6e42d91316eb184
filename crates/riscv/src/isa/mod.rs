//! RV64 I, M, C, Zba, Zbb, Zbs, F and D: how instructions are encoded and written, and what they compute.

mod builder;
mod compressed;
pub mod immediate;
mod table;

use std::fmt;

pub use builder::Computation;
use immediate::Immediate;
pub use table::{Form, ROWS, Row};

/// The integer registers, and from 32 on the floating-point ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(pub u8);

impl Register {
    pub const COUNT: usize = 64;
    pub const ZERO: Self = Self(0);
    pub const RETURN_ADDRESS: Self = Self(1);
    pub const STACK: Self = Self(2);
    pub const GLOBAL: Self = Self(3);
    pub const THREAD: Self = Self(4);

    pub fn all() -> impl Iterator<Item = Self> {
        (1..Self::COUNT as u8).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn is_float(self) -> bool {
        self.0 >= 32
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, number) = (if self.is_float() { "f" } else { "" }, self.0 % 32);
        match (number, self.is_float()) {
            (..5, false) => f.write_str(["zero", "ra", "sp", "gp", "tp"][self.index()]),
            (..8, false) => write!(f, "t{}", number - 5),
            (..8, true) => write!(f, "ft{number}"),
            (8..10, _) => write!(f, "{file}s{}", number - 8),
            (10..18, _) => write!(f, "{file}a{}", number - 10),
            (18..28, _) => write!(f, "{file}s{}", number - 16),
            (_, false) => write!(f, "t{}", number - 25),
            (_, true) => write!(f, "ft{}", number - 20),
        }
    }
}

/// A compressed one is the instruction that it stands for.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub row: &'static Row,
    word: u32,
    pub address: u64,
    pub bytes: u8,
}

/// What an instruction does.
pub enum Effect {
    Compute {
        to: Register,
        value: Computation,
    },
    /// `value` makes the register's content of the bytes, which are its one argument.
    Load {
        to: Register,
        base: Register,
        offset: i64,
        bytes: u32,
        value: Computation,
    },
    Store {
        from: Register,
        base: Register,
        offset: i64,
        bytes: u32,
    },
    Branch {
        condition: Computation,
        target: u64,
    },
    /// To `base` plus `offset`, without its lowest bit.
    Jump {
        link: Register,
        base: Register,
        offset: i64,
    },
    /// To the execution environment.
    Trap,
}

/// The rounding mode that the program has set. LLVM takes it to be to nearest.
const DYNAMIC_ROUNDING: u32 = 7;

impl Instruction {
    /// `None` unless `code` starts with one that has a model.
    pub fn decode(code: &[u8], address: u64) -> Option<Self> {
        let low = u16::from_le_bytes(*code.first_chunk()?);
        let (word, bytes) = match low & 3 {
            3 => (u32::from_le_bytes(*code.first_chunk()?), 4),
            _ => (compressed::expanded(low)?, 2),
        };
        let row = ROWS.iter().find(|row| word & row.mask() == row.bits)?;
        let instruction = Self { row, word, address, bytes };
        match (row.form, instruction.rounding()) {
            (Form::Rounded(_), 0 | DYNAMIC_ROUNDING)
            | (Form::Converting, 0..=4 | DYNAMIC_ROUNDING) => {}
            (Form::Rounded(_) | Form::Converting, _) => return None,
            _ => {}
        }
        Some(instruction)
    }

    pub fn next(&self) -> u64 {
        self.address.wrapping_add(self.bytes.into())
    }

    fn rounding(&self) -> u32 {
        self.word >> 12 & 7
    }

    /// Of a row for both formats.
    fn is_double(&self) -> bool {
        self.word >> 25 & 1 == 1
    }

    /// The destination, and then the three sources.
    fn register(&self, field: usize) -> Register {
        let is_float = self.row.files.as_bytes().get(field) == Some(&b'f');
        Register((self.word >> [7, 15, 20, 27][field] & 31) as u8 + 32 * u8::from(is_float))
    }

    pub(crate) fn immediate(&self) -> i64 {
        let layout: &Immediate = match self.row.form {
            Form::Shift(bits) => return i64::from(self.word >> 20 & ((1 << bits) - 1)),
            Form::Store(_) => &immediate::S,
            Form::Branch => &immediate::B,
            Form::Upper => &immediate::U,
            Form::Jump => &immediate::J,
            _ => &immediate::I,
        };
        layout.read(self.word)
    }

    /// Those that it reads.
    pub fn sources(&self) -> impl Iterator<Item = Register> {
        (1..self.row.files.len()).map(|field| self.register(field))
    }

    pub fn destination(&self) -> Option<Register> {
        self.row
            .files
            .starts_with(['x', 'f'])
            .then(|| self.register(0))
            .filter(|own| *own != Register::ZERO)
    }

    pub fn effect(&self) -> Effect {
        let ([to, base, from], offset) =
            ([0, 1, 2].map(|field| self.register(field)), self.immediate());
        match self.row.form {
            Form::Load(bytes) => {
                Effect::Load { to, base, offset, bytes, value: builder::lift(self) }
            }
            Form::Store(bytes) => Effect::Store { from, base, offset, bytes },
            Form::Branch => Effect::Branch {
                condition: builder::lift(self),
                target: self.address.wrapping_add_signed(offset),
            },
            Form::Jump => Effect::Jump {
                link: to,
                base: Register::ZERO,
                offset: offset.wrapping_add_unsigned(self.address),
            },
            Form::Indirect => Effect::Jump { link: to, base, offset },
            Form::Whole => Effect::Trap,
            _ => Effect::Compute { to, value: builder::lift(self) },
        }
    }
}

/// As an assembler reads it. A jump is by its distance.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([to, first, second], immediate) =
            ([0, 1, 2].map(|field| self.register(field)), self.immediate());
        f.write_str(&self.row.name.replace('?', if self.is_double() { "d" } else { "s" }))?;
        match self.row.form {
            Form::Whole => Ok(()),
            Form::Load(_) | Form::Indirect => write!(f, " {to}, {immediate}({first})"),
            Form::Store(_) => write!(f, " {second}, {immediate}({first})"),
            Form::Branch => write!(f, " {first}, {second}, {immediate}"),
            Form::Upper => write!(f, " {to}, {:#x}", self.word >> 12),
            Form::Jump => write!(f, " {to}, {immediate}"),
            Form::Immediate | Form::Shift(_) => write!(f, " {to}, {first}, {immediate}"),
            form => {
                write!(f, " {to}")?;
                self.sources().try_for_each(|own| write!(f, ", {own}"))?;
                let is_exact = self.row.name == "fcvt.d.s"
                    || (self.row.name.starts_with("fcvt.?.w") && self.is_double());
                match self.rounding() {
                    0 if is_exact => Ok(()),
                    mode if matches!(form, Form::Rounded(_) | Form::Converting) => {
                        write!(
                            f,
                            ", {}",
                            ["rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"][mode as usize]
                        )
                    }
                    _ => Ok(()),
                }
            }
        }
    }
}
