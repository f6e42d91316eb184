//! How a function is entered and left.

use itertools::Itertools;
use pebble_bits::Domain;
use pebble_ir::{Constraints, Function, Instruction, Kind, Type};

use super::survey::{exception_type, has_unseen_objects};
use super::{Action, Frame, Machine, Sight, State};
use crate::memory::{Node, Place, Shape};
use crate::world::{Class, Reach, Recipe, Side, Subject};
use crate::{Lane, Provenance, Value, World};

/// What the function must not do through the parameter.
pub(super) fn restrictions(function: &Function, parameter: usize) -> Constraints {
    let Constraints { denied, hides_address, hides_provenance, .. } =
        function.parameters[parameter].constraints;
    let denied = denied | !function.promises.effects.arguments;
    Constraints { denied, hides_address, hides_provenance, ..Constraints::default() }
}

impl<'f, W> Frame<'f, W> {
    pub(super) fn new<D: Domain<Word = W>>(d: &D, function: &'f Function) -> Self {
        let (arguments, index, trip, pending, tags, stack, exposed, aftermaths, poppable, lasting) =
            Default::default();
        let values = function.instructions.iter().map(|_| Value::default()).collect();
        Self {
            function,
            arguments,
            values,
            index,
            trip,
            pending,
            unwinds: d.bool(false),
            exception: None,
            has_unseen_objects: false,
            tags,
            stack,
            exposed,
            aftermaths,
            poppable,
            lasting,
            borrowed: Vec::new(),
        }
    }
}

impl<'m, 'd, D: Domain> Machine<'m, 'd, D> {
    /// It has no arguments yet.
    pub fn new(world: &'m mut World<'d, D>, function: &'m Function, side: Side) -> Self {
        let (d, (behavior, twins, guard)) = (world.d, Default::default());
        let state =
            State { guard, running: guard, count: d.number(32, 0), memory: world.initial_memory() };
        Self {
            d,
            world,
            side,
            frame: Frame::new(d, function),
            state,
            behavior,
            twins,
            steps: 0,
            keeps_values: false,
        }
    }

    /// Passes all arguments on which the source of `pair` need not have undefined behavior.
    pub fn pass_unknowns(&mut self, pair: [&Function; 2]) {
        let d = self.d;
        let aftermath = |instruction: &Instruction| {
            if let Kind::Call(call) = &instruction.kind { call.aftermath } else { None }
        };
        self.frame.aftermaths =
            self.frame.function.instructions.iter().filter_map(aftermath).unique().collect();
        self.frame.has_unseen_objects = has_unseen_objects(pair[0]);
        self.frame.exception = pair.into_iter().find_map(exception_type).cloned();
        let frees = pair
            .iter()
            .flat_map(|function| &function.instructions)
            .any(|instruction| instruction.kind == Kind::Free);
        // An unknown pointer may point into any of them from the start.
        if self.world.settings.is_exact {
            pair.iter()
                .flat_map(|function| function.operands())
                .filter(|operand| operand.as_global().is_some())
                .for_each(|global| _ = self.read(global));
        }
        for (index, parameter) in pair[0].parameters.iter().enumerate() {
            let (constraints, ty) = (&parameter.constraints, &parameter.ty);
            let mut value = self.world.unknown(Subject::Argument(index), None, ty, &Reach::None);
            if constraints.demands_one_value() || constraints.byval.is_some() {
                value = self.proper(&value);
            }
            let own = ty.space().filter(|_| {
                ty.lanes().is_none() && (constraints.noalias || constraints.byval.is_some())
            });
            let object = own.map(|space| {
                let id = self.world.oracle.object_of_parameter(index);
                let size = constraints.byval.map(|bytes| d.number(space.bits.into(), bytes as i64));
                let class = if size.is_some() { Class::Stack } else { Class::Argument };
                self.world.place(
                    id,
                    parameter.name.as_str().into(),
                    class,
                    size,
                    constraints.align.unwrap_or(1),
                    space,
                );
                let contents = self.world.history.add(Node::Unknown {
                    previous: None,
                    number: d.number(32, 0),
                    reach: Reach::None,
                    only: None,
                });
                self.world.add_local(&mut self.state.memory, id, contents, true);
                if constraints.byval.is_some() {
                    value = self.world.pointer_to(id, space.bits.into()).into();
                } else {
                    let writable =
                        if constraints.is_writable.0 { constraints.dereferenceable } else { 0 };
                    self.frame.borrowed.push((id, value[0].bits.clone(), writable));
                }
                self.world.object_word(id)
            });
            let is_tagged = ty.space().is_some()
                && pair.iter().any(|function| restrictions(function, index).restricts_use());
            self.pass(value, object, is_tagged);
            // LLVM takes a `dereferenceable` parameter to outlast all calls.
            let bytes = constraints.dereferenceable.max(constraints.dereferenceable_or_null);
            self.frame.lasting.extend(
                self.frame.arguments[index]
                    .first()
                    .filter(|_| bytes > 0 && !frees)
                    .map(|pointer| (pointer.clone(), bytes)),
            );
        }
    }

