//! Writes a goal in SMT-LIB 2, unsimplified, so that another solver is an independent witness.

use std::fmt::Write;

use itertools::Itertools;
use pebble_bits::{Binary, Bits, Count, Domain, Graph, Node, Term};

/// A script that is `sat` if `goal` can be made true for all values of the `universal` variables.
pub fn script(
    graph: &Graph,
    goal: Term,
    universal: &[Term],
    describe: impl Fn(Term) -> Option<String>,
) -> String {
    let declare = |term: Term| {
        let Node::Apply(function, a, b) = graph.node(term) else { return None };
        let [a, b, result] = [a, b, term].map(|term| format!("(_ BitVec {})", graph.width(&term)));
        Some(format!("(declare-fun f{function} ({a} {b}) {result})\n"))
    };
    let functions = graph.cone(&[goal]).into_iter().filter_map(declare).unique().join("");
    let logic = [
        if universal.is_empty() { "QF_" } else { "" },
        if functions.is_empty() { "" } else { "UF" },
    ];
    let mut text = format!("(set-logic {}BV)\n{functions}", logic.concat());
    let sorted = |term: &Term| format!("{} (_ BitVec {})", name(*term), graph.width(term));
    for variable in
        graph.variables(&[goal]).into_iter().filter(|variable| !universal.contains(variable))
    {
        let comment = describe(variable).map(|what| format!(" ; {what}")).unwrap_or_default();
        _ = writeln!(text, "(declare-const {}){comment}", sorted(&variable));
    }
    text += "(assert\n";
    let mut open = 1;
    if !universal.is_empty() {
        _ = writeln!(
            text,
            "(forall ({})",
            universal.iter().map(|variable| format!("({})", sorted(variable))).format(" ")
        );
        open += 1;
    }
    for term in graph.cone(&[goal]) {
        if let Some(formula) = formula(graph, term) {
            _ = writeln!(text, "(let (({} {formula}))", name(term));
            open += 1;
        }
    }
    text + &format!("(= {} #b1){}\n(check-sat)\n", name(goal), ")".repeat(open))
}

fn name(term: Term) -> String {
    format!("t{}", term.index())
}

fn constant(value: &Bits) -> String {
    format!("(_ bv{} {})", value.to_unsigned(), value.width())
}

fn formula(graph: &Graph, term: Term) -> Option<String> {
    let width = graph.width(&term);
    Some(match graph.node(term) {
        Node::Variable => return None,
        Node::Apply(function, a, b) => format!("(f{function} {} {})", name(a), name(b)),
        Node::Summary { value, .. } => name(value),
        Node::Constant(value) => constant(&value),
        Node::Binary(op, a, b) => binary(op, &name(a), &name(b), graph.width(&a)),
        Node::Count(what, word) => count(what, &name(word), width),
        Node::Choose(condition, then, other) => {
            format!("(ite (= {} #b1) {} {})", name(condition), name(then), name(other))
        }
        Node::Extract { word, low } => {
            format!("((_ extract {} {low}) {})", low + width - 1, name(word))
        }
        Node::Extend { word, signed } => extended(&name(word), width - graph.width(&word), signed),
        Node::Concat { high, low } => format!("(concat {} {})", name(high), name(low)),
    })
}

fn extended(word: &str, bits: u32, signed: bool) -> String {
    format!("((_ {}_extend {bits}) {word})", if signed { "sign" } else { "zero" })
}

fn binary(op: Binary, a: &str, b: &str, width: u32) -> String {
    let applied = match op {
        Binary::Eq => format!("(= {a} {b})"),
        Binary::UMulOverflow | Binary::SMulOverflow => {
            let wide = |word: &str| extended(word, width, op == Binary::SMulOverflow);
            format!(
                "(distinct (bvmul {} {}) {})",
                wide(a),
                wide(b),
                wide(&format!("(bvmul {a} {b})"))
            )
        }
        _ => format!("(bv{} {a} {b})", format!("{op:?}").to_lowercase()),
    };
    if op.is_test() { format!("(ite {applied} #b1 #b0)") } else { applied }
}

fn count(what: Count, word: &str, width: u32) -> String {
    let bit = |index: u32| format!("((_ extract {index} {index}) {word})");
    let number = |value: u32| constant(&Bits::new(width, value.into()));
    let step = |zeros: u32| match what {
        Count::Ones => format!("(bvadd {} ", extended(&bit(zeros), width - 1, false)),
        Count::LeadingZeros => {
            format!("(ite (= {} #b1) {} ", bit(width - 1 - zeros), number(zeros))
        }
        Count::TrailingZeros => format!("(ite (= {} #b1) {} ", bit(zeros), number(zeros)),
    };
    (0..width).map(step).collect::<String>()
        + &number(if what == Count::Ones { 0 } else { width })
        + &")".repeat(width as usize)
}
