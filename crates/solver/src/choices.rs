//! "There are inputs such that for all choices…", which `undef` or a `freeze` in the source asks.
//!
//! The goal is solved for a growing set of instances of the choices. Each model that some choice
//! defeats adds that choice: as a term of the inputs where one has its value, since that instance
//! defeats many models at once. Where the choices are single bits, one setting of them often defeats all
//! models, so that is looked for first, and then the guess with a few bits inverted.

use itertools::Itertools;
use pebble_bits::{Assignment, Domain, Graph, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, Tables, outline, solve, solve_any};
use crate::{Budget, Exhausted, Method};

/// The terms from which differences and the like are formed.
const MAX_COMBINED: usize = 12;
/// Before other terms are tried for single bits.
const ROUNDS_NEAR_GUESS: usize = 16;

/// Whether the other variables can make one of `goals` true for every value of `choices`. Each of `guesses`
/// gives terms for some of the choices, to be tried first.
pub fn solve_for_all(
    graph: &Graph,
    goals: &[Term],
    choices: &[Term],
    guesses: &[FxHashMap<Term, Term>],
    budget: &Budget,
) -> Result<Answer, Exhausted> {
    let goal = graph.any(goals.iter().copied());
    let used = graph.variables(&[goal]);
    let choices =
        choices.iter().copied().filter(|choice| used.binary_search(choice).is_ok()).collect_vec();
    if choices.is_empty() {
        return solve_any(graph, goals, budget);
    }
    let given = guesses.iter().flat_map(|guess| guess.values().copied());
    if let Some(outlined) = outline::outlined(graph, &[goal].into_iter().chain(given).collect_vec())
    {
        let mut terms = outlined[1..].iter().copied();
        let guesses = guesses
            .iter()
            .map(|guess| guess.keys().copied().zip(&mut terms).collect())
            .collect_vec();
        let answer = budget.share(2 * outline::WORK, |part| {
            solve_for_all(graph, &outlined[..1], &choices, &guesses, part)
        });
        if let Ok(answer @ Answer { model: None, .. }) = answer {
            return Ok(answer);
        }
    }
    let inputs = used.iter().copied().filter(|variable| !choices.contains(variable)).collect_vec();
    let stand_ins = std::cell::LazyCell::new(|| stand_ins(graph, goal, &choices));
    let instance = |guess: &FxHashMap<Term, Term>| {
        let term =
            |choice: &Term| guess.get(choice).copied().unwrap_or_else(|| graph.like(choice, 0));
        graph.substitute(goal, choices.iter().map(|choice| (*choice, term(choice))))
    };
    let mut instances = graph.all(
        guesses.iter().chain(guesses.is_empty().then_some(&FxHashMap::default())).map(instance),
    );
    let mut method = Method::Simplification;
    let mut uses: FxHashMap<(Term, Term), u32> = FxHashMap::default();
    // The newest instance, and whether a setting defeats all models so far.
    let are_bits = choices.iter().all(|choice| graph.width(choice) == 1);
    let mut uniform = are_bits.then(|| (instances, graph.bool(true)));
    for round in 0.. {
        let candidate = solve(graph, uniform.map_or(instances, |(newest, _)| newest), budget)?;
        method = method.max(candidate.method);
        let Some(model) = candidate.model else { return Ok(Answer::new(None, method)) };
        let on_model = Tables::of(graph, &model).fill_in(graph, goal, |variable| {
            match inputs.binary_search(&variable) {
                Ok(_) => graph.constant(graph.value(variable, &model)),
                Err(_) => variable,
            }
        });
        if let Some((_, defeats_all)) = uniform.take() {
            let defeats_all = graph.and_not(&defeats_all, &on_model);
            if let Some(setting) = solve(graph, defeats_all, budget)?.model {
                let newest = graph.pin(goal, &choices, &setting);
                (uniform, instances) =
                    (Some((newest, defeats_all)), graph.and(&instances, &newest));
                continue;
            }
        }
        let Some(defeat) = solve(graph, graph.not(&on_model), budget)?.model else {
            return Ok(Answer::new(Some(model), method));
        };

        if are_bits {
            let none = FxHashMap::default();
            for guess in guesses.iter().take(1).chain([&none]) {
                let near = nearest_defeat(graph, on_model, &choices, guess, [&model, &defeat]);
                instances = graph.and(&instances, &instance(&near));
            }
            budget.spend((choices.len() * graph.cone(&[on_model]).len() / 8) as u64)?;
            if round < ROUNDS_NEAR_GUESS {
                continue;
            }
        }
        let values = graph.evaluate(&stand_ins, &model);
        budget.spend(values.len() as u64)?;
        let mut chosen: Assignment = model
            .into_iter()
            .chain(choices.iter().map(|choice| (*choice, graph.value(*choice, &defeat))))
            .collect();
        let instance = choices.iter().map(|choice| {
            let found = chosen[choice].clone();
            let mut still_defeats = |term: &Term| {
                chosen.insert(*choice, values[term].clone());
                budget.spend(values.len() as u64 / 16).is_ok()
                    && graph.value(on_model, &chosen).is_zero()
            };
            // A term that was tried often and did not end the search is probably a coincidence.
            let fitting = stand_ins.iter().filter(|term| graph.width(term) == found.width());
            let term = fitting
                .sorted_by_key(|term| uses.get(&(*choice, **term)).copied())
                .find(|term| still_defeats(term))
                .copied();
            chosen.insert(*choice, term.map_or(found.clone(), |term| values[&term].clone()));
            let term = term.unwrap_or_else(|| graph.constant(found));
            *uses.entry((*choice, term)).or_default() += 1;
            (*choice, term)
        });
        instances = graph.and(&instances, &graph.substitute(goal, instance.collect_vec()));
    }
    unreachable!("the budget ends first")
}

