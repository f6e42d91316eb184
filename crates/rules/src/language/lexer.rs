//! Tokens, and where one rule ends and the next begins.

use logos::Logos;

use crate::source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r"(#|;|//)[^\n]*", allow_greedy = true))]
pub enum Kind {
    #[regex(r"[\p{XID_Start}_][\p{XID_Continue}.]*")]
    Word,
    #[regex(r"[0-9][0-9a-zA-Z_]*")]
    Number,
    #[regex(
        r"[0-9]+\.[0-9]+|[0-9]+(\.[0-9]+)?[eE][+-]?[0-9]+|0x[0-9a-fA-F]+(\.[0-9a-fA-F]+)?p[+-]?[0-9]+",
        priority = 10
    )]
    Real,
    #[regex(r"[()\-+*&|^~!<>=:,@]|=>|<<|>>|<=|>=|==|!=|&&|\|\|")]
    Symbol,
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub span: Span,
    /// Nothing stands between it and the token before.
    pub is_glued: bool,
    starts_line: bool,
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut previous_end = 0;
    let token = |(kind, range): (Result<Kind, ()>, logos::Span)| {
        let gap = &text[previous_end..range.start];
        previous_end = range.end;
        Token {
            kind: kind.unwrap_or(Kind::Stray),
            span: Span { start: range.start, end: range.end },
            text: &text[range],
            is_glued: gap.is_empty(),
            starts_line: gap.contains('\n'),
        }
    };
    Kind::lexer(text).spanned().map(token).collect()
}

/// The same tokens, with at most one space between two.
pub fn on_one_line(text: &str) -> String {
    let spaced =
        tokens(text).into_iter().flat_map(|own| [if own.is_glued { "" } else { " " }, own.text]);
    spaced.collect::<String>().trim_start().to_owned()
}

/// The number of tokens in the rule name that `tokens` starts with: `add-add-const` has five.
pub fn name_length(tokens: &[Token<'_>]) -> usize {
    let is_part =
        |token: &Token<'_>| matches!(token.kind, Kind::Word | Kind::Number) || token.text == "-";
    tokens
        .iter()
        .enumerate()
        .take_while(|(index, token)| is_part(token) && (*index == 0 || token.is_glued))
        .count()
}

/// Splits at each line that starts with `name :`, so that a fault stays within its rule.
pub fn split_rules<'t, 's>(tokens: &'t [Token<'s>]) -> impl Iterator<Item = &'t [Token<'s>]> {
    let starts_rule = |rest: &[Token<'_>]| match &rest[name_length(rest)..] {
        // `x:W` on a continuation line gives a width.
        [colon, next, ..]
            if colon.is_glued && next.is_glued && next.text != "(" && next.text != "for" =>
        {
            false
        }
        [colon, ..] => colon.text == ":",
        [] => false,
    };
    let mut rest = tokens;
    std::iter::from_fn(move || {
        let next =
            (1..rest.len()).find(|&index| rest[index].starts_line && starts_rule(&rest[index..]));
        let (rule, after) = rest.split_at(next.unwrap_or(rest.len()));
        rest = after;
        (!rule.is_empty()).then_some(rule)
    })
}
