//! From a model to inputs, on which both functions are run again.

use std::rc::Rc;

use itertools::Itertools;
use pebble_bits::{Assignment, Bits, Domain, Node, Term};
use pebble_interp::Scalar;
use pebble_interp::machine::Unrolling;
use pebble_interp::world::{Answers, Name, Oracle, Part, Side, Site, Subject};
use pebble_ir::Function;
use pebble_solver as solver;
use pebble_solver::{Answer, Budget, Method, Simplifier, Tables};
use rustc_hash::FxHashMap;

use super::query::{Plan, Query};
use super::report;
use crate::Counterexample;
use crate::pair::{Inputs, Pair};

/// What making a counterexample simpler may cost, for each attempt.
const SIMPLIFYING_WORK: u64 = 20 * Budget::WORK_PER_MILLISECOND;
const MAX_SINGLE_WISHES: usize = 16;
const REPLAY_WORK: u64 = 3000 * Budget::WORK_PER_MILLISECOND;

/// Inputs on which the target goes wrong.
pub struct Found {
    pub method: Method,
    evidence: Evidence,
}

enum Evidence {
    Model(Box<Model>),
    Shown(Box<Counterexample>),
}

struct Model {
    terms: Rc<Simplifier>,
    oracle: Oracle<Term>,
    plan: Plan,
    goal: Term,
    choices: Vec<Term>,
    values: Assignment,
    /// The start and the end of each object.
    extents: Vec<[Term; 2]>,
}

impl Found {
    pub(super) fn of_model(
        terms: Rc<Simplifier>,
        query: Query<'_>,
        plan: Plan,
        goal: Term,
        values: Assignment,
        method: Method,
    ) -> Self {
        let extents = query.extents().into_iter().map(|(_, extent)| extent).collect();
        Self {
            method,
            evidence: Evidence::Model(Box::new(Model {
                terms,
                oracle: query.world.oracle,
                plan,
                goal,
                choices: query.choices,
                values,
                extents,
            })),
        }
    }

    pub(super) fn by_testing(shown: Counterexample) -> Self {
        Self { method: Method::Testing, evidence: Evidence::Shown(Box::new(shown)) }
    }

    /// The first lane of each.
    pub fn arguments(&self, source: &Function) -> Option<Vec<Scalar<Bits>>> {
        let Evidence::Model(model) = &self.evidence else { return None };
        let value = |index: usize, part: Part, width: u32| {
            let variable = model.oracle.variables.get(&Name {
                subject: Subject::Argument(index),
                lane: 0,
                part,
                width,
            });
            variable
                .and_then(|variable| model.values.get(variable))
                .cloned()
                .unwrap_or(Bits::zero(width))
        };
        let scalar = |(index, parameter): (usize, &pebble_ir::Parameter)| Scalar {
            bits: value(index, Part::Bits, parameter.ty.lane_bits()),
            poison: value(index, Part::IsPoison, 1),
        };
        Some(source.parameters.iter().enumerate().map(scalar).collect())
    }

    /// `None` if it does not replay.
    pub fn shown(&self, pair: &Pair<'_>, budget: &Budget) -> Option<Counterexample> {
        let model = match &self.evidence {
            Evidence::Shown(shown) => return Some((**shown).clone()),
            Evidence::Model(model) => model,
        };
        let (graph, values) = (&model.terms.graph, model.simplest(pair, budget));
        let (mut answers, mut tables) = (Answers::default(), Tables::of(graph, &values));
        let is_given =
            |name: &Name| !matches!(name.subject, Subject::Freeze(Site { side: Side::Source, .. }));
        answers.variables.extend(
            model
                .oracle
                .variables
                .iter()
                .filter(|(name, _)| is_given(name))
                .map(|(name, variable)| (name.clone(), graph.value(*variable, &values))),
        );
        answers.tables.extend(
            model
                .oracle
                .functions
                .iter()
                .filter_map(|(name, number)| Some((name.clone(), tables.0.remove(number)?))),
        );
        let oracle = Oracle {
            numbers: model.oracle.numbers.clone(),
            answers: Some(answers),
            ..Oracle::default()
        };
        run(pair, model.plan, oracle, &Budget::of_work(REPLAY_WORK).until(budget.deadline()))
    }
}

