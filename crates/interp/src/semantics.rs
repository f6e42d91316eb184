//! The meaning of each [`Op`] on integers, after LLVM's Language Reference. This is the only place that states it.

use pebble_bits::{Binary, Bits, Count, Domain};
use pebble_ir::{Flag, Op};

/// One integer, or one lane of a vector. The bits mean nothing where it is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar<W> {
    pub bits: W,
    pub poison: W,
}

impl<W: Clone> Scalar<W> {
    /// The same scalar in another domain.
    pub fn map<V>(&self, mut convert: impl FnMut(&W) -> V) -> Scalar<V> {
        Scalar { bits: convert(&self.bits), poison: convert(&self.poison) }
    }

    pub fn defined<D: Domain<Word = W>>(d: &D, bits: W) -> Self {
        Self { bits, poison: d.bool(false) }
    }

    pub fn poison<D: Domain<Word = W>>(d: &D, width: u32) -> Self {
        Self { bits: d.constant(Bits::zero(width)), poison: d.bool(true) }
    }

    pub fn choose<D: Domain<Word = W>>(d: &D, condition: &W, then: &Self, other: &Self) -> Self {
        Self {
            bits: d.choose(condition, &then.bits, &other.bits),
            poison: d.choose(condition, &then.poison, &other.poison),
        }
    }

    /// The same scalar, but poison also where `condition` holds.
    pub fn poisoned_if<D: Domain<Word = W>>(&self, d: &D, condition: &W) -> Self {
        Self { bits: self.bits.clone(), poison: d.or(&self.poison, condition) }
    }

    /// `freeze`, which gives `choice` in place of poison.
    pub fn frozen<D: Domain<Word = W>>(&self, d: &D, choice: &W) -> Self {
        Self::defined(d, d.choose(&self.poison, choice, &self.bits))
    }

    /// Whether `target` may stand where this source value stood.
    pub fn allows<D: Domain<Word = W>>(&self, d: &D, target: &Self) -> W {
        d.or(&self.poison, &d.and_not(&d.eq(&self.bits, &target.bits), &target.poison))
    }
}

impl Scalar<Bits> {
    /// The value, unless it is poison.
    pub fn value(&self) -> Option<&Bits> {
        self.poison.is_zero().then_some(&self.bits)
    }
}

impl std::fmt::Display for Scalar<Bits> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.value() {
            Some(bits) => bits.fmt(f),
            None => f.write_str("poison"),
        }
    }
}

/// What `sdiv` and `srem` of poison by −1 do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PoisonDividend {
    /// Undefined behavior, since poison may become the least integer. LLVM and Alive2 agree.
    #[default]
    MayOverflow,
    /// Poison, like any other operation on poison. The `ch13-` tools are specified this way.
    Propagates,
}

/// The result of `op` under the given flags, each with the condition under which it is set.
/// `freeze` is not a function of its operand: see [`Scalar::frozen`].
pub fn apply<D: Domain>(
    d: &D,
    op: Op,
    flags: impl IntoIterator<Item = (Flag, D::Word)>,
    operands: &[&Scalar<D::Word>],
    width: u32,
) -> Scalar<D::Word> {
    if let (Op::Select, [condition, then, other]) = (op, operands) {
        return Scalar::choose(d, &condition.bits, then, other).poisoned_if(d, &condition.poison);
    }
    let words = [0, 1, 2].map(|index| &operands[index.min(operands.len() - 1)].bits);
    let words = &words[..operands.len()];
    let bits = wrapped(d, op, words, width);
    let mut poison = d.any(operands.iter().map(|operand| operand.poison.clone()));
    if let Some(too_far) = shifts_too_far(d, op, words) {
        poison = d.or(&poison, &too_far);
    }
    for (flag, is_set) in flags {
        poison = d.or(&poison, &d.and(&is_set, &breaks(d, op, flag, words, &bits)));
    }
    Scalar { bits, poison }
}

/// When executing `op` is undefined behavior. `None` is never.
pub fn undefined_behavior<D: Domain>(
    d: &D,
    op: Op,
    operands: &[&Scalar<D::Word>],
    poison_dividend: PoisonDividend,
) -> Option<D::Word> {
    let (true, [dividend, divisor]) = (op.is_division(), operands) else { return None };
    let by_zero = d.or(&divisor.poison, &d.is_zero(&divisor.bits));
    if matches!(op, Op::UDiv | Op::URem) {
        return Some(by_zero);
    }
    let is_min = d.is_signed_min(&dividend.bits);
    let may_be_min = match poison_dividend {
        PoisonDividend::MayOverflow => d.or(&is_min, &dividend.poison),
        PoisonDividend::Propagates => d.and_not(&is_min, &dividend.poison),
    };
    let by_minus_one = d.eq(&divisor.bits, &d.like(&divisor.bits, -1));
    Some(d.or(&by_zero, &d.and(&may_be_min, &by_minus_one)))
}

