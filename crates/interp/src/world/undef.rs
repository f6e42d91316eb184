//! How a value that may be `undef` was made, so that a use can make it again from other draws.

use std::rc::Rc;

use pebble_bits::{Domain, deeply};
use pebble_ir::{Constraints, Guess, Kind, Op, Type};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Reach, Subject, Unknown, World};
use crate::memory::Shape;
use crate::{Lane, Lanes, Provenance, Scalar, Value, compute, semantics};

/// It is greater than those of the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OriginId(pub u32);

/// A function from lanes to lanes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Recipe<W> {
    /// With the type of the result, and that of the first operand.
    Compute(Kind, [Type; 2]),
    /// Whether the division is undefined behavior.
    Traps(Op),
    /// Whether a bit is false or poison.
    Fails,
    Constrain(Box<Constraints>),
    /// One of two operands. The other is not used.
    Choose(W),
    Join,
    /// Gives pointers this tag, and this object if there is one.
    Base {
        object: Option<W>,
        tag: W,
    },
    /// `memcmp`, or without `orders`, `bcmp`.
    Compare {
        orders: bool,
    },

    /// `inttoptr`.
    Point(Type, Reach),
    /// Written cells over older ones, which start `distance` bytes after them.
    Overlay {
        distance: W,
        is_same_object: W,
    },
    /// A choice for each lane.
    Blend(Vec<W>),
    Recast {
        from: Shape,
        offset: u64,
        to: Shape,
    },
    /// The operand where it meets the guess, and otherwise something that does.
    Meet(Guess),
    Misses(Guess),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Making<W> {
    /// Some set of values, which may well have one member.
    Input(Unknown<W>),
    /// All values. The lanes of such a value are zero.
    Undef(Shape),
    Derived(Recipe<W>, SmallVec<[Value<W>; 2]>),
}

pub struct Origin<W> {
    pub making: Making<W>,
    /// A bit for each input beneath it. Inputs that may be the same have the same bit.
    pub inputs: u128,
    /// Whether no input is used twice and nothing is `undef` outright. Then its lanes can be any member.
    pub is_linear: bool,
}

impl<W> Origin<W> {
    pub const MAY_BE_ANOTHER: u128 = 1;
    pub const UNDEF: u128 = 2;
}

pub struct Origins<W> {
    all: Vec<Rc<Origin<W>>>,
    known: FxHashMap<Making<W>, Value<W>>,
    input_count: u32,
    may_vary: FxHashMap<OriginId, W>,
}

impl<W> Default for Origins<W> {
    fn default() -> Self {
        let (all, known, input_count, may_vary) = Default::default();
        Self { all, known, input_count, may_vary }
    }
}

