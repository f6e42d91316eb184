//! Constants, flags and inputs on which a rule is right or wrong, and whether a condition admits them.

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_bits::{Assignment, Bits, Concrete, Domain};
use pebble_interp::Scalar;
use pebble_ir::{Flag, Flags, Sort};
use pebble_prove::proof::Widths;
use pebble_prove::proof::encoding::Encoding;
use pebble_rules::evaluate::{Asked, Bindings, Evaluation, holds};
use pebble_rules::rule::{Kind, NodeId, Rule, WidthId};
use pebble_solver as solver;
use pebble_solver::Budget;

use super::WORK_PER_PROOF;

const EXAMPLES: usize = 600;

/// Constants at one choice of widths, which the condition has to admit.
pub struct Example {
    pub widths: Widths,
    pub constants: Vec<(String, Bits)>,
}

/// What the pattern of one instance matched.
pub(super) struct Sample {
    instance: usize,
    widths: Widths,
    values: Vec<Scalar<Bits>>,
    flags: Vec<Flags>,
}

/// Examples at small widths, where special constants are common.
pub(super) fn samples(instances: &[Rule], are_right: bool, budget: &Budget) -> Vec<Sample> {
    let settings = instances.iter().enumerate().flat_map(|(index, rule)| {
        let mut all = Widths::all(rule, &[3, 4, 6]);
        all.extend(Widths::standard(rule).into_iter().take(1));
        all.into_iter().map(move |widths| (index, widths))
    });
    let settings = settings.collect_vec();
    let at = |(index, widths): &(usize, Widths)| {
        let encoding = Encoding::new(&instances[*index], widths);
        let (g, is_wrong) = (&encoding.graph, encoding.seems_wrong());
        let goal = if are_right { g.and_not(&encoding.matters(), &is_wrong) } else { is_wrong };
        let everything = encoding
            .values
            .iter()
            .map(|value| value.bits)
            .chain(encoding.settings())
            .chain([goal])
            .collect_vec();
        let models = budget.share(WORK_PER_PROOF, |part| {
            solver::sample_models(
                g,
                goal,
                &g.variables(&everything),
                EXAMPLES.div_ceil(settings.len()),
                part,
            )
        });
        models.iter().map(|model| Sample::of_model(&encoding, *index, model)).collect_vec()
    };
    settings.iter().flat_map(at).collect()
}

/// A few examples on which a rule is wrong, at whatever standard width there are some.
pub(super) fn counterexamples(instances: &[Rule], budget: &Budget) -> Vec<Sample> {
    let settings = instances.iter().enumerate().flat_map(|(index, rule)| {
        Widths::standard(rule).into_iter().map(move |widths| (index, widths))
    });
    let at = |(index, widths): (usize, Widths)| {
        let encoding = Encoding::new(&instances[index], &widths);
        let (g, goal) = (&encoding.graph, encoding.seems_wrong());
        let models = budget.share(WORK_PER_PROOF / 10, |part| {
            solver::sample_models(g, goal, &g.variables(&[goal]), 8, part)
        });
        models.iter().map(|model| Sample::of_model(&encoding, index, model)).collect_vec()
    };
    settings
        .sorted_by_key(|(_, widths)| widths.0.iter().map(|sort| sort.width()).max())
        .map(at)
        .filter(|found| !found.is_empty())
        .take(3)
        .flatten()
        .collect()
}

impl Sample {
    fn of_model(encoding: &Encoding<'_>, instance: usize, model: &Assignment) -> Self {
        let values = encoding.evaluate(model);
        let scalar = |value: &Scalar<_>| value.map(|term| values[term].clone());
        Self {
            instance,
            widths: encoding.widths.clone(),
            values: encoding.values.iter().map(scalar).collect(),
            flags: encoding.rule.pattern().map(|(id, _)| encoding.flags_set(id, &values)).collect(),
        }
    }

    pub(super) fn of_example(rule: &Rule, example: &Example) -> Self {
        let encoding = Encoding::new(rule, &example.widths);
        let constants = rule.constants().filter_map(|id| {
            Some((
                encoding.values[id.index()].bits,
                example.constants.iter().find(|(name, _)| name == rule.text_of(id))?.1.clone(),
            ))
        });
        Self::of_model(&encoding, 0, &constants.collect())
    }

    pub(super) fn meets(&self, instances: &[Rule]) -> bool {
        holds(&Bound(self, &instances[self.instance]), &instances[self.instance].condition).is_one()
    }
}

impl Example {
    /// The value of each constant that the result of `rule` makes, if it has one.
    pub fn result_constants(&self, rule: &Rule) -> Vec<Option<Bits>> {
        let sample = Sample::of_example(rule, self);
        let value = |expr| {
            let bindings = Bound(&sample, rule);
            let mut evaluation = Evaluation::new(&bindings);
            Some(evaluation.value(expr)).filter(|_| evaluation.is_defined().is_one())
        };
        rule.made()
            .filter_map(|(_, node)| {
                if let Kind::Computed(expr) = &node.kind { Some(value(expr)) } else { None }
            })
            .collect()
    }
}

struct Bound<'a>(&'a Sample, &'a Rule);

impl Bindings for Bound<'_> {
    type Domain = Concrete;

    fn domain(&self) -> &Concrete {
        &Concrete
    }

    fn sort(&self, id: WidthId) -> Sort {
        self.0.widths.get(self.1, id)
    }

    fn constant(&self, node: NodeId) -> Bits {
        self.0.values[node.index()].bits.clone()
    }

    fn flag(&self, node: NodeId, flag: Flag) -> Bits {
        Bits::bool(self.0.flags[node.index()].contains(flag))
    }

    fn is_constant(&self, node: NodeId) -> Bits {
        Bits::bool(matches!(self.1.node(node).kind, Kind::Constant | Kind::Computed(_)))
    }

    fn fact(&self, fact: Fact, arguments: &[Asked<Bits>]) -> Bits {
        let scalar = |argument: &Asked<Bits>| match argument {
            Asked::Value(node) => self.0.values[node.index()].clone(),
            Asked::Constant(bits) => Scalar::defined(&Concrete, bits.clone()),
        };
        let sort = match &arguments[0] {
            Asked::Value(node) => self.sort(self.1.node(*node).width),
            Asked::Constant(bits) => bits.width().into(),
        };
        fact.may_be_reported(&Concrete, sort, &arguments.iter().map(scalar).collect_vec())
    }
}
