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

/// Makes `-print-after=pebble` work.
///
/// # Safety
/// `builder` must be an `llvm::PassBuilder`.
pub unsafe fn name_passes(builder: *mut std::ffi::c_void) {
    unsafe { ffi::pebble_name_passes(builder) }
}
