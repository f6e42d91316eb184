//! Makes, changes and erases instructions.

use pebble_interp::{Bits, Flag, Flags, Form, Op, Shape};
use pebble_llvm::sys::LLVMAttributeFunctionIndex;
use pebble_llvm::sys::core::*;
use pebble_llvm::sys::prelude::{LLVMBuilderRef, LLVMValueRef};
use pebble_llvm::{Function, PLAIN_OPCODES, PREDICATES, Type, Value, intrinsic_id};
use smallvec::SmallVec;

use super::ffi;

/// Edits one function. Erased instructions are freed only when it is dropped, so until then every
/// [`Value`] stays valid, and an erased one is known by having no block.
pub struct Editor<'m> {
    function: Function<'m>,
    builder: LLVMBuilderRef,
    /// What was made or changed since the driver last emptied it, operands first.
    pub fresh: Vec<Value<'m>>,
    /// What lost a use since the driver last emptied it.
    pub released: Vec<Value<'m>>,
    erased: Vec<Value<'m>>,
}

impl<'m> Editor<'m> {
    pub fn new(function: Function<'m>) -> Self {
        let builder =
            unsafe { LLVMCreateBuilderInContext(LLVMGetValueContext(function.value().raw())) };
        Self { function, builder, fresh: Vec::new(), released: Vec::new(), erased: Vec::new() }
    }

