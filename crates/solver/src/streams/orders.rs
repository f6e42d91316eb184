//! Runs the automaton along each order that the marks may have in one case.

use itertools::Itertools;

use super::automaton::{Automaton, Progress};
use super::circuit::{Flow, Mark};
use crate::Budget;
use crate::bdd::Diagram;
use crate::integers::{Polynomial, Simplex};

const STEPS_PER_WORK: usize = 12;

pub struct Orders<'a, 'c> {
    automaton: &'a mut Automaton<'c>,
    budget: &'a Budget,
    /// For two marks, how much later the second is, and the least of that if it is known not to be negative.
    gaps: Vec<Vec<(Polynomial, Option<u64>)>>,
    /// The ends of the atoms. After those nothing matters.
    last: u64,
}

/// The marks of one place, and what has come before.
#[derive(Clone)]
struct Run {
    simplex: Simplex,
    progress: Progress,
    states: Diagram,
    previous: Vec<Mark>,
}

impl<'a, 'c> Orders<'a, 'c> {
    /// The guesses among `open` that some streams bear out, if the marks are at `places`.
    pub fn explore(
        automaton: &'a mut Automaton<'c>,
        places: &[Polynomial],
        simplex: &Simplex,
        open: Diagram,
        budget: &'a Budget,
    ) -> Option<Diagram> {
        let shows = |bound: &Polynomial| {
            bound.has_no_minus()
                || (!simplex.is_negative(bound)
                    && simplex.clone().add(&(-bound - 1).tightened(), 0, budget).is_err())
        };
        let gap = |first: &Polynomial, second: &Polynomial| {
            let gap = second - first;
            let least = shows(&gap).then(|| u64::from(shows(&(&gap - 1))));
            (gap, least)
        };
        let gaps = places
            .iter()
            .map(|first| places.iter().map(|second| gap(first, second)).collect())
            .collect();
        let tests = automaton
            .circuit
            .streams
            .iter()
            .filter(|own| matches!(own.flow, Flow::Test(..) | Flow::Any(_)));
        let last = tests.fold(0, |last, own| last | 1 << own.end);
        let run = Run {
            simplex: simplex.clone(),
            progress: Progress::default(),
            states: open,
            previous: Vec::new(),
        };
        Self { automaton, budget, gaps, last }.go_on(&run)
    }

    fn go_on(&mut self, run: &Run) -> Option<Diagram> {
        if run.states == Diagram::FALSE || self.last & !run.progress.passed == 0 {
            return Some(run.states);
        }
        let left = (0..self.gaps.len()).filter(|mark| !run.progress.has(*mark)).collect_vec();
        let may_be_first =
            |mark: &Mark| left.iter().all(|other| self.gaps[*other][*mark].1 != Some(1));
        let candidates = left.iter().copied().filter(may_be_first).collect_vec();
        let mut found = Diagram::FALSE;
        for (position, first) in candidates.iter().enumerate() {
            // It is the first of those at the next place.
            let later = |other: &Mark| !candidates[position..].contains(other);
            let mut bounds = left
                .iter()
                .filter(|other| candidates.contains(other))
                .map(|other| (*other, u64::from(later(other))));
            let mut simplex = run.simplex.clone();
            if bounds.all(|(other, least)| self.keep_apart(&mut simplex, [*first, other], least)) {
                let more = self.gather(run, simplex, vec![*first], &candidates[position + 1..])?;
                found = self.automaton.bdd.or(found, more)?;
            }
        }
        Some(found)
    }

    /// Whether the second can be at least so much later, which it then is.
    fn keep_apart(&self, simplex: &mut Simplex, [first, second]: [Mark; 2], least: u64) -> bool {
        let (gap, known) = &self.gaps[first][second];
        let is_excluded = self.gaps[second][first].1.is_some_and(|back| back + least > 0);
        *known >= Some(least)
            || (!is_excluded
                && simplex.add(&(gap - least as i64).tightened(), 0, self.budget).is_ok())
    }

    /// Tries each of `others` at the place of `here`, and after it.
    fn gather(
        &mut self,
        run: &Run,
        simplex: Simplex,
        here: Vec<Mark>,
        others: &[Mark],
    ) -> Option<Diagram> {
        let Some((other, others)) = others.split_first() else {
            return self.arrive(run, simplex, here);
        };
        let mut found = Diagram::FALSE;
        for is_tied in [true, false] {
            let mut simplex = simplex.clone();
            let (marks, least) =
                if is_tied { ([*other, here[0]], 0) } else { ([here[0], *other], 1) };
            if self.keep_apart(&mut simplex, marks, least) {
                let here = here.iter().copied().chain(is_tied.then_some(*other)).collect();
                let more = self.gather(run, simplex, here, others)?;
                found = self.automaton.bdd.or(found, more)?;
            }
        }
        Some(found)
    }

    fn arrive(&mut self, run: &Run, simplex: Simplex, here: Vec<Mark>) -> Option<Diagram> {
        let (mut progress, steps) = (run.progress.clone(), self.automaton.bdd.steps());
        let mut gaps = run
            .previous
            .iter()
            .cartesian_product(&here)
            .map(|(before, own)| &self.gaps[*before][*own].0);
        let length = gaps.find_map(|gap| u64::try_from(gap.as_number()?).ok());
        let states = match run.previous.is_empty() {
            true => run.states,
            false => self.automaton.stretch(&progress, run.states, length)?,
        };
        let states = self.automaton.pass(
            &mut progress,
            here.iter().fold(0, |marks, mark| marks | 1 << mark),
            states,
        )?;
        self.budget
            .spend(2 + ((self.automaton.bdd.steps() - steps) / STEPS_PER_WORK) as u64)
            .ok()?;
        self.go_on(&Run { simplex, progress, states, previous: here })
    }
}