/// When `op` without flags gives poison or undefined behavior on proper values. `None` is never.
#[inline]
pub fn has_no_value<D: Domain>(d: &D, op: Op, words: &[&D::Word]) -> Option<D::Word> {
    if !op.is_division() {
        return shifts_too_far(d, op, words);
    }
    let [dividend, divisor] = [0, 1].map(|index| Scalar::defined(d, words[index].clone()));
    undefined_behavior(d, op, &[&dividend, &divisor], PoisonDividend::default())
}

#[inline]
fn shifts_too_far<D: Domain>(d: &D, op: Op, words: &[&D::Word]) -> Option<D::Word> {
    matches!(op, Op::Shl | Op::LShr | Op::AShr | Op::UShlSat | Op::SShlSat).then(|| {
        let amount = words[1];
        d.not(&d.ult(amount, &d.width_like(amount)))
    })
}

/// The bits of the result, at `width`, where it is neither poison nor undefined behavior.
#[inline]
pub fn wrapped<D: Domain>(d: &D, op: Op, words: &[&D::Word], width: u32) -> D::Word {
    let (a, b) = (words[0], words[words.len().min(2) - 1]);
    let overflows =
        |op: Op, flag: Flag| breaks(d, op, flag, words, &wrapped(d, op, words, d.width(a)));
    let saturated = |op: Op, flag: Flag, limit: &D::Word| {
        let plain = wrapped(d, op, words, width);
        d.choose(&breaks(d, op, flag, words, &plain), limit, &plain)
    };
    // A signed overflow goes past the limit on the side of the first operand.
    let signed_limit = || d.choose(&d.is_negative(a), &d.signed_min(width), &d.signed_max(width));
    let magnitude = |word: &D::Word| negated_if(d, &d.is_negative(word), word);
    match op {
        Op::Add | Op::UAddValue | Op::SAddValue => d.add(a, b),
        Op::Sub | Op::USubValue | Op::SSubValue => d.sub(a, b),
        Op::Mul | Op::UMulValue | Op::SMulValue => d.mul(a, b),
        Op::UDiv => d.udiv(a, b),
        Op::URem => d.urem(a, b),
        Op::SDiv => {
            // C subtracts pointers so, and a solver takes long to see through the negations below.
            if let Some(amount) = positive_power(d, b) {
                let rounds_up = d.and(&d.is_negative(a), &d.is_nonzero(&d.extract(a, 0, amount)));
                return d.add(
                    &d.ashr(a, &d.like(a, amount.into())),
                    &d.extend(&rounds_up, width, false),
                );
            }
            let signs_differ = d.xor(&d.is_negative(a), &d.is_negative(b));
            negated_if(d, &signs_differ, &d.udiv(&magnitude(a), &magnitude(b)))
        }
        Op::SRem => negated_if(d, &d.is_negative(a), &d.urem(&magnitude(a), &magnitude(b))),
        Op::Shl => d.shl(a, b),
        Op::LShr => d.lshr(a, b),
        Op::AShr => d.ashr(a, b),
        Op::And => d.and(a, b),
        Op::Or => d.or(a, b),
        Op::Xor => d.xor(a, b),
        Op::Eq => d.eq(a, b),
        Op::Ne => d.ne(a, b),
        Op::Ugt => d.ult(b, a),
        Op::Uge => d.ule(b, a),
        Op::Ult => d.ult(a, b),
        Op::Ule => d.ule(a, b),
        Op::Sgt => d.slt(b, a),
        Op::Sge => d.not(&d.slt(a, b)),
        Op::Slt => d.slt(a, b),
        Op::Sle => d.not(&d.slt(b, a)),
        Op::Select => d.choose(a, b, words[2]),
        Op::ZExt => d.extend(a, width, false),
        Op::SExt => d.extend(a, width, true),
        Op::Trunc => d.extract(a, 0, width),
        Op::Freeze => a.clone(),
        Op::UMin => d.choose(&d.ult(a, b), a, b),
        Op::UMax => d.choose(&d.ult(a, b), b, a),
        Op::SMin => d.choose(&d.slt(a, b), a, b),
        Op::SMax => d.choose(&d.slt(a, b), b, a),
        Op::Abs => magnitude(a),
        Op::UCmp => three_way(d, Binary::Ult, a, b, width),
        Op::SCmp => three_way(d, Binary::Slt, a, b, width),
        Op::Ctpop => d.count(Count::Ones, a),
        Op::Ctlz => d.count(Count::LeadingZeros, a),
        Op::Cttz => d.count(Count::TrailingZeros, a),
        Op::Bswap => reversed(d, a, 8),
        Op::Bitreverse => reversed(d, a, 1),
        Op::Fshl | Op::Fshr => {
            let full = d.width_like(a);
            let amount = d.urem(words[2], &full);
            let rest = d.sub(&full, &amount);
            let (left, right) = if op == Op::Fshl { (amount, rest) } else { (rest, amount) };
            d.or(&d.shl(a, &left), &d.lshr(b, &right))
        }
        Op::UAddSat => saturated(Op::Add, Flag::Nuw, &d.like(a, -1)),
        Op::USubSat => saturated(Op::Sub, Flag::Nuw, &d.like(a, 0)),
        Op::UShlSat => saturated(Op::Shl, Flag::Nuw, &d.like(a, -1)),
        Op::SAddSat => saturated(Op::Add, Flag::Nsw, &signed_limit()),
        Op::SSubSat => saturated(Op::Sub, Flag::Nsw, &signed_limit()),
        Op::SShlSat => saturated(Op::Shl, Flag::Nsw, &signed_limit()),
        Op::UAddOverflow => overflows(Op::Add, Flag::Nuw),
        Op::SAddOverflow => overflows(Op::Add, Flag::Nsw),
        Op::USubOverflow => overflows(Op::Sub, Flag::Nuw),
        Op::SSubOverflow => overflows(Op::Sub, Flag::Nsw),
        Op::UMulOverflow => overflows(Op::Mul, Flag::Nuw),
        Op::SMulOverflow => overflows(Op::Mul, Flag::Nsw),
        _ => unreachable!("`{op}` is not on integers"),
    }
}

