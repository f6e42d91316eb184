//! One way of the source and the machine from a cut on. All its terms are over the state at that cut.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::Scalar;
use pebble_ir::BlockId;
use pebble_refine::specimen::Suspicion;
use rustc_hash::FxHashMap;

use super::access::Access;
use super::frame::Frame;
use super::prover::{Effort, Name};
use super::source::Value;
use super::{Context, Failure, Stop, no_model};
use crate::abi::is_fixed;
use crate::isa::{Computation, Effect, Register};

/// Of the machine, on all ways from one cut.
const MAX_STEPS: usize = 40_000;
const MAX_FRAME_BYTES: i64 = 1 << 32;

/// Where the source waits for the machine.
#[derive(Clone, Copy, PartialEq)]
pub enum Waiting {
    Call(usize),
    /// At an instruction such as `memcpy`, which may or may not have become a call.
    Transfer(usize),
    /// After a volatile store, from which it need not come back.
    Store(usize),
    Branch,
    Return,
}

/// The source is about to take an edge, and the machine to run an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cut {
    pub from: BlockId,
    pub to: BlockId,
    pub address: u64,
}

#[derive(Clone)]
pub struct Path {
    pub block: BlockId,
    pub waiting: Waiting,
    /// Of the instructions that the source has run.
    pub values: FxHashMap<usize, Value>,
    /// The variables of the source's state that have changed: each with its value, and the time of that.
    pub changed: FxHashMap<Term, (Term, usize)>,
    pub time: usize,
    /// The phis that are `undef`, by their variables.
    pub anything: BTreeSet<Term>,
    /// They hold on this path, unless the source has undefined behavior.
    pub facts: Vec<Term>,
    /// Facts in terms of the source's state at some time.
    pub lessons: Vec<(Term, usize)>,
    /// Of the machine's branches that the source does not have.
    pub own_conditions: Vec<Term>,
    /// The source's, in its order.
    pub accesses: Vec<Access>,
    pub address: u64,
    pub frame: Frame,
    /// The stack pointer has risen past an `alloca`.
    pub has_lost_objects: bool,
    /// Since the last jump, the machine has loaded from a table that the source does not have.
    pub has_read_table: bool,
    /// The branches that the source has been urged past since the machine has last moved.
    pub urged: usize,
    pub fresh: usize,
}

/// What comes of the paths from one cut.
#[derive(Default)]
pub struct Outcome {
    pub pending: Vec<Path>,
    pub arrivals: Vec<(Cut, Path)>,
}

pub type Step<T = ()> = Result<T, Stop>;

impl Path {
    pub fn fresh(&mut self, c: &Context<'_>, width: u32) -> Term {
        self.fresh += 1;
        c.prover.variable(Name::Fresh(self.fresh), width)
    }

    pub fn assume(&mut self, c: &Context<'_>, fact: Term) -> Step {
        for part in c.prover.conjuncts(fact) {
            if c.d.is(&part, false) {
                return Err(Stop::Done);
            } else if !self.facts.contains(&part) {
                self.facts.push(part);
            }
        }
        Ok(())
    }

    pub fn proves(&self, c: &Context<'_>, claim: Term, effort: Effort) -> bool {
        c.prover.proves(&self.facts, claim, effort)
    }

    /// Where the machine is, for a message.
    fn place(&self, c: &Context<'_>) -> String {
        let text = c
            .code
            .get(self.address)
            .map(|own| format!(" (`{}`)", own.instruction))
            .unwrap_or_default();
        format!(
            "{}+{:#x}{text}",
            &c.subject.function.name[1..],
            self.address.wrapping_sub(c.subject.code.start)
        )
    }

    /// `claim` is what could not be shown. A path that cannot be taken has no fault.
    pub fn fail(&self, c: &Context<'_>, claim: Term, what: impl std::fmt::Display) -> Stop {
        let (d, parameters) = (c.d, &c.subject.function.parameters);
        if c.prover.proves(&[], d.not(&d.graph().all(self.facts.iter().copied())), Effort::Guess) {
            return Stop::Done;
        }
        let variables = parameters
            .iter()
            .enumerate()
            .map(|(index, own)| c.prover.variable(Name::Parameter(index, 0), own.ty.lane_bits()));
        let variables = variables.collect_vec();
        let model = c.prover.model(&self.facts, d.not(&claim), &variables);
        let arguments = variables.iter().map(|own| model.as_ref()?.get(own).cloned()).collect();
        Stop::Failed(Failure {
            reason: format!("not shown at {}: {what}", self.place(c)),
            suspicion: Suspicion { arguments, block: Some(self.block) },
        })
    }

