//! Each byte that the machine touches has to be on the source's list of accesses, in an order that makes no difference.

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_interp::Scalar;

use super::access::{Access, Place, Role, joined};
use super::aliasing::{Claims, Origin};
use super::frame::Location;
use super::path::{Outcome, Path, Step, Waiting};
use super::prover::{Effort, Name};
use super::{Context, Stop};

const MAX_TABLE_ENTRIES: usize = 512;

fn constant(c: &Context<'_>, address: u64, bytes: u32) -> Option<Term> {
    let value = c.subject.globals.constant(c.subject.image, address, bytes)?;
    Some(c.d.constant(Bits::new(8 * bytes, value)))
}

impl Path {
    /// Where it is in the part of the frame that only the machine knows, if it is.
    fn slot(&self, c: &Context<'_>, place: Place) -> Step<Option<Location>> {
        if place.base != c.prover.stack() {
            return Ok(None);
        }
        let end = place.offset.saturating_add(place.bytes.into());
        if place.offset < self.stack_offset(c)? || end > c.subject.signature.stack_bytes {
            return Err(self.fail(c, c.d.bool(false), "that it stays in its frame"));
        }
        let is_private =
            c.placement.allocas().all(|(_, own)| own.end <= place.offset || end <= own.start);
        Ok(is_private.then_some(Location::Slot(place.offset, place.bytes)))
    }

    /// Whether the source's access at `place` may be to an `alloca` that a signal could overwrite.
    fn may_lie_below_stack(&self, c: &Context<'_>, place: Place) -> Step<bool> {
        let stack = self.stack_offset(c)?;
        let may_be_alloca =
            |own: &Access| matches!(own.claims.origin, Origin::Alloca(_) | Origin::Unknown);
        Ok(match place.base == c.prover.stack() {
            true => place.offset < stack,
            false => {
                c.placement.allocas().any(|(_, own)| own.start < stack)
                    && self
                        .accesses
                        .iter()
                        .any(|own| own.place.base == place.base && may_be_alloca(own))
            }
        })
    }

