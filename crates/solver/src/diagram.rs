//! Binary decision diagrams of terms of one bit. They settle at once what follows from the control flow alone.
//!
//! Whatever is not bit logic is an atom, which may be true or false, so a diagram that is false is a proof.

use pebble_bits::{Binary, Domain, Node, Term, deeply};
use rustc_hash::FxHashMap;

use crate::Simplifier;

/// Of one operation. A term that takes more is an atom.
const MAX_STEPS: u32 = 20_000;
const MAX_NODES: usize = 2_000_000;
/// A comparison with a constant is followed into this many choices.
const MAX_CHOICE_DEPTH: u32 = 64;

/// Equal functions of the atoms are the same diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram(u32);

impl Diagram {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

/// The latest atom is tested first, so that one more condition on a path adds one node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Test {
    /// Counted from one.
    atom: u32,
    then: Diagram,
    other: Diagram,
}

pub struct Diagrams {
    tests: Vec<Test>,
    ids: FxHashMap<Test, Diagram>,
    choices: FxHashMap<[Diagram; 3], Diagram>,
    atoms: Vec<Term>,
    of_terms: FxHashMap<Term, Diagram>,
    /// For a word: it equals none of the constants that it has been compared with.
    is_other: FxHashMap<Term, Diagram>,
    steps_left: u32,
}

impl Default for Diagrams {
    fn default() -> Self {
        let leaf = |id| Test { atom: 0, then: id, other: id };
        let (ids, choices, atoms, of_terms, is_other) = Default::default();
        let tests = vec![leaf(Diagram::FALSE), leaf(Diagram::TRUE)];
        Self { tests, ids, choices, atoms, of_terms, is_other, steps_left: 0 }
    }
}

impl Diagrams {
    /// `None` if it is too large.
    pub fn choose(&mut self, condition: Diagram, then: Diagram, other: Diagram) -> Option<Diagram> {
        self.steps_left = if self.tests.len() < MAX_NODES { MAX_STEPS } else { 0 };
        self.chosen([condition, then, other])
    }

    pub fn and(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        self.choose(a, b, Diagram::FALSE)
    }

    pub fn and_not(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        self.choose(b, Diagram::FALSE, a)
    }

    pub fn or(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        self.choose(a, Diagram::TRUE, b)
    }

    pub fn implies(&mut self, a: Diagram, b: Diagram) -> bool {
        a == b || self.and_not(a, b) == Some(Diagram::FALSE)
    }

    pub fn excludes(&mut self, a: Diagram, b: Diagram) -> bool {
        self.and(a, b) == Some(Diagram::FALSE)
    }

    fn chosen(&mut self, key @ [condition, then, other]: [Diagram; 3]) -> Option<Diagram> {
        match key {
            [Diagram::TRUE, ..] => return Some(then),
            [Diagram::FALSE, ..] => return Some(other),
            [_, Diagram::TRUE, Diagram::FALSE] => return Some(condition),
            _ if then == other => return Some(then),
            _ => {}
        }
        if let Some(known) = self.choices.get(&key) {
            return Some(*known);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let tests = key.map(|id| (id, self.tests[id.0 as usize]));
        let atom = tests.iter().map(|(_, test)| test.atom).max()?;
        let [then, other] = [true, false].map(|truth| {
            tests.map(|(id, test)| match (test.atom == atom, truth) {
                (false, _) => id,
                (_, true) => test.then,
                (_, false) => test.other,
            })
        });
        let (then, other) = deeply(|| Some((self.chosen(then)?, self.chosen(other)?)))?;
        let found = if then == other { then } else { self.node(Test { atom, then, other }) };
        self.choices.insert(key, found);
        Some(found)
    }

    fn node(&mut self, test: Test) -> Diagram {
        *self.ids.entry(test).or_insert_with(|| {
            self.tests.push(test);
            Diagram(self.tests.len() as u32 - 1)
        })
    }

    fn atom(&mut self, term: Term) -> Diagram {
        self.atoms.push(term);
        self.node(Test {
            atom: self.atoms.len() as u32,
            then: Diagram::TRUE,
            other: Diagram::FALSE,
        })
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
            Node::Constant(bit) => Some(if bit.is_one() { Diagram::TRUE } else { Diagram::FALSE }),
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
                    _ => self.and_not(Diagram::TRUE, a).and_then(|not| self.choose(b, not, a)),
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
        self.tests[diagram.0 as usize].atom <= count
    }

    /// A term that holds exactly where the diagram does.
    pub fn term(&self, d: &Simplifier, diagram: Diagram) -> Term {
        self.written(d, diagram, &mut FxHashMap::default())
    }

    fn written(&self, d: &Simplifier, id: Diagram, known: &mut FxHashMap<Diagram, Term>) -> Term {
        let Test { atom, then, other } = self.tests[id.0 as usize];
        if atom == 0 || known.contains_key(&id) {
            return known.get(&id).copied().unwrap_or_else(|| d.bool(id == Diagram::TRUE));
        }
        let [then, other] = [then, other].map(|arm| deeply(|| self.written(d, arm, known)));
        *known.entry(id).or_insert(d.choose(&self.atoms[atom as usize - 1], &then, &other))
    }
}
