//! Answers facts about the values of one function.

use std::hash::Hash;

use pebble_bits::{Bits, Concrete, Domain, Narrow};
use pebble_ir::{Family, Op, Type};

use crate::definedness::is_defined;
use crate::flow::Analysis;
use crate::nonnull::is_nonnull;
use crate::{Class, Classes, Fact, Flow, Interval, Known, Seen, idiom};

/// An argument of a fact.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Asked<V, W> {
    Value(V),
    Constant(W),
}

type Argument<V> = Asked<Seen<V>, Bits>;

pub struct Facts<V>(Engine<V>);

/// A function is analysed in machine words until a wider value turns up.
enum Engine<V> {
    Narrow(Analysis<Narrow, V>),
    Wide(Analysis<Concrete, V>),
}

macro_rules! with_analysis {
    ($facts:expr, $analysis:ident => $body:expr) => {
        match &mut $facts.0 {
            Engine::Narrow($analysis) => $body,
            Engine::Wide($analysis) => $body,
        }
    };
}

impl<V: Copy + Eq + Hash> Default for Facts<V> {
    #[inline]
    fn default() -> Self {
        Self(Engine::Narrow(Analysis::new(Narrow, 64)))
    }
}

impl<V: Copy + Eq + Hash> Facts<V> {
    /// Whether `fact` is known to a rule at `at`. Without `is_there`, its arguments may be of an earlier round of a
    /// loop, so what holds when `at` runs does not count. `first` and `last` are the same if it has one argument.
    #[inline]
    pub fn is_known<C: Flow<Value = V>>(
        &mut self,
        code: &C,
        at: V,
        is_there: bool,
        fact: Fact,
        [first, last]: [&Argument<V>; 2],
    ) -> bool {
        let place = is_there.then_some(at);
        let width = match (fact, first, last) {
            (Fact::Tested(truth), Asked::Value(seen), _) => {
                return is_there && is_tested(code, seen, at, truth);
            }
            (Fact::OneUser, Asked::Value(seen), _) => return code.has_one_user(seen.value),
            (Fact::NonNull, Asked::Value(seen), _) => return is_nonnull(code, seen, place),
            (Fact::OneUse, Asked::Value(seen), _) => return code.has_one_use(seen.value),
            (Fact::Private, Asked::Value(seen), _) => {
                return code.has_one_use(seen.value) && code.are_in_one_block([seen.value, at]);
            }
            (Fact::Float(fact), Asked::Value(seen), _) => {
                return Classes::of(code, seen).is_within(fact.classes());
            }
            (Fact::NoUndef | Fact::NotUndef, Asked::Value(seen), _) => {
                return is_defined(code, seen.value, fact == Fact::NoUndef);
            }
            (Fact::NoCommonBits, Asked::Value(a), Asked::Value(b))
                if is_there && idiom::have_opposite_masks(code, a, b) =>
            {
                return true;
            }
            (_, Asked::Value(seen), _) => seen.width(),
            (_, Asked::Constant(constant), _) => constant.width(),
        };
        let answer = self.ask(
            width,
            |analysis| follows(analysis, Narrow, code, place, fact, [first, last]),
            |analysis| follows(analysis, Concrete, code, place, fact, [first, last]),
        );
        answer.unwrap_or(false)
    }

    /// The bounds of an integer, wherever it is used.
    pub fn bounds<C: Flow<Value = V>>(&mut self, code: &C, value: &Seen<V>) -> Option<Known<Bits>> {
        let widened = |analysis: &mut Analysis<Narrow, V>| {
            let Known { zeros, ones, unsigned, signed, is_sparse } = analysis.known(code, value);
            let [zeros, ones, is_sparse] = [zeros, ones, is_sparse].map(Bits::from);
            let [unsigned, signed] = [unsigned, signed]
                .map(|Interval { min, max }| Interval { min: min.into(), max: max.into() });
            Known { zeros, ones, unsigned, signed, is_sparse }
        };
        (value.sort.family() == Family::Integer).then_some(())?;
        self.ask(value.width(), widened, |analysis| analysis.known(code, value))
    }