/// Whether the promise of `flag`, one of `op.flags()`, is broken.
pub fn breaks<D: Domain>(
    d: &D,
    op: Op,
    flag: Flag,
    words: &[&D::Word],
    result: &D::Word,
) -> D::Word {
    let (a, b) = (words[0], words[words.len() - 1]);
    let signs_differ = |x: &D::Word, y: &D::Word| d.xor(&d.is_negative(x), &d.is_negative(y));
    match (flag, op) {
        (Flag::Nuw, Op::Add) => d.ult(result, a),
        (Flag::Nsw, Op::Add) => d.and_not(&signs_differ(a, result), &signs_differ(a, b)),
        (Flag::Nuw, Op::Sub) => d.ult(a, b),
        (Flag::Nsw, Op::Sub) => d.and(&signs_differ(a, result), &signs_differ(a, b)),
        (Flag::Nuw, Op::Mul) => d.binary(Binary::UMulOverflow, a, b),
        (Flag::Nsw, Op::Mul) => d.binary(Binary::SMulOverflow, a, b),
        (Flag::Nuw, Op::Shl) => d.ne(&d.lshr(result, b), a),
        (Flag::Nsw, Op::Shl) => d.ne(&d.ashr(result, b), a),
        (Flag::Nuw | Flag::Nsw, _) => d.ne(&d.extend(result, d.width(a), flag == Flag::Nsw), a),
        (Flag::Exact, Op::UDiv) => d.is_nonzero(&d.urem(a, b)),
        (Flag::Exact, Op::SDiv) => d.is_nonzero(&match positive_power(d, b) {
            Some(bits) => d.extract(a, 0, bits),
            None => wrapped(d, Op::SRem, words, d.width(a)),
        }),
        (Flag::Exact, _) => d.ne(&d.shl(result, b), a),
        (Flag::Disjoint, _) => d.is_nonzero(&d.and(a, b)),
        (Flag::SameSign, _) => signs_differ(a, b),
        (Flag::NNeg, _) => d.is_negative(a),
        (Flag::ZeroPoison, _) => d.is_zero(a),
        (Flag::MinPoison, _) => d.is_signed_min(a),
        _ => unreachable!("`{flag}` is no flag of integers"),
    }
}

/// The exponent, if `word` is a constant power of two that is over one as a signed number.
fn positive_power<D: Domain>(d: &D, word: &D::Word) -> Option<u32> {
    d.known(word)?.exact_log2().filter(|exponent| (1..d.width(word) - 1).contains(exponent))
}

fn negated_if<D: Domain>(d: &D, condition: &D::Word, word: &D::Word) -> D::Word {
    d.choose(condition, &d.neg(word), word)
}

fn three_way<D: Domain>(d: &D, less: Binary, a: &D::Word, b: &D::Word, width: u32) -> D::Word {
    let greater = d.extend(&d.binary(less, b, a), width, false);
    d.choose(&d.binary(less, a, b), &d.like(&greater, -1), &greater)
}

/// `word` with its groups of `group` bits in the opposite order.
fn reversed<D: Domain>(d: &D, word: &D::Word, group: u32) -> D::Word {
    let groups = d.width(word) / group;
    if groups <= 1 {
        return word.clone();
    }
    let split = groups / 2 * group;
    let low = reversed(d, &d.extract(word, 0, split), group);
    let high = reversed(d, &d.extract(word, split, d.width(word) - split), group);
    d.concat(&low, &high)
}
