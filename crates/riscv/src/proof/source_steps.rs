//! Runs the source along a path, as far as it can go without the machine.

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::{PoisonDividend, Scalar, semantics};
use pebble_ir::{BlockId, Callee, Exit, Instruction, Kind, Operand};
use rustc_hash::FxHashMap;

use super::path::{Path, Step, Waiting};
use super::placement::Object;
use super::source::{Value, is_anything, only_input};
use super::{Context, Stop, last_round, no_model};
use crate::meaning::is_pure;

/// Without a branch or a call.
const MAX_JUMPS: usize = 1000;

/// How a value of the source is read: on the path, or in terms of its state.
pub type Reader<'r> = &'r dyn Fn(&Operand) -> Step<Value>;

impl Path {
    pub fn read(&self, c: &Context<'_>, operand: &Operand) -> Step<Value> {
        operand
            .as_instruction()
            .and_then(|index| self.values.get(&index).cloned())
            .map_or_else(|| c.source.operand(operand), Ok)
    }

    /// For a use at which the machine may have anything in the place of `undef`.
    pub fn read_loosely(&self, c: &Context<'_>, operand: &Operand) -> Step<Value> {
        let mut value = self.read(c, operand)?;
        if self.is_anything(c, operand) {
            value.iter_mut().for_each(|own| own.poison = c.d.bool(true));
        }
        Ok(value)
    }

    pub fn is_anything(&self, c: &Context<'_>, operand: &Operand) -> bool {
        let is_such_a_phi = |index: usize| {
            let own = &c.subject.function.instructions[index];
            match only_input(own) {
                Some(input) => self.is_anything(c, input),
                None => {
                    own.is_phi()
                        && c.source.values[index]
                            .iter()
                            .all(|own| self.anything.contains(&own.bits))
                }
            }
        };
        is_anything(operand) || operand.as_instruction().is_some_and(is_such_a_phi)
    }

