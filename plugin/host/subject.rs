//! LLVM IR and LLVM's analyses, as the rule matcher sees them.

use std::cell::RefCell;

use pebble_interp::{Bits, Flag, Op};
use pebble_llvm::Value;
use pebble_llvm::sys::LLVMOpcode;
use pebble_rules::Fact;
use pebble_rules::matching::{Analyses, Class, Known, KnownBits, Subject, analysis};
use smallvec::{SmallVec, smallvec};

use super::ffi;

/// How deep LLVM's analyses look, with the operands that their patterns match below that.
const ANALYSIS_DEPTH: u32 = 8;
const PAST_PHI: u32 = 2;

/// The code around one instruction, while nothing changes.
pub struct Code<'m> {
    /// Facts hold at this instruction, which is where the result will stand.
    at: Value<'m>,
    /// Many rules ask about the same few values.
    known_bits: RefCell<SmallVec<[(Value<'m>, KnownBits); 4]>>,
}

impl<'m> Code<'m> {
    #[inline]
    pub fn at(instruction: Value<'m>) -> Self {
        Self { at: instruction, known_bits: RefCell::default() }
    }

    /// LLVM's analyses see that `x & -x` has one bit set, which is not so if `x` is `undef`. So a fact
    /// does not count if they may have come to such a value by two ways.
    fn meets_undef_twice(
        &self,
        value: Value<'m>,
        depth: u32,
        seen: &mut SmallVec<[Value<'m>; 16]>,
    ) -> bool {
        if value.is_constant() {
            return false;
        }
        if seen.contains(&value) {
            return !self.is_never_undef(value, false);
        }
        seen.push(value);
        match (value.opcode(), value.op()) {
            _ if depth == 0 => false,
            // Only one of them comes in, and LLVM looks little further.
            (Some(LLVMOpcode::LLVMPHI), _) => {
                depth > PAST_PHI
                    && value.operands().any(|incoming| {
                        self.meets_undef_twice(incoming, PAST_PHI, &mut SmallVec::new())
                    })
            }
            (_, None | Some(Op::Freeze)) => false,
            (_, Some(op)) => (0..op.arity())
                .any(|index| self.meets_undef_twice(value.op_operand(op, index), depth - 1, seen)),
        }
    }
}

impl<'m> Subject for Code<'m> {
    type Value = Value<'m>;

    #[inline]
    fn classify(&self, value: Value<'m>) -> Class {
        match value.opcode() {
            Some(opcode) => value.op_of(opcode).map_or(Class::Other, Class::Instruction),
            None => value.integer_words().map_or(Class::Other, |(width, words)| Class::Constant {
                width,
                low_word: words[0],
            }),
        }
    }

    #[inline]
    fn operand(&self, instruction: Value<'m>, op: Op, index: usize) -> Value<'m> {
        instruction.op_operand(op, index)
    }

    #[inline]
    fn has_flag(&self, instruction: Value<'m>, op: Op, flag: Flag) -> bool {
        instruction.has_flag(op, flag)
    }

    #[inline]
    fn width(&self, value: Value<'m>) -> u32 {
        value.ty().integer_width().expect("patterns reach only integers")
    }

    #[inline]
    fn is_vector(&self, value: Value<'m>) -> bool {
        value.ty().is_vector()
    }

    fn constant(&self, value: Value<'m>) -> Bits {
        value.integer().expect("the value was classified as a constant")
    }

    #[inline]
    fn is_any_constant(&self, value: Value<'m>) -> bool {
        value.is_constant()
    }

    fn is_known(
        &self,
        fact: Fact,
        first: &Known<'_, Value<'m>>,
        last: &Known<'_, Value<'m>>,
    ) -> bool {
        let is_sound = |known: &Known<'_, Value<'m>>| match known {
            Known::Value(value) => {
                !self.meets_undef_twice(*value, ANALYSIS_DEPTH, &mut SmallVec::new())
            }
            Known::Constant(_) => true,
        };
        analysis::is_known(self, fact, first, last)
            && (matches!(fact, Fact::OneUse | Fact::NoUndef | Fact::NotUndef)
                || (is_sound(first) && is_sound(last)))
    }
}

impl<'m> Analyses for Code<'m> {
    #[inline]
    fn has_one_use(&self, value: Value<'m>) -> bool {
        value.has_one_use()
    }

    fn known_bits(&self, value: Value<'m>) -> KnownBits {
        let mut cache = self.known_bits.borrow_mut();
        if let Some((_, known)) = cache.iter().find(|(cached, _)| *cached == value) {
            return known.clone();
        }
        let width = self.width(value);
        let mut zeros: SmallVec<[u64; 1]> = smallvec![0; width.div_ceil(64) as usize];
        let mut ones = zeros.clone();
        unsafe {
            ffi::pebble_known_bits(
                value.raw(),
                self.at.raw(),
                zeros.as_mut_ptr(),
                ones.as_mut_ptr(),
            )
        };
        let known = KnownBits {
            zeros: Bits::from_words(width, &zeros),
            ones: Bits::from_words(width, &ones),
        };
        if cache.len() < cache.inline_size() {
            cache.push((value, known.clone()));
        }
        known
    }

    fn sign_bits(&self, value: Value<'m>) -> u32 {
        unsafe { ffi::pebble_sign_bits(value.raw(), self.at.raw()) }
    }

    fn is_nonzero(&self, value: Value<'m>) -> bool {
        unsafe { ffi::pebble_is_nonzero(value.raw(), self.at.raw()) }
    }

    fn is_power_of_two(&self, value: Value<'m>) -> bool {
        unsafe { ffi::pebble_is_power_of_two(value.raw(), self.at.raw()) }
    }

    fn have_no_common_bits(&self, a: Value<'m>, b: Value<'m>) -> bool {
        unsafe { ffi::pebble_have_no_common_bits(a.raw(), b.raw(), self.at.raw()) }
    }

    fn is_never_undef(&self, value: Value<'m>, nor_poison: bool) -> bool {
        unsafe { ffi::pebble_is_never_undef(value.raw(), self.at.raw(), nor_poison) }
    }
}
