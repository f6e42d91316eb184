//! The attributes of functions and calls.

use std::ffi::c_uint;
use std::marker::PhantomData;

use enumset::EnumSet;
use pebble_bits::Bits;
use pebble_ir::Captures;

use crate::sys::core::*;
use crate::sys::prelude::{LLVMAttributeRef, LLVMContextRef, LLVMValueRef};
use crate::views::Call;
use crate::{Function, Text, Type, Value};

unsafe extern "C" {
    fn pebble_attribute_name(attribute: LLVMAttributeRef) -> Text;
    fn pebble_attribute_range(
        context: LLVMContextRef,
        attribute: LLVMAttributeRef,
        ends: &mut [LLVMValueRef; 2],
    ) -> bool;
    fn pebble_attribute_has_finer_effects(attribute: LLVMAttributeRef) -> bool;
    fn pebble_attribute_target_state(attribute: LLVMAttributeRef, touches: &mut u8) -> bool;
    fn pebble_attribute_offsets(
        attribute: LLVMAttributeRef,
        index: usize,
        ends: &mut [i64; 2],
    ) -> bool;
    fn pebble_attribute_captures(attribute: LLVMAttributeRef) -> c_uint;
}

/// Where on a function or a call attributes stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Function,
    Result,
    Parameter(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Attribute<'m>(LLVMAttributeRef, LLVMContextRef, PhantomData<&'m ()>);

impl<'m> Attribute<'m> {
    pub(crate) fn raw(self) -> LLVMAttributeRef {
        self.0
    }

    /// The name of its kind; empty for a string attribute.
    pub fn kind(self) -> &'static str {
        unsafe { pebble_attribute_name(self.0).get() }
    }

    /// Zero if it holds no number.
    pub fn number(self) -> u64 {
        if unsafe { LLVMIsEnumAttribute(self.0) } != 0 {
            unsafe { LLVMGetEnumAttributeValue(self.0) }
        } else {
            0
        }
    }

    pub fn ty(self) -> Option<Type<'m>> {
        unsafe {
            (LLVMIsTypeAttribute(self.0) != 0)
                .then(|| Type::from_raw(LLVMGetTypeAttributeValue(self.0)))
        }
    }

    pub fn range(self) -> Option<[Bits; 2]> {
        let mut ends = [std::ptr::null_mut(); 2];
        unsafe { pebble_attribute_range(self.1, self.0, &mut ends) }.then_some(())?;
        let [low, high] = ends.map(|end| unsafe { Value::from_raw(end) }.integer());
        Some([low?, high?])
    }

    /// Whether it is a `memory` that says more than [`pebble_ir::Effects`] can.
    pub fn has_finer_effects(self) -> bool {
        unsafe { pebble_attribute_has_finer_effects(self.0) }
    }

    /// Of a `memory` that is finer only in what it says of the target's own state.
    pub fn target_state(self) -> Option<pebble_ir::Touches> {
        let mut touches = 0;
        let is_all = unsafe { pebble_attribute_target_state(self.0, &mut touches) };
        is_all.then(|| EnumSet::from_u8_truncated(touches))
    }

    /// All, unless it is a `captures`.
    pub fn captures(self) -> Captures {
        let both = unsafe { pebble_attribute_captures(self.0) };
        let [by_result, otherwise] = [both, both >> 4].map(EnumSet::from_u32_truncated);
        Captures { by_result, otherwise }
    }

    /// Of an `initializes`.
    pub fn offsets(self) -> Vec<[i64; 2]> {
        let interval = |index| {
            let mut ends = [0; 2];
            unsafe { pebble_attribute_offsets(self.0, index, &mut ends) }.then_some(ends)
        };
        (0..).map_while(interval).collect()
    }
}

type Count = unsafe extern "C" fn(LLVMValueRef, c_uint) -> c_uint;
type Fill = unsafe extern "C" fn(LLVMValueRef, c_uint, *mut LLVMAttributeRef);

unsafe fn attributes(
    holder: Value<'_>,
    place: Place,
    count: Count,
    fill: Fill,
) -> Vec<Attribute<'_>> {
    let index = match place {
        Place::Function => c_uint::MAX,
        Place::Result => 0,
        Place::Parameter(index) => index as c_uint + 1,
    };
    unsafe {
        let mut raw = vec![std::ptr::null_mut(); count(holder.raw(), index) as usize];
        fill(holder.raw(), index, raw.as_mut_ptr());
        raw.into_iter()
            .map(|raw| Attribute(raw, LLVMGetValueContext(holder.raw()), PhantomData))
            .collect()
    }
}

impl<'m> Function<'m> {
    pub fn attributes(self, place: Place) -> Vec<Attribute<'m>> {
        unsafe {
            attributes(self.value(), place, LLVMGetAttributeCountAtIndex, LLVMGetAttributesAtIndex)
        }
    }
}

impl<'m> Call<'m> {
    /// Those of the call itself, without its callee's.
    pub fn attributes(self, place: Place) -> Vec<Attribute<'m>> {
        unsafe {
            attributes(**self, place, LLVMGetCallSiteAttributeCount, LLVMGetCallSiteAttributes)
        }
    }
}
