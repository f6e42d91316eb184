//! A goal with its costly parts left open. Most claims on floating point are about signs and special values,
//! and hold whatever the arithmetic on magnitudes gives.

use pebble_bits::{Domain, Graph, Node, Term};
use rustc_hash::FxHashMap;

use crate::Budget;

/// An outline is small. If it takes longer, it is not what makes the goal hard.
pub const WORK: u64 = 500 * Budget::WORK_PER_MILLISECOND;
/// No client has as many unknown functions.
const FIRST_FUNCTION: u32 = 1 << 31;

/// Each of `roots` with an unknown function for each [`Node::Summary`], if there is one.
pub fn outlined(graph: &Graph, roots: &[Term]) -> Option<Vec<Term>> {
    let (cone, mut copies) = (graph.cone(roots), FxHashMap::<Term, Term>::default());
    cone.iter().find(|term| matches!(graph.node(**term), Node::Summary { .. }))?;
    for term in cone {
        let width = graph.width(&term);
        let copy = match graph.node(term) {
            Node::Summary { function, inputs: [a, b], .. } => {
                graph.apply(FIRST_FUNCTION | function, &copies[&a], &copies[&b], width)
            }
            node => node.compute(graph, width, |operand| &copies[&operand]),
        };
        copies.insert(term, copy.unwrap_or(term));
    }
    Some(roots.iter().map(|root| copies[root]).collect())
}