    /// Passes the next argument.
    pub fn pass_given(&mut self, mut value: Value<D::Word>) {
        let (function, index) = (self.frame.function, self.frame.arguments.len());
        let parameter = &function.parameters[index];
        if let (Some(bytes), Type::Pointer(space)) = (parameter.constraints.byval, &parameter.ty) {
            self.frame.index = function.parameter_site(index);
            let size = self.d.number(space.bits.into(), bytes as i64);
            self.check_access(&value, &size, 1, pebble_ir::Touch::Read, *space, &self.d.bool(true));
            let copy = self.new_object(
                parameter.name.as_str(),
                Class::Stack,
                size,
                parameter.constraints.align.unwrap_or(1),
                *space,
            );
            let (copy, bytes) =
                (self.world.pointer_to(copy, space.bits.into()), self.d.number(64, bytes as i64));
            self.world.copy(&mut self.state.memory, &Place::of(&copy), Place::of(&value[0]), bytes);
            value = copy.into();
        }
        // A caller's tag means nothing here.
        value
            .lanes
            .iter_mut()
            .flat_map(|lane| &mut lane.provenance)
            .for_each(|own| own.tag = self.d.like(&own.tag, 0));
        self.pass(
            value,
            None,
            parameter.ty.space().is_some() && restrictions(function, index).restricts_use(),
        );
    }

    fn pass(&mut self, mut value: Value<D::Word>, object: Option<D::Word>, is_tagged: bool) {
        let (function, index) = (self.frame.function, self.frame.arguments.len());
        self.frame.index = function.parameter_site(index);
        let tag =
            self.d.number(Provenance::<()>::TAG_BITS, if is_tagged { index as i64 + 1 } else { 0 });
        if is_tagged || object.is_some() {
            value = self.world.derive(Recipe::Base { object, tag: tag.clone() }, &[value]);
        }
        self.frame.tags.extend(is_tagged.then_some((tag, index)));
        let parameter = &function.parameters[index];
        let value = self.constrain(value, &parameter.constraints, &parameter.ty);
        self.frame.arguments.push(value);
    }

    /// The one value that is left where all else is undefined behavior.
    pub fn proper(&self, value: &Value<D::Word>) -> Value<D::Word> {
        let mut lanes = value.lanes.clone();
        lanes.iter_mut().for_each(|lane| lane.scalar.poison = self.d.bool(false));
        lanes.into()
    }

    /// The value as its user sees it.
    #[inline]
    pub(super) fn constrain(
        &mut self,
        mut value: Value<D::Word>,
        constraints: &Constraints,
        ty: &Type,
    ) -> Value<D::Word> {
        let d = self.d;
        if constraints.may_poison() {
            let Constraints { ranges, excluded_classes, nonnull, align, .. } = constraints.clone();
            value = self.world.derive(
                Recipe::Constrain(Box::new(Constraints {
                    ranges,
                    excluded_classes,
                    nonnull,
                    align,
                    ..Constraints::default()
                })),
                &[value],
            );
        }
        if !constraints.demands_one_value() {
            return value;
        }
        self.demand(&value);
        for (bytes, may_be_null) in
            [(constraints.dereferenceable, false), (constraints.dereferenceable_or_null, true)]
        {
            let (Some(space), 1..) = (ty.space(), bytes) else { continue };
            for lane in value.iter() {
                let is_outside = self.world.is_outside(
                    &lane.based().object,
                    &lane.bits,
                    &d.number(64, bytes as i64),
                    space,
                );
                let is_freed = d.and_not(
                    &self.world.is_freed(&self.state.memory, &lane.based().object),
                    &self.is_lasting(lane, &d.number(64, bytes as i64)),
                );
                self.undefined_if(d.and_not(
                    &d.or(&is_outside, &is_freed),
                    &d.and(&d.bool(may_be_null), &d.is_zero(&lane.bits)),
                ));
            }
        }
        self.proper(&value)
    }

