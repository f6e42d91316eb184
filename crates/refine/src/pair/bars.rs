//! The differences between two functions that the model does not see, and that bar a proof or a refutation. This is trusted.

use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::{Bearing, Call, Callee, Capture, Effects, Function, Instruction, Kind, Parameter};

use crate::changes::have_moved;
use crate::inferred::captures;
use crate::verdict::Open;

pub fn unseen_change(source: &Function, target: &Function) -> Option<String> {
    if let Some(added) =
        target.unmodelled.iter().find(|attribute| !source.unmodelled.contains(attribute))
    {
        return Some(format!("{}, which the target adds", added.text));
    }
    let is_dropped = |attribute: &&pebble_ir::Unmodelled| {
        attribute.bearing != Bearing::OnCalls && !target.unmodelled.contains(attribute)
    };
    if let Some(dropped) = source.unmodelled.iter().find(is_dropped) {
        return Some(format!("{}, which the target drops", dropped.text));
    }
    if let Some(unkept) = crate::inferred::unkept([source, target]) {
        return Some(format!("{}, which the target may not keep to", unkept.text));
    }
    if [source, target].into_iter().any(has_unseen_lifetime) {
        return Some("the lifetime of an `alloca` of this kind".to_owned());
    }
    let may_recurse = |instruction: &Instruction| matches!(&instruction.kind, Kind::Call(call) if call.callee.is_operand() && call.callee != Callee::Unknown && !call.promises.will_return);
    if target.promises.must_progress
        && !(source.promises.must_progress || source.promises.will_return)
        && target.instructions.iter().any(may_recurse)
    {
        return Some("a new `mustprogress` on a function that may recurse".to_owned());
    }
    let parameters = source
        .parameters
        .iter()
        .zip(&target.parameters)
        .map(|(old, new)| (new.name.as_str(), &old.constraints, &new.constraints));
    let shows_address = |(index, (old, new)): &(usize, (&Parameter, &Parameter))| {
        new.constraints.hides_address
            && !old.constraints.hides_address
            && !captures::of(target, *index)
                .otherwise
                .is_disjoint(Capture::Address | Capture::WhetherNull)
    };
    if let Some((_, (_, own))) =
        source.parameters.iter().zip(&target.parameters).enumerate().find(shows_address)
    {
        return Some(format!(
            "a new `captures(none)`, where its address may show, on {}",
            own.name
        ));
    }
    let in_values = parameters
        .chain([("the result", &source.result_constraints, &target.result_constraints)])
        .find_map(|(name, old, new)| {
            let changes = [
                ("a new `noalias`", new.noalias && !old.noalias),
                (
                    "a change of `byval`",
                    old.byval != new.byval || (old.byval.is_some() && old.align != new.align),
                ),
            ];
            changes
                .into_iter()
                .find(|(_, is_so)| *is_so)
                .map(|(what, _)| format!("{what} on {name}"))
        });
    in_values.or_else(|| {
        (source.is_null_valid != target.is_null_valid)
            .then(|| "a change of `null_pointer_is_valid`".to_owned())
    })
}

fn has_unseen_lifetime(function: &Function) -> bool {
    function.instructions.iter().any(|own| match &own.kind {
        Kind::LifetimeStart | Kind::LifetimeEnd => (own.operands[0].as_instruction())
            .is_some_and(|object| !matches!(function.instructions[object].kind, Kind::Allocate(_))),
        _ => own.calls_intrinsic("llvm.lifetime."),
    })
}

pub fn hidden_knowledge(source: &Function) -> Option<Open> {
    let unknown = source
        .unmodelled
        .iter()
        .find(|attribute| {
            matches!(attribute.bearing, Bearing::Unknown | Bearing::OnAllocation)
                || !crate::inferred::is_shown(source, attribute)
        })
        .map(|attribute| attribute.text.to_string());
    unknown
        .or_else(|| source.result_constraints.noalias.then(|| "`noalias` on the result".to_owned()))
        .map(Open::NoModel)
}

