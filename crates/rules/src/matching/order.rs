//! A pattern in each order of its commuting operands, as a list of tests.
//!
//! Matching fills registers: register 0 is the instruction, and each opcode test that succeeds loads
//! that instruction's operands into the next free ones. The tests are mostly in register order.

use pebble_ir::Op;
use smallvec::{SmallVec, smallvec};

use crate::rule::{Condition, Expr, Formula, Kind, NodeId, Rule};

pub type Register = u8;

#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    Opcode(Op),
    Constant,
    /// Only of the first two operands, for the lookup at the top of the tree.
    Poison,
    Literal(i64),
    SameAs(Register),
}

/// Each set of pattern nodes whose operands may be found exchanged, as bits. They are in the order of a search that
/// goes through the pattern as it is written, and exchanges only when it must.
pub fn swap_sets(rule: &Rule) -> Vec<u64> {
    let (mut pending, mut preorder) = (vec![rule.root], Vec::new());
    while let Some(id) = pending.pop() {
        if !rule.origin.is_ordered && !preorder.contains(&id) {
            preorder.push(id);
            pending.extend(rule.node(id).operands().iter().rev());
        }
    }
    let mut sets = vec![0];
    for id in preorder.into_iter().rev() {
        let Some(instruction) = rule.node(id).instruction() else { continue };
        let Some(swapped) = instruction.op.swapped() else { continue };
        if swapped != instruction.op || instruction.operands[0] != instruction.operands[1] {
            sets.extend(sets.clone().into_iter().map(|set| set | 1 << id.index()));
        }
    }
    sets
}

/// Whether one of the [`swap_sets`] has `node`.
pub fn is_swapped(set: u64, node: NodeId) -> bool {
    set >> node.index() & 1 == 1
}

/// The value of an expression, if the tree can test for it.
pub fn literal(expr: &Expr) -> Option<i64> {
    if let Formula::Literal(value) = expr.formula { Some(value.to_native()) } else { None }
}

/// The number in `if C == 5`, which serves the tree as well as one in the pattern.
fn demanded_literal(rule: &Rule, constant: NodeId) -> Option<i64> {
    rule.demands().iter().find_map(|demand| {
        let Condition::Test { expr, expected: true } = demand else { return None };
        let Formula::Operation(Op::Eq, sides) = &expr.formula else { return None };
        matches!(sides[0].formula, Formula::Constant(node) if node == constant)
            .then(|| literal(&sides[1]))?
    })
}

type Tests = Vec<(Register, Test)>;

/// The tests for one of the [`swap_sets`], and where each node of the pattern is then found.
pub fn linearize(rule: &Rule, swapped: u64) -> (Tests, SmallVec<[Register; 16]>) {
    const UNSEEN: Register = Register::MAX;
    let mut tests = Tests::new();
    let mut registers = smallvec![UNSEEN; rule.root.index() + 1];
    let mut loaded: SmallVec<[NodeId; 16]> = smallvec![rule.root];
    for register in 0.. {
        let Some(&id) = loaded.get(usize::from(register)) else { break };
        let first: &mut Register = &mut registers[id.index()];
        if *first != UNSEEN {
            tests.push((register, Test::SameAs(*first)));
            continue;
        }
        *first = register;
        let test = match &rule.node(id).kind {
            Kind::Poison
                if usize::from(register) <= rule.node(rule.root).operands().len().min(2) =>
            {
                Test::Poison
            }
            Kind::Variable | Kind::Poison => continue,
            Kind::Instruction(instruction) => {
                let (op, operands) = instruction.in_order(is_swapped(swapped, id));
                loaded.extend_from_slice(&operands);
                Test::Opcode(op)
            }
            Kind::Computed(expr) => literal(expr).map_or(Test::Constant, Test::Literal),
            Kind::Constant => Test::Constant,
        };
        tests.push((register, test));
    }
    // Last, so that rules which differ only in such a number share the rest of their way.
    for constant in rule.constants() {
        let test = demanded_literal(rule, constant).map(Test::Literal);
        tests.extend(test.map(|test| (registers[constant.index()], test)));
    }
    (tests, registers)
}
