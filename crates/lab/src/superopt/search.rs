//! Enumerates the programs of one length, given that no shorter one works.
//!
//! A program is dropped only if it is wrong on an example, or if another one that is no longer and
//! is kept computes the same on *every* example. The last instruction is not enumerated: for each
//! example a table says which last instructions turn a given value into the wanted result.

use std::sync::atomic::{AtomicU64, Ordering};

use itertools::{Itertools, iproduct};
use pebble_ir::Function;
use pebble_meter::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::problem::{Byte, Example, OPERATIONS, POISON, Problem, Step};

/// The examples that every candidate is tested on first.
const PROBES: usize = 16;
type Probed = [Byte; PROBES];

/// The ways to combine a new value with another: an operation, and whether the new one is on the right.
fn forms() -> impl Iterator<Item = (u8, bool)> + Clone {
    let commutes = |op: u8| OPERATIONS[usize::from(op)].swapped().is_some();
    iproduct!(0..OPERATIONS.len() as u8, [false, true])
        .filter(move |(op, is_right)| !is_right || !commutes(*op))
}

fn combine((op, is_right): (u8, bool), new: usize, other: usize) -> Step {
    Step {
        op,
        operands: if is_right { [other, new] } else { [new, other] }.map(|operand| operand as u16),
    }
}

/// The first program of `length` instructions that refines the source, and the number of candidates.
pub fn of_length(
    problem: &Problem<'_>,
    length: usize,
    progress: &dyn Progress,
) -> (Option<Function>, u64) {
    let space = Space::new(problem);
    let total = AtomicU64::new(0);
    progress.start(&format!("length {length}"), space.openings.len() as u64);
    let explore = |opening: usize| {
        let mut walk = Walk {
            space: &space,
            length,
            values: space.leaves.clone(),
            steps: SmallVec::new(),
            candidates: 0,
            refuters: Vec::new(),
        };
        let found = walk.open_with(opening);
        total.fetch_add(walk.candidates, Ordering::Relaxed);
        progress.advance(1);
        found
    };
    let openings = 0..space.openings.len();
    let found = if length < 4 {
        openings.into_iter().find_map(explore)
    } else {
        openings.into_par_iter().by_uniform_blocks(16).find_map_first(explore)
    };
    (found, total.into_inner())
}

enum Simple {
    Leaf(usize),
    Opening(Step),
}

struct Space<'p> {
    problem: &'p Problem<'p>,
    forms: Vec<(u8, bool)>,
    goal: Probed,
    leaves: Vec<Probed>,
    /// One instruction on leaves for each function that such instructions compute and no leaf does.
    openings: Vec<(Step, Probed)>,
    /// The openings and the leaves, by their probed values.
    known: FxHashMap<Probed, Vec<Simple>>,
    /// By probe, other value and new value: the forms that give the goal, as bits.
    finishers: Vec<[[u16; 256]; 256]>,
    /// By probe and new value: the pairs of a form and a leaf that give the goal, hashed to bits.
    /// The new value with itself counts as one more leaf.
    leaf_finishers: Vec<[u128; 256]>,
}

impl<'p> Space<'p> {
    fn new(problem: &'p Problem<'p>) -> Self {
        let probes = probes(&problem.examples);
        let leaf_count = problem.leaves.len();
        let mut space = Self {
            problem,
            forms: forms().collect(),
            goal: probes.map(|probe| probe.result.into()),
            leaves: (0..leaf_count)
                .map(|leaf| probes.map(|probe| problem.leaf_value(leaf, &probe)))
                .collect(),
            openings: Vec::new(),
            known: FxHashMap::default(),
            finishers: vec![[[0; 256]; 256]; PROBES],
            leaf_finishers: vec![[0; 256]; PROBES],
        };
        for (leaf, values) in space.leaves.iter().enumerate() {
            space.known.entry(*values).or_default().push(Simple::Leaf(leaf));
        }
        for (new, other, form) in
            iproduct!(0..leaf_count, 0..leaf_count, forms()).filter(|(new, other, _)| new <= other)
        {
            let step = combine(form, new, other);
            if let Some(values) =
                space.probed(step, &space.leaves).filter(|values| !space.is_known(&[step], values))
            {
                space.known.entry(values).or_default().push(Simple::Opening(step));
                space.openings.push((step, values));
            }
        }
        space.tabulate_finishers();
        space
    }

