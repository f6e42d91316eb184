//! The rule-table engine: finds a rule with the decision tree, and builds its result.

use arrayvec::ArrayVec;
use pebble_interp::Op;
use pebble_llvm::Value;
use pebble_llvm::sys::LLVMOpcode;
use pebble_rules::Table;
use pebble_rules::matching::{self, MAX_STEPS, Matcher, Step};

use crate::driver::{Engine, Outcome};
use crate::host::{Code, Editor};

pub struct TableEngine<'m, 'r> {
    table: &'r Table,
    depth: usize,
    matcher: Matcher<'r, Value<'m>>,
}

impl<'r> TableEngine<'_, 'r> {
    pub fn new(table: &'r Table, depth: usize) -> Self {
        Self { table, depth, matcher: Matcher::new(table) }
    }
}

impl<'m, 'r> Engine<'m, 'r> for TableEngine<'m, 'r> {
    type Kind = Op;

    #[inline]
    fn kind(&self, instruction: Value<'m>, opcode: LLVMOpcode) -> Option<Op> {
        instruction.op_of(opcode).filter(|op| self.table.has_rules_for(*op))
    }

    #[inline]
    fn rewrite(&mut self, old: Value<'m>, op: Op, editor: &mut Editor<'m>) -> Outcome<'m, 'r> {
        match self.matcher.find(&Code::at(old), old, op, |_, _| true) {
            matching::Outcome::Matched(found) => Outcome::Rewritten {
                rule: self.table.rules()[found.rule].name(),
                value: build(found.steps, old, op, editor),
            },
            matching::Outcome::Blocked => Outcome::Blocked,
            matching::Outcome::Unmatched => Outcome::Unchanged,
        }
    }

    fn depth(&self) -> usize {
        self.depth
    }
}

fn build<'m>(
    steps: &[Step<Value<'m>>],
    old: Value<'m>,
    old_op: Op,
    editor: &mut Editor<'m>,
) -> Value<'m> {
    let last = steps.len() - 1;
    let old_type = old.ty();
    let mut made = ArrayVec::<_, MAX_STEPS>::new();
    for (index, step) in steps.iter().enumerate() {
        let value = match *step {
            Step::Existing(value) => Some(value),
            Step::Constant(ref constant) => {
                (index == last).then(|| editor.constant(old_type, constant))
            }
            Step::Instruction { op, flags, width, is_vector, operands } => {
                let mut values = [old; 3];
                for (value, operand) in values.iter_mut().zip(&operands[..op.arity()]) {
                    *value = match (&steps[usize::from(*operand)], made[usize::from(*operand)]) {
                        (_, Some(value)) => value,
                        (Step::Constant(constant), _) if index == last && op.is_operator() => {
                            editor.constant(old_type, constant)
                        }
                        (Step::Constant(constant), _) => editor.constant(
                            editor.integer_type(old_type, constant.width(), is_vector),
                            constant,
                        ),
                        _ => unreachable!("only constants wait for their user"),
                    };
                }
                let values = &values[..op.arity()];
                Some(match index == last {
                    true => editor.rebuild(old, old_op, op, flags, values),
                    false => editor.build(
                        old,
                        op,
                        flags,
                        values,
                        editor.integer_type(old_type, width, is_vector),
                    ),
                })
            }
        };
        made.push(value);
    }
    made[last].expect("the last step is always made")
}
