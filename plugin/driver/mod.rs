//! The worklist that takes a function to a fixed point. Both engines run on it.
//!
//! A sweep visits the reachable instructions, definitions before uses. Patterns look only at
//! operands, so whatever a rewrite enables is either new or still ahead of the sweep. The exceptions
//! are a phi, and a rule that lacked a fact such as one use: those instructions are tried again afterwards,
//! and only then do rewrites have to queue their users.

mod settle;
mod snapshot;
mod watch;

use std::collections::BTreeMap;

use pebble_llvm::Opcode::LLVMPHI;
use pebble_llvm::pass::Reporter;
use pebble_llvm::{Editor, Instruction, Ir, Opcodes, Value};
use pebble_rules::matching::Lack;
use settle::{Blocked, Queue};
use smallvec::SmallVec;
use watch::Watch;

/// Each may cost a walk over the function, and lets conditions decide one more level of branches.
const MAX_CONCLUSIONS: usize = 6;

pub enum Outcome<'m, R> {
    /// `value` replaces the instruction, or is the instruction, changed in place.
    Rewritten {
        rule: R,
        value: Value<'m>,
    },
    Unchanged(Lack),
}

impl<R> Outcome<'_, R> {
    pub const UNCHANGED: Self = Self::Unchanged(Lack::Nothing);
}

