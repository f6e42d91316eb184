//! What a command has found about one item, as text and as JSON.

use itertools::Itertools;
use pebble_refine::{Counterexample, Trace, Verdict, advice};
use pebble_tools::ERROR;
use serde_json::{Value, json};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Status {
    Unchanged,
    Valid,
    Unknown,
    Unsupported,
    Error,
    Invalid,
}

impl Status {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Unchanged | Self::Valid => 0,
            Self::Invalid => 1,
            Self::Unsupported | Self::Error => ERROR,
            Self::Unknown => 3,
        }
    }
}

/// One result, in both of its forms.
pub struct Finding {
    pub status: Status,
    pub text: String,
    pub json: Value,
    /// For stderr, after the text.
    pub warning: Option<String>,
}

impl Finding {
    pub fn of_error(text: String, mut json: Value) -> Self {
        json["verdict"] = Status::Error.name().into();
        json["reason"] = text.as_str().into();
        Self { warning: None, status: Status::Error, text, json }
    }
}

/// A verdict under `heading`, and added to `json`.
pub fn describe(heading: &str, mut json: Value, verdict: &Verdict) -> Finding {
    let (status, method, reason, counterexample) = match verdict {
        Verdict::Valid(method) => (Status::Valid, Some(method), None, None),
        Verdict::Invalid(method, found) => {
            (Status::Invalid, Some(method), Some(found.complaint()), Some(found))
        }
        Verdict::Unknown(reason) => (Status::Unknown, None, Some(reason.clone()), None),
        Verdict::Unsupported(reason) => (Status::Unsupported, None, Some(reason.clone()), None),
    };
    let mut text = format!("{heading}: {}", status.name());
    text.extend(
        reason
            .iter()
            .map(|reason| format!(": {reason}"))
            .chain(counterexample.map(|found| format!("\n{found}"))),
    );
    json["verdict"] = status.name().into();
    json["method"] = method.map(|method| method.name()).into();
    json["reason"] = reason.into();
    json["counterexample"] = counterexample.map(|found| counterexample_json(found)).into();
    if let Some(hint) = counterexample.and_then(|found| advice::mending_freeze(found)) {
        text += &format!("\n  hint: {hint}");
        json["hint"] = hint.into();
    }
    Finding { warning: None, status, text, json }
}

pub fn counterexample_json(counterexample: &Counterexample) -> Value {
    let trace = |trace: &Trace| {
        let steps = trace
            .steps
            .iter()
            .map(|(instruction, value)| json!({ "instruction": instruction, "value": value }));
        json!({ "result": trace.outcome, "steps": steps.collect_vec() })
    };
    json!({
        "input": Value::from_iter(counterexample.input.clone()),
        "memory": counterexample.memory,
        "undef": counterexample.undef,
        "source": trace(&counterexample.source),
        "target": trace(&counterexample.target),
    })
}
