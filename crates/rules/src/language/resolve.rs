//! Resolves one instance of a written rule: its pattern and its result.

use std::sync::Arc;

use itertools::Itertools;
use pebble_interp::{Flag, Flags, Op, Shape};
use smallvec::SmallVec;

use super::expand::Instance;
use super::syntax::{Form, Syntax, WrittenRule};
use super::widths::Widths;
use crate::diagnostic::{Fault, Span};
use crate::rule::{
    Condition, Expr, Formula, Instruction, Kind, Node, NodeId, Origin, Rule, WidthId,
};
use crate::rule::{MAX_PATTERN_INSTRUCTIONS, MAX_RESULT_NODES};

/// Each doubles the number of forms that the pattern matches.
const MAX_COMMUTING: usize = 10;
/// Each multiplies the number of proofs.
const MAX_WIDTH_VARIABLES: usize = 3;
const MAX_WRITTEN_WIDTH: i128 = 1024;
/// Short-circuit `and` and `or`, which LLVM writes as `select`: whether it is `or`, and whether the
/// second operand is the condition.
const LOGICAL: [(&str, bool, bool); 4] = [
    ("land", false, false),
    ("land.rev", false, true),
    ("lor", true, false),
    ("lor.rev", true, true),
];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Pattern,
    Result,
}

