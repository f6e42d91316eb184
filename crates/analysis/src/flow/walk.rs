//! Finds what a value depends on, cycle by cycle, without recursion: Gabow's path-based search.

use std::hash::Hash;

use pebble_bits::Domain;

use super::{Analysis, Entry};
use crate::{Flow, Seen};

/// Few enough that the allocator has such blocks at hand.
const USUAL_ENTRIES: usize = 28;

enum Task<V> {
    Enter(Seen<V>),
    Leave(u32),
}

/// They are empty between walks, and kept for their memory.
pub struct Stacks<V> {
    tasks: Vec<Task<V>>,
    /// The entries that are left and still open, inputs first.
    left: Vec<u32>,
    /// The first entry of each candidate for a cycle on the path, and whether an edge leads back to it.
    heads: Vec<(u32, bool)>,
}

impl<V> Default for Stacks<V> {
    fn default() -> Self {
        Self { tasks: Vec::new(), left: Vec::new(), heads: Vec::new() }
    }
}

impl<D: Domain<Word: PartialEq>, V: Copy + Eq + Hash> Analysis<D, V> {
    /// Records `start` and its inputs, and gives its entry. Entries are numbered as they are entered.
    pub(super) fn explore<C: Flow<Value = V>>(&mut self, code: &C, start: &Seen<V>) -> usize {
        let (first, mut stacks) = (self.entries.len(), std::mem::take(&mut self.walk));
        if first == 0 {
            self.entries.reserve(USUAL_ENTRIES);
            self.index.reserve(USUAL_ENTRIES);
            stacks.tasks.reserve(USUAL_ENTRIES);
        }
        stacks.tasks.push(Task::Enter(*start));
        while let Some(task) = stacks.tasks.pop() {
            match task {
                Task::Enter(seen) => self.enter(code, seen, &mut stacks),
                Task::Leave(index) => self.leave(code, index, &mut stacks),
            }
        }
        self.walk = stacks;
        first
    }

    fn enter<C: Flow<Value = V>>(&mut self, code: &C, seen: Seen<V>, stacks: &mut Stacks<V>) {
        let fresh = self.entries.len() as u32;
        let index = *self.index.entry(seen.value).or_insert(fresh);
        if index == fresh {
            self.entries.push(Entry { seen, known: None, is_open: true, is_inspected: false });
            stacks.heads.push((index, false));
            stacks.tasks.push(Task::Leave(index));
            self.inputs(code, &seen, |input| stacks.tasks.push(Task::Enter(input)));
        } else if self.entries[index as usize].is_open {
            stacks.heads.truncate(stacks.heads.partition_point(|(head, _)| *head <= index));
            stacks.heads.last_mut().into_iter().for_each(|(_, is_cycle)| *is_cycle = true);
        }
    }

    fn leave<C: Flow<Value = V>>(&mut self, code: &C, index: u32, stacks: &mut Stacks<V>) {
        match stacks.heads.pop_if(|(head, _)| *head == index) {
            None => stacks.left.push(index),
            Some((_, false)) => {
                let seen = self.entries[index as usize].seen;
                self.entries[index as usize].known = self.evaluate(code, &seen);
                self.entries[index as usize].is_open = false;
            }
            Some((_, true)) => {
                let start =
                    stacks.left.iter().rposition(|left| *left < index).map_or(0, |at| at + 1);
                stacks.left.push(index);
                self.solve_cycle(code, &stacks.left[start..]);
                stacks.left.truncate(start);
            }
        }
    }
}
