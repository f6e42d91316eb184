//! A matcher such as `m_c_Add` keeps the first order that fits, and does not try the other if something later fails.
//! Where that would lose a match, the pattern is written out in both orders.

use itertools::Itertools;
use pebble_ir::Form;
use pebble_rules::matching::{is_swapped, swap_sets};
use pebble_rules::rule::{Argument, Condition, Formula, Kind, Node, NodeId, Rule};
use rustc_hash::FxHashSet;

use super::pattern::Matchers;
use crate::Refusal;

const MAX_ORDERS: usize = 32;

/// Two sets of nodes, as bits.
pub struct Order {
    /// They get a commuting matcher.
    pub either_way: u64,
    pub swapped: u64,
}

/// InstCombine has put a constant second.
pub fn commutes(rule: &Rule, id: NodeId) -> bool {
    let is_constant_last = || {
        rule.node(id).operands().iter().map(|own| rule.node(*own).is_constant()).eq([false, true])
    };
    swap_sets(rule).contains(&(1 << id.index())) && !is_constant_last()
}

pub fn orders(rule: &Rule, matchers: &Matchers) -> Result<Vec<Order>, Refusal> {
    let pattern = Pattern { rule, matchers, tested: tested(rule, matchers) };
    let commuting = rule.pattern().map(|(id, _)| id).filter(|id| commutes(rule, *id));
    let (either_way, written_out): (Vec<_>, Vec<_>) =
        commuting.partition(|id| pattern.first_fit_will_do(*id));
    let [either_way, written_out] =
        [either_way, written_out].map(|ids| ids.iter().map(|id| 1 << id.index()).sum::<u64>());
    let sets = swap_sets(rule).into_iter().filter(|set| set & !written_out == 0).collect_vec();
    if sets.len() > MAX_ORDERS {
        return Err(Refusal(format!(
            "its pattern would have to be written in more than {MAX_ORDERS} orders"
        )));
    }
    Ok(sets.into_iter().map(|swapped| Order { either_way, swapped }).collect())
}

/// The nodes that a test after the match is about.
fn tested(rule: &Rule, matchers: &Matchers) -> FxHashSet<NodeId> {
    let atoms =
        rule.demands().iter().filter(|own| !matchers.has_taken(own)).flat_map(Condition::atoms);
    let in_atoms = atoms.flat_map(|atom| match atom {
        Condition::Flag { node, .. } | Condition::IsConstant { node, .. } => vec![*node],
        Condition::Fact(_, arguments) => arguments.iter().filter_map(Argument::node).collect(),
        _ => Vec::new(),
    });
    let constants = rule
        .expressions()
        .filter_map(|own| if let Formula::Constant(id) = own.formula { Some(id) } else { None });
    // What is beneath a cast or a comparison may differ in its type.
    let operands = rule.pattern().flat_map(|(_, node)| node.operands()).copied();
    let resized = operands.filter(|id| {
        let differs = |own: &NodeId| rule.node(*own).width != rule.node(*id).width;
        rule.node(*id).operands().iter().any(differs)
    });
    in_atoms.chain(constants).chain(resized).chain(matchers.tested_later.iter().copied()).collect()
}

struct Pattern<'a> {
    rule: &'a Rule,
    matchers: &'a Matchers,
    tested: FxHashSet<NodeId>,
}

impl Pattern<'_> {
    fn first_fit_will_do(&self, id: NodeId) -> bool {
        let (rule, Some(instruction)) = (self.rule, self.rule.node(id).instruction()) else {
            return true;
        };
        let [first, second] = [0, 1].map(|index| instruction.operands[index]);
        let beneath = rule
            .pattern()
            .map(|(own, _)| own)
            .filter(|own| *own != id && rule.depends_on(id, *own));
        let is_used_outside = |own: NodeId| {
            rule.pattern()
                .any(|(user, node)| !rule.depends_on(id, user) && node.operands().contains(&own))
        };
        let mut fresh = beneath.filter(|own| !self.is_bound_before(*own, id));
        // There is no `m_c_SpecificFCmp`.
        let has_matcher =
            instruction.op.form() != Form::Comparison || instruction.op.relations().is_none();
        has_matcher
            && (fresh.all(|own| !self.tested.contains(&own) && !is_used_outside(own))
                || instruction.op.swapped() != Some(instruction.op)
                || self.exclude_each_other(first, second)
                || ([first, second].iter().any(|own| self.is_bound_before(*own, id))
                    && [first, second].iter().all(|own| rule.node(*own).instruction().is_none()))
                || self.is_symmetric(first, second))
    }

    /// Whether it occurs to the left of `place`, in whichever order the pattern is written.
    fn is_bound_before(&self, id: NodeId, place: NodeId) -> bool {
        let rule = self.rule;
        let is_before = |(user, node): (NodeId, &Node)| {
            let position = |wanted: NodeId| {
                node.operands().iter().position(|own| rule.depends_on(*own, wanted))
            };
            let is_earlier =
                matches!((position(id), position(place)), (Some(own), Some(later)) if own < later);
            is_earlier
                && (!commutes(rule, user)
                    || self.exclude_each_other(node.operands()[0], node.operands()[1]))
        };
        !rule.node(id).is_constant() && rule.pattern().any(is_before)
    }

    /// Whether no value matches both.
    fn exclude_each_other(&self, first: NodeId, second: NodeId) -> bool {
        let [first, second] = [first, second].map(|id| self.rule.node(id));
        match (first.instruction(), second.instruction()) {
            (Some(a), Some(b)) => {
                let [x, y] = [a.op, b.op].map(|op| op.with_signedness(false).unwrap_or(op));
                x != y && x.swapped() != Some(y)
            }
            (Some(_), None) => second.is_constant(),
            (None, Some(_)) => first.is_constant(),
            (None, None) => false,
        }
    }

    /// Whether two variables can change places without changing the pattern.
    fn is_symmetric(&self, first: NodeId, second: NodeId) -> bool {
        let is_free = |id: &NodeId| {
            matches!(self.rule.node(*id).kind, Kind::Variable)
                && !self.tested.contains(id)
                && !self.matchers.is_used_once(*id)
        };
        let commuting = swap_sets(self.rule).into_iter().fold(0, |all, set| all | set);
        let is_even = |(id, node): (NodeId, &Node)| {
            let has = [first, second].map(|own| node.operands().contains(&own));
            has == [false; 2]
                || (has == [true; 2]
                    && is_swapped(commuting, id)
                    && node.instruction().is_some_and(|own| own.op.swapped() == Some(own.op)))
        };
        [first, second].iter().all(is_free) && self.rule.pattern().all(is_even)
    }
}