    /// Assumes what `fact` makes of the source's values, and keeps it for the paths that follow.
    pub fn learn(&mut self, c: &Context<'_>, fact: impl Fn(Reader<'_>) -> Step<Term>) -> Step {
        let lasting = fact(&|own| c.source.operand(own))?;
        self.lessons.extend(c.prover.conjuncts(lasting).into_iter().map(|own| (own, self.time)));
        self.assume(c, fact(&|own| self.read(c, own))?)
    }

    /// That poison there is undefined behavior.
    pub fn learn_proper(&mut self, c: &Context<'_>, operand: &Operand) -> Step {
        self.learn(c, |read| Ok(c.d.not(&c.d.any(read(operand)?.iter().map(|own| own.poison)))))
    }

    /// The value of each variable of the source that has changed.
    pub fn state(&self) -> FxHashMap<Term, Term> {
        self.changed.iter().map(|(variable, (value, _))| (*variable, *value)).collect()
    }

    fn change(&mut self, variable: Term, value: Term) {
        // Even to the same term: what was said of it before may be of another value.
        self.changed.insert(variable, (value, self.time));
    }

    /// Gives a new value to an instruction that is part of the source's state.
    pub fn define(&mut self, c: &Context<'_>, index: usize, value: Value) -> Step {
        let instruction = &c.subject.function.instructions[index];
        self.time += 1;
        for (own, new) in c.source.values[index].iter().zip(&value) {
            self.change(own.bits, new.bits);
            if instruction.is_phi() && c.prover.is_variable(own.poison) {
                self.change(own.poison, new.poison);
            }
        }
        self.values.insert(index, c.source.constrained(value, &instruction.constraints));
        if instruction.constraints.demands_one_value() {
            self.learn_proper(c, &Operand::Instruction(index))
        } else {
            Ok(())
        }
    }

    /// Takes an edge, and goes on from there.
    pub fn enter(&mut self, c: &Context<'_>, mut next: BlockId) -> Step {
        let function = c.subject.function;
        for _ in 0..MAX_JUMPS {
            let inputs =
                function.phis(next).map(|index| (index, function.incoming(index, self.block)));
            let values: Vec<_> = inputs
                .map(|(index, own)| {
                    self.read(c, own).map(|value| (index, value, self.is_anything(c, own)))
                })
                .try_collect()?;
            let start = function.blocks[next].instructions.start + values.len();
            for (index, mut value, is_anything) in values {
                if only_input(&function.instructions[index]).is_some() {
                    self.values.insert(index, value);
                    continue;
                }
                for (own, new) in c.source.values[index].iter().zip(&mut value) {
                    self.anything.remove(&own.bits);
                    if is_anything {
                        self.anything.insert(own.bits);
                        new.bits = self.fresh(c, c.d.width(&own.bits));
                    }
                }
                self.define(c, index, value)?;
            }
            self.block = next;
            match self.run_block(c, start)? {
                Some(after) => next = after,
                None => return Ok(()),
            }
        }
        Err(no_model("a loop without a branch"))
    }

    /// From the instruction at `index` on.
    pub fn resume(&mut self, c: &Context<'_>, index: usize) -> Step {
        self.run_block(c, index)?.map_or(Ok(()), |next| self.enter(c, next))
    }

    /// Gives the block to which it jumps, unless it has to wait.
    fn run_block(&mut self, c: &Context<'_>, start: usize) -> Step<Option<BlockId>> {
        let (function, block) = (c.subject.function, &c.subject.function.blocks[self.block]);
        for index in start..block.instructions.end {
            if let Some(waiting) = self.run_instruction(c, index, &function.instructions[index])? {
                self.waiting = waiting;
                return Ok(None);
            }
        }
        self.waiting = match &block.exit {
            Exit::Jump(next) => return Ok(Some(*next)),
            Exit::Unreachable => return Err(Stop::Done),
            Exit::Invoke(_) | Exit::Unwind(_) => {
                return Err(no_model("exceptions in machine code"));
            }
            Exit::Return(value) => {
                if let Some(value) = value.as_ref().filter(|_| function.result_constraints.noundef)
                {
                    self.learn_proper(c, value)?;
                }
                Waiting::Return
            }
            Exit::Switch { value, .. } => {
                self.learn_proper(c, value)?;
                for fact in last_round::facts(c, self.block) {
                    self.lessons.push((fact, self.time));
                    self.assume(c, c.prover.substitute(fact, &mut self.state()))?;
                }
                let is_dead_end = |next: &BlockId| {
                    function.blocks[*next].instructions.is_empty()
                        && function.blocks[*next].exit == Exit::Unreachable
                };
                for next in block.exit.successors().into_iter().unique().filter(is_dead_end) {
                    self.learn(c, |read| Ok(c.d.not(&leads_to(c, &block.exit, next, read)?)))?;
                }
                Waiting::Branch
            }
        };
        Ok(None)
    }

    fn run_instruction(
        &mut self,
        c: &Context<'_>,
        index: usize,
        instruction: &Instruction,
    ) -> Step<Option<Waiting>> {
        let (d, operands) = (c.d, &instruction.operands);
        match &instruction.kind {
            _ if is_pure(instruction) => {
                if let Some((op, _)) = instruction.op().filter(|(op, _)| op.is_division()) {
                    self.learn(c, |read| {
                        let (dividends, divisors) = (read(&operands[0])?, read(&operands[1])?);
                        let traps = |(a, b)| {
                            semantics::undefined_behavior(d, op, &[a, b], PoisonDividend::default())
                        };
                        Ok(d.not(&d.any(dividends.iter().zip(&divisors).filter_map(traps))))
                    })?;
                }
                if instruction.is_freeze() {
                    // From now on the choice stands.
                    for lane in c.source.operand(&operands[0])? {
                        c.prover
                            .support(lane.bits)
                            .iter()
                            .for_each(|own| _ = self.anything.remove(own));
                    }
                }
                let values: Vec<_> = operands.iter().map(|own| self.read(c, own)).try_collect()?;
                self.values.insert(index, c.source.compute(instruction, &values));
            }
            Kind::Assume if operands.is_empty() => {}
            Kind::Assume => self.learn(c, |read| {
                let Scalar { bits, poison } = read(&operands[0])?[0];
                Ok(d.and_not(&bits, &poison))
            })?,
            Kind::Allocate(own) if !own.is_on_heap => {
                c.placement
                    .address(c.prover, &Object::Alloca(index))
                    .ok_or_else(|| no_model("an `alloca` of a variable size or place"))?;
            }
            Kind::LifetimeStart | Kind::LifetimeEnd => self.mark_lifetime(c, instruction),
            kind if kind.access().is_some_and(|own| own.is_unordered) => {
                return Err(no_model("an atomic access in machine code"));
            }
            Kind::Copy { .. } | Kind::Fill(_)
                if instruction.kind.access().is_some_and(|own| own.is_volatile) =>
            {
                return Err(no_model("a volatile copy or fill in machine code"));
            }
            Kind::Load(_) => self.source_load(c, index)?,
            Kind::Store(access) => {
                self.source_store(c, instruction)?;
                return Ok(access.is_volatile.then_some(Waiting::Store(index)));
            }
            Kind::Copy { .. } | Kind::Fill(_) | Kind::CompareBytes { .. } => {
                return Ok(Some(Waiting::Transfer(index)));
            }
            Kind::Call(call)
                if call.callee == Callee::Hint || instruction.scopes.declared.is_some() => {}
            Kind::Call(call) if call.callee == Callee::Opaque => {
                return Err(no_model(format_args!("{} in machine code", call.name)));
            }
            _ => {
                let proper = instruction
                    .operand_constraints
                    .iter()
                    .zip(operands)
                    .filter(|(own, _)| own.demands_one_value());
                proper.into_iter().try_for_each(|(_, operand)| self.learn_proper(c, operand))?;
                return Ok(Some(Waiting::Call(index)));
            }
        }
        Ok(None)
    }
}

/// When a `switch` or a branch goes to `next`.
pub fn leads_to(c: &Context<'_>, exit: &Exit, next: BlockId, read: Reader<'_>) -> Step<Term> {
    let (d, Exit::Switch { value, cases, default }) = (c.d, exit) else {
        unreachable!("the source waits at one")
    };
    let value = read(value)?[0].bits;
    let listed = cases.iter().filter(|(_, target)| (*target == next) != (*default == next));
    let is_listed = d.any(listed.map(|(case, _)| d.eq(&value, &d.constant(case.clone()))));
    Ok(if *default == next { d.not(&is_listed) } else { is_listed })
}
