//! A goal as a function of its atoms: the comparisons of words, and the bits that are free.

use itertools::Itertools;
use pebble_bits::{Bits, Concrete, Domain, Graph, Node, Term, deeply};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bdd::{Bdd, Diagram};
use crate::widths::{AnyWidths, Leaf};

const MAX_STEPS: u32 = 200_000;
/// Each term has this many variables. The first is its truth, and the others are for its users to share out.
pub const SLOTS: u32 = 64;

pub struct Skeleton<'g> {
    pub graph: &'g Graph,
    pub widths: Option<&'g AnyWidths>,
    pub bdd: Bdd,
    diagrams: FxHashMap<Term, Diagram>,
    atoms: FxHashMap<u32, Term>,
}

pub fn variable_of(atom: Term) -> u32 {
    (atom.index() as u32 + 1) * SLOTS
}

impl<'g> Skeleton<'g> {
    pub fn new(graph: &'g Graph, widths: Option<&'g AnyWidths>) -> Self {
        let (diagrams, atoms) = Default::default();
        Self { graph, widths, bdd: Bdd::new(MAX_STEPS), diagrams, atoms }
    }

    pub fn leaf(&self, term: Term) -> Option<Leaf> {
        self.widths?.leaf(term)
    }

    pub fn atom(&self, variable: u32) -> Term {
        self.atoms[&variable]
    }

    pub fn is_bit(&self, term: Term) -> bool {
        self.graph.width(&term) == 1
    }

    pub fn is_atom(&self, term: Term) -> bool {
        let node = self.graph.node(term);
        self.is_bit(term)
            && (matches!(node, Node::Variable | Node::Apply(..))
                || !node.operands().iter().all(|own| self.is_bit(*own)))
    }

    /// Of a term of one bit. `None` if it is too large.
    pub fn of(&mut self, term: Term) -> Option<Diagram> {
        if let Some(known) = self.diagrams.get(&term) {
            return Some(*known);
        }
        let found = if self.is_atom(term) {
            self.atoms.insert(variable_of(term), term);
            self.bdd.variable(variable_of(term))
        } else {
            deeply(|| self.by_table(&self.graph.node(term), &mut Vec::new()))?
        };
        self.diagrams.insert(term, found);
        Some(found)
    }

    /// An operation on bits, given the values of its first operands.
    fn by_table(&mut self, node: &Node, given: &mut Vec<Bits>) -> Option<Diagram> {
        let operands = node.operands().into_iter().unique().collect_vec();
        let Some(next) = operands.get(given.len()) else {
            let value = |operand| {
                &given[operands.iter().position(|own| *own == operand).expect("it is one")]
            };
            return Some(Diagram::constant(node.compute(&Concrete, 1, value)?.is_one()));
        };
        let [then, other] = [true, false].map(|truth| {
            given.push(Bits::bool(truth));
            (self.by_table(node, given), given.pop()).0
        });
        let condition = self.of(*next)?;
        self.bdd.choose(condition, then?, other?)
    }

    /// The diagram of `goal`, without the free bits that no word depends on.
    pub fn goal(&mut self, goal: Term) -> Option<Diagram> {
        let (whole, cone) = (self.of(goal)?, self.graph.cone(&[goal]));
        let words = cone.iter().copied().filter(|term| !self.is_bit(*term)).collect_vec();
        let needed: FxHashSet<Term> = self.graph.cone(&words).into_iter().collect();
        let is_idle =
            |term: &Term| self.graph.node(*term) == Node::Variable && !needed.contains(term);
        let idle: FxHashSet<u32> = cone.into_iter().filter(is_idle).map(variable_of).collect();
        self.bdd.forgetting(whole, |variable| idle.contains(&variable))
    }
}
