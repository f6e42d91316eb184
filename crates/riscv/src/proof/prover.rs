//! The variables of a proof, and its questions to the solver.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::{Assignment, Binary, Bits, Concrete, Domain, Node, Term, Terms};
use pebble_solver::{Budget, solve};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::Location;
use crate::Words;
use crate::isa::Register;

const WORK_FOR_GUESS: u64 = 60 * Budget::WORK_PER_MILLISECOND;
const SAMPLES: usize = 3;
const LARGE_SAMPLES: usize = 6;

/// What a variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// By its index and its lane.
    Parameter(usize, usize),
    /// What a place held when the function was entered.
    Entry(Location),
    /// The address of an object that the code has no need of.
    Unplaced(usize),
    /// The latest value of an instruction of the source that is no function of its operands, by index and lane.
    Latest(usize, usize),
    /// Whether that is poison.
    Poison(usize, usize),
    /// What an invariant leaves open of a place.
    Open(Location),
    /// Something unknown on the path in hand, by its number there.
    Fresh(usize),
}

impl Name {
    pub fn of_register(register: Register) -> Self {
        Self::Entry(Location::Register(register))
    }

    /// Whether it means the same on the next path.
    pub fn lasts(self) -> bool {
        !matches!(self, Self::Open(_) | Self::Fresh(_))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Without an answer, the proof goes another way.
    Guess,
    Full,
}

#[derive(Clone)]
enum Answer {
    Never,
    Model(Rc<Assignment>),
    /// Not with this effort.
    Undecided(Effort),
}

pub struct Prover<'a> {
    pub d: &'a Words,
    pub budget: &'a Budget,
    variables: RefCell<FxHashMap<(Name, u32), Term>>,
    names: RefCell<FxHashMap<Term, Name>>,
    supports: RefCell<FxHashMap<Term, Rc<[Term]>>>,
    answers: RefCell<FxHashMap<Term, Answer>>,
    /// The values of terms where all variables are zero, where they are small numbers, and where they are any.
    samples: RefCell<[Assignment; SAMPLES + LARGE_SAMPLES]>,
}

impl<'a> Prover<'a> {
    pub fn new(d: &'a Words, budget: &'a Budget) -> Self {
        let (variables, names, supports, answers, samples) = Default::default();
        Self { d, budget, variables, names, supports, answers, samples }
    }

    pub fn variable(&self, name: Name, width: u32) -> Term {
        *self.variables.borrow_mut().entry((name, width)).or_insert_with(|| {
            let variable = self.d.variable(width);
            self.names.borrow_mut().insert(variable, name);
            variable
        })
    }

    pub fn name(&self, term: Term) -> Option<Name> {
        self.names.borrow().get(&term).copied()
    }

    /// The stack pointer at the entry, which is aligned.
    pub fn stack(&self) -> Term {
        self.d.concat(&self.variable(Name::of_register(Register::STACK), 60), &self.d.number(4, 0))
    }

    /// The variables that it depends on.
    pub fn support(&self, term: Term) -> Rc<[Term]> {
        self.supports
            .borrow_mut()
            .entry(term)
            .or_insert_with(|| self.d.graph().variables(&[term]).into())
            .clone()
    }

    fn sample(&self, term: Term, which: usize) -> Bits {
        let (graph, values) = (self.d.graph(), &mut self.samples.borrow_mut()[which]);
        let draw = |own: Term| match graph.width(&own) {
            width if which >= SAMPLES => {
                Bits::new(width, Rng::with_seed((own.index() * 16 + which) as u64).u64(..))
            }
            width @ 2.. if which > 0 => Bits::new(
                width,
                Rng::with_seed((own.index() * SAMPLES + which) as u64)
                    .u64(1..1 << (width - 1).min(13)),
            ),
            width => Bits::zero(width),
        };
        *values = graph.translate(&Concrete, &[term], std::mem::take(values), draw);
        values[&term].clone()
    }

