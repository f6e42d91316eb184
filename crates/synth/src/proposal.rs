//! A rule in the making. It becomes text in one place, and what is proved is that text.

use std::fmt;
use std::ops::Deref;

use itertools::Itertools;
use pebble_ir::Flag;
use pebble_rules::rule::Rule;
use pebble_rules::{Image, Source};

use crate::formula::Formula;

/// The instances of one written rule.
pub struct Instances(Image);

impl Deref for Instances {
    type Target = [Rule];

    fn deref(&self) -> &[Rule] {
        self.0.rules()
    }
}

/// The one rule in `text`, if it is well formed.
pub fn parsed(text: &str) -> Option<Instances> {
    let (image, faults) = Image::compile(&[Source::new("suggestion", text)]);
    (faults.is_empty() && !image.rules().is_empty()).then_some(Instances(image))
}

/// That all of these hold.
#[derive(Clone, Default, PartialEq)]
pub struct Conjunction(pub(crate) Vec<Formula>);

/// `nsw@a = nsw@0`.
#[derive(Clone)]
pub struct FlagClause {
    pub(crate) flag: Flag,
    /// Of an inner instruction of the result.
    pub(crate) name: Option<String>,
    pub(crate) when: Conjunction,
}

/// What is added to a rule.
#[derive(Clone, Default)]
pub struct Clauses {
    pub condition: Conjunction,
    pub flags: Vec<FlagClause>,
    pub is_assumed: bool,
}

#[derive(Clone)]
pub struct Proposal {
    /// A whole rule, with its name.
    pub(crate) written: String,
    pub(crate) clauses: Clauses,
}

impl Proposal {
    pub fn of(rule: &Rule) -> Self {
        Self { written: rule.origin.standalone_text(), clauses: Clauses::default() }
    }

    pub(crate) fn compiled(&self) -> Option<Instances> {
        parsed(&self.to_string())
    }

    pub(crate) fn with(&self, more: &Clauses) -> Self {
        let mut own = self.clone();
        own.clauses.condition.0.extend_from_slice(&more.condition.0);
        own.clauses.flags.extend_from_slice(&more.flags);
        own.clauses.is_assumed |= more.is_assumed;
        own
    }
}

impl fmt::Display for Conjunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            write!(f, "true")
        } else {
            write!(f, "{}", self.0.iter().format(" & "))
        }
    }
}

impl fmt::Display for FlagClause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{} = {}",
            self.flag,
            self.name.iter().map(|name| format!("@{name}")).format(""),
            self.when
        )
    }
}

impl fmt::Display for Clauses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let condition = (!self.condition.0.is_empty()).then(|| format!("if {}", self.condition));
        let all = condition.into_iter().chain(self.flags.iter().map(FlagClause::to_string));
        write!(f, "{}", all.chain(self.is_assumed.then(|| "assumed".to_owned())).format("  "))
    }
}

impl fmt::Display for Proposal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", format!("{}  {}", self.written, self.clauses).trim_end())
    }
}
