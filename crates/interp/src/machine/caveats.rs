//! Undefined behavior whose condition is not modelled. It is some unknown function of the circumstances, so a
//! target may risk it only as its source does, and the source cannot count on it.

use pebble_bits::Domain;
use pebble_ir::{Aftermath, Touch};

use super::{Cause, Machine};
use crate::Lane;
use crate::memory::Place;
use crate::world::{Class, Subject};

impl<D: Domain> Machine<'_, '_, D> {
    fn risk(&mut self, when: &D::Word, subject: Subject, circumstances: [&D::Word; 2], what: &str) {
        if !self.d.is(when, false) && self.world.flat.is_none() {
            let happens = self.world.oracle.function(self.d, subject.bits(1), circumstances);
            self.doubt_if(when, || Cause::NoModel(what.to_owned()));
            self.undefined_if(self.d.and(when, &happens));
        }
    }

    /// What a function may only write, it may still read back. Before that it reads poison.
    pub(super) fn reads_unwritten(&mut self, pointer: &Lane<D::Word>) -> D::Word {
        let (d, is_denied, place) =
            (self.d, self.is_forbidden(pointer, Touch::Read), Place::of(pointer));
        if d.is(&is_denied, false) || self.world.flat.is_some() {
            return d.bool(false);
        }
        let route = self.world.route(&self.state.memory, &place.object);
        let histories = route.own.iter().map(|(_, node)| *node).chain(route.shared);
        let last = histories
            .map(|node| self.world.last_change(node, std::slice::from_ref(&place.object)))
            .max();
        let Some(last) =
            last.filter(|last| !self.world.history.get(*last).predecessors().is_empty())
        else {
            return is_denied;
        };
        self.doubt_if(&is_denied, || {
            Cause::DependsOn("whether write-only memory is written before it is read".to_owned())
        });
        d.and(
            &is_denied,
            &self.world.oracle.function(
                d,
                Subject::IsUnwritten(last).bits(1),
                [&place.object, &place.address],
            ),
        )
    }

    /// The same, for a read that is no load.
    pub(super) fn check_block_read(&mut self, pointer: &Lane<D::Word>, when: &D::Word) {
        let (is_denied, count) =
            (self.d.and(when, &self.is_forbidden(pointer, Touch::Read)), self.state.count.clone());
        self.risk(
            &is_denied,
            Subject::IsUnwritten(self.state.memory.shared),
            [&count, &pointer.bits],
            "a copy from write-only memory",
        );
    }

    /// An intrinsic may have ended the object, or made it constant. Each such call is an event.
    pub(super) fn check_aftermath(&mut self, object: &D::Word, touch: Touch, when: &D::Word) {
        let (d, count) = (self.d, self.state.count.clone());
        for (id, made_at) in self.frame.poppable.clone() {
            let is_it = d.all([
                when.clone(),
                d.eq(object, &self.world.object_word(id)),
                d.is_nonzero(&made_at),
                d.ne(&made_at, &count),
            ]);
            self.risk(
                &is_it,
                Subject::IsPopped(id),
                [&made_at, &count],
                "what `llvm.stackrestore` frees",
            );
        }
        if touch == Touch::Write && self.frame.aftermaths.contains(&Aftermath::Invariant) {
            self.risk(
                &d.and(when, &d.is_nonzero(&count)),
                Subject::IsInvariant,
                [object, &count],
                "what `llvm.invariant.start` protects",
            );
        }
    }

    /// A twin lies where the source's object does. That may be apart from another only because both are alive.
    pub(super) fn check_reuse(&mut self, objects: [&D::Word; 2], is_either_dead: &D::Word) {
        let (d, may_be_own) = (self.d, |machine: &mut Self, object| {
            let candidates = machine.world.candidates(object);
            candidates.has_any || candidates.locals().next().is_some()
        });
        if d.is(is_either_dead, false)
            || !objects.into_iter().any(|object| may_be_own(self, object))
        {
            return;
        }
        let is_own = d.any(
            objects.map(|object| self.world.is_local(object, |class| *class != Class::Argument)),
        );
        let (is_open, nothing) =
            (d.all([is_own, d.ne(objects[0], objects[1]), is_either_dead.clone()]), d.bool(false));
        self.risk(
            &is_open,
            Subject::IsReused,
            [&nothing, &nothing],
            "the address of an object outside its lifetime",
        );
    }
}
