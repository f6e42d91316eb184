//! From text to [`Rule`]s: tokens, syntax, `for` loops expanded, names and widths resolved.

mod expand;
mod expression;
mod lexer;
mod parser;
mod resolve;
mod syntax;
mod widths;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Fault, Place, Source};
use crate::rule::Rule;

/// After this many faults the text is probably not a rule file at all.
const MAX_FAULTS: usize = 100;
/// Each instance of a `for` loop counts.
const MAX_RULES: usize = 200_000;

/// The rules of `source` in order, one for each instance of a `for` loop, or all its faults.
pub fn parse(source: &Arc<Source>) -> Result<Vec<Rule>, Vec<Diagnostic>> {
    let mut rules = Vec::new();
    let mut faults = Vec::new();
    for tokens in lexer::split_rules(&lexer::tokens(&source.text)) {
        match parser::rule(tokens).and_then(|written| expand::instances(&written, source)) {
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
    let locate = |Fault { message, span }| {
        Diagnostic::new(message).at(&Place { source: source.clone(), span }, "")
    };
    if faults.is_empty() { Ok(rules) } else { Err(faults.into_iter().map(locate).collect()) }
}
