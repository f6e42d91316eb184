//! The lab's checker: exhaustive, bounded, and with its first counterexample in a fixed order.

mod outcomes;
mod subset;

pub use outcomes::{Outcome, Outcomes};
pub use subset::{Refusal, require_subset};

use std::fmt;

use itertools::Itertools;
use outcomes::{Behavior, Explorer};
use pebble_bits::lanes::{Odometer, Program};
use pebble_bits::{Bits, Domain, Graph, Term};
use pebble_interp::Scalar;
use pebble_ir::Function;
use pebble_meter::Progress;
use rayon::prelude::*;

const MAX_INPUTS: u64 = 1 << 24;
const MAX_FREEZE_BITS: u32 = 16;
/// The inputs that one thread takes at a time. A space of this size needs no second thread.
const CHUNK: u64 = 1 << 18;

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Valid { inputs: u64 },
    Invalid(Counterexample),
}

#[derive(Debug, PartialEq)]
pub struct Counterexample {
    /// Each parameter's name and value; `None` is poison.
    pub input: Vec<(String, Option<Bits>)>,
    pub source: Outcomes,
    pub target: Outcome,
}

/// Decides whether `target` refines `source` by trying every input.
pub fn check(
    source: &Function,
    target: &Function,
    progress: &dyn Progress,
) -> Result<Verdict, Refusal> {
    if !source.has_same_signature(target) {
        return Err(Refusal::Signatures);
    }
    if let Some(what) = source.abi_difference(target) {
        return Err(Refusal::Unsupported { function: target.name.clone(), what });
    }
    for function in [source, target] {
        require_subset(function)?;
        let bits = subset::freeze_widths(function).sum();
        if bits > MAX_FREEZE_BITS {
            return Err(Refusal::Freezes {
                function: function.name.clone(),
                bits,
                limit: MAX_FREEZE_BITS,
            });
        }
    }
    let sizes = source.parameters.iter().map(|parameter| {
        2f64.powi(parameter.ty.width().unwrap_or_default() as i32)
            + f64::from(u8::from(!parameter.constraints.noundef))
    });
    let inputs: f64 = sizes.product();
    if inputs > MAX_INPUTS as f64 {
        return Err(Refusal::Inputs { bits: inputs.log2(), limit: MAX_INPUTS.ilog2() });
    }
    progress.start("inputs", inputs as u64);

    // With it settled which arguments are poison, the others count through a power of two.
    let options = source
        .parameters
        .iter()
        .map(|parameter| if parameter.constraints.noundef { &[false][..] } else { &[false, true] });
    let mut first: Option<Counterexample> = None;
    for is_poison in options.map(|option| option.iter().copied()).multi_cartesian_product() {
        let found =
            Slice::new(source, target, &is_poison).first_counterexample(first.as_ref(), progress);
        first = first
            .into_iter()
            .chain(found)
            .min_by_key(|found| rank(found.input.iter().map(|input| input.1.clone())));
    }
    Ok(first.map_or(Verdict::Valid { inputs: inputs as u64 }, Verdict::Invalid))
}

/// The place of an input in the odometer's order, in which poison comes after every value.
fn rank(input: impl Iterator<Item = Option<Bits>>) -> Vec<u64> {
    input.map(|value| value.map_or(u64::MAX, |bits| bits.low_word())).collect()
}

/// The inputs in which the same arguments are poison.
struct Slice<'f> {
    source: &'f Function,
    graph: Graph,
    /// A variable for each argument that is not poison.
    arguments: Vec<Option<Term>>,
    behaviors: [Behavior; 2],
    /// Output 0 is set on the inputs that running both functions with all choices zero does not settle.
    suspects: Program,
}

