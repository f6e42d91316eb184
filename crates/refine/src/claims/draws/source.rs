//! The source's draws, which answer those of the target.

use super::{Drawn, Draws, MAX_STEPS, Picking, Tag};
use crate::claims::World;
use itertools::Itertools;
use pebble_bits::{Domain, Term, deeply};
use pebble_interp::world::{Making, Origin, OriginId, Unknown};
use pebble_interp::{Lane, Lanes, Value};
use pebble_solver::Exhausted;
use rustc_hash::{FxHashMap, FxHashSet};

/// The source's side of one observation.
struct Answer<'a> {
    target: &'a Drawn,
    /// All members are taken with this tag, where there is one.
    only: Option<Tag>,
    known: FxHashMap<(OriginId, Tag), Lanes<Term>>,
    uses: FxHashMap<OriginId, usize>,
    /// The terms that the target's result depends on.
    relevant: Option<FxHashSet<Term>>,
}

impl Draws {
    /// A member that may match what the target has drawn.
    pub fn some(
        &mut self,
        world: &mut World<'_>,
        value: &Value<Term>,
        target: &Drawn,
    ) -> Result<Lanes<Term>, Exhausted> {
        let has_undef =
            value.origin.is_some_and(|id| world.origin(id).inputs & Origin::<()>::UNDEF != 0);
        if self.picking == Picking::Witness && target.known.is_empty() && !has_undef {
            return Ok(value.lanes.clone());
        }
        let mut answer = Answer {
            target,
            only: None,
            known: FxHashMap::default(),
            uses: FxHashMap::default(),
            relevant: None,
        };
        self.pick(world, value, Tag::FIRST, 0, &mut answer)
    }

    /// Members besides its lanes, one for each tag that its inputs were drawn with, and those that answer the target.
    pub fn others(
        &mut self,
        world: &mut World<'_>,
        value: &Value<Term>,
    ) -> Result<Vec<Lanes<Term>>, Exhausted> {
        const MAX_OTHERS: usize = 12;
        let (mut tags, mut seen, mut pending) =
            (Vec::new(), FxHashSet::default(), Vec::from_iter(value.origin.map(|id| (id, 0))));
        while let Some((id, depth)) = pending.pop() {
            if seen.insert(id) && !self.is_too_deep(depth) {
                tags.extend(self.members.get(&id).into_iter().flatten().map(|(tag, _)| *tag));
                if let Making::Derived(_, operands) = &world.origin(id).making {
                    pending.extend(
                        operands.iter().filter_map(|operand| Some((operand.origin?, depth + 1))),
                    );
                }
            }
        }
        let target = &Drawn::default();
        let with = |tag: Tag| {
            let mut answer = Answer {
                target,
                only: Some(tag),
                known: FxHashMap::default(),
                uses: FxHashMap::default(),
                relevant: None,
            };
            self.pick(world, value, Tag::FIRST, 0, &mut answer)
        };
        let mut found: Vec<_> =
            tags.into_iter().unique().take(MAX_OTHERS).map(with).try_collect()?;
        let latest = std::mem::take(&mut self.latest);
        let has_undef =
            value.origin.is_none_or(|id| world.origin(id).inputs & Origin::<()>::UNDEF != 0);
        for drawn in latest.iter().filter(|_| !has_undef) {
            found.push(self.some(world, value, drawn)?);
        }
        self.latest = latest;
        Ok(found)
    }

    fn is_too_deep(&self, depth: u32) -> bool {
        self.cut.is_some_and(|cut| depth > 8 + 2 * cut.depth)
    }

    fn pick(
        &mut self,
        world: &mut World<'_>,
        value: &Value<Term>,
        tag: Tag,
        depth: u32,
        answer: &mut Answer<'_>,
    ) -> Result<Lanes<Term>, Exhausted> {
        let Some(id) = value.origin.filter(|_| !self.is_too_deep(depth)) else {
            return Ok(value.lanes.clone());
        };
        if let Some(known) = answer.known.get(&(id, tag)) {
            return Ok(known.clone());
        }
        self.step(value.len())?;
        let (origin, is_witness) =
            (world.origin(id), self.picking == Picking::Witness || answer.only.is_some());
        let has_undef = origin.inputs & Origin::<()>::UNDEF != 0 && answer.only.is_none();
        // Where the target has not gone further in, neither can the source.
        let is_last = |lanes: &Lanes<Term>| {
            self.members
                .get(&id)
                .is_some_and(|members| members.iter().any(|(_, member)| member == lanes))
        };
        let taken = answer.target.by_origin.get(&id).filter(|drawn| {
            is_witness
                && (((value.len() == 1
                    || answer.target.outer.get(&id) > Some(&0)
                        && self.cut.is_some_and(|cut| id < cut.common))
                    && !has_undef)
                    || drawn.iter().any(is_last))
        });
        let only = answer
            .only
            .and_then(|only| self.members.get(&id)?.iter().find(|(tag, _)| *tag == only));
        let lanes = match (&origin.making, only, taken) {
            (_, Some((_, lanes)), _) => lanes.clone(),
            (Making::Undef(_), ..) if answer.only.is_none() => {
                self.variables(world, id, value, answer)
            }
            (_, _, Some(drawn)) => Self::next_of(world, id, drawn, answer),
            (Making::Derived(recipe, operands), ..) => {
                let is_told_apart = !is_witness
                    || has_undef
                    || answer.target.known.len() > answer.target.by_origin.len();
                let tags = if is_told_apart {
                    self.spread(world, id, recipe, operands, tag)
                } else {
                    vec![tag; operands.len()]
                };
                let each: Vec<_> = operands
                    .iter()
                    .zip(tags)
                    .map(|(operand, tag)| {
                        deeply(|| self.pick(world, operand, tag, depth + 1, answer))
                    })
                    .try_collect()?;
                match each.iter().zip(operands).all(|(lanes, operand)| *lanes == operand.lanes) {
                    true => value.lanes.clone(),
                    false => world.cook(recipe, &each.iter().map(|lanes| &lanes[..]).collect_vec()),
                }
            }
            _ if is_witness => value.lanes.clone(),
            (Making::Input(unknown), ..) if self.picking == Picking::Members => {
                self.one_of_members(world, id, unknown, value)
            }
            _ => self.variables(world, id, value, answer),
        };
        answer.known.insert((id, tag), lanes.clone());
        Ok(lanes)
    }

