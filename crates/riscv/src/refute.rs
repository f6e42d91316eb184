//! Runs a function and its code on the same arguments, to see them differ. A run that makes a call tells nothing.

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::sample::{edge_values, random_value};
use pebble_bits::{Bits, Concrete};
use pebble_interp::machine::{Ending, Runner};
use pebble_interp::{Scalar, Value};
use pebble_ir::{Content, Flag, FloatOp, Function, Kind, Type};
use pebble_refine::{Counterexample, Reason, Trace};
use pebble_solver::Budget;

use crate::abi::{Place, is_preserved};
use crate::isa::{Effect, Register};
use crate::{Simulator, Stop, Subject};

const RUNS: usize = 300;
const MAX_STEPS: u64 = 2000;
/// Of a longer path, the first and the last half of this many are shown.
const STEPS_SHOWN: usize = 40;
/// What each pointer points to.
const OBJECT_BYTES: usize = 64;
const STACK_TOP: u64 = 0x3f_ffff_f000;
const STACK_BYTES: u64 = 1 << 23;
const CALLER: u64 = 0x3f_0000_0000;

/// `suspects` has arguments that a failed proof has pointed to, if it knows them.
pub fn counterexample(
    subject: &Subject<'_>,
    suspects: &[Option<Bits>],
    budget: &Budget,
) -> Option<Counterexample> {
    (pebble_interp::machine::refusal(subject.function).is_none()
        && !has_other_runs(subject.function))
    .then_some(())?;
    let mut rng = Rng::with_seed(19);
    let runs = (0..RUNS).take_while(|_| budget.spend(MAX_STEPS).is_ok());
    runs.into_iter().find_map(|run| {
        Trial::new(subject, if run == 0 { suspects } else { &[] }, run, &mut rng).fault(&mut rng)
    })
}

/// Whether the interpreter's one run is not all that the function allows, beyond what the run itself tells.
fn has_other_runs(function: &Function) -> bool {
    let kinds = || function.instructions.iter().map(|own| &own.kind);
    let floats = || function.instructions.iter().filter_map(|own| own.float());
    let is_loose = floats().any(|own| {
        !(own.flags & (Flag::REWRITING | Flag::NoSignedZeros)).is_empty()
            || matches!(own.op, FloatOp::MulAdd { must_fuse: false } | FloatOp::Extreme { .. })
    });
    let shows_nan = floats().any(|own| own.chooses())
        && (floats().any(|own| matches!(own.op, FloatOp::CopySign | FloatOp::IsInClass))
            || kinds().any(|own| matches!(own, Kind::Bitcast | Kind::Store(_))));
    // The two runs have their globals and their frames at other addresses.
    let has_own_objects = kinds().any(|own| matches!(own, Kind::Allocate(_)))
        || function.operands().any(|own| {
            matches!(
                own.content(),
                Some(Content::Global(_) | Content::Expression(_) | Content::Parts(_))
            )
        });
    let shows_address = function.result.scalars().iter().any(|own| own.space().is_some())
        || function.instructions.iter().any(|own| match own.kind {
            Kind::PointerToInt { .. }
            | Kind::MaskPointer
            | Kind::IntToPointer
            | Kind::Copy { .. } => true,
            Kind::Load(_) => function.instructions.iter().any(|other| {
                matches!(other.kind, Kind::Store(_))
                    && function.type_of(&other.operands[0]).space().is_some()
            }),
            Kind::Store(_) | Kind::Op(..) => function.type_of(&own.operands[0]).space().is_some(),
            _ => false,
        });
    is_loose
        || shows_nan
        || (has_own_objects && shows_address)
        || kinds().any(|own| matches!(own, Kind::CompareBytes { .. }))
}

struct Trial<'s> {
    subject: &'s Subject<'s>,
    runner: Runner<'s>,
    arguments: Vec<Value<Bits>>,
    /// Each with the index of its argument.
    objects: Vec<(usize, Vec<u8>)>,
}

