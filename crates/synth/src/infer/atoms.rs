//! The tests that a condition is made of, the simplest first.

use itertools::{Itertools, iproduct};
use pebble_analysis::{Fact, FloatFact};
use pebble_ir::{Family, Op};
use pebble_rules::builtin::Function;

use crate::formula::{Formula, Operator};
use crate::pool::{Entry, Pool, Role};
use crate::scope::{Class, Scope};

/// Each with whether it is negated.
const TESTS: [(Operator, bool); 7] = [
    (Operator::fact(Fact::PowerOfTwo), false),
    (Operator::fact(Fact::NonZero), false),
    (Operator::fact(Fact::NonNegative), false),
    (Operator::fact(Fact::Negative), false),
    (Operator::Function(Function::IsSignedMin), true),
    (Operator::Function(Function::IsSignedMax), true),
    (Operator::Function(Function::IsLowMask), false),
];
/// The same, and the most that its operands may cost together.
const RELATIONS: [(Operator, bool, usize); 14] = [
    (Operator::Op(Op::Eq), false, 4),
    (Operator::Op(Op::Ult), false, 4),
    (Operator::Op(Op::Ule), false, 4),
    (Operator::Op(Op::Ne), false, 3),
    (Operator::fact(Fact::NoCommonBits), false, 4),
    (Operator::fact(Fact::Ones), false, 4),
    (Operator::Op(Op::Slt), false, 3),
    (Operator::Op(Op::Sle), false, 4),
    (Operator::fact(Fact::SignBits), false, 4),
    (Operator::Function(Function::SignedAddOverflows), true, 3),
    (Operator::Function(Function::UnsignedAddOverflows), true, 3),
    (Operator::Op(Op::SSubOverflow), true, 2),
    (Operator::Op(Op::UMulOverflow), true, 2),
    (Operator::Op(Op::SMulOverflow), true, 2),
];
const OF_INTEGERS: [Fact; 5] =
    [Fact::NonNegative, Fact::NonZero, Fact::Negative, Fact::PowerOfTwo, Fact::NoUndef];
const OF_FLOATS: [FloatFact; 8] = [
    FloatFact::NoNan,
    FloatFact::NoInfinity,
    FloatFact::NoNegativeZero,
    FloatFact::SignClear,
    FloatFact::NotBelowZero,
    FloatFact::Normal,
    FloatFact::NoZero,
    FloatFact::SignSet,
];
const OF_TWO: [Fact; 3] = [Fact::NoCommonBits, Fact::Holds(Op::Ule), Fact::Holds(Op::Ult)];

pub enum Atom {
    /// On one or two entries of the pool, whose values are at hand.
    Pooled {
        operator: Operator,
        is_negated: bool,
        operands: [usize; 2],
        arity: usize,
    },
    Other {
        formula: Formula,
        asks_analysis: bool,
    },
}

impl Atom {
    pub fn holds(&self, pool: &Pool, sample: usize) -> bool {
        match self {
            Self::Other { formula, .. } => formula.holds(&pool.samples[sample]),
            Self::Pooled { operator, is_negated, operands, arity } => {
                let operands = operands.map(|index| &pool.entries[index]);
                let truth =
                    pool.samples[sample].apply(*operator, &operands[..*arity], sample, Class::BIT);
                truth.is_some_and(|truth| truth.is_one() != *is_negated)
            }
        }
    }

    pub fn formula(&self, pool: &Pool) -> Formula {
        match self {
            Self::Other { formula, .. } => formula.clone(),
            Self::Pooled { operator, is_negated, operands, arity } => {
                let mut both = operands[..*arity]
                    .iter()
                    .map(|index| pool.entries[*index].formula.clone())
                    .collect_vec();
                let mut operator = *operator;
                // People write `C > 1`, and not `1 < C`.
                if let Operator::Op(op) = operator
                    && let Some(swapped) = op.swapped().filter(|_| !both[0].is_anchored())
                {
                    both.reverse();
                    operator = Operator::Op(swapped);
                }
                operator.test(both).negated_if(*is_negated)
            }
        }
    }

    /// The share of its use that is left of a condition with this atom in it. It has to be read, and an analysis may
    /// well fail where its fact is true.
    pub fn worth(&self, pool: &Pool) -> f64 {
        match self {
            Self::Other { asks_analysis, .. } => {
                if *asks_analysis {
                    0.45
                } else {
                    0.7
                }
            }
            Self::Pooled { .. } => 0.7 * 0.9f64.powi(self.cost(pool).saturating_sub(2) as i32),
        }
    }

    /// Of its operands from the pool.
    pub fn cost(&self, pool: &Pool) -> usize {
        let Self::Pooled { operands, arity, .. } = self else { return 0 };
        operands[..*arity].iter().map(|index| pool.entries[*index].cost).sum()
    }
}

