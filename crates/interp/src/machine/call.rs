//! A call of a function that is not looked into. Instructions without a model are such calls too.
//!
//! One that may write is an event, and all that it does is a function of its number.

use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::Domain;
use pebble_ir::{Call, Callee, Captures, Constraints, Exit, Instruction, Touch, Touches};

use super::computations::Computation;
use super::{Action, Cause, Contract, Event, Machine, Sight};
use crate::memory::{Footprint, Node, NodeId};
use crate::world::{Class, Object, Side, Subject};
use crate::{Lane, Value};

/// A larger `byval` argument counts as a pointer that the callee reads through.
const MAX_COPIED_BYTES: u64 = 1024;

/// What a callee can get at through its arguments.
struct Passed<W> {
    objects: Vec<(W, Touches)>,
    /// Those that stay private.
    lent: Vec<(u32, Touches)>,
}

impl<D: Domain> Machine<'_, '_, D> {
    pub fn emit_if(
        &mut self,
        condition: &D::Word,
        action: Action,
        inputs: Vec<Value<D::Word>>,
        sight: Option<Sight<D::Word>>,
    ) {
        let number = self.d.add(&self.state.count, &self.d.number(32, 1));
        self.behavior.events.extend(self.moment_if(condition).map(|at| Event {
            at,
            number,
            action,
            inputs,
            sight,
        }));
    }

    pub(super) fn count_event(
        &mut self,
        action: Action,
        inputs: Vec<Value<D::Word>>,
        sight: Option<Sight<D::Word>>,
    ) -> D::Word {
        self.emit_if(&self.d.bool(true), action, inputs, sight);
        self.state.count = self.d.add(&self.state.count, &self.d.number(32, 1));
        self.state.count.clone()
    }

    pub(super) fn stop_if(&mut self, stops: &D::Word) {
        if self.frame.function.promises.will_return {
            self.undefined_if(stops.clone());
        }
        self.state.running = self.world.guarded(self.state.running, self.d.not(stops));
    }