    /// Whether the two are equal on the samples.
    pub fn look_alike(&self, a: Term, b: Term) -> bool {
        self.d.width(&a) == self.d.width(&b)
            && (1..SAMPLES).all(|which| self.sample(a, which) == self.sample(b, which))
    }

    pub fn look_alike_on_large(&self, a: Term, b: Term) -> bool {
        (SAMPLES..SAMPLES + LARGE_SAMPLES)
            .all(|which| self.sample(a, which) == self.sample(b, which))
    }

    /// Whether the two are equal, whatever the facts.
    pub fn are_plainly_equal(&self, a: Term, b: Term) -> bool {
        a == b
            || (self.support(a).iter().all(|own| self.support(b).contains(own))
                && self.look_alike(a, b)
                && self.proves(&[], self.d.eq(&a, &b), Effort::Guess))
    }

    /// `a - b`, if that is the same on the samples.
    pub fn likely_distance(&self, a: Term, b: Term) -> Option<i64> {
        let distance = |which| {
            self.sample(a, which).low_word().wrapping_sub(self.sample(b, which).low_word()) as i64
        };
        (1..SAMPLES).map(distance).all_equal_value().ok()
    }

    /// An address as a term and a number. Two that differ by a constant mostly get the same term.
    pub fn split(&self, address: Term) -> (Term, i64) {
        let offset = self.sample(address, 0);
        (self.d.sub(&address, &self.d.constant(offset.clone())), offset.low_word() as i64)
    }

    /// The conjunction of the facts within `hops` of the variables of `about`. With none, of those that have no others.
    fn relevant(&self, facts: &[Term], about: &[Term], hops: usize) -> Term {
        let mut variables: FxHashSet<Term> =
            about.iter().flat_map(|own| self.support(*own).to_vec()).collect();
        let supports = facts.iter().map(|own| self.support(*own)).collect_vec();
        for _ in 0..hops {
            let near = supports
                .iter()
                .filter(|own| own.iter().any(|variable| variables.contains(variable)));
            let more = near.flat_map(|own| own.iter().copied()).collect_vec();
            variables.extend(more);
        }
        let within = facts
            .iter()
            .zip(&supports)
            .filter(|(_, own)| own.iter().all(|variable| variables.contains(variable)));
        self.d.graph().all(within.map(|(fact, _)| *fact).sorted().dedup())
    }

    fn answer(&self, goal: Term, effort: Effort) -> Answer {
        match self.answers.borrow().get(&goal) {
            Some(Answer::Undecided(Effort::Guess)) if effort == Effort::Full => {}
            Some(known) => return known.clone(),
            None => {}
        }
        let job = |part: &Budget| solve(self.d.graph(), goal, part);
        let found = if effort == Effort::Full {
            self.budget.fraction(0.6, job)
        } else {
            self.budget.share(WORK_FOR_GUESS, job)
        };
        let answer = found.map_or(Answer::Undecided(effort), |own| {
            own.model.map_or(Answer::Never, |model| Answer::Model(model.into()))
        });
        self.answers.borrow_mut().insert(goal, answer.clone());
        answer
    }

    /// `claim` without the variables that some fact equates with a sum, if it has any.
    fn with_definitions(&self, facts: &[Term], claim: Term) -> Option<Term> {
        let graph = self.d.graph();
        let (mut plainer, mut gone) = (claim, Vec::new());
        for fact in facts {
            let Node::Binary(Binary::Eq, a, b) = graph.node(*fact) else { continue };
            for (variable, sum) in [(a, b), (b, a)] {
                if matches!(
                    (graph.node(variable), graph.node(sum)),
                    (Node::Variable, Node::Binary(Binary::Add | Binary::Sub, ..))
                ) && self.support(plainer).contains(&variable)
                    && !self.support(sum).iter().any(|own| *own == variable || gone.contains(own))
                {
                    plainer =
                        self.substitute(plainer, &mut [(variable, sum)].into_iter().collect());
                    gone.push(variable);
                }
            }
        }
        (plainer != claim).then_some(plainer)
    }

