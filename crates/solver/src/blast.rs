//! Turns terms into circuits. A word is its wires, the least significant first.

use std::iter::repeat;

use pebble_bits::{Binary, Count, Domain, Graph, Node, Term};
use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Wire};
use super::lemmas::is_arithmetic;
use super::sat::Precision;
use crate::{Budget, Exhausted};

/// Bounds the memory: the solver takes about 500 bytes for a gate.
const MAX_GATES: usize = 3_000_000;
const GATES_PER_WORK: usize = 8;

type Word = Vec<Wire>;

/// Roughly, and without building anything.
pub fn estimated_gates(graph: &Graph, goal: Term, precision: Precision) -> u64 {
    let gates = |term: Term| match graph.node(term) {
        Node::Binary(_, a, _) if precision == Precision::Exact && is_arithmetic(graph, term) => {
            2 * u64::from(graph.width(&a)).pow(2)
        }
        _ => graph.width(&term).into(),
    };
    graph.cone(&[goal]).into_iter().map(gates).sum()
}

pub struct Blaster<'b> {
    pub circuit: Circuit,
    pub variables: Vec<(Term, Word)>,
    /// The wires of the terms of one bit.
    pub conditions: Vec<Wire>,
    budget: &'b Budget,
    /// The gates that the budget has been charged for.
    charged: usize,
}

