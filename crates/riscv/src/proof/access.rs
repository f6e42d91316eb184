//! Memory. The source runs ahead and lists its accesses; each byte that the machine touches has to be on that list, in an
//! order that makes no difference.

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_interp::Scalar;
use pebble_ir::{Instruction, Kind, Operand, Type};

use super::aliasing::{Claims, Origin};
use super::frame::Location;
use super::path::{Outcome, Path, Step};
use super::prover::{Effort, Name};
use super::{Context, Stop, no_model};

/// A longer copy has to be a call.
const MAX_EXPANDED_BYTES: u64 = 512;
const MAX_TABLE_ENTRIES: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub base: Term,
    pub offset: i64,
    /// At most 8.
    pub bytes: u32,
}

impl Place {
    pub fn new(c: &Context<'_>, address: Term, bytes: u32) -> Self {
        let (base, offset) = c.prover.split(address);
        Self { base, offset, bytes }
    }

    fn address(self, c: &Context<'_>) -> Term {
        c.d.add(&self.base, &c.d.number(64, self.offset))
    }

    fn each_byte(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.bytes).map(move |index| Self {
            offset: self.offset.wrapping_add(index.into()),
            bytes: 1,
            ..self
        })
    }

    /// Which of its bytes `byte` is.
    fn index_of(self, byte: Self) -> Option<u32> {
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
}

impl Access {
    /// Whether it may touch `byte`, of which `claims` hold. One of the two writes.
    fn may_touch(&self, byte: Place, claims: &Claims) -> bool {
        if self.place.base == byte.base {
            self.place.index_of(byte).is_some()
        } else {
            !self.claims.exclude(claims)
        }
    }

    /// Whether it is a store that the machine has done, or has yet to do, where it may touch `byte`.
    fn writes(&self, byte: Place, claims: &Claims, is_done: bool) -> bool {
        let Role::Store(due) = self.role else { return false };
        let bytes = if is_done { !due & all_bytes(self.place.bytes) } else { due };
        self.may_touch(byte, claims)
            && self.place.index_of(byte).map_or(bytes, |index| bytes & 1 << index) != 0
    }

    fn byte(&self, c: &Context<'_>, byte: Place) -> Term {
        c.d.extract(
            &self.value.bits,
            8 * self.place.index_of(byte).expect("it was found to have it"),
            8,
        )
    }
}

fn all_bytes(count: u32) -> u8 {
    ((1_u32 << count) - 1) as u8
}

/// The lowest byte comes first.
fn joined(c: &Context<'_>, parts: impl IntoIterator<Item = Term>) -> Term {
    parts.into_iter().reduce(|low, high| c.d.concat(&high, &low)).expect("an access has a byte")
}

/// Runs of at most 8 bytes.
fn chunks(c: &Context<'_>, address: Term, bytes: u64) -> impl Iterator<Item = Place> + use<> {
    let first = Place::new(c, address, 0);
    (0..bytes).step_by(8).map(move |start| Place {
        offset: first.offset.wrapping_add(start as i64),
        bytes: (bytes - start).min(8) as u32,
        ..first
    })
}

pub fn claims_of(c: &Context<'_>, instruction: &Instruction, pointer: &Operand) -> Claims {
    let tag = instruction.kind.access().and_then(|own| own.tag.clone());
    Claims { origin: c.source.aliasing.origin(c.subject.function, pointer), tag, copy: None }
}

/// The source's side.
impl Path {
    /// What the source has in memory at `place`, and whether that is all that the machine has to have there.
    fn content(
        &mut self,
        c: &Context<'_>,
        place: Place,
        claims: &Claims,
        load: Option<usize>,
    ) -> Step<Scalar<Term>> {
        let d = c.d;
        if let Some(constant) = self.constant_content(c, place, claims)? {
            return Ok(Scalar::defined(d, constant));
        }
        let latest = |byte: Place| {
            let is_in_the_way = |own: &&Access| {
                own.place.index_of(byte).is_some()
                    || (matches!(own.role, Role::Store(_)) && own.may_touch(byte, claims))
            };
            let found = self
                .accesses
                .iter()
                .rev()
                .find(is_in_the_way)
                .filter(|own| own.place.index_of(byte).is_some())?;
            Some((found.byte(c, byte), found.value.poison, matches!(found.role, Role::Store(_))))
        };
        let known = place.each_byte().map(latest).collect_vec();
        let unknown = self.fresh(c, 8 * place.bytes);
        let bytes = (0..).zip(&known).map(|(index, own)| {
            own.map_or_else(|| d.extract(&unknown, 8 * index, 8), |(bits, ..)| bits)
        });
        let value = Scalar {
            bits: joined(c, bytes),
            poison: d.any(known.iter().flatten().map(|(_, poison, _)| *poison)),
        };
        // In the place of a poison that is stored, the machine may put anything.
        let is_stored = known.iter().flatten().any(|(.., is_stored)| *is_stored);
        if !is_stored || known.contains(&None) {
            let (bits, load) = if is_stored {
                (unknown, None)
            } else {
                (value.bits, load.map(|index| (index, self.time + 1)))
            };
            self.accesses.push(Access {
                place,
                value: Scalar::defined(d, bits),
                role: Role::Load(load),
                claims: claims.clone(),
            });
        }
        Ok(value)
    }

