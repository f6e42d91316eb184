//! Constant expressions, on `APInt` and `APFloat`.

use itertools::Itertools;
use pebble_analysis::{Fact, FloatFact};
use pebble_bits::bits_of;
use pebble_interp::float::text;
use pebble_ir::{Family, Format, Op, Shape};
use pebble_rules::builtin::Function;
use pebble_rules::infix;
use pebble_rules::rule::{Expr, Formula, NodeId, Width, WidthId};

use super::{Fold, Helper, negated, spelling, tight};
use crate::Refusal;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// An `APInt` or an `APFloat`.
    Object,
    /// A C++ integer that is not negative, and fits the width.
    Small,
    Bool,
}

#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub class: Class,
    width: WidthId,
}

/// `value.call`, or `pointer->call`.
pub fn method(receiver: &str, call: &str) -> String {
    match receiver
        .strip_prefix('*')
        .filter(|name| name.chars().all(|own| own.is_ascii_alphanumeric()))
    {
        Some(pointer) => format!("{pointer}->{call}"),
        None if receiver.starts_with(['*', '-', '~']) => format!("({receiver}).{call}"),
        None => format!("{}.{call}", tight(receiver)),
    }
}

/// Gathers what has to hold, in order, for an expression to have a value.
pub struct Translation<'f, 'r> {
    pub fold: &'f mut Fold<'r>,
    pub guards: Vec<String>,
}

impl<'r> Fold<'r> {
    /// The name of the pointer to a matched number.
    pub(super) fn number(&mut self, id: NodeId) -> String {
        if !self.numbers.contains_key(&id) {
            let name = self.fresh(self.rule.node(id).name.as_deref().unwrap_or("K"));
            self.numbers.insert(id, name);
        }
        self.numbers[&id].clone()
    }

    pub(super) fn translation(&mut self) -> Translation<'_, 'r> {
        Translation { fold: self, guards: Vec::new() }
    }

    /// The tests that a node has matched the value of `expr`.
    pub(super) fn is_equal(&mut self, id: NodeId, expr: &Expr) -> Result<Vec<String>, Refusal> {
        let matched =
            Term { text: format!("*{}", self.number(id)), class: Class::Object, width: expr.width };
        let mut translation = self.translation();
        let wanted = translation.term(expr)?;
        let test = translation.comparison(Op::Eq, &matched, &wanted);
        Ok(translation.guards.into_iter().chain([test]).collect())
    }
}

impl Translation<'_, '_> {
    pub fn term(&mut self, expr: &Expr) -> Result<Term, Refusal> {
        let arguments: Vec<_> =
            expr.formula.arguments().iter().map(|own| self.term(own)).try_collect()?;
        let width = expr.width;
        let (text, class) = match &expr.formula {
            Formula::Constant(id) if self.family(width) != Family::Pointer => {
                (format!("*{}", self.fold.number(*id)), Class::Object)
            }
            Formula::Literal(value) if self.family(width) != Family::Pointer => {
                self.literal(value.to_native(), width)
            }
            Formula::Real(_) => (self.real(expr)?, Class::Object),
            Formula::Width(of) => {
                let fits = self
                    .fold
                    .is_sure([*of, width], |[of, own]| bits_of(of.width().into()) <= own.width());
                let number = self.fold.width(*of);
                self.must_fit(fits, &number, width);
                (number, Class::Small)
            }
            Formula::Digits(of) => {
                let number = format!("APFloat::semanticsPrecision({})", self.semantics(*of));
                self.must_fit(self.fold.is_sure([width], |[own]| own.width() >= 8), &number, width);
                (number, Class::Small)
            }
            Formula::Operation(op, _) => match expr.formula.as_prefixed().zip(arguments.last()) {
                Some(((sign, _), operand)) => {
                    (format!("{sign}{}", prefixable(&self.object(operand))), Class::Object)
                }
                None => self.operation(*op, &arguments, width)?,
            },
            Formula::Function(function, _) => self.call(*function, &arguments, width),
            _ => {
                return Err(Refusal(format!(
                    "there is no C++ for the constant {}",
                    self.fold.rule.expression_text(expr)
                )));
            }
        };
        Ok(Term { text, class, width })
    }

