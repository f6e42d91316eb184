//! Expands a rule's `for` loops into plain rules.

use std::sync::Arc;

use itertools::Itertools;
use pebble_interp::Op;

use super::resolve::Resolver;
use super::syntax::{Form, Loop, Syntax, WrittenRule};
use crate::diagnostic::{Fault, Place, Source};
use crate::rule::{Origin, Rule};

const MAX_INSTANCES: usize = 4096;

/// What each loop variable stands for in one instance.
pub type Instance<'s> = [(&'s str, Syntax<'s>)];

pub fn instances(written: &WrittenRule<'_>, source: &Arc<Source>) -> Result<Vec<Rule>, Fault> {
    let origin = Arc::new(Origin {
        name: source.text[written.name.start..written.name.end].to_owned(),
        place: Place { source: source.clone(), span: written.span },
        name_place: Place { source: source.clone(), span: written.name },
        is_ordered: written.is_ordered,
        is_assumed: written.is_assumed,
    });
    let loops: Vec<_> = written.loops.iter().map(rows).collect();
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

fn rows<'s>(written: &Loop<'s>) -> Vec<Vec<(&'s str, Syntax<'s>)>> {
    let mut rows = Vec::new();
    for row in &written.rows {
        match (row.as_slice(), row[0].name().and_then(group)) {
            ([item], Some(members)) => rows.extend(members.into_iter().map(|op| {
                vec![(
                    written.variables[0],
                    Syntax { form: Form::Name(op.name()), span: item.span },
                )]
            })),
            _ => rows.push(written.variables.iter().copied().zip(row.iter().cloned()).collect()),
        }
    }
    rows
}

fn group(name: &str) -> Option<Vec<Op>> {
    let is_member: fn(&Op) -> bool = match name {
        "operators" => |op| op.is_operator(),
        "predicates" => |op| op.is_comparison(),
        "unsigned" => |op| op.is_comparison() && op.name().starts_with('u'),
        "signed" => |op| op.is_comparison() && op.name().starts_with('s'),
        _ => return None,
    };
    Some(Op::ALL.iter().copied().filter(is_member).collect())
}
