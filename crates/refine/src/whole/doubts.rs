//! Where a difference between two runs is not certain to be a fault.

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::machine::{Action, Behavior, Cause, Event};
use pebble_interp::world::{Part, Side};
use pebble_ir::{Assertion, Bearing, Effects, Function, Instruction, Operand, Touch};
use pebble_solver::Simplifier;

use super::query::Located;
use crate::changes::have_moved;
use crate::claims::{Fault, Kind, World};
use crate::verdict::Open;

/// Marks the faults that an attribute without a model may allow.
pub fn excuse(
    world: &mut World<'_>,
    faults: &mut [Located],
    [source, target]: [&Function; 2],
    behavior: &Behavior<Term>,
) {
    let having = |bearing: Bearing| {
        let mut own = source.unmodelled.iter().filter(move |own| own.bearing == bearing);
        own.find(|own| !matches!(own.assertion, Some(Assertion::Initializes(..))))
    };
    let (of_contents, of_access) = (having(Bearing::OnContents), having(Bearing::OnAccess));
    let returns = behavior.events.iter().filter(|event| event.action == Action::Return);
    let returns = returns.map(|event| event.at.site).collect_vec();
    let has_other_inputs = |event: &&Event<Term>| match target.instructions.get(event.at.site.index)
    {
        Some(own) => own.scopes.declared.is_some(),
        None => event.action == Action::Unwind,
    };
    let others =
        behavior.events.iter().filter(has_other_inputs).map(|event| event.at.site).collect_vec();
    // By parameter, the object that is not needed after the return, if it has one of its own.
    let dead = source
        .parameters
        .iter()
        .enumerate()
        .filter(|(_, own)| own.constraints.overwritten.0 == u64::MAX);
    let dead = dead
        .map(|(index, own)| {
            own.constraints.noalias.then(|| world.oracle.object_of_parameter(index))
        })
        .collect_vec();
    let mut is_dead = |object: &Term| {
        let candidates = world.candidates(object);
        dead.iter()
            .any(|id| id.is_none_or(|id| candidates.has_any || candidates.known.contains(&id)))
    };
    for Located { site, fault } in faults {
        let is_access =
            target.instructions.get(site.index).is_some_and(|own| own.kind.access().is_some());
        let is_declaration =
            target.instructions.get(site.index).is_some_and(|own| own.scopes.declared.is_some());
        let excuse = match &fault.kind {
            Kind::Content(..) if behavior.blind.contains(site) => {
                Some("the memory that a callee may overwrite".to_owned())
            }
            // What a callee is shown may be what is left when it unwinds.
            Kind::Content(place, _) if is_dead(&place.object) || !returns.contains(site) => {
                of_contents.map(|own| format!("the memory under {}", own.text))
            }
            Kind::Input(..) if others.contains(site) => {
                Some("which exception or scope it is".to_owned())
            }
            Kind::Undefined if is_declaration => {
                Some("the effects of a scope's declaration".to_owned())
            }
            Kind::NewStore(_) | Kind::Undefined if is_access => {
                of_access.map(|own| format!("an access under {}", own.text))
            }
            _ => None,
        };
        if let Some(excuse) = excuse {
            fault.kind = Kind::Unfounded(excuse);
        }
    }
}

/// A copy as an integer loses provenance and spreads poison. Only other bits are then a certain fault.
pub fn excuse_integer_copies(d: &Simplifier, faults: &mut Vec<Located>) {
    let mut excused = Vec::new();
    for Located { site, fault } in faults.iter_mut() {
        let (Kind::Content(_, [old, new]) | Kind::Input(_, [old, new])) = &fault.kind else {
            continue;
        };
        let differs = old.iter().zip(new).map(|(old, new)| {
            d.and_not(&d.ne(&old.bits, &new.bits), &d.or(&old.poison, &new.poison))
        });
        let kind = Kind::Unfounded(
            "a copy of bytes as an integer, which loses provenance and spreads poison,".to_owned(),
        );
        excused.push(Located { site: *site, fault: Fault { kind, ..fault.clone() } });
        fault.happens = d.and(&fault.happens, &d.any(differs));
    }
    faults.extend(excused);
}

