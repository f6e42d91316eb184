//! The values of constants.

use std::ops::Range;

use pebble_bits::{Domain, deeply};
use pebble_ir::{Constant, Content, Fields, Kind, Operand, Type};

use super::{Reach, Recipe, Subject, World};
use crate::memory::Shape;
use crate::{Lane, Lanes, Scalar, Value};

impl<D: Domain> World<'_, D> {
    pub fn constant(&mut self, constant: &Constant) -> Value<D::Word> {
        let (d, ty) = (self.d, &constant.ty);
        match &constant.content {
            Content::Bits(bits) => Lanes::from_elem(
                Scalar::defined(d, d.constant(bits.clone())).into(),
                ty.scalar_count() as usize,
            )
            .into(),
            Content::Zero => {
                let zero = |ty: &Type| match ty.space() {
                    Some(space) if self.is_null_valid_in(space) => {
                        self.pointer_at(&Lane::blank(d, ty, false), &Reach::None)
                    }
                    _ => Lane::blank(d, ty, false),
                };
                ty.scalars().into_iter().map(zero).collect::<Lanes<_>>().into()
            }
            Content::Poison => self.blank(&Shape::Typed(ty.clone()), true).into(),
            Content::Undef => self.undef(&Shape::Typed(ty.clone())),
            Content::Parts(parts) => {
                let parts: Vec<_> =
                    parts.iter().map(|part| deeply(|| self.constant(part))).collect();
                self.join(&parts)
            }
            Content::Global(name) => {
                self.global(name, ty.space().expect("a global is a pointer")).into()
            }
            Content::Expression(expression) => {
                let constants = expression.operands.iter().filter_map(|operand| match operand {
                    Operand::Constant(constant) => Some(constant),
                    _ => None,
                });
                let operands: Vec<_> =
                    constants.clone().map(|constant| deeply(|| self.constant(constant))).collect();
                let first =
                    constants.map(|constant| constant.ty.clone()).next().unwrap_or(Type::Void);
                if expression.kind == Kind::IntToPointer {
                    // No invented object lies this low, where Rust's dangling pointers point.

                    let is_low = |lane: &Lane<D::Word>| {
                        self.d
                            .known(&lane.bits)
                            .and_then(|own| own.to_u64())
                            .is_some_and(|own| own < 4096)
                    };
                    if !(self.oracle.is_inventing() && operands[0].iter().all(is_low)) {
                        self.note_opaque("a constant `inttoptr`".to_owned(), false);
                    }
                    return self.derive(Recipe::Point(ty.clone(), Reach::None), &operands);
                }
                self.derive(
                    Recipe::Compute(expression.kind.clone(), [ty.clone(), first]),
                    &operands,
                )
            }
            Content::Opaque(text) => {
                self.note_opaque(format!("the constant `{text}`"), true);
                self.unknown(Subject::Constant(text.clone()), None, ty, &Reach::None)
            }
        }
    }

    /// A run on numbers has a model for more than a proof has.
    pub(super) fn note_opaque(&mut self, what: String, also_in_runs: bool) {
        if (also_in_runs || self.flat.is_none()) && !self.opaque_constants.contains(&what) {
            self.opaque_constants.push(what);
        }
    }
}

/// Shows `visit` the parts of `constant`, which starts at `offset`, that overlap `range`. None of them is an
/// aggregate, unless all of it is zero, `undef` or poison.
pub fn parts_in<'c>(
    constant: &'c Constant,
    offset: u64,
    range: &Range<u64>,
    visit: &mut impl FnMut(u64, &'c Constant),
) {
    if offset >= range.end || offset + constant.ty.bytes() <= range.start {
        return;
    }
    let (Content::Parts(parts), Type::Aggregate(aggregate)) = (&constant.content, &constant.ty)
    else {
        return visit(offset, constant);
    };
    deeply(|| match &aggregate.fields {
        Fields::Listed(fields) => fields
            .iter()
            .zip(parts)
            .for_each(|((at, _), part)| parts_in(part, offset + at, range, visit)),
        Fields::Repeated { stride, .. } => {
            let [first, last] =
                [range.start, range.end].map(|end| end.saturating_sub(offset) / stride.max(&1));
            for (index, part) in (0..=last).zip(parts).skip(first as usize) {
                parts_in(part, offset + index * stride, range, visit);
            }
        }
    })
}