    fn constant_content(
        &self,
        c: &Context<'_>,
        place: Place,
        claims: &Claims,
    ) -> Step<Option<Term>> {
        let Origin::Global { name, is_constant: true } = &claims.origin else { return Ok(None) };
        let start = Place::new(c, c.source.global(name)?, 0);
        let read = || {
            let offset = usize::try_from(place.offset.wrapping_sub(start.offset))
                .ok()
                .filter(|_| place.base == start.base)?;
            let bytes =
                c.subject.globals.get(name)?.content.get(offset..)?.get(..place.bytes as usize)?;
            bytes.iter().rev().try_fold(0, |high, byte| Some(high << 8 | u64::from((*byte)?)))
        };
        Ok(read().map(|value| c.d.constant(Bits::new(8 * place.bytes, value))))
    }

    /// Each lane's offset and bytes.
    fn layout(ty: &Type) -> Step<Vec<(i64, u64)>> {
        match ty {
            Type::Int(_) | Type::Float(_) | Type::Pointer(_) => Ok(vec![(0, ty.bytes())]),
            Type::Vector { lanes, lane } if lane.lane_bits() % 8 == 0 => Ok((0..i64::from(*lanes))
                .map(|index| (index * lane.bytes() as i64, lane.bytes()))
                .collect()),
            _ => Err(no_model(format_args!("an access of type {ty} in machine code"))),
        }
    }

    pub fn source_load(&mut self, c: &Context<'_>, index: usize) -> Step {
        let (d, instruction) = (c.d, &c.subject.function.instructions[index]);
        let (pointer, width) = (&instruction.operands[0], instruction.ty.lane_bits());
        self.learn_proper(c, pointer)?;
        let (address, claims) =
            (self.read(c, pointer)?[0].bits, claims_of(c, instruction, pointer));
        let whole = Some(index)
            .filter(|_| instruction.ty.lanes().is_none() && width <= 64 && width % 8 == 0);
        let mut value = super::source::Value::new();
        for (offset, bytes) in Self::layout(&instruction.ty)? {
            let places = chunks(c, d.add(&address, &d.number(64, offset)), bytes);
            let parts: Vec<_> =
                places.map(|place| self.content(c, place, &claims, whole)).try_collect()?;
            let bits = joined(c, parts.iter().map(|own| own.bits));
            // The result is undefined unless a store of this type has written it, which LLVM pads with zeros.
            let is_padded =
                d.eq(&bits, &d.extend(&d.extract(&bits, 0, width), d.width(&bits), false));
            value.push(Scalar {
                bits: d.extract(&bits, 0, width),
                poison: d.any(parts.iter().map(|own| own.poison).chain([d.not(&is_padded)])),
            });
        }
        self.define(c, index, value)
    }

    fn add_store(&mut self, place: Place, value: Scalar<Term>, claims: &Claims) {
        self.accesses.push(Access {
            place,
            value,
            role: Role::Store(all_bytes(place.bytes)),
            claims: claims.clone(),
        });
    }

    pub fn source_store(&mut self, c: &Context<'_>, instruction: &Instruction) -> Step {
        let (d, [stored, pointer]) = (c.d, [0, 1].map(|index| &instruction.operands[index]));
        self.learn_proper(c, pointer)?;
        let (address, claims) =
            (self.read(c, pointer)?[0].bits, claims_of(c, instruction, pointer));
        for (lane, (offset, bytes)) in self
            .read_loosely(c, stored)?
            .into_iter()
            .zip(Self::layout(c.subject.function.type_of(stored))?)
        {
            let bits = d.extend(&lane.bits, 8 * bytes as u32, false);
            for (index, place) in
                (0..).zip(chunks(c, d.add(&address, &d.number(64, offset)), bytes))
            {
                self.add_store(
                    place,
                    Scalar { bits: d.extract(&bits, 64 * index, 8 * place.bytes), ..lane },
                    &claims,
                );
            }
        }
        Ok(())
    }

