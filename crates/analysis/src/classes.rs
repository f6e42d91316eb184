//! Which signs and kinds of magnitude a floating-point value may have.

use pebble_bits::float::Floats;
use pebble_bits::{Concrete, Domain};
use pebble_ir::{Flag, Flags, FloatOp, OnNan, Op, Sort};

use crate::definedness::is_defined;
use crate::{Class, Flow, Seen};

/// A question looks at no more values than this.
const MAX_VALUES: usize = 24;

/// Magnitudes, in their order.
const ZERO: u16 = 1;
const SUBNORMAL: u16 = 2;
const NORMAL: u16 = 4;
const INFINITE: u16 = 8;
const NAN: u16 = 16;
const FINITE: u16 = ZERO | SUBNORMAL | NORMAL;
const NUMBER: u16 = FINITE | INFINITE;
const ANY: u16 = NUMBER | NAN;
const MAGNITUDES: u32 = 5;

/// The magnitudes that may come with a clear sign, and above them those that may come with a set one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classes(u16);

/// A sign, and one magnitude.
type Member = (bool, u16);

impl Classes {
    pub const ALL: Self = Self::either(ANY);
    const NONE: Self = Self(0);
    pub(crate) const NAN: Self = Self::either(NAN);
    pub(crate) const INFINITE: Self = Self::either(INFINITE);
    pub(crate) const NORMAL: Self = Self::either(NORMAL);
    pub(crate) const ZERO: Self = Self::either(ZERO);
    pub(crate) const NEGATIVE_ZERO: Self = Self::signed(true, ZERO);
    pub(crate) const POSITIVE_ZERO: Self = Self::signed(false, ZERO);
    pub(crate) const SIGN_SET: Self = Self::signed(true, ANY);
    pub(crate) const BELOW_ZERO: Self = Self::signed(true, NUMBER & !ZERO);
    pub(crate) const ABOVE_ZERO: Self = Self::signed(false, NUMBER & !ZERO);

    const fn signed(sign: bool, magnitudes: u16) -> Self {
        Self(if sign { magnitudes << MAGNITUDES } else { magnitudes })
    }

    const fn either(magnitudes: u16) -> Self {
        Self(magnitudes << MAGNITUDES | magnitudes)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.without(other) == Self::NONE
    }

    fn members(self) -> impl Iterator<Item = Member> {
        let bits = (0..2 * MAGNITUDES).filter(move |bit| self.0 >> bit & 1 == 1);
        bits.map(|bit| (bit >= MAGNITUDES, 1 << (bit % MAGNITUDES)))
    }

    /// Each on its own.
    pub fn each(self) -> impl Iterator<Item = Self> {
        self.members().map(|(sign, magnitude)| Self::signed(sign, magnitude))
    }

    /// What the classes mean.
    pub fn contain<D: Domain>(self, d: &D, sort: Sort, word: &D::Word) -> D::Word {
        let f = Floats { d, layout: sort.layout().expect("only floats have classes") };
        let x = f.split(word);
        let has = |magnitude: u16| {
            let with = |sign| d.bool(Self::signed(sign, magnitude).is_within(self));
            d.choose(&x.sign, &with(true), &with(false))
        };
        let cases = [
            (f.is_tiny(&x), SUBNORMAL),
            (f.is_zero(&x), ZERO),
            (f.is_infinite(&x), INFINITE),
            (f.is_nan(&x), NAN),
        ];
        cases.iter().fold(has(NORMAL), |other, (is_it, magnitude)| {
            d.choose(is_it, &has(*magnitude), &other)
        })
    }

    /// As LLVM's mask, which has no bit for the sign of a NaN: it leaves out what it cannot say.
    pub fn mask(self) -> u16 {
        (0..10).map(|bit| 1 << bit).filter(|own| Self::apart_from(!own).is_within(self)).sum()
    }

    /// Those that LLVM's `nofpclass` leaves.
    fn apart_from(mask: u16) -> Self {
        let is_left = |(sign, magnitude): &Member| match (*sign, magnitude.trailing_zeros()) {
            _ if *magnitude == NAN => mask & 3 != 3,
            (true, rank) => mask >> (5 - rank) & 1 == 0,
            (false, rank) => mask >> (6 + rank) & 1 == 0,
        };
        let left = Self::ALL.members().filter(is_left);
        left.fold(Self::NONE, |all, (sign, magnitude)| all.union(Self::signed(sign, magnitude)))
    }

    /// Where `flags` make nothing poison.
    fn allowed_by(self, flags: Flags) -> Self {
        let excluded = |flag, classes| if flags.contains(flag) { classes } else { Self::NONE };
        self.without(excluded(Flag::NoNans, Self::NAN))
            .without(excluded(Flag::NoInfs, Self::INFINITE))
    }

    fn with_any_zero(self, flags: Flags) -> Self {
        let is_open = flags.contains(Flag::NoSignedZeros) && self.0 & Self::ZERO.0 != 0;
        if is_open { self.union(Self::ZERO) } else { self }
    }