    /// Gives `attempt` each way to write `place` like an access of the source, until it succeeds.
    fn relocated<T>(
        &mut self,
        c: &Context<'_>,
        place: Place,
        mut attempt: impl FnMut(&mut Self, Place) -> Step<Option<T>>,
    ) -> Step<Option<T>> {
        let mut attempt = |path: &mut Self, there: Place| match attempt(path, there)? {
            Some(_) if path.may_lie_below_stack(c, there)? => {
                Err(path.fail(c, c.d.bool(false), "that the stack pointer keeps the frame safe"))
            }
            found => Ok(found),
        };
        if let Some(found) = attempt(self, place)? {
            return Ok(Some(found));
        }
        let (d, address) = (c.d, place.address(c));
        let others = self
            .accesses
            .iter()
            .rev()
            .map(|own| (own.place, own.place.address(c)))
            .unique_by(|(own, other)| (*other, own.bytes))
            .collect_vec();
        let mut tried = vec![place];
        for uses_model in [false, true] {
            let about = others.iter().map(|(_, own)| *own).chain([address]).collect_vec();
            let model =
                uses_model.then(|| c.prover.model(&self.facts, d.bool(true), &about)).flatten();
            for (other, start) in &others {
                let in_model =
                    |own: &Term| Some(c.prover.value(*own, model.as_ref()?).low_word() as i64);
                let distance = if uses_model {
                    in_model(&address).zip(in_model(start)).map(|(a, b)| a.wrapping_sub(b))
                } else {
                    c.prover.likely_distance(address, *start)
                };
                let Some(distance) = distance else { continue };
                if !uses_model
                    && other.bytes == place.bytes
                    && c.placement.learn(distance.wrapping_neg())
                {
                    return Err(Stop::Learned);
                }
                let there = Place {
                    offset: other.offset.wrapping_add(distance),
                    base: other.base,
                    ..place
                };
                if (0..other.bytes.into()).contains(&distance) && !tried.contains(&there) {
                    tried.push(there);
                    let effort = if uses_model { Effort::Guess } else { Effort::Full };
                    if self.proves(c, d.eq(&address, &there.address(c)), effort)
                        && let Some(found) = attempt(self, there)?
                    {
                        return Ok(Some(found));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Whether the machine's memory is at `byte` as the access at `index` has it.
    fn is_current(&self, index: usize, byte: Place) -> bool {
        let (earlier, own, later) =
            (&self.accesses[..index], &self.accesses[index], &self.accesses[index + 1..]);
        let has_come = match own.role {
            Role::Load(_) => !earlier.iter().any(|store| store.writes(byte, &own.claims, false)),
            Role::Store(_) => own.writes(byte, &own.claims, true),
        };
        has_come && !later.iter().any(|store| store.writes(byte, &own.claims, true))
    }

    /// What the machine's memory holds there, if an access of the source tells.
    fn listed_byte(&self, c: &Context<'_>, byte: Place) -> Option<Term> {
        let tells = |(index, own): &(usize, &Access)| {
            own.place.index_of(byte).is_some()
                && !own.claims.is_volatile
                && self.is_current(*index, byte)
        };
        self.accesses.iter().enumerate().find(tells).map(|(_, own)| own.byte(c, byte))
    }

    /// The value of the volatile load that is awaited, if it is at `place`.
    fn volatile_load(&mut self, place: Place) -> Option<Term> {
        let index = self.awaited()?;
        let own = &self.accesses[index];
        let is_it = own.place == place && own.role == Role::Load(None);
        (is_it && place.each_byte().all(|byte| self.is_current(index, byte))).then(|| {
            self.accesses[index].is_awaited = false;
            self.accesses[index].value.bits
        })
    }

    /// Whether it can be read whatever the source does.
    fn is_always_readable(&self, c: &Context<'_>, place: Place) -> bool {
        match c.prover.name(place.base) {
            _ if c.source.has_volatile => false,
            Some(Name::Parameter(index, 0)) => {
                let bytes = c.subject.function.parameters[index].constraints.dereferenceable;
                u64::try_from(place.offset)
                    .is_ok_and(|own| own.saturating_add(place.bytes.into()) <= bytes)
            }
            _ if c.d.known(&place.base).is_some() => {
                c.subject.globals.contain(place.offset as u64, place.bytes)
            }
            _ => place.base == c.prover.stack(),
        }
    }

    /// A load from a table that the compiler has made, at each address that it may have.
    fn table_entry(&mut self, c: &Context<'_>, place: Place) -> Option<Term> {
        let (d, address) = (c.d, place.address(c));
        let example = c
            .prover
            .value(address, &*c.prover.model(&self.facts, d.bool(true), &[address])?)
            .low_word();
        constant(c, example, place.bytes).filter(|_| !c.subject.globals.contain(example, 1))?;
        let mut entries = c.prover.values(&self.facts, address, MAX_TABLE_ENTRIES)?.into_iter();
        let entry = |at: u64| constant(c, at, place.bytes);
        let first = entry(entries.next()?)?;
        self.has_read_table = true;
        entries.try_fold(first, |others, at| {
            Some(d.choose(&d.eq(&address, &d.number(64, at as i64)), &entry(at)?, &others))
        })
    }

    /// `None` if the source has gone on instead, and the instruction is to be tried again.
    pub fn load(
        &mut self,
        c: &Context<'_>,
        address: Term,
        bytes: u32,
        outcome: &mut Outcome,
    ) -> Step<Option<Term>> {
        let (d, place) = (c.d, Place::new(c, address, bytes));
        if let Some(slot) = self.slot(c, place)? {
            return Ok(Some(self.frame.get(d, slot).unwrap_or_else(|| self.fresh(c, 8 * bytes))));
        }
        let listed = |path: &mut Self, there: Place| {
            Ok(path.volatile_load(there).or_else(|| {
                let bytes = there.each_byte().map(|own| path.listed_byte(c, own));
                Some(joined(c, bytes.collect::<Option<Vec<_>>>()?))
            }))
        };
        let is_stored = |own: &Access| {
            matches!(own.role, Role::Store(_))
                && place.each_byte().any(|byte| own.place.index_of(byte).is_some())
        };
        let constant = d.known(&address).and_then(|own| constant(c, own.low_word(), bytes));
        if let Some(constant) = constant.filter(|_| !self.accesses.iter().any(is_stored)) {
            // The source may have read the same, where the IR does not tell its content.
            let is_from_constant = |own: &Access| {
                matches!(own.claims.origin, Origin::Global { is_constant: true, .. })
            };
            let same = match self.accesses.iter().any(is_from_constant)
                && c.subject.globals.contain(place.offset as u64, 1)
            {
                true => self.relocated(c, place, listed)?,
                false => listed(self, place)?,
            };
            if let Some(same) = same {
                self.assume(c, d.eq(&same, &constant))?;
            }
            self.has_read_table |= !c.subject.globals.contain(place.offset as u64, 1);
            return Ok(Some(constant));
        }
        if let Some(found) =
            self.relocated(c, place, listed)?.or_else(|| self.table_entry(c, place))
        {
            return Ok(Some(found));
        } else if !self.is_always_readable(c, place) {
            return self.urge(c, outcome, "this load").map(|()| None);
        } else if self.catch_up(c)? {
            return Ok(None);
        }
        // The source may yet come to it.
        let anything = Scalar::defined(d, self.fresh(c, 8 * bytes));
        let unlisted = Access::new(place, anything, Role::Load(None), Claims::default());
        let value = place
            .each_byte()
            .map(|own| self.listed_byte(c, own).unwrap_or_else(|| unlisted.byte(c, own)))
            .collect_vec();
        let value = joined(c, value);
        if place
            .each_byte()
            .all(|byte| !self.accesses.iter().any(|own| own.writes(byte, &unlisted.claims, false)))
        {
            self.accesses.push(Access { value: Scalar::defined(d, value), ..unlisted });
        }
        Ok(Some(value))
    }

    /// The first store of the source that is due at `byte`, from `start` on, if no other has to come before it.
    fn due_at(&self, byte: Place, start: usize) -> Option<usize> {
        let is_due = |own: &Access| {
            own.place.index_of(byte).is_some_and(|index| own.unwritten() & 1 << index != 0)
        };
        let index = start + self.accesses[start..].iter().position(is_due)?;
        let claims = &self.accesses[index].claims;
        // One to the very same byte is overwritten.
        let has_to_wait = self.accesses[..index]
            .iter()
            .any(|own| own.place.base != byte.base && own.writes(byte, claims, false));
        let is_overtaken =
            self.accesses[index + 1..].iter().any(|own| own.writes(byte, claims, true));
        (!has_to_wait && !is_overtaken).then_some(index)
    }

    /// What the source stores and what `value` has, for each run of bytes of `place` that one of `stores` writes.
    fn parts(
        &self,
        c: &Context<'_>,
        place: Place,
        value: Term,
        stores: &[usize],
    ) -> Vec<(Scalar<Term>, Term)> {
        let mut done = 0;
        let part = |run: &[usize]| {
            let (own, width) = (&self.accesses[run[0]], 8 * run.len() as u32);
            let within = place.offset.wrapping_sub(own.place.offset) as u32;
            let bits =
                c.d.extract(&own.value.bits, within.wrapping_mul(8).wrapping_add(done), width);
            done += width;
            // Loads have been let past a silent store.
            let is_free = c.d.and(
                &c.d.or(&own.value.poison, &c.d.bool(own.is_loose)),
                &c.d.bool(own.silent == 0),
            );
            (Scalar { bits, poison: is_free }, c.d.extract(&value, done - width, width))
        };
        stores.chunk_by(PartialEq::eq).map(part).collect()
    }

    /// `None` unless stores of the source are due at all of `place`.
    fn perform(&mut self, c: &Context<'_>, place: Place, value: Term) -> Step<Option<()>> {
        let d = c.d;
        let Some(mut stores) =
            place.each_byte().map(|own| self.due_at(own, 0)).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        // The code generator may have dropped a store that a later one overwrites.
        loop {
            let later = stores
                .iter()
                .zip(place.each_byte())
                .map(|(store, own)| self.due_at(own, store + 1).unwrap_or(*store))
                .collect_vec();
            let is_it = |(wanted, found): &(Scalar<Term>, Term)| {
                self.proves(c, d.or(&wanted.poison, &d.eq(&wanted.bits, found)), Effort::Guess)
            };
            if later == stores || self.parts(c, place, value, &stores).iter().all(is_it) {
                break;
            }
            stores = later;
        }
        if let Some(&index) = stores.iter().find(|own| self.accesses[**own].claims.is_volatile) {
            if self.awaited() != Some(index)
                || self.accesses[index].place != place
                || !stores.iter().all_equal()
            {
                return Ok(None);
            }
            self.accesses[index].is_awaited = false;
        }
        self.parts(c, place, value, &stores).into_iter().try_for_each(|(wanted, found)| {
            self.expect(c, wanted, found, "that it stores the source's value")
        })?;
        for (index, (store, byte)) in (0..).zip(stores.into_iter().zip(place.each_byte())) {
            for own in &mut self.accesses[..=store] {
                if let (Role::Store(due), Some(within)) = (&mut own.role, own.place.index_of(byte))
                {
                    *due &= !(1 << within);
                }
            }
            // It differs where the source has poison.
            let own = &self.accesses[store];
            if own.is_loose || !d.is(&own.value.poison, false) {
                let bytes = own.place.each_byte().map(|at| {
                    if at == byte { d.extract(&value, 8 * index, 8) } else { own.byte(c, at) }
                });
                self.accesses[store].value.bits = joined(c, bytes.collect_vec());
            }
        }
        Ok(Some(()))
    }

    /// False if the source has gone on instead, and the instruction is to be tried again.
    pub fn store(
        &mut self,
        c: &Context<'_>,
        address: Term,
        value: Term,
        outcome: &mut Outcome,
    ) -> Step<bool> {
        let place = Place::new(c, address, c.d.width(&value) / 8);
        if let Some(slot) = self.slot(c, place)? {
            self.frame.set(slot, value);
            // A volatile store holds all else up, so the votes for its place cannot wait.
            self.awaited().inspect(|_| self.vote_for_places(c));
            return Ok(true);
        }
        match self.relocated(c, place, |path, there| path.perform(c, there, value))? {
            Some(()) => match self.waiting {
                Waiting::Store(index) if self.awaited().is_none() => {
                    self.resume(c, index + 1).map(|()| true)
                }
                _ => Ok(true),
            },
            None => self.urge(c, outcome, "this store").map(|()| false),
        }
    }
}
