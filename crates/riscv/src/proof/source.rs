//! Each value of the source as a term over the latest phis, loads and results of calls.
//!
//! In SSA form that is its value wherever it can be used, so only those three are the source's state.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::{Scalar, constrained};
use pebble_ir::{Constant, Constraints, Content, Function, Instruction, Operand, Type};
use rustc_hash::FxHashSet;

use super::aliasing::Aliasing;
use super::placement::{Object, Placement};
use super::prover::{Name, Prover};
use super::{Stop, no_model};
use crate::meaning::{Meaning, Scalars, is_pure};
use crate::{Subject, Words};

pub type Value = Scalars<Term>;

pub struct Source<'a> {
    subject: &'a Subject<'a>,
    prover: &'a Prover<'a>,
    placement: &'a Placement<'a>,
    pub meaning: RefCell<Meaning<'a, Words>>,
    pub aliasing: Aliasing,
    pub has_volatile: bool,
    /// The instructions that divide by a constant.
    pub divisions: Vec<usize>,
    /// The globals that the file is known to have.
    checked: RefCell<FxHashSet<Arc<str>>>,
    parameters: Vec<Value>,
    /// By instruction.
    pub values: Vec<Value>,
}

/// What a phi stands for if it has one input, and that is a value.
pub fn only_input(instruction: &Instruction) -> Option<&Operand> {
    instruction
        .operands
        .iter()
        .exactly_one()
        .ok()
        .filter(|own| instruction.is_phi() && !is_anything(own))
}

/// Any value may take its place.
pub fn is_anything(operand: &Operand) -> bool {
    matches!(operand.content(), Some(Content::Undef | Content::Poison))
}

impl<'a> Source<'a> {
    pub fn new(
        subject: &'a Subject<'a>,
        prover: &'a Prover<'a>,
        placement: &'a Placement<'a>,
    ) -> Result<Self, Stop> {
        let (function, d) = (subject.function, prover.d);
        if let Some(what) = pebble_interp::machine::refusal(function) {
            return Err(no_model(what));
        }
        let (meaning, aliasing) =
            (Meaning::new(d, function).into(), Aliasing::new(subject, placement)?);
        let mut source = Self {
            subject,
            prover,
            placement,
            meaning,
            aliasing,
            has_volatile: function
                .instructions
                .iter()
                .filter_map(|own| own.kind.access())
                .any(|own| own.is_volatile),
            divisions: function
                .instructions
                .iter()
                .positions(|own| {
                    own.op().is_some_and(|(op, _)| op.is_division())
                        && own.operands[1].as_integer().is_some()
                })
                .collect(),
            checked: RefCell::default(),
            parameters: Vec::new(),
            values: Vec::new(),
        };
        for (index, own) in function.parameters.iter().enumerate() {
            let value = source.variables(&own.ty, |lane| Name::Parameter(index, lane));
            source.parameters.push(source.constrained(value, &own.constraints));
        }
        for (index, own) in function.instructions.iter().enumerate() {
            let value = match only_input(own) {
                Some(input) => source.operand(input)?,
                None if is_pure(own) => source.compute(
                    own,
                    &own.operands
                        .iter()
                        .map(|own| source.operand(own))
                        .try_collect::<_, Vec<_>, _>()?,
                ),
                None => match placement.address(prover, &Object::Alloca(index)) {
                    Some(address) => [Scalar::defined(d, address)].into(),
                    None => {
                        let mut value = source.variables(&own.ty, |lane| Name::Latest(index, lane));
                        for (lane, scalar) in value.iter_mut().enumerate().filter(|_| own.is_phi())
                        {
                            scalar.poison = prover.variable(Name::Poison(index, lane), 1);
                        }
                        source.constrained(value, &own.constraints)
                    }
                },
            };
            source.values.push(value);
        }
        Ok(source)
    }

    fn function(&self) -> &'a Function {
        self.subject.function
    }

    pub fn variables(&self, ty: &Type, mut name: impl FnMut(usize) -> Name) -> Value {
        let variable = |(lane, ty): (usize, &Type)| {
            Scalar::defined(self.prover.d, self.prover.variable(name(lane), ty.lane_bits()))
        };
        ty.scalars().into_iter().enumerate().map(variable).collect()
    }

    /// Poison where it breaks its attributes.
    pub fn constrained(&self, value: Value, constraints: &Constraints) -> Value {
        if !constraints.may_poison() {
            return value;
        }
        value
            .into_iter()
            .map(|own| constrained(self.prover.d, &own.into(), constraints).scalar)
            .collect()
    }

    pub fn compute(&self, instruction: &Instruction, operands: &[Value]) -> Value {
        let first = self.function().type_of(&instruction.operands[0]);
        self.constrained(
            self.meaning.borrow_mut().of(instruction, first, operands),
            &instruction.constraints,
        )
    }

    pub fn operand(&self, operand: &Operand) -> Result<Value, Stop> {
        match operand {
            Operand::Parameter(index) => Ok(self.parameters[*index].clone()),
            Operand::Instruction(index) => Ok(self.values[*index].clone()),
            Operand::Constant(constant) => self.constant(constant),
        }
    }

    fn constant(&self, constant: &Constant) -> Result<Value, Stop> {
        let (d, types) = (self.prover.d, constant.ty.scalars());
        Ok(match &constant.content {
            Content::Bits(bits) => {
                types.iter().map(|_| Scalar::defined(d, d.constant(bits.clone()))).collect()
            }
            Content::Zero | Content::Undef => {
                types.iter().map(|ty| Scalar::defined(d, d.number(ty.lane_bits(), 0))).collect()
            }
            Content::Poison => types.iter().map(|ty| Scalar::poison(d, ty.lane_bits())).collect(),
            Content::Parts(parts) => {
                parts.iter().map(|own| self.constant(own)).flatten_ok().try_collect()?
            }
            Content::Global(name) => [Scalar::defined(d, self.global(name)?)].into(),
            Content::Expression(inner) if is_pure(inner) => self.compute(
                inner,
                &inner
                    .operands
                    .iter()
                    .map(|own| self.operand(own))
                    .try_collect::<_, Vec<_>, _>()?,
            ),
            _ => return Err(no_model(format_args!("the constant `{constant}`"))),
        })
    }

    pub fn global(&self, name: &Arc<str>) -> Result<Term, Stop> {
        let (d, Subject { globals, image, .. }) = (self.prover.d, self.subject);
        let found = self.placement.address(self.prover, &Object::Global(name.clone()));
        let named = || Some(d.number(64, globals.get(name)?.address? as i64));
        // The code cannot name one that the file does not have.
        let unknown = || {
            self.prover.variable(
                Name::Unplaced(
                    usize::MAX
                        - self.function().module.0.globals.get(name).map_or(0, |own| own.position),
                ),
                64,
            )
        };
        let address = found.or_else(named).unwrap_or_else(unknown);
        let place = d
            .known(&address)
            .map(|own| own.low_word())
            .filter(|own| self.placement.far(*own as i64).is_none());
        let wrong = place
            .filter(|_| !self.checked.borrow().contains(name))
            .and_then(|own| globals.first_wrong(name, own, image));
        if let Some(wrong) = wrong {
            return Err(format!("the file does not have {wrong} as the module defines it").into());
        }
        self.checked.borrow_mut().insert(name.clone());
        Ok(address)
    }
}
