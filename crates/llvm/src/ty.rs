//! Types.

use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::sys::LLVMTypeKind::*;
use crate::sys::core::*;
use crate::sys::prelude::LLVMTypeRef;
use crate::sys::{LLVMType, LLVMTypeKind};

/// A type that lives for `'m`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'m>(NonNull<LLVMType>, PhantomData<&'m ()>);

impl Type<'_> {
    /// # Safety
    /// `raw` must be a type whose context outlives the result.
    #[inline]
    pub(crate) unsafe fn from_raw(raw: LLVMTypeRef) -> Self {
        Self(unsafe { NonNull::new_unchecked(raw) }, PhantomData)
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMTypeRef {
        self.0.as_ptr()
    }

    #[inline]
    pub fn kind(self) -> LLVMTypeKind {
        unsafe { LLVMGetTypeKind(self.raw()) }
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self.kind(), LLVMVectorTypeKind | LLVMScalableVectorTypeKind)
    }

    pub fn has_elements(self) -> bool {
        self.is_vector() || matches!(self.kind(), LLVMStructTypeKind | LLVMArrayTypeKind)
    }

    /// The type of a vector's lanes, or any other type itself.
    #[inline]
    pub fn lane(self) -> Self {
        if self.is_vector() {
            unsafe { Self::from_raw(LLVMGetElementType(self.raw())) }
        } else {
            self
        }
    }

    /// The number of lanes of a vector that is not scalable.
    pub fn fixed_lanes(self) -> Option<u32> {
        (self.kind() == LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.raw()) })
    }

    /// The length of an array, and the type of its elements.
    pub fn array(self) -> Option<(u64, Self)> {
        (self.kind() == LLVMArrayTypeKind).then(|| unsafe {
            (LLVMGetArrayLength2(self.raw()), Self::from_raw(LLVMGetElementType(self.raw())))
        })
    }

    pub fn address_space(self) -> Option<u32> {
        (self.kind() == LLVMPointerTypeKind)
            .then(|| unsafe { LLVMGetPointerAddressSpace(self.raw()) })
    }

    /// The width of an integer, or of the lanes of a vector of integers.
    #[inline]
    pub fn integer_width(self) -> Option<u32> {
        match self.kind() {
            LLVMIntegerTypeKind => Some(unsafe { LLVMGetIntTypeWidth(self.raw()) }),
            LLVMVectorTypeKind | LLVMScalableVectorTypeKind => self.lane().integer_width(),
            _ => None,
        }
    }
}

impl Type<'_> {
    /// `{ ptr, i32 }`, which a `landingpad` gives for C++ and Rust.
    pub fn is_exception(self) -> bool {
        unsafe {
            let field = |index| Self::from_raw(LLVMStructGetTypeAtIndex(self.raw(), index));
            self.kind() == LLVMTypeKind::LLVMStructTypeKind
                && LLVMCountStructElementTypes(self.raw()) == 2
                && field(0).kind() == LLVMTypeKind::LLVMPointerTypeKind
                && field(1).integer_width() == Some(32)
        }
    }
}
