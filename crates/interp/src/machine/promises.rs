//! What the attributes of the function forbid it to do with memory, itself or through a callee.

use pebble_bits::Domain;
use pebble_ir::{Constraints, Effects, Touch, Touches};

use super::entry::restrictions;
use super::{Cause, Machine};
use crate::Lane;
use crate::world::{Class, Side, Subject};

/// What a callee may or may not do.
#[derive(Clone, Copy)]
enum Deed {
    Touch(Touch),
    TouchHidden(Touch),
    Keep,
    Free,
}

impl<D: Domain> Machine<'_, '_, D> {
    /// `through` counts the parameters from one.
    fn does(&mut self, deed: Deed, through: usize, number: &D::Word) -> D::Word {
        let code = match deed {
            Deed::Touch(touch) => touch as u32,
            Deed::TouchHidden(touch) => 2 + touch as u32,
            Deed::Keep => 4,
            Deed::Free => 5,
        };
        self.world.ask(Subject::Does(8 * through as u32 + code), number)
    }

    /// Whether the memory effects of the function forbid to touch `object`, other than through an argument.
    fn is_out_of_reach(&mut self, object: &D::Word, touch: Touch) -> D::Word {
        let (d, effects) = (self.d, self.frame.function.promises.effects);
        if effects.other.contains(touch) {
            return d.bool(false);
        }
        let arguments = self
            .frame
            .arguments
            .iter()
            .flat_map(|argument| argument.iter())
            .filter_map(|lane| lane.provenance.as_ref());
        // A global that is named is not reached through an argument, though one may point to it.
        let is_named = d.known(object).is_some_and(|id| {
            self.world
                .object(id.low_word() as u32)
                .is_some_and(|object| matches!(object.class, Class::Global { .. }))
        });
        let is_allowed =
            effects.arguments.contains(touch) && !(is_named && self.world.flat.is_none());
        let is_argument =
            d.any(arguments.filter(|_| is_allowed).map(|argument| d.eq(&argument.object, object)));
        let is_own = self.world.is_local(object, |class| *class != Class::Argument);
        let is_constant = d.and(&d.bool(touch == Touch::Read), &self.world.is_read_only(object));
        d.not(&d.any([is_argument, is_own, is_constant, self.may_be_unseen(object)]))
    }

    pub(super) fn may_be_unseen(&mut self, object: &D::Word) -> D::Word {
        if !self.frame.has_unseen_objects {
            return self.d.bool(false);
        }
        let is_unseen = self.world.ask(Subject::IsUnseen, object);
        self.doubt_if(&is_unseen, || {
            Cause::DependsOn("which memory the function's attributes speak of".to_owned())
        });
        is_unseen
    }

    pub(super) fn is_forbidden(&mut self, pointer: &Lane<D::Word>, touch: Touch) -> D::Word {
        let (d, function, provenance) = (self.d, self.frame.function, pointer.based());
        let tags = self
            .frame
            .tags
            .iter()
            .filter(|(_, index)| restrictions(function, *index).denied.contains(touch));
        let is_denied = d.any(tags.map(|(tag, _)| d.eq(tag, &provenance.tag)));
        d.or(&is_denied, &self.is_out_of_reach(&provenance.object, touch))
    }

    /// The pointers go to a call, with what it promises of them and its number, or else to memory or an integer.
    pub fn let_out(&mut self, lanes: &[Lane<D::Word>], call: Option<(&Constraints, &D::Word)>) {
        let (d, function) = (self.d, self.frame.function);
        if self.world.flat.is_some() {
            return;
        }
        let number = call.map_or(self.state.count.clone(), |(_, number)| number.clone());
        let is_kept = call.is_none_or(|(promised, _)| !promised.hides_provenance);
        for (tag, index) in self.frame.tags.clone() {
            let is_based = d.any(lanes.iter().filter_map(|lane| {
                Some(d.and_not(&d.eq(&lane.provenance.as_ref()?.tag, &tag), &lane.poison))
            }));
            let (own, possible) = (
                restrictions(function, index),
                call.map_or(Touches::empty(), |(promised, _)| !promised.denied),
            );
            for touch in own.denied & possible {
                let does = self.does(Deed::Touch(touch), index + 1, &number);
                self.undefined_if(d.and(&is_based, &does));
            }
            // Whoever gets the copy may use it, or it may outlive the call.
            let later = [
                (Touch::Read, Deed::TouchHidden(Touch::Read)),
                (Touch::Write, Deed::TouchHidden(Touch::Write)),
            ];
            let later = later
                .into_iter()
                .filter(|(touch, _)| own.denied.contains(*touch))
                .map(|(_, deed)| deed);
            for deed in later.chain(own.hides_provenance.then_some(Deed::Keep)).filter(|_| is_kept)
            {
                let happens = d.and(&is_based, &self.does(deed, index + 1, &number));
                self.undefined_if(happens.clone());
                let is_open = match deed {
                    Deed::Keep if self.side == Side::Source => is_based.clone(),
                    Deed::Keep if call.is_some() => d.bool(false),
                    _ => happens,
                };
                self.doubt_if(&is_open, || {
                    Cause::DependsOn(format!(
                        "what becomes of a copy of {}",
                        function.parameters[index].name
                    ))
                });
            }
        }
    }

    /// For the allocator, or a device behind a volatile access.
    pub(super) fn check_hidden_effects(&mut self) {
        if self.world.flat.is_none() {
            self.check_callee(
                Effects { inaccessible: Touches::all(), ..Effects::NONE },
                false,
                &[],
                &self.state.count.clone(),
            );
        }
    }

    /// `passed` are the objects of its pointer arguments, with what it may do to each.
    pub(super) fn check_callee(
        &mut self,
        effects: Effects,
        may_free: bool,
        passed: &[(D::Word, Touches)],
        number: &D::Word,
    ) {
        let (d, own) = (self.d, self.frame.function.promises);
        for touch in effects.inaccessible - own.effects.inaccessible {
            let does = self.does(Deed::TouchHidden(touch), 0, number);
            self.undefined_if(does);
        }
        for touch in !own.effects.other {
            let objects = passed.iter().filter(|(_, touches)| touches.contains(touch));
            let can = d.any(
                objects
                    .map(|(object, _)| {
                        d.and_not(
                            &self.is_out_of_reach(object, touch),
                            &self.world.is_read_only(object),
                        )
                    })
                    .chain([d.bool(effects.other.contains(touch))]),
            );
            let does = self.does(Deed::Touch(touch), 0, number);
            self.undefined_if(d.and(&can, &does));
        }
        if own.no_free && may_free {
            let does = self.does(Deed::Free, 0, number);
            self.undefined_if(does);
        }
    }
}
