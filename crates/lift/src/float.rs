//! Floating-point instructions, intrinsics and library functions.

use pebble_ir::{Denormals, Family, Flag, Flags, Float, FloatOp, Format, Kind, Op, Type};

use pebble_llvm::{Instruction as Source, Reading, Value};

use crate::function::Body;
use crate::instruction::Modelled;

/// What the string attributes of a function say of its arithmetic.
#[derive(Clone, Copy, Default)]
pub struct Environment {
    /// For operands and for results.
    denormals: [Denormals; 2],
    of_singles: Option<[Denormals; 2]>,
}

impl Environment {
    /// From texts such as `"denormal-fp-math"="ieee,ieee"`.
    pub fn new(attributes: &[String]) -> Self {
        let modes = |name: &str| {
            let value = attributes
                .iter()
                .find_map(|text| text.strip_prefix(&format!("\"{name}\"=")))?
                .trim_matches('"');
            let (output, input) = value.split_once(',').unwrap_or((value, value));
            Some([input, output].map(Denormals::from_name))
        };
        Self {
            denormals: modes("denormal-fp-math").unwrap_or_default(),
            of_singles: modes("denormal-fp-math-f32"),
        }
    }

    fn of(self, ty: &Type) -> [Denormals; 2] {
        self.of_singles
            .filter(|_| *ty.lane() == Type::Float(Format::Single))
            .unwrap_or(self.denormals)
    }
}

/// The classes that these flags make poison in a result.
pub fn excluded_classes(flags: Flags) -> u16 {
    [(Flag::NoNans, 0x3), (Flag::NoInfs, 0x204)]
        .into_iter()
        .filter(|(flag, _)| flags.contains(*flag))
        .map(|(_, mask)| mask)
        .sum()
}

impl<'m> Body<'_, 'm> {
    /// An instruction or an intrinsic. A `select` without flags is like any other.
    pub fn float_operation(&mut self, source: Source<'m>) -> Modelled<'m> {
        let seen = source.seen_with(Reading::FLOATS);
        let op = seen.class.op().filter(|op| *op != Op::FSelect || !seen.flags().is_empty())?;
        self.float(source, op.float()?, seen.flags(), source.operands().take(op.arity()).collect())
    }

    /// The functions of the C library that never touch `errno`.
    pub fn float_function(
        &mut self,
        source: Source<'m>,
        name: &str,
        arguments: &[Value<'m>],
    ) -> Modelled<'m> {
        let of_library = |name: &str| match name {
            "fmin" => Op::MinNum.float(),
            "fmax" => Op::MaxNum.float(),
            _ => Op::written(name, Family::Float)?
                .float()
                .filter(|op| matches!(op, FloatOp::Abs | FloatOp::CopySign | FloatOp::Round(_))),
        };
        let op = of_library(name).or_else(|| of_library(name.strip_suffix(['f', 'l'])?))?;
        let mut flags = source.fast_math_flags();
        // C leaves the order of the two zeros open.
        flags.extend(matches!(op, FloatOp::Extreme { .. }).then_some(Flag::NoSignedZeros));
        self.float(source, op, flags, arguments.to_vec())
    }

    fn float(
        &mut self,
        source: Source<'m>,
        op: FloatOp,
        flags: Flags,
        operands: Vec<Value<'m>>,
    ) -> Modelled<'m> {
        let [first, ty] = [*operands.first()?, *source].map(|value| self.lifter.ty(value.ty()));
        let is_modelled = |ty: &Type| ty.layout().is_some() || ty.width().is_some();
        let environment = self.environment.filter(|_| is_modelled(&first) && is_modelled(&ty))?;
        let denormals = [environment.of(&first)[0], environment.of(&ty)[1]];
        Some((Kind::Float(Float { op, flags, denormals }), operands))
    }
}
