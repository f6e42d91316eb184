//! Values: instructions, arguments and constants.

use std::borrow::Cow;
use std::ffi::c_uint;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::{iter, slice};

use pebble_interp::Bits;

use crate::sys::core::*;
use crate::sys::prelude::LLVMValueRef;
use crate::sys::{LLVMOpcode, LLVMValue};
use crate::{Block, Type};

unsafe extern "C" {
    fn pebble_integer_words(value: LLVMValueRef, width: *mut c_uint) -> *const u64;
    /// It gives zero for other values, which llvm-sys's enum cannot hold.
    #[link_name = "LLVMGetInstructionOpcode"]
    fn opcode_number(value: LLVMValueRef) -> c_uint;
}

/// A value that is not freed during `'m`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'m>(NonNull<LLVMValue>, PhantomData<&'m ()>);

impl<'m> Value<'m> {
    /// # Safety
    /// `raw` must be null, or a value that is not freed while the result lives.
    #[inline]
    pub unsafe fn from_nullable(raw: LLVMValueRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    /// # Safety
    /// `raw` must be a value that is not freed while the result lives.
    #[inline]
    pub unsafe fn from_raw(raw: LLVMValueRef) -> Self {
        Self(unsafe { NonNull::new_unchecked(raw) }, PhantomData)
    }

    #[inline]
    pub fn raw(self) -> LLVMValueRef {
        self.0.as_ptr()
    }

    #[inline]
    pub fn ty(self) -> Type<'m> {
        unsafe { Type::from_raw(LLVMTypeOf(self.raw())) }
    }

    /// The name without its sigil or quotes; empty if there is none.
    pub fn name(self) -> Cow<'m, str> {
        String::from_utf8_lossy(self.name_bytes())
    }

    pub fn name_bytes(self) -> &'m [u8] {
        let mut length = 0;
        let start = unsafe { LLVMGetValueName2(self.raw(), &mut length) };
        if length == 0 { &[] } else { unsafe { slice::from_raw_parts(start.cast(), length) } }
    }

    /// `None` for a value that is not an instruction.
    #[inline]
    pub fn opcode(self) -> Option<LLVMOpcode> {
        let number = unsafe { opcode_number(self.raw()) };
        (number != 0).then(|| unsafe { std::mem::transmute::<c_uint, LLVMOpcode>(number) })
    }

    /// Whether this is a constant of any kind: `undef`, globals and constant expressions too.
    #[inline]
    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.raw()) != 0 }
    }

    /// The width and words of an integer constant, or of a vector whose lanes all are that constant.
    #[inline]
    pub fn integer_words(self) -> Option<(u32, &'m [u64])> {
        let mut width = 0;
        let words = unsafe { pebble_integer_words(self.raw(), &mut width) };
        (!words.is_null())
            .then(|| (width, unsafe { slice::from_raw_parts(words, width.div_ceil(64) as usize) }))
    }

    /// [`Self::integer_words`] as a bit pattern.
    #[inline]
    pub fn integer(self) -> Option<Bits> {
        self.integer_words().map(|(width, words)| Bits::from_words(width, words))
    }

    /// An operand of an instruction. It must exist.
    #[inline]
    pub fn operand(self, index: usize) -> Self {
        debug_assert!(index < self.operands().len());
        unsafe { Self::from_raw(LLVMGetOperand(self.raw(), index as c_uint)) }
    }

    /// The operands of an instruction. A call's last operand is its callee.
    #[inline]
    pub fn operands(self) -> impl ExactSizeIterator<Item = Self> + use<'m> {
        let count = unsafe { LLVMGetNumOperands(self.raw()) };
        (0..count).map(move |index| unsafe {
            Self::from_raw(LLVMGetOperand(self.raw(), index as c_uint))
        })
    }

    /// The user of each use of an instruction or argument.
    #[inline]
    pub fn users(self) -> impl Iterator<Item = Self> + use<'m> {
        let first = NonNull::new(unsafe { LLVMGetFirstUse(self.raw()) });
        iter::successors(first, |link| NonNull::new(unsafe { LLVMGetNextUse(link.as_ptr()) }))
            .map(|link| unsafe { Self::from_raw(LLVMGetUser(link.as_ptr())) })
    }

    /// Constants are shared between functions and keep no list of uses, so they never have one use.
    #[inline]
    pub fn has_one_use(self) -> bool {
        !self.is_constant() && self.users().take(2).count() == 1
    }

    /// The block of an instruction, unless it was taken out.
    #[inline]
    pub fn block(self) -> Option<Block<'m>> {
        unsafe { Block::from_nullable(LLVMGetInstructionParent(self.raw())) }
    }
}