    pub(super) fn call(
        &mut self,
        instruction: &Instruction,
        call: &Call,
        mut inputs: Vec<Value<D::Word>>,
    ) -> Value<D::Word> {
        let (d, function, effects, plain) =
            (self.d, self.frame.function, call.promises.effects, Constraints::default());
        let mut promised = (0..inputs.len())
            .map(|index| instruction.operand_constraints.get(index).unwrap_or(&plain).clone())
            .collect_vec();
        let mut known_callee = None;
        if call.callee.is_operand() {
            let (callee, last) = (inputs[inputs.len() - 1].clone(), promised.len() - 1);
            self.demand(&callee);
            self.undefined_if(
                d.and_not(&d.is_zero(&callee[0].bits), &d.bool(function.is_null_valid)),
            );
            // Code is found by its address alone.
            inputs[last] = crate::Scalar::defined(d, callee[0].bits.clone()).into();
            known_callee = instruction.operands[last]
                .as_global()
                .and(d.known(&callee[0].based().object))
                .map(|id| id.low_word() as u32);
            if known_callee.is_none() && self.world.settings.is_exact {
                let is_named =
                    d.any(self.world.objects().map(|(id, _)| id).sorted().map(|id| {
                        d.eq(&callee[0].bits, &self.world.start_of(id, &callee[0].bits))
                    }));
                self.doubt_if(&is_named, || {
                    Cause::DependsOn("the function that an indirect call reaches".to_owned())
                });
            }
            promised[last] = Constraints {
                denied: Touches::all(),
                hides_provenance: true,
                hides_address: true,
                ..plain.clone()
            };
        }
        let cause = || {
            if !call.callee.is_operand() {
                Cause::NoModel(call.name.clone())
            } else {
                Cause::DependsOn(format!("what {} really does", call.name))
            }
        };
        let is_free = match call.callee {
            Callee::Defined => self.world.settings.ignores_bodies,
            // Passes know of some that they write less than their attributes say.
            Callee::Library => {
                self.world.settings.ignores_bodies && self.world.settings.has_idle_callees
            }
            other => matches!(other, Callee::Unknown | Callee::Signal),
        };
        self.doubt_if(&d.bool(!is_free), cause);
        let is_scoped = instruction.scopes.says_something();
        self.doubt_if(
            &d.bool(
                is_scoped && !effects.any().is_empty() && !self.world.settings.has_idle_callees,
            ),
            || Cause::NoModel("the scopes of a call".to_owned()),
        );
        let pointers = inputs.clone();
        let declared =
            instruction.scopes.declared.iter().flat_map(|scope| [scope.domain, scope.number]);
        inputs.extend(
            declared.map(|number| crate::Scalar::defined(d, d.number(32, number.into())).into()),
        );
        for (index, constraints) in promised.iter_mut().enumerate() {
            if let (Some(bytes), Some(space)) =
                (constraints.byval, function.type_of(&instruction.operands[index]).space())
            {
                self.check_access(
                    &inputs[index],
                    &d.number(64, bytes as i64),
                    1,
                    Touch::Read,
                    space,
                    &d.bool(true),
                );
                self.check_block_read(&inputs[index][0], &d.bool(true));
                *constraints = Constraints {
                    denied: Touch::Write.into(),
                    hides_provenance: true,
                    hides_address: true,
                    ..plain.clone()
                };
                match bytes <= MAX_COPIED_BYTES {
                    true => {
                        (inputs[index], constraints.denied) =
                            (self.copied(&inputs[index], bytes), Touches::all())
                    }
                    false => self.doubt_if(&d.bool(true), || {
                        Cause::NoModel(format!(
                            "a `byval` argument of over {MAX_COPIED_BYTES} bytes"
                        ))
                    }),
                }
            } else {
                constraints.denied |= !effects.arguments;
            }
        }
        let may_free = !call.promises.no_free && effects.any().contains(Touch::Write);
        // An exception goes by the number of its event.
        let writes = effects.any().contains(Touch::Write)
            || (self.frame.exception.is_some() && !call.promises.no_unwind);
        let passed = self.pass_pointers(&pointers, &promised, may_free);
        let sight = self.sight_of_callee(&passed, !effects.other.is_empty());
        // Its sight has what it may write too, since it may leave that as it was.
        let is_blind = |touches: Touches| touches == Touch::Write;
        let misses_some = is_blind(effects.other)
            || passed.lent.iter().any(|(_, touches)| is_blind(*touches))
            || (effects.other.is_empty()
                && passed.objects.iter().any(|(_, touches)| is_blind(*touches)));
        self.doubt_captures(&pointers, &promised, call);
        for id in sight
            .iter()
            .filter(|_| !self.frame.poppable.is_empty())
            .flat_map(|sight| sight.memory.leaked())
            .collect_vec()
        {
            self.check_aftermath(&self.world.object_word(id), Touch::Read, &d.bool(true));
        }
        let is_stack = |id: u32| self.world.is_stack(id);
        let spares_stack = call.is_tail
            && sight.as_ref().is_some_and(|sight| {
                self.world.settings.forgets_objects || sight.memory.leaked().any(is_stack)
            });
        self.doubt_if(&d.bool(spares_stack && self.side == Side::Source), || {
            Cause::NoModel("`tail` on a call that could reach the stack".to_owned())
        });
        let values = promised.iter().chain([&instruction.constraints]).collect_vec();
        let contract = Arc::new(Contract::new(
            call.signature.clone(),
            known_callee,
            effects,
            &values,
            [!may_free, spares_stack, call.promises.must_progress && !call.promises.will_return],
        ));

        let number = if writes {
            let number = self.count_event(Action::Call(contract), inputs, sight);
            let is_blind =
                misses_some || is_scoped || promised.iter().any(|own| own.overwritten.0 > 0);
            self.behavior.blind.extend(is_blind.then_some(self.site()));
            if self.world.settings.has_idle_callees && !misses_some {
                self.overwrite(&pointers, &promised, &number);
            } else {
                self.write_anything(&passed, call, may_free, &number);
            }
            number
        } else {
            inputs.extend(
                (!effects.inaccessible.is_empty())
                    .then(|| crate::Scalar::defined(d, self.state.count.clone()).into()),
            );
            let memory = sight.map(|sight| [sight.memory.shared, sight.memory.frees]);
            let may_choose =
                call.callee.is_operand() && inputs.iter().any(|input| input.origin.is_some());
            let mut number =
                self.computation_number(Computation { contract, inputs, memory }, call);
            if may_choose && self.is_one_too_many(&number) {
                number = self.own_number();
                self.doubt_if(&d.bool(true), || {
                    Cause::DependsOn(format!("whether {} gives the same result twice", call.name))
                });
            }
            let traps = if call.is_speculatable {
                d.bool(false)
            } else {
                self.world.ask(Subject::Traps, &number)
            };
            self.undefined_if(traps);
            number
        };
        let as_place = Lane::pointer(d, d.extend(&number, 64, false), crate::Provenance::of(d, 0));
        self.touch_for_scopes(instruction, &as_place);
        pointers
            .iter()
            .zip(&promised)
            .for_each(|(pointer, promised)| self.let_out(pointer, Some((promised, &number))));
        self.check_callee(effects, may_free, &passed.objects, &number);
        self.come_back(call, writes, &number);

        let returned =
            promised.iter().zip(&instruction.operands).position(|(promised, operand)| {
                promised.returned && *function.type_of(operand) == instruction.ty
            });
        let (subject, reach) = (
            if writes { Subject::Result } else { Subject::Computed },
            self.state.memory.reach.clone(),
        );
        let result = returned.map_or_else(
            || self.world.unknown(subject, Some([number, d.bool(false)]), &instruction.ty, &reach),
            |index| pointers[index].clone(),
        );
        let fresh = result
            .iter()
            .filter(|_| instruction.constraints.noalias)
            .filter_map(|lane| lane.provenance.as_ref());
        let fresh = fresh.map(|own| (self.moment(), own.object.clone())).collect_vec();
        self.behavior.fresh.extend(fresh);
        result
    }

