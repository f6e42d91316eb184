//! The hand-written engine: the rules of `base` as code, and three more on `icmp` and floating point.

use once_cell::sync::Lazy;
use pebble_analysis::{Class, Code, Seen};
use pebble_bits::{Binary, Bits, Concrete};
use pebble_interp::semantics;
use pebble_ir::{Flag, Flags, Op};
use pebble_llvm::Opcode::{LLVMFAdd, LLVMFDiv, LLVMFMul, LLVMFSub, LLVMICmp};
use pebble_llvm::views::View;
use pebble_llvm::{Editor, Function, Instruction, Ir, Opcode, Opcodes, Reading, Value};

use crate::driver::{Engine, Outcome};

/// The rule that applied, and the value that replaces the instruction.
type Rewrite<'m> = Option<(&'static str, Value<'m>)>;

const FLOATING_POINT: [Opcode; 4] = [LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv];

static OPCODES: Lazy<Opcodes> = Lazy::new(|| {
    let operators = Opcodes::of(Op::ALL.iter().copied().filter(|op| op.is_operator()));
    FLOATING_POINT.into_iter().fold(operators.with(LLVMICmp), Opcodes::with)
});

pub struct Handwritten<'m>(Ir<'m>);

impl<'m> Handwritten<'m> {
    pub fn new(function: Function<'m>) -> Self {
        Self(Ir::of(function, Reading::INTEGERS))
    }
}

impl<'m> Engine<'m, 'static> for Handwritten<'m> {
    type Rule = &'static str;

    fn ir(&self) -> &Ir<'m> {
        &self.0
    }

    fn opcodes(&self) -> Opcodes {
        *OPCODES
    }

    fn depth(&self) -> usize {
        2
    }

    fn name(&self, rule: &'static str) -> &'static str {
        rule
    }

    #[inline]
    fn rewrite(
        &mut self,
        old: Instruction<'m>,
        editor: &mut Editor<'m>,
    ) -> Outcome<'m, &'static str> {
        let root = old.seen();
        let mut site = |op: Op, rules: fn(&mut Site<'_, 'm>) -> Rewrite<'m>| {
            let [left, right, _] = self.0.operands(&root);
            rules(&mut Site { ir: &self.0, old, op, flags: root.flags(), left, right, editor })
        };
        let rewrite = match root.class.op() {
            Some(op) if op.is_operator() => site(op, |site| site.operator()),
            Some(op) if op.is_comparison() => site(op, |site| site.comparison()),
            Some(_) => None,
            None => match old.view() {
                View::Comparison(on_pointers) => {
                    site(on_pointers.predicate(), |site| site.icmp_self())
                }
                _ if old.block().is_some() && FLOATING_POINT.contains(&old.opcode()) => {
                    floating_point(old, editor)
                }
                _ => None,
            },
        };
        rewrite.map_or(Outcome::UNCHANGED, |(rule, value)| Outcome::Rewritten { rule, value })
    }
}

fn floating_point<'m>(old: Instruction<'m>, editor: &mut Editor<'m>) -> Rewrite<'m> {
    let (opcode, x, right) = (old.opcode(), old.operand(0), old.operand(1));
    if matches!(opcode, LLVMFAdd | LLVMFMul) && x.float().is_some() && right.as_constant().is_none()
    {
        editor.set_operands(old, [right, x]);
        return Some(("commute-const", *old));
    }
    let (right, function) = (right.float()?, editor.function());
    let is_identity = match opcode {
        LLVMFAdd => {
            right.is(-0.0) || (right.is(0.0) && old.fast_math_flags().contains(Flag::NoSignedZeros))
        }
        LLVMFSub => right.is(0.0),
        _ => right.is(1.0),
    };
    // Where denormal inputs are flushed to zero, even `x * 1.0` changes `x`.
    (is_identity && !function.has_attribute("strictfp") && function.keeps_denormals(old.ty()))
        .then_some(("fp-identity", x))
}

/// An instruction with two operands.
struct Site<'e, 'm> {
    ir: &'e Ir<'m>,
    old: Instruction<'m>,
    op: Op,
    flags: Flags,
    left: Seen<Value<'m>>,
    right: Seen<Value<'m>>,
    editor: &'e mut Editor<'m>,
}

