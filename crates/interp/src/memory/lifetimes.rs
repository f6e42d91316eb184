//! When objects are alive.

use super::{Blank, Memory, Node, NodeId, Place, Shape};
use crate::World;
use crate::world::Class;
use crate::world::Subject;
use pebble_bits::{Domain, deeply};
use pebble_ir::Type;
use std::collections::BTreeSet;

impl<D: Domain> World<'_, D> {
    /// Starts or ends the lifetime of a stack object.
    pub(crate) fn set_alive(&mut self, memory: &mut Memory<D::Word>, id: u32, is_alive: bool) {
        if let Some(flat) = &mut self.flat {
            return flat.reset(id, false, is_alive);
        }
        // Where it is never reached, the target may have been given the source's pointer.
        if !memory.locals.contains_key(&id) {
            return;
        }
        let contents =
            self.history.add(Node::Blank(if is_alive { Blank::Undef } else { Blank::Poison }));
        let local = memory.local_mut(id);
        local.is_alive = self.d.bool(is_alive);
        match &mut local.contents {
            Some(own) => (*own, local.holds) = (contents, BTreeSet::new()),
            None => {
                memory.shared = self.history.add(Node::Replace {
                    previous: memory.shared,
                    object: id,
                    contents,
                    is_leak: false,
                })
            }
        }
    }

    pub(crate) fn free(&mut self, memory: &mut Memory<D::Word>, object: &D::Word, when: &D::Word) {
        let (d, route) = (self.d, self.route(memory, object));
        if self.flat.is_some() {
            return d
                .known(object)
                .filter(|_| d.is(when, true))
                .into_iter()
                .for_each(|id| self.release(id.low_word() as u32));
        }
        for (id, _) in route
            .own
            .iter()
            .filter(|(id, _)| memory.locals.contains_key(id))
            .copied()
            .collect::<Vec<_>>()
        {
            let is_it = d.and(when, &d.eq(object, &self.object_word(id)));
            let local = memory.local_mut(id);
            local.is_alive = d.and_not(&local.is_alive, &is_it);
        }
        if route.shared.is_some() {
            let after = self.history.add(Node::Free {
                previous: memory.frees,
                object: object.clone(),
                is_freed: true,
            });
            memory.frees = self.choose_node(when, after, memory.frees);
        }
    }

    /// Whether the object is one of the function's own, of `class`, and has not begun or has ended its life.
    fn is_dead_local(
        &mut self,
        memory: &Memory<D::Word>,
        object: &D::Word,
        class: &Class,
    ) -> D::Word {
        let (d, candidates) = (self.d, self.candidates(object));
        let mut ids: BTreeSet<u32> = candidates.locals().collect();
        ids.extend(memory.leaked().take_while(|_| candidates.has_any));
        let is_dead = |id: u32| {
            let is_alive = match &self.flat {
                Some(flat) => d.bool(flat.is_alive(id)),
                None => memory.locals.get(&id)?.is_alive.clone(),
            };
            // What a run has forgotten is as good as freed.
            let is_stack = self.is_stack(id);
            let is_of_class = is_stack == (*class == Class::Stack);
            (is_of_class && !d.is(&is_alive, true))
                .then(|| d.and_not(&d.eq(object, &self.object_word(id)), &is_alive))
        };
        d.any(ids.into_iter().filter_map(is_dead))
    }

    pub fn is_freed(&mut self, memory: &Memory<D::Word>, object: &D::Word) -> D::Word {
        let (d, here) = (self.d, self.is_dead_local(memory, object, &Class::Heap));
        if self.flat.is_some() {
            return here;
        }
        let candidates = self.candidates(object);
        let is_own = |world: &Self, id: u32| {
            memory.private(id).is_some()
                && world.object(id).is_some_and(|object| object.class == Class::Heap)
        };
        let is_private = d.any(
            candidates
                .locals()
                .filter(|id| is_own(self, *id))
                .map(|id| d.eq(object, &self.object_word(id))),
        );
        let may_be = d.and_not(&self.is_on_heap(object), &is_private);
        if d.is(&may_be, false) {
            here
        } else {
            d.or(&here, &d.and(&may_be, &self.freed_in(memory.frees, object)))
        }
    }

    pub fn is_dead(&mut self, memory: &Memory<D::Word>, object: &D::Word) -> D::Word {
        self.d
            .or(&self.is_freed(memory, object), &self.is_dead_local(memory, object, &Class::Stack))
    }

    /// For an object on the heap.
    pub fn freed_in(&mut self, node: NodeId, object: &D::Word) -> D::Word {
        let (d, key) = (self.d, (node, object.clone()));
        if let Some(known) = self.history.freed.get(&key) {
            return known.clone();
        }
        self.history.steps += 1;
        let is_exact = self.settings.is_exact && self.history.steps <= self.history.step_limit;
        let found = deeply(|| match &*self.history.get(node) {
            Node::Free { object: freed, is_freed, .. } if freed == object => d.bool(*is_freed),
            Node::Free { previous, object: freed, .. }
                if !self.candidates(freed).may_meet(&self.candidates(object)) =>
            {
                self.freed_in(*previous, object)
            }
            Node::Free { previous, object: freed, is_freed } if is_exact => d.choose(
                &d.eq(freed, object),
                &d.bool(*is_freed),
                &self.freed_in(*previous, object),
            ),
            Node::MayFree { previous, number, is_certain } if is_exact => {
                let now = self.oracle.function(d, Subject::Frees.bits(1), [number, object]);
                self.doubt(
                    d.and_not(
                        &now,
                        &d.bool(
                            *is_certain && !(self.settings.limits_callees && previous.is_some()),
                        ),
                    ),
                    "what the attributes let a callee free",
                );
                d.any(
                    previous
                        .map(|previous| self.freed_in(previous, object))
                        .into_iter()
                        .chain([now]),
                )
            }
            Node::Choose { condition, then, other } if is_exact => {
                d.choose(condition, &self.freed_in(*then, object), &self.freed_in(*other, object))
            }
            _ => {
                let place = Place { object: object.clone(), address: object.clone() };
                self.forget(node, &place, &Shape::Typed(Type::Int(1)))[0].bits.clone()
            }
        });
        self.history.freed.entry(key).or_insert(found).clone()
    }
}
