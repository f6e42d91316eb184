//! The rule-table engine: finds a rule with the decision tree, and builds its result.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use pebble_analysis::{Asked, Code, Fact, Facts, Seen};
use pebble_bits::Bits;
use pebble_ir::{Family, Op, Sort};
use pebble_llvm::pass::Reporter;
use pebble_llvm::{Editor, Function, Instruction, Ir, Opcodes, Reading, Value};
use pebble_rules::matching::{self, MAX_STEPS, Matcher, Step, Subject};
use pebble_tables::Complaint;

use crate::compile::Compile;
use crate::driver::{Engine, Outcome};
use crate::rule_set::RuleSet;

pub struct TableEngine<'m, 'r> {
    site: Site<'m, 'r>,
    matcher: Matcher<'r, Value<'m>>,
}

/// The function as the matcher sees it, from one instruction.
struct Site<'m, 'r> {
    rules: &'r RuleSet,
    compile: &'r Compile,
    function: Function<'m>,
    ir: Ir<'m>,
    /// Otherwise a rule could make what it cannot match.
    sees_all: bool,
    facts: RefCell<Facts<Value<'m>>>,
    /// Facts hold here, which is where the result will stand.
    at: Value<'m>,
}

impl<'m, 'r> TableEngine<'m, 'r> {
    #[inline]
    pub fn new(rules: &'r RuleSet, compile: &'r Compile, function: Function<'m>) -> Self {
        let reading =
            if rules.is_on_integers { Reading::INTEGERS } else { Reading::for_rules(function) };
        let (ir, at) = (Ir::of(function, reading), function.value());
        let site = Site {
            rules,
            compile,
            function,
            ir,
            sees_all: rules.is_on_integers || reading.has(Family::Float),
            facts: RefCell::default(),
            at,
        };
        Self { site, matcher: Matcher::new(&rules.permits.table, at.seen()) }
    }
}

impl<'m, 'r> Engine<'m, 'r> for TableEngine<'m, 'r> {
    type Rule = usize;

    fn ir(&self) -> &Ir<'m> {
        &self.site.ir
    }

    fn opcodes(&self) -> Opcodes {
        self.site.rules.opcodes
    }

    fn depth(&self) -> usize {
        self.site.rules.depth
    }

    fn name(&self, rule: usize) -> &'r str {
        self.site.rules.permits.table.rule(rule).name()
    }

    #[inline]
    fn rewrite(&mut self, old: Instruction<'m>, editor: &mut Editor<'m>) -> Outcome<'m, usize> {
        let root = self.site.ir.see(*old);
        let Some(op) = root.class.op() else { return Outcome::UNCHANGED };
        self.site.at = *old;
        match self.matcher.find(&self.site, &root) {
            matching::Outcome::Matched(found) => {
                let value = build(found.steps, old, op, editor);
                self.site.facts.get_mut().note_replacement(&self.site.ir, *old, || value.seen());
                Outcome::Rewritten { rule: found.rule, value }
            }
            matching::Outcome::Unmatched(lack) => Outcome::Unchanged(lack),
        }
    }

    /// A rewrite may have brought an assumption into a form that counts.
    fn may_know_more_bits(&mut self) -> bool {
        self.site.facts.get_mut().refresh() || self.site.ir.has_assumptions()
    }

    /// The built-in tables are tested not to loop, so it is the user's rules that go, if there are any.
    fn turn_off(&mut self, rules: &[usize]) -> bool {
        let Site { rules: RuleSet { permits, .. }, compile, facts, .. } = &mut self.site;
        let are_built_in = rules.iter().all(|rule| permits.is_built_in(*rule));
        for rule in rules.iter().filter(|rule| are_built_in || !permits.is_built_in(**rule)) {
            compile.turn_off(&permits.table.rule(*rule).origin);
        }
        // The driver has put back earlier code.
        facts.take();
        true
    }
}

impl<'m> Code for Site<'m, '_> {
    type Value = Value<'m>;

    #[inline(always)]
    fn load_operands(&self, operation: Value<'m>, into: &mut [Seen<Value<'m>>; 3]) {
        self.ir.load_operands(operation, into)
    }

    fn integer(&self, constant: Value<'m>) -> Bits {
        self.ir.integer(constant)
    }
}

impl<'m> Subject for Site<'m, '_> {
    #[inline]
    fn is_known(&self, fact: Fact, arguments: [&Asked<Seen<Value<'m>>, Bits>; 2]) -> bool {
        self.facts.borrow_mut().is_known(&self.ir, self.at, fact, arguments)
    }

    #[inline]
    fn considers(&self, rule: usize) -> bool {
        let rule = || self.rules.permits.table.rule(rule);
        (self.sees_all || rule().families.iter().all(|family| self.ir.reading().has(*family)))
            && (!self.compile.has_turned_off_any() || !self.compile.is_turned_off(&rule().origin))
    }

    #[inline]
    fn admits(&self, rule: usize, widths: &[Sort]) -> bool {
        self.rules.permits.allow(rule, widths, |complaint| match complaint {
            Complaint::Undecided(message) => {
                Reporter::of(self.function).warning(&message.to_string())
            }
            Complaint::Refuted(message) => Reporter::of(self.function).error(&message.to_string()),
        })
    }
}

fn build<'m>(
    steps: &[Step<Value<'m>>],
    old: Instruction<'m>,
    old_op: Op,
    editor: &mut Editor<'m>,
) -> Value<'m> {
    if let [Step::Existing { value, .. }] = steps {
        return *value;
    }
    let (last, old_type) = (steps.len() - 1, old.ty());
    let constant = |editor: &Editor<'m>, ty, bits: &Option<Bits>| match bits {
        Some(bits) => editor.constant(ty, bits),
        None => editor.poison(ty),
    };
    let mut made = ArrayVec::<_, MAX_STEPS>::new();
    for (index, step) in steps.iter().enumerate() {
        let value = match *step {
            Step::Existing { value, .. } => Some(value),
            Step::Constant(_, ref bits) => {
                (index == last).then(|| constant(editor, old_type, bits))
            }
            Step::Instruction { op, flags, sort, is_vector, operands } => {
                let mut values = [*old; 3];
                for (value, operand) in values.iter_mut().zip(&operands[..op.arity()]) {
                    *value = match (&steps[usize::from(*operand)], made[usize::from(*operand)]) {
                        (_, Some(value)) => value,
                        (Step::Constant(_, bits), _) if index == last && op.is_operator() => {
                            constant(editor, old_type, bits)
                        }
                        (Step::Constant(sort, bits), _) => {
                            constant(editor, editor.ty(old_type, *sort, is_vector), bits)
                        }
                        _ => unreachable!("only constants wait for their user"),
                    };
                }
                let values = &values[..op.arity()];
                Some(match index == last {
                    true => editor.rebuild(old, old_op, op, flags, values),
                    false => {
                        editor.build(old, op, flags, values, editor.ty(old_type, sort, is_vector))
                    }
                })
            }
        };
        made.push(value);
    }
    made[last].expect("the last step is always made")
}
