//! The bindings through which the plugin and the tools read LLVM IR.
//!
//! Nothing here links LLVM: the plugin uses its host's, and the tools link it statically.
#![allow(unsafe_code)]

mod block;
mod describe;
mod details;
mod module;
mod operation;
mod ty;
mod value;

pub use block::{Block, Function};
pub use describe::{Attributes, Describer, Global};
pub use inkwell::llvm_sys as sys;
pub use module::{Module, version};
pub use operation::{PLAIN_OPCODES, PREDICATES, intrinsic_id};
pub use ty::Type;
pub use value::Value;

/// Takes over a string that LLVM allocated.
///
/// # Safety
/// `message` must come from one of LLVM's `…ToString` functions, and not be used again.
unsafe fn take_message(message: *mut std::ffi::c_char) -> String {
    unsafe {
        let text = std::ffi::CStr::from_ptr(message).to_string_lossy().into_owned();
        sys::core::LLVMDisposeMessage(message);
        text
    }
}
