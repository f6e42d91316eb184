//! Gates, with constants folded and equal gates shared.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// The output of a gate, or its negation in the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire(u32);

impl Wire {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    fn plain(self) -> Self {
        Self(self.0 & !1)
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    Input,
    And(Wire, Wire),
    Xor(Wire, Wire),
    /// The condition, then the wires for true and for false.
    Choose(Wire, Wire, Wire),
    Majority(Wire, Wire, Wire),
}

pub struct Circuit {
    /// A gate comes after its inputs. The first stands for the constants.
    pub gates: Vec<Gate>,
    shared: FxHashMap<Gate, Wire>,
}

impl Circuit {
    pub fn new() -> Self {
        Self { gates: vec![Gate::Input], shared: FxHashMap::default() }
    }

    pub fn input(&mut self) -> Wire {
        self.gates.push(Gate::Input);
        Wire((self.gates.len() as u32 - 1) << 1)
    }

    fn gate(&mut self, gate: Gate) -> Wire {
        *self.shared.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire((self.gates.len() as u32 - 1) << 1)
        })
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (a, b) if a == Wire::FALSE || a == !b => Wire::FALSE,
            (a, b) if a == Wire::TRUE || a == b => b,
            (a, b) => self.gate(Gate::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let plain = match (a.min(b).plain(), a.max(b).plain()) {
            (a, b) if a == b => Wire::FALSE,
            (Wire::FALSE, b) => b,
            (a, b) => self.gate(Gate::Xor(a, b)),
        };
        plain.negated_if(a.is_negated() != b.is_negated())
    }

    pub fn choose(&mut self, condition: Wire, then: Wire, other: Wire) -> Wire {
        if condition.is_negated() {
            return self.choose(!condition, other, then);
        }
        match (then, other) {
            _ if condition == Wire::FALSE || then == other => other,
            _ if then == !other => self.xor(condition, other),
            _ if then == Wire::TRUE || then == condition => self.or(condition, other),
            _ if then == Wire::FALSE || then == !condition => self.and(!condition, other),
            _ if other == Wire::TRUE || other == !condition => self.or(!condition, then),
            _ if other == Wire::FALSE || other == condition => self.and(condition, then),
            _ => {
                let flip = then.is_negated();
                self.gate(Gate::Choose(condition, then.negated_if(flip), other.negated_if(flip)))
                    .negated_if(flip)
            }
        }
    }

    pub fn majority(&mut self, a: Wire, b: Wire, c: Wire) -> Wire {
        let mut wires = [a, b, c];
        wires.sort_unstable();
        match wires {
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [Wire::FALSE, b, c] => self.and(b, c),
            [Wire::TRUE, b, c] => self.or(b, c),
            [a, ..] => {
                let [x, y, z] = wires.map(|wire| wire.negated_if(a.is_negated()));
                self.gate(Gate::Majority(x, y, z)).negated_if(a.is_negated())
            }
        }
    }
}
