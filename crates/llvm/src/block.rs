//! Functions and their basic blocks.

use std::ffi::c_uint;
use std::iter;
use std::marker::PhantomData;

use crate::sys::core::*;
use crate::sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use crate::{Type, Value};

unsafe extern "C" {
    fn pebble_block_number(block: LLVMBasicBlockRef) -> c_uint;
    fn pebble_block_number_limit(function: LLVMValueRef) -> c_uint;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'m>(LLVMBasicBlockRef, PhantomData<&'m ()>);

impl<'m> Block<'m> {
    #[inline]
    pub(crate) unsafe fn from_nullable(raw: LLVMBasicBlockRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    pub fn value(self) -> Value<'m> {
        unsafe { Value::from_raw(LLVMBasicBlockAsValue(self.0)) }
    }

    /// Unique in its function, and below [`Function::block_number_limit`].
    #[inline]
    pub fn number(self) -> usize {
        unsafe { pebble_block_number(self.0) as usize }
    }

    #[inline]
    pub fn instructions(self) -> impl Iterator<Item = Value<'m>> + use<'m> {
        let first = unsafe { Value::from_nullable(LLVMGetFirstInstruction(self.0)) };
        iter::successors(first, |previous| unsafe {
            Value::from_nullable(LLVMGetNextInstruction(previous.raw()))
        })
    }

    #[inline]
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Self> + use<'m> {
        let terminator = unsafe { LLVMGetBasicBlockTerminator(self.0) };
        let count =
            if terminator.is_null() { 0 } else { unsafe { LLVMGetNumSuccessors(terminator) } };
        (0..count)
            .map(move |index| Self(unsafe { LLVMGetSuccessor(terminator, index) }, PhantomData))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

    pub fn is_defined(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0.raw()) == 0 }
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> + use<'m> {
        let first = unsafe { Block::from_nullable(LLVMGetFirstBasicBlock(self.0.raw())) };
        iter::successors(first, |previous| unsafe {
            Block::from_nullable(LLVMGetNextBasicBlock(previous.0))
        })
    }

    pub fn block_number_limit(self) -> usize {
        unsafe { pebble_block_number_limit(self.0.raw()) as usize }
    }

    /// The reachable blocks in reverse postorder, so that definitions come before uses.
    pub fn reachable_blocks(self) -> Vec<Block<'m>> {
        let Some(entry) = self.blocks().next() else { return Vec::new() };
        let mut seen = vec![false; self.block_number_limit()];
        let mut order = Vec::with_capacity(seen.len());
        let mut path = vec![(entry, entry.successors())];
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

    /// Whether the function carries the attribute without a value that is called `name`.
    pub fn has_attribute(self, name: &str) -> bool {
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            !LLVMGetEnumAttributeAtIndex(self.0.raw(), crate::sys::LLVMAttributeFunctionIndex, kind)
                .is_null()
        }
    }
}
