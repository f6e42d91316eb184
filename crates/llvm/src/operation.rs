//! Reads instructions as Pebble's integer operations.

use once_cell::sync::Lazy;
use pebble_interp::{Flag, Flags, Form, Op};

use crate::Value;
use crate::sys::LLVMIntPredicate::{self, *};
use crate::sys::LLVMOpcode::{self, *};
use crate::sys::core::*;

/// LLVM's number for the intrinsic that computes `op`, or zero.
pub fn intrinsic_id(op: Op) -> u32 {
    let look_up = |name: String| unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
    op.intrinsic_name().map_or(0, look_up)
}

/// The operations that an opcode alone identifies.
pub const PLAIN_OPCODES: [(LLVMOpcode, Op); 16] = [
    (LLVMAdd, Op::Add),
    (LLVMSub, Op::Sub),
    (LLVMMul, Op::Mul),
    (LLVMUDiv, Op::UDiv),
    (LLVMSDiv, Op::SDiv),
    (LLVMURem, Op::URem),
    (LLVMSRem, Op::SRem),
    (LLVMShl, Op::Shl),
    (LLVMLShr, Op::LShr),
    (LLVMAShr, Op::AShr),
    (LLVMAnd, Op::And),
    (LLVMOr, Op::Or),
    (LLVMXor, Op::Xor),
    (LLVMZExt, Op::ZExt),
    (LLVMSExt, Op::SExt),
    (LLVMTrunc, Op::Trunc),
];

/// In the order of LLVM's numbers, which are consecutive.
pub const PREDICATES: [(LLVMIntPredicate, Op); 10] = [
    (LLVMIntEQ, Op::Eq),
    (LLVMIntNE, Op::Ne),
    (LLVMIntUGT, Op::Ugt),
    (LLVMIntUGE, Op::Uge),
    (LLVMIntULT, Op::Ult),
    (LLVMIntULE, Op::Ule),
    (LLVMIntSGT, Op::Sgt),
    (LLVMIntSGE, Op::Sge),
    (LLVMIntSLT, Op::Slt),
    (LLVMIntSLE, Op::Sle),
];

/// A table, since a jump on the opcode is mispredicted about every other time.
const BY_OPCODE: [Option<Op>; 64] = {
    let mut table = [None; 64];
    let mut index = 0;
    while index < PLAIN_OPCODES.len() {
        table[PLAIN_OPCODES[index].0 as usize] = Some(PLAIN_OPCODES[index].1);
        index += 1;
    }
    table
};

/// Indexed by LLVM's intrinsic number. A `with.overflow` intrinsic maps to one of its two fields.
static INTRINSICS: Lazy<Vec<Option<Op>>> = Lazy::new(|| {
    let mut table = Vec::new();
    for &op in Op::ALL.iter().filter(|op| op.is_call()) {
        let id = intrinsic_id(op) as usize;
        table.resize(table.len().max(id + 1), None);
        table[id] = Some(op);
    }
    table
});

impl Value<'_> {
    /// The operation of an instruction on integers or on vectors of integers.
    #[inline]
    pub fn op(self) -> Option<Op> {
        self.op_of(self.opcode()?)
    }

    /// [`Self::op`] for an instruction whose opcode is at hand.
    #[inline(always)]
    pub fn op_of(self, opcode: LLVMOpcode) -> Option<Op> {
        BY_OPCODE.get(opcode as usize).copied().flatten().or_else(|| self.op_by_operands(opcode))
    }

    fn op_by_operands(self, opcode: LLVMOpcode) -> Option<Op> {
        Some(match opcode {
            LLVMICmp if self.operand(0).ty().integer_width().is_some() => self.predicate(),
            LLVMSelect if self.ty().integer_width().is_some() => Op::Select,
            LLVMFreeze if self.ty().integer_width().is_some() => Op::Freeze,
            LLVMCall => self.called_op().filter(|op| op.form() == Form::Intrinsic)?,
            LLVMExtractValue => {
                let pair = self.operand(0).overflow_pair()?;
                pair[unsafe { *LLVMGetIndices(self.raw()) } as usize]
            }
            _ => return None,
        })
    }

    /// The two operations of a call of a `with.overflow` intrinsic.
    pub fn overflow_pair(self) -> Option<[Op; 2]> {
        (self.opcode()? == LLVMCall).then(|| self.called_op()?.overflow_pair())?
    }

    /// An operand bundle may change what a call means, so such a call is not an operation.
    #[inline]
    fn called_op(self) -> Option<Op> {
        let id = unsafe { LLVMGetIntrinsicID(LLVMGetCalledValue(self.raw())) };
        let op = (*INTRINSICS.get(id as usize)?)?;
        (unsafe { LLVMGetNumOperandBundles(self.raw()) } == 0).then_some(op)
    }

    /// The predicate of an `icmp`, on integers or on pointers.
    #[inline]
    pub fn predicate(self) -> Op {
        let predicate = unsafe { LLVMGetICmpPredicate(self.raw()) };
        PREDICATES[predicate as usize - LLVMIntEQ as usize].1
    }

    /// An operand of `op`, which this instruction computes.
    #[inline]
    pub fn op_operand(self, op: Op, index: usize) -> Self {
        match op.form() {
            Form::OverflowField(_) => self.operand(0).operand(index),
            _ => self.operand(index),
        }
    }

    /// Whether this instruction, which computes `op`, carries `flag`.
    #[inline]
    pub fn has_flag(self, op: Op, flag: Flag) -> bool {
        let read = match flag {
            _ if !op.flags().contains(flag) => return false,
            Flag::Nuw => LLVMGetNUW,
            Flag::Nsw => LLVMGetNSW,
            Flag::Exact => LLVMGetExact,
            Flag::Disjoint => LLVMGetIsDisjoint,
            Flag::SameSign => LLVMGetICmpSameSign,
            Flag::NNeg => LLVMGetNNeg,
            Flag::ZeroPoison | Flag::MinPoison => {
                return self.operand(1).integer().is_some_and(|argument| argument.is_one());
            }
        };
        unsafe { read(self.raw()) != 0 }
    }

    #[inline]
    pub fn flags(self, op: Op) -> Flags {
        op.flags().iter().filter(|flag| self.has_flag(op, *flag)).collect()
    }
}
