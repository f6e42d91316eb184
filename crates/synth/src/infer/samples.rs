//! Constants, flags and inputs on which a rule is right or wrong.

use itertools::Itertools;
use pebble_bits::{Domain, Graph, Term};
use pebble_prove::check::prove_everywhere;
use pebble_prove::proof::Widths;
use pebble_prove::proof::encoding::{Encoding, Leeway};
use pebble_rules::rule::{Kind, Rule};
use pebble_solver as solver;
use pebble_solver::Budget;

use crate::proposal::Proposal;
use crate::scope::{Sample, Scope};

/// Many candidates are tried, so each proof gets little.
const WORK_PER_PROOF: u64 = 250 * Budget::WORK_PER_MILLISECOND;
const COUNTEREXAMPLES: usize = 32;
/// Where special constants are common.
const SMALL_WIDTHS: [u32; 3] = [3, 4, 6];

#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    Wrong,
    /// On one input, which a fact may tell from the others.
    Right,
    RightOnAllInputs,
}

pub enum Verdict {
    /// It is proved wherever it applies, or is `assumed` and not refuted.
    Right,
    Wrong(Vec<Sample>),
    Undecided,
}

impl Scope {
    /// About `count` of them, at small widths.
    pub(super) fn samples(
        &self,
        instances: &[Rule],
        sought: Sought,
        count: usize,
        budget: &Budget,
    ) -> Vec<Sample> {
        let of = |rule| {
            let small = Widths::all(rule, &SMALL_WIDTHS).into_iter().take(SMALL_WIDTHS.len());
            Widths::standard(rule)
                .into_iter()
                .take(1)
                .chain(small)
                .unique()
                .map(move |widths| (rule, widths))
        };
        let settings = instances.iter().flat_map(of).collect_vec();
        let each = count.div_ceil(settings.len().max(1));
        settings
            .iter()
            .flat_map(|(rule, widths)| self.samples_at(rule, widths, sought, each, budget))
            .collect()
    }

    fn samples_at(
        &self,
        rule: &Rule,
        widths: &Widths,
        sought: Sought,
        count: usize,
        budget: &Budget,
    ) -> Vec<Sample> {
        let encoding = Encoding::over(
            Graph::default(),
            rule,
            widths,
            Leeway { flags: true, constants: false },
        );
        let (g, is_wrong, settings) =
            (&encoding.graph, encoding.seems_wrong(), encoding.settings());
        let goal = if sought == Sought::Wrong {
            is_wrong
        } else {
            g.and_not(&encoding.matters(), &is_wrong)
        };
        let everything = encoding
            .values
            .iter()
            .map(|value| value.bits)
            .chain(settings.clone())
            .chain([goal])
            .collect_vec();
        let models = budget.share(WORK_PER_PROOF, |part| match sought {
            Sought::RightOnAllInputs => {
                solver::sample_faultless(g, [lively(&encoding), is_wrong], &settings, count, part)
                    .models
            }
            _ => solver::sample_models(g, goal, &g.variables(&everything), count, part),
        });
        models.iter().map(|model| self.sample(&encoding, model)).collect()
    }
}

/// That the pattern has a value on some input, and another one on another unless the result is a constant.
pub fn lively(encoding: &Encoding<'_>) -> Term {
    let varies = !matches!(
        encoding.rule.node(encoding.rule.result).kind,
        Kind::Constant | Kind::Computed(_) | Kind::Poison
    );
    let (g, settings) = (&encoding.graph, encoding.settings());
    let own = [encoding.matters(), encoding.values[encoding.rule.root.index()].bits];
    let inputs = g.variables(&own).into_iter().filter(|own| !settings.contains(own));
    let others = inputs.map(|input| (input, g.variable(g.width(&input)))).collect_vec();
    let [matters, value] = own.map(|term| g.substitute(term, others.clone()));
    if varies { g.all([own[0], matters, g.ne(&own[1], &value)]) } else { own[0] }
}

/// Samples are of `scope`.
pub fn judge(proposal: &Proposal, scope: &Scope, budget: &Budget) -> Verdict {
    let Some(instances) = proposal.compiled() else { return Verdict::Undecided };
    let wrong = scope.samples(&instances, Sought::Wrong, COUNTEREXAMPLES, budget);
    if !wrong.is_empty() {
        return Verdict::Wrong(wrong);
    }
    let is_assumed = instances[0].origin.is_assumed;
    let proofs = prove_everywhere(
        &instances,
        |_| Budget::of_work(WORK_PER_PROOF).until(budget.deadline()),
        !is_assumed,
    );
    if proofs.are_complete() || (is_assumed && proofs.are_complete_or_tested()) {
        return Verdict::Right;
    }
    let Some((widths, _)) = &proofs.refutation else { return Verdict::Undecided };
    let fitting = instances.iter().filter(|rule| widths.fits(rule));
    let wrong = fitting
        .flat_map(|rule| scope.samples_at(rule, widths, Sought::Wrong, COUNTEREXAMPLES, budget))
        .collect_vec();
    if wrong.is_empty() { Verdict::Undecided } else { Verdict::Wrong(wrong) }
}
