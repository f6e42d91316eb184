//! Refutes a goal by reasoning over the integers, whatever its widths. It never finds a model.
//!
//! The search decides the atoms, and whether each sum or product wraps. In each case all words are polynomials,
//! a quotient is a variable between two bounds, and a shift multiplies by a power that obeys a few laws.

mod case;
mod facts;
mod polynomial;
mod products;
mod simplex;

pub use case::Case;
pub use facts::{Step, Stop};
use pebble_bits::{Binary, Domain, Graph, Node, Term};
pub use polynomial::Polynomial;
pub use simplex::{Reasons, Simplex};

use crate::Budget;
use crate::bdd::Diagram;
use crate::skeleton::{Skeleton, variable_of};

/// Of the splits that follow when all atoms are decided.
const MAX_LATE_SPLITS: u32 = 7;

/// Of a goal. The cases of a larger one are too many.
const MAX_TERMS: usize = 400;

/// Whether `goal` has what is hard for a circuit.
pub fn may_help(graph: &Graph, goal: Term) -> bool {
    let cone = graph.cone(&[goal]);
    let is_open = |term: Term| graph.known(&term).is_none();
    let is_hard = |term: &Term| match graph.node(*term) {
        Node::Binary(Binary::Mul, a, b) => is_open(a) && is_open(b),
        Node::Binary(op, _, amount) if op.is_shift() => is_open(amount),
        _ => crate::lemmas::is_arithmetic(graph, *term),
    };
    cone.len() <= MAX_TERMS && cone.iter().any(is_hard)
}

/// Whether `goal` is shown never to hold.
pub fn refutes_over_integers(graph: &Graph, goal: Term, budget: &Budget) -> bool {
    let mut skeleton = Skeleton::new(graph, None);
    skeleton.goal(goal).is_some_and(|open| refutes(&mut skeleton, goal, open, budget))
}

/// `open` is what is left of `goal`.
pub fn refutes(skeleton: &mut Skeleton<'_>, goal: Term, open: Diagram, budget: &Budget) -> bool {
    let graph = skeleton.graph;
    let is_signed = |term: Term| {
        matches!(graph.node(term), Node::Binary(Binary::SMulOverflow | Binary::AShr, ..))
    };
    let splits_signs = graph.cone(&[goal]).into_iter().any(is_signed);
    open == Diagram::FALSE
        || Case::new(skeleton, budget).is_ok_and(|mut case| {
            case.splits_signs = splits_signs;
            search(skeleton, case, Place { open, depth: 0, of_atoms: 0, late_splits: 0 }).is_some()
        })
}

#[derive(Clone, Copy)]
struct Place {
    /// The goal, given the atoms that are decided.
    open: Diagram,
    depth: u32,
    /// The splits on atoms.
    of_atoms: Reasons,
    late_splits: u32,
}

/// Why there is no such case, if that is shown.
fn search(skeleton: &mut Skeleton<'_>, mut case: Case<'_>, mut place: Place) -> Option<Reasons> {
    if place.open == Diagram::FALSE {
        return Some(place.of_atoms);
    }
    let mut next = None;
    for variable in skeleton.bdd.support(place.open) {
        let [then, other] = [
            skeleton.bdd.given(place.open, variable, true)?,
            skeleton.bdd.given(place.open, variable, false)?,
        ];
        match (then == Diagram::FALSE, other == Diagram::FALSE) {
            (false, false) => _ = next.get_or_insert(skeleton.atom(variable)),
            (_, is_true) => {
                case.decide(skeleton.atom(variable), is_true, place.of_atoms);
                place.open = if is_true { then } else { other };
            }
        }
    }
    case.facts.budget.spend(5).ok()?;
    let step = case.take_in(skeleton).and_then(|()| match next {
        Some(atom) => Err(Stop::Atom(atom)),
        None => {
            place.late_splits += 1;
            case.cancel_factors()?;
            products::refute(&mut case.facts)
        }
    });
    let stop = match step.err()? {
        Stop::Conflict(reasons) => return Some(reasons),
        Stop::GivenUp => return None,
        stop => stop,
    };
    (place.late_splits <= MAX_LATE_SPLITS && place.depth < Reasons::BITS).then_some(())?;
    let (split, mut all): (Reasons, Reasons) = (1 << place.depth, 0);
    for truth in [false, true] {
        let (mut case, mut place) = (case.clone(), Place { depth: place.depth + 1, ..place });
        if let Stop::Atom(atom) = stop {
            (place.open, place.of_atoms) =
                (skeleton.bdd.given(place.open, variable_of(atom), truth)?, place.of_atoms | split);
        }
        let reasons = match case.take_side(&stop, truth, split) {
            Ok(()) => pebble_bits::deeply(|| search(skeleton, case, place))?,
            Err(Stop::Conflict(reasons)) => reasons,
            Err(_) => return None,
        };
        if reasons & split == 0 {
            return Some(reasons);
        }
        all |= reasons & !split;
    }
    Some(all)
}

impl Case<'_> {
    /// Of a split.
    pub fn take_side(&mut self, split: &Stop, truth: bool, reasons: Reasons) -> Step {
        self.facts.reasons = reasons;
        match split {
            Stop::Atom(atom) => {
                self.decide(*atom, truth, reasons);
                Ok(())
            }
            Stop::Sign(own) => self.facts.bound(&if truth { own.clone() } else { -own - 1 }),
            Stop::Conflict(_) | Stop::GivenUp => Err(Stop::GivenUp),
        }
    }
}
