//! What is true of a value at a place, because of a branch, an assumption or an access before it.

use std::ffi::c_uint;
use std::mem::MaybeUninit;

use pebble_analysis::{Class, Seen};
use pebble_ir::Op;

use crate::{Block, Instruction, Ir, Value};

const MAX_CONDITIONS: usize = 16;

#[repr(C)]
struct Condition<'m> {
    /// An instruction or a block.
    after: Value<'m>,
    other: Value<'m>,
    comparison: Class,
}

unsafe extern "C" {
    fn pebble_conditions<'m>(value: Value<'m>, result: *mut Condition<'m>, most: c_uint) -> c_uint;
    fn pebble_comes_before(a: Instruction<'_>, b: Instruction<'_>) -> bool;
}

impl<'m> Ir<'m> {
    /// Whether `first` has run whenever `then` does, and is another.
    pub fn precedes(&self, first: Instruction<'m>, then: Instruction<'m>) -> bool {
        match first.block().zip(then.block()) {
            Some((above, below)) if above == below => unsafe { pebble_comes_before(first, then) },
            Some((above, below)) => self.dominates(above, below),
            None => false,
        }
    }

    pub fn dominates(&self, above: Block<'m>, below: Block<'m>) -> bool {
        above == below || self.dominators().dominates(above, below)
    }

    pub(crate) fn conditions(
        &self,
        value: Value<'m>,
        at: Instruction<'m>,
        mut each: impl FnMut(Op, Seen<Value<'m>>),
    ) {
        let mut found = MaybeUninit::<[Condition<'m>; MAX_CONDITIONS]>::uninit();
        let first = found.as_mut_ptr().cast();
        let count = unsafe { pebble_conditions(value, first, MAX_CONDITIONS as c_uint) };
        for Condition { after, other, comparison } in
            unsafe { std::slice::from_raw_parts(first, count as usize) }
        {
            let holds = match after.as_instruction() {
                Some(instruction) => self.precedes(instruction, at),
                None => {
                    let block = unsafe {
                        Block::from_nullable(crate::sys::core::LLVMValueAsBasicBlock(after.raw()))
                    };
                    block.zip(at.block()).is_some_and(|(above, below)| self.dominates(above, below))
                }
            };
            comparison.op().filter(|_| holds).into_iter().for_each(|op| each(op, self.see(*other)));
        }
    }
}
