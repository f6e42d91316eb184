//! Evaluates constant expressions and conditions: on numbers for the matcher, on terms for the prover.

use pebble_analysis::Fact;
use pebble_bits::Domain;
use pebble_interp::{Scalar, float, semantics};
use pebble_ir::{Flag, Op, Sort};

use crate::rule::{Argument, Condition, Expr, Formula, NodeId, WidthId, is_idle_cast};

/// An argument of a fact, with its constant expression evaluated.
pub type Asked<W> = pebble_analysis::Asked<NodeId, W>;

/// What a rule's pattern has matched.
pub trait Bindings {
    type Domain: Domain;

    fn domain(&self) -> &Self::Domain;
    fn sort(&self, id: WidthId) -> Sort;
    fn constant(&self, node: NodeId) -> Word<Self>;
    fn flag(&self, node: NodeId, flag: Flag) -> Word<Self>;
    fn is_constant(&self, node: NodeId) -> Word<Self>;
    fn fact(&self, fact: Fact, arguments: &[Asked<Word<Self>>]) -> Word<Self>;

    #[inline(always)]
    fn width(&self, id: WidthId) -> u32 {
        self.sort(id).width()
    }
}

pub type Word<B> = <<B as Bindings>::Domain as Domain>::Word;

/// Evaluates expressions and gathers the condition under which one of them is undefined.
pub struct Evaluation<'b, B: Bindings> {
    bindings: &'b B,
    undefined: Option<Word<B>>,
}

impl<'b, B: Bindings> Evaluation<'b, B> {
    #[inline]
    pub fn new(bindings: &'b B) -> Self {
        Self { bindings, undefined: None }
    }

    #[inline]
    pub fn is_defined(&self) -> Word<B> {
        let d = self.bindings.domain();
        self.undefined.as_ref().map_or_else(|| d.bool(true), |undefined| d.not(undefined))
    }

    #[inline]
    fn undefined_if(&mut self, condition: Option<Word<B>>) {
        let d = self.bindings.domain();
        if let Some(condition) = condition.filter(|condition| !d.is(condition, false)) {
            self.undefined = Some(
                self.undefined
                    .as_ref()
                    .map_or(condition.clone(), |before| d.or(before, &condition)),
            );
        }
    }

    #[inline(always)]
    pub fn value(&mut self, expr: &Expr) -> Word<B> {
        let bindings = self.bindings;
        match expr.formula {
            Formula::Constant(node) => bindings.constant(node),
            Formula::Literal(value) => self.number(
                bindings.domain().literal(bindings.width(expr.width), value.to_native().into()),
            ),
            Formula::Width(id) => self.number(
                bindings.domain().width_number(bindings.width(expr.width), bindings.width(id)),
            ),
            _ => self.call(expr),
        }
    }

    #[inline(always)]
    fn number(&mut self, (word, fits): (Word<B>, Word<B>)) -> Word<B> {
        self.undefined_if(Some(self.bindings.domain().not(&fits)));
        word
    }

    #[inline(never)]
    fn call(&mut self, expr: &Expr) -> Word<B> {
        let Some((first, others)) = expr.formula.arguments().split_first() else {
            return self.apply(expr, &[]);
        };
        let a = self.value(first);
        let b = others.first().map(|second| self.value(second));
        let c = others.get(1).map(|third| self.value(third));
        self.apply(expr, &[&a, b.as_ref().unwrap_or(&a), c.as_ref().unwrap_or(&a)][..=others.len()])
    }

