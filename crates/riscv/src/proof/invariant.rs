//! What holds at a cut, and the proof that a path arrives with that.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Scalar;
use pebble_ir::Operand;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::access::{Access, Place, Role};
use super::convention::at_entry;
use super::frame::{Frame, Location};
use super::path::{Cut, Path, Step, Waiting};
use super::prover::{Effort, Name};
use crate::abi::{self, Extension};

/// What a place holds, in terms of the source's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Content {
    pub value: Term,
    pub extension: Extension,
    /// Then it may hold anything.
    pub unless: Term,
}

impl Content {
    /// In its low bits, whatever is above them.
    pub fn exactly(c: &Context<'_>, value: Term) -> Self {
        Self { value, extension: Extension::Any, unless: c.d.bool(false) }
    }

    pub fn is_exact(&self, c: &Context<'_>, location: Location) -> bool {
        c.d.is(&self.unless, false)
            && (self.extension != Extension::Any || c.d.width(&self.value) == location.width())
    }

    fn is_in(&self, c: &Context<'_>, found: Term) -> Term {
        let (d, width) = (c.d, c.d.width(&self.value));
        let is_equal = match self.extension {
            Extension::Any => d.eq(&self.value, &d.extract(&found, 0, width)),
            extension => d.eq(&extension.of(d, &self.value, &found), &found),
        };
        d.or(&self.unless, &is_equal)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Invariant {
    /// The first of each place gives its term, and the others are facts.
    pub contents: BTreeMap<Location, Vec<Content>>,
    pub facts: Vec<Term>,
    /// The loads whose value is still in memory.
    pub loads: BTreeSet<usize>,
    /// The phis that are `undef`.
    pub anything: BTreeSet<Term>,
    pub has_lost_objects: bool,
}

/// A path at its end.
pub struct Arrival {
    /// The number of the node that it has started from.
    pub origin: usize,
    /// The step of the search that has made it.
    pub time: usize,
    /// It comes from a later cut, and so round a loop.
    is_back: bool,
    pub path: Path,
    /// The facts about the source's state that need no proof.
    pub known: Vec<Term>,
    known_set: FxHashSet<Term>,
    pub loads: BTreeSet<usize>,
}

impl Arrival {
    pub fn new(c: &Context<'_>, origin: usize, time: usize, is_back: bool, path: Path) -> Self {
        let lasting = path
            .lessons
            .iter()
            .filter(|(fact, time)| path.is_unchanged(c, *fact, *time))
            .map(|(fact, _)| *fact);
        // What the machine's own branches have told, too.
        let is_lasting = |fact: &&Term| path.keeps_all(c, **fact);
        let known =
            lasting.chain(path.facts.iter().filter(is_lasting).copied()).unique().collect_vec();
        let loads = path.available_loads(c).collect();
        Self {
            origin,
            time,
            is_back,
            known_set: known.iter().copied().collect(),
            known,
            loads,
            path,
        }
    }

    /// Whether it only brings back round a loop what was known of the place, which says nothing against a new guess.
    pub fn hands_back(&self, c: &Context<'_>, location: Location) -> bool {
        let is_as_before = |own: &Term| {
            self.path.keeps(c, *own) || c.prover.name(*own) == Some(Name::Open(location))
        };
        self.is_back
            && !self.path.frame.has_changed(location)
            && self
                .path
                .frame
                .get(c.d, location)
                .is_none_or(|own| c.prover.support(own).iter().all(is_as_before))
    }

    /// The source's state at the end. A phi that is `undef` takes what the first place that is said to hold it has.
    fn state(&self, c: &Context<'_>, invariant: &Invariant) -> FxHashMap<Term, Term> {
        let mut state = self.path.state();
        for phi in &self.path.anything - &invariant.anything {
            let holder =
                invariant.contents.iter().find(|(_, all)| all.iter().any(|own| own.value == phi));
            if let Some(found) =
                holder.and_then(|(location, _)| self.path.frame.get(c.d, *location))
            {
                state.insert(phi, c.d.extract(&found, 0, c.d.width(&phi)));
            }
        }
        state
    }

    /// Drops from `invariant` what is not shown here. Only the `guesses` among its facts are worth a question to the solver.
    pub fn weaken(
        &self,
        c: &Context<'_>,
        invariant: &mut Invariant,
        guesses: &FxHashSet<Term>,
        is_spared: impl Fn(Location) -> bool,
    ) {
        let path = &self.path;
        invariant.anything.retain(|own| path.anything.contains(own));
        invariant.has_lost_objects |= path.has_lost_objects;
        invariant.loads.retain(|own| self.loads.contains(own));
        let state = &mut self.state(c, invariant);
        // What is known of such a phi is of another choice for it.
        let chosen = &path.anything - &invariant.anything;
        let is_known = |fact: &Term| {
            self.known_set.contains(fact)
                && !c.prover.support(*fact).iter().any(|own| chosen.contains(own))
        };
        invariant.facts.retain(|fact| {
            is_known(fact)
                || (guesses.contains(fact)
                    && path.proves(c, c.prover.substitute(*fact, state), Effort::Guess))
        });
        invariant.contents.retain(|location, all| {
            if is_spared(*location) {
                return true;
            }
            let Some(found) = path.frame.get(c.d, *location) else { return false };
            all.retain(|own| {
                let [value, unless] =
                    [own.value, own.unless].map(|own| c.prover.substitute(own, state));
                path.proves(c, Content { value, unless, ..*own }.is_in(c, found), Effort::Guess)
            });
            !all.is_empty()
        });
    }
}

impl Path {
    fn new(frame: Frame, address: u64) -> Self {
        let (values, changed, anything, facts, lessons, accesses) = Default::default();
        let (block, waiting) = (0, Waiting::Branch);
        Self {
            block,
            waiting,
            values,
            changed,
            time: 0,
            anything,
            facts,
            lessons,
            own_conditions: Vec::new(),
            accesses,
            address,
            frame,
            has_lost_objects: false,
            has_read_table: false,
            urged: 0,
            fresh: 0,
        }
    }

    /// Whether the variable means at the end of the path what it did at its start.
    pub fn keeps(&self, c: &Context<'_>, variable: Term) -> bool {
        c.prover.name(variable).is_some_and(Name::lasts)
            && self.changed.get(&variable).is_none_or(|(value, _)| *value == variable)
    }

    /// Whether it [`keeps`](Self::keeps) each variable of `term`.
    pub fn keeps_all(&self, c: &Context<'_>, term: Term) -> bool {
        c.prover.support(term).iter().all(|own| self.keeps(c, *own))
    }

    /// As a caller leaves the machine.
    pub fn at_entry(c: &Context<'_>) -> Step<Self> {
        let d = c.d;
        let mut path = Self::new(Frame::new(d, |own| at_entry(c, own)), c.subject.code.start);
        for (index, (own, pieces)) in
            c.subject.function.parameters.iter().zip(&c.subject.signature.arguments).enumerate()
        {
            let parameter = Operand::Parameter(index);
            for piece in pieces {
                let location = match piece.place {
                    abi::Place::Register(register) => Location::Register(register),
                    abi::Place::Stack(offset) => Location::Slot(offset, 8),
                };
                let bits = d.extract(
                    &c.source.operand(&parameter)?[piece.lane].bits,
                    piece.low,
                    piece.bits,
                );
                path.frame.set(
                    location,
                    piece.extension.of(d, &bits, &c.prover.variable(Name::Entry(location), 64)),
                );
            }
            if own.constraints.demands_one_value() {
                path.learn_proper(c, &parameter)?;
            }
        }
        path.resume(c, 0).map(|()| path)
    }

    /// In any state of which `invariant` holds.
    pub fn at_cut(c: &Context<'_>, cut: Cut, invariant: &Invariant) -> Step<Self> {
        let (d, open) =
            (c.d, |location: Location| c.prover.variable(Name::Open(location), location.width()));
        let mut path = Self::new(Frame::new(d, |own| open(Location::Register(own))), cut.address);
        (path.block, path.anything) = (cut.from, invariant.anything.clone());
        path.has_lost_objects = invariant.has_lost_objects;
        invariant.facts.iter().try_for_each(|fact| path.assume(c, *fact))?;
        for (location, all) in &invariant.contents {
            let (first, others) = all.split_first().expect("a place without content is dropped");
            let term = d.choose(
                &first.unless,
                &open(*location),
                &first.extension.of(d, &first.value, &open(*location)),
            );
            path.frame.set(*location, term);
            others.iter().try_for_each(|own| path.assume(c, own.is_in(c, term)))?;
        }
        path.frame.mark();
        for index in &invariant.loads {
            let (load, bits) =
                (&c.subject.function.instructions[*index], c.source.values[*index][0].bits);
            let place =
                Place::new(c, c.source.operand(&load.operands[0])?[0].bits, d.width(&bits) / 8);
            // Two loads of one place have one value.
            if let Some(same) =
                path.accesses.iter().find(|own| own.place == place).map(|own| own.value.bits)
            {
                path.assume(c, d.eq(&same, &bits))?;
            }
            let mut claims = path.claims(c, load, &load.operands[0])?;
            // Another object may have come to its place since.
            claims.tag.take_if(|_| !c.source.aliasing.shared.is_empty());
            let role = Role::Load(Some((*index, 0)));
            path.accesses.push(Access::new(place, Scalar::defined(d, bits), role, claims));
        }
        path.enter(c, cut.to).map(|()| path)
    }
}
