//! Which accesses of the source cannot overlap, unless it has undefined behavior.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::{AddressStep, Content, Function, Instruction, Kind, Operand, TypeTag};

use super::Stop;
use super::access::Place;
use super::placement::{Object, Placement};
use crate::Subject;
use crate::abi::STACK_ALIGNMENT;

/// What a pointer is based on.
#[derive(Clone, PartialEq, Default)]
pub enum Origin {
    /// By its instruction. Those that share memory count as the first of them.
    Alloca(usize),
    Heap(usize),
    Global {
        name: Arc<str>,
        is_constant: bool,
    },
    Parameter {
        index: usize,
        is_exclusive: bool,
    },
    /// Anything but an `alloca`.
    Outside,
    #[default]
    Unknown,
}

/// What an access says of its place.
#[derive(Clone, Default)]
pub struct Claims {
    pub origin: Origin,
    pub tag: Option<Arc<TypeTag>>,
    /// For the two sides of a `memcpy`, its number on the path, and which side it is.
    pub copy: Option<(usize, bool)>,
    pub is_volatile: bool,
    /// Its address was computed from the start of these bytes, and lies beyond them.
    pub skipped: Option<Place>,
}

impl Claims {
    /// Of two accesses, one of which writes.
    pub fn exclude(&self, other: &Self) -> bool {
        use Origin::*;
        let by_origin = match (&self.origin, &other.origin) {
            (Global { is_constant: true, .. }, _) | (_, Global { is_constant: true, .. }) => true,
            (Outside, Alloca(_)) | (Alloca(_), Outside) => true,
            (Unknown | Outside, _) | (_, Unknown | Outside) => false,
            (a, b) if a == b => false,
            (Alloca(_) | Heap(_) | Parameter { is_exclusive: true, .. }, _)
            | (_, Alloca(_) | Heap(_) | Parameter { is_exclusive: true, .. }) => true,
            (a, b) => matches!((a, b), (Global { .. }, Global { .. })),
        };
        by_origin
            || self.tag.as_ref().zip(other.tag.as_ref()).is_some_and(|(a, b)| a.excludes(b))
            || self.copy.is_some_and(|(number, side)| other.copy == Some((number, !side)))
    }
}

pub struct Aliasing {
    /// The `alloca`s that share memory with another.
    pub shared: BTreeSet<usize>,
    is_after_escape: Vec<bool>,
}

impl Aliasing {
    /// Fails unless the `alloca`s could lie where they are placed.
    pub fn new(
        Subject { function, .. }: &Subject<'_>,
        placement: &Placement<'_>,
    ) -> Result<Self, Stop> {
        if placement
            .objects
            .iter()
            .any(|own| own.align > STACK_ALIGNMENT && matches!(own.object, Object::Alloca(_)))
        {
            return Err(super::no_model("an `alloca` that is more aligned than the stack"));
        }
        let (allocas, mut shared) = (placement.allocas().collect_vec(), BTreeSet::new());
        for ((first, one), (second, other)) in allocas.iter().tuple_combinations() {
            if one.start < other.end && other.start < one.end {
                if live_together(function, *first, *second) {
                    let [first, second] =
                        [first, second].map(|own| &function.instructions[*own].name);
                    return Err(format!(
                        "{first} and {second} seem to share memory while both are alive"
                    )
                    .into());
                }
                shared.extend([*first, *second]);
            }
        }
        Ok(Self { shared, is_after_escape: after_escape(function) })
    }

    pub fn origin<'f>(&self, function: &'f Function, mut pointer: &'f Operand) -> Origin {
        loop {
            let instruction = match (pointer, pointer.content()) {
                (Operand::Instruction(index), _) => &function.instructions[*index],
                (_, Some(Content::Expression(inner))) => inner,
                (Operand::Parameter(index), _) => {
                    return Origin::Parameter {
                        index: *index,
                        is_exclusive: function.parameters[*index].constraints.noalias,
                    };
                }
                (_, Some(Content::Global(name))) => {
                    let own = function
                        .module
                        .0
                        .globals
                        .get(name)
                        .filter(|own| own.has_own_address || own.is_constant);
                    return own.map_or(Origin::Outside, |own| Origin::Global {
                        name: name.clone(),
                        is_constant: own.is_constant,
                    });
                }
                _ => return Origin::Outside,
            };
            match (&instruction.kind, pointer.as_instruction()) {
                (Kind::Address(..), _) => pointer = &instruction.operands[0],
                (Kind::Allocate(own), Some(index)) if own.is_on_heap => return Origin::Heap(index),
                (Kind::Allocate(_), Some(index)) => {
                    return Origin::Alloca(
                        self.shared
                            .first()
                            .copied()
                            .filter(|_| self.shared.contains(&index))
                            .unwrap_or(index),
                    );
                }
                (_, Some(index)) if self.is_after_escape[index] => return Origin::Unknown,
                _ => return Origin::Outside,
            }
        }
    }
}

