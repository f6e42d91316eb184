//! How the comparisons of `x + c` hang together for several constants `c`. Bounds checks are of that form, and
//! a SAT solver takes long to find this out from the adders.

use std::collections::BTreeMap;

use itertools::Itertools;
use pebble_bits::{Binary, Bits, Domain, Graph, Node, Term};

/// Narrower adders are no trouble.
const MIN_WIDTH: u32 = 24;

/// `x` and `c`. Offsets are so small that the difference of two does not wrap.
fn split(graph: &Graph, term: Term) -> (Term, i64) {
    let small =
        |c: &Term| graph.known(c)?.to_i64().filter(|c| c.unsigned_abs() < 1 << (MIN_WIDTH - 3));
    match graph.node(term) {
        Node::Binary(Binary::Add, x, c) => small(&c).map_or((term, 0), |c| (x, c)),
        _ => (term, 0),
    }
}

/// Whether `x` is among the `count` values from `first` on, which may wrap around.
fn is_among(graph: &Graph, x: Term, first: Bits, count: &Bits) -> Term {
    let end = first.binary(Binary::Add, count);
    let wraps = end.binary(Binary::Ult, &first).is_one();
    let [is_before, is_before_end] =
        [first, end].map(|bound| graph.ult(&x, &graph.constant(bound)));
    if wraps {
        graph.implies(&is_before, &is_before_end)
    } else {
        graph.and_not(&is_before_end, &is_before)
    }
}

/// Whether `x + high` is below `x + low`.
fn wraps_between(graph: &Graph, x: Term, low: i64, high: i64) -> Term {
    let number = |value: i64| Bits::signed(graph.width(&x), value);
    is_among(graph, x, number(-high), &number(high - low))
}

/// Terms that are true for all inputs, about the comparisons beneath `goal`.
pub fn offset_lemmas(graph: &Graph, goal: Term) -> Vec<Term> {
    let mut lemmas = Vec::new();
    // By `x` and `y`: the offset, whether it is strict, and whether `x + c` is below or at most `y`.
    let mut bounds: BTreeMap<[Term; 2], Vec<(i64, bool, Term)>> = BTreeMap::new();
    for term in graph.cone(&[goal]) {
        let Node::Binary(Binary::Ult, a, b) = graph.node(term) else { continue };
        if graph.width(&a) < MIN_WIDTH {
            continue;
        }
        let ((x, c), (y, k)) = (split(graph, a), split(graph, b));
        let from = |offset: i64| Bits::signed(graph.width(&a), -offset);
        let same = match (graph.known(&a), graph.known(&b)) {
            (_, Some(limit)) if c != 0 => is_among(graph, x, from(c), &limit),
            (Some(limit), _) if k != 0 && !limit.is_all_ones() => {
                graph.not(&is_among(graph, y, from(k), &limit.not().neg()))
            }
            (None, None) if x == y && c > k => wraps_between(graph, x, k, c),
            (None, None) if x == y && c < k => graph.not(&wraps_between(graph, x, c, k)),
            (None, None) => {
                bounds.entry([x, b]).or_default().push((c, true, term));
                bounds.entry([y, a]).or_default().push((k, false, graph.not(&term)));
                continue;
            }
            _ => continue,
        };
        lemmas.push(graph.eq(&term, &same));
    }
    for ([x, _], chain) in bounds {
        for ((low, _, weaker), (high, _, stronger)) in chain.into_iter().sorted().tuple_windows() {
            lemmas.push(graph.any([
                graph.not(&stronger),
                wraps_between(graph, x, low, high),
                weaker,
            ]));
        }
    }
    lemmas
}
