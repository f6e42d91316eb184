//! The small constant expressions of a scope, the simplest first. Of those that agree on all samples, one is kept.

use itertools::{Itertools, iproduct};
use pebble_analysis::Fact;
use pebble_bits::Bits;
use pebble_ir::{Family, Op};
use pebble_rules::builtin::Function;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

use crate::formula::{Formula, Operator};
use crate::scope::{Class, Sample, Scope};

/// An operation on one expression: where that has two operands, the number that stands before it or after it.
const STEPS: [(Option<i64>, Operator, Option<i64>); 14] = [
    (Some(0), Operator::Op(Op::Sub), None),
    (None, Operator::Op(Op::Xor), Some(-1)),
    (None, Operator::Op(Op::Add), Some(1)),
    (None, Operator::Op(Op::Sub), Some(1)),
    (None, Operator::Function(Function::Log2), None),
    (Some(1), Operator::Op(Op::Shl), None),
    (None, Operator::Function(Function::LowMask), None),
    (Some(-1), Operator::Op(Op::Shl), None),
    (Some(-1), Operator::Op(Op::LShr), None),
    (None, Operator::Op(Op::Cttz), None),
    (None, Operator::Op(Op::Ctlz), None),
    (None, Operator::Op(Op::Shl), Some(1)),
    (None, Operator::Op(Op::LShr), Some(1)),
    (None, Operator::Op(Op::And), Some(1)),
];
const BINARY: [Op; 13] = [
    Op::Add,
    Op::Sub,
    Op::And,
    Op::Or,
    Op::Xor,
    Op::Shl,
    Op::LShr,
    Op::AShr,
    Op::Mul,
    Op::UDiv,
    Op::URem,
    Op::UMin,
    Op::UMax,
];

/// What a value is used as. People do not mask a count of bits, or shift by a mask.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Count,
    Word,
    Either,
}

impl Role {
    /// That of `operator` on one or two operands, if that makes sense.
    pub fn of(operator: Operator, [a, b]: [Self; 2]) -> Option<Self> {
        let (are_words, alike) =
            (a != Self::Count && b != Self::Count, if a == Self::Either { b } else { a });
        match operator {
            Operator::Op(
                Op::Add
                | Op::Sub
                | Op::UMin
                | Op::UMax
                | Op::Eq
                | Op::Ne
                | Op::Ult
                | Op::Ule
                | Op::ZExt
                | Op::Trunc,
            ) => (b == Self::Either || b == alike).then_some(alike),
            Operator::Op(Op::Shl | Op::LShr | Op::AShr)
            | Operator::Function(Function::Fact(Fact::SignBits)) => {
                (a != Self::Count && b != Self::Word).then_some(Self::Word)
            }
            Operator::Function(Function::LowMask) => (a != Self::Word).then_some(Self::Word),
            Operator::Op(Op::Cttz | Op::Ctlz) | Operator::Function(Function::Log2) => {
                are_words.then_some(Self::Count)
            }
            _ => are_words.then_some(Self::Word),
        }
    }
}

pub struct Entry {
    pub formula: Formula,
    /// Its names and its operations.
    pub cost: usize,
    /// By sample.
    pub values: Vec<Option<Bits>>,
    pub role: Role,
}

pub struct Pool {
    pub samples: Vec<Sample>,
    pub entries: Vec<Entry>,
    classes: Vec<Class>,
    seen: FxHashSet<u64>,
}

impl Pool {
    /// Those of the integers in `scope`, and in `more` classes, that cost up to `cost`.
    pub fn new(scope: &Scope, more: &[Class], samples: Vec<Sample>, cost: usize) -> Self {
        let classes = scope.constants.iter().map(|(_, class)| class).chain(more).copied().unique();
        let classes = classes.filter(|class| scope.family(*class) == Family::Integer).collect_vec();
        let mut pool = Self {
            samples,
            entries: Vec::new(),
            classes: classes.clone(),
            seen: FxHashSet::default(),
        };
        for class in classes {
            let numbers = [0, 1, -1].map(|value| Formula::Number(value, class));
            let limits = [Function::SignedMin, Function::SignedMax]
                .map(|own| Formula::Apply(Operator::Function(own), [].into(), class));
            let constants = scope
                .constants
                .iter()
                .filter(|(_, own)| *own == class)
                .map(|(name, _)| Formula::Constant(name.clone(), class));
            let widths =
                scope.widths.iter().map(|(name, of)| Formula::Width(name.clone(), *of, class));
            // What a value needs in sign bits to survive a truncation.
            let wider = widths
                .clone()
                .filter(|own| matches!(own, Formula::Width(_, of, _) if *of == class));
            let is_narrower = |own: &Formula| matches!(own, Formula::Width(_, of, _) if pool.samples[0].sort(*of) < pool.samples[0].sort(class));
            let signs = iproduct!(wider, widths.clone().filter(is_narrower).collect_vec()).map(
                |(wide, narrow)| {
                    let gap = Formula::Apply(Operator::Op(Op::Sub), [wide, narrow].into(), class);
                    Formula::Apply(
                        Operator::Op(Op::Add),
                        [gap, Formula::Number(1, class)].into(),
                        class,
                    )
                },
            );
            for formula in numbers
                .into_iter()
                .chain(constants)
                .chain(widths)
                .chain(limits)
                .chain(signs.collect_vec())
            {
                let role = match formula {
                    Formula::Width(..) | Formula::Apply(Operator::Op(_), ..) => Role::Count,
                    Formula::Number(-1, _) | Formula::Apply(..) => Role::Word,
                    _ => Role::Either,
                };
                let values = pool.samples.iter().map(|sample| formula.value(sample)).collect();
                pool.seen.insert(FxBuildHasher.hash_one((class, &values)));
                pool.entries.push(Entry { formula, cost: 1, values, role });
            }
        }
        (2..=cost).for_each(|cost| pool.grow(cost, |_, _| true));
        pool
    }

