//! Constant expressions and conditions as instructions.

use itertools::Itertools;
use pebble_analysis::{Fact, FloatFact};
use pebble_bits::Bits;
use pebble_ir::{Family, Op, Sort, Typed};
use pebble_rules::builtin::Function;
use pebble_rules::evaluate::{Bindings, Evaluation, holds};
use pebble_rules::rule::{Argument, Condition, Expr, Formula, is_idle_cast};

use super::Writer;
use crate::Refusal;

const BIT: Sort = Sort(1);

/// What becomes of the conditions under which an expression has a value.
enum Guards {
    /// The rule's proof shows them.
    Dropped,
    Assumed,
    /// Their conjunction so far.
    Gathered(Typed),
}

impl Writer<'_> {
    /// Assumes `condition`. False if it cannot hold in this case.
    pub fn require(&mut self, condition: &Condition) -> Result<bool, Refusal> {
        let truth = match condition {
            Condition::All(parts) => {
                return parts.iter().try_fold(true, |all, part| Ok(all && self.require(part)?));
            }
            Condition::Fact(Fact::NoUndef | Fact::NotUndef, of) if self.make_defined(&of[0]) => {
                return Ok(true);
            }
            _ => self.truth(condition, Guards::Assumed)?,
        };
        self.assume(&truth);
        Ok(!is(&truth, false))
    }

    pub(super) fn proved_expression(&mut self, expr: &Expr) -> Result<Typed, Refusal> {
        self.expression(expr, &mut Guards::Dropped)
    }

    pub(super) fn assumed_expression(&mut self, expr: &Expr) -> Result<Typed, Refusal> {
        self.expression(expr, &mut Guards::Assumed)
    }

    fn assume(&mut self, truth: &Typed) {
        let line = format!("call void @llvm.assume({truth})");
        if !is(truth, true) && !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    fn bit(&self, truth: bool) -> Typed {
        Typed { ty: BIT.ty(), text: truth.to_string() }
    }

    /// As a `select`, since the second may be poison where the first decides.
    fn junction(&mut self, is_all: bool, first: Typed, second: Typed) -> Typed {
        match is_all {
            _ if is(&first, is_all) || is(&second, !is_all) => second,
            _ if is(&second, is_all) || is(&first, !is_all) => first,
            true => self.helper(Op::Select, BIT, &[first, second, self.bit(false)]),
            false => self.helper(Op::Select, BIT, &[first, self.bit(true), second]),
        }
    }

    fn as_expected(&mut self, truth: Typed, expected: bool) -> Typed {
        match expected {
            true => truth,
            false if is(&truth, true) || is(&truth, false) => self.bit(is(&truth, false)),
            false => self.helper(Op::Xor, BIT, &[truth, self.bit(true)]),
        }
    }

    fn truth(&mut self, condition: &Condition, mut guards: Guards) -> Result<Typed, Refusal> {
        let truth = match condition {
            Condition::All(parts) | Condition::Any(parts) => {
                let is_all = matches!(condition, Condition::All(_));
                // What flags, uses and widths decide takes no instruction.
                if parts.iter().any(|part| self.decided(part) == Some(!is_all)) {
                    return Ok(self.bit(!is_all));
                }
                return parts.iter().try_fold(self.bit(is_all), |before, part| {
                    let own = self.truth(part, Guards::Gathered(self.bit(true)))?;
                    Ok(self.junction(is_all, before, own))
                });
            }
            Condition::Defined { expr, expected: true } if matches!(guards, Guards::Assumed) => {
                let lines = self.lines.len();
                let value = self.expression(expr, &mut guards)?;
                // Only the guards were wanted.
                if self.lines[lines..]
                    .last()
                    .is_some_and(|last| last.starts_with(&format!("{} =", value.text)))
                {
                    self.lines.pop();
                    self.shared.retain(|_, own| *own != value);
                }
                self.bit(true)
            }
            Condition::Defined { expr, expected } => {
                guards = Guards::Gathered(self.bit(true));
                self.expression(expr, &mut guards)?;
                let defined = self.guarded(guards, self.bit(true));
                return Ok(self.as_expected(defined, *expected));
            }
            Condition::Test { expr, expected } => {
                let truth = self.expression(expr, &mut guards)?;
                self.as_expected(truth, *expected)
            }
            Condition::Fact(fact, arguments) if !fact.is_about_uses() => {
                let argument = |own: &Argument| match own {
                    Argument::Value(node) => self.node(*node),
                    Argument::Constant(expr) => self.expression(expr, &mut guards),
                };
                let operands: Vec<_> = arguments.iter().map(argument).try_collect()?;
                let width = match &arguments[0] {
                    Argument::Value(node) => self.case.rule.node(*node).width,
                    Argument::Constant(expr) => expr.width,
                };
                self.property(*fact, self.case.sort(width), &operands)
            }
            _ => self.bit(self.decided(condition) == Some(true)),
        };
        Ok(self.guarded(guards, truth))
    }

    /// Its truth, if that depends on no value.
    fn decided(&self, condition: &Condition) -> Option<bool> {
        let junction = |parts: &[Condition], is_all: bool| {
            let each = parts.iter().map(|part| self.decided(part)).collect_vec();
            let is_decided = each.contains(&Some(!is_all));
            (is_decided || !each.contains(&None)).then_some(is_all != is_decided)
        };
        match condition {
            Condition::All(parts) => junction(parts, true),
            Condition::Any(parts) => junction(parts, false),
            Condition::Fact(fact, _) => fact.is_about_uses().then_some(true),
            Condition::IsConstant { .. } => Some(true),
            Condition::Test { expr, .. } | Condition::Defined { expr, .. }
                if self.is_symbolic(expr) =>
            {
                None
            }
            _ => Some(holds(self.case, condition).is_one()),
        }
    }

    fn is_symbolic(&self, expr: &Expr) -> bool {
        let is_symbol = |part: &&Expr| matches!(part.formula, Formula::Constant(id) if self.case.constants[id.index()].is_none());
        expr.parts().iter().any(is_symbol)
    }

    fn guarded(&mut self, guards: Guards, truth: Typed) -> Typed {
        if let Guards::Gathered(defined) = guards {
            self.junction(true, defined, truth)
        } else {
            truth
        }
    }

    fn guard(&mut self, guards: &mut Guards, truth: impl FnOnce(&mut Self) -> Typed) {
        if matches!(guards, Guards::Dropped) {
            return;
        }
        let truth = truth(self);
        match guards {
            Guards::Gathered(before) => *before = self.junction(true, before.clone(), truth),
            _ => self.assume(&truth),
        }
    }

    fn expression(&mut self, expr: &Expr, guards: &mut Guards) -> Result<Typed, Refusal> {
        let sort = self.case.sort(expr.width);
        if !self.is_symbolic(expr) {
            let mut evaluation = Evaluation::new(self.case);
            let value = evaluation.value(expr);
            self.guard(guards, |own| own.bit(evaluation.is_defined().is_one()));
            return Ok(self.constant(sort, value));
        }
        let arguments = expr.formula.arguments();
        let operands: Vec<_> =
            arguments.iter().map(|own| self.expression(own, guards)).try_collect()?;
        let sort_of = |index: usize| self.case.sort(arguments[index].width);
        Ok(match expr.formula {
            Formula::Operation(op @ (Op::FPToSI | Op::FPToUI), _) => {
                return Err(Refusal(format!(
                    "no instruction tells whether `{op}` of a constant has a value"
                )));
            }
            Formula::Operation(op, _) => {
                self.on_constants(op, [sort_of(op.typical_operand()), sort], operands, guards)
            }
            Formula::Function(function, _) => {
                self.call(function, [sort_of(0), sort], &operands, guards)
            }
            Formula::Constant(id) => self.node(id)?,
            _ => unreachable!("the others are not symbolic"),
        })
    }

    fn compare(&mut self, op: Op, sort: Sort, value: &Typed, number: i64) -> Typed {
        self.helper(op, BIT, &[value.clone(), self.number(sort, number)])
    }

    fn with_number(&mut self, op: Op, sort: Sort, value: &Typed, number: i64) -> Typed {
        self.helper(op, sort, &[value.clone(), self.number(sort, number)])
    }

    fn bits_of(&mut self, sort: Sort, value: &Typed) -> Typed {
        self.helper(Op::FloatToBits, sort.width().into(), std::slice::from_ref(value))
    }

    fn on_constants(
        &mut self,
        op: Op,
        [from, to]: [Sort; 2],
        mut operands: Vec<Typed>,
        guards: &mut Guards,
    ) -> Typed {
        match op {
            _ if is_idle_cast(op, from, to) => return operands.swap_remove(0),
            _ if !op.accepts(from, to) => {
                self.guard(guards, |own| own.bit(false));
                return self.number(to, 0);
            }
            Op::Eq | Op::Ne if from.family() == Family::Float => {
                operands = operands.iter().map(|own| self.bits_of(from, own)).collect();
            }
            Op::Shl | Op::LShr | Op::AShr | Op::UShlSat | Op::SShlSat => {
                self.guard(guards, |own| own.compare(Op::Ult, to, &operands[1], to.width().into()))
            }
            _ if op.is_division() => {
                self.guard(guards, |own| own.compare(Op::Ne, to, &operands[1], 0));
                if matches!(op, Op::SDiv | Op::SRem) {
                    self.guard(guards, |own| {
                        let least = own.constant(to, Bits::signed_min(to.width()));
                        let is_above = own.helper(Op::Ne, BIT, &[operands[0].clone(), least]);
                        let is_other = own.compare(Op::Ne, to, &operands[1], -1);
                        own.junction(false, is_above, is_other)
                    });
                }
                if let Guards::Gathered(defined) = guards {
                    let choice = [defined.clone(), operands[1].clone(), self.number(to, 1)];
                    operands[1] = self.helper(Op::Select, to, &choice);
                }
            }
            _ => {}
        }
        self.helper(op, to, &operands)
    }

    fn call(
        &mut self,
        function: Function,
        [from, to]: [Sort; 2],
        operands: &[Typed],
        guards: &mut Guards,
    ) -> Typed {
        let (first, width) = (&operands[0], to.width());
        let is = |own: &mut Self, bits: Bits| {
            own.helper(Op::Eq, BIT, &[first.clone(), own.constant(from, bits)])
        };
        match function {
            Function::Log2 => {
                self.guard(guards, |own| own.property(Fact::PowerOfTwo, from, operands));
                self.helper(Op::Cttz, to, operands)
            }
            Function::LowMask | Function::HighMask => {
                if pebble_bits::bits_of(width.into()) <= from.width() {
                    self.guard(guards, |own| own.compare(Op::Ule, from, first, width.into()));
                }
                let resize = if from.width() < width { Op::ZExt } else { Op::Trunc };
                let count = self.on_constants(resize, [from, to], operands.to_vec(), guards);
                let shift = if function == Function::LowMask { Op::Shl } else { Op::LShr };
                let rest = self.helper(shift, to, &[self.number(to, -1), count.clone()]);
                let mask = self.with_number(Op::Xor, to, &rest, -1);
                let is_whole = self.compare(Op::Eq, to, &count, width.into());
                self.helper(Op::Select, to, &[is_whole, self.number(to, -1), mask])
            }
            Function::IsSignedMin => is(self, Bits::signed_min(from.width())),
            Function::IsSignedMax => is(self, Bits::signed_max(from.width())),
            Function::IsLowMask => {
                let next = self.with_number(Op::Add, from, first, 1);
                self.property(Fact::NoCommonBits, from, &[first.clone(), next])
            }
            Function::SignedAddOverflows => self.helper(Op::SAddOverflow, BIT, operands),
            Function::UnsignedAddOverflows => self.helper(Op::UAddOverflow, BIT, operands),
            Function::Fact(fact) => self.property(fact, from, operands),
            Function::SignedMin | Function::SignedMax => unreachable!("they are not symbolic"),
        }
    }

    fn property(&mut self, fact: Fact, sort: Sort, operands: &[Typed]) -> Typed {
        let (first, last) = (&operands[0], &operands[operands.len() - 1]);
        let integers = Sort::from(sort.width());
        match fact {
            Fact::NonZero | Fact::NonNull => self.compare(Op::Ne, sort, first, 0),
            Fact::PowerOfTwo => {
                let ones = self.helper(Op::Ctpop, sort, operands);
                self.compare(Op::Eq, sort, &ones, 1)
            }
            Fact::NonNegative => self.compare(Op::Sge, sort, first, 0),
            Fact::Negative => self.compare(Op::Slt, sort, first, 0),
            Fact::NoCommonBits | Fact::Ones => {
                let common = self.helper(Op::And, sort, operands);
                let wanted = if fact == Fact::Ones { last.clone() } else { self.number(sort, 0) };
                self.helper(Op::Eq, BIT, &[common, wanted])
            }
            Fact::SignBits => {
                let sign = self.with_number(Op::AShr, sort, first, i64::from(sort.width()) - 1);
                let differing = self.helper(Op::Xor, sort, &[first.clone(), sign]);
                let count = self.helper(Op::Ctlz, sort, &[differing]);
                self.helper(Op::Uge, BIT, &[count, last.clone()])
            }
            Fact::Holds(op) => self.helper(op, BIT, operands),
            Fact::Tested(truth) => self.compare(Op::Eq, sort, first, truth.into()),
            Fact::Float(fact @ (FloatFact::SignClear | FloatFact::SignSet)) => {
                let bits = self.bits_of(sort, first);
                self.compare(
                    if fact == FloatFact::SignSet { Op::Slt } else { Op::Sge },
                    integers,
                    &bits,
                    0,
                )
            }
            Fact::Float(fact) => {
                let mask = self.number(32.into(), fact.classes().mask().into());
                self.helper(Op::IsFpClass, BIT, &[first.clone(), mask])
            }
            // Only what is defined is sure to equal itself.
            Fact::NoUndef | Fact::NotUndef => {
                let bits = if sort.family() == Family::Float {
                    self.bits_of(sort, first)
                } else {
                    first.clone()
                };
                self.helper(Op::Eq, BIT, &[bits.clone(), bits])
            }
            Fact::OneUse | Fact::OneUser | Fact::Private => self.bit(true),
        }
    }
}

fn is(value: &Typed, truth: bool) -> bool {
    value.text == truth.to_string()
}
