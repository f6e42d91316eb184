//! A rule as it is written.

use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Syntax<'s> {
    pub form: Form<'s>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form<'s> {
    Name(&'s str),
    Number(i128),
    /// `1.5`, `0x1p-3`, `INF` or `NAN`.
    Real {
        is_negative: bool,
        size: &'s str,
    },
    /// `nsw@1`: a flag, and the instruction that has it.
    FlagOf(Box<[Syntax<'s>; 2]>),
    Prefix(&'s str, Box<Syntax<'s>>),
    Infix(&'s str, Box<[Syntax<'s>; 2]>),
    /// `log2(C)`: the function, then its arguments.
    Call(Vec<Syntax<'s>>),
    /// `(icmp samesign ult x y)`: the words between the parentheses.
    Instruction(Vec<Syntax<'s>>),
    /// `a=(xor x -1)`.
    Named(&'s str, Box<Syntax<'s>>),
    /// `x:W`: a value, and its width.
    Sized(Box<[Syntax<'s>; 2]>),
}

impl<'s> Syntax<'s> {
    pub fn name(&self) -> Option<&'s str> {
        match self.form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }
}

/// `for op,dual in (and,or) (or,and)`.
#[derive(Debug)]
pub struct Loop<'s> {
    pub variables: Vec<&'s str>,
    pub rows: Vec<Row<'s>>,
}

/// `(and,or)`, or a single item, which may name a list.
#[derive(Clone, Debug)]
pub struct Row<'s> {
    pub items: Vec<Syntax<'s>>,
    pub span: Span,
}

/// `duals : list (and,or) (or,and)`.
#[derive(Debug)]
pub struct List<'s> {
    pub name: Span,
    pub span: Span,
    pub rows: Vec<Row<'s>>,
}

pub enum Entry<'s> {
    List(List<'s>),
    Rule(Box<WrittenRule<'s>>),
    /// `dead-code : step`, by its name.
    Step(Span),
}

/// `nsw = …` or `nsw@t = …`.
#[derive(Debug)]
pub struct FlagClause<'s> {
    pub flag: Syntax<'s>,
    pub instruction: Option<Syntax<'s>>,
    pub value: Syntax<'s>,
}

#[derive(Debug)]
pub struct WrittenRule<'s> {
    pub name: Span,
    pub span: Span,
    pub loops: Vec<Loop<'s>>,
    pub pattern: Syntax<'s>,
    pub result: Syntax<'s>,
    pub conditions: Vec<Syntax<'s>>,
    pub flags: Vec<FlagClause<'s>>,
    pub is_ordered: bool,
    pub is_assumed: bool,
}
