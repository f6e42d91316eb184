//! A rule as the resolver builds it. Each type's form in an image is in [`crate::rule`], by the same name.

use std::sync::Arc;

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_ir::{Family, Flag, Op};
use rkyv::ser::{Allocator, Writer};
use rkyv::validation::ArchiveContext;
use rkyv::{Archive, Serialize, rancor};
use smallvec::SmallVec;

use crate::builtin::Function;
use crate::rule::{FlagSet, NodeId, Width, WidthId};
use crate::source::{Source, Span};

/// The written rule, shared by all its instances.
#[derive(Archive, Serialize)]
pub struct Origin {
    pub name: String,
    pub source: Arc<Source>,
    pub span: Span,
    pub line: usize,
    pub name_span: Span,
    /// The lists that it ranges over.
    pub lists: Vec<Span>,
    /// Commuted forms do not match.
    pub is_ordered: bool,
    /// It may fire where the solver cannot decide it and tests find no fault.
    pub is_assumed: bool,
}

#[derive(Archive, Serialize)]
pub struct Rule {
    pub origin: Arc<Origin>,
    /// The loop variables, and what they stand for here.
    pub instance: Vec<[String; 2]>,
    /// Operands before their users: the pattern up to `root`, and then what the result makes.
    pub nodes: Vec<Node>,
    pub root: NodeId,
    pub result: NodeId,
    pub condition: Condition,
    pub widths: Vec<Width>,
    /// For each of the `widths`.
    pub families: Vec<Family>,
    pub width_names: Vec<WidthName>,
    /// The nodes whose widths determine all others.
    pub width_variables: Vec<NodeId>,
    /// The pattern's instructions in preorder, which is how `@0`, `@1`… count.
    pub numbered: Vec<NodeId>,
    /// The pattern's nodes whose width is written down, so that matching has to check it.
    pub sized: Vec<NodeId>,
    /// Whether evaluating it takes floating-point arithmetic, which does not fit in machine words.
    pub computes_floats: bool,
    /// The pattern's `phi` or `switch`. The rule has to apply to each of its edges or cases.
    pub spread: Option<NodeId>,
    /// Whether the result, a fact or a `freeze` sees the poison of an instruction in the pattern.
    pub exposes_instructions: bool,
}

#[derive(Archive, Serialize)]
pub struct WidthName {
    pub name: String,
    pub id: WidthId,
}

#[derive(Archive, Serialize)]
pub struct Node {
    pub kind: Kind,
    pub width: WidthId,
    pub name: Option<String>,
    pub span: Span,
}

#[derive(Archive, Serialize)]
pub enum Kind {
    /// `x`: matches any value.
    Variable,
    /// `C`: matches any number.
    Constant,
    Poison,
    /// The constant with this value.
    Computed(Expr),
    Instruction(Instruction),
}

#[derive(Archive, Serialize)]
pub struct Instruction {
    pub op: Op,
    pub operands: SmallVec<[NodeId; 3]>,
    /// Demanded in a pattern; always set in a result.
    pub flags: FlagSet,
    pub computed_flags: Vec<ComputedFlag>,
}

#[derive(Archive, Serialize)]
pub struct ComputedFlag {
    pub flag: Flag,
    pub when: Condition,
}

/// A constant expression. It may be undefined, as `log2(3)` and `1 << N` are.
#[derive(Clone, Archive, Serialize)]
pub struct Expr {
    pub formula: Formula,
    pub width: WidthId,
    #[rkyv(with = rkyv::with::Skip)]
    pub span: Span,
}

#[derive(Clone, Archive, Serialize)]
#[rkyv(serialize_bounds(__S: Writer + Allocator))]
#[rkyv(bytecheck(bounds(__C: ArchiveContext, __C::Error: rancor::Source)))]
pub enum Formula {
    Literal(i64),
    /// A literal that needs more bits: its low half, and its high one.
    LongLiteral(u64, i64),
    /// For each of [`pebble_ir::Format::MODELLED`], the low and the high half of its bits, unless it is out of range.
    Real(Vec<Option<[u64; 2]>>),
    Width(WidthId),
    /// How many binary digits a format has.
    Digits(WidthId),
    Constant(NodeId),
    Operation(Op, #[rkyv(omit_bounds)] Vec<Expr>),
    Function(Function, #[rkyv(omit_bounds)] Vec<Expr>),
}

/// Only atoms are negated, and an atom over an undefined expression is false either way. So a
/// condition can only gain from a fact being known, which is what the proofs rely on.
#[derive(Archive, Serialize)]
#[rkyv(serialize_bounds(__S: Writer + Allocator))]
#[rkyv(bytecheck(bounds(__C: ArchiveContext, __C::Error: rancor::Source)))]
pub enum Condition {
    All(#[rkyv(omit_bounds)] Vec<Condition>),
    Any(#[rkyv(omit_bounds)] Vec<Condition>),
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

#[derive(Archive, Serialize)]
pub enum Argument {
    Value(NodeId),
    Constant(Expr),
}

impl Node {
    pub fn instruction(&self) -> Option<&Instruction> {
        if let Kind::Instruction(instruction) = &self.kind { Some(instruction) } else { None }
    }
}

impl Formula {
    pub fn literal(value: i128) -> Self {
        value
            .try_into()
            .map_or(Self::LongLiteral(value as u64, (value >> 64) as i64), Self::Literal)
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
            Self::Fact(fact, _) if fact.is_about_uses() => 1,
            Self::Fact(..) => 2,
            _ => 0,
        }
    }
}
