//! The metadata that is attached to instructions.

use std::ffi::c_uint;

use crate::sys::core::*;
use crate::sys::prelude::{LLVMContextRef, LLVMMetadataRef};
use crate::{Instruction, Text, Value};

unsafe extern "C" {
    fn pebble_metadata_kind(context: LLVMContextRef, kind: c_uint) -> Text;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node<'m>(Value<'m>);

pub enum Part<'m> {
    Node(Node<'m>),
    Value(Value<'m>),
    Text(&'m str),
    Other,
}

impl<'m> Node<'m> {
    pub(crate) fn raw(self) -> LLVMMetadataRef {
        unsafe { LLVMValueAsMetadata(self.0.raw()) }
    }

    pub fn parts(self) -> Vec<Part<'m>> {
        let part = |raw| unsafe {
            let Some(value) = Value::from_nullable(raw) else { return Part::Other };
            let mut length = 0;
            match LLVMGetMDString(raw, &mut length) {
                start if !start.is_null() => Part::Text(Text(start.cast(), length as usize).get()),
                _ if value.as_constant().is_some() => Part::Value(value),
                _ if !LLVMIsAMDNode(raw).is_null() && LLVMIsAValueAsMetadata(raw).is_null() => {
                    Part::Node(Self(value))
                }
                _ => Part::Other,
            }
        };
        let mut raw =
            vec![std::ptr::null_mut(); unsafe { LLVMGetMDNodeNumOperands(self.0.raw()) } as usize];
        unsafe { LLVMGetMDNodeOperands(self.0.raw(), raw.as_mut_ptr()) };
        raw.into_iter().map(part).collect()
    }
}

impl<'m> Instruction<'m> {
    /// Each by the name of its kind, but for the debug location.
    pub fn attachments(self) -> Vec<(&'m str, Node<'m>)> {
        unsafe {
            let (mut count, context) = (0, LLVMGetValueContext(self.raw()));
            let entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(self.raw(), &mut count);
            let entry = |index| {
                let node = LLVMMetadataAsValue(
                    context,
                    LLVMValueMetadataEntriesGetMetadata(entries, index),
                );
                let kind =
                    pebble_metadata_kind(context, LLVMValueMetadataEntriesGetKind(entries, index));
                (kind.get(), Node(Value::from_raw(node)))
            };
            let found = (0..count as c_uint).map(entry).collect();
            LLVMDisposeValueMetadataEntries(entries);
            found
        }
    }
}

impl<'m> Value<'m> {
    /// For metadata that is passed to a call.
    pub fn as_node(self) -> Option<Node<'m>> {
        let is_node = unsafe {
            !LLVMIsAMDNode(self.raw()).is_null() && LLVMIsAValueAsMetadata(self.raw()).is_null()
        };
        is_node.then_some(Node(self))
    }
}
