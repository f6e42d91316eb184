//! Two functions, and what can be said of them without executing them.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use pebble_interp::machine;
use pebble_ir::nest::{Item, MAX_DEPTH};
use pebble_ir::{Bearing, Call, Callee, Effects, Function, Instruction, Kind, Space, Touches};

use crate::align::Alignment;
use crate::changes::have_moved;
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

fn unseen_change(source: &Function, target: &Function) -> Option<String> {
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
    let compares_pointers = || {
        let is_comparison =
            |instruction: &&Instruction| instruction.op().is_some_and(|(op, _)| op.is_comparison());
        target
            .instructions
            .iter()
            .filter(is_comparison)
            .any(|comparison| target.type_of(&comparison.operands[0]).space().is_some())
    };
    let parameters = source
        .parameters
        .iter()
        .zip(&target.parameters)
        .map(|(old, new)| (new.name.as_str(), &old.constraints, &new.constraints));
    let in_values = parameters
        .chain([("the result", &source.result_constraints, &target.result_constraints)])
        .find_map(|(name, old, new)| {
            let changes = [
                ("a new `noalias`", new.noalias && !old.noalias),
                (
                    "a change of `byval`",
                    old.byval != new.byval || (old.byval.is_some() && old.align != new.align),
                ),
                (
                    "a new `captures(none)`, where pointers are compared,",
                    new.hides_address && !old.hides_address && compares_pointers(),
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
        Kind::Call(call) => call.name.starts_with("a call of @llvm.lifetime."),
        _ => false,
    })
}

fn hidden_knowledge(source: &Function) -> Option<Open> {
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
fn changed_global(source: &Function, target: &Function) -> Option<Open> {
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
fn other_declarations(pair: [&Function; 2]) -> Option<Open> {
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
fn unrelated_calls(pair: [&Function; 2]) -> Option<Open> {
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
fn reworded_calls(pair @ [source, _]: [&Function; 2]) -> Option<Open> {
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

/// A call of the target has to be one of the source, so its callee keeps what all those promise.
fn with_promises_of<'f>(source: &Function, target: &'f Function) -> Cow<'f, Function> {
    let key = |instruction: &Instruction| match &instruction.kind {
        Kind::Call(call) if call.callee.is_operand() && !call.is_speculatable => Some((
            call.signature.clone(),
            instruction.operands.len(),
            instruction.operands.last()?.as_global().cloned(),
        )),
        _ => None,
    };
    let calls = source
        .instructions
        .iter()
        .filter_map(|instruction| Some((key(instruction)?, instruction)))
        .into_group_map();
    let weakest = calls.into_iter().map(|(key, calls)| {
        (key, calls[1..].iter().fold(calls[0].clone(), |all, next| combined(all, next, false)))
    });
    let (weakest, mut promised): (rustc_hash::FxHashMap<_, _>, _) =
        (weakest.collect(), Cow::Borrowed(target));
    for (index, instruction) in target.instructions.iter().enumerate() {
        let stronger = key(instruction)
            .and_then(|key| weakest.get(&key))
            .map(|all| combined(instruction.clone(), all, true));
        if let Some(stronger) = stronger.filter(|stronger| stronger != instruction) {
            promised.to_mut().instructions[index] = stronger;
        }
    }
    promised
}

/// The call, with the promises about memory that either of the two makes, or that both do.
fn combined(mut own: Instruction, other: &Instruction, takes_either: bool) -> Instruction {
    let promise = |a: bool, b: bool| if takes_either { a || b } else { a && b };
    let denied = |a: Touches, b: Touches| if takes_either { a | b } else { a & b };
    if let (Kind::Call(call), Kind::Call(other)) = (&mut own.kind, &other.kind) {
        let (promises, other) = (&mut Arc::make_mut(call).promises, other.promises);
        promises.no_free = promise(promises.no_free, other.no_free);
        promises.effects.arguments = !denied(!promises.effects.arguments, !other.effects.arguments);
        promises.effects.inaccessible =
            !denied(!promises.effects.inaccessible, !other.effects.inaccessible);
        promises.effects.other = !denied(!promises.effects.other, !other.effects.other);
    }
    for (own, other) in own.operand_constraints.iter_mut().zip(&other.operand_constraints) {
        own.denied = denied(own.denied, other.denied);
        own.hides_address = promise(own.hides_address, other.hides_address);
        own.hides_provenance = promise(own.hides_provenance, other.hides_provenance);
        own.returned = promise(own.returned, other.returned);
    }
    own
}