    /// What the caller gets.
    pub(super) fn returned(&mut self, value: Value<D::Word>) -> Value<D::Word> {
        let (d, function) = (self.d, self.frame.function);
        self.undefined_if(d.bool(function.promises.no_return));
        let value = self.constrain(value, &function.result_constraints, &function.result);
        if function.result_constraints.dereferenceable > 0 && self.world.flat.is_none() {
            let dies = d.any(value.iter().map(|lane| {
                self.world.is_local(&lane.based().object, |class| *class == Class::Stack)
            }));
            self.undefined_if(dies);
        }
        if let Some(index) = function
            .parameters
            .iter()
            .position(|parameter| parameter.constraints.returned && parameter.ty == function.result)
        {
            let differs = |(a, b): (&Lane<D::Word>, &Lane<D::Word>)| {
                d.and_not(&d.ne(&a.bits, &b.bits), &d.or(&a.poison, &b.poison))
            };
            self.undefined_if(
                d.any(value.iter().zip(self.frame.arguments[index].iter()).map(differs)),
            );
        }
        for (tag, _) in self
            .frame
            .tags
            .clone()
            .iter()
            .filter(|(_, index)| function.parameters[*index].constraints.hides_provenance)
        {
            let is_based = |lane: &Lane<D::Word>| {
                Some(d.all([
                    d.eq(&lane.provenance.as_ref()?.tag, tag),
                    d.is_nonzero(&lane.bits),
                    d.not(&lane.poison),
                ]))
            };
            self.undefined_if(d.any(value.iter().filter_map(is_based)));
        }
        // The tags end with the call.
        match self.frame.tags.is_empty() {
            true => value,
            false => self.world.derive(
                Recipe::Base { object: None, tag: d.number(Provenance::<()>::TAG_BITS, 0) },
                &[value],
            ),
        }
    }

    /// The memory that the caller finds, with a pointer to `also`.
    pub(super) fn sight_of_caller(&mut self, also: &[Lane<D::Word>]) -> Sight<D::Word> {
        let mut memory = self.state.memory.clone();
        let is_argument =
            |id: &u32| self.world.object(*id).is_some_and(|object| object.class == Class::Argument);
        let arguments = memory.locals.keys().copied().filter(is_argument).collect_vec();
        let shown =
            self.world.private_among(&memory, also).into_iter().chain(arguments).collect_vec();
        self.world.leak(&mut memory, shown);
        Sight { memory, only: None }
    }

    pub(super) fn finish(&mut self, value: Value<D::Word>) {
        let value = self.returned(value);
        let sight = self.sight_of_caller(&value);
        self.emit_if(&self.d.bool(true), Action::Return, vec![value], Some(sight));
    }

    /// That of the last call.
    pub(super) fn exception(&mut self, ty: &Type) -> Value<D::Word> {
        let at = [self.state.count.clone(), self.d.bool(false)];
        let reach =
            if self.world.settings.is_exact { self.state.memory.reach.clone() } else { Reach::Any };
        let value = self.world.unknown(Subject::Thrown, Some(at), ty, &reach);
        self.proper(&value)
    }

    /// Leaves the function by unwinding, where `condition` holds. `is_seen` if the caller finds only the
    /// shared memory that the last event showed. The exception is that of the last call, unless one is `resumed`.
    pub(super) fn unwind_if(
        &mut self,
        condition: &D::Word,
        is_seen: bool,
        resumed: Option<Value<D::Word>>,
    ) {
        if self.frame.function.promises.no_unwind {
            self.undefined_if(condition.clone());
        } else if !self.d.is(condition, false) {
            if let Some(resumed) = &resumed {
                self.let_out(resumed, None);
            }
            let sight = Some(self.sight_of_caller(resumed.as_deref().unwrap_or_default()));
            let exception =
                resumed.or_else(|| Some(self.exception(&self.frame.exception.clone()?)));
            let sight = sight.filter(|sight| {
                !is_seen || exception.is_some() || sight.memory.shared != self.state.memory.shared
            });
            self.emit_if(condition, Action::Unwind, Vec::from_iter(exception), sight);
        }
    }

    /// The cells of a `byval` argument.
    pub(super) fn copied(&mut self, pointer: &Value<D::Word>, bytes: u64) -> Value<D::Word> {
        let (memory, place) = (&mut self.state.memory, Place::of(&pointer[0]));
        self.world
            .private_among(memory, pointer)
            .into_iter()
            .for_each(|id| self.world.leak_held(memory, id));
        let route = self.world.route(memory, &place.object);
        self.world.read_along(&route, &place, &Shape::Cells(bytes), None)
    }
}
