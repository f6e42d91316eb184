//! Inputs on which the source has one proper value.

use itertools::Itertools;
use pebble_bits::{Assignment, Bits, Count, Domain, Graph, Term};
use pebble_interp::machine::evaluate;
use pebble_interp::{PoisonDividend, Scalar};
use pebble_ir::Function;
use pebble_solver as solver;
use pebble_solver::Budget;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const RANDOM_EXAMPLES: usize = 96;
const PER_CONDITION: usize = 3;
const WORK: u64 = 100 * Budget::WORK_PER_MILLISECOND;

/// Arguments as machine words.
pub type Words = SmallVec<[u64; 4]>;

#[derive(Clone)]
pub struct Example {
    pub arguments: Vec<Bits>,
    pub result: Bits,
}

impl Example {
    pub fn words(&self) -> Words {
        self.arguments.iter().map(Bits::low_word).collect()
    }
}

/// Examples, those with different results first, and the large results of those first: they rule out most.
pub fn of(source: &Function) -> Vec<Example> {
    let (g, budget) = (&Graph::default(), &Budget::of_work(WORK));
    let variables = source
        .parameters
        .iter()
        .map(|parameter| g.variable(parameter.ty.width().unwrap_or(1)))
        .collect_vec();
    let arguments = variables.iter().map(|bits| Scalar::defined(g, *bits));
    let run = evaluate(g, source, arguments, PoisonDividend::default(), |width| {
        g.constant(Bits::zero(width))
    });
    // Where a `freeze` meets poison, other results would do too.
    let (result, chooses) =
        (run.result, g.any(run.freezes.iter().map(|[_, meets_poison]| *meets_poison)));
    let is_proper = g.not(&g.any([run.undefined, result.poison, chooses]));

    let mut models = solver::sample_models(g, is_proper, &variables, RANDOM_EXAMPLES, budget);
    let conditions = run
        .values
        .iter()
        .flat_map(|value| value.iter())
        .map(|scalar| scalar.bits)
        .filter(|bits| g.width(bits) == 1)
        .unique()
        .collect_vec();
    let values = |models: &[Assignment], term: Term| {
        models.iter().map(|model| g.value(term, model)).collect_vec()
    };
    for condition in conditions {
        let ones = values(&models, condition).iter().filter(|value| value.is_one()).count();
        if ones.min(models.len() - ones) < PER_CONDITION {
            let rare = g.xor(&condition, &g.bool(2 * ones > models.len()));
            models.extend(solver::sample_models(
                g,
                g.and(&is_proper, &rare),
                &variables,
                PER_CONDITION,
                budget,
            ));
        }
    }
    let example = |(model, result): (&Assignment, Bits)| Example {
        arguments: variables.iter().map(|variable| g.value(*variable, model)).collect(),
        result,
    };
    let richness = |bits: &Bits| bits.count(Count::Ones).min(bits.not().count(Count::Ones));
    let examples = models
        .iter()
        .zip(values(&models, result.bits))
        .map(example)
        .unique_by(|example| example.arguments.clone());
    let examples = examples.sorted_by_key(|example| {
        std::cmp::Reverse(example.arguments.iter().chain([&example.result]).map(richness).min())
    });
    let mut seen = FxHashMap::default();
    let ranked = examples
        .map(|example| {
            (
                *seen.entry(example.result.clone()).and_modify(|count| *count += 1).or_insert(0),
                example,
            )
        })
        .collect_vec();
    ranked.into_iter().sorted_by_key(|(repeat, _)| *repeat).map(|(_, example)| example).collect()
}
