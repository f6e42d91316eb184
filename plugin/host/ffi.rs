//! The functions of `host.cpp`.

use std::ffi::{c_char, c_uint, c_void};

use pebble_llvm::sys::prelude::{LLVMTypeRef, LLVMValueRef};

unsafe extern "C" {
    pub fn pebble_rules_option(index: usize) -> *const c_char;
    pub fn pebble_time_phases_option() -> bool;
    pub fn pebble_name_passes(builder: *mut c_void);
    pub fn pebble_register_required_pass(
        builder: *mut c_void,
        name: *const u8,
        length: usize,
        inspect: extern "C" fn(LLVMValueRef),
    );
    pub fn pebble_diagnose(function: LLVMValueRef, is_error: bool, text: *const u8, length: usize);
    pub fn pebble_wants_remarks(function: LLVMValueRef) -> bool;
    pub fn pebble_remark(at: LLVMValueRef, rule: *const u8, length: usize);
    pub fn pebble_integer_type(like: LLVMTypeRef, width: c_uint, is_vector: bool) -> LLVMTypeRef;
    pub fn pebble_integer(ty: LLVMTypeRef, words: *const u64, count: usize) -> LLVMValueRef;
    pub fn pebble_float_lane(value: LLVMValueRef) -> LLVMValueRef;
    pub fn pebble_float_is(constant: LLVMValueRef, number: f64) -> bool;
    pub fn pebble_has_ieee_denormals(instruction: LLVMValueRef) -> bool;
    pub fn pebble_take_name(to: LLVMValueRef, from: LLVMValueRef);
    pub fn pebble_is_dead(value: LLVMValueRef) -> bool;
    pub fn pebble_detach(instruction: LLVMValueRef);
    pub fn pebble_known_bits(
        value: LLVMValueRef,
        at: LLVMValueRef,
        zeros: *mut u64,
        ones: *mut u64,
    );
    pub fn pebble_sign_bits(value: LLVMValueRef, at: LLVMValueRef) -> c_uint;
    pub fn pebble_is_nonzero(value: LLVMValueRef, at: LLVMValueRef) -> bool;
    pub fn pebble_is_power_of_two(value: LLVMValueRef, at: LLVMValueRef) -> bool;
    pub fn pebble_have_no_common_bits(a: LLVMValueRef, b: LLVMValueRef, at: LLVMValueRef) -> bool;
    pub fn pebble_is_never_undef(value: LLVMValueRef, at: LLVMValueRef, nor_poison: bool) -> bool;
}
