//! Both functions as terms over shared inputs, and the ways in which the target can go wrong.

use itertools::Itertools;
use pebble_interp::ir::{Function, Kind, Type, pointer};
use pebble_interp::machine::{Bytes, Frame, Site, Value, World, unknown};
use pebble_interp::{Assignment, Domain, Graph, Scalar, Term};

use super::memory::{self, Initial, Side};
use super::replay::Inputs;
use super::shrink::shrink;
use crate::solver::{self, Answer};
use crate::{Budget, Exhausted};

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
    goals: Vec<Term>,
    target_choices: Vec<(Site, Term)>,
    initial: Initial,
    pointers: Vec<usize>,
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
        let stores = |function: &Function| {
            function
                .instructions
                .iter()
                .any(|instruction| matches!(instruction.kind, Kind::Store { .. }))
        };
        // One arbitrary address stands for all of the final memory.
        let probe = (stores(source) || stores(target)).then(|| g.variable(64));

        let mut initial = Initial::new();
        let [before, after] = [source, target].map(|function| {
            let (mut frame, mut side) =
                (Frame::new(g, function, &arguments), Side::new(g, &mut initial, budget));
            let mut observed = frame.run_loop_free(&mut side);
            observed.extend(probe.map(|probe| side.load(&probe)));
            (observed, frame.undefined, side.choices)
        });
        budget.spend(g.size() as u64 / 4)?;
        let (
            (mut expected, source_undefined, source_choices),
            (mut observed, target_undefined, target_choices),
        ) = (before, after);
        if source.result == Type::Pointer {
            // A parameter's `readonly` ends with the call, so it says nothing of a returned pointer.
            _ = (expected.remove(pointer::ACCESS), observed.remove(pointer::ACCESS));
        }

        let is_defined = g.and_not(&is_possible, &source_undefined);
        let lanes = || expected.iter().zip(&observed);
        let more_poison = g.any(lanes().map(|(old, new)| g.and_not(&new.poison, &old.poison)));
        let mut differences = lanes()
            .map(|(old, new)| g.and_not(&g.ne(&old.bits, &new.bits), &old.poison))
            .collect_vec();
        if differences.len() > MAX_SEPARATE_LANES {
            differences = vec![g.any(differences)];
        }
        let goals = [target_undefined, more_poison]
            .into_iter()
            .chain(differences)
            .map(|fault| g.and(&is_defined, &fault))
            .collect();
        let source_is_proper = g.and_not(
            &is_defined,
            &g.and(
                &g.bool(!expected.is_empty()),
                &g.all(expected.iter().map(|scalar| scalar.poison)),
            ),
        );
        let source_choices = source_choices.into_iter().map(|(_, choice)| choice).collect();
        Ok(Self {
            arguments,
            source_choices,
            source_is_proper,
            goals,
            target_choices,
            initial,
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
        shrink(g, goal, &self.source_choices, model, budget)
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
