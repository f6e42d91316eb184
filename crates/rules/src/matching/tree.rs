//! The decision tree of a rule table.
//!
//! Matching fills registers: register 0 is the instruction, and each opcode test that succeeds loads
//! that instruction's operands into the next free ones. A pattern is a list of tests in register
//! order, and the tree is the trie of those lists. No rule is copied, so it is linear in the table.

use pebble_interp::Op;
use smallvec::{SmallVec, smallvec};

use super::subject::{Class, Key};
use crate::rule::{Formula, Kind, MAX_PATTERN_INSTRUCTIONS, NodeId, Rule};

pub const MAX_REGISTERS: usize = 1 + 3 * MAX_PATTERN_INSTRUCTIONS;

pub type Register = u8;
pub type BranchId = u32;
/// An index into [`Tree::variants`]. The smaller one wins.
pub type Priority = u32;

/// One order of a rule's commuting operands.
#[derive(Debug)]
pub struct Variant {
    pub rule: u32,
    /// Whether the pattern demands more than the tree tests.
    pub has_more_tests: bool,
    /// Where each node of the pattern is found.
    pub registers: SmallVec<[Register; 16]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    Opcode(Op),
    Constant,
    Literal(i64),
    SameAs(Register),
}

/// The tests that can follow on one register.
#[derive(Debug, Default)]
pub struct Switch {
    pub register: Register,
    /// The keys of the values that may pass one of the tests, other than `same_as`.
    pub keys: Key,
    /// In opcode order, as in `keys`.
    by_opcode: Vec<BranchId>,
    pub constant: Option<BranchId>,
    /// In ascending order.
    pub literals: Vec<(i64, BranchId)>,
    pub same_as: Vec<(Register, BranchId)>,
}

#[derive(Debug)]
pub struct Branch {
    /// The best variant here or beneath.
    pub best: Priority,
    /// The variants whose tests have all passed here, best first.
    pub accepted: SmallVec<[Priority; 4]>,
    pub switches: Vec<Switch>,
}

/// A branch of the root, with a summary that turns most instructions away without a walk.
#[derive(Debug)]
pub struct Start {
    pub branch: BranchId,
    /// The keys that the switches on the first two operands react to.
    pub keys: [Key; 2],
    /// Whether some rule asks nothing of any operand.
    pub accepts_all: bool,
}

#[derive(Debug)]
pub struct Tree {
    /// The first is the root.
    pub branches: Vec<Branch>,
    pub variants: Vec<Variant>,
    /// The root's branch for each opcode.
    starts: Vec<Option<Start>>,
}

impl Switch {
    #[inline]
    pub fn on_opcode(&self, op: Op) -> Option<BranchId> {
        (self.keys >> op as u32 & 1 == 1).then(|| self.by_opcode[self.opcode_rank(op)])
    }

    #[inline]
    fn opcode_rank(&self, op: Op) -> usize {
        (self.keys & ((1 << op as u32) - 1)).count_ones() as usize
    }

    #[inline]
    pub fn on_literal(&self, value: i64) -> Option<BranchId> {
        self.literals
            .binary_search_by_key(&value, |edge| edge.0)
            .ok()
            .map(|index| self.literals[index].1)
    }

    /// The branch behind `test`, which is `fresh` if there was none.
    fn follow(&mut self, test: Test, fresh: BranchId) -> BranchId {
        match test {
            Test::Opcode(op) => self.on_opcode(op).unwrap_or_else(|| {
                self.by_opcode.insert(self.opcode_rank(op), fresh);
                self.keys |= Class::Instruction(op).key();
                fresh
            }),
            Test::Constant => {
                self.keys |= Class::ANY_CONSTANT;
                *self.constant.get_or_insert(fresh)
            }
            Test::Literal(value) => {
                self.keys |= match value {
                    0 => Class::ZERO,
                    1 | -1 => Class::ONE_OR_ALL_ONES,
                    _ => Class::ONE_OR_ALL_ONES | Class::OTHER_CONSTANT,
                };
                follow_sorted(&mut self.literals, value, fresh)
            }
            Test::SameAs(register) => follow_sorted(&mut self.same_as, register, fresh),
        }
    }
}