impl<'s> Trial<'s> {
    /// The first runs have small numbers, which keep loops short and read well.
    fn new(subject: &'s Subject<'s>, given: &[Option<Bits>], run: usize, rng: &mut Rng) -> Self {
        let mut trial = Self {
            subject,
            runner: Runner::new(subject.function),
            arguments: Vec::new(),
            objects: Vec::new(),
        };
        for (index, parameter) in subject.function.parameters.iter().enumerate() {
            if let Type::Pointer(space) = parameter.ty {
                let byte = |at: usize| {
                    if run >= RUNS / 2 {
                        rng.u8(..)
                    } else {
                        rng.u8(..10) * u8::from(at.is_multiple_of(4))
                    }
                };
                let bytes = (0..OBJECT_BYTES).map(byte).collect_vec();
                trial.arguments.push(trial.runner.add_object(&parameter.name, &bytes, space));
                trial.objects.push((index, bytes));
                continue;
            }
            let mut draw =
                |ty: &Type| match (given.get(index).cloned().flatten(), rng.usize(..=run / 20)) {
                    (Some(bits), _) if parameter.ty.scalar_count() == 1 => bits,
                    (_, 0) => Bits::new(ty.lane_bits(), rng.u64(..2 + run as u64 / 4)),
                    _ if rng.bool() => random_value(rng, ty.lane_bits()),
                    _ => rng.choice(edge_values(ty.lane_bits())).expect("there are some"),
                };
            let lanes = parameter
                .ty
                .scalars()
                .into_iter()
                .map(|ty| Scalar::defined(&Concrete, draw(ty)).into());
            trial.arguments.push(lanes.collect::<pebble_interp::Lanes<_>>().into());
        }
        trial
    }

    fn address(&self, argument: usize) -> u64 {
        self.arguments[argument][0].bits.low_word()
    }

