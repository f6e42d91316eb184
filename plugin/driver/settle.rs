//! After the sweep: tries again the instructions for which a rule lacked a fact.

use std::collections::VecDeque;

use pebble_llvm::{Instruction, Value};
use pebble_rules::matching::Lack;
use rustc_hash::FxHashMap;

use super::{Driver, Engine};

/// Each costs a pass over what is blocked. Real functions take two or three.
const MAX_ROUNDS: usize = 32;
/// Past this many rewrites for each instruction, rules feed each other by way of their users.
const MAX_REWRITES_EACH: usize = 16;
/// The rules of this many rewrites after that are taken to be the loop.
const LOOP_WINDOW: usize = 256;

pub struct Blocked<'m> {
    pub instruction: Instruction<'m>,
    pub lack: Lack,
    /// How many there had been by then.
    pub rewrites: usize,
}

#[derive(Default)]
pub struct Queue<'m> {
    order: VecDeque<Instruction<'m>>,
    /// With how many levels of each one's users were queued after it.
    members: FxHashMap<Instruction<'m>, usize>,
}

impl<'m> Queue<'m> {
    /// Tells whether some of these `levels` of its users are still to be queued.
    fn push(&mut self, instruction: Instruction<'m>, levels: usize) -> bool {
        let queued = self.members.entry(instruction).or_insert_with(|| {
            self.order.push_back(instruction);
            0
        });
        std::mem::replace(queued, levels.max(*queued)) < levels
    }

    fn pop(&mut self) -> Option<Instruction<'m>> {
        self.order.pop_front().inspect(|instruction| _ = self.members.remove(instruction))
    }
}

impl<'m, 'r, E: Engine<'m, 'r>> Driver<'_, 'm, 'r, E> {
    /// Goes on until nothing has changed since each blocked instruction was last tried.
    pub(super) fn settle(&mut self, size: usize) {
        let limit = self.summary.rewrites + LOOP_WINDOW + MAX_REWRITES_EACH * size;
        let mut suspects = Vec::new();
        for _ in 0..MAX_ROUNDS {
            self.queue_blocked();
            if self.revisits.as_ref().is_none_or(|queue| queue.order.is_empty()) {
                return;
            }
            while let Some(next) = self.revisits.as_mut().and_then(Queue::pop) {
                let rule = self.finish(next).filter(|rule| !suspects.contains(rule));
                suspects.extend(rule.filter(|_| self.summary.rewrites > limit));
                if self.summary.rewrites > limit + LOOP_WINDOW {
                    self.blame(&suspects);
                    return;
                }
            }
        }
    }

    /// Those that are worth another try.
    fn queue_blocked(&mut self) {
        let now = self.summary.rewrites;
        if self.blocked.iter().all(|blocked| blocked.rewrites == now) {
            return;
        }
        let knows_more_bits = self.engine.may_know_more_bits();
        let is_due = |blocked: &mut Blocked<'m>| {
            blocked.rewrites < now && (knows_more_bits || blocked.lack == Lack::Other)
        };
        let queue = self.revisits.get_or_insert_default();
        let due = self.blocked.extract_if(.., is_due).map(|blocked| blocked.instruction);
        let is_in_reach = |due: &Instruction<'m>| {
            due.block().is_some_and(|block| self.is_reachable[block.number()])
        };
        due.filter(is_in_reach).for_each(|due| _ = queue.push(due, 0));
    }

    pub(super) fn revisit(&mut self, instruction: Instruction<'m>) {
        self.revisits.get_or_insert_default().push(instruction, 0);
    }

    /// Queues the users of `value` as deep as patterns reach, unless the sweep will come to them.
    #[inline]
    pub(super) fn revisit_users(&mut self, value: Value<'m>) {
        if self.revisits.is_some() {
            self.queue_users(value);
        }
    }

    fn queue_users(&mut self, value: Value<'m>) {
        let mut pending = VecDeque::from([(value, self.engine.depth().max(1))]);
        while let Some((value, levels)) = pending.pop_front() {
            for user in Instruction::pattern_users(value) {
                if self.engine.opcodes().contains(user.opcode())
                    && self.is_in_reach(user)
                    && self.revisits.get_or_insert_default().push(user, levels - 1)
                    && self.engine.ir().see(*user).class.op().is_some()
                {
                    pending.push_back((*user, levels - 1));
                }
            }
        }
    }
}