/// A pass that sees the whole module may have found a variable to be constant.
pub fn changed_global(source: &Function, target: &Function) -> Option<Open> {
    let [old, new] = [source, target].map(|function| &function.module.0.globals);
    let is_changed = |name: &&Arc<str>| {
        old.get(*name).is_some_and(|old| {
            !old.is_exported
                && !old.is_constant
                && old.initializer.is_some()
                && new.get(*name).is_none_or(|new| new.digest != old.digest)
        })
    };
    let name = source.operands().filter_map(|operand| operand.as_global()).find(is_changed)?;
    Some(Open::Suspicious(format!(
        "they differ on some content of {name}, which the run has changed"
    )))
}

/// They are events only so that a proof keeps track of them.
pub fn other_declarations(pair: [&Function; 2]) -> Option<Open> {
    // One that only reads is taken to see them.
    let reader = |_, own: &Instruction| match &own.kind {
        Kind::Call(call) if !call.promises.effects.any().contains(pebble_ir::Touch::Write) => {
            Some(call.clone())
        }
        _ => None,
    };
    let has_any = pair[0].instructions.iter().any(|own| own.scopes.declared.is_some());
    // A path that is copied gets scopes of its own.
    let [old, new] = pair.map(|own| {
        own.blocks.iter().map(|block| {
            block.exit.successors().into_iter().collect::<std::collections::BTreeSet<_>>()
        })
    });
    (have_moved(pair, |_, own| own.scopes.declared)
        || (has_any && (!old.eq(new) || have_moved(pair, reader))))
    .then(|| Open::NoModel("a change of where the scopes of `!noalias` begin".to_owned()))
}

/// The model cannot tell that these are calls of the same function.
pub fn unrelated_calls(pair: [&Function; 2]) -> Option<Open> {
    let [old, new] = pair.map(|function| {
        let calls =
            function.instructions.iter().filter_map(|instruction| match &instruction.kind {
                Kind::Call(call) if call.callee.is_operand() => {
                    Some((instruction.operands.last()?.as_global(), call))
                }
                _ => None,
            });
        calls.collect_vec()
    });
    let named = |calls: &[(Option<&Arc<str>>, _)]| {
        calls.iter().map(|(name, _)| name.cloned()).collect::<rustc_hash::FxHashSet<_>>()
    };
    let is_resolved = named(&old).contains(&None) && !named(&new).is_subset(&named(&old));
    let readers = old
        .iter()
        .chain(&new)
        .filter(|(_, call)| !call.promises.effects.any().contains(pebble_ir::Touch::Write));
    let is_mixed = !readers
        .map(|(name, call)| (name, &call.signature))
        .unique()
        .map(|(name, _)| name)
        .all_unique();
    (is_resolved || is_mixed).then(|| {
        Open::Suspicious(
            "they differ in calls that are written otherwise, but may be the same".to_owned(),
        )
    })
}

/// A call of the target that is one of the source but for attributes, which may well be allowed.
pub fn reworded_calls(pair @ [source, _]: [&Function; 2]) -> Option<Open> {
    let [old, new] = pair.map(|function| {
        let calls =
            function.instructions.iter().filter_map(|instruction| match &instruction.kind {
                Kind::Call(call) => Some((&call.name, (call, &instruction.operand_constraints))),
                _ => None,
            });
        calls.unique().into_group_map()
    });
    let is_core = |part: &&String| !part.contains("attribute `") && *part != "musttail";
    // What the function promises of itself holds for its callees.
    let promises = source.promises.effects != Effects::default()
        || source.promises.no_free
        || source.parameters.iter().any(|parameter| parameter.constraints.restricts_use());
    let is_reworded = |(name, calls): (&&String, &Vec<_>)| {
        let twins = old.get(name).map_or(&[][..], Vec::as_slice);
        let is_near = |(own, _): &(&Arc<Call>, _)| {
            twins.iter().any(|(twin, _)| {
                twin.signature.iter().filter(is_core).eq(own.signature.iter().filter(is_core))
                    && (promises || twin.signature != own.signature)
            })
        };
        calls.iter().any(|call| !twins.contains(call) && is_near(call))
    };
    new.iter().any(is_reworded).then(|| {
        Open::Suspicious(
            "a call has other attributes, which may or may not be justified".to_owned(),
        )
    })
}
