//! Two functions, and what can be said of them without executing them.

mod bars;
mod promises;

use std::borrow::Cow;
use std::cell::OnceCell;

use bars::{
    changed_global, hidden_knowledge, other_declarations, reworded_calls, unrelated_calls,
    unseen_change,
};
use itertools::Itertools;
use pebble_interp::machine;
use pebble_ir::nest::{Item, MAX_DEPTH};
use pebble_ir::{Function, Instruction, Kind, Space};
use promises::with_promises_of;

use crate::align::Alignment;
use crate::fast_math;
use crate::verdict::Open;
use crate::whole_program::{self, has_known_body, has_known_callers};

/// What the arguments, the memory and the results of calls may be. They may always be poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    Any,
    NeverUndef,
}

pub struct Pair<'f> {
    source: &'f Function,
    given_target: &'f Function,
    /// With the promises that the source's calls make.
    target: Cow<'f, Function>,
    pub inputs: Inputs,
    pub nests: [Vec<Item>; 2],
    /// The address spaces of their pointers.
    pub spaces: Vec<Space>,
    /// A difference that the model does not see.
    pub bar_to_proof: Option<Open>,
    /// A pass has made the target, and no person.
    pub is_of_compile: bool,
    bar_to_refutation: OnceCell<Option<Open>>,
    may_know_more: OnceCell<bool>,
    alignment: OnceCell<Alignment>,
}

/// Why the two cannot be compared at all.
pub fn refusal(pair @ [source, target]: [&Function; 2]) -> Option<String> {
    let change = match source.has_same_signature(target) {
        true => source.abi_difference(target),
        false => Some("a change of the signature".to_owned()),
    };
    change
        .map(|change| format!("{}: {change}", target.name))
        .or_else(|| pair.into_iter().find_map(machine::refusal))
        .or_else(|| {
            Some(format!(
                "{}: loops nested over {MAX_DEPTH} deep",
                pair.into_iter().find(|function| function.is_nested_too_deeply())?.name
            ))
        })
}

impl<'f> Pair<'f> {
    pub fn new(source: &'f Function, target: &'f Function, inputs: Inputs) -> Self {
        Self {
            source,
            given_target: target,
            target: with_promises_of(source, target),
            inputs,
            nests: [source.nest(), target.nest()],
            spaces: [source, target]
                .into_iter()
                .flat_map(Function::types)
                .flat_map(|ty| ty.scalars())
                .filter_map(|ty| ty.space())
                .dedup()
                .unique()
                .collect(),
            bar_to_proof: unseen_change(source, target)
                .or_else(|| fast_math::bar_to_proof(source, target))
                .map(Open::NoModel),
            is_of_compile: false,
            bar_to_refutation: OnceCell::new(),
            may_know_more: OnceCell::new(),
            alignment: OnceCell::new(),
        }
    }

    pub fn functions(&self) -> [&Function; 2] {
        [self.source, &self.target]
    }

    pub fn alignment(&self) -> &Alignment {
        self.alignment.get_or_init(|| Alignment::new(self.functions()))
    }

    /// Whether the target may rest on the bodies of callers or callees.
    pub fn may_know_more(&self) -> bool {
        *self.may_know_more.get_or_init(|| {
            (has_known_callers(self.source) || self.instructions().any(has_known_body))
                && whole_program::may_explain([self.source, self.given_target], self.alignment())
        })
    }

    /// Why no counterexample would be certain.
    pub fn bar_to_refutation(&self) -> Option<&Open> {
        let pair @ [source, target] = [self.source, self.given_target];
        let by_callers = || {
            (has_known_callers(source) && self.may_know_more()).then(|| {
                Open::Suspicious(format!(
                    "they differ on some input, but all callers of {} are known and may never pass it",
                    source.name
                ))
            })
        };
        let find = || {
            by_callers()
                .or_else(|| hidden_knowledge(source))
                .or_else(|| fast_math::bar_to_refutation(source))
                .or_else(|| changed_global(source, target))
                .or_else(|| unrelated_calls(pair))
                .or_else(|| other_declarations(pair))
                .or_else(|| reworded_calls(pair))
        };
        self.bar_to_refutation.get_or_init(find).as_ref()
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.source.instructions.iter().chain(&self.target.instructions)
    }

    pub fn size(&self) -> usize {
        self.source.instructions.len() + self.target.instructions.len()
    }

    pub fn has_lost_short_copy(&self) -> bool {
        let is_short = |own: &&Instruction| {
            matches!(own.kind, Kind::Copy { .. })
                && own.operands[2].as_integer().is_some_and(|bytes| bytes.low_word() <= 16)
        };
        let [old, new] =
            self.functions().map(|own| own.instructions.iter().filter(is_short).count());
        new < old
    }

    pub fn has_loops(&self) -> bool {
        self.nests.iter().flatten().any(|item| matches!(item, Item::Loop(_)))
    }

    /// Of integers, without calls and loops.
    pub fn is_arithmetic(&self) -> bool {
        !self.has_loops()
            && self.spaces.is_empty()
            && !self.instructions().any(|instruction| instruction.float().is_some())
            && !self.instructions().any(|instruction| matches!(instruction.kind, Kind::Call(_)))
    }
}
