//! Proves one rule for all widths at once.
//!
//! The encoding only ever compares widths. So it is the same for all that lie in one order with each other and
//! with the rule's fixed ones, and there is a proof for each such order.

use itertools::Itertools;
use pebble_bits::Domain;
use pebble_ir::{Family, Op, Shape};
use pebble_rules::builtin::Function;
use pebble_rules::rule::{self, Expr, Formula, Rule};
use pebble_solver::{AnyWidths, Budget, Width};

use super::encoding::Encoding;
use super::{Widths, fault};

/// Whether it has widths to leave open, and nothing that only makes sense at each by itself.
pub fn is_open_to_all_widths(rule: &Rule) -> bool {
    let in_constants = rule.expressions().filter_map(|expr| match expr.formula {
        Formula::Operation(op, _) => Some(op),
        _ => None,
    });
    !rule.width_variables.is_empty()
        && !rule.families.iter().any(|family| matches!(family, Family::Float | Family::Pointer))
        && !rule.ops().chain(in_constants).any(|op| matches!(op, Op::Bswap | Op::Bitreverse))
}

/// `false` tells nothing.
pub fn holds_for_all_widths(rule: &Rule, budget: &Budget) -> bool {
    is_open_to_all_widths(rule)
        && orders(rule).iter().all(|(widths, order)| {
            if order.iter().all(|width| !width.is_open) {
                let encoding = Encoding::new(rule, widths);
                return matches!(fault(&encoding, encoding.graph.bool(true), budget), Ok(None));
            }
            let encoding =
                Encoding::over(AnyWidths::new(order.clone()), rule, widths, Default::default());
            encoding.faults().into_iter().all(|fault| encoding.graph.refutes(fault, budget))
        })
}

/// The widths that an open one may be compared with, in ascending order.
fn thresholds(rule: &Rule) -> Vec<u32> {
    let fixed = |width: &rule::Width| match width {
        rule::Width::Fixed(_) | rule::Width::Opaque => {
            Some(width.sort(|_| unreachable!("it is fixed")).width())
        }
        _ => None,
    };
    let resized = |expr: &'_ Expr| match &expr.formula {
        Formula::Operation(op, of) if matches!(op.shape(), Shape::Widen | Shape::Narrow) => {
            vec![expr.width, of[0].width]
        }
        Formula::Function(Function::LowMask | Function::HighMask, _) => vec![expr.width],
        _ => Vec::new(),
    };
    let compared =
        rule.nodes.iter().map(|node| node.width).chain(rule.expressions().flat_map(resized));
    let compared = compared.filter_map(|id| fixed(&rule.widths[id.index()]));
    // Arithmetic on widths alone is done at `ROOMY` bits. It needs no place while no number can be taken for it.
    let all = rule.widths.iter().filter_map(fixed).collect_vec();
    let is_near = all.iter().any(|bits| *bits > AnyWidths::ROOMY / 2 && *bits != AnyWidths::ROOMY);
    let others = all.into_iter().filter(|bits| *bits != AnyWidths::ROOMY);
    compared
        .chain(others)
        .chain([1])
        .chain(is_near.then_some(AnyWidths::ROOMY))
        .sorted()
        .dedup()
        .collect()
}

/// Each order in which the rule is well typed. An open width is the least number that has its place.
fn orders(rule: &Rule) -> Vec<(Widths, Vec<Width>)> {
    let (thresholds, room) = (thresholds(rule), rule.width_variables.len() as u32);
    let numbers =
        thresholds.iter().flat_map(|bits| *bits..=bits + room).sorted().dedup().collect_vec();
    let order = |widths: Widths| {
        let all = widths.0.iter().map(|sort| sort.width()).chain(thresholds.iter().copied());
        let order = all
            .sorted()
            .dedup()
            .map(|bits| Width { bits, is_open: !thresholds.contains(&bits) })
            .collect_vec();
        let is_least = order
            .iter()
            .tuple_windows()
            .all(|(low, high)| !high.is_open || low.bits + 1 == high.bits);
        is_least.then_some((widths, order))
    };
    Widths::all(rule, &numbers).into_iter().filter_map(order).collect()
}
