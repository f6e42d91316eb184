//! Runs a program on numbers, along the one path that they take.

use std::ops::Range;

use pebble_bits::{Bits, Concrete};
use pebble_ir::{BlockId, Call, Callee, Content, Exit, Function, Kind, Operand, Space, Type};
use rustc_hash::FxHashMap;

use super::{Frame, Guide, Halt, Machine, site_text};
use crate::memory::{Flat, Place};
use crate::world::{Class, Settings, Side};
use crate::{Lanes, Scalar, Value, World};

const MAX_DEPTH: usize = 100_000;
/// A copy or a fill takes a step for this many bytes.
const BYTES_PER_STEP: u64 = 64;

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
    /// The instructions that made poison from operands that had none, each once.
    pub poison_sources: Vec<String>,
    /// Whether a `freeze` met poison, so that this is one of several possible runs.
    pub has_chosen: bool,
    /// It took zero for an `undef` constant.
    pub has_met_undef: bool,
    pub has_read_unwritten: bool,
}

/// Runs a function that calls no other and takes no pointer.
pub fn run(function: &Function, arguments: &[Value<Bits>], step_limit: u64) -> Run {
    Runner::new(function).run(&[], arguments, step_limit)
}

pub struct Runner<'f> {
    world: World<'static, Concrete>,
    function: &'f Function,
}

#[derive(Default)]
struct Watch {
    is_fed_poison: bool,
    poison_sources: Vec<String>,
    has_chosen: bool,
    extra_steps: u64,
}

fn has_poison(value: &Value<Bits>) -> bool {
    value.iter().any(|lane| lane.poison.is_one())
}

impl Guide<Concrete> for Watch {
    #[inline]
    fn before(
        &mut self,
        machine: &mut Machine<'_, '_, Concrete>,
        operands: &mut [Value<Bits>],
    ) -> Result<(), Halt> {
        self.is_fed_poison = operands.iter().any(has_poison);
        if let Kind::Copy { .. } | Kind::Fill(_) =
            machine.frame.function.instructions[machine.frame.index].kind
        {
            self.extra_steps +=
                operands[2][0].bits.low_word().min(Flat::MAX_OBJECT_BYTES) / BYTES_PER_STEP;
        }
        Ok(())
    }

    #[inline]
    fn after(&mut self, machine: &mut Machine<'_, '_, Concrete>) {
        let Frame { function, index, values, .. } = &machine.frame;
        if !self.is_fed_poison && has_poison(&values[*index]) && machine.behavior.hazards.is_empty()
        {
            let text = site_text(function, *index);
            self.poison_sources.extend((!self.poison_sources.contains(&text)).then_some(text));
        }
    }

    fn frozen(
        &mut self,
        machine: &mut Machine<'_, '_, Concrete>,
        value: &Value<Bits>,
    ) -> Result<Lanes<Bits>, Halt> {
        self.has_chosen |= self.is_fed_poison
            && machine.frame.function.instructions[machine.frame.index].is_freeze();
        Ok(machine.frozen(value, machine.site()))
    }
}

/// Where a frame goes on.
struct Cursor {
    block: BlockId,
    rest: Range<usize>,
}

impl<'f> Runner<'f> {
    pub fn new(function: &'f Function) -> Self {
        let mut world = World::new(&Concrete, [function; 2], Settings::default());
        world.flat = Some(Flat::default());
        Self { world, function }
    }

    /// Makes an object that holds `bytes`, aligned to 4096, and points at it.
    pub fn add_object(&mut self, name: &str, bytes: &[u8], space: Space) -> Value<Bits> {
        let mut machine = Machine::new(&mut self.world, self.function, Side::Source);
        let id = machine.new_object(
            name,
            Class::Heap,
            Bits::new(space.bits.into(), bytes.len() as u64),
            4096,
            space,
        );
        let pointer = self.world.pointer_to(id, space.bits.into());
        self.world.set_bytes(&Place::of(&pointer), bytes);
        pointer.into()
    }

    /// `None` for poison.
    pub fn bytes_at(&mut self, pointer: &Value<Bits>, count: u64) -> Vec<Option<u8>> {
        self.world.bytes_at(&Place::of(&pointer[0]), count)
    }

    /// Runs for at most `step_limit` instructions and branches. It may call `others`.
    pub fn run(
        &mut self,
        others: &'f [Function],
        arguments: &[Value<Bits>],
        step_limit: u64,
    ) -> Run {
        let mut machine = Machine::new(&mut self.world, self.function, Side::Source);
        arguments.iter().for_each(|argument| machine.pass_given(argument.clone()));
        let (mut watch, by_name) = (
            Watch::default(),
            others.iter().map(|function| (function.name.as_str(), function)).collect(),
        );
        let ending = follow(&mut machine, &by_name, &mut watch, step_limit)
            .expect_err("it goes on until it ends");
        let (has_met_undef, has_read_unwritten) = self
            .world
            .flat
            .as_ref()
            .map(|flat| (flat.has_met_undef, flat.has_read_unwritten))
            .unwrap_or_default();
        Run {
            ending,
            poison_sources: watch.poison_sources,
            has_chosen: watch.has_chosen,
            has_met_undef,
            has_read_unwritten,
        }
    }
}

