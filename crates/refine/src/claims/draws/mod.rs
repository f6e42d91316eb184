//! Each use of a value that may be `undef` draws a member of it: any in the target, and in the source one
//! that suits.
//!
//! An input is any set, so all that the source can count on is the members that someone has drawn.

mod source;

use std::rc::Rc;

use itertools::Itertools;
use pebble_bits::{Domain, Term, deeply};
use pebble_interp::memory::{Overlap, Place};
use pebble_interp::world::{Making, Origin, OriginId, Reach, Recipe, Site, Subject, Unknown};
use pebble_interp::{Lane, Lanes, Provenance, Value};
use pebble_solver::Exhausted;
use rustc_hash::FxHashMap;

use crate::claims::World;

/// A value whose uses multiply takes exponentially many.
const MAX_STEPS: usize = 100_000;
/// Beyond this, two values that read memory count as reading the same.
const MAX_READS_COMPARED: usize = 64;

/// Draws with different tags are independent. With the first, an input is what its lanes say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tag(u32);

impl Tag {
    pub const FIRST: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Occasion {
    /// To see whether there is a second member.
    Second,
    /// To look at all observations a second time.
    Again,
    Freeze(Site),
    /// An operand that has an input in common with an earlier one.
    Reuse(OriginId, Tag, usize),
}

/// How the source draws from an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picking {
    /// Its uses take what those of the target took, in order.
    Witness,
    /// The solver picks among the members that are known.
    Members,
    /// The solver picks any value. That is right only for an input that is `undef` in all its bits.
    Any,
}

/// Values that both functions have are looked into only so deep. Beyond that their members may be anything.
#[derive(Clone, Copy)]
pub struct Cut {
    pub common: OriginId,
    pub depth: u32,
}

/// What the target has drawn for one observation.
#[derive(Clone, Default)]
pub struct Drawn {
    by_origin: FxHashMap<OriginId, Vec<Lanes<Term>>>,
    /// How many of those were not drawn for a value that both functions have.
    outer: FxHashMap<OriginId, usize>,
    known: FxHashMap<(OriginId, Tag), Lanes<Term>>,
    pub lanes: Lanes<Term>,
}

pub struct Draws {
    pub picking: Picking,
    pub cut: Option<Cut>,
    /// The source's variables.
    pub picks: Vec<Term>,
    /// What some of them may well have to be.
    pub guess: FxHashMap<Term, Term>,
    /// Whether a cut has hidden something.
    pub has_cut: bool,
    tags: FxHashMap<Occasion, Tag>,
    members: FxHashMap<OriginId, Vec<(Tag, Lanes<Term>)>>,
    reads: FxHashMap<OriginId, Option<Rc<[Unknown<Term>]>>>,
    /// What the target has drawn for the claim at hand, where that is one of many.
    latest: Vec<Drawn>,
    steps: usize,
}

impl Draws {
    pub fn new(picking: Picking, cut: Option<Cut>) -> Self {
        let (picks, guess, tags, members, reads) = Default::default();
        Self {
            picking,
            cut,
            picks,
            guess,
            has_cut: false,
            tags,
            members,
            reads,
            latest: Vec::new(),
            steps: 0,
        }
    }

    pub fn tag(&mut self, occasion: Occasion) -> Tag {
        let next = Tag(self.tags.len() as u32 + 1);
        *self.tags.entry(occasion).or_insert(next)
    }

    /// Starts on another claim. The members that were drawn stay members.
    pub fn restart(&mut self, cut: Option<Cut>) {
        (self.cut, self.has_cut, self.steps) = (cut, false, 0);
        self.latest.clear();
        self.picks.clear();
        self.guess.clear();
    }

    pub fn step(&mut self, lanes: usize) -> Result<(), Exhausted> {
        self.steps += 1 + lanes / 2;
        (self.steps < MAX_STEPS).then_some(()).ok_or(Exhausted)
    }

    /// Lanes like those of `value`, of new variables.
    fn anything(
        world: &mut World<'_>,
        id: OriginId,
        value: &[Lane<Term>],
        mut fresh: impl FnMut(u32) -> Term,
    ) -> Lanes<Term> {
        let (d, origin) = (world.d, world.origin(id));
        if let Making::Input(unknown) = &origin.making {
            return world.member(unknown, Some(&mut fresh));
        }
        let is_derived = matches!(origin.making, Making::Derived(..));
        let lane = |lane: &Lane<Term>| {
            let mut lane = lane.clone();
            lane.scalar.bits = fresh(d.width(&lane.bits));
            if is_derived {
                lane.scalar.poison = fresh(1);
            }
            if let Some(Provenance { object, tag }) =
                lane.provenance.as_mut().filter(|own| is_derived && d.known(&own.object).is_none())
            {
                let (candidates, number) = (world.candidates(object), fresh(d.width(object)));
                let other = match (candidates.has_any, candidates.has_old) {
                    (false, false) => *object,
                    (has_any, _) => {
                        world.reachable(number, if has_any { &Reach::Any } else { &Reach::None })
                    }
                };
                let known = candidates.known.iter().map(|id| world.object_word(*id));
                *object = known.fold(other, |other, id| d.choose(&d.eq(&number, &id), &id, &other));
                *tag = if d.known(tag).is_some() { *tag } else { fresh(d.width(tag)) };
            }
            lane
        };
        value.iter().map(lane).collect()
    }

    fn member(
        &mut self,
        world: &mut World<'_>,
        id: OriginId,
        value: &Value<Term>,
        tag: Tag,
    ) -> Lanes<Term> {
        let members = self.members.entry(id).or_default();
        if let Some((_, lanes)) = members.iter().find(|(known, _)| *known == tag) {
            return lanes.clone();
        }
        let graph = &world.d.graph;
        members.push((tag, Self::anything(world, id, value, |width| graph.variable(width))));
        members[members.len() - 1].1.clone()
    }

