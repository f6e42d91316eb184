//! The calling convention: where arguments and results are, and what a call keeps.

use pebble_bits::Domain;
use pebble_ir::{Constraints, Format, Function, Instruction, Kind, Passing, Type};

use crate::isa::Register;
use crate::library;

const FAST_CONVENTION: u32 = 8;
/// The attributes that change how a function is entered or left, and have no model.
const UNUSUAL: [&str; 12] = [
    "alignstack",
    "nest",
    "swiftself",
    "swifterror",
    "swiftasync",
    "inalloca",
    "preallocated",
    "byref",
    "returns_twice",
    "naked",
    "prologue",
    "interrupt",
];
/// The symbol that `gp` holds, where a linker has defined it.
pub const GLOBAL_POINTER: &str = "@\"__global_pointer$\"";
pub const STACK_ALIGNMENT: i64 = 16;

/// What the bits above a value are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    Sign,
    Zero,
    /// As above a `float` in its register.
    Ones,
    Any,
}

impl Extension {
    /// `value` in as many bits as `other` has, which gives those that may be any.
    pub fn of<D: Domain>(self, d: &D, value: &D::Word, other: &D::Word) -> D::Word {
        let (width, whole) = (d.width(value), d.width(other));
        match self {
            _ if width == whole => value.clone(),
            Self::Sign | Self::Zero => d.extend(value, whole, self == Self::Sign),
            Self::Ones => d.concat(&d.number(whole - width, -1), value),
            Self::Any => d.concat(&d.extract(other, width, whole - width), value),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Register(Register),
    /// Eight bytes, this far above the stack pointer of the call.
    Stack(i64),
}

/// Some bits of one scalar of a value.
#[derive(Clone, Copy)]
pub struct Piece {
    pub lane: usize,
    pub low: u32,
    pub bits: u32,
    pub place: Place,
    pub extension: Extension,
}

pub struct Signature {
    pub arguments: Vec<Vec<Piece>>,
    pub result: Vec<Piece>,
    pub stack_bytes: i64,
}

/// A callee may have to leave it as it was.
pub fn is_saved(register: Register) -> bool {
    matches!(register.0 % 32, 8 | 9 | 18..=27) || matches!(register.0, 2..=4)
}

/// Whether a callee leaves `value` in it. Of floating-point numbers, it keeps only those that its ABI knows.
pub fn is_preserved<D: Domain>(
    d: &D,
    register: Register,
    value: &D::Word,
    float_bits: u32,
) -> D::Word {
    match float_bits {
        _ if !is_saved(register) || !register.is_float() => d.bool(is_saved(register)),
        32 => d.eq(&d.extract(value, 32, 32), &d.number(32, -1)),
        _ => d.bool(float_bits > 32),
    }
}

/// A signal handler relies on it at any time.
pub fn is_fixed(register: Register) -> bool {
    matches!(register, Register::GLOBAL | Register::THREAD)
}

/// A temporary that the linker may use on the way to a callee.
pub fn is_scratch(register: Register) -> bool {
    matches!(register.0, 5..=7 | 28..=31)
}

/// Fails if the text of one of the `attributes` names an [`UNUSUAL`] one.
fn refuse_unusual<'a>(attributes: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut words = attributes
        .flat_map(|own| own.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    words
        .find(|own| UNUSUAL.contains(own))
        .map_or(Ok(()), |word| Err(format!("the attribute `{word}` in machine code")))
}

/// The registers that are still free, the next one last.
struct Free {
    integers: Vec<u8>,
    floats: Vec<u8>,
    float_bits: u32,
    /// Then it is the processor, and not the file's ABI, that decides where a floating-point number goes.
    is_fast: bool,
    stack_bytes: i64,
}

impl Signature {
    pub fn of_function(function: &Function, float_bits: u32) -> Result<Self, String> {
        refuse_unusual(function.unmodelled.iter().map(|own| &*own.text))?;
        let arguments = function.parameters.iter().map(|own| (&own.ty, &own.constraints));
        let passing = Passing { convention: function.calling_convention, fixed_arguments: None };
        Self::new(arguments, (&function.result, &function.result_constraints), passing, float_bits)
    }

    /// Of a call, or of the function of the C library that does what `instruction` does.
    pub fn of_call(
        function: &Function,
        instruction: &Instruction,
        float_bits: u32,
    ) -> Result<Self, String> {
        let mut types =
            instruction.operands.iter().map(|own| function.type_of(own)).collect::<Vec<_>>();
        let (mut result, mut constraints) = (&instruction.ty, &instruction.operand_constraints[..]);
        let (mut passing, plain, size) =
            (Passing::default(), Constraints::default(), Type::Int(64));
        match &instruction.kind {
            Kind::Call(call)
                if call.callee.is_operand() && types.len() == constraints.len() + 1 =>
            {
                refuse_unusual(call.texts())?;
                if call.passing.0.fixed_arguments.is_some()
                    && call.texts().any(|own| own == "musttail")
                {
                    return Err("a `musttail` call that forwards variable arguments".to_owned());
                }
                (passing, _) = (call.passing.0, types.pop());
            }
            _ if library::names(instruction).is_empty() => {
                return Err(format!(
                    "`{}` in machine code",
                    function.instruction_text(instruction)
                ));
            }
            Kind::CompareBytes { .. } => types.push(&size),
            Kind::Copy { .. } | Kind::Fill(_) => {
                (types[2], result, constraints) = (&size, types[0], &[])
            }
            _ => {}
        }
        let arguments = types.into_iter().zip(constraints.iter().chain(std::iter::repeat(&plain)));
        Self::new(arguments, (result, &instruction.constraints), passing, float_bits)
    }

    fn new<'a>(
        arguments: impl Iterator<Item = (&'a Type, &'a Constraints)>,
        result: (&Type, &Constraints),
        Passing { convention, fixed_arguments }: Passing,
        float_bits: u32,
    ) -> Result<Self, String> {
        let (integers, floats): (Vec<_>, Vec<_>) = match convention {
            0 => ((10..18).collect(), (10..18).collect()),
            FAST_CONVENTION => {
                ((10..18).chain(28..32).collect(), (10..18).chain(0..8).chain(28..32).collect())
            }
            _ => return Err(format!("the calling convention {convention}")),
        };
        let free = |integers: &[u8], floats: &[u8]| Free {
            integers: integers.iter().rev().copied().collect(),
            floats: floats.iter().rev().map(|own| own + 32).collect(),
            float_bits,
            is_fast: convention == FAST_CONVENTION,
            stack_bytes: 0,
        };
        let (mut for_arguments, mut for_result) =
            (free(&integers, &floats), free(&integers[..2], &floats[..2]));
        let is_fixed = |index: usize| fixed_arguments.is_none_or(|count| index < count);
        let arguments = arguments
            .enumerate()
            .map(|(index, own)| for_arguments.take(own, is_fixed(index)))
            .collect::<Result<_, _>>()?;
        let pieces = for_result.take(result, true)?;
        if for_result.stack_bytes > 0 {
            return Err(format!("a result of type {}", result.0));
        }
        Ok(Self { arguments, result: pieces, stack_bytes: for_arguments.stack_bytes })
    }
}

impl Free {
    fn take(
        &mut self,
        (ty, constraints): (&Type, &Constraints),
        is_fixed: bool,
    ) -> Result<Vec<Piece>, String> {
        if constraints.byval.is_some() {
            return Err("an argument that is `byval`".to_owned());
        }

        let refusal = || Err(format!("an argument or a result of type {ty}"));
        let has = |word: &str| constraints.abi.iter().any(|own| own == word);
        let asked = if has("signext") {
            Extension::Sign
        } else if has("zeroext") {
            Extension::Zero
        } else {
            Extension::Any
        };
        if has("inreg") {
            return Err("an argument that is `inreg`".to_owned());
        } else if ty.scalar_count() > 2 || ty.lanes().is_some() {
            return refusal();
        }
        let mut pieces = Vec::new();
        for (lane, scalar) in ty.scalars().into_iter().enumerate() {
            let (bits, is_float) = (
                scalar.lane_bits(),
                matches!(scalar, Type::Float(Format::Single | Format::Double)),
            );
            let is_pair = *scalar == Type::Int(128) && is_fixed && self.integers.len() >= 2;
            if !(is_float || is_pair || matches!(scalar, Type::Int(..=64) | Type::Pointer(_))) {
                return refusal();
            }
            if is_float && self.is_fast && (bits > self.float_bits || self.floats.is_empty()) {
                return Err(format!(
                    "a {scalar} under `fastcc`, where the ABI has no register for it"
                ));
            }
            for low in (0..bits).step_by(64) {
                let float = (is_float && is_fixed && bits <= self.float_bits)
                    .then(|| self.floats.pop())
                    .flatten();
                let place = float
                    .or_else(|| self.integers.pop())
                    .map_or(Place::Stack(self.stack_bytes), |own| Place::Register(Register(own)));
                self.stack_bytes += if matches!(place, Place::Stack(_)) { 8 } else { 0 };
                pieces.push(Piece {
                    lane,
                    low,
                    bits: bits.min(64),
                    place,
                    extension: float.map_or(asked, |_| Extension::Ones),
                });
            }
        }
        Ok(pieces)
    }
}
