//! Builds what the steps of a matched rule say.

use pebble_bits::Bits;
use pebble_ir::{Flags, Op};
use pebble_llvm::{Editor, Instruction, Ir, Type, Value};
use pebble_rules::matching::Step;
use smallvec::{SmallVec, smallvec};

/// A value may have any number of them.
const MAX_USERS: usize = 16;

pub struct Builder<'a, 'm> {
    ir: &'a Ir<'m>,
    steps: &'a [Step<Value<'m>>],
    old: Instruction<'m>,
    before: Instruction<'m>,
    /// By step. The caller may give some.
    pub made: SmallVec<[Option<Value<'m>>; 8]>,
}

impl<'a, 'm> Builder<'a, 'm> {
    /// For the rule that matched at `old`. New instructions go in front of `before`.
    #[inline]
    pub fn new(
        ir: &'a Ir<'m>,
        steps: &'a [Step<Value<'m>>],
        old: Instruction<'m>,
        before: Instruction<'m>,
    ) -> Self {
        Self { ir, steps, old, before, made: smallvec![None; steps.len()] }
    }

    /// What replaces `old`, which computes `old_op`: perhaps `old` itself, changed. `cases` are for a `switch`.
    /// `None` if the types of containers or the numbers of a `switch` do not suit; what is fresh is then of no use.
    #[inline]
    pub fn result(
        &mut self,
        old_op: Op,
        cases: &[Value<'m>],
        editor: &mut Editor<'m>,
    ) -> Option<Value<'m>> {
        let (last, old, ty) = (self.steps.len() - 1, self.old, self.old.ty());
        let value = match self.steps[last] {
            _ if self.made[last].is_some() => self.made[last]?,
            Step::Constant(_, ref bits) => constant(editor, ty, bits),
            Step::Instruction { op, operands, .. } if op.is_effect() => {
                let condition = self.value(operands[0].into(), false, editor)?;
                editor.set_condition(old, condition, op == Op::BrNot, cases)?;
                *old
            }
            Step::Instruction { op, flags, operands: [left, right, _], .. }
                if op == old_op && op.is_operator() =>
            {
                let mut operand =
                    |step: u8| match (&self.steps[usize::from(step)], self.made[usize::from(step)])
                    {
                        (Step::Constant(_, bits), None) => Some(constant(editor, ty, bits)),
                        _ => self.value(step.into(), false, editor),
                    };
                let operands = [operand(left)?, operand(right)?];
                editor.rebuild(old, old_op, op, flags, &operands)
            }
            _ => self.value(last, false, editor)?,
        };
        (value.ty() == ty).then_some(value)
    }

    /// With `is_vector`, a constant is a splat.
    pub fn value(
        &mut self,
        index: usize,
        is_vector: bool,
        editor: &mut Editor<'m>,
    ) -> Option<Value<'m>> {
        let like = self.old.ty();
        let value = match self.steps[index] {
            _ if self.made[index].is_some() => return self.made[index],
            Step::Existing { value, .. } => return Some(value),
            Step::Constant(sort, ref bits) => {
                return Some(constant(editor, editor.ty(like, sort, is_vector), bits));
            }
            Step::Instruction { op, flags, sort, is_vector, operands } => {
                let mut values = [*self.old; 3];
                for (value, operand) in values.iter_mut().zip(&operands[..op.arity()]) {
                    *value = self.value((*operand).into(), is_vector, editor)?;
                }
                self.instruction(
                    op,
                    flags,
                    &values[..op.arity()],
                    editor.ty(like, sort, is_vector),
                    editor,
                )?
            }
        };
        self.made[index] = Some(value);
        Some(value)
    }

    fn instruction(
        &self,
        op: Op,
        flags: Flags,
        operands: &[Value<'m>],
        ty: Type<'m>,
        editor: &mut Editor<'m>,
    ) -> Option<Value<'m>> {
        if !op.is_on_numbers() {
            return editor.build_structure(self.before, op, flags, operands, ty);
        }
        let Some((call, field)) = self.earlier_call(op, operands) else {
            return Some(editor.build(self.before, op, flags, operands, ty));
        };
        let field = editor.constant(editor.ty(ty, 32.into(), false), &Bits::new(32, field));
        editor.build_structure(self.before, Op::ExtractValue, flags, &[*call, field], ty)
    }

    /// A call of `with.overflow` that has the field `op` already, such as one made for the other field.
    #[inline]
    fn earlier_call(&self, op: Op, operands: &[Value<'m>]) -> Option<(Instruction<'m>, u64)> {
        let pair = op.overflow_pair()?;
        let is_it = |call: &Instruction<'m>| {
            call.overflow_pair() == Some(pair)
                && call.operands().take(2).eq(operands.iter().copied())
                && call.is_bare_call()
                && self.ir.precedes(*call, self.before)
        };
        let call =
            operands.iter().flat_map(|operand| operand.users().take(MAX_USERS)).find(is_it)?;
        Some((call, u64::from(op == pair[1])))
    }
}

#[inline]
fn constant<'m>(editor: &Editor<'m>, ty: Type<'m>, bits: &Option<Bits>) -> Value<'m> {
    match bits {
        Some(bits) => editor.constant(ty, bits),
        None => editor.poison(ty),
    }
}
