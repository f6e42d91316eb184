//! Refinement straight from its definition: both functions are run on every input and every choice.
//!
//! A pointer is the number of a cell. Cells 0 and 1 are the global's, 2 and 3 belong to other objects of
//! the caller, cells 4 and 5 are the array on the stack, and 6 is the slot for a pointer there.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_interp::{Scalar, semantics};
use pebble_ir::{Constant, Content, Exit, Function, Instruction, Kind, Operand, Touch, Type};

/// The lanes of one value; `None` is poison.
pub type Lanes = Vec<Option<u64>>;
/// What a use may see. Each use chooses anew.
pub type Choices = BTreeSet<Lanes>;
pub type Answers = BTreeMap<Question, Choices>;

const OUTER_CELLS: u64 = 4;
const MAX_BLOCKS: usize = 40;
const MAX_INPUTS: usize = 2000;

/// An input. It is fixed only when a run needs it, so that all that matter can be tried.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Argument(usize),
    /// What a cell holds after this many calls.
    Cell(usize, u64),
    Result(usize),
    NeverReturns(usize),
}

enum Stop {
    Asks(Question),
    Undefined,
    GivesUp,
}

/// The pair is too much work, or has a construct that is not defined here.
#[derive(Debug, PartialEq)]
pub struct GivenUp;

#[derive(Clone, PartialEq)]
enum Held {
    Input(Question),
    Stored(Choices),
}

/// A call or the return, and the cells that can be seen then.
#[derive(Clone)]
struct Event {
    name: String,
    inputs: Vec<Choices>,
    memory: BTreeMap<u64, Held>,
}

#[derive(Clone)]
struct State<'f> {
    function: &'f Function,
    answers: &'f Answers,
    values: Vec<Choices>,
    memory: BTreeMap<u64, Held>,
    /// The cells that a callee can reach.
    shared: BTreeSet<u64>,
    /// Each cell that was written, and whether it was shared then.
    stores: BTreeSet<(u64, bool)>,
    events: Vec<Event>,
    blocks: usize,
}

pub fn all_values(ty: &Type) -> Choices {
    let lanes = ty.scalars().into_iter().map(|ty| (0..1u64 << ty.width().unwrap_or(1)).map(Some));
    lanes.multi_cartesian_product().collect()
}

fn only(value: u64) -> Choices {
    [vec![Some(value)]].into()
}

/// Anything but one proper value is undefined behavior.
fn demanded(choices: &Choices) -> Result<u64, Stop> {
    choices.iter().exactly_one().ok().and_then(|lanes| lanes[0]).ok_or(Stop::Undefined)
}

fn allows(source: &Lanes, target: &Lanes) -> bool {
    source.iter().zip(target).all(|(source, target)| source.is_none() || source == target)
}

fn covers(source: &Choices, target: &Choices) -> bool {
    target.iter().all(|new| source.iter().any(|old| allows(old, new)))
}

