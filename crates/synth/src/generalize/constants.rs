//! Finds expressions for the constants of a result.
//!
//! The solver gives other constants with which the rewrite is right, at small widths. An expression has to have
//! the pair's value, and is the better the more of those it gets right too.

use itertools::Itertools;
use pebble_bits::{Assignment, Bits, Domain, Graph, Term};
use pebble_prove::proof::Widths;
use pebble_prove::proof::encoding::{Encoding, Leeway};
use pebble_rules::rule::{Kind, NodeId, Rule};
use pebble_solver as solver;
use pebble_solver::{Budget, Faultless};

use super::Spellings;
use crate::formula::Formula;
use crate::infer::lively;
use crate::pool::{Entry, Pool};
use crate::scope::{Class, Sample, Scope};

const SAMPLES: usize = 40;
const WORK_TO_SAMPLE: u64 = 400 * Budget::WORK_PER_MILLISECOND;
/// By their number. They are powers of two, as those of real code are.
const SMALL_WIDTHS: [&[u32]; 4] = [&[], &[8], &[8, 16], &[4, 8, 16]];
/// Up to this cost all expressions are kept, and beyond it only those with a value that is sought.
const POOLED_COST: usize = 3;
const MAX_COST: usize = 5;
/// Of the expressions with the right value, so many of the cheapest and of the likeliest are tested.
const TESTED: usize = 12;
const KEPT: usize = 3;
/// Of its score, for each unit of its cost.
const DISCOUNT: f64 = 0.9;

/// The widths in the same order, but small.
pub fn small(widths: &Widths) -> Widths {
    let distinct = widths.0.iter().sorted().dedup().collect_vec();
    let scaled =
        |sort| SMALL_WIDTHS[distinct.len()][distinct.partition_point(|own| *own < sort)].into();
    Widths(widths.0.iter().map(scaled).collect())
}

/// Their indices. A rule does not apply at a width that a number in it does not fit.
pub fn placeholders(made: &[Bits]) -> Spellings {
    made.iter().cloned().zip((0..).map(|index| Formula::Number(index, Class::BIT))).collect()
}

/// Constants with which a rule is right, given suitable ones in its result.
pub struct Siblings<'r> {
    encoding: Encoding<'r>,
    is_wrong: Term,
    /// The pair's constants in the result, and the nodes that have each.
    holes: Vec<(Bits, Vec<NodeId>)>,
    found: Faultless,
    /// The pair's own, and then one for each that is found.
    pub samples: Vec<Sample>,
}

impl<'r> Siblings<'r> {
    /// `example` is the rule at the pair's widths. Its result has the [`placeholders`] for `made`.
    pub fn new(
        example: &Encoding<'r>,
        made: &[Bits],
        own: Sample,
        scope: &Scope,
        widths: &'r Widths,
    ) -> Self {
        let rule: &Rule = example.rule;
        let computed = rule.made().filter(|(_, node)| matches!(node.kind, Kind::Computed(_)));
        let values = computed.filter_map(|(id, _)| {
            let placeholder = example
                .graph
                .known(&example.values[id.index()].bits)
                .filter(|own| own.width() > 1)?;
            Some((made.get(placeholder.low_word() as usize)?.clone(), id))
        });
        let holes = values.into_group_map().into_iter().sorted().collect_vec();
        let encoding = Encoding::over(
            Graph::default(),
            rule,
            widths,
            Leeway { flags: false, constants: true },
        );
        let (g, is_wrong) = (&encoding.graph, encoding.seems_wrong());
        let term = |id: &NodeId| encoding.values[id.index()].bits;
        let ties = holes
            .iter()
            .flat_map(|(_, nodes)| nodes.iter().map(|id| g.eq(&term(id), &term(&nodes[0]))));
        // With these a rule is mostly right for another reason.
        let is_plain = rule
            .constants()
            .map(|id| term(&id))
            .flat_map(|own| [0, -1].map(|value| g.ne(&own, &g.like(&own, value))));
        let premise = g.all(ties.chain(is_plain).chain([lively(&encoding)]));
        let settings = rule
            .constants()
            .chain(holes.iter().flat_map(|(_, nodes)| nodes.clone()))
            .map(|id| term(&id))
            .collect_vec();
        let found = solver::sample_faultless(
            g,
            [premise, is_wrong],
            &settings,
            SAMPLES,
            &Budget::of_work(WORK_TO_SAMPLE),
        );
        let samples = [own]
            .into_iter()
            .chain(found.models.iter().map(|model| scope.sample(&encoding, model)))
            .collect();
        Self { encoding, is_wrong, holes, found, samples }
    }

