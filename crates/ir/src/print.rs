//! Writes instructions as LLVM IR: exactly for integer operations, and in outline for the others.

use std::fmt;

use itertools::Itertools;

use super::{Constraints, Exit, Function, Instruction, Kind, Lane, Operand, Type};
use crate::{Flags, Form, Op, Shape};

impl Function {
    pub fn operand_text(&self, operand: &Operand) -> String {
        let constant = match operand {
            Operand::Parameter(index) => return self.parameters[*index].name.clone(),
            Operand::Instruction(index) => return self.instructions[*index].name.clone(),
            Operand::Constant(constant) => constant,
        };
        match (&constant.ty, &constant.lanes[0]) {
            (Type::Pointer, Lane::Bits(_)) => "null".to_owned(),
            (ty, Lane::Opaque(text)) => text.trim_start_matches(&format!("{ty} ")).to_owned(),
            (Type::Vector { width, .. }, Lane::Bits(value))
                if constant.lanes.iter().all_equal() =>
            {
                format!("splat (i{width} {value})")
            }
            (_, first) if constant.lanes.iter().all_equal() => first.to_string(),
            (ty, _) => {
                let lanes = ty.scalar_widths().into_iter().zip(&constant.lanes);
                format!("<{}>", lanes.map(|(width, lane)| format!("i{width} {lane}")).format(", "))
            }
        }
    }

    fn typed(&self, operand: &Operand) -> String {
        format!("{} {}", self.type_of(operand), self.operand_text(operand))
    }

    /// `%sum = add nsw i8 %x, 1`.
    pub fn instruction_text(&self, instruction: &Instruction) -> String {
        let (operands, ty) = (&instruction.operands, &instruction.ty);
        let all = operands.iter().map(|operand| self.typed(operand)).join(", ");
        let body = match &instruction.kind {
            Kind::Op(op, flags) if op.is_call() => self.call_text(instruction, *op, *flags),
            Kind::WithOverflow([op, _]) => self.call_text(instruction, *op, Flags::new()),
            Kind::Op(op, flags) => {
                let flags: String = flags.iter().map(|flag| format!(" {flag}")).collect();
                let pair =
                    || format!("{}, {}", self.typed(&operands[0]), self.operand_text(&operands[1]));
                match op.shape() {
                    Shape::Test => format!("icmp{flags} {op} {}", pair()),
                    Shape::Uniform(2) => format!("{op}{flags} {}", pair()),
                    Shape::Widen | Shape::Narrow => format!("{op}{flags} {all} to {ty}"),
                    _ => format!("{op} {all}"),
                }
            }
            Kind::ExtractField(field) => format!("extractvalue {all}, {field}"),
            Kind::InsertField(field) => format!("insertvalue {all}, {field}"),
            Kind::ExtractElement => format!("extractelement {all}"),
            Kind::InsertElement => format!("insertelement {all}"),
            Kind::Shuffle(_) => format!("shufflevector {all}, …"),
            Kind::Bitcast => format!("bitcast {all} to {ty}"),
            Kind::Reduce(op) => format!("call {ty} @llvm.vector.reduce.{op}({all})"),
            Kind::X86(_) => format!("call {ty} @llvm.x86.…({all})"),
            Kind::Phi(blocks) => {
                let edge = |(operand, block): (&Operand, &usize)| {
                    format!("[ {}, {} ]", self.operand_text(operand), self.blocks[*block].name)
                };
                format!("phi {ty} {}", operands.iter().zip(blocks).map(edge).format(", "))
            }
            Kind::Assume => format!("call void @llvm.assume({all})"),
            Kind::AssumeAligned { align, .. } => {
                format!("call void @llvm.assume(i1 true) [ \"align\"({all}, i64 {align}) ]")
            }
            Kind::Address(_, wrap) => {
                format!("getelementptr {}…, {all}", if wrap.inbounds { "inbounds " } else { "" })
            }
            Kind::PointerToInt => format!("ptrtoint {all} to {ty}"),
            Kind::Alloca { bytes, align } => format!("alloca [{bytes} x i8], align {align}"),
            Kind::Load { align } => format!("load {ty}, {all}, align {align}"),
            Kind::Store { align } => format!("store {all}, align {align}"),
            Kind::Opaque(opaque) => match (opaque.key[0].as_str(), operands.split_last()) {
                (opcode @ ("call" | "invoke" | "callbr"), Some((callee, arguments))) => {
                    let arguments = arguments.iter().map(|argument| self.typed(argument));
                    format!(
                        "{opcode} {ty} {}({})",
                        self.operand_text(callee),
                        arguments.format(", ")
                    )
                }
                (opcode, _) => format!("{opcode} {all}").trim_end().to_owned(),
            },
        };
        if instruction.name.is_empty() { body } else { format!("{} = {body}", instruction.name) }
    }

