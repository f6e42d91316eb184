//! One instruction.

use pebble_bits::Domain;
use pebble_ir::{Instruction, Kind, Op, Type, X86};
use smallvec::SmallVec;

use super::{Cause, Guide, Halt, Machine};
use crate::float::CHOICES;
use crate::world::Recipe;
use crate::{Lane, Lanes, Value};

/// The number of an event has room for this many in a row.
const MAX_STEPS: u64 = (1 << 20) - 1;

pub(super) type Operands<W> = SmallVec<[Value<W>; 3]>;

impl<D: Domain> Machine<'_, '_, D> {
    /// Subject to their attributes.
    #[inline]
    pub(super) fn operands(
        &mut self,
        index: usize,
        guide: &mut impl Guide<D>,
    ) -> Result<Operands<D::Word>, Halt> {
        let function = self.frame.function;
        let instruction = &function.instructions[index];
        self.frame.index = index;
        let mut operands: Operands<_> =
            instruction.operands.iter().map(|operand| self.read(operand)).collect();
        guide.before(self, &mut operands)?;
        for ((value, constraints), operand) in
            operands.iter_mut().zip(&instruction.operand_constraints).zip(&instruction.operands)
        {
            *value = self.constrain(std::mem::take(value), constraints, function.type_of(operand));
        }
        Ok(operands)
    }

    /// Executes an instruction that is not a phi.
    #[inline]
    pub(super) fn step(&mut self, index: usize, guide: &mut impl Guide<D>) -> Result<(), Halt> {
        self.steps += 1;
        if self.steps > MAX_STEPS && self.world.flat.is_none() {
            return Err(Halt::TooLarge(format!("{MAX_STEPS} executed instructions")));
        }
        let (function, mut operands) = (self.frame.function, self.operands(index, guide)?);
        let instruction = &function.instructions[index];
        let value = match &instruction.kind {
            Kind::Op(Op::Freeze, _) => guide.frozen(self, &operands[0])?.into(),
            Kind::Same => operands.swap_remove(0),
            Kind::Landing => self.exception(&instruction.ty),
            Kind::Assume => {
                if !operands.is_empty() {
                    let fails = self.world.derive(Recipe::Fails, &operands[..1]);
                    self.undefined_if_any(fails);
                }
                Value::default()
            }
            Kind::IntToPointer => {
                self.doubt_if(&self.d.bool(true), || {
                    Cause::DependsOn("the object that an `inttoptr` points into".to_owned())
                });
                self.world.derive(
                    Recipe::Point(instruction.ty.clone(), self.state.memory.reach.clone()),
                    &operands,
                )
            }
            Kind::Allocate(allocation) => self.allocate(instruction, allocation, &operands),
            Kind::Free | Kind::LifetimeStart | Kind::LifetimeEnd => {
                self.end_or_start(instruction, &operands[0])
            }
            Kind::Load(_) | Kind::Store(_) | Kind::Copy { .. } | Kind::Fill(_) => {
                self.access(instruction, &operands)
            }
            Kind::CompareBytes { bytes, orders, .. } => {
                let choice =
                    guide.frozen(self, &Lane::blank(self.d, &instruction.ty, true).into())?;
                self.compare_bytes(instruction, &operands, *bytes, *orders, choice.into())
            }
            Kind::Float(float) if float.chooses() => {
                let open = Lane::blank(self.d, &Type::Int(1), true);
                let open = Lanes::from_elem(
                    open,
                    (CHOICES * instruction.ty.lanes().unwrap_or(1)) as usize,
                );
                operands.push(guide.frozen(self, &open.into())?.into());
                self.compute(instruction, &operands)
            }
            Kind::Call(call) => self.call(instruction, call, operands.into_vec()),
            _ => self.compute(instruction, &operands),
        };
        let running = self.state.running;
        if let Kind::Call(_) = instruction.kind {
            // An `invoke` that unwinds has no result for its attributes to speak of.
            self.state.running = self.world.guarded(running, self.d.not(&self.frame.unwinds));
        }
        self.define(index, value);
        self.state.running = running;
        guide.after(self);
        Ok(())
    }

    /// Gives an instruction its result, subject to its attributes.
    #[inline]
    pub(super) fn define(&mut self, index: usize, value: Value<D::Word>) {
        let instruction = &self.frame.function.instructions[index];
        let mut value = self.constrain(value, &instruction.constraints, &instruction.ty);
        if self.keeps_values && !self.frame.values[index].is_empty() {
            value = self.world.choose(
                &self.world.holds(self.state.guard),
                value,
                std::mem::take(&mut self.frame.values[index]),
            );
        }
        self.frame.values[index] = value;
    }