    fn tabulate_finishers(&mut self) {
        let size = 1 << self.problem.width;
        for (bit, &(op, is_right)) in self.forms.iter().enumerate() {
            for (left, right) in iproduct!(0..size, 0..size) {
                let result = self.problem.tables[usize::from(op)][left][right];
                let (new, other) = if is_right { (right, left) } else { (left, right) };
                if self.goal.contains(&result) {
                    self.goal
                        .iter()
                        .positions(|goal| *goal == result)
                        .for_each(|probe| self.finishers[probe][other][new] |= 1 << bit);
                }
            }
        }
        for (probe, new) in iproduct!(0..PROBES, 0..size) {
            let others = self.leaves.iter().map(|leaf| usize::from(leaf[probe])).chain([new]);
            let hashed = |(leaf, other): (usize, usize)| {
                u128::from(self.finishers[probe][other][new])
                    .rotate_left((leaf * self.forms.len()) as u32)
            };
            self.leaf_finishers[probe][new] =
                others.enumerate().map(hashed).fold(0, |all, bits| all | bits);
        }
    }

    /// `None` if the step is poison on a probe, which would reach the result.
    #[inline]
    fn probed(&self, step: Step, values: &[Probed]) -> Option<Probed> {
        let [left, right] = step.operands.map(|operand| &values[usize::from(operand)]);
        let probed: Probed =
            std::array::from_fn(|probe| self.problem.apply(step.op, left[probe], right[probe]));
        (!probed.contains(&POISON)).then_some(probed)
    }

    /// Whether a leaf or an opening equals the last of `steps` on every example.
    fn is_known(&self, steps: &[Step], values: &Probed) -> bool {
        let problem = self.problem;
        let agrees = |known: &Simple, example: &Example| {
            let value = problem.evaluate(steps, example);
            value == POISON
                || value
                    == match *known {
                        Simple::Leaf(leaf) => problem.leaf_value(leaf, example),
                        Simple::Opening(step) => problem.evaluate(&[step], example),
                    }
        };
        // Beyond openings this only saves time, which a comparison on many examples would cost again.
        let is_worth_it = steps.len() == 1 || problem.examples.len() <= 256;
        is_worth_it
            && self
                .known
                .get(values)
                .into_iter()
                .flatten()
                .any(|known| problem.examples.iter().all(|example| agrees(known, example)))
    }
}

/// Examples with as many different results as there are, since each rules out other programs.
fn probes(examples: &[Example]) -> [Example; PROBES] {
    let mut seen = [0; 256];
    let mut occurrence = |example: &Example| {
        seen[usize::from(example.result)] += 1;
        seen[usize::from(example.result)]
    };
    let varied = examples
        .iter()
        .map(|example| (occurrence(example), example))
        .sorted_by_key(|ranked| ranked.0)
        .collect_vec();
    std::array::from_fn(|probe| *varied[probe % varied.len()].1)
}

/// A depth-first walk over the programs that start with one opening.
struct Walk<'s> {
    space: &'s Space<'s>,
    length: usize,
    /// Those of the leaves, then those of the steps.
    values: Vec<Probed>,
    steps: SmallVec<[Step; 4]>,
    candidates: u64,
    /// Examples on which programs that passed the probes were wrong.
    refuters: Vec<Example>,
}

