//! Attributes that the target adds, and that follow from the source's text or from the rest of the module.
//! This is trusted: it gives them to the source.

pub mod captures;
mod initializes;

use itertools::Itertools;
use pebble_ir::{Assertion, Constraints, Function, Instruction, Kind, Touch, Unmodelled};
use rustc_hash::FxHashMap;

use crate::Neighbors;

pub fn callee_of(instruction: &Instruction) -> Option<&str> {
    let is_direct =
        matches!(&instruction.kind, Kind::Call(call) if call.is_direct && call.callee.is_operand());
    instruction.operands.last().filter(|_| is_direct)?.as_global().map(|name| &**name)
}

fn is_only_version(user: &Function, name: &str) -> bool {
    user.module.0.globals.get(name).is_some_and(|global| global.is_only_version)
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
            Kind::Call(call) => {
                let name = callee_of(instruction);
                match bodies.iter().find(|body| Some(body.name.as_str()) == name) {
                    Some(callee) => {
                        is_only_version(function, &callee.name) && is_closed(callee, bodies, known)
                    }
                    None => {
                        call.promises.no_callback
                            && !name.is_some_and(|name| is_only_version(function, name))
                    }
                }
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
            neighbors.cannot_recurse || cannot_recurse(target, neighbors.bodies)
        }
        Some(Assertion::NoSynchronization) => !target.instructions.iter().any(may_synchronize),
        Some(Assertion::TargetState(allowed)) => {
            target.instructions.iter().all(|own| match &own.kind {
                Kind::Call(call) => call.promises.target_state.0.is_subset(*allowed),
                _ => true,
            })
        }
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
    match known {
        std::borrow::Cow::Owned(known) => Some(known),
        std::borrow::Cow::Borrowed(_) => None,
    }
}

/// Whether the target has to make the call, with its arguments, whatever the result would be.
fn is_shown_first(instruction: &Instruction) -> bool {
    matches!(&instruction.kind, Kind::Call(call)
        if call.promises.effects.any().contains(Touch::Write) && !call.promises.will_return)
        && !instruction.operand_constraints.iter().any(|own| own.returned)
}

/// The source with what the callees now say of their results, which each has to show. That may rest on new demands
/// on the arguments, which nobody shows of a call that the target drops.
pub fn with_results(
    [source, target]: [&Function; 2],
    neighbors: &Neighbors<'_>,
) -> Option<Function> {
    let promise = |call: &Instruction| {
        let name = callee_of(call).filter(|name| (neighbors.is_checked)(name))?;
        let [old, new] = [source, target].map(|function| function.module.0.globals.get(name));
        let ((_, old), (promised, new)) =
            (old?.constraints.split_first()?, new?.constraints.split_first()?);
        let demands = |own: &Constraints| (own.ranges.clone(), own.nonnull, own.noundef);
        (is_shown_first(call) || old.iter().map(demands).eq(new.iter().map(demands)))
            .then_some(())?;
        let mut constraints = call.constraints.clone();
        let is_same_type = |twin: &Instruction| callee_of(twin) == Some(name) && twin.ty == call.ty;
        assume(&mut constraints, promised);
        (constraints != call.constraints && target.instructions.iter().any(is_same_type))
            .then_some(constraints)
    };
    let mut known = None;
    for (index, call) in source.instructions.iter().enumerate() {
        if let Some(constraints) = promise(call) {
            known.get_or_insert_with(|| source.clone()).instructions[index].constraints =
                constraints;
        }
    }
    known
}

/// An attribute that the model does not see, and that the target's text may no longer live up to.
pub fn unkept([source, target]: [&Function; 2]) -> Option<&Unmodelled> {
    // Of captures, a front end may know more than the text shows.
    let is_due = |own: &Unmodelled| match own.assertion {
        Some(Assertion::Captures(parameter)) => captures::of(source, parameter)
            .is_within(target.parameters[parameter].constraints.captures),
        _ => true,
    };
    target.unmodelled.iter().find(|attribute| !is_shown(target, attribute) && is_due(attribute))
}

/// Whether an attribute of a parameter says no more than the text shows.
pub fn is_shown(function: &Function, attribute: &Unmodelled) -> bool {
    match &attribute.assertion {
        Some(Assertion::Initializes(parameter, ranges)) => {
            initializes::all_of(function, *parameter, ranges)
        }
        Some(Assertion::Captures(parameter)) => captures::of(function, *parameter)
            .is_within(function.parameters[*parameter].constraints.captures),
        _ => true,
    }
}
