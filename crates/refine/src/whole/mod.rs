//! Decides a pair exactly, as far as its loops are unrolled.
//!
//! The first question takes the inputs never to be `undef`. Most pairs then need no second one: where the
//! target uses each input once, the source can give all its uses that draw, and the terms are the same.

mod doubts;
mod found;
mod inventor;
mod query;
mod random;
mod reduce;
mod report;
pub mod specimen;
mod walk;

use std::rc::Rc;

pub use found::{Found, replay};
use itertools::Itertools;
use pebble_bits::{Assignment, Domain, Term};
use pebble_interp::machine::Unrolling;
use pebble_interp::world::{Oracle, Part, Subject};
use pebble_ir::{Function, Instruction};
use pebble_solver::{Budget, Method, Simplifier};
use query::{Plan, Query};
pub use random::search as test;
use rustc_hash::FxHashSet;
pub use walk::Walks;

use crate::claims::{Kind, Picking};
use crate::pair::{Inputs, Pair};
use crate::verdict::Open;

/// How often a loop whose end is not known is run, in one attempt after the other.
const FORKS: [usize; 6] = [2, 4, 8, 16, 32, 70];
/// For a loop whose end is known.
const MAX_ITERATIONS: usize = 1100;
const WORK_PER_UNROLLING: u64 = 1500 * Budget::WORK_PER_MILLISECOND;
const WORK_FOR_UNDEF: u64 = 15 * Budget::WORK_PER_MILLISECOND;
const WORK_PER_INSTRUCTION: u64 = 500;

pub enum Finding {
    Proved(Method),
    Refuted(Found),
    Open(Open),
}

pub fn decide(pair: &Pair<'_>, budget: &Budget) -> Finding {
    let attempt = |forks: usize, budget: &Budget| {
        let terms = Rc::new(if pair.is_arithmetic() {
            Simplifier::idle()
        } else {
            Simplifier::new(budget.deadline())
        });
        let unrolling = Unrolling { iterations: MAX_ITERATIONS, forks };
        let mut attempt = Attempt {
            pair,
            terms: &terms,
            unrolling,
            budget,
            oracle: Oracle::default(),
            proved: FxHashSet::default(),
            method: Method::Simplification,
        };
        attempt.decide().unwrap_or_else(Finding::Open)
    };
    if !pair.has_loops() {
        return attempt(1, budget);
    }
    let mut last = None;
    for forks in FORKS {
        let open = match budget.share(WORK_PER_UNROLLING, |part| attempt(forks, part)) {
            Finding::Open(open) => open,
            decided => return decided,
        };
        match (open, last) {
            (Open::Bounded(_), _) => last = Some(Open::Bounded(forks)),
            (Open::OutOfBudget | Open::TooLarge(_), Some(last)) => return Finding::Open(last),
            (open, _) => return Finding::Open(open),
        }
    }
    Finding::Open(last.unwrap_or(Open::OutOfBudget))
}

struct Attempt<'a> {
    pair: &'a Pair<'a>,
    terms: &'a Rc<Simplifier>,
    unrolling: Unrolling,
    budget: &'a Budget,
    /// The questions share their variables, and so what is proved.
    oracle: Oracle<Term>,
    /// Premises and faults.
    proved: FxHashSet<[Term; 2]>,
    method: Method,
}

