//! A call of a function that is not looked into. Instructions without a model are such calls too.
//!
//! One that may write is an event, and all that it does is a function of its number. One that only reads
//! takes the number of an earlier one that has seen the same.

use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::Domain;
use pebble_ir::{Call, Callee, Constraints, Exit, Instruction, Touch, Touches};
use rustc_hash::FxHashMap;

use super::{Action, Cause, Contract, Event, Machine, Sight};
use crate::memory::{Footprint, Node, NodeId};
use crate::world::{Class, Guard, Numbered, Side, Subject};
use crate::{Lane, Value};

/// A larger `byval` argument counts as a pointer that the callee reads through.
const MAX_COPIED_BYTES: u64 = 1024;
/// The numbers of events are below this.
const FIRST_COMPUTATION: i64 = 0xfff0_0000;
/// A call that only reads is compared with this many earlier ones.
const MAX_COMPARED: usize = 64;

/// All that the result of a call that only reads depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Computation<W> {
    contract: Arc<Contract>,
    inputs: Vec<Value<W>>,
    /// What is shared, and what is freed.
    memory: Option<[NodeId; 2]>,
}

/// With the function that has made it, and its number.
type Earlier<W> = (Computation<W>, Side, W);

pub struct Computations<W> {
    numbers: FxHashMap<Computation<W>, W>,
    /// For each number: how often the source makes the call, and where the target has.
    uses: FxHashMap<W, (usize, Vec<Guard>)>,
    by_signature: FxHashMap<Arc<[String]>, Vec<Earlier<W>>>,
}

