//! LLVM's IR as the analyses and the rule matcher read it.

use std::cell::OnceCell;
use std::ffi::{c_int, c_uint};
use std::rc::Rc;

use pebble_analysis::{Code, Definedness, Flow, Seen};
use pebble_bits::Bits;
use pebble_ir::{Family, Flags, Op};

use crate::dominators::Dominators;
use crate::{Block, Function, Instruction, Value};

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
    fn pebble_has_one_user(value: Value<'_>) -> bool;
    fn pebble_is_promised_nonnull(value: Value<'_>) -> bool;
}

/// Which values other than integers are seen as operations and numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reading {
    has_floats: bool,
    /// Phis, containers, branches and hints.
    has_structure: bool,
    is_lane_in_focus: bool,
    /// Zero if no pointers are.
    pointer_bits: u8,
    /// Of the lane, the edge of a phi, or the case of a `switch` that stands for all.
    index: u32,
}

impl Reading {
    pub const INTEGERS: Self = Self {
        has_floats: false,
        has_structure: false,
        is_lane_in_focus: false,
        pointer_bits: 0,
        index: 0,
    };
    pub const FLOATS: Self = Self { has_floats: true, ..Self::INTEGERS };

    /// Whether a rule may speak of values of `family`.
    pub fn has(self, family: Family) -> bool {
        match family {
            Family::Float => self.has_floats,
            Family::Pointer => self.pointer_bits != 0,
            _ => true,
        }
    }

    pub fn has_all(self) -> bool {
        self.has(Family::Float) && self.has(Family::Pointer)
    }

    pub fn focused(self, is_lane_in_focus: bool, index: u32) -> Self {
        Self { is_lane_in_focus, index, ..self }
    }

    #[inline(always)]
    pub fn is_lane_in_focus(self) -> bool {
        self.is_lane_in_focus
    }

    /// As [`Code::load_operands`].
    #[inline(always)]
    pub fn load_operands<'m>(self, operation: Value<'m>, into: &mut [Seen<Value<'m>>; 3]) {
        unsafe { pebble_see_operands(operation, self, into) }
    }

    /// All that means in `function` what it means in the proof of a rule.
    pub fn for_rules(function: Function<'_>) -> Self {
        unsafe { pebble_widest_reading(function) }
    }
}

/// The code of one function.
pub struct Ir<'m> {
    function: Function<'m>,
    reading: Reading,
    order: OnceCell<Rc<[Block<'m>]>>,
    dominators: OnceCell<Dominators>,
}

impl<'m> Ir<'m> {
    #[inline]
    pub fn of(function: Function<'m>, reading: Reading) -> Self {
        Self { function, reading, order: OnceCell::new(), dominators: OnceCell::new() }
    }

    pub fn reading(&self) -> Reading {
        self.reading
    }

    #[inline]
    pub fn see(&self, value: Value<'m>) -> Seen<Value<'m>> {
        value.seen_with(self.reading)
    }

    pub fn function(&self) -> Function<'m> {
        self.function
    }

    pub(crate) fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::of(self.function, &self.order()))
    }

    /// [`Function::reachable_blocks`], found once.
    pub fn order(&self) -> Rc<[Block<'m>]> {
        self.order.get_or_init(|| self.function.reachable_blocks().into()).clone()
    }
}

impl<'m> Code for Ir<'m> {
    type Value = Value<'m>;

    #[inline(always)]
    fn load_operands(&self, operation: Value<'m>, into: &mut [Seen<Value<'m>>; 3]) {
        self.reading.load_operands(operation, into)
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
    fn assumptions(&self, value: Value<'m>, at: Value<'m>, each: impl FnMut(Op, Seen<Value<'m>>)) {
        if let Some(at) = at.as_instruction() {
            self.conditions(value, at, each)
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

    fn has_one_user(&self, value: Value<'m>) -> bool {
        unsafe { pebble_has_one_user(value) }
    }

    fn is_promised_nonnull(&self, value: Value<'m>) -> bool {
        unsafe { pebble_is_promised_nonnull(value) }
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
