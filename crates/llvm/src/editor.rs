//! Makes, changes and erases instructions. An edit that would leave ill-typed IR is a panic.

use std::ffi::c_uint;

use pebble_analysis::Class;
use pebble_bits::Bits;
use pebble_ir::{Flags, Op, Sort};
use smallvec::SmallVec;

use crate::sys::core::{LLVMDeleteInstruction, LLVMGetPoison};
use crate::sys::prelude::LLVMValueRef;
use crate::{Function, Instruction, Reading, Type, Value};

unsafe extern "C" {
    fn pebble_sort(ty: Type<'_>, reading: Reading) -> Sort;
    fn pebble_type(like: Type<'_>, sort: Sort, is_vector: bool) -> Option<Type<'_>>;
    fn pebble_number(
        ty: Type<'_>,
        width: c_uint,
        words: *const u64,
        count: usize,
    ) -> Option<Value<'_>>;
    fn pebble_build<'m>(
        function: Function<'m>,
        before: Instruction<'m>,
        op: Class,
        flags: u32,
        operands: *const Value<'m>,
        count: usize,
        ty: Type<'m>,
    ) -> Option<Value<'m>>;
    fn pebble_exchange_operands<'m>(
        function: Function<'m>,
        of: Instruction<'m>,
        operands: &mut [Value<'m>; 2],
    ) -> bool;
    fn pebble_set_flags(instruction: Instruction<'_>, flags: u32);
    fn pebble_replace_uses(
        function: Function<'_>,
        old: Instruction<'_>,
        new: Value<'_>,
        takes_name: bool,
    ) -> bool;
    fn pebble_is_dead(function: Function<'_>, instruction: Instruction<'_>) -> bool;
    fn pebble_detach(function: Function<'_>, instruction: Instruction<'_>) -> bool;
}

const WELL_FORMED: &str = "an edit keeps the function well formed";

/// Edits one function, and never its control flow. Erased instructions are freed only after
/// [`Self::with`], so every [`Value`] stays valid.
pub struct Editor<'m> {
    function: Function<'m>,
    /// What was made or changed since the caller last emptied it, operands first.
    pub fresh: SmallVec<[Instruction<'m>; 8]>,
    /// What lost a use since the caller last emptied it.
    pub released: SmallVec<[Value<'m>; 16]>,
    erased: SmallVec<[Instruction<'m>; 32]>,
}

impl Editor<'_> {
    /// # Safety
    /// `function` must be a function, none of whose instructions is held by anyone during the call.
    pub unsafe fn with<T>(function: LLVMValueRef, edit: impl FnOnce(&mut Editor<'_>) -> T) -> T {
        let (fresh, released, erased) = Default::default();
        let mut editor =
            Editor { function: unsafe { Function::from_raw(function) }, fresh, released, erased };
        let result = edit(&mut editor);
        editor
            .erased
            .iter()
            .for_each(|instruction| unsafe { LLVMDeleteInstruction(instruction.raw()) });
        result
    }
}

impl<'m> Editor<'m> {
    #[inline]
    pub fn function(&self) -> Function<'m> {
        self.function
    }

    /// In the order in which they were erased.
    #[inline]
    pub fn erased(&self) -> &[Instruction<'m>] {
        &self.erased
    }

    /// The type of `sort`, or the vector of it with the lanes of `like`.
    #[inline]
    pub fn ty(&self, like: Type<'m>, sort: Sort, is_vector: bool) -> Type<'m> {
        unsafe { pebble_type(like, sort, is_vector) }.expect(WELL_FORMED)
    }

    pub fn poison(&self, ty: Type<'m>) -> Value<'m> {
        unsafe { Value::from_raw(LLVMGetPoison(ty.raw())) }
    }

    /// The number with these bits, or its splat.
    #[inline]
    pub fn constant(&self, ty: Type<'m>, value: &Bits) -> Value<'m> {
        let make = |words: &[u64]| unsafe {
            pebble_number(ty, value.width(), words.as_ptr(), words.len())
        };
        value
            .to_u64()
            .map_or_else(|| make(&value.to_words()), |word| make(&[word]))
            .expect(WELL_FORMED)
    }

    /// The value that is to replace `old`, which computes `old_op`: `old` itself, changed, where
    /// only operands and flags differ.
    #[inline]
    pub fn rebuild(
        &mut self,
        old: Instruction<'m>,
        old_op: Op,
        op: Op,
        flags: Flags,
        operands: &[Value<'m>],
    ) -> Value<'m> {
        match *operands {
            [left, right] if op == old_op && op.is_operator() => {
                self.set_operands(old, [left, right]);
                unsafe { pebble_set_flags(old, flags.as_u32()) };
                *old
            }
            _ => self.build(old, op, flags, operands, old.ty()),
        }
    }

    /// Of a binary operator.
    #[inline]
    pub fn set_operands(&mut self, instruction: Instruction<'m>, new: [Value<'m>; 2]) {
        let mut former = new;
        assert!(
            unsafe { pebble_exchange_operands(self.function, instruction, &mut former) },
            "{WELL_FORMED}"
        );
        self.released.extend(
            former.into_iter().filter(|value| !new.contains(value) || former[0] == former[1]),
        );
        self.fresh.push(instruction);
    }

    /// Makes an instruction of type `ty` in front of `before`, with its debug location. On constant
    /// operands LLVM may give a constant instead.
    pub fn build(
        &mut self,
        before: Instruction<'m>,
        op: Op,
        flags: Flags,
        operands: &[Value<'m>],
        ty: Type<'m>,
    ) -> Value<'m> {
        let sort = |ty: Type<'m>| unsafe { pebble_sort(ty, Reading::FLOATS) };
        let suits = operands.get(op.typical_operand()).is_some_and(|operand| {
            let sorts = [operand.ty(), ty].map(sort);
            !sorts.contains(&Sort::NONE)
                && sorts.map(Sort::family) == op.families()
                && op.accepts(sorts[0], sorts[1])
        });
        assert!(suits && operands.len() == op.arity(), "{WELL_FORMED}");
        let (class, first, count) = (Class::of(op), operands.as_ptr(), operands.len());
        let made =
            unsafe { pebble_build(self.function, before, class, flags.as_u32(), first, count, ty) };
        let made = made.expect(WELL_FORMED);
        let field = made.as_instruction().filter(|_| op.overflow_pair().is_some());
        self.fresh.extend(field.and_then(|field| field.operand(0).as_instruction()));
        self.fresh.extend(made.as_instruction());
        made
    }

    /// Moves the uses of `old` to `new` and erases it. A fresh instruction also takes its name.
    #[inline]
    pub fn replace(&mut self, old: Instruction<'m>, new: Value<'m>) {
        let takes_name = self.fresh.last().is_some_and(|last| **last == new);
        assert!(
            unsafe { pebble_replace_uses(self.function, old, new, takes_name) },
            "{WELL_FORMED}"
        );
        self.erase(old);
    }

    /// Whether it is still in its block, without uses and without side effects.
    #[inline]
    pub fn is_dead(&self, instruction: Instruction<'m>) -> bool {
        unsafe { pebble_is_dead(self.function, instruction) }
    }

    /// Erases an instruction that has no uses, and salvages its debug records.
    #[inline]
    pub fn erase(&mut self, instruction: Instruction<'m>) {
        self.released.extend(instruction.operands());
        assert!(unsafe { pebble_detach(self.function, instruction) }, "{WELL_FORMED}");
        self.erased.push(instruction);
    }
}