#[inline]
fn check(machine: &Machine<'_, '_, Concrete>) -> Result<(), Ending> {
    match (machine.world.opaque_constants.first(), machine.behavior.hazards.first()) {
        (Some(what), _) => Err(Ending::Unmodelled(what.clone())),
        (_, Some(hazard)) => {
            Err(Ending::Undefined(site_text(machine.frame.function, hazard.at.site.index)))
        }
        _ => Ok(()),
    }
}

fn callee<'f>(
    machine: &Machine<'_, '_, Concrete>,
    functions: &FxHashMap<&str, &'f Function>,
    call: &Call,
    pointer: Option<&Value<Bits>>,
) -> Result<&'f Function, Ending> {
    let (caller, index) = (machine.frame.function, machine.frame.index);
    let Some(pointer) = pointer.filter(|_| call.callee.is_operand()) else {
        return Err(Ending::Unmodelled(call.name.clone()));
    };
    let id = pointer[0].based().object.low_word() as u32;
    let object = machine
        .world
        .object(id)
        .filter(|_| !has_poison(pointer))
        .ok_or_else(|| Ending::Undefined(site_text(caller, index)))?;
    let function = functions.get(&*object.name).ok_or_else(|| {
        Ending::Unmodelled(format!("a call of {}, which this module does not define,", object.name))
    })?;
    let instruction = &caller.instructions[index];
    let given = instruction.operands[..instruction.operands.len() - 1]
        .iter()
        .map(|operand| caller.type_of(operand));
    let fits = given
        .take(function.parameters.len())
        .chain([&instruction.ty])
        .eq(function.signature_types());
    let refusal = super::refusal(function).or_else(|| {
        (!fits).then(|| format!("a call of {} with other types than it has", function.name))
    });
    refusal.map_or(Ok(function), |what| Err(Ending::Unmodelled(what)))
}

fn follow<'m>(
    machine: &mut Machine<'m, 'static, Concrete>,
    functions: &FxHashMap<&str, &'m Function>,
    watch: &mut Watch,
    step_limit: u64,
) -> Result<std::convert::Infallible, Ending> {
    let start =
        |function: &Function| Cursor { block: 0, rest: function.blocks[0].instructions.clone() };
    let (mut cursor, mut callers, mut exits) =
        (start(machine.frame.function), Vec::<(Frame<'m, Bits>, Cursor)>::new(), 0);
    loop {
        check(machine)?;
        if machine.steps + exits + watch.extra_steps >= step_limit {
            return Err(Ending::OutOfSteps);
        }
        let function = machine.frame.function;
        if let Some(index) = cursor.rest.next() {
            let Kind::Call(call) = &function.instructions[index].kind else {
                machine.step(index, watch).map_err(|_| Ending::OutOfSteps)?;
                continue;
            };
            if call.callee == Callee::Hint || function.instructions[index].scopes.declared.is_some()
            {
                continue;
            }
            let operands = machine.operands(index, watch).map_err(|_| Ending::OutOfSteps)?;
            check(machine)?;
            let callee = callee(machine, functions, call, operands.last())?;
            if callers.len() == MAX_DEPTH {
                return Err(Ending::Unmodelled(format!("a depth of over {MAX_DEPTH} calls")));
            }
            callers.push((
                std::mem::replace(&mut machine.frame, Frame::new(&Concrete, callee)),
                std::mem::replace(&mut cursor, start(callee)),
            ));
            operands
                .into_iter()
                .take(callee.parameters.len())
                .for_each(|argument| machine.pass_given(argument));
            continue;
        }
        exits += 1;
        let exit = &function.blocks[cursor.block].exit;
        machine.frame.index = machine.frame.function.exit_site(cursor.block);
        let operand = match (exit, exit.operand()) {
            (Exit::Switch { .. }, Some(undef @ Operand::Constant(_)))
                if undef.content() == Some(&Content::Undef) =>
            {
                Scalar::poison(&Concrete, function.type_of(undef).lane_bits()).into()
            }
            (_, operand) => operand.map(|operand| machine.read(operand)).unwrap_or_default(),
        };
        if let Exit::Return(_) = exit {
            let result = machine.returned(operand);
            check(machine)?;
            let Some((frame, place)) = callers.pop() else { return Err(Ending::Returned(result)) };
            std::mem::replace(&mut machine.frame, frame)
                .stack
                .into_iter()
                .for_each(|id| machine.world.release(id));
            cursor = place;
            let is_void = machine.frame.function.instructions[machine.frame.index].ty == Type::Void;
            machine.define(machine.frame.index, if is_void { Value::default() } else { result });
        } else if let Some((next, _)) =
            machine.ways(exit, &operand).pop().filter(|_| machine.behavior.hazards.is_empty())
        {
            let values = machine.incoming(cursor.block, next);
            cursor = Cursor { block: next, rest: function.blocks[next].instructions.clone() };
            for (value, index) in values.into_iter().zip(cursor.rest.by_ref()) {
                machine.frame.index = index;
                machine.define(index, value);
            }
        }
    }
}
