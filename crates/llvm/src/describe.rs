//! Text for the parts of IR that Pebble only compares: equal across modules when the meaning is.

use std::ffi::{c_char, c_uint, c_void};

use crate::sys::prelude::{LLVMTypeRef, LLVMValueRef};
use crate::{Type, Value, take_message};

unsafe extern "C" {
    fn pebble_describer_new() -> *mut c_void;
    fn pebble_describer_free(describer: *mut c_void);
    fn pebble_metadata(describer: *mut c_void, instruction: LLVMValueRef) -> *mut c_char;
    fn pebble_operand_text(describer: *mut c_void, value: LLVMValueRef) -> *mut c_char;
    fn pebble_type_text(ty: LLVMTypeRef) -> *mut c_char;
    fn pebble_attributes(holder: LLVMValueRef, index: c_uint) -> *mut c_char;
    fn pebble_instruction_key(instruction: LLVMValueRef) -> *mut c_char;
}

unsafe fn lines(text: *mut c_char) -> Vec<String> {
    if text.is_null() {
        Vec::new()
    } else {
        unsafe { take_message(text) }.lines().map(str::to_owned).collect()
    }
}

/// Describes the metadata and constants of one function.
pub struct Describer(*mut c_void);

impl Default for Describer {
    fn default() -> Self {
        Self(unsafe { pebble_describer_new() })
    }
}

impl Describer {
    /// `!name content` for each attachment that is not debug information.
    pub fn metadata(&mut self, instruction: Value<'_>) -> Vec<String> {
        unsafe { lines(pebble_metadata(self.0, instruction.raw())) }
    }

    /// An operand that is neither an instruction nor an argument, with its type.
    pub fn operand(&mut self, value: Value<'_>) -> String {
        unsafe { take_message(pebble_operand_text(self.0, value.raw())) }
    }
}

impl Drop for Describer {
    fn drop(&mut self) {
        unsafe { pebble_describer_free(self.0) }
    }
}

/// Where on a function or a call attributes stand.
#[derive(Clone, Copy)]
pub enum Attributes {
    Function,
    Result,
    Parameter(usize),
}

impl Value<'_> {
    /// The attributes of a function or a call, as LLVM writes them. Other values have none.
    pub fn attributes(self, of: Attributes) -> Vec<String> {
        let index = match of {
            Attributes::Function => c_uint::MAX,
            Attributes::Result => 0,
            Attributes::Parameter(index) => index as c_uint + 1,
        };
        unsafe { lines(pebble_attributes(self.raw(), index)) }
    }

    /// All of an instruction but its operands, attributes and metadata. The first word is the opcode.
    pub fn key(self) -> String {
        unsafe { take_message(pebble_instruction_key(self.raw())) }
    }
}

impl Type<'_> {
    /// The type with every structure spelled out.
    pub fn structure(self) -> String {
        unsafe { take_message(pebble_type_text(self.raw())) }
    }
}
