//! Text for the parts of IR that Pebble only compares or quotes.

use std::ffi::{c_char, c_void};
use std::marker::PhantomData;

use crate::sys::prelude::{LLVMAttributeRef, LLVMMetadataRef, LLVMModuleRef};
use crate::{Attribute, Function, Global, Instruction, Module, Node, Type, Value, take_message};

unsafe extern "C" {
    fn pebble_describer_new(module: LLVMModuleRef) -> *mut c_void;
    fn pebble_describer_free(describer: *mut c_void);
    fn pebble_describer_enter(describer: *mut c_void, function: Function<'_>);
    fn pebble_node_text(describer: *mut c_void, node: LLVMMetadataRef) -> *mut c_char;
    fn pebble_quote(describer: *mut c_void, value: Value<'_>) -> *mut c_char;
    fn pebble_operand_text(describer: *mut c_void, value: Value<'_>) -> *mut c_char;
    fn pebble_type_text(describer: *mut c_void, ty: Type<'_>) -> *mut c_char;
    fn pebble_attribute_text(describer: *mut c_void, attribute: LLVMAttributeRef) -> *mut c_char;
    fn pebble_instruction_key(describer: *mut c_void, instruction: Instruction<'_>) -> *mut c_char;
    fn pebble_global_digest(describer: *mut c_void, global: Value<'_>) -> *mut c_char;
}

/// But for [`Self::quote`], its texts are equal across modules when the meaning is.
pub struct Describer<'m>(*mut c_void, PhantomData<&'m mut &'m ()>);

impl<'m> Describer<'m> {
    pub fn new(module: &'m Module<'_>) -> Self {
        Self(unsafe { pebble_describer_new(module.raw()) }, PhantomData)
    }

    /// To be called before a function's instructions are described.
    pub fn enter(&mut self, function: Function<'m>) {
        unsafe { pebble_describer_enter(self.0, function) }
    }

    pub fn node(&mut self, node: Node<'m>) -> String {
        unsafe { take_message(pebble_node_text(self.0, node.raw())) }
    }

    /// An instruction or a constant, as LLVM prints it.
    pub fn quote(&mut self, value: Value<'m>) -> String {
        unsafe { take_message(pebble_quote(self.0, value)) }
    }

    /// An operand that is neither an instruction nor an argument, with its type.
    pub fn operand(&mut self, value: Value<'m>) -> String {
        unsafe { take_message(pebble_operand_text(self.0, value)) }
    }

    pub fn ty(&mut self, ty: Type<'m>) -> String {
        unsafe { take_message(pebble_type_text(self.0, ty)) }
    }

    pub fn attribute(&mut self, attribute: Attribute<'m>) -> String {
        unsafe { take_message(pebble_attribute_text(self.0, attribute.raw())) }
    }

    /// All of an instruction but its operands, attributes and metadata. The first is the opcode.
    pub fn key(&mut self, instruction: Instruction<'m>) -> Vec<String> {
        assert!(instruction.block().is_some());
        unsafe { take_message(pebble_instruction_key(self.0, instruction)) }
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// A digest of all about a global but its name, its alignment and a function's code.
    pub fn global(&mut self, global: Global<'m>) -> String {
        unsafe { take_message(pebble_global_digest(self.0, *global.constant())) }
    }
}

impl Drop for Describer<'_> {
    fn drop(&mut self) {
        unsafe { pebble_describer_free(self.0) }
    }
}
