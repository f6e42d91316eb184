//! Guesses which part of the source each part of the target has come from. Nothing here is trusted: a bad
//! guess costs a proof, and cannot make a wrong one.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::time::{Duration, Instant};

use itertools::Itertools;
use pebble_interp::machine::Twin;
use pebble_interp::world::{Side, Site};
use pebble_ir::{Exit, Function, Instruction, Kind};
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
    /// Whether the blocks are connected otherwise.
    pub has_other_flow: bool,
}

/// A site, and what is alike in sites that correspond.
#[derive(Clone, Copy)]
struct Token {
    index: usize,
    look: u64,
    /// Passes leave such sites alone more often than others.
    is_anchor: bool,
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

fn look(function: &Function, instruction: &Instruction) -> (u64, bool) {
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
    let (count, mut tokens) = (function.instructions.len(), Vec::new());
    for (id, block) in function.blocks.iter().enumerate().sorted_by_key(|(_, block)| block.position)
    {
        tokens.push(Token {
            index: count + function.blocks.len() + id,
            look: hash(stem(&block.name)),
            is_anchor: true,
        });
        tokens.extend(block.instructions.clone().map(|index| {
            let (look, is_anchor) = look(function, &function.instructions[index]);
            Token { index, look, is_anchor }
        }));
        let look = hash((
            discriminant(&block.exit),
            matches!(&block.exit, Exit::Switch { cases, .. } if cases.len() > 1),
        ));
        tokens.push(Token { index: count + id, look, is_anchor: true });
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

impl Alignment {
    pub fn new(pair: [&Function; 2]) -> Self {
        let (deadline, [old, new]) = (Instant::now() + DIFF_TIME, pair.map(tokens));
        let anchors = [&old, &new]
            .map(|tokens| tokens.iter().positions(|token| token.is_anchor).collect_vec());
        let looks = |tokens: &[Token], positions: &mut dyn Iterator<Item = usize>| {
            positions.map(|at| tokens[at].look).collect_vec()
        };
        let kept = common(
            &looks(&old, &mut anchors[0].iter().copied()),
            &looks(&new, &mut anchors[1].iter().copied()),
            deadline,
        );
        let (mut sites, mut start) = (FxHashMap::default(), (0, 0));
        for end in kept
            .into_iter()
            .map(|(i, j)| (anchors[0][i], anchors[1][j]))
            .chain([(old.len(), new.len())])
        {
            let between = common(
                &looks(&old, &mut (start.0..end.0)),
                &looks(&new, &mut (start.1..end.1)),
                deadline,
            );
            let pairs = between.into_iter().map(|(i, j)| (start.0 + i, start.1 + j)).chain([end]);
            sites.extend(pairs.filter_map(|(i, j)| Some((new.get(j)?.index, old[i].index))));
            start = (end.0 + 1, end.1 + 1);
        }
        // What has moved or been copied still has its name.
        let key = |function: &'_ Function, index: usize| {
            Some((
                stem(&function.instructions[index].name)?.to_owned(),
                look(function, &function.instructions[index]).0,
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
            has_other_flow: flow(pair[0]) != flow(pair[1]),
        };
        alignment.freezes = alignment.one_to_one(pair, |old, new| old.chooses() && new.chooses());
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