    fn call_text(&self, instruction: &Instruction, op: Op, flags: Flags) -> String {
        let mangled = |ty: &Type| {
            ty.lanes().map_or(ty.to_string(), |lanes| {
                format!("v{lanes}i{}", ty.width().unwrap_or_default())
            })
        };
        let mut name = op.intrinsic_name().unwrap_or_default();
        if op.form() == Form::Intrinsic && op.shape() == Shape::ThreeWay {
            name += &format!(".{}", mangled(&instruction.ty));
        }
        let flag = (!op.flags().is_empty()).then(|| format!("i1 {}", !flags.is_empty()));
        let arguments =
            instruction.operands.iter().map(|operand| self.typed(operand)).chain(flag).join(", ");
        let suffix = mangled(self.type_of(&instruction.operands[0]));
        format!("call {}{} @{name}.{suffix}({arguments})", instruction.constraints, instruction.ty)
    }

    pub fn exit_text(&self, exit: &Exit) -> String {
        let label = |block: &usize| format!("label {}", self.blocks[*block].name);
        match exit {
            Exit::Return(Some(value)) => format!("ret {}", self.typed(value)),
            Exit::Return(None) => "ret void".to_owned(),
            Exit::Jump(next) => format!("br {}", label(next)),
            Exit::Switch { value, cases, default } => match cases.as_slice() {
                [(case, then)] if *case == pebble_bits::Bits::bool(true) => {
                    format!("br {}, {}, {}", self.typed(value), label(then), label(default))
                }
                _ => {
                    let cases =
                        cases.iter().map(|(case, block)| format!("{case:?}, {}", label(block)));
                    format!(
                        "switch {}, {} [ {} ]",
                        self.typed(value),
                        label(default),
                        cases.format(" ")
                    )
                }
            },
            Exit::Unreachable => "unreachable".to_owned(),
        }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter().map(|parameter| {
            format!("{} {}{}", parameter.ty, parameter.constraints, parameter.name)
        });
        write!(f, "define ")?;
        if self.calling_convention != 0 {
            write!(f, "cc {} ", self.calling_convention)?;
        }
        writeln!(
            f,
            "{}{} {}({}) {{",
            self.result_constraints,
            self.result,
            self.name,
            parameters.format(", ")
        )?;
        for block in &self.blocks {
            if self.blocks.len() > 1 {
                writeln!(f, "{}:", &block.name[1..])?;
            }
            for instruction in &self.instructions[block.instructions.clone()] {
                writeln!(f, "  {}", self.instruction_text(instruction))?;
            }
            writeln!(f, "  {}", self.exit_text(&block.exit))?;
        }
        writeln!(f, "}}")
    }
}

/// The attributes of an integer, each followed by a space.
impl fmt::Display for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.abi.iter().try_for_each(|word| write!(f, "{word} "))?;
        f.write_str(if self.noundef { "noundef " } else { "" })?;
        match self.ranges.first().map(Vec::as_slice) {
            Some([[low, high]]) => {
                write!(f, "range(i{} {}, {}) ", low.width(), low.to_signed(), high.to_signed())
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bits(value) => value.fmt(f),
            Self::Poison => f.write_str("poison"),
            Self::Undef => f.write_str("undef"),
            Self::Opaque(text) => f.write_str(text),
        }
    }
}
