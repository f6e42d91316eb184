//! The little that the hand-written engine reads of floating-point code.

use pebble_llvm::Value;
use pebble_llvm::sys::LLVMFastMathNoSignedZeros;
use pebble_llvm::sys::core::LLVMGetFastMathFlags;

use super::ffi;

/// Whether `value` is a floating-point constant, or a splat of one.
pub fn is_constant(value: Value<'_>) -> bool {
    !unsafe { ffi::pebble_float_lane(value.raw()) }.is_null()
}

/// Whether `value` is the constant `number`. The two zeros differ.
pub fn is(value: Value<'_>, number: f64) -> bool {
    let lane = unsafe { ffi::pebble_float_lane(value.raw()) };
    !lane.is_null() && unsafe { ffi::pebble_float_is(lane, number) }
}

pub fn ignores_sign_of_zero(instruction: Value<'_>) -> bool {
    unsafe { LLVMGetFastMathFlags(instruction.raw()) & LLVMFastMathNoSignedZeros != 0 }
}

/// Where denormal inputs are flushed to zero, even `x * 1.0` changes `x`.
pub fn keeps_denormals(instruction: Value<'_>) -> bool {
    unsafe { ffi::pebble_has_ieee_denormals(instruction.raw()) }
}
