//! Functions and their basic blocks.

use std::ffi::c_uint;
use std::iter;
use std::marker::PhantomData;

use std::ptr::NonNull;

use smallvec::SmallVec;

use crate::sys::LLVMBasicBlock;
use crate::sys::core::*;
use crate::sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use crate::{Instruction, Opcodes, Type, Value};

unsafe extern "C" {
    fn pebble_block_number(block: Block<'_>) -> c_uint;
    fn pebble_block_number_limit(function: Function<'_>) -> c_uint;
    fn pebble_first_among<'m>(block: Block<'m>, wanted: &Opcodes) -> Option<Instruction<'m>>;
    fn pebble_next_among<'m>(
        previous: Instruction<'m>,
        wanted: &Opcodes,
    ) -> Option<Instruction<'m>>;
    fn pebble_successor_count(block: Block<'_>) -> c_uint;
    fn pebble_successor(block: Block<'_>, index: c_uint) -> Block<'_>;
    fn pebble_function_effects(function: Function<'_>, result: &mut [u8; 3]);
    fn pebble_is_library_function(function: Function<'_>) -> bool;
    fn pebble_has_ieee_denormals(function: Function<'_>, ty: Type<'_>) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block<'m>(NonNull<LLVMBasicBlock>, PhantomData<&'m ()>);

impl<'m> Block<'m> {
    #[inline]
    pub(crate) unsafe fn from_nullable(raw: LLVMBasicBlockRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    pub fn value(self) -> Value<'m> {
        unsafe { Value::from_raw(LLVMBasicBlockAsValue(self.0.as_ptr())) }
    }

    /// Unique in its function, and below [`Function::block_number_limit`].
    #[inline]
    pub fn number(self) -> usize {
        unsafe { pebble_block_number(self) as usize }
    }

    #[inline]
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        self.instructions_among(Opcodes::ALL)
    }

    #[inline]
    pub fn instructions_among(
        self,
        wanted: Opcodes,
    ) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        let first = unsafe { pebble_first_among(self, &wanted) };
        iter::successors(first, move |previous| unsafe { pebble_next_among(*previous, &wanted) })
    }

    pub fn terminator(self) -> Option<Instruction<'m>> {
        unsafe { Value::from_nullable(LLVMGetBasicBlockTerminator(self.0.as_ptr())) }
            .map(Instruction)
    }

    #[inline]
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Self> + use<'m> {
        (0..unsafe { pebble_successor_count(self) })
            .map(move |index| unsafe { pebble_successor(self, index) })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Function<'m>(Value<'m>);

impl<'m> Function<'m> {
    /// # Safety
    /// `raw` must be a function that is not freed while the result lives.
    pub unsafe fn from_raw(raw: LLVMValueRef) -> Self {
        Self(unsafe { Value::from_raw(raw) })
    }

    pub fn value(self) -> Value<'m> {
        self.0
    }

    pub fn parameters(self) -> impl Iterator<Item = Value<'m>> + use<'m> {
        let count = unsafe { LLVMCountParams(self.0.raw()) };
        (0..count).map(move |index| unsafe { Value::from_raw(LLVMGetParam(self.0.raw(), index)) })
    }

    pub fn result_type(self) -> Type<'m> {
        unsafe { Type::from_raw(LLVMGetReturnType(LLVMGlobalGetValueType(self.0.raw()))) }
    }

    pub fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(LLVMGlobalGetValueType(self.0.raw())) != 0 }
    }

    pub fn calling_convention(self) -> u32 {
        unsafe { LLVMGetFunctionCallConv(self.0.raw()) }
    }

    pub fn effects(self) -> pebble_ir::Effects {
        let mut memory = [0; 3];
        unsafe { pebble_function_effects(self, &mut memory) };
        crate::instruction::effects(memory)
    }

    /// Whether LLVM knows it, by its name and type, as a function of the C or C++ library.
    pub fn is_in_library(self) -> bool {
        unsafe { pebble_is_library_function(self) }
    }

    pub fn is_defined(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0.raw()) == 0 }
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> + use<'m> {
        let first = unsafe { Block::from_nullable(LLVMGetFirstBasicBlock(self.0.raw())) };
        iter::successors(first, |previous| unsafe {
            Block::from_nullable(LLVMGetNextBasicBlock(previous.0.as_ptr()))
        })
    }

    pub fn block_number_limit(self) -> usize {
        unsafe { pebble_block_number_limit(self) as usize }
    }

    /// The reachable blocks in reverse postorder, so that definitions come before uses.
    pub fn reachable_blocks(self) -> Vec<Block<'m>> {
        let Some(entry) = self.blocks().next() else { return Vec::new() };
        let mut seen = vec![false; self.block_number_limit()];
        let mut order = Vec::with_capacity(seen.len());
        let mut path = SmallVec::<[_; 32]>::new();
        path.push((entry, entry.successors()));
        seen[entry.number()] = true;
        while let Some((block, successors)) = path.last_mut() {
            // The last successor is finished first, so the first one leads in the result.
            match successors.rfind(|next| !std::mem::replace(&mut seen[next.number()], true)) {
                Some(next) => path.push((next, next.successors())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Whether `ty` is of floating point, and its denormal numbers are neither flushed nor read as zero.
    pub fn keeps_denormals(self, ty: Type<'m>) -> bool {
        unsafe { pebble_has_ieee_denormals(self, ty) }
    }

    /// The value of an attribute in quotes, or nothing.
    pub fn setting(self, key: &str) -> String {
        let (place, mut length) = (crate::sys::LLVMAttributeFunctionIndex, 0);
        unsafe {
            let attribute = LLVMGetStringAttributeAtIndex(
                self.0.raw(),
                place,
                key.as_ptr().cast(),
                key.len() as u32,
            );
            if attribute.is_null() {
                return String::new();
            }
            crate::Text(LLVMGetStringAttributeValue(attribute, &mut length).cast(), length as usize)
                .get()
                .to_owned()
        }
    }

    /// Whether the function carries the attribute without a value that is called `name`.
    pub fn has_attribute(self, name: &str) -> bool {
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            !LLVMGetEnumAttributeAtIndex(self.0.raw(), crate::sys::LLVMAttributeFunctionIndex, kind)
                .is_null()
        }
    }
}
