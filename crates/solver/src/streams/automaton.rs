//! Runs a circuit from one mark to the next, on sets of states. Between two marks each bit is treated alike, so
//! a stretch of any length ends in a fixed point.

use pebble_bits::Binary;
use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Flow, Mark, Stream};
use crate::bdd::{Bdd, Diagram, Fate};
use crate::skeleton::{SLOTS, variable_of};

/// Above those of all terms.
const FIRST_INPUT: u32 = 1 << 30;
/// A longer stretch is taken to have any length.
const MAX_EXACT_LENGTH: u64 = 16;

/// How far the run has come.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    /// One bit for each mark.
    pub passed: u64,
    /// For each stream that is free and has begun, the first that is the same variable from the same place on.
    inputs: Vec<(usize, usize)>,
}

pub struct Automaton<'a> {
    pub circuit: &'a Circuit,
    pub bdd: &'a mut Bdd,
    transitions: FxHashMap<Progress, Diagram>,
    stretches: FxHashMap<(Diagram, Diagram, Option<u64>), Diagram>,
}

fn is_state(variable: u32) -> bool {
    variable % SLOTS % 2 == 1
}

impl Progress {
    pub fn has(&self, mark: Mark) -> bool {
        self.passed >> mark & 1 == 1
    }
}

impl<'a> Automaton<'a> {
    pub fn new(circuit: &'a Circuit, bdd: &'a mut Bdd) -> Self {
        Self { circuit, bdd, transitions: FxHashMap::default(), stretches: FxHashMap::default() }
    }

    /// Passes `marks`, which are at one place. An atom that ends there has to be what it was guessed to be.
    pub fn pass(
        &mut self,
        progress: &mut Progress,
        marks: u64,
        mut states: Diagram,
    ) -> Option<Diagram> {
        let (streams, is_here) = (&self.circuit.streams, |mark: Mark| marks >> mark & 1 == 1);
        progress.passed |= marks;
        progress.inputs.retain(|(id, _)| !is_here(streams[*id].end));
        let mut ended = Vec::new();
        for (id, stream) in streams.iter().enumerate() {
            if matches!(stream.flow, Flow::Free) && is_here(stream.start) {
                let first =
                    streams.iter().position(|own| own.term == stream.term && is_here(own.start))?;
                progress.inputs.push((id, first));
            }
            let Some(variable) =
                stream.state.filter(|_| is_here(stream.start) || is_here(stream.end))
            else {
                continue;
            };
            let state = self.bdd.variable(variable);
            let is_wrong = match stream.flow {
                _ if is_here(stream.start) => state,
                Flow::Binary(..) => Diagram::FALSE,
                ref test => {
                    let guess = self.bdd.variable(variable_of(stream.term));
                    let differs = self.bdd.xor(guess, state)?;
                    if matches!(test, Flow::Test(Binary::Eq, ..)) {
                        self.bdd.not(differs)?
                    } else {
                        differs
                    }
                }
            };
            states = self.bdd.and_not(states, is_wrong)?;
            ended.extend(is_here(stream.end).then_some(variable));
        }
        progress.inputs.sort_unstable();
        if ended.is_empty() {
            Some(states)
        } else {
            self.bdd.forgetting(states, |own| ended.contains(&own))
        }
    }

    /// The states after so many bits, or after any number but none.
    pub fn stretch(
        &mut self,
        progress: &Progress,
        states: Diagram,
        length: Option<u64>,
    ) -> Option<Diagram> {
        let (transition, length) =
            (self.transition(progress)?, length.filter(|length| *length <= MAX_EXACT_LENGTH));
        if let Some(known) = self.stretches.get(&(transition, states, length)) {
            return Some(*known);
        }
        let mut reached = self.image(states, transition)?;
        for _ in 1..length.unwrap_or(u64::MAX) {
            let next = self.image(reached, transition)?;
            let next = if length.is_some() { next } else { self.bdd.or(reached, next)? };
            if std::mem::replace(&mut reached, next) == next {
                break;
            }
        }
        self.stretches.insert((transition, states, length), reached);
        Some(reached)
    }