    /// Shows that the machine has `found` where the source has `wanted`.
    pub fn expect(
        &self,
        c: &Context<'_>,
        wanted: Scalar<Term>,
        found: Term,
        what: impl std::fmt::Display,
    ) -> Step {
        let (d, is_equal) = (c.d, c.d.eq(&wanted.bits, &found));
        let learns = |distance: Option<i64>| {
            d.width(&found) == 64 && distance.is_some_and(|own| c.placement.learn(own))
        };
        if d.is(&is_equal, true) {
            return Ok(());
        } else if learns(c.prover.likely_distance(wanted.bits, found)) {
            return Err(Stop::Learned);
        }
        let claim = d.or(&wanted.poison, &is_equal);
        if self.proves(c, is_equal, Effort::Guess) || self.proves(c, claim, Effort::Full) {
            return Ok(());
        }
        let model =
            c.prover.model(&self.facts, d.not(&claim), &[]).filter(|_| d.width(&found) == 64);
        match learns(
            model.map(|own| c.prover.value(d.sub(&wanted.bits, &found), &own).low_word() as i64),
        ) {
            true => Err(Stop::Learned),
            false => Err(self.fail(c, claim, what)),
        }
    }

    /// From where it was at the entry.
    pub fn stack_offset(&self, c: &Context<'_>) -> Step<i64> {
        let (base, offset) = c.prover.split(self.frame.register(Register::STACK));
        (base == c.prover.stack())
            .then_some(offset)
            .ok_or_else(|| no_model("a stack pointer that moves by a variable"))
    }

    /// A signal may overwrite what is below the stack pointer.
    fn write(&mut self, c: &Context<'_>, register: Register, value: Term) -> Step {
        if is_fixed(register) {
            return Err(self.fail(
                c,
                c.d.bool(false),
                format_args!("that it leaves {register} alone"),
            ));
        }
        let before = (register == Register::STACK).then(|| self.stack_offset(c)).transpose()?;
        self.frame.set_register(register, value);
        let Some(before) = before else { return Ok(()) };
        let now = self.stack_offset(c)?;
        if !(-MAX_FRAME_BYTES..=0).contains(&now) || (self.has_lost_objects && now < before) {
            return Err(self.fail(
                c,
                c.d.bool(false),
                "that the stack pointer keeps the frame safe",
            ));
        }
        self.has_lost_objects |= c
            .placement
            .allocas()
            .any(|(_, own)| before < own.end && own.start < now && before < now);
        self.frame.forget(i64::MIN..now);
        Ok(())
    }

    pub fn compute(&self, c: &Context<'_>, computation: &Computation) -> Term {
        let arguments =
            computation.sources.iter().map(|own| self.frame.register(*own)).collect_vec();
        c.source.meaning.borrow_mut().of_machine(computation, &arguments)
    }

    fn sum(&self, c: &Context<'_>, base: Register, offset: i64) -> Term {
        c.d.add(&self.frame.register(base), &c.d.number(64, offset))
    }

    /// Runs one instruction of the machine, or brings the source nearer to it.
    fn step(&mut self, c: &Context<'_>, outcome: &mut Outcome) -> Step {
        let Some(decoded) = c.code.get(self.address) else {
            return Err(match c.subject.image.instruction(self.address) {
                Err(what) => no_model(what),
                Ok(_) => {
                    self.fail(c, c.d.bool(false), "that it stays among the function's instructions")
                }
            });
        };
        let next = decoded.instruction.next();
        match &decoded.effect {
            Effect::Compute { to, value } => {
                self.write(c, *to, self.with_quotient(c, self.compute(c, value)))?
            }
            Effect::Load { to, base, offset, bytes, value } => {
                let Some(loaded) = self.load(c, self.sum(c, *base, *offset), *bytes, outcome)?
                else {
                    return Ok(());
                };
                let content = c.source.meaning.borrow_mut().of_machine(value, &[loaded]);
                self.write(c, *to, content)?;
            }
            Effect::Store { from, base, offset, bytes } => {
                let value = c.d.extract(&self.frame.register(*from), 0, 8 * bytes);
                if !self.store(c, self.sum(c, *base, *offset), value, outcome)? {
                    return Ok(());
                }
            }
            Effect::Branch { condition, target } => {
                return self.branch(c, self.compute(c, condition), [*target, next], outcome);
            }
            Effect::Jump { link, base, offset } => {
                return self.jump(c, *link, self.sum(c, *base, *offset), next, outcome);
            }
            Effect::Trap => return self.trap(c, outcome),
        }
        (self.address, self.urged) = (next, 0);
        Ok(())
    }

    /// Follows each way to the next cuts.
    pub fn explore(self, c: &Context<'_>) -> Step<Vec<(Cut, Path)>> {
        let (mut outcome, mut steps) =
            (Outcome { pending: vec![self], ..Outcome::default() }, 0..MAX_STEPS);
        while let Some(mut path) = outcome.pending.pop() {
            loop {
                if steps.next().is_none() || c.prover.budget.spend(1).is_err() {
                    return Err(format!(
                        "no branch of the source was found for those near {}",
                        path.place(c)
                    )
                    .into());
                }
                match path.step(c, &mut outcome) {
                    Ok(()) => {}
                    Err(Stop::Done) => break,
                    Err(stop) => return Err(stop),
                }
            }
        }
        Ok(outcome.arrivals)
    }
}
