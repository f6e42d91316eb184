//! Both functions as terms over shared inputs, and the ways in which the target can go wrong.

use itertools::Itertools;
use pebble_bits::{Assignment, Domain, Graph, Term};
use pebble_interp::Scalar;
use pebble_interp::machine::{Bytes, Frame, Site, Value, World, unknown};
use pebble_ir::{Function, Type, pointer};
use pebble_solver as solver;
use pebble_solver::{Answer, Budget, Exhausted};

use super::memory::{self, Shared, Side};
use super::replay::Inputs;

/// What making a counterexample simpler may cost, for each attempt.
const SIMPLIFYING_WORK: u64 = 20 * Budget::WORK_PER_MILLISECOND;
/// Beyond this many lanes, the solver gets them all in one goal.
const MAX_SEPARATE_LANES: usize = 16;

pub struct Query {
    pub graph: Graph,
    pub arguments: Vec<Value<Term>>,
    pub source_choices: Vec<Term>,
    /// The source has a value, and neither poison nor undefined behavior.
    pub source_is_proper: Term,
    /// If not, the source's freezes choose as the target's do, and another choice may defeat a model.
    pub is_exact: bool,
    goals: Vec<Term>,
    target_choices: Vec<(Site, Term)>,
    initial: Vec<(Term, Scalar<Term>)>,
    pointers: Vec<usize>,
}

/// What one function does.
struct Behavior {
    /// The result, and then the bytes of the final memory that are compared.
    observed: Value<Term>,
    /// Whether it stores to each of those bytes.
    written: Vec<Term>,
    undefined: Term,
    choices: Vec<(Site, Term)>,
}

/// Runs both functions, and looks at the memory wherever it may end up different.
fn behaviors(
    g: &Graph,
    pair: [&Function; 2],
    arguments: &[Value<Term>],
    shared: &mut Shared,
    budget: &Budget,
) -> [Behavior; 2] {
    let runs = pair.map(|function| {
        let (mut frame, mut side) =
            (Frame::new(g, function, arguments), Side::new(g, shared, budget));
        let mut observed = frame.run_loop_free(&mut side);
        if function.result == Type::Pointer && !observed.is_empty() {
            observed = memory::as_result(g, &observed);
        }
        (
            Behavior {
                observed,
                written: Vec::new(),
                undefined: frame.undefined,
                choices: side.choices,
            },
            side.stores,
        )
    });
    let written = runs
        .iter()
        .flat_map(|(_, stores)| stores)
        .map(|(_, address, _)| *address)
        .unique()
        .collect_vec();
    // One arbitrary address can stand for all, unless the source could choose anew for each.
    let probes = if runs[0].0.choices.is_empty() && !written.is_empty() {
        vec![g.variable(64)]
    } else {
        written
    };
    runs.map(|(mut behavior, stores)| {
        let mut side = Side::new(g, shared, budget);
        side.stores = stores;
        for probe in probes.iter().take_while(|_| !budget.is_exhausted()) {
            behavior.observed.push(side.load(probe));
            behavior.written.push(side.has_written(*probe));
        }
        behavior
    })
}

impl Query {
    pub fn new(source: &Function, target: &Function, budget: &Budget) -> Result<Self, Exhausted> {
        let graph = Graph::default();
        let g = &graph;
        let arguments = source
            .parameters
            .iter()
            .map(|parameter| unknown(g, &parameter.ty, !parameter.constraints.noundef))
            .collect_vec();
        let pointers = source
            .parameters
            .iter()
            .positions(|parameter| parameter.ty == Type::Pointer)
            .collect_vec();
        let is_possible =
            memory::are_possible(g, &pointers.iter().map(|index| &arguments[*index]).collect_vec());
        let mut shared = Shared::default();
        let [mut before, mut after] =
            behaviors(g, [source, target], &arguments, &mut shared, budget);
        // The first bytes are variables by address, which cannot stay put while a choice moves the address.
        let in_addresses =
            g.variables(&shared.initial.iter().map(|(address, _)| *address).collect_vec());
        let is_exact =
            before.choices.iter().all(|(_, choice)| in_addresses.binary_search(choice).is_err());
        if !is_exact {
            shared = Shared { choices: Some(Default::default()), ..Shared::default() };
            [before, after] = behaviors(g, [source, target], &arguments, &mut shared, budget);
            before.choices.clear();
        }
        budget.spend(g.size() as u64 / 4)?;
        let (expected, observed) = (before.observed, after.observed);
        let is_defined = g.and_not(&is_possible, &before.undefined);
        let lanes = || expected.iter().zip(&observed);
        let more_poison = g.any(lanes().map(|(old, new)| g.and_not(&new.poison, &old.poison)));
        let mut differences = lanes()
            .map(|(old, new)| g.and_not(&g.ne(&old.bits, &new.bits), &old.poison))
            .collect_vec();
        if differences.len() > MAX_SEPARATE_LANES {
            differences = vec![g.any(differences)];
        }
        // Even a store of what was there may undo that of another thread.
        let writes_more =
            g.any(before.written.iter().zip(&after.written).map(|(old, new)| g.and_not(new, old)));
        let goals = [after.undefined, more_poison]
            .into_iter()
            .chain(differences)
            .chain((!after.written.is_empty()).then_some(writes_more))
            .map(|fault| g.and(&is_defined, &fault))
            .collect();
        let source_is_proper = g.and_not(
            &is_defined,
            &g.and(
                &g.bool(!expected.is_empty()),
                &g.all(expected.iter().map(|scalar| scalar.poison)),
            ),
        );
        let source_choices = before.choices.into_iter().map(|(_, choice)| choice).collect();
        Ok(Self {
            arguments,
            source_choices,
            source_is_proper,
            goals,
            target_choices: after.choices,
            initial: shared.initial,
            is_exact,
            pointers,
            graph,
        })
    }