    /// Whether `claim` follows from `facts`.
    pub fn proves(&self, facts: &[Term], claim: Term, effort: Effort) -> bool {
        let graph = self.d.graph();
        if self.d.is(&claim, true) || facts.contains(&claim) {
            return true;
        }
        let fails = self.d.not(&claim);
        let is_likely = (0..SAMPLES).all(|which| self.sample(claim, which).is_one());
        if is_likely && matches!(self.answer(fails, Effort::Guess), Answer::Never) {
            return true;
        }
        if let Some(plainer) = self.with_definitions(facts, claim) {
            let goal = graph.and(&self.d.not(&plainer), &self.relevant(facts, &[plainer], 0));
            if matches!(self.answer(goal, Effort::Guess), Answer::Never) {
                return true;
            }
        }
        let hops: &[usize] = if effort == Effort::Full { &[0, 1, 3] } else { &[1] };
        let goals = hops
            .iter()
            .map(|hops| graph.and(&fails, &self.relevant(facts, &[claim], *hops)))
            .dedup()
            .collect_vec();
        let mut efforts = [Effort::Guess, effort].into_iter().dedup();
        efforts.any(|effort| {
            goals.iter().any(|goal| matches!(self.answer(*goal, effort), Answer::Never))
        })
    }

    /// Values with which `condition` holds, and the facts near to it and to `about`.
    pub fn model(&self, facts: &[Term], condition: Term, about: &[Term]) -> Option<Rc<Assignment>> {
        let near = self.relevant(facts, &[about, &[condition]].concat(), 1);
        match self.answer(self.d.graph().and(&condition, &near), Effort::Guess) {
            Answer::Model(model) => Some(model),
            _ => None,
        }
    }

    pub fn value(&self, term: Term, model: &Assignment) -> Bits {
        self.d.graph().value(term, model)
    }

    /// Each value that `term` may have, unless there are more than `limit`.
    pub fn values(&self, facts: &[Term], term: Term, limit: usize) -> Option<Vec<u64>> {
        let graph = self.d.graph();
        let (mut goal, mut found) = (self.relevant(facts, &[term], 1), Vec::new());
        while found.len() <= limit {
            let value = match self.answer(goal, Effort::Guess) {
                Answer::Never => return Some(found.into_iter().sorted().collect()),
                Answer::Model(model) => graph.value(term, &model),
                Answer::Undecided(_) => return None,
            };
            found.push(value.low_word());
            goal = graph.and(&goal, &graph.ne(&term, &graph.constant(value)));
        }
        None
    }

    /// `term` with other terms for its variables. `known` has those, and gains what is computed on the way.
    pub fn substitute(&self, term: Term, known: &mut FxHashMap<Term, Term>) -> Term {
        let graph = self.d.graph();
        for own in graph.cone_until(&[term], |own| known.contains_key(&own)) {
            if !known.contains_key(&own) {
                let node = graph.node(own);
                let is_changed = node.operands().iter().any(|operand| known[operand] != *operand);
                let new = is_changed
                    .then(|| node.compute(self.d, graph.width(&own), |operand| &known[&operand]));
                known.insert(own, new.flatten().unwrap_or(own));
            }
        }
        known[&term]
    }

    /// The terms whose conjunction `fact` is.
    pub fn conjuncts(&self, fact: Term) -> Vec<Term> {
        let Some(atoms) = pebble_solver::asserted(self.d.graph(), fact) else {
            return vec![self.d.bool(false)];
        };
        atoms
            .into_iter()
            .map(|(atom, truth)| if truth { atom } else { self.d.not(&atom) })
            .collect()
    }

    pub fn is_variable(&self, term: Term) -> bool {
        self.d.graph().node(term) == Node::Variable
    }
}
