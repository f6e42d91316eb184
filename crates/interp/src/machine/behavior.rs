//! What a run does, each thing with the condition under which it does it.

use std::sync::Arc;

use pebble_bits::Domain;
use pebble_ir::{Access, Constraints, Effects, Scopes, Touches, Type};

use crate::memory::{Memory, Place, Route};
use crate::world::{Guard, Site};
use crate::{Lane, Value};

/// When, and where.
#[derive(Clone, Debug)]
pub struct Moment<W> {
    pub site: Site,
    pub guard: Guard,
    /// The guard holds, and no call has ended the run.
    pub reached: W,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Danger<W> {
    /// Some member of this bit is one.
    If(Value<W>),
    /// It has two members, or is poison.
    IllDefined(Value<W>),
}

/// Undefined behavior.
#[derive(Clone, Debug)]
pub struct Hazard<W> {
    pub at: Moment<W>,
    pub danger: Danger<W>,
}

/// What a call says of its callee, as far as no [`Hazard`] stands for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Contract {
    pub signature: Arc<[String]>,
    /// The number of its object, where that is plain to see.
    pub callee: Option<u32>,
    pub effects: Effects,
    /// What it does not do through each argument.
    pub denied: Vec<Touches>,
    pub other_promises: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Call(Arc<Contract>),
    /// A load or a store of this type, a copy or a fill.
    Volatile(&'static str, Type),
    /// A call that writes nothing does not return.
    Stop,
    Unwind,
    Return,
    /// Control comes to the head of the loop with this number.
    Repeat(usize),
}

/// The memory that an event shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sight<W> {
    pub memory: Memory<W>,
    /// The objects, if not all that are shared.
    pub only: Option<Vec<W>>,
}

/// What others can observe. A target has the events of its source, in the same order.
#[derive(Clone, Debug)]
pub struct Event<W> {
    pub at: Moment<W>,
    /// The calls are counted from one.
    pub number: W,
    pub action: Action,
    pub inputs: Vec<Value<W>>,
    pub sight: Option<Sight<W>>,
}

/// An access to memory. For its scopes a call is one too: of no object, with its number for the address.
#[derive(Clone, Debug)]
pub struct Touch<W> {
    pub at: Moment<W>,
    pub place: Place<W>,
    pub bytes: W,
    pub is_write: bool,
    /// Others may get at the same bytes.
    pub is_shared: bool,
    pub access: Access,
    pub scopes: Arc<Scopes>,
    /// For an atomic access, one with scopes, and one with metadata that is not modelled.
    pub circumstances: Option<Circumstances<W>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Circumstances<W> {
    /// The number of the last event.
    pub count: W,
    pub contents: Route,
    pub stored: Option<Value<W>>,
}

/// Here the model allows more than is really possible, or less. That keeps a proof right, but not a
/// counterexample.
#[derive(Clone, Debug)]
pub struct Doubt<W> {
    pub reached: W,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Such as "the instruction `fadd`".
    NoModel(String),
    /// Such as "the address of a stack object".
    DependsOn(String),
}

#[derive(Clone, Debug)]
pub struct Behavior<W> {
    pub hazards: Vec<Hazard<W>>,
    pub events: Vec<Event<W>>,
    pub touches: Vec<Touch<W>>,
    pub doubts: Vec<Doubt<W>>,
    /// The calls that may overwrite some of what they see, without reading it.
    pub blind: Vec<Site>,
    /// What each call gives that is said to give a new object.
    pub fresh: Vec<(Moment<W>, W)>,
    /// Where a loop would go on beyond the iterations that were run.
    pub unfinished: Vec<Moment<W>>,
}

impl<W> Default for Behavior<W> {
    fn default() -> Self {
        let (hazards, events, touches, doubts, blind, fresh, unfinished) = Default::default();
        Self { hazards, events, touches, doubts, blind, fresh, unfinished }
    }
}

impl<W> Danger<W> {
    pub fn value(&self) -> &Value<W> {
        let (Self::If(value) | Self::IllDefined(value)) = self;
        value
    }

    /// Whether one member of the value is enough to make it happen.
    pub fn in_lanes<D: Domain<Word = W>>(&self, d: &D, member: &[Lane<W>]) -> W
    where
        W: Clone,
    {
        match self {
            Self::If(_) => member[0].bits.clone(),
            Self::IllDefined(_) => d.any(member.iter().map(|lane| lane.poison.clone())),
        }
    }
}

impl Contract {
    pub(super) fn new(
        signature: Arc<[String]>,
        callee: Option<u32>,
        effects: Effects,
        values: &[&Constraints],
        others: [bool; 3],
    ) -> Self {
        let of_values = values.iter().flat_map(|value| {
            [value.hides_address, value.hides_provenance, value.noalias, value.returned]
        });
        let denied = values.iter().map(|value| value.denied).collect();
        Self {
            signature,
            callee,
            effects,
            denied,
            other_promises: of_values.chain(others).collect(),
        }
    }

    /// Whether it is the same call, and each callee that keeps `other` keeps this.
    pub fn follows_from(&self, other: &Self) -> bool {
        let kinds = |contract: &Self| {
            [contract.effects.arguments, contract.effects.inaccessible, contract.effects.other]
        };
        (&self.signature, self.denied.len()) == (&other.signature, other.denied.len())
            && self.callee.zip(other.callee).is_none_or(|(own, other)| own == other)
            && kinds(self).into_iter().zip(kinds(other)).all(|(own, other)| own.is_superset(other))
            && self.denied.iter().zip(&other.denied).all(|(own, other)| own.is_subset(*other))
            && self
                .other_promises
                .iter()
                .zip(&other.other_promises)
                .all(|(own, other)| own <= other)
    }
}

impl Action {
    /// Whether a target may do this where its source does `source`.
    pub fn follows_from(&self, source: &Self) -> bool {
        match (self, source) {
            (Self::Call(own), Self::Call(other)) => own.follows_from(other),
            _ => self == source,
        }
    }
}
