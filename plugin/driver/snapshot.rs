//! A small expression, written down so that it can be built again after its instructions are gone.

use pebble_analysis::{Code, Seen};
use pebble_ir::{Flags, Op};
use pebble_llvm::{Editor, Instruction, Ir, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_INSTRUCTIONS: usize = 64;

struct Step<'m> {
    value: Value<'m>,
    op: Op,
    flags: Flags,
    ty: Type<'m>,
    operands: [Value<'m>; 3],
}

/// Operands before their users.
pub struct Snapshot<'m>(Vec<Step<'m>>);

impl<'m> Snapshot<'m> {
    /// The part of `root` that is among `members`, unless that is empty or large.
    pub fn take(ir: &Ir<'m>, root: Value<'m>, members: &FxHashSet<Value<'m>>) -> Option<Self> {
        let mut snapshot = Self(Vec::new());
        snapshot.add(ir, &ir.see(root), members, 0)?;
        (!snapshot.0.is_empty()).then_some(snapshot)
    }

    fn add(
        &mut self,
        ir: &Ir<'m>,
        seen: &Seen<Value<'m>>,
        members: &FxHashSet<Value<'m>>,
        depth: usize,
    ) -> Option<()> {
        let value = seen.value;
        if !members.contains(&value) || self.0.iter().any(|step| step.value == value) {
            return Some(());
        }
        (self.0.len() + depth < MAX_INSTRUCTIONS).then_some(())?;
        let (op, operands) = (seen.class.op().filter(|op| op.is_on_numbers())?, ir.operands(seen));
        operands[..op.arity()]
            .iter()
            .try_for_each(|operand| self.add(ir, operand, members, depth + 1))?;
        let operands = operands.map(|operand| operand.value);
        self.0.push(Step { value, op, flags: seen.flags(), ty: value.ty(), operands });
        Some(())
    }

    /// What the expression takes from outside must still be there.
    pub fn build(&self, editor: &mut Editor<'m>, before: Instruction<'m>) -> Value<'m> {
        let (mut copies, mut last) = (FxHashMap::default(), *before);
        for Step { value, op, flags, ty, operands } in &self.0 {
            let operands = operands.map(|operand| *copies.get(&operand).unwrap_or(&operand));
            last = editor.build(before, *op, *flags, &operands[..op.arity()], *ty);
            copies.insert(*value, last);
        }
        last
    }
}
