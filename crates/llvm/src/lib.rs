//! All bindings to LLVM: reading, editing, the steps of the analyses, and being a pass.
//!
//! Each kind of value has its own view, which a checked conversion gives, so that no safe function is
//! undefined on the wrong kind. Nothing here links LLVM: the plugin uses its host's, and the tools link
//! it statically.
#![allow(unsafe_code)]

mod attribute;
mod block;
mod code;
mod context;
mod describe;
mod dominators;
mod editor;
pub mod glance;
mod global;
mod instruction;
mod metadata;
mod module;
pub mod pass;
mod reshape;
mod ty;
mod value;
pub mod views;

pub use attribute::{Attribute, Place};
pub use block::{Block, Function};
pub use code::{Ir, Reading};
pub use describe::Describer;
pub use editor::Editor;
pub use global::{Global, GlobalFacts};
pub use inkwell::llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMOpcode as Opcode, LLVMTypeKind as TypeKind,
};
pub use instruction::{Conduct, Instruction, Opcodes};
pub use metadata::{Node, Part};
pub use module::{Module, major_version, version};
pub use ty::Type;
pub use value::{Constant, Float, Value};

use inkwell::llvm_sys as sys;

/// Takes over a string that LLVM allocated.
///
/// # Safety
/// `message` must be null or come from `malloc`, as those of LLVM and of our C++ do, and not be used again.
unsafe fn take_message(message: *mut std::ffi::c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    unsafe {
        let text = std::ffi::CStr::from_ptr(message).to_string_lossy().into_owned();
        sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// A string that LLVM keeps.
#[repr(C)]
struct Text(*const u8, usize);

impl Text {
    /// # Safety
    /// It must still be there during `'m`.
    unsafe fn get<'m>(self) -> &'m str {
        let bytes =
            if self.1 == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.0, self.1) } };
        std::str::from_utf8(bytes).unwrap_or("\u{fffd}")
    }
}
