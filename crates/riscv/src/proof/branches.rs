//! Pairs the machine's branches with the source's. Any pairing is sound; a bad one leaves an invariant out of reach.

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_ir::{BlockId, Exit};

use super::frame::Location;
use super::path::{Cut, Outcome, Path, Step, Waiting};
use super::prover::Effort;
use super::source_steps::leads_to;
use super::{Context, Stop};
use crate::abi::is_fixed;
use crate::isa::{Effect, Register};

/// Of each arm of what a `select` has become.
const MAX_ARM_LENGTH: usize = 12;
/// How many branches of the source the machine may be seen to have left out in a row.
const MAX_SKIPPED: usize = 3;
const MAX_URGED: usize = 6;
const MAX_TABLE_TARGETS: usize = 512;

impl Path {
    fn exit<'c>(&self, c: &Context<'c>) -> &'c Exit {
        &c.subject.function.blocks[self.block].exit
    }

    fn leads_to(&self, c: &Context<'_>, next: BlockId) -> Step<Term> {
        leads_to(c, self.exit(c), next, &|own| self.read(c, own))
    }

    /// Where the source's branch is known to go, if `condition` holds.
    fn decided(&self, c: &Context<'_>, condition: Term) -> Step<Option<BlockId>> {
        let (d, Waiting::Branch, Exit::Switch { value, cases, default }) =
            (c.d, self.waiting, self.exit(c))
        else {
            return Ok(None);
        };
        let value = self.read(c, value)?[0].bits;
        let found = match d.known(&value) {
            Some(known) => known,
            None if value == condition || value == d.not(&condition) => {
                Bits::bool(value == condition)
            }
            None => match c.prover.model(&self.facts, condition, &[value]) {
                Some(model) => c.prover.value(value, &model),
                None => return Ok(None),
            },
        };
        let next =
            cases.iter().find(|(case, _)| *case == found).map_or(*default, |(_, next)| *next);
        Ok(self
            .proves(c, d.implies(&condition, &self.leads_to(c, next)?), Effort::Guess)
            .then_some(next))
    }

    fn learn_edge(&mut self, c: &Context<'_>, next: BlockId) -> Step {
        let exit = self.exit(c);
        self.learn(c, |read| leads_to(c, exit, next, read))
    }

    fn take(&mut self, c: &Context<'_>, next: BlockId) -> Step {
        self.learn_edge(c, next)?;
        self.enter(c, next)
    }

    /// Has the source go on where that takes no case split. False if it cannot.
    pub fn catch_up(&mut self, c: &Context<'_>) -> Step<bool> {
        match self.waiting {
            Waiting::Transfer(index) => self.expand_transfer(c, index),
            _ => self
                .decided(c, c.d.bool(true))?
                .map_or(Ok(false), |next| self.take(c, next).map(|()| true)),
        }
    }

    /// Has the source go on in each way that it can, for the machine does `what` and the source has not come to that.
    pub fn urge(&mut self, c: &Context<'_>, outcome: &mut Outcome, what: &str) -> Step {
        self.urged += 1;
        if self.urged <= MAX_URGED && self.catch_up(c)? {
            return Ok(());
        } else if self.urged > MAX_URGED || self.waiting != Waiting::Branch {
            return Err(self.fail(c, c.d.bool(false), format_args!("that the source has {what}")));
        }
        for next in self.exit(c).successors().into_iter().unique() {
            let mut path = self.clone();
            if !self.proves(c, c.d.not(&self.leads_to(c, next)?), Effort::Guess) {
                outcome.keep(path.take(c, next), path)?;
            }
        }
        Err(Stop::Done)
    }

    /// Goes on at `address` if `condition` holds. `next` is where the source's branch then goes, if that is known.
    fn fork(
        &self,
        c: &Context<'_>,
        condition: Term,
        address: u64,
        next: Option<BlockId>,
        outcome: &mut Outcome,
    ) -> Step {
        let mut path = Path { address, has_read_table: false, urged: 0, ..self.clone() };
        let mut go = || {
            path.assume(c, condition)?;
            let Some(next) = next else {
                path.own_conditions.push(condition);
                return Ok(());
            };
            path.vote_for_places(c);
            if !path.is_memory_in_step(c) {
                return path.take(c, next);
            }
            path.learn_edge(c, next)?;
            outcome.arrivals.push((Cut { from: path.block, to: next, address }, path.clone()));
            Err(Stop::Done)
        };
        let result = go();
        outcome.keep(result, path)
    }

    /// The machine goes to the first of `targets` if `condition` holds.
    pub fn branch(
        &mut self,
        c: &Context<'_>,
        condition: Term,
        targets: [u64; 2],
        outcome: &mut Outcome,
    ) -> Step {
        let ways = [condition, c.d.not(&condition)].into_iter().zip(targets);
        let ways =
            ways.filter(|(own, _)| !self.proves(c, c.d.not(own), Effort::Guess)).collect_vec();
        let decisions = |path: &Self| {
            ways.iter().map(|(own, _)| path.decided(c, *own)).collect::<Step<Vec<_>>>()
        };
        let mut next = decisions(self)?;
        let is_unrelated =
            |next: &[Option<BlockId>]| matches!(next, [first, second] if first == second);
        // A branch of the source that goes one way whatever the machine does, is not this one.
        let (mut ahead, mut later) = (None, next.clone());
        for _ in 0..MAX_SKIPPED {
            let (Some(&Some(skipped)), true) = (later.first(), is_unrelated(&later)) else { break };
            let path = ahead.get_or_insert_with(|| self.clone());
            path.take(c, skipped)?;
            later = decisions(path)?;
        }
        match ahead.filter(|_| !is_unrelated(&later)) {
            Some(path) => (*self, next) = (path, later),
            None if is_unrelated(&next) && self.merge_arms(c, condition, targets) => return Ok(()),
            None if is_unrelated(&next) => next.fill(None),
            None => {}
        }
        ways.iter()
            .zip(next)
            .try_for_each(|((own, address), next)| self.fork(c, *own, *address, next, outcome))?;
        Err(Stop::Done)
    }

    /// The addresses that follow from `start` on, while instructions only compute.
    fn arm(c: &Context<'_>, start: u64) -> Vec<u64> {
        let next = |address: &u64| {
            let own = c.code.get(*address)?;
            match own.effect {
                Effect::Compute { to, .. } if to != Register::STACK && !is_fixed(to) => {
                    Some(own.instruction.next())
                }
                Effect::Jump { link: Register::ZERO, base: Register::ZERO, offset } => {
                    Some(offset as u64)
                }
                _ => None,
            }
        };
        std::iter::successors(Some(start), next).take(MAX_ARM_LENGTH).collect()
    }

    /// If the two ways soon meet, runs both and chooses between their registers.
    fn merge_arms(&mut self, c: &Context<'_>, condition: Term, targets: [u64; 2]) -> bool {
        let arms = targets.map(|start| Self::arm(c, start));
        let Some(&end) =
            arms[0].iter().find(|own| arms[1].contains(own) && c.code.get(**own).is_some())
        else {
            return false;
        };
        let before = self.frame.clone();
        let [then, other] = arms.map(|arm| {
            for own in arm.iter().take_while(|own| **own != end).filter_map(|own| c.code.get(*own))
            {
                if let Effect::Compute { to, value } = &own.effect {
                    self.frame.set_register(*to, self.compute(c, value));
                }
            }
            std::mem::replace(&mut self.frame, before.clone())
        });
        for own in Register::all().filter(|own| {
            [&then, &other].iter().any(|arm| arm.register(*own) != before.register(*own))
        }) {
            self.frame.set(
                Location::Register(own),
                c.d.choose(&condition, &then.register(own), &other.register(own)),
            );
        }
        self.address = end;
        true
    }

    pub fn jump_by_table(&mut self, c: &Context<'_>, target: Term, outcome: &mut Outcome) -> Step {
        let Some(addresses) = c.prover.values(&self.facts, target, MAX_TABLE_TARGETS) else {
            return Err(self.fail(c, c.d.bool(false), "where it jumps to"));
        };
        for address in addresses {
            let condition = c.d.eq(&target, &c.d.number(64, address as i64));
            self.fork(c, condition, address & !1, self.decided(c, condition)?, outcome)?;
        }
        Err(Stop::Done)
    }
}

impl Outcome {
    /// Keeps a path for later, unless it has stopped.
    fn keep(&mut self, step: Step, path: Path) -> Step {
        match step {
            Ok(()) => self.pending.push(path),
            Err(Stop::Done) => {}
            stop => return stop,
        }
        Ok(())
    }
}
