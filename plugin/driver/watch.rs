//! Tells rules that undo or feed each other from a long run of rewrites that ends.
//!
//! A run starts at one instruction. It makes progress when it erases an instruction that it has not
//! made itself, and there are only so many of those.

use pebble_llvm::{Editor, Instruction, Ir, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::snapshot::Snapshot;

/// Most runs are over by then, and cost no bookkeeping.
const UNWATCHED_REWRITES: usize = 4;
/// No table that ends needs nearly as many rewrites to make progress.
const MAX_STALLED_REWRITES: usize = 256;

pub struct Watch<'m, R> {
    /// What stands for the instruction at which the run started.
    head: Value<'m>,
    rewrites: usize,
    stalled: usize,
    /// What the run has made, until it is watched.
    newly_made: SmallVec<[Instruction<'m>; 8]>,
    made: FxHashSet<Value<'m>>,
    /// Of the head, from when the run last made progress.
    snapshot: Option<Snapshot<'m>>,
    suspects: Vec<R>,
}

impl<'m, R: PartialEq> Watch<'m, R> {
    pub fn new(head: Value<'m>) -> Self {
        let (newly_made, made, suspects) = Default::default();
        Self { head, rewrites: 0, stalled: 0, newly_made, made, snapshot: None, suspects }
    }

    #[inline]
    pub fn begin(&mut self, first: Instruction<'m>) {
        if self.rewrites >= UNWATCHED_REWRITES {
            *self = Self::new(*first);
        }
        (self.head, self.rewrites) = (*first, 0);
        self.newly_made.clear();
    }

    #[inline]
    pub fn note(&mut self, old: Instruction<'m>, new: Value<'m>, fresh: &[Instruction<'m>]) {
        if self.head == *old {
            self.head = new;
        }
        self.newly_made.extend_from_slice(fresh);
    }

    /// After each rewrite. `erased_before` is how many instructions had been erased before it.
    #[inline]
    pub fn sees_loop(
        &mut self,
        rule: R,
        ir: &Ir<'m>,
        editor: &Editor<'m>,
        erased_before: usize,
    ) -> bool {
        self.rewrites += 1;
        self.rewrites >= UNWATCHED_REWRITES && self.has_stalled(rule, ir, editor, erased_before)
    }

    fn has_stalled(
        &mut self,
        rule: R,
        ir: &Ir<'m>,
        editor: &Editor<'m>,
        erased_before: usize,
    ) -> bool {
        self.made.extend(self.newly_made.drain(..).map(|instruction| *instruction));
        let is_older = |erased: &Instruction<'m>| !self.made.contains(erased);
        if editor.erased()[erased_before..].iter().any(is_older) {
            self.stalled = 0;
        }
        if self.stalled == 0 {
            self.snapshot = Snapshot::take(ir, self.head, &self.made);
            self.suspects.clear();
        }
        self.stalled += 1;
        if self.stalled > MAX_STALLED_REWRITES / 2 && !self.suspects.contains(&rule) {
            self.suspects.push(rule);
        }
        self.stalled >= MAX_STALLED_REWRITES
    }

    /// The rules of the loop. The count starts anew.
    pub fn take_suspects(&mut self) -> Vec<R> {
        self.stalled = 0;
        std::mem::take(&mut self.suspects)
    }

    /// The head as it has grown, and as it was, built anew.
    pub fn restore(&mut self, editor: &mut Editor<'m>) -> Option<(Instruction<'m>, Value<'m>)> {
        let head = self.head.as_instruction().filter(|head| self.made.contains(head))?;
        Some((head, self.snapshot.take()?.build(editor, head)))
    }
}