/// What one of a table's steps wants done.
#[derive(Clone, Copy)]
pub enum Edit<'m> {
    Replace(Instruction<'m>, Value<'m>),
    /// Any use that is left gets poison.
    Remove(Instruction<'m>),
    /// Of a phi.
    PoisonInput(Instruction<'m>, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    Swept,
    /// A rewrite has just made it, during the sweep.
    Made,
    Again,
}

/// A way to match rules. Rule names live for `'r`.
pub trait Engine<'m, 'r> {
    type Rule: Copy + PartialEq;

    /// The code as its rules see it.
    fn ir(&self) -> &Ir<'m>;
    /// Those at which some rule starts.
    fn opcodes(&self) -> Opcodes;
    /// How many instructions deep patterns reach.
    fn depth(&self) -> usize;
    fn name(&self, rule: Self::Rule) -> &'r str;
    /// The instruction may have been erased.
    fn rewrite(
        &mut self,
        instruction: Instruction<'m>,
        editor: &mut Editor<'m>,
    ) -> Outcome<'m, Self::Rule>;

    /// At an instruction to which no rule applies.
    fn step(&mut self, _: Instruction<'m>, _: Visit, _edits: &mut Vec<(Self::Rule, Edit<'m>)>) {}

    /// Once no rule applies anywhere.
    fn conclude(&mut self, _edits: &mut Vec<(Self::Rule, Edit<'m>)>) {}

    /// Only where rules are counted.
    fn note_application(&mut self, _at: Instruction<'m>, _: Self::Rule) {}

    /// Before a step moves the uses of `old`.
    fn note_replacement(&mut self, _old: Value<'m>, _new: Value<'m>) {}

    /// Whether it is worth asking again for facts about bits, after the rewrites since the last call.
    fn may_know_more_bits(&mut self) -> bool {
        false
    }

    /// Breaks a loop among `rules`, and tells whether it could.
    fn turn_off(&mut self, _rules: &[Self::Rule]) -> bool {
        false
    }
}

#[derive(Default)]
pub struct Summary<'r> {
    pub rewrites: usize,
    /// Applications by rule name, if they were asked for.
    pub counts: Option<BTreeMap<&'r str, usize>>,
    /// The rules of the rewrite loops that had to be cut.
    pub looping: Vec<&'r str>,
}

pub fn run<'m, 'r, E: Engine<'m, 'r>>(
    editor: &mut Editor<'m>,
    engine: &mut E,
    count_rules: bool,
) -> Summary<'r> {
    let (function, opcodes) = (editor.function(), engine.opcodes());
    // Layout order is close to memory order, so this scan is cheap and warms the cache for the rest.
    let mut candidates = Vec::with_capacity(64.max(8 * function.block_number_limit()));
    let mut in_block = vec![0..0; function.block_number_limit()];
    for block in function.blocks() {
        let start = candidates.len();
        candidates.extend(block.instructions_among(opcodes));
        in_block[block.number()] = start..candidates.len();
    }
    if candidates.is_empty() {
        return Summary::default();
    }
    let blocks = engine.ir().order();
    let mut is_reachable = vec![false; in_block.len()];
    blocks.iter().for_each(|block| is_reachable[block.number()] = true);
    let mut driver = Driver {
        engine,
        editor,
        is_reachable,
        remarks: Some(Reporter::of(function)).filter(|reporter| reporter.wants_remarks()),
        pending: SmallVec::new(),
        edits: Vec::new(),
        blocked: Vec::new(),
        revisits: None,
        watch: Watch::new(function.value()),
        summary: Summary { counts: count_rules.then(BTreeMap::new), ..Summary::default() },
    };
    for block in blocks.iter() {
        for instruction in &candidates[in_block[block.number()].clone()] {
            driver.finish(*instruction);
        }
    }
    driver.settle(candidates.len());
    for _ in 0..MAX_CONCLUSIONS {
        driver.engine.conclude(&mut driver.edits);
        if driver.edits.is_empty() {
            break;
        }
        driver.revisits.get_or_insert_default();
        driver.apply_edits();
        driver.settle(candidates.len());
    }
    driver.summary
}

struct Driver<'a, 'm, 'r, E: Engine<'m, 'r>> {
    engine: &'a mut E,
    editor: &'a mut Editor<'m>,
    is_reachable: Vec<bool>,
    remarks: Option<Reporter<'m>>,
    /// New instructions, with the next to visit on top.
    pending: SmallVec<[Instruction<'m>; 8]>,
    edits: Vec<(E::Rule, Edit<'m>)>,
    blocked: Vec<Blocked<'m>>,
    /// Absent during the sweep.
    revisits: Option<Queue<'m>>,
    watch: Watch<'m, E::Rule>,
    summary: Summary<'r>,
}

impl<'m, 'r, E: Engine<'m, 'r>> Driver<'_, 'm, 'r, E> {
    /// Rewrites `first`, and what it becomes, until no rule applies. Gives the last rule that did.
    #[inline(always)]
    fn finish(&mut self, first: Instruction<'m>) -> Option<E::Rule> {
        let (mut next, mut last) = (Some(first), None);
        while let Some(instruction) = next {
            match self.engine.rewrite(instruction, self.editor) {
                Outcome::Unchanged(lack) => {
                    if lack != Lack::Nothing {
                        self.blocked.push(Blocked {
                            instruction,
                            lack,
                            rewrites: self.summary.rewrites,
                        });
                    }
                    let visit = match self.revisits {
                        Some(_) => Visit::Again,
                        None if instruction == first => Visit::Swept,
                        None => Visit::Made,
                    };
                    self.engine.step(instruction, visit, &mut self.edits);
                    if !self.edits.is_empty() {
                        self.apply_edits();
                    }
                }
                Outcome::Rewritten { rule, value } => {
                    if last.replace(rule).is_none() {
                        self.watch.begin(first);
                    }
                    self.commit(instruction, value, rule);
                }
            }
            next = self.pending.pop();
        }
        last
    }

    fn apply_edits(&mut self) {
        let mut edits = std::mem::take(&mut self.edits);
        for (place, &(step, edit)) in edits.iter().enumerate() {
            let (Edit::Replace(old, _) | Edit::Remove(old) | Edit::PoisonInput(old, _)) = edit;
            // An earlier one may have left it dead.
            if !old.is_in_place() {
                continue;
            }
            self.count(old, step);
            match edit {
                Edit::Replace(_, new) => {
                    self.engine.note_replacement(*old, new);
                    self.replace(old, new)
                }
                Edit::PoisonInput(_, index) => {
                    self.editor.poison_input(old, index);
                    // It may have as many users as inputs.
                    if !matches!(edits.get(place + 1), Some((_, Edit::PoisonInput(next, _))) if *next == old)
                    {
                        self.revisit(old);
                        self.replace(old, *old);
                    }
                }
                Edit::Remove(_) if old.users().next().is_some() => {
                    self.replace(old, self.editor.poison(old.ty()))
                }
                Edit::Remove(_) => {
                    self.editor.erase(old);
                    self.erase_released()
                }
            }
        }
        edits.clear();
        self.edits = edits;
    }

    #[inline]
    fn count(&mut self, old: Instruction<'m>, rule: E::Rule) {
        self.summary.rewrites += 1;
        if let Some(counts) = &mut self.summary.counts {
            *counts.entry(self.engine.name(rule)).or_default() += 1;
            self.engine.note_application(old, rule);
        }
        if let Some(reporter) = self.remarks {
            reporter.remark(old, self.engine.name(rule));
        }
    }

    fn commit(&mut self, old: Instruction<'m>, new: Value<'m>, rule: E::Rule) {
        self.count(old, rule);
        let erased_before = self.editor.erased().len();
        self.replace(old, new);
        if self.watch.sees_loop(rule, self.engine.ir(), self.editor, erased_before) {
            self.break_loop();
        }
    }

    /// Also queues what is new, and erases what is dead now.
    #[inline]
    fn replace(&mut self, old: Instruction<'m>, new: Value<'m>) {
        self.revisit_users(*old);
        if self.revisits.is_none() && self.engine.opcodes().contains(LLVMPHI) {
            let (lack, rewrites) = (Lack::Other, 0);
            let phis = old.users().filter(|user| user.opcode() == LLVMPHI);
            self.blocked.extend(phis.map(|instruction| Blocked { instruction, lack, rewrites }));
        }
        if new != *old {
            self.editor.replace(old, new);
        }
        self.watch.note(old, new, &self.editor.fresh);
        while let Some(made) = self.editor.fresh.pop() {
            // A rule on a phi builds in each predecessor.
            if self.is_in_reach(made) {
                self.pending.push(made);
            }
        }
        self.erase_released();
    }

    #[inline]
    fn erase_released(&mut self) {
        while let Some(value) = self.editor.released.pop() {
            match value.as_instruction() {
                Some(unused) if self.editor.is_dead(unused) && self.is_in_reach(unused) => {
                    self.editor.erase(unused)
                }
                _ if self.revisits.is_some() && value.has_one_use() => self.revisit_users(value),
                _ => {}
            }
        }
    }

    /// Puts back the code from before the loop, and goes on without the rules that made it.
    #[cold]
    fn break_loop(&mut self) {
        let rules = self.watch.take_suspects();
        if let Some((grown, restored)) = self.watch.restore(self.editor) {
            self.replace(grown, restored);
        }
        if !self.blame(&rules) {
            self.pending.clear();
        }
    }

    fn blame(&mut self, rules: &[E::Rule]) -> bool {
        self.summary.looping.extend(rules.iter().map(|rule| self.engine.name(*rule)));
        self.engine.turn_off(rules)
    }

    fn is_in_reach(&self, instruction: Instruction<'m>) -> bool {
        instruction.block().is_some_and(|block| self.is_reachable[block.number()])
    }
}
