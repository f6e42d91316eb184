//! The x86 vector intrinsics that have a meaning here, each for all its vector widths.

use crate::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum X86 {
    /// `psadbw`.
    SumOfAbsoluteDifferences,
    /// `vpternlog`; the last operand is the truth table.
    TernaryLogic,
    /// `pmaddubsw`.
    MultiplyAddBytes,
    /// `pmaddwd`.
    MultiplyAddWords,
    /// `pmulhw` and `pmulhuw`, by the extension of their factors.
    MultiplyHigh(Op),
    /// `pclmulqdq`.
    CarrylessMultiply,
    /// `vpermd` and its kin.
    Permute,
    /// `pshufb`.
    ShuffleBytes,
    /// `pblendvb`.
    Blend,
    /// `pavg`.
    Average,
    /// `psign`.
    Sign,
    /// `phadd` and `phsub`.
    Horizontal(Op),
    /// `packss` and `packus`.
    Pack {
        is_signed: bool,
    },
    /// By one amount: an `i32`, or the low 64 bits of a vector.
    Shift(Op),
    ShiftEach(Op),
    /// `crc32`, of Castagnoli's polynomial.
    Checksum,
}

impl X86 {
    /// From a name such as `llvm.x86.avx2.psad.bw`.
    pub fn from_name(name: &str) -> Option<Self> {
        let parts: Vec<_> = name.strip_prefix("llvm.x86.")?.split('.').collect();
        let stem = match parts[..] {
            ["pclmulqdq", ..] => return Some(Self::CarrylessMultiply),
            ["sse2" | "ssse3" | "sse41" | "sse42" | "avx2" | "avx512", stem, ..] => stem,
            _ => return None,
        };
        let saturates = parts.get(2) == Some(&"sw");
        Some(match stem {
            "psad" => Self::SumOfAbsoluteDifferences,
            "pternlog" => Self::TernaryLogic,
            "pmaddubs" => Self::MultiplyAddBytes,
            "pmadd" if parts.get(2) == Some(&"ub") => Self::MultiplyAddBytes,
            "pmadd" | "pmaddw" => Self::MultiplyAddWords,
            "pmulh" => Self::MultiplyHigh(Op::SExt),
            "pmulhu" => Self::MultiplyHigh(Op::ZExt),
            "permd" | "permvar" => Self::Permute,
            "pshuf" if parts.get(2) == Some(&"b") => Self::ShuffleBytes,
            "pblendvb" => Self::Blend,
            "pavg" => Self::Average,
            "psign" => Self::Sign,
            "phadd" => Self::Horizontal(if saturates { Op::SAddSat } else { Op::Add }),
            "phsub" => Self::Horizontal(if saturates { Op::SSubSat } else { Op::Sub }),
            "packsswb" | "packssdw" => Self::Pack { is_signed: true },
            "packuswb" | "packusdw" => Self::Pack { is_signed: false },
            "psll" | "pslli" => Self::Shift(Op::Shl),
            "psrl" | "psrli" => Self::Shift(Op::LShr),
            "psra" | "psrai" => Self::Shift(Op::AShr),
            "psllv" => Self::ShiftEach(Op::Shl),
            "psrlv" => Self::ShiftEach(Op::LShr),
            "psrav" => Self::ShiftEach(Op::AShr),
            "crc32" => Self::Checksum,
            _ => return None,
        })
    }
}
