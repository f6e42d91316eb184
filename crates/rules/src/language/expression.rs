//! Resolves constant expressions and conditions.

use itertools::Itertools;
use pebble_interp::float::text;
use pebble_ir::{Family, Format, Op, Shape};

use super::hints;
use super::operators::infix_op;
use super::resolve::{Resolver, is_value_name};
use super::syntax::{Form, Syntax};
use crate::builtin::{Function, Signature, find_fact};
use crate::diagnostic::Fault;
use crate::draft::{Argument, Condition, Expr, Formula};
use crate::rule::{NodeId, WidthId};
use crate::source::Span;
use pebble_analysis::Fact;

impl<'r, 's> Resolver<'r, 's> {
    /// `syntax` as a number.
    pub(super) fn word(&mut self, syntax: &'r Syntax<'s>) -> Result<Expr, Fault> {
        let (syntax, span) = (self.substituted(syntax), syntax.span);
        match &syntax.form {
            Form::Number(value) => Ok(self.open(Formula::literal(*value), span)),
            Form::Real { is_negative, size } => {
                let text =
                    format!("{}{}", if *is_negative { "-" } else { "" }, size.to_lowercase());
                let halves = |format| {
                    text::read_in_range(format, &text).map(|bits| {
                        [0, 1].map(|half| bits.to_words().get(half).copied().unwrap_or(0))
                    })
                };
                Ok(Expr {
                    formula: Formula::Real(Format::MODELLED.map(halves).into()),
                    width: self.widths.of_family(Family::Float),
                    span,
                })
            }
            Form::Name(name) => self.named_word(name, span),
            Form::Prefix(operator, operand) => {
                let operand = self.word(operand)?;
                let (op, literal) = match *operator {
                    "-" if self.widths.family(operand.width) == Some(Family::Float) => {
                        return self.operation(Op::FNeg, vec![operand], span);
                    }
                    "-" => (Op::Sub, 0),
                    "~" => (Op::Xor, -1),
                    _ => (Op::Eq, 0),
                };
                let literal = self.open(Formula::Literal(literal), span);
                self.operation(op, vec![literal, operand], span)
            }
            Form::Infix(operator, sides) => {
                let sides = sides.iter().map(|side| self.word(side)).try_collect()?;
                self.operation(infix_op(operator), sides, span)
            }
            Form::Call(words) => self.call(words, span),
            Form::Sized(parts) => {
                let (expr, width) = (self.word(&parts[0])?, self.written_width(&parts[1], false)?);
                self.widths.unify(expr.width, width, span)?;
                Ok(expr)
            }
            Form::FlagOf(_) => Fault::at(span, "a flag is a condition, not a number"),
            Form::Instruction(_) | Form::Named(..) => Fault::at(
                span,
                "an instruction cannot stand in a constant expression: write a call, as in `shl(C, 1)`",
            ),
        }
    }

    fn open(&mut self, formula: Formula, span: Span) -> Expr {
        Expr { formula, width: self.widths.of_family(Family::Integer), span }
    }

    fn named_word(&mut self, name: &str, span: Span) -> Result<Expr, Fault> {
        if let Some(truth) = ["false", "true"].iter().position(|truth| *truth == name) {
            return Ok(Expr {
                formula: Formula::Literal(truth as i64),
                width: self.widths.fixed(1),
                span,
            });
        }
        if name == "null" {
            return Ok(Expr {
                formula: Formula::Literal(0),
                width: self.widths.of_family(Family::Pointer),
                span,
            });
        }
        if let Some(function) = Function::find(name, 0) {
            return Ok(self.open(Formula::Function(function, Vec::new()), span));
        }
        if let Some(&(_, width)) = self.width_names.iter().find(|(known, _)| *known == name) {
            return Ok(self.open(Formula::Width(width), span));
        }
        match self.matched(name) {
            Some(_) if is_value_name(name) => Fault::at(
                span,
                format!("`{name}` is not a constant, so only an instruction or a fact can use it"),
            ),
            Some(id) => Ok(Expr {
                formula: Formula::Constant(id),
                width: self.nodes[id.index()].width,
                span,
            }),
            None if name.starts_with('C') && span.end <= self.pattern_span.end => Fault::at(
                span,
                format!(
                    "the pattern has `{name}` only inside an expression: match `{name}` itself, and say the rest in a condition"
                ),
            ),
            None if is_value_name(name) || name.starts_with('C') => {
                Fault::at(span, format!("`{name}` does not occur in the pattern"))
            }
            None => Fault::at(span, hints::unknown_name(name)),
        }
    }

    fn operation(&mut self, op: Op, arguments: Vec<Expr>, span: Span) -> Result<Expr, Fault> {
        let widths: Vec<_> =
            arguments.iter().map(|argument| (argument.width, argument.span)).collect();
        let is_generic =
            matches!(op, Op::Select | Op::Eq | Op::Ne) || op.shape() == Shape::Reinterpret;
        let width = self.widths.apply(op, is_generic, &widths)?;
        self.computes_floats |= !op.is_on_integers();
        if !matches!(op.shape(), Shape::Uniform(_) | Shape::Select | Shape::Test | Shape::Classify)
        {
            self.casts.extend([(widths[0].0, widths[0].1), (width, span)]);
        }
        Ok(Expr { formula: Formula::Operation(op, arguments), width, span })
    }

