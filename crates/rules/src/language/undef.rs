//! Keeps a rule that is proved for proper values and poison right for `undef` too.
//!
//! Each use of `undef` may see another value. If the result uses a value once, the pattern's uses
//! can all see what that use sees, and the proof carries over. Two uses may disagree in a way that
//! the pattern cannot. And what the pattern froze must not come out unfrozen.

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_ir::Op;

use crate::diagnostic::Fault;
use crate::draft::{Argument, Condition, Kind, Rule};
use crate::rule::NodeId;

/// How the result reaches a node.
#[derive(Clone, Copy, Default)]
struct Uses {
    all: u32,
    /// Those not through one of the pattern's own freezes.
    anew: u32,
    /// Those through no freeze at all.
    unfrozen: u32,
}

pub fn check(rule: &Rule) -> Result<(), Fault> {
    let is_never_undef = |id: NodeId| {
        let vouches = |condition: &Condition| match condition {
            Condition::Fact(Fact::NoUndef | Fact::NotUndef, of) => {
                matches!(of[0], Argument::Value(value) if value == id)
            }
            _ => false,
        };
        match &rule.condition {
            Condition::All(parts) => parts.iter().any(vouches),
            only => vouches(only),
        }
    };
    // The proof shows of each case alone that it is taken as before. To switch on `undef` is undefined behavior
    // even if all its values go the same way.
    let ops = || rule.nodes.iter().filter_map(|node| Some(node.instruction()?.op));
    let variables = rule.nodes.iter().filter(|node| matches!(node.kind, Kind::Variable)).count();
    let keeps_apart = variables <= 1
        && ops()
            .all(|op| matches!(op, Op::Switch | Op::Add | Op::Sub | Op::Xor | Op::ZExt | Op::SExt))
        && rule.nodes[..=rule.root.index()]
            .iter()
            .filter_map(|node| node.instruction())
            .flat_map(|own| &own.operands)
            .all_unique();
    let may_merge_cases = ops().any(|op| op == Op::Switch) && !keeps_apart;
    let mut uses = vec![Uses::default(); rule.nodes.len()];
    // The innermost freeze of the pattern above each node.
    let mut frozen_by: Vec<Option<NodeId>> = vec![None; rule.nodes.len()];
    // How often the pattern's inner freezes see each node. They may have other users, who see what they choose.
    let mut times_frozen = vec![0u32; rule.nodes.len()];
    uses[rule.result.index()] = Uses { all: 1, anew: 1, unfrozen: 1 };
    for (index, node) in rule.nodes.iter().enumerate().rev() {
        let (id, instruction) = (NodeId::new(index), node.instruction());
        let is_freeze = instruction.is_some_and(|instruction| instruction.op == Op::Freeze);
        let own = uses[id.index()];
        let passed = match is_freeze {
            _ if is_never_undef(id) => Uses::default(),
            true => Uses {
                all: own.all.min(1),
                anew: if id > rule.root { own.anew.min(1) } else { 0 },
                unfrozen: 0,
            },
            false => own,
        };
        let frozen = if is_freeze && id < rule.root { 1 } else { times_frozen[id.index()] };
        let freezer = if is_freeze && id <= rule.root { Some(id) } else { frozen_by[id.index()] };
        for operand in instruction.iter().flat_map(|instruction| &instruction.operands) {
            times_frozen[operand.index()] = frozen.saturating_add(times_frozen[operand.index()]);
            let total = &mut uses[operand.index()];
            total.all = total.all.saturating_add(passed.all);
            total.anew = total.anew.saturating_add(passed.anew);
            total.unfrozen = total.unfrozen.saturating_add(passed.unfrozen);
            frozen_by[operand.index()] =
                frozen_by[operand.index()].into_iter().chain(freezer).min();
        }
        let fault = match frozen_by[id.index()] {
            _ if !matches!(node.kind, Kind::Variable) || is_never_undef(id) => continue,
            _ if times_frozen[id.index()] > 1 => {
                "relies on frozen uses of it that may disagree: match fewer"
            }
            _ if may_merge_cases && own.unfrozen > 0 => {
                "may then switch on `undef` where the pattern does not: freeze it"
            }
            _ if own.all > 1 => {
                "uses it more than once, and each use may see another value: freeze it once"
            }
            Some(freeze) if freeze == rule.root && own.unfrozen > 0 => {
                "drops the pattern's `freeze` of it: freeze it"
            }
            Some(freeze) if freeze != rule.root && own.anew > 0 => {
                "bypasses the pattern's `freeze` of it: use that one"
            }
            _ => continue,
        };
        let name = node.name.as_deref().unwrap_or_default();
        let span = if rule.result > rule.root {
            rule.nodes[rule.result.index()].span
        } else {
            rule.origin.name_span
        };
        return Fault::at(
            span,
            format!(
                "`{name}` may be undef, and the result of `{}` {fault}, or add `if notundef({name})`",
                rule.origin.name
            ),
        );
    }
    Ok(())
}
