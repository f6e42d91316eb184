//! Guesses how the loops of the two functions correspond, and learns from the guesses that fail. Nothing here
//! is trusted but that a loop of the target may demand progress only if that of the source does.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_interp::world::Side;
use pebble_ir::nest::{Item, Loop, loops};
use pebble_ir::{BlockId, Function, Guess, Instruction, Kind, Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::align::stem;
use crate::pair::Pair;

/// The numbers of events have room for this many.
const MAX_LOOPS: usize = 4000;

/// What a phi of the target is taken to refine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// This instruction of the source, perhaps at another width.
    Source(usize, Option<Op>),
    /// The opposite of this bit of the source.
    Opposite(usize),
    /// What it is when the loop is entered.
    Constant,
}

/// How much is guessed about the source's loops. Each guess has to be proved, so the first run has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Daring {
    None,
    /// What the analyses say of the phis.
    Bounds,
    /// Also that phis are equal, constant or well defined; and each loop is looked into ahead of its time.
    All,
}

/// What a loop does to the function's own objects.
#[derive(Clone, Default)]
pub struct Changes {
    pub written: BTreeSet<u32>,
    pub leaked: BTreeSet<u32>,
    /// Whose life may begin or end.
    pub revived: BTreeSet<u32>,
}

pub struct Plan<'a> {
    /// The source's, by number.
    loops: Vec<&'a Loop>,
    /// By side and header: the number of the source's loop.
    numbers: FxHashMap<(Side, BlockId), usize>,
    /// By number: how many of its items the source is ahead, since the target's loop has been rotated.
    pub leads: FxHashMap<usize, usize>,
    /// By number: the types of the target's phis that have no namesake among the source's.
    pub new_phis: FxHashMap<usize, Vec<Type>>,
    /// By the target's instruction.
    pub users: Vec<Vec<usize>>,
    pub changes: FxHashMap<(Side, BlockId), Changes>,
    /// By the target's phi.
    pub refuted: FxHashSet<(usize, Relation)>,
    /// By the source's phi.
    pub false_guesses: FxHashSet<(usize, Guess)>,
    /// The source's phis that may be equal have the same class. Without one, a phi may be constant.
    pub classes: FxHashMap<usize, usize>,
    pub daring: Daring,
    /// Whether the analyses say anything of the phis.
    pub has_bounds: bool,
    pub allocates_in_loops: bool,
    /// Whether the loops of the target have fewer loads and calls.
    pub may_have_hoisted: bool,
    pub has_learned: bool,
}

/// How strongly the function promises that the loop ends: by itself, and with those of `all` around it. LLVM heeds
/// a mark on only some latches once it has merged them, so that is between no mark and a whole one.
fn progress(function: &Function, body: &Loop, all: &[&Loop]) -> [u8; 2] {
    let mark = |body: &Loop| {
        let blocks = body.blocks.iter().map(|block| &function.blocks[*block]);
        let latches = blocks.filter(|block| block.exit.successors().contains(&body.header));
        let marks = latches.map(|latch| latch.must_progress).collect_vec();
        u8::from(marks.contains(&true)) + u8::from(!marks.contains(&false))
    };
    let around = all.iter().filter(|outer| outer.contains(body.header)).map(|outer| mark(outer));
    let least = if function.promises.will_return {
        3
    } else {
        2 * u8::from(function.promises.must_progress)
    };
    let own = mark(body).max(least);
    [own, around.fold(own, u8::max)]
}

/// The position of the item at which a rotated copy of the loop would start.
fn rotated_start(function: &Function, body: &Loop) -> Option<usize> {
    let successors = function.blocks[body.header].exit.successors();
    let inside = successors
        .iter()
        .filter(|next| body.contains(**next))
        .exactly_one()
        .ok()
        .filter(|_| successors.len() > 1)?;
    matches!(body.items.get(1), Some(Item::Block(next)) if next == inside).then_some(1)
}

fn exits_at(function: &Function, body: &Loop, block: BlockId) -> bool {
    function.blocks[block].exit.successors().iter().any(|next| !body.contains(*next))
}

