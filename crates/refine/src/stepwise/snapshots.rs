//! What the source had at each site, and which of that the target is likely to have at one of its own.

use pebble_bits::Term;
use pebble_interp::Value;
use pebble_interp::machine::{Machine, State};
use pebble_interp::world::Guard;
use pebble_ir::{Exit, Function, Kind};
use pebble_solver::Simplifier;
use rustc_hash::FxHashMap;

use super::paths::Paths;
use crate::align::look;
use crate::pair::Pair;

/// Of the sites that look alike, those nearest to the last twin.
const MAX_LOOKALIKES: usize = 48;

pub struct Snapshot {
    /// That of the innermost loop that is cut.
    pub trip: u32,
    pub guard: Guard,
    pub operands: Vec<Value<Term>>,
    /// Where the state matters.
    pub state: Option<State<Term>>,
    site: usize,
}

#[derive(Default)]
pub struct Snapshots {
    /// In the order in which the source ran.
    all: Vec<Snapshot>,
    by_site: FxHashMap<usize, Vec<usize>>,
    by_look: FxHashMap<u64, Vec<usize>>,
    /// The last that was taken for a twin, and for each one the guard under which it last was.
    last: usize,
    taken: FxHashMap<usize, Guard>,
}

/// That of an instruction with an effect, or of an exit.
fn look_at(function: &Function, site: usize) -> Option<u64> {
    let Some(instruction) = function.instructions.get(site) else {
        let exit = &function.blocks.get(site - function.instructions.len())?.exit;
        return match exit {
            Exit::Return(_) => Some(0),
            Exit::Switch { value, .. } => Some(function.type_of(value).lane_bits().into()),
            _ => None,
        };
    };
    let has_effect = instruction.kind.access().is_some()
        || matches!(instruction.kind, Kind::Call(_) | Kind::Free);
    has_effect.then(|| look(function, instruction).0)
}

impl Snapshots {
    pub fn take(
        &mut self,
        machine: &Machine<'_, '_, Simplifier>,
        trip: u32,
        operands: &[Value<Term>],
    ) {
        let (function, site) = (machine.frame.function, machine.frame.index);
        let look = look_at(function, site);
        let state =
            (look.is_some() || site >= function.instructions.len()).then(|| machine.state.clone());
        self.by_site.entry(site).or_default().push(self.all.len());
        look.into_iter()
            .for_each(|look| self.by_look.entry(look).or_default().push(self.all.len()));
        let (guard, operands) = (machine.state.guard, operands.to_vec());
        self.all.push(Snapshot { trip, guard, operands, state, site });
    }

    /// With its site. Code that is copied or moved has a twin that runs whenever it does.
    pub fn twin(
        &mut self,
        pair: &Pair<'_>,
        paths: &mut Paths,
        trips: &[u32],
        machine: &Machine<'_, '_, Simplifier>,
        operands: &[Value<Term>],
    ) -> Option<(usize, &Snapshot)> {
        let (function, site, guard) =
            (machine.frame.function, machine.frame.index, machine.state.guard);
        let aligned = pair.alignment().source_of(site);
        let own = aligned.and_then(|twin| self.by_site.get(&twin)).map_or(&[][..], Vec::as_slice);
        let is_plain =
            |id: &usize| self.all[*id].guard == guard && self.all[*id].operands == operands;
        let look = look_at(function, site);
        let alike = look.and_then(|look| self.by_look.get(&look)).map_or(&[][..], Vec::as_slice);
        let alike =
            if own.len() == 1 && own.iter().all(is_plain) && !self.taken.contains_key(&own[0]) {
                &[]
            } else {
                alike
            };
        let start = alike.partition_point(|id| *id < self.last).saturating_sub(MAX_LOOKALIKES / 2);
        let here = paths.of(machine.world, guard);
        let fitness = |id: &usize| {
            let snapshot = &self.all[*id];
            // A value that changes in a loop cannot stand for one outside of it.
            trips.contains(&snapshot.trip).then_some(())?;
            let there = paths.of(machine.world, snapshot.guard);
            let (is_implied, is_aligned) =
                (paths.diagrams.implies(here, there), Some(snapshot.site) == aligned);
            (is_implied || (is_aligned && !paths.diagrams.excludes(here, there))).then_some(())?;
            let is_used = self.taken.get(id).is_some_and(|earlier| {
                let earlier = paths.of(machine.world, *earlier);
                !paths.diagrams.excludes(here, earlier)
            });
            let is_same = snapshot.operands == operands;
            (is_aligned || !is_used).then_some(())?;
            let score = 4 * u8::from(is_same && is_implied)
                + 3 * u8::from(is_aligned)
                + 2 * u8::from(here == there)
                + 2 * u8::from(is_implied)
                + 3 * u8::from(!is_used);
            // A lookalike that merely runs earlier is no twin.
            (is_aligned || is_same || here == there || *id > self.last)
                .then_some((score, std::cmp::Reverse(*id)))
        };
        let candidates = own.iter().chain(alike[start..].iter().take(MAX_LOOKALIKES));
        let (_, std::cmp::Reverse(id)) = candidates.filter_map(fitness).max()?;
        if look.is_some() || own.len() > 1 {
            self.last = id;
            self.taken.insert(id, guard);
        }
        Some((self.all[id].site, &self.all[id]))
    }
}
