//! Walks the decision tree. Nothing here allocates, unless a constant is wider than 64 bits.

use std::cell::Cell;

use arrayvec::ArrayVec;
use pebble_interp::{Bits, Concrete, Flag, Op};

use super::plan::{Plan, Step};
use super::subject::{Class, Key, Known, Subject};
use super::tree::{self, BranchId, MAX_REGISTERS, Priority, Register};
use crate::builtin::Fact;
use crate::evaluate::{Asked, Bindings, Evaluation, holds};
use crate::rule::{Kind, NodeId, Rule, Width, WidthId};
use crate::table::Table;

pub enum Outcome<'m, V> {
    Matched(Match<'m, V>),
    /// No rule applies, but one lacked only a fact, which a change elsewhere may yet supply.
    Blocked,
    Unmatched,
}

pub struct Match<'m, V> {
    /// An index into the table's rules.
    pub rule: usize,
    /// What to make, operands first. The last step replaces the instruction.
    pub steps: &'m [Step<V>],
}

/// Matches one table over and over.
pub struct Matcher<'t, V> {
    table: &'t Table,
    registers: ArrayVec<Found<V>, MAX_REGISTERS>,
    /// The best rule's, and the one being tried.
    plans: [Plan<V>; 2],
    best_plan: usize,
}

#[derive(Clone, Copy)]
struct Found<V> {
    value: V,
    class: Class,
    key: Key,
}

/// One search for the best rule.
struct Search<'a, S, G> {
    subject: &'a S,
    admits: G,
    best: Priority,
    is_blocked: Cell<bool>,
}

impl<'t, V: Copy + Eq> Matcher<'t, V> {
    #[inline]
    pub fn new(table: &'t Table) -> Self {
        Self { table, registers: ArrayVec::new(), plans: [Plan::new(), Plan::new()], best_plan: 0 }
    }

    /// Finds the first rule that applies to `root`, an instruction that computes `op`. `admits` has
    /// the last word: it gets the rule's index and the values of its [`Rule::width_variables`].
    #[inline]
    pub fn find<S, G>(&mut self, subject: &S, root: V, op: Op, admits: G) -> Outcome<'_, V>
    where
        S: Subject<Value = V>,
        G: FnMut(usize, &mut dyn Iterator<Item = u32>) -> bool,
    {
        let tree = self.table.tree();
        let Some(start) = tree.start(op) else {
            return Outcome::Unmatched;
        };
        let mut search =
            Search { subject, admits, best: Priority::MAX, is_blocked: Cell::new(false) };
        self.registers.clear();
        self.registers.push(Found { value: root, class: Class::Instruction(op), key: 0 });
        self.load_operands(subject, root, op);
        let may_match = match &self.registers[1..] {
            [a, b] => {
                (a.key & start.keys[0] | b.key & start.keys[1] != 0)
                    | (a.value == b.value)
                    | start.accepts_all
            }
            _ => true,
        };
        if !may_match {
            return Outcome::Unmatched;
        }
        self.visit(&mut search, start.branch);
        match tree.variants.get(search.best as usize) {
            Some(variant) => Outcome::Matched(Match {
                rule: variant.rule as usize,
                steps: self.plans[self.best_plan].steps(),
            }),
            None if search.is_blocked.get() => Outcome::Blocked,
            None => Outcome::Unmatched,
        }
    }

    #[inline(always)]
    fn load_operands<S: Subject<Value = V>>(&mut self, subject: &S, instruction: V, op: Op) {
        for index in 0..op.arity() {
            let operand = subject.operand(instruction, op, index);
            let class = subject.classify(operand);
            self.registers.push(Found { value: operand, class, key: class.key() });
        }
    }

    /// Follows every test that passes, except into branches that cannot beat the best rule so far.
    fn visit<S, G>(&mut self, search: &mut Search<'_, S, G>, at: BranchId)
    where
        S: Subject<Value = V>,
        G: FnMut(usize, &mut dyn Iterator<Item = u32>) -> bool,
    {
        let branches = &self.table.tree().branches;
        let branch = &branches[at as usize];
        let may_win = |search: &Search<'_, S, G>, next: &BranchId| {
            branches[*next as usize].best < search.best
        };
        for switch in &branch.switches {
            let Found { value, class, key } = self.registers[usize::from(switch.register)];
            for &(other, next) in &switch.same_as {
                if self.registers[usize::from(other)].value == value && may_win(search, &next) {
                    self.visit(search, next);
                }
            }
            match class {
                _ if key & switch.keys == 0 => {}
                Class::Instruction(op) => {
                    if let Some(next) = switch.on_opcode(op).filter(|next| may_win(search, next)) {
                        let loaded = self.registers.len();
                        self.load_operands(search.subject, value, op);
                        self.visit(search, next);
                        self.registers.truncate(loaded);
                    }
                }
                Class::Constant { .. } => {
                    if !switch.literals.is_empty() {
                        for spelling in spellings(&constant_of(search.subject, value, class))
                            .into_iter()
                            .flatten()
                        {
                            if let Some(next) =
                                switch.on_literal(spelling).filter(|next| may_win(search, next))
                            {
                                self.visit(search, next);
                            }
                        }
                    }
                    if let Some(next) = switch.constant.filter(|next| may_win(search, next)) {
                        self.visit(search, next);
                    }
                }
                Class::Other => {}
            }
        }
        for &priority in &branch.accepted {
            if priority < search.best && self.applies(search, priority) {
                search.best = priority;
                self.best_plan ^= 1;
            }
        }
    }