    fn call(&mut self, words: &'r [Syntax<'s>], span: Span) -> Result<Expr, Fault> {
        let (name, written) = (self.substituted(&words[0]).name().unwrap_or_default(), &words[1..]);
        if let ("width", [value]) = (name, written) {
            let width = self.nodes[self.value(value)?.index()].width;
            return Ok(self.open(Formula::Width(width), span));
        }
        if let ("digits", [value]) = (name, written) {
            let format = self.nodes[self.value(value)?.index()].width;
            self.widths.require(format, Family::Float, value.span)?;
            return Ok(self.open(Formula::Digits(format), span));
        }
        let function = Function::find(name, written.len());
        let op = Op::from_name(name)
            .filter(|op| op.arity() == written.len() && *op != Op::Freeze && op.is_on_numbers());
        if function.is_none() && op.is_none() {
            return Fault::at(words[0].span, hints::unknown_function(name, written.len()));
        }
        let arguments: Vec<Expr> =
            written.iter().map(|argument| self.word(argument)).try_collect()?;
        let Some(function) = function else {
            let on_floats =
                self.widths.family(arguments[0].width).filter(|family| *family == Family::Float);
            let op = on_floats
                .and_then(|family| Op::written(name, family))
                .map_or_else(|| self.op(&words[0]), Ok)?;
            return self.operation(op, arguments, span);
        };
        for (argument, family) in arguments.iter().zip(function.family()) {
            self.widths.require(argument.width, family, argument.span)?;
        }
        let width = match function.signature() {
            Signature::Any => self.widths.of_family(Family::Integer),
            Signature::Same => arguments[0].width,
            Signature::Test => {
                self.unify_all(arguments.iter().map(|argument| (argument.width, argument.span)))?;
                self.widths.fixed(1)
            }
        };
        Ok(Expr { formula: Formula::Function(function, arguments), width, span })
    }

    fn unify_all(&mut self, widths: impl Iterator<Item = (WidthId, Span)>) -> Result<(), Fault> {
        widths
            .tuple_windows()
            .try_for_each(|((first, _), (second, span))| self.widths.unify(second, first, span))
    }

    /// The condition that `syntax` has the truth value `expected`. Negations end up on the atoms.
    pub(super) fn condition(
        &mut self,
        syntax: &'r Syntax<'s>,
        expected: bool,
    ) -> Result<Condition, Fault> {
        let syntax = self.substituted(syntax);
        match &syntax.form {
            Form::Name(truth @ ("true" | "false")) => {
                Ok(Condition::constant((*truth == "true") == expected))
            }
            Form::Prefix("!", operand) => self.condition(operand, !expected),
            Form::Infix(operator @ ("&" | "&&" | "|" | "||"), sides) => {
                let sides = vec![
                    self.condition(&sides[0], expected)?,
                    self.condition(&sides[1], expected)?,
                ];
                Ok(if operator.starts_with('&') == expected {
                    Condition::all(sides)
                } else {
                    Condition::Any(sides)
                })
            }
            Form::Infix(operator, sides)
                if infix_op(operator).is_comparison() && self.mentions_value(&**sides) =>
            {
                self.fact(Fact::Holds(infix_op(operator)), &**sides, expected, syntax.span)
            }
            Form::FlagOf(parts) => self.flag_condition(parts, expected),
            Form::Call(words) => {
                match (self.substituted(&words[0]).name().unwrap_or_default(), &words[1..]) {
                    ("defined", [expr]) => {
                        Ok(Condition::Defined { expr: self.word(expr)?, expected })
                    }
                    ("const", [value]) => {
                        Ok(Condition::IsConstant { node: self.value(value)?, expected })
                    }
                    (name, arguments) => match find_fact(name, arguments.len()) {
                        Some(fact) if self.mentions_value(arguments) => {
                            self.fact(fact, arguments, expected, syntax.span)
                        }
                        _ => self.test(syntax, expected),
                    },
                }
            }
            _ => self.test(syntax, expected),
        }
    }

    fn test(&mut self, syntax: &'r Syntax<'s>, expected: bool) -> Result<Condition, Fault> {
        let expr = self.word(syntax)?;
        let is_test = match &expr.formula {
            Formula::Operation(op, _) => matches!(op.shape(), Shape::Test | Shape::Classify),
            Formula::Function(function, _) => function.signature() == Signature::Test,
            _ => false,
        };
        if !is_test {
            return Fault::at(
                syntax.span,
                "this is a number, not a condition: compare it, as in `(C1 & C2) != 0`",
            );
        }
        Ok(Condition::Test { expr, expected })
    }

    fn mentions_value(&self, arguments: &'r [Syntax<'s>]) -> bool {
        arguments
            .iter()
            .any(|argument| self.substituted(argument).name().is_some_and(is_value_name))
    }

    fn value(&self, syntax: &'r Syntax<'s>) -> Result<NodeId, Fault> {
        match self.substituted(syntax).name() {
            Some(name) => self.matched(name).map_or_else(
                || Fault::at(syntax.span, format!("`{name}` does not occur in the pattern")),
                Ok,
            ),
            None => Fault::at(syntax.span, "expected the name of a value in the pattern"),
        }
    }

    fn fact(
        &mut self,
        fact: Fact,
        written: &'r [Syntax<'s>],
        expected: bool,
        span: Span,
    ) -> Result<Condition, Fault> {
        if !expected {
            return Fault::at(
                span,
                "an analysis fact cannot be negated: that it is not known does not make it false",
            );
        }
        let mut arguments = Vec::new();
        let mut widths = Vec::new();
        for syntax in written {
            let (argument, width) = if self.mentions_value(std::slice::from_ref(syntax)) {
                let id = self.value(syntax)?;
                (Argument::Value(id), self.nodes[id.index()].width)
            } else {
                let expr = self.word(syntax)?;
                let width = expr.width;
                (Argument::Constant(expr), width)
            };
            fact.family()
                .map_or(Ok(()), |family| self.widths.require(width, family, syntax.span))?;
            arguments.push(argument);
            widths.push((width, syntax.span));
        }
        self.unify_all(widths.into_iter())?;
        Ok(Condition::Fact(fact, arguments))
    }
}
