//! Runs the target's loop from the source's state, and proves that its phis stay related to the source's.

use super::body::Inside;
use super::{Head, Run};
use crate::stepwise::Stepper;
use crate::stepwise::adopt::opposite;
use crate::stepwise::loops::Relation;
use crate::stepwise::prover::Effort;
use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Value;
use pebble_interp::machine::Halt;
use pebble_interp::world::{Recipe, Side};
use pebble_ir::nest::Loop;
use pebble_ir::{Flags, Function, Kind, Op, Type};
use std::collections::BTreeSet;

impl Stepper<'_, '_> {
    /// The value that `relation` gives the phi at `index`: at the entry, in any iteration, or on the way back.
    fn related(
        machine: Run<'_, '_, '_>,
        head: &Head,
        source: &Function,
        index: usize,
        relation: Relation,
        when: usize,
    ) -> Option<Value<Term>> {
        let (twin, cast) = match relation {
            Relation::Source(twin, cast) => (twin, cast),
            Relation::Opposite(twin) => (twin, None),
            Relation::Constant => return None,
        };
        let value =
            head.values[head.values.binary_search_by_key(&twin, |(known, _)| *known).ok()?].1[when]
                .clone()?;
        if let Relation::Opposite(_) = relation {
            return Some(opposite(machine.world, value));
        }
        let types = [&machine.frame.function.instructions[index].ty, &source.instructions[twin].ty]
            .map(Clone::clone);
        Some(cast.map_or(value.clone(), |cast| {
            machine.world.derive(Recipe::Compute(Kind::Op(cast, Flags::new()), types), &[value])
        }))
    }

    /// The likeliest first.
    fn relations(&self, head: &Head, index: usize) -> Vec<Relation> {
        const MAX_RELATIONS: usize = 24;
        const MAX_TWINS: usize = 64;
        let [source, target] = self.pair.functions();
        let (own, aligned) = (&target.instructions[index], self.pair.alignment().source_of(index));
        // What the twins of its users take in its place.
        let instead = |user: &usize| {
            let twin = source.operands_at(self.pair.alignment().source_of(*user)?);
            let position = target
                .operands_at(*user)
                .iter()
                .position(|own| own.as_instruction() == Some(index))?;
            twin.get(position)?.as_instruction()
        };
        let votes = self.plan.users[index].iter().filter_map(instead).counts();
        let is_namesake = |twin: usize| {
            crate::align::stem(&source.instructions[twin].name)
                .is_some_and(|stem| own.name[1..].starts_with(stem))
        };
        // Of very many, only those near the aligned one.
        let middle =
            head.values.partition_point(|(twin, _)| aligned.is_some_and(|aligned| *twin < aligned));
        let near = head
            .values
            .iter()
            .skip(middle.saturating_sub(MAX_TWINS / 2))
            .take(MAX_TWINS)
            .map(|(twin, _)| *twin);
        let twins = near
            .sorted_by_cached_key(|twin| {
                (
                    source.instructions[*twin].name != own.name
                        || crate::align::stem(&own.name).is_none(),
                    std::cmp::Reverse(votes.get(twin)),
                    Some(*twin) != aligned,
                    !is_namesake(*twin),
                )
            })
            .collect_vec();
        let casts = |twin: &usize| match (&source.instructions[*twin].ty, &own.ty) {
            (Type::Int(old), Type::Int(new)) if old < new => {
                vec![Some(Op::SExt), Some(Op::ZExt)]
            }
            (Type::Int(old), Type::Int(new)) if old > new => {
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
        let bits = twins
            .iter()
            .filter(|twin| own.ty == Type::Int(1) && source.instructions[**twin].ty == own.ty);
        let (namesakes, others): (Vec<_>, Vec<_>) = same.partition(|relation| matches!(relation, Relation::Source(twin, _) if votes.contains_key(twin) || is_namesake(*twin) || Some(*twin) == aligned));
        let (of_phis, casts): (Vec<_>, Vec<_>) = cast.partition(|relation| matches!(relation, Relation::Source(twin, _) if source.instructions[*twin].is_phi()));
        itertools::chain!(
            namesakes,
            of_phis,
            others,
            bits.map(|twin| Relation::Opposite(*twin)),
            casts
        )
        .filter(|relation| !self.plan.refuted.contains(&(index, *relation)))
        .take(MAX_RELATIONS)
        .chain([Relation::Constant])
        .filter(|relation| !self.plan.refuted.contains(&(index, *relation)))
        .collect()
    }

    pub fn cut_target(
        &mut self,
        machine: Run<'_, '_, '_>,
        body: &Loop,
        number: usize,
    ) -> Result<(), Halt> {
        let (function, source) = (machine.frame.function, self.pair.functions()[0]);
        let (inside, changes) = (Inside { function, body }, self.changes(machine, body).clone());
        let Some(entering) = machine.arrive(body.header, self)? else { return Ok(()) };
        let (head, at) = (&self.heads[&number], machine.moment());
        Self::leak_ahead(machine, &changes);
        machine.world.leak(&mut machine.state.memory, head.state.memory.leaked().collect_vec());
        let roots = Self::roots(machine, &inside, &entering);
        let mut relations = Vec::new();
        for (index, value) in function.phis(body.header).zip(&entering) {
            self.prover.budget.spend(1).or(Err(Halt::OutOfBudget))?;
            let candidates = self.relations(head, index);
            let holds = |(effort, relation): &(Effort, Relation)| match Self::related(
                machine, head, source, index, *relation, 0,
            ) {
                Some(old) => self.prover.refines(machine.world, &at, [&old, value], *effort),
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
                && own.iter().filter(|id| leaked.insert(**id)).count() > 0;
            return Err(Halt::NoModel("an object that only the target lets out before a loop"));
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
        let mut any =
            |index: usize, entering: &Value<Term>, relation: Option<Relation>, root| match relation
            {
                Some(Relation::Constant) => entering.clone(),
                relation => relation
                    .and_then(|relation| Self::related(machine, head, source, index, relation, 1))
                    .unwrap_or_else(|| Self::carried(machine, index, root)),
            };
        let values = itertools::izip!(function.phis(body.header), &entering, &relations, roots)
            .map(|(index, entering, (relation, _), root)| any(index, entering, *relation, root))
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
        let (head, at, mut broken) = (&self.heads[&number], machine.moment(), Vec::new());
        for (position, index) in function.phis(body.header).enumerate() {
            let (Some(relation), has_others) = relations[position] else { continue };
            let expected = if relation == Relation::Constant {
                Some(entering[position].clone())
            } else {
                Self::related(machine, head, source, index, relation, 2)
            };
            // Without a way back in the source, the event shows that the target takes none.
            if expected.is_some_and(|old| {
                !self.prover.refines(machine.world, &at, [&old, &returning[position]], Effort::Full)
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
