//! Floating-point instructions, intrinsics and library functions.

use pebble_ir::{Denormals, FastMath, FastMathFlags, Float, FloatOp, Format, Kind, Type};
use pebble_llvm::Opcode::*;
use pebble_llvm::{Instruction as Source, Value};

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

pub fn flags_of(source: Source<'_>) -> FastMathFlags {
    FastMathFlags::from_u32_truncated(source.fast_math_flags())
}

/// The classes that these flags make poison in a result.
pub fn excluded_classes(flags: FastMathFlags) -> u16 {
    [(FastMath::NoNans, 0x3), (FastMath::NoInfs, 0x204)]
        .into_iter()
        .filter(|(flag, _)| flags.contains(*flag))
        .map(|(_, mask)| mask)
        .sum()
}

impl<'m> Body<'_, 'm> {
    pub fn float_instruction(&mut self, source: Source<'m>) -> Modelled<'m> {
        let op = match source.opcode() {
            LLVMFNeg => FloatOp::Negate,
            LLVMFAdd => FloatOp::Add,
            LLVMFSub => FloatOp::Sub,
            LLVMFMul => FloatOp::Mul,
            LLVMFDiv => FloatOp::Div,
            LLVMFRem => FloatOp::Rem,
            LLVMFPTrunc | LLVMFPExt => FloatOp::Convert,
            LLVMFCmp => FloatOp::Compare(source.float_relations()?),
            LLVMSelect if !flags_of(source).is_empty() => FloatOp::Select,
            opcode @ (LLVMFPToSI | LLVMFPToUI) => {
                FloatOp::ToInteger { is_signed: opcode == LLVMFPToSI, saturates: false }
            }
            opcode @ (LLVMSIToFP | LLVMUIToFP) => {
                FloatOp::OfInteger { is_signed: opcode == LLVMSIToFP, nneg: source.has_nneg() }
            }
            _ => return None,
        };
        self.float(source, op, flags_of(source), source.operands().collect())
    }

    pub fn float_call(
        &mut self,
        source: Source<'m>,
        name: &str,
        arguments: &[Value<'m>],
    ) -> Modelled<'m> {
        let (mut flags, mut operands) = (flags_of(source), arguments.to_vec());
        let op = match name.strip_prefix("llvm.") {
            Some(rest) if rest.starts_with("is.fpclass.") => {
                FloatOp::IsInClass(operands.pop()?.integer()?.low_word() as u16)
            }
            Some(rest) => {
                rest.match_indices('.').find_map(|(end, _)| FloatOp::from_name(&rest[..end]))?
            }
            None => {
                let of_library = |name: &str| match name {
                    "fmin" | "fmax" => FloatOp::from_name(&format!("{}num", &name[1..])),
                    _ => FloatOp::from_name(name).filter(|op| {
                        matches!(op, FloatOp::Abs | FloatOp::CopySign | FloatOp::Round(_))
                    }),
                };
                let op = of_library(name).or_else(|| of_library(name.strip_suffix(['f', 'l'])?))?;
                // C leaves the order of the two zeros open.
                flags.extend(
                    matches!(op, FloatOp::Extreme { .. }).then_some(FastMath::NoSignedZeros),
                );
                op
            }
        };
        self.float(source, op, flags, operands)
    }

    fn float(
        &mut self,
        source: Source<'m>,
        op: FloatOp,
        flags: FastMathFlags,
        operands: Vec<Value<'m>>,
    ) -> Modelled<'m> {
        let [first, ty] = [*operands.first()?, *source].map(|value| self.lifter.ty(value.ty()));
        let is_modelled = |ty: &Type| ty.layout().is_some() || ty.width().is_some();
        let environment = self.environment.filter(|_| is_modelled(&first) && is_modelled(&ty))?;
        let denormals = [environment.of(&first)[0], environment.of(&ty)[1]];
        Some((Kind::Float(Float { op, flags, denormals }), operands))
    }
}
