//! Resolves one instance of a written rule: its pattern and its result.

use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::{Family, Flag, Format, Op, Shape};

use super::expand::Instance;
use super::float;
use super::instruction::is_generic;
use super::structure;
use super::syntax::{Form, Syntax, WrittenRule};
use super::widths::Widths;
use crate::diagnostic::Fault;
use crate::draft::{Condition, Expr, Formula, Kind, Node, Origin, Rule, WidthName};
use crate::rule::{MAX_RESULT_NODES, MAX_WIDTH_VARIABLES, NodeId, Width, WidthId};
use crate::source::Span;

/// Each doubles the number of forms that the pattern matches.
const MAX_COMMUTING: usize = 10;
const MAX_WRITTEN_WIDTH: i128 = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Pattern,
    Result,
}

pub struct Resolver<'r, 's> {
    instance: &'r Instance<'s>,
    /// The loops stand before it.
    pub(super) pattern_span: Span,
    pub(super) nodes: Vec<Node>,
    pub(super) widths: Widths,
    names: Vec<(&'s str, NodeId)>,
    pub(super) width_names: Vec<(&'s str, WidthId)>,
    /// The pattern's instructions in preorder, which is how `@0`, `@1`… count.
    pub(super) instructions: Vec<NodeId>,
    pub(super) pattern_size: usize,
    /// Constant expressions in the pattern may use constants that are bound further right.
    postponed: Vec<(NodeId, &'r Syntax<'s>)>,
    pub(super) sized: Vec<NodeId>,
    /// Both widths of each cast in a constant expression. Unlike that of a plain number, they matter.
    pub(super) casts: Vec<(WidthId, Span)>,
    /// What `flags` stands for, inside a `flags = …` clause.
    pub(super) each_flag: Option<Flag>,
    /// Flags that this instance's opcodes cannot carry.
    pub(super) foreign_flags: Vec<Fault>,
    pub(super) computes_floats: bool,
}

impl<'r, 's> Resolver<'r, 's> {
    pub fn resolve(
        written: &'r WrittenRule<'s>,
        instance: &'r Instance<'s>,
        origin: Arc<Origin>,
    ) -> Result<(Rule, Vec<Fault>), Fault> {
        let mut resolver = Self {
            instance,
            pattern_span: written.pattern.span,
            casts: Vec::new(),
            nodes: Vec::with_capacity(8),
            widths: Widths::default(),
            names: Vec::new(),
            width_names: Vec::new(),
            instructions: Vec::new(),
            pattern_size: usize::MAX,
            postponed: Vec::new(),
            sized: Vec::new(),
            each_flag: None,
            foreign_flags: Vec::new(),
            computes_floats: false,
        };
        let root = resolver.pattern(&written.pattern, written.is_ordered)?;
        let mut conditions = Vec::new();
        for condition in &written.conditions {
            conditions.push(resolver.condition(condition, true)?);
        }
        let result = resolver.result(&written.result, root)?;
        for clause in &written.flags {
            resolver.flag_clause(clause, result)?;
        }
        float::limit_rewriting_flags(&mut resolver.nodes, root)?;
        resolver.widths.settle()?;
        if let Some((_, span)) =
            resolver.casts.iter().find(|(id, _)| resolver.widths.get(*id).is_none())
        {
            return Fault::at(
                *span,
                "nothing tells this constant's width: write it as in `trunc:N(C)` or `255:N`",
            );
        }
        for node in &resolver.nodes[resolver.pattern_size..] {
            if let Kind::Computed(expr) = &node.kind {
                require_literals_to_fit(expr, &mut conditions);
            }
        }
        let text = |value: &Syntax<'_>| match value.name() {
            Some(name) => name.to_owned(),
            None => origin.source.slice(value.span).to_owned(),
        };
        let (widths, families) = resolver.widths.finish();
        let family = families[resolver.nodes[root.index()].width.index()];
        conditions.extend(float::guards(&resolver.nodes, root, result, family));
        conditions.extend(float::guards_of_kept_flags(&resolver.nodes, root, result));
        let is_variable =
            |id: &NodeId| widths[resolver.nodes[id.index()].width.index()] == Width::Of(*id);
        let spread = structure::check(&resolver.nodes, &families, root, result)?;
        let condition = Condition::all(conditions);
        resolver.sized.retain(|id| !families[resolver.nodes[id.index()].width.index()].is_opaque());
        let rule = Rule {
            spread,
            numbered: resolver.instructions,
            exposes_instructions: structure::exposes_instructions(
                &resolver.nodes,
                root,
                result,
                &condition,
            ),
            width_variables: (0..=root.index()).map(NodeId::new).filter(is_variable).collect(),
            instance: instance
                .iter()
                .map(|(variable, value)| [(*variable).to_owned(), text(value)])
                .collect(),
            origin,
            nodes: resolver.nodes,
            root,
            result,
            condition,
            widths,
            families,
            computes_floats: resolver.computes_floats,
            width_names: resolver
                .width_names
                .iter()
                .map(|(name, id)| WidthName { name: (*name).to_owned(), id: *id })
                .collect(),
            sized: resolver.sized,
        };
        Ok((rule, resolver.foreign_flags))
    }

    fn pattern(&mut self, syntax: &'r Syntax<'s>, is_ordered: bool) -> Result<NodeId, Fault> {
        let root = self.node(syntax, Side::Pattern)?;
        self.pattern_size = self.nodes.len();
        let Some(instruction) = self.nodes[root.index()].instruction() else {
            return Fault::at(syntax.span, "a pattern must be an instruction, such as `(add x 0)`");
        };
        if !self.width_names.iter().any(|(name, _)| *name == "N") {
            let compares =
                matches!(instruction.op.shape(), Shape::Test | Shape::ThreeWay | Shape::Classify);
            let measured = if compares { instruction.operands[0] } else { root };
            self.width_names.push(("N", self.nodes[measured.index()].width));
        }
        let commuting =
            self.nodes.iter().filter_map(|node| node.instruction()?.op.swapped()).count();
        if commuting > MAX_COMMUTING && !is_ordered {
            let message = format!(
                "a pattern has at most {MAX_COMMUTING} commuting instructions, unless it is `ordered`"
            );
            return Fault::at(syntax.span, message);
        }
        // The width of a `bitcast` or an offset follows from the other side, so integers go last.
        for is_early in [true, false] {
            self.widths.settle()?;
            // The matcher has a constant's width at hand, so among them constants go first.
            for (index, node) in self
                .nodes
                .iter()
                .enumerate()
                .sorted_by_key(|(_, node)| !matches!(node.kind, Kind::Constant))
            {
                if !is_early
                    || self
                        .widths
                        .family(node.width)
                        .is_some_and(|family| family != Family::Integer)
                {
                    self.widths.bind(node.width, NodeId::new(index));
                }
            }
        }
        self.specialize(0)?;
        if self.widths.variable_count() > MAX_WIDTH_VARIABLES {
            return Fault::at(
                syntax.span,
                format!(
                    "a pattern has at most {MAX_WIDTH_VARIABLES} independent widths: name equal ones alike, as in `x:N`"
                ),
            );
        }
        for (id, syntax) in std::mem::take(&mut self.postponed) {
            let expr = self.word(syntax)?;
            self.widths.unify(expr.width, self.nodes[id.index()].width, syntax.span)?;
            self.nodes[id.index()].kind = Kind::Computed(expr);
        }
        Ok(root)
    }

    fn result(&mut self, syntax: &'r Syntax<'s>, root: NodeId) -> Result<NodeId, Fault> {
        let result = self.node(syntax, Side::Result)?;
        self.widths.unify(
            self.nodes[result.index()].width,
            self.nodes[root.index()].width,
            syntax.span,
        )?;
        self.widths.settle()?;
        self.specialize(self.pattern_size)?;
        let made = &self.nodes[self.pattern_size..];
        match made.iter().find(|node| self.widths.get(node.width).is_none()) {
            Some(open) => Fault::at(
                open.span,
                "nothing tells this value's width: write it as in `(zext:W x)`",
            ),
            None => Ok(result),
        }
    }

    /// From the node at `start` on, picks among operations that are written alike by their operands.
    fn specialize(&mut self, start: usize) -> Result<(), Fault> {
        for index in start..self.nodes.len() {
            let Some(instruction) = self.nodes[index]
                .instruction()
                .filter(|own| is_generic(own.op) && own.op != Op::Phi)
            else {
                continue;
            };
            let operand =
                &self.nodes[instruction.operands[instruction.op.typical_operand()].index()];
            let (family, name) = (
                self.widths.family(operand.width).unwrap_or(Family::Integer),
                instruction.op.spelling(),
            );
            let op = Op::written(name, family)
                .filter(|op| family != Family::Float || op.relations().is_none());
            let Some(op) = op else {
                return Fault::at(
                    operand.span,
                    format!("this is {family}, which `{name}` does not take"),
                );
            };
            if let Kind::Instruction(instruction) = &mut self.nodes[index].kind {
                instruction.op = op;
            }
        }
        Ok(())
    }

    /// What `syntax` stands for once loop variables are replaced.
    pub(super) fn substituted(&self, syntax: &'r Syntax<'s>) -> &'r Syntax<'s> {
        let bound = syntax
            .name()
            .and_then(|name| self.instance.iter().find(|(variable, _)| *variable == name));
        // One step, and only for what the rule's body says, so `for x in -x` cannot recur.
        bound
            .filter(|_| syntax.span.start >= self.pattern_span.start)
            .map_or(syntax, |(_, value)| value)
    }

    pub(super) fn named(&self, name: &str) -> Option<NodeId> {
        self.names.iter().find(|(known, _)| *known == name).map(|(_, id)| *id)
    }

    pub(super) fn node(&mut self, syntax: &'r Syntax<'s>, side: Side) -> Result<NodeId, Fault> {
        let id = self.unlimited_node(self.substituted(syntax), side)?;
        if self.nodes.len().saturating_sub(self.pattern_size) > MAX_RESULT_NODES {
            return Fault::at(
                syntax.span,
                format!("a result has at most {MAX_RESULT_NODES} instructions and constants"),
            );
        }
        Ok(id)
    }

    fn unlimited_node(&mut self, syntax: &'r Syntax<'s>, side: Side) -> Result<NodeId, Fault> {
        match &syntax.form {
            Form::Instruction(words) => self.instruction(words, syntax.span, side),
            Form::Named(name, inner) => {
                let size_before = self.nodes.len();
                let id = self.node(inner, side)?;
                if !is_value_name(name)
                    || id.index() < size_before
                    || self.nodes[id.index()].instruction().is_none()
                {
                    return Fault::at(
                        syntax.span,
                        "only an instruction takes a name, in lower case: `a=(xor x -1)`",
                    );
                }
                if self.named(name).is_some() {
                    return Fault::at(
                        syntax.span,
                        format!(
                            "`{name}` is in use already: name an instruction where it first occurs"
                        ),
                    );
                }
                Ok(self.give_name(name, id))
            }
            Form::Sized(parts) => {
                let id = self.node(&parts[0], side)?;
                let width = self.written_width(&parts[1], side == Side::Pattern)?;
                self.widths.unify(self.nodes[id.index()].width, width, syntax.span)?;
                self.sized.extend((side == Side::Pattern).then_some(id));
                Ok(id)
            }
            Form::Name("poison") => {
                let width = self.widths.unknown();
                Ok(self.push(Kind::Poison, width, syntax.span))
            }
            Form::Name(name) if is_value_name(name) || name.starts_with('C') => {
                self.leaf(name, syntax.span, side)
            }
            _ if side == Side::Pattern => {
                let is_truth = matches!(syntax.name(), Some("true" | "false"));
                let width = match syntax.form {
                    _ if is_truth => self.widths.fixed(1),
                    Form::Real { .. } => self.widths.of_family(Family::Float),
                    Form::Name("null") => self.widths.of_family(Family::Pointer),
                    _ => self.widths.unknown(),
                };
                let id = self.push(Kind::Constant, width, syntax.span);
                self.sized.extend(is_truth.then_some(id));
                self.postponed.push((id, syntax));
                Ok(id)
            }
            _ => {
                let expr = self.word(syntax)?;
                let width = expr.width;
                Ok(self.push(Kind::Computed(expr), width, syntax.span))
            }
        }
    }

    fn leaf(&mut self, name: &'s str, span: Span, side: Side) -> Result<NodeId, Fault> {
        match (self.named(name), side) {
            (Some(id), Side::Result) if id.index() + 1 == self.pattern_size => {
                Fault::at(span, "the result cannot use the instruction that it replaces")
            }
            (Some(id), _) => Ok(id),
            _ if Flag::from_name(name).is_some() => {
                Fault::at(span, format!("the flag `{name}` belongs right after the opcode"))
            }
            _ if name == "undef" => Fault::at(span, "rules cannot match or make `undef`"),
            (None, Side::Result) => {
                Fault::at(span, format!("`{name}` does not occur in the pattern"))
            }
            (None, Side::Pattern) => {
                let kind = if is_value_name(name) { Kind::Variable } else { Kind::Constant };
                let width = self.widths.unknown();
                let id = self.push(kind, width, span);
                Ok(self.give_name(name, id))
            }
        }
    }

    /// The part of the pattern that is called `name`.
    pub(super) fn matched(&self, name: &str) -> Option<NodeId> {
        self.named(name).filter(|id| id.index() < self.pattern_size)
    }

    pub(super) fn written_width(
        &mut self,
        syntax: &'r Syntax<'s>,
        may_declare: bool,
    ) -> Result<WidthId, Fault> {
        let syntax = self.substituted(syntax);
        if let Some(format) =
            Format::MODELLED.into_iter().find(|format| syntax.name() == Some(format.name()))
        {
            return Ok(self.widths.of_format(format));
        }
        match syntax.form {
            Form::Name("int") => Ok(self.widths.of_family(Family::Integer)),
            Form::Name("ptr") => Ok(self.widths.of_family(Family::Pointer)),
            Form::Name("any") => Ok(self.widths.of_family(Family::Any)),
            Form::Name("fp") => Ok(self.widths.of_family(Family::Float)),
            Form::Number(bits @ 1..=MAX_WRITTEN_WIDTH) => Ok(self.widths.fixed(bits as u16)),
            Form::Name(name) if name.starts_with(char::is_uppercase) && !name.starts_with('C') => {
                match self.width_names.iter().find(|(known, _)| *known == name) {
                    Some((_, id)) => Ok(*id),
                    None if may_declare => {
                        let id = self.widths.unknown();
                        self.width_names.push((name, id));
                        Ok(id)
                    }
                    None => Fault::at(syntax.span, format!("the pattern has no width `{name}`")),
                }
            }
            _ => Fault::at(
                syntax.span,
                format!(
                    "a width is a number from 1 to {MAX_WRITTEN_WIDTH}, or a capital such as `W`; a format is `fp`, or one such as `float`; and there are `ptr` and `any`"
                ),
            ),
        }
    }

    pub(super) fn push(&mut self, kind: Kind, width: WidthId, span: Span) -> NodeId {
        self.nodes.push(Node { kind, width, name: None, span });
        NodeId::new(self.nodes.len() - 1)
    }

    fn give_name(&mut self, name: &'s str, id: NodeId) -> NodeId {
        self.nodes[id.index()].name = Some(name.into());
        self.names.push((name, id));
        id
    }
}

pub(super) fn is_value_name(name: &str) -> bool {
    !name.starts_with(char::is_uppercase) && !matches!(name, "true" | "false" | "null")
}

/// A rule does not apply at a width that one of its result's numbers does not fit.
fn require_literals_to_fit(expr: &Expr, conditions: &mut Vec<Condition>) {
    match &expr.formula {
        Formula::Literal(-1..=1)
        | Formula::Width(_)
        | Formula::Digits(_)
        | Formula::Constant(_) => {}
        Formula::Real(each) if each.iter().all(Option::is_some) => {}
        Formula::Real(_) | Formula::Literal(_) | Formula::LongLiteral(..) => {
            conditions.push(Condition::Defined { expr: expr.clone(), expected: true });
        }
        Formula::Operation(_, arguments) | Formula::Function(_, arguments) => {
            arguments.iter().for_each(|argument| require_literals_to_fit(argument, conditions))
        }
    }
}
