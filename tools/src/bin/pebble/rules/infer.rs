//! What `pebble rules infer` says of one written rule.

use std::time::Duration;

use itertools::Itertools;
use pebble_prove::check::prove_everywhere;
use pebble_prove::proof;
use pebble_rules::Rule;
use pebble_solver::Budget;
use pebble_synth::infer;
use pebble_synth::proposal::Proposal;

use super::identity;
use crate::finding::{Finding, Status};

const CONDITIONS_SUGGESTED: usize = 3;

const INFERENCE_WORK: u64 = 20_000 * Budget::WORK_PER_MILLISECOND;

pub fn suggestions(instances: &[Rule], timeout: Option<Duration>) -> Finding {
    let (rule, proposal) = (&instances[0], &Proposal::of(&instances[0]));
    let budget = &timeout.map_or(Budget::of_work(INFERENCE_WORK), Budget::of_time);
    let proofs = prove_everywhere(
        instances,
        |_| proof::default_budget().until(budget.deadline()),
        !rule.origin.is_assumed,
    );
    let mut json = identity(rule);
    let (status, mut lines): (_, Vec<String>) = if proofs.refutation.is_some() {
        let conditions = infer::conditions(proposal, CONDITIONS_SUGGESTED, budget);
        json["conditions"] =
            conditions.iter().map(|own| own.to_string().split_off("if ".len())).collect();
        let heading = match conditions.first() {
            None => "wrong, and no condition that mends it was found",
            Some(best) if best.is_assumed => {
                "wrong; it is proved at small widths, and passes the tests at the others, with"
            }
            Some(_) => "wrong; it is proved with any one of",
        };
        (
            Status::Invalid,
            [heading.to_owned()]
                .into_iter()
                .chain(conditions.iter().map(ToString::to_string))
                .collect(),
        )
    } else if proofs.never_matches() {
        (Status::Error, vec!["it never matches; `pebble rules check` says why".to_owned()])
    } else if proofs.undecided.is_empty()
        || (rule.origin.is_assumed && proofs.undecided.iter().all(|open| open.is_tested))
    {
        let flags =
            infer::flags(proposal, budget).flags.iter().map(ToString::to_string).collect_vec();
        json["flags"] = flags.clone().into();
        let heading = if flags.is_empty() {
            "right, and no further flag was found for its result"
        } else {
            "right; it is still proved with all of"
        };
        (Status::Valid, [vec![heading.to_owned()], flags].concat())
    } else {
        (Status::Unknown, vec!["undecided, so nothing can be suggested".to_owned()])
    };
    json["timed_out"] = budget.is_exhausted().into();
    lines.extend(
        budget.is_exhausted().then(|| "(the time ran out; `--timeout` gives more)".to_owned()),
    );
    Finding {
        warning: None,
        status,
        text: format!("{}: `{}`: {}", rule.origin.place(), rule.name(), lines.join("\n    ")),
        json,
    }
}
