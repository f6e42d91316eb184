//! Pointers in a rule: an address, and the object that it belongs to. No object lies at null.

use pebble_bits::{Term, Terms};
use pebble_interp::pointer::{Stride, moved};
use pebble_interp::{Scalar, semantics};
use pebble_ir::{Flag, Op};

/// Enough to tell all objects of a rule apart.
const IDENTITY_BITS: u32 = 6;
/// Past those of containers.
const OWNER_FUNCTION: u32 = 1 << 16;

/// Its identity, its start and its end. That of null is all zeros.
#[derive(Clone, Copy)]
pub struct Object(pub [Term; 3]);

impl Object {
    pub fn of_null(g: &impl Terms, width: u32) -> Self {
        Self([IDENTITY_BITS, width, width].map(|width| g.number(width, 0)))
    }

    pub fn unknown(g: &impl Terms, width: u32) -> Self {
        Self([IDENTITY_BITS, width, width].map(|width| g.variable(width)))
    }

    /// What `inttoptr` finds.
    pub fn at(g: &impl Terms, address: Term) -> Self {
        let width = g.width(&address);
        let part = |(number, width)| {
            g.apply(OWNER_FUNCTION + number, &address, &address, width)
                .expect("a graph has functions")
        };
        let found = Self([(0, IDENTITY_BITS), (1, width), (2, width)].map(part));
        Self::choose(g, g.is_zero(&address), Self::of_null(g, width), found)
    }

    pub fn choose(g: &impl Terms, condition: Term, then: Self, other: Self) -> Self {
        Self([0, 1, 2].map(|part| g.choose(&condition, &then.0[part], &other.0[part])))
    }

    pub fn is_possible(self, g: &impl Terms) -> Term {
        let [_, start, end] = self.0;
        let is_sized = g.and_not(&g.ule(&start, &end), &g.is_negative(&g.sub(&end, &start)));
        g.choose(&g.is_zero(&start), &self.is(g, Self::of_null(g, g.width(&start))), &is_sized)
    }

    pub fn is(self, g: &impl Terms, other: Self) -> Term {
        g.all(self.0.iter().zip(&other.0).map(|(own, other)| g.eq(own, other)))
    }
}

/// An operation that takes or gives pointers. `objects` are those of its operands.
pub fn apply(
    g: &impl Terms,
    op: Op,
    flag: impl Fn(Flag) -> Term,
    operands: &[&Scalar<Term>],
    objects: &[Option<Object>],
    width: u32,
) -> (Scalar<Term>, Option<Object>) {
    if let Some(plain) = op.on_addresses() {
        let value = semantics::apply(
            g,
            plain,
            plain.flags().iter().map(|own| (own, flag(own))),
            operands,
            width,
        );
        let [_, Some(then), Some(other)] = *objects else { return (value, None) };
        return (value, Some(Object::choose(g, operands[0].bits, then, other)));
    }
    let (Op::PtrAdd | Op::Gep, Some(object @ Object([_, start, end]))) = (op, objects[0]) else {
        let resized =
            Scalar { bits: g.resize(&operands[0].bits, width, false), poison: operands[0].poison };
        return (resized, (op == Op::IntToPtr).then(|| Object::at(g, resized.bits)));
    };
    let stride = Stride::Scaled(operands.get(2).map_or(g.number(width, 1), |stride| stride.bits));
    let flags = [Flag::InBounds, Flag::Nusw, Flag::Nuw].map(flag);
    let is_outside = |address: &Term| g.or(&g.ult(address, &start), &g.ult(&end, address));
    (moved(g, operands[0], [(operands[1], stride)], flags, is_outside), Some(object))
}
