//! Uses what a goal asserts outright to simplify the rest of it.

use pebble_bits::{Assignment, Binary, Domain, Graph, Node, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Simplifier;
use crate::{Budget, Exhausted};

const MAX_ROUNDS: usize = 6;

/// A goal with the same models once the variables in the assignment take their values.
pub fn propagate(
    terms: &Simplifier,
    mut goal: Term,
    budget: &Budget,
) -> Result<(Term, Assignment), Exhausted> {
    let graph = &terms.graph;
    let mut fixed = Assignment::default();
    for _ in 0..MAX_ROUNDS {
        let Some(asserted) = asserted(graph, goal) else { return Ok((graph.bool(false), fixed)) };
        let replacements = replacements(graph, &asserted);
        let roots: Vec<Term> = asserted.iter().map(|(term, _)| *term).collect();
        let cone = graph.cone(&roots);
        budget.spend(cone.len() as u64)?;
        // Each replaced term is restated once, over operands that are replaced already. Operands are
        // older than their users, so no fact is used to simplify itself.
        let mut rebuilt: FxHashMap<Term, Term> = FxHashMap::default();
        let mut restated = Vec::new();
        for term in cone {
            let node = graph.node(term);
            let is_untouched = node.operands().iter().all(|operand| rebuilt[operand] == *operand);
            let computed = (!is_untouched)
                .then(|| node.compute(terms, graph.width(&term), |operand| &rebuilt[&operand]));
            let mut value = computed.flatten().unwrap_or(term);
            if let Some(replacement) = replacements.get(&term) {
                let replacement = *rebuilt.get(replacement).unwrap_or(replacement);
                match graph.known(&replacement).filter(|_| node == Node::Variable) {
                    Some(constant) => _ = fixed.insert(term, constant),
                    None => restated.push(terms.eq(&value, &replacement)),
                }
                value = replacement;
            }
            rebuilt.insert(term, value);
        }
        let before = std::mem::replace(&mut goal, terms.all(restated));
        if goal == before || rebuilt.iter().all(|(old, new)| old == new || roots.contains(old)) {
            break;
        }
    }
    Ok((goal, fixed))
}

/// The terms whose truth values make up `goal`, oldest first; `None` if two contradict each other.
pub fn asserted(graph: &Graph, goal: Term) -> Option<Vec<(Term, bool)>> {
    let (mut pending, mut seen) = (vec![(goal, true)], FxHashSet::default());
    let mut atoms = Vec::new();
    while let Some((term, truth)) = pending.pop() {
        if seen.contains(&(term, !truth)) || graph.is(&term, !truth) {
            return None;
        }
        match graph.node(term) {
            _ if !seen.insert((term, truth)) => {}
            Node::Constant(_) => {}
            Node::Binary(Binary::And, a, b) if truth => pending.extend([(a, true), (b, true)]),
            Node::Binary(Binary::Or, a, b) if !truth => pending.extend([(a, false), (b, false)]),
            Node::Binary(Binary::Xor, a, b) if graph.is(&b, true) => pending.push((a, !truth)),
            _ => atoms.push((term, truth)),
        }
    }
    atoms.sort_unstable();
    Some(atoms)
}

/// For some terms, a constant or an older term that the assertions make them equal to.
fn replacements(graph: &Graph, asserted: &[(Term, bool)]) -> FxHashMap<Term, Term> {
    let mut replacements: FxHashMap<Term, Term> =
        asserted.iter().map(|(term, truth)| (*term, graph.bool(*truth))).collect();
    for (term, truth) in asserted {
        if let (Node::Binary(Binary::Eq, a, b), true) = (graph.node(*term), truth) {
            let (newer, older) =
                if graph.known(&b).is_some() { (a, b) } else { (a.max(b), a.min(b)) };
            replacements.entry(newer).or_insert(older);
        }
    }
    replacements
}
