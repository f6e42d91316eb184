//! Words as streams of bits along one axis, the lowest first. A shift puts a copy of its operand elsewhere on it.
//!
//! Copies of a variable at different places are taken to be unrelated, and so are all products, quotients and
//! counts. That allows more than is possible, and so keeps a refutation right.

use std::collections::BTreeMap;

use itertools::Itertools;
use pebble_bits::{Binary, Domain, Node, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bdd::Diagram;
use crate::skeleton::{SLOTS, Skeleton, variable_of};
use crate::widths::{AnyWidths, Leaf};

/// The marks that have been passed are the bits of one word.
const MAX_MARKS: usize = 40;
/// A number whose bits change more often is taken to be any.
const MAX_CHANGES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Summand {
    One,
    Width(u32),
    /// Its value as an unsigned number.
    Amount(Term),
}

/// A place on the axis. No weight is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place(pub BTreeMap<Summand, i64>);

/// An index into [`Circuit::marks`].
pub type Mark = usize;
/// An index into [`Circuit::streams`].
pub type StreamId = usize;

pub enum Flow {
    Free,
    /// Its lowest bit, and where its bits change.
    Number(bool, Vec<Mark>),
    /// A term of one bit.
    Truth(Diagram),
    Copy(StreamId),
    /// After the end of the first, its sign.
    Extended(StreamId, Diagram),
    Choose(Diagram, [StreamId; 2]),
    /// A sum or a difference has a carry as its state.
    Binary(Binary, [StreamId; 2]),
    /// An atom, with its truth so far as its state. Only a signed comparison has the mark of its top bit.
    Test(Binary, [StreamId; 2], Option<Mark>),
    /// An atom that picks one bit.
    Any(StreamId),
}

/// It is zero outside its marks.
pub struct Stream {
    pub term: Term,
    pub place: Place,
    pub start: Mark,
    pub end: Mark,
    pub flow: Flow,
    /// The variable of its state. The one after it is that of its next state.
    pub state: Option<u32>,
}

#[derive(Default)]
pub struct Circuit {
    pub marks: Vec<Place>,
    /// Operands first.
    pub streams: Vec<Stream>,
    words: FxHashMap<(Term, Place), StreamId>,
    tests: FxHashSet<(Term, Place)>,
    /// The signs that the streams ask for.
    pub signs: Vec<Term>,
}

impl Place {
    pub fn plus(&self, summand: Summand, weight: i64) -> Self {
        let mut sum = self.0.clone();
        *sum.entry(summand).or_default() += weight;
        sum.retain(|_, weight| *weight != 0);
        Self(sum)
    }

    pub fn minus(&self, other: &Self) -> Self {
        other.0.iter().fold(self.clone(), |rest, (summand, weight)| rest.plus(*summand, -weight))
    }
}

impl Circuit {
    fn mark(&mut self, place: Place) -> Option<Mark> {
        self.marks.iter().position(|known| *known == place).or_else(|| {
            self.marks.push(place);
            (self.marks.len() <= MAX_MARKS).then(|| self.marks.len() - 1)
        })
    }

    fn push(&mut self, term: Term, [place, end]: [Place; 2], flow: Flow) -> Option<StreamId> {
        let has_state = matches!(
            flow,
            Flow::Binary(Binary::Add | Binary::Sub, _) | Flow::Test(..) | Flow::Any(_)
        );
        let slot = 1 + 2 * self
            .streams
            .iter()
            .filter(|own| own.term == term && own.state.is_some())
            .count() as u32;
        (slot + 1 < SLOTS).then_some(())?;
        let (start, end, state) = (
            self.mark(place.clone())?,
            self.mark(end)?,
            has_state.then(|| variable_of(term) + slot),
        );
        self.streams.push(Stream { term, place, start, end, flow, state });
        Some(self.streams.len() - 1)
    }

    /// Has the automaton check the atom, with its operands from `place` on.
    pub fn add_atom(
        &mut self,
        d: &AnyWidths,
        skeleton: &mut Skeleton<'_>,
        atom: Term,
        place: &Place,
    ) -> Option<()> {
        if !skeleton.is_atom(atom) || !self.tests.insert((atom, place.clone())) {
            return Some(());
        }
        skeleton.of(atom)?;
        let (end, flow) = match d.graph.node(atom) {
            Node::Binary(op @ (Binary::Eq | Binary::Ult | Binary::Slt), a, b) => {
                let (end, operands) = (
                    end_of(d, a, place),
                    [self.word(d, skeleton, a, place)?, self.word(d, skeleton, b, place)?],
                );
                let top = if op == Binary::Slt {
                    Some(self.mark(end.plus(Summand::One, -1))?)
                } else {
                    None
                };
                (end, Flow::Test(op, operands, top))
            }
            Node::Extract { word, low } => {
                let whole =
                    self.word(d, skeleton, word, &place.plus(Summand::One, -i64::from(low)))?;
                (place.plus(Summand::One, 1), Flow::Any(whole))
            }
            _ => return Some(()),
        };
        self.push(atom, [place.clone(), end], flow).map(drop)
    }

    fn word(
        &mut self,
        d: &AnyWidths,
        skeleton: &mut Skeleton<'_>,
        term: Term,
        place: &Place,
    ) -> Option<StreamId> {
        if let Some(known) = self.words.get(&(term, place.clone())) {
            return Some(*known);
        }
        let flow = self.flow(d, skeleton, term, place)?;
        let id = self.push(term, [place.clone(), end_of(d, term, place)], flow)?;
        self.words.insert((term, place.clone()), id);
        Some(id)
    }

    fn flow(
        &mut self,
        d: &AnyWidths,
        skeleton: &mut Skeleton<'_>,
        term: Term,
        place: &Place,
    ) -> Option<Flow> {
        if let Some(bits) = bits_of_number(d, term).filter(|_| !skeleton.is_bit(term)) {
            let changes =
                bits.iter().tuple_windows().positions(|(low, high)| low != high).collect_vec();
            if changes.len() > MAX_CHANGES {
                return Some(Flow::Free);
            }
            let marks =
                changes.into_iter().map(|bit| self.mark(place.plus(Summand::One, bit as i64 + 1)));
            return Some(Flow::Number(bits[0], marks.collect::<Option<_>>()?));
        }
        let moved = |amount: Term, sign: i64| match d.leaf(amount) {
            // An open width has room for these.
            Some(Leaf::Number(number @ 0..4)) => place.plus(Summand::One, sign * number as i64),
            _ => place.plus(Summand::Amount(amount), sign),
        };
        let sign = |circuit: &mut Self, skeleton: &mut Skeleton<'_>, word: Term| {
            circuit.signs.push(d.is_negative(&word));
            skeleton.of(d.is_negative(&word))
        };
        Some(match d.graph.node(term) {
            _ if skeleton.is_bit(term) => Flow::Truth(skeleton.of(term)?),
            Node::Binary(
                op @ (Binary::And | Binary::Or | Binary::Xor | Binary::Add | Binary::Sub),
                a,
                b,
            ) => Flow::Binary(
                op,
                [self.word(d, skeleton, a, place)?, self.word(d, skeleton, b, place)?],
            ),
            Node::Binary(Binary::Shl, a, b) => {
                Flow::Copy(self.word(d, skeleton, a, &moved(b, 1))?)
            }
            Node::Binary(Binary::LShr, a, b) => {
                Flow::Copy(self.word(d, skeleton, a, &moved(b, -1))?)
            }
            Node::Binary(Binary::AShr, a, b) => {
                Flow::Extended(self.word(d, skeleton, a, &moved(b, -1))?, sign(self, skeleton, a)?)
            }
            Node::Extend { word, signed: true } => {
                Flow::Extended(self.word(d, skeleton, word, place)?, sign(self, skeleton, word)?)
            }
            Node::Extend { word, .. } => Flow::Copy(self.word(d, skeleton, word, place)?),
            Node::Extract { word, low } => Flow::Copy(self.word(
                d,
                skeleton,
                word,
                &place.plus(Summand::One, -i64::from(low)),
            )?),
            Node::Choose(condition, then, other) => Flow::Choose(
                skeleton.of(condition)?,
                [self.word(d, skeleton, then, place)?, self.word(d, skeleton, other, place)?],
            ),
            _ => Flow::Free,
        })
    }
}

fn end_of(d: &AnyWidths, term: Term, place: &Place) -> Place {
    match d.width(&term) {
        bits if d.is_open(bits) => place.plus(Summand::Width(bits), 1),
        bits => place.plus(Summand::One, bits.into()),
    }
}

/// The last goes on to the end.
fn bits_of_number(d: &AnyWidths, term: Term) -> Option<Vec<bool>> {
    match d.leaf(term) {
        Some(Leaf::Number(value)) => {
            Some((0..i128::BITS).map(|bit| value >> bit & 1 == 1).collect())
        }
        _ => {
            d.graph.known(&term).map(|value| (0..value.width()).map(|bit| value.bit(bit)).collect())
        }
    }
}