impl<'a> Attempt<'a> {
    fn query(&mut self, plan: Plan, budget: &Budget) -> Result<Query<'a>, Open> {
        let query = Query::new(self.terms, self.pair, plan, self.oracle.clone(), budget)?;
        self.oracle = query.world.oracle.clone();
        Ok(query)
    }

    /// A model of what may be wrong.
    fn suspicion(
        &mut self,
        query: &Query<'_>,
        budget: &Budget,
    ) -> Result<Option<Assignment>, Open> {
        let faults = query.all_faults().chain(query.varieties.iter().copied());
        let faults = faults
            .filter(|fault| !self.proved.contains(&[query.plain_premise, *fault]))
            .collect_vec();
        let answer = query.solve(query.premise, faults.clone(), budget)?;
        self.method =
            if answer.model.is_some() { answer.method } else { self.method.max(answer.method) };
        let is_unchosen = || {
            query.choices.is_empty()
                || !self
                    .terms
                    .graph
                    .variables(&[&faults[..], &[query.premise]].concat())
                    .iter()
                    .any(|variable| query.choices.contains(variable))
        };
        if answer.model.is_none() && query.premise == query.plain_premise && is_unchosen() {
            self.proved.extend(faults.into_iter().map(|fault| [query.premise, fault]));
        }
        Ok(answer.model)
    }

    fn proves(&mut self, plan: Plan, budget: &Budget) -> Result<bool, Open> {
        let query = self.query(plan, budget)?;
        Ok(self.suspicion(&query, budget)?.is_none())
    }

    fn decide(&mut self) -> Result<Finding, Open> {
        let exact = Plan::exact(self.unrolling);
        let (with_undef, work_at_first) =
            (Plan { has_undef_inputs: true, ..exact }, self.budget.work_left());
        match self.settle(exact, self.budget)? {
            Finding::Proved(_) if self.pair.inputs == Inputs::Any => {}
            Finding::Open(Open::Bounded(_))
                if self.pair.inputs == Inputs::Any && self.unrolling.forks == FORKS[0] =>
            {
                return Ok(self
                    .budget
                    .share(WORK_FOR_UNDEF, |part| self.settle(with_undef, part))
                    .ok()
                    .filter(|finding| matches!(finding, Finding::Refuted(_)))
                    .unwrap_or(Finding::Open(Open::Bounded(0))));
            }
            finding => return Ok(finding),
        }
        let freezes = self.pair.functions()[0].instructions.iter().any(Instruction::chooses);
        let plans = |picking: Picking| {
            [true, false].into_iter().take(1 + usize::from(freezes)).map(move |ties_freezes| Plan {
                picking,
                ties_freezes,
                ..with_undef
            })
        };
        let (whole, spent) = (self.budget, work_at_first - self.budget.work_left());
        let work = WORK_FOR_UNDEF + WORK_PER_INSTRUCTION * self.pair.size() as u64 + 3 * spent;
        for (plan, work) in plans(Picking::Witness)
            .map(|plan| (plan, 2 * work))
            .chain(plans(Picking::Members).map(|plan| (plan, work)))
        {
            if whole.share(work, |part| self.proves(plan, part)).is_ok_and(|proves| proves) {
                return Ok(Finding::Proved(self.method));
            }
        }
        // To show that no input that is `undef` throughout refutes it would be hard, and would settle nothing.
        Ok(match whole.share(work, |part| self.settle(with_undef, part)) {
            Ok(finding @ (Finding::Refuted(_) | Finding::Open(_))) => finding,
            _ if whole.is_exhausted() => Finding::Open(Open::OutOfBudget),
            _ => Finding::Open(Open::Suspicious("they agree unless an input is undef, but may differ if it is so in only some bits, as `and undef, 1` is; `freeze` or `noundef` rules that out".to_owned())),
        })
    }

    /// For inputs that are `undef` in all their bits or in none.
    fn settle(&mut self, plan: Plan, budget: &Budget) -> Result<Finding, Open> {
        let mut query = self.query(plan, budget)?;
        let has_floats = self
            .pair
            .instructions()
            .any(|instruction| instruction.float().is_some_and(|float| float.chooses()));
        if (has_floats || !query.varieties.is_empty())
            && self.proves(Plan { ties_freezes: true, ..plan }, budget)?
        {
            return Ok(Finding::Proved(self.method));
        }
        let Some(suspicion) = self.suspicion(&query, budget)? else {
            return Ok(Finding::Proved(self.method));
        };
        let (faults, premise) = query.certainties();
        let is_certain = premise == query.premise
            && query.varieties.is_empty()
            && faults.len() == query.all_faults().count();
        let model = match is_certain {
            true => suspicion,
            false => match query.solve(premise, faults.clone(), budget)?.model {
                Some(model) => model,
                None => return Ok(Finding::Open(obstacle(&query, &suspicion))),
            },
        };
        let goal = self.terms.and(&premise, &self.terms.any(faults));
        Ok(Finding::Refuted(Found::of_model(
            self.terms.clone(),
            query,
            plan,
            goal,
            model,
            self.method,
        )))
    }
}

