//! A rule with its loops expanded and its names and widths resolved, as it lies in an image: what is
//! proved, and what runs.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;
use pebble_ir::{Family, Flag, Flags, Format, Op, Shape, Sort};
use rkyv::bytecheck::CheckBytes;
use rkyv::rend::{u16_le, u32_le};
use rkyv::{Archive, Portable, Serialize};
use smallvec::SmallVec;

pub use crate::draft::{
    ArchivedArgument as Argument, ArchivedComputedFlag as ComputedFlag,
    ArchivedCondition as Condition, ArchivedExpr as Expr, ArchivedFormula as Formula,
    ArchivedInstruction as Instruction, ArchivedKind as Kind, ArchivedNode as Node,
    ArchivedOrigin as Origin, ArchivedRule as Rule,
};
use crate::language::lexer;
use crate::source::{Place, Span};

pub const MAX_PATTERN_INSTRUCTIONS: usize = 16;
pub const MAX_RESULT_NODES: usize = 16;
/// Each multiplies the number of proofs.
pub const MAX_WIDTH_VARIABLES: usize = 3;

/// Types that are the same in a draft and in an image.
macro_rules! portable {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Archive, Serialize, Portable, CheckBytes)]
        #[rkyv(as = Self)]
        #[bytecheck(crate = rkyv::bytecheck)]
        $item
    )*};
}

portable! {
    /// An index into [`Rule::nodes`]. A plain byte: rustc 1.95 miscompiles some tuples with a `u16_le`.
    #[repr(transparent)]
    pub struct NodeId(u8);

    /// An index into [`Rule::widths`].
    #[repr(transparent)]
    pub struct WidthId(u16_le);

    #[repr(transparent)]
    pub struct FlagSet(u32_le);

    /// Where a sort comes from.
    #[repr(u8)]
    pub enum Width {
        Fixed(u16_le),
        /// That of whatever this node of the pattern matches.
        Of(NodeId),
        /// An index into [`Format::MODELLED`].
        Format(u8),
        /// The integers as wide as what this node matches.
        BitsOf(NodeId),
        /// Of an opaque family. A proof takes its values to be bytes.
        Opaque,
    }
}

impl NodeId {
    #[inline]
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl WidthId {
    pub(crate) fn new(index: usize) -> Self {
        Self((index as u16).into())
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.to_native().into()
    }
}

impl FlagSet {
    pub(crate) fn new(flags: Flags) -> Self {
        Self(flags.as_u32().into())
    }

    #[inline]
    pub fn get(self) -> Flags {
        Flags::from_u32_truncated(self.0.to_native())
    }
}

impl Width {
    /// `of` gives the sort of a node.
    #[inline]
    pub fn sort(self, of: impl FnOnce(NodeId) -> Sort) -> Sort {
        match self {
            Self::Fixed(bits) => u32::from(bits.to_native()).into(),
            Self::Of(node) => of(node),
            Self::Format(index) => Sort::float(Format::MODELLED[usize::from(index)]),
            Self::BitsOf(node) => of(node).width().into(),
            Self::Opaque => 8.into(),
        }
    }
}

impl Origin {
    pub fn place(&self) -> Place<'_> {
        let (file, source) = (&self.source.name, &self.source.text);
        Place { file, source, line: self.line.to_native() as usize, span: self.span.get() }
    }

    pub fn name_place(&self) -> Place<'_> {
        self.place().moved(self.name_span.get())
    }

    /// The rule with the lists that it needs.
    pub fn standalone_text(&self) -> String {
        let spans = self.lists.iter().chain([&self.span]);
        spans.map(|span| Place { span: span.get(), ..self.place() }.text()).join("\n")
    }

    /// The lists that it needs, and what follows its name: each on one line, without comments.
    pub fn plain_text(&self) -> (Vec<String>, String) {
        let plain = |span: Span| lexer::on_one_line(Place { span, ..self.place() }.text());
        let rest = Span { start: self.name_span.get().end, ..self.span.get() };
        (self.lists.iter().map(|span| plain(span.get())).collect(), plain(rest))
    }

    /// Tells written rules apart for as long as their image lives.
    #[inline]
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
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

    pub fn is_constant(&self) -> bool {
        !matches!(self.kind, Kind::Variable | Kind::Instruction(_))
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
            None => (self.op, self.operands.iter().copied().collect()),
        }
    }

    /// The flags that it could carry and that are not written after its opcode.
    pub fn open_flags(&self) -> Flags {
        self.op.flags() - self.flags.get()
    }
}

impl Formula {
    /// Of a literal that is an integer.
    #[inline]
    pub fn integer(&self) -> Option<i128> {
        match self {
            Self::Literal(value) => Some(value.to_native().into()),
            Self::LongLiteral(low, high) => {
                Some(i128::from(high.to_native()) << 64 | i128::from(low.to_native()))
            }
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Expr] {
        match self {
            Self::Operation(_, arguments) | Self::Function(_, arguments) => arguments,
            _ => &[],
        }
    }
}

impl Expr {
    /// Itself, and all beneath it.
    pub fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.formula.arguments().iter().flat_map(Self::parts)).collect()
    }
}

