//! What `pebble rules infer` says of one written rule.

use pebble_prove::check::prove_everywhere;
use pebble_prove::proof;
use pebble_rules::Rule;
use pebble_solver::Budget;
use pebble_synth::infer;

use super::identity;
use crate::finding::{Finding, Status};

const CONDITIONS_SUGGESTED: usize = 3;

const INFERENCE_WORK: u64 = 20_000 * Budget::WORK_PER_MILLISECOND;

pub fn suggestions(instances: &[Rule]) -> Finding {
    let (rule, text) = (&instances[0], &instances[0].origin.standalone_text());
    let proofs = prove_everywhere(instances, proof::default_budget, !rule.origin.is_assumed);
    let mut json = identity(rule);
    let (status, lines) = if proofs.refutation.is_some() {
        let conditions =
            infer::conditions(text, None, CONDITIONS_SUGGESTED, &Budget::of_work(INFERENCE_WORK));
        json["conditions"] = conditions.clone().into();
        let heading = match conditions.first() {
            None => "wrong, and no condition that mends it was found",
            Some(best) if best.ends_with(infer::ASSUMED) => {
                "wrong; it is proved at small widths, and passes the tests at the others, with"
            }
            Some(_) => "wrong; it is proved with any one of",
        };
        (
            Status::Invalid,
            [heading.to_owned()]
                .into_iter()
                .chain(conditions.iter().map(|condition| format!("if {condition}")))
                .collect(),
        )
    } else if proofs.undecided.is_empty()
        || (rule.origin.is_assumed && proofs.undecided.iter().all(|open| open.is_tested))
    {
        let flags = infer::flags(text);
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
    Finding {
        status,
        text: format!("{}: `{}`: {}", rule.origin.place(), rule.name(), lines.join("\n    ")),
        json,
    }
}
