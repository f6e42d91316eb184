//! Turns a function into the expression that it returns, which is what rules are made from and tried on.

use pebble_ir::{Exit, Flags, Function, Instruction, Kind, Operand, Type};
use pebble_prove::dag::{Dag, Id};

pub const INPUT_NAMES: [&str; 8] = ["x", "y", "z", "w", "u", "v", "s", "t"];

/// An error says what in `function` a rule cannot express.
pub fn expression(dag: &mut Dag, function: &Function) -> Result<Id, String> {
    let [block] = &function.blocks[..] else { return Err("branches".to_owned()) };
    if function.parameters.len() > INPUT_NAMES.len() {
        return Err(format!("more than {} inputs", INPUT_NAMES.len()));
    }
    let mut reader = Reader { dag, function, ids: Vec::new() };
    for instruction in &function.instructions {
        let id = reader.instruction(instruction);
        // A `with.overflow` call is no expression: its fields are.
        if id.is_none() && !matches!(instruction.kind, Kind::WithOverflow(_)) {
            return Err(format!("`{}`", function.instruction_text(instruction)));
        }
        reader.ids.push(id);
    }
    let result = match &block.exit {
        Exit::Return(Some(result)) => reader.operand(result),
        _ => None,
    };
    result.ok_or_else(|| format!("`{}`", function.exit_text(&block.exit)))
}

struct Reader<'a> {
    dag: &'a mut Dag,
    function: &'a Function,
    /// By instruction.
    ids: Vec<Option<Id>>,
}

impl Reader<'_> {
    fn operand(&mut self, operand: &Operand) -> Option<Id> {
        match (operand, self.function.type_of(operand)) {
            (Operand::Parameter(index), Type::Int(width)) => {
                Some(self.dag.input(INPUT_NAMES[*index], *width))
            }
            (Operand::Instruction(index), _) => self.ids[*index],
            _ => operand
                .as_integer()
                .map(|value| self.dag.constant(value.width(), Some(value.clone()))),
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> Option<Id> {
        let (op, flags, operands) = match instruction.kind {
            Kind::Op(op, flags) => (op, flags, &instruction.operands),
            Kind::Extract(field) => {
                let call = &self.function.instructions[instruction.operands[0].as_instruction()?];
                let Kind::WithOverflow(ops) = call.kind else { return None };
                (*ops.get(field)?, Flags::new(), &call.operands)
            }
            _ => return None,
        };
        let Type::Int(width) = instruction.ty else { return None };
        let operands: Option<Vec<Id>> =
            operands.iter().map(|operand| self.operand(operand)).collect();
        Some(self.dag.instruction(op, flags, width, operands?))
    }
}
