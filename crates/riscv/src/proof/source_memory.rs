//! The source runs ahead of the machine, and lists its accesses.

use itertools::Itertools;
use pebble_bits::{Binary, Bits, Domain, Node, Term};
use pebble_interp::Scalar;
use pebble_ir::{Instruction, Kind, Operand, Type};

use super::access::{Access, Place, Role, all_bytes, joined};
use super::aliasing::{Claims, Origin, least_offset};
use super::frame::Location;
use super::path::{Path, Step};
use super::{Context, last_round, no_model};

/// A longer copy has to be a call.
const MAX_EXPANDED_BYTES: u64 = 512;

/// Runs of at most 8 bytes.
fn chunks(c: &Context<'_>, address: Term, bytes: u64) -> impl Iterator<Item = Place> + use<> {
    let first = Place::new(c, address, 0);
    (0..bytes).step_by(8).map(move |start| Place {
        offset: first.offset.wrapping_add(start as i64),
        bytes: (bytes - start).min(8) as u32,
        ..first
    })
}

impl Path {
    pub fn claims(
        &self,
        c: &Context<'_>,
        instruction: &Instruction,
        pointer: &Operand,
    ) -> Step<Claims> {
        let (function, access) = (c.subject.function, instruction.kind.access());
        let (root, least) = least_offset(function, pointer);
        Ok(Claims {
            origin: c.source.aliasing.origin(function, pointer),
            tag: access.and_then(|own| own.tag.clone()),
            copy: None,
            is_volatile: access.is_some_and(|own| own.is_volatile),
            skipped: Some(Place::new(c, self.read(c, root)?[0].bits, least)),
        })
    }

    /// The access that tells what the source has at `byte`.
    fn latest(&self, byte: Place, claims: &Claims) -> Option<&Access> {
        let is_in_the_way = |own: &&Access| {
            own.place.index_of(byte).is_some()
                || (matches!(own.role, Role::Store(_)) && own.may_touch(byte, claims))
        };
        let found = self.accesses.iter().rev().find(is_in_the_way)?;
        (found.place.index_of(byte).is_some() && !found.claims.is_volatile).then_some(found)
    }

