//! Finds the flags that the result of a right rule can keep.

use itertools::{Itertools, iproduct};
use pebble_ir::{Family, Op};
use pebble_rules::Rule;
use pebble_rules::builtin::Function;
use pebble_solver::Budget;

use super::samples::{Verdict, judge};
use crate::formula::{Formula, Operator};
use crate::proposal::{Clauses, Conjunction, FlagClause, Proposal};
use crate::scope::{Sample, Scope};

/// Of the pattern, in one clause.
const MAX_FLAGS: usize = 3;
const OVERFLOWS: [Operator; 5] = [
    Operator::Function(Function::SignedAddOverflows),
    Operator::Function(Function::UnsignedAddOverflows),
    Operator::Op(Op::SSubOverflow),
    Operator::Op(Op::SMulOverflow),
    Operator::Op(Op::UMulOverflow),
];

/// The rule can take them all together.
pub fn flags(proposal: &Proposal, budget: &Budget) -> Clauses {
    let mut found = Clauses::default();
    let Some(instances) = proposal.compiled() else { return found };
    let scope = Scope::of(&instances);
    let premises = premises(&scope);
    for target in instances.iter().flat_map(unset).unique_by(FlagClause::to_string) {
        let mut wrong: Vec<Sample> = Vec::new();
        for when in &premises {
            if wrong.iter().any(|sample| when.0.iter().all(|atom| atom.holds(sample))) {
                continue;
            }
            let mut more = found.clone();
            more.flags.push(FlagClause { when: when.clone(), ..target.clone() });
            match judge(&proposal.with(&more), &scope, budget) {
                Verdict::Wrong(samples) => wrong.extend(samples),
                verdict => {
                    found = if matches!(verdict, Verdict::Right) { more } else { found };
                    break;
                }
            }
        }
    }
    found
}

/// The flags that the result neither has nor computes, on the instructions that can be named.
fn unset(rule: &Rule) -> Vec<FlagClause> {
    let made = rule.made().filter_map(|(id, node)| {
        let name = if id == rule.result { None } else { Some(node.name.as_ref()?.to_string()) };
        let instruction = node.instruction()?;
        let open = instruction
            .computed_flags
            .iter()
            .fold(instruction.open_flags(), |open, computed| open - computed.flag);
        Some(open.iter().map(move |flag| FlagClause {
            flag,
            name: name.clone(),
            when: Conjunction::default(),
        }))
    });
    made.flatten().collect()
}

/// Some of the pattern's flags, and perhaps that arithmetic on the constants does not wrap. The weakest first.
fn premises(scope: &Scope) -> Vec<Conjunction> {
    let integers =
        scope.constants.iter().filter(|(_, class)| scope.family(*class) == Family::Integer);
    let constants =
        integers.map(|(name, class)| Formula::Constant(name.clone(), *class)).collect_vec();
    let of_one = constants.iter().flat_map(|own| {
        let class = own.class();
        let last_bit = scope.widths.iter().find(|(_, of)| *of == class).map(|(name, _)| {
            Formula::Apply(
                Operator::Op(Op::Sub),
                [Formula::Width(name.clone(), class, class), Formula::Number(1, class)].into(),
                class,
            )
        });
        let is_not_last = last_bit.map(|last| Operator::Op(Op::Ne).test([own.clone(), last]));
        [Operator::Function(Function::IsSignedMin).test([own.clone()]).negated_if(true)]
            .into_iter()
            .chain(is_not_last)
    });
    let pairs = iproduct!(&constants, &constants).filter(|(a, b)| a != b && a.class() == b.class());
    let of_two = iproduct!(pairs, OVERFLOWS)
        .map(|((a, b), overflows)| overflows.test([a.clone(), b.clone()]).negated_if(true));
    let edges = [None].into_iter().chain(of_one.chain(of_two).map(Some)).collect_vec();
    let sets = (1..=MAX_FLAGS).flat_map(|count| scope.flags.iter().cloned().combinations(count));
    let premises = iproduct!(sets, edges)
        .map(|(flags, edge)| Conjunction(flags.into_iter().chain(edge).collect()));
    [Conjunction::default()].into_iter().chain(premises).collect()
}
