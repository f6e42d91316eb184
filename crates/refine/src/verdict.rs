//! What a check finds.

use std::fmt;

use pebble_solver::Method;

/// How a target fails to refine its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Undefined,
    Poison,
    Value,
    Memory,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Undefined => "target has undefined behavior where source does not",
            Self::Poison => "target is more poisonous than source",
            Self::Value => "value mismatch",
            Self::Memory => "memory mismatch",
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

/// An input on which the interpreter has run both functions and seen the target go wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    pub reason: Reason,
    /// Each parameter's name and value.
    pub input: Vec<(String, String)>,
    /// What the pointers point into, what memory held, and where it ends up different.
    pub memory: Vec<String>,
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
        for (trace, side, choice) in [
            (&self.source, "source", "; no other choice of its freezes helps"),
            (&self.target, "target", ""),
        ] {
            write!(
                f,
                "\n  {side}: {}{}",
                trace.outcome,
                if trace.has_chosen { choice } else { "" }
            )?;
            trace
                .steps
                .iter()
                .try_for_each(|(text, value)| write!(f, "\n    {text:column$}  ; {value}"))?;
        }
        Ok(())
    }
}
