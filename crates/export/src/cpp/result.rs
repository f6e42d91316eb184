//! The result, as calls of the builder.

use itertools::Itertools;
use pebble_ir::{Family, Flag, Form, Op, Shape};
use pebble_rules::rule::{Instruction, Kind, NodeId};
use rustc_hash::FxHashMap;

use super::constants::{Class, method};
use super::{Fold, spelling, tight};
use crate::Refusal;

struct Building<'f, 'r> {
    fold: &'f mut Fold<'r>,
    statements: Vec<String>,
    made: FxHashMap<NodeId, String>,
}

impl Fold<'_> {
    /// Statements, and the value that they end in.
    pub(super) fn result(&mut self) -> Result<(Vec<String>, String), Refusal> {
        let result = self.rule.result;
        let mut building =
            Building { fold: self, statements: Vec::new(), made: FxHashMap::default() };
        let value = building.value(result)?;
        Ok((building.statements, value))
    }
}

impl Building<'_, '_> {
    /// Each instruction has its own statement, since C++ leaves the order of arguments open.
    fn value(&mut self, id: NodeId) -> Result<String, Refusal> {
        let (rule, node) = (self.fold.rule, self.fold.rule.node(id));
        Ok(match &node.kind {
            _ if self.made.contains_key(&id) => self.made[&id].clone(),
            Kind::Instruction(instruction) if id > rule.root => {
                let call = self.instruction(id, instruction)?;
                let same_sign = self.flag(instruction, Flag::SameSign)?;
                if id == rule.result && same_sign.is_none() {
                    return Ok(call);
                }
                let name = self.fold.fresh(&format!(
                    "new_{}",
                    node.name.as_deref().unwrap_or(instruction.op.spelling())
                ));
                self.statements.push(format!("Value *{name} = {call};"));
                if let Some(when) = same_sign {
                    let cmp = self.fold.fresh("cmp");
                    self.statements.push(format!("if (auto *{cmp} = dyn_cast<ICmpInst>({name}))\n  {cmp}->setSameSign({when});"));
                }
                self.made.entry(id).or_insert(name).clone()
            }
            Kind::Instruction(_) | Kind::Variable => self.fold.value(id),
            Kind::Poison => format!("PoisonValue::get({})", self.fold.ty(node.width)),
            _ if rule.family(id) == Family::Pointer => {
                format!("Constant::getNullValue({})", self.fold.ty(node.width))
            }
            _ => {
                let class =
                    if rule.family(id) == Family::Float { "ConstantFP" } else { "ConstantInt" };
                format!("{class}::get({}, {})", self.fold.ty(node.width), self.number(id)?.0)
            }
        })
    }

    /// The proof has shown that it has a value.
    fn number(&mut self, id: NodeId) -> Result<(String, Class), Refusal> {
        match &self.fold.rule.node(id).kind {
            Kind::Computed(expr) => {
                self.fold.translation().term(expr).map(|term| (term.text, term.class))
            }
            _ => Ok((format!("*{}", self.fold.number(id)), Class::Object)),
        }
    }

    /// `None` if it is never set.
    fn flag(&mut self, instruction: &Instruction, flag: Flag) -> Result<Option<String>, Refusal> {
        if instruction.flags.get().contains(flag) {
            return Ok(Some("true".to_owned()));
        }
        let computed = instruction.computed_flags.iter().find(|own| own.flag == flag);
        Ok(computed
            .map(|own| self.fold.condition(&own.when))
            .transpose()?
            .filter(|when| when != "false"))
    }

    fn fast_math(&mut self, instruction: &Instruction) -> Result<String, Refusal> {
        let each: Vec<_> = Flag::FAST_MATH
            .iter()
            .map(|flag| Ok((flag, self.flag(instruction, flag)?)))
            .try_collect()?;
        let first = each[0]
            .1
            .as_deref()
            .and_then(|own| own.strip_suffix("hasAllowReassoc()"))
            .filter(|own| !own.contains([' ', '!']));
        let is_copied = |from: &&str| {
            each.iter().all(|(flag, when)| {
                *when == Some(format!("{from}has{}()", spelling::fast_math(*flag)))
            })
        };
        if let Some(from) = first.filter(is_copied) {
            return Ok(format!("{from}getFastMathFlags()"));
        }
        if each.iter().all(|(_, when)| when.is_none()) {
            return Ok("FastMathFlags()".to_owned());
        }
        let name = self.fold.fresh("FMF");
        self.statements.push(format!("FastMathFlags {name};"));
        for (flag, when) in each {
            self.statements.extend(
                when.map(|when| format!("{name}.set{}({when});", spelling::fast_math(flag))),
            );
        }
        Ok(name)
    }