/// Why a model of a fault is no counterexample.
fn obstacle(query: &Query<'_>, model: &Assignment) -> Open {
    let holds = |term: &Term| query.world.d.graph.value(*term, model).is_one();
    let is_unfinished = query
        .behaviors
        .iter()
        .flat_map(|behavior| &behavior.unfinished)
        .any(|at| holds(&at.reached));
    let unfounded = || {
        query.faults.iter().find_map(|located| match &located.fault.kind {
            Kind::Unfounded(what) if holds(&located.fault.happens) => {
                Some(Open::Suspicious(format!("{what} does not follow from the source")))
            }
            _ => None,
        })
    };
    let doubt =
        query.doubts.iter().find(|(reached, _)| holds(reached)).map(|(_, open)| open.clone());
    doubt.or_else(|| is_unfinished.then_some(Open::Bounded(0))).or_else(unfounded).unwrap_or_else(
        || {
            Open::Suspicious(match query.varieties.is_empty() {
                true => "they differ only where two objects have the same address".to_owned(),
                false => "one choice of the source may have to match several values of the target"
                    .to_owned(),
            })
        },
    )
}

/// The question in SMT-LIB 2, for a pair without loops: `unsat` means that `target` refines `source`, on
/// inputs that are `undef` in all their bits or in none.
pub fn smt2(
    source: &Function,
    target: &Function,
    inputs: Inputs,
    budget: &Budget,
) -> Result<String, String> {
    crate::refusal([source, target]).map_or(Ok(()), Err)?;
    let (pair, terms) = (Pair::new(source, target, inputs), Simplifier::idle());
    let loops = pair.has_loops().then(|| "a loop has no one query".to_owned());
    let loose = || {
        let (flag, _) = crate::fast_math::traced([source, target]).next()?;
        Some(format!("a target with `{flag}` has no one query"))
    };
    loops
        .or_else(|| pair.bar_to_proof.as_ref().map(Open::to_string))
        .or_else(loose)
        .map_or(Ok(()), Err)?;
    let plan = Plan { has_undef_inputs: inputs == Inputs::Any, ..Plan::exact(Unrolling::ONCE) };
    let query = Query::new(&terms, &pair, plan, Oracle::default(), budget)
        .map_err(|open| open.to_string())?;
    let describe = |variable: Term| {
        let (name, _) =
            query.world.oracle.variables.iter().find(|(_, known)| **known == variable)?;
        let Subject::Argument(index) = name.subject else { return None };
        let part = match name.part {
            Part::Bits => "",
            Part::Object => "'s object",
            Part::IsPoison => " is poison",
            Part::IsUndef => " is undef",
        };
        Some(format!("{}{part}", source.parameters[index].name))
    };
    let goal = terms
        .and(&query.premise, &terms.any(query.all_faults().chain(query.varieties.iter().copied())));
    let script = pebble_solver::smt2::script(&terms.graph, goal, &query.choices, describe);
    Ok(format!("; unsat means that {} refines {}\n{script}", target.name, source.name))
}

/// Whether every input makes the function poison or undefined behavior.
pub fn is_vacuous(function: &Function, budget: &Budget) -> bool {
    let (pair, d) = (Pair::new(function, function, Inputs::NeverUndef), &Simplifier::idle());
    let plan =
        Plan { picking: Picking::Witness, ties_freezes: true, ..Plan::exact(Unrolling::ONCE) };
    pair.is_arithmetic()
        && Query::new(d, &pair, plan, Oracle::default(), budget).is_ok_and(|query| {
            let is_poison = |result: &pebble_interp::Value<Term>| {
                d.all(result.iter().map(|lane| lane.poison).chain([d.bool(!result.is_empty())]))
            };
            let is_proper = query.behaviors[0].events.iter().map(|event| {
                d.and_not(&event.at.reached, &d.any(event.inputs.iter().map(is_poison)))
            });
            pebble_solver::refutes(&d.graph, d.and(&query.plain_premise, &d.any(is_proper)), budget)
        })
}