fn follow_sorted<K: Ord + Copy>(
    edges: &mut Vec<(K, BranchId)>,
    key: K,
    fresh: BranchId,
) -> BranchId {
    let index = edges.binary_search_by_key(&key, |edge| edge.0).unwrap_or_else(|index| {
        edges.insert(index, (key, fresh));
        index
    });
    edges[index].1
}

impl Tree {
    pub fn new(rules: &[Rule]) -> Self {
        let mut tree =
            Self { branches: vec![Branch::new(0)], variants: Vec::new(), starts: Vec::new() };
        for (index, rule) in rules.iter().enumerate() {
            let has_more_tests = !rule.sized.is_empty()
                || rule.pattern().any(|(_, node)| match &node.kind {
                    Kind::Instruction(instruction) => !instruction.flags.is_empty(),
                    Kind::Computed(_) => literal(&node.kind).is_none(),
                    Kind::Variable | Kind::Constant => false,
                });
            for swapped in swap_sets(rule) {
                let (tests, registers) = linearize(rule, swapped);
                tree.insert(&tests, Variant { rule: index as u32, has_more_tests, registers });
            }
        }
        tree.starts = Op::ALL.iter().map(|op| tree.summarize(*op)).collect();
        tree
    }

    #[inline]
    pub fn start(&self, op: Op) -> Option<&Start> {
        self.starts[op as usize].as_ref()
    }

    fn summarize(&self, op: Op) -> Option<Start> {
        let id = self.branches[0].switches.first()?.on_opcode(op)?;
        let branch = &self.branches[id as usize];
        let keys = [1, 2].map(|register| {
            branch
                .switches
                .iter()
                .find(|switch| switch.register == register)
                .map_or(0, |switch| switch.keys)
        });
        Some(Start { branch: id, keys, accepts_all: !branch.accepted.is_empty() })
    }

    fn insert(&mut self, tests: &[(Register, Test)], variant: Variant) {
        let priority = self.variants.len() as Priority;
        let mut at = 0;
        for &(register, test) in tests {
            let fresh = self.branches.len() as BranchId;
            let switches = &mut self.branches[at].switches;
            let index = switches
                .iter()
                .position(|switch| switch.register == register)
                .unwrap_or_else(|| {
                    switches.reserve_exact(1);
                    switches.push(Switch { register, ..Switch::default() });
                    switches.len() - 1
                });
            at = switches[index].follow(test, fresh) as usize;
            if at == self.branches.len() {
                self.branches.push(Branch::new(priority));
            }
        }
        self.branches[at].accepted.push(priority);
        self.variants.push(variant);
    }
}

impl Branch {
    fn new(best: Priority) -> Self {
        Self { best, accepted: SmallVec::new(), switches: Vec::new() }
    }
}

/// Each set of pattern nodes whose operands may be found exchanged, as bits; the empty set first.
pub fn swap_sets(rule: &Rule) -> Vec<u64> {
    let mut sets = vec![0];
    for (id, node) in rule.pattern().filter(|_| !rule.origin.is_ordered) {
        let Some(instruction) = node.instruction() else { continue };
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

/// The value of a pattern's constant, if the tree can test it.
#[inline]
pub fn literal(kind: &Kind) -> Option<i64> {
    match kind {
        Kind::Computed(expr) => match expr.formula {
            Formula::Literal(value) => value.try_into().ok(),
            _ => None,
        },
        _ => None,
    }
}

type Tests = SmallVec<[(Register, Test); 16]>;

fn linearize(rule: &Rule, swapped: u64) -> (Tests, SmallVec<[Register; 16]>) {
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
            Kind::Variable => continue,
            Kind::Instruction(instruction) => {
                let (op, operands) = instruction.in_order(is_swapped(swapped, id));
                loaded.extend_from_slice(&operands);
                Test::Opcode(op)
            }
            constant => literal(constant).map_or(Test::Constant, Test::Literal),
        };
        tests.push((register, test));
    }
    (tests, registers)
}
