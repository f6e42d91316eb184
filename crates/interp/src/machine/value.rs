//! The values of whole types: integers, vectors, pairs and pointers.

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Graph, Term};
use pebble_ir::Type;
use smallvec::SmallVec;

use crate::Scalar;

/// One scalar for each of [`Type::scalar_widths`].
pub type Value<W> = SmallVec<[Scalar<W>; 1]>;

/// A value of which nothing is known.
pub fn unknown(graph: &Graph, ty: &Type, may_be_poison: bool) -> Value<Term> {
    let poison = || if may_be_poison { graph.variable(1) } else { graph.bool(false) };
    let shared = (*ty == Type::Pointer).then(poison);
    let scalar =
        |width| Scalar { bits: graph.variable(width), poison: shared.unwrap_or_else(poison) };
    ty.scalar_widths().into_iter().map(scalar).collect()
}

/// A value as LLVM writes a constant; a pointer as its address.
pub fn value_text(ty: &Type, value: &[Scalar<Bits>]) -> String {
    match (ty, value) {
        (_, []) => "void".to_owned(),
        (Type::Pointer, [address, ..]) => {
            address.value().map_or("poison".to_owned(), |bits| format!("{:#x}", bits.low_word()))
        }
        (Type::Vector { .. }, _) => format!("<{}>", value.iter().format(", ")),
        (Type::WithOverflow { .. }, _) => format!("{{ {} }}", value.iter().format(", ")),
        (_, [scalar, ..]) => scalar.to_string(),
    }
}
