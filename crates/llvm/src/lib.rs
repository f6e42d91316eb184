//! All bindings to LLVM: reading, editing, the steps of the analyses, and being a pass.
//!
//! Each kind of value has its own view, which a checked conversion gives, so that no safe function is
//! undefined on the wrong kind. Nothing here links LLVM: the plugin uses its host's, and the tools link
//! it statically.
#![allow(unsafe_code)]

mod block;
mod code;
mod describe;
mod editor;
mod instruction;
mod module;
pub mod pass;
mod ty;
mod value;
pub mod views;

pub use block::{Block, Function};
pub use code::Ir;
pub use describe::{Attributes, Describer, Global};
pub use editor::Editor;
pub use inkwell::llvm_sys::{LLVMOpcode as Opcode, LLVMTypeKind as TypeKind};
pub use instruction::{Instruction, Opcodes};
pub use module::{Module, version};
pub use ty::Type;
pub use value::{Constant, Float, Value};

use inkwell::llvm_sys as sys;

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
