//! Where a rule may have a `phi`, an effect, and constants that are no numbers.

use pebble_ir::{Family, Op};

use crate::diagnostic::Fault;
use crate::draft::{Argument, Condition, Kind, Node};
use crate::rule::NodeId;

/// For each node, whether `start` depends on it.
pub fn cone(nodes: &[Node], start: usize) -> Vec<bool> {
    reached(nodes, start, |_| true)
}

fn cone_above_phis(nodes: &[Node], start: usize) -> Vec<bool> {
    reached(nodes, start, |node| op_of(node) != Some(Op::Phi))
}

fn reached(nodes: &[Node], start: usize, is_entered: impl Fn(&Node) -> bool) -> Vec<bool> {
    let mut is_in = vec![false; nodes.len()];
    is_in[start] = true;
    for (index, node) in nodes.iter().enumerate().rev() {
        let entered = node.instruction().filter(|_| is_in[index] && is_entered(node));
        let operands = entered.into_iter().flat_map(|own| &own.operands);
        operands.for_each(|operand| is_in[operand.index()] = true);
    }
    is_in
}

fn op_of(node: &Node) -> Option<Op> {
    node.instruction().map(|instruction| instruction.op)
}

/// Gives the pattern's `phi` or `switch`.
pub fn check(
    nodes: &[Node],
    families: &[Family],
    root: NodeId,
    result: NodeId,
) -> Result<Option<NodeId>, Fault> {
    let (root, result) = (root.index(), result.index());
    for (index, node) in nodes.iter().enumerate() {
        let family = families[node.width.index()];
        let message = match node.kind {
            Kind::Constant if !matches!(family, Family::Integer | Family::Float) => {
                format!("this is {family}, and `C` matches only a number")
            }
            Kind::Poison if family.is_opaque() && index > root && index != result => {
                "nothing tells the type of this `poison`".to_owned()
            }
            _ if op_of(node).is_some_and(Op::is_effect) && index != root && index != result => {
                "this has no value, so it cannot be an operand".to_owned()
            }
            _ => continue,
        };
        return Fault::at(node.span, message);
    }
    let effect = |index: usize| op_of(&nodes[index]).filter(|op| op.is_effect());
    let plain = |op: Op| if op == Op::BrNot { Op::Br } else { op };
    if effect(root) == Some(Op::BrNot) {
        return Fault::at(
            nodes[root].span,
            "a pattern has `br`; only a result exchanges the two ways",
        );
    }
    if let Some(op) =
        effect(root).or(effect(result)).filter(|_| effect(root) != effect(result).map(plain))
    {
        return Fault::at(
            nodes[result].span,
            format!("`{}` stands on both sides of a rule, or on neither", plain(op)),
        );
    }
    let mut spreading =
        (0..=root).filter(|index| matches!(op_of(&nodes[*index]), Some(Op::Phi | Op::Switch)));
    let spread = spreading.next();
    if let Some(second) = spreading.next() {
        return Fault::at(nodes[second].span, "a pattern has at most one `phi` or `switch`");
    }
    let phi = spread.filter(|index| op_of(&nodes[*index]) == Some(Op::Phi));
    phi.map_or(Ok(()), |phi| check_rounds(nodes, root, phi))?;
    check_phis(nodes, root, result, phi)?;
    Ok(spread.map(NodeId::new))
}

/// What is beneath a `phi` may be of an earlier round of a loop than the same value above it.
fn check_rounds(nodes: &[Node], root: usize, phi: usize) -> Result<(), Fault> {
    let (is_outer, is_incoming) = (cone_above_phis(nodes, root), cone(nodes, phi));
    let is_shared = |index: &usize| {
        is_outer[*index]
            && is_incoming[*index]
            && matches!(nodes[*index].kind, Kind::Variable | Kind::Instruction(_))
    };
    (0..phi).rfind(is_shared).map_or(Ok(()), |index| {
        let message = "this stands both beneath the `phi` and outside it, \
                       which in a loop may be two values";
        Fault::at(nodes[index].span, message)
    })
}

/// What a result has beneath a `phi` is computed at the end of each predecessor.
fn check_phis(nodes: &[Node], root: usize, result: usize, old: Option<usize>) -> Result<(), Fault> {
    let is_phi = |index: usize| op_of(&nodes[index]) == Some(Op::Phi);
    let is_outer = cone_above_phis(nodes, result);
    for new in (root + 1..nodes.len()).filter(|index| is_phi(*index)) {
        let Some(old) = old else {
            return Fault::at(nodes[new].span, "a result has a `phi` only if the pattern has one");
        };
        let (is_incoming, is_inner) = (cone(nodes, old), cone(nodes, new));
        for (index, node) in nodes[..new].iter().enumerate().filter(|(index, _)| is_inner[*index]) {
            let cause = match (&node.kind, op_of(node)) {
                (Kind::Constant | Kind::Computed(_) | Kind::Poison, _) => continue,
                _ if index <= root && (index == old || !is_incoming[index]) => {
                    "it is not beneath the pattern's"
                }
                _ if index <= root => continue,
                (_, Some(Op::Phi)) => "it is one too",
                (_, Some(op)) if op.is_division() => "it could trap where the pattern does not run",
                _ if is_outer[index] => "it is used outside too",
                _ => continue,
            };
            return Fault::at(
                node.span,
                format!("this cannot stand beneath the result's `phi`: {cause}"),
            );
        }
    }
    Ok(())
}

pub fn exposes_instructions(
    nodes: &[Node],
    root: NodeId,
    result: NodeId,
    condition: &Condition,
) -> bool {
    fn asks_of(condition: &Condition, is_it: &impl Fn(NodeId) -> bool) -> bool {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().any(|part| asks_of(part, is_it))
            }
            Condition::Fact(fact, of) if !fact.is_about_uses() => {
                of.iter().any(|argument| matches!(argument, Argument::Value(node) if is_it(*node)))
            }
            _ => false,
        }
    }
    let is_kept = cone(nodes, result.index());
    let computed = nodes.iter().filter_map(Node::instruction).flat_map(|own| &own.computed_flags);
    let mut conditions = computed.map(|flag| &flag.when).chain([condition]);
    (0..=root.index())
        .any(|index| op_of(&nodes[index]).is_some_and(|op| is_kept[index] || op == Op::Freeze))
        || conditions
            .any(|condition| asks_of(condition, &|node| op_of(&nodes[node.index()]).is_some()))
}
