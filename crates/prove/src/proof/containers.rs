//! Aggregates and whole vectors in a rule. Each is a function from indices to fields, so one proof covers all
//! types and lengths.

use pebble_bits::{Term, Terms};
use pebble_interp::Scalar;
use pebble_rules::rule::{Kind, NodeId, Rule};

/// The field of the container `node` at `index`. `values` has those of all earlier nodes.
pub fn field(
    g: &impl Terms,
    rule: &Rule,
    values: &[Scalar<Term>],
    node: NodeId,
    index: Term,
) -> Scalar<Term> {
    let width =
        rule.widths[rule.node(node).width.index()].sort(|_| unreachable!("it is opaque")).width();
    match (&rule.node(node).kind, rule.node(node).operands()) {
        (Kind::Poison, _) => Scalar::poison(g, width),
        (_, [container, inserted, place]) => {
            let is_there = g.eq(&values[place.index()].bits, &index);
            Scalar::choose(
                g,
                &is_there,
                &values[inserted.index()],
                &field(g, rule, values, *container, index),
            )
        }
        (_, [incoming]) => field(g, rule, values, *incoming, index),
        _ => {
            let part = |number: u32, width| {
                g.apply(2 * node.index() as u32 + number, &index, &index, width)
                    .expect("a graph has functions")
            };
            Scalar { bits: part(0, width), poison: part(1, 1) }
        }
    }
}
