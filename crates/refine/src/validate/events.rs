//! Matches the instructions whose results are not computed: calls, memory accesses and the like.
//!
//! Effects match one to one and in order. A read matches one of the source between the same two effects;
//! the source may have more. Matched instructions have refining operands, and share their result.

use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_interp::machine::{Value, is_misaligned, object, unknown};
use pebble_ir::{Constraints, Effect, Instruction, Kind, Operand, metadata_name, pointer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Failure;
use super::lockstep::{Lockstep, SOURCE, Seen, TARGET, has_own_name};

/// A read whose operands are not the very same terms is tried against this many of the source's.
const MAX_CANDIDATES: usize = 3;

/// An instruction of the source.
#[derive(Clone)]
struct Event {
    index: usize,
    reached: Term,
    /// When the source has had undefined behavior by the time that it starts.
    undefined: Term,
    operands: Vec<Value<Term>>,
    result: Value<Term>,
    is_matched: bool,
}

/// An opaque function and its operands.
type Application = (Arc<[String]>, Vec<Value<Term>>);

#[derive(Default)]
pub struct Events {
    effects: Vec<Event>,
    /// By the number of effects before them.
    reads: Vec<Vec<Event>>,
    effects_matched: usize,
    /// The first terms of the loads' results that are not fresh unknowns.
    pub reloaded: FxHashSet<Term>,
    /// The results of the source's opaque functions of their operands, in any region, that have no partner yet.
    pure: FxHashMap<Application, Vec<(usize, Value<Term>)>>,
}

impl Events {
    pub fn start_region(&mut self) {
        (self.effects, self.reads, self.effects_matched) = (Vec::new(), vec![Vec::new()], 0);
    }
}

fn effect_of(instruction: &Instruction) -> Option<Effect> {
    match &instruction.kind {
        Kind::Opaque(opaque) => Some(opaque.effect),
        Kind::Store { .. } => Some(Effect::Any),
        Kind::Load { .. } | Kind::Alloca { .. } => Some(Effect::Reads),
        _ => None,
    }
}

impl Lockstep<'_> {
    /// The result of the instruction, if it is one of those that are matched.
    pub fn event(
        &mut self,
        side: usize,
        index: usize,
        operands: &[Value<Term>],
        reached: Term,
    ) -> Result<Option<Value<Term>>, Failure> {
        let instruction = &self.function(side).instructions[index];
        let Some(effect) = effect_of(instruction) else { return Ok(None) };
        // The alignment may differ between matched accesses, so it is part of the undefined behavior.
        if let (Kind::Load { align } | Kind::Store { align }, [.., address]) =
            (&instruction.kind, operands)
        {
            self.sides[side].frame.undefined_if(
                &reached,
                Some(is_misaligned(self.terms, &address[pointer::ADDRESS], *align)),
            );
        }
        Ok(Some(match (side, effect) {
            (SOURCE, _) => self.record(index, operands, reached, effect),
            (_, Effect::Any) => self.match_effect(index, operands, reached)?,
            _ => self.match_read(index, operands, reached)?,
        }))
    }

    fn record(
        &mut self,
        index: usize,
        operands: &[Value<Term>],
        reached: Term,
        effect: Effect,
    ) -> Value<Term> {
        let (d, instruction) = (self.terms, &self.function(SOURCE).instructions[index]);
        let result = match instruction.kind {
            Kind::Alloca { bytes, align } => object(
                d,
                &d.and(&d.graph.variable(64), &d.constant(Bits::new(64, align).neg())),
                bytes,
            ),
            _ => self
                .known_content(instruction, operands, reached)
                .inspect(|known| _ = self.events.reloaded.insert(known[0].bits))
                .unwrap_or_else(|| unknown(&d.graph, &instruction.ty, true)),
        };
        let event = Event {
            index,
            reached,
            undefined: self.sides[SOURCE].frame.undefined,
            operands: operands.to_vec(),
            result: result.clone(),
            is_matched: false,
        };
        if let (Kind::Opaque(opaque), Effect::None) = (&instruction.kind, effect) {
            self.events
                .pure
                .entry((opaque.key.clone(), operands.to_vec()))
                .or_default()
                .push((index, result.clone()));
        }
        if effect == Effect::Any {
            self.events.effects.push(event);
            self.events.reads.push(Vec::new());
        } else {
            self.events.reads[self.events.effects.len()].push(event);
        }
        result
    }

    /// What a load of the source gives, if the last effect stored it or a load since has read it.
    fn known_content(
        &self,
        load: &Instruction,
        operands: &[Value<Term>],
        reached: Term,
    ) -> Option<Value<Term>> {
        let (source, Kind::Load { .. }) = (self.function(SOURCE), &load.kind) else { return None };
        let is_plain = |access: &Instruction| {
            access.metadata.iter().all(|text| metadata_name(text) == "!tbaa")
        };
        let recent =
            self.events.reads.last()?.iter().rev().take(64).chain(self.events.effects.last());
        recent
            .filter(|event| {
                event.reached == reached
                    && event.operands.last() == operands.last()
                    && is_plain(load)
            })
            .find_map(|event| {
                let earlier = &source.instructions[event.index];
                match earlier.kind {
                    Kind::Load { .. } if earlier.ty == load.ty && is_plain(earlier) => {
                        Some(event.result.clone())
                    }
                    Kind::Store { .. } if *source.type_of(&earlier.operands[0]) == load.ty => {
                        Some(event.operands[0].clone())
                    }
                    _ => None,
                }
            })
    }

    /// Whether the two are the same operation. The target may drop metadata, but not add or change any.
    fn are_alike(&self, event: &Event, index: usize) -> bool {
        let (source, target) = (self.function(SOURCE), self.function(TARGET));
        let (old, new) = (&source.instructions[event.index], &target.instructions[index]);
        let is_same_kind = match (&old.kind, &new.kind) {
            (Kind::Load { .. }, Kind::Load { .. }) => true,
            (Kind::Store { .. }, Kind::Store { .. }) => {
                source.type_of(&old.operands[0]) == target.type_of(&new.operands[0])
            }
            (old, new) => old == new,
        };
        is_same_kind && old.ty == new.ty
    }

    /// What sets two opaque instructions with one opcode apart, which their texts may not show.
    fn difference(&self, event: &Event, index: usize) -> Option<String> {
        let kind = |side: usize, index: usize| &self.function(side).instructions[index].kind;
        let (Kind::Opaque(old), Kind::Opaque(new)) =
            (kind(SOURCE, event.index), kind(TARGET, index))
        else {
            return None;
        };
        let callee = |side: usize, index: usize| {
            self.function(side).instructions[index]
                .operands
                .last()
                .filter(|_| old.key[0] == "call")
                .map(Operand::lanes)
        };
        let changes = [("gains", new.surplus(old)), ("loses", old.surplus(new))]
            .map(|(verb, parts)| (verb, parts.map(|part| format!("`{part}`")).join(", ")));
        let changes = changes
            .iter()
            .filter(|(_, parts)| !parts.is_empty())
            .map(|(verb, parts)| format!("{verb} {parts}"))
            .join(" and ");
        let is_same_operation =
            old.key[0] == new.key[0] && callee(SOURCE, event.index) == callee(TARGET, index);
        (is_same_operation && !changes.is_empty())
            .then(|| format!("{} {changes}", self.text(SOURCE, event.index)))
    }

    fn require_matching(
        &mut self,
        event: &Event,
        index: usize,
        operands: &[Value<Term>],
        given: Term,
    ) -> Result<(), Failure> {
        let (old, new) = (
            &self.function(SOURCE).instructions[event.index],
            &self.function(TARGET).instructions[index],
        );
        if let Some(added) = new.metadata.iter().find(|text| !old.metadata.contains(text)) {
            return Err(self.failure(format!(
                "the metadata `{}` on {} is new or has changed",
                metadata_name(added),
                self.text(TARGET, index)
            )));
        }
        let demands = |instruction: &Instruction, position: usize| {
            instruction
                .operand_constraints
                .get(position)
                .is_some_and(Constraints::demands_one_value)
        };
        if new.constraints.demands_one_value() && !old.constraints.demands_one_value() {
            self.assumed.needed.insert(new.name.clone());
        }
        for (position, (before, after)) in event.operands.iter().zip(operands).enumerate() {
            if demands(new, position) && !demands(old, position) {
                self.require_one_value(&new.operands[position])?;
            }
            let seen = |instruction: &Instruction, value: &Value<Term>| Seen {
                value: value.clone(),
                operands: vec![instruction.operands[position].clone()],
            };
            self.require_refines(&seen(old, before), &seen(new, after), given, |proof| {
                format!("operand {} of {}", position + 1, proof.text(SOURCE, event.index))
            })?;
        }
        Ok(())
    }

    fn match_effect(
        &mut self,
        index: usize,
        operands: &[Value<Term>],
        reached: Term,
    ) -> Result<Value<Term>, Failure> {
        let d = self.terms;
        let event = match self.events.effects.get(self.events.effects_matched) {
            Some(event) if self.are_alike(event, index) => event.clone(),
            Some(event) => {
                return Err(self.failure(self.difference(event, index).unwrap_or_else(|| {
                    format!(
                        "the target has {} where the source has {}",
                        self.text(TARGET, index),
                        self.text(SOURCE, event.index)
                    )
                })));
            }
            None => {
                return Err(
                    self.failure(format!("only the target has {}", self.text(TARGET, index)))
                );
            }
        };
        self.events.effects_matched += 1;
        let is_defined = d.not(&event.undefined);
        self.require(d.eq(&event.reached, &reached), is_defined, |proof| {
            format!("only one of the two may reach {}", proof.text(SOURCE, event.index))
        })?;
        let given = d.and(&reached, &is_defined);
        self.require_matching(&event, index, operands, given)?;
        if matches!(self.function(TARGET).instructions[index].kind, Kind::Opaque(_)) {
            let undefined = self.sides[TARGET].frame.undefined;
            self.require(d.not(&undefined), given, |proof| {
                format!(
                    "the target may have undefined behavior before {}, which may never return",
                    proof.text(SOURCE, event.index)
                )
            })?;
            // That is settled, so later claims need not carry it.
            self.sides[TARGET].frame.undefined = d.and_not(&undefined, &reached);
        }
        Ok(event.result)
    }

    fn match_read(
        &mut self,
        index: usize,
        operands: &[Value<Term>],
        reached: Term,
    ) -> Result<Value<Term>, Failure> {
        let (d, instruction, epoch) =
            (self.terms, &self.function(TARGET).instructions[index], self.events.effects_matched);
        let source = self.function(SOURCE);
        let fitting = self.events.reads[epoch]
            .iter()
            .enumerate()
            .filter(|(_, event)| !event.is_matched && self.are_alike(event, index));
        let distance = |event: &Event| {
            let old = &source.instructions[event.index];
            (
                event.operands != operands,
                !(has_own_name(&old.name) && old.name == instruction.name),
                old.metadata != instruction.metadata,
            )
        };
        let mut candidates = Vec::new();
        for (position, event) in fitting {
            candidates.push((distance(event), position));
            if !distance(event).0 && (!distance(event).1 || !has_own_name(&instruction.name)) {
                break;
            }
        }
        let mut failure = None;
        for (_, position) in candidates.into_iter().k_smallest(MAX_CANDIDATES) {
            let event = self.events.reads[epoch][position].clone();
            let given = d.and_not(&reached, &event.undefined);
            let is_reached = self.require(event.reached, given, |proof| {
                format!("only the target may reach {}", proof.text(TARGET, index))
            });
            match is_reached.and_then(|()| self.require_matching(&event, index, operands, given)) {
                Ok(()) => {
                    self.events.reads[epoch][position].is_matched = true;
                    self.take_pure(SOURCE, event.index, &event.operands, |partner| {
                        partner == event.index
                    });
                    return Ok(event.result);
                }
                Err(doubt) => _ = failure.get_or_insert(doubt),
            }
        }
        let moved = self.take_pure(TARGET, index, operands, |partner| {
            instruction
                .metadata
                .iter()
                .all(|text| source.instructions[partner].metadata.contains(text))
        });
        moved.ok_or_else(|| {
            failure.unwrap_or_else(|| {
                let mut unmatched = self.events.reads[epoch]
                    .iter()
                    .filter(|event| !event.is_matched && event.operands == operands);
                let changed = unmatched.find_map(|event| self.difference(event, index));
                self.failure(changed.unwrap_or_else(|| {
                    format!("only the target has {} here", self.text(TARGET, index))
                }))
            })
        })
    }

    /// Takes the result of an unmatched pure instruction of the source with the same key and operands.
    fn take_pure(
        &mut self,
        side: usize,
        index: usize,
        operands: &[Value<Term>],
        fits: impl Fn(usize) -> bool,
    ) -> Option<Value<Term>> {
        let Kind::Opaque(opaque) = &self.function(side).instructions[index].kind else {
            return None;
        };
        let waiting = self.events.pure.get_mut(&(opaque.key.clone(), operands.to_vec()))?;
        Some(waiting.remove(waiting.iter().position(|(partner, _)| fits(*partner))?).1)
    }

    pub fn require_all_effects_matched(&self) -> Result<(), Failure> {
        match self.events.effects.get(self.events.effects_matched) {
            Some(event) => {
                Err(self.failure(format!("only the source has {}", self.text(SOURCE, event.index))))
            }
            None => Ok(()),
        }
    }
}
