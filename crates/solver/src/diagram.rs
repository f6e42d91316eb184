//! Binary decision diagrams of terms of one bit. They settle at once what follows from the control flow alone.
//!
//! Whatever is not bit logic is an atom, which may be true or false, so a diagram that is false is a proof.

use std::ops::{Deref, DerefMut};

use pebble_bits::{Binary, Domain, Node, Term, deeply};
use rustc_hash::FxHashMap;

use crate::Simplifier;
use crate::bdd::{Bdd, Diagram, Test};

/// Of one operation. A term that takes more is an atom.
const MAX_STEPS: u32 = 20_000;
/// A comparison with a constant is followed into this many choices.
const MAX_CHOICE_DEPTH: u32 = 64;

/// The variables are the atoms, counted from one.
pub struct Diagrams {
    bdd: Bdd,
    atoms: Vec<Term>,
    of_terms: FxHashMap<Term, Diagram>,
    /// For a word: it equals none of the constants that it has been compared with.
    is_other: FxHashMap<Term, Diagram>,
}

impl Default for Diagrams {
    fn default() -> Self {
        let (atoms, of_terms, is_other) = Default::default();
        Self { bdd: Bdd::new(MAX_STEPS), atoms, of_terms, is_other }
    }
}

impl Deref for Diagrams {
    type Target = Bdd;

    fn deref(&self) -> &Bdd {
        &self.bdd
    }
}

impl DerefMut for Diagrams {
    fn deref_mut(&mut self) -> &mut Bdd {
        &mut self.bdd
    }
}

impl Diagrams {
    fn atom(&mut self, term: Term) -> Diagram {
        self.atoms.push(term);
        self.bdd.variable(self.atoms.len() as u32)
    }

    pub fn of(&mut self, d: &Simplifier, term: Term) -> Diagram {
        self.within(d, term, MAX_CHOICE_DEPTH)
    }

    fn within(&mut self, d: &Simplifier, term: Term, depth: u32) -> Diagram {
        if let Some(known) = self.of_terms.get(&term) {
            return *known;
        }
        let found = deeply(|| self.of_logic(d, term, depth)).unwrap_or_else(|| self.atom(term));
        self.of_terms.insert(term, found);
        found
    }

    fn of_logic(&mut self, d: &Simplifier, term: Term, depth: u32) -> Option<Diagram> {
        match d.graph.node(term) {
            Node::Constant(bit) => Some(Diagram::constant(bit.is_one())),
            Node::Choose(condition, then, other) => {
                let [condition, then, other] =
                    [condition, then, other].map(|term| self.of(d, term));
                self.choose(condition, then, other)
            }
            Node::Binary(op @ (Binary::And | Binary::Or | Binary::Xor), a, b) => {
                let [a, b] = [a, b].map(|term| self.of(d, term));
                match op {
                    Binary::And => self.and(a, b),
                    Binary::Or => self.or(a, b),
                    _ => self.xor(a, b),
                }
            }
            Node::Binary(op @ (Binary::Eq | Binary::Ult | Binary::Slt), a, b) => {
                let is_left = d.known(&b).is_some();
                let word =
                    (is_left || d.known(&a).is_some()).then_some(if is_left { a } else { b })?;
                let with = |arm: Term| {
                    if is_left { d.binary(op, &arm, &b) } else { d.binary(op, &a, &arm) }
                };
                match d.as_choice(&word) {
                    Some(choice) if depth > 0 => self.by_arms(d, choice, with, depth),
                    _ => (op == Binary::Eq).then(|| self.of_equation(term, word))?,
                }
            }
            Node::Extract { word, low } if depth > 0 => {
                self.by_arms(d, d.as_choice(&word)?, |arm| d.extract(&arm, low, 1), depth)
            }
            _ => None,
        }
    }

    fn by_arms(
        &mut self,
        d: &Simplifier,
        [condition, then, other]: [Term; 3],
        test: impl Fn(Term) -> Term,
        depth: u32,
    ) -> Option<Diagram> {
        let condition = self.of(d, condition);
        let [then, other] = [then, other].map(|arm| self.within(d, test(arm), depth - 1));
        self.choose(condition, then, other)
    }

    /// A word equals at most one constant, so this holds only where the earlier equations do not.
    fn of_equation(&mut self, equation: Term, word: Term) -> Option<Diagram> {
        let (atom, is_other) =
            (self.atom(equation), *self.is_other.get(&word).unwrap_or(&Diagram::TRUE));
        let rest = self.and_not(is_other, atom)?;
        self.is_other.insert(word, rest);
        self.and(is_other, atom)
    }

    pub fn atom_count(&self) -> u32 {
        self.atoms.len() as u32
    }

    /// Whether it tests only the first `count` atoms.
    pub fn is_of_atoms(&self, diagram: Diagram, count: u32) -> bool {
        self.test(diagram).variable <= count
    }

    /// A term that holds exactly where the diagram does.
    pub fn term(&self, d: &Simplifier, diagram: Diagram) -> Term {
        self.written(d, diagram, &mut FxHashMap::default())
    }

    fn written(&self, d: &Simplifier, id: Diagram, known: &mut FxHashMap<Diagram, Term>) -> Term {
        let Test { variable: atom, then, other } = self.test(id);
        if atom == 0 || known.contains_key(&id) {
            return known.get(&id).copied().unwrap_or_else(|| d.bool(id == Diagram::TRUE));
        }
        let [then, other] = [then, other].map(|arm| deeply(|| self.written(d, arm, known)));
        *known.entry(id).or_insert(d.choose(&self.atoms[atom as usize - 1], &then, &other))
    }
}