    fn apply(&mut self, expr: &Expr, arguments: &[&Word<B>]) -> Word<B> {
        let (d, sort) = (self.bindings.domain(), self.bindings.sort(expr.width));
        let width = sort.width();
        let sort_of = |index: usize| {
            expr.formula
                .arguments()
                .get(index)
                .map_or(sort, |argument| self.bindings.sort(argument.width))
        };
        let (value, undefined) = match (&expr.formula, arguments) {
            (Formula::Real(_), _) => match sort.format().and_then(|own| expr.formula.real(own)) {
                Some(bits) => (d.constant(bits), None),
                None => (d.number(width, 0), Some(d.bool(true))),
            },
            (Formula::Digits(id), _) => {
                let digits =
                    self.bindings.sort(*id).layout().map_or(0, |layout| layout.fraction + 1);
                return self.number(d.literal(width, digits.into()));
            }
            (Formula::LongLiteral(..), _) => {
                let value = expr.formula.integer().unwrap_or_default();
                return self.number(d.literal(width, value));
            }
            (Formula::Function(function, _), _) => function.apply(d, sort_of(0), arguments, width),
            (Formula::Operation(op, _), _) => {
                operate(d, *op, [sort_of(op.typical_operand()), sort], arguments)
            }
            _ => unreachable!("`value` knows the others"),
        };
        self.undefined_if(undefined);
        value
    }
}

/// An operation on constants, and when it has no value. The sorts are those of its typical operand and its result.
#[inline(always)]
pub fn operate<D: Domain>(
    d: &D,
    op: Op,
    [operand, sort]: [Sort; 2],
    words: &[&D::Word],
) -> (D::Word, Option<D::Word>) {
    if is_idle_cast(op, operand, sort) {
        (words[0].clone(), None)
    } else if !op.accepts(operand, sort) {
        (d.number(sort.width(), 0), Some(d.bool(true)))
    } else if op.is_on_integers() {
        (semantics::wrapped(d, op, words, sort.width()), semantics::has_no_value(d, op, words))
    } else {
        on_floats(d, op, [operand, sort], words)
    }
}

/// The value where no choice is made, and when there is none.
#[inline(never)]
fn on_floats<D: Domain>(
    d: &D,
    op: Op,
    sorts: [Sort; 2],
    words: &[&D::Word],
) -> (D::Word, Option<D::Word>) {
    let scalars: Vec<_> = words.iter().map(|word| Scalar::defined(d, (*word).clone())).collect();
    let result = float::apply(d, op, &|_| d.bool(false), &[], sorts, &Vec::from_iter(&scalars));
    (result.bits, Some(result.poison))
}

#[inline(always)]
pub fn holds<B: Bindings>(bindings: &B, condition: &Condition) -> Word<B> {
    let d = bindings.domain();
    let as_expected = |truth: Word<B>, expected: bool| if expected { truth } else { d.not(&truth) };
    let mut evaluation = Evaluation::new(bindings);
    let truth = match condition {
        Condition::All(parts) => return junction(bindings, parts, true),
        Condition::Any(parts) => return junction(bindings, parts, false),
        Condition::Flag { node, flag, expected } => {
            return as_expected(bindings.flag(*node, *flag), *expected);
        }
        Condition::IsConstant { node, expected } => {
            return as_expected(bindings.is_constant(*node), *expected);
        }
        Condition::Defined { expr, expected } => {
            evaluation.value(expr);
            return as_expected(evaluation.is_defined(), *expected);
        }
        Condition::Test { expr, expected } => as_expected(evaluation.value(expr), *expected),
        Condition::Fact(fact, arguments) => {
            let mut ask = |argument: &Argument| match argument {
                Argument::Value(node) => Asked::Value(*node),
                Argument::Constant(expr) => Asked::Constant(evaluation.value(expr)),
            };
            match &arguments[..] {
                [first, last] => bindings.fact(*fact, &[ask(first), ask(last)]),
                _ => bindings.fact(*fact, &[ask(&arguments[0])]),
            }
        }
    };
    match &evaluation.undefined {
        Some(undefined) => d.and_not(&truth, undefined),
        None => truth,
    }
}

/// Whether all of `parts` hold, or any. It stops at the first part that decides.
fn junction<B: Bindings>(bindings: &B, parts: &[Condition], is_all: bool) -> Word<B> {
    let d = bindings.domain();
    let mut truth = d.bool(is_all);
    for part in parts {
        let next = holds(bindings, part);
        if d.is(&next, !is_all) {
            return next;
        }
        truth = if is_all { d.and(&truth, &next) } else { d.or(&truth, &next) };
    }
    truth
}
