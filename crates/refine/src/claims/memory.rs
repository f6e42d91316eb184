//! Compares two memories, at the places where their histories differ.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_interp::machine::{Action, Event, Sight};
use pebble_interp::memory::{Node, NodeId, Place, Shape, Written};
use pebble_interp::world::Reach;
use pebble_solver::Exhausted;

use super::{Fault, Judge, Kind};

/// After a longer write, or after more writes, one place that may be any stands for all.
const MAX_BYTES: u64 = 64;
const MAX_PLACES: usize = 256;

/// Where memories may differ.
#[derive(Default)]
struct Places {
    listed: Vec<(Place<Term>, u64)>,
    /// These are compared even so.
    joint: Vec<(Place<Term>, u64)>,
    is_anywhere: bool,
}

impl Judge<'_, '_> {
    /// Goes back from `ends` to the one node that all come from, and notes what is written on the way.
    fn find_places(
        &mut self,
        mut ends: BTreeSet<NodeId>,
        is_compared: &dyn Fn(u32) -> bool,
        places: &mut Places,
    ) -> Result<(), Exhausted> {
        let (d, mut leaks) = (self.world.d, BTreeMap::<u32, BTreeSet<NodeId>>::new());
        while let Some(id) = ends.pop_last().filter(|_| !ends.is_empty()) {
            self.draws.step(1)?;
            let node = self.world.history.get(id);
            match &*node {
                Node::Write { place, what, .. } => {
                    match d.known(&what.bytes(d)).map(|bytes| bytes.low_word()) {
                        Some(0) => {}
                        // Its cells depend on each other, so they cannot be compared one by one.
                        Some(bytes)
                            if matches!(what, Written::Value(_, value) if value.origin.is_some())
                                && bytes > self.world.settings.grain =>
                        {
                            places.joint.push((place.clone(), bytes))
                        }
                        Some(bytes @ ..=MAX_BYTES) if places.listed.len() < MAX_PLACES => {
                            places.listed.push((place.clone(), bytes))
                        }
                        _ => places.is_anywhere = true,
                    }
                }
                Node::Replace { object, .. } if !is_compared(*object) => {}
                Node::Replace { object, contents, is_leak: true, .. } => {
                    _ = leaks.entry(*object).or_default().insert(*contents)
                }
                Node::Choose { .. } => {}
                _ => places.is_anywhere = true,
            }
            ends.extend(node.predecessors());
        }
        leaks.into_values().try_for_each(|contents| self.find_places(contents, is_compared, places))
    }

    pub(super) fn sight_faults(
        &mut self,
        source: &Event<Term>,
        target: &Event<Term>,
    ) -> Result<Vec<Fault>, Exhausted> {
        let is_leaving = matches!(target.action, Action::Return | Action::Unwind);
        match (&source.sight, &target.sight) {
            (Some(old), Some(new)) => self.memory_faults(old, new, is_leaving),
            // The callee cannot look, by a promise that the target does not make.
            (None, _) if !is_leaving => Ok(Vec::new()),
            (None, None) => Ok(Vec::new()),
            _ => Ok(vec![self.fault(
                self.world.d.bool(true),
                Kind::Unfounded("the memory that can be reached".to_owned()),
            )]),
        }
    }