    /// As an `APInt` or an `APFloat`.
    pub fn object(&mut self, term: &Term) -> String {
        match term.class {
            Class::Object => term.text.clone(),
            _ => format!("APInt({}, {})", self.fold.width(term.width), term.text),
        }
    }

    pub fn truth(term: &Term) -> String {
        match term.class {
            Class::Object => method(&term.text, "isOne()"),
            Class::Small => format!("{} != 0", tight(&term.text)),
            Class::Bool => term.text.clone(),
        }
    }

    /// For the many functions that take a `uint64_t` too.
    fn second(&mut self, term: &Term) -> String {
        if term.class == Class::Small { term.text.clone() } else { self.object(term) }
    }

    fn family(&self, width: WidthId) -> Family {
        self.fold.rule.families[width.index()]
    }

    fn semantics(&mut self, width: WidthId) -> String {
        format!("{}->getScalarType()->getFltSemantics()", self.fold.ty(width))
    }

    fn must_fit(&mut self, is_sure: bool, number: &str, width: WidthId) {
        if !is_sure {
            self.guards.push(format!("isUIntN({}, {number})", self.fold.width(width)));
        }
    }

    fn literal(&mut self, value: i64, width: WidthId) -> (String, Class) {
        let least = bits_of(value.into());
        if !self.fold.is_sure([width], |[own]| own.width() >= least) {
            self.guards.push(format!("{} >= {least}", self.fold.width(width)));
        }
        match value {
            0.. => (value.to_string(), Class::Small),
            -1 => (format!("APInt::getAllOnes({})", self.fold.width(width)), Class::Object),
            i64::MIN => {
                (format!("APInt({}, INT64_MIN, true)", self.fold.width(width)), Class::Object)
            }
            _ => (format!("APInt({}, {value}, true)", self.fold.width(width)), Class::Object),
        }
    }

    /// From a text that gives the rule's number in each format.
    fn real(&mut self, expr: &Expr) -> Result<String, Refusal> {
        let gives_it = |own: &String| {
            Format::MODELLED
                .iter()
                .all(|format| expr.formula.real(*format) == text::read(*format, own))
        };
        let written = self.fold.rule.expression_text(expr);
        let found = ["nan".to_owned(), written.clone()].into_iter().find(gives_it);
        let number = found
            .ok_or_else(|| Refusal(format!("{written} is not the same number in every format")))?;
        Ok(format!("APFloat({}, \"{number}\")", self.semantics(expr.width)))
    }

    fn comparison(&mut self, op: Op, first: &Term, second: &Term) -> String {
        let sign = infix(op).map(|(sign, _)| sign);
        match (first.class, second.class, sign) {
            _ if self.family(first.width) == Family::Float => {
                let is_same = method(&first.text, &format!("bitwiseIsEqual({})", second.text));
                if op == Op::Eq { is_same } else { negated(&is_same) }
            }
            (Class::Small, Class::Small, Some(sign)) => {
                format!("{} {sign} {}", tight(&first.text), tight(&second.text))
            }
            (Class::Small, Class::Object, _) => {
                self.comparison(op.swapped().unwrap_or(op), second, first)
            }
            (_, _, Some(sign @ ("==" | "!="))) => {
                format!("{} {sign} {}", tight(&self.object(first)), tight(&self.second(second)))
            }
            (_, _, Some(_)) => {
                method(&self.object(first), &format!("{op}({})", self.second(second)))
            }
            _ => method(&self.object(first), &format!("{op}({})", self.object(second))),
        }
    }

    /// That a number is related so to a width.
    fn against_width(&mut self, op: Op, number: &Term, width: WidthId) {
        let limit = Term { text: self.fold.width(width), class: Class::Small, width: number.width };
        let guard = self.comparison(op, number, &limit);
        self.guards.push(guard);
    }

