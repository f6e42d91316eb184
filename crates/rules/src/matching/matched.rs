//! A rule whose tests in the tree have passed, with the values that its pattern found.

use std::cell::Cell;

use pebble_analysis::{Class, Fact, Seen};
use pebble_bits::{Bits, Domain};
use pebble_ir::{Flag, Sort};

use super::order::{Register, literal};
use super::{Lack, Subject};
use crate::evaluate::{Asked, Bindings, Evaluation};
use crate::rule::{Kind, NodeId, Rule, WidthId};

pub(super) struct Matched<'a, D, S: Subject> {
    pub d: D,
    pub subject: &'a S,
    pub rule: &'a Rule,
    pub map: &'a [Register],
    pub registers: &'a [Seen<S::Value>],
    pub lack: &'a Cell<Lack>,
}

impl<D: Domain<Word: PartialEq>, S: Subject> Matched<'_, D, S> {
    #[inline(always)]
    pub fn found(&self, node: NodeId) -> &Seen<S::Value> {
        &self.registers[usize::from(self.map[node.index()])]
    }

    /// Checks what the tree does not: demanded flags, written widths, `poison` and computed constants.
    #[inline]
    pub fn fits_pattern(&self) -> bool {
        let has_width = |id: &NodeId| self.found(*id).sort == self.sort(self.rule.node(*id).width);
        // A phi is one operation for all families.
        let has_family = |id: &NodeId| {
            let sort = self.found(*id).sort;
            sort != Sort::NONE && sort.family() == self.rule.family(*id)
        };
        (self.rule.spread.is_none() || self.rule.width_variables.iter().all(has_family))
            && self.rule.sized.iter().all(has_width)
            && self.rule.pattern().all(|(id, node)| match &node.kind {
                Kind::Instruction(instruction) => {
                    self.found(id).flags().is_superset(instruction.flags.get())
                }
                Kind::Computed(expr) if literal(expr).is_none() => {
                    let mut evaluation = Evaluation::new(self);
                    evaluation.value(expr) == self.constant(id)
                        && self.d.is(&evaluation.is_defined(), true)
                }
                Kind::Poison => self.found(id).class == Class::POISON,
                _ => true,
            })
    }
}

impl<D: Domain<Word: PartialEq>, S: Subject> Bindings for Matched<'_, D, S> {
    type Domain = D;

    #[inline(always)]
    fn domain(&self) -> &D {
        &self.d
    }

    #[inline(always)]
    fn sort(&self, id: WidthId) -> Sort {
        self.rule.widths[id.index()].sort(|node| self.found(node).sort)
    }

    #[inline(always)]
    fn constant(&self, node: NodeId) -> D::Word {
        self.subject.word(&self.d, self.found(node))
    }

    #[inline(always)]
    fn flag(&self, node: NodeId, flag: Flag) -> D::Word {
        self.d.bool(self.found(node).flags().contains(flag))
    }

    #[inline(always)]
    fn is_constant(&self, node: NodeId) -> D::Word {
        self.d.bool(self.found(node).class.is_constant())
    }

    fn fact(&self, fact: Fact, arguments: &[Asked<D::Word>]) -> D::Word {
        let asked = |argument: &Asked<D::Word>| match argument {
            Asked::Value(node) => pebble_analysis::Asked::Value(*self.found(*node)),
            Asked::Constant(word) => pebble_analysis::Asked::Constant(self.bits(word)),
        };
        let (first, second) = (asked(&arguments[0]), arguments.get(1).map(asked));
        // The lanes of a vector would each need their own choice.
        let is_spread = |node: &NodeId| self.found(*node).is_vector != self.registers[0].is_vector;
        if matches!((fact, arguments), (Fact::Private, [Asked::Value(node)]) if is_spread(node)) {
            return self.d.bool(false);
        }
        let is_known = self.subject.is_known(
            fact,
            !self.rule.has_phi(),
            [&first, second.as_ref().unwrap_or(&first)],
        );
        if !is_known {
            let lack = if fact.is_about_bits() { Lack::Bits } else { Lack::Other };
            self.lack.set(self.lack.get().max(lack));
        }
        self.d.bool(is_known)
    }
}

impl<D: Domain, S: Subject> Matched<'_, D, S> {
    #[inline(always)]
    pub fn bits(&self, word: &D::Word) -> Bits {
        self.d.known(word).expect("the matcher computes on numbers")
    }
}
