//! Which accesses of the source cannot overlap, unless it has undefined behavior.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::{AddressStep, Content, Function, Kind, Operand, TypeTag};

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
            (Unknown, _) | (_, Unknown) => false,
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
    /// By block: whether a pointer of unknown origin may be to an `alloca` there.
    pub may_have_used_alloca: Vec<bool>,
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
        Ok(Self { shared, may_have_used_alloca: after_use_of_alloca(function) })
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
                    return own.map_or(Origin::Unknown, |own| Origin::Global {
                        name: name.clone(),
                        is_constant: own.is_constant,
                    });
                }
                _ => return Origin::Unknown,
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
                _ => return Origin::Unknown,
            }
        }
    }
}

fn after_use_of_alloca(function: &Function) -> Vec<bool> {
    let is_alloca = |own: &Operand| {
        own.as_instruction().is_some_and(
            |own| matches!(function.instructions[own].kind, Kind::Allocate(own) if !own.is_on_heap),
        )
    };
    let uses = function.instructions.iter().positions(|own| {
        !matches!(own.kind, Kind::LifetimeStart | Kind::LifetimeEnd)
            && own.operands.iter().any(is_alloca)
    });
    let (mut pending, mut reached) =
        (uses.map(|own| function.block_of(own)).collect_vec(), vec![false; function.blocks.len()]);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reached[block], true) {
            pending.extend(function.blocks[block].exit.successors());
        }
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