    fn operation(
        &mut self,
        op: Op,
        arguments: &[Term],
        width: WidthId,
    ) -> Result<(String, Class), Refusal> {
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        let acceptance = self.fold.acceptance(op, [arguments[op.typical_operand()].width, width]);
        self.guards.extend(acceptance);
        if op.is_comparison() {
            return Ok((self.comparison(op, first, last), Class::Bool));
        }
        if let Some(number) = self.on_small(op, first, last) {
            return Ok((number, Class::Small));
        }
        let (a, b) = (self.object(first), self.object(last));
        let named = |name: &str| method(&a, &format!("{name}({b})"));
        let object = match op {
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => {
                let sign = infix(op).map_or("", |(sign, _)| sign);
                format!("{} {sign} {}", tight(&a), tight(&self.second(last)))
            }
            Op::Shl | Op::LShr | Op::AShr | Op::UShlSat | Op::SShlSat => {
                self.against_width(Op::Ult, last, width);
                method(&a, &format!("{}({})", op.name().replace('.', "_"), self.second(last)))
            }
            _ if op.is_division() => {
                self.guards.push(negated(&method(&b, "isZero()")));
                if matches!(op, Op::SDiv | Op::SRem) {
                    self.guards.push(format!(
                        "!({} && {})",
                        method(&a, "isMinSignedValue()"),
                        method(&b, "isAllOnes()")
                    ));
                }
                named(op.name())
            }
            Op::Select => {
                format!("{} ? {} : {}", tight(&Self::truth(first)), self.object(&arguments[1]), b)
            }
            Op::ZExt | Op::SExt | Op::Trunc => {
                method(&a, &format!("{op}({})", self.fold.width(width)))
            }
            Op::UMin | Op::UMax | Op::SMin | Op::SMax => format!("APIntOps::{op}({a}, {b})"),
            Op::Fshl | Op::Fshr => {
                format!("APIntOps::{op}({a}, {}, {b})", self.object(&arguments[1]))
            }
            Op::Abs => method(&a, "abs()"),
            Op::UCmp | Op::SCmp => {
                let [above, below] =
                    ["gt", "lt"].map(|order| named(&format!("{}{order}", &op.name()[..1])));
                format!("APInt({}, int({above}) - int({below}), true)", self.fold.width(width))
            }
            Op::Ctpop => return Ok((method(&a, "popcount()"), Class::Small)),
            Op::Ctlz => return Ok((method(&a, "countl_zero()"), Class::Small)),
            Op::Cttz => return Ok((method(&a, "countr_zero()"), Class::Small)),
            Op::Bswap => method(&a, "byteSwap()"),
            Op::Bitreverse => method(&a, "reverseBits()"),
            Op::UAddSat | Op::SAddSat | Op::USubSat | Op::SSubSat => {
                named(&op.name().replace('.', "_"))
            }
            _ if op.overflow_pair().is_some() && op.shape() == Shape::Test => {
                return Ok((self.overflows(&op.name()[..4], &a, &b), Class::Bool));
            }
            _ if op.overflow_pair().is_some() => {
                return self.operation(
                    Op::from_name(&op.name()[1..4]).unwrap_or(op),
                    arguments,
                    width,
                );
            }
            Op::FAbs => format!("abs({a})"),
            Op::CopySign => format!("APFloat::copySign({a}, {b})"),
            Op::FloatToBits => method(&a, "bitcastToAPInt()"),
            Op::BitsToFloat => format!("APFloat({}, {a})", self.semantics(width)),
            _ if op.relations().is_some() => {
                return Ok((
                    format!("FCmpInst::compare({a}, {b}, {})", spelling::comparison(op).1),
                    Class::Bool,
                ));
            }
            _ => return Err(Refusal(format!("there is no C++ for `{op}` on constants"))),
        };
        Ok((object, Class::Object))
    }

    /// Arithmetic on widths that C++'s own integers do as the rule does.
    fn on_small(&self, op: Op, first: &Term, last: &Term) -> Option<String> {
        (first.class == Class::Small && last.class == Class::Small).then_some(())?;
        let is_width = self.fold.widths.iter().any(|(_, name, _)| *name == first.text);
        let is_roomy = self.fold.rule.widths[first.width.index()] == Width::Fixed(64.into());
        match op {
            Op::Sub if is_width && last.text == "1" => Some(format!("{} - 1", first.text)),
            Op::Add | Op::Sub | Op::Mul if is_roomy => {
                Some(format!("uint64_t({}) {} {}", first.text, infix(op)?.0, tight(&last.text)))
            }
            _ => None,
        }
    }

    fn overflows(&mut self, stem: &str, a: &str, b: &str) -> String {
        self.fold.helpers.insert(Helper::Overflows);
        format!("overflows(&APInt::{stem}_ov, {a}, {b})")
    }

