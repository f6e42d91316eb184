//! Symbolic words: a graph of shared terms over variables.

use std::cell::RefCell;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{Binary, Bits, Concrete, Count, Domain};

/// A term of a [`Graph`]. A term is always greater than its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Variable,
    Constant(Bits),
    Binary(Binary, Term, Term),
    Count(Count, Term),
    Choose(Term, Term, Term),
    Extract {
        word: Term,
        low: u32,
    },
    Extend {
        word: Term,
        signed: bool,
    },
    Concat {
        high: Term,
        low: Term,
    },
    /// Some function, by its number, of two words.
    Apply(u32, Term, Term),
    /// See [`Domain::summarized`].
    Summary {
        function: u32,
        inputs: [Term; 2],
        value: Term,
    },
}

impl Node {
    pub fn operands(&self) -> SmallVec<[Term; 3]> {
        match *self {
            Self::Variable | Self::Constant(_) => smallvec![],
            Self::Count(_, word) | Self::Extract { word, .. } | Self::Extend { word, .. } => {
                smallvec![word]
            }
            Self::Binary(_, a, b) | Self::Apply(_, a, b) | Self::Concat { high: a, low: b } => {
                smallvec![a, b]
            }
            Self::Summary { inputs: [a, b], value, .. } => smallvec![value, a, b],
            Self::Choose(condition, then, other) => smallvec![condition, then, other],
        }
    }

    /// Computes the node in another domain, from its operands there. A variable has no value, nor has a
    /// function among numbers.
    pub fn compute<'a, D: Domain<Word: 'a>>(
        &self,
        d: &D,
        width: u32,
        operand: impl Fn(Term) -> &'a D::Word,
    ) -> Option<D::Word> {
        Some(match *self {
            Self::Variable => return None,
            Self::Apply(function, a, b) => return d.apply(function, operand(a), operand(b), width),
            Self::Summary { function, inputs, value } => {
                d.summarized(function, inputs.map(&operand), operand(value).clone())
            }
            Self::Constant(ref value) => d.constant(value.clone()),
            Self::Binary(op, a, b) => d.binary(op, operand(a), operand(b)),
            Self::Count(what, word) => d.count(what, operand(word)),
            Self::Choose(condition, then, other) => {
                d.choose(operand(condition), operand(then), operand(other))
            }
            Self::Extract { word, low } => d.extract(operand(word), low, width),
            Self::Extend { word, signed } => d.extend(operand(word), width, signed),
            Self::Concat { high, low } => d.concat(operand(high), operand(low)),
        })
    }
}

/// Values of terms. A variable or an application that is absent is zero.
pub type Assignment = FxHashMap<Term, Bits>;

/// The symbolic domain. It shares equal terms, folds constants and drops neutral operands, no more.
#[derive(Clone, Default)]
pub struct Graph {
    nodes: RefCell<Vec<(Node, u32)>>,
    shared: RefCell<FxHashMap<(Node, u32), Term>>,
}

impl Graph {
    pub fn variable(&self, width: u32) -> Term {
        self.push(Node::Variable, width)
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes.borrow()[term.index()].0.clone()
    }

    /// All of them in order, with their widths.
    pub fn nodes(&self) -> Vec<(Node, u32)> {
        self.nodes.borrow().clone()
    }

    /// The number of terms.
    pub fn size(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// The terms that `roots` depend on, themselves included, operands first.
    pub fn cone(&self, roots: &[Term]) -> Vec<Term> {
        self.cone_until(roots, |_| false)
    }

    /// Like [`Self::cone`], but does not look beneath the terms for which `is_leaf` holds.
    pub fn cone_until(&self, roots: &[Term], is_leaf: impl Fn(Term) -> bool) -> Vec<Term> {
        // Operands are smaller than their users, so the largest pending term is never met again.
        let mut pending = BinaryHeap::from(roots.to_vec());
        let mut cone = Vec::new();
        while let Some(term) = pending.pop() {
            if cone.last() != Some(&term) {
                cone.push(term);
                if !is_leaf(term) {
                    pending.extend(self.nodes.borrow()[term.index()].0.operands());
                }
            }
        }
        cone.reverse();
        cone
    }

    /// The variables that `roots` depend on, oldest first.
    pub fn variables(&self, roots: &[Term]) -> Vec<Term> {
        let mut cone = self.cone(roots);
        cone.retain(|term| self.node(*term) == Node::Variable);
        cone
    }

    /// Recomputes the terms beneath `roots` in `d`, which may be this graph. Terms in `given` keep
    /// the value they have there, and `free` supplies each other variable.
    pub fn translate<D: Domain>(
        &self,
        d: &D,
        roots: &[Term],
        mut given: FxHashMap<Term, D::Word>,
        mut free: impl FnMut(Term) -> D::Word,
    ) -> FxHashMap<Term, D::Word> {
        for term in self.cone_until(roots, |term| given.contains_key(&term)) {
            if !given.contains_key(&term) {
                let computed =
                    self.node(term).compute(d, self.width(&term), |operand| &given[&operand]);
                given.insert(term, computed.unwrap_or_else(|| free(term)));
            }
        }
        given
    }

    /// `root` with some terms replaced by others.
    pub fn substitute(&self, root: Term, given: impl IntoIterator<Item = (Term, Term)>) -> Term {
        self.translate(self, &[root], given.into_iter().collect(), |variable| variable)[&root]
    }

    /// `root` with each of `variables` replaced by its value in `model`.
    pub fn pin(&self, root: Term, variables: &[Term], model: &Assignment) -> Term {
        let constant = |variable: &Term| (*variable, self.constant(self.value(*variable, model)));
        self.substitute(root, variables.iter().map(constant))
    }

    /// The value of every term beneath `roots`.
    pub fn evaluate(&self, roots: &[Term], inputs: &Assignment) -> Assignment {
        self.translate(&Concrete, roots, inputs.clone(), |term| Bits::zero(self.width(&term)))
    }

    pub fn value(&self, term: Term, inputs: &Assignment) -> Bits {
        inputs.get(&term).cloned().unwrap_or_else(|| self.evaluate(&[term], inputs)[&term].clone())
    }

    fn push(&self, node: Node, width: u32) -> Term {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push((node, width));
        Term(nodes.len() as u32 - 1)
    }

    fn share(&self, node: Node, width: u32) -> Term {
        let mut shared = self.shared.borrow_mut();
        *shared.entry((node, width)).or_insert_with_key(|(node, _)| self.push(node.clone(), width))
    }
}

impl Domain for Graph {
    type Word = Term;

