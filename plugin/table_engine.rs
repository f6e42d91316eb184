//! The rule-table engine: finds a rule with the decision tree, and builds its result.

use arrayvec::ArrayVec;
use pebble_interp::Op;
use pebble_llvm::sys::LLVMOpcode;
use pebble_llvm::{Function, Value};

use pebble_rules::matching::{self, MAX_STEPS, Matcher, Step};

use crate::driver::{Engine, Outcome};
use crate::host::{Code, Editor};
use crate::rule_set::RuleSet;

pub struct TableEngine<'m, 'r> {
    rules: &'r RuleSet,
    function: Function<'m>,
    matcher: Matcher<'r, Value<'m>>,
}

impl<'m, 'r> TableEngine<'m, 'r> {
    pub fn new(rules: &'r RuleSet, function: Function<'m>) -> Self {
        Self { rules, function, matcher: Matcher::new(&rules.table) }
    }
}

impl<'m, 'r> Engine<'m, 'r> for TableEngine<'m, 'r> {
    type Kind = Op;

    #[inline]
    fn kind(&self, instruction: Value<'m>, opcode: LLVMOpcode) -> Option<Op> {
        instruction.op_of(opcode).filter(|op| self.rules.table.has_rules_for(*op))
    }

    #[inline]
    fn rewrite(&mut self, old: Value<'m>, op: Op, editor: &mut Editor<'m>) -> Outcome<'m, 'r> {
        match self.matcher.find(&Code::at(old), old, op, |rule, widths| {
            self.rules.admits(rule, widths, self.function)
        }) {
            matching::Outcome::Matched(found) => Outcome::Rewritten {
                rule: self.rules.table.rules()[found.rule].name(),
                value: build(found.steps, old, op, editor),
            },
            matching::Outcome::Blocked => Outcome::Blocked,
            matching::Outcome::Unmatched => Outcome::Unchanged,
        }
    }

    fn depth(&self) -> usize {
        self.rules.depth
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
