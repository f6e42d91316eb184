//! The decision tree of an image: the trie of its patterns' lists of tests.
//!
//! No rule is copied, so the tree is linear in the table. The price is that a walk follows each test
//! that passes, and may look at one operand on several branches.

use pebble_ir::{Op, Sort};
use rkyv::ser::{Allocator, Writer};
use rkyv::validation::ArchiveContext;
use rkyv::{Archive, Serialize, rancor};
use smallvec::SmallVec;

use super::guard::GrowingGuard;
use super::key::{self, Key};
use super::order::{Register, Test, linearize, literal, swap_sets};
use super::start::{GrowingStart, Start};
use crate::DriverSteps;
use crate::rule::{Kind, MAX_WIDTH_VARIABLES, Rule};

/// The place of a variant among all. The smaller one wins.
pub type Priority = u32;

#[derive(Archive, Serialize)]
#[rkyv(archived = Tree)]
pub struct GrowingTree {
    /// For each operation, in order.
    starts: Vec<Option<GrowingStart>>,
    /// How many instructions deep the deepest pattern is.
    pub depth: u8,
    /// How many the largest pattern fills.
    pub registers: Register,
    pub is_on_integers: bool,
    /// The bits of its [`DriverSteps`].
    pub steps: u32,
    rules_end: usize,
}

#[derive(Archive, Serialize)]
#[rkyv(archived = Branch, serialize_bounds(__S: Writer + Allocator))]
#[rkyv(bytecheck(bounds(__C: ArchiveContext, __C::Error: rancor::Source)))]
pub struct GrowingBranch {
    /// The best variant here or beneath.
    pub best: Priority,
    /// The variants whose tests have all passed here, best first.
    pub accepted: Vec<GrowingVariant>,
    #[rkyv(omit_bounds)]
    pub switches: Vec<GrowingSwitch>,
}

/// The tests that can follow on one register. Each list is in ascending order.
#[derive(Default, Archive, Serialize)]
#[rkyv(archived = Switch)]
pub struct GrowingSwitch {
    pub register: Register,
    /// The keys of the values that may pass one of the tests, other than `same_as`.
    pub keys: Key,
    pub literal_keys: Key,
    pub opcodes: Vec<(Op, GrowingBranch)>,
    pub constant: Option<GrowingBranch>,
    pub literals: Vec<(i64, GrowingBranch)>,
    pub same_as: Vec<(Register, GrowingBranch)>,
}

/// One order of a rule's commuting operands.
#[derive(Archive, Serialize)]
#[rkyv(archived = Variant)]
pub struct GrowingVariant {
    pub priority: Priority,
    pub rule: u32,
    pub guard: GrowingGuard,
    /// Whether the pattern demands more than the tree tests.
    pub has_more_tests: bool,
    /// Where the result is, if the rule asks nothing further and makes nothing.
    pub plain_result: Option<Register>,
    /// Whether it needs more than 64 bits at any widths.
    pub is_wide: bool,
    /// Where the rule's width variables are found, and then zeros.
    pub width_registers: [Register; MAX_WIDTH_VARIABLES],
    pub width_count: u8,
    /// Where each node of the pattern is found.
    pub registers: SmallVec<[Register; 16]>,
}

impl Tree {
    #[inline]
    pub fn start(&self, op: Op) -> Option<&Start> {
        self.starts[op as usize].as_ref()
    }

    /// Where the archive of the rules ends in the image.
    #[inline]
    pub fn rules_end(&self) -> usize {
        self.rules_end.to_native() as usize
    }
}