    pub fn goal(&self) -> Term {
        self.graph.any(self.goals.iter().copied())
    }

    pub fn solve(&self, budget: &Budget) -> Result<Answer, Exhausted> {
        solver::solve_for_all(&self.graph, &self.goals, &self.source_choices, budget)
    }

    /// A model with poison only where it is needed, and with small values.
    pub fn simplest(&self, mut model: Assignment, budget: &Budget) -> Assignment {
        let g = &self.graph;
        let scalars =
            || self.arguments.iter().flatten().chain(self.initial.iter().map(|(_, byte)| byte));
        let is_small = |word: &Term| g.ult(&g.add(word, &g.like(word, 16)), &g.like(word, 32));
        let no_poison = scalars().map(|scalar| g.not(&scalar.poison)).unique().collect_vec();
        let integers = self
            .arguments
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.pointers.contains(index))
            .flat_map(|(_, value)| value);
        let are_small = g.all(
            integers
                .filter(|scalar| g.width(&scalar.bits) > 8)
                .map(|scalar| is_small(&scalar.bits)),
        );
        let addresses =
            self.pointers.iter().flat_map(|index| &self.arguments[*index][..pointer::ACCESS]);
        let are_low = g.all(addresses.map(|part| {
            g.ult(&g.sub(&part.bits, &g.like(&part.bits, 0x1000)), &g.like(&part.bits, 0x100))
        }));
        let are_writable = g.all(
            self.pointers
                .iter()
                .map(|index| g.is_zero(&g.not(&self.arguments[*index][pointer::ACCESS].bits))),
        );

        let mut granted = g.bool(true);
        let each_poison = no_poison.iter().copied().take(MAX_SEPARATE_LANES);
        for wish in [g.all(no_poison.iter().copied())].into_iter().chain(each_poison).chain([
            are_writable,
            are_low,
            are_small,
        ]) {
            let both = g.and(&granted, &wish);
            if g.value(wish, &model).is_zero() {
                let goal = g.and(&self.goal(), &both);
                let found = budget.share(SIMPLIFYING_WORK, |part| {
                    solver::solve_for_all(g, &[goal], &self.source_choices, part)
                });
                let Ok(Answer { model: Some(better), .. }) = found else { continue };
                model = better;
            }
            granted = both;
        }
        let goal = g.and(&self.goal(), &granted);
        solver::shrink(g, goal, &self.source_choices, model, budget)
    }

    /// What a model means for the interpreter.
    pub fn inputs(&self, model: &Assignment) -> Inputs {
        let bytes = self.initial.iter().map(|(_, byte)| byte);
        let scalars = self
            .arguments
            .iter()
            .flatten()
            .chain(bytes)
            .flat_map(|scalar| [scalar.bits, scalar.poison]);
        let others = self
            .initial
            .iter()
            .map(|(address, _)| *address)
            .chain(self.target_choices.iter().map(|(_, choice)| *choice));
        let values = self.graph.evaluate(&scalars.chain(others).collect_vec(), model);
        let concrete = |scalar: &Scalar<Term>| scalar.map(|term| values[term].clone());
        let mut memory = Bytes::default();
        memory.contents = self
            .initial
            .iter()
            .map(|(address, byte)| (values[address].low_word(), concrete(byte)))
            .collect();
        Inputs {
            arguments: self
                .arguments
                .iter()
                .map(|value| value.iter().map(concrete).collect())
                .collect(),
            memory,
            target_choices: self
                .target_choices
                .iter()
                .map(|(site, choice)| (*site, values[choice].clone()))
                .collect(),
        }
    }
}