    /// Adds those of `cost` whose class and value in the first sample are `wanted`.
    pub fn grow(&mut self, cost: usize, wanted: impl Fn(Class, Option<&Bits>) -> bool) {
        let (entries, mut made) = (&self.entries, Vec::new());
        let mut add = |operator: Operator, operands: &[&Entry], class: Class| {
            let value = |index: usize| self.samples[index].apply(operator, operands, index, class);
            let role = Role::of(operator, [operands[0].role, operands[operands.len() - 1].role]);
            let Some(role) = role.filter(|_| wanted(class, value(0).as_ref())) else { return };
            let values = (0..self.samples.len()).map(value).collect_vec();
            if values.iter().any(Option::is_some)
                && self.seen.insert(FxBuildHasher.hash_one((class, &values)))
            {
                let formula = Formula::Apply(
                    operator,
                    operands.iter().map(|own| own.formula.clone()).collect(),
                    class,
                );
                made.push(Entry { formula, cost, values, role });
            }
        };
        let costing = |cost: usize| {
            entries.iter().filter(move |own| own.cost == cost && own.formula.has_name())
        };
        let limits = entries.iter().filter(|own| {
            cost == 2 && matches!(own.formula, Formula::Apply(Operator::Function(_), ..))
        });
        for left in 1..cost - 1 {
            let pairs = iproduct!(costing(left), costing(cost - 1 - left).collect_vec());
            for (op, (a, b)) in iproduct!(
                BINARY,
                pairs.filter(|(a, b)| a.formula.class() == b.formula.class()).collect_vec()
            ) {
                add(Operator::Op(op), &[a, b], a.formula.class());
            }
        }
        for entry in costing(cost - 1).chain(limits) {
            let class = entry.formula.class();
            let number = |value: Option<i64>| {
                entries.iter().find(|own| {
                    value.is_some_and(|value| own.formula == Formula::Number(value, class))
                })
            };
            // Two such steps would only spell a larger number.
            let is_repeated = |step: Operator| matches!(&entry.formula, Formula::Apply(last, both, _) if *last == step && matches!(both[..], [_, Formula::Number(..)]));
            for (before, operator, after) in
                STEPS.into_iter().filter(|(_, step, _)| !is_repeated(*step))
            {
                let operands = before
                    .and_then(|_| number(before))
                    .into_iter()
                    .chain([entry])
                    .chain(after.and_then(|_| number(after)));
                add(operator, &operands.collect_vec(), class);
            }
            for (other, op) in iproduct!(&self.classes, [Op::ZExt, Op::Trunc, Op::SExt]) {
                if *other != class && entry.formula.is_anchored() {
                    add(Operator::Op(op), &[entry], *other);
                }
            }
        }
        self.entries.extend(made);
    }

    pub fn add_samples(&mut self, samples: Vec<Sample>) {
        for entry in &mut self.entries {
            entry.values.extend(samples.iter().map(|sample| entry.formula.value(sample)));
        }
        self.samples.extend(samples);
    }
}

impl Sample {
    /// `operator` on one or two entries of the pool in which this sample has the `index`.
    #[inline]
    pub fn apply(
        &self,
        operator: Operator,
        operands: &[&Entry],
        index: usize,
        class: Class,
    ) -> Option<Bits> {
        let [first, last] = [operands[0], operands[operands.len() - 1]];
        let both = [first.values[index].as_ref()?, last.values[index].as_ref()?];
        operator
            .apply([self.sort(first.formula.class()), self.sort(class)], &both[..operands.len()])
    }
}
