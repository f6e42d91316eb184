//! What LLVM adds to IEEE 754: flags, the choice of a NaN, and the flushing of subnormal numbers.

pub mod text;

use pebble_bits::Domain;
use pebble_bits::float::{Float as Number, Floats};
use pebble_ir::{Denormals, Flag, Float, FloatOp, OnNan, Op, Sort, Type};

use crate::world::Subject;
use crate::{Lane, Lanes, Scalar, World};

/// One bit of what an operation leaves open. With none set, a NaN operand goes through as it is.
#[derive(Clone, Copy)]
enum Choice {
    OtherSign,
    Quiet,
    Preferred,
    SecondNan,
    ThirdNan,
    OtherZero,
    OtherZeroOperand,
    Flush,
    FlushProduct,
    /// `fmuladd` fuses, or `minnum` heeds a signaling NaN.
    Strict,
}

/// For each lane.
pub const CHOICES: u32 = Choice::Strict as u32 + 1;

/// That of them with which a NaN is the preferred one, whatever the operands are.
pub const PREFERRING_CHOICE: usize = Choice::Preferred as usize;

/// That of them with which `fmuladd` fuses.
pub const FUSING_CHOICE: usize = Choice::Strict as usize;

/// Those of them that invert the sign of a result.
pub const SIGN_CHOICES: [usize; 2] = [Choice::OtherSign as usize, Choice::OtherZero as usize];

/// One lane of one operation.
struct Operation<'a, D: Domain> {
    d: &'a D,
    op: FloatOp,
    /// When each flag is set.
    flags: &'a dyn Fn(Flag) -> D::Word,
    choices: &'a [D::Word],
    /// For the operands and for the result: whether it may flush, and whether to positive zero.
    flushing: &'a [[D::Word; 2]; 2],
}

/// One lane of an operation that takes or gives floating-point numbers, where subnormal ones are kept.
/// `sorts` are those of its last number and of its result. Missing choices are false.
pub fn apply<D: Domain>(
    d: &D,
    op: Op,
    flags: &dyn Fn(Flag) -> D::Word,
    choices: &[D::Word],
    sorts: [Sort; 2],
    operands: &[&Scalar<D::Word>],
) -> Scalar<D::Word> {
    let Some(op) = op.float() else { return operands[0].clone() };
    let flushing = &[0; 2].map(|_| [0; 2].map(|_| d.bool(false)));
    Operation { d, op, flags, choices, flushing }.apply(sorts.map(Sort::ty).each_ref(), operands)
}

impl<D: Domain> World<'_, D> {
    /// If it chooses, the last operand has [`CHOICES`] bits for each lane.
    pub(crate) fn compute_float(
        &mut self,
        float: Float,
        [ty, first]: [&Type; 2],
        operands: &[&[Lane<D::Word>]],
    ) -> Lanes<D::Word> {
        let d = self.d;
        let flushing = [0, 1].map(|which| match float.denormals[which] {
            Denormals::Dynamic => [0, 1]
                .map(|bit| self.oracle.variable(d, Subject::Environment(2 * which + bit).bits(1))),
            mode => [mode != Denormals::Kept, mode == Denormals::PositiveZero]
                .map(|is_so| d.bool(is_so)),
        });
        let (operands, choices) = operands.split_at(operands.len() - usize::from(float.chooses()));
        let lane = |lane: usize| {
            let own =
                choices.iter().flat_map(|all| &all[lane * CHOICES as usize..][..CHOICES as usize]);
            let choices: Vec<_> = own.map(|choice| choice.bits.clone()).collect();
            let scalars: Vec<_> = operands
                .iter()
                .map(|operand| &operand[lane.min(operand.len() - 1)].scalar)
                .collect();
            let flags = &|flag| d.bool(float.flags.contains(flag));
            Operation { d, op: float.op, flags, choices: &choices, flushing: &flushing }
                .apply([first, ty], &scalars)
                .into()
        };
        (0..ty.scalar_count() as usize).map(lane).collect()
    }
}