    fn image(&mut self, states: Diagram, transition: Diagram) -> Option<Diagram> {
        let both = self.bdd.and(states, transition)?;
        self.bdd.rewritten(both, &|variable| match is_state(variable) {
            true => Fate::Forgotten,
            false => Fate::Renamed(variable - u32::from(!variable.is_multiple_of(SLOTS))),
        })
    }

    /// Relates each state to those that some bits of the inputs lead to.
    fn transition(&mut self, progress: &Progress) -> Option<Diagram> {
        if let Some(known) = self.transitions.get(progress) {
            return Some(*known);
        }
        let (mut bits, mut relation) = (Vec::new(), Diagram::TRUE);
        for (id, stream) in self.circuit.streams.iter().enumerate() {
            if !progress.has(stream.start) || progress.has(stream.end) {
                bits.push(Diagram::FALSE);
                continue;
            }
            let (bit, next) = self.step(id, stream, progress, &bits)?;
            bits.push(bit);
            if let Some((variable, next)) = stream.state.zip(next) {
                let own = self.bdd.variable(variable + 1);
                let differs = self.bdd.xor(next, own)?;
                relation = self.bdd.and_not(relation, differs)?;
                if let Flow::Test(Binary::Eq, ..) = stream.flow {
                    // There is no need to wait for the end to see that an equation has failed.
                    let guess = self.bdd.variable(variable_of(stream.term));
                    let fails = self.bdd.and(guess, own)?;
                    relation = self.bdd.and_not(relation, fails)?;
                }
            }
        }
        let relation = self.bdd.forgetting(relation, |variable| variable >= FIRST_INPUT)?;
        self.transitions.insert(progress.clone(), relation);
        Some(relation)
    }

    /// Its bit, and its next state.
    fn step(
        &mut self,
        id: usize,
        stream: &Stream,
        progress: &Progress,
        bits: &[Diagram],
    ) -> Option<(Diagram, Option<Diagram>)> {
        let bdd = &mut *self.bdd;
        let state = stream.state.map_or(Diagram::FALSE, |variable| bdd.variable(variable));
        let bit = match stream.flow {
            Flow::Free => bdd.variable(
                FIRST_INPUT + progress.inputs.iter().find(|(own, _)| *own == id)?.1 as u32,
            ),
            Flow::Number(lowest, ref changes) => Diagram::constant(
                changes.iter().fold(lowest, |bit, mark| bit ^ progress.has(*mark)),
            ),
            Flow::Truth(truth) => truth,
            Flow::Extended(word, sign) if progress.has(self.circuit.streams[word].end) => sign,
            Flow::Copy(word) | Flow::Extended(word, _) => bits[word],
            Flow::Choose(condition, [then, other]) => {
                bdd.choose(condition, bits[then], bits[other])?
            }
            Flow::Binary(Binary::And, [a, b]) => bdd.and(bits[a], bits[b])?,
            Flow::Binary(Binary::Or, [a, b]) => bdd.or(bits[a], bits[b])?,
            Flow::Binary(Binary::Xor, [a, b]) => bdd.xor(bits[a], bits[b])?,
            Flow::Binary(op, [a, b]) => {
                let differs = bdd.xor(bits[a], bits[b])?;
                let carry = if op == Binary::Add {
                    bdd.choose(differs, state, bits[b])
                } else {
                    bdd.choose(differs, bits[b], state)
                };
                return Some((bdd.xor(differs, state)?, Some(carry?)));
            }
            Flow::Test(op, [a, b], top) => {
                let differs = bdd.xor(bits[a], bits[b])?;
                let decides = match op {
                    Binary::Eq => Diagram::TRUE,
                    _ => bits[if top.is_some_and(|top| progress.has(top)) { a } else { b }],
                };
                return Some((Diagram::FALSE, Some(bdd.choose(differs, decides, state)?)));
            }
            Flow::Any(word) => return Some((Diagram::FALSE, Some(bdd.or(state, bits[word])?))),
        };
        Some((bit, None))
    }
}
