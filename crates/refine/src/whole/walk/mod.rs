//! Looks for a counterexample deep in a large function, by building the inputs that lead there.
//!
//! A walk follows one path of the source, through a place that has changed. Each branch, and each way to be
//! undefined, asks something of the inputs, and the solver mends them to suit. Then the target follows with the same
//! inputs, which are mended once more to make it differ. None of this is trusted: both then run from the entry.

mod model;
mod route;
mod supply;
mod walker;

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use pebble_bits::Term;
use pebble_interp::machine::{Machine, Unrolling};
use pebble_interp::world::{Oracle, Side};
use pebble_solver::{Budget, Simplifier};
use route::Map;
use supply::Supply;
use walker::Walker;

use super::found::Found;
use super::inventor::Inventor;
use super::query::{Plan, limits_callees};
use super::reduce::run_and_reduce;
use crate::changes::changed_sites;
use crate::claims::World;
use crate::pair::Pair;

/// Each walk gets more than the one before.
const FIRST_WORK: u64 = 12 * Budget::WORK_PER_MILLISECOND;
const MORE_WORK: u64 = Budget::WORK_PER_MILLISECOND;
const WORK: u64 = 1500 * Budget::WORK_PER_MILLISECOND;
/// All of them on the one path.
const UNROLLING: Unrolling = Unrolling { iterations: 2000, forks: 2000 };

pub struct Walks<'p> {
    pair: &'p Pair<'p>,
    map: Map<'p>,
    oracle: Oracle<Term>,
    /// Its seed counts the walks.
    inventor: Inventor,
    sites: Vec<usize>,
}

impl<'p> Walks<'p> {
    pub const FEW: usize = 6;
    pub const MANY: usize = 150;

    pub fn new(pair: &'p Pair<'p>) -> Self {
        let mut sites = changed_sites(pair.functions(), pair.alignment());
        Rng::with_seed(0).shuffle(&mut sites);
        Self::through(pair, sites)
    }

    /// They take the source's `sites` in turn.
    pub(super) fn through(pair: &'p Pair<'p>, sites: Vec<usize>) -> Self {
        let mut oracle = Oracle::default();
        let inventor = Inventor::new(pair, &mut oracle);
        Self { pair, map: Map::new(pair.functions()[0]), oracle, inventor, sites }
    }

    /// Takes `count` more.
    pub fn search(&mut self, count: usize, budget: &Budget) -> Option<Found> {
        (self.pair.bar_to_refutation().is_none() && !self.sites.is_empty()).then_some(())?;
        budget.share(WORK, |budget| {
            (0..count).take_while(|_| !budget.is_exhausted()).find_map(|_| {
                let (plan, oracle) = self.take(&[Side::Source, Side::Target], budget)?;
                budget.share(self.work(), |part| run_and_reduce(self.pair, plan, oracle, part))
            })
        })
    }

    fn work(&self) -> u64 {
        FIRST_WORK + MORE_WORK * self.inventor.seed
    }

    /// Gives the answers on which the source runs through the next site, and to its end.
    pub(super) fn take(&mut self, sides: &[Side], budget: &Budget) -> Option<(Plan, Oracle<Term>)> {
        self.inventor.seed += 1;
        let has_idle_callees =
            !self.inventor.seed.is_multiple_of(4) || limits_callees(self.pair.functions()[0]);
        let plan = Plan { has_idle_callees, ..Plan::exact(UNROLLING) };
        budget.share(self.work(), |part| self.walk(plan, sides, part))
    }

    fn walk(
        &mut self,
        plan: Plan,
        sides: &[Side],
        budget: &Budget,
    ) -> Option<(Plan, Oracle<Term>)> {
        let Self { pair, map, inventor, .. } = self;
        let site = self.sites[inventor.seed as usize % self.sites.len()];
        let (functions, terms) = (pair.functions(), Rc::new(Simplifier::new(budget.deadline())));
        let supply =
            Rc::new(RefCell::new(Supply::new(terms.clone(), inventor.clone(), functions[0])));
        let settings = plan.settings(pair);
        let (mut world, shared) = (World::new(&terms, functions, settings), supply.clone());
        let supplier = Rc::new(move |name: &_, at| shared.borrow_mut().give(name, at));
        world.oracle = Oracle { supplier: Some(supplier), ..self.oracle.clone() };
        let route = map.route_through(site, inventor.rng(site));
        let mut walker = Walker::new(pair, route, site, &supply, inventor.seed, budget);
        for &side in sides {
            let mut machine = Machine::new(&mut world, functions[side as usize], side);
            machine.twins = pair.alignment().twins[side as usize].clone();
            machine.pass_unknowns(functions);
            let behavior = machine.execute(&pair.nests[side as usize], &mut walker);
            if side == Side::Source
                && !behavior.is_ok_and(|behavior| walker.has_arrived(&terms, &behavior))
            {
                let path = walker.route.path;
                map.avoid(&path);
                return None;
            }
        }
        let unrolling = walker.unrolling();
        let answers = Some(supply.borrow_mut().answers());
        Some((
            Plan { unrolling, ..plan },
            Oracle { numbers: world.oracle.numbers, answers, ..Oracle::default() },
        ))
    }
}