pub fn grow(rules: &[Rule], steps: DriverSteps, rules_end: usize) -> GrowingTree {
    let (mut starts, mut priority) = (Vec::from_iter(Op::ALL.iter().map(|_| None)), 0);
    for (rule, index) in rules.iter().zip(0..) {
        let has_more_tests = rule.spread.is_some()
            || !rule.sized.is_empty()
            || rule.pattern().any(|(_, node)| match &node.kind {
                Kind::Instruction(instruction) => !instruction.flags.get().is_empty(),
                Kind::Computed(expr) => literal(expr).is_none(),
                Kind::Poison => true,
                Kind::Variable | Kind::Constant => false,
            });
        let is_wide = rule.computes_floats
            || rule.widths.iter().any(|width| width.sort(|_| Sort::NONE).width() > 64);
        for swapped in swap_sets(rule) {
            let (mut tests, registers) = linearize(rule, swapped);
            let (_, Test::Opcode(op)) = tests.remove(0) else {
                unreachable!("a pattern is an instruction")
            };
            let head = starts[op as usize]
                .get_or_insert_with(GrowingStart::new)
                .follow(op, &mut tests, priority);
            let leaf = tests
                .iter()
                .fold(head, |at, (register, test)| at.follow(*register, *test, priority));
            let width_registers = std::array::from_fn(|index| {
                rule.width_variables.get(index).map_or(0, |node| registers[node.index()])
            });
            let is_plain =
                !has_more_tests && rule.condition.is_trivial() && rule.result < rule.root;
            let variant = GrowingVariant {
                plain_result: is_plain.then(|| registers[rule.result.index()]),
                width_registers,
                width_count: rule.width_variables.len() as u8,
                priority,
                rule: index,
                guard: GrowingGuard::of(rule, &registers),
                has_more_tests,
                is_wide,
                registers,
            };
            leaf.accepted.push(variant);
            priority += 1;
        }
    }
    let filled = |rule: &Rule| {
        1 + rule.pattern().map(|(_, node)| node.operands().len() as Register).sum::<Register>()
    };
    GrowingTree {
        starts,
        registers: rules.iter().map(filled).max().unwrap_or(0),
        depth: rules.iter().map(depth).max().unwrap_or(0),
        is_on_integers: rules.iter().all(|rule| rule.ops().all(Op::is_on_integers)),
        steps: steps.as_u32(),
        rules_end,
    }
}

fn depth(rule: &Rule) -> u8 {
    let mut depths = SmallVec::<[u8; 16]>::new();
    for (_, node) in rule.pattern() {
        let beneath = node.operands().iter().map(|operand| depths[operand.index()] + 1);
        depths.push(beneath.max().unwrap_or(0));
    }
    depths[rule.root.index()]
}

impl GrowingBranch {
    pub fn new(best: Priority) -> Self {
        Self { best, accepted: Vec::new(), switches: Vec::new() }
    }

    /// The branch behind `test`, which is made for `priority` if there is none.
    fn follow(&mut self, register: Register, test: Test, priority: Priority) -> &mut Self {
        let found = self.switches.iter().position(|switch| switch.register == register);
        let index = found.unwrap_or_else(|| {
            self.switches.reserve_exact(1);
            self.switches.push(GrowingSwitch { register, ..GrowingSwitch::default() });
            self.switches.len() - 1
        });
        let switch = &mut self.switches[index];
        match test {
            Test::Opcode(op) => {
                switch.keys |= key::of_op(op);
                edge(&mut switch.opcodes, op, priority)
            }
            Test::Constant => {
                switch.keys |= key::ANY_INTEGER;
                switch.constant.get_or_insert_with(|| Self::new(priority))
            }
            Test::Literal(value) => {
                switch.keys |= key::of_literal(value);
                switch.literal_keys |= key::of_literal(value);
                edge(&mut switch.literals, value, priority)
            }
            Test::Poison => unreachable!("the lookup has taken it"),
            Test::SameAs(other) => edge(&mut switch.same_as, other, priority),
        }
    }
}

fn edge<K: Ord + Copy>(
    edges: &mut Vec<(K, GrowingBranch)>,
    key: K,
    priority: Priority,
) -> &mut GrowingBranch {
    let index = edges.binary_search_by_key(&key, |edge| edge.0).unwrap_or_else(|index| {
        edges.insert(index, (key, GrowingBranch::new(priority)));
        index
    });
    &mut edges[index].1
}