impl<'m> Site<'_, 'm> {
    fn integer(&self, value: &Seen<Value<'m>>) -> Option<Bits> {
        (value.class == Class::NUMBER).then(|| self.ir.word(&Concrete, value))
    }

    /// The operands of `value`, if it computes `op`.
    fn operands_of(&self, value: &Seen<Value<'m>>, op: Op) -> Option<[Seen<Value<'m>>; 3]> {
        (value.class == Class::of(op)).then(|| self.ir.operands(value))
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
        let swapped = self.op.swapped().filter(|_| !self.right.class.is_constant())?;
        let operands = [self.right.value, self.left.value];
        Some((
            "commute-const",
            self.editor.rebuild(self.old, self.op, swapped, self.flags, &operands),
        ))
    }

    fn operator(&mut self) -> Rewrite<'m> {
        match (self.integer(&self.left), self.integer(&self.right)) {
            (Some(left), Some(right)) => {
                self.const_fold(&left, &right).or_else(|| self.constant_on_right(&right))
            }
            (None, Some(right)) => self.constant_on_right(&right),
            (Some(left), None) => self.commute_const().or_else(|| self.double_negation(&left)),
            (None, None) if self.left.value == self.right.value => self.same_operands(),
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
                Some(("identity", self.left.value))
            }
            Mul | UDiv | SDiv if c.is_one() => Some(("identity", self.left.value)),
            And if c.is_all_ones() => Some(("identity", self.left.value)),
            Mul | And if c.is_zero() => Some(("absorb", self.right.value)),
            Or if c.is_all_ones() => Some(("absorb", self.right.value)),
            URem | SRem if c.is_one() => Some(("absorb", self.constant(&Bits::zero(c.width())))),
            Sub => {
                let flags = if c.is_signed_min() { Flags::new() } else { self.flags & Flag::Nsw };
                Some(("sub-const", self.with_constant(Add, flags, self.left.value, &c.neg())))
            }
            Add => self.add_add_const(c),
            Mul | UDiv | URem | SDiv => self.power_of_two(c),
            Xor if c.is_all_ones() => {
                let [x, ones, _] = self.operands_of(&self.left, Xor)?;
                (ones.value == self.right.value).then_some(("involution", x.value))
            }
            _ => None,
        }
    }

    fn same_operands(&mut self) -> Rewrite<'m> {
        let width = self.left.width();
        match self.op {
            Op::Sub | Op::Xor => Some(("self-cancel", self.constant(&Bits::zero(width)))),
            Op::And | Op::Or => Some(("self-idempotent", self.left.value)),
            Op::Add if width > 1 => Some((
                "add-self",
                self.with_constant(Op::Shl, self.flags, self.left.value, &Bits::new(width, 1)),
            )),
            _ => None,
        }
    }

    fn add_add_const(&mut self, outer: &Bits) -> Rewrite<'m> {
        let [x, inner, _] = self.operands_of(&self.left, Op::Add)?;
        let (inner, mut flags) = (self.integer(&inner)?, self.flags & self.left.flags());
        if flags.contains(Flag::Nsw)
            && semantics::wrapped(&Concrete, Op::SAddOverflow, &[&inner, outer], 1).is_one()
        {
            flags.remove(Flag::Nsw);
        }
        let sum = inner.binary(Binary::Add, outer);
        Some(("add-add-const", self.with_constant(Op::Add, flags, x.value, &sum)))
    }

    fn power_of_two(&mut self, c: &Bits) -> Rewrite<'m> {
        let k = Bits::new(c.width(), c.exact_log2()?.into());
        let (x, flags) = (self.left.value, self.flags);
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
        (self.op == Op::Sub && left.is_zero()).then_some(())?;
        let [zero, x, _] = self.operands_of(&self.right, Op::Sub)?;
        (zero.value == self.left.value).then_some(("involution", x.value))
    }

    fn comparison(&mut self) -> Rewrite<'m> {
        self.icmp_self().or_else(|| match self.integer(&self.right) {
            Some(c) => self.icmp_strict(&c),
            None if self.left.class == Class::NUMBER => self.commute_const(),
            None => None,
        })
    }

    fn icmp_self(&mut self) -> Rewrite<'m> {
        let holds = matches!(self.op, Op::Eq | Op::Ule | Op::Uge | Op::Sle | Op::Sge);
        (self.left.value == self.right.value)
            .then(|| ("icmp-self", self.constant(&Bits::bool(holds))))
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
        let flags = if bound.is_negative() == c.is_negative() { self.flags } else { Flags::new() };
        Some(("icmp-strict", self.with_constant(strict, flags, self.left.value, &bound)))
    }
}
