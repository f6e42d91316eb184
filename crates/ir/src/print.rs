//! Writes functions as LLVM IR. What was read from LLVM is quoted; operations, which Pebble also
//! makes and changes, are written out.

use std::fmt;

use itertools::Itertools;
use pebble_bits::Bits;

use crate::{
    Constant, Constraints, Content, Exit, Flag, Flags, Format, Function, Instruction, Kind, Op,
    Operand, Shape, Type,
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
        let operands = &instruction.operands;
        let all = || operands.iter().map(|operand| self.typed(operand)).join(", ");
        let body = match &instruction.kind {
            _ if !instruction.text.0.is_empty() => instruction.text.0.clone(),
            Kind::Op(op, flags) => self.operation_text(instruction, *op, *flags),
            Kind::WithOverflow([op, _]) => self.operation_text(instruction, *op, Flags::new()),
            Kind::Extract(field) => format!("extractvalue {}, {field}", all()),
            Kind::Phi(from) => {
                let input = |(value, block): (_, &usize)| {
                    format!("[ {}, {} ]", self.operand_text(value), self.blocks[*block].name)
                };
                format!(
                    "phi {} {}",
                    instruction.ty,
                    operands.iter().zip(from.iter()).map(input).format(", ")
                )
            }
            _ => format!("… {}", all()),
        };
        if instruction.name.is_empty() { body } else { format!("{} = {body}", instruction.name) }
    }

    /// Without the name.
    pub fn operation_text(&self, instruction: &Instruction, op: Op, flags: Flags) -> String {
        let typed =
            |own: &Operand| Typed { ty: self.type_of(own).clone(), text: self.operand_text(own) };
        let operands = instruction.operands.iter().map(typed).collect_vec();
        op.text(flags, &instruction.constraints.to_string(), &instruction.ty, &operands)
    }

    pub fn exit_text(&self, exit: &Exit) -> String {
        let label = |block: &usize| format!("label {}", self.blocks[*block].name);
        match exit {
            Exit::Return(Some(value)) => format!("ret {}", self.typed(value)),
            Exit::Return(None) => "ret void".to_owned(),
            Exit::Jump(next) => format!("br {}", label(next)),
            Exit::Switch { value, cases, default } => match cases.as_slice() {
                [(case, then)] if *case == Bits::bool(true) => {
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
            Exit::Unwind(_) => "; it unwinds".to_owned(),
            Exit::Unreachable => "unreachable".to_owned(),
        }
    }
}

/// An operand as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub ty: Type,
    pub text: String,
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

impl Type {
    /// As in the name of an intrinsic.
    pub fn mangled(&self) -> String {
        let lanes = self.lanes().map(|lanes| format!("v{lanes}")).unwrap_or_default();
        let letters = match self.lane() {
            Type::Pointer(space) => return format!("{lanes}p{}", space.number),
            Type::Float(Format::BFloat) => "bf",
            Type::Float(_) => "f",
            _ => "i",
        };
        format!("{lanes}{letters}{}", self.lane_bits())
    }
}

impl Op {
    /// An instruction without its name. `attributes` are those of a call's result, each with a space after it.
    pub fn text(self, flags: Flags, attributes: &str, ty: &Type, operands: &[Typed]) -> String {
        if self.is_call() {
            return self.call_text(flags, attributes, ty, operands);
        }
        let (name, all) = (self.spelling(), operands.iter().join(", "));
        let flags: String = flags.iter().map(|flag| format!(" {flag}")).collect();
        let pair = || format!("{}, {}", operands[0], operands[1].text);
        match self.shape() {
            Shape::Test if self.relations().is_some() => format!("fcmp{flags} {name} {}", pair()),
            Shape::Test => format!("icmp{flags} {name} {}", pair()),
            Shape::Uniform(2) => format!("{name}{flags} {}", pair()),
            Shape::Uniform(_) | Shape::Select => format!("{name}{flags} {all}"),
            Shape::Offset => format!("getelementptr{flags} i8, {all}"),
            _ => format!("{name}{flags} {all} to {ty}"),
        }
    }

    fn call_text(self, flags: Flags, attributes: &str, ty: &Type, operands: &[Typed]) -> String {
        let mut name = self.intrinsic_name().unwrap_or_default();
        if matches!(self.shape(), Shape::ThreeWay | Shape::Convert) {
            name += &format!(".{}", ty.mangled());
        }
        let is_argument = self.is_on_integers() && !self.flags().is_empty();
        let argument = is_argument.then(|| format!("i1 {}", !flags.is_empty()));
        let arguments = operands.iter().map(Typed::to_string).chain(argument).join(", ");
        let fast: String =
            (flags & Flag::FAST_MATH).iter().map(|flag| format!("{flag} ")).collect();
        format!("call {fast}{attributes}{ty} @{name}.{}({arguments})", operands[0].ty.mangled())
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

/// The attributes of a number, each followed by a space.
impl fmt::Display for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.abi.iter().try_for_each(|word| write!(f, "{word} "))?;
        f.write_str(if self.noundef { "noundef " } else { "" })?;
        if let Some((_, classes)) = self.excluded_classes {
            write!(f, "nofpclass({classes}) ")?;
        }
        match self.ranges.first().map(Vec::as_slice) {
            Some([[low, high]]) => {
                write!(f, "range(i{} {}, {}) ", low.width(), low.to_signed(), high.to_signed())
            }
            _ => Ok(()),
        }
    }
}

/// In LLVM's hexadecimal forms, where a `float` is the `double` of the same value or payload.
fn write_float(f: &mut fmt::Formatter<'_>, format: Format, bits: &Bits) -> fmt::Result {
    let low = bits.low_word();
    match format {
        Format::Half => write!(f, "0xH{low:04X}"),
        Format::BFloat => write!(f, "0xR{low:04X}"),
        Format::Single if f32::from_bits(low as u32).is_nan() => {
            write!(f, "0x{:016X}", (low >> 31) << 63 | 0x7ff << 52 | (low & 0x7f_ffff) << 29)
        }
        Format::Single => write!(f, "0x{:016X}", f64::from(f32::from_bits(low as u32)).to_bits()),
        Format::Double => write!(f, "0x{low:016X}"),
        Format::X87 => write!(f, "0xK{:020X}", bits.to_unsigned()),
        Format::Quad | Format::DoubleDouble => {
            let letter = if format == Format::Quad { 'L' } else { 'M' };
            write!(f, "0x{letter}{low:016X}{:016X}", bits.to_unsigned() >> 64)
        }
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.content, &self.ty) {
            (Content::Bits(_), Type::Vector { lane, .. }) => {
                write!(
                    f,
                    "splat ({lane} {})",
                    Self { ty: Type::clone(lane), content: self.content.clone() }
                )
            }
            (Content::Bits(value), Type::Float(format)) => write_float(f, *format, value),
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
