//! Expands a rule's `for` loops into plain rules.

use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::Op;
use rustc_hash::FxHashMap;

use super::resolve::Resolver;
use super::syntax::{Form, List, Loop, Row, Syntax, WrittenRule};
use crate::diagnostic::Fault;
use crate::draft::{Origin, Rule};
use crate::source::{Source, Span};

const MAX_INSTANCES: usize = 4096;

/// What each loop variable stands for in one instance.
pub type Instance<'s> = [(&'s str, Syntax<'s>)];

pub fn instances<'s>(
    written: &WrittenRule<'s>,
    line: usize,
    lists: &Lists<'s>,
) -> Result<Vec<Rule>, Fault> {
    let source = lists.source;
    let used =
        written.loops.iter().flat_map(|each| &each.rows).filter_map(|row| lists.named_by(row));
    let origin = Arc::new(Origin {
        name: lists.text(written.name).to_owned(),
        lists: used.map(|list| list.span).unique().collect(),
        source: source.clone(),
        span: written.span,
        line,
        name_span: written.name,
        is_ordered: written.is_ordered,
        is_assumed: written.is_assumed,
    });
    let loops: Vec<_> = written.loops.iter().map(|each| lists.rows(each)).try_collect()?;
    if loops.iter().fold(1, |count, rows| rows.len().saturating_mul(count)) > MAX_INSTANCES {
        return Fault::at(
            written.name,
            format!("the loops make over {MAX_INSTANCES} rules, which is the limit"),
        );
    }
    let mut rules = Vec::new();
    // A flag may be foreign to some of the opcodes that a rule ranges over, but not to all.
    let mut always_foreign: Option<Vec<Fault>> = None;
    for choice in loops.iter().multi_cartesian_product() {
        let instance: Vec<_> = choice.into_iter().flatten().cloned().collect();
        let (rule, foreign) = Resolver::resolve(written, &instance, origin.clone())?;
        super::undef::check(&rule)?;
        match &mut always_foreign {
            Some(faults) => {
                faults.retain(|fault| foreign.iter().any(|other| other.span == fault.span))
            }
            None => always_foreign = Some(foreign),
        }
        rules.push(rule);
    }
    always_foreign.into_iter().flatten().next().map_or(Ok(rules), Err)
}

/// The lists that a file has defined so far.
pub struct Lists<'s> {
    source: &'s Arc<Source>,
    defined: FxHashMap<&'s str, List<'s>>,
}

impl<'s> Lists<'s> {
    pub fn new(source: &'s Arc<Source>) -> Self {
        Self { source, defined: FxHashMap::default() }
    }

    fn text(&self, span: Span) -> &'s str {
        self.source.slice(span)
    }

    pub fn define(&mut self, list: List<'s>) -> Result<(), Fault> {
        let (name, span) = (self.text(list.name), list.name);
        let is_taken = group(name).is_some()
            || Op::from_name(name).is_some()
            || self.defined.insert(name, list).is_some();
        if is_taken {
            Fault::at(span, format!("`{name}` is the name of a list or an opcode already"))
        } else {
            Ok(())
        }
    }

    fn named_by(&self, row: &Row<'s>) -> Option<&List<'s>> {
        self.defined.get(row.items.iter().exactly_one().ok()?.name()?)
    }

    fn rows(&self, written: &Loop<'s>) -> Result<Vec<Vec<(&'s str, Syntax<'s>)>>, Fault> {
        let mut rows = Vec::new();
        for row in written
            .rows
            .iter()
            .flat_map(|row| self.named_by(row).map_or(std::slice::from_ref(row), |list| &list.rows))
        {
            if row.items.len() != written.variables.len() {
                return Fault::at(
                    row.span,
                    format!(
                        "the loop has {} variable(s), but this gives {}",
                        written.variables.len(),
                        row.items.len()
                    ),
                );
            }
            match (row.items.as_slice(), row.items[0].name().and_then(group)) {
                ([item], Some(members)) => rows.extend(members.into_iter().map(|op| {
                    vec![(
                        written.variables[0],
                        Syntax { form: Form::Name(op.name()), span: item.span },
                    )]
                })),
                _ => rows.push(
                    written.variables.iter().copied().zip(row.items.iter().cloned()).collect(),
                ),
            }
            if rows.len() > MAX_INSTANCES {
                break;
            }
        }
        Ok(rows)
    }
}

fn group(name: &str) -> Option<Vec<Op>> {
    let is_member: fn(&Op) -> bool = match name {
        "operators" => |op| op.is_operator(),
        "predicates" => |op| op.is_comparison(),
        "fpredicates" => |op| op.relations().is_some_and(|relations| !matches!(relations, 0 | 15)),
        "unsigned" => |op| op.is_comparison() && op.name().starts_with('u'),
        "signed" => |op| op.is_comparison() && op.name().starts_with('s'),
        _ => return None,
    };
    Some(Op::ALL.iter().copied().filter(is_member).collect())
}