/// With `is_closed`, only those on constants and widths.
pub fn atoms(scope: &Scope, pool: &Pool, is_closed: bool) -> Vec<Atom> {
    let floats = scope.constants.iter().filter(|(_, class)| scope.family(*class) == Family::Float);
    let on_floats = iproduct!(floats, OF_FLOATS).map(|((name, class), fact)| {
        Operator::fact(Fact::Float(fact)).test([Formula::Constant(name.clone(), *class)])
    });
    let exact = on_widths(scope)
        .into_iter()
        .chain(on_floats)
        .chain(scope.flags.iter().filter(|_| !is_closed).cloned());
    let facts = if is_closed { Vec::new() } else { on_values(scope, pool) };
    let other = |asks_analysis| move |formula| Atom::Other { formula, asks_analysis };
    exact
        .map(other(false))
        .chain(on_constants(pool))
        .chain(facts.into_iter().map(other(true)))
        .collect()
}

fn on_constants(pool: &Pool) -> Vec<Atom> {
    let mut atoms = Vec::new();
    let anchored = pool.entries.iter().map(|entry| entry.formula.is_anchored()).collect_vec();
    let costing =
        |cost: usize| pool.entries.iter().positions(move |entry| entry.cost == cost).collect_vec();
    for total in 2..=4 {
        let tests = iproduct!(
            costing(total - 1)
                .into_iter()
                .filter(|own| anchored[*own] && pool.entries[*own].role != Role::Count),
            TESTS
        );
        atoms.extend(tests.map(|(own, (operator, is_negated))| Atom::Pooled {
            operator,
            is_negated,
            operands: [own; 2],
            arity: 1,
        }));
        let is_pair = |&(a, b): &(usize, usize)| {
            a != b
                && (anchored[a] || anchored[b])
                && pool.entries[a].formula.class() == pool.entries[b].formula.class()
        };
        let pairs = (1..total)
            .flat_map(|left| iproduct!(costing(left), costing(total - left)))
            .filter(is_pair)
            .collect_vec();
        for (operator, is_negated, _) in RELATIONS.into_iter().filter(|(.., most)| total <= *most) {
            let commutes = matches!(operator, Operator::Op(Op::Eq | Op::Ne))
                || operator == Operator::fact(Fact::NoCommonBits);
            let pairs = pairs.iter().filter(|(a, b)| {
                (!commutes || a < b)
                    && Role::of(operator, [*a, *b].map(|own| pool.entries[own].role)).is_some()
            });
            atoms.extend(pairs.map(|(a, b)| Atom::Pooled {
                operator,
                is_negated,
                operands: [*a, *b],
                arity: 2,
            }));
        }
    }
    atoms
}

fn on_widths(scope: &Scope) -> Vec<Formula> {
    let widths = scope
        .widths
        .iter()
        .map(|(name, of)| Formula::Width(name.clone(), *of, Class::OF_WIDTHS))
        .collect_vec();
    let number = |value| Formula::Number(value, Class::OF_WIDTHS);
    let sum = |a: &Formula, b: Formula| {
        Formula::Apply(Operator::Op(Op::Add), [a.clone(), b].into(), Class::OF_WIDTHS)
    };
    let compared = |op, a: &Formula, b| Operator::Op(op).test([a.clone(), b]);
    let of_one = widths.iter().flat_map(|own| {
        let least = [1, 2, 3, 4, 7].map(|below| compared(Op::Ugt, own, number(below)));
        least.into_iter().chain([Operator::fact(Fact::PowerOfTwo).test([own.clone()])])
    });
    let of_two = iproduct!(&widths, &widths).filter(|(a, b)| a != b).flat_map(|(a, b)| {
        [
            (Op::Ugt, b.clone()),
            (Op::Uge, b.clone()),
            (Op::Uge, sum(b, b.clone())),
            (Op::Ugt, sum(b, number(1))),
            (Op::Eq, sum(b, b.clone())),
        ]
        .map(|(op, b)| compared(op, a, b))
    });
    of_one.chain(of_two).collect()
}

fn on_values(scope: &Scope, pool: &Pool) -> Vec<Formula> {
    let mut facts = Vec::new();
    for (name, class) in &scope.values {
        let about = |fact, other: Option<Formula>| {
            Operator::fact(fact).test([Formula::Value(name.clone())].into_iter().chain(other))
        };
        if scope.family(*class) == Family::Float {
            facts.extend(OF_FLOATS.map(|fact| about(Fact::Float(fact), None)));
        } else if scope.family(*class) == Family::Integer {
            facts.extend(OF_INTEGERS.map(|fact| about(fact, None)));
            facts.push(about(Fact::SignBits, Some(Formula::Number(2, *class))));
            let values = scope
                .values
                .iter()
                .filter(|(other, own)| other != name && own == class)
                .map(|(other, _)| Formula::Value(other.clone()));
            let is_small = |entry: &&Entry| {
                entry.cost <= 2
                    && entry.role != Role::Count
                    && entry.formula.class() == *class
                    && entry.formula.is_anchored()
            };
            let others = values
                .chain(pool.entries.iter().filter(is_small).map(|entry| entry.formula.clone()));
            facts.extend(iproduct!(others, OF_TWO).map(|(other, fact)| about(fact, Some(other))));
        }
    }
    facts
}
