//! How objects come to be and cease to be.

use pebble_bits::{Binary, Bits, Domain};
use pebble_ir::{Aftermath, Allocation, Instruction, Kind, Space, Touch};

use super::{Cause, Machine};
use crate::memory::{Blank, Flat, Node};
use crate::world::{Class, Numbered, Object, Side, Site, Subject};
use crate::{Lane, Value};

impl<D: Domain> Machine<'_, '_, D> {
    /// It is alive, and holds `undef`.
    pub(super) fn new_object(
        &mut self,
        name: &str,
        class: Class,
        size: D::Word,
        align: u64,
        space: Space,
    ) -> u32 {
        let (own, twin) = (self.site(), self.twins.get(&self.frame.index).copied());
        let mut number = |site: Site| {
            Object::<()>::FIRST_LOCAL
                + match &mut self.world.flat {
                    Some(flat) => flat.next_number(),
                    None => self.world.oracle.number(Numbered::Local(site)),
                }
        };
        let (alone, shared) = (
            number(own),
            twin.map(|twin| number(Site { side: Side::Source, index: twin.source, ..own })),
        );
        // The source may well put its object where the target puts its own, if the two are alike.
        let has_size = |id: &u32| {
            self.world
                .object(*id)
                .is_none_or(|twin| twin.extent.as_ref().is_some_and(|[_, known]| *known == size))
        };
        let id = shared.filter(has_size).unwrap_or(alone);
        let is_resized = class == Class::Heap && shared.is_some_and(|shared| shared != id);
        self.doubt_if(&self.d.bool(is_resized), || {
            Cause::DependsOn("whether an allocation of another size fails".to_owned())
        });
        self.frame.stack.extend((class == Class::Stack && self.world.flat.is_some()).then_some(id));
        self.world.place(
            id,
            name.into(),
            class,
            Some(size),
            twin.map_or(align, |twin| twin.align.max(align)),
            space,
        );
        let contents = self.world.history.add(Node::Blank(Blank::Undef));
        self.world.add_local(&mut self.state.memory, id, contents, true);
        id
    }

    pub(super) fn allocate(
        &mut self,
        instruction: &Instruction,
        allocation: &Allocation,
        factors: &[Value<D::Word>],
    ) -> Value<D::Word> {
        let (d, space) = (self.d, instruction.ty.space().expect("it gives a pointer"));
        let bits = u32::from(space.bits);
        let (mut size, mut is_too_large) =
            (d.constant(Bits::new(bits, allocation.bytes)), d.bool(false));
        for factor in factors {
            self.demand(factor);
            let (given, factor) = (&factor[0].bits, d.resize(&factor[0].bits, bits, false));
            is_too_large = d.any([
                is_too_large,
                d.ne(&d.resize(&factor, d.width(given), false), given),
                d.binary(Binary::UMulOverflow, &size, &factor),
            ]);
            size = d.mul(&size, &factor);
        }
        is_too_large = d.or(&is_too_large, &d.is_negative(&size));
        let class = if allocation.is_on_heap { Class::Heap } else { Class::Stack };
        // C aligns it for each type that fits.
        let fitting = d
            .known(&size)
            .filter(|_| allocation.is_on_heap)
            .map_or(1, |size| 1 << size.low_word().clamp(1, 8).ilog2());
        let id = self.new_object(
            &instruction.name,
            class,
            size.clone(),
            allocation.align.max(fitting),
            space,
        );
        if allocation.is_zeroed || allocation.starts_dead {
            let contents = self.world.history.add(Node::Blank(if allocation.is_zeroed {
                Blank::Zero
            } else {
                Blank::Poison
            }));
            self.world.add_local(&mut self.state.memory, id, contents, !allocation.starts_dead);
        }
        let pointer = self.world.pointer_to(id, bits);
        if !allocation.is_on_heap {
            self.frame.poppable.extend(
                self.frame
                    .aftermaths
                    .contains(&Aftermath::Popped)
                    .then(|| (id, self.state.count.clone())),
            );
            self.undefined_if(is_too_large);
            return pointer.into();
        }
        self.check_hidden_effects();
        // To remove an allocation is to make it succeed.
        let is_removed = self.side == Side::Source && !self.twins.contains_key(&self.frame.index);
        let fails = match self.world.flat {
            Some(_) => {
                d.ult(&d.number(64, Flat::MAX_OBJECT_BYTES as i64), &d.extend(&size, 64, false))
            }
            None if is_removed => d.bool(false),
            None => self.world.oracle.variable(d, Subject::Fails(id).bits(1)),
        };
        Lane::choose(
            d,
            &d.or(&fails, &is_too_large),
            &Lane::blank(d, &instruction.ty, false),
            &pointer,
        )
        .into()
    }

    /// `free`, or a marker of a lifetime.
    pub(super) fn end_or_start(
        &mut self,
        instruction: &Instruction,
        pointer: &Value<D::Word>,
    ) -> Value<D::Word> {
        let (d, function, object) = (self.d, self.frame.function, &pointer[0].based().object);
        if instruction.kind != Kind::Free {
            self.touch_for_scopes(instruction, &pointer[0]);
            // The verifier lets only an `alloca` or poison be marked.
            let id = d
                .known(object)
                .map(|id| id.low_word() as u32)
                .filter(|id| self.world.is_stack(*id));
            id.into_iter().for_each(|id| {
                self.world.set_alive(
                    &mut self.state.memory,
                    id,
                    instruction.kind == Kind::LifetimeStart,
                )
            });
            return Value::default();
        }
        self.demand(pointer);
        self.check_hidden_effects();
        let (is_real, space) = (
            d.is_nonzero(&pointer[0].bits),
            function.type_of(&instruction.operands[0]).space().expect("it takes a pointer"),
        );
        let is_own = self.world.is_local(object, |class| *class == Class::Heap);
        let is_foreign = d.not(&d.or(&is_own, &self.may_be_unseen(object)));
        let [start, _] = self.world.extent(object, space);
        let faults = [
            d.not(&self.world.is_on_heap(object)),
            d.ne(&start, &pointer[0].bits),
            self.world.is_freed(&self.state.memory, object),
            self.is_forbidden(&pointer[0], Touch::Write),
            d.and(&d.bool(function.promises.no_free && self.world.flat.is_none()), &is_foreign),
        ];
        self.undefined_if(d.and(&is_real, &d.any(faults)));
        self.touch(
            &pointer[0],
            d.number(64, -1),
            Touch::Write,
            &Default::default(),
            None,
            &is_real,
        );
        self.world.free(&mut self.state.memory, object, &is_real);
        Value::default()
    }
}