    /// The draws that have no bearing on the target's result, as on a lane that it drops, are passed over.
    fn next_of(
        world: &World<'_>,
        id: OriginId,
        drawn: &[Lanes<Term>],
        answer: &mut Answer<'_>,
    ) -> Lanes<Term> {
        let mut fitting = drawn.iter().collect_vec();
        if drawn.len() > 1 {
            let roots = answer.target.lanes.iter().flat_map(Lane::words).copied().collect_vec();
            let relevant = answer.relevant.get_or_insert_with(|| {
                let is_input =
                    |id: &OriginId| !matches!(world.origin(*id).making, Making::Derived(..));
                let members = answer
                    .target
                    .by_origin
                    .iter()
                    .filter(|(id, _)| is_input(id))
                    .flat_map(|(_, drawn)| drawn.iter().flatten());
                let members: FxHashSet<Term> = members.map(|lane| lane.bits).collect();
                crate::claims::nearest(&world.d.graph, &roots, |term| members.contains(&term))
                    .take(MAX_STEPS / 10)
                    .collect()
            });
            let matters =
                |lanes: &&Lanes<Term>| lanes.iter().any(|lane| relevant.contains(&lane.bits));
            fitting = Some(drawn.iter().filter(matters).collect_vec())
                .filter(|some| !some.is_empty())
                .unwrap_or(fitting);
        }
        let uses = answer.uses.entry(id).or_default();
        *uses += 1;
        fitting[(*uses).min(fitting.len()) - 1].clone()
    }

    fn variables(
        &mut self,
        world: &mut World<'_>,
        id: OriginId,
        value: &Value<Term>,
        answer: &mut Answer<'_>,
    ) -> Lanes<Term> {
        let (graph, first) = (&world.d.graph, self.picks.len());
        let lanes = Self::anything(world, id, value, |width| {
            self.picks.push(graph.variable(width));
            self.picks[self.picks.len() - 1]
        });
        let alike = match answer.target.by_origin.get(&id) {
            Some(drawn) => Self::next_of(world, id, drawn, answer),
            None if matches!(world.origin(id).making, Making::Undef(_)) => {
                answer.target.lanes.clone()
            }
            None => value.lanes.clone(),
        };
        let fitting = self.picks[first..]
            .iter()
            .zip(&alike)
            .filter(|(pick, lane)| graph.width(pick) == graph.width(&lane.bits));
        self.guess.extend(fitting.map(|(pick, lane)| (*pick, lane.bits)));
        lanes
    }

    fn one_of_members(
        &mut self,
        world: &mut World<'_>,
        id: OriginId,
        unknown: &Unknown<Term>,
        value: &Value<Term>,
    ) -> Lanes<Term> {
        let (d, mut lanes) = (world.d, value.lanes.clone());
        for (other, members) in self.members.iter().sorted_by_key(|(other, _)| **other) {
            let is_same = match (&world.origin(*other).making, unknown.at) {
                _ if *other == id => d.bool(true),
                (Making::Input(Unknown { subject, at: Some(at), lane, shape, .. }), Some(own))
                    if (subject, lane, shape)
                        == (&unknown.subject, &unknown.lane, &unknown.shape)
                        && d.width(&at[1]) == d.width(&own[1]) =>
                {
                    d.and(&d.eq(&at[0], &own[0]), &d.eq(&at[1], &own[1]))
                }
                _ => continue,
            };
            for (_, member) in members {
                self.picks.push(d.graph.variable(1));
                let is_picked = d.and(&is_same, &self.picks[self.picks.len() - 1]);
                lanes = member
                    .iter()
                    .zip(&lanes)
                    .map(|(then, other)| Lane::choose(d, &is_picked, then, other))
                    .collect();
            }
        }
        lanes
    }
}