    /// The integer type of `width` bits, or the vector of it with the lanes of `like`.
    #[inline]
    pub fn integer_type(&self, like: Type<'m>, width: u32, is_vector: bool) -> Type<'m> {
        unsafe { Type::from_raw(ffi::pebble_integer_type(like.raw(), width, is_vector)) }
    }

    /// The constant, or its splat. `ty` has its width.
    #[inline]
    pub fn constant(&self, ty: Type<'m>, value: &Bits) -> Value<'m> {
        let make = |words: &[u64]| unsafe {
            Value::from_raw(ffi::pebble_integer(ty.raw(), words.as_ptr(), words.len()))
        };
        value.to_u64().map_or_else(|| make(&value.to_words()), |word| make(&[word]))
    }

    /// The value that is to replace `old`, which computes `old_op`: `old` itself, changed, where
    /// only operands and flags differ.
    #[inline]
    pub fn rebuild(
        &mut self,
        old: Value<'m>,
        old_op: Op,
        op: Op,
        flags: Flags,
        operands: &[Value<'m>],
    ) -> Value<'m> {
        if op != old_op || !op.is_operator() {
            return self.build(old, op, flags, operands, old.ty());
        }
        for (index, operand) in operands.iter().enumerate() {
            self.released.push(old.operand(index));
            unsafe { LLVMSetOperand(old.raw(), index as u32, operand.raw()) };
        }
        op.flags().iter().for_each(|flag| set_flag(old, flag, flags.contains(flag)));
        self.fresh.push(old);
        old
    }

    pub fn swap_operands(&mut self, instruction: Value<'m>) -> Value<'m> {
        let (first, second) = (instruction.operand(0), instruction.operand(1));
        unsafe {
            LLVMSetOperand(instruction.raw(), 0, second.raw());
            LLVMSetOperand(instruction.raw(), 1, first.raw());
        }
        self.fresh.push(instruction);
        instruction
    }

    /// Makes an instruction of type `ty` in front of `before`, with its debug location. On constant
    /// operands LLVM may give a constant instead.
    pub fn build(
        &mut self,
        before: Value<'m>,
        op: Op,
        flags: Flags,
        operands: &[Value<'m>],
        ty: Type<'m>,
    ) -> Value<'m> {
        let (builder, unnamed) = (self.builder, c"".as_ptr());
        let operand = |index: usize| operands[index].raw();
        let made = unsafe {
            LLVMPositionBuilderBefore(builder, before.raw());
            Value::from_raw(match (op.form(), op) {
                (Form::Intrinsic, _) => self.call(op, flags, operands, ty),
                (Form::OverflowField(field), _) => LLVMBuildExtractValue(
                    builder,
                    self.call(op, flags, operands, operands[0].ty()),
                    field,
                    unnamed,
                ),
                (Form::Comparison, _) => LLVMBuildICmp(
                    builder,
                    number_in(&PREDICATES, op),
                    operand(0),
                    operand(1),
                    unnamed,
                ),
                (_, Op::Select) => {
                    LLVMBuildSelect(builder, operand(0), operand(1), operand(2), unnamed)
                }
                (_, Op::Freeze) => LLVMBuildFreeze(builder, operand(0), unnamed),
                (_, Op::ZExt | Op::SExt | Op::Trunc) => LLVMBuildCast(
                    builder,
                    number_in(&PLAIN_OPCODES, op),
                    operand(0),
                    ty.raw(),
                    unnamed,
                ),
                _ => LLVMBuildBinOp(
                    builder,
                    number_in(&PLAIN_OPCODES, op),
                    operand(0),
                    operand(1),
                    unnamed,
                ),
            })
        };
        if !made.is_constant() {
            flags.iter().for_each(|flag| set_flag(made, flag, true));
            self.fresh.push(made);
        }
        made
    }

    fn call(&self, op: Op, flags: Flags, operands: &[Value<'m>], ty: Type<'m>) -> LLVMValueRef {
        let mut arguments: SmallVec<[LLVMValueRef; 3]> =
            operands.iter().map(|operand| operand.raw()).collect();
        if !op.flags().is_empty() {
            arguments.push(
                self.constant(self.integer_type(ty, 1, false), &Bits::bool(!flags.is_empty()))
                    .raw(),
            );
        }
        let mut overloads = [ty.raw(), operands[0].ty().raw()];
        let overload_count = if op.shape() == Shape::ThreeWay { 2 } else { 1 };
        unsafe {
            let module = LLVMGetGlobalParent(self.function.value().raw());
            let callee = LLVMGetIntrinsicDeclaration(
                module,
                intrinsic_id(op),
                overloads.as_mut_ptr(),
                overload_count,
            );
            let signature = LLVMGlobalGetValueType(callee);
            let call = LLVMBuildCall2(
                self.builder,
                signature,
                callee,
                arguments.as_mut_ptr(),
                arguments.len() as u32,
                c"".as_ptr(),
            );
            if self.function.has_attribute("strictfp") {
                let kind = LLVMGetEnumAttributeKindForName(c"strictfp".as_ptr(), "strictfp".len());
                let attribute = LLVMCreateEnumAttribute(LLVMGetValueContext(call), kind, 0);
                LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, attribute);
            }
            call
        }
    }

    /// Moves the uses of `old` to `new` and erases it. A fresh instruction also takes its name.
    #[inline]
    pub fn replace(&mut self, old: Value<'m>, new: Value<'m>) {
        unsafe {
            if self.fresh.last() == Some(&new) {
                ffi::pebble_take_name(new.raw(), old.raw());
            }
            LLVMReplaceAllUsesWith(old.raw(), new.raw());
        }
        self.erase(old);
    }

    /// Whether `value` is an instruction, still in its block, without uses and without side effects.
    #[inline]
    pub fn is_dead(&self, value: Value<'m>) -> bool {
        unsafe { ffi::pebble_is_dead(value.raw()) }
    }

    /// Erases an instruction that has no uses, and salvages its debug records.
    #[inline]
    pub fn erase(&mut self, instruction: Value<'m>) {
        self.released.extend(instruction.operands());
        unsafe { ffi::pebble_detach(instruction.raw()) };
        self.erased.push(instruction);
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        unsafe {
            self.erased.iter().for_each(|instruction| LLVMDeleteInstruction(instruction.raw()));
            LLVMDisposeBuilder(self.builder);
        }
    }
}

#[inline]
fn set_flag(instruction: Value<'_>, flag: Flag, is_set: bool) {
    let write = match flag {
        Flag::Nuw => LLVMSetNUW,
        Flag::Nsw => LLVMSetNSW,
        Flag::Exact => LLVMSetExact,
        Flag::Disjoint => LLVMSetIsDisjoint,
        Flag::SameSign => LLVMSetICmpSameSign,
        Flag::NNeg => LLVMSetNNeg,
        // These are arguments of the call.
        Flag::ZeroPoison | Flag::MinPoison => return,
    };
    unsafe { write(instruction.raw(), is_set.into()) }
}

/// LLVM's number for `op`, which `table` has.
fn number_in<T: Copy>(table: &[(T, Op)], op: Op) -> T {
    table.iter().find(|(_, known)| *known == op).expect("the caller has told the forms apart").0
}
