//! What a function may learn from the addresses of objects.

use pebble_bits::Domain;
use pebble_ir::Type;

use super::{Cause, Machine};
use crate::Lane;
use crate::world::Class;

/// Each address that is taken is told apart from this many before it.
const MAX_EXPOSED: usize = 8;

impl<D: Domain> Machine<'_, '_, D> {
    /// Objects that are alive at the same time do not overlap.
    fn set_apart(&mut self, pointers: [&Lane<D::Word>; 2], ty: &Type) {
        let (d, Some(space), objects) =
            (self.d, ty.space(), pointers.map(|pointer| &pointer.based().object))
        else {
            return;
        };
        let is_same = d.eq(objects[0], objects[1]);
        if d.is(&is_same, true) || objects.iter().any(|object| d.is(&d.is_zero(object), true)) {
            return;
        }
        let is_dead = d.any(objects.map(|object| self.world.is_dead(&self.state.memory, object)));
        self.check_reuse(objects, &is_dead);
        let may_overlap = objects.map(|object| self.world.may_share_address(object));
        let [[start, end], [other_start, other_end]] =
            objects.map(|object| self.world.extent(object, space));
        let is_apart = [
            d.ule(&end, &other_start),
            d.ule(&other_end, &start),
            d.eq(&start, &end),
            d.eq(&other_start, &other_end),
        ];
        self.world.state(
            d.any(
                [d.not(&self.reached()), is_same, is_dead]
                    .into_iter()
                    .chain(may_overlap)
                    .chain(is_apart),
            ),
        );
    }

    pub(super) fn compare_addresses(
        &mut self,
        pointers: [&Lane<D::Word>; 2],
        is_equality: bool,
        ty: &Type,
    ) {
        let (d, Some(space), objects) =
            (self.d, ty.space(), pointers.map(|pointer| &pointer.based().object))
        else {
            return;
        };
        self.set_apart(pointers, ty);
        if !self.world.settings.is_exact {
            return;
        }
        // The source could have put its own object elsewhere.
        let has_local = d.any(
            objects.map(|object| self.world.is_local(object, |class| *class != Class::Argument)),
        );
        let mut is_loose = |pointer: &Lane<D::Word>| {
            let object = &pointer.based().object;
            let is_outside =
                self.world.is_outside(object, &pointer.bits, &d.like(&pointer.bits, 1), space);
            d.and(
                &d.is_nonzero(&pointer.bits),
                &d.or(&is_outside, &self.world.is_dead(&self.state.memory, object)),
            )
        };
        if !d.is(&has_local, false) {
            let is_open =
                if is_equality { d.any(pointers.map(&mut is_loose)) } else { d.bool(true) };
            self.doubt_if(
                &d.all([has_local, d.ne(objects[0], objects[1]), is_open]),
                local_address,
            );
        }
    }

    pub(super) fn take_address(&mut self, pointer: &Lane<D::Word>, exposes: bool, ty: &Type) {
        let is_local =
            self.world.is_local(&pointer.based().object, |class| *class != Class::Argument);
        self.doubt_if(&is_local, local_address);
        self.let_out(std::slice::from_ref(pointer), None);
        if exposes {
            self.leak(std::slice::from_ref(pointer));
        }
        if self.world.settings.is_exact
            && self.frame.exposed.len() < MAX_EXPOSED
            && !self.frame.exposed.contains(pointer)
        {
            let same_width = self
                .frame
                .exposed
                .clone()
                .into_iter()
                .filter(|other| self.d.width(&other.bits) == self.d.width(&pointer.bits));
            same_width.for_each(|other| self.set_apart([pointer, &other], ty));
            self.frame.exposed.push(pointer.clone());
        }
    }
}

fn local_address() -> Cause {
    Cause::DependsOn("where an object of the function's own happens to lie".to_owned())
}
