//! Attributes that the target adds, and that follow from the source's text or from the rest of the module.
//! This is trusted: it gives them to the source.

mod captures;
mod initializes;

use itertools::Itertools;
use pebble_ir::{Assertion, Constraints, Function, Instruction, Kind, Unmodelled};
use rustc_hash::FxHashMap;

use crate::Neighbors;

pub fn callee_of(instruction: &Instruction) -> Option<&str> {
    let is_direct = matches!(&instruction.kind, Kind::Call(call) if call.callee.is_operand());
    instruction.operands.last().filter(|_| is_direct)?.as_global().map(|name| &**name)
}

fn may_synchronize(instruction: &Instruction) -> bool {
    match &instruction.kind {
        Kind::Call(call) => !call.promises.no_sync,
        Kind::Allocate(allocation) => allocation.is_on_heap,
        kind => *kind == Kind::Free || kind.access().is_some_and(|access| access.is_volatile),
    }
}

/// Whether all its calls, and theirs in turn, are of functions in `bodies`, and end without a cycle.
fn cannot_recurse(function: &Function, bodies: &[Function]) -> bool {
    fn is_closed<'f>(
        function: &'f Function,
        bodies: &'f [Function],
        known: &mut FxHashMap<&'f str, bool>,
    ) -> bool {
        if let Some(known) = known.get(function.name.as_str()) {
            return *known;
        }
        known.insert(&function.name, false);
        let is_closed = function.instructions.iter().all(|instruction| match &instruction.kind {
            Kind::Call(call) if !call.promises.no_callback => {
                let callee =
                    bodies.iter().find(|body| Some(body.name.as_str()) == callee_of(instruction));
                callee.is_some_and(|callee| callee.is_final && is_closed(callee, bodies, known))
            }
            _ => true,
        });
        known.insert(&function.name, is_closed);
        is_closed
    }
    is_closed(function, bodies, &mut FxHashMap::default())
}

/// Adds what `other` says of the value itself.
fn assume(own: &mut Constraints, other: &Constraints) {
    let new =
        other.ranges.iter().filter(|range| !own.ranges.contains(range)).cloned().collect_vec();
    if own.ranges.iter().all(|range| other.ranges.contains(range)) {
        own.ranges.clone_from(&other.ranges);
    } else {
        own.ranges.extend(new);
    }
    own.nonnull |= other.nonnull;
    own.noundef |= other.noundef;
}

/// The source with those, if there are any.
pub fn strengthened(
    [source, target]: [&Function; 2],
    neighbors: &Neighbors<'_>,
) -> Option<Function> {
    let mut known = std::borrow::Cow::Borrowed(source);
    let holds = |attribute: &&Unmodelled| match &attribute.assertion {
        Some(Assertion::NoRecursion) => {
            neighbors.cannot_recurse || cannot_recurse(source, neighbors.bodies)
        }
        Some(Assertion::NoSynchronization) => !source.instructions.iter().any(may_synchronize),
        Some(Assertion::Initializes(parameter, ranges)) => {
            initializes::all_of(source, *parameter, ranges)
        }
        Some(Assertion::Captures(parameter)) => captures::of(source, *parameter)
            .is_within(target.parameters[*parameter].constraints.captures),
        None => false,
    };
    for added in
        target.unmodelled.iter().filter(|own| !source.unmodelled.contains(own)).filter(holds)
    {
        known.to_mut().unmodelled.push(added.clone());
    }
    for (index, (old, new)) in source.parameters.iter().zip(&target.parameters).enumerate() {
        let (old, new) = (&old.constraints, &new.constraints);
        if old.captures != new.captures && captures::of(source, index).is_within(new.captures) {
            let known = known.to_mut();
            let own = &mut known.parameters[index].constraints;
            (own.captures, own.hides_address, own.hides_provenance) =
                (new.captures, new.hides_address, new.hides_provenance);
            known.unmodelled.retain(|own| {
                own.assertion != Some(Assertion::Captures(index)) || target.unmodelled.contains(own)
            });
        }
        // Each caller has to show it of its argument.
        if neighbors.has_checked_callers && old != new {
            assume(&mut known.to_mut().parameters[index].constraints, new);
        }
    }
    if neighbors.has_checked_callers && source.calling_convention != target.calling_convention {
        known.to_mut().calling_convention = target.calling_convention;
    }
    // The callee has to show it of its result.
    let results = &target.module.0.globals;
    let mut promised = FxHashMap::default();
    for (index, call) in source.instructions.iter().enumerate() {
        let Some(name) = callee_of(call).filter(|name| (neighbors.is_checked)(name)) else {
            continue;
        };
        let result = promised
            .entry(name)
            .or_insert_with(|| results.get(name).and_then(|callee| callee.result.as_ref()));
        let mut constraints = call.constraints.clone();
        result
            .iter()
            .filter(|(ty, _)| *ty == call.ty)
            .for_each(|(_, promised)| assume(&mut constraints, promised));
        if constraints != call.constraints {
            known.to_mut().instructions[index].constraints = constraints;
        }
    }
    match known {
        std::borrow::Cow::Owned(known) => Some(known),
        std::borrow::Cow::Borrowed(_) => None,
    }
}
