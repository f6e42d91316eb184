//! Executes a function.
//!
//! [`Machine::execute`] takes all paths at once, each under its condition, which suits terms. [`run`] takes
//! the one path of some numbers, into the functions that it calls. Both take the same steps.

mod access;
mod addresses;
mod allocation;
mod behavior;
mod call;
mod caveats;
mod computations;
mod entry;
mod evaluation;
mod flow;
mod path;
mod promises;
mod step;
mod survey;

pub use behavior::{
    Action, Behavior, Cause, Circumstances, Contract, Danger, Doubt, Event, Hazard, Moment, Sight,
    Touch,
};
pub(crate) use computations::Computations;
pub use evaluation::{Evaluation, evaluate};
pub use flow::{Edge, Unrolling};
pub use path::{Ending, Run, Runner, run};
use pebble_bits::Domain;
use pebble_ir::nest::Loop;
use pebble_ir::{Aftermath, Function, Operand};
use rustc_hash::FxHashMap;
pub use survey::{grain, refusal};

use crate::memory::Memory;
use crate::world::{Guard, Name, Part, Side, Site, Subject};
use crate::{Lane, Lanes, Provenance, Value, World};

/// Why an execution was given up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    OutOfBudget,
    /// With the limit that it is over.
    TooLarge(String),
    /// With what its guide cannot deal with.
    NoModel(&'static str),
}

/// Watches an execution, and decides what the machine leaves open.
pub trait Guide<D: Domain>: Sized {
    /// Before an instruction, an exit or a block. It may replace operands, and parts of the state, by what
    /// allows at least as much.
    fn before(
        &mut self,
        _: &mut Machine<'_, '_, D>,
        _operands: &mut [Value<D::Word>],
    ) -> Result<(), Halt> {
        Ok(())
    }

    /// After an instruction.
    fn after(&mut self, _: &mut Machine<'_, '_, D>) {}

    /// What a `freeze` makes of `value`.
    fn frozen(
        &mut self,
        machine: &mut Machine<'_, '_, D>,
        value: &Value<D::Word>,
    ) -> Result<Lanes<D::Word>, Halt> {
        Ok(machine.frozen(value, machine.site()))
    }

    fn repeat(&mut self, machine: &mut Machine<'_, '_, D>, body: &Loop) -> Result<(), Halt> {
        machine.unroll(body, Unrolling::ONCE, self)
    }
}

impl<D: Domain> Guide<D> for () {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State<W> {
    pub guard: Guard,
    /// No call has ended the run. It is kept apart, so that it does not take part in telling paths apart.
    pub running: Guard,
    /// The number of the last event.
    pub count: W,
    pub memory: Memory<W>,
}

/// One call of a function.
pub struct Frame<'f, W> {
    pub function: &'f Function,
    pub arguments: Vec<Value<W>>,
    /// By instruction; empty until it is executed.
    pub values: Vec<Value<W>>,
    /// As in a [`Site`].
    pub index: usize,
    pub trip: u32,
    /// By block, the edges into it that have not been taken up yet.
    pub pending: Vec<Vec<Edge<W>>>,
    /// The last call was an `invoke`, and unwinds.
    unwinds: W,
    /// Something without a model may give it memory that its attributes do not speak of.
    has_unseen_objects: bool,
    /// The type of an exception, if either function has one in a value.
    exception: Option<pebble_ir::Type>,
    /// For each parameter whose pointers are tagged: its tag, and its index.
    tags: Vec<(W, usize)>,
    /// The stack objects, for a run to release.
    stack: Vec<u32>,
    /// The objects whose addresses have been taken.
    exposed: Vec<Lane<W>>,
    /// Those of its calls.
    aftermaths: Vec<Aftermath>,
    /// If it restores the stack: each `alloca`, with the number of the event before it.
    poppable: Vec<(u32, W)>,
    /// What is safe to load from throughout, with its length.
    lasting: Vec<(Lane<W>, u64)>,
    /// The objects of `noalias` parameters, each with its pointer and the bytes there that are `writable`.
    borrowed: Vec<(u32, W, u64)>,
}

/// An allocation that both functions have.
#[derive(Clone, Copy, Debug)]
pub struct Twin {
    /// The index of the source's.
    pub source: usize,
    pub align: u64,
}