    fn width(&self, word: &Term) -> u32 {
        self.nodes.borrow()[word.index()].1
    }

    fn constant(&self, value: Bits) -> Term {
        let width = value.width();
        self.share(Node::Constant(value), width)
    }

    fn unknown(&self, width: u32) -> Option<Term> {
        Some(self.variable(width))
    }

    fn apply(&self, function: u32, a: &Term, b: &Term, width: u32) -> Option<Term> {
        Some(self.share(Node::Apply(function, *a, *b), width))
    }

    fn summarized(&self, function: u32, inputs: [&Term; 2], value: Term) -> Term {
        match self.known(&value) {
            Some(_) => value,
            None => self.share(
                Node::Summary { function, inputs: inputs.map(|input| *input), value },
                self.width(&value),
            ),
        }
    }

    fn is_before(&self, a: &Term, b: &Term) -> bool {
        a < b
    }

    fn as_choice(&self, word: &Term) -> Option<[Term; 3]> {
        if let Node::Choose(condition, then, other) = self.node(*word) {
            Some([condition, then, other])
        } else {
            None
        }
    }

    fn known(&self, word: &Term) -> Option<Bits> {
        match &self.nodes.borrow()[word.index()].0 {
            Node::Constant(value) => Some(value.clone()),
            _ => None,
        }
    }

    fn binary(&self, op: Binary, a: &Term, b: &Term) -> Term {
        use Binary::*;
        match (self.known(a), self.known(b)) {
            (Some(a), Some(b)) => return self.constant(a.binary(op, &b)),
            (Some(_), None) if op.commutes() => return self.binary(op, b, a),
            (None, None) if op.commutes() && a > b => return self.binary(op, b, a),
            (None, Some(value)) => match op {
                Add | Sub | Or | Xor | Shl | LShr | AShr if value.is_zero() => return *a,
                And if value.is_all_ones() => return *a,
                And | Mul if value.is_zero() => return *b,
                Or if value.is_all_ones() => return *b,
                _ => {}
            },
            _ if a == b && matches!(op, And | Or) => return *a,
            _ => {}
        }
        self.share(Node::Binary(op, *a, *b), if op.is_test() { 1 } else { self.width(a) })
    }

    fn count(&self, what: Count, word: &Term) -> Term {
        match self.known(word) {
            Some(value) => self.constant(Concrete.count(what, &value)),
            None => self.share(Node::Count(what, *word), self.width(word)),
        }
    }

    fn choose(&self, condition: &Term, then: &Term, other: &Term) -> Term {
        match self.known(condition) {
            Some(value) if value.is_zero() => *other,
            None if then != other => {
                self.share(Node::Choose(*condition, *then, *other), self.width(then))
            }
            _ => *then,
        }
    }

    fn extract(&self, word: &Term, low: u32, width: u32) -> Term {
        match self.known(word) {
            _ if width == self.width(word) => *word,
            Some(value) => self.constant(value.extract(low, width)),
            None => self.share(Node::Extract { word: *word, low }, width),
        }
    }

    fn extend(&self, word: &Term, width: u32, signed: bool) -> Term {
        match self.known(word) {
            _ if width == self.width(word) => *word,
            Some(value) => self.constant(value.extend(width, signed)),
            None => self.share(Node::Extend { word: *word, signed }, width),
        }
    }

    fn concat(&self, high: &Term, low: &Term) -> Term {
        match (self.known(high), self.known(low)) {
            (Some(high), Some(low)) => self.constant(high.concat(&low)),
            _ => self
                .share(Node::Concat { high: *high, low: *low }, self.width(high) + self.width(low)),
        }
    }
}

/// A domain whose words are terms.
pub trait Terms: Domain<Word = Term> {
    fn variable(&self, width: u32) -> Term {
        self.unknown(width).expect("terms may be variables")
    }
}

impl<D: Domain<Word = Term>> Terms for D {}
