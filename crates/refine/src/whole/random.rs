//! Looks for a counterexample by running both functions, which is quick and gets deeper than unrolling does.

use pebble_interp::machine::Unrolling;
use pebble_interp::world::Oracle;
use pebble_solver::Budget;

use super::found::Found;
use super::inventor::Inventor;
use super::query::Plan;
use super::reduce::run_and_reduce;
use crate::pair::Pair;

const RUNS: u64 = 30;
const RUNS_WITH_LOOPS: u64 = 72;
const WORK_PER_RUN: u64 = 2 * Budget::WORK_PER_MILLISECOND;
const WORK_PER_INSTRUCTION: u64 = 4;

pub fn search(pair: &Pair<'_>, budget: &Budget) -> Option<Found> {
    // On integers the solver runs its own tests, and faster.
    (pair.bar_to_refutation().is_none() && !pair.is_arithmetic()).then_some(())?;
    let mut oracle = Oracle::default();
    let inventor = Inventor::new(pair, &mut oracle);
    let plan = Plan::exact(Unrolling { iterations: 2000, forks: 2 });
    let (runs, work) = (
        if pair.has_loops() { RUNS_WITH_LOOPS } else { RUNS },
        WORK_PER_RUN + WORK_PER_INSTRUCTION * pair.size() as u64,
    );
    budget.share(10 * work, |budget| {
        (0..runs).take_while(|_| !budget.is_exhausted()).find_map(|seed| {
            // The first runs are kept short, since a loop that never ends tells nothing.
            let share = if seed % 8 == 7 {
                work
            } else {
                work / 4 + WORK_PER_INSTRUCTION * pair.size() as u64
            };
            budget.share(share, |part| {
                run_and_reduce(
                    pair,
                    plan,
                    Oracle { answers: Some(inventor.answers(seed)), ..oracle.clone() },
                    part,
                )
            })
        })
    })
}