impl Argument {
    pub fn node(&self) -> Option<NodeId> {
        if let Self::Value(node) = self { Some(*node) } else { None }
    }
}

impl Condition {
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

    /// Those of the pattern and of the result.
    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.nodes.iter().filter_map(|node| Some(node.instruction()?.op))
    }

    #[inline]
    pub fn has_phi(&self) -> bool {
        self.spread
            .as_ref()
            .is_some_and(|node| self.node(*node).instruction().is_some_and(|own| own.op == Op::Phi))
    }

    #[inline]
    pub fn family(&self, id: NodeId) -> Family {
        self.families[self.node(id).width.index()]
    }

    #[inline]
    pub fn pattern(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        self.numbered(0..self.root.index() + 1)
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
        self.numbered(self.root.index() + 1..self.nodes.len())
    }

    #[inline]
    fn numbered(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        range.clone().map(NodeId::new).zip(&self.nodes[range])
    }

    /// Whether the node at `id` is `above` or beneath it.
    pub fn depends_on(&self, above: NodeId, id: NodeId) -> bool {
        let mut is_used = vec![false; self.nodes.len()];
        is_used[above.index()] = true;
        for (own, node) in self.pattern().chain(self.made()).rev() {
            if is_used[own.index()] {
                node.operands().iter().for_each(|operand| is_used[operand.index()] = true);
            }
        }
        is_used[id.index()]
    }

    /// The flags of the result that have a condition, each with its instruction.
    pub fn computed_flags(&self) -> impl Iterator<Item = (NodeId, &ComputedFlag)> {
        let made = self.made().filter_map(|(id, node)| Some((id, node.instruction()?)));
        made.flat_map(|(id, own)| own.computed_flags.iter().map(move |computed| (id, computed)))
    }

    /// Those of its condition, and of its computed flags.
    pub fn atoms(&self) -> impl Iterator<Item = &Condition> {
        self.computed_flags()
            .map(|(_, own)| &own.when)
            .chain([&self.condition])
            .flat_map(Condition::atoms)
    }

    /// All its constant expressions, and their parts.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let of_nodes = self.nodes.iter().filter_map(|node| {
            if let Kind::Computed(expr) = &node.kind { Some(expr) } else { None }
        });
        let of_atoms = self.atoms().flat_map(|atom| match atom {
            Condition::Test { expr, .. } | Condition::Defined { expr, .. } => vec![expr],
            Condition::Fact(_, arguments) => arguments
                .iter()
                .filter_map(
                    |own| if let Argument::Constant(expr) = own { Some(expr) } else { None },
                )
                .collect(),
            _ => Vec::new(),
        });
        of_nodes.chain(of_atoms).flat_map(Expr::parts)
    }

    /// The conjuncts that hold whenever the rule applies.
    pub fn demands(&self) -> &[Condition] {
        match &self.condition {
            Condition::All(parts) => parts,
            only => std::slice::from_ref(only),
        }
    }

    /// A node's name, or else its text.
    pub fn text_of(&self, id: NodeId) -> &str {
        let Node { name, span, .. } = self.node(id);
        name.as_deref().unwrap_or(Place { span: span.get(), ..self.origin.place() }.text())
    }

    pub fn place_of(&self, id: NodeId) -> Place<'_> {
        self.origin.place().moved(self.node(id).span.get())
    }

    /// By node, those that are written on it.
    pub fn written_flags(&self) -> Vec<Flags> {
        self.nodes
            .iter()
            .map(|node| node.instruction().map(|own| own.flags.get()).unwrap_or_default())
            .collect()
    }

    /// Each flag that the pattern does not demand, with the number of its instruction.
    pub fn optional_flags(&self) -> Vec<(Flag, usize)> {
        let of = |(number, id): (usize, NodeId)| {
            let flags = self.node(id).instruction().map(Instruction::open_flags);
            flags.into_iter().flatten().map(move |flag| (flag, number))
        };
        self.numbered.iter().copied().enumerate().flat_map(of).collect()
    }

    /// The name that the rule gives one of its [`Self::width_variables`].
    pub fn width_name(&self, variable: NodeId) -> Option<&str> {
        let mut names = self.width_names.iter();
        Some(&names.find(|named| self.widths[named.id.index()] == Width::Of(variable))?.name)
    }

    /// `W = 32`, or `x:32` for one of the [`Self::width_variables`] that has no name.
    pub fn width_text(&self, variable: NodeId, bits: impl fmt::Display) -> String {
        match self.width_name(variable) {
            Some(name) => format!("{name} = {bits}"),
            None => format!("{}:{bits}", self.text_of(variable)),
        }
    }
}

/// A cast in a result or an expression may leave the width as it is, and then does nothing.
#[inline]
pub fn is_idle_cast(op: Op, operand: Sort, result: Sort) -> bool {
    operand == result && matches!(op.shape(), Shape::Widen | Shape::Narrow)
}

/// The name, and which instance this is: `identity (op = add)`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.name())?;
        let bindings =
            self.instance.iter().map(|[variable, value]| format!("{variable} = {value}"));
        if self.instance.is_empty() { Ok(()) } else { write!(f, " ({})", bindings.format(", ")) }
    }
}
