//! What particular kinds of instructions and constants hold. Each method names the kind it is for.

use std::ffi::c_uint;
use std::slice;

use pebble_interp::Bits;
use pebble_interp::ir::{AddressStep, Effect, Guess, Wrap};

use crate::sys::core::*;
use crate::sys::prelude::LLVMValueRef;
use crate::sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW};
use crate::{Block, Value};

#[derive(Default)]
#[repr(C)]
struct Analysis {
    zeros: u64,
    ones: u64,
    sign_bits: c_uint,
    is_nonzero: bool,
    is_never_poison: bool,
}

unsafe extern "C" {
    fn pebble_analyze(instruction: LLVMValueRef, result: &mut Analysis);
    fn pebble_effect(instruction: LLVMValueRef) -> c_uint;
    fn pebble_is_simple_access(instruction: LLVMValueRef) -> bool;
    fn pebble_address_steps(address: LLVMValueRef, bytes: *mut u64, is_field: *mut bool) -> bool;
    fn pebble_alloca_bytes(alloca: LLVMValueRef) -> u64;
}

impl<'m> Value<'m> {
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

    /// Of a constant vector or structure; `None` inside a constant expression.
    pub fn element(self, index: u32) -> Option<Self> {
        unsafe { Self::from_nullable(LLVMGetAggregateElement(self.raw(), index)) }
    }

    /// Of any instruction.
    pub fn effect(self) -> Effect {
        [Effect::None, Effect::Reads, Effect::Any][unsafe { pebble_effect(self.raw()) } as usize]
    }

    /// Of an instruction with an integer result of at most 64 bits.
    pub fn guesses(self) -> Vec<Guess> {
        let (mut found, width) = (Analysis::default(), self.ty().integer_width().unwrap_or(1));
        unsafe { pebble_analyze(self.raw(), &mut found) };
        let bits = Guess::Bits {
            mask: Bits::new(width, found.zeros | found.ones),
            value: Bits::new(width, found.ones),
        };
        let all = [
            (found.zeros | found.ones != 0, bits),
            (found.sign_bits > 1, Guess::SignBits(found.sign_bits)),
            (found.is_nonzero, Guess::NonZero),
            (found.is_never_poison, Guess::NeverPoison),
        ];
        all.into_iter().filter_map(|(is_found, guess)| is_found.then_some(guess)).collect()
    }

    /// Of any instruction; zero if it cannot have them.
    pub fn fast_math_flags(self) -> u32 {
        unsafe {
            if LLVMCanValueUseFastMathFlags(self.raw()) != 0 {
                LLVMGetFastMathFlags(self.raw())
            } else {
                0
            }
        }
    }

    /// Of a load or a store: neither volatile nor atomic.
    pub fn is_simple_access(self) -> bool {
        unsafe { pebble_is_simple_access(self.raw()) }
    }

    /// Of a load, a store or an `alloca`.
    pub fn alignment(self) -> u64 {
        // The C API has 32 bits for it, in which the largest alignment is zero.
        Some(unsafe { LLVMGetAlignment(self.raw()) })
            .filter(|align| *align != 0)
            .map_or(1 << 32, u64::from)
    }

    /// Of an `alloca` whose size is fixed.
    pub fn allocated_bytes(self) -> Option<u64> {
        Some(unsafe { pebble_alloca_bytes(self.raw()) }).filter(|bytes| *bytes != u64::MAX)
    }

    /// Of a `getelementptr` over types of fixed size.
    pub fn address_steps(self) -> Option<(Vec<AddressStep>, Wrap)> {
        let count = self.operands().len() - 1;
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

    /// Of an `extractvalue` or an `insertvalue`.
    pub fn indices(self) -> &'m [u32] {
        unsafe {
            slice::from_raw_parts(
                LLVMGetIndices(self.raw()),
                LLVMGetNumIndices(self.raw()) as usize,
            )
        }
    }

    /// Of a `shufflevector`; `None` is poison.
    pub fn shuffle_mask(self) -> Vec<Option<u32>> {
        let count = unsafe { LLVMGetNumMaskElements(self.raw()) };
        (0..count)
            .map(|lane| unsafe { LLVMGetMaskValue(self.raw(), lane) }.try_into().ok())
            .collect()
    }

    /// Of a phi: the predecessor for each operand.
    pub fn incoming_blocks(self) -> impl Iterator<Item = Block<'m>> + use<'m> {
        let count = unsafe { LLVMCountIncoming(self.raw()) };
        (0..count).filter_map(move |index| unsafe {
            Block::from_nullable(LLVMGetIncomingBlock(self.raw(), index))
        })
    }

    /// Of a `switch`: the constant that leads to the successor at `index`, which is not the default.
    pub fn case_value(self, index: usize) -> Self {
        unsafe { Self::from_raw(LLVMGetSwitchCaseValue(self.raw(), index as c_uint)) }
    }

    pub fn is_inline_assembly(self) -> bool {
        !unsafe { LLVMIsAInlineAsm(self.raw()) }.is_null()
    }

    /// Whether the value is a basic block.
    pub fn is_label(self) -> bool {
        unsafe { LLVMValueIsBasicBlock(self.raw()) != 0 }
    }

    /// Of any instruction: what it calls, if it is a `call`, an `invoke` or a `callbr`.
    pub fn callee(self) -> Option<Self> {
        let is_call = [LLVMIsACallInst, LLVMIsAInvokeInst, LLVMIsACallBrInst]
            .iter()
            .any(|test| !unsafe { test(self.raw()) }.is_null());
        is_call.then(|| unsafe { Self::from_raw(LLVMGetCalledValue(self.raw())) })
    }

    /// Of a call.
    pub fn argument_count(self) -> usize {
        unsafe { LLVMGetNumArgOperands(self.raw()) as usize }
    }

    /// Of a call.
    pub fn has_c_calling_convention(self) -> bool {
        unsafe { LLVMGetInstructionCallConv(self.raw()) == 0 }
    }

    /// Of a call. The bundles' operands follow the arguments.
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

    /// Of any value: whether it is a function that LLVM knows as an intrinsic.
    pub fn is_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.raw()) != 0 }
    }
}
