//! Names what the interpreter has no meaning for.

use std::sync::Arc;

use super::{Function, Instruction, Kind, Lane, Operand, Type};

impl Function {
    /// The first such thing anywhere in the function.
    pub fn first_unmodelled(&self) -> Option<String> {
        self.instructions
            .iter()
            .find_map(|instruction| self.unmodelled_in(instruction, |_| false))
            .or_else(|| self.types().find_map(Type::unmodelled))
            .or_else(|| self.operands().find_map(Operand::unmodelled))
            .or_else(|| self.unmodelled.first().cloned())
    }

    /// Replaces each `undef` with zero, which is one of its values, and tells whether there was any.
    pub fn choose_zero_for_undef(&mut self) -> bool {
        let mut has_chosen = false;
        // A branch on `undef` is undefined behavior, not a choice.
        for operand in self.data_operands_mut() {
            let Operand::Constant(constant) = operand else { continue };
            let constant = Arc::make_mut(constant);
            let lanes = constant.lanes.iter_mut().zip(constant.ty.scalar_widths());
            for (lane, width) in lanes.filter(|(lane, _)| **lane == Lane::Undef) {
                (*lane, has_chosen) = (Lane::Bits(pebble_bits::Bits::zero(width)), true);
            }
        }
        has_chosen
    }

    /// Metadata for which `is_inert` holds is let through.
    pub fn unmodelled_in(
        &self,
        instruction: &Instruction,
        is_inert: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let data = match instruction.kind {
            Kind::Store { .. } => self.type_of(&instruction.operands[0]),
            _ => &instruction.ty,
        };
        let in_types = || {
            instruction
                .operands
                .iter()
                .map(|operand| self.type_of(operand))
                .chain([data])
                .find_map(Type::unmodelled)
        };
        let metadata = instruction.metadata.iter().find(|text| !is_inert(text));
        match &instruction.kind {
            Kind::Opaque(opaque) => Some(
                in_types().map_or(opaque.name.clone(), |ty| format!("{} with {ty}", opaque.name)),
            ),
            Kind::Load { .. } | Kind::Store { .. } if data.bytes().is_none() => {
                Some(format!("a memory access of type `{data}`"))
            }
            _ => (metadata.map(|text| format!("the metadata `{}`", metadata_name(text))))
                .or_else(in_types)
                .or_else(|| instruction.operands.iter().find_map(Operand::unmodelled)),
        }
    }
}

impl Operand {
    pub fn unmodelled(&self) -> Option<String> {
        self.lanes().iter().find_map(|lane| match lane {
            Lane::Undef => Some("`undef`".to_owned()),
            Lane::Opaque(text) => Some(format!("the constant `{text}`")),
            Lane::Bits(_) | Lane::Poison => None,
        })
    }
}

/// The name in an entry of [`Instruction::metadata`].
pub fn metadata_name(text: &str) -> &str {
    text.split(' ').next().unwrap_or(text)
}
