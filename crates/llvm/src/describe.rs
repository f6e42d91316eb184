//! Text for the parts of IR that Pebble only compares: equal across modules when the meaning is.

use std::ffi::{c_char, c_uint, c_void};

use crate::sys::prelude::{LLVMModuleRef, LLVMTypeRef, LLVMValueRef};
use crate::{Instruction, Module, Type, Value, take_message};

unsafe extern "C" {
    fn pebble_describer_new() -> *mut c_void;
    fn pebble_describer_free(describer: *mut c_void);
    fn pebble_metadata(describer: *mut c_void, instruction: LLVMValueRef) -> *mut c_char;
    fn pebble_operand_text(describer: *mut c_void, value: LLVMValueRef) -> *mut c_char;
    fn pebble_globals(module: LLVMModuleRef) -> *mut c_char;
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
    pub fn metadata(&mut self, instruction: Instruction<'_>) -> Vec<String> {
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
}

impl Instruction<'_> {
    /// All of an instruction but its operands, attributes and metadata. The first is the opcode.
    pub fn key(self) -> Vec<String> {
        assert!(self.block().is_some());
        unsafe { lines(pebble_instruction_key(self.raw())) }
    }
}

impl Type<'_> {
    /// The type with every structure spelled out.
    pub fn structure(self) -> String {
        unsafe { take_message(pebble_type_text(self.raw())) }
    }
}

/// A variable, an alias or a function, apart from the function's code.
#[derive(Debug)]
pub struct Global {
    /// As LLVM writes it, with its `@`.
    pub name: String,
    /// Whether it is defined here for other modules to see.
    pub is_exported: bool,
    pub align: u64,
    /// A digest of its linkage, its type, its initializer and the like.
    pub content: String,
}

impl Module<'_> {
    pub fn globals(&self) -> Vec<Global> {
        let global = |line: &String| {
            let [name, is_exported, align, content] = line.split('\t').collect::<Vec<_>>()[..]
            else {
                unreachable!("LLVM escapes a tab in a name")
            };
            let (name, content) = (name.to_owned(), content.to_owned());
            Global {
                name,
                is_exported: is_exported == "1",
                align: align.parse().unwrap_or(1),
                content,
            }
        };
        unsafe { lines(pebble_globals(self.raw())) }.iter().map(global).collect()
    }
}
