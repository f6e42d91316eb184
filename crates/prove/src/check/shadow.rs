//! Proves that earlier rules match wherever a later one does.

use std::cell::RefCell;

use pebble_analysis::Fact;
use pebble_bits::{Domain, Graph, Term};
use pebble_ir::{Flag, Sort};
use pebble_rules::Table;
use pebble_rules::evaluate::{Asked, Bindings, Evaluation, holds};
use pebble_rules::matching::{is_swapped, swap_sets};
use pebble_rules::rule::{Kind, NodeId, Rule, WidthId};
use pebble_solver as solver;
use pebble_solver::Budget;
use rustc_hash::FxHashMap;

use crate::proof::Widths;
use crate::proof::encoding::Encoding;

const WORK: u64 = 200 * Budget::WORK_PER_MILLISECOND;

/// Whether, in every operand order and at all `applicable` widths, one of the `earlier` rules takes
/// whatever the rule at `index` matches.
pub fn is_covered(table: &Table, index: usize, earlier: &[usize], applicable: &[Widths]) -> bool {
    let rule = table.rule(index);
    itertools::iproduct!(applicable, swap_sets(rule)).all(|(widths, order)| {
        let (later, questions) = (&Encoding::new(rule, widths), &RefCell::default());
        let overlay = |rule, nodes| Overlay { later, questions, rule, nodes };
        let own = overlay(rule, rule.pattern().map(|(id, _)| Some(id)).collect());
        let variants = earlier
            .iter()
            .map(|index| table.rule(*index))
            .flat_map(|rival| swap_sets(rival).into_iter().map(move |swapped| (rival, swapped)));
        let matches = variants.filter_map(|(rival, swapped)| {
            let mut rival = overlay(rival, vec![None; rival.root.index() + 1]);
            rival.lay_over(rival.rule.root, rule.root, [swapped, order]).then(|| rival.applies())
        });
        let g = &later.graph;
        solver::refutes(g, g.and_not(&own.applies(), &g.any(matches)), &Budget::of_work(WORK))
    })
}

/// What only the code at hand can tell. Two rules that ask the same get the same answer.
#[derive(PartialEq, Eq, Hash)]
enum Question {
    Flag(NodeId, Flag),
    IsConstant(NodeId),
    Fact(Fact, Vec<Asked<Term>>),
}

/// A rule's pattern, laid over that of the later rule.
struct Overlay<'a> {
    later: &'a Encoding<'a>,
    questions: &'a RefCell<FxHashMap<Question, Term>>,
    rule: &'a Rule,
    /// For each node of this pattern, the later one's that it lies on.
    nodes: Vec<Option<NodeId>>,
}

impl Overlay<'_> {
    fn lay_over(&mut self, own: NodeId, under: NodeId, swaps: [u64; 2]) -> bool {
        if let Some(before) = self.nodes[own.index()].replace(under) {
            return before == under;
        }
        match (&self.rule.node(own).kind, &self.later.rule.node(under).kind) {
            (Kind::Variable, _)
            | (Kind::Poison, Kind::Poison)
            | (Kind::Constant | Kind::Computed(_), Kind::Constant | Kind::Computed(_)) => true,
            (Kind::Instruction(mine), Kind::Instruction(theirs)) => {
                let ((my_op, mine), (their_op, theirs)) = (
                    mine.in_order(is_swapped(swaps[0], own)),
                    theirs.in_order(is_swapped(swaps[1], under)),
                );
                my_op == their_op
                    && mine
                        .into_iter()
                        .zip(theirs)
                        .all(|(own, under)| self.lay_over(own, under, swaps))
            }
            _ => false,
        }
    }

    fn under(&self, node: NodeId) -> NodeId {
        self.nodes[node.index()].expect("the whole pattern was laid over")
    }

    fn sort_under(&self, node: NodeId) -> Sort {
        self.later.sort(self.later.rule.node(self.under(node)).width)
    }

    fn applies(&self) -> Term {
        let g = &self.later.graph;
        let widths = Widths(
            self.rule.width_variables.iter().copied().map(|node| self.sort_under(node)).collect(),
        );
        if !widths.fits(self.rule)
            || self
                .rule
                .sized
                .iter()
                .any(|node| self.sort_under(*node) != self.sort(self.rule.node(*node).width))
        {
            return g.bool(false);
        }
        let demands = self.rule.pattern().map(|(id, node)| match &node.kind {
            Kind::Instruction(instruction) => {
                g.all(instruction.flags.get().iter().map(|flag| self.flag(id, flag)))
            }
            Kind::Computed(expr) => {
                let mut evaluation = Evaluation::new(self);
                g.and(&g.eq(&evaluation.value(expr), &self.constant(id)), &evaluation.is_defined())
            }
            Kind::Variable | Kind::Constant | Kind::Poison => g.bool(true),
        });
        g.and(&g.all(demands), &holds(self, &self.rule.condition))
    }

    fn answer(&self, question: Question) -> Term {
        *self.questions.borrow_mut().entry(question).or_insert_with(|| self.later.graph.variable(1))
    }
}

impl Bindings for Overlay<'_> {
    type Domain = Graph;

    fn domain(&self) -> &Graph {
        &self.later.graph
    }

    fn sort(&self, id: WidthId) -> Sort {
        self.rule.widths[id.index()].sort(|node| self.sort_under(node))
    }

    fn constant(&self, node: NodeId) -> Term {
        self.later.constant(self.under(node))
    }

    fn flag(&self, node: NodeId, flag: Flag) -> Term {
        self.answer(Question::Flag(self.under(node), flag))
    }

    fn is_constant(&self, node: NodeId) -> Term {
        match self.later.rule.node(self.under(node)).kind {
            Kind::Variable => self.answer(Question::IsConstant(self.under(node))),
            _ => self.later.is_constant(self.under(node)),
        }
    }

    fn fact(&self, fact: Fact, arguments: &[Asked<Term>]) -> Term {
        let moved = |argument: &Asked<Term>| {
            if let Asked::Value(node) = argument {
                Asked::Value(self.under(*node))
            } else {
                argument.clone()
            }
        };
        self.answer(Question::Fact(fact, arguments.iter().map(moved).collect()))
    }
}
