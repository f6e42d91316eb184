//! Values of any kind, and constants.

use std::ffi::c_uint;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::NonNull;
use std::{iter, slice};

use pebble_analysis::Seen;
use pebble_bits::Bits;

use crate::sys::LLVMValue;
use crate::sys::core::*;
use crate::sys::prelude::LLVMValueRef;
use crate::{Instruction, Opcode, Reading, Type};

unsafe extern "C" {
    fn pebble_see<'m>(value: Value<'m>, reading: Reading, result: *mut Seen<Value<'m>>);
    fn pebble_integer_words(value: Value<'_>, width: *mut c_uint) -> *const u64;
    fn pebble_float(value: Value<'_>) -> Option<Float<'_>>;
    fn pebble_float_is(constant: Float<'_>, number: f64) -> bool;
    fn pebble_float_bits(constant: Float<'_>) -> Value<'_>;
    fn pebble_has_wrap_flags(value: Value<'_>) -> bool;
    fn pebble_is_in_place(value: Value<'_>) -> bool;
    fn pebble_has_one_use(value: Value<'_>) -> bool;
}

/// A value that is not freed during `'m`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'m>(NonNull<LLVMValue>, PhantomData<&'m ()>);

impl<'m> Value<'m> {
    /// # Safety
    /// `raw` must be null, or a value that is not freed while the result lives.
    #[inline]
    pub(crate) unsafe fn from_nullable(raw: LLVMValueRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    /// # Safety
    /// As for [`Self::from_nullable`]. Null is a panic.
    #[inline]
    pub(crate) unsafe fn from_raw(raw: LLVMValueRef) -> Self {
        unsafe { Self::from_nullable(raw) }.expect("LLVM has such a value")
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMValueRef {
        self.0.as_ptr()
    }

    #[inline]
    pub fn ty(self) -> Type<'m> {
        unsafe { Type::from_raw(LLVMTypeOf(self.raw())) }
    }

    /// The name without its sigil or quotes; empty if there is none.
    pub fn name(self) -> Vec<u8> {
        let mut length = 0;
        let start = unsafe { LLVMGetValueName2(self.raw(), &mut length) };
        if length == 0 {
            Vec::new()
        } else {
            unsafe { slice::from_raw_parts(start.cast(), length) }.to_vec()
        }
    }

    /// What the value is to a pattern on integers.
    #[inline]
    pub fn seen(self) -> Seen<Self> {
        self.seen_with(Reading::INTEGERS)
    }

    #[inline]
    pub fn seen_with(self, reading: Reading) -> Seen<Self> {
        let mut seen = MaybeUninit::uninit();
        unsafe {
            pebble_see(self, reading, seen.as_mut_ptr());
            seen.assume_init()
        }
    }

    #[inline]
    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        (!unsafe { LLVMIsAInstruction(self.raw()) }.is_null()).then_some(Instruction(self))
    }

    /// A constant of any kind: `undef`, globals and constant expressions too.
    #[inline]
    pub fn as_constant(self) -> Option<Constant<'m>> {
        (unsafe { LLVMIsConstant(self.raw()) } != 0).then_some(Constant(self))
    }

    /// An integer constant, or a vector whose lanes all are that constant.
    #[inline]
    pub fn integer(self) -> Option<Bits> {
        let mut width = 0;
        let words = unsafe { pebble_integer_words(self, &mut width) };
        (!words.is_null()).then(|| {
            Bits::from_words(width, unsafe {
                slice::from_raw_parts(words, width.div_ceil(64) as usize)
            })
        })
    }

    /// A floating-point constant, or a vector whose lanes all are that constant.
    pub fn float(self) -> Option<Float<'m>> {
        unsafe { pebble_float(self) }
    }

    /// The user of each use. A constant is shared between functions, and has none.
    #[inline]
    pub fn users(self) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        let first = self.as_constant().is_none().then(|| unsafe { LLVMGetFirstUse(self.raw()) });
        let next = |link: &NonNull<_>| NonNull::new(unsafe { LLVMGetNextUse(link.as_ptr()) });
        iter::successors(first.and_then(NonNull::new), next).filter_map(|link| {
            unsafe { Self::from_raw(LLVMGetUser(link.as_ptr())) }.as_instruction()
        })
    }

    #[inline]
    pub fn has_one_use(self) -> bool {
        unsafe { pebble_has_one_use(self) }
    }

    /// False for an instruction that is erased.
    #[inline]
    pub fn is_in_place(self) -> bool {
        unsafe { pebble_is_in_place(self) }
    }

    pub fn is_inline_assembly(self) -> bool {
        !unsafe { LLVMIsAInlineAsm(self.raw()) }.is_null()
    }

    /// Whether the value is a basic block.
    pub fn is_label(self) -> bool {
        unsafe { LLVMValueIsBasicBlock(self.raw()) != 0 }
    }

    /// Whether it is a function that LLVM knows as an intrinsic.
    pub fn is_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.raw()) != 0 }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Constant<'m>(Value<'m>);

impl<'m> Deref for Constant<'m> {
    type Target = Value<'m>;

    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

impl<'m> Constant<'m> {
    /// The opcode and the operands of a constant expression.
    pub fn expression(self) -> Option<(Opcode, Vec<Value<'m>>)> {
        (!unsafe { LLVMIsAConstantExpr(self.raw()) }.is_null()).then(|| unsafe {
            let operands = (0..LLVMGetNumOperands(self.raw()) as c_uint)
                .map(|index| Value::from_raw(LLVMGetOperand(self.raw(), index)));
            (LLVMGetConstOpcode(self.raw()), operands.collect())
        })
    }

    /// Whether it is a constant expression with `nuw` or `nsw`.
    pub fn has_wrap_flags(self) -> bool {
        unsafe { pebble_has_wrap_flags(*self) }
    }

    pub fn is_poison(self) -> bool {
        unsafe { LLVMIsPoison(self.raw()) != 0 }
    }

    /// LLVM counts poison as `undef` too.
    pub fn is_undef(self) -> bool {
        unsafe { LLVMIsUndef(self.raw()) != 0 }
    }

    pub fn is_null(self) -> bool {
        unsafe { LLVMIsNull(self.raw()) != 0 }
    }

    /// A part of a vector or an aggregate; `None` inside a constant expression.
    pub fn element(self, index: u32) -> Option<Self> {
        self.ty().has_elements().then_some(())?;
        unsafe { Value::from_nullable(LLVMGetAggregateElement(self.raw(), index)) }.map(Self)
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Float<'m>(Value<'m>);

impl Float<'_> {
    pub fn bits(self) -> Bits {
        unsafe { pebble_float_bits(self) }.integer().expect("it is an integer")
    }

    /// The two zeros differ.
    pub fn is(self, number: f64) -> bool {
        unsafe { pebble_float_is(self, number) }
    }
}

impl Value<'_> {
    /// As a clause of a `landingpad`.
    pub fn is_catch_all(self) -> bool {
        unsafe {
            match self.ty().kind() {
                crate::TypeKind::LLVMArrayTypeKind => LLVMGetArrayLength2(self.ty().raw()) == 0,
                _ => LLVMIsNull(self.raw()) != 0,
            }
        }
    }
}