impl<'b> Blaster<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self {
            circuit: Circuit::new(),
            variables: Vec::new(),
            conditions: Vec::new(),
            budget,
            charged: 0,
        }
    }

    pub fn blast(
        &mut self,
        graph: &Graph,
        goal: Term,
        precision: Precision,
    ) -> Result<Wire, Exhausted> {
        let mut words: FxHashMap<Term, Word> = FxHashMap::default();
        let mut wires = 0;
        for term in graph.cone(&[goal]) {
            let width = graph.width(&term) as usize;
            let word = match graph.node(term) {
                Node::Variable | Node::Apply(..) => {
                    let word = self.inputs(width);
                    self.variables.push((term, word.clone()));
                    word
                }
                Node::Constant(value) => {
                    (0..value.width()).map(|bit| Wire::FALSE.negated_if(value.bit(bit))).collect()
                }
                _ if precision == Precision::Abstract && is_arithmetic(graph, term) => {
                    self.inputs(width)
                }
                Node::Binary(op, a, b) => self.binary(op, &words[&a], &words[&b])?,
                Node::Count(what, word) => self.count(what, &words[&word]),
                Node::Choose(condition, then, other) => {
                    self.choose(words[&condition][0], &words[&then], &words[&other])
                }
                Node::Extract { word, low } => words[&word][low as usize..][..width].to_vec(),
                Node::Extend { word, signed } => extended(&words[&word], width, signed),
                Node::Summary { value, .. } => words[&value].clone(),
                Node::Concat { high, low } => [&words[&low][..], &words[&high]].concat(),
            };
            self.conditions.extend((width == 1).then(|| word[0]));
            wires += width;
            (wires < 32 * MAX_GATES).then_some(()).ok_or(Exhausted)?;
            self.charge()?;
            words.insert(term, word);
        }
        Ok(words[&goal][0])
    }

    fn charge(&mut self) -> Result<(), Exhausted> {
        let gates = self.circuit.gates.len();
        if gates > MAX_GATES {
            return Err(Exhausted);
        }
        self.budget
            .spend(((gates - std::mem::replace(&mut self.charged, gates)) / GATES_PER_WORK) as u64)
    }

    fn inputs(&mut self, width: usize) -> Word {
        (0..width).map(|_| self.circuit.input()).collect()
    }

    fn bitwise(
        &mut self,
        a: &[Wire],
        b: &[Wire],
        gate: fn(&mut Circuit, Wire, Wire) -> Wire,
    ) -> Word {
        a.iter().zip(b).map(|(a, b)| gate(&mut self.circuit, *a, *b)).collect()
    }

    fn any(&mut self, wires: &[Wire]) -> Wire {
        wires.iter().fold(Wire::FALSE, |any, wire| self.circuit.or(any, *wire))
    }

    fn choose(&mut self, condition: Wire, then: &[Wire], other: &[Wire]) -> Word {
        then.iter()
            .zip(other)
            .map(|(then, other)| self.circuit.choose(condition, *then, *other))
            .collect()
    }

    fn binary(&mut self, op: Binary, a: &[Wire], b: &[Wire]) -> Result<Word, Exhausted> {
        Ok(match op {
            Binary::Add => self.add(a, b, Wire::FALSE).0,
            Binary::Sub => self.add(a, &inverted(b), Wire::TRUE).0,
            Binary::Mul => self.multiply(a, b)?,
            Binary::UDiv => self.divide(a, b)?.0,
            Binary::URem => self.divide(a, b)?.1,
            Binary::Shl => reversed(&self.shift_right(&reversed(a), b, Wire::FALSE)),
            Binary::LShr => self.shift_right(a, b, Wire::FALSE),
            Binary::AShr => self.shift_right(a, b, a[a.len() - 1]),
            Binary::And => self.bitwise(a, b, Circuit::and),
            Binary::Or => self.bitwise(a, b, Circuit::or),
            Binary::Xor => self.bitwise(a, b, Circuit::xor),
            Binary::Eq => {
                let differences = self.bitwise(a, b, Circuit::xor);
                vec![!self.any(&differences)]
            }
            Binary::Ult | Binary::Slt => {
                let is_sign = |bit: usize| op == Binary::Slt && bit == a.len() - 1;
                let below = |below, bit: usize| {
                    self.circuit.majority(
                        a[bit].negated_if(!is_sign(bit)),
                        b[bit].negated_if(is_sign(bit)),
                        below,
                    )
                };
                vec![(0..a.len()).fold(Wire::FALSE, below)]
            }
            Binary::UMulOverflow | Binary::SMulOverflow => {
                vec![self.product_overflows(a, b, op == Binary::SMulOverflow)?]
            }
        })
    }

    /// The sum and the carry out.
    fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Word, Wire) {
        let mut bit = |(a, b): (&Wire, &Wire)| {
            let half = self.circuit.xor(*a, *b);
            let sum = self.circuit.xor(half, carry);
            carry = self.circuit.majority(*a, *b, carry);
            sum
        };
        (a.iter().zip(b).map(&mut bit).collect(), carry)
    }

    fn multiply(&mut self, a: &[Wire], b: &[Wire]) -> Result<Word, Exhausted> {
        // One order for both, so that a product shares its low bits with a wider one of the same factors.
        let is_constant = |word: &[Wire]| word.iter().all(|wire| wire.gate() == 0);
        let (a, b) = if (is_constant(a), b) > (is_constant(b), a) { (b, a) } else { (a, b) };
        let mut total = vec![Wire::FALSE; a.len()];
        let mut row = 0;
        while row < b.len() {
            // A run of ones is a subtraction and an addition: 0111 = 1000 - 1.
            let run = b[row..].iter().take_while(|wire| **wire == Wire::TRUE).count();
            if run >= 3 {
                let difference = self.add(&total[row..], &inverted(a), Wire::TRUE).0;
                total[row..].copy_from_slice(&difference);
                row += run;
                let sum = self.add(&total[row..], a, Wire::FALSE).0;
                total[row..].copy_from_slice(&sum);
            } else {
                let partial =
                    self.bitwise(&a[..a.len() - row], &vec![b[row]; a.len()], Circuit::and);
                let sum = self.add(&total[row..], &partial, Wire::FALSE).0;
                total[row..].copy_from_slice(&sum);
                row += 1;
            }
            self.charge()?;
        }
        Ok(total)
    }

    /// Either the factors' leading bits lie too high together, or one more bit of product tells.
    fn product_overflows(
        &mut self,
        a: &[Wire],
        b: &[Wire],
        signed: bool,
    ) -> Result<Wire, Exhausted> {
        let width = a.len();
        let [x, y] = [a, b].map(|word| match signed {
            true => self.bitwise(&word[..width - 1], &vec![word[width - 1]; width], Circuit::xor),
            false => word.to_vec(),
        });
        let (mut is_x_high, mut too_high) = (Wire::FALSE, Wire::FALSE);
        for bit in 1..y.len() {
            is_x_high = self.circuit.or(is_x_high, x[x.len() - bit]);
            let both = self.circuit.and(is_x_high, y[bit]);
            too_high = self.circuit.or(too_high, both);
        }
        let product =
            self.multiply(&extended(a, width + 1, signed), &extended(b, width + 1, signed))?;
        let spills =
            self.circuit.xor(product[width], if signed { product[width - 1] } else { Wire::FALSE });
        Ok(self.circuit.or(too_high, spills))
    }

    /// Long division: the quotient and the remainder.
    fn divide(&mut self, a: &[Wire], b: &[Wire]) -> Result<(Word, Word), Exhausted> {
        // Under a divisor that cannot be zero, the remainder is no longer than the divisor.
        let significant = b.iter().rposition(|wire| *wire != Wire::FALSE).map_or(0, |top| top + 1);
        let longest = if b.contains(&Wire::TRUE) { significant } else { b.len() };
        let mut is_longer_than = vec![Wire::FALSE; b.len() + 2];
        for bit in (0..b.len()).rev() {
            is_longer_than[bit] = self.circuit.or(is_longer_than[bit + 1], b[bit]);
        }
        let (mut quotient, mut rest) = (vec![Wire::FALSE; a.len()], Word::new());
        for bit in (0..a.len()).rev() {
            rest.insert(0, a[bit]);
            let (difference, no_borrow) = self.add(&rest, &inverted(b), Wire::TRUE);
            quotient[bit] = self.circuit.and(no_borrow, !is_longer_than[rest.len()]);
            rest = self.choose(quotient[bit], &difference, &rest);
            rest.truncate(longest);
            self.charge()?;
        }
        Ok((quotient, extended(&rest, a.len(), false)))
    }

    fn shift_right(&mut self, word: &[Wire], amount: &[Wire], fill: Wire) -> Word {
        let stages = (word.len().next_power_of_two().ilog2() as usize).min(amount.len());
        let mut word = word.to_vec();
        for (stage, is_set) in amount[..stages].iter().enumerate() {
            let moved: Word = word
                .iter()
                .copied()
                .skip(1 << stage)
                .chain(repeat(fill))
                .take(word.len())
                .collect();
            word = self.choose(*is_set, &moved, &word);
        }
        let is_long = self.any(&amount[stages..]);
        self.choose(is_long, &vec![fill; word.len()], &word)
    }

    fn count(&mut self, what: Count, word: &[Wire]) -> Word {
        let count = match what {
            Count::Ones => self.ones(word),
            Count::LeadingZeros => self.count(Count::TrailingZeros, &reversed(word)),
            Count::TrailingZeros => {
                // The count ends at the padding.
                let mut padded = word.to_vec();
                padded.resize((word.len() + 1).next_power_of_two(), Wire::TRUE);
                self.trailing_zeros(&padded).0
            }
        };
        extended(&count, word.len(), false)
    }

    /// Of a word whose length is a power of two, unless it is zero; and whether it is.
    fn trailing_zeros(&mut self, word: &[Wire]) -> (Word, Wire) {
        if let [only] = word {
            return (Word::new(), !*only);
        }
        let (low, high) = word.split_at(word.len() / 2);
        let ((low, is_low_zero), (high, is_high_zero)) =
            (self.trailing_zeros(low), self.trailing_zeros(high));
        let mut count = self.choose(is_low_zero, &high, &low);
        count.push(is_low_zero);
        (count, self.circuit.and(is_low_zero, is_high_zero))
    }

    fn ones(&mut self, word: &[Wire]) -> Word {
        if word.len() == 1 {
            return word.to_vec();
        }
        let (low, high) = word.split_at(word.len() / 2);
        let (low, high) = (self.ones(low), self.ones(high));
        let (mut sum, carry) = self.add(&extended(&low, high.len(), false), &high, Wire::FALSE);
        sum.push(carry);
        sum
    }
}

fn inverted(word: &[Wire]) -> Word {
    word.iter().map(|wire| !*wire).collect()
}

fn reversed(word: &[Wire]) -> Word {
    word.iter().rev().copied().collect()
}

/// `word` at `width`, which may also be less than its own.
fn extended(word: &[Wire], width: usize, signed: bool) -> Word {
    word.iter()
        .copied()
        .chain(repeat(if signed { word[word.len() - 1] } else { Wire::FALSE }))
        .take(width)
        .collect()
}