impl<D: Domain> World<'_, D> {
    pub fn origin(&self, id: OriginId) -> Rc<Origin<D::Word>> {
        self.origins.all[id.0 as usize].clone()
    }

    /// All origins so far are below this one.
    pub fn next_origin(&self) -> OriginId {
        OriginId(self.origins.all.len() as u32)
    }

    fn made(
        &mut self,
        making: Making<D::Word>,
        lanes: impl FnOnce(&mut Self) -> Lanes<D::Word>,
    ) -> Value<D::Word> {
        if let Some(known) = self.origins.known.get(&making) {
            return known.clone();
        }
        let (mut inputs, mut is_linear) = (0, true);
        match &making {
            Making::Undef(_) => (inputs, is_linear) = (Origin::<()>::UNDEF, false),
            Making::Input(unknown) if self.may_be_another(unknown) => {
                inputs = Origin::<()>::MAY_BE_ANOTHER
            }
            Making::Input(_) => {
                self.origins.input_count += 1;
                inputs = 4 << (self.origins.input_count % 126);
            }
            Making::Derived(recipe, operands) => {
                for operand in operands
                    .iter()
                    .filter_map(|operand| operand.origin)
                    .map(|id| &self.origins.all[id.0 as usize])
                {
                    is_linear &= operand.is_linear
                        && (inputs & operand.inputs == 0 || matches!(recipe, Recipe::Choose(_)));
                    inputs |= operand.inputs;
                }
            }
        }
        let value = Value { lanes: lanes(self), origin: Some(self.next_origin()) };
        self.origins.all.push(Rc::new(Origin { making: making.clone(), inputs, is_linear }));
        self.origins.known.insert(making, value.clone());
        value
    }

    /// Whether an input that is named otherwise may turn out to be this one.
    pub fn may_be_another(&self, unknown: &Unknown<D::Word>) -> bool {
        self.settings.is_exact && matches!(unknown.subject, Subject::Cell | Subject::Computed)
    }

    pub fn input(&mut self, unknown: Unknown<D::Word>) -> Value<D::Word> {
        match self.settings.has_undef_inputs {
            true => self.made(Making::Input(unknown.clone()), |world| world.member(&unknown, None)),
            false => self.member(&unknown, None).into(),
        }
    }

    pub fn undef(&mut self, shape: &Shape) -> Value<D::Word> {
        let zero = self.blank(shape, false);
        match &mut self.flat {
            Some(flat) => {
                flat.has_met_undef = true;
                zero.into()
            }
            None if zero.is_empty() => zero.into(),
            None => self.made(Making::Undef(shape.clone()), |_| zero),
        }
    }

    pub fn derive(
        &mut self,
        recipe: Recipe<D::Word>,
        operands: &[Value<D::Word>],
    ) -> Value<D::Word> {
        let cook = |world: &mut Self| {
            world.cook(
                &recipe,
                &operands.iter().map(|operand| &operand[..]).collect::<SmallVec<[_; 3]>>(),
            )
        };
        match operands.iter().any(|operand| operand.origin.is_some()) {
            true => self.made(Making::Derived(recipe.clone(), operands.into()), cook),
            false => cook(self).into(),
        }
    }

    pub fn cook(
        &mut self,
        recipe: &Recipe<D::Word>,
        operands: &[&[Lane<D::Word>]],
    ) -> Lanes<D::Word> {
        let d = self.d;
        let truth = |bit: D::Word| smallvec![Scalar::defined(d, bit).into()];
        match recipe {
            Recipe::Compute(kind, [ty, first]) => self.compute(kind, ty, first, operands),
            Recipe::Traps(op) => {
                let traps = |(a, b): (&Lane<D::Word>, &Lane<D::Word>)| {
                    semantics::undefined_behavior(d, *op, &[a, b], self.settings.poison_dividend)
                };
                truth(d.any(operands[0].iter().zip(operands[1]).filter_map(traps)))
            }
            Recipe::Fails => truth(d.implies(&operands[0][0].bits, &operands[0][0].poison)),
            Recipe::Constrain(constraints) => {
                operands[0].iter().map(|lane| compute::constrained(d, lane, constraints)).collect()
            }
            Recipe::Choose(condition) => operands[0]
                .iter()
                .zip(operands[1])
                .map(|(then, other)| Lane::choose(d, condition, then, other))
                .collect(),
            Recipe::Join => operands.iter().flat_map(|operand| operand.iter().cloned()).collect(),
            Recipe::Base { object, tag } => {
                let based = |own: &Provenance<D::Word>| Provenance {
                    object: object.as_ref().unwrap_or(&own.object).clone(),
                    tag: tag.clone(),
                };
                operands[0]
                    .iter()
                    .map(|lane| Lane {
                        scalar: lane.scalar.clone(),
                        provenance: lane.provenance.as_ref().map(based),
                    })
                    .collect()
            }
            Recipe::Compare { orders } => smallvec![
                compute::compared(d, operands[0], operands[1], &operands[2][0].bits, *orders)
                    .into()
            ],

            Recipe::Point(ty, reach) => {
                operands[0].iter().map(|lane| self.pointer_from(lane, ty, reach)).collect()
            }
            Recipe::Overlay { distance, is_same_object } => {
                self.overlay(operands[0], operands[1], distance, is_same_object)
            }
            Recipe::Blend(hits) => itertools::izip!(hits, operands[0], operands[1])
                .map(|(hit, then, other)| Lane::choose(d, hit, then, other))
                .collect(),
            Recipe::Recast { from, offset, to } => {
                let cells = self.encode(operands[0], from);
                let cells = &cells[(offset / self.settings.grain) as usize..]
                    [..(to.bytes() / self.settings.grain) as usize];
                self.doubt_punning(cells, from, to);
                self.decode(cells, to)
            }
            Recipe::Meet(guess) => {
                operands[0].iter().map(|lane| compute::meeting(d, lane, guess)).collect()
            }
            Recipe::Misses(guess) => {
                truth(d.any(operands[0].iter().map(|lane| compute::misses(d, lane, guess))))
            }
        }
    }

    pub fn join(&mut self, parts: &[Value<D::Word>]) -> Value<D::Word> {
        match parts {
            [only] => only.clone(),
            _ => self.derive(Recipe::Join, parts),
        }
    }

    pub fn choose(
        &mut self,
        condition: &D::Word,
        then: Value<D::Word>,
        other: Value<D::Word>,
    ) -> Value<D::Word> {
        match self.d.known(condition) {
            Some(known) if known.is_zero() => other,
            None if then != other => self.derive(Recipe::Choose(condition.clone()), &[then, other]),
            _ => then,
        }
    }

    /// `x` for `xor x, C`, which is well defined exactly if that is.
    pub fn without_inversion(&self, value: &Value<D::Word>) -> Value<D::Word> {
        match value.origin.map(|id| &self.origins.all[id.0 as usize].making) {
            Some(Making::Derived(Recipe::Compute(Kind::Op(Op::Xor, _), _), operands))
                if operands[1].origin.is_none()
                    && operands[1].iter().all(|lane| self.d.is(&lane.poison, false)) =>
            {
                operands[0].clone()
            }
            _ => value.clone(),
        }
    }

    /// Where this is false, the value has one member.
    pub fn may_vary(&mut self, value: &Value<D::Word>) -> D::Word {
        let (d, Some(id)) = (self.d, value.origin) else { return self.d.bool(false) };
        if let Some(known) = self.origins.may_vary.get(&id) {
            return known.clone();
        }
        let found = deeply(|| match &self.origin(id).making {
            Making::Undef(_) => d.bool(true),
            Making::Input(unknown) => self.is_undef(unknown),
            Making::Derived(Recipe::Choose(condition), arms) => {
                d.choose(condition, &self.may_vary(&arms[0]), &self.may_vary(&arms[1]))
            }
            Making::Derived(_, operands) => {
                d.any(operands.iter().map(|operand| self.may_vary(operand)))
            }
        });
        self.origins.may_vary.entry(id).or_insert(found).clone()
    }
}
