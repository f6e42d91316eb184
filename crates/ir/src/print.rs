//! Writes functions as LLVM IR. What was read from LLVM is quoted; integer operations, which Pebble also
//! makes and changes, are written out.

use std::fmt;

use itertools::Itertools;

use crate::{
    Constant, Constraints, Content, Exit, Flags, Form, Function, Instruction, Kind, Op, Operand,
    Shape, Type,
};

/// An instruction in a message has at most this many characters.
const MAX_QUOTED: usize = 160;

impl Function {
    pub fn operand_text(&self, operand: &Operand) -> String {
        match operand {
            Operand::Parameter(index) => self.parameters[*index].name.clone(),
            Operand::Instruction(index) => self.instructions[*index].name.clone(),
            Operand::Constant(constant) => constant.to_string(),
        }
    }

    fn typed(&self, operand: &Operand) -> String {
        format!("{} {}", self.type_of(operand), self.operand_text(operand))
    }

    /// `%sum = add nsw i8 %x, 1`, for a message.
    pub fn instruction_text(&self, instruction: &Instruction) -> String {
        let mut text = self.whole_text(instruction);
        if let Some((end, _)) = text.char_indices().nth(MAX_QUOTED) {
            text.replace_range(end.., "…");
        }
        text
    }

    fn whole_text(&self, instruction: &Instruction) -> String {
        let (operands, ty) = (&instruction.operands, &instruction.ty);
        let all = || operands.iter().map(|operand| self.typed(operand)).join(", ");
        let body = match &instruction.kind {
            _ if !instruction.text.0.is_empty() => instruction.text.0.clone(),
            Kind::Op(op, flags) if op.is_call() => self.call_text(instruction, *op, *flags),
            Kind::WithOverflow([op, _]) => self.call_text(instruction, *op, Flags::new()),
            Kind::Op(op, flags) => {
                let flags: String = flags.iter().map(|flag| format!(" {flag}")).collect();
                let pair =
                    || format!("{}, {}", self.typed(&operands[0]), self.operand_text(&operands[1]));
                match op.shape() {
                    Shape::Test => format!("icmp{flags} {op} {}", pair()),
                    Shape::Uniform(2) => format!("{op}{flags} {}", pair()),
                    Shape::Widen | Shape::Narrow => format!("{op}{flags} {} to {ty}", all()),
                    _ => format!("{op} {}", all()),
                }
            }
            Kind::Extract(field) => format!("extractvalue {}, {field}", all()),
            _ => format!("… {}", all()),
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
            Exit::Invoke([normal, unwind]) => {
                format!("  to {} unwind {}", label(normal), label(unwind))
            }
            Exit::Unwind => "; it unwinds".to_owned(),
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
                writeln!(f, "  {}", self.whole_text(instruction))?;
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

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.content, &self.ty) {
            (Content::Bits(value), Type::Vector { lane, .. }) => {
                write!(f, "splat ({lane} {value})")
            }
            (Content::Bits(value), _) => value.fmt(f),
            (Content::Zero, Type::Pointer(_)) => f.write_str("null"),
            (Content::Zero, _) => f.write_str("zeroinitializer"),
            (Content::Undef, _) => f.write_str("undef"),
            (Content::Poison, _) => f.write_str("poison"),
            (Content::Parts(parts), ty) => {
                let parts = parts
                    .iter()
                    .format_with(", ", |part, f| f(&format_args!("{} {part}", part.ty)));
                if ty.lanes().is_some() {
                    write!(f, "<{parts}>")
                } else {
                    write!(f, "{{ {parts} }}")
                }
            }
            (Content::Global(text) | Content::Opaque(text), _) => f.write_str(text),
            (Content::Expression(expression), _) => f.write_str(&expression.text.0),
        }
    }
}
