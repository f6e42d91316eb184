//! A load or a store of the source, and which bytes it may touch.

use pebble_bits::{Domain, Term};
use pebble_interp::Scalar;

use super::Context;
use super::aliasing::Claims;

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub base: Term,
    pub offset: i64,
    /// Of an access, at most 8.
    pub bytes: u32,
}

impl Place {
    pub fn new(c: &Context<'_>, address: Term, bytes: u32) -> Self {
        let (base, offset) = c.prover.split(address);
        Self { base, offset, bytes }
    }

    pub fn address(self, c: &Context<'_>) -> Term {
        c.d.add(&self.base, &c.d.number(64, self.offset))
    }

    pub fn each_byte(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.bytes).map(move |index| Self {
            offset: self.offset.wrapping_add(index.into()),
            bytes: 1,
            ..self
        })
    }

    /// Which of its bytes `byte` is.
    pub fn index_of(self, byte: Self) -> Option<u32> {
        u32::try_from(byte.offset.wrapping_sub(self.offset))
            .ok()
            .filter(|index| self.base == byte.base && *index < self.bytes)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// With its instruction and the time at which it ran, if it is all of one.
    Load(Option<(usize, usize)>),
    /// With a bit for each byte that the machine has yet to write.
    Store(u8),
}

#[derive(Clone)]
pub struct Access {
    pub place: Place,
    /// Of a load, what memory holds at that point. Of a store, what it holds afterwards.
    pub value: Scalar<Term>,
    pub role: Role,
    pub claims: Claims,
    /// Of a store, a bit for each byte that it leaves as it is. The machine need not write those.
    pub silent: u8,
    /// It stores `undef`: the machine may write anything, but what the source reads back is no poison.
    pub is_loose: bool,
    /// It is volatile, and the machine has yet to make this very access.
    pub is_awaited: bool,
}

impl Access {
    pub fn new(place: Place, value: Scalar<Term>, role: Role, claims: Claims) -> Self {
        Self { place, value, role, claims, silent: 0, is_loose: false, is_awaited: false }
    }

    /// A bit for each byte that the machine may still write.
    pub fn unwritten(&self) -> u8 {
        if let Role::Store(due) = self.role { due } else { 0 }
    }

    /// Whether it may touch `byte`, of which `claims` hold. One of the two writes.
    pub fn may_touch(&self, byte: Place, claims: &Claims) -> bool {
        if self.place.base == byte.base {
            self.place.index_of(byte).is_some()
        } else {
            let skips = |claims: &Claims, byte| {
                claims.skipped.is_some_and(|own| own.index_of(byte).is_some())
            };
            !(self.claims.exclude(claims)
                || skips(&self.claims, byte)
                || self.place.each_byte().all(|own| skips(claims, own)))
        }
    }

    /// Whether it is a store that the machine has done, or has yet to do, where it may touch `byte`.
    pub fn writes(&self, byte: Place, claims: &Claims, is_done: bool) -> bool {
        let Role::Store(due) = self.role else { return false };
        let bytes = if is_done { !due & all_bytes(self.place.bytes) } else { due & !self.silent };
        self.may_touch(byte, claims)
            && self.place.index_of(byte).map_or(bytes, |index| bytes & 1 << index) != 0
    }

    pub fn byte(&self, c: &Context<'_>, byte: Place) -> Term {
        c.d.extract(
            &self.value.bits,
            8 * self.place.index_of(byte).expect("it was found to have it"),
            8,
        )
    }
}

pub fn all_bytes(count: u32) -> u8 {
    ((1_u32 << count) - 1) as u8
}

/// The lowest byte comes first.
pub fn joined(c: &Context<'_>, parts: impl IntoIterator<Item = Term>) -> Term {
    parts.into_iter().reduce(|low, high| c.d.concat(&high, &low)).expect("an access has a byte")
}
