//! Bounds each value of a function at most once, and keeps the bounds true while the code is rewritten.
//!
//! The invariant: the inputs of a value that is recorded are recorded too, and their bounds imply its own.

mod cycle;
mod placed;
mod walk;

use std::hash::Hash;

use pebble_bits::{Bits, Domain};
use pebble_ir::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::idiom::{self, Idiom};
use crate::{Class, Flow, Known, Seen, transfer};

pub struct Analysis<D: Domain, V> {
    d: D,
    max_width: u32,
    index: FxHashMap<V, u32>,
    entries: Vec<Entry<D::Word, V>>,
    walk: walk::Stacks<V>,
    placed: SmallVec<[placed::Placed<D::Word, V>; placed::KEPT]>,
    /// Whether a fresh start might find more.
    pub is_stale: bool,
    pub has_met_wider: bool,
}

struct Entry<W, V> {
    seen: Seen<V>,
    /// `None` until some value is found to reach it.
    known: Option<Known<W>>,
    /// Its cycle is not solved yet.
    is_open: bool,
    /// A user's bounds rest on how it is computed, and not only on its bounds.
    is_inspected: bool,
}

impl<D: Domain<Word: PartialEq>, V: Copy + Eq + Hash> Analysis<D, V> {
    /// Of values wider than `max_width`, and of what is computed from them, nothing is known.
    pub fn new(d: D, max_width: u32) -> Self {
        let (index, entries, walk, placed) = Default::default();
        Self { d, max_width, index, entries, walk, placed, is_stale: false, has_met_wider: false }
    }

    pub fn clear(&mut self) {
        self.index.clear();
        self.entries.clear();
        self.placed.clear();
        self.is_stale = false;
    }

    /// The bounds of a value of at most the greatest width.
    #[inline]
    pub fn known<C: Flow<Value = V>>(&mut self, code: &C, value: &Seen<V>) -> Known<D::Word> {
        if value.class == Class::NUMBER {
            return Known::exactly(&self.d, code.word(&self.d, value));
        }
        let index = match self.index.get(&value.value) {
            Some(index) => *index as usize,
            None => self.explore(code, value),
        };
        self.entries[index].known.clone().unwrap_or_else(|| Known::nothing(&self.d, value.width()))
    }

    /// To be called before the uses of `old` move to `new`, which may be `old` itself, changed.
    #[inline]
    pub fn note_replacement<C: Flow<Value = V>>(
        &mut self,
        code: &C,
        old: V,
        new: impl FnOnce() -> Seen<V>,
    ) {
        self.placed.clear();
        let Some(&index) = self.index.get(&old) else { return };
        let Entry { known: before, is_inspected, .. } = &mut self.entries[index as usize];
        let (before, is_inspected, new) = (before.clone(), *is_inspected, new());
        if new.value == old {
            self.index.remove(&old);
        }
        let after = self.known(code, &new);
        self.is_stale |= before.as_ref() != Some(&after);
        // What was poison may be any value now, so the bounds can grow.
        if is_inspected || before.is_none_or(|before| before.join(&self.d, &after) != before) {
            self.forget_users(code, old);
        }
    }

    /// A phi stays unknown until [`Self::clear`], so that no loop is solved anew for each rewrite in it.
    fn forget_users<C: Flow<Value = V>>(&mut self, code: &C, value: V) {
        self.is_stale = true;
        let mut pending: Vec<V> = code.users(value).collect();
        while let Some(user) = pending.pop() {
            let Some(&index) = self.index.get(&user) else { continue };
            let entry = &mut self.entries[index as usize];
            let nothing = Some(Known::nothing(&self.d, entry.seen.width()));
            if entry.known == nothing && !entry.is_inspected {
                continue;
            }
            entry.known = nothing;
            if entry.seen.class.integer_op().is_some() {
                self.index.remove(&user);
            }
            pending.extend(code.users(user));
        }
    }

    /// Gives `each` the values that the bounds of `value` are computed from, constants apart.
    #[inline]
    fn inputs<C: Flow<Value = V>>(&self, code: &C, value: &Seen<V>, mut each: impl FnMut(Seen<V>)) {
        let mut offer = |input: Seen<V>| {
            if input.class != Class::NUMBER && input.width() <= self.max_width {
                each(input)
            }
        };
        match value.class.integer_op() {
            Some(Op::Freeze) => {}
            Some(op) => code.operands(value)[..op.arity()].iter().copied().for_each(offer),
            None => _ = code.alternatives(value.value, &mut offer),
        }
    }

