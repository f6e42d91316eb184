//! Resolves an instruction: its opcode or predicate, its flags and its operands.

use itertools::Itertools;
use pebble_ir::{Family, Flag, Flags, Form as Written, Op, Shape};
use smallvec::SmallVec;

use super::hints;
use super::resolve::{Resolver, Side};
use super::syntax::{Form, Syntax};
use crate::diagnostic::Fault;
use crate::draft::{Expr, Formula, Instruction, Kind};
use crate::rule::{FlagSet, MAX_PATTERN_INSTRUCTIONS, NodeId};
use crate::source::Span;

/// Short-circuit `and` and `or`, which LLVM writes as `select`: whether it is `or`, and whether the
/// second operand is the condition.
const LOGICAL: [(&str, bool, bool); 4] = [
    ("land", false, false),
    ("land.rev", false, true),
    ("lor", true, false),
    ("lor.rev", true, true),
];

/// Whether the operation, as it is written, takes more than one family.
pub(super) fn is_generic(op: Op) -> bool {
    matches!(op, Op::Select | Op::Phi) || op.is_comparison() || op.shape() == Shape::Reinterpret
}

impl<'r, 's> Resolver<'r, 's> {
    pub(super) fn instruction(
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
            (Some("icmp"), [predicate, operands @ ..]) => {
                (self.predicate(predicate, Family::Integer)?, operands)
            }
            (Some("fcmp"), [predicate, operands @ ..]) => {
                (self.predicate(predicate, Family::Float)?, operands)
            }
            (Some("select"), _)
                if flag_words
                    .iter()
                    .filter_map(|word| self.flag_named(word))
                    .any(|flag| Flag::FAST_MATH.contains(flag)) =>
            {
                (Op::FSelect, rest)
            }
            _ if logical.is_some() => (Op::Select, rest),
            _ => (self.op(&words[0])?, rest),
        };
        let arity = if logical.is_some() { 2 } else { op.arity() };
        if operand_words.len() != arity {
            let names =
                operand_words.iter().map(|word| self.substituted(word).name()).collect_vec();
            return Fault::at(
                span,
                hints::wrong_operand_count(opcode.unwrap_or_default(), op, arity, &names),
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
            self.instructions.push(NodeId::new(0));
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
        let width = self.widths.apply(op, is_generic(op), &operand_widths)?;
        let is_constant = |index: &usize| {
            matches!(self.nodes[operands[*index].index()].kind, Kind::Constant | Kind::Computed(_))
        };
        if let Some(index) = op.immediate().filter(|index| !is_constant(index)) {
            return Fault::at(
                operand_words[index].span,
                format!("the last operand of `{op}` is a constant"),
            );
        }
        let id = self.push(
            Kind::Instruction(Instruction {
                op,
                operands,
                flags: FlagSet::new(flags),
                computed_flags: Vec::new(),
            }),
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
                .map_or_else(|| Fault::at(syntax.span, hints::unknown_opcode(name)), Ok),
            None => Fault::at(syntax.span, "expected an opcode"),
        }
    }

    fn predicate(&self, syntax: &'r Syntax<'s>, family: Family) -> Result<Op, Fault> {
        let syntax = self.substituted(syntax);
        let found = match &syntax.form {
            Form::Name(name) => Op::written(name, family),
            Form::Call(words) if words.len() == 3 && family == Family::Float => {
                let relations = |index: usize| {
                    Ok(self.predicate(&words[index], family)?.relations().unwrap_or_default())
                };
                let (a, b) = (relations(1)?, relations(2)?);
                match self.substituted(&words[0]).name() {
                    Some("and") => Some(Op::of_relations(a & b)),
                    Some("or") => Some(Op::of_relations(a | b)),
                    Some("xor") => Some(Op::of_relations(a ^ b)),
                    _ => None,
                }
            }
            Form::Call(words) if words.len() == 2 => {
                let inner = self.predicate(&words[1], family)?;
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
        let message = match family {
            Family::Float => {
                "expected a predicate such as `olt`, or `same`, `swapped` or `inverse` of one, or `and`, `or` or `xor` of two"
            }
            _ => {
                "expected a predicate such as `ult`, or `same`, `swapped`, `inverse`, `signed` or `unsigned` of one"
            }
        };
        found
            .filter(|op| op.form() == Written::Comparison)
            .map_or_else(|| Fault::at(syntax.span, message), Ok)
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
}