    #[inline]
    fn compute(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
    ) -> Value<D::Word> {
        let (kind, ty, first) = (
            &instruction.kind,
            &instruction.ty,
            self.frame.function.type_of(&instruction.operands[0]),
        );
        match kind {
            Kind::Op(op, _) if op.is_division() => {
                let traps = self.world.derive(Recipe::Traps(*op), operands);
                self.undefined_if_any(traps);
            }
            Kind::Op(op, _) if first.space().is_some() && self.world.flat.is_none() => {
                operands[0].iter().zip(operands[1].iter()).for_each(|(a, b)| {
                    self.compare_addresses([a, b], matches!(op, Op::Eq | Op::Ne), first)
                });
            }
            Kind::PointerToInt { exposes } if self.world.flat.is_none() => {
                operands[0].iter().for_each(|lane| self.take_address(lane, *exposes, first))
            }
            // Other draws may pick a pointer that the lanes do not show.
            Kind::Op(Op::Select, _) | Kind::ExtractElement | Kind::InsertElement => {
                let picker =
                    &operands[if instruction.op().is_some() { 0 } else { operands.len() - 1 }];
                if picker.origin.is_some()
                    && picker.iter().any(|lane| self.d.known(&lane.bits).is_some())
                {
                    operands.iter().for_each(|operand| self.leak(operand));
                }
            }
            _ => {}
        }
        if let Some(lanes) = self.lane_by_lane(instruction, operands) {
            return self.world.join(&lanes);
        }
        match operands.iter().any(|operand| operand.origin.is_some()) {
            true => self
                .world
                .derive(Recipe::Compute(kind.clone(), [ty.clone(), first.clone()]), operands),
            false => self
                .world
                .compute(
                    kind,
                    ty,
                    first,
                    &operands.iter().map(|operand| &operand[..]).collect::<SmallVec<[_; 3]>>(),
                )
                .into(),
        }
    }

    /// Each lane of the result that reads a scalar or a lane is a use of it, and draws by itself.
    fn lane_by_lane(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
    ) -> Option<Vec<Value<D::Word>>> {
        let (lanes, function) = (instruction.ty.lanes()? as usize, self.frame.function);
        operands.iter().find(|operand| operand.origin.is_some())?;
        let mut lane = |operand: usize, lane: usize| {
            let ty = function.type_of(&instruction.operands[operand]);
            self.world.derive(
                Recipe::Compute(Kind::Extract(lane), [ty.lane().clone(), ty.clone()]),
                &operands[operand..=operand],
            )
        };
        match &instruction.kind {
            Kind::Shuffle(mask)
                if !itertools::Itertools::all_unique(&mut mask.iter().flatten()) =>
            {
                let (count, poison) =
                    (operands[0].len(), Lane::blank(self.d, instruction.ty.lane(), true));
                Some(
                    mask.iter()
                        .map(|picked| {
                            picked.map_or(poison.clone().into(), |picked| {
                                lane(picked as usize / count, picked as usize % count)
                            })
                        })
                        .collect(),
                )
            }
            Kind::X86(X86::Permute | X86::ShuffleBytes) => {
                let types =
                    [&instruction.ty, function.type_of(&instruction.operands[0])].map(Clone::clone);
                let whole =
                    self.world.derive(Recipe::Compute(instruction.kind.clone(), types), operands);
                let types = [instruction.ty.lane(), &instruction.ty].map(Clone::clone);
                Some(
                    (0..lanes)
                        .map(|at| {
                            self.world.derive(
                                Recipe::Compute(Kind::Extract(at), types.clone()),
                                std::slice::from_ref(&whole),
                            )
                        })
                        .collect(),
                )
            }
            Kind::Address(..)
                if operands
                    .iter()
                    .any(|operand| operand.len() < lanes && operand.origin.is_some()) =>
            {
                let each: Vec<Vec<_>> = (0..lanes)
                    .map(|at| {
                        (0..operands.len())
                            .map(|operand| lane(operand, at.min(operands[operand].len() - 1)))
                            .collect()
                    })
                    .collect();
                let recipe = Recipe::Compute(
                    instruction.kind.clone(),
                    [0, 0].map(|_| instruction.ty.lane().clone()),
                );
                Some(
                    each.iter()
                        .map(|operands| self.world.derive(recipe.clone(), operands))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    pub fn leak(&mut self, lanes: &[Lane<D::Word>]) {
        let objects = self.world.private_among(&self.state.memory, lanes);
        self.world.leak(&mut self.state.memory, objects);
    }
}