    /// Of the result of `op`, where `a` and `b` are those of its first and its last number, and `sorts` those of
    /// its last operand and its result. With `are_same`, the two operands are one value.
    pub fn of_operation(
        op: Op,
        flags: Flags,
        sorts: [Sort; 2],
        [a, b]: [Self; 2],
        are_same: bool,
    ) -> Self {
        let (a, b) = (a.allowed_by(flags), b.allowed_by(flags));
        let result = match op.float() {
            Some(FloatOp::Select) => a.union(b),
            Some(FloatOp::OfInteger { is_signed }) => {
                let greatest = sorts[1].layout().map_or(0, |layout| layout.bias());
                let overflows = i64::from(sorts[0].width() - u32::from(is_signed)) > greatest;
                let magnitudes = if overflows { NORMAL | INFINITE } else { NORMAL };
                Self::signed(false, ZERO | magnitudes).union(Self::signed(is_signed, magnitudes))
            }
            Some(FloatOp::MulAdd { .. }) | None => Self::ALL,
            Some(meaning) => {
                let is_paired =
                    op.arity() == 1 || (are_same && !flags.contains(Flag::NoSignedZeros));
                let with = |x: Member| {
                    let others =
                        if is_paired { Self::signed(x.0, x.1) } else { b.with_any_zero(flags) };
                    others.members().map(move |y| of_members(op, meaning, x, y))
                };
                a.members().flat_map(with).fold(Self::NONE, Self::union)
            }
        };
        result.with_any_zero(flags).allowed_by(flags)
    }

    pub(crate) fn of<C: Flow>(code: &C, value: &Seen<C::Value>) -> Self {
        Self::explored(code, value, &mut { MAX_VALUES })
    }

    fn explored<C: Flow>(code: &C, value: &Seen<C::Value>, steps: &mut usize) -> Self {
        if value.class == Class::NUMBER {
            let word = code.word(&Concrete, value);
            let is_its = |one: &Self| one.contain(&Concrete, value.sort, &word).is_one();
            return Self::ALL.each().find(is_its).unwrap_or(Self::ALL);
        }
        let Some(left) = steps.checked_sub(1) else { return Self::ALL };
        *steps = left;
        let computed = match value.class.op().filter(|op| op.is_on_numbers()) {
            Some(op) => {
                let operands = code.operands(value);
                let (a, b) = (&operands[usize::from(op == Op::FSelect)], &operands[op.arity() - 1]);
                let mut of = |x: &Seen<C::Value>| match x.sort.format() {
                    Some(_) => Self::explored(code, x, steps),
                    None => Self::ALL,
                };
                let first = of(a);
                let last = if a.value == b.value { first } else { of(b) };
                let are_same =
                    op == Op::FMul && a.value == b.value && is_defined(code, a.value, false);
                Self::of_operation(op, value.flags(), [b.sort, value.sort], [first, last], are_same)
            }
            None if code.all_operands(value.value).nth(left).is_some() => Self::ALL,
            None => {
                let mut all = Self::NONE;
                let add = |one: Seen<C::Value>| all = all.union(Self::explored(code, &one, steps));
                let is_among = code.alternatives(value.value, add);
                if is_among {
                    all.with_any_zero(code.fast_math_flags(value.value))
                } else {
                    Self::ALL
                }
            }
        };
        computed.without(Self::ALL.without(Self::apart_from(code.excluded_classes(value.value))))
    }
}

/// For an operation of one operand, `y` is `x`.
fn of_members(op: Op, meaning: FloatOp, x: Member, y: Member) -> Classes {
    let ((x_sign, a), (y_sign, b), signed) = (x, y, Classes::signed);
    let (same, differ) = (signed(x_sign, a), x_sign != y_sign);
    match meaning {
        FloatOp::Negate => signed(!x_sign, a),
        FloatOp::Abs => signed(false, a),
        FloatOp::CopySign => signed(y_sign, a),
        FloatOp::Extreme { on_nan, .. } if on_nan != OnNan::Nan && (a == NAN) != (b == NAN) => {
            let number = if a == NAN { signed(y_sign, b) } else { same };
            if on_nan == OnNan::Number { number } else { number.union(Classes::NAN) }
        }
        _ if a == NAN || b == NAN => Classes::NAN,
        FloatOp::Extreme { is_max, .. } => {
            let rank = |(sign, magnitude): Member| {
                if sign { -i32::from(magnitude) } else { magnitude.into() }
            };
            if (rank(x) > rank(y)) == is_max { same } else { signed(y_sign, b) }
        }
        FloatOp::Sub => of_members(op, FloatOp::Add, x, (!y_sign, b)),
        FloatOp::Add => match (a, b) {
            (INFINITE, INFINITE) if differ => Classes::NAN,
            (ZERO, ZERO) => signed(x_sign && y_sign, ZERO),
            (INFINITE, _) | (_, ZERO) => same,
            (_, INFINITE) | (ZERO, _) => signed(y_sign, b),
            _ if differ => Classes::either(FINITE).without(Classes::NEGATIVE_ZERO),
            _ => signed(x_sign, a.max(b) | NORMAL | INFINITE),
        },
        FloatOp::Mul | FloatOp::Div => {
            let inverse = if b == ZERO {
                INFINITE
            } else if b == INFINITE {
                ZERO
            } else {
                b
            };
            match (a, if meaning == FloatOp::Div { inverse } else { b }) {
                (ZERO, INFINITE) | (INFINITE, ZERO) => Classes::NAN,
                (ZERO, _) | (_, ZERO) => signed(differ, ZERO),
                (INFINITE, _) | (_, INFINITE) => signed(differ, INFINITE),
                _ => signed(differ, NUMBER),
            }
        }
        FloatOp::Rem if a == INFINITE || b == ZERO => Classes::NAN,
        FloatOp::Sqrt if x_sign && a != ZERO => Classes::NAN,
        _ if a == ZERO || a == INFINITE => same,
        FloatOp::Rem => signed(x_sign, FINITE),
        FloatOp::Sqrt => signed(false, NORMAL),
        FloatOp::Round(_) => signed(x_sign, ZERO | NORMAL),
        FloatOp::Convert if op == Op::FPExt => signed(x_sign, a | NORMAL),
        FloatOp::Convert => signed(x_sign, NUMBER),
        FloatOp::Canonicalize => same,
        _ => Classes::ALL,
    }
}