    /// What the source has in memory at `place`.
    fn content(
        &mut self,
        c: &Context<'_>,
        place: Place,
        claims: &Claims,
        load: Option<usize>,
    ) -> Step<Scalar<Term>> {
        let d = c.d;
        if claims.is_volatile {
            let value = Scalar::defined(d, self.fresh(c, 8 * place.bytes));
            self.add(Access::new(place, value, Role::Load(None), claims.clone()));
            return Ok(value);
        } else if let Some(constant) = self.constant_content(c, place, claims)? {
            return Ok(Scalar::defined(d, constant));
        }
        let latest = |byte: Place| {
            let found = self.latest(byte, claims)?;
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
            self.add(Access::new(
                place,
                Scalar::defined(d, bits),
                Role::Load(load),
                claims.clone(),
            ));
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

    /// That the pointer is no poison. Of an index that is carried round a loop, it is worth knowing that it does not wrap.
    fn learn_accessible(&mut self, c: &Context<'_>, pointer: &Operand) -> Step {
        if let Some((index, scale)) = last_round::scaled_index(c.subject.function, pointer)
            && matches!(
                c.d.graph().node(c.source.operand(index)?[0].bits),
                Node::Variable | Node::Binary(Binary::Add, ..)
            )
        {
            self.learn(c, |read| Ok(last_round::has_no_wrap(c, read(index)?[0].bits, scale)))?;
        }
        self.learn_proper(c, pointer)
    }

    pub fn source_load(&mut self, c: &Context<'_>, index: usize) -> Step {
        let (d, instruction) = (c.d, &c.subject.function.instructions[index]);
        let (pointer, width) = (&instruction.operands[0], instruction.ty.lane_bits());
        self.learn_accessible(c, pointer)?;
        let (address, claims) =
            (self.read(c, pointer)?[0].bits, self.claims(c, instruction, pointer)?);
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

    fn add(&mut self, access: Access) {
        self.accesses.push(Access { is_awaited: access.claims.is_volatile, ..access });
    }

    fn add_store(&mut self, c: &Context<'_>, place: Place, value: Scalar<Term>, claims: &Claims) {
        let store = Access::new(place, value, Role::Store(all_bytes(place.bytes)), claims.clone());
        let is_silent = |byte: Place| {
            let before = self
                .latest(byte, claims)
                .filter(|own| c.d.is(&own.value.poison, false) && !own.is_loose);
            before
                .map(|own| [own.byte(c, byte), store.byte(c, byte)])
                .is_some_and(|[old, new]| c.prover.are_plainly_equal(old, new))
        };
        let silent = place.each_byte().positions(is_silent).map(|index| 1 << index).sum();
        self.add(Access { silent: if claims.is_volatile { 0 } else { silent }, ..store });
    }

    pub fn source_store(&mut self, c: &Context<'_>, instruction: &Instruction) -> Step {
        let (d, [stored, pointer]) = (c.d, [0, 1].map(|index| &instruction.operands[index]));
        self.learn_accessible(c, pointer)?;
        let (address, claims) =
            (self.read(c, pointer)?[0].bits, self.claims(c, instruction, pointer)?);
        let (first, is_loose) = (self.accesses.len(), self.is_anything(c, stored));
        for (lane, (offset, bytes)) in
            self.read(c, stored)?.into_iter().zip(Self::layout(c.subject.function.type_of(stored))?)
        {
            let bits = d.extend(&lane.bits, 8 * bytes as u32, false);
            for (index, place) in
                (0..).zip(chunks(c, d.add(&address, &d.number(64, offset)), bytes))
            {
                self.add_store(
                    c,
                    place,
                    Scalar { bits: d.extract(&bits, 64 * index, 8 * place.bytes), ..lane },
                    &claims,
                );
            }
        }
        self.accesses[first..].iter_mut().for_each(|own| own.is_loose = is_loose);
        Ok(())
    }

    /// Of all results with the right sign, it takes −1, 0 or 1, and for `bcmp` 0 or 1.
    fn expand_comparison(
        &mut self,
        c: &Context<'_>,
        index: usize,
        bytes: u64,
        orders: bool,
    ) -> Step {
        let (d, instruction) = (c.d, &c.subject.function.instructions[index]);
        let mut sides = [Vec::new(), Vec::new()];
        for (pointer, side) in instruction.operands.iter().zip(&mut sides) {
            let claims = self.claims(c, instruction, pointer)?;
            for place in chunks(c, self.read(c, pointer)?[0].bits, bytes) {
                side.push(self.content(c, place, &claims, None)?.bits);
            }
        }
        let number = |value| d.number(instruction.ty.lane_bits(), value);
        let first_on_top = |word: &Term| {
            joined(c, (0..d.width(word) / 8).rev().map(|byte| d.extract(word, 8 * byte, 8)))
        };
        let bits = sides[0].iter().zip(&sides[1]).rev().fold(number(0), |rest, (left, right)| {
            let is_less = d.and(&d.bool(orders), &d.ult(&first_on_top(left), &first_on_top(right)));
            d.choose(&d.eq(left, right), &rest, &d.choose(&is_less, &number(-1), &number(1)))
        });
        self.define(c, index, [Scalar::defined(d, bits)].into())?;
        self.resume(c, index + 1)
    }

    /// Takes a copy, a fill or a comparison for its loads and stores. False unless its length is a small constant.
    pub fn expand_transfer(&mut self, c: &Context<'_>, index: usize) -> Step<bool> {
        let (instruction, number) = (&c.subject.function.instructions[index], self.accesses.len());
        if let Kind::CompareBytes { bytes, orders, .. } = instruction.kind {
            return self.expand_comparison(c, index, bytes, orders).map(|()| true);
        }
        let [to, from, length] = [0, 1, 2].map(|index| &instruction.operands[index]);
        let Some(bytes) =
            length.as_integer().and_then(Bits::to_u64).filter(|own| *own <= MAX_EXPANDED_BYTES)
        else {
            return Ok(false);
        };
        let is_apart = matches!(instruction.kind, Kind::Copy { may_overlap: false, .. });
        let claims = |pointer, side| {
            self.claims(c, instruction, pointer)
                .map(|own| Claims { copy: is_apart.then_some((number, side)), ..own })
        };
        let (reading, writing) = (claims(from, false)?, claims(to, true)?);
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
                    self.content(c, place, &reading, None).map(|own| Scalar::defined(c.d, own.bits))
                };
                chunks(c, given.bits, bytes).map(&mut copied).try_collect()?
            }
        };
        places
            .into_iter()
            .zip(values)
            .for_each(|(place, value)| self.add_store(c, place, value, &writing));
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

    /// Whether the machine has done all the source's stores and volatile loads.
    pub fn is_memory_in_step(&self, c: &Context<'_>) -> bool {
        self.due_stores(c).next().is_none() && self.awaited().is_none()
    }

    /// The volatile access that comes next, by its index.
    pub fn awaited(&self) -> Option<usize> {
        self.accesses.iter().position(|own| own.is_awaited)
    }

    fn unfinished_stores(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|own| own.unwritten() & !own.silent != 0)
    }

    /// One to an object that has no place yet is let pass.
    pub fn due_stores(&self, c: &Context<'_>) -> impl Iterator<Item = &Access> {
        self.unfinished_stores().filter(|own| c.placement.far(own.place.offset).is_none())
    }

    /// A slot that holds what the source stores to such an object may be its place.
    pub fn vote_for_places(&self, c: &Context<'_>) {
        for own in self.unfinished_stores() {
            let Some((object, within)) = c.placement.far(own.place.offset) else { continue };
            for (location, value) in self.frame.contents() {
                if let Location::Slot(offset, _) = location
                    && c.prover.look_alike(value, own.value.bits)
                {
                    c.placement.vote(object, offset - within);
                }
            }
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
