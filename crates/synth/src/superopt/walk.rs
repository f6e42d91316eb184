//! Enumerates all instructions but the last, on a few examples at once.

use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use pebble_ir::{Function, Op};
use pebble_meter::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::finish::Finisher;
use super::problem::Problem;
use super::program::{Step, Steps};
use super::steps::steps_on;

pub const PROBES: usize = 8;

/// A value on the first examples.
#[derive(Clone, Copy)]
pub struct Probed {
    pub words: [u64; PROBES],
    pub width: u32,
}

/// The first program of `length` that refines the source.
pub fn of_length(
    problem: &Problem<'_>,
    length: usize,
    progress: &dyn Progress,
) -> Option<Function> {
    let probe = |index: usize| problem.examples.get(index % problem.examples.len().max(1));
    let probes: [_; PROBES] = (0..PROBES)
        .map(probe)
        .collect::<Option<Vec<_>>>()
        .and_then(|probes| probes.try_into().ok())
        .or_else(|| {
            problem.note_undecided(length);
            None
        })?;
    let argument = |index: usize| Probed {
        words: probes.map(|probe| probe.arguments[index].low_word()),
        width: probes[0].arguments[index].width(),
    };
    let values: SmallVec<[Probed; 8]> =
        (0..problem.source.parameters.len()).map(argument).collect();
    let goal = Probed {
        words: probes.map(|probe| probe.result.low_word()),
        width: probes[0].result.width(),
    };
    let pools: FxHashMap<u32, Vec<u64>> = problem
        .widths
        .iter()
        .filter(|width| **width <= 64)
        .map(|width| (*width, problem.pool(*width)))
        .collect();
    let mut start = Walk {
        problem,
        goal,
        pools: &pools,
        length,
        values,
        steps: Steps::new(),
        choices: Vec::new(),
    };
    if length == 1 {
        return (0..start.values.len()).find_map(|newest| {
            Finisher::new(problem, &goal, &start.values[..newest], None)
                .finish(&start.steps, &start.values[newest])
        });
    }
    start.choices = (0..start.values.len()).flat_map(|newest| start.steps_on(newest)).collect();
    progress.start(&format!("length {length}"), start.choices.len() as u64);
    if length == 2 {
        return start.try_last_but_one(0);
    }
    let explore = |opening: usize| {
        let found = start.clone().descend(opening);
        progress.advance(1);
        found
    };
    (0..start.choices.len())
        .into_par_iter()
        .by_uniform_blocks(if length == 3 { 256 } else { 8 })
        .find_map_first(explore)
}

#[derive(Clone)]
struct Walk<'a> {
    problem: &'a Problem<'a>,
    goal: Probed,
    pools: &'a FxHashMap<u32, Vec<u64>>,
    length: usize,
    /// The arguments, then the results of the steps.
    values: SmallVec<[Probed; 8]>,
    steps: Steps,
    /// The steps on those values, by the newest value that they take. A program takes them in increasing
    /// order, which tries steps that could be exchanged in one order only.
    choices: Vec<Step>,
}

impl Walk<'_> {
    fn steps_on(&self, newest: usize) -> Vec<Step> {
        let widths: SmallVec<[u32; 8]> = self.values.iter().map(|value| value.width).collect();
        steps_on(self.problem, &widths, newest, &|width| self.pools[&width].clone(), true)
    }

    /// `None` if it is poison on a probe. A later `select` could hide that, and such programs are not in the space.
    #[inline]
    fn probed(&self, step: &Step) -> Option<Probed> {
        let mut words = [0; PROBES];
        for (probe, word) in words.iter_mut().enumerate() {
            *word = step.value(|value| self.values[value].words[probe])?;
        }
        Some(Probed { words, width: step.width })
    }

    fn unused(&self) -> SmallVec<[usize; 3]> {
        (self.values.len() - self.steps.len()..self.values.len())
            .filter(|value| !self.steps.iter().any(|step| step.uses(*value)))
            .collect()
    }

    /// Appends the step `choice`, and tries all that can follow.
    fn descend(&mut self, choice: usize) -> Option<Function> {
        let step = self.choices[choice];
        self.values.push(self.probed(&step).filter(|_| !self.problem.options.is_late())?);
        self.steps.push(step);
        let known = self.choices.len();
        self.choices.extend(self.steps_on(self.values.len() - 1));
        let found = match self.length - self.steps.len() {
            2 => self.try_last_but_one(choice + 1),
            _ => (choice + 1..self.choices.len()).find_map(|next| self.descend(next)),
        };
        self.choices.truncate(known);
        (_, _) = (self.steps.pop(), self.values.pop());
        found
    }

    /// The inner loop.
    fn try_last_but_one(&self, first_choice: usize) -> Option<Function> {
        let unused = self.unused();
        let finisher = |partner| Finisher::new(self.problem, &self.goal, &self.values, partner);
        let (free, bound) =
            (finisher(None), unused.iter().map(|value| finisher(Some(*value))).collect_vec());
        let selects = self.problem.operations.contains(&Op::Select);
        let (mut steps, mut tried) = (self.steps.clone(), 0);
        let found = self.choices[first_choice..].iter().find_map(|step| {
            let mut left_over = (0..unused.len()).filter(|index| !step.uses(unused[*index]));
            let finisher = match (left_over.next(), left_over.next()) {
                (None, _) => &free,
                (Some(only), None) => &bound[only],
                // Only a `select` takes three values.
                (Some(first), _)
                    if selects
                        && (step.width == 1
                            || unused.iter().any(|value| self.values[*value].width == 1)) =>
                {
                    &bound[first]
                }
                _ => return None,
            };
            let value = |probe: usize| step.value(|value| self.values[value].words[probe]);
            tried += 1;
            finisher.may_finish([value(0)?, value(1)?], step.width).then_some(())?;
            let newest = self.probed(step)?;
            steps.push(*step);
            let found = finisher.finish(&steps, &newest);
            steps.pop();
            found
        });
        self.problem.candidates.fetch_add(tried, Relaxed);
        found
    }
}
