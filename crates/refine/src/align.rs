//! Guesses which part of the source each part of the target has come from. A bad guess costs a proof, and cannot
//! make a wrong one, so long as no part has two twins.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::time::{Duration, Instant};

use itertools::Itertools;
use pebble_interp::machine::Twin;
use pebble_interp::world::{Side, Site};
use pebble_ir::{Exit, Function, Instruction, Kind, Op};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use similar::{Algorithm, DiffOp};

/// After this the comparison of two long, unlike functions settles for less.
const DIFF_TIME: Duration = Duration::from_millis(500);

pub struct Alignment {
    /// By the index of a site of the target, that of one of the source.
    sites: FxHashMap<usize, usize>,
    /// The allocations that both have, by each function's index.
    pub twins: [FxHashMap<usize, Twin>; 2],
    /// One to one, by the target's index.
    freezes: FxHashMap<usize, usize>,
    /// The source's among them.
    tied: FxHashSet<usize>,
    /// Whether the blocks are connected otherwise.
    pub has_other_flow: bool,
}

/// A site, and what is alike in sites that correspond.
#[derive(Clone, Copy)]
struct Token {
    index: usize,
    /// For each pass of the comparison, from the sites that are left alone most often to mere kinship.
    looks: [Option<u64>; 3],
}

fn hash(what: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    what.hash(&mut hasher);
    hasher.finish()
}

