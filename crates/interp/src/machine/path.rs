//! Runs a function on concrete values, along the one path that they take.

use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_ir::{BlockId, Exit, Function, Kind, metadata_name};

use super::{Edge, Frame, Value, World};
use crate::Scalar;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Returned(Value<Bits>),
    /// Undefined behavior, at the instruction or exit with this text.
    Undefined(String),
    /// It came to this, which has no meaning here.
    Unmodelled(String),
    OutOfSteps,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    /// The last value of each instruction; empty for those that did not run.
    pub values: Vec<Value<Bits>>,
    /// The instructions that made poison from operands that had none, each once.
    pub poison_sources: Vec<usize>,
    /// Whether a `freeze` met poison, so that this is one of several possible runs.
    pub has_chosen: bool,
    pub steps: u64,
}

/// Runs a function, whose signature and attributes are modelled, for at most `step_limit` instructions and branches.
pub fn run(
    function: &Function,
    arguments: &[Value<Bits>],
    world: &mut impl World<Concrete>,
    step_limit: u64,
) -> Run {
    let mut runner = Runner {
        frame: Frame::new(&Concrete, function, arguments),
        poison_sources: Vec::new(),
        has_chosen: false,
        steps: 0,
    };
    let ending = runner.follow(world, step_limit);
    let Runner { frame, poison_sources, has_chosen, steps } = runner;
    Run { ending, values: frame.values, poison_sources, has_chosen, steps }
}

struct Runner<'a> {
    frame: Frame<'a, Concrete>,
    poison_sources: Vec<usize>,
    has_chosen: bool,
    steps: u64,
}

impl Runner<'_> {
    fn follow(&mut self, world: &mut impl World<Concrete>, step_limit: u64) -> Ending {
        let (function, always) = (self.frame.function, Bits::bool(true));
        if self.frame.undefined.is_one() {
            return Ending::Undefined("an attribute of a parameter".to_owned());
        }
        let accesses = || {
            function.instructions.iter().filter(|instruction| {
                matches!(instruction.kind, Kind::Load { .. } | Kind::Store { .. })
            })
        };
        let mut tags = accesses()
            .flat_map(|access| &access.metadata)
            .filter(|text| metadata_name(text) == "!tbaa");
        // Type-based alias information is broken only by a store and an access with another tag.
        let is_tbaa_inert =
            tags.all_equal() || accesses().all(|access| matches!(access.kind, Kind::Load { .. }));
        let mut is_checked = vec![false; function.blocks.len()];
        let mut arrival: Vec<Edge<Bits>> = Vec::new();
        while self.steps < step_limit {
            let id: BlockId = arrival.first().map_or(0, |edge| edge.to);
            let block = &function.blocks[id];
            if !std::mem::replace(&mut is_checked[id], true) {
                let is_inert = |text: &str| is_tbaa_inert && metadata_name(text) == "!tbaa";
                let inside = function.instructions[block.instructions.clone()]
                    .iter()
                    .find_map(|instruction| function.unmodelled_in(instruction, is_inert));
                if let Some(what) = inside.or_else(|| block.exit.operand()?.unmodelled()) {
                    return Ending::Unmodelled(what);
                }
            }
            self.steps += block.instructions.len() as u64 + 1;
            // Phis read their operands all at once.
            let phis = block
                .instructions
                .clone()
                .take_while(|index| matches!(function.instructions[*index].kind, Kind::Phi(_)));
            let incoming: Vec<_> = phis.map(|index| self.frame.phi(index, &arrival)).collect();
            let body = block.instructions.start + incoming.len()..block.instructions.end;
            self.frame.values[block.instructions.start..body.start].clone_from_slice(&incoming);
            for index in body {
                self.frame.step(index, &always, world);
                if self.frame.undefined.is_one() {
                    self.frame.values[index].clear();
                    return Ending::Undefined(
                        function.instruction_text(&function.instructions[index]),
                    );
                }
                self.watch_poison(index);
            }
            let operand =
                block.exit.operand().map(|operand| self.frame.read(operand)).unwrap_or_default();
            arrival = self.frame.leave(id, &operand, &always);
            let result = matches!(block.exit, Exit::Return(_))
                .then(|| self.frame.returned(operand, &always));
            if self.frame.undefined.is_one() {
                return Ending::Undefined(function.exit_text(&block.exit));
            }
            if let Some(result) = result {
                return Ending::Returned(result);
            }
        }
        Ending::OutOfSteps
    }

    fn watch_poison(&mut self, index: usize) {
        let instruction = &self.frame.function.instructions[index];
        let has_poison =
            |value: &[Scalar<Bits>]| value.iter().any(|scalar| scalar.value().is_none());
        let is_fed_poison =
            || instruction.operands.iter().any(|operand| has_poison(&self.frame.read(operand)));
        if instruction.is_freeze() {
            self.has_chosen |= is_fed_poison();
        } else if has_poison(&self.frame.values[index])
            && !is_fed_poison()
            && !self.poison_sources.contains(&index)
        {
            self.poison_sources.push(index);
        }
    }
}
