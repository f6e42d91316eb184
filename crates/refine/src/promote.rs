//! Keeps stack memory of the source in registers, as the target does. This is trusted: the result refines the
//! function, so that whatever refines the result does too.

use std::collections::BTreeMap;

use itertools::Itertools;
use pebble_bits::deeply;
use pebble_ir::draft::Draft;
use pebble_ir::{
    AddressStep, BlockId, Constant, Constraints, Content, Function, Instruction, Kind, Operand,
    Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// An `alloca`, and an offset in it.
type Slot = (usize, u64);

/// The objects that are only loaded and stored, at constant offsets and in pieces that do not overlap.
struct Objects {
    /// By the instruction that gives the pointer.
    places: FxHashMap<usize, Slot>,
    types: BTreeMap<Slot, Type>,
}

fn size_of(instruction: &Instruction) -> Option<u64> {
    let Kind::Allocate(allocation) = instruction.kind else { return None };
    let mut factors = instruction.operands.iter().map(|factor| factor.as_integer()?.to_u64());
    let bytes = factors.try_fold(allocation.bytes, |bytes, factor| bytes.checked_mul(factor?));
    bytes.filter(|_| !allocation.is_on_heap)
}

pub fn offset_of(steps: &[AddressStep], indices: &[Operand]) -> Option<u64> {
    steps.iter().zip(indices).try_fold(0u64, |offset, (step, index)| match *step {
        AddressStep::Field(field) => offset.checked_add(field),
        AddressStep::Scaled(scale) => {
            let index = u64::try_from(index.as_integer()?.to_i64()?).ok()?;
            offset.checked_add(index.checked_mul(scale)?)
        }
    })
}

impl Objects {
    fn of(function: &Function) -> Self {
        let (mut places, mut types) = (FxHashMap::<usize, Slot>::default(), BTreeMap::new());
        let (all, mut escaped) = (&function.instructions, FxHashSet::default());
        for (index, instruction) in all.iter().enumerate() {
            let place = match &instruction.kind {
                Kind::Address(steps, _) if instruction.ty.lanes().is_none() => {
                    let base =
                        instruction.operands[0].as_instruction().and_then(|base| places.get(&base));
                    let offset = offset_of(steps, &instruction.operands[1..]);
                    base.zip(offset)
                        .and_then(|((object, base), more)| Some((*object, base.checked_add(more)?)))
                }
                _ => size_of(instruction)
                    .filter(|_| function.blocks[0].instructions.contains(&index))
                    .map(|_| (index, 0)),
            };
            places.extend(place.map(|place| (index, place)));
        }
        let place = |operand: &Operand| places.get(&operand.as_instruction()?).copied();
        for (index, instruction) in all.iter().enumerate() {
            for (position, slot) in instruction
                .operands
                .iter()
                .enumerate()
                .filter_map(|(position, operand)| Some((position, place(operand)?)))
            {
                let is_plain = instruction.kind.access().is_some_and(|access| !access.is_volatile);
                let ty = match (&instruction.kind, position) {
                    (Kind::Address(..), 0) if places.contains_key(&index) => continue,
                    (Kind::LifetimeStart | Kind::LifetimeEnd, 0) if slot.1 == 0 => continue,
                    (Kind::Load(_), 0) if is_plain => Some(&instruction.ty),
                    (Kind::Store(_), 1) if is_plain => {
                        Some(function.type_of(&instruction.operands[0]))
                    }
                    _ => None,
                };
                let fits = |ty: &&Type| {
                    slot.1
                        .checked_add(ty.bytes())
                        .zip(size_of(&all[slot.0]))
                        .is_some_and(|(end, size)| end <= size)
                };
                if !ty
                    .filter(fits)
                    .is_some_and(|ty| types.entry(slot).or_insert_with(|| ty.clone()) == ty)
                {
                    escaped.insert(slot.0);
                }
            }
        }
        escaped.extend(
            function.blocks.iter().filter_map(|block| Some(place(block.exit.operand()?)?.0)),
        );
        for (((object, offset), ty), ((same, next), _)) in types.iter().tuple_windows() {
            escaped.extend((object == same && offset + ty.bytes() > *next).then_some(*object));
        }
        let mut objects = Self { places, types };
        objects.retain(|object| !escaped.contains(&object));
        objects
    }

    fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.places.retain(|_, (object, _)| is_kept(*object));
        self.types.retain(|(object, _), _| is_kept(*object));
    }
}

/// Builds SSA form as Braun and others do, with all predecessors known from the start.
struct Builder<'a> {
    draft: Draft,
    types: &'a BTreeMap<Slot, Type>,
    predecessors: Vec<Vec<BlockId>>,
    at_end: FxHashMap<(Slot, BlockId), Operand>,
    at_start: FxHashMap<(Slot, BlockId), Operand>,
    phis: Vec<(usize, BlockId)>,
    /// What stands for a load, or for a phi that is not needed.
    replaced: FxHashMap<usize, Operand>,
}

