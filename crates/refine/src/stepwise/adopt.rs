//! Keeps the target in step with the source.
//!
//! Where a value of the target is proved to refine one of the source, the target goes on with the source's.
//! That can only make it worse, and from then on the two build the same terms again.

use std::rc::Rc;

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_interp::machine::{Machine, Sight, State};
use pebble_interp::world::{Guard, Recipe};
use pebble_interp::{Scalar, Value};
use pebble_ir::{Exit, Flags, Kind, Op, Operand, Type};
use pebble_solver::Simplifier;

use super::prover::{Effort, Prover};
use crate::claims::{self, Fault, World};

type Run<'r, 'm, 'd> = &'r mut Machine<'m, 'd, Simplifier>;

/// What the source had at a site.
pub struct Snapshot {
    /// That of the innermost loop that is cut.
    pub trip: u32,
    pub guard: Guard,
    pub operands: Vec<Value<Term>>,

    /// Where the state matters.
    pub state: Option<State<Term>>,
}

pub fn has_same_shape(old: &Value<Term>, new: &Value<Term>, d: &Simplifier) -> bool {
    let shape = |lane: &pebble_interp::Lane<Term>| (d.width(&lane.bits), lane.provenance.is_some());
    old.iter().map(shape).eq(new.iter().map(shape))
}

