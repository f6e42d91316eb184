//! What a check finds.

use std::fmt;

use pebble_interp::machine::Halt;
use pebble_solver::{Exhausted, Method};

/// How a target fails to refine its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Undefined,
    Poison,
    Value,
    Memory,
    Call,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Undefined => "target has undefined behavior where source does not",
            Self::Poison => "target is more poisonous than source",
            Self::Value => "value mismatch",
            Self::Memory => "memory mismatch",
            Self::Call => "the calls differ",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Valid(Method),
    Invalid(Method, Box<Counterexample>),
    /// With the reason.
    Unknown(String),
    /// With what is not supported, and where.
    Unsupported(String),
}

/// Why there is no verdict.
#[derive(Clone, Debug)]
pub(crate) enum Open {
    NoModel(String),
    OutOfBudget,
    /// With the limit.
    TooLarge(String),
    /// The model has a state in which the two differ, but it may not be a real one.
    Suspicious(String),
    /// There is no counterexample within this many iterations.
    Bounded(usize),
}

impl Open {
    /// With what a proof by steps did not show, where that says more.
    pub(crate) fn after(self, step: String) -> String {
        match self {
            Self::Bounded(_) => format!("{self}, and no proof by induction: {step}"),
            _ if !step.is_empty() && step != self.to_string() => {
                format!("{self}; not shown: {step}")
            }
            _ => self.to_string(),
        }
    }
}

impl From<Exhausted> for Open {
    fn from(_: Exhausted) -> Self {
        Self::OutOfBudget
    }
}

impl From<Halt> for Open {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::OutOfBudget => Self::OutOfBudget,
            Halt::TooLarge(limit) => Self::TooLarge(limit),
            Halt::NoModel(what) => Self::NoModel(what.to_owned()),
        }
    }
}

impl fmt::Display for Open {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoModel(what) => write!(f, "there is no model of {what}"),
            Self::OutOfBudget => f.write_str("the solver ran out of time or memory"),
            Self::TooLarge(limit) => write!(f, "it goes beyond {limit}"),
            Self::Suspicious(what) => write!(f, "a suspicious state was found: {what}"),
            Self::Bounded(count) => {
                write!(f, "no counterexample within {count} iterations of each loop")
            }
        }
    }
}

/// An input on which the interpreter has run both functions and seen the target go wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    pub reason: Reason,
    /// Each parameter's name and value.
    pub input: Vec<(String, String)>,
    /// What the pointers point into, what memory held, what the callees do, and where things differ.
    pub memory: Vec<String>,
    /// The inputs that are `undef`. If there are any, the target is right without them.
    pub undef: Vec<String>,
    pub source: Trace,
    pub target: Trace,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub function: String,
    /// Each instruction that ran, and its last value.
    pub steps: Vec<(String, String)>,
    pub outcome: String,
    /// Whether a `freeze` met poison, so that the function has other runs on this input.
    pub has_chosen: bool,
    /// Whether it has others because of `undef`.
    pub has_drawn: bool,
}

impl Counterexample {
    pub fn complaint(&self) -> String {
        match &self.undef[..] {
            [] => self.reason.to_string(),
            names => format!("{}, only because {} may be undef", self.reason, names.join(", ")),
        }
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input: Vec<_> =
            self.input.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        write!(
            f,
            "  input: {}",
            if input.is_empty() { "(none)".to_owned() } else { input.join(", ") }
        )?;
        self.memory.iter().try_for_each(|line| write!(f, "\n  {line}"))?;
        let texts = self
            .source
            .steps
            .iter()
            .chain(&self.target.steps)
            .map(|(text, _)| text.chars().count());
        let column = texts.max().unwrap_or(0).min(72);
        for (trace, side) in [(&self.source, "source"), (&self.target, "target")] {
            let choice = match (trace.has_chosen, trace.has_drawn) {
                (_, true) => "; no other choice for undef helps",
                (true, _) if trace.steps.iter().any(|(text, _)| text.contains("= freeze")) => {
                    "; no other choice of its freezes helps"
                }
                (true, _) => "; no other NaN or zero that it may give helps",
                _ => "",
            };
            write!(f, "\n  {side}: {}{choice}", trace.outcome)?;
            trace
                .steps
                .iter()
                .try_for_each(|(text, value)| write!(f, "\n    {text:column$}  ; {value}"))?;
        }
        Ok(())
    }
}