impl Builder<'_> {
    fn blank(&self, slot: Slot, content: Content) -> Operand {
        Operand::Constant(Constant { ty: self.types[&slot].clone(), content }.into())
    }

    fn leaving(&mut self, slot: Slot, block: BlockId) -> Operand {
        self.at_end
            .get(&(slot, block))
            .cloned()
            .unwrap_or_else(|| deeply(|| self.entering(slot, block)))
    }

    fn entering(&mut self, slot: Slot, block: BlockId) -> Operand {
        if let Some(known) = self.at_start.get(&(slot, block)) {
            return known.clone();
        }
        let value = match self.predecessors[block][..] {
            [] => self.blank(slot, Content::Undef),
            [only] => self.leaving(slot, only),
            _ => {
                let (from, ty) = (self.predecessors[block].clone(), self.types[&slot].clone());
                let phi =
                    self.draft.push(Instruction::new("", ty, Kind::Phi(from.clone()), Vec::new()));
                self.at_start.insert((slot, block), Operand::Instruction(phi));
                self.draft.instructions[phi].operands =
                    from.into_iter().map(|from| self.leaving(slot, from)).collect();
                self.phis.push((phi, block));
                Operand::Instruction(phi)
            }
        };
        self.at_start.insert((slot, block), value.clone());
        value
    }

    /// Shortens the way there for the next time.
    fn resolved(&mut self, operand: &Operand) -> Operand {
        let next = operand
            .as_instruction()
            .and_then(|index| Some((index, self.replaced.get(&index)?.clone())));
        let Some((index, next)) = next else { return operand.clone() };
        let last = deeply(|| self.resolved(&next));
        self.replaced.insert(index, last.clone());
        last
    }

    fn drop_needless_phis(&mut self) {
        loop {
            let mut phis = std::mem::take(&mut self.phis);
            let count = phis.len();
            phis.retain(|(phi, _)| {
                let inputs = self.draft.instructions[*phi].operands.clone();
                let inputs = inputs.iter().map(|input| self.resolved(input));
                let only =
                    inputs.filter(|input| input.as_instruction() != Some(*phi)).all_equal_value();
                only.map(|only| self.replaced.insert(*phi, only)).is_err()
            });
            self.phis = phis;
            if self.phis.len() == count {
                return;
            }
        }
    }
}

/// The source without the stack objects that can be done without and that the target lacks, if there are any.
pub fn promoted([source, target]: [&Function; 2]) -> Option<Function> {
    let count = |function: &Function| function.instructions.iter().filter_map(size_of).count();
    (count(source) > count(target)).then_some(())?;
    let (mut objects, staying) = (Objects::of(source), Objects::of(target));
    let names: FxHashSet<&str> = staying
        .places
        .values()
        .map(|(object, _)| target.instructions[*object].name.as_str())
        .collect();
    objects.retain(|object| !names.contains(source.instructions[object].name.as_str()));
    (!objects.places.is_empty()).then_some(())?;

    let predecessors = source.predecessors();
    let (at_end, at_start, phis, replaced) = Default::default();
    let (draft, types) = (Draft::of(source), &objects.types);
    let mut builder = Builder { draft, types, predecessors, at_end, at_start, phis, replaced };
    let slot_of = |operand: &Operand| objects.places.get(&operand.as_instruction()?).copied();
    let mut loads = Vec::new();
    for (id, block) in source.blocks.iter().enumerate() {
        let mut kept = Vec::new();
        for index in block.instructions.clone() {
            let instruction = &source.instructions[index];
            match (&instruction.kind, instruction.operands.last().and_then(slot_of)) {
                _ if objects.places.contains_key(&index) => {}
                (Kind::Store(_), Some(slot)) => {
                    builder.at_end.insert((slot, id), instruction.operands[0].clone());
                }
                (Kind::Load(_), Some(slot)) => {
                    loads.push((index, slot, id, builder.at_end.get(&(slot, id)).cloned()));
                    kept.extend(
                        (instruction.constraints != Constraints::default()).then_some(index),
                    );
                }
                (kind, Some((object, _))) => {
                    let content =
                        if *kind == Kind::LifetimeStart { Content::Undef } else { Content::Poison };
                    for slot in types.range((object, 0)..=(object, u64::MAX)).map(|(slot, _)| *slot)
                    {
                        builder.at_end.insert((slot, id), builder.blank(slot, content.clone()));
                    }
                }
                (_, None) => kept.push(index),
            }
        }
        builder.draft.blocks[id].instructions = kept;
    }
    for (index, slot, block, stored) in loads {
        let value = stored.unwrap_or_else(|| builder.entering(slot, block));
        let load = &mut builder.draft.instructions[index];
        match load.constraints == Constraints::default() {
            true => _ = builder.replaced.insert(index, value),
            false => (load.kind, load.operands) = (Kind::Same, vec![value]),
        }
    }
    builder.drop_needless_phis();
    for (phi, block) in std::mem::take(&mut builder.phis) {
        builder.draft.blocks[block].instructions.insert(0, phi);
    }
    let mut draft = std::mem::replace(
        &mut builder.draft,
        Draft { instructions: Vec::new(), blocks: Vec::new() },
    );
    let of_exits = draft.blocks.iter_mut().filter_map(|block| block.exit.operand_mut());
    for operand in draft.instructions.iter_mut().flat_map(|own| &mut own.operands).chain(of_exits) {
        *operand = builder.resolved(operand);
    }
    Some(draft.finish(source))
}
