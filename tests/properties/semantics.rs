//! Poison and undefined behavior, against the Language Reference's wording in unbounded integers.

use num_bigint::BigInt;
use pebble_bits::{Bits, Concrete};
use pebble_interp::{PoisonDividend, Scalar, semantics};
use pebble_ir::{Flag, Flags, Op};

use crate::support::{flag_sets, operand_sets, typings};

fn is_poison_by_the_book(op: Op, flags: Flags, operands: &[Bits], width: u32) -> bool {
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    let (zero, power) = (BigInt::from(0), |exponent: u32| BigInt::from(1) << exponent);
    if matches!(op, Op::Shl | Op::LShr | Op::AShr | Op::UShlSat | Op::SShlSat)
        && b.to_unsigned() >= width.into()
    {
        return true;
    }
    let exact = |a: BigInt, other: BigInt| match op {
        Op::Add => a + other,
        Op::Sub => a - other,
        Op::Mul => a * other,
        Op::Shl => a * power(b.low_word() as u32),
        _ => a,
    };
    flags.iter().any(|flag| match (flag, op) {
        (Flag::Nuw, _) => {
            !(zero.clone()..power(width)).contains(&exact(a.to_unsigned(), b.to_unsigned()))
        }
        (Flag::Nsw, _) => {
            !(-power(width - 1)..power(width - 1)).contains(&exact(a.to_signed(), b.to_signed()))
        }
        (Flag::Exact, Op::UDiv) => a.to_unsigned() % b.to_unsigned() != zero,
        (Flag::Exact, Op::SDiv) => a.to_signed() % b.to_signed() != zero,
        (Flag::Exact, _) => a.to_unsigned() % power(b.low_word() as u32) != zero,
        (Flag::Disjoint, _) => {
            a.to_unsigned() + b.to_unsigned() != a.to_unsigned() | b.to_unsigned()
        }
        (Flag::SameSign, _) => (a.to_signed() < zero) != (b.to_signed() < zero),
        (Flag::NNeg, _) => a.to_signed() < zero,
        (Flag::ZeroPoison, _) => a.to_unsigned() == zero,
        (Flag::MinPoison, _) => -a.to_signed() >= power(width - 1),
        _ => unreachable!(),
    })
}

fn is_undefined_by_the_book(op: Op, operands: &[Bits]) -> bool {
    let overflows = || {
        operands[0].to_signed() / operands[1].to_signed()
            >= BigInt::from(1) << (operands[0].width() - 1)
    };
    op.is_division()
        && (operands[1].is_zero() || (matches!(op, Op::SDiv | Op::SRem) && overflows()))
}

fn outcome(
    op: Op,
    flags: Flags,
    operands: &[Scalar<Bits>],
    width: u32,
    dividend: PoisonDividend,
) -> String {
    let operands: Vec<_> = operands.iter().collect();
    match semantics::undefined_behavior(&Concrete, op, &operands, dividend) {
        Some(undefined) if undefined.is_one() => "undefined".to_owned(),
        _ => semantics::apply(
            &Concrete,
            op,
            flags.iter().map(|flag| (flag, Bits::bool(true))),
            &operands,
            width,
        )
        .to_string(),
    }
}

#[test]
fn flags_shifts_and_divisions_fail_where_the_language_reference_says() {
    for (&op, width) in
        itertools::iproduct!(Op::ON_INTEGERS, [1, 2, 3, 4, 7, 8, 31, 32, 33, 63, 64, 65, 128])
    {
        for ((widths, result), flags) in itertools::iproduct!(typings(op, width), flag_sets(op)) {
            for operands in operand_sets(&widths) {
                let scalars: Vec<_> =
                    operands.iter().map(|bits| Scalar::defined(&Concrete, bits.clone())).collect();
                let found = outcome(op, flags, &scalars, result, PoisonDividend::default());
                let is_undefined = is_undefined_by_the_book(op, &operands);
                assert_eq!(found == "undefined", is_undefined, "{op} {operands:?}");
                assert_eq!(
                    found == "poison",
                    !is_undefined && is_poison_by_the_book(op, flags, &operands, result),
                    "{op} {flags:?} {operands:?}"
                );
            }
        }
    }
}

#[test]
fn poison_operands_spread_except_through_an_unchosen_arm() {
    for &op in Op::ON_INTEGERS.iter().filter(|op| **op != Op::Freeze) {
        let (widths, result) = typings(op, 16).remove(0);
        for poisoned in 0..op.arity() {
            let mut operands: Vec<_> = widths
                .iter()
                .map(|width| Scalar::defined(&Concrete, Bits::new(*width, 3)))
                .collect();
            operands[poisoned].poison = Bits::bool(true);
            let expected = match (op, poisoned) {
                (Op::Select, 2) => "3",
                (_, 1) if op.is_division() => "undefined",
                _ => "poison",
            };
            assert_eq!(
                outcome(op, Flags::new(), &operands, result, PoisonDividend::default()),
                expected,
                "{op}, operand {poisoned}"
            );
        }
    }
}

#[test]
fn poison_divided_by_minus_one_follows_the_parameter() {
    for (op, hidden) in itertools::iproduct!([Op::SDiv, Op::SRem], [0, 128]) {
        let operands = [
            Scalar { bits: Bits::new(8, hidden), poison: Bits::bool(true) },
            Scalar::defined(&Concrete, Bits::all_ones(8)),
        ];
        assert_eq!(
            outcome(op, Flags::new(), &operands, 8, PoisonDividend::MayOverflow),
            "undefined"
        );
        assert_eq!(outcome(op, Flags::new(), &operands, 8, PoisonDividend::Propagates), "poison");
    }
}
