//! Runs the code on a specimen.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::{Bits, Concrete};
use pebble_interp::Value;
use pebble_refine::Reason;
use pebble_refine::specimen::Run;
use pebble_solver::Budget;

use super::Halt;
use super::environment::{Environment, STACK_TOP};
use crate::abi::{GLOBAL_POINTER, Piece, Place, is_preserved};
use crate::isa::{Effect, Instruction, Register};
use crate::{Memory, Simulator, Stop, Subject};

const MAX_STEPS: usize = 10_000;
const CALLER: u64 = 0x3f_0000_0000;

/// An instruction that has run, with the registers that it has written, or else read.
pub struct Step {
    pub instruction: Instruction,
    pub offset: u64,
    pub values: Vec<(Register, u64)>,
}

pub struct Trial<'e, 'd> {
    pub subject: &'e Subject<'e>,
    pub machine: Simulator<'e>,
    pub memory: Environment<'e, 'd>,
    pub steps: Vec<Step>,
    /// The allocations that the machine has made too, by their stage and their place in it.
    pub allocated: Vec<(usize, usize)>,
    pub entry: [u64; Register::COUNT],
    pub rng: Rng,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Fault(at) => Self::Fault(Reason::Undefined, format!("it cannot access {at:#x}")),
            Stop::Trap => Self::Fault(Reason::Undefined, "it traps".to_owned()),
            Stop::Unmodelled(_) => Self::Unclear,
        }
    }
}

impl<'e, 'd> Trial<'e, 'd> {
    /// As a caller leaves the machine.
    pub fn new(subject: &'e Subject<'e>, run: &'e mut Run<'d>) -> Result<Self, Halt> {
        let (mut machine, arguments) =
            (Simulator::new(subject.image, subject.code.start), run.arguments.clone());
        // Each trial has other garbage in its registers.
        let mut rng = Rng::with_seed(
            arguments
                .iter()
                .flat_map(|own| own.iter())
                .fold(run.stages.len() as u64, |seed, own| {
                    seed.rotate_left(7) ^ own.bits.low_word()
                }),
        );
        for own in Register::all() {
            machine.registers[own.index()] = match own {
                Register::STACK => STACK_TOP,
                Register::RETURN_ADDRESS => CALLER,
                Register::GLOBAL => subject.image.address_of(GLOBAL_POINTER).unwrap_or(0),
                _ => rng.u64(..),
            };
        }
        let (memory, entry) = (Environment::new(subject, run), machine.registers);
        let mut trial =
            Self { subject, machine, memory, steps: Vec::new(), allocated: Vec::new(), entry, rng };
        for (value, pieces) in arguments.iter().zip(&subject.signature.arguments) {
            trial.put(value, pieces)?;
        }
        Ok(trial)
    }

    pub fn register(&self, register: Register) -> u64 {
        self.machine.registers[register.index()]
    }

    pub fn is_kept(&self, register: Register, value: u64) -> bool {
        is_preserved(&Concrete, register, &Bits::new(64, value), self.subject.image.float_bits)
            .is_one()
    }

    pub fn put(&mut self, value: &Value<Bits>, pieces: &[Piece]) -> Result<(), Halt> {
        for piece in pieces {
            let bits = value[piece.lane].bits.extract(piece.low, piece.bits);
            let word =
                piece.extension.of(&Concrete, &bits, &Bits::new(64, self.rng.u64(..))).low_word();
            match piece.place {
                Place::Register(register) => self.machine.registers[register.index()] = word,
                Place::Stack(offset) => {
                    self.memory.store(self.on_stack(offset), &word.to_le_bytes())?
                }
            }
        }
        Ok(())
    }

    pub fn on_stack(&self, offset: i64) -> u64 {
        self.register(Register::STACK).wrapping_add_signed(offset)
    }

    fn step(&mut self) -> Result<(), Halt> {
        let (Subject { code, image, .. }, address, before) =
            (self.subject, self.machine.next, self.machine.registers);
        let instruction = image.instruction(address).or(Err(Halt::Unclear))?;
        // What they point to is not there.
        let is_unset = |own: Register| {
            own == Register::THREAD || (own == Register::GLOBAL && before[own.index()] == 0)
        };
        if instruction.sources().any(is_unset) {
            return Err(Halt::Unclear);
        }
        let (result, effect) = (self.machine.step(&mut self.memory), instruction.effect());
        let values = match instruction.destination().filter(|_| result.is_ok()) {
            Some(to) => vec![(to, self.register(to))],
            None => instruction
                .sources()
                .filter(|own| *own != Register::ZERO)
                .unique()
                .map(|own| (own, before[own.index()]))
                .collect(),
        };
        self.steps.push(Step { instruction, offset: address - code.start, values });
        match result {
            Err(Stop::Trap) if self.may_do_without_call() => return Err(Halt::Unclear),
            result => result?,
        };
        self.memory.forget_below(self.register(Register::STACK));
        let link = if let Effect::Jump { link, .. } = effect { link } else { Register::ZERO };
        match self.machine.next {
            CALLER => self.leave(),
            next if code.contains(&next) && link == Register::ZERO && !self.may_recurse() => Ok(()),
            next if code.contains(&next) && (next != code.start || link == Register::ZERO) => {
                Err(Halt::Unclear)
            }
            _ if matches!(link, Register::ZERO | Register::RETURN_ADDRESS) => {
                self.call()?;
                self.machine.next = self.register(Register::RETURN_ADDRESS) & !1;
                match self.machine.next {
                    CALLER => self.leave(),
                    next if link == Register::ZERO || !code.contains(&next) => Err(self.astray()),
                    _ => Ok(()),
                }
            }
            _ => Err(Halt::Unclear),
        }
    }

    /// Whether the next instruction is the first, where the source calls itself: that may be a tail call.
    fn may_recurse(&self) -> bool {
        let Subject { code, function, .. } = self.subject;
        self.machine.next == code.start
            && function.operands().any(|own| {
                own.as_global()
                    .is_some_and(|name| self.subject.image.address_of(name) == Some(code.start))
            })
    }

    pub fn astray(&self) -> Halt {
        Halt::Fault(Reason::Undefined, format!("it goes on at {:#x}", self.machine.next))
    }

    pub fn follow(&mut self, budget: &Budget) -> Halt {
        let mut steps = (0..MAX_STEPS).take_while(|_| budget.spend(2).is_ok());
        steps.find_map(|_| self.step().err()).unwrap_or(Halt::Unclear)
    }
}
