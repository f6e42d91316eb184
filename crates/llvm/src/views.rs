//! What particular kinds of instructions hold. [`Instruction::view`] gives each, if it is of that kind.

use std::ffi::c_uint;
use std::ops::Deref;
use std::slice;

use pebble_analysis::Class;
use pebble_ir::{AddressStep, Flag, Flags, Op, Wrap};

use crate::sys::LLVMOpcode::*;
use crate::sys::core::*;
use crate::sys::prelude::LLVMValueRef;
use crate::sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW};
use crate::{Block, Instruction, Value};

unsafe extern "C" {
    fn pebble_predicate(comparison: LLVMValueRef) -> Class;
    fn pebble_is_simple_access(instruction: LLVMValueRef) -> bool;
    fn pebble_address_steps(address: LLVMValueRef, bytes: *mut u64, is_field: *mut bool) -> bool;
    fn pebble_alloca_bytes(alloca: LLVMValueRef) -> u64;
}

macro_rules! views {
    ($($(#[$doc:meta])* $view:ident = $opcodes:pat,)*) => {
        pub enum View<'m> {
            $($view($view<'m>),)*
            Other,
        }

        impl<'m> Instruction<'m> {
            pub fn view(self) -> View<'m> {
                match self.opcode() {
                    _ if self.block().is_none() => View::Other,
                    $($opcodes => View::$view($view(self)),)*
                    _ => View::Other,
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy)]
            pub struct $view<'m>(Instruction<'m>);

            impl<'m> Deref for $view<'m> {
                type Target = Instruction<'m>;

                /// Panics if it was erased meanwhile.
                fn deref(&self) -> &Instruction<'m> {
                    assert!(self.0.block().is_some());
                    &self.0
                }
            }
        )*
    };
}

views! {
    /// On integers or on pointers.
    Comparison = LLVMICmp,
    Access = LLVMLoad | LLVMStore,
    Alloca = LLVMAlloca,
    Address = LLVMGetElementPtr,
    Field = LLVMExtractValue | LLVMInsertValue,
    Shuffle = LLVMShuffleVector,
    Phi = LLVMPHI,
    Switch = LLVMSwitch,
    Call = LLVMCall | LLVMInvoke | LLVMCallBr,
}

impl<'m> Instruction<'m> {
    pub fn as_call(self) -> Option<Call<'m>> {
        if let View::Call(call) = self.view() { Some(call) } else { None }
    }
}

impl Comparison<'_> {
    pub fn predicate(self) -> Op {
        unsafe { pebble_predicate(self.raw()) }.op().expect("each predicate is an operation")
    }

    pub fn flags(self) -> Flags {
        (unsafe { LLVMGetICmpSameSign(self.raw()) } != 0)
            .then_some(Flag::SameSign)
            .into_iter()
            .collect()
    }
}

/// The C API has 32 bits for it, in which the largest alignment is zero.
fn alignment(bytes: c_uint) -> u64 {
    if bytes == 0 { 1 << 32 } else { bytes.into() }
}

impl Access<'_> {
    /// Neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        unsafe { pebble_is_simple_access(self.raw()) }
    }

    pub fn alignment(self) -> u64 {
        alignment(unsafe { LLVMGetAlignment(self.raw()) })
    }
}

impl Alloca<'_> {
    pub fn alignment(self) -> u64 {
        alignment(unsafe { LLVMGetAlignment(self.raw()) })
    }

    /// `None` unless the size is fixed.
    pub fn bytes(self) -> Option<u64> {
        Some(unsafe { pebble_alloca_bytes(self.raw()) }).filter(|bytes| *bytes != u64::MAX)
    }
}

impl Address<'_> {
    /// `None` unless each type has a fixed size.
    pub fn steps(self) -> Option<(Vec<AddressStep>, Wrap)> {
        let count = self.operands().count() - 1;
        let (mut bytes, mut is_field) = (vec![0; count], vec![false; count]);
        unsafe { pebble_address_steps(self.raw(), bytes.as_mut_ptr(), is_field.as_mut_ptr()) }
            .then_some(())?;
        let step = |(bytes, is_field)| {
            if is_field { AddressStep::Field(bytes) } else { AddressStep::Scaled(bytes) }
        };
        let flags = unsafe { LLVMGEPGetNoWrapFlags(self.raw()) };
        let [inbounds, nusw, nuw] =
            [LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW].map(|flag| flags & flag != 0);
        Some((bytes.into_iter().zip(is_field).map(step).collect(), Wrap { inbounds, nusw, nuw }))
    }
}

impl<'m> Field<'m> {
    pub fn indices(self) -> &'m [u32] {
        unsafe {
            slice::from_raw_parts(
                LLVMGetIndices(self.raw()),
                LLVMGetNumIndices(self.raw()) as usize,
            )
        }
    }
}

impl Shuffle<'_> {
    /// `None` is poison.
    pub fn mask(self) -> Vec<Option<u32>> {
        let count = unsafe { LLVMGetNumMaskElements(self.raw()) };
        (0..count)
            .map(|lane| unsafe { LLVMGetMaskValue(self.raw(), lane) }.try_into().ok())
            .collect()
    }
}

impl<'m> Phi<'m> {
    /// The predecessor for each operand.
    pub fn incoming_blocks(self) -> impl Iterator<Item = Block<'m>> + use<'m> {
        let count = unsafe { LLVMCountIncoming(self.raw()) };
        (0..count).filter_map(move |index| unsafe {
            Block::from_nullable(LLVMGetIncomingBlock(self.raw(), index))
        })
    }
}

impl<'m> Switch<'m> {
    /// The constant that leads to each successor after the default.
    pub fn case_values(self) -> impl Iterator<Item = Value<'m>> + use<'m> {
        (1..unsafe { LLVMGetNumSuccessors(self.raw()) })
            .map(move |index| unsafe { Value::from_raw(LLVMGetSwitchCaseValue(self.raw(), index)) })
    }
}

impl<'m> Call<'m> {
    pub fn callee(self) -> Value<'m> {
        unsafe { Value::from_raw(LLVMGetCalledValue(self.raw())) }
    }

    pub fn argument_count(self) -> usize {
        unsafe { LLVMGetNumArgOperands(self.raw()) as usize }
    }

    pub fn has_c_calling_convention(self) -> bool {
        unsafe { LLVMGetInstructionCallConv(self.raw()) == 0 }
    }

    /// The bundles' operands follow the arguments.
    pub fn bundle_tags(self) -> Vec<String> {
        let tag = |index| unsafe {
            let (bundle, mut length) = (LLVMGetOperandBundleAtIndex(self.raw(), index), 0);
            let start = LLVMGetOperandBundleTag(bundle, &mut length);
            let tag =
                String::from_utf8_lossy(slice::from_raw_parts(start.cast(), length)).into_owned();
            LLVMDisposeOperandBundle(bundle);
            tag
        };
        (0..unsafe { LLVMGetNumOperandBundles(self.raw()) }).map(tag).collect()
    }
}
