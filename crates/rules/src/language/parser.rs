//! The tokens of one rule to its syntax, by recursive descent.

use pebble_ir::Op;

use super::hints;
use super::lexer::{Kind, Token, name_length};
use super::operators::LEVELS;
use super::syntax::{Entry, FlagClause, Form, List, Loop, Row, Syntax, WrittenRule};
use crate::diagnostic::Fault;
use crate::source::Span;

/// These two bound the depth of every later recursion over a rule.
const MAX_TOKENS: usize = 1000;
const MAX_NESTING: usize = 64;

pub fn entry<'s>(tokens: &[Token<'s>]) -> Result<Entry<'s>, Fault> {
    if let Some(stray) = tokens.iter().find(|token| token.kind == Kind::Stray) {
        return Fault::at(stray.span, hints::stray_character(stray.text));
    }
    if let Some(excess) = tokens.get(MAX_TOKENS) {
        return Fault::at(excess.span, format!("a rule has at most {MAX_TOKENS} tokens"));
    }
    Parser { tokens, position: 0, nesting: 0 }.entry()
}

/// What a space before `-` means.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// In `(add x -C)` it starts the next operand.
    Operands,
    Expression,
}

struct Parser<'t, 's> {
    tokens: &'t [Token<'s>],
    position: usize,
    nesting: usize,
}

