//! What is known of a value at one instruction. Rule after rule asks that of the same operands.

use std::hash::Hash;

use pebble_bits::Domain;
use pebble_ir::Op;
use smallvec::SmallVec;

use super::Analysis;
use crate::{Class, Flow, Known, Seen};

pub const KEPT: usize = 2;

pub struct Placed<W, V> {
    value: V,
    at: V,
    pub known: Known<W>,
    /// How it compares with values that are no numbers.
    pub relations: SmallVec<[(Op, V); 2]>,
}

impl<D: Domain<Word: PartialEq>, V: Copy + Eq + Hash> Analysis<D, V> {
    #[inline]
    pub fn placed<C: Flow<Value = V>>(
        &mut self,
        code: &C,
        value: &Seen<V>,
        at: V,
    ) -> &Placed<D::Word, V> {
        let kept =
            self.placed.iter().position(|placed| placed.value == value.value && placed.at == at);
        let index = kept.unwrap_or_else(|| self.place(code, value, at));
        &self.placed[index]
    }

    fn place<C: Flow<Value = V>>(&mut self, code: &C, value: &Seen<V>, at: V) -> usize {
        let (mut known, mut relations) = (self.known(code, value), SmallVec::new());
        code.assumptions(value.value, at, |comparison, other| {
            relations.extend((other.class != Class::NUMBER).then_some((comparison, other.value)));
            let other = self.known(code, &other);
            known = known.given(&self.d, comparison, &other).tightened(&self.d);
        });
        if self.placed.len() == KEPT || self.placed.first().is_some_and(|placed| placed.at != at) {
            self.placed.clear();
        }
        self.placed.push(Placed { value: value.value, at, known, relations });
        self.placed.len() - 1
    }
}
