//! Rules out truth values of a goal's atoms at all widths, by reading its words bit by bit.
//!
//! Sums, bit logic and comparisons are small automata. Widths and the amounts of shifts only say where on the axis
//! things begin and end, so the integers decide the order of those marks, and the automata run along each.

mod automaton;
mod circuit;
mod orders;

use automaton::Automaton;
use circuit::{Circuit, Flow, Place, Summand};
use itertools::Itertools;
use orders::Orders;
use pebble_bits::{Binary, Node, Term};
use rustc_hash::FxHashSet;

use crate::Budget;
use crate::bdd::Diagram;
use crate::integers::{Case, Polynomial, Step, Stop};
use crate::skeleton::{Skeleton, variable_of};
use crate::widths::{AnyWidths, Leaf};

/// What is left of `open`, which is `goal` as a diagram. The `lemmas` hold for all inputs.
pub fn narrowed(
    d: &AnyWidths,
    skeleton: &mut Skeleton<'_>,
    goal: Term,
    lemmas: Term,
    mut open: Diagram,
    budget: &Budget,
) -> Diagram {
    let (own, mut streams) = (d.graph.cone(&[goal]), 0);
    for is_thorough in [false, true] {
        let mut attempt = || {
            (open != Diagram::FALSE).then_some(())?;
            let lemmas = skeleton.of(lemmas)?;
            let known = skeleton.bdd.and(open, lemmas)?;
            let (circuit, numeric) = circuit(d, skeleton, known, is_thorough)?;
            (std::mem::replace(&mut streams, circuit.streams.len()) < streams).then_some(())?;
            let left =
                by_cases(skeleton, &circuit, &numeric, Case::new(skeleton, budget).ok()?, known)?;
            let kept: FxHashSet<u32> = own.iter().copied().map(variable_of).collect();
            skeleton.bdd.forgetting(left, |variable| !kept.contains(&variable))
        };
        open = attempt().unwrap_or(open);
    }
    open
}

/// The variables, counts and widths that it is a sum of, if it is one.
fn summands(d: &AnyWidths, roots: &[Term]) -> (Vec<Term>, bool) {
    let (mut pending, mut leaves, mut is_sum) = (roots.to_vec(), Vec::new(), true);
    let mut seen = FxHashSet::default();
    while let Some(term) = pending.pop() {
        match d.graph.node(term) {
            _ if !seen.insert(term) || matches!(d.leaf(term), Some(Leaf::Number(_))) => {}
            Node::Variable | Node::Count(..) => leaves.push(term),
            Node::Choose(_, then, other) => pending.extend([then, other]),
            node => {
                is_sum &= !matches!(node, Node::Binary(op, ..) if !matches!(op, Binary::Add | Binary::Sub));
                pending.extend(node.operands());
            }
        }
    }
    (leaves, is_sum)
}

