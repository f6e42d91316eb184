//! Follows a read back through a history, past all that cannot overlap it.

use std::sync::Arc;

use pebble_bits::{Domain, deeply};
use pebble_ir::{Type, TypeTag};

use super::{Blank, Footprint, Node, NodeId, Place, Route, Shape, Written};
use crate::world::{Class, Reach, Recipe, Subject, Unknown};
use crate::{Value, World};

/// How a read lies to a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Apart,
    /// It starts this many bytes after it, in the same object.
    At(i64),
    Unknown,
}

/// A read.
pub(super) struct Query<'q, W> {
    pub place: &'q Place<W>,
    pub shape: &'q Shape,
    pub tag: Option<&'q Arc<TypeTag>>,
}

impl<W> Clone for Query<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for Query<'_, W> {}

impl<D: Domain> World<'_, D> {
    /// From `from` to `to`, at the width of the wider.
    pub fn distance(&self, from: &Place<D::Word>, to: &Place<D::Word>) -> D::Word {
        let d = self.d;
        let width = d.width(&from.address).max(d.width(&to.address));
        d.sub(&d.extend(&to.address, width, false), &d.extend(&from.address, width, false))
    }

    /// A length that is `None` may be any.
    pub fn overlap(
        &mut self,
        read: &Place<D::Word>,
        read_bytes: u64,
        write: &Place<D::Word>,
        write_bytes: Option<u64>,
    ) -> Overlap {
        if write_bytes == Some(0)
            || (read.object != write.object
                && !self.candidates(&read.object).may_meet(&self.candidates(&write.object)))
        {
            return Overlap::Apart;
        }
        match self.d.known(&self.distance(write, read)).and_then(|distance| distance.to_i64()) {
            Some(offset) if offset < 0 && offset.unsigned_abs() >= read_bytes => Overlap::Apart,
            Some(offset)
                if offset >= 0 && write_bytes.is_some_and(|bytes| offset as u64 >= bytes) =>
            {
                Overlap::Apart
            }
            Some(offset) if read.object == write.object => Overlap::At(offset),
            _ => Overlap::Unknown,
        }
    }

    /// Whether `place` is among the `bytes` bytes from `start` on.
    pub fn is_among(
        &self,
        place: &Place<D::Word>,
        start: &Place<D::Word>,
        bytes: &D::Word,
    ) -> D::Word {
        let d = self.d;
        d.and(
            &d.eq(&place.object, &start.object),
            &d.ult(&d.extend(&self.distance(start, place), 64, false), bytes),
        )
    }

    pub fn read_along(
        &mut self,
        route: &Route,
        place: &Place<D::Word>,
        shape: &Shape,
        tag: Option<&Arc<TypeTag>>,
    ) -> Value<D::Word> {
        let mut value = route.shared.map(|shared| self.read(shared, place, shape, tag));
        for (id, node) in &route.own {
            let object = self.object_word(*id);
            let is_it = self.d.eq(&place.object, &object);
            let own =
                self.read(*node, &Place { object, address: place.address.clone() }, shape, tag);
            value = Some(match value {
                Some(other) => self.choose(&is_it, own, other),
                None => own,
            });
        }
        value.unwrap_or_else(|| self.blank(shape, true).into())
    }

    pub fn read(
        &mut self,
        node: NodeId,
        place: &Place<D::Word>,
        shape: &Shape,
        tag: Option<&Arc<TypeTag>>,
    ) -> Value<D::Word> {
        // An exact read needs no help, and the caller has the tags say what is undefined behavior.
        let tag = tag.filter(|_| !self.settings.is_exact);
        let key = ((node, place.clone(), shape.clone()), tag.cloned());
        if let Some(known) = self.history.reads.get(&key) {
            return known.clone();
        }
        let value = deeply(|| self.follow(node, Query { place, shape, tag }));
        self.history.reads.entry(key).or_insert(value).clone()
    }

    /// The last step of the history that may concern one of `objects`.
    pub(crate) fn last_change(&mut self, mut id: NodeId, objects: &[D::Word]) -> NodeId {
        loop {
            self.history.steps += 1;
            let (previous, changed) = match &*self.history.get(id) {
                Node::Write { previous, place, .. } => (*previous, place.object.clone()),
                Node::Replace { previous, object, .. } => (*previous, self.object_word(*object)),
                _ => return id,
            };
            if self.history.steps > self.history.step_limit
                || objects
                    .iter()
                    .any(|object| self.candidates(object).may_meet(&self.candidates(&changed)))
            {
                return id;
            }
            id = previous;
        }
    }

    fn misses(&mut self, query: Query<'_, D::Word>, footprint: &Footprint<D::Word>) -> bool {
        let Footprint { object, range, tag } = footprint;
        tag.as_ref().zip(query.tag).is_some_and(|(a, b)| a.excludes(b))
            || match (object, range) {
                (Some(object), Some((address, bytes))) => {
                    let write = Place { object: object.clone(), address: address.clone() };
                    self.overlap(query.place, query.shape.bytes(), &write, Some(*bytes))
                        == Overlap::Apart
                }
                (Some(object), None) => {
                    !self.candidates(object).may_meet(&self.candidates(&query.place.object))
                }
                (None, _) => false,
            }
    }

    fn follow(&mut self, mut id: NodeId, query: Query<'_, D::Word>) -> Value<D::Word> {
        let (d, Query { place, shape, tag }) = (self.d, query);
        loop {
            self.history.steps += 1;
            if self.history.steps > self.history.step_limit {
                return self.give_up(id, query);
            }
            id = match &*self.history.get(id) {
                Node::Blank(Blank::Undef) => return self.undef(shape),
                Node::Blank(blank) => return self.blank(shape, *blank == Blank::Poison).into(),
                Node::Initializer(global) => return self.read_initializer(id, *global, query),
                Node::Unknown { previous: Some(previous), only: Some(only), .. }
                    if only.iter().all(|footprint| self.misses(query, footprint)) =>
                {
                    *previous
                }
                Node::Unknown { .. } if !self.settings.is_exact => return self.give_up(id, query),
                Node::Unknown { previous, number, reach, only } => {
                    return self.read_unknown(*previous, number, reach, only.as_deref(), query);
                }
                Node::Write { previous, place: at, what, tag: written_tag } => {
                    let bytes = d.known(&what.bytes(d)).map(|bytes| bytes.low_word());
                    match (self.overlap(place, shape.bytes(), at, bytes), bytes) {
                        (Overlap::Apart, _) => *previous,
                        (Overlap::At(offset), Some(bytes)) => {
                            return self.read_written(id, what, offset, bytes, query);
                        }
                        _ if written_tag.as_ref().zip(tag).is_some_and(|(a, b)| a.excludes(b)) => {
                            *previous
                        }
                        _ if self.settings.is_exact => {
                            return self.read_over(*previous, at, what, query);
                        }
                        _ => return self.give_up(id, query),
                    }
                }
                Node::Replace { previous, object, contents, .. } => {
                    let object = self.object_word(*object);
                    let is_it = d.eq(&place.object, &object);
                    if d.is(&is_it, true) {
                        *contents
                    } else if !self.candidates(&place.object).may_meet(&self.candidates(&object)) {
                        *previous
                    } else if self.settings.is_exact {
                        let own = self.read(
                            *contents,
                            &Place { object, address: place.address.clone() },
                            shape,
                            tag,
                        );
                        let other = self.read(*previous, place, shape, tag);
                        return self.choose(&is_it, own, other);
                    } else {
                        return self.give_up(id, query);
                    }
                }
                Node::Choose { condition, then, other } => {
                    let [then, other] =
                        [then, other].map(|node| self.read(*node, place, shape, tag));
                    return self.choose(condition, then, other);
                }
                Node::Free { .. } | Node::MayFree { .. } => {
                    unreachable!("they are in a history of their own")
                }
            }
        }
    }

    /// A vector as its lanes, if each has bytes of its own.
    fn by_lanes(&mut self, node: NodeId, query: Query<'_, D::Word>) -> Option<Value<D::Word>> {
        let Shape::Typed(Type::Vector { lanes, lane }) = query.shape else { return None };
        lane.lane_bits().is_multiple_of(8).then_some(())?;
        let (d, shape) = (self.d, Shape::Typed((**lane).clone()));
        let parts: Vec<_> = (0..u64::from(*lanes))
            .map(|index| {
                self.read(node, &query.place.plus(d, index * lane.bytes()), &shape, query.tag)
            })
            .collect();
        Some(self.join(&parts))
    }

    pub fn recast(
        &mut self,
        value: Value<D::Word>,
        from: Shape,
        offset: u64,
        to: &Shape,
    ) -> Value<D::Word> {
        if from == *to {
            value
        } else {
            self.derive(Recipe::Recast { from, offset, to: to.clone() }, &[value])
        }
    }

    pub(super) fn give_up(&mut self, node: NodeId, query: Query<'_, D::Word>) -> Value<D::Word> {
        self.by_lanes(node, query).unwrap_or_else(|| self.forget(node, query.place, query.shape))
    }

    pub(super) fn forget(
        &mut self,
        node: NodeId,
        place: &Place<D::Word>,
        shape: &Shape,
    ) -> Value<D::Word> {
        let next = self.history.forgotten.len() as u32;
        let number =
            *self.history.forgotten.entry((node, place.clone(), shape.clone())).or_insert(next);
        let reach = match &*self.history.get(node) {
            Node::Unknown { reach, only: None, .. } => reach.clone(),
            _ => Reach::Any,
        };
        match shape {
            Shape::Typed(ty) => self.unknown(Subject::Forgotten(number), None, ty, &reach),
            cells => self.input(Unknown {
                subject: Subject::Forgotten(number),
                at: None,
                lane: 0,
                shape: cells.clone(),
                reach,
            }),
        }
    }

    pub(super) fn unknown_cells(
        &mut self,
        number: &D::Word,
        reach: &Reach,
        query: Query<'_, D::Word>,
    ) -> Value<D::Word> {
        let d = self.d;
        if let Shape::Typed(Type::Vector { lanes, lane }) = query.shape
            && lane.lane_bits().is_multiple_of(8)
        {
            let shape = &Shape::Typed((**lane).clone());
            let part = |index: u64| {
                self.unknown_cells(
                    number,
                    reach,
                    Query { place: &query.place.plus(d, index * lane.bytes()), shape, ..query },
                )
            };
            let parts: Vec<_> = (0..u64::from(*lanes)).map(part).collect();
            return self.join(&parts);
        }
        // Nobody writes what is read-only.
        let number = d.choose(&self.is_read_only(&query.place.object), &d.like(number, 0), number);
        let at = Some([d.concat(&number, &query.place.object), query.place.address.clone()]);
        self.input(Unknown {
            subject: Subject::Cell,
            at,
            lane: 0,
            shape: query.shape.clone(),
            reach: reach.clone(),
        })
    }

    fn read_unknown(
        &mut self,
        previous: Option<NodeId>,
        number: &D::Word,
        reach: &Reach,
        only: Option<&[Footprint<D::Word>]>,
        query: Query<'_, D::Word>,
    ) -> Value<D::Word> {
        let (d, new) = (self.d, self.unknown_cells(number, reach, query));
        if let Some(previous) = previous.filter(|_| self.settings.limits_callees) {
            // The model lets a callee write what the attributes of the function may forbid.
            let old = self.read(previous, query.place, query.shape, query.tag);
            let is_changed = d.any(
                old.iter()
                    .zip(new.iter())
                    .flat_map(|(old, new)| old.words().zip(new.words()))
                    .map(|(old, new)| d.ne(old, new)),
            );
            let is_own = self.is_local(&query.place.object, |class| *class != Class::Argument);
            self.doubt(
                d.and_not(&is_changed, &is_own),
                "what the function's attributes let a callee write",
            );
        }
        let (Some(previous), Some(only)) = (previous, only) else { return new };
        let is_reached = d.any(only.iter().map(|footprint| {
            footprint
                .object
                .as_ref()
                .map_or(d.bool(true), |object| d.eq(object, &query.place.object))
        }));
        let old = self.read(previous, query.place, query.shape, query.tag);
        self.choose(&is_reached, new, old)
    }

    /// What the write holds from `offset` on, whether or not it is that long.
    fn content(
        &mut self,
        what: &Written<D::Word>,
        offset: &D::Word,
        shape: &Shape,
    ) -> Value<D::Word> {
        let d = self.d;
        match what {
            Written::Value(ty, value) => self.recast(
                value.clone(),
                Shape::Typed(ty.clone()),
                d.known(offset).map_or(0, |offset| offset.low_word()),
                shape,
            ),
            Written::Fill { byte: None, .. } => self.undef(shape),
            Written::Fill { byte: Some(byte), .. } => {
                let repeated = self.join(&vec![byte.clone(); shape.bytes() as usize]);
                self.recast(
                    repeated,
                    Shape::Typed(Type::with_lanes(Some(shape.bytes() as u32), 8)),
                    0,
                    shape,
                )
            }
            Written::Copy { route, from, .. } => {
                let address = d.add(&from.address, &d.resize(offset, d.width(&from.address), true));
                // The bytes that were copied may have been written under any tag.
                self.read_along(route, &Place { object: from.object.clone(), address }, shape, None)
            }
        }
    }

    /// The read starts at `offset` in the write of `node`, which has `bytes` bytes.
    fn read_written(
        &mut self,
        node: NodeId,
        what: &Written<D::Word>,
        offset: i64,
        bytes: u64,
        query: Query<'_, D::Word>,
    ) -> Value<D::Word> {
        let (d, size) = (self.d, query.shape.bytes());
        if !offset.unsigned_abs().is_multiple_of(self.settings.grain) {
            // One of the two is misaligned, and undefined behavior.
            return self.blank(query.shape, true).into();
        }
        if offset >= 0 && offset as u64 + size <= bytes {
            return self.content(what, &d.number(64, offset), query.shape);
        }
        self.by_lanes(node, query).unwrap_or_else(|| {
            let cut = if offset < 0 { offset.unsigned_abs() } else { bytes - offset as u64 };
            let parts = [(0, cut), (cut, size - cut)].map(|(start, bytes)| {
                self.read(node, &query.place.plus(d, start), &Shape::Cells(bytes), query.tag)
            });
            let cells = self.join(&parts);
            self.recast(cells, Shape::Cells(size), 0, query.shape)
        })
    }

    /// The write may or may not overlap the read.
    fn read_over(
        &mut self,
        previous: NodeId,
        at: &Place<D::Word>,
        what: &Written<D::Word>,
        query: Query<'_, D::Word>,
    ) -> Value<D::Word> {
        let (d, grain, size) = (self.d, self.settings.grain, query.shape.bytes());
        let (distance, is_same_object) =
            (self.distance(at, query.place), d.eq(&at.object, &query.place.object));
        if size == grain && d.known(&what.bytes(d)).is_some_and(|bytes| bytes.low_word() == grain) {
            let new = self.content(what, &d.number(64, 0), query.shape);
            let old = self.read(previous, query.place, query.shape, None);
            let [a, b] =
                [at, query.place].map(|place| d.extend(&place.address, d.width(&distance), false));
            return self.choose(&d.and(&is_same_object, &d.eq(&a, &b)), new, old);
        }
        let cells = Shape::Cells(size);
        let old = self.read(previous, query.place, &cells, None);
        let merged = match what {
            Written::Value(ty, value) => {
                self.history.steps += size * ty.bytes() / grain.pow(2);
                let new = self.recast(
                    value.clone(),
                    Shape::Typed(ty.clone()),
                    0,
                    &Shape::Cells(ty.bytes()),
                );
                self.derive(Recipe::Overlay { distance, is_same_object }, &[new, old])
            }
            _ => {
                let hits = (0..size / grain)
                    .map(|cell| {
                        self.is_among(&query.place.plus(d, cell * grain), at, &what.bytes(d))
                    })
                    .collect();
                let new = self.content(what, &distance, &cells);
                self.derive(Recipe::Blend(hits), &[new, old])
            }
        };
        self.recast(merged, cells, 0, query.shape)
    }
}