impl Model {
    /// With poison, `undef` and unusual callees only where they are needed, and with small values.
    fn simplest(&self, pair: &Pair<'_>, budget: &Budget) -> Assignment {
        let (d, g, mut model) = (&*self.terms, &self.terms.graph, self.values.clone());
        let of_function: FxHashMap<_, _> =
            self.oracle.functions.iter().map(|(name, number)| (*number, name)).collect();
        let of_variable: FxHashMap<_, _> =
            self.oracle.variables.iter().map(|(name, variable)| (*variable, name)).collect();
        let name = |term: Term| {
            if let Node::Apply(function, ..) = g.node(term) {
                of_function.get(&function)
            } else {
                of_variable.get(&term)
            }
        };
        let unknowns = g
            .cone(&[self.goal])
            .into_iter()
            .filter(|term| !self.choices.contains(term))
            .filter_map(|term| Some((term, *name(term)?)))
            .collect_vec();
        let is_flag = |name: &Name| {
            name.width == 1
                && !matches!(
                    (&name.subject, name.part),
                    (Subject::Argument(_) | Subject::Result | Subject::Freeze(_), Part::Bits)
                )
        };
        let unset = unknowns
            .iter()
            .filter(|(_, name)| is_flag(name))
            .map(|(term, _)| d.not(term))
            .collect_vec();
        let is_provenance =
            |name: &Name| (&name.subject, name.part) == (&Subject::Cell, Part::Object);
        let are_numbers = d.all(
            unknowns
                .iter()
                .filter(|(_, name)| is_provenance(name))
                .map(|(term, _)| d.is_zero(term)),
        );
        let is_number = |name: &Name| match name.subject {
            Subject::Argument(index) => {
                name.part == Part::Bits
                    && name.width > 8
                    && pair.functions()[0].parameters[index].ty.width().is_some()
            }
            _ => false,
        };
        let are_small = d.all(
            unknowns
                .iter()
                .filter(|(_, name)| is_number(name))
                .map(|(word, _)| d.ult(&d.add(word, &d.like(word, 16)), &d.like(word, 32))),
        );
        // Zero, a small number with few digits, an infinity or the plainest NaN.
        let is_round = |(word, name): &(Term, &Name)| {
            let Subject::Argument(index) = name.subject else { return None };
            let layout = pair.functions()[0].parameters[index]
                .ty
                .layout()
                .filter(|_| name.part == Part::Bits)?;
            let field = d.extract(word, layout.fraction, layout.exponent);
            let is_near = |middle: i64, span: i64| {
                d.ult(&d.sub(&field, &d.like(&field, middle - span / 2)), &d.like(&field, span))
            };
            let is_zero = d.is_zero(&d.extract(word, 0, layout.bits() - 1));
            Some(d.and(
                &d.is_zero(&d.extract(word, 0, layout.fraction - 1)),
                &d.any([is_zero, is_near(layout.bias(), 3), is_near(-1, 1)]),
            ))
        };
        let are_small = d.all(unknowns.iter().filter_map(is_round).chain([are_small]));
        let is_low =
            |end: &Term| d.or(&d.is_zero(end), &d.eq(&d.extract(end, 12, 52), &d.number(52, 1)));
        let are_low = d.all(self.extents.iter().flatten().map(is_low));

        let (are_unset, mut granted) = (d.all(unset.iter().copied()), d.bool(true));
        let all =
            (!self.extents.is_empty()).then(|| d.all([are_unset, are_numbers, are_low, are_small]));
        for wish in all
            .into_iter()
            .chain([are_unset])
            .chain(unset.iter().copied().take(MAX_SINGLE_WISHES))
            .chain([are_numbers, are_low, are_small])
        {
            let both = d.and(&granted, &wish);
            if g.value(wish, &model).is_zero() {
                let goal = d.and(&self.goal, &both);
                let found = budget.share(SIMPLIFYING_WORK, |part| {
                    solver::solve_for_all(g, &[goal], &self.choices, &[], part)
                });
                let Ok(Answer { model: Some(better), .. }) = found else { continue };
                model = better;
            }
            granted = both;
        }
        solver::shrink(g, d.and(&self.goal, &granted), &self.choices, model, budget)
    }
}

/// Runs both functions on the answers of `oracle`. Only the choices are left to the solver.
pub(super) fn run(
    pair: &Pair<'_>,
    plan: Plan,
    oracle: Oracle<Term>,
    budget: &Budget,
) -> Option<Counterexample> {
    let terms = Simplifier::new(budget.deadline());
    let mut query = Query::new(&terms, pair, plan, oracle, budget).ok()?;
    let (faults, premise) = query.certainties();
    let model = query.solve(premise, faults.clone(), budget).ok()?.model?;
    let model = solver::shrink(
        &terms.graph,
        terms.and(&premise, &terms.any(faults)),
        &query.choices,
        model,
        budget,
    );
    report::counterexample(pair, &mut query, &model)
}

/// Runs two functions of integers on `arguments`. Each of `choices` is what the `freeze` at an index takes, in
/// the source or in the target.
pub fn replay(
    pair: [&Function; 2],
    arguments: &[Scalar<Bits>],
    choices: [Vec<(usize, Bits)>; 2],
) -> Option<Counterexample> {
    let mut answers = Answers::default();
    for (index, argument) in arguments.iter().enumerate() {
        let name = Subject::Argument(index).bits(argument.bits.width());
        answers.variables.insert(
            Name { part: Part::IsPoison, width: 1, ..name.clone() },
            argument.poison.clone(),
        );
        answers.variables.insert(name, argument.bits.clone());
    }
    for ((side, function), choices) in
        [Side::Source, Side::Target].into_iter().zip(pair).zip(choices)
    {
        for (index, value) in choices {
            // A floating-point operation chooses bit by bit.
            let width = if function.instructions[index].is_freeze() { value.width() } else { 1 };
            let name = Subject::Freeze(Site { side, index, trip: 0 }).bits(width);
            let lanes = (0..value.width() / width)
                .map(|lane| (Name { lane, ..name.clone() }, value.extract(lane * width, width)));
            answers.variables.extend(lanes);
        }
    }
    let plan = Plan::exact(Unrolling::ONCE);
    run(
        &Pair::new(pair[0], pair[1], Inputs::NeverUndef),
        plan,
        Oracle { answers: Some(answers), ..Oracle::default() },
        &Budget::of_work(REPLAY_WORK),
    )
}
