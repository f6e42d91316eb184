//! Runs the source's loop from a state that stands for every iteration.

use super::body::Inside;
use super::{Head, Run, early, invariants};
use crate::claims::World;
use crate::stepwise::Stepper;
use crate::stepwise::adopt::one_fault;
use crate::stepwise::loops::Daring;
use crate::stepwise::prover::Effort;
use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Value;
use pebble_interp::machine::{Danger, Halt, State};
use pebble_interp::memory::Node;
use pebble_interp::world::{Numbered, Recipe, Subject};
use pebble_ir::nest::{Item, Loop};
use pebble_ir::{Function, Guess, Operand};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The instructions of the first `lead` items.
fn ahead(function: &Function, body: &Loop, lead: usize) -> impl Iterator<Item = usize> {
    body.items[..lead].iter().flat_map(|item| {
        if let Item::Block(block) = item {
            function.blocks[*block].instructions.clone()
        } else {
            0..0
        }
    })
}

impl Stepper<'_, '_> {
    /// Undefined behavior in the first iteration excuses what the target has hoisted out of the loop.
    fn probe(&mut self, machine: Run<'_, '_, '_>, body: &Loop) -> Result<(), Halt> {
        let (behavior, blocks) = (&machine.behavior, machine.frame.pending.len());
        let (events, unfinished) = (behavior.events.len(), behavior.unfinished.len());
        let pending = std::mem::replace(&mut machine.frame.pending, vec![Vec::new(); blocks]);
        machine.frame.pending[body.header] = pending[body.header].clone();
        (machine.frame.trip, self.is_probing) =
            (machine.world.oracle.number(Numbered::Trip(u32::MAX, body.header)), true);
        machine.walk(&body.items, self)?;
        (machine.frame.trip, self.is_probing, machine.frame.pending) =
            (self.trip(), false, pending);
        machine.behavior.events.truncate(events);
        machine.behavior.unfinished.truncate(unfinished);
        Ok(())
    }

    /// Runs the items by which the source is ahead, the first with `values` for its phis. Gives the values for
    /// the phis of the block after them.
    fn lead(
        &mut self,
        machine: Run<'_, '_, '_>,
        body: &Loop,
        lead: usize,
        values: Vec<Value<Term>>,
    ) -> Result<Option<Vec<Value<Term>>>, Halt> {
        let Item::Block(cut) = body.items[lead] else { unreachable!("the plan cuts at a block") };
        if lead == 0 {
            return Ok(Some(values));
        }
        // A block that is not reached this time must not seem to have its earlier values.
        ahead(machine.frame.function, body, lead)
            .for_each(|index| machine.frame.values[index] = Value::default());
        machine.proceed(body.header, values, self)?;
        machine.walk(&body.items[1..lead], self)?;
        if body
            .blocks
            .iter()
            .any(|block| *block != cut && !machine.frame.pending[*block].is_empty())
        {
            return Err(Halt::NoModel("several ways into a rotated loop"));
        }
        machine.arrive(cut, self)
    }