impl State<'_> {
    fn ask(&self, question: Question) -> Result<Choices, Stop> {
        self.answers.get(&question).cloned().ok_or(Stop::Asks(question))
    }

    fn content(&self, held: &Held) -> Result<Choices, Stop> {
        match held {
            Held::Input(question) => self.ask(question.clone()),
            Held::Stored(choices) => Ok(choices.clone()),
        }
    }

    fn constant(&self, constant: &Constant) -> Result<Choices, Stop> {
        let all = |lane: Option<u64>| [vec![lane; constant.ty.scalars().len()]].into();
        Ok(match &constant.content {
            Content::Bits(bits) => all(bits.to_u64()),
            Content::Zero if constant.ty.space().is_none() => all(Some(0)),
            Content::Global(_) => all(Some(0)),
            Content::Poison => all(None),
            Content::Undef if constant.ty.space().is_none() => all_values(&constant.ty),
            Content::Parts(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.constant(part)).try_collect()?;
                parts
                    .iter()
                    .multi_cartesian_product()
                    .map(|parts| parts.into_iter().flatten().copied().collect())
                    .collect()
            }
            Content::Expression(expression) => self.compute(expression)?,
            _ => return Err(Stop::GivesUp),
        })
    }

    fn choices(&self, operand: &Operand) -> Result<Choices, Stop> {
        match operand {
            Operand::Parameter(index) => self.ask(Question::Argument(*index)),
            Operand::Instruction(index) => Ok(self.values[*index].clone()),
            Operand::Constant(constant) => self.constant(constant),
        }
    }

    fn operands(&self, instruction: &Instruction) -> Result<Vec<Choices>, Stop> {
        instruction.operands.iter().map(|operand| self.choices(operand)).collect()
    }

    fn compute(&self, instruction: &Instruction) -> Result<Choices, Stop> {
        let operands = self.operands(instruction)?;
        operands
            .iter()
            .multi_cartesian_product()
            .map(|inputs| self.apply(instruction, &inputs))
            .collect()
    }

    fn apply(&self, instruction: &Instruction, inputs: &[&Lanes]) -> Result<Lanes, Stop> {
        let (op, flags) = match &instruction.kind {
            Kind::Op(op, flags) => (*op, *flags),
            Kind::Shuffle(mask) => {
                let both = [&inputs[0][..], inputs[1]].concat();
                return Ok(mask.iter().map(|lane| both[(*lane)? as usize]).collect());
            }
            Kind::ExtractElement => {
                return Ok(vec![inputs[1][0].and_then(|lane| *inputs[0].get(lane as usize)?)]);
            }
            Kind::Address(..) => return Ok(vec![inputs.iter().map(|lanes| lanes[0]).sum()]),
            _ => return Err(Stop::GivesUp),
        };
        let lane = |lane: usize| {
            let scalar = |(operand, lanes): (&Operand, &&Lanes)| {
                let width = self.function.type_of(operand).lane_bits();
                match lanes[lane % lanes.len()] {
                    Some(value) => Scalar::defined(&Concrete, Bits::new(width, value)),
                    None => Scalar::poison(&Concrete, width),
                }
            };
            let scalars = instruction.operands.iter().zip(inputs).map(scalar).collect_vec();
            let scalars = scalars.iter().collect_vec();
            let undefined =
                semantics::undefined_behavior(&Concrete, op, &scalars, Default::default());
            let flags = flags.iter().map(|flag| (flag, Bits::bool(true)));
            let result =
                semantics::apply(&Concrete, op, flags, &scalars, instruction.ty.lane_bits());
            match undefined.is_some_and(|undefined| undefined.is_one()) {
                true => Err(Stop::Undefined),
                false => Ok(result.value().map(Bits::low_word)),
            }
        };
        (0..instruction.ty.lanes().unwrap_or(1) as usize).map(lane).collect()
    }

    fn note(&mut self, name: &str, inputs: Vec<Choices>, cells: impl IntoIterator<Item = u64>) {
        let memory = cells.into_iter().map(|cell| (cell, self.memory[&cell].clone())).collect();
        self.events.push(Event { name: name.to_owned(), inputs, memory });
    }

    /// `None` if it is a call that never returns.
    fn execute(&mut self, instruction: &Instruction) -> Result<Option<Choices>, Stop> {
        let operand = |index: usize| self.choices(&instruction.operands[index]);
        Ok(Some(match &instruction.kind {
            Kind::Allocate(allocation) => {
                // A run that reads the slot before it is written is given up.
                let (first, undef) = match allocation.bytes {
                    ..=2 => (OUTER_CELLS, Held::Stored(all_values(&self.function.result))),
                    _ => (OUTER_CELLS + 2, Held::Stored(Choices::new())),
                };
                self.memory.extend([(first, undef.clone()), (first + 1, undef)]);
                only(first)
            }
            Kind::Load(_) => Some(self.content(&self.memory[&demanded(&operand(0)?)?])?)
                .filter(|held| !held.is_empty())
                .ok_or(Stop::GivesUp)?,
            Kind::Store(_) => {
                let (value, cell) = (operand(0)?, demanded(&operand(1)?)?);
                self.memory.insert(cell, Held::Stored(value));
                self.stores.insert((cell, self.shared.contains(&cell)));
                Choices::new()
            }
            Kind::Call(call) => {
                let (inputs, number) = (self.operands(instruction)?, self.events.len() + 1);
                if self.function.type_of(&instruction.operands[0]).space().is_some() {
                    let cell = demanded(&inputs[0])?;
                    self.shared.extend([cell, cell ^ 1]);
                }
                let reached = self
                    .shared
                    .iter()
                    .copied()
                    .filter(|_| call.promises.effects.other.contains(Touch::Write))
                    .collect_vec();
                self.note(&call.name, inputs, reached.clone());
                if self.ask(Question::NeverReturns(number))? == only(1) {
                    return Ok(None);
                }
                self.memory.extend(
                    reached
                        .into_iter()
                        .map(|cell| (cell, Held::Input(Question::Cell(number, cell)))),
                );
                if instruction.ty == Type::Void {
                    Choices::new()
                } else {
                    self.ask(Question::Result(number))?
                }
            }
            _ => self.compute(instruction)?,
        }))
    }

    /// The end of the run, for each way in which the freezes may choose.
    fn finish(mut self, mut block: usize, mut next: usize) -> Result<Vec<Self>, Stop> {
        let function = self.function;
        while self.blocks < MAX_BLOCKS {
            for index in next..function.blocks[block].instructions.end {
                let instruction = &function.instructions[index];
                if instruction.is_freeze() {
                    let (given, mut frozen) =
                        (self.choices(&instruction.operands[0])?, all_values(&instruction.ty));
                    instruction.ty.width().ok_or(Stop::GivesUp)?;
                    frozen.retain(|value| given.iter().any(|lanes| allows(lanes, value)));
                    let runs = frozen.into_iter().map(|value| {
                        let mut state = self.clone();
                        state.values[index] = [value].into();
                        state.finish(block, index + 1)
                    });
                    return runs.flatten_ok().collect();
                }
                let Some(value) = self.execute(instruction)? else { return Ok(vec![self]) };
                self.values[index] = value;
            }
            let successor = match &function.blocks[block].exit {
                Exit::Return(Some(value)) => {
                    self.note("ret", vec![self.choices(value)?], 0..OUTER_CELLS);
                    return Ok(vec![self]);
                }
                Exit::Jump(successor) => *successor,
                Exit::Switch { value, cases, default } => {
                    let value = demanded(&self.choices(value)?)?;
                    cases
                        .iter()
                        .find(|(case, _)| case.low_word() == value)
                        .map_or(*default, |(_, to)| *to)
                }
                Exit::Unreachable => return Err(Stop::Undefined),
                _ => break,
            };
            let inside = function.blocks[successor].instructions.clone();
            let phis = inside.clone().take_while(|index| function.instructions[*index].is_phi());
            let values: Vec<_> =
                phis.map(|index| self.choices(function.incoming(index, block))).try_collect()?;
            (block, next, self.blocks) = (successor, inside.start + values.len(), self.blocks + 1);
            self.values.splice(inside.start..next, values);
        }
        Err(Stop::GivesUp)
    }

    /// Whether the run `target` may stand for this one.
    fn permits(&self, target: &Self) -> Result<bool, Stop> {
        let is_stored = |cell: &u64| self.stores.iter().any(|(own, _)| own == cell);
        let mut is_right = self.events.len() == target.events.len()
            && target.stores.iter().all(|(cell, is_shared)| !is_shared || is_stored(cell));
        for (old, new) in self.events.iter().zip(&target.events) {
            is_right &= old.name == new.name
                && old.inputs.iter().zip(&new.inputs).all(|(old, new)| covers(old, new));
            for (old, new) in
                old.memory.values().zip(new.memory.values()).filter(|(old, new)| old != new)
            {
                is_right = is_right && covers(&self.content(old)?, &self.content(new)?);
            }
        }
        Ok(is_right)
    }
}