impl<W> Default for Computations<W> {
    fn default() -> Self {
        Self {
            numbers: FxHashMap::default(),
            uses: FxHashMap::default(),
            by_signature: FxHashMap::default(),
        }
    }
}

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
            if call.callee != Callee::Known {
                Cause::NoModel(call.name.clone())
            } else {
                Cause::DependsOn(format!("what {} really does", call.name))
            }
        };
        self.doubt_if(
            &d.bool(matches!(call.callee, Callee::Known | Callee::Opaque | Callee::Hint)),
            cause,
        );
        self.doubt_if(
            &d.bool(instruction.constraints.noalias && self.side == Side::Source),
            || Cause::NoModel("`noalias` on the result of a call".to_owned()),
        );
        let pointers = inputs.clone();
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
        let writes = effects.any().contains(Touch::Write);
        let may_free = !call.promises.no_free && writes;
        let passed = self.pass_pointers(&pointers, &promised, may_free);
        let sight = self.sight_of_callee(&passed, !effects.other.is_empty());
        // Its sight has what it may write too, since it may leave that as it was.
        let is_blind = |touches: Touches| touches == Touch::Write;
        let misses_some = is_blind(effects.other)
            || passed.lent.iter().any(|(_, touches)| is_blind(*touches))
            || (effects.other.is_empty()
                && passed.objects.iter().any(|(_, touches)| is_blind(*touches)));
        self.doubt_if(&d.bool(misses_some && self.world.flat.is_none()), || {
            Cause::DependsOn(format!("what {} overwrites without reading", call.name))
        });
        for id in sight
            .iter()
            .filter(|_| !self.frame.poppable.is_empty())
            .flat_map(|sight| sight.memory.leaked())
            .collect_vec()
        {
            self.check_aftermath(&self.world.object_word(id), Touch::Read, &d.bool(true));
        }
        let is_stack =
            |id: u32| self.world.object(id).is_some_and(|object| object.class == Class::Stack);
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
            self.write_anything(&passed, effects.other.contains(Touch::Write), may_free, &number);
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
        returned.map_or_else(
            || self.world.unknown(subject, Some([number, d.bool(false)]), &instruction.ty, &reach),
            |index| pointers[index].clone(),
        )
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

    fn write_anything(
        &mut self,
        passed: &Passed<D::Word>,
        writes_all: bool,
        may_free: bool,
        number: &D::Word,
    ) {
        let memory = &mut self.state.memory;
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
            memory.shared =
                self.world.history.add(after(memory.shared, (!writes_all).then(|| only.into())));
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
        self.frame.unwinds = d.and_not(&unwinds, &d.bool(promises.no_unwind));
        let block = &function.blocks[function.block_of(self.frame.index)];
        if !(matches!(block.exit, Exit::Invoke(_))
            && block.instructions.end == self.frame.index + 1)
        {
            let unwinds = self.frame.unwinds.clone();
            self.unwind_if(&unwinds, is_event && !promises.effects.other.is_empty());
            self.state.running = self.world.guarded(self.state.running, d.not(&unwinds));
            self.frame.unwinds = d.bool(false);
        }
    }

    fn own_number(&mut self) -> D::Word {
        self.d.number(
            32,
            FIRST_COMPUTATION + i64::from(self.world.oracle.number(Numbered::Call(self.site()))),
        )
    }

    /// A callee may freeze an argument that is `undef`, so the target must not repeat the call on any path.
    fn is_one_too_many(&mut self, number: &D::Word) -> bool {
        let (d, guard) = (self.d, self.state.guard);
        let (mut in_source, mut in_target) =
            self.world.computations.uses.remove(number).unwrap_or_default();
        let is_on_this_path = |earlier: &&Guard| {
            let [own, other] = [guard, **earlier]
                .map(|guard| self.world.conditions(guard).take(MAX_COMPARED).collect_vec());
            !own.iter().cartesian_product(&other).any(|(a, b)| d.is(&d.and(a, b), false))
        };
        let is_too_many =
            in_target.iter().filter(is_on_this_path).nth(in_source.max(1) - 1).is_some();
        match self.side {
            Side::Source => in_source += 1,
            Side::Target => in_target.push(guard),
        }
        self.world.computations.uses.insert(number.clone(), (in_source, in_target));
        is_too_many
    }

    fn computation_number(&mut self, new: Computation<D::Word>, call: &Call) -> D::Word {
        let d = self.d;
        if let Some(number) = self.world.computations.numbers.get(&new) {
            return number.clone();
        }
        let mut number = self.own_number();
        let earlier = self
            .world
            .computations
            .by_signature
            .get(&call.signature)
            .filter(|_| self.world.settings.is_exact);
        for (old, side, old_number) in earlier
            .into_iter()
            .flatten()
            .take(MAX_COMPARED)
            .cloned()
            .collect_vec()
            .into_iter()
            .rev()
        {
            // The target may be more defined than the source, and then so is its result.
            let is_refined = side != self.side;
            let is_same_call = if is_refined {
                new.contract.follows_from(&old.contract)
            } else {
                new.contract.callee == old.contract.callee
                    && (self.side == Side::Source || new.contract == old.contract)
            };
            if !is_same_call || old.inputs.len() != new.inputs.len() {
                continue;
            }
            let (mut agrees, mut is_certain) = (d.bool(true), d.bool(old.memory == new.memory));
            for (old, new) in old.inputs.iter().zip(&new.inputs).filter(|(old, new)| old != new) {
                let allows = |old: &[Lane<D::Word>], new: &[Lane<D::Word>]| {
                    d.all(old.iter().zip(new).map(|(old, new)| old.allows(d, new)))
                };
                let old_varies = self.world.may_vary(old);
                agrees = d.all([
                    agrees,
                    d.or(&allows(old, new), &old_varies),
                    d.or(&d.bool(is_refined), &allows(new, old)),
                ]);
                is_certain = d.all([
                    is_certain,
                    allows(old, new),
                    d.not(&self.world.may_vary(new)),
                    d.or(&d.bool(is_refined), &d.not(&old_varies)),
                ]);
            }
            number = d.choose(&d.and(&agrees, &is_certain), &old_number, &number);
            self.doubt_if(&d.and_not(&agrees, &is_certain), || {
                Cause::DependsOn(format!("whether {} gives the same result twice", call.name))
            });
        }
        self.world.computations.numbers.insert(new.clone(), number.clone());
        self.world.computations.by_signature.entry(call.signature.clone()).or_default().push((
            new,
            self.side,
            number.clone(),
        ));
        number
    }
}
