//! Types.

use std::marker::PhantomData;

use crate::sys::LLVMTypeKind::{self, *};
use crate::sys::core::*;
use crate::sys::prelude::LLVMTypeRef;

/// A type that lives for `'m`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'m>(LLVMTypeRef, PhantomData<&'m ()>);

impl Type<'_> {
    /// # Safety
    /// `raw` must be a type whose context outlives the result.
    #[inline]
    pub unsafe fn from_raw(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    #[inline]
    pub fn raw(self) -> LLVMTypeRef {
        self.0
    }

    #[inline]
    pub fn kind(self) -> LLVMTypeKind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self.kind(), LLVMVectorTypeKind | LLVMScalableVectorTypeKind)
    }

    /// The type of a vector's lanes, or any other type itself.
    #[inline]
    pub fn lane(self) -> Self {
        if self.is_vector() { unsafe { Self::from_raw(LLVMGetElementType(self.0)) } } else { self }
    }

    /// The number of lanes of a vector that is not scalable.
    pub fn fixed_lanes(self) -> Option<u32> {
        (self.kind() == LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The two fields of a structure that has two, and is not packed.
    pub fn pair(self) -> Option<[Self; 2]> {
        let is_pair = self.kind() == LLVMStructTypeKind
            && unsafe {
                LLVMCountStructElementTypes(self.0) == 2 && LLVMIsPackedStruct(self.0) == 0
            };
        is_pair.then(|| {
            [0, 1].map(|field| unsafe { Self::from_raw(LLVMStructGetTypeAtIndex(self.0, field)) })
        })
    }

    /// Whether this is a pointer into the default address space.
    pub fn is_plain_pointer(self) -> bool {
        self.kind() == LLVMPointerTypeKind && unsafe { LLVMGetPointerAddressSpace(self.0) } == 0
    }

    /// The width of an integer, or of the lanes of a vector of integers.
    #[inline]
    pub fn integer_width(self) -> Option<u32> {
        match self.kind() {
            LLVMIntegerTypeKind => Some(unsafe { LLVMGetIntTypeWidth(self.0) }),
            LLVMVectorTypeKind | LLVMScalableVectorTypeKind => self.lane().integer_width(),
            _ => None,
        }
    }
}
