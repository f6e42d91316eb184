//! What particular kinds of instructions hold. [`Instruction::view`] gives each, if it is of that kind.

use std::ffi::c_uint;
use std::ops::Deref;
use std::slice;

use pebble_analysis::Class;
use pebble_ir::{Flag, Flags, Op};

use crate::sys::LLVMOpcode::*;
use crate::sys::core::*;
use crate::sys::prelude::LLVMValueRef;
use crate::{Block, Instruction, Ordering, Type, Value};

unsafe extern "C" {
    fn pebble_has_same_sign(comparison: LLVMValueRef) -> bool;
    fn pebble_case_value(switch: LLVMValueRef, index: u32) -> LLVMValueRef;
    fn pebble_predicate(comparison: LLVMValueRef) -> Class;
    fn pebble_is_plain_alloca(alloca: LLVMValueRef) -> bool;
    fn pebble_has_system_scope(access: LLVMValueRef) -> bool;
    fn pebble_is_no_builtin(call: LLVMValueRef) -> bool;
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
        unsafe { pebble_has_same_sign(self.raw()) }.then_some(Flag::SameSign).into_iter().collect()
    }
}

/// The C API has 32 bits for it, in which the largest alignment is zero.
fn alignment(bytes: c_uint) -> u64 {
    if bytes == 0 { 1 << 32 } else { bytes.into() }
}

impl Access<'_> {
    pub fn is_volatile(self) -> bool {
        unsafe { LLVMGetVolatile(self.raw()) != 0 }
    }

    /// `None` if it has a scope of its own.
    pub fn ordering(self) -> Option<Ordering> {
        unsafe { pebble_has_system_scope(self.raw()).then(|| LLVMGetOrdering(self.raw())) }
    }

    pub fn alignment(self) -> u64 {
        alignment(unsafe { LLVMGetAlignment(self.raw()) })
    }
}

impl<'m> Alloca<'m> {
    pub fn alignment(self) -> u64 {
        alignment(unsafe { LLVMGetAlignment(self.raw()) })
    }

    /// The type of each element, unless it is `swifterror` or `inalloca`.
    pub fn plain_type(self) -> Option<Type<'m>> {
        unsafe {
            pebble_is_plain_alloca(self.raw())
                .then(|| Type::from_raw(LLVMGetAllocatedType(self.raw())))
        }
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
            .map(move |index| unsafe { Value::from_raw(pebble_case_value(self.raw(), index - 1)) })
    }
}

impl<'m> Call<'m> {
    pub fn callee(self) -> Value<'m> {
        unsafe { Value::from_raw(LLVMGetCalledValue(self.raw())) }
    }

    pub fn argument_count(self) -> usize {
        unsafe { LLVMGetNumArgOperands(self.raw()) as usize }
    }

    pub fn is_tail(self) -> bool {
        self.opcode() == LLVMCall && unsafe { LLVMIsTailCall(self.raw()) != 0 }
    }

    pub fn passing(self) -> pebble_ir::Passing {
        unsafe {
            let ty = LLVMGetCalledFunctionType(self.raw());
            let fixed_arguments =
                (LLVMIsFunctionVarArg(ty) != 0).then(|| LLVMCountParamTypes(ty) as usize);
            pebble_ir::Passing {
                convention: LLVMGetInstructionCallConv(self.raw()),
                fixed_arguments,
            }
        }
    }

    pub fn is_no_builtin(self) -> bool {
        unsafe { pebble_is_no_builtin(self.raw()) }
    }

    /// The callee, if it is a function and has the type and the convention that it is called with.
    pub fn function(self) -> Option<crate::Function<'m>> {
        self.callee().as_function().filter(|function| unsafe {
            LLVMGlobalGetValueType(function.value().raw()) == LLVMGetCalledFunctionType(self.raw())
                && function.calling_convention() == LLVMGetInstructionCallConv(self.raw())
        })
    }

    /// Each tag, with its operands.
    pub fn bundles(self) -> Vec<(String, Vec<Value<'m>>)> {
        let bundle = |index| unsafe {
            let (bundle, mut length) = (LLVMGetOperandBundleAtIndex(self.raw(), index), 0);
            let start = LLVMGetOperandBundleTag(bundle, &mut length);
            let tag =
                String::from_utf8_lossy(slice::from_raw_parts(start.cast(), length)).into_owned();
            let operands = (0..LLVMGetNumOperandBundleArgs(bundle))
                .map(|index| Value::from_raw(LLVMGetOperandBundleArgAtIndex(bundle, index)))
                .collect();
            LLVMDisposeOperandBundle(bundle);
            (tag, operands)
        };
        (0..unsafe { LLVMGetNumOperandBundles(self.raw()) }).map(bundle).collect()
    }
}