impl<D: Domain> Operation<'_, D> {
    fn chosen(&self, choice: Choice) -> D::Word {
        self.choices.get(choice as usize).map_or_else(|| self.d.bool(false), Clone::clone)
    }

    fn has(&self, flag: Flag) -> D::Word {
        (self.flags)(flag)
    }

    fn is_excluded(&self, f: &Floats<'_, D>, x: &Number<D::Word>) -> D::Word {
        self.d.or(
            &self.d.and(&self.has(Flag::NoNans), &f.is_nan(x)),
            &self.d.and(&self.has(Flag::NoInfs), &f.is_infinite(x)),
        )
    }

    fn with_any_zero(
        &self,
        f: &Floats<'_, D>,
        x: Number<D::Word>,
        choice: Choice,
    ) -> Number<D::Word> {
        Number {
            sign: self.d.xor(
                &x.sign,
                &self.d.all([self.has(Flag::NoSignedZeros), self.chosen(choice), f.is_zero(&x)]),
            ),
            ..x
        }
    }

    fn flushed(
        &self,
        f: &Floats<'_, D>,
        x: Number<D::Word>,
        [flushes, is_positive]: &[D::Word; 2],
        when: &D::Word,
    ) -> Number<D::Word> {
        let (d, zero) = (self.d, self.d.like(&x.magnitude, 0));
        let is_flushed =
            d.all([flushes.clone(), when.clone(), d.and_not(&f.is_tiny(&x), &f.is_zero(&x))]);
        f.choose(
            &is_flushed,
            &Number { sign: d.and_not(&x.sign, is_positive), magnitude: zero },
            &x,
        )
    }

    fn apply(&self, [first, ty]: [&Type; 2], operands: &[&Scalar<D::Word>]) -> Scalar<D::Word> {
        let (d, op, width) = (self.d, self.op, ty.lane_bits());
        let [to, from] = [[ty, first], [first, ty]].map(|[own, other]| Floats {
            d,
            layout: own.layout().or(other.layout()).expect("one of them is a float"),
        });
        let mut poison = d.any(operands.iter().map(|operand| operand.poison.clone()));
        if let FloatOp::OfInteger { is_signed } = op {
            let is_poison = d.and(&self.has(Flag::NNeg), &d.is_negative(&operands[0].bits));
            return Scalar {
                bits: to.join(&to.of_integer(&operands[0].bits, is_signed)),
                poison: d.or(&poison, &is_poison),
            };
        }
        let mut given: Vec<_> = operands[usize::from(op == FloatOp::Select)
            ..operands.len() - usize::from(op == FloatOp::IsInClass)]
            .iter()
            .map(|operand| from.split(&operand.bits))
            .collect();
        if op == FloatOp::Select {
            poison = d.or(
                &operands[0].poison,
                &d.choose(&operands[0].bits, &operands[1].poison, &operands[2].poison),
            );
            given = vec![from.choose(&operands[0].bits, &given[0], &given[1])];
        }
        poison = d.any(given.iter().map(|x| self.is_excluded(&from, x)).chain([poison]));
        let reads = d.bool(op.is_arithmetic() || matches!(op, FloatOp::Compare(_)));
        let mut x: Vec<_> =
            given.into_iter().map(|x| self.flushed(&from, x, &self.flushing[0], &reads)).collect();
        if let FloatOp::Div | FloatOp::CopySign = op {
            // Elsewhere the sign of a zero operand shows only in that of a zero result.
            x[1] = self.with_any_zero(&from, x[1].clone(), Choice::OtherZeroOperand);
        }
        let bits = match op {
            FloatOp::Compare(relations) => from.compare(relations, &x[0], &x[1]),
            FloatOp::IsInClass => from.is_in_class(&x[0], &operands[1].bits),
            FloatOp::ToInteger { is_signed, saturates } => {
                let [value, fits] = from.to_integer(&x[0], width, is_signed);
                let [least, greatest] = if is_signed {
                    [d.signed_min(width), d.signed_max(width)]
                } else {
                    [0, -1].map(|end| d.number(width, end))
                };
                let limit = d.choose(
                    &from.is_nan(&x[0]),
                    &d.number(width, 0),
                    &d.choose(&x[0].sign, &least, &greatest),
                );
                poison = d.or(&poison, &d.and_not(&d.bool(!saturates), &fits));
                if saturates { d.choose(&fits, &value, &limit) } else { value }
            }
            _ => {
                let mut result = self.number(&to, &from, &x);
                poison = d.or(&poison, &self.is_excluded(&to, &result));
                if op.is_arithmetic() {
                    let flushes =
                        d.or(&self.chosen(Choice::Flush), &d.bool(op == FloatOp::Canonicalize));
                    result = self.flushed(&to, result, &self.flushing[1], &flushes);
                    if !d.is(&self.has(Flag::NoNans), true) {
                        result = to.choose(&to.is_nan(&result), &self.nan(&to, &from, &x), &result);
                    }
                }
                to.join(&self.with_any_zero(&to, result, Choice::OtherZero))
            }
        };
        Scalar { bits, poison }
    }

    fn number(
        &self,
        f: &Floats<'_, D>,
        from: &Floats<'_, D>,
        x: &[Number<D::Word>],
    ) -> Number<D::Word> {
        let (d, signed) = (self.d, |x: &Number<D::Word>, sign: D::Word| Number {
            sign,
            magnitude: x.magnitude.clone(),
        });
        match self.op {
            FloatOp::Negate => signed(&x[0], d.not(&x[0].sign)),
            FloatOp::Abs => signed(&x[0], d.bool(false)),
            FloatOp::CopySign => signed(&x[0], x[1].sign.clone()),
            FloatOp::Add => f.add(&x[0], &x[1]),
            FloatOp::Sub => f.add(&x[0], &signed(&x[1], d.not(&x[1].sign))),
            FloatOp::Mul => f.multiply(&x[0], &x[1]),
            FloatOp::Div => f.divide(&x[0], &x[1]),
            FloatOp::Rem => f.remainder(&x[0], &x[1]),
            FloatOp::MulAdd { must_fuse } => {
                let fuses = d.or(&d.bool(must_fuse), &self.chosen(Choice::Strict));
                let product = self.flushed(
                    f,
                    f.multiply(&x[0], &x[1]),
                    &self.flushing[1],
                    &self.chosen(Choice::FlushProduct),
                );
                let product = self.flushed(f, product, &self.flushing[0], &d.bool(true));
                f.choose(&fuses, &f.multiply_add(&x[0], &x[1], &x[2]), &f.add(&product, &x[2]))
            }
            FloatOp::Sqrt => f.square_root(&x[0]),
            FloatOp::Round(rounding) => f.to_integral(&x[0], rounding),
            FloatOp::Convert => f.convert(from, &x[0]),
            FloatOp::Extreme { is_max, on_nan } => {
                let wins = |x: &Number<D::Word>| match on_nan {
                    OnNan::Nan => d.bool(true),
                    OnNan::Number => d.bool(false),
                    OnNan::NumberUnlessSignaling => {
                        d.and(&self.chosen(Choice::Strict), &f.is_signaling(x))
                    }
                };
                let is_first = d.xor(&f.precedes(&x[0], &x[1]), &d.bool(is_max));
                let is_first = d.choose(
                    &f.is_nan(&x[0]),
                    &wins(&x[0]),
                    &d.choose(&f.is_nan(&x[1]), &d.not(&wins(&x[1])), &is_first),
                );
                f.choose(&is_first, &x[0], &x[1])
            }
            _ => x[0].clone(),
        }
    }

    /// The operands are taken by their magnitudes, so that their order does not matter.
    fn nan(
        &self,
        to: &Floats<'_, D>,
        from: &Floats<'_, D>,
        operands: &[Number<D::Word>],
    ) -> Number<D::Word> {
        let (d, mut sorted) = (self.d, operands.to_vec());
        sorted.sort_by(|a, b| {
            d.is_before(&b.magnitude, &a.magnitude).cmp(&d.is_before(&a.magnitude, &b.magnitude))
        });
        for &at in [&[][..], &[0], &[0, 1, 0]][operands.len() - 1] {
            let [a, b] = [&sorted[at], &sorted[at + 1]];
            let swaps = d.ult(&d.concat(&a.magnitude, &a.sign), &d.concat(&b.magnitude, &b.sign));
            [sorted[at], sorted[at + 1]] = [from.choose(&swaps, b, a), from.choose(&swaps, a, b)];
        }
        let later = sorted[1..].iter().zip([Choice::SecondNan, Choice::ThirdNan]);
        let picked = later.fold(sorted[0].clone(), |other, (x, choice)| {
            from.choose(&d.and(&self.chosen(choice), &from.is_nan(x)), x, &other)
        });
        let ([old, new], fraction) = (
            [from, to].map(|f| f.layout.fraction),
            d.extract(&picked.magnitude, 0, from.layout.fraction),
        );
        let payload = if new > old {
            d.concat(&fraction, &d.number(new - old, 0))
        } else {
            d.extract(&fraction, old - new, new)
        };
        let is_quiet = d.any([
            self.chosen(Choice::Quiet),
            d.bool(self.op == FloatOp::Canonicalize),
            d.and(&d.bool(new < old), &d.is_zero(&payload)),
        ]);
        let kept = d.concat(&d.number(to.layout.exponent, -1), &payload);
        let kept = d.choose(&is_quiet, &d.or(&kept, &to.preferred_nan()), &kept);
        let is_kept = d.and_not(&from.is_nan(&picked), &self.chosen(Choice::Preferred));
        Number {
            sign: d.xor(&d.and(&is_kept, &picked.sign), &self.chosen(Choice::OtherSign)),
            magnitude: d.choose(&is_kept, &kept, &to.preferred_nan()),
        }
    }
}
