//! What LLVM's headers call operations, flags and types.

use pebble_ir::{Flag, Format, Op};

/// As in `m_Add` and `CreateAdd`.
pub fn opcode(op: Op) -> String {
    match op {
        Op::FSelect | Op::PSelect => "Select".to_owned(),
        Op::FloatToBits | Op::BitsToFloat => "BitCast".to_owned(),
        _ => format!("{op:?}"),
    }
}

pub fn intrinsic(op: Op) -> String {
    format!(
        "Intrinsic::{}",
        op.intrinsic_name().unwrap_or_default()["llvm.".len()..].replace('.', "_")
    )
}

/// The class of a comparison without `Inst`, and its predicate.
pub fn comparison(op: Op) -> (&'static str, String) {
    let class = if op.relations().is_some() { "FCmp" } else { "ICmp" };
    (class, format!("{class}Inst::{}_{}", class.to_uppercase(), op.spelling().to_uppercase()))
}

/// As in `hasNoNaNs` and `setNoNaNs`.
pub fn fast_math(flag: Flag) -> &'static str {
    match flag {
        Flag::Reassoc => "AllowReassoc",
        Flag::NoNans => "NoNaNs",
        Flag::NoInfs => "NoInfs",
        Flag::NoSignedZeros => "NoSignedZeros",
        Flag::Reciprocal => "AllowReciprocal",
        Flag::Contract => "AllowContract",
        _ => "ApproxFunc",
    }
}

/// As in `isHalfTy` and `getHalfTy`.
pub fn format(format: Format) -> &'static str {
    match format {
        Format::Half => "Half",
        Format::BFloat => "BFloat",
        Format::Single => "Float",
        Format::Double => "Double",
        _ => "FP128",
    }
}