/// A name that is no mere number, without what passes append to a copy.
pub fn stem(name: &str) -> Option<&str> {
    let stem = name.find(".us").or_else(|| name.find(".split")).map_or(name, |end| &name[..end]);
    stem.get(1..).filter(|rest| !rest.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Operations that peepholes turn into each other.
fn kinship(instruction: &Instruction) -> Option<u64> {
    let family = match instruction.op()?.0 {
        Op::SDiv | Op::UDiv | Op::AShr => Op::LShr,
        Op::SRem | Op::URem => Op::And,
        Op::Mul => Op::Shl,
        Op::Sub => Op::Add,
        Op::SExt => Op::ZExt,
        op if op.is_comparison() => Op::Eq,
        op => op,
    };
    Some(hash((family, &instruction.ty)))
}

/// What twins have in common, and whether it is one that passes mostly leave alone.
pub fn look(function: &Function, instruction: &Instruction) -> (u64, bool) {
    let types = hash((
        &instruction.ty,
        instruction.operands.first().map(|operand| function.type_of(operand)),
    ));
    let detail = match &instruction.kind {
        Kind::Op(op, _) => hash((
            op,
            instruction.operands.iter().map(|operand| operand.as_integer()).collect_vec(),
        )),
        Kind::Call(call) => hash((
            &call.signature,
            instruction.operands.last().and_then(|callee| callee.as_global()),
        )),
        Kind::Float(float) => hash(float.op),
        Kind::Allocate(allocation) => hash((allocation.bytes, allocation.is_on_heap)),
        Kind::Address(steps, _) => hash(steps),
        _ => 0,
    };
    let is_anchor = instruction.kind.access().is_some()
        || matches!(instruction.kind, Kind::Call(_) | Kind::Allocate(_) | Kind::Free);
    (hash((discriminant(&instruction.kind), types, detail)), is_anchor)
}

/// In the order of the text, which passes keep better than that of execution.
fn tokens(function: &Function) -> Vec<Token> {
    let anchor = |look: u64| [Some(look), Some(look), None];
    let (count, mut tokens) = (function.instructions.len(), Vec::new());
    for (id, block) in function.blocks.iter().enumerate().sorted_by_key(|(_, block)| block.position)
    {
        tokens
            .push(Token { index: function.entry_site(id), looks: anchor(hash(stem(&block.name))) });
        tokens.extend(block.instructions.clone().map(|index| {
            let (look, is_anchor) = look(function, &function.instructions[index]);
            Token {
                index,
                looks: [
                    is_anchor.then_some(look),
                    Some(look),
                    kinship(&function.instructions[index]),
                ],
            }
        }));
        let look = hash((
            discriminant(&block.exit),
            matches!(&block.exit, Exit::Switch { cases, .. } if cases.len() > 1),
        ));
        tokens.push(Token { index: count + id, looks: anchor(look) });
    }
    tokens
}

/// The positions that a shortest edit keeps.
fn common(old: &[u64], new: &[u64], deadline: Instant) -> Vec<(usize, usize)> {
    if old == new {
        return (0..old.len()).map(|index| (index, index)).collect();
    }
    let kept = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
        .into_iter()
        .filter_map(|edit| match edit {
            DiffOp::Equal { old_index, new_index, len } => {
                Some((0..len).map(move |step| (old_index + step, new_index + step)))
            }
            _ => None,
        });
    kept.flatten().collect()
}

/// Pairs what is alike in this pass, and leaves each gap to the next.
fn align(
    [old, new]: [&[Token]; 2],
    pass: usize,
    deadline: Instant,
    sites: &mut FxHashMap<usize, usize>,
) {
    if old.first().zip(new.first()).is_none_or(|(first, _)| pass == first.looks.len()) {
        return;
    }
    let [(old_at, old_looks), (new_at, new_looks)]: [(Vec<usize>, Vec<u64>); 2] =
        [old, new].map(|tokens| {
            tokens
                .iter()
                .enumerate()
                .filter_map(|(at, token)| Some((at, token.looks[pass]?)))
                .unzip()
        });
    let mut start = (0, 0);
    for end in common(&old_looks, &new_looks, deadline)
        .into_iter()
        .map(|(i, j)| (old_at[i], new_at[j]))
        .chain([(old.len(), new.len())])
    {
        align([&old[start.0..end.0], &new[start.1..end.1]], pass + 1, deadline, sites);
        sites.extend(new.get(end.1).map(|token| (token.index, old[end.0].index)));
        start = (end.0 + 1, end.1 + 1);
    }
}

/// Phis look alike, but those that stand in the same place in twins are twins.
fn follow_phis([source, target]: [&Function; 2], sites: &mut FxHashMap<usize, usize>) {
    let (old, new) = (&source.instructions, &target.instructions);
    let is_sure = |index: &usize| {
        let twin = sites.get(index).and_then(|twin| old.get(*twin));
        let is_named =
            twin.is_some_and(|twin| twin.name == new[*index].name && stem(&twin.name).is_some());
        is_named || !new[*index].is_phi()
    };
    let sure =
        (0..new.len() + target.blocks.len()).filter(|index| *index >= new.len() || is_sure(index));
    let mut pending: VecDeque<usize> = sure.filter(|index| sites.contains_key(index)).collect();
    let mut is_settled: FxHashSet<usize> = pending.iter().copied().collect();
    while let Some(index) = pending.pop_front() {
        // Of a phi, by the block that each comes from.
        let inputs = |function: &'_ Function, index: usize| -> Vec<(usize, usize)> {
            let count = function.instructions.len();
            let operands = match function.instructions.get(index) {
                Some(Instruction { kind: Kind::Phi(from), operands, .. }) => {
                    let places = from.iter().map(|from| function.blocks[*from].position);
                    places.zip(operands).collect_vec()
                }
                Some(own) => own.operands.iter().enumerate().collect(),
                None => function
                    .blocks
                    .get(index - count)
                    .and_then(|block| block.exit.operand())
                    .into_iter()
                    .enumerate()
                    .collect(),
            };
            let made = operands
                .into_iter()
                .filter_map(|(place, operand)| Some((place, operand.as_instruction()?)));
            made.filter(|(_, maker)| function.instructions[*maker].is_phi()).collect()
        };
        let twins: FxHashMap<usize, usize> = inputs(source, sites[&index]).into_iter().collect();
        for (place, phi) in inputs(target, index) {
            let fits = |twin: &&usize| {
                let [before, after] = [(source, **twin), (target, phi)]
                    .map(|(function, index)| &function.blocks[function.block_of(index)].name);
                old[**twin].ty == new[phi].ty && (before == after || stem(before).is_none())
            };
            if let Some(twin) = twins.get(&place).filter(fits).filter(|_| is_settled.insert(phi)) {
                sites.insert(phi, *twin);
                pending.push_back(phi);
            }
        }
    }
}

impl Alignment {
    pub fn new(pair: [&Function; 2]) -> Self {
        let (deadline, [old, new]) = (Instant::now() + DIFF_TIME, pair.map(tokens));
        let mut sites = FxHashMap::default();
        align([&old, &new], 0, deadline, &mut sites);
        // What has moved or been copied still has its name.
        let key = |function: &'_ Function, index: usize| {
            Some((
                stem(&function.instructions[index].name)?.to_owned(),
                kinship(&function.instructions[index])
                    .unwrap_or_else(|| look(function, &function.instructions[index]).0),
            ))
        };
        let by_name: FxHashMap<_, _> = (0..pair[0].instructions.len())
            .rev()
            .filter_map(|index| Some((key(pair[0], index)?, index)))
            .collect();
        for index in 0..pair[1].instructions.len() {
            let is_sure = sites.get(&index).is_some_and(|twin| {
                pair[0]
                    .instructions
                    .get(*twin)
                    .is_some_and(|twin| twin.name == pair[1].instructions[index].name)
            });
            sites.extend(
                key(pair[1], index)
                    .filter(|_| !is_sure)
                    .and_then(|key| Some((index, *by_name.get(&key)?))),
            );
        }

        follow_phis(pair, &mut sites);

        let flow = |function: &Function| {
            function
                .blocks
                .iter()
                .map(|block| {
                    (
                        block.position,
                        block
                            .exit
                            .successors()
                            .into_iter()
                            .map(|next| function.blocks[next].position)
                            .sorted()
                            .collect_vec(),
                    )
                })
                .sorted()
                .collect_vec()
        };
        let mut alignment = Self {
            sites,
            twins: Default::default(),
            freezes: FxHashMap::default(),
            tied: FxHashSet::default(),
            has_other_flow: flow(pair[0]) != flow(pair[1]),
        };
        alignment.freezes = alignment.one_to_one(pair, |old, new| {
            old.chooses() && new.chooses() && old.float().is_some() == new.float().is_some()
        });
        alignment.tied = alignment.freezes.values().copied().collect();
        let allocation = |instruction: &Instruction| {
            if let Kind::Allocate(allocation) = instruction.kind { Some(allocation) } else { None }
        };
        let are_alike = |old: &Instruction, new: &Instruction| {
            allocation(old).zip(allocation(new)).is_some_and(|(old, new)| {
                old.is_on_heap == new.is_on_heap && old.align <= new.align
            })
        };
        for (new, old) in alignment.one_to_one(pair, are_alike) {
            // The source may be as aligned as the target, but not the other way round.
            let twin = Twin {
                source: old,
                align: allocation(&pair[1].instructions[new])
                    .map_or(1, |allocation| allocation.align),
            };
            alignment.twins[0].insert(old, twin);
            alignment.twins[1].insert(new, twin);
        }
        alignment
    }

    pub fn source_of(&self, index: usize) -> Option<usize> {
        self.sites.get(&index).copied()
    }

    /// Whether it is an operation of the source that has no twin to choose as, and does what is most natural.
    pub fn chooses_nothing(&self, function: &Function, site: Site) -> bool {
        site.side == Side::Source
            && function.instructions[site.index].float().is_some()
            && !self.tied.contains(&site.index)
    }

    /// For a `freeze`: the site of the source's twin, or without one its own.
    pub fn shared_site(&self, site: Site) -> Site {
        let twin = self.freezes.get(&site.index).filter(|_| site.side == Side::Target);
        twin.map_or(site, |index| Site { side: Side::Source, index: *index, ..site })
    }

    /// Those that are aligned, and then the others in order.
    fn one_to_one(
        &self,
        pair: [&Function; 2],
        fits: impl Fn(&Instruction, &Instruction) -> bool,
    ) -> FxHashMap<usize, usize> {
        let [old, new] = pair.map(|function| {
            function
                .instructions
                .iter()
                .positions(|instruction| fits(instruction, instruction))
                .collect_vec()
        });
        let (mut taken, mut found) = (FxHashSet::default(), FxHashMap::default());
        let mut claim = |index: usize, twin: usize| {
            pair[0]
                .instructions
                .get(twin)
                .is_some_and(|twin| fits(twin, &pair[1].instructions[index]))
                && taken.insert(twin)
        };
        found.extend(new.iter().filter_map(|index| {
            Some((*index, self.source_of(*index).filter(|twin| claim(*index, *twin))?))
        }));
        for index in new {
            if !found.contains_key(&index) {
                found.extend(
                    old.iter().find(|twin| claim(index, **twin)).map(|twin| (index, *twin)),
                );
            }
        }
        found
    }
}
