//! Proves loops by induction.
//!
//! At its head the source's loop is given any state that it could have in any iteration. The target's takes
//! its state from that: its memory, and for each phi a value that it is related to. Coming to the head is an
//! event, so the target does so when the source does, with memory that refines. The relations of the phis are
//! proved at the entry and on the way back.

mod body;
mod early;
mod invariants;
mod source;
mod target;

use body::Inside;
use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Value;
use pebble_interp::machine::{Action, Danger, Machine, Sight, State};
use pebble_interp::memory::Node;
use pebble_interp::world::{Recipe, Site, Subject};
use pebble_ir::nest::Loop;
use pebble_ir::{Guess, Operand};
use pebble_solver::Simplifier;

use crate::stepwise::Stepper;
use crate::stepwise::loops::Changes;

type Run<'r, 'm, 'd> = &'r mut Machine<'m, 'd, Simplifier>;

/// The source at the head of a loop.
pub struct Head {
    /// By instruction: its value at the entry, in any iteration, and on the way back if there is one.
    values: Vec<(usize, [Option<Value<Term>>; 3])>,
    state: State<Term>,
    /// What holds in any iteration, of the guard and of the run, because control has come this far.
    assumed: [Term; 2],
    /// The private objects that it changes.
    changed: BTreeSet<u32>,
    /// Each guess about a phi, with what would break it and when.
    guesses: Vec<(usize, Guess, Danger<Term>, Term)>,
}

impl Stepper<'_, '_> {
    fn changes(&mut self, machine: Run<'_, '_, '_>, body: &Loop) -> &mut Changes {
        self.plan.changes.entry((machine.side, body.header)).or_default()
    }

    /// The root of each pointer among the phis. One that has none lets out what it points to.
    fn roots<'f>(
        machine: Run<'_, '_, '_>,
        inside: &Inside<'f>,
        values: &[Value<Term>],
    ) -> Vec<Option<&'f Operand>> {
        let root = |(index, value): (usize, &Value<Term>)| {
            let instruction = &inside.function.instructions[index];
            let mut roots = instruction.operands.iter().map(|operand| {
                inside
                    .root(operand)
                    .filter(|_| matches!(instruction.ty, pebble_ir::Type::Pointer(_)))
            });
            let root = roots.all_equal_value().ok().flatten();
            if root.is_none() {
                machine.leak(value);
                machine.let_out(value, None);
            }
            root
        };
        inside.function.phis(inside.body.header).zip(values).map(root).collect()
    }

    /// Any value that the phi may have.
    fn carried(machine: Run<'_, '_, '_>, index: usize, root: Option<&Operand>) -> Value<Term> {
        let (site, function) = (Site { index, ..machine.site() }, machine.frame.function);
        let value = machine.world.unknown(
            Subject::Carried(site),
            None,
            &function.instructions[index].ty,
            &machine.state.memory.reach.clone(),
        );
        let Some(root) = root.map(|root| machine.read(root)[0].based().clone()) else {
            return value;
        };
        machine.world.derive(Recipe::Base { object: Some(root.object), tag: root.tag }, &[value])
    }

    /// Gives the function's own objects whatever the loop may leave in them. `number` names those contents.
    fn forget_locals(machine: Run<'_, '_, '_>, changes: &Changes, number: Term) {
        let (site, memory) = (machine.site(), &mut machine.state.memory);
        for id in &changes.written {
            if let Some(previous) = memory.private(*id) {
                let unknown = Node::Unknown {
                    previous: Some(previous),
                    number,
                    reach: memory.reach.clone(),
                    only: None,
                };
                memory.local_mut(*id).contents = Some(machine.world.history.add(unknown));
            }
        }
        for id in changes.revived.iter().filter(|id| memory.locals.contains_key(id)).collect_vec() {
            let name = pebble_interp::world::Name { lane: *id, ..Subject::Carried(site).bits(1) };
            memory.local_mut(*id).is_alive = machine.world.oracle.variable(machine.d, name);
        }
    }

    /// Lets out what the loop does, and what the objects that it writes point to.
    fn leak_ahead(machine: Run<'_, '_, '_>, changes: &Changes) {
        machine.world.leak(&mut machine.state.memory, changes.leaked.iter().copied());
        changes
            .written
            .iter()
            .for_each(|id| machine.world.leak_held(&mut machine.state.memory, *id));
    }

    /// Notes what has changed since the head, unless that was allowed for.
    fn learn_changes(&mut self, machine: Run<'_, '_, '_>, body: &Loop, head: &State<Term>) {
        let mut changes = self.changes(machine, body).clone();
        Self::leak_ahead(machine, &changes);
        let mut has_learned = false;
        for (id, (old, new)) in head
            .memory
            .locals
            .iter()
            .filter_map(|(id, old)| Some((*id, (old, machine.state.memory.locals.get(id)?))))
        {
            has_learned |= match (old.contents, new.contents) {
                (Some(_), None) => {
                    changes.leaked.insert(id);
                    true
                }
                (old, new) => old != new && changes.written.insert(id),
            };
            has_learned |= old.is_alive != new.is_alive && changes.revived.insert(id);
        }
        *self.changes(machine, body) = changes;
        self.plan.has_learned |= has_learned;
    }

    fn announce(machine: Run<'_, '_, '_>, number: usize, is_back: bool, shown: &BTreeSet<u32>) {
        let mut memory = machine.state.memory.clone();
        machine.world.leak(&mut memory, shown.iter().copied());
        machine.emit_if(
            &machine.d.bool(true),
            Action::Repeat(2 * number + usize::from(is_back)),
            Vec::new(),
            Some(Sight { memory, only: None }),
        );
    }
}
