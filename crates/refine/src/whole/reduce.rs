//! Makes a counterexample on invented inputs smaller, by running it again with plainer ones.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use pebble_bits::{Bits, Term};
use pebble_interp::world::{Name, Oracle, Part};
use pebble_solver::Budget;

use super::found::{Found, run};
use super::query::Plan;
use crate::pair::Pair;

const WORK: u64 = 60 * Budget::WORK_PER_MILLISECOND;
/// For each instruction of the source, in each run.
const WORK_PER_INSTRUCTION: u64 = 10;

type Key = (Name, Option<[Bits; 2]>);

/// Runs both functions on what `oracle` invents.
pub fn run_and_reduce(
    pair: &Pair<'_>,
    plan: Plan,
    oracle: Oracle<Term>,
    budget: &Budget,
) -> Option<Found> {
    let invent = oracle.answers.as_ref()?.invent.clone()?;
    let asked: Rc<RefCell<Vec<(Key, Bits)>>> = Rc::default();
    let run_with = |changed: Vec<(Key, Bits)>, budget: &Budget| {
        let (mut oracle, invent, asked) = (oracle.clone(), invent.clone(), asked.clone());
        oracle.answers.as_mut()?.invent = Some(Rc::new(move |name, at| {
            let own = changed.iter().find(|(key, _)| key.0 == *name && key.1.as_ref() == at);
            let value = own.map_or_else(|| invent(name, at), |(_, value)| value.clone());
            asked.borrow_mut().push(((name.clone(), at.cloned()), value.clone()));
            value
        }));
        run(pair, plan, oracle, budget)
    };
    let mut shown = run_with(Vec::new(), budget)?;
    let is_large = |((name, _), value): &(Key, Bits)| name.part == Part::Bits && !value.is_zero();
    let large =
        asked.take().into_iter().filter(is_large).map(|(key, _)| key).unique().collect_vec();
    let (mut pending, mut changed, budget) = (vec![&large[..]], Vec::new(), Budget::of_work(WORK));
    let cost = WORK_PER_INSTRUCTION * pair.functions()[0].instructions.len() as u64;
    while let Some(keys) = pending.pop() {
        let values: &[i64] = if keys.len() == 1 { &[0, 1, -1] } else { &[0] };
        let found = values.iter().take_while(|_| budget.spend(cost).is_ok()).find_map(|value| {
            let more = keys.iter().map(|key| (key.clone(), Bits::signed(key.0.width, *value)));
            let all = changed.iter().cloned().chain(more).collect_vec();
            Some((run_with(all.clone(), &budget)?, all))
        });
        match found {
            Some(better) => (shown, changed) = better,
            None if keys.len() > 1 => pending.extend(keys.chunks(keys.len().div_ceil(2))),
            None => {}
        }
    }
    Some(Found::by_testing(shown))
}
