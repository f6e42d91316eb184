//! Proves loops by induction.
//!
//! At its head the source's loop is given any state that it could have in any iteration. The target's takes
//! its state from that: its memory, and for each phi a value that it is related to. Coming to the head is an
//! event, so the target does so when the source does, with memory that refines. The relations of the phis are
//! proved at the entry and on the way back.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Value;
use pebble_interp::machine::{Action, Danger, Halt, Machine, Sight, State};
use pebble_interp::memory::{Footprint, Node};
use pebble_interp::world::{Numbered, Recipe, Side, Site, Subject};
use pebble_ir::nest::{Item, Loop};
use pebble_ir::{BlockId, Flags, Function, Guess, Kind, Op, Operand, Touch};
use pebble_solver::Simplifier;
use rustc_hash::FxHashMap;

use super::Stepper;
use super::adopt::one_fault;
use super::loops::{Changes, Daring, Relation};
use super::prover::Effort;
use crate::claims::World;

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

fn phis(function: &Function, block: BlockId) -> impl Iterator<Item = usize> {
    function.blocks[block]
        .instructions
        .clone()
        .take_while(|index| function.instructions[*index].is_phi())
}

/// The instructions of a loop, and where its pointers come from.
struct Inside<'f> {
    function: &'f Function,
    body: &'f Loop,
}

impl<'f> Inside<'f> {
    fn indices(&self) -> impl Iterator<Item = usize> {
        self.body.blocks.iter().flat_map(|block| self.function.blocks[*block].instructions.clone())
    }

    fn defines(&self, operand: &Operand) -> Option<usize> {
        let block = |index: usize| {
            self.function.blocks.partition_point(|block| block.instructions.end <= index)
        };
        operand.as_instruction().filter(|index| self.body.contains(block(*index)))
    }

    /// The one pointer from outside that this one has the object of.
    fn root(&self, pointer: &'f Operand) -> Option<&'f Operand> {
        let (mut pending, mut seen, mut root) = (vec![pointer], BTreeSet::new(), None);
        while let Some(operand) = pending.pop() {
            let Some(index) = self.defines(operand) else {
                (*root.get_or_insert(operand) == operand).then_some(())?;
                continue;
            };
            let instruction = &self.function.instructions[index];
            let sources = match instruction.kind {
                Kind::Address(..) => &instruction.operands[..1],
                Kind::Phi(_) => &instruction.operands[..],
                Kind::Op(Op::Select, _) => &instruction.operands[1..],
                _ => return None,
            };
            pending.extend(sources.iter().filter(|_| !seen.contains(&index)));
            seen.insert(index);
        }
        root.filter(|root| {
            self.function.type_of(root).lanes().is_none()
                && self.function.type_of(pointer).lanes().is_none()
        })
    }

    /// Bounds what it writes, and tells whether it may free.
    fn footprints(&self, machine: Run<'_, '_, '_>) -> (Vec<Footprint<Term>>, bool) {
        let (mut found, mut may_free) = (Vec::new(), false);
        for instruction in self.indices().map(|index| &self.function.instructions[index]) {
            let (operands, tag) = (
                &instruction.operands,
                instruction.kind.access().and_then(|access| access.tag.clone()),
            );
            let mut through = |pointer: &'f Operand, bytes: Option<u64>, tag| {
                let root =
                    self.root(pointer).map(|root| (root == pointer, machine.read(root)[0].clone()));
                let range = root
                    .as_ref()
                    .filter(|(is_itself, _)| *is_itself)
                    .and_then(|(_, lane)| Some((lane.bits, bytes?)));
                found.push(Footprint {
                    object: root.map(|(_, lane)| lane.based().object),
                    range,
                    tag,
                });
            };
            match &instruction.kind {
                Kind::Store(_) => {
                    through(&operands[1], Some(self.function.type_of(&operands[0]).bytes()), tag)
                }
                Kind::Copy { .. } | Kind::Fill(_) | Kind::LifetimeStart | Kind::LifetimeEnd => {
                    through(&operands[0], None, None)
                }
                Kind::Call(call) if !call.promises.effects.other.contains(Touch::Write) => {
                    let is_written = |(index, operand): &(usize, &Operand)| {
                        let is_denied = instruction
                            .operand_constraints
                            .get(*index)
                            .map_or(call.callee.is_operand(), |promised| {
                                promised.denied.contains(Touch::Write)
                            });
                        call.promises.effects.arguments.contains(Touch::Write)
                            && !is_denied
                            && self
                                .function
                                .type_of(operand)
                                .scalars()
                                .iter()
                                .any(|ty| ty.space().is_some())
                    };
                    operands
                        .iter()
                        .enumerate()
                        .filter(is_written)
                        .for_each(|(_, pointer)| through(pointer, None, None));
                    may_free |= !call.promises.no_free
                        && call.promises.effects.any().contains(Touch::Write);
                }
                Kind::Call(_) | Kind::Allocate(_) => {
                    found.push(Footprint { object: None, range: None, tag: None });
                    may_free |=
                        !matches!(&instruction.kind, Kind::Call(call) if call.promises.no_free);
                }
                Kind::Free => may_free = true,
                _ => {}
            }
        }
        (found.into_iter().unique().collect(), may_free)
    }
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
        phis(inside.function, inside.body.header).zip(values).map(root).collect()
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

