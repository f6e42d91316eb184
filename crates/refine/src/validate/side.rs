//! One of the two functions, executed on terms, and the unknowns that both share.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use pebble_bits::{Domain, Term};
use pebble_interp::Scalar;
use pebble_interp::machine::{Frame, Site, Value, World, unknown};
use pebble_ir::{Function, Kind, Lane, Operand};
use pebble_solver::Simplifier;
use rustc_hash::FxHashMap;

/// Where a function makes a choice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occasion {
    Freeze,
    /// In an operand of this kind of instruction, or of an exit.
    Undef(Option<Discriminant<Kind>>),
}

#[derive(Default)]
pub struct Shared {
    constants: FxHashMap<Arc<str>, Value<Term>>,
    /// The target may choose anything each time. The source may too, so within a region its n-th choice of
    /// a kind copies the target's n-th.
    choices: FxHashMap<(usize, Occasion, u32, usize), Scalar<Term>>,
}

pub struct Side<'a> {
    pub frame: Frame<'a, Simplifier>,
    region: usize,
    choices_made: FxHashMap<(Occasion, u32), usize>,
}

impl<'a> Side<'a> {
    pub fn new(terms: &'a Simplifier, function: &'a Function, arguments: &[Value<Term>]) -> Self {
        Self {
            frame: Frame::new(terms, function, arguments),
            region: 0,
            choices_made: FxHashMap::default(),
        }
    }

    /// Undefined behavior in earlier regions has been dealt with there.
    pub fn enter(&mut self, region: usize) {
        if region != 0 {
            self.frame.undefined = self.frame.domain.bool(false);
        }
        self.region = region;
        self.choices_made.clear();
    }

    fn choice(&mut self, shared: &mut Shared, occasion: Occasion, width: u32) -> Scalar<Term> {
        let (graph, made) =
            (&self.frame.domain.graph, self.choices_made.entry((occasion, width)).or_default());
        *made += 1;
        *shared
            .choices
            .entry((self.region, occasion, width, *made))
            .or_insert_with(|| Scalar { bits: graph.variable(width), poison: graph.variable(1) })
    }

    /// `None` for an instruction that has not been executed, which happens only if the regions do not correspond.
    ///
    /// An `undef` may also be poison here. That proves no more, and keeps the target from branching on it anew.
    pub fn read(
        &mut self,
        shared: &mut Shared,
        operand: &Operand,
        user: Option<&Kind>,
    ) -> Option<Value<Term>> {
        let terms = self.frame.domain;
        let Operand::Constant(constant) = operand else {
            return Some(self.frame.read(operand)).filter(|value| !value.is_empty());
        };
        let mut scalar = |(lane, width): (&Lane, u32)| match lane {
            Lane::Bits(bits) => Scalar::defined(terms, terms.constant(bits.clone())),
            Lane::Poison => Scalar::poison(terms, width),
            _ => self.choice(shared, Occasion::Undef(user.map(discriminant)), width),
        };
        Some(match &constant.lanes[..] {
            [Lane::Opaque(text), ..] => {
                let may_be_poison = ["(", "poison", "undef"].iter().any(|sign| text.contains(sign));
                shared
                    .constants
                    .entry(text.clone())
                    .or_insert_with(|| unknown(&terms.graph, &constant.ty, may_be_poison))
                    .clone()
            }
            lanes => lanes.iter().zip(constant.ty.scalar_widths()).map(&mut scalar).collect(),
        })
    }

    /// The operands of an instruction that is not a phi, subject to its attributes.
    pub fn operands(
        &mut self,
        shared: &mut Shared,
        index: usize,
        reached: Term,
    ) -> Option<Vec<Value<Term>>> {
        let instruction = &self.frame.function.instructions[index];
        let mut operands: Vec<_> = instruction
            .operands
            .iter()
            .map(|operand| self.read(shared, operand, Some(&instruction.kind)))
            .collect::<Option<_>>()?;
        self.frame.constrain_operands(index, &reached, &mut operands);
        Some(operands)
    }

    /// The result of an instruction that depends on its operands alone.
    pub fn compute(
        &mut self,
        shared: &mut Shared,
        index: usize,
        operands: &[Value<Term>],
        reached: Term,
    ) -> Value<Term> {
        let instruction = &self.frame.function.instructions[index];
        let widths = instruction.ty.scalar_widths().into_iter().filter(|_| instruction.is_freeze());
        let mut choices = Choices(
            widths.map(|width| self.choice(shared, Occasion::Freeze, width).bits).collect(),
        );
        self.frame.compute(index, operands, &reached, &mut choices)
    }
}

struct Choices(Vec<Term>);

impl World<Simplifier> for Choices {
    fn choice(&mut self, (_, lane): Site, _: u32) -> Term {
        self.0[lane]
    }
}
