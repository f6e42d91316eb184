//! The worklist that takes a function to a fixed point. Both engines run on it.
//!
//! A sweep visits the reachable instructions, definitions before uses. Patterns look only at
//! operands, so whatever a rewrite enables is either new or still ahead of the sweep. The exception
//! is a rule that lacked a fact, such as one use: those instructions are tried again afterwards,
//! and only then do rewrites have to queue their users.

use std::collections::{BTreeMap, VecDeque};

use pebble_llvm::sys::LLVMOpcode;
use pebble_llvm::{Function, Value};
use rustc_hash::FxHashSet;

use crate::host::{Editor, report};

/// No terminating table needs nearly as many rewrites to finish with one instruction.
const MAX_REWRITES_IN_A_ROW: usize = 256;
/// The rules of this many last rewrites are named when a loop is cut.
const LOOP_WINDOW: usize = 32;

pub enum Outcome<'m, 'r> {
    /// `value` replaces the instruction, or is the instruction, changed in place.
    Rewritten {
        rule: &'r str,
        value: Value<'m>,
    },
    /// A rule lacked a fact that a change elsewhere may supply.
    Blocked,
    Unchanged,
}

/// A way to match rules. Rule names live for `'r`.
pub trait Engine<'m, 'r> {
    /// What kind of instruction it is, as far as the engine cares.
    type Kind: Copy;

    /// `None` if no rule starts at such an instruction.
    fn kind(&self, instruction: Value<'m>, opcode: LLVMOpcode) -> Option<Self::Kind>;
    fn rewrite(
        &mut self,
        instruction: Value<'m>,
        kind: Self::Kind,
        editor: &mut Editor<'m>,
    ) -> Outcome<'m, 'r>;
    /// How many instructions deep patterns reach.
    fn depth(&self) -> usize;
}

#[derive(Default)]
pub struct Summary<'r> {
    pub rewrites: usize,
    /// Applications by rule name, if they were asked for.
    pub counts: Option<BTreeMap<&'r str, usize>>,
    /// The rules of a rewrite loop that had to be cut.
    pub looping: Vec<&'r str>,
}

pub fn run<'m, 'r>(
    function: Function<'m>,
    engine: impl Engine<'m, 'r>,
    count_rules: bool,
) -> Summary<'r> {
    // Layout order is close to memory order, so this scan is cheap and warms the cache for the rest.
    let mut candidates = Vec::new();
    let mut in_block = vec![0..0; function.block_number_limit()];
    for block in function.blocks() {
        let start = candidates.len();
        let with_kind = |instruction: Value<'m>| {
            Some((instruction, engine.kind(instruction, instruction.opcode()?)?))
        };
        candidates.extend(block.instructions().filter_map(with_kind));
        in_block[block.number()] = start..candidates.len();
    }
    if candidates.is_empty() {
        return Summary::default();
    }
    let blocks = function.reachable_blocks();
    let mut is_reachable = vec![false; in_block.len()];
    blocks.iter().for_each(|block| is_reachable[block.number()] = true);
    let mut driver = Driver {
        engine,
        editor: Editor::new(function),
        is_reachable,
        wants_remarks: report::wants_remarks(function),
        pending: Vec::new(),
        blocked: Vec::new(),
        revisits: None,
        suspects: Vec::new(),
        summary: Summary { counts: count_rules.then(BTreeMap::new), ..Summary::default() },
    };
    for block in blocks {
        for &(instruction, kind) in &candidates[in_block[block.number()].clone()] {
            driver.finish(instruction, kind);
        }
    }
    driver.settle(candidates.len());
    driver.summary
}

struct Driver<'m, 'r, E> {
    engine: E,
    editor: Editor<'m>,
    is_reachable: Vec<bool>,
    wants_remarks: bool,
    /// New instructions, with the next to visit on top.
    pending: Vec<Value<'m>>,
    /// Each with the number of rewrites at the time.
    blocked: Vec<(Value<'m>, usize)>,
    /// Absent during the sweep.
    revisits: Option<Queue<'m>>,
    /// The rules of the last rewrites, once a limit is near.
    suspects: Vec<&'r str>,
    summary: Summary<'r>,
}

#[derive(Default)]
struct Queue<'m> {
    order: VecDeque<Value<'m>>,
    members: FxHashSet<Value<'m>>,
}

impl<'m> Queue<'m> {
    fn push(&mut self, instruction: Value<'m>) {
        if self.members.insert(instruction) {
            self.order.push_back(instruction);
        }
    }

    fn pop(&mut self) -> Option<Value<'m>> {
        self.order.pop_front().inspect(|instruction| _ = self.members.remove(instruction))
    }
}