    #[inline]
    fn ask<T>(
        &mut self,
        width: u32,
        narrow: impl FnOnce(&mut Analysis<Narrow, V>) -> T,
        wide: impl FnOnce(&mut Analysis<Concrete, V>) -> T,
    ) -> Option<T> {
        (1..=Type::MAX_WIDTH).contains(&width).then_some(())?;
        if let Engine::Narrow(analysis) = &mut self.0 {
            let answer = (width <= 64).then(|| narrow(analysis));
            if answer.is_some() && !analysis.has_met_wider {
                return answer;
            }
            let mut analysis = Analysis::new(Concrete, Type::MAX_WIDTH);
            // Earlier answers are no longer watched.
            analysis.is_stale = true;
            self.0 = Engine::Wide(analysis);
        }
        let Engine::Wide(analysis) = &mut self.0 else { return None };
        Some(wide(analysis))
    }

    /// To be called before the uses of `old` move to `new`, which may be `old` itself, changed.
    #[inline]
    pub fn note_replacement<C: Flow<Value = V>>(
        &mut self,
        code: &C,
        old: V,
        new: impl FnOnce() -> Seen<V>,
    ) {
        with_analysis!(self, analysis => analysis.note_replacement(code, old, new))
    }

    /// Starts afresh if rewrites may have made more bits known, and tells whether it did.
    pub fn refresh(&mut self) -> bool {
        with_analysis!(self, analysis => analysis.is_stale.then(|| analysis.clear()).is_some())
    }
}

#[inline]
fn follows<D: Domain<Word: PartialEq>, C: Flow>(
    analysis: &mut Analysis<D, C::Value>,
    d: D,
    code: &C,
    place: Option<C::Value>,
    fact: Fact,
    [first, last]: [&Argument<C::Value>; 2],
) -> bool {
    let mut bounds = |argument: &Argument<C::Value>| match (argument, place) {
        (Asked::Constant(constant), _) => Known::exactly(&d, d.constant(constant.clone())),
        (Asked::Value(seen), Some(at)) if seen.class != Class::NUMBER => {
            analysis.placed(code, seen, at).known.clone()
        }
        (Asked::Value(seen), _) => analysis.known(code, seen),
    };
    let a = bounds(first);
    let b = (!std::ptr::eq(first, last)).then(|| bounds(last));
    d.is(&fact.follows(&d, &a, b.as_ref().unwrap_or(&a)), true)
        || match (fact, first, last, place) {
            (Fact::Holds(asked), Asked::Value(first), Asked::Value(last), Some(at))
                if first.class != Class::NUMBER && last.class != Class::NUMBER =>
            {
                let relations = &analysis.placed(code, first, at).relations;
                relations
                    .iter()
                    .any(|(known, other)| *other == last.value && implies(*known, asked))
            }
            _ => false,
        }
}

fn is_tested<C: Flow>(code: &C, bit: &Seen<C::Value>, at: C::Value, truth: bool) -> bool {
    let mut is_known = false;
    if bit.width() == 1 && !bit.class.is_constant() {
        code.assumptions(bit.value, at, |comparison, other| {
            is_known |= other.class == Class::NUMBER
                && matches!(comparison, Op::Eq | Op::Ne)
                && ((comparison == Op::Eq) == (other.low_word == 1)) == truth
        });
    }
    is_known
}

/// On the same two operands.
fn implies(known: Op, asked: Op) -> bool {
    use Op::*;
    known == asked
        || matches!(
            (known, asked),
            (Eq, Ule | Uge | Sle | Sge)
                | (Ult | Ugt | Slt | Sgt, Ne)
                | (Ult, Ule)
                | (Ugt, Uge)
                | (Slt, Sle)
                | (Sgt, Sge)
        )
}
