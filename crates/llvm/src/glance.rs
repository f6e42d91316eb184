//! What the driver's steps ask of an instruction.

use std::mem::MaybeUninit;

use crate::{Block, Instruction, Value};

unsafe extern "C" {
    fn pebble_glance<'m>(instruction: Instruction<'m>, result: *mut Glance<'m>);
    fn pebble_is_faithful(content: Value<'_>) -> bool;
    fn pebble_folded(instruction: Instruction<'_>) -> Option<Value<'_>>;
    fn pebble_are_identical(a: Instruction<'_>, b: Instruction<'_>) -> bool;
    fn pebble_identical_phi(phi: Instruction<'_>, distance: usize) -> Option<Instruction<'_>>;
    fn pebble_taken_successor(block: Block<'_>) -> Option<Block<'_>>;
    fn pebble_is_removable(instruction: Instruction<'_>) -> bool;
    fn pebble_pointer_use(user: Instruction<'_>, pointer: Value<'_>) -> PointerUse;
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Role {
    Nothing,
    /// It has no uses and no effect.
    Unused,
    /// An identical one gives the same.
    Pure,
    Phi,
    Alloca,
    /// Neither volatile nor atomic, and of a scalar or a vector.
    Load,
    Store,
    /// It starts or ends a lifetime.
    Marks,
    /// It may read any memory, or not return.
    Reads,
    /// It may do anything.
    Writes,
    /// A branch or a `switch` on a constant.
    Decided,
    /// A `shufflevector` or an `extractelement`, which is pure too.
    Picks,
}

/// What a pointer is, where that tells its object from others.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Origin {
    Unknown,
    Global,
    Stack,
    Parameter,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Glance<'m> {
    /// Of an access or a lifetime.
    pub base: Option<Value<'m>>,
    /// What an access stores, or the load itself.
    pub content: Option<Value<'m>>,
    /// The offset of an access from its base, which is far from wrapping. For [`Role::Pure`], a hash.
    pub number: i64,
    pub bytes: u32,
    pub role: Role,
    pub origin: Origin,
    /// Whether [`Instruction::folded`] is worth asking.
    pub may_fold: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum PointerUse {
    Other,
    /// Its result points into the same object.
    Derives,
    /// It does nothing but write through the pointer, or mark a lifetime.
    OnlyWrites,
}

impl<'m> Instruction<'m> {
    #[inline]
    pub fn glance(self) -> Glance<'m> {
        let mut glance = MaybeUninit::uninit();
        unsafe {
            pebble_glance(self, glance.as_mut_ptr());
            glance.assume_init()
        }
    }

    /// By LLVM's folder, which also reads constant globals.
    pub fn folded(self) -> Option<Value<'m>> {
        unsafe { pebble_folded(self) }
    }

    /// Whether the two are in one block, and this one may stand for `other`.
    pub fn is_identical_to(self, other: Self) -> bool {
        unsafe { pebble_are_identical(self, other) }
    }

    /// Of a phi: one that may stand for it, at most `distance` instructions away.
    pub fn identical_phi_within(self, distance: usize) -> Option<Self> {
        unsafe { pebble_identical_phi(self, distance) }
    }

    /// Whether it may give way to poison where it never runs.
    pub fn is_removable(self) -> bool {
        unsafe { pebble_is_removable(self) }
    }

    pub fn use_of(self, pointer: Value<'m>) -> PointerUse {
        unsafe { pebble_pointer_use(self, pointer) }
    }
}

impl Value<'_> {
    /// Whether it is not erased, and if it is a load, no more poisonous than the memory that it reads.
    pub fn is_faithful(self) -> bool {
        unsafe { pebble_is_faithful(self) }
    }
}

impl Block<'_> {
    /// Of a branch or a `switch` on a constant.
    pub fn taken_successor(self) -> Option<Self> {
        unsafe { pebble_taken_successor(self) }
    }
}
