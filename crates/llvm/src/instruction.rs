//! Instructions of any kind.

use std::ffi::c_uint;
use std::ops::Deref;

use pebble_analysis::Class;
use pebble_ir::{Effects, Flags, Form, Op, Touches};

use crate::sys::LLVMOpcode::*;
use crate::sys::core::*;
use crate::{Block, Opcode, Value};

unsafe extern "C" {
    fn pebble_block_of(instruction: Instruction<'_>) -> Option<Block<'_>>;
    fn pebble_conduct(instruction: Instruction<'_>, result: &mut Conduct);
    fn pebble_fast_math_flags(instruction: Instruction<'_>) -> u32;
    fn pebble_is_bare_call(instruction: Instruction<'_>) -> bool;
    fn pebble_overflow_class(value: Value<'_>) -> Class;
}

/// One that an [`crate::Editor`] has erased has no block and no operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Instruction<'m>(pub(crate) Value<'m>);

impl<'m> Deref for Instruction<'m> {
    type Target = Value<'m>;

    #[inline]
    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

impl<'m> Instruction<'m> {
    #[inline]
    pub fn opcode(self) -> Opcode {
        unsafe { LLVMGetInstructionOpcode(self.raw()) }
    }

    #[inline]
    pub fn block(self) -> Option<Block<'m>> {
        unsafe { pebble_block_of(self) }
    }

    /// The file and the line, if it has debug information.
    pub fn source_line(self) -> Option<(&'m [u8], u32)> {
        let (line, mut length) = (unsafe { LLVMGetDebugLocLine(self.raw()) }, 0);
        let name = (line != 0).then(|| unsafe { LLVMGetDebugLocFilename(self.raw(), &mut length) });
        let name = name.filter(|name| !name.is_null())?;
        Some((unsafe { std::slice::from_raw_parts(name.cast(), length as usize) }, line))
    }

    /// A call's last operand is its callee.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Value<'m>> + use<'m> {
        (0..unsafe { LLVMGetNumOperands(self.raw()) } as c_uint).map_while(move |index| unsafe {
            Value::from_nullable(LLVMGetOperand(self.raw(), index))
        })
    }

    /// Panics if there is no such operand.
    #[inline]
    pub fn operand(self, index: usize) -> Value<'m> {
        assert!(index < unsafe { LLVMGetNumOperands(self.raw()) } as usize);
        unsafe { Value::from_raw(LLVMGetOperand(self.raw(), index as c_uint)) }
    }

    /// The users, and beyond a `with.overflow` call its fields, which are one with it to a pattern.
    pub fn pattern_users(value: Value<'m>) -> impl Iterator<Item = Self> + use<'m> {
        value.users().flat_map(|user| {
            std::iter::once(user)
                .chain(user.overflow_pair().into_iter().flat_map(move |_| user.users()))
        })
    }

    /// The two operations of a call of a `with.overflow` intrinsic.
    pub fn overflow_pair(self) -> Option<[Op; 2]> {
        unsafe { pebble_overflow_class(*self) }.op()?.overflow_pair()
    }

    /// Whether it is a call that promises nothing of its arguments or its result.
    pub fn is_bare_call(self) -> bool {
        unsafe { pebble_is_bare_call(self) }
    }

    pub fn conduct(self) -> Conduct {
        assert!(self.block().is_some());
        let mut conduct = Conduct::default();
        unsafe { pebble_conduct(self, &mut conduct) };
        conduct
    }

    pub fn fast_math_flags(self) -> Flags {
        Flags::from_u32_truncated(
            self.block().map_or(0, |_| unsafe { pebble_fast_math_flags(self) }),
        )
    }
}

/// What LLVM knows of any instruction, whatever it means.
#[derive(Default)]
#[repr(C)]
pub struct Conduct {
    memory: [u8; 3],
    pub may_unwind: bool,
    pub will_return: bool,
    pub is_speculatable: bool,
    /// It means something else if it is moved, though it may touch no memory.
    pub depends_on_place: bool,
    target_state: u8,
}

impl Conduct {
    pub fn target_state(&self) -> Touches {
        Touches::from_u8_truncated(self.target_state)
    }

    pub fn effects(&self) -> Effects {
        effects(self.memory)
    }
}

pub(crate) fn effects(memory: [u8; 3]) -> Effects {
    let [arguments, inaccessible, other] = memory.map(Touches::from_u8_truncated);
    Effects { arguments, inaccessible, other }
}

/// A set of opcodes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Opcodes([u64; 2]);

impl Opcodes {
    pub const ALL: Self = Self([u64::MAX; 2]);

    pub fn with(mut self, opcode: Opcode) -> Self {
        self.0[opcode as usize / 64] |= 1 << (opcode as usize % 64);
        self
    }

    pub fn contains(self, opcode: Opcode) -> bool {
        self.0[opcode as usize / 64] >> (opcode as usize % 64) & 1 == 1
    }

    /// Those of the instructions that compute `ops`.
    pub fn of(ops: impl IntoIterator<Item = Op>) -> Self {
        ops.into_iter().map(opcode_of).fold(Self::default(), Self::with)
    }
}

fn opcode_of(op: Op) -> Opcode {
    match (op.form(), op) {
        (Form::Comparison, _) if op.relations().is_some() => LLVMFCmp,
        (Form::Comparison, _) => LLVMICmp,
        (Form::Intrinsic, _) => LLVMCall,
        (Form::OverflowField(_), _) => LLVMExtractValue,
        (_, Op::Add) => LLVMAdd,
        (_, Op::Sub) => LLVMSub,
        (_, Op::Mul) => LLVMMul,
        (_, Op::UDiv) => LLVMUDiv,
        (_, Op::SDiv) => LLVMSDiv,
        (_, Op::URem) => LLVMURem,
        (_, Op::SRem) => LLVMSRem,
        (_, Op::Shl) => LLVMShl,
        (_, Op::LShr) => LLVMLShr,
        (_, Op::AShr) => LLVMAShr,
        (_, Op::And) => LLVMAnd,
        (_, Op::Or) => LLVMOr,
        (_, Op::Xor) => LLVMXor,
        (_, Op::Select | Op::FSelect | Op::PSelect) => LLVMSelect,
        (_, Op::ZExt) => LLVMZExt,
        (_, Op::SExt) => LLVMSExt,
        (_, Op::Trunc) => LLVMTrunc,
        (_, Op::Freeze) => LLVMFreeze,
        (_, Op::PtrAdd | Op::Gep) => LLVMGetElementPtr,
        (_, Op::Phi) => LLVMPHI,
        (_, Op::Br | Op::BrNot) => LLVMBr,
        (_, Op::PtrToInt) => LLVMPtrToInt,
        (_, Op::IntToPtr) => LLVMIntToPtr,
        (_, Op::ExtractValue) => LLVMExtractValue,
        (_, Op::ExtractElement) => LLVMExtractElement,
        (_, Op::InsertValue) => LLVMInsertValue,
        (_, Op::InsertElement) => LLVMInsertElement,
        (_, Op::Switch) => LLVMSwitch,

        (_, Op::FNeg) => LLVMFNeg,
        (_, Op::FAdd) => LLVMFAdd,
        (_, Op::FSub) => LLVMFSub,
        (_, Op::FMul) => LLVMFMul,
        (_, Op::FDiv) => LLVMFDiv,
        (_, Op::FRem) => LLVMFRem,
        (_, Op::FPExt) => LLVMFPExt,
        (_, Op::FPTrunc) => LLVMFPTrunc,
        (_, Op::FPToUI) => LLVMFPToUI,
        (_, Op::FPToSI) => LLVMFPToSI,
        (_, Op::UIToFP) => LLVMUIToFP,
        (_, Op::SIToFP) => LLVMSIToFP,
        (_, Op::FloatToBits | Op::BitsToFloat) => LLVMBitCast,
        _ => unreachable!("`{op}` is no instruction of its own"),
    }
}
