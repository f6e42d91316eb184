//! Types and constants.

use pebble_bits::Bits;
use pebble_ir::{Constant, Lane, Type};
use pebble_llvm::TypeKind::LLVMVoidTypeKind;
use pebble_llvm::{Describer, Module, Value};

/// What the data layout and a function's attributes decide.
#[derive(Clone, Copy)]
pub struct Target {
    pub is_little_endian: bool,
    has_modelled_pointers: bool,
    /// Whether the function at hand may have an object at address zero.
    pub is_null_valid: bool,
}

impl Target {
    pub fn of(module: &Module<'_>) -> Self {
        let is_little_endian = module.is_little_endian();
        Self {
            is_little_endian,
            has_modelled_pointers: is_little_endian && module.has_64_bit_pointers(),
            is_null_valid: false,
        }
    }

    pub fn ty(self, ty: pebble_llvm::Type<'_>) -> Type {
        let with_overflow = || match ty.pair()?.map(integers) {
            [Some((lanes, width)), Some(flag)] if flag == (lanes, 1) => {
                Some(Type::WithOverflow { lanes, width })
            }
            _ => None,
        };
        match integers(ty) {
            Some((lanes, width)) => Type::with_lanes(lanes, width),
            None if ty.kind() == LLVMVoidTypeKind => Type::Void,
            None if ty.is_plain_pointer() && self.has_modelled_pointers => Type::Pointer,
            None if ty.is_plain_pointer() => {
                Type::Opaque("ptr on a target that is not 64-bit little-endian".into())
            }
            None => with_overflow().unwrap_or_else(|| Type::Opaque(ty.structure().into())),
        }
    }

    pub fn constant(self, value: Value<'_>, describer: &mut Describer) -> Constant {
        let ty = self.ty(value.ty());
        let widths = ty.scalar_widths();
        let lanes = match ty {
            Type::Pointer
                if value.as_constant().is_some_and(|constant| constant.is_null())
                    && !self.is_null_valid =>
            {
                Some(widths.iter().map(|width| Lane::Bits(Bits::zero(*width))).collect())
            }
            Type::Pointer | Type::Opaque(_) => {
                undefined(value).map(|lane| vec![lane; widths.len()])
            }
            _ => integer_lanes(value),
        };
        let lanes = lanes
            .unwrap_or_else(|| vec![Lane::Opaque(describer.operand(value).into()); widths.len()]);
        Constant { ty, lanes }
    }
}

/// The lanes and the width of an integer or a vector of integers, within the limits.
fn integers(ty: pebble_llvm::Type<'_>) -> Option<(Option<u32>, u32)> {
    let width = ty.integer_width().filter(|width| *width <= Type::MAX_WIDTH)?;
    let lanes = ty.fixed_lanes().filter(|lanes| *lanes <= Type::MAX_LANES);
    (lanes.is_some() || !ty.is_vector()).then_some((lanes, width))
}

fn undefined(value: Value<'_>) -> Option<Lane> {
    let value = value.as_constant()?;
    value.is_undef().then(|| if value.is_poison() { Lane::Poison } else { Lane::Undef })
}

/// `None` for a constant expression.
fn integer_lanes(value: Value<'_>) -> Option<Vec<Lane>> {
    match value.ty().fixed_lanes().or(value.ty().pair().map(|_| 2)) {
        Some(count) => Some(
            (0..count)
                .map(|index| integer_lanes(*value.as_constant()?.element(index)?))
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        None => Some(vec![value.integer().map(Lane::Bits).or_else(|| undefined(value))?]),
    }
}
