//! The hand-written engine: the rules of `base` as code, and three more on `icmp` and floating point.

use pebble_interp::{Binary, Bits, Concrete, Flag, Flags, Op, semantics};
use pebble_llvm::sys::LLVMOpcode::{self, LLVMFAdd, LLVMFDiv, LLVMFMul, LLVMFSub, LLVMICmp};
use pebble_llvm::{Function, Value};

use crate::driver::{Engine, Outcome};
use crate::host::{Editor, float};

/// The rule that applied, and the value that replaces the instruction.
type Rewrite<'m> = Option<(&'static str, Value<'m>)>;

pub struct Handwritten<'m> {
    pub function: Function<'m>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Operator(Op),
    Comparison,
    FloatingPoint(LLVMOpcode),
}

impl<'m> Engine<'m, 'static> for Handwritten<'m> {
    type Kind = Kind;

    #[inline]
    fn kind(&self, instruction: Value<'m>, opcode: LLVMOpcode) -> Option<Kind> {
        match opcode {
            LLVMICmp => Some(Kind::Comparison),
            LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv => Some(Kind::FloatingPoint(opcode)),
            _ => instruction.op_of(opcode).filter(|op| op.is_operator()).map(Kind::Operator),
        }
    }

    #[inline]
    fn rewrite(
        &mut self,
        old: Value<'m>,
        kind: Kind,
        editor: &mut Editor<'m>,
    ) -> Outcome<'m, 'static> {
        let rewrite = match kind {
            Kind::Operator(op) => Site::new(old, op, editor).operator(),
            Kind::Comparison => Site::new(old, old.predicate(), editor).comparison(),
            Kind::FloatingPoint(opcode) => self.floating_point(old, opcode, editor),
        };
        rewrite.map_or(Outcome::Unchanged, |(rule, value)| Outcome::Rewritten { rule, value })
    }

    fn depth(&self) -> usize {
        2
    }
}

impl<'m> Handwritten<'m> {
    fn floating_point(
        &self,
        old: Value<'m>,
        opcode: LLVMOpcode,
        editor: &mut Editor<'m>,
    ) -> Rewrite<'m> {
        let (x, right) = (old.operand(0), old.operand(1));
        if matches!(opcode, LLVMFAdd | LLVMFMul) && float::is_constant(x) && !right.is_constant() {
            return Some(("commute-const", editor.swap_operands(old)));
        }
        let is_identity = match opcode {
            LLVMFAdd => {
                float::is(right, -0.0)
                    || (float::is(right, 0.0) && float::ignores_sign_of_zero(old))
            }
            LLVMFSub => float::is(right, 0.0),
            _ => float::is(right, 1.0),
        };
        let applies =
            is_identity && !self.function.has_attribute("strictfp") && float::keeps_denormals(old);
        applies.then_some(("fp-identity", x))
    }
}

/// An instruction with two operands.
struct Site<'e, 'm> {
    old: Value<'m>,
    op: Op,
    left: Value<'m>,
    right: Value<'m>,
    editor: &'e mut Editor<'m>,
}

impl<'e, 'm> Site<'e, 'm> {
    fn new(old: Value<'m>, op: Op, editor: &'e mut Editor<'m>) -> Self {
        Self { old, op, left: old.operand(0), right: old.operand(1), editor }
    }

    fn flags(&self) -> Flags {
        self.old.flags(self.op)
    }