    pub fn cut_source(
        &mut self,
        machine: Run<'_, '_, '_>,
        body: &Loop,
        number: usize,
    ) -> Result<(), Halt> {
        if self.plan.daring == Daring::All || self.plan.may_have_hoisted {
            self.probe(machine, body)?;
        }
        let (d, function, lead) = (machine.d, machine.frame.function, self.plan.leads[&number]);
        let (inside, changes, Item::Block(cut)) =
            (Inside { function, body }, self.changes(machine, body).clone(), &body.items[lead])
        else {
            unreachable!("the plan cuts at a block")
        };
        let ahead = ahead(function, body, lead).collect_vec();
        let types = if lead == 0 { &self.plan.new_phis[&number][..] } else { &[] };
        let early = early::instructions(&inside, types);
        let at_cut = |machine: Run<'_, '_, '_>, values: &[Value<Term>]| -> Vec<Value<Term>> {
            let computed = early::values(machine, &inside, &early, values);
            let ran = ahead.iter().map(|index| &machine.frame.values[*index]);
            values.iter().chain(ran).cloned().chain(computed).collect()
        };
        let live_out = |machine: Run<'_, '_, '_>| {
            body.live_out.iter().map(|index| machine.frame.values[*index].clone()).collect_vec()
        };
        let trip = self.trip();
        let other_trip = |machine: Run<'_, '_, '_>, iteration: usize| {
            if lead > 0 {
                machine.world.oracle.number(Numbered::Trip(trip, iteration))
            } else {
                trip
            }
        };

        let Some(entering) = machine.arrive(body.header, self)? else { return Ok(()) };
        Self::leak_ahead(machine, &changes);
        let roots = Self::roots(machine, &inside, &entering);
        let (entry, entered) = (machine.state.clone(), machine.reached());
        machine.frame.trip = other_trip(machine, 0);
        let first = self.lead(machine, body, lead, entering.clone())?;
        machine.frame.trip = trip;
        let Some(first) = first.map(|values| at_cut(machine, &values)) else { return Ok(()) };
        let changed: BTreeSet<u32> = &changes.written | &changes.revived;
        let written_ahead = machine
            .state
            .memory
            .locals
            .iter()
            .filter(|(id, local)| entry.memory.locals.get(id) != Some(local))
            .map(|(id, _)| *id);
        let changed: BTreeSet<u32> = changed.into_iter().chain(written_ahead).collect();
        Self::announce(machine, number, false, &changed);
        let (begun, first_exits) = (machine.state.clone(), live_out(machine));

        // Any iteration. Nothing that happens in it is sure to happen.
        let count = d.number(32, (number as i64 + 1) << 20);
        let stops = machine.world.ask(Subject::Stops, &count);
        machine.state = State {
            count,
            memory: entry.memory,
            running: machine.world.guarded(begun.running, d.not(&stops)),
            guard: begun.guard,
        };
        machine.frame.index = machine.frame.function.entry_site(body.header);
        let (mut footprints, may_free) = inside.footprints(machine);
        let memory = &mut machine.state.memory;
        footprints.retain(|footprint| {
            footprint
                .object
                .is_none_or(|object| machine.world.route(memory, &object).shared.is_some())
        });
        if !footprints.is_empty() {
            let is_all = footprints
                .iter()
                .any(|footprint| footprint.object.is_none() && footprint.tag.is_none());
            let only = (!is_all).then(|| footprints.into());
            memory.shared = machine.world.history.add(Node::Unknown {
                previous: Some(memory.shared),
                number: count,
                reach: memory.reach.clone(),
                only,
            });
        }
        if may_free {
            memory.frees = machine.world.history.add(Node::MayFree {
                previous: Some(memory.frees),
                number: count,
                is_certain: true,
            });
        }
        Self::forget_locals(machine, &changes, count);
        let (carried, mut guesses) = self.any_values(machine, body, &entering, &roots);
        for (position, guess) in
            invariants::comparisons(&inside).filter(|_| self.plan.daring == Daring::All)
        {
            let phi = function.blocks[body.header].instructions.start + position;
            if !self.plan.false_guesses.contains(&(phi, guess.clone())) {
                let misses = invariants::miss(machine, &inside, (position, &guess), &carried);
                machine.state.running =
                    machine.world.guarded(machine.state.running, d.not(&misses[0].bits));
                guesses.push((position, guess));
            }
        }
        let (generic, saved) = (
            machine.state.clone(),
            (lead > 0).then(|| (machine.frame.pending.clone(), machine.behavior.events.len())),
        );
        let values = self.lead(machine, body, lead, carried)?;
        if let Some((pending, events)) = saved {
            // That was only to find the state at the cut.
            machine.frame.pending = pending;
            machine.behavior.events.truncate(events);
        }
        let Some(values) = values else {
            return Err(Halt::NoModel("several ways into a rotated loop"));
        };
        let assumed = [[begun.guard, machine.state.guard], [begun.running, machine.state.running]]
            .map(|guards| machine.world.fork(guards).1[1]);
        let (any, state) = (at_cut(machine, &values), machine.state.clone());
        machine.proceed(*cut, values, self)?;
        machine.walk(&body.items[lead + 1..], self)?;

        let (exits, mut back, mut arrivals) = (live_out(machine), None, vec![(entering, entered)]);
        if let Some(returning) = machine.arrive(body.header, self)? {
            Self::roots(machine, &inside, &returning);
            self.learn_changes(machine, body, &generic);
            self.split_classes(function, body, &arrivals[0].0, &returning);
            arrivals.push((returning.clone(), machine.reached()));
            let goes_back = machine.world.holds(machine.state.guard);
            machine.frame.trip = other_trip(machine, 1);
            back =
                self.lead(machine, body, lead, returning)?.map(|values| at_cut(machine, &values));
            machine.frame.trip = trip;
            if back.is_some() {
                Self::announce(machine, number, true, &changed);
            }
            machine.choose_values(&body.live_out, &goes_back, exits);
        }
        if lead > 0 {
            machine.choose_values(&body.live_out, &machine.world.holds(begun.guard), first_exits);
        }

        let mut claims = Vec::new();
        for ((position, guess), (values, reached)) in guesses.drain(..).cartesian_product(&arrivals)
        {
            let danger = match guess {
                Guess::NeverUndef => Danger::IllDefined(values[position].clone()),
                _ => Danger::If(invariants::miss(machine, &inside, (position, &guess), values)),
            };
            claims.push((
                function.blocks[body.header].instructions.start + position,
                guess,
                danger,
                *reached,
            ));
        }
        let all = |(position, index): (usize, usize)| {
            (
                index,
                [Some(&first), Some(&any), back.as_ref()]
                    .map(|values| Some(values?[position].clone())),
            )
        };
        let values = function
            .phis(*cut)
            .chain(ahead.iter().chain(&early).copied())
            .enumerate()
            .map(all)
            .filter(|(_, values)| !values.iter().flatten().any(|value| value.is_empty()))
            .sorted_by_key(|(index, _)| *index)
            .collect();
        self.heads.insert(number, Head { values, state, assumed, changed, guesses: claims });
        Ok(())
    }

    /// Values for the source's phis in any iteration, and the guesses that they meet, by position.
    fn any_values(
        &mut self,
        machine: Run<'_, '_, '_>,
        body: &Loop,
        entering: &[Value<Term>],
        roots: &[Option<&Operand>],
    ) -> (Vec<Value<Term>>, Vec<(usize, Guess)>) {
        let (function, mut values, mut guesses) =
            (machine.frame.function, Vec::<Value<Term>>::new(), Vec::new());
        let indices = function.phis(body.header).collect_vec();
        for (position, index) in indices.iter().copied().enumerate() {
            let class = |index: &usize| self.plan.classes.get(index);
            let is_equal = |earlier: &usize| {
                entering[*earlier] == entering[position]
                    && class(&indices[*earlier]) == class(&index)
            };
            let equal = (0..position)
                .take(64)
                .find(is_equal)
                .map(|earlier| &values[earlier])
                .or(class(&index).is_none().then_some(&entering[position]));
            if let Some(equal) = equal.filter(|_| self.plan.daring == Daring::All) {
                values.push(equal.clone());
                continue;
            }
            let mut value = Self::carried(machine, index, roots[position]);
            let all = function.instructions[index]
                .guesses
                .0
                .iter()
                .chain(if self.plan.daring == Daring::All {
                    &[Guess::NeverPoison, Guess::NeverUndef][..]
                } else {
                    &[]
                })
                .filter(|_| self.plan.daring > Daring::None);
            for guess in
                all.filter(|guess| !self.plan.false_guesses.contains(&(index, (*guess).clone())))
            {
                value = if *guess == Guess::NeverUndef {
                    machine.proper(&value)
                } else {
                    machine.world.derive(Recipe::Meet(guess.clone()), &[value])
                };
                guesses.push((position, guess.clone()));
            }
            values.push(value);
        }
        (values, guesses)
    }

    /// Phis that were taken to be equal, or to be constant, have to come back so.
    fn split_classes(
        &mut self,
        function: &Function,
        body: &Loop,
        entering: &[Value<Term>],
        returning: &[Value<Term>],
    ) {
        let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        let mut firsts = FxHashMap::default();
        for (position, index) in
            function.phis(body.header).enumerate().filter(|_| self.plan.daring == Daring::All)
        {
            let class = self.plan.classes.get(&index).copied();
            let first = *firsts.entry((class, &entering[position])).or_insert(position);
            let expected = if class.is_none() { &entering[position] } else { &returning[first] };
            if returning[position] != *expected {
                groups.entry((first, &returning[position])).or_default().push(index);
            }
        }
        for group in groups.into_values() {
            let class = self.plan.classes.values().max().map_or(0, |last| last + 1);
            self.plan.classes.extend(group.into_iter().map(|index| (index, class)));
            self.plan.has_learned = true;
        }
    }

    pub fn check_guesses(&mut self, world: &mut World<'_>) {
        for (index, guess, danger, reached) in self
            .heads
            .iter()
            .sorted_by_key(|(number, _)| **number)
            .flat_map(|(_, head)| &head.guesses)
        {
            let key = (*index, guess.clone());
            let holds = |prover: &mut crate::stepwise::Prover<'_>, world: &mut World<'_>| {
                prover.rules_out(world, *reached, Effort::Fair, |judge| {
                    judge.may_happen(danger).map(|happens| one_fault(judge, happens))
                })
            };
            if !self.plan.false_guesses.contains(&key) && !holds(self.prover, world) {
                self.plan.false_guesses.insert(key);
                self.plan.has_learned = true;
            }
        }
    }
}
