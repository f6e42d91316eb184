//! What the instructions of a rule leave open, and who chooses.
//!
//! The pattern has to have a way to give what the result gives, so the choices of its root are ours. Those of
//! an inner instruction are ours only if it goes away with the root: other users see what it chooses.

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_bits::{Term, Terms};
use pebble_interp::float::{CHOICES, SIGN_CHOICES};
use pebble_ir::Op;
use pebble_rules::rule::{Argument, Condition, NodeId, Rule};
use rustc_hash::FxHashMap;

/// All that one instruction chooses.
pub struct Open {
    pub node: NodeId,
    pub word: Term,
    pub is_ours: Term,
    /// For each bit of a floating-point operation, its variable for when it is ours and for when it is not.
    bits: Vec<[Term; 2]>,
}

#[derive(Default)]
pub struct Choices {
    pub open: Vec<Open>,
    /// The nodes that the rule asks [`Fact::Private`] of.
    private: FxHashMap<NodeId, Term>,
}

impl Choices {
    pub fn new(g: &impl Terms, rule: &Rule) -> Self {
        let asked = rule.atoms().filter_map(|atom| match atom {
            Condition::Fact(Fact::Private, of) => {
                if let Argument::Value(node) = of[0] {
                    Some(node)
                } else {
                    None
                }
            }
            _ => None,
        });
        Self {
            open: Vec::new(),
            private: asked.unique().map(|node| (node, g.variable(1))).collect(),
        }
    }

    pub fn is_private(&self, g: &impl Terms, node: NodeId) -> Term {
        self.private.get(&node).copied().unwrap_or(g.bool(false))
    }

    /// Of one that is not the root.
    pub fn of_freeze(&mut self, g: &impl Terms, node: NodeId, width: u32) -> Term {
        let word = g.variable(width);
        self.open.push(Open { node, word, is_ours: g.bool(false), bits: Vec::new() });
        word
    }

    pub fn of_float(&mut self, g: &impl Terms, rule: &Rule, node: NodeId) -> Vec<Term> {
        let path = rule
            .pattern()
            .map(|(id, _)| id)
            .filter(|id| *id != rule.root && rule.depends_on(*id, node));
        // A proof is of one case, and all cases would have to do with one choice.
        let has_cases = rule.node(rule.root).instruction().is_some_and(|own| own.op == Op::Switch);
        let is_ours = match node > rule.root || has_cases || rule.depends_on(rule.result, node) {
            true => g.bool(false),
            false => g.all(path.map(|id| self.is_private(g, id))),
        };
        let bits = (0..CHOICES).map(|_| [0; 2].map(|_| g.variable(1))).collect_vec();
        let chosen =
            bits.iter().map(|[ours, theirs]| g.choose(&is_ours, ours, theirs)).collect_vec();
        let word = chosen
            .iter()
            .copied()
            .reduce(|low, high| g.concat(&high, &low))
            .expect("there are some");
        self.open.push(Open { node, word, is_ours, bits });
        chosen
    }

    /// The variables that are ours to set.
    pub fn ours(&self, g: &impl Terms) -> Vec<Term> {
        let open = self.open.iter().filter(|open| !g.is(&open.is_ours, false));
        open.flat_map(|open| &open.bits).map(|[ours, _]| *ours).collect()
    }

    /// Likely settings of [`Self::ours`]: the instructions choose as those of the result do, but perhaps for the sign.
    pub fn guesses(&self, g: &impl Terms, rule: &Rule) -> Vec<FxHashMap<Term, Term>> {
        let mut copying: FxHashMap<_, _> =
            self.ours(g).into_iter().map(|ours| (ours, g.bool(false))).collect();
        let [old, new] = [false, true].map(|is_made| {
            let open = self.open.iter().filter(move |open| (open.node > rule.root) == is_made);
            open.filter(|open| !open.bits.is_empty()).rev().collect_vec()
        });

        let bits = old.iter().zip(&new).flat_map(|(old, new)| old.bits.iter().zip(&new.bits));
        copying.extend(bits.map(|([ours, _], [_, theirs])| (*ours, *theirs)));
        let inverting = old.first().filter(|last| last.node == rule.root).map(|root| {
            let signs = SIGN_CHOICES
                .map(|index| root.bits[index][0])
                .map(|ours| (ours, g.not(&copying[&ours])));
            copying.clone().into_iter().chain(signs).collect()
        });
        [copying].into_iter().chain(inverting).collect()
    }
}