    /// An object that only one function has let out is none that a callee could rightly get at.
    pub fn memory_faults(
        &mut self,
        source: &Sight<Term>,
        target: &Sight<Term>,
        is_leaving: bool,
    ) -> Result<Vec<Fault>, Exhausted> {
        let (d, old, new) = (self.world.d, &source.memory, &target.memory);
        let mut faults = Vec::new();
        if old == new {
            return Ok(faults);
        }
        let is_stack = |id: u32| self.world.is_stack(id);
        let leaked = [old, new].map(|memory| memory.leaked().collect::<BTreeSet<_>>());
        let compared: BTreeSet<u32> = leaked[0]
            .intersection(&leaked[1])
            .copied()
            .filter(|id| !(is_leaving && is_stack(*id)))
            .collect();
        let hidden: BTreeSet<u32> =
            leaked[0].union(&leaked[1]).copied().filter(|id| !compared.contains(id)).collect();
        for id in compared.iter().filter(|id| old.locals[id].is_alive != new.locals[id].is_alive) {
            let [was, is] = [old, new].map(|memory| memory.locals[id].is_alive);
            faults.push(self.fault(
                if is_stack(*id) { d.and_not(&was, &is) } else { d.xor(&was, &is) },
                Kind::Lifetime(self.world.object_word(*id)),
            ));
        }
        let reach = if self.world.settings.is_exact {
            Reach::These(compared.iter().copied().collect())
        } else {
            Reach::Any
        };
        let is_shown = |judge: &mut Self, object: &Term| {
            let candidates = judge.world.candidates(object);
            let is_hidden = hidden
                .iter()
                .filter(|id| candidates.has_any || candidates.known.contains(id))
                .map(|id| d.eq(object, &judge.world.object_word(*id)));
            let is_listed = source
                .only
                .as_ref()
                .map_or(d.bool(true), |only| d.any(only.iter().map(|listed| d.eq(listed, object))));
            d.and_not(&is_listed, &d.any(is_hidden))
        };
        if old.frees != new.frees {
            let number = self.probe(32);
            let object = self.world.reachable(number, &reach);
            let differs =
                d.xor(&self.world.is_freed(old, &object), &self.world.is_freed(new, &object));
            let is_shown = is_shown(self, &object);
            faults.push(Fault {
                happens: d.and(&is_shown, &differs),
                kind: Kind::Lifetime(object),
                is_one_of_many: d.bool(self.counts_places),
            });
        }

        let (mut places, grain) = (Places::default(), self.world.settings.grain);
        self.find_places(
            [old.shared, new.shared].into(),
            &|id| compared.contains(&id),
            &mut places,
        )?;
        let mut listed = places
            .listed
            .into_iter()
            .filter(|_| !places.is_anywhere)
            .chain(places.joint)
            .unique()
            .map(|(place, bytes)| (place, bytes, d.bool(true)))
            .collect_vec();
        for &space in self.spaces.iter().filter(|_| places.is_anywhere) {
            let address = d.and(
                &self.probe(space.bits.into()),
                &d.constant(Bits::new(space.bits.into(), grain.wrapping_neg())),
            );
            let number = self.probe(32);
            let object = self.world.reachable(number, &reach);
            let is_real = d.not(&self.world.is_outside(
                &object,
                &address,
                &d.number(64, grain as i64),
                space,
            ));
            listed.push((Place { object, address }, grain, is_real));
        }
        if places.is_anywhere && self.spaces.is_empty() {
            faults.push(
                self.fault(
                    d.bool(true),
                    Kind::Unfounded("the memory that can be reached".to_owned()),
                ),
            );
        }
        for (place, bytes, is_real) in listed {
            let is_shown = is_shown(self, &place.object);
            if d.is(&is_shown, false) {
                continue;
            }
            let [before, after] = [old, new]
                .map(|memory| self.world.read(memory.shared, &place, &Shape::Cells(bytes), None));
            let found =
                self.differences(&before, &after, &|lanes| Kind::Content(place.clone(), lanes))?;
            let matters = if found.is_empty() {
                is_shown
            } else {
                d.all([is_shown, is_real, d.not(&self.world.is_freed(old, &place.object))])
            };
            let is_any = d.bool(places.is_anywhere && self.counts_places);
            // The cells of one place are one goal.
            let whole = found.first().map(|first| Fault {
                happens: d.any(found.iter().map(|fault| fault.happens)),
                kind: first.kind.clone(),
                is_one_of_many: d.or(&first.is_one_of_many, &is_any),
            });
            faults.extend(whole.map(|fault| fault.only_if(d, matters)));
        }
        Ok(faults)
    }
}