    /// The reads beneath a value that may turn out to be others.
    fn reads(&mut self, world: &mut World<'_>, id: OriginId) -> Option<Rc<[Unknown<Term>]>> {
        let origin = world.origin(id);
        if !self.reads.contains_key(&id) {
            let found: Option<Vec<_>> = match &origin.making {
                _ if origin.inputs & Origin::<()>::MAY_BE_ANOTHER == 0 => Some(Vec::new()),
                Making::Input(unknown) => {
                    (unknown.subject == Subject::Cell).then(|| vec![unknown.clone()])
                }
                Making::Derived(_, operands) => {
                    let each: Option<Vec<_>> = operands
                        .iter()
                        .filter_map(|operand| operand.origin)
                        .map(|id| deeply(|| self.reads(world, id)))
                        .collect();
                    each.map(|each| {
                        each.iter().flat_map(|reads| reads.iter().cloned()).unique().collect()
                    })
                }
                Making::Undef(_) => None,
            };
            self.reads
                .insert(id, found.filter(|reads| reads.len() <= MAX_READS_COMPARED).map(Rc::from));
        }
        self.reads[&id].clone()
    }

    fn have_common_input(&mut self, world: &mut World<'_>, pair: [OriginId; 2]) -> bool {
        let common = world.origin(pair[0]).inputs & world.origin(pair[1]).inputs;
        if common != Origin::<()>::MAY_BE_ANOTHER {
            return common != 0;
        }
        let [Some(first), Some(second)] = pair.map(|id| self.reads(world, id)) else { return true };
        let place = |read: &Unknown<Term>| Place {
            object: world.object_word(1),
            address: read.at.map_or(world.d.bool(false), |at| at[1]),
        };
        let pairs = first
            .iter()
            .cartesian_product(second.iter())
            .map(|(a, b)| (place(a), a.shape.bytes(), place(b), b.shape.bytes()))
            .collect_vec();
        pairs.into_iter().any(|(a, a_bytes, b, b_bytes)| {
            world.overlap(&a, a_bytes, &b, Some(b_bytes)) != Overlap::Apart
        })
    }

    /// The tag for each operand.
    fn spread(
        &mut self,
        world: &mut World<'_>,
        id: OriginId,
        recipe: &Recipe<Term>,
        operands: &[Value<Term>],
        tag: Tag,
    ) -> Vec<Tag> {
        let mut keepers: Vec<OriginId> = Vec::new();
        let tag_of = |(index, operand): (usize, &Value<Term>)| match operand
            .origin
            .filter(|_| !matches!(recipe, Recipe::Choose(_)))
        {
            Some(own)
                if keepers.iter().any(|keeper| self.have_common_input(world, [*keeper, own])) =>
            {
                self.tag(Occasion::Reuse(id, tag, index))
            }
            own => {
                keepers.extend(own);
                tag
            }
        };
        operands.iter().enumerate().map(tag_of).collect()
    }

    /// Any member.
    pub fn any(
        &mut self,
        world: &mut World<'_>,
        value: &Value<Term>,
        tag: Tag,
    ) -> Result<Drawn, Exhausted> {
        let mut drawn = Drawn::default();
        if tag == Tag::FIRST && value.origin.is_none_or(|id| world.origin(id).is_linear) {
            return Ok(Drawn { lanes: value.lanes.clone(), ..drawn });
        }
        drawn.lanes =
            self.draw(world, value, tag, self.cut.map_or(0, |cut| cut.depth), &mut drawn)?;
        self.latest.extend((self.cut.is_some() && self.latest.len() < 2).then(|| drawn.clone()));
        Ok(drawn)
    }

    fn draw(
        &mut self,
        world: &mut World<'_>,
        value: &Value<Term>,
        tag: Tag,
        depth: u32,
        drawn: &mut Drawn,
    ) -> Result<Lanes<Term>, Exhausted> {
        let Some(id) = value.origin else { return Ok(value.lanes.clone()) };
        if let Some(known) = drawn.known.get(&(id, tag)) {
            return Ok(known.clone());
        }
        self.step(value.len())?;
        let (origin, is_common) = (world.origin(id), self.cut.is_some_and(|cut| id < cut.common));
        let is_plain = tag == Tag::FIRST && origin.is_linear;
        let lanes = match &origin.making {
            Making::Derived(recipe, operands) if !(is_common && (depth == 0 || is_plain)) => {
                let tags = self.spread(world, id, recipe, operands, tag);
                let each = operands.iter().zip(tags).map(|(operand, tag)| {
                    deeply(|| {
                        self.draw(
                            world,
                            operand,
                            tag,
                            depth.saturating_sub(is_common.into()),
                            drawn,
                        )
                    })
                });
                let each: Vec<_> = each.try_collect()?;
                match each.iter().zip(operands).all(|(lanes, operand)| *lanes == operand.lanes) {
                    true => value.lanes.clone(),
                    false => world.cook(recipe, &each.iter().map(|lanes| &lanes[..]).collect_vec()),
                }
            }
            _ if is_plain => value.lanes.clone(),
            making => {
                self.has_cut |= matches!(making, Making::Derived(..));
                self.member(world, id, value, tag)
            }
        };
        // The source takes a common value whole, so the draws inside one are the last to be of use.
        let (all, outer) =
            (drawn.by_origin.entry(id).or_default(), drawn.outer.entry(id).or_default());
        let is_outer = self.cut.is_none_or(|cut| depth == cut.depth);
        all.insert(if is_outer { *outer } else { all.len() }, lanes.clone());
        *outer += usize::from(is_outer);
        drawn.known.insert((id, tag), lanes.clone());
        Ok(lanes)
    }
}
