//! Whether a change may rest on what a pass has learned from a function's callers and callees: the values of
//! parameters and results, and which of them are not needed. If none may, the function is refuted by itself.

use std::collections::HashMap;

use itertools::Itertools;
use pebble_ir::{Callee, Constraints, Content, Exit, Function, Instruction, Kind, Operand};
use rustc_hash::FxHashMap;

use crate::align::Alignment;
use crate::changes::changed_sites;

pub fn has_known_callers(function: &Function) -> bool {
    let global = function.module.0.globals.get(function.name.as_str());
    global.is_some_and(|global| global.has_only_known_callers)
}

pub fn has_known_body(instruction: &Instruction) -> bool {
    matches!(&instruction.kind, Kind::Call(call) if matches!(call.callee, Callee::Defined | Callee::Library))
}

/// What a value is made from.
#[derive(Clone, Copy, Default, PartialEq)]
struct Roots {
    /// A value that the rest of the module may settle.
    is_knowable: bool,
    /// It points to memory of which all the accesses may be known.
    is_traceable: bool,
    /// That is a global, which nobody may ever read.
    is_hidden: bool,
}

fn roots_of(function: &Function, known: &[Roots], operand: &Operand) -> Roots {
    match operand {
        Operand::Parameter(_) => {
            Roots { is_knowable: has_known_callers(function), ..Roots::default() }
        }
        Operand::Instruction(index) => known[*index],
        Operand::Constant(constant) => {
            let is_traceable = match &constant.content {
                Content::Global(name) => function
                    .module
                    .0
                    .globals
                    .get(name)
                    .is_none_or(|own| !own.is_exported && !own.is_constant),
                Content::Expression(_) => true,
                _ => false,
            };
            Roots { is_knowable: false, is_traceable, is_hidden: is_traceable }
        }
    }
}

fn roots(function: &Function) -> Vec<Roots> {
    let mut known = vec![Roots::default(); function.instructions.len()];
    loop {
        let before = known.clone();
        for (index, instruction) in function.instructions.iter().enumerate() {
            let any = |has: fn(Roots) -> bool| {
                instruction.operands.iter().any(|own| has(roots_of(function, &known, own)))
            };
            let is_traceable = any(|own| own.is_traceable)
                || instruction.constraints.noalias
                || matches!(instruction.kind, Kind::Allocate(_));
            let is_knowable = match instruction.kind {
                Kind::Load(_) => is_traceable,
                _ => any(|own| own.is_knowable) || has_known_body(instruction),
            };
            known[index] = Roots { is_knowable, is_traceable, is_hidden: any(|own| own.is_hidden) };
        }
        if known == before {
            return known;
        }
    }
}

fn is_blank(operand: &Operand) -> bool {
    matches!(operand, Operand::Constant(own) if matches!(own.content, Content::Undef | Content::Poison))
}

/// How often each occurs, whatever its arguments.
fn known_calls(function: &Function) -> HashMap<(Kind, Constraints, Vec<Constraints>), usize> {
    let calls = function.instructions.iter().filter(|own| has_known_body(own));
    calls
        .map(|own| (own.kind.clone(), own.constraints.clone(), own.operand_constraints.clone()))
        .counts()
}

pub fn may_explain(pair @ [source, target]: [&Function; 2], alignment: &Alignment) -> bool {
    let attributes = |own: &'_ Function| {
        let parameters: Vec<_> = own.parameters.iter().map(|own| own.constraints.clone()).collect();
        (parameters, own.result_constraints.clone(), own.promises, own.unmodelled.clone())
    };
    let twins: FxHashMap<_, _> =
        target.sites().filter_map(|new| Some((alignment.source_of(new)?, new))).collect();
    let known = roots(source);
    let is_explained = |site: usize| {
        let (old, twin) = (source.instructions.get(site), twins.get(&site).copied());
        let now = twin.map_or(&[][..], |twin| target.operands_at(twin));
        let is_call = old.is_some_and(has_known_body);
        let is_unneeded = now.iter().any(is_blank)
            && (is_call || matches!(source.exit_at(site), Some(Exit::Return(_))));
        // Of a pointer that is still there, nothing is learned that bears on what is done through it.
        let only_goes_through = old.is_some_and(|old| {
            matches!(old.kind, Kind::Store(_) | Kind::Address(..) | Kind::Call(_))
        });
        let is_known = |(position, operand): (usize, &Operand)| {
            let roots = roots_of(source, &known, operand);
            let is_still_there = only_goes_through
                && source.type_of(operand).space().is_some()
                && !matches!(now.get(position), Some(Operand::Constant(_)));
            (roots.is_knowable && !is_still_there)
                || old.is_some_and(|old| match old.kind {
                    Kind::Store(_) => roots.is_hidden,
                    _ => roots.is_traceable && old.kind.access().is_some(),
                })
        };
        // A body may show that its call leaves memory alone.
        let is_stored_again = |own: &Instruction| {
            source
                .instructions
                .iter()
                .filter(|other| {
                    matches!(other.kind, Kind::Store(_)) && other.operands[1] == own.operands[1]
                })
                .count()
                > 1
        };
        let may_be_redundant = twin.is_none()
            && old.is_some_and(|old| match old.kind {
                Kind::Load(_) => true,
                Kind::Store(_) => is_stored_again(old),
                _ => false,
            });
        is_unneeded
            || may_be_redundant
            || old.is_some_and(
                |old| matches!(&old.kind, Kind::Call(call) if call.callee == Callee::Library),
            )
            || source.operands_at(site).iter().enumerate().any(is_known)
    };
    attributes(source) != attributes(target)
        || known_calls(source) != known_calls(target)
        || changed_sites(pair, alignment).into_iter().any(is_explained)
}
