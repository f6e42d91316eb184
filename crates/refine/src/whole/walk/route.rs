//! Picks the way of a walk through the source: to a change, on to where that shows, and out.

use std::rc::Rc;

use fastrand::Rng;
use itertools::Itertools;
use pathfinding::directed::dijkstra::dijkstra_all;
use pebble_ir::{BlockId, Exit, Function, Kind};
use rustc_hash::FxHashMap;

/// A value is followed through this many of its users.
const MAX_USERS: usize = 6;
/// After this many branches, a block that has not been reached is given up.
const PATIENCE: usize = 150;
const COST_OF_BLOCK: u32 = 4;
const COST_OF_VISIT: u32 = 12;
const COST_OF_FAILURE: u32 = 40;
const FAR: u32 = u32::MAX / 4;

/// What all walks know of the source.
pub struct Map<'f> {
    function: &'f Function,
    predecessors: Vec<Vec<BlockId>>,
    users: Vec<Vec<usize>>,
    /// By block. It rises where walks get stuck.
    costs: Vec<u32>,
}

pub struct Route<'m> {
    map: &'m Map<'m>,
    rng: Rng,
    /// The blocks still to be reached, the next last.
    stops: Vec<BlockId>,
    /// Of them, those after the change.
    after_change: usize,
    /// To the next stop, or without one to an exit.
    distances: Option<Rc<[u32]>>,
    visits: FxHashMap<[BlockId; 2], u32>,
    branches: usize,
    block: BlockId,
    pub path: Vec<BlockId>,
    pub has_met_change: bool,
}

impl<'f> Map<'f> {
    pub fn new(function: &'f Function) -> Self {
        let costs = vec![COST_OF_BLOCK; function.blocks.len()];
        Self { function, predecessors: function.predecessors(), users: function.users(), costs }
    }

    /// The walk got stuck in the last of them, perhaps by an earlier choice.
    pub fn avoid(&mut self, path: &[BlockId]) {
        path.iter().unique().for_each(|block| self.costs[*block] += COST_OF_BLOCK);
        path.last().into_iter().for_each(|block| self.costs[*block] += COST_OF_FAILURE);
    }

    pub fn route_through(&self, mut site: usize, mut rng: Rng) -> Route<'_> {
        let (function, mut stops, mut before_users) = (self.function, Vec::new(), None);
        let mut used = None;
        for _ in 0..=MAX_USERS {
            let instruction = function.instructions.get(site);
            if let Some((Kind::Phi(from), inputs)) =
                instruction.map(|own| (&own.kind, &own.operands))
            {
                let edges = from
                    .iter()
                    .zip(inputs)
                    .filter(|(_, input)| used.is_none() || input.as_instruction() == used);
                stops.extend(rng.choice(edges.map(|(from, _)| *from).collect_vec()));
            }
            stops.push(function.block_at(site));
            before_users.get_or_insert(stops.len());
            stops.extend(function.exit_at(site).and_then(|exit| rng.choice(exit.successors())));
            let Some(user) = self.users.get(site).and_then(|users| rng.choice(users)) else {
                break;
            };
            (used, site) = (Some(site), *user);
        }
        let after_change = stops.len() - before_users.unwrap_or(0);
        stops.reverse();
        let (distances, visits, branches, block, path, has_met_change) = Default::default();
        Route {
            map: self,
            rng,
            stops,
            after_change,
            distances,
            visits,
            branches,
            block,
            path,
            has_met_change,
        }
    }
}

impl Route<'_> {
    pub fn enter(&mut self, block: BlockId) {
        self.block = block;
        self.path.push(block);
        while self.stops.last() == Some(&block) {
            self.has_met_change |= self.stops.len() == self.after_change + 1;
            self.leave_stop();
        }
    }

    fn leave_stop(&mut self) {
        self.stops.pop();
        (self.distances, self.branches) = (None, 0);
    }

    /// All that is left is to end the run.
    pub fn is_done(&self) -> bool {
        self.stops.is_empty()
    }

    fn distances(&mut self) -> Rc<[u32]> {
        let (map, blocks) = (self.map, &self.map.function.blocks);
        let ends = |block: &BlockId| match blocks[*block].exit {
            Exit::Return(_) | Exit::Unwind(_) => true,
            Exit::Unreachable => map.function.instructions[blocks[*block].instructions.clone()]
                .last()
                .is_some_and(|last| matches!(last.kind, Kind::Call(_))),
            _ => false,
        };
        let (stop, rng) = (self.stops.last().copied(), &mut self.rng);
        let measure = || {
            let noise = rng.u32(..4);
            let costs =
                map.costs.iter().map(|cost| cost + rng.u32(..1 + noise * cost)).collect_vec();
            let goals =
                stop.map_or_else(|| (0..blocks.len()).filter(ends).collect(), |stop| vec![stop]);
            let found = dijkstra_all(&None, |block: &Option<BlockId>| {
                let before = block.map_or(&goals, |block| &map.predecessors[block]);
                before.iter().map(|before| (Some(*before), costs[*before])).collect_vec()
            });
            (0..blocks.len())
                .map(|block| found.get(&Some(block)).map_or(FAR, |(_, cost)| *cost))
                .collect()
        };
        self.distances.get_or_insert_with(measure).clone()
    }

    /// The successors of the block, the best first. `None` if the change is out of reach.
    pub fn ways(&mut self) -> Option<Vec<BlockId>> {
        let mut ways = self.map.function.blocks[self.block]
            .exit
            .successors()
            .into_iter()
            .unique()
            .collect_vec();
        self.branches += 1;
        loop {
            let distances = self.distances();
            let is_lost = self.branches > PATIENCE && self.has_met_change
                || ways.iter().all(|way| distances[*way] == FAR);
            if is_lost && !self.is_done() {
                self.has_met_change.then(|| self.leave_stop())?;
                continue;
            }
            let visits = |way: &BlockId| self.visits.get(&[self.block, *way]).copied().unwrap_or(0);
            ways.sort_by_key(|way| distances[*way] + COST_OF_VISIT * visits(way));
            return Some(ways);
        }
    }

    pub fn take(&mut self, way: BlockId) {
        *self.visits.entry([self.block, way]).or_default() += 1;
    }
}
