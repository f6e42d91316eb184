//! The plugin's bindings to the LLVM that loaded it.
#![allow(unsafe_code)]

mod editor;
mod ffi;
pub mod float;
pub mod report;
mod subject;

pub use editor::Editor;
pub use subject::Code;

use llvm_plugin::inkwell::values::{AsValueRef, FunctionValue};
use pebble_llvm::Function;

use crate::instruction_count::{INSTRUCTION_COUNT, InstructionCount};

/// Takes only the pointer from llvm-plugin's inkwell, which is too old to read LLVM 22's IR.
pub fn function<'m>(function: &FunctionValue<'m>) -> Function<'m> {
    unsafe { Function::from_raw(function.as_value_ref().cast()) }
}

/// The values of `-pebble-rules`.
pub fn rules_option() -> Vec<String> {
    let values = (0..)
        .map(|index| unsafe { ffi::pebble_rules_option(index) })
        .take_while(|value| !value.is_null());
    values
        .map(|value| unsafe { std::ffi::CStr::from_ptr(value) }.to_string_lossy().into_owned())
        .collect()
}

/// Registers what llvm-plugin cannot: a name for `-print-after`, and the instruction count as a
/// function pass that runs on `optnone` functions too.
///
/// # Safety
/// `builder` must be an `llvm::PassBuilder`.
pub unsafe fn register(builder: *mut std::ffi::c_void) {
    extern "C" fn count(function: pebble_llvm::sys::prelude::LLVMValueRef) {
        InstructionCount::print(unsafe { Function::from_raw(function) });
    }
    unsafe {
        ffi::pebble_name_passes(builder);
        ffi::pebble_register_required_pass(
            builder,
            INSTRUCTION_COUNT.as_ptr(),
            INSTRUCTION_COUNT.len(),
            count,
        );
    }
}

pub fn time_phases_option() -> bool {
    unsafe { ffi::pebble_time_phases_option() }
}