impl<'s> Parser<'_, 's> {
    fn entry(&mut self) -> Result<Entry<'s>, Fault> {
        self.position = name_length(self.tokens);
        if self.position == 0 {
            return self.expected("a rule's name, as in `name : (pattern) => result`");
        }
        let name = self.span_from(0);
        self.expect(":", "`:` after the rule's name")?;
        if self.eat("step") {
            return if self.peek(0).is_none() {
                Ok(Entry::Step(name))
            } else {
                self.expected("the end of the line")
            };
        }
        if self.eat("list") {
            let rows = self.rows()?;
            return match self.peek(0) {
                None => Ok(Entry::List(List { name, span: self.span_from(0), rows })),
                Some(_) => self.expected("the end of the list"),
            };
        }
        let mut loops = Vec::new();
        while self.eat("for") {
            loops.push(self.for_loop()?);
        }
        self.require_parenthesis_before_opcode()?;
        let pattern = self.primary(Context::Operands)?;
        self.expect("=>", "`=>` after the pattern")?;
        self.require_parenthesis_before_opcode()?;
        let result = self.expression(Context::Operands, 0)?;
        let mut rule = WrittenRule {
            name,
            span: name.to(self.tokens[self.tokens.len() - 1].span),
            loops,
            pattern,
            result,
            conditions: Vec::new(),
            flags: Vec::new(),
            is_ordered: false,
            is_assumed: false,
        };
        while self.peek(0).is_some() {
            self.clause(&mut rule)?;
        }
        Ok(Entry::Rule(Box::new(rule)))
    }

    /// Catches `add x 0`, which would be read as a value called `add`.
    fn require_parenthesis_before_opcode(&self) -> Result<(), Fault> {
        let is_opcode = |token: &Token<'_>| {
            matches!(token.text, "icmp" | "fcmp") || Op::from_name(token.text).is_some()
        };
        let is_operand = |token: &Token<'_>| token.kind != Kind::Symbol && token.text != "if";
        if self.peek(0).is_some_and(is_opcode) && self.peek(1).is_some_and(is_operand) {
            return Fault::at(
                self.here(),
                "an instruction stands in parentheses, as in `(add x 0)`",
            );
        }
        Ok(())
    }

    fn clause(&mut self, rule: &mut WrittenRule<'s>) -> Result<(), Fault> {
        if self.eat("if") {
            rule.conditions.push(self.expression(Context::Expression, 0)?);
        } else if self.eat("ordered") {
            rule.is_ordered = true;
        } else if self.eat("assumed") {
            rule.is_assumed = true;
        } else if self.sees(1, "=") || self.sees(1, "@") {
            let flag = self.atom("a flag")?;
            let instruction =
                self.eat("@").then(|| self.atom("the name of an instruction")).transpose()?;
            self.expect("=", "`=`")?;
            rule.flags.push(FlagClause {
                flag,
                instruction,
                value: self.expression(Context::Expression, 0)?,
            });
        } else {
            return self
                .expected("`if`, `FLAG = …`, `ordered`, `assumed`, or a new rule on a new line");
        }
        Ok(())
    }

    fn for_loop(&mut self) -> Result<Loop<'s>, Fault> {
        let mut variables = Vec::new();
        while variables.is_empty() || self.eat(",") {
            match self.peek(0) {
                Some(token) if token.kind == Kind::Word => variables.push(token.text),
                _ => return self.expected("a loop variable"),
            }
            self.position += 1;
        }
        self.expect("in", "`in`")?;
        Ok(Loop { variables, rows: self.rows()? })
    }

    fn rows(&mut self) -> Result<Vec<Row<'s>>, Fault> {
        let mut rows = Vec::new();
        loop {
            let start = self.position;
            let items = if self.sees_tuple() {
                self.arguments()?
            } else if self.peek(0).is_none()
                || self.sees(0, "for")
                || self.sees(0, "(")
                || self.sees(1, "=")
            {
                break;
            } else {
                vec![self.prefixed(Context::Operands)?]
            };
            rows.push(Row { items, span: self.span_from(start) });
        }
        if rows.is_empty() { self.expected("something to range over") } else { Ok(rows) }
    }

    /// Whether a parenthesis opens that holds a comma of its own.
    fn sees_tuple(&self) -> bool {
        let mut depth = 0;
        for token in &self.tokens[self.position..] {
            match token.text {
                "(" => depth += 1,
                ")" => depth -= 1,
                "," if depth == 1 => return true,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        false
    }

    /// The precedence of the token `ahead` places on, if it is an infix operator there.
    fn infix_level(&self, context: Context, ahead: usize) -> Option<usize> {
        let token = self.peek(ahead).filter(|token| token.kind == Kind::Symbol)?;
        let is_sign = token.text == "-"
            && !token.is_glued
            && self.peek(ahead + 1).is_some_and(|next| next.is_glued);
        if context == Context::Operands && is_sign {
            return None;
        }
        LEVELS.iter().position(|level| level.iter().any(|(sign, _)| *sign == token.text))
    }

    fn expression(&mut self, context: Context, loosest: usize) -> Result<Syntax<'s>, Fault> {
        let start = self.position;
        let mut left = self.prefixed(context)?;
        while let Some(level) = self.infix_level(context, 0).filter(|level| *level >= loosest) {
            let operator = self.tokens[self.position].text;
            self.position += 1;
            let right = self.expression(context, level + 1)?;
            left = self.finish(start, Form::Infix(operator, Box::new([left, right])));
        }
        Ok(left)
    }

    fn prefixed(&mut self, context: Context) -> Result<Syntax<'s>, Fault> {
        let start = self.position;
        if self.nesting == MAX_NESTING {
            return Fault::at(
                self.here(),
                format!("a rule nests at most {MAX_NESTING} levels deep"),
            );
        }
        self.nesting += 1;
        let parsed = match ["-", "~", "!"].into_iter().find(|operator| self.eat(operator)) {
            None => self.primary(context)?,
            Some(operator) => match (operator, self.prefixed(context)?) {
                ("-", Syntax { form: Form::Number(value), .. }) => {
                    self.finish(start, Form::Number(-value))
                }
                ("-", Syntax { form: Form::Real { is_negative, size }, .. }) => {
                    self.finish(start, Form::Real { is_negative: !is_negative, size })
                }
                (_, operand) => self.finish(start, Form::Prefix(operator, Box::new(operand))),
            },
        };
        self.nesting -= 1;
        Ok(parsed)
    }

    fn primary(&mut self, context: Context) -> Result<Syntax<'s>, Fault> {
        let start = self.position;
        let parsed = if self.eat("(") {
            let inner = if self.sees_instruction() {
                self.instruction(start)?
            } else {
                self.expression(Context::Expression, 0)?
            };
            self.expect(")", "`)`")?;
            self.finish(start, inner.form)
        } else {
            let is_sized_call = self.sees_sized_call();
            let atom = self.atom("a value, a constant or an instruction in parentheses")?;
            let form = match atom.form {
                Form::Name(_)
                    if self.sees(0, "(")
                        && (context == Context::Expression || self.is_glued(0)) =>
                {
                    Form::Call(std::iter::once(atom).chain(self.arguments()?).collect())
                }
                Form::Name(_) if is_sized_call => {
                    self.position += 1;
                    let width = self.atom("a width")?;
                    let call = Form::Call(std::iter::once(atom).chain(self.arguments()?).collect());
                    Form::Sized(Box::new([self.finish(start, call), width]))
                }
                Form::Name(_) if self.eat("@") => {
                    Form::FlagOf(Box::new([atom, self.atom("an instruction's number or name")?]))
                }
                Form::Name(name) if context == Context::Operands && self.eat("=") => {
                    Form::Named(name, Box::new(self.prefixed(context)?))
                }
                form => form,
            };
            self.finish(start, form)
        };
        self.sized(start, parsed)
    }

    fn sized(&mut self, start: usize, value: Syntax<'s>) -> Result<Syntax<'s>, Fault> {
        if !self.eat(":") {
            return Ok(value);
        }
        let width = self.atom("a width")?;
        Ok(self.finish(start, Form::Sized(Box::new([value, width]))))
    }

    /// `trunc:N(C)`, after the manner of `(trunc:N x)`.
    fn sees_sized_call(&self) -> bool {
        let is_operation = self.peek(0).is_some_and(|token| Op::from_name(token.text).is_some());
        is_operation && self.sees(1, ":") && self.sees(3, "(") && self.is_glued(3)
    }

    /// After `(`: an instruction is a word and then an operand, where an expression has an operator.
    fn sees_instruction(&self) -> bool {
        let starts_operand = |next: &Token<'_>| match next.kind {
            Kind::Symbol => !next.is_glued && matches!(next.text, "(" | "-" | "~" | "!"),
            _ => true,
        };
        let is_opcode = |first: &Token<'_>| {
            first.kind == Kind::Word && !first.text.starts_with(char::is_uppercase)
        };
        self.peek(0).is_some_and(is_opcode)
            && self.infix_level(Context::Operands, 1).is_none()
            && !self.sees_sized_call()
            && (self.sees(1, ":") || self.peek(1).is_some_and(starts_operand))
    }

    fn instruction(&mut self, start: usize) -> Result<Syntax<'s>, Fault> {
        let mut words = vec![self.atom("an opcode")?];
        let width = self.eat(":").then(|| self.atom("a width")).transpose()?;
        while self.peek(0).is_some_and(|token| !matches!(token.text, ")" | "=>" | "if" | ",")) {
            words.push(self.expression(Context::Operands, 0)?);
        }
        let instruction = self.finish(start, Form::Instruction(words));
        Ok(match width {
            Some(width) => self.finish(start, Form::Sized(Box::new([instruction, width]))),
            None => instruction,
        })
    }

    fn arguments(&mut self) -> Result<Vec<Syntax<'s>>, Fault> {
        self.expect("(", "`(`")?;
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.eat(",") {
            arguments.push(self.expression(Context::Expression, 0)?);
        }
        self.expect(")", "`,` or `)`")?;
        Ok(arguments)
    }

    fn atom(&mut self, wanted: &str) -> Result<Syntax<'s>, Fault> {
        let (form, span) = match self.peek(0) {
            Some(token) if token.kind == Kind::Real || matches!(token.text, "INF" | "NAN") => {
                (Form::Real { is_negative: false, size: token.text }, token.span)
            }
            Some(token) if token.kind == Kind::Word && token.text != "if" => {
                (Form::Name(token.text), token.span)
            }
            Some(token) if token.kind == Kind::Number => (Form::Number(number(token)?), token.span),
            _ => return self.expected(wanted),
        };
        self.position += 1;
        Ok(Syntax { form, span })
    }

    fn peek(&self, ahead: usize) -> Option<&Token<'s>> {
        self.tokens.get(self.position + ahead)
    }

    fn sees(&self, ahead: usize, text: &str) -> bool {
        self.peek(ahead).is_some_and(|token| token.text == text)
    }

    fn is_glued(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|token| token.is_glued)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(0, text);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str, wanted: &str) -> Result<(), Fault> {
        if self.eat(text) { Ok(()) } else { self.expected(wanted) }
    }

    fn expected<T>(&self, wanted: &str) -> Result<T, Fault> {
        let found = self
            .peek(0)
            .map_or("the end of the rule".to_owned(), |token| format!("`{}`", token.text));
        let hint = self.peek(0).and_then(|token| hints::misplaced(token.text));
        Fault::at(self.here(), hints::joined(format!("expected {wanted}, found {found}"), hint))
    }

    fn here(&self) -> Span {
        self.tokens[self.position.min(self.tokens.len() - 1)].span
    }

    fn span_from(&self, start: usize) -> Span {
        self.tokens[start].span.to(self.tokens[self.position - 1].span)
    }

    fn finish(&self, start: usize, form: Form<'s>) -> Syntax<'s> {
        Syntax { form, span: self.span_from(start) }
    }
}

fn number(token: &Token<'_>) -> Result<i128, Fault> {
    let digits = token.text.replace('_', "");
    let parsed = match digits.split_at_checked(2) {
        Some(("0x", rest)) => i128::from_str_radix(rest, 16),
        Some(("0b", rest)) => i128::from_str_radix(rest, 2),
        _ => digits.parse(),
    };
    parsed.or_else(|cause| Fault::at(token.span, format!("bad number `{}`: {cause}", token.text)))
}