impl Prover<'_> {
    pub fn refines(
        &mut self,
        world: &mut World<'_>,
        reached: Term,
        [old, new]: [&Value<Term>; 2],
        effort: Effort,
    ) -> bool {
        let faults = |judge: &mut claims::Judge<'_, '_>| {
            // Even in place of poison, a pointer that an attribute restricts may be worse than another.
            let (d, tags) = (
                judge.world.d,
                old.iter()
                    .zip(new.iter())
                    .filter_map(|(old, new)| old.provenance.as_ref().zip(new.provenance.as_ref())),
            );
            let is_restricted = d.any(
                tags.map(|(old, new)| d.and(&d.is_nonzero(&new.tag), &d.ne(&old.tag, &new.tag))),
            );
            Ok([
                judge.differences(old, new, &|_| claims::Kind::Unmatched)?,
                one_fault(judge, is_restricted),
            ]
            .concat())
        };
        old == new
            || (has_same_shape(old, new, world.d) && self.rules_out(world, reached, effort, faults))
    }

    fn are_equal(&mut self, world: &mut World<'_>, reached: Term, [old, new]: [Term; 2]) -> bool {
        let happens = world.d.ne(&old, &new);
        !world.d.is(&happens, true)
            && self.rules_out(world, reached, Effort::Fair, |judge| {
                Ok(vec![judge.fault(happens, claims::Kind::Unmatched)])
            })
    }

    fn adopt_guard(&mut self, machine: Run<'_, '_, '_>, source: Guard) {
        if machine.state.guard != source {
            let (common, added) = machine.world.fork([source, machine.state.guard]);
            if self.are_equal(machine.world, machine.world.holds(common), added) {
                machine.state.guard = source;
            }
        }
    }

    pub fn adopt_state(
        &mut self,
        machine: Run<'_, '_, '_>,
        source: &State<Term>,
        operands: &[Value<Term>],
    ) {
        let guard = machine.world.holds(machine.state.guard);
        if machine.state.running != source.running {
            let (common, added) = machine.world.fork([source.running, machine.state.running]);
            if self.are_equal(
                machine.world,
                machine.d.and(&guard, &machine.world.holds(common)),
                added,
            ) {
                machine.state.running = source.running;
            }
        }
        let reached = machine.reached();
        if machine.state.count != source.count
            && self.are_equal(machine.world, reached, [source.count, machine.state.count])
        {
            machine.state.count = source.count;
        }
        let (memory, world) = (&mut machine.state.memory, &mut *machine.world);
        if *memory == source.memory {
            memory.locals = Rc::clone(&source.memory.locals);
            return;
        }
        world.leak(memory, source.memory.leaked().collect_vec());
        if (memory.shared, memory.frees) != (source.memory.shared, source.memory.frees)
            && memory.leaked().eq(source.memory.leaked())
        {
            let [old, new] = [&source.memory, &*memory]
                .map(|memory| Sight { memory: memory.clone(), only: None });
            if self.rules_out(world, reached, Effort::Fair, |judge| {
                judge.memory_faults(&old, &new, false)
            }) {
                (memory.shared, memory.frees) = (source.memory.shared, source.memory.frees);
            }
        }
        for id in
            operands.iter().flat_map(|operand| world.private_among(memory, operand)).collect_vec()
        {
            let Some((old, new)) =
                source.memory.private(id).zip(memory.private(id)).filter(|(old, new)| old != new)
            else {
                continue;
            };
            let alone = |world: &mut World<'_>, mut memory: pebble_interp::memory::Memory<Term>| {
                let initial = world.initial_memory();
                (memory.shared, memory.frees) = (initial.shared, initial.frees);
                Rc::make_mut(&mut memory.locals).retain(|other, _| *other == id);
                world.leak(&mut memory, [id]);
                Sight { memory, only: Some(vec![world.object_word(id)]) }
            };
            let sights = [source.memory.clone(), memory.clone()].map(|memory| alone(world, memory));
            let is_refined = self.rules_out(world, reached, Effort::Fair, |judge| {
                judge.memory_faults(&sights[0], &sights[1], false)
            });
            memory.local_mut(id).contents = Some(if is_refined { old } else { new });
        }
    }

    /// `twin` is the index of the source's site.
    pub fn adopt(
        &mut self,
        machine: Run<'_, '_, '_>,
        source: &pebble_ir::Function,
        twin: usize,
        snapshot: &Snapshot,
        operands: &mut [Value<Term>],
    ) {
        let (function, index) = (machine.frame.function, machine.frame.index);
        let instruction = function.instructions.get(index);
        if index >= machine.frame.entry_index(0) {
            self.adopt_guard(machine, snapshot.guard);
        }
        let is_pure = instruction
            .is_some_and(|instruction| instruction.op().is_some() || instruction.float().is_some());
        let exits = index
            .checked_sub(function.instructions.len())
            .and_then(|block| function.blocks.get(block))
            .zip(
                twin.checked_sub(source.instructions.len())
                    .and_then(|block| source.blocks.get(block)),
            );
        let is_branch = exits.is_some_and(|(new, old)| {
            [new, old].iter().all(|block| matches!(block.exit, Exit::Switch { .. }))
        }) && operands[0].len() == 1
            && machine.d.width(&operands[0][0].bits) == 1;
        let reached = machine.reached();
        let is_commuted = operands.len() == 2
            && snapshot.operands.len() == 2
            && operands[0] != snapshot.operands[0]
            && operands[1] != snapshot.operands[1]
            && is_pure
            && (operands[0] == snapshot.operands[1] || operands[1] == snapshot.operands[0]);
        for (position, operand) in operands.iter_mut().enumerate() {
            let Some(old) = snapshot
                .operands
                .get(position ^ usize::from(is_commuted))
                .filter(|old| *old != operand)
            else {
                continue;
            };
            let is_constant = |value: &Value<Term>| {
                value.origin.is_none()
                    && value.iter().all(|lane| {
                        machine.d.known(&lane.bits).is_some() && machine.d.is(&lane.poison, false)
                    })
            };
            if is_pure && is_constant(old) && is_constant(operand) {
                continue;
            }
            let mut candidates = vec![old.clone()];
            if is_branch && has_same_shape(old, operand, machine.d) {
                // The successors may have changed places.
                let (not, bit) = (Kind::Op(Op::Xor, Flags::new()), Type::Int(1));
                let always =
                    Scalar::defined(machine.d, machine.d.constant(Bits::bool(true))).into();
                candidates.push(
                    machine
                        .world
                        .derive(Recipe::Compute(not, [bit.clone(), bit]), &[old.clone(), always]),
                );
            }
            // A difference is mostly handed on, and is not worth the same effort at each step.
            let given = instruction
                .map_or(exits.and_then(|(new, _)| new.exit.operand()), |instruction| {
                    instruction.operands.get(position).filter(|_| !instruction.is_phi())
                });
            let is_handed_on = given
                .and_then(Operand::as_instruction)
                .is_some_and(|maker| self.diverged.contains(&maker));
            let effort = match (is_pure, is_handed_on) {
                (true, true) => Effort::Light,
                (false, false) => Effort::Fair,
                _ => Effort::Some,
            };
            let efforts =
                if candidates.len() > 1 { &[Effort::Light, effort][..] } else { &[effort] };
            let mut attempts = efforts.iter().cartesian_product(&candidates);
            match attempts.find(|(effort, old)| {
                self.refines(machine.world, reached, [old, operand], **effort)
            }) {
                Some((_, old)) => *operand = old.clone(),
                None => _ = self.diverged.insert(index),
            }
        }
        if let Some(state) = &snapshot.state {
            self.adopt_state(machine, state, operands);
        }
    }
}

/// For a claim that is one term.
pub fn one_fault(judge: &claims::Judge<'_, '_>, happens: Term) -> Vec<Fault> {
    vec![judge.fault(happens, claims::Kind::Undefined)]
}
