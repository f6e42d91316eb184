//! Symbolic memory: unknown bytes at the start, and a list of stores over them.

use pebble_bits::{Binary, Bits, Domain, Graph, Node, Term};
use pebble_interp::Scalar;
use pebble_interp::machine::{Site, Value, World};
use pebble_ir::pointer::{ACCESS, ADDRESS, END, START, WRITE};
use pebble_solver::Budget;
use rustc_hash::FxHashMap;

/// What both functions see.
#[derive(Default)]
pub struct Shared {
    /// The bytes that either reads before anything is stored there, with their addresses.
    pub initial: Vec<(Term, Scalar<Term>)>,
    /// If it is present, the n-th choice of a width is the same in both.
    pub choices: Option<FxHashMap<(usize, u32), Term>>,
}

/// What one function sees.
pub struct Side<'a> {
    graph: &'a Graph,
    budget: &'a Budget,
    shared: &'a mut Shared,
    /// Each with its condition and its address.
    pub stores: Vec<(Term, Term, Scalar<Term>)>,
    pub choices: Vec<(Site, Term)>,
}

impl<'a> Side<'a> {
    pub fn new(graph: &'a Graph, shared: &'a mut Shared, budget: &'a Budget) -> Self {
        Self { graph, budget, shared, stores: Vec::new(), choices: Vec::new() }
    }

    pub fn has_written(&self, address: Term) -> Term {
        let g = self.graph;
        g.any(
            self.stores
                .iter()
                .map(|(condition, at, _)| g.and(condition, &is_same(g, address, *at))),
        )
    }

    fn initial_byte(&mut self, address: Term) -> Scalar<Term> {
        let g = self.graph;
        if let Some((_, byte)) = self.shared.initial.iter().find(|(earlier, _)| *earlier == address)
        {
            return *byte;
        }
        let fresh = Scalar { bits: g.variable(8), poison: g.variable(1) };
        let byte = self.shared.initial.iter().fold(fresh, |other, (earlier, byte)| {
            Scalar::choose(g, &is_same(g, address, *earlier), byte, &other)
        });
        self.shared.initial.push((address, byte));
        byte
    }
}

/// Most accesses are at constant offsets from a few pointers, which settles this without the solver.
fn is_same(g: &Graph, a: Term, b: Term) -> Term {
    let split = |mut address: Term| {
        let mut offset = Bits::zero(64);
        while let Node::Binary(Binary::Add, base, step) = g.node(address) {
            let Some(step) = g.known(&step) else { break };
            (address, offset) = (base, offset.binary(Binary::Add, &step));
        }
        (address, offset)
    };
    let ((a, i), (b, j)) =
        if split(a) < split(b) { (split(a), split(b)) } else { (split(b), split(a)) };
    if a == b {
        g.bool(i == j)
    } else {
        g.eq(&g.sub(&a, &b), &g.constant(j.binary(Binary::Sub, &i)))
    }
}

impl World<Graph> for Side<'_> {
    fn choice(&mut self, site: Site, width: u32) -> Term {
        let fresh = || self.graph.variable(width);
        let choice = match &mut self.shared.choices {
            Some(shared) => *shared.entry((self.choices.len(), width)).or_insert_with(fresh),
            None => fresh(),
        };
        self.choices.push((site, choice));
        choice
    }

    fn is_cancelled(&self) -> bool {
        self.budget.is_exhausted()
    }

    fn load(&mut self, address: &Term) -> Scalar<Term> {
        let (g, before) = (self.graph, self.initial_byte(*address));
        self.stores.iter().fold(before, |older, (condition, at, byte)| {
            Scalar::choose(g, &g.and(condition, &is_same(g, *address, *at)), byte, &older)
        })
    }

    fn store(&mut self, condition: &Term, address: &Term, byte: &Scalar<Term>) {
        self.stores.push((*condition, *address, *byte));
    }
}

/// What holds of any pointers that a caller can pass.
pub fn are_possible(g: &Graph, pointers: &[&Value<Term>]) -> Term {
    let bounds = |pointer: &Value<Term>| (pointer[START].bits, pointer[END].bits);
    let is_live = |pointer: &Value<Term>| g.is_nonzero(&pointer[ACCESS].bits);
    let mut facts = Vec::new();
    for (index, pointer) in pointers.iter().enumerate() {
        let (start, end) = bounds(pointer);
        let is_write_only =
            g.eq(&pointer[ACCESS].bits, &g.like(&pointer[ACCESS].bits, WRITE as i64));
        facts.extend([
            g.ule(&start, &end),
            g.not(&g.is_negative(&g.sub(&end, &start))),
            g.not(&is_write_only),
        ]);
        facts.push(g.implies(&g.is_zero(&start), &g.is_zero(&end)));
        for other in &pointers[..index] {
            let (other_start, other_end) = bounds(other);
            let is_same = g.and(&g.eq(&start, &other_start), &g.eq(&end, &other_end));
            let is_apart = g.or(&g.ule(&end, &other_start), &g.ule(&other_end, &start));
            facts.push(
                g.implies(&g.and(&is_live(pointer), &is_live(other)), &g.or(&is_same, &is_apart)),
            );
        }
    }
    g.all(facts)
}

/// What a caller can tell of a returned pointer. A parameter's `readonly` ends with the call, and LLVM
/// takes any pointer that equals null for null.
pub fn as_result(g: &Graph, pointer: &Value<Term>) -> Value<Term> {
    let is_null = g.is_zero(&pointer[ADDRESS].bits);
    let part = |part: &Scalar<Term>| Scalar {
        bits: g.choose(&is_null, &g.like(&part.bits, 0), &part.bits),
        ..*part
    };
    [pointer[ADDRESS], part(&pointer[START]), part(&pointer[END])].into_iter().collect()
}
