//! Memory: what each object holds, and whether it is still there.
//!
//! An object that the function has made is private, with a [`History`] of its own, until a pointer to it gets
//! out. Then it joins the one history of all that others can reach. To let it out too early is never wrong.

mod cells;
mod flat;
mod history;
mod initializers;
mod lifetimes;
mod read;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

pub use cells::{Shape, pieces};
pub use flat::Flat;
pub use history::{Blank, Footprint, History, Node, NodeId, Place, Route, Written};
use pebble_bits::Domain;
use pebble_ir::{Kind, Type, TypeTag};
pub use read::Overlap;

use crate::world::{Class, Reach, Recipe};
use crate::{Lane, Value, World};

/// An unknown pointer may point into a constant, whose content is used if there are few and it is small.
const MAX_TABLES: usize = 2;
const MAX_TABLE_BYTES: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Local<W> {
    /// `None` once it has leaked.
    pub contents: Option<NodeId>,
    /// Others may free what has leaked: see [`Memory::frees`].
    pub is_alive: W,
    /// The private objects that it may hold pointers to.
    holds: BTreeSet<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Memory<W> {
    pub shared: NodeId,
    /// The history of what has been freed.
    pub frees: NodeId,
    pub locals: Rc<BTreeMap<u32, Local<W>>>,
    pub reach: Reach,
}

impl<W: Clone> Memory<W> {
    pub fn private(&self, id: u32) -> Option<NodeId> {
        self.locals.get(&id)?.contents
    }

    pub fn leaked(&self) -> impl Iterator<Item = u32> {
        self.locals.iter().filter(|(_, local)| local.contents.is_none()).map(|(id, _)| *id)
    }

    pub fn local_mut(&mut self, id: u32) -> &mut Local<W> {
        Rc::make_mut(&mut self.locals).get_mut(&id).expect("it has been made")
    }
}

impl<D: Domain> World<'_, D> {
    pub fn initial_memory(&mut self) -> Memory<D::Word> {
        let number = self.d.number(32, 0);
        let shared = self.history.add(Node::Unknown {
            previous: None,
            number: number.clone(),
            reach: Reach::None,
            only: None,
        });
        let frees = self.history.add(Node::MayFree { previous: None, number, is_certain: true });
        Memory { shared, frees, locals: Rc::default(), reach: Reach::None }
    }

    pub(crate) fn add_local(
        &mut self,
        memory: &mut Memory<D::Word>,
        id: u32,
        contents: NodeId,
        is_alive: bool,
    ) {
        match &mut self.flat {
            Some(flat) => {
                flat.reset(id, *self.history.get(contents) == Node::Blank(Blank::Zero), is_alive)
            }
            None => {
                let local = Local {
                    contents: Some(contents),
                    is_alive: self.d.bool(is_alive),
                    holds: BTreeSet::new(),
                };
                Rc::make_mut(&mut memory.locals).insert(id, local);
            }
        }
    }

    /// The private objects that `lanes` may point into.
    pub fn private_among(
        &mut self,
        memory: &Memory<D::Word>,
        lanes: &[Lane<D::Word>],
    ) -> BTreeSet<u32> {
        let mut found = BTreeSet::new();
        for provenance in lanes
            .iter()
            .filter_map(|lane| lane.provenance.as_ref())
            .filter(|_| !memory.locals.is_empty())
        {
            found.extend(
                self.candidates(&provenance.object)
                    .locals()
                    .filter(|id| memory.private(*id).is_some()),
            );
        }
        found
    }

    pub fn leak(&mut self, memory: &mut Memory<D::Word>, objects: impl IntoIterator<Item = u32>) {
        let mut pending: BTreeSet<u32> = objects.into_iter().collect();
        while let Some(id) = pending.pop_first() {
            let Some(contents) = memory.private(id) else { continue };
            let local = memory.local_mut(id);
            local.contents = None;
            pending.append(&mut local.holds);
            memory.shared = self.history.add(Node::Replace {
                previous: memory.shared,
                object: id,
                contents,
                is_leak: true,
            });
            if self.object(id).is_some_and(|object| object.class == Class::Heap) {
                memory.frees = self.history.add(Node::Free {
                    previous: memory.frees,
                    object: self.object_word(id),
                    is_freed: false,
                });
            }
            self.publish(id);
            memory.reach = if self.settings.is_exact {
                Reach::These(memory.leaked().collect())
            } else {
                Reach::Any
            };
        }
    }

    /// Lets out what a private object points to.
    pub fn leak_held(&mut self, memory: &mut Memory<D::Word>, holder: u32) {
        if memory.locals.get(&holder).is_some_and(|local| !local.holds.is_empty()) {
            let held = std::mem::take(&mut memory.local_mut(holder).holds);
            self.leak(memory, held);
        }
    }

    /// `then` where `condition` holds, and otherwise `other`. Both have leaked the same.
    pub fn choose_memory(
        &mut self,
        condition: &D::Word,
        then: &Memory<D::Word>,
        mut other: Memory<D::Word>,
    ) -> Memory<D::Word> {
        other.shared = self.choose_node(condition, then.shared, other.shared);
        other.frees = self.choose_node(condition, then.frees, other.frees);
        if Rc::ptr_eq(&then.locals, &other.locals) {
            return other;
        }
        for (id, local) in then.locals.iter() {
            let merged = match other.locals.get(id) {
                Some(own) if own == local => continue,
                Some(own) => Local {
                    contents: local
                        .contents
                        .zip(own.contents)
                        .map(|(then, other)| self.choose_node(condition, then, other)),
                    is_alive: self.d.choose(condition, &local.is_alive, &own.is_alive),
                    holds: &local.holds | &own.holds,
                },
                None => local.clone(),
            };
            Rc::make_mut(&mut other.locals).insert(*id, merged);
        }
        if then.reach != other.reach {
            other.reach = if self.settings.is_exact {
                Reach::These(other.leaked().collect())
            } else {
                Reach::Any
            };
        }
        other
    }

    /// The histories that an access to `object` may concern.
    pub fn route(&mut self, memory: &Memory<D::Word>, object: &D::Word) -> Route {
        let candidates = self.candidates(object);
        let mut route = Route {
            shared: candidates.has_unknown().then_some(memory.shared),
            own: Default::default(),
        };
        for &id in candidates.known.iter().filter(|id| **id != 0) {
            match (memory.private(id), self.object(id).map(|object| &object.class)) {
                (Some(contents), _) => route.own.push((id, contents)),
                (_, Some(Class::Global { is_constant: true, .. })) => {
                    route.own.push((id, self.history.add(Node::Initializer(id))))
                }
                _ => route.shared = Some(memory.shared),
            }
        }
        if self.settings.is_exact && candidates.has_unknown() && self.tables().len() <= MAX_TABLES {
            for id in self.tables().to_vec().into_iter().filter(|id| !candidates.known.contains(id))
            {
                if self
                    .object(id)
                    .and_then(|object| self.d.known(&object.extent.as_ref()?[1]))
                    .is_some_and(|size| size.low_word() <= MAX_TABLE_BYTES)
                {
                    route.own.push((id, self.history.add(Node::Initializer(id))));
                }
            }
        }
        route
    }

    pub fn load(
        &mut self,
        memory: &Memory<D::Word>,
        place: &Place<D::Word>,
        ty: &Type,
        tag: Option<&Arc<TypeTag>>,
    ) -> Value<D::Word> {
        if let Type::Aggregate(_) = ty {
            let field = |(offset, _, ty): (u64, usize, &Type)| {
                self.load(memory, &place.plus(self.d, offset), ty, tag)
            };
            let fields: Vec<_> = pieces(ty).into_iter().map(field).collect();
            return self.join(&fields);
        }
        if self.flat.is_some() {
            return self.read_flat(place, ty).into();
        }
        let route = self.route(memory, &place.object);
        self.read_along(&route, place, &Shape::Typed(ty.clone()), tag)
    }

    pub(crate) fn store(
        &mut self,
        memory: &mut Memory<D::Word>,
        place: &Place<D::Word>,
        ty: &Type,
        value: Value<D::Word>,
        tag: Option<&Arc<TypeTag>>,
    ) {
        let Type::Aggregate(aggregate) = ty else {
            let pointed_to = self.private_among(memory, &value);
            return self.write(memory, place, Written::Value(ty.clone(), value), pointed_to, tag);
        };
        let fields = pieces(ty);
        if fields.iter().map(|(.., ty)| ty.bytes()).sum::<u64>() < aggregate.bytes {
            let padding =
                Written::Fill { byte: None, bytes: self.d.number(64, aggregate.bytes as i64) };
            self.write(memory, place, padding, BTreeSet::new(), tag);
        }
        for (offset, first, field) in fields {
            let part = self.derive(
                Recipe::Compute(Kind::Extract(first), [field.clone(), ty.clone()]),
                std::slice::from_ref(&value),
            );
            self.store(memory, &place.plus(self.d, offset), field, part, tag);
        }
    }

    pub(crate) fn copy(
        &mut self,
        memory: &mut Memory<D::Word>,
        to: &Place<D::Word>,
        from: Place<D::Word>,
        bytes: D::Word,
    ) {
        let route = self.route(memory, &from.object);
        let held = route
            .own
            .iter()
            .filter_map(|(id, _)| memory.locals.get(id))
            .flat_map(|local| local.holds.iter().copied())
            .collect();
        self.write(memory, to, Written::Copy { route, from, bytes }, held, None);
    }

    /// `pointed_to` are the private objects that what is written may point into.
    pub(crate) fn write(
        &mut self,
        memory: &mut Memory<D::Word>,
        place: &Place<D::Word>,
        what: Written<D::Word>,
        pointed_to: BTreeSet<u32>,
        tag: Option<&Arc<TypeTag>>,
    ) {
        if self.flat.is_some() {
            return self.write_flat(place, &what);
        }
        // A read that is given up could not tell which private object it yields.
        if !pointed_to.is_empty()
            && (!self.settings.is_exact || self.route(memory, &place.object).shared.is_some())
        {
            self.leak(memory, pointed_to.iter().copied());
        }
        let (d, route) = (self.d, self.route(memory, &place.object));
        let written = |world: &mut Self, previous: NodeId, place: Place<D::Word>| {
            world.history.add(Node::Write {
                previous,
                place,
                what: what.clone(),
                tag: tag.cloned(),
            })
        };
        let mut is_private = d.bool(false);
        for &(id, previous) in
            route.own.iter().filter(|(id, _)| memory.locals.contains_key(id)).collect::<Vec<_>>()
        {
            let (object, pointed_to) = (
                self.object_word(id),
                pointed_to.iter().filter(|id| memory.private(**id).is_some()).collect::<Vec<_>>(),
            );
            let is_it = d.eq(&place.object, &object);
            let after = written(self, previous, Place { object, address: place.address.clone() });
            let contents = Some(self.choose_node(&is_it, after, previous));
            let local = memory.local_mut(id);
            local.contents = contents;
            local.holds.extend(pointed_to);
            is_private = d.or(&is_private, &is_it);
        }
        if let Some(previous) = route.shared {
            let after = written(self, previous, place.clone());
            memory.shared = self.choose_node(&is_private, previous, after);
        }
    }
}