    /// Undefined behavior in the first iteration excuses what the target has hoisted out of the loop.
    fn probe(&mut self, machine: Run<'_, '_, '_>, body: &Loop) -> Result<(), Halt> {
        let (behavior, blocks) = (&machine.behavior, machine.frame.pending.len());
        let (events, unfinished) = (behavior.events.len(), behavior.unfinished.len());
        let pending = std::mem::replace(&mut machine.frame.pending, vec![Vec::new(); blocks]);
        machine.frame.pending[body.header] = pending[body.header].clone();
        (machine.frame.trip, self.is_probing) =
            (machine.world.oracle.number(Numbered::Trip(u32::MAX, body.header)), true);
        machine.walk(&body.items, self)?;
        (machine.frame.trip, self.is_probing, machine.frame.pending) = (self.trip, false, pending);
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
        machine.proceed(body.header, values, self)?;
        machine.walk(&body.items[1..lead], self)?;
        if body
            .blocks
            .iter()
            .any(|block| *block != cut && !machine.frame.pending[*block].is_empty())
        {
            return Err(Halt::TooLarge("one way into a rotated loop".to_owned()));
        }
        machine.arrive(cut, self)
    }

    pub(super) fn cut_source(
        &mut self,
        machine: Run<'_, '_, '_>,
        body: &Loop,
        number: usize,
    ) -> Result<(), Halt> {
        if self.plan.daring == Daring::All {
            self.probe(machine, body)?;
        }
        let (d, function, lead) = (machine.d, machine.frame.function, self.plan.leads[&number]);
        let (inside, changes, Item::Block(cut)) =
            (Inside { function, body }, self.changes(machine, body).clone(), &body.items[lead])
        else {
            unreachable!("the plan cuts at a block")
        };
        let ahead = body.items[..lead]
            .iter()
            .flat_map(|item| {
                if let Item::Block(block) = item {
                    function.blocks[*block].instructions.clone()
                } else {
                    0..0
                }
            })
            .collect_vec();
        let at_cut = |machine: Run<'_, '_, '_>, values: &[Value<Term>]| -> Vec<Value<Term>> {
            values
                .iter()
                .chain(ahead.iter().map(|index| &machine.frame.values[*index]))
                .cloned()
                .collect()
        };
        let live_out = |machine: Run<'_, '_, '_>| {
            body.live_out.iter().map(|index| machine.frame.values[*index].clone()).collect_vec()
        };
        let trip = self.trip;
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
        machine.frame.index = machine.frame.entry_index(body.header);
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
            return Err(Halt::TooLarge("one way into a rotated loop".to_owned()));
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
                _ => Danger::If(
                    machine
                        .world
                        .derive(Recipe::Misses(guess.clone()), &values[position..=position]),
                ),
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
        let values =
            phis(function, *cut).chain(ahead.iter().copied()).enumerate().map(all).collect();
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
        let indices = phis(function, body.header).collect_vec();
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
            phis(function, body.header).enumerate().filter(|_| self.plan.daring == Daring::All)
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

    pub(super) fn check_guesses(&mut self, world: &mut World<'_>) {
        for (index, guess, danger, reached) in self
            .heads
            .iter()
            .sorted_by_key(|(number, _)| **number)
            .flat_map(|(_, head)| &head.guesses)
        {
            let key = (*index, guess.clone());
            let holds = |prover: &mut super::Prover<'_>, world: &mut World<'_>| {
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

    /// The value that `relation` gives the phi at `index`: at the entry, in any iteration, or on the way back.
    fn related(
        machine: Run<'_, '_, '_>,
        head: &Head,
        source: &Function,
        index: usize,
        relation: Relation,
        when: usize,
    ) -> Option<Value<Term>> {
        let Relation::Source(twin, cast) = relation else { return None };
        let value = head.values.iter().find(|(known, _)| *known == twin)?.1[when]
            .clone()
            .filter(|value| !value.is_empty())?;
        let types = [&machine.frame.function.instructions[index].ty, &source.instructions[twin].ty]
            .map(Clone::clone);
        Some(cast.map_or(value.clone(), |cast| {
            machine.world.derive(Recipe::Compute(Kind::Op(cast, Flags::new()), types), &[value])
        }))
    }

    /// The likeliest first.
    fn relations(&self, head: &Head, index: usize) -> Vec<Relation> {
        const MAX_RELATIONS: usize = 12;
        let [source, target] = self.pair.functions();
        let (own, aligned) = (&target.instructions[index], self.pair.alignment().source_of(index));
        let is_namesake = |twin: usize| {
            crate::align::stem(&source.instructions[twin].name)
                .is_some_and(|stem| own.name[1..].starts_with(stem))
        };
        let twins = head
            .values
            .iter()
            .map(|(twin, _)| *twin)
            .sorted_by_key(|twin| (Some(*twin) != aligned, !is_namesake(*twin)))
            .collect_vec();
        let casts = |twin: &usize| match (&source.instructions[*twin].ty, &own.ty) {
            (pebble_ir::Type::Int(old), pebble_ir::Type::Int(new)) if old < new => {
                vec![Some(Op::SExt), Some(Op::ZExt)]
            }
            (pebble_ir::Type::Int(old), pebble_ir::Type::Int(new)) if old > new => {
                vec![Some(Op::Trunc)]
            }
            _ => Vec::new(),
        };
        let same = twins
            .iter()
            .filter(|twin| source.instructions[**twin].ty == own.ty)
            .map(|twin| Relation::Source(*twin, None));
        let cast = twins
            .iter()
            .flat_map(|twin| casts(twin).into_iter().map(|cast| Relation::Source(*twin, cast)));
        same.chain(cast)
            .take(MAX_RELATIONS)
            .chain([Relation::Constant])
            .filter(|relation| !self.plan.refuted.contains(&(index, *relation)))
            .collect()
    }

    pub(super) fn cut_target(
        &mut self,
        machine: Run<'_, '_, '_>,
        body: &Loop,
        number: usize,
    ) -> Result<(), Halt> {
        let (function, source) = (machine.frame.function, self.pair.functions()[0]);
        let (inside, changes) = (Inside { function, body }, self.changes(machine, body).clone());
        let Some(entering) = machine.arrive(body.header, self)? else { return Ok(()) };
        let (head, reached) = (&self.heads[&number], machine.reached());
        Self::leak_ahead(machine, &changes);
        machine.world.leak(&mut machine.state.memory, head.state.memory.leaked().collect_vec());
        let roots = Self::roots(machine, &inside, &entering);
        let mut relations = Vec::new();
        for (index, value) in phis(function, body.header).zip(&entering) {
            let candidates = self.relations(head, index);
            let holds = |(effort, relation): &(Effort, Relation)| match Self::related(
                machine, head, source, index, *relation, 0,
            ) {
                Some(old) => self.prover.refines(machine.world, reached, [&old, value], *effort),
                None => *relation == Relation::Constant && *effort == Effort::Fair,
            };
            let has_others = candidates.len() > 2;
            relations.push((
                [Effort::Light, Effort::Fair]
                    .into_iter()
                    .cartesian_product(candidates)
                    .find(holds)
                    .map(|(_, relation)| relation),
                has_others,
            ));
        }
        // The source's memory has to hold all that the target's does.
        let own = machine
            .state
            .memory
            .leaked()
            .filter(|id| {
                head.state.memory.locals.get(id).is_none_or(|local| local.contents.is_some())
            })
            .collect_vec();
        if !own.is_empty() {
            let header = self.plan.header_of(number);
            let leaked = &mut self.plan.changes.entry((Side::Source, header)).or_default().leaked;
            self.plan.has_learned |= own.iter().all(|id| head.state.memory.locals.contains_key(id))
                && own.iter().fold(false, |is_new, id| leaked.insert(*id) || is_new);
            return Err(Halt::TooLarge(
                "the objects that the source lets out before a loop".to_owned(),
            ));
        }
        let adopted: BTreeSet<u32> = head
            .changed
            .iter()
            .copied()
            .filter(|id| machine.state.memory.private(*id).is_some())
            .collect();
        Self::announce(machine, number, false, &adopted);

        let [guard, running] =
            [(machine.state.guard, head.assumed[0]), (machine.state.running, head.assumed[1])]
                .map(|(guard, assumed)| machine.world.guarded(guard, assumed));
        (machine.state.guard, machine.state.running, machine.state.count) =
            (guard, running, head.state.count);
        let own_number = machine.d.add(&head.state.count, &machine.d.number(32, 1 << 19));
        Self::forget_locals(machine, &changes, own_number);
        let memory = &mut machine.state.memory;
        (memory.shared, memory.frees, memory.reach) =
            (head.state.memory.shared, head.state.memory.frees, head.state.memory.reach.clone());
        for id in memory.leaked().chain(adopted.iter().copied()).collect_vec() {
            if let Some(local) = head.state.memory.locals.get(&id) {
                *memory.local_mut(id) = local.clone();
            }
        }
        let any = |((index, entering), ((relation, _), root)): (
            (usize, &Value<Term>),
            (&(Option<Relation>, bool), &Option<&Operand>),
        )| match relation {
            Some(Relation::Constant) => entering.clone(),
            relation => relation
                .and_then(|relation| Self::related(machine, head, source, index, relation, 1))
                .unwrap_or_else(|| Self::carried(machine, index, *root)),
        };
        let values = phis(function, body.header)
            .zip(&entering)
            .zip(relations.iter().zip(&roots))
            .map(any)
            .collect_vec();
        let mut generic = machine.state.clone();
        machine.proceed(body.header, values, self)?;
        machine.walk(&body.items[1..], self)?;

        let Some(returning) = machine.arrive(body.header, &mut ())? else { return Ok(()) };
        Self::roots(machine, &inside, &returning);
        // What it has taken from the source is compared with that.
        let is_own = |id: &u32, local: &mut pebble_interp::memory::Local<Term>| {
            local.contents.is_some()
                && (!adopted.contains(id) || machine.state.memory.private(*id).is_none())
        };
        std::rc::Rc::make_mut(&mut generic.memory.locals).retain(is_own);
        self.learn_changes(machine, body, &generic);
        Self::announce(machine, number, true, &adopted);
        let (head, reached, mut broken) = (&self.heads[&number], machine.reached(), Vec::new());
        for (position, index) in phis(function, body.header).enumerate() {
            let (Some(relation), has_others) = relations[position] else { continue };
            let expected = if relation == Relation::Constant {
                Some(entering[position].clone())
            } else {
                Self::related(machine, head, source, index, relation, 2)
            };
            // Without a way back in the source, the event shows that the target takes none.
            if expected.is_some_and(|old| {
                !self.prover.refines(
                    machine.world,
                    reached,
                    [&old, &returning[position]],
                    Effort::Full,
                )
            }) {
                broken.push((index, relation, has_others));
            }
        }
        // One wrong relation breaks those that depend on it, so those without another are given up last.
        let has_choice = broken.iter().any(|(.., has_others)| *has_others);
        self.plan.has_learned |= !broken.is_empty();
        self.plan.refuted.extend(
            broken
                .into_iter()
                .filter(|(.., has_others)| *has_others || !has_choice)
                .map(|(index, relation, _)| (index, relation)),
        );
        Ok(())
    }
}
