//! Edits of what is no arithmetic. Each gives `None`, and does nothing, if the types do not suit.

use std::ffi::c_uint;

use pebble_analysis::Class;
use pebble_ir::{Flags, Op};

use crate::views::Phi;
use crate::{Block, Editor, Function, Instruction, Type, Value};

unsafe extern "C" {
    fn pebble_build_structure<'m>(
        function: Function<'m>,
        before: Instruction<'m>,
        op: Class,
        flags: u32,
        operands: *const Value<'m>,
        count: usize,
        ty: Type<'m>,
    ) -> Option<Value<'m>>;
    fn pebble_build_phi<'m>(
        function: Function<'m>,
        like: Instruction<'m>,
        inputs: *const Value<'m>,
        count: usize,
    ) -> Option<Instruction<'m>>;
    fn pebble_after_phis(block: Block<'_>) -> Option<Instruction<'_>>;
    fn pebble_set_condition<'m>(
        function: Function<'m>,
        of: Instruction<'m>,
        condition: Value<'m>,
        exchanges: bool,
        cases: *const Value<'m>,
        count: usize,
    ) -> Option<Value<'m>>;
    fn pebble_vector<'m>(lanes: *const Value<'m>, count: usize) -> Option<Value<'m>>;
    fn pebble_poison_input<'m>(
        function: Function<'m>,
        phi: Instruction<'m>,
        index: c_uint,
    ) -> Option<Value<'m>>;
}

impl<'m> Block<'m> {
    /// The first instruction in front of which there may be others than phis.
    pub fn after_phis(self) -> Option<Instruction<'m>> {
        unsafe { pebble_after_phis(self) }
    }
}

impl<'m> Editor<'m> {
    /// Like [`Self::build`], for an operation that is not on numbers and has a value. Only a cast looks at `ty`.
    pub fn build_structure(
        &mut self,
        before: Instruction<'m>,
        op: Op,
        flags: Flags,
        operands: &[Value<'m>],
        ty: Type<'m>,
    ) -> Option<Value<'m>> {
        (operands.len() == op.arity()).then_some(())?;
        let (class, first, count) = (Class::of(op), operands.as_ptr(), operands.len());
        let made = unsafe {
            pebble_build_structure(self.function(), before, class, flags.as_u32(), first, count, ty)
        }?;
        // LLVM's builder gives back the operand of an idle cast.
        self.fresh.extend(made.as_instruction().filter(|made| !operands.contains(made)));
        Some(made)
    }

    /// With the blocks of `like`, and in front of it.
    pub fn build_phi(&mut self, like: Phi<'m>, inputs: &[Value<'m>]) -> Option<Value<'m>> {
        let made =
            unsafe { pebble_build_phi(self.function(), *like, inputs.as_ptr(), inputs.len()) }?;
        self.fresh.push(made);
        Some(*made)
    }

    /// Of a branch, an assumption or a `switch`, which also gets new values for all its cases.
    pub fn set_condition(
        &mut self,
        of: Instruction<'m>,
        condition: Value<'m>,
        exchanges: bool,
        cases: &[Value<'m>],
    ) -> Option<()> {
        let former = unsafe {
            pebble_set_condition(
                self.function(),
                of,
                condition,
                exchanges,
                cases.as_ptr(),
                cases.len(),
            )
        }?;
        self.released.push(former);
        self.fresh.push(of);
        Some(())
    }

    pub fn vector(&self, lanes: &[Value<'m>]) -> Option<Value<'m>> {
        unsafe { pebble_vector(lanes.as_ptr(), lanes.len()) }
    }

    pub fn poison_input(&mut self, phi: Instruction<'m>, index: usize) -> Option<()> {
        self.released
            .push(unsafe { pebble_poison_input(self.function(), phi, index.try_into().ok()?) }?);
        Some(())
    }

    /// Takes back what is fresh, which has to be new, and used by nothing older.
    pub fn abandon(&mut self) {
        while let Some(made) = self.fresh.pop() {
            self.erase(made);
        }
        self.released.clear();
    }
}