/// Also gives the atoms that are about amounts and widths, which are left to the integers.
fn circuit(
    d: &AnyWidths,
    skeleton: &mut Skeleton<'_>,
    open: Diagram,
    is_thorough: bool,
) -> Option<(Circuit, Vec<Term>)> {
    let roots = skeleton
        .bdd
        .support(open)
        .into_iter()
        .map(|variable| skeleton.atom(variable))
        .collect_vec();
    let cone = d.graph.cone(&roots);
    let amounts = cone.iter().filter_map(|term| match d.graph.node(*term) {
        Node::Binary(op, _, amount) if op.is_shift() => Some(amount),
        _ => None,
    });
    let amounts = summands(d, &amounts.collect_vec()).0;
    let is_plain = |leaf: &Term| d.graph.node(*leaf) == Node::Variable && d.leaf(*leaf).is_none();
    let leaves = |atom: &Term| summands(d, &d.graph.node(*atom).operands());
    let (numeric, others): (Vec<_>, Vec<_>) =
        cone.iter().copied().filter(|term| skeleton.is_atom(*term)).partition(|atom| {
            let (leaves, is_sum) = leaves(atom);
            is_sum && leaves.iter().any(|leaf| amounts.contains(leaf) || !is_plain(leaf))
        });
    let (mut circuit, origin) = (Circuit::default(), Place::default());
    others.iter().try_for_each(|atom| circuit.add_atom(d, skeleton, *atom, &origin))?;
    let is_read = |leaf: &Term| circuit.streams.iter().any(|own| own.term == *leaf);
    let mixed = numeric
        .iter()
        .filter(|atom| leaves(atom).0.iter().all(is_plain) && leaves(atom).0.iter().any(is_read));
    let mut atoms = others.into_iter().chain(mixed.copied()).collect_vec();
    let mut done = 0;
    while done < atoms.len() + circuit.signs.len() {
        atoms.append(&mut circuit.signs);
        circuit.add_atom(d, skeleton, atoms[done], &origin)?;
        done += 1;
    }
    // What an atom says of a variable, it has to say of each copy.
    let copies = |circuit: &Circuit| {
        let free = circuit.streams.iter().filter(|own| matches!(own.flow, Flow::Free));
        free.map(|own| (own.term, own.place.clone())).collect_vec()
    };
    let all = copies(&circuit);
    for atom in atoms.into_iter().filter(|_| is_thorough) {
        let mut alone = Circuit::default();
        alone.add_atom(d, skeleton, atom, &origin)?;
        let own = copies(&alone);
        let is_spread = own
            .iter()
            .any(|(term, place)| own.iter().any(|other| other.0 == *term && other.1 != *place));
        for ((term, place), (same, other)) in
            own.iter().filter(|_| !is_spread).cartesian_product(&all)
        {
            if term == same {
                circuit.add_atom(d, skeleton, atom, &other.minus(place))?;
            }
        }
    }
    Some((circuit, numeric))
}

/// Decides the `numeric` atoms, and what else the places of the marks depend on.
fn by_cases(
    skeleton: &mut Skeleton<'_>,
    circuit: &Circuit,
    numeric: &[Term],
    mut case: Case<'_>,
    open: Diagram,
) -> Option<Diagram> {
    if open == Diagram::FALSE {
        return Some(open);
    }
    case.facts.budget.spend(5).ok()?;
    let support = skeleton.bdd.support(open);
    let next = numeric.iter().find(|atom| support.contains(&variable_of(**atom)));
    let places = case.take_in(skeleton).and_then(|()| match next {
        Some(atom) => Err(Stop::Atom(*atom)),
        None => places(skeleton, circuit, &mut case),
    });
    let split = match places {
        Ok(places) => {
            let decided =
                case.decided.iter().sorted().try_fold(open, |open, (variable, (truth, _))| {
                    let atom = skeleton.bdd.variable(*variable);
                    if *truth {
                        skeleton.bdd.and(open, atom)
                    } else {
                        skeleton.bdd.and_not(open, atom)
                    }
                })?;
            let automaton = &mut Automaton::new(circuit, &mut skeleton.bdd);
            return Orders::explore(
                automaton,
                &places,
                &case.facts.simplex,
                decided,
                case.facts.budget,
            );
        }
        Err(Stop::Conflict(_)) => return Some(Diagram::FALSE),
        Err(Stop::GivenUp) => return None,
        Err(split) => split,
    };
    let mut found = Diagram::FALSE;
    for truth in [false, true] {
        let mut case = case.clone();
        let open = if let Stop::Atom(atom) = split {
            skeleton.bdd.given(open, variable_of(atom), truth)?
        } else {
            open
        };
        let left = match case.take_side(&split, truth, 0) {
            Ok(()) => by_cases(skeleton, circuit, numeric, case, open)?,
            Err(Stop::Conflict(_)) => Diagram::FALSE,
            Err(_) => return None,
        };
        found = skeleton.bdd.or(found, left)?;
    }
    Some(found)
}

fn places(
    skeleton: &mut Skeleton<'_>,
    circuit: &Circuit,
    case: &mut Case<'_>,
) -> Step<Vec<Polynomial>> {
    let mut place = |mark: &Place| {
        mark.0.iter().try_fold(Polynomial::default(), |sum, (summand, weight)| {
            let value = match *summand {
                Summand::One => Polynomial::number(1),
                Summand::Width(bits) => case.width(bits),
                Summand::Amount(term) => case.value(skeleton, term)?,
            };
            Ok(sum + &(value * *weight))
        })
    };
    let places: Vec<_> = circuit.marks.iter().map(&mut place).try_collect()?;
    Ok(places.iter().map(|own| case.facts.normal(own)).collect())
}