fn refines(pair: [&Function; 2], answers: &Answers) -> Result<bool, Stop> {
    let runs = |function| {
        let memory =
            (0..OUTER_CELLS).map(|cell| (cell, Held::Input(Question::Cell(0, cell)))).collect();
        let (stores, events, blocks) = Default::default();
        let mut state = State {
            function,
            answers,
            values: Vec::new(),
            memory,
            shared: (0..OUTER_CELLS).collect(),
            stores,
            events,
            blocks,
        };
        state.values.resize(function.instructions.len(), Choices::new());
        state.finish(0, 0)
    };
    let allowed = match runs(pair[0]) {
        Err(Stop::Undefined) => return Ok(true),
        runs => runs?,
    };
    let found = match runs(pair[1]) {
        Err(Stop::Undefined) => return Ok(false),
        runs => runs?,
    };
    for new in &found {
        if !allowed
            .iter()
            .map(|old| old.permits(new))
            .fold_ok(false, |any, permits| any | permits)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Inputs on which the target does not refine the source. `possible` gives all answers to a question.
pub fn counterexample(
    pair: [&Function; 2],
    possible: &dyn Fn(&Question) -> Vec<Choices>,
) -> Result<Option<Answers>, GivenUp> {
    let mut pending = vec![Answers::new()];
    for _ in 0..MAX_INPUTS {
        let Some(answers) = pending.pop() else { return Ok(None) };
        match refines(pair, &answers) {
            Ok(true) => {}
            Ok(false) => return Ok(Some(answers)),
            Err(Stop::Asks(question)) => {
                let with = |answer| {
                    answers.clone().into_iter().chain([(question.clone(), answer)]).collect()
                };
                pending.extend(possible(&question).into_iter().map(with));
            }
            Err(_) => break,
        }
    }
    Err(GivenUp)
}