    /// `model` with `value` in a hole.
    fn filled(
        &self,
        mut model: Assignment,
        nodes: &[NodeId],
        value: Option<Bits>,
    ) -> Option<Assignment> {
        let value = value?;
        model.extend(nodes.iter().map(|id| (self.encoding.values[id.index()].bits, value.clone())));
        Some(model)
    }

    /// Expressions for the result's constants, the likeliest first. One that has none stays a number.
    pub fn spellings(&self, scope: &Scope) -> Vec<Spellings> {
        let (rule, g) = (self.encoding.rule, &self.encoding.graph);
        let classes = self
            .holes
            .iter()
            .map(|(_, nodes)| scope.class(rule, rule.node(nodes[0]).width))
            .collect_vec();
        let mut pool = Pool::new(scope, &classes, self.samples.clone(), POOLED_COST);
        for cost in POOLED_COST + 1..=MAX_COST {
            pool.grow(cost, |class, value| {
                self.holes
                    .iter()
                    .zip(&classes)
                    .any(|((own, _), of)| *of == class && value == Some(own))
            });
        }
        let options = self.holes.iter().zip(&classes).map(|((value, nodes), class)| {
            let rank =
                |entry: &Entry, hits: usize| (hits + 1) as f64 * DISCOUNT.powi(entry.cost as i32);
            let cases = |entry: &Entry| self.found.models.iter().zip(entry.values[1..].to_vec());
            let hole = self.encoding.values[nodes[0].index()].bits;
            let equal = |entry: &Entry| {
                cases(entry).filter(|(model, own)| own.as_ref() == model.get(&hole)).count()
            };
            let passing = |entry: &Entry| {
                let models =
                    cases(entry).filter_map(|(model, own)| self.filled(model.clone(), nodes, own));
                models.filter(|model| g.value(self.found.passes_tests, model).is_one()).count()
            };
            let fitting = pool.entries.iter().filter(|own| {
                own.formula.class() == *class && own.values[0].as_ref() == Some(value)
            });
            let likeliest = best(fitting.clone().map(|own| (rank(own, equal(own)), own)), TESTED)
                .into_iter()
                .map(|(_, own)| own);
            let tested =
                fitting.take(TESTED).chain(likeliest).unique_by(|own| std::ptr::from_ref(*own));
            let kept = best(tested.map(|own| (rank(own, passing(own)), Some(&own.formula))), KEPT);
            if kept.is_empty() { vec![(1.0, None)] } else { kept }
        });
        let spelled = |choice: Vec<(f64, Option<&Formula>)>| {
            let formulas = self
                .holes
                .iter()
                .zip(&choice)
                .filter_map(|((value, _), (_, own))| Some((value.clone(), (*own)?.clone())));
            (choice.iter().map(|(score, _)| score).product(), formulas.collect())
        };
        best(options.multi_cartesian_product().map(spelled), usize::MAX)
            .into_iter()
            .map(|(_, own)| own)
            .collect()
    }

    /// The samples that are right with these expressions, the pair's own first.
    pub fn right_with(&self, spellings: &Spellings, budget: &Budget) -> Vec<Sample> {
        let g = &self.encoding.graph;
        let is_right = |model: &Assignment, sample: &Sample| {
            let fill = |model, (value, nodes): &(Bits, Vec<NodeId>)| {
                self.filled(model, nodes, spellings.get(value)?.value(sample))
            };
            self.holes.iter().try_fold(model.clone(), fill).is_some_and(|own| {
                own == *model
                    || solver::refutes(
                        g,
                        g.pin(self.is_wrong, &own.keys().copied().collect_vec(), &own),
                        budget,
                    )
            })
        };
        let others = self
            .found
            .models
            .iter()
            .zip(&self.samples[1..])
            .filter(|(model, sample)| is_right(model, sample));
        self.samples[..1].iter().chain(others.map(|(_, sample)| sample)).cloned().collect()
    }
}

/// Of equals, the earlier.
fn best<T>(scored: impl Iterator<Item = (f64, T)>, count: usize) -> Vec<(f64, T)> {
    scored.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(count).collect()
}