pub struct Machine<'m, 'd, D: Domain> {
    pub d: &'d D,
    pub world: &'m mut World<'d, D>,
    pub side: Side,
    pub frame: Frame<'m, D::Word>,
    pub state: State<D::Word>,
    pub behavior: Behavior<D::Word>,
    /// By instruction.
    pub twins: FxHashMap<usize, Twin>,
    steps: u64,
    /// In a loop with several entries, a value may be used in a later iteration than it was computed in.
    keeps_values: bool,
}

/// What stands at the index of a [`Site`], for a message.
pub fn site_text(function: &Function, index: usize) -> String {
    let (instructions, blocks) = (&function.instructions, &function.blocks);
    match index.checked_sub(instructions.len()) {
        None => function.instruction_text(&instructions[index]),
        Some(block) if block < blocks.len() => function.exit_text(&blocks[block].exit),
        Some(block) if block < 2 * blocks.len() => {
            format!("the start of {}", blocks[block - blocks.len()].name)
        }
        Some(beyond) => {
            format!("an attribute of {}", function.parameters[beyond - 2 * blocks.len()].name)
        }
    }
}

impl<D: Domain> Machine<'_, '_, D> {
    pub fn site(&self) -> Site {
        Site { side: self.side, index: self.frame.index, trip: self.frame.trip }
    }

    pub fn reached(&self) -> D::Word {
        self.d.and(&self.world.holds(self.state.guard), &self.world.holds(self.state.running))
    }

    pub fn moment(&self) -> Moment<D::Word> {
        Moment { site: self.site(), guard: self.state.guard, reached: self.reached() }
    }

    fn moment_if(&self, condition: &D::Word) -> Option<Moment<D::Word>> {
        let reached = self.d.and(&self.reached(), condition);
        (!self.d.is(&reached, false)).then(|| Moment { reached, ..self.moment() })
    }

    #[inline]
    pub fn read(&mut self, operand: &Operand) -> Value<D::Word> {
        match operand {
            Operand::Parameter(index) => self.frame.arguments[*index].clone(),
            Operand::Instruction(index) => self.frame.values[*index].clone(),
            Operand::Constant(constant) => self.world.constant(constant),
        }
    }

    #[inline]
    pub fn undefined_if(&mut self, condition: D::Word) {
        self.undefined_if_any(crate::Scalar::defined(self.d, condition).into());
    }

    #[inline]
    fn undefined_if_any(&mut self, bit: Value<D::Word>) {
        if bit.origin.is_some() || !self.d.is(&bit[0].bits, false) {
            self.behavior.hazards.push(Hazard { at: self.moment(), danger: Danger::If(bit) });
        }
    }

    /// Where `when` holds, anything but one proper value is undefined behavior.
    fn demand_if(&mut self, value: &Value<D::Word>, when: &D::Word) {
        let d = self.d;
        match value.origin {
            None => {
                self.undefined_if(d.and(when, &d.any(value.iter().map(|lane| lane.poison.clone()))))
            }
            Some(_) => self.behavior.hazards.extend(
                self.moment_if(when)
                    .map(|at| Hazard { at, danger: Danger::IllDefined(value.clone()) }),
            ),
        }
    }

    fn demand(&mut self, value: &Value<D::Word>) {
        self.demand_if(value, &self.d.bool(true));
    }

    fn doubt_if(&mut self, condition: &D::Word, cause: impl FnOnce() -> Cause) {
        if self.world.settings.is_exact && self.world.flat.is_none() {
            self.behavior.doubts.extend(
                self.moment_if(condition).map(|at| Doubt { reached: at.reached, cause: cause() }),
            );
        }
    }

    /// The lanes, with the choices of the `freeze` at `site` in place of poison.
    pub fn frozen(&mut self, lanes: &[Lane<D::Word>], site: Site) -> Lanes<D::Word> {
        let d = self.d;
        let frozen = |(index, lane): (u32, &Lane<D::Word>)| {
            let name = Name {
                subject: Subject::Freeze(site),
                lane: index,
                part: Part::Bits,
                width: d.width(&lane.bits),
            };
            let provenance = lane
                .provenance
                .as_ref()
                .map(|own| Provenance::choose(d, &lane.poison, &Provenance::of(d, 0), own));
            Lane { scalar: lane.frozen(d, &self.world.oracle.variable(d, name)), provenance }
        };
        (0..).zip(lanes).map(frozen).collect()
    }
}
