//! The steps by which memory came to be as it is. Equal steps are one node.

use std::rc::Rc;
use std::sync::Arc;

use pebble_bits::{Bits, Domain};
use pebble_ir::{Type, TypeTag};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Shape;
use crate::world::Reach;
use crate::{Lane, Value, World};

/// It is greater than those of the nodes that it builds on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place<W> {
    pub object: W,
    pub address: W,
}

impl<W: Clone> Place<W> {
    pub fn of(pointer: &Lane<W>) -> Self {
        Self { object: pointer.based().object.clone(), address: pointer.bits.clone() }
    }

    pub fn plus<D: Domain<Word = W>>(&self, d: &D, offset: u64) -> Self {
        let offset = d.constant(Bits::new(d.width(&self.address), offset));
        Self { object: self.object.clone(), address: d.add(&self.address, &offset) }
    }
}

/// Where the contents of an object may be found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// For private objects and constants, by number.
    pub own: SmallVec<[(u32, NodeId); 1]>,
    pub shared: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blank {
    Undef,
    Zero,
    Poison,
}

/// A length has 64 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Written<W> {
    Value(Type, Value<W>),
    /// Without a byte, with `undef`.
    Fill {
        byte: Option<Value<W>>,
        bytes: W,
    },
    Copy {
        route: Route,
        from: Place<W>,
        bytes: W,
    },
}

impl<W: Clone> Written<W> {
    pub fn bytes<D: Domain<Word = W>>(&self, d: &D) -> W {
        match self {
            Self::Value(ty, _) => d.number(64, ty.bytes() as i64),
            Self::Fill { bytes, .. } | Self::Copy { bytes, .. } => bytes.clone(),
        }
    }
}

/// A bound on what something writes. The default is all of memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Footprint<W> {
    pub object: Option<W>,
    /// An address in that object, and a length.
    pub range: Option<(W, u64)>,
    pub tag: Option<Arc<TypeTag>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node<W> {
    Blank(Blank),
    /// Of this constant global.
    Initializer(u32),
    /// As the call with this number leaves it, or for zero, as it is at the entry.
    Unknown {
        previous: Option<NodeId>,
        number: W,
        reach: Reach,
        only: Option<Rc<[Footprint<W>]>>,
    },
    Write {
        previous: NodeId,
        place: Place<W>,
        what: Written<W>,
        tag: Option<Arc<TypeTag>>,
    },
    /// All of one object. A leak changes nothing: it says what a private object has held so far.
    Replace {
        previous: NodeId,
        object: u32,
        contents: NodeId,
        is_leak: bool,
    },
    Choose {
        condition: W,
        then: NodeId,
        other: NodeId,
    },
    // These make up the history of what has been freed.
    Free {
        previous: NodeId,
        object: W,
        is_freed: bool,
    },
    MayFree {
        previous: Option<NodeId>,
        number: W,
        is_certain: bool,
    },
}

impl<W> Node<W> {
    pub fn predecessors(&self) -> SmallVec<[NodeId; 2]> {
        match *self {
            Self::Blank(_) | Self::Initializer(_) => smallvec![],
            Self::Unknown { previous, .. } | Self::MayFree { previous, .. } => {
                previous.into_iter().collect()
            }
            Self::Write { previous, .. }
            | Self::Replace { previous, .. }
            | Self::Free { previous, .. } => smallvec![previous],
            Self::Choose { then, other, .. } => smallvec![then, other],
        }
    }
}

pub(super) type Read<W> = (NodeId, Place<W>, Shape);
type TaggedRead<W> = (Read<W>, Option<Arc<TypeTag>>);

pub struct History<W> {
    nodes: Vec<Rc<Node<W>>>,
    ids: FxHashMap<Rc<Node<W>>, NodeId>,
    pub(super) reads: FxHashMap<TaggedRead<W>, Value<W>>,
    pub(super) forgotten: FxHashMap<Read<W>, u32>,
    pub(super) freed: FxHashMap<(NodeId, W), W>,
    /// How many nodes the reads have looked at.
    pub steps: u64,
    /// Past this many, each read is given up at once.
    pub step_limit: u64,
}

impl<W> Default for History<W> {
    fn default() -> Self {
        let (nodes, ids, reads, forgotten, freed) = Default::default();
        Self { nodes, ids, reads, forgotten, freed, steps: 0, step_limit: u64::MAX }
    }
}

impl<W: Eq + std::hash::Hash> History<W> {
    pub fn get(&self, id: NodeId) -> Rc<Node<W>> {
        self.nodes[id.0 as usize].clone()
    }

    pub fn add(&mut self, node: Node<W>) -> NodeId {
        *self.ids.entry(Rc::new(node)).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            NodeId(self.nodes.len() as u32 - 1)
        })
    }

    /// Whether a read was given up.
    pub fn has_forgotten(&self) -> bool {
        !self.forgotten.is_empty()
    }
}

impl<D: Domain> World<'_, D> {
    pub fn choose_node(&mut self, condition: &D::Word, then: NodeId, other: NodeId) -> NodeId {
        match self.d.known(condition) {
            Some(known) if known.is_zero() => other,
            None if then != other => {
                self.history.add(Node::Choose { condition: condition.clone(), then, other })
            }
            _ => then,
        }
    }
}
