//! LLVM's IR as the analyses and the rule matcher read it.

use std::cell::OnceCell;
use std::ffi::{c_int, c_uint};
use std::mem::MaybeUninit;

use pebble_analysis::{Class, Code, Definedness, Flow, Seen};
use pebble_bits::Bits;
use pebble_ir::{Family, Flags, Op};

use crate::{Function, Instruction, Value};

/// A value may have any number of them, and each costs a walk to the place in question.
const MAX_ASSUMPTIONS: usize = 8;

#[repr(C)]
struct Assumption<'m> {
    other: Seen<Value<'m>>,
    comparison: Class,
}

unsafe extern "C" {
    fn pebble_see_operands<'m>(
        operation: Value<'m>,
        reading: Reading,
        result: &mut [Seen<Value<'m>>; 3],
    );
    fn pebble_alternative_count(value: Value<'_>) -> c_int;
    fn pebble_alternative(value: Value<'_>, index: c_uint) -> Option<Value<'_>>;
    fn pebble_promised_range<'m>(value: Value<'m>, ends: &mut [Value<'m>; 2]) -> bool;
    fn pebble_promised_trailing_zeros(value: Value<'_>) -> c_uint;
    fn pebble_excluded_classes(value: Value<'_>) -> u16;
    fn pebble_widest_reading(function: Function<'_>) -> Reading;
    fn pebble_definedness(value: Value<'_>, reading: Reading, nor_poison: bool) -> Definedness;
    fn pebble_may_have_assumptions(function: Function<'_>) -> bool;
    fn pebble_assumptions<'m>(
        function: Function<'m>,
        value: Value<'m>,
        at: Value<'m>,
        result: *mut Assumption<'m>,
        most: c_uint,
    ) -> c_uint;
}

/// Which values other than integers are seen as operations and numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reading {
    has_floats: bool,
}

impl Reading {
    pub const INTEGERS: Self = Self { has_floats: false };
    pub const FLOATS: Self = Self { has_floats: true };

    /// Whether a rule may speak of values of `family`.
    pub fn has(self, family: Family) -> bool {
        family != Family::Float || self.has_floats
    }

    /// All that means in `function` what it means in the proof of a rule.
    pub fn for_rules(function: Function<'_>) -> Self {
        unsafe { pebble_widest_reading(function) }
    }
}

/// The code of one function. Inside a pass it draws on LLVM's assumption cache and dominator tree.
pub struct Ir<'m> {
    function: Function<'m>,
    reading: Reading,
    has_assumptions: OnceCell<bool>,
}

impl<'m> Ir<'m> {
    #[inline]
    pub fn of(function: Function<'m>, reading: Reading) -> Self {
        Self { function, reading, has_assumptions: OnceCell::new() }
    }

    pub fn reading(&self) -> Reading {
        self.reading
    }

    #[inline]
    pub fn see(&self, value: Value<'m>) -> Seen<Value<'m>> {
        value.seen_with(self.reading)
    }

    pub fn has_assumptions(&self) -> bool {
        *self.has_assumptions.get_or_init(|| unsafe { pebble_may_have_assumptions(self.function) })
    }
}

impl<'m> Code for Ir<'m> {
    type Value = Value<'m>;

    #[inline(always)]
    fn load_operands(&self, operation: Value<'m>, into: &mut [Seen<Value<'m>>; 3]) {
        unsafe { pebble_see_operands(operation, self.reading, into) }
    }

    #[inline]
    fn integer(&self, constant: Value<'m>) -> Bits {
        constant
            .integer()
            .or_else(|| Some(constant.float()?.bits()))
            .expect("it was seen to be one")
    }
}

impl<'m> Flow for Ir<'m> {
    fn alternatives(&self, value: Value<'m>, mut each: impl FnMut(Seen<Value<'m>>)) -> bool {
        let Ok(count) = c_uint::try_from(unsafe { pebble_alternative_count(value) }) else {
            return false;
        };
        let alternatives =
            (0..count).filter_map(|index| unsafe { pebble_alternative(value, index) });
        alternatives.for_each(|alternative| each(self.see(alternative)));
        true
    }

    fn promised_range(&self, value: Value<'m>) -> Option<[Bits; 2]> {
        let mut ends = [value; 2];
        unsafe { pebble_promised_range(value, &mut ends) }
            .then(|| ends.map(|end| self.integer(end)))
    }

    fn promised_trailing_zeros(&self, value: Value<'m>) -> u32 {
        unsafe { pebble_promised_trailing_zeros(value) }
    }

    #[inline]
    fn assumptions(
        &self,
        value: Value<'m>,
        at: Value<'m>,
        mut each: impl FnMut(Op, Seen<Value<'m>>),
    ) {
        if !self.has_assumptions() {
            return;
        }
        let mut found = MaybeUninit::<[Assumption<'m>; MAX_ASSUMPTIONS]>::uninit();
        let first = found.as_mut_ptr().cast();
        let count = unsafe {
            pebble_assumptions(self.function, value, at, first, MAX_ASSUMPTIONS as c_uint)
        };
        for Assumption { other, comparison } in
            unsafe { std::slice::from_raw_parts(first, count as usize) }
        {
            comparison.op().into_iter().for_each(|comparison| each(comparison, *other));
        }
    }

    fn definedness(&self, value: Value<'m>, nor_poison: bool) -> Definedness {
        unsafe { pebble_definedness(value, self.reading, nor_poison) }
    }

    fn all_operands(&self, value: Value<'m>) -> impl Iterator<Item = Value<'m>> {
        value.as_instruction().into_iter().flat_map(Instruction::operands)
    }

    fn users(&self, value: Value<'m>) -> impl Iterator<Item = Value<'m>> {
        Instruction::pattern_users(value).map(|user| *user)
    }

    #[inline]
    fn has_one_use(&self, value: Value<'m>) -> bool {
        value.has_one_use()
    }

    fn are_in_one_block(&self, values: [Value<'m>; 2]) -> bool {
        let [a, b] = values.map(|value| value.as_instruction()?.block());
        a.is_some() && a == b
    }

    fn excluded_classes(&self, value: Value<'m>) -> u16 {
        unsafe { pebble_excluded_classes(value) }
    }

    fn fast_math_flags(&self, value: Value<'m>) -> Flags {
        value.as_instruction().map(Instruction::fast_math_flags).unwrap_or_default()
    }
}
