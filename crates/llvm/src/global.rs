//! Variables, aliases and functions, as things with an address.

use std::iter;
use std::mem::MaybeUninit;

use crate::sys::core::*;
use crate::sys::prelude::{LLVMModuleRef, LLVMValueRef};
use crate::{Constant, Function, Module, Type, Value};

unsafe extern "C" {
    fn pebble_global_facts<'m>(global: Value<'m>, result: *mut GlobalFacts<'m>);
}

#[derive(Clone, Copy)]
pub struct Global<'m>(Constant<'m>);

#[repr(C)]
pub struct GlobalFacts<'m> {
    /// If neither the linker nor the loader can put something else there.
    pub initializer: Option<Constant<'m>>,
    /// If it is an alias that the linker cannot replace.
    pub aliasee: Option<Constant<'m>>,
    pub align: u64,
    pub is_exported: bool,
    pub has_only_known_callers: bool,
    pub has_own_address: bool,
    pub is_constant: bool,
    /// This definition is the one that counts.
    pub is_exact: bool,
    /// It may be null, or another name of something else.
    pub may_be_no_object: bool,
    pub is_variable: bool,
    /// No other module has a copy, which may be optimized differently.
    pub is_only_version: bool,
}

impl<'m> Global<'m> {
    pub fn constant(self) -> Constant<'m> {
        self.0
    }

    pub fn value_type(self) -> Type<'m> {
        unsafe { Type::from_raw(LLVMGlobalGetValueType(self.0.raw())) }
    }

    pub fn facts(self) -> GlobalFacts<'m> {
        let mut facts = MaybeUninit::uninit();
        unsafe {
            pebble_global_facts(*self.0, facts.as_mut_ptr());
            facts.assume_init()
        }
    }
}

impl<'m> Value<'m> {
    pub fn as_global(self) -> Option<Global<'m>> {
        self.as_constant()
            .filter(|_| !unsafe { LLVMIsAGlobalValue(self.raw()) }.is_null())
            .map(Global)
    }

    pub fn as_function(self) -> Option<Function<'m>> {
        unsafe { (!LLVMIsAFunction(self.raw()).is_null()).then(|| Function::from_raw(self.raw())) }
    }
}

impl<'m> Function<'m> {
    /// Its personality, its prefix data and its prologue.
    pub fn attached_constants(self) -> [Option<Value<'m>>; 3] {
        let raw = self.value().raw();
        unsafe {
            [
                (LLVMHasPersonalityFn(raw) != 0)
                    .then(|| Value::from_raw(LLVMGetPersonalityFn(raw))),
                (LLVMHasPrefixData(raw) != 0).then(|| Value::from_raw(LLVMGetPrefixData(raw))),
                (LLVMHasPrologueData(raw) != 0).then(|| Value::from_raw(LLVMGetPrologueData(raw))),
            ]
        }
    }
}

impl Module<'_> {
    /// In the order in which LLVM numbers those without a name.
    pub fn globals(&self) -> impl Iterator<Item = Global<'_>> {
        type Walk = (
            unsafe extern "C" fn(LLVMModuleRef) -> LLVMValueRef,
            unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
        );
        let walks: [Walk; 4] = [
            (LLVMGetFirstGlobal, LLVMGetNextGlobal),
            (LLVMGetFirstGlobalAlias, LLVMGetNextGlobalAlias),
            (LLVMGetFirstGlobalIFunc, LLVMGetNextGlobalIFunc),
            (LLVMGetFirstFunction, LLVMGetNextFunction),
        ];
        let walk = |(first, next): Walk| unsafe {
            iter::successors(Value::from_nullable(first(self.raw())), move |last| {
                Value::from_nullable(next(last.raw()))
            })
        };
        walks.into_iter().flat_map(walk).filter_map(Value::as_global)
    }
}
