//! A rule with its loops expanded and its names and widths resolved: what is proved, and what runs.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use pebble_interp::{Flag, Flags, Op, Shape};
use smallvec::SmallVec;

use crate::builtin::{Fact, Function};
use crate::source::{Place, Span};

pub const MAX_PATTERN_INSTRUCTIONS: usize = 16;
pub const MAX_RESULT_NODES: usize = 16;

/// An index into [`Rule::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u16);

impl NodeId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// An index into [`Rule::widths`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WidthId(pub(crate) u16);

impl WidthId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Fixed(u32),
    /// That of whatever this node of the pattern matches.
    Of(NodeId),
}

/// The written rule, shared by all its instances.
#[derive(Debug)]
pub struct Origin {
    pub name: String,
    pub place: Place,
    pub name_place: Place,
    /// The lists that it ranges over.
    pub lists: Vec<Span>,
    /// Commuted forms do not match.
    pub is_ordered: bool,
    /// It may fire where the solver cannot decide it.
    pub is_assumed: bool,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub origin: Arc<Origin>,
    /// The loop variables, and what they stand for here.
    pub instance: Vec<(String, String)>,
    /// Operands before their users: the pattern up to `root`, and then what the result makes.
    pub nodes: Vec<Node>,
    pub root: NodeId,
    pub result: NodeId,
    pub condition: Condition,
    pub widths: Vec<Width>,
    pub width_names: Vec<(String, WidthId)>,
    /// The pattern's nodes whose width is written down, so that matching has to check it.
    pub sized: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub width: WidthId,
    pub name: Option<Box<str>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// `x`: matches any value.
    Variable,
    /// `C`: matches any integer constant.
    Constant,
    /// The constant with this value.
    Computed(Expr),
    Instruction(Instruction),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub operands: SmallVec<[NodeId; 3]>,
    /// Demanded in a pattern; always set in a result.
    pub flags: Flags,
    pub computed_flags: Vec<(Flag, Condition)>,
}

/// A constant expression. It may be undefined, as `log2(3)` and `1 << N` are.
#[derive(Clone, Debug)]
pub struct Expr {
    pub formula: Formula,
    pub width: WidthId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Formula {
    Literal(i128),
    Width(WidthId),
    Constant(NodeId),
    Operation(Op, Vec<Expr>),
    Function(Function, Vec<Expr>),
}

/// Only atoms are negated, and an atom over an undefined expression is false either way. So a
/// condition can only gain from a fact being known, which is what the proofs rely on.
#[derive(Clone, Debug)]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Test {
        expr: Expr,
        expected: bool,
    },
    Defined {
        expr: Expr,
        expected: bool,
    },
    Flag {
        node: NodeId,
        flag: Flag,
        expected: bool,
    },
    /// Whether the value is one of LLVM's constants, of any kind.
    IsConstant {
        node: NodeId,
        expected: bool,
    },
    Fact(Fact, Vec<Argument>),
}

#[derive(Clone, Debug)]
pub enum Argument {
    Value(NodeId),
    Constant(Expr),
}

impl Origin {
    /// The rule with the lists that it needs.
    pub fn standalone_text(&self) -> String {
        self.lists
            .iter()
            .chain([&self.place.span])
            .map(|span| self.place.source.slice(*span))
            .join("\n")
    }
}

impl Node {
    #[inline]
    pub fn instruction(&self) -> Option<&Instruction> {
        match &self.kind {
            Kind::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }

    pub fn is_freeze(&self) -> bool {
        self.instruction().is_some_and(|instruction| instruction.op == Op::Freeze)
    }

    pub fn operands(&self) -> &[NodeId] {
        self.instruction().map_or(&[], |instruction| &instruction.operands)
    }
}

impl Instruction {
    /// The operation and the operands as they stand in the code, if they are found exchanged there or not.
    pub fn in_order(&self, is_swapped: bool) -> (Op, SmallVec<[NodeId; 3]>) {
        match self.op.swapped().filter(|_| is_swapped) {
            Some(op) => (op, self.operands.iter().rev().copied().collect()),
            None => (self.op, self.operands.clone()),
        }
    }

