//! An expression as a function of IR.

use pebble_ir::{
    Constant, Content, Flags, Float, Form, Function, Instruction, Kind, Op, Operand, Parameter,
    Type,
};
use rustc_hash::FxHashMap;

use super::{Dag, Expression, Id};

impl Dag {
    /// `root` as a function of all the inputs that there are, and the operand for each of its expressions.
    pub fn function(&self, name: &str, root: Id) -> (Function, FxHashMap<Id, Operand>) {
        let (mut parameters, mut instructions, mut operands) =
            (Vec::new(), Vec::new(), FxHashMap::default());
        for (id, expression) in (0..).map(Id).zip(&self.expressions) {
            if let Expression::Input { name, sort } = expression {
                operands.insert(id, Operand::Parameter(parameters.len()));
                // A rule's names hold no quote or backslash.
                parameters.push(Parameter::new(
                    if name.is_ascii() { format!("%{name}") } else { format!("%\"{name}\"") },
                    sort.ty(),
                ));
            }
        }
        for id in self.cone(root) {
            let mut emit = |ty: Type, kind: Kind, operands: Vec<Operand>| {
                instructions.push(Instruction::new(
                    format!("%.{}", instructions.len()),
                    ty,
                    kind,
                    operands,
                ));
                Operand::Instruction(instructions.len() - 1)
            };
            let operand = match self.get(id) {
                Expression::Input { .. } => continue,
                Expression::Constant(sort, value) => {
                    let content = value.clone().map_or(Content::Poison, Content::Bits);
                    Operand::Constant(Constant { ty: sort.ty(), content }.into())
                }
                Expression::Instruction { op, flags, sort, operands: ids } => {
                    let taken = ids.iter().map(|id| operands[id].clone()).collect();
                    match (op.form(), op.overflow_pair()) {
                        (Form::OverflowField(field), Some(ops)) => {
                            let pair = emit(
                                Type::with_overflow(self.width(ids[0])),
                                Kind::WithOverflow(ops),
                                taken,
                            );
                            emit(sort.ty(), Kind::Extract(field as usize), vec![pair])
                        }
                        _ => emit(sort.ty(), kind_of(*op, *flags), taken),
                    }
                }
            };
            operands.insert(id, operand);
        }
        let mut function =
            Function::straight_line(name, parameters, instructions, operands[&root].clone());
        for (id, operand) in &operands {
            let Expression::Instruction { op, flags, .. } = self.get(*id) else { continue };
            if let Some(index) = operand.as_instruction().filter(|_| !op.is_on_integers()) {
                function.instructions[index].text.0 =
                    function.operation_text(&function.instructions[index], *op, *flags);
            }
        }
        (function, operands)
    }
}

fn kind_of(op: Op, flags: Flags) -> Kind {
    match op.float() {
        Some(op) => Kind::Float(Float { op, flags, denormals: Default::default() }),
        None if op.is_on_integers() => Kind::Op(op, flags),
        None => Kind::Bitcast,
    }
}
