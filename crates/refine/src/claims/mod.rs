//! The statement of refinement. Unless the source has undefined behavior, the target has none, has the
//! source's events with inputs and memory that are at least as defined, stores only where the source does, and
//! says no more of its accesses.
//!
//! Each way to break that is a [`Fault`], to be shown impossible.

pub mod accesses;
mod draws;
mod memory;

use std::collections::VecDeque;

pub use draws::{Cut, Drawn, Draws, Occasion, Picking, Tag};
use itertools::Itertools;
use pebble_bits::{Domain, Graph, Term, deeply};
use pebble_interp::machine::{Behavior, Danger, Event, Hazard, Moment, Touch};
use pebble_interp::memory::Place;
use pebble_interp::world::{Class, Making, Recipe};
use pebble_interp::{Lane, Lanes, Value};
use pebble_ir::Space;
use pebble_solver::{Exhausted, Simplifier};
use rustc_hash::{FxHashMap, FxHashSet};

pub type World<'d> = pebble_interp::World<'d, Simplifier>;

pub fn has_same_shape(old: &Value<Term>, new: &Value<Term>, d: &Simplifier) -> bool {
    let shape = |lane: &Lane<Term>| (d.width(&lane.bits), lane.provenance.is_some());
    old.iter().map(shape).eq(new.iter().map(shape))
}

/// The terms beneath `roots`, the nearest first, but none beneath one that `is_leaf`.
pub fn nearest<'g, F: Fn(Term) -> bool>(
    graph: &'g Graph,
    roots: &[Term],
    is_leaf: F,
) -> impl Iterator<Item = Term> + use<'g, F> {
    let mut seen: FxHashSet<Term> = roots.iter().copied().collect();
    let mut pending: VecDeque<Term> = roots.iter().copied().unique().collect();
    let next = move || {
        let term = pending.pop_front()?;
        pending.extend(
            graph
                .node(term)
                .operands()
                .into_iter()
                .filter(|operand| !is_leaf(term) && seen.insert(*operand)),
        );
        Some(term)
    };
    std::iter::from_fn(next)
}

#[derive(Clone, Debug)]
pub enum Kind {
    Undefined,
    /// The source has no such event at this point.
    Unmatched,
    /// An input of an event, by its index, with what the source and the target draw.
    Input(usize, [Lanes<Term>; 2]),
    Content(Place<Term>, [Lanes<Term>; 2]),
    /// An object is freed or dead in one function only.
    Lifetime(Term),
    NewStore(Place<Term>),
    /// What the target says of an access does not follow. That may be harmless.
    Unfounded(String),
    Unfinished,
}