    fn call(&mut self, function: Function, arguments: &[Term], width: WidthId) -> (String, Class) {
        let objects = arguments.iter().map(|own| self.object(own)).collect_vec();
        let of_first = |call: &str| method(&objects[0], call);
        let test = match function {
            Function::SignedMin => {
                return (
                    format!("APInt::getSignedMinValue({})", self.fold.width(width)),
                    Class::Object,
                );
            }
            Function::SignedMax => {
                return (
                    format!("APInt::getSignedMaxValue({})", self.fold.width(width)),
                    Class::Object,
                );
            }
            Function::Log2 => {
                self.guards.push(of_first("isPowerOf2()"));
                return (of_first("logBase2()"), Class::Small);
            }
            Function::LowMask | Function::HighMask => {
                self.against_width(Op::Ule, &arguments[0], width);
                let count = if arguments[0].class == Class::Small {
                    arguments[0].text.clone()
                } else {
                    of_first("getZExtValue()")
                };
                let end = if function == Function::LowMask { "Low" } else { "High" };
                return (
                    format!("APInt::get{end}BitsSet({}, {count})", self.fold.width(width)),
                    Class::Object,
                );
            }
            Function::IsSignedMin => of_first("isMinSignedValue()"),
            Function::IsSignedMax => of_first("isMaxSignedValue()"),
            Function::IsLowMask => format!("{} || {}", of_first("isMask()"), of_first("isZero()")),
            Function::SignedAddOverflows => self.overflows("sadd", &objects[0], &objects[1]),
            Function::UnsignedAddOverflows => self.overflows("uadd", &objects[0], &objects[1]),
            Function::Fact(Fact::NonZero) => negated(&of_first("isZero()")),
            Function::Fact(Fact::PowerOfTwo) => of_first("isPowerOf2()"),
            Function::Fact(Fact::NonNegative) => of_first("isNonNegative()"),
            Function::Fact(Fact::Negative | Fact::Float(FloatFact::SignSet)) => {
                of_first("isNegative()")
            }
            Function::Fact(Fact::Float(FloatFact::SignClear)) => negated(&of_first("isNegative()")),
            Function::Fact(Fact::Float(fact)) => {
                format!("({} & {}) != 0", of_first("classify()"), class_test(fact.classes().mask()))
            }
            Function::Fact(Fact::NoCommonBits) => {
                negated(&of_first(&format!("intersects({})", objects[1])))
            }
            Function::Fact(Fact::Ones) => {
                method(&objects[1], &format!("isSubsetOf({})", objects[0]))
            }
            Function::Fact(Fact::SignBits) => {
                method(&objects[1], &format!("ule({})", of_first("getNumSignBits()")))
            }
            Function::Fact(Fact::Tested(truth)) => {
                format!("{} == {}", tight(&objects[0]), u8::from(truth))
            }
            Function::Fact(Fact::Holds(op)) => self.comparison(op, &arguments[0], &arguments[1]),
            Function::Fact(Fact::NonNull) => "false".to_owned(),
            Function::Fact(
                Fact::NoUndef | Fact::NotUndef | Fact::OneUse | Fact::OneUser | Fact::Private,
            ) => "true".to_owned(),
        };
        (test, Class::Bool)
    }
}

/// Two signs in a row could be one operator.
fn prefixable(text: &str) -> String {
    if text.starts_with('-') { format!("({text})") } else { tight(text) }
}

/// A mask of floating-point classes, by LLVM's names.
pub fn class_test(mask: u16) -> String {
    const NAMES: [(u16, &str); 13] = [
        (0x3, "fcNan"),
        (0x204, "fcInf"),
        (0x108, "fcNormal"),
        (0x90, "fcSubnormal"),
        (0x60, "fcZero"),
        (0x4, "fcNegInf"),
        (0x8, "fcNegNormal"),
        (0x10, "fcNegSubnormal"),
        (0x20, "fcNegZero"),
        (0x40, "fcPosZero"),
        (0x80, "fcPosSubnormal"),
        (0x100, "fcPosNormal"),
        (0x200, "fcPosInf"),
    ];
    let mut rest = mask;
    let names = NAMES.iter().filter(|(bits, _)| {
        let is_in = rest & bits == *bits;
        rest &= if is_in { !bits } else { !0 };
        is_in
    });
    tight(&names.map(|(_, name)| name).join(" | "))
}
