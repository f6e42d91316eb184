//! From text to [`Rule`]s: tokens, syntax, `for` loops expanded, names and widths resolved.

mod expand;
mod expression;
mod flags;
mod float;
mod hints;
mod instruction;
pub(crate) mod lexer;
pub mod operators;
mod parser;
mod resolve;
mod structure;
mod syntax;
mod undef;
mod widths;

use std::sync::Arc;

use itertools::Itertools;
use syntax::Entry;

use crate::DriverSteps;
use crate::diagnostic::{Diagnostic, Fault};
use crate::draft::Rule;
use crate::source::{Source, Span};

/// After this many faults the text is probably not a rule file at all.
const MAX_FAULTS: usize = 100;
/// Each instance of a `for` loop counts.
const MAX_RULES: usize = 200_000;

/// The rules of `source` in order, one for each instance of a `for` loop, and the faults of the others.
/// Its steps are added to `steps`.
pub fn parse(source: &Arc<Source>, steps: &mut DriverSteps) -> (Vec<Rule>, Vec<Diagnostic>) {
    let mut rules = Vec::new();
    let mut faults = Vec::new();
    let mut lists = expand::Lists::new(source);
    let mut place = source.place(Span::default());
    for tokens in lexer::split_rules(&lexer::tokens(&source.text)) {
        place = place.moved(tokens[0].span);
        let expanded = parser::entry(tokens).and_then(|entry| match entry {
            Entry::List(list) => lists.define(list).map(|()| Vec::new()),
            Entry::Step(name) => {
                match DriverSteps::all().iter().find(|step| step.name() == source.slice(name)) {
                    Some(step) => {
                        steps.insert(step);
                        Ok(Vec::new())
                    }
                    None => Fault::at(
                        name,
                        format!(
                            "there is no such step, only {}",
                            DriverSteps::all().iter().map(|step| step.name()).join(", ")
                        ),
                    ),
                }
            }
            Entry::Rule(written) => expand::instances(&written, place.line, &lists),
        });
        match expanded {
            Ok(instances) => rules.extend(instances),
            Err(fault) => faults.push(fault),
        }
        if rules.len() > MAX_RULES {
            let message = format!("the file expands to over {MAX_RULES} rules, which is the limit");
            faults.push(Fault { message, span: tokens[0].span });
        }
        if rules.len() > MAX_RULES || faults.len() == MAX_FAULTS {
            break;
        }
    }
    let locate = |Fault { message, span }| Diagnostic::new(message).at(source.place(span), "");
    (rules, faults.into_iter().map(locate).collect())
}
