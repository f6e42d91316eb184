//! What has to hold whenever control leaves the function, for a callee or for the caller.

use pebble_bits::{Domain, Term};
use pebble_interp::Scalar;

use super::Context;
use super::aliasing::Origin;
use super::frame::Location;
use super::path::{Path, Step};
use super::prover::Name;
use super::source::Value;
use crate::abi::{Extension, GLOBAL_POINTER, Piece, Place, is_preserved};
use crate::isa::Register;

/// What a register holds when the function is entered.
pub fn at_entry(c: &Context<'_>, register: Register) -> Term {
    match (register, c.subject.image.address_of(GLOBAL_POINTER)) {
        (Register::STACK, _) => c.prover.stack(),
        (Register::GLOBAL, Some(address)) => c.d.number(64, address as i64),
        _ => c.prover.variable(Name::of_register(register), 64),
    }
}

impl Path {
    pub fn expect_piece(
        &self,
        c: &Context<'_>,
        value: &Value,
        piece: &Piece,
        what: impl std::fmt::Display,
    ) -> Step {
        let (d, lane) = (c.d, value[piece.lane]);
        let is_whole = piece.extension != Extension::Any;
        let (location, width) = match piece.place {
            Place::Register(register) => {
                (Location::Register(register), if is_whole { 64 } else { piece.bits })
            }
            Place::Stack(offset) if is_whole => {
                (Location::Slot(self.stack_offset(c)? + offset, 8), 64)
            }
            Place::Stack(offset) => {
                (Location::Slot(self.stack_offset(c)? + offset, piece.bits.div_ceil(8)), piece.bits)
            }
        };
        match self.frame.get(d, location).map(|own| d.extract(&own, 0, width)) {
            Some(found) => {
                let bits =
                    piece.extension.of(d, &d.extract(&lane.bits, piece.low, piece.bits), &found);
                self.expect(c, Scalar { bits, ..lane }, found, what)
            }
            None if d.is(&lane.poison, true) => Ok(()),
            None => Err(self.fail(c, d.bool(false), what)),
        }
    }

    /// With `is_last`, the function's own objects are gone.
    pub fn expect_stores(&self, c: &Context<'_>, is_last: bool) -> Step {
        self.vote_for_places(c);
        if self.awaited().is_some() {
            return Err(self.fail(
                c,
                c.d.bool(false),
                "that it has made all the source's volatile accesses",
            ));
        }
        match self
            .due_stores(c)
            .all(|own| is_last && matches!(own.claims.origin, Origin::Alloca(_)))
        {
            true => Ok(()),
            false => Err(self.fail(c, c.d.bool(false), "that it has done all the source's stores")),
        }
    }

    pub fn expect_restored(&self, c: &Context<'_>) -> Step {
        Register::all().try_for_each(|own| {
            let bits = at_entry(c, own);
            let poison = c.d.not(&is_preserved(c.d, own, &bits, c.subject.image.float_bits));
            if c.d.is(&poison, true) {
                return Ok(());
            }
            self.expect(
                c,
                Scalar { bits, poison },
                self.frame.register(own),
                format_args!("that {own} is restored"),
            )
        })
    }
}
