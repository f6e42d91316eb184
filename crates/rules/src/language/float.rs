//! What a rule on floating point says without writing it.

use pebble_analysis::Fact;
use pebble_ir::{Family, Flag, Shape};

use super::structure::cone;
use crate::diagnostic::Fault;
use crate::draft::{Argument, Condition, Kind, Node};
use crate::rule::NodeId;

/// An operation may choose the bits of a NaN, and with `nsz` the sign of a zero. If the result goes around one,
/// its other users would see a choice that the result knows nothing of. So it must have none, or no choice.
///
/// The proof does not rely on these conditions; without them it would fail.
pub fn guards(nodes: &[Node], root: NodeId, result: NodeId, family: Family) -> Vec<Condition> {
    let op = |index: usize| nodes[index].instruction().map(|instruction| instruction.op);
    let shows_bits = |index| {
        op(index).is_some_and(|op| matches!(op.shape(), Shape::Reinterpret | Shape::Classify))
    };
    if family != Family::Float && !(0..=root.index()).any(shows_bits) {
        return Vec::new();
    }
    let is_kept = cone(nodes, result.index());
    let guard = |index: usize| {
        let (op, node) =
            (op(index).filter(|op| op.may_choose() && !is_kept[index])?, NodeId::new(index));
        let flag = |flag, expected| Condition::Flag { node, flag, expected };
        let mut is_fixed = vec![flag(Flag::NoSignedZeros, false)];
        is_fixed.extend(op.is_float_arithmetic().then(|| flag(Flag::NoNans, true)));
        let path = (index..root.index()).filter(|above| cone(nodes, *above)[index]);
        let is_private = path
            .map(|above| Condition::Fact(Fact::Private, vec![Argument::Value(NodeId::new(above))]));
        Some(Condition::Any(vec![Condition::all(is_fixed), Condition::all(is_private.collect())]))
    };
    (0..root.index()).filter_map(guard).collect()
}

/// No proof can justify a flag such as `reassoc`. Arithmetic in the result has one only where all arithmetic
/// in the pattern has it.
pub fn limit_rewriting_flags(nodes: &mut [Node], root: NodeId) -> Result<(), Fault> {
    let (pattern, made) = nodes.split_at_mut(root.index() + 1);
    let arithmetic: Vec<_> = (pattern.iter().enumerate())
        .filter_map(|(index, node)| Some((NodeId::new(index), node.instruction()?)))
        .filter(|(_, instruction)| instruction.op.is_rewritable())
        .collect();
    for node in made {
        let Kind::Instruction(instruction) = &mut node.kind else { continue };
        if !instruction.op.is_rewritable() {
            continue;
        }
        let demanded = arithmetic.iter().map(|(_, old)| old.flags.get()).reduce(|a, b| a & b);
        let unearned = (instruction.flags.get() & Flag::REWRITING) - demanded.unwrap_or_default();
        if let Some(flag) = unearned.iter().next() {
            let message = format!(
                "the result may have `{flag}` only if all the pattern's arithmetic demands it"
            );
            return Fault::at(node.span, message);
        }
        for computed in
            instruction.computed_flags.iter_mut().filter(|own| Flag::REWRITING.contains(own.flag))
        {
            let has_it = arithmetic.iter().map(|(node, _)| Condition::Flag {
                node: *node,
                flag: computed.flag,
                expected: true,
            });
            let written = std::mem::replace(&mut computed.when, Condition::constant(false));
            computed.when = Condition::all(
                has_it.chain([written, Condition::constant(!arithmetic.is_empty())]).collect(),
            );
        }
    }
    Ok(())
}

/// Nor may an operation that the result keeps stand for a stricter one.
pub fn guards_of_kept_flags(nodes: &[Node], root: NodeId, result: NodeId) -> Vec<Condition> {
    let is_kept = cone(nodes, result.index());
    let is_rewritable =
        |index: &usize| nodes[*index].instruction().is_some_and(|own| own.op.is_rewritable());
    let (kept, gone): (Vec<_>, Vec<_>) =
        (0..=root.index()).filter(is_rewritable).partition(|index| is_kept[*index]);
    let flag = |index, flag, expected| Condition::Flag { node: NodeId::new(index), flag, expected };
    let guard = |(kept, gone, loose)| {
        Condition::Any(vec![flag(kept, loose, false), flag(gone, loose, true)])
    };
    itertools::iproduct!(kept, gone, Flag::REWRITING).map(guard).collect()
}