    /// The flags that it could carry and that are not written after its opcode.
    pub fn open_flags(&self) -> Flags {
        self.op.flags() - self.flags
    }
}

impl Formula {
    pub fn arguments(&self) -> &[Expr] {
        match self {
            Self::Operation(_, arguments) | Self::Function(_, arguments) => arguments,
            _ => &[],
        }
    }
}

impl Condition {
    pub fn constant(truth: bool) -> Self {
        if truth { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    /// The conjunction, flattened, with the parts that need an analysis last.
    pub fn all(parts: Vec<Self>) -> Self {
        let flattened = parts.into_iter().flat_map(|part| match part {
            Self::All(inner) => inner,
            atom => vec![atom],
        });
        let parts = flattened.sorted_by_key(Self::cost).collect_vec();
        <[Self; 1]>::try_from(parts).map_or_else(Self::All, |[only]| only)
    }

    fn cost(&self) -> u8 {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::cost).max().unwrap_or(0),
            Self::Fact(Fact::OneUse, _) => 1,
            Self::Fact(..) => 2,
            _ => 0,
        }
    }

    #[inline]
    pub fn is_trivial(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            atom => vec![atom],
        }
    }
}

impl Rule {
    #[inline]
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    #[inline]
    pub fn pattern(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        (0..=self.root.0).map(|index| (NodeId(index), self.node(NodeId(index))))
    }

    /// The pattern's nodes that match any constant.
    pub fn constants(&self) -> impl Iterator<Item = NodeId> {
        self.pattern().filter(|(_, node)| matches!(node.kind, Kind::Constant)).map(|(id, _)| id)
    }

    /// The pattern's nodes that match any value.
    pub fn variables(&self) -> impl Iterator<Item = NodeId> {
        self.pattern().filter(|(_, node)| matches!(node.kind, Kind::Variable)).map(|(id, _)| id)
    }

    /// The instructions and constants that the result makes.
    #[inline]
    pub fn made(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        (self.root.0 + 1..self.nodes.len() as u16)
            .map(|index| (NodeId(index), self.node(NodeId(index))))
    }

    /// The atoms that hold whenever the rule applies.
    pub fn demands(&self) -> &[Condition] {
        match &self.condition {
            Condition::All(parts) => parts,
            only => std::slice::from_ref(only),
        }
    }

    /// A node's name, or else its text.
    pub fn text_of(&self, id: NodeId) -> &str {
        let Node { name, span, .. } = self.node(id);
        name.as_deref().unwrap_or(self.origin.place.source.slice(*span))
    }

    /// The pattern's instructions in preorder, which is how `@0`, `@1`… count.
    pub fn numbered_instructions(&self) -> Vec<NodeId> {
        let instructions = self.pattern().filter(|(_, node)| node.instruction().is_some());
        instructions.sorted_by_key(|(_, node)| node.span.start).map(|(id, _)| id).collect()
    }

    /// `nsw@1` for each flag that the pattern neither demands nor rules out.
    pub fn optional_flags(&self) -> Vec<String> {
        let of = |(number, id): (usize, NodeId)| {
            let flags = self.node(id).instruction().map(Instruction::open_flags);
            flags.into_iter().flatten().map(move |flag| format!("{flag}@{number}"))
        };
        self.numbered_instructions().into_iter().enumerate().flat_map(of).collect()
    }

    /// The name that the rule gives one of its [`Self::width_variables`].
    pub fn width_name(&self, variable: NodeId) -> Option<&str> {
        let mut names = self.width_names.iter();
        Some(&names.find(|(_, id)| self.widths[id.index()] == Width::Of(variable))?.0)
    }

    /// `W = 32`, or `x:32` for one of the [`Self::width_variables`] that has no name.
    pub fn width_text(&self, variable: NodeId, bits: impl fmt::Display) -> String {
        match self.width_name(variable) {
            Some(name) => format!("{name} = {bits}"),
            None => format!("{}:{bits}", self.text_of(variable)),
        }
    }

    /// The nodes whose widths determine all others.
    pub fn width_variables(&self) -> impl Iterator<Item = NodeId> {
        self.pattern()
            .filter(|(id, node)| self.widths[node.width.index()] == Width::Of(*id))
            .map(|(id, _)| id)
    }
}

/// A cast in a result or an expression may leave the width as it is, and then does nothing.
#[inline]
pub(crate) fn is_idle_cast(op: Op, operand: u32, result: u32) -> bool {
    operand == result && matches!(op.shape(), Shape::Widen | Shape::Narrow)
}

/// The name, and which instance this is: `identity (op = add)`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.name())?;
        let bindings =
            self.instance.iter().map(|(variable, value)| format!("{variable} = {value}"));
        if self.instance.is_empty() { Ok(()) } else { write!(f, " ({})", bindings.format(", ")) }
    }
}