    fn applies<S, G>(&mut self, search: &mut Search<'_, S, G>, priority: Priority) -> bool
    where
        S: Subject<Value = V>,
        G: FnMut(usize, &mut dyn Iterator<Item = u32>) -> bool,
    {
        let variant = &self.table.tree().variants[priority as usize];
        let rule = &self.table.rules()[variant.rule as usize];
        let matched = Matched {
            subject: search.subject,
            rule,
            map: &variant.registers,
            registers: &self.registers,
            is_blocked: &search.is_blocked,
        };
        (!variant.has_more_tests || matched.fits_pattern())
            && (rule.condition.is_trivial() || holds(&matched, &rule.condition).is_one())
            && self.plans[self.best_plan ^ 1].draw_up(&matched)
            && (search.admits)(
                variant.rule as usize,
                &mut rule.width_variables().map(|node| matched.width_of(node)),
            )
    }
}

/// The literals that a constant matches: `255` and `-1` are both all ones in eight bits.
#[inline]
fn spellings(constant: &Bits) -> [Option<i64>; 2] {
    let unsigned = constant.to_u64().and_then(|value| i64::try_from(value).ok());
    [unsigned, constant.to_i64().filter(|signed| *signed < 0)]
}

#[inline]
fn constant_of<S: Subject>(subject: &S, value: S::Value, class: Class) -> Bits {
    match class {
        Class::Constant { width: width @ ..=64, low_word } => Bits::new(width, low_word),
        _ => subject.constant(value),
    }
}

/// A rule whose tests in the tree have passed, with the values that its pattern found.
pub(super) struct Matched<'a, S: Subject> {
    pub subject: &'a S,
    pub rule: &'a Rule,
    map: &'a [Register],
    registers: &'a [Found<S::Value>],
    is_blocked: &'a Cell<bool>,
}

impl<S: Subject> Matched<'_, S> {
    #[inline]
    pub fn found(&self, node: NodeId) -> (S::Value, Class) {
        let found = &self.registers[usize::from(self.map[node.index()])];
        (found.value, found.class)
    }

    #[inline]
    fn width_of(&self, node: NodeId) -> u32 {
        match self.found(node) {
            (_, Class::Constant { width, .. }) => width,
            (value, _) => self.subject.width(value),
        }
    }

    /// Checks what the tree does not: demanded flags, written widths and computed constants.
    #[inline]
    fn fits_pattern(&self) -> bool {
        let has_width = |node: &NodeId| {
            self.subject.width(self.found(*node).0) == self.width(self.rule.node(*node).width)
        };
        self.rule.sized.iter().all(has_width)
            && self.rule.pattern().all(|(id, node)| match &node.kind {
                Kind::Instruction(instruction) => {
                    instruction.flags.iter().all(|flag| self.flag(id, flag).is_one())
                }
                Kind::Computed(expr) if tree::literal(&node.kind).is_none() => {
                    let mut evaluation = Evaluation::new(self);
                    evaluation.value(expr) == self.constant(id) && evaluation.is_defined().is_one()
                }
                _ => true,
            })
    }
}

impl<S: Subject> Bindings for Matched<'_, S> {
    type Domain = Concrete;

    #[inline]
    fn domain(&self) -> &Concrete {
        &Concrete
    }

    #[inline]
    fn width(&self, id: WidthId) -> u32 {
        match self.rule.widths[id.index()] {
            Width::Fixed(bits) => bits,
            Width::Of(node) => self.width_of(node),
        }
    }

    #[inline]
    fn constant(&self, node: NodeId) -> Bits {
        let (value, class) = self.found(node);
        constant_of(self.subject, value, class)
    }

    #[inline]
    fn flag(&self, node: NodeId, flag: Flag) -> Bits {
        let (value, class) = self.found(node);
        Bits::bool(
            matches!(class, Class::Instruction(op) if self.subject.has_flag(value, op, flag)),
        )
    }

    #[inline]
    fn is_constant(&self, node: NodeId) -> Bits {
        Bits::bool(self.subject.is_any_constant(self.found(node).0))
    }

    fn fact(&self, fact: Fact, arguments: &[Asked<Bits>]) -> Bits {
        let [first, last] = [0, arguments.len() - 1].map(|index| match &arguments[index] {
            Asked::Value(node) => Known::Value(self.found(*node).0),
            Asked::Constant(constant) => Known::Constant(constant),
        });
        let known = self.subject.is_known(fact, &first, &last);
        self.is_blocked.set(self.is_blocked.get() || !known);
        Bits::bool(known)
    }
}