    #[inline]
    fn recorded<C: Flow<Value = V>>(&self, code: &C, value: &Seen<V>) -> Option<Known<D::Word>> {
        if value.class == Class::NUMBER {
            return Some(Known::exactly(&self.d, code.word(&self.d, value)));
        }
        match self.index.get(&value.value) {
            Some(index) => self.entries[*index as usize].known.clone(),
            None => Some(Known::nothing(&self.d, value.width())),
        }
    }

    /// The bounds of `value` from those recorded for its inputs; `None` if no value reaches it yet.
    fn evaluate<C: Flow<Value = V>>(
        &mut self,
        code: &C,
        value: &Seen<V>,
    ) -> Option<Known<D::Word>> {
        let computed = match value.class.integer_op() {
            Some(Op::Freeze) => None,
            Some(op) => Some(self.of_operation(code, value, op)?),
            None => {
                let (mut joined, mut count): (Option<Known<D::Word>>, usize) = (None, 0);
                let add = |alternative: Seen<V>| {
                    count += 1;
                    if let Some(known) = self.recorded(code, &alternative) {
                        joined = Some(match joined.take() {
                            Some(others) => others.join(&self.d, &known),
                            None => known,
                        });
                    }
                };
                match code.alternatives(value.value, add) {
                    true if count == 0 => return Some(Known::poison(&self.d, value.width())),
                    true => return joined,
                    false => None,
                }
            }
        };
        let d = &self.d;
        let is_plain = value.class.integer_op().is_some_and(|op| !op.is_call());
        let known = match (computed, (!is_plain).then(|| self.promised(code, value)).flatten()) {
            (Some(computed), Some(promised)) => computed.meet(d, &promised),
            (Some(known), None) | (None, Some(known)) => known,
            (None, None) => return Some(Known::nothing(d, value.width())),
        };
        Some(known.tightened(d))
    }

    fn promised<C: Flow<Value = V>>(&self, code: &C, value: &Seen<V>) -> Option<Known<D::Word>> {
        let d = &self.d;
        if let Some([start, end]) = code.promised_range(value.value) {
            return Some(Known::in_range(d, d.constant(start), &d.constant(end)));
        }
        let zeros = code.promised_trailing_zeros(value.value).min(value.width());
        (zeros > 0).then(|| Known {
            zeros: d.constant(Bits::all_ones(zeros).extend(value.width(), false)),
            ..Known::nothing(d, value.width())
        })
    }

    fn of_operation<C: Flow<Value = V>>(
        &mut self,
        code: &C,
        value: &Seen<V>,
        op: Op,
    ) -> Option<Known<D::Word>> {
        let operands = code.operands(value);
        if operands[0].width() > self.max_width {
            self.has_met_wider = true;
            return Some(Known::nothing(&self.d, value.width()));
        }
        let mut operand = |index: usize| {
            let (operand, condition) = (&operands[index], &operands[0]);
            let known = self.recorded(code, operand)?;
            let is_arm = op == Op::Select && index > 0 && operand.class != Class::NUMBER;
            match is_arm.then(|| idiom::guard(code, condition, operand, index == 1)).flatten() {
                Some((comparison, other)) => {
                    self.mark_inspected(condition);
                    let other = self.recorded(code, &other)?;
                    Some(known.given(&self.d, comparison, &other).tightened(&self.d))
                }
                None => Some(known),
            }
        };
        let a = operand(0)?;
        let b = if op.arity() > 1 { Some(operand(1)?) } else { None };
        let c = if op.arity() > 2 { Some(operand(2)?) } else { None };
        let inputs = [&a, b.as_ref().unwrap_or(&a), c.as_ref().unwrap_or(&a)];
        let known = transfer(&self.d, op, value.flags(), &inputs[..op.arity()], value.width());
        Some(match Idiom::at(code, value, &operands) {
            Some((idiom, input)) => {
                self.mark_inspected(&operands[1 - input]);
                known.meet(&self.d, &idiom.bounds(&self.d, inputs[input]))
            }
            None => known,
        })
    }

    fn mark_inspected(&mut self, value: &Seen<V>) {
        if let Some(index) =
            self.index.get(&value.value).filter(|_| value.class.integer_op().is_some())
        {
            self.entries[*index as usize].is_inspected = true;
        }
    }
}