    fn address_flags(&mut self, instruction: &Instruction) -> Result<String, Refusal> {
        let mut parts = Vec::new();
        for (flag, name) in [
            (Flag::InBounds, "inBounds"),
            (Flag::Nusw, "noUnsignedSignedWrap"),
            (Flag::Nuw, "noUnsignedWrap"),
        ] {
            let part = |when: String| {
                format!("({} ? GEPNoWrapFlags::{name}() : GEPNoWrapFlags())", tight(&when))
            };
            parts.extend(self.flag(instruction, flag)?.map(part));
        }
        Ok(if parts.is_empty() { "GEPNoWrapFlags()".to_owned() } else { parts.join(" | ") })
    }

    fn instruction(&mut self, id: NodeId, instruction: &Instruction) -> Result<String, Refusal> {
        let (op, width) = (instruction.op, self.fold.rule.node(id).width);
        if op == Op::IsFpClass {
            let (number, (mask, class)) =
                (self.value(instruction.operands[0])?, self.number(instruction.operands[1])?);
            let mask = if class == Class::Object { method(&mask, "getZExtValue()") } else { mask };
            return Ok(format!("Builder.createIsFPClass({number}, {mask})"));
        }
        let operands: Vec<_> =
            instruction.operands.iter().map(|own| self.value(*own)).try_collect()?;
        let mut operands = operands.join(", ");
        let is_cast = matches!(
            op.shape(),
            Shape::Widen | Shape::Narrow | Shape::Convert | Shape::Reinterpret
        );
        if is_cast && !op.is_call() {
            operands += &format!(", {}", self.fold.ty(width));
        }
        let fast_math =
            op.flags().contains(Flag::NoNans).then(|| self.fast_math(instruction)).transpose()?;
        let others = op.flags() - Flag::FAST_MATH - Flag::SameSign;
        let flags: Vec<_> =
            others.iter().map(|flag| Ok((flag, self.flag(instruction, flag)?))).try_collect()?;
        let when =
            |(_, when): &(Flag, Option<String>)| when.clone().unwrap_or_else(|| "false".to_owned());
        Ok(match (op.form(), fast_math) {
            (Form::Comparison, None) => {
                format!("Builder.CreateICmp({}, {operands})", spelling::comparison(op).1)
            }
            (Form::Comparison, Some(flags)) => format!(
                "Builder.CreateFCmpFMF({}, {operands}, {flags})",
                spelling::comparison(op).1
            ),
            (Form::OverflowField(field), _) => {
                format!(
                    "Builder.CreateExtractValue(Builder.CreateBinaryIntrinsic({}, {operands}), {field})",
                    spelling::intrinsic(op)
                )
            }
            (Form::Intrinsic, fast_math) => {
                operands
                    .extend(flags.iter().map(|own| format!(", Builder.getInt1({})", when(own))));
                let fast_math = fast_math.map(|flags| format!(", {flags}")).unwrap_or_default();
                format!(
                    "Builder.CreateIntrinsic({}, {}, {{{operands}}}{fast_math})",
                    self.fold.ty(width),
                    spelling::intrinsic(op)
                )
            }
            (_, Some(flags)) => {
                format!("Builder.Create{}FMF({operands}, {flags})", spelling::opcode(op))
            }
            _ if op == Op::PtrAdd => format!(
                "Builder.CreatePtrAdd({operands}, \"\", {})",
                self.address_flags(instruction)?
            ),
            _ => {
                if flags.iter().any(|(_, when)| when.is_some()) {
                    operands += ", \"\"";
                    operands
                        .extend(flags.iter().map(|own| format!(", /*{}=*/{}", own.0, when(own))));
                }
                format!("Builder.Create{}({operands})", spelling::opcode(op))
            }
        })
    }
}
