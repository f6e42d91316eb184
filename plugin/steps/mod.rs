//! What no pattern can say, and a table may turn on. These are not proved like rules, so each is small.

mod dead;
mod lanes;
mod memory;
mod phis;

use arrayvec::ArrayVec;
use memory::Memory;
use pebble_llvm::glance::Role;
use pebble_llvm::{Block, Instruction, Ir};
use pebble_rules::DriverStep::{self, *};
use pebble_rules::DriverSteps;

use crate::driver::{Edit, Visit};

/// How many earlier instructions of its block one is compared with.
const WINDOW: usize = 24;

pub struct Steps<'m> {
    chosen: DriverSteps,
    /// The block that the sweep is in.
    block: Option<Block<'m>>,
    memory: Memory<'m>,
    /// Its last pure instructions, each with a hash.
    earlier: ArrayVec<(i64, Instruction<'m>), WINDOW>,
    next_to_go: usize,
    is_paused: bool,
    phis: Vec<Instruction<'m>>,
    allocas: Vec<Instruction<'m>>,
    has_decided_branch: bool,
}

impl<'m> Steps<'m> {
    #[inline]
    pub fn new(chosen: DriverSteps) -> Self {
        let (block, memory, earlier, next_to_go, is_paused, phis, allocas, has_decided_branch) =
            Default::default();
        Self {
            chosen,
            block,
            memory,
            earlier,
            next_to_go,
            is_paused,
            phis,
            allocas,
            has_decided_branch,
        }
    }

    /// What is made before the sweep goes on may stand anywhere.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// At an instruction to which no rule applies.
    #[inline]
    pub fn at(
        &mut self,
        ir: &Ir<'m>,
        instruction: Instruction<'m>,
        visit: Visit,
    ) -> Option<(DriverStep, Edit<'m>)> {
        (!self.chosen.is_empty()).then_some(())?;
        let glance = instruction.glance();
        self.is_paused &= visit != Visit::Swept;
        let is_in_order = visit != Visit::Again && !self.is_paused && glance.role != Role::Nothing;
        if is_in_order && self.block != instruction.block() {
            (self.block, self.next_to_go) = (instruction.block(), 0);
            self.earlier.clear();
            self.memory.forget();
        }
        if let Some(value) = (glance.may_fold && self.chosen.contains(FoldConstant))
            .then(|| instruction.folded())
            .flatten()
        {
            return Some((FoldConstant, Edit::Replace(instruction, value)));
        }
        let picks = glance.role == Role::Picks && self.chosen.contains(PickLanes);
        if let Some(value) = picks.then(|| lanes::picked(instruction)).flatten() {
            return Some((PickLanes, Edit::Replace(instruction, value)));
        }
        let found = match glance.role {
            Role::Unused if self.chosen.contains(DeadCode) => (DeadCode, Edit::Remove(instruction)),
            Role::Phi => {
                self.phis.extend((visit != Visit::Again).then_some(instruction));
                let same = phis::only_input(ir, instruction).or_else(|| phis::twin(instruction));
                (SamePhi, Edit::Replace(instruction, same?))
            }
            Role::Decided => {
                self.has_decided_branch = true;
                return None;
            }
            _ if !is_in_order => return None,
            Role::Pure | Role::Picks => {
                (SameValue, Edit::Replace(instruction, *self.twin(instruction, glance.number)?))
            }
            Role::Alloca => {
                self.allocas.push(instruction);
                return None;
            }
            _ => self.memory.follow(instruction, &glance, self.chosen)?,
        };
        self.chosen.contains(found.0).then_some(found)
    }

    #[inline]
    fn twin(&mut self, instruction: Instruction<'m>, hash: i64) -> Option<Instruction<'m>> {
        let is_twin = |(own, other): &&(i64, Instruction<'m>)| {
            *own == hash && *other != instruction && other.is_identical_to(instruction)
        };
        let twin = self.earlier.iter().find(is_twin).map(|(_, twin)| *twin);
        if twin.is_none() && self.earlier.try_push((hash, instruction)).is_err() {
            self.earlier[self.next_to_go] = (hash, instruction);
            self.next_to_go = (self.next_to_go + 1) % WINDOW;
        }
        twin
    }

    /// Once no rule applies anywhere.
    pub fn conclude(&mut self, ir: &Ir<'m>, each: &mut dyn FnMut(DriverStep, Edit<'m>)) {
        if std::mem::take(&mut self.has_decided_branch) && self.chosen.contains(DeadBlock) {
            dead::blocks(ir.function(), &mut |edit| each(DeadBlock, edit));
        }
        self.phis.retain(|phi| phi.block().is_some());
        if self.chosen.contains(DeadCode) {
            phis::unused(&self.phis).for_each(|phi| each(DeadCode, Edit::Remove(phi)));
        }
        if self.chosen.contains(DeadAlloca) {
            let unread = self.allocas.iter().filter_map(|alloca| dead::writes_alone(*alloca));
            unread.flatten().for_each(|instruction| each(DeadAlloca, Edit::Remove(instruction)));
        }
    }
}