    /// As a caller leaves it.
    fn machine(&self, rng: &mut Rng) -> Option<Simulator<'s>> {
        let Subject { image, code, signature, .. } = self.subject;
        let mut machine = Simulator::new(image, code.start);
        Register::all().for_each(|own| machine.registers[own.index()] = rng.u64(..));
        (
            machine.registers[Register::STACK.index()],
            machine.registers[Register::RETURN_ADDRESS.index()],
        ) = (STACK_TOP, CALLER);
        machine.registers[Register::GLOBAL.index()] =
            image.address_of(crate::abi::GLOBAL_POINTER).unwrap_or(0);
        machine
            .regions
            .push(STACK_TOP - STACK_BYTES..STACK_TOP.wrapping_add_signed(signature.stack_bytes));
        for (argument, bytes) in &self.objects {
            let region = self.address(*argument)..self.address(*argument) + bytes.len() as u64;
            region.clone().all(|at| image.section_at(at).is_none()).then_some(())?;
            machine.regions.push(region);
            machine.store(self.address(*argument), bytes).ok()?;
        }
        for (value, piece) in self
            .arguments
            .iter()
            .zip(&signature.arguments)
            .flat_map(|(value, all)| all.iter().map(move |own| (value, own)))
        {
            let word = piece.extension.of(
                &Concrete,
                &value[piece.lane].bits.extract(piece.low, piece.bits),
                &Bits::new(64, rng.u64(..)),
            );
            match piece.place {
                Place::Register(register) => machine.registers[register.index()] = word.low_word(),
                Place::Stack(offset) => machine
                    .store(STACK_TOP.wrapping_add_signed(offset), &word.low_word().to_le_bytes())
                    .ok()?,
            }
        }
        Some(machine)
    }

    fn fault(mut self, rng: &mut Rng) -> Option<Counterexample> {
        let (function, run) =
            (self.subject.function, self.runner.run(&[], &self.arguments, MAX_STEPS));
        let Ending::Returned(result) = run.ending else { return None };
        (!run.has_chosen && !run.has_met_undef && !run.has_read_unwritten).then_some(())?;
        let mut machine = self.machine(rng)?;
        let (entry, mut steps) = (machine.registers, Vec::new());
        let (reason, outcome) = match self.follow(&mut machine, &mut steps)? {
            Some(breach) => (Reason::Undefined, breach),
            None => self.difference(&machine, &entry, &result)?,
        };
        if steps.len() > STEPS_SHOWN {
            let omitted = ("…".to_owned(), format!("{} more", steps.len() - STEPS_SHOWN));
            steps.splice(STEPS_SHOWN / 2..steps.len() - STEPS_SHOWN / 2, [omitted]);
        }
        let text = |value: &Value<Bits>, ty: &Type| {
            value.text(ty, &|own| format!("{:#x}", own.bits.low_word()))
        };
        let trace = |outcome, steps| Trace {
            function: function.name.clone(),
            steps,
            outcome,
            has_chosen: false,
            has_drawn: false,
        };
        let memory = |(argument, bytes): &(usize, Vec<u8>)| {
            let words = bytes.chunks(4).map(|word| {
                word.iter().format_with("", |byte, f| f(&format_args!("{byte:02x}"))).to_string()
            });
            format!(
                "{} points to the bytes {}",
                function.parameters[*argument].name,
                words.format(" ")
            )
        };
        Some(Counterexample {
            reason,
            input: function
                .parameters
                .iter()
                .zip(&self.arguments)
                .map(|(own, value)| (own.name.clone(), text(value, &own.ty)))
                .collect(),
            memory: self.objects.iter().map(memory).collect(),
            undef: Vec::new(),
            source: trace(text(&result, &function.result), Vec::new()),
            target: trace(outcome, steps),
        })
    }

    /// Runs to the return, and gives what has kept it from that. `None` if the run tells nothing.
    fn follow(
        &self,
        machine: &mut Simulator<'_>,
        steps: &mut Vec<(String, String)>,
    ) -> Option<Option<String>> {
        let Subject { code, image, function, .. } = self.subject;
        while machine.next != CALLER {
            (steps.len() < 8 * MAX_STEPS as usize).then_some(())?;
            let (address, before) = (machine.next, machine.registers);
            let own = image.instruction(address).ok().filter(|_| code.contains(&address))?;
            // What they point to is not there.
            let is_unset = |own: Register| {
                own == Register::THREAD || (own == Register::GLOBAL && before[own.index()] == 0)
            };
            (!own.sources().any(is_unset)).then_some(())?;
            let (place, stop) = (
                format!("{}+{:#x}", &function.name[1..], address - code.start),
                machine.step().err(),
            );
            let values = |own: Register, all: &[u64]| format!("{own} = {:#x}", all[own.index()]);
            let note = match (own.destination(), own.effect()) {
                (Some(to), _) if stop.is_none() => values(to, &machine.registers),
                _ => own
                    .sources()
                    .filter(|own| *own != Register::ZERO)
                    .unique()
                    .map(|own| values(own, &before))
                    .join(", "),
            };
            steps.push((format!("{place}: {own}"), note));
            let is_return = matches!(
                own.effect(),
                Effect::Jump { link: Register::ZERO, base: Register::RETURN_ADDRESS, .. }
            );
            match stop {
                Some(Stop::Fault(at))
                    if image.is_foreign(at)
                        || (before[Register::STACK.index()]..STACK_TOP).contains(&at) =>
                {
                    return None;
                }
                Some(Stop::Fault(at)) => return Some(Some(format!("it cannot access {at:#x}"))),
                Some(Stop::Trap) => return Some(Some("it traps".to_owned())),
                Some(Stop::Unmodelled(_)) => return None,
                None if is_return && machine.next != CALLER && !code.contains(&machine.next) => {
                    return Some(Some("it does not return to its caller".to_owned()));
                }
                None => {}
            }
        }
        Some(None)
    }

    fn difference(
        &mut self,
        machine: &Simulator<'_>,
        entry: &[u64],
        result: &Value<Bits>,
    ) -> Option<(Reason, String)> {
        let types = self.subject.function.result.scalars();
        for piece in &self.subject.signature.result {
            let (Place::Register(register), Some(value)) =
                (piece.place, result[piece.lane].value())
            else {
                continue;
            };
            let found = Bits::new(64, machine.registers[register.index()]);
            let is_nan = types[piece.lane].layout().is_some_and(|layout| {
                let floats = pebble_bits::float::Floats { d: &Concrete, layout };
                floats.is_nan(&floats.split(value)).is_one()
            });
            let wanted =
                piece.extension.of(&Concrete, &value.extract(piece.low, piece.bits), &found);
            if found != wanted && !is_nan {
                return Some((
                    Reason::Value,
                    format!(
                        "{register} = {:#x}, where {:#x} is due",
                        found.low_word(),
                        wanted.low_word()
                    ),
                ));
            }
        }
        for (argument, bytes) in &self.objects {
            let wanted = self.runner.bytes_at(&self.arguments[*argument], bytes.len() as u64);
            for (offset, wanted) in
                (0..).zip(wanted).filter_map(|(offset, byte)| Some((offset, u64::from(byte?))))
            {
                let (name, found) = (
                    &self.subject.function.parameters[*argument].name,
                    machine.load(self.address(*argument) + offset, 1).ok()?,
                );
                if found != wanted {
                    return Some((
                        Reason::Memory,
                        format!("byte {offset} of {name} is {found:#x}, where {wanted:#x} is due"),
                    ));
                }
            }
        }
        let lost = Register::all().find(|own| {
            is_preserved(*own) && machine.registers[own.index()] != entry[own.index()]
        })?;
        Some((Reason::Undefined, format!("it does not restore {lost}")))
    }
}