/// `swaps` are the conditions under which the two pass different objects of their own.
pub fn doubts(
    d: &Simplifier,
    behaviors: [&Behavior<Term>; 2],
    mut swaps: Vec<Term>,
) -> Vec<(Term, Open)> {
    let shown = behaviors.map(|behavior| {
        let sights = behavior
            .events
            .iter()
            .filter(|event| !matches!(event.action, Action::Return | Action::Unwind));
        sights
            .map(|event| {
                (event, event.sight.iter().flat_map(|sight| sight.memory.leaked()).collect_vec())
            })
            .collect_vec()
    });
    let is_any_shown = shown.iter().flatten().any(|(_, leaked)| !leaked.is_empty());
    for ((old, before), (new, after)) in
        shown[0].iter().filter(|_| is_any_shown).cartesian_product(&shown[1])
    {
        let is_same_moment = d.eq(&old.number, &new.number);
        if before != after && new.action.follows_from(&old.action) && !d.is(&is_same_moment, false)
        {
            swaps.push(d.all([old.at.reached, new.at.reached, is_same_moment]));
        }
    }
    let in_words = |cause: &Cause| match cause {
        Cause::NoModel(what) => Open::NoModel(what.clone()),
        Cause::DependsOn(what) => {
            Open::Suspicious(format!("whether they differ depends on {what}"))
        }
    };
    let own = behaviors
        .into_iter()
        .flat_map(|behavior| &behavior.doubts)
        .map(|doubt| (doubt.reached, in_words(&doubt.cause)));
    own.chain([(
        d.any(swaps),
        Open::Suspicious(
            "they let out different objects of their own, which may or may not be alike".to_owned(),
        ),
    )])
    .collect()
}

/// Calls that touch only some memory may change places, and one whose writes are not needed may go.
pub fn may_be_reordered(
    d: &Simplifier,
    functions: [&Function; 2],
    behaviors: [&Behavior<Term>; 2],
    faults: &[Located],
) -> Term {
    let call = |function: &Function, own: &Instruction| {
        let name = |operand: &Operand| match operand {
            Operand::Instruction(maker) => Err(function.instructions[*maker].name.clone()),
            other => Ok(other.clone()),
        };
        matches!(own.kind, pebble_ir::Kind::Call(_))
            .then(|| (own.kind.clone(), own.operands.iter().map(name).collect_vec()))
    };
    if !have_moved(functions, call) {
        return d.bool(false);
    }
    let calls = behaviors.map(|behavior| {
        let effects = behavior.events.iter().filter_map(|event| {
            if let Action::Call(contract) = &event.action {
                Some((event, contract.effects))
            } else {
                None
            }
        });
        effects.collect_vec()
    });
    let (has_several, has_other_count) = (calls[0].len() > 1, calls[0].len() != calls[1].len());
    let is_loose = |effects: &Effects| {
        *effects != Effects::default()
            && (has_several || (has_other_count && !effects.inaccessible.contains(Touch::Write)))
    };
    let loose = calls
        .iter()
        .flatten()
        .filter(|(_, effects)| is_loose(effects))
        .map(|(event, _)| event)
        .collect_vec();
    let is_of_order = |located: &&Located| match located.fault.kind {
        Kind::Unmatched => true,
        Kind::Input(..) | Kind::Content(..) => {
            loose
                .iter()
                .filter(|event| event.at.site.side == Side::Target)
                .any(|event| event.at.site == located.site)
                && loose.len() > 2
        }
        _ => false,
    };
    d.and(
        &d.any(loose.iter().map(|event| event.at.reached)),
        &d.any(faults.iter().filter(is_of_order).map(|located| located.fault.happens)),
    )
}

/// Only a run shows that nothing else points into the object that a call gives.
pub fn may_not_be_fresh(world: &World<'_>, source: &Behavior<Term>) -> Term {
    let is_alone = |object: &Term| {
        let (answers, object) = (world.oracle.answers.as_ref()?, world.d.known(object)?);
        let given = answers
            .variables
            .iter()
            .filter(|(name, _)| name.part == Part::Object)
            .map(|(_, value)| value);
        let tables = answers.tables.iter().filter(|(name, _)| name.part == Part::Object);
        let count = given
            .chain(tables.flat_map(|(_, rows)| rows.values()))
            .filter(|value| **value == object)
            .count();
        Some(object.is_zero() || (count == 1 && world.object(object.low_word() as u32).is_none()))
    };
    world.d.any(
        source
            .fresh
            .iter()
            .filter(|(_, object)| is_alone(object) != Some(true))
            .map(|(at, _)| at.reached),
    )
}