impl<'m, 'r, E: Engine<'m, 'r>> Driver<'m, 'r, E> {
    /// Rewrites `instruction`, and what it becomes, until no rule applies.
    #[inline]
    fn finish(&mut self, instruction: Value<'m>, kind: E::Kind) {
        if self.apply(instruction, kind).is_none() {
            return;
        }
        let mut rewrites = 0;
        while let Some(next) = self.pending.pop() {
            let Some(rule) = self.visit(next) else { continue };
            rewrites += 1;
            if self.is_over(rule, rewrites, MAX_REWRITES_IN_A_ROW) {
                self.pending.clear();
            }
        }
    }

    /// Tells when `limit` is reached, and then reports the rules of the last rewrites as looping.
    fn is_over(&mut self, rule: &'r str, rewrites: usize, limit: usize) -> bool {
        if rewrites + LOOP_WINDOW <= limit {
            self.suspects.clear();
        } else if !self.suspects.contains(&rule) {
            self.suspects.push(rule);
        }
        if rewrites >= limit {
            self.suspects.retain(|rule| !self.summary.looping.contains(rule));
            self.summary.looping.append(&mut self.suspects);
        }
        rewrites >= limit
    }

    /// Tries the blocked instructions again until nothing has changed since each was last tried.
    fn settle(&mut self, size: usize) {
        let limit = MAX_REWRITES_IN_A_ROW + 16 * size;
        let mut rewrites = 0;
        while self.summary.looping.is_empty() {
            let now = self.summary.rewrites;
            let queue = self.revisits.get_or_insert_default();
            self.blocked
                .extract_if(.., |(_, then)| *then < now)
                .for_each(|(instruction, _)| queue.push(instruction));
            if queue.order.is_empty() {
                return;
            }
            while let Some(next) = self.pending.pop().or_else(|| self.revisits.as_mut()?.pop()) {
                let Some(rule) = self.visit(next) else { continue };
                rewrites += 1;
                if self.is_over(rule, rewrites, limit) {
                    return;
                }
            }
        }
    }

    fn visit(&mut self, instruction: Value<'m>) -> Option<&'r str> {
        instruction.block()?;
        self.apply(instruction, self.engine.kind(instruction, instruction.opcode()?)?)
    }

    /// Applies the first rule that matches, and names it.
    #[inline]
    fn apply(&mut self, instruction: Value<'m>, kind: E::Kind) -> Option<&'r str> {
        instruction.block()?;
        match self.engine.rewrite(instruction, kind, &mut self.editor) {
            Outcome::Rewritten { rule, value } => {
                self.commit(instruction, value, rule);
                return Some(rule);
            }
            Outcome::Blocked => self.blocked.push((instruction, self.summary.rewrites)),
            Outcome::Unchanged => {}
        }
        None
    }

    fn commit(&mut self, old: Value<'m>, new: Value<'m>, rule: &'r str) {
        self.summary.rewrites += 1;
        if let Some(counts) = &mut self.summary.counts {
            *counts.entry(rule).or_default() += 1;
        }
        if self.wants_remarks {
            report::remark(old, rule);
        }
        self.revisit_users(old);
        if new != old {
            self.editor.replace(old, new);
        }
        self.pending.extend(self.editor.fresh.drain(..).rev());
        while let Some(value) = self.editor.released.pop() {
            if self.editor.is_dead(value) && self.is_in_reach(value) {
                self.editor.erase(value);
            } else if self.revisits.is_some() && value.has_one_use() {
                self.revisit_users(value);
            }
        }
    }

    fn is_in_reach(&self, instruction: Value<'m>) -> bool {
        instruction.block().is_some_and(|block| self.is_reachable[block.number()])
    }

    /// Queues the users of `value` as deep as patterns reach, unless the sweep will come to them.
    #[inline]
    fn revisit_users(&mut self, value: Value<'m>) {
        let Some(mut queue) = self.revisits.take() else { return };
        let mut level = vec![value];
        let mut seen = FxHashSet::default();
        for _ in 0..self.engine.depth() {
            level = level
                .iter()
                .flat_map(|value| value.users())
                .flat_map(through_overflow_call)
                .collect();
            level.retain(|user| {
                user.op().is_some() && self.is_in_reach(*user) && seen.insert(*user)
            });
            level.iter().for_each(|user| queue.push(*user));
        }
        self.revisits = Some(queue);
    }
}

/// A `with.overflow` call and the field taken from it are one instruction to a pattern.
fn through_overflow_call(user: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    std::iter::once(user).chain(user.overflow_pair().into_iter().flat_map(move |_| user.users()))
}