/// By instruction: whether the address of an `alloca` may have been used for more than an access by then.
fn after_escape(function: &Function) -> Vec<bool> {
    let (mut is_own, mut pending) = (vec![false; function.instructions.len()], Vec::new());
    for (index, own) in function.instructions.iter().enumerate() {
        let mut uses = own
            .operands
            .iter()
            .positions(|own| own.as_instruction().is_some_and(|own| is_own[own]));
        match &own.kind {
            Kind::Allocate(own) => is_own[index] = !own.is_on_heap,
            Kind::Address(..) if own.ty.lanes().is_none() => is_own[index] = uses.next().is_some(),
            Kind::Load(_) | Kind::LifetimeStart | Kind::LifetimeEnd | Kind::Phi(_) => {}
            Kind::Store(_) if uses.clone().all(|place| place == 1) => {}
            _ => pending.extend(uses.next().map(|_| index)),
        }
    }
    // A phi may have an operand from further on.
    let takes_one = |own: &Instruction| {
        own.is_phi()
            && own.operands.iter().any(|own| own.as_instruction().is_some_and(|own| is_own[own]))
    };
    pending.extend(function.instructions.iter().positions(takes_one));
    let mut pending =
        pending.into_iter().map(|index| (function.block_of(index), index)).collect_vec();
    let (mut reached, mut entered) = (vec![false; is_own.len()], BTreeSet::new());
    while let Some((block, from)) = pending.pop() {
        reached[from..function.blocks[block].instructions.end].fill(true);
        let new = function.blocks[block]
            .exit
            .successors()
            .into_iter()
            .filter(|next| entered.insert(*next));
        pending.extend(new.map(|next| (next, function.blocks[next].instructions.start)));
    }
    reached
}

/// The pointer from which steps that cannot wrap lead to `pointer`, and how far they go at least.
pub fn least_offset<'f>(function: &'f Function, mut pointer: &'f Operand) -> (&'f Operand, u32) {
    let mut least = 0_u64;
    while let Some(own) = pointer.as_instruction().map(|index| &function.instructions[index])
        && let Kind::Address(steps, wrap) = &own.kind
        && wrap.nuw
    {
        for (step, index) in steps.iter().zip(&own.operands[1..]) {
            least = least.saturating_add(match step {
                AddressStep::Field(offset) => *offset,
                AddressStep::Scaled(scale) => index
                    .as_integer()
                    .and_then(|own| own.to_u64())
                    .unwrap_or(0)
                    .saturating_mul(*scale),
            });
        }
        pointer = &own.operands[0];
    }
    (pointer, least.try_into().unwrap_or(0))
}

/// Whether two `alloca`s may be alive at one time.
pub fn live_together(function: &Function, first: usize, second: usize) -> bool {
    starts_during(function, first, second) || starts_during(function, second, first)
}

/// Whether the life of the `alloca` at `later` may begin while that at `earlier` is alive.
fn starts_during(function: &Function, later: usize, earlier: usize) -> bool {
    let marks = |index: usize, kind: Kind, object: usize| {
        let own = &function.instructions[index];
        own.kind == kind && own.operands[0].as_instruction() == Some(object)
    };
    let is_marked = |object: usize| matches!(function.instructions[object].kind, Kind::Allocate(own) if own.starts_dead);
    let starts = (0..function.instructions.len())
        .filter(|index| marks(*index, Kind::LifetimeStart, earlier));
    let (mut pending, mut entered) =
        (starts.map(|index| (function.block_of(index), index)).collect_vec(), BTreeSet::new());
    while let Some((block, from)) = pending.pop() {
        let block = &function.blocks[block];
        match (from..block.instructions.end).find(|index| {
            marks(*index, Kind::LifetimeEnd, earlier) || marks(*index, Kind::LifetimeStart, later)
        }) {
            Some(index) if marks(index, Kind::LifetimeStart, later) => return true,
            Some(_) => {}
            None => {
                let new = block.exit.successors().into_iter().filter(|next| entered.insert(*next));
                pending.extend(new.map(|next| (next, function.blocks[next].instructions.start)));
            }
        }
    }
    !is_marked(later) || !is_marked(earlier)
}