    /// Takes a copy or a fill for its loads and stores. False unless its length is a small constant.
    pub fn expand_transfer(&mut self, c: &Context<'_>, index: usize) -> Step<bool> {
        let (instruction, number) = (&c.subject.function.instructions[index], self.accesses.len());
        let [to, from, length] = [0, 1, 2].map(|index| &instruction.operands[index]);
        let Some(bytes) =
            length.as_integer().and_then(Bits::to_u64).filter(|own| *own <= MAX_EXPANDED_BYTES)
        else {
            return Ok(false);
        };
        let is_apart = matches!(instruction.kind, Kind::Copy { may_overlap: false, .. });
        let claims = |pointer, side| Claims {
            copy: is_apart.then_some((number, side)),
            ..claims_of(c, instruction, pointer)
        };
        let (places, given) =
            (chunks(c, self.read(c, to)?[0].bits, bytes).collect_vec(), self.read(c, from)?[0]);
        let values: Vec<_> = match instruction.kind {
            Kind::Fill(_) => {
                let filled = |place: &Place| {
                    joined(c, place.each_byte().map(|_| c.d.extract(&given.bits, 0, 8)))
                };
                places.iter().map(|place| Scalar { bits: filled(place), ..given }).collect()
            }
            _ => {
                let mut copied = |place: Place| {
                    // Only some of its bytes may be poison.
                    self.content(c, place, &claims(from, false), None)
                        .map(|own| Scalar::defined(c.d, own.bits))
                };
                chunks(c, given.bits, bytes).map(&mut copied).try_collect()?
            }
        };
        places
            .into_iter()
            .zip(values)
            .for_each(|(place, value)| self.add_store(place, value, &claims(to, true)));
        if instruction.ty != Type::Void {
            self.define(c, index, self.read(c, to)?)?;
        }
        self.resume(c, index + 1).map(|()| true)
    }

    pub fn mark_lifetime(&mut self, c: &Context<'_>, marker: &Instruction) {
        let Some(object) = marker.operands[0].as_instruction() else { return };
        if c.source.aliasing.shared.contains(&object) {
            // The next object there may have another type, and a copy's two sides are apart only while it runs.
            self.accesses
                .iter_mut()
                .for_each(|own| (own.claims.tag, own.claims.copy) = (None, None));
        }
    }

    /// Whether the machine has done all the source's stores.
    pub fn is_memory_in_step(&self, c: &Context<'_>) -> bool {
        self.due_stores(c).next().is_none()
    }

    /// One to an object that has no place yet is let pass. Slots that hold its value vote for a place.
    pub fn due_stores(&self, c: &Context<'_>) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|own| matches!(own.role, Role::Store(1..))).filter(|own| {
            let Some((object, within)) = c.placement.far(own.place.offset) else { return true };
            for (location, _) in self
                .frame
                .contents()
                .filter(|(_, value)| c.prover.look_alike(*value, own.value.bits))
            {
                if let Location::Slot(offset, _) = location {
                    c.placement.vote(object, offset - within);
                }
            }
            false
        })
    }
}