pub struct Resolver<'r, 's> {
    instance: &'r Instance<'s>,
    /// Where the pattern starts, after the loops.
    body_start: usize,
    pub(super) nodes: Vec<Node>,
    pub(super) widths: Widths,
    names: Vec<(&'s str, NodeId)>,
    pub(super) width_names: Vec<(&'s str, WidthId)>,
    /// The pattern's instructions in preorder, which is how `@0`, `@1`… count.
    instructions: Vec<NodeId>,
    pub(super) pattern_size: usize,
    /// Constant expressions in the pattern may use constants that are bound further right.
    postponed: Vec<(NodeId, &'r Syntax<'s>)>,
    sized: Vec<NodeId>,
    /// What `flags` stands for, inside a `flags = …` clause.
    pub(super) each_flag: Option<Flag>,
    /// Flags that this instance's opcodes cannot carry.
    pub(super) foreign_flags: Vec<Fault>,
}

impl<'r, 's> Resolver<'r, 's> {
    pub fn resolve(
        written: &'r WrittenRule<'s>,
        instance: &'r Instance<'s>,
        origin: Arc<Origin>,
    ) -> Result<(Rule, Vec<Fault>), Fault> {
        let mut resolver = Self {
            instance,
            body_start: written.pattern.span.start,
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
        for node in &resolver.nodes[resolver.pattern_size..] {
            if let Kind::Computed(expr) = &node.kind {
                require_literals_to_fit(expr, &mut conditions);
            }
        }
        let text = |value: &Syntax<'_>| match value.name() {
            Some(name) => name.to_owned(),
            None => origin.place.source.text[value.span.start..value.span.end].to_owned(),
        };
        let rule = Rule {
            instance: instance
                .iter()
                .map(|(variable, value)| ((*variable).to_owned(), text(value)))
                .collect(),
            origin,
            nodes: resolver.nodes,
            root,
            result,
            condition: Condition::all(conditions),
            widths: resolver.widths.finish(),
            width_names: resolver
                .width_names
                .iter()
                .map(|(name, id)| ((*name).to_owned(), *id))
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
            let compares = matches!(instruction.op.shape(), Shape::Test | Shape::ThreeWay);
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
        // The matcher has a constant's width at hand, so constants go first.
        for (index, node) in self
            .nodes
            .iter()
            .enumerate()
            .sorted_by_key(|(_, node)| !matches!(node.kind, Kind::Constant))
        {
            self.widths.bind(node.width, NodeId(index as u16));
        }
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
        let made = &self.nodes[self.pattern_size..];
        if made.len() > MAX_RESULT_NODES {
            return Fault::at(
                syntax.span,
                format!("a result has at most {MAX_RESULT_NODES} instructions and constants"),
            );
        }
        match made.iter().find(|node| self.widths.get(node.width).is_none()) {
            Some(open) => Fault::at(
                open.span,
                "nothing tells this value's width: write it as in `(zext:W x)`",
            ),
            None => Ok(result),
        }
    }

    /// What `syntax` stands for once loop variables are replaced.
    pub(super) fn substituted(&self, syntax: &'r Syntax<'s>) -> &'r Syntax<'s> {
        let bound = syntax
            .name()
            .and_then(|name| self.instance.iter().find(|(variable, _)| *variable == name));
        // One step, and only for what the rule's body says, so `for x in -x` cannot recur.
        bound.filter(|_| syntax.span.start >= self.body_start).map_or(syntax, |(_, value)| value)
    }

    pub(super) fn named(&self, name: &str) -> Option<NodeId> {
        self.names.iter().find(|(known, _)| *known == name).map(|(_, id)| *id)
    }

    fn node(&mut self, syntax: &'r Syntax<'s>, side: Side) -> Result<NodeId, Fault> {
        let syntax = self.substituted(syntax);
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
            Form::Name(name) if is_value_name(name) || name.starts_with('C') => {
                self.leaf(name, syntax.span, side)
            }
            _ if side == Side::Pattern => {
                let is_truth = matches!(syntax.name(), Some("true" | "false"));
                let width = if is_truth { self.widths.fixed(1) } else { self.widths.unknown() };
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
            _ if matches!(name, "poison" | "undef") => {
                Fault::at(span, format!("rules cannot match or make `{name}`"))
            }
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

    fn instruction(
        &mut self,
        words: &'r [Syntax<'s>],
        span: Span,
        side: Side,
    ) -> Result<NodeId, Fault> {
        let flag_count =
            words[1..].iter().take_while(|word| self.flag_named(word).is_some()).count();
        let (flag_words, rest) = words[1..].split_at(flag_count);
        let opcode = self.substituted(&words[0]).name();
        let logical = LOGICAL.iter().find(|(name, ..)| Some(*name) == opcode);
        let (op, operand_words) = match (opcode, rest) {
            (Some("icmp"), [predicate, operands @ ..]) => (self.predicate(predicate)?, operands),
            _ if logical.is_some() => (Op::Select, rest),
            _ => (self.op(&words[0])?, rest),
        };
        let arity = if logical.is_some() { 2 } else { op.arity() };
        if operand_words.len() != arity {
            return Fault::at(
                span,
                format!(
                    "`{}` takes {arity} operand(s), not {}",
                    opcode.unwrap_or_default(),
                    operand_words.len()
                ),
            );
        }
        let mut flags = Flags::new();
        for word in flag_words {
            flags.extend(self.flag_named(word).filter(|flag| self.can_carry(op, *flag, word.span)));
        }
        let number = self.instructions.len();
        if side == Side::Pattern {
            if number == MAX_PATTERN_INSTRUCTIONS {
                return Fault::at(
                    span,
                    format!("a pattern has at most {MAX_PATTERN_INSTRUCTIONS} instructions"),
                );
            }
            self.instructions.push(NodeId(0));
        }
        let mut operands: SmallVec<[NodeId; 3]> =
            operand_words.iter().map(|word| self.node(word, side)).try_collect()?;
        let mut spans: SmallVec<[Span; 3]> = operand_words.iter().map(|word| word.span).collect();
        if let Some(&(_, is_or, is_reversed)) = logical {
            if is_reversed {
                operands.reverse();
                spans.reverse();
            }
            let width = self.widths.fixed(1);
            let truth = self.push(
                Kind::Computed(Expr { formula: Formula::Literal(is_or.into()), width, span }),
                width,
                span,
            );
            self.sized.extend((side == Side::Pattern).then_some(truth));
            operands.insert(2 - usize::from(is_or), truth);
            spans.insert(2 - usize::from(is_or), span);
        }
        let operand_widths: SmallVec<[_; 3]> =
            operands.iter().map(|id| self.nodes[id.index()].width).zip(spans).collect();
        let width = self.widths.apply(op, &operand_widths)?;
        let id = self.push(
            Kind::Instruction(Instruction { op, operands, flags, computed_flags: Vec::new() }),
            width,
            span,
        );
        if side == Side::Pattern {
            self.instructions[number] = id;
        }
        Ok(id)
    }

    pub(super) fn op(&self, syntax: &'r Syntax<'s>) -> Result<Op, Fault> {
        let syntax = self.substituted(syntax);
        match syntax.name() {
            Some(name) => Op::from_name(name)
                .map_or_else(|| Fault::at(syntax.span, format!("unknown opcode `{name}`")), Ok),
            None => Fault::at(syntax.span, "expected an opcode"),
        }
    }

    fn predicate(&self, syntax: &'r Syntax<'s>) -> Result<Op, Fault> {
        let syntax = self.substituted(syntax);
        let found = match &syntax.form {
            Form::Name(name) => Op::from_name(name),
            Form::Call(words) if words.len() == 2 => {
                let inner = self.predicate(&words[1])?;
                match self.substituted(&words[0]).name() {
                    Some("same") => Some(inner),
                    Some("swapped") => inner.swapped(),
                    Some("inverse") => inner.inverse(),
                    Some("signed") => inner.with_signedness(true),
                    Some("unsigned") => inner.with_signedness(false),
                    _ => None,
                }
            }
            _ => None,
        };
        let message = "expected a predicate such as `ult`, or `same`, `swapped`, `inverse`, `signed` or `unsigned` of one";
        found.filter(|op| op.is_comparison()).map_or_else(|| Fault::at(syntax.span, message), Ok)
    }

    /// The pattern's instruction that `@1` or `@a` means.
    pub(super) fn matched_instruction(&self, syntax: &Syntax<'s>) -> Result<(NodeId, Op), Fault> {
        let id = match syntax.form {
            Form::Number(number) => usize::try_from(number)
                .ok()
                .and_then(|number| self.instructions.get(number))
                .copied(),
            _ => syntax.name().and_then(|name| self.matched(name)),
        };
        let message = || {
            format!(
                "expected the name or number of one of the pattern's instructions, 0 to {}",
                self.instructions.len() - 1
            )
        };
        id.and_then(|id| Some((id, self.nodes[id.index()].instruction()?.op)))
            .map_or_else(|| Fault::at(syntax.span, message()), Ok)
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
        match self.substituted(syntax).form {
            Form::Number(bits @ 1..=MAX_WRITTEN_WIDTH) => Ok(self.widths.fixed(bits as u32)),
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
                    "a width is a number from 1 to {MAX_WRITTEN_WIDTH}, or a capital such as `W`"
                ),
            ),
        }
    }

    fn push(&mut self, kind: Kind, width: WidthId, span: Span) -> NodeId {
        self.nodes.push(Node { kind, width, name: None, span });
        NodeId(self.nodes.len() as u16 - 1)
    }

    fn give_name(&mut self, name: &'s str, id: NodeId) -> NodeId {
        self.nodes[id.index()].name = Some(name.into());
        self.names.push((name, id));
        id
    }
}

pub(super) fn is_value_name(name: &str) -> bool {
    !name.starts_with(char::is_uppercase) && !matches!(name, "true" | "false")
}

/// A rule does not apply at a width that one of its result's numbers does not fit.
fn require_literals_to_fit(expr: &Expr, conditions: &mut Vec<Condition>) {
    match &expr.formula {
        Formula::Literal(value) if !(-1..=1).contains(value) => {
            conditions.push(Condition::Defined { expr: expr.clone(), expected: true });
        }
        formula => formula
            .arguments()
            .iter()
            .for_each(|argument| require_literals_to_fit(argument, conditions)),
    }
}