impl Walk<'_> {
    fn open_with(&mut self, opening: usize) -> Option<Function> {
        let (step, values) = self.space.openings[opening];
        self.descend(step, values, Some(opening))
    }

    /// Appends a step, which is `opening` if it uses only leaves, and tries all that can follow.
    fn descend(&mut self, step: Step, values: Probed, opening: Option<usize>) -> Option<Function> {
        self.steps.push(step);
        self.values.push(values);
        let found = match self.length - self.steps.len() {
            0 => {
                self.candidates += 1;
                if values == self.space.goal { self.confirm() } else { None }
            }
            1 => self.finish(),
            _ => self.extend(opening),
        };
        self.steps.pop();
        self.values.pop();
        found
    }

    /// The results that no step uses yet.
    fn unused(&self) -> SmallVec<[usize; 3]> {
        let is_used =
            |value: &usize| self.steps.iter().any(|step| step.operands.contains(&(*value as u16)));
        (self.space.leaves.len()..self.values.len()).filter(|value| !is_used(value)).collect()
    }

    fn extend(&mut self, last_opening: Option<usize>) -> Option<Function> {
        let space = self.space;
        let unused = self.unused();
        let is_next_to_last = self.steps.len() + 2 == self.length;
        // The last instruction takes the next value and one more, so at most one may stay unused.
        let left_over = |step: &Step| -> SmallVec<[usize; 3]> {
            unused
                .iter()
                .copied()
                .filter(|value| !step.operands.contains(&(*value as u16)))
                .collect()
        };
        for (new, other) in (space.leaves.len()..self.values.len())
            .flat_map(|new| (0..=new).map(move |other| (new, other)))
        {
            let left_over = left_over(&combine((0, false), new, other));
            if is_next_to_last && left_over.len() > 1 {
                continue;
            }
            for &form in &space.forms {
                let step = combine(form, new, other);
                if is_next_to_last && !self.may_finish(step, left_over.first().copied()) {
                    continue;
                }
                let Some(values) = space.probed(step, &self.values) else { continue };
                let steps: SmallVec<[Step; 4]> = self.steps.iter().copied().chain([step]).collect();
                if (is_next_to_last || !space.is_known(&steps, &values))
                    && let Some(found) = self.descend(step, values, None)
                {
                    return Some(found);
                }
            }
        }
        if is_next_to_last && unused.len() > 1 {
            return None;
        }
        // Two openings in a row can be exchanged, so only one order is tried.
        (last_opening.map_or(0, |last| last + 1)..space.openings.len()).find_map(|opening| {
            let is_hopeless = is_next_to_last
                && !self.may_finish(space.openings[opening].0, unused.first().copied());
            if is_hopeless { None } else { self.open_with(opening) }
        })
    }

    /// Whether some last instruction may take the result of `step` to the goal, with `partner` as its
    /// other operand if that is given. This is the inner loop: it looks at as few probes as it can.
    #[inline]
    fn may_finish(&mut self, step: Step, partner: Option<usize>) -> bool {
        let space = self.space;
        let [left, right] = step.operands.map(|operand| &self.values[usize::from(operand)]);
        let partners = partner.map_or(&self.values[space.leaves.len()..], |partner| {
            std::slice::from_ref(&self.values[partner])
        });
        self.candidates +=
            (space.forms.len() * partner.map_or(self.values.len() + 1, |_| 1)) as u64;
        let (mut with_leaf, mut with_result) =
            (if partner.is_some() { 0 } else { u128::MAX }, u64::MAX);
        for probes in (0..PROBES).step_by(2) {
            for probe in [probes, probes + 1] {
                let new = usize::from(space.problem.apply(step.op, left[probe], right[probe]));
                if new == usize::from(POISON) {
                    return false;
                }
                with_leaf &= space.leaf_finishers[probe][new % 256];
                let forms = |partner: &Probed| {
                    u64::from(space.finishers[probe][usize::from(partner[probe] as u8)][new % 256])
                };
                with_result &= partners.iter().fold(0, |all, partner| all << 16 | forms(partner));
            }
            if with_leaf == 0 && with_result == 0 {
                return false;
            }
        }
        true
    }

    fn finish(&mut self) -> Option<Function> {
        let (space, new) = (self.space, self.values.len() - 1);
        self.candidates +=
            if self.length == 2 { (space.forms.len() * self.values.len()) as u64 } else { 0 };
        (0..=new).find_map(|other| {
            let on_probe = |probe: usize| {
                space.finishers[probe][usize::from(self.values[other][probe])]
                    [usize::from(self.values[new][probe])]
            };
            let forms = (0..PROBES).map(on_probe).fold(u16::MAX, |all, forms| all & forms);
            space.forms.iter().enumerate().filter(|(bit, _)| forms >> bit & 1 == 1).find_map(
                |(_, form)| {
                    self.steps.push(combine(*form, new, other));
                    let found = self.confirm();
                    self.steps.pop();
                    found
                },
            )
        })
    }

    fn confirm(&mut self) -> Option<Function> {
        let problem = self.space.problem;
        let is_wrong = |example: &&Example| {
            problem.evaluate(&self.steps, example) != u16::from(example.result)
        };
        if self.refuters.iter().rev().any(|example| is_wrong(&example)) {
            return None;
        }
        match problem.examples.iter().find(is_wrong) {
            Some(example) => self.refuters.push(*example),
            None => return problem.answer(&self.steps),
        }
        None
    }
}