    /// Only for its own objects does a function gain from knowing what kind of copy a callee keeps.
    fn doubt_captures(&mut self, inputs: &[Value<D::Word>], promised: &[Constraints], call: &Call) {
        let limited = inputs.iter().zip(promised).filter(|(_, promised)| {
            promised.captures != Captures::default()
                && !promised.hides_provenance
                && self.world.settings.is_exact
        });
        for provenance in limited
            .flat_map(|(input, _)| input.iter())
            .filter_map(|lane| lane.provenance.clone())
            .collect_vec()
        {
            let is_own = self.world.is_local(&provenance.object, |_| true);
            self.doubt_if(&is_own, || {
                Cause::DependsOn(format!("what {} does with a copy of a pointer", call.name))
            });
        }
    }

    fn pass_pointers(
        &mut self,
        inputs: &[Value<D::Word>],
        promised: &[Constraints],
        may_free: bool,
    ) -> Passed<D::Word> {
        let (mut passed, memory) =
            (Passed { objects: Vec::new(), lent: Vec::new() }, &mut self.state.memory);
        for (input, promised) in inputs.iter().zip(promised) {
            let touches = !promised.denied;
            passed.objects.extend(
                input
                    .iter()
                    .filter_map(|lane| Some((lane.provenance.as_ref()?.object.clone(), touches)))
                    .filter(|_| !touches.is_empty()),
            );
            for id in self.world.private_among(memory, input) {
                let may_be_freed = may_free
                    && touches.contains(Touch::Write)
                    && self.world.object(id).is_some_and(|object| object.class != Class::Stack);
                if !promised.hides_provenance || may_be_freed {
                    self.world.leak(memory, [id]);
                } else if !touches.is_empty() {
                    self.world.leak_held(memory, id);
                    passed.lent.push((id, touches));
                }
            }
        }
        passed
    }

    fn sight_of_callee(
        &mut self,
        passed: &Passed<D::Word>,
        sees_all: bool,
    ) -> Option<Sight<D::Word>> {
        let mut memory = self.state.memory.clone();
        let only = (!sees_all)
            .then(|| passed.objects.iter().map(|(object, _)| object.clone()).collect_vec());
        if let Some(objects) = &only {
            objects.first()?;
            if objects.iter().all(|object| self.world.route(&memory, object).shared.is_none()) {
                let initial = self.world.initial_memory();
                (memory.shared, memory.frees) = (initial.shared, initial.frees);
            }
            memory.shared = self.world.last_change(memory.shared, objects);
        }
        self.world.leak(&mut memory, passed.lent.iter().map(|(id, _)| *id));
        Some(Sight { memory, only })
    }

    /// All that an idle callee writes.
    fn overwrite(
        &mut self,
        pointers: &[Value<D::Word>],
        promised: &[Constraints],
        number: &D::Word,
    ) {
        for (pointer, promised) in
            pointers.iter().zip(promised).filter(|(_, own)| own.overwritten.0 > 0)
        {
            let Some((lane, own)) =
                pointer.first().and_then(|lane| Some((lane, lane.provenance.as_ref()?)))
            else {
                continue;
            };
            let range = Some((lane.bits.clone(), promised.overwritten.0))
                .filter(|(_, bytes)| *bytes < u64::MAX);
            let only: std::rc::Rc<[_]> =
                [Footprint { object: Some(own.object.clone()), range, tag: None }].into();
            let memory = &mut self.state.memory;
            let (route, reach) = (self.world.route(memory, &own.object), memory.reach.clone());
            let mut after = |previous: NodeId| {
                let (number, reach, only) = (number.clone(), reach.clone(), Some(only.clone()));
                self.world.history.add(Node::Unknown {
                    previous: Some(previous),
                    number,
                    reach,
                    only,
                })
            };
            memory.shared = route.shared.map_or(memory.shared, &mut after);
            for (id, previous) in
                route.own.into_iter().filter(|(id, _)| *id >= Object::<()>::FIRST_LOCAL)
            {
                memory.local_mut(id).contents = Some(after(previous));
            }
        }
    }