impl<'f> Slice<'f> {
    fn new(source: &'f Function, target: &Function, is_poison: &[bool]) -> Self {
        let graph = Graph::default();
        let widths =
            source.parameters.iter().map(|parameter| parameter.ty.width().unwrap_or_default());
        let (arguments, scalars): (Vec<_>, Vec<_>) = (widths.zip(is_poison))
            .map(|(width, is_poison)| {
                let variable = (!is_poison).then(|| graph.variable(width));
                (
                    variable,
                    variable.map_or_else(
                        || Scalar::poison(&graph, width),
                        |bits| Scalar::defined(&graph, bits),
                    ),
                )
            })
            .unzip();
        let behaviors = [source, target].map(|function| Behavior::of(&graph, function, &scalars));
        let (g, [before, after]) = (&graph, &behaviors);
        let may_vary = g.and_not(
            &g.any(after.freezes.iter().map(|freeze| freeze.meets_poison)),
            &before.result.poison,
        );
        // Even under a source that is poison, a choice may lead the target into undefined behavior.
        let may_trap = g.and(
            &g.bool(g.known(&after.undefined).is_none()),
            &g.any(after.freezes.iter().map(|freeze| freeze.meets_poison)),
        );
        let differs = g.not(&before.result.allows(g, &after.result));
        let suspect =
            g.and_not(&g.any([after.undefined, differs, may_vary, may_trap]), &before.undefined);
        let variables = arguments.iter().flatten().copied().collect_vec();
        let suspects = Program::compile(g, &variables, &[suspect])
            .expect("the subset is at most 64 bits wide");
        Self { source, graph, arguments, behaviors, suspects }
    }

    fn first_counterexample(
        self,
        earlier: Option<&Counterexample>,
        progress: &dyn Progress,
    ) -> Option<Counterexample> {
        let widths = self
            .arguments
            .iter()
            .map(|argument| argument.map(|term| self.graph.width(&term)))
            .collect_vec();
        let input = |values: &[u64]| {
            let mut values = values.iter();
            widths.iter().map(|width| Some(Bits::new((*width)?, *values.next()?))).collect_vec()
        };
        let least = rank(input(&vec![0; widths.len()]).into_iter());
        if earlier
            .is_some_and(|earlier| rank(earlier.input.iter().map(|input| input.1.clone())) < least)
        {
            return None;
        }
        let variables = self.arguments.iter().flatten().copied().collect_vec();
        let programs = self
            .behaviors
            .each_ref()
            .map(|behavior| behavior.programs(self.graph.clone(), variables.clone()));
        let (suspects, parameters) = (&self.suspects, &self.source.parameters);
        let size = 1 << suspects.input_widths().iter().sum::<u32>();
        let search = |chunk: u64| {
            let range = chunk * CHUNK..size.min((chunk + 1) * CHUNK);
            let [mut source, mut target] = programs.each_ref().map(Explorer::new);
            let found = Odometer::new(suspects, 0).find(range.clone(), |values| {
                let allowed = source.outcomes(&values)?;
                let target = target.first_outside(&values, &allowed)?;
                let names = parameters.iter().map(|parameter| parameter.name.clone());
                Some(Counterexample {
                    input: names.zip(input(&values)).collect(),
                    source: allowed,
                    target,
                })
            });
            progress.advance(range.end - range.start);
            found
        };
        // Starting threads costs more than a small space does.
        search(0).or_else(|| {
            (size > CHUNK).then(|| (1..size / CHUNK).into_par_iter().find_map_first(search))?
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counterexample { input, source, target } = match self {
            Self::Valid { inputs } => {
                return write!(f, "valid: @tgt refines @src ({inputs} inputs)");
            }
            Self::Invalid(counterexample) => counterexample,
        };
        let reason = match target {
            Outcome::Undefined => "target has undefined behavior where source does not",
            Outcome::Poison => "target is more poisonous than source",
            Outcome::Value(_) => "value mismatch",
        };
        let value = |value: &Option<Bits>| value.clone().map_or(Outcome::Poison, Outcome::Value);
        let input = match input.as_slice() {
            [] => "(none)".to_owned(),
            _ => input.iter().map(|(name, bits)| format!("{name} = {}", value(bits))).join(", "),
        };
        write!(f, "invalid: {reason}\ninput: {input}\nsource: {source}\ntarget: {target}")
    }
}