/// `guess`, with as few bits inverted as make `on_model` false, which `defeat` does.
fn nearest_defeat(
    graph: &Graph,
    on_model: Term,
    choices: &[Term],
    guess: &FxHashMap<Term, Term>,
    [model, defeat]: [&Assignment; 2],
) -> FxHashMap<Term, Term> {
    let mut values: Assignment =
        choices.iter().map(|choice| (*choice, graph.value(*choice, defeat))).collect();
    let mut near = |choice: &Term| {
        let guessed = guess.get(choice).copied().unwrap_or_else(|| graph.bool(false));
        let former = values.insert(*choice, graph.value(guessed, model));
        if graph.value(on_model, &values).is_zero() {
            return guessed;
        }
        values.extend(former.map(|former| (*choice, former)));
        graph.not(&guessed)
    };
    choices.iter().map(|choice| (*choice, near(choice))).collect()
}

/// Terms that do not depend on the choices and might be what a choice has to be, the likeliest first.
fn stand_ins(graph: &Graph, goal: Term, choices: &[Term]) -> Vec<Term> {
    let mut depends: FxHashSet<Term> = choices.iter().copied().collect();
    let mut free = Vec::new();
    for term in graph.cone(&[goal]) {
        if depends.contains(&term)
            || graph.node(term).operands().iter().any(|operand| depends.contains(operand))
        {
            depends.insert(term);
        } else {
            free.push(term);
        }
    }
    // The target's terms are the newest.
    free.sort_by_key(|term| (graph.known(term).is_some(), std::cmp::Reverse(*term)));
    let mut terms = Vec::new();
    for width in choices.iter().map(|choice| graph.width(choice)).unique() {
        let fitting = free
            .iter()
            .filter(|term| width == 1 || graph.width(term) > 1)
            .sorted_by_key(|term| graph.width(term) != width);
        let plain = fitting.map(|term| graph.resize(term, width, false)).unique().collect_vec();
        let few = || plain.iter().take(MAX_COMBINED);
        terms.extend(plain.iter().copied().chain(few().flat_map(|a| [graph.not(a), graph.neg(a)])));
        for (a, b) in few().tuple_combinations() {
            terms.extend([
                graph.sub(a, b),
                graph.sub(b, a),
                graph.add(a, b),
                graph.xor(a, b),
                graph.lshr(a, b),
                graph.shl(a, b),
                graph.udiv(a, b),
            ]);
        }
    }
    terms.into_iter().unique().collect()
}