    fn write_anything(
        &mut self,
        passed: &Passed<D::Word>,
        call: &Call,
        may_free: bool,
        number: &D::Word,
    ) {
        let (memory, writes_all) =
            (&mut self.state.memory, call.promises.effects.other.contains(Touch::Write));
        let reach = memory.reach.clone();
        let after = |previous: NodeId, only| Node::Unknown {
            previous: Some(previous),
            number: number.clone(),
            reach: reach.clone(),
            only,
        };
        for (id, _) in passed
            .lent
            .iter()
            .filter(|(_, touches)| touches.contains(Touch::Write))
            .unique_by(|(id, _)| id)
        {
            if let Some(previous) = memory.private(*id) {
                memory.local_mut(*id).contents =
                    Some(self.world.history.add(after(previous, None)));
            }
        }
        let is_written = |(object, touches): &&(D::Word, Touches)| {
            touches.contains(Touch::Write) && self.world.route(memory, object).shared.is_some()
        };
        let only: Vec<_> = passed
            .objects
            .iter()
            .filter(is_written)
            .map(|(object, _)| Footprint { object: Some(object.clone()), range: None, tag: None })
            .collect();
        if writes_all || !only.is_empty() {
            let typed = call
                .tag
                .clone()
                .map(|tag| [Footprint { object: None, range: None, tag: Some(tag) }].into());
            let only = if writes_all {
                typed.filter(|_| !self.world.settings.is_exact)
            } else {
                Some(only.into())
            };
            memory.shared = self.world.history.add(after(memory.shared, only));
        }
        if may_free {
            // LLVM takes a free for a write, though the LangRef does not say so.
            memory.frees = self.world.history.add(Node::MayFree {
                previous: Some(memory.frees),
                number: number.clone(),
                is_certain: writes_all,
            });
        }
    }

    /// The callee may unwind, or never return.
    fn come_back(&mut self, call: &Call, is_event: bool, number: &D::Word) {
        let (d, function, promises) = (self.d, self.frame.function, call.promises);
        let will_return = promises.will_return || (promises.must_progress && !is_event);
        let may = |world: &mut crate::World<'_, D>, subject: Subject, is_excluded: bool| {
            // What is said of a callee is a promise, but of an instruction a fact.
            if is_excluded && (!call.callee.is_operand() || call.is_speculatable) {
                d.bool(false)
            } else {
                world.ask(subject, number)
            }
        };
        let stops = may(self.world, Subject::Stops, will_return);
        let unwinds = d.and_not(&may(self.world, Subject::Unwinds, promises.no_unwind), &stops);
        let broken = [
            (will_return, &stops),
            (promises.no_unwind, &unwinds),
            (promises.no_return, &d.not(&d.or(&stops, &unwinds))),
        ];
        broken.into_iter().for_each(|(is_promised, happens)| {
            self.undefined_if(d.and(&d.bool(is_promised), happens))
        });
        if !will_return {
            self.emit_if(&d.and_not(&stops, &d.bool(is_event)), Action::Stop, Vec::new(), None);
            self.stop_if(&stops);
        }
        let unwinds = d.and_not(&unwinds, &d.bool(promises.no_unwind));
        let block = &function.blocks[function.block_of(self.frame.index)];
        let passes = match block.exit {
            Exit::Invoke([_, handler]) if block.instructions.end == self.frame.index + 1 => {
                let mut instructions =
                    function.instructions[function.blocks[handler].instructions.clone()].iter();
                let picking = instructions
                    .find(|own| !own.is_phi())
                    .filter(|pad| !pad.takes_every_exception());
                picking.map_or(d.bool(false), |pad| {
                    self.world.ask(Subject::Passes(format!("{:?}", pad.operands).into()), number)
                })
            }
            _ => d.bool(true),
        };
        let leaves = d.and(&unwinds, &passes);
        self.unwind_if(&leaves, is_event && !promises.effects.other.is_empty(), None);
        self.state.running = self.world.guarded(self.state.running, d.not(&leaves));
        self.frame.unwinds = d.and_not(&unwinds, &passes);
    }
}