/// The machine's side.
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

    /// Gives `attempt` each way to write `place` like an access of the source, until it succeeds.
    fn relocated<T>(
        &mut self,
        c: &Context<'_>,
        place: Place,
        mut attempt: impl FnMut(&mut Self, Place) -> Step<Option<T>>,
    ) -> Step<Option<T>> {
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

    /// What the machine's memory holds there, if an access of the source tells.
    fn listed_byte(&self, c: &Context<'_>, byte: Place) -> Option<Term> {
        let is_current = |(index, own): &(usize, &Access)| {
            let (earlier, later) = (&self.accesses[..*index], &self.accesses[index + 1..]);
            let has_come = match own.role {
                Role::Load(_) => {
                    !earlier.iter().any(|store| store.writes(byte, &own.claims, false))
                }
                Role::Store(_) => own.writes(byte, &own.claims, true),
            };
            has_come && !later.iter().any(|store| store.writes(byte, &own.claims, true))
        };
        let mut covering =
            self.accesses.iter().enumerate().filter(|(_, own)| own.place.index_of(byte).is_some());
        covering.find(is_current).map(|(_, own)| own.byte(c, byte))
    }

    /// Whether it can be read whatever the source does.
    fn is_always_readable(&self, c: &Context<'_>, place: Place) -> bool {
        match c.prover.name(place.base) {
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
        let (d, address, image) = (c.d, place.address(c), c.subject.image);
        let example = c
            .prover
            .value(address, &*c.prover.model(&self.facts, d.bool(true), &[address])?)
            .low_word();
        image.constant(example, place.bytes).filter(|_| !c.subject.globals.contain(example, 1))?;
        let mut entries = c.prover.values(&self.facts, address, MAX_TABLE_ENTRIES)?.into_iter();
        let entry = |at: u64| {
            Some(d.constant(Bits::new(8 * place.bytes, image.constant(at, place.bytes)?)))
        };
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
            Ok(there
                .each_byte()
                .map(|own| path.listed_byte(c, own))
                .collect::<Option<Vec<_>>>()
                .map(|all| joined(c, all)))
        };
        let constant = || {
            c.subject
                .image
                .constant(d.known(&address)?.low_word(), bytes)
                .map(|own| d.constant(Bits::new(8 * bytes, own)))
        };
        if let Some(constant) = constant() {
            // The source may have read the same, where the IR does not tell its content.
            if let Some(same) = listed(self, place)? {
                self.assume(c, d.eq(&same, &constant))?;
            }
            self.has_read_table |= !c.subject.globals.contain(place.offset as u64, 1);
            return Ok(Some(constant));
        }
        if let Some(found) =
            self.relocated(c, place, listed)?.or_else(|| self.table_entry(c, place))
        {
            return Ok(Some(found));
        } else if self.catch_up(c)? {
            return Ok(None);
        } else if !self.is_always_readable(c, place) {
            return self.urge(c, outcome, "this load").map(|()| None);
        }
        // The source may yet come to it.
        let unlisted = Access {
            place,
            value: Scalar::defined(d, self.fresh(c, 8 * bytes)),
            role: Role::Load(None),
            claims: Claims::default(),
        };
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
            own.place.index_of(byte).is_some() && own.writes(byte, &own.claims, false)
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

    /// `None` unless stores of the source are due at all of `place`.
    fn perform(&mut self, c: &Context<'_>, place: Place, value: Term) -> Step<Option<()>> {
        let d = c.d;
        let Some(mut stores) =
            place.each_byte().map(|own| self.due_at(own, 0)).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let parts = |path: &Self, stores: &[usize]| {
            let each = stores
                .iter()
                .copied()
                .zip(place.each_byte())
                .enumerate()
                .chunk_by(|(_, (store, _))| *store);
            let part = |(store, bytes): (usize, Vec<(usize, (usize, Place))>)| {
                let (own, (first, (_, byte)), width) =
                    (&path.accesses[store], bytes[0], 8 * bytes.len() as u32);
                let wanted =
                    d.extract(&own.value.bits, 8 * own.place.index_of(byte).unwrap_or(0), width);
                (Scalar { bits: wanted, ..own.value }, d.extract(&value, 8 * first as u32, width))
            };
            each.into_iter().map(|(store, bytes)| part((store, bytes.collect()))).collect_vec()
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
            if later == stores || parts(self, &stores).iter().all(is_it) {
                break;
            }
            stores = later;
        }
        parts(self, &stores).into_iter().try_for_each(|(wanted, found)| {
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
            if !d.is(&own.value.poison, false) {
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
            return Ok(true);
        }
        match self.relocated(c, place, |path, there| path.perform(c, there, value))? {
            Some(()) => Ok(true),
            None => self.urge(c, outcome, "this store").map(|()| false),
        }
    }

    /// The source's loads whose value is still in memory, at the address that their operand now has.
    pub fn available_loads(&self, c: &Context<'_>) -> impl Iterator<Item = usize> {
        self.accesses.iter().enumerate().filter_map(|(position, own)| {
            let Role::Load(Some((index, time))) = own.role else { return None };
            let address =
                c.source.operand(&c.subject.function.instructions[index].operands[0]).ok()?[0].bits;
            let is_overwritten = |store: &Access| {
                matches!(store.role, Role::Store(_))
                    && own.place.each_byte().any(|byte| store.may_touch(byte, &own.claims))
            };
            let is_current = self.is_unchanged(c, address, time)
                && self.is_unchanged(c, c.source.values[index][0].bits, time);
            (is_current && !self.accesses[position..].iter().any(is_overwritten)).then_some(index)
        })
    }

    /// Whether none of its variables has changed after `time`.
    pub fn is_unchanged(&self, c: &Context<'_>, term: Term, time: usize) -> bool {
        c.prover
            .support(term)
            .iter()
            .all(|own| self.changed.get(own).is_none_or(|(_, when)| *when <= time))
    }
}