    fn constant(&self, value: &Bits) -> Value<'m> {
        self.editor.constant(self.old.ty(), value)
    }

    /// `op x, constant`.
    fn with_constant(&mut self, op: Op, flags: Flags, x: Value<'m>, constant: &Bits) -> Value<'m> {
        let constant = self.editor.constant(x.ty(), constant);
        self.editor.rebuild(self.old, self.op, op, flags, &[x, constant])
    }

    fn commute_const(&mut self) -> Rewrite<'m> {
        let swapped = self.op.swapped().filter(|_| !self.right.is_constant())?;
        let flags = self.flags();
        Some((
            "commute-const",
            self.editor.rebuild(self.old, self.op, swapped, flags, &[self.right, self.left]),
        ))
    }

    fn operator(&mut self) -> Rewrite<'m> {
        match (self.left.integer(), self.right.integer()) {
            (Some(left), Some(right)) => {
                self.const_fold(&left, &right).or_else(|| self.constant_on_right(&right))
            }
            (None, Some(right)) => self.constant_on_right(&right),
            (Some(left), None) => self.commute_const().or_else(|| self.double_negation(&left)),
            (None, None) if self.left == self.right => self.same_operands(),
            (None, None) => None,
        }
    }

    fn const_fold(&self, left: &Bits, right: &Bits) -> Rewrite<'m> {
        if semantics::has_no_value(&Concrete, self.op, &[left, right])
            .is_some_and(|fails| fails.is_one())
        {
            return None;
        }
        Some((
            "const-fold",
            self.constant(&semantics::wrapped(&Concrete, self.op, &[left, right], left.width())),
        ))
    }

    fn constant_on_right(&mut self, c: &Bits) -> Rewrite<'m> {
        use Op::*;
        match self.op {
            Add | Sub | Or | Xor | Shl | LShr | AShr if c.is_zero() => {
                Some(("identity", self.left))
            }
            Mul | UDiv | SDiv if c.is_one() => Some(("identity", self.left)),
            And if c.is_all_ones() => Some(("identity", self.left)),
            Mul | And if c.is_zero() => Some(("absorb", self.right)),
            Or if c.is_all_ones() => Some(("absorb", self.right)),
            URem | SRem if c.is_one() => Some(("absorb", self.constant(&Bits::zero(c.width())))),
            Sub => {
                let flags = if c.is_signed_min() { Flags::new() } else { self.flags() & Flag::Nsw };
                Some(("sub-const", self.with_constant(Add, flags, self.left, &c.neg())))
            }
            Add => self.add_add_const(c),
            Mul | UDiv | URem | SDiv => self.power_of_two(c),
            Xor if c.is_all_ones() => {
                let is_not = self.left.op() == Some(Xor) && self.left.operand(1) == self.right;
                is_not.then(|| ("involution", self.left.operand(0)))
            }
            _ => None,
        }
    }

    fn same_operands(&mut self) -> Rewrite<'m> {
        let width = self.old.ty().integer_width()?;
        match self.op {
            Op::Sub | Op::Xor => Some(("self-cancel", self.constant(&Bits::zero(width)))),
            Op::And | Op::Or => Some(("self-idempotent", self.left)),
            Op::Add if width > 1 => Some((
                "add-self",
                self.with_constant(Op::Shl, self.flags(), self.left, &Bits::new(width, 1)),
            )),
            _ => None,
        }
    }

    fn add_add_const(&mut self, outer: &Bits) -> Rewrite<'m> {
        let inner = (self.left.op() == Some(Op::Add)).then(|| self.left.operand(1).integer())??;
        let mut flags = self.flags() & self.left.flags(Op::Add);
        if flags.contains(Flag::Nsw)
            && semantics::wrapped(&Concrete, Op::SAddOverflow, &[&inner, outer], 1).is_one()
        {
            flags.remove(Flag::Nsw);
        }
        let sum = inner.binary(Binary::Add, outer);
        Some(("add-add-const", self.with_constant(Op::Add, flags, self.left.operand(0), &sum)))
    }

    fn power_of_two(&mut self, c: &Bits) -> Rewrite<'m> {
        let k = Bits::new(c.width(), c.exact_log2()?.into());
        let (x, flags) = (self.left, self.flags());
        Some(match self.op {
            Op::Mul if c.is_signed_min() => {
                ("mul-pow2", self.with_constant(Op::Shl, flags - Flag::Nsw, x, &k))
            }
            Op::Mul => ("mul-pow2", self.with_constant(Op::Shl, flags, x, &k)),
            Op::UDiv => ("udiv-pow2", self.with_constant(Op::LShr, flags, x, &k)),
            Op::URem => ("urem-pow2", self.with_constant(Op::And, Flags::new(), x, &c.neg().not())),
            Op::SDiv if flags.contains(Flag::Exact) && !c.is_signed_min() => {
                ("sdiv-exact-pow2", self.with_constant(Op::AShr, flags, x, &k))
            }
            _ => return None,
        })
    }

    fn double_negation(&self, left: &Bits) -> Rewrite<'m> {
        let negates = self.op == Op::Sub && left.is_zero();
        (negates && self.right.op() == Some(Op::Sub) && self.right.operand(0) == self.left)
            .then(|| ("involution", self.right.operand(1)))
    }

    fn comparison(&mut self) -> Rewrite<'m> {
        if self.left == self.right {
            let holds = matches!(self.op, Op::Eq | Op::Ule | Op::Uge | Op::Sle | Op::Sge);
            return Some(("icmp-self", self.constant(&Bits::bool(holds))));
        }
        match self.right.integer() {
            Some(c) => self.icmp_strict(&c),
            None => self.left.integer_words().and_then(|_| self.commute_const()),
        }
    }

    fn icmp_strict(&mut self, c: &Bits) -> Rewrite<'m> {
        let (strict, step, wraps) = match self.op {
            Op::Ule => (Op::Ult, 1, c.is_all_ones()),
            Op::Sle => (Op::Slt, 1, c.not().is_signed_min()),
            Op::Uge => (Op::Ugt, -1, c.is_zero()),
            Op::Sge => (Op::Sgt, -1, c.is_signed_min()),
            _ => return None,
        };
        if wraps {
            return None;
        }
        let bound = c.binary(Binary::Add, &Bits::signed(c.width(), step));
        let flags =
            if bound.is_negative() == c.is_negative() { self.flags() } else { Flags::new() };
        Some(("icmp-strict", self.with_constant(strict, flags, self.left, &bound)))
    }
}
