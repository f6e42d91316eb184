//! Bounds the values of a loop: from nothing upwards, until each follows from those of its inputs.

use std::hash::Hash;

use pebble_bits::Domain;
use pebble_ir::Op;

use super::Analysis;
use crate::{Flow, Known};

const MAX_ROUNDS: usize = 16;

impl<D: Domain<Word: PartialEq>, V: Copy + Eq + Hash> Analysis<D, V> {
    pub(super) fn solve_cycle<C: Flow<Value = V>>(&mut self, code: &C, members: &[u32]) {
        // A counter would take a round for each of its values.
        let counts = members.iter().any(|index| {
            let op = self.entries[*index as usize].seen.class.integer_op();
            op.is_some_and(|op| op.is_call() || (op.is_operator() && !is_logic(op)))
        });
        let has_settled = (0..MAX_ROUNDS).any(|_| !self.grow(code, members, counts));
        for index in members {
            let entry = &mut self.entries[*index as usize];
            if !has_settled || entry.known.is_none() {
                entry.known = Some(Known::nothing(&self.d, entry.seen.width()));
            }
            entry.is_open = false;
        }
        // The bounds are true by now, so what follows from them is too.
        if counts || !has_settled {
            (0..2).for_each(|_| self.shrink(code, members));
        }
    }

    /// Gives whether anything has changed.
    fn grow<C: Flow<Value = V>>(&mut self, code: &C, members: &[u32], is_coarse: bool) -> bool {
        let mut has_changed = false;
        for index in members {
            let seen = self.entries[*index as usize].seen;
            let Some(mut found) = self.evaluate(code, &seen) else { continue };
            let (d, known) = (&self.d, &mut self.entries[*index as usize].known);
            if seen.class.integer_op().is_none() {
                found = known.as_ref().map_or(found.clone(), |before| before.join(d, &found));
                found = if is_coarse { found.coarse(d).tightened(d) } else { found };
            }
            has_changed |= known.as_ref() != Some(&found);
            *known = Some(found);
        }
        has_changed
    }

    fn shrink<C: Flow<Value = V>>(&mut self, code: &C, members: &[u32]) {
        for index in members {
            let seen = self.entries[*index as usize].seen;
            let found = self.evaluate(code, &seen);
            if let (Some(known), Some(found)) = (&mut self.entries[*index as usize].known, found) {
                *known = known.meet(&self.d, &found);
            }
        }
    }
}

fn is_logic(op: Op) -> bool {
    matches!(op, Op::And | Op::Or | Op::Xor)
}