impl<'a> Plan<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let [source, target] = pair.functions();
        let [old, new] = [0, 1].map(|side| {
            let position = |body: &&Loop| pair.functions()[side].blocks[body.header].position;
            loops(&pair.nests[side])
                .into_iter()
                .sorted_by_key(position)
                .take(MAX_LOOPS)
                .collect_vec()
        });
        let (numbers, leads, new_phis, changes, refuted, false_guesses, classes) =
            Default::default();
        let has_bounds =
            source.instructions.iter().any(|instruction| !instruction.guesses.0.is_empty());
        let allocates_in_loops =
            pair.functions().into_iter().zip(&pair.nests).any(|(function, nest)| {
                let blocks = nest.iter().flat_map(|item| {
                    if let Item::Loop(body) = item { &body.blocks[..] } else { &[] }
                });
                blocks
                    .flat_map(|block| {
                        &function.instructions[function.blocks[*block].instructions.clone()]
                    })
                    .any(|instruction| matches!(instruction.kind, Kind::Allocate(_)))
            });
        let risks = |function: &Function, bodies: &[&Loop]| {
            let blocks = bodies.iter().flat_map(|body| &body.blocks);
            let inside = blocks.flat_map(|block| {
                &function.instructions[function.blocks[*block].instructions.clone()]
            });
            inside
                .filter(|instruction| matches!(instruction.kind, Kind::Load(_) | Kind::Call(_)))
                .count()
        };
        let mut plan = Self {
            may_have_hoisted: risks(target, &new) < risks(source, &old),
            users: if new.is_empty() { Vec::new() } else { target.users() },
            loops: old,
            numbers,
            leads,
            new_phis,
            changes,
            refuted,
            false_guesses,
            classes,
            daring: Daring::None,
            has_bounds,
            allocates_in_loops,
            has_learned: false,
        };
        let by_name: FxHashMap<_, _> = source
            .blocks
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(id, block)| Some((stem(&block.name)?, id)))
            .collect();
        let exact: FxHashMap<_, _> = source
            .blocks
            .iter()
            .enumerate()
            .filter(|(_, block)| stem(&block.name).is_some())
            .map(|(id, block)| (block.name.as_str(), id))
            .collect();
        for (order, body) in new.iter().enumerate().filter(|(_, body)| !body.has_side_entry) {
            let name = target.blocks[body.header].name.as_str();
            let aligned = || {
                pair.alignment()
                    .source_of(target.entry_site(body.header))?
                    .checked_sub(source.entry_site(0))
            };
            let named = exact.get(name).or_else(|| by_name.get(stem(name)?)).copied();
            let around = |block: BlockId| {
                plan.loops
                    .iter()
                    .positions(|old| old.contains(block))
                    .min_by_key(|number| plan.loops[*number].blocks.len())
            };
            let in_order = (plan.loops.len() == new.len())
                .then_some(order)
                .or((plan.loops.len() == 1).then_some(0));
            let Some(number) = named.and_then(around).or(in_order).or_else(|| around(aligned()?))
            else {
                continue;
            };
            let old = plan.loops[number];
            if old.has_side_entry
                || progress(target, body, &new)
                    .into_iter()
                    .zip(progress(source, old, &plan.loops))
                    .any(|(new, old)| new > old)
            {
                continue;
            }
            let is_latch = |function: &Function, body: &Loop, block: BlockId| {
                function.blocks[block].exit.successors().contains(&body.header)
            };
            let ends_in_test = |function: &Function, body: &Loop| {
                body.blocks.iter().any(|block| {
                    is_latch(function, body, *block) && exits_at(function, body, *block)
                })
            };
            let by_shape = || {
                rotated_start(source, old).filter(|_| {
                    !ends_in_test(source, old)
                        && ends_in_test(target, body)
                        && pair.alignment().has_other_flow
                })
            };
            let start = old
                .items
                .iter()
                .position(|item| matches!(item, Item::Block(block) if Some(*block) == named));
            let lead = start.or_else(by_shape).filter(|lead| {
                old.items[..*lead].iter().all(|item| matches!(item, Item::Block(_)))
            });
            let phis = |function: &'a Function, body: &Loop| {
                function.instructions[function.phis(body.header)].iter().collect_vec()
            };
            let (before, after) = (phis(source, old), phis(target, body));
            let is_new = |phi: &&&Instruction| {
                let has_namesake =
                    before.iter().any(|old| (&old.name, &old.ty) == (&phi.name, &phi.ty));
                let count =
                    |phis: &[&Instruction]| phis.iter().filter(|own| own.ty == phi.ty).count();
                !has_namesake
                    && (count(&after) > count(&before)
                        || before.iter().all(|old| stem(&old.name).is_some()))
            };
            let types = after.iter().filter(is_new).map(|phi| phi.ty.clone()).collect_vec();
            plan.new_phis.entry(number).or_default().extend(types);
            plan.leads.entry(number).or_insert(lead.unwrap_or(0));
            plan.numbers.extend([
                ((Side::Source, old.header), number),
                ((Side::Target, body.header), number),
            ]);
        }
        plan
    }

    pub fn number_of(&self, side: Side, body: &Loop) -> Option<usize> {
        self.numbers.get(&(side, body.header)).copied()
    }

    pub fn header_of(&self, number: usize) -> BlockId {
        self.loops[number].header
    }

    pub fn has_cuts(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// What has failed may hold with more invariants.
    pub fn dare(&mut self, daring: Daring) {
        self.daring = daring;
        self.refuted.clear();
        self.false_guesses.clear();
    }
}