impl Kind {
    /// Whether a run in which it happens is a counterexample.
    pub fn is_certain(&self) -> bool {
        !matches!(self, Self::Unfounded(_) | Self::Unfinished)
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub happens: Term,
    pub kind: Kind,
    /// Where this is false, it is about the only member of a value, and the only place.
    pub is_one_of_many: Term,
}

/// What has to be shown of one thing that the target does.
#[derive(Clone, Copy)]
pub enum Claim<'b> {
    Safe(&'b Hazard<Term>),
    Matched(&'b Event<Term>),
    Founded(&'b Touch<Term>),
    /// An atomic access of the source is still there.
    Kept(&'b Touch<Term>),
    /// An atomic access of the target is one of the source.
    Single(&'b Touch<Term>),
    Finished(&'b Moment<Term>),
}

impl Claim<'_> {
    /// Its faults take it to be reached.
    pub fn moment(&self) -> &Moment<Term> {
        match self {
            Self::Safe(Hazard { at, .. }) | Self::Matched(Event { at, .. }) => at,
            Self::Founded(touch) | Self::Single(touch) | Self::Kept(touch) => &touch.at,
            Self::Finished(at) => at,
        }
    }
}

/// What the two functions do.
pub struct Behaviors<'b> {
    pub source: &'b Behavior<Term>,
    pub target: &'b Behavior<Term>,
    /// The source's, by when they are reached and by their number.
    events: FxHashMap<(Term, Term), &'b Event<Term>>,
    /// The source's, by their place and length.
    touches: FxHashMap<(Place<Term>, Term), Vec<&'b Touch<Term>>>,
}

impl<'b> Behaviors<'b> {
    pub fn new(source: &'b Behavior<Term>, target: &'b Behavior<Term>) -> Self {
        let mut touches: FxHashMap<_, Vec<_>> = FxHashMap::default();
        source.touches.iter().for_each(|touch| {
            touches.entry((touch.place.clone(), touch.bytes)).or_default().push(touch)
        });
        Self {
            source,
            target,
            touches,
            events: source
                .events
                .iter()
                .map(|event| ((event.at.reached, event.number), event))
                .collect(),
        }
    }

    /// When the source makes an access that says all that this one of the target does.
    pub fn like_accesses(&self, touch: &Touch<Term>) -> impl Iterator<Item = Term> {
        let at_place = self.touches.get(&(touch.place.clone(), touch.bytes)).into_iter().flatten();
        at_place.filter(|old| accesses::covers(old, touch)).map(|old| old.at.reached)
    }

    /// All but those that hold because the source does the very same.
    pub fn claims(&self) -> Vec<Claim<'b>> {
        let (source, target) = (self.source, self.target);
        let shared: FxHashSet<_> =
            source.hazards.iter().map(|hazard| (hazard.at.reached, &hazard.danger)).collect();
        let hazards = target
            .hazards
            .iter()
            .filter(|hazard| !shared.contains(&(hazard.at.reached, &hazard.danger)));
        let is_shared = |event: &Event<Term>| {
            let twin = self.events.get(&(event.at.reached, event.number));
            twin.is_some_and(|twin| {
                (&twin.action, &twin.inputs, &twin.sight)
                    == (&event.action, &event.inputs, &event.sight)
            })
        };
        let events = target.events.iter().filter(|event| !is_shared(event));
        let claims = hazards
            .map(Claim::Safe)
            .chain(events.map(Claim::Matched))
            .chain(accesses::claims(source, target));
        claims.chain(target.unfinished.iter().map(Claim::Finished)).collect()
    }
}

/// Turns claims into terms.
pub struct Judge<'j, 'd> {
    pub world: &'j mut World<'d>,
    pub draws: &'j mut Draws,
    /// Those of the two functions.
    pub spaces: &'j [Space],
    /// With which the target draws.
    pub tag: Tag,
    /// Whether [`Fault::is_one_of_many`] is wanted for the members of a value, and for places.
    pub counts_members: bool,
    pub counts_places: bool,
    /// When pointers into different objects of the functions' own are compared. Which of those correspond
    /// is only a guess.
    pub swaps: Vec<Term>,
    probes: usize,
}

impl<'j, 'd> Judge<'j, 'd> {
    pub fn new(world: &'j mut World<'d>, draws: &'j mut Draws, spaces: &'j [Space]) -> Self {
        Self {
            world,
            draws,
            spaces,
            tag: Tag::FIRST,
            counts_members: false,
            counts_places: false,
            swaps: Vec::new(),
            probes: 0,
        }
    }

    /// Any place, or part of one. Another judge of the same claims gets the same, and so the same faults.
    fn probe(&mut self, width: u32) -> Term {
        self.probes += 1;
        *self
            .world
            .oracle
            .probes
            .entry((self.probes, width))
            .or_insert_with(|| self.world.d.graph.variable(width))
    }

    pub fn fault(&self, happens: Term, kind: Kind) -> Fault {
        Fault { happens, kind, is_one_of_many: self.world.d.bool(false) }
    }

    pub fn faults(
        &mut self,
        claim: Claim<'_>,
        behaviors: &Behaviors<'_>,
    ) -> Result<Vec<Fault>, Exhausted> {
        let mut faults = match claim {
            Claim::Safe(hazard) => {
                let happens = self.may_happen(&hazard.danger)?;
                vec![self.fault(happens, Kind::Undefined)]
            }
            Claim::Matched(event) => self.event_faults(event, behaviors)?,
            Claim::Founded(touch) => self.access_faults(touch, behaviors.source),
            Claim::Kept(touch) => vec![self.loss_of_atomicity(touch, behaviors.target)],
            Claim::Single(_) => vec![
                self.fault(self.world.d.bool(true), Kind::Unfounded("an atomic access".to_owned())),
            ],
            Claim::Finished(_) => vec![self.fault(self.world.d.bool(true), Kind::Unfinished)],
        };
        faults.retain(|fault| {
            !self.world.d.is(&fault.happens, false)
                || !self.world.d.is(&fault.is_one_of_many, false)
        });
        Ok(faults)
    }

    fn are_unlike(&self, first: &[Lane<Term>], second: &[Lane<Term>]) -> Term {
        let d = self.world.d;
        d.any(
            first
                .iter()
                .zip(second)
                .flat_map(|(a, b)| a.words().zip(b.words()))
                .filter(|(a, b)| a != b)
                .map(|(a, b)| d.ne(a, b)),
        )
    }

    /// Whether the value has a member other than `first`.
    fn has_another(
        &mut self,
        value: &Value<Term>,
        first: &[Lane<Term>],
    ) -> Result<Term, Exhausted> {
        let tag = self.draws.tag(Occasion::Second);
        let second = self.draws.any(self.world, value, tag)?;
        Ok(self.are_unlike(first, &second.lanes))
    }

    /// For some draws, which are left to the solver.
    pub fn may_happen(&mut self, danger: &Danger<Term>) -> Result<Term, Exhausted> {
        let (d, drawn) = (self.world.d, self.draws.any(self.world, danger.value(), self.tag)?);
        let varies = if let Danger::IllDefined(value) = danger {
            self.has_another(value, &drawn.lanes)?
        } else {
            d.bool(false)
        };
        Ok(d.or(&danger.in_lanes(d, &drawn.lanes), &varies))
    }

    /// For the draws that the source can count on. To be asked after the target has drawn.
    pub fn surely_happens(&mut self, danger: &Danger<Term>) -> Result<Term, Exhausted> {
        let (d, value) = (self.world.d, danger.value());
        let mut members = vec![value.lanes.clone()];
        if let Some(id) = value.origin {
            members.extend(self.draws.others(self.world, value)?);
            if self.draws.picking != Picking::Witness
                || (self.draws.cut.is_none()
                    && self.world.origin(id).inputs & pebble_interp::world::Origin::<()>::UNDEF
                        != 0)
            {
                members.push(self.draws.some(self.world, value, &Drawn::default())?);
            }
        }
        let varies = members[1..]
            .iter()
            .filter(|_| matches!(danger, Danger::IllDefined(_)))
            .map(|member| self.are_unlike(&members[0], member));
        Ok(d.any(members.iter().map(|member| danger.in_lanes(d, member)).chain(varies)))
    }

    /// The ways in which `target` may fail to refine `source`.
    pub fn differences(
        &mut self,
        source: &Value<Term>,
        target: &Value<Term>,
        kind: &dyn Fn([Lanes<Term>; 2]) -> Kind,
    ) -> Result<Vec<Fault>, Exhausted> {
        let d = self.world.d;
        if source == target {
            return Ok(Vec::new());
        }
        // Of two choices on one condition, only the arms that differ are of interest.
        let origins = [source, target].map(|value| value.origin.map(|id| self.world.origin(id)));
        let arms = origins.each_ref().map(|origin| match &origin.as_ref()?.making {
            Making::Derived(Recipe::Choose(condition), arms) => Some((*condition, arms)),
            _ => None,
        });
        let is_undef = |value: &Value<Term>| {
            value.origin.is_some_and(|id| matches!(self.world.origin(id).making, Making::Undef(_)))
        };
        let cases = match arms {
            _ if self.draws.cut.is_none() => None,
            [Some((condition, old)), Some((same, new))] if condition == same => {
                Some((condition, [(&old[0], &new[0]), (&old[1], &new[1])]))
            }
            [Some((condition, old)), _] if old.iter().any(is_undef) => {
                Some((condition, [(&old[0], target), (&old[1], target)]))
            }
            _ => None,
        };
        if let Some((condition, cases)) = cases {
            self.draws.step(1)?;
            let mut faults = Vec::new();
            for ((source, target), holds) in cases.into_iter().zip([condition, d.not(&condition)]) {
                faults.extend(
                    deeply(|| self.differences(source, target, kind))?
                        .into_iter()
                        .map(|fault| fault.only_if(d, holds)),
                );
            }
            return Ok(faults);
        }

        let is_anything = is_undef(source);
        let drawn = self.draws.any(self.world, target, self.tag)?;
        let picked = match is_anything {
            true => source
                .iter()
                .zip(&drawn.lanes)
                .map(|(old, new)| Lane {
                    scalar: pebble_interp::Scalar::defined(d, new.bits),
                    ..old.clone()
                })
                .collect(),
            false => self.draws.some(self.world, source, &drawn)?,
        };
        let is_one_of_many = if self.counts_members {
            self.has_another(target, &drawn.lanes)?
        } else {
            d.bool(false)
        };
        let lanes = || picked.iter().zip(&drawn.lanes).filter(|(old, new)| old != new);
        for (old, new) in lanes()
            .filter_map(|(old, new)| old.provenance.as_ref().zip(new.provenance.as_ref()))
            .filter(|(old, new)| old.object != new.object && self.world.settings.is_exact)
            .collect_vec()
        {
            let are_own = [old, new]
                .map(|own| self.world.is_local(&own.object, |class| *class != Class::Argument));
            self.swaps.push(d.and(&d.all(are_own), &d.ne(&old.object, &new.object)));
        }
        let more_poison = d.any(lanes().map(|(old, new)| d.and_not(&new.poison, &old.poison)));
        let unequal = lanes().map(|(old, new)| {
            let other_object =
                old.provenance.as_ref().zip(new.provenance.as_ref()).map(|(own, other)| {
                    // LLVM takes any pointer that equals null for null.
                    let is_null = d.and(
                        &d.bool(
                            source.len() == 1
                                && self.spaces.iter().all(|space| {
                                    !self.world.is_null_valid_in(*space)
                                        && d.width(&old.bits) == u32::from(space.bits)
                                }),
                        ),
                        &d.is_zero(&old.bits),
                    );
                    let is_same =
                        d.and(&d.eq(&own.object, &other.object), &d.eq(&own.tag, &other.tag));
                    d.not(&d.any([is_same, d.is_zero(&own.object), is_null]))
                });
            d.and_not(
                &d.any([d.ne(&old.bits, &new.bits)].into_iter().chain(other_object)),
                &old.poison,
            )
        });
        let each = [more_poison].into_iter().chain(unequal).collect_vec();
        let kind = kind([picked, drawn.lanes]);
        Ok(each
            .into_iter()
            .map(|happens| Fault { happens, kind: kind.clone(), is_one_of_many })
            .collect())
    }

    fn event_faults(
        &mut self,
        event: &Event<Term>,
        behaviors: &Behaviors<'_>,
    ) -> Result<Vec<Fault>, Exhausted> {
        let d = self.world.d;
        let is_alike = |old: &&Event<Term>| {
            let fits = |(old, new)| has_same_shape(old, new, d);
            event.action.follows_from(&old.action)
                && old.inputs.len() == event.inputs.len()
                && old.inputs.iter().zip(&event.inputs).all(fits)
        };
        let twins =
            match behaviors.events.get(&(event.at.reached, event.number)).copied().filter(is_alike)
            {
                Some(twin) => vec![(twin, d.bool(true))],
                None => behaviors
                    .source
                    .events
                    .iter()
                    .filter(is_alike)
                    .map(|old| (old, d.and(&old.at.reached, &d.eq(&old.number, &event.number))))
                    .collect(),
            };
        let mut faults =
            vec![self.fault(d.not(&d.any(twins.iter().map(|(_, is_it)| *is_it))), Kind::Unmatched)];
        for (twin, is_it) in twins.into_iter().filter(|(_, is_it)| !d.is(is_it, false)) {
            let mut found = self.sight_faults(twin, event)?;
            for (index, (old, new)) in twin.inputs.iter().zip(&event.inputs).enumerate().rev() {
                found.splice(0..0, self.differences(old, new, &|lanes| Kind::Input(index, lanes))?);
            }
            faults.extend(found.into_iter().map(|fault| fault.only_if(d, is_it)));
        }
        Ok(faults)
    }
}

impl Fault {
    pub fn only_if(self, d: &Simplifier, condition: Term) -> Self {
        Self {
            happens: d.and(&condition, &self.happens),
            is_one_of_many: d.and(&condition, &self.is_one_of_many),
            ..self
        }
    }
}
