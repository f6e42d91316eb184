//! One row for each instruction: its encoding and its meaning, after the RISC-V unprivileged specification.

use Form::*;
use pebble_ir::Format::{Double, Single};
use pebble_ir::Op::*;

use super::builder::{Builder, Value};

/// Which fields an instruction has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Registers,
    Unary,
    Immediate,
    /// With the bits of its amount.
    Shift(u32),
    Upper,
    /// With its bytes.
    Load(u32),
    Store(u32),
    Branch,
    Jump,
    Indirect,
    /// With its number of sources. Only rounding to nearest has a model.
    Rounded(u8),
    /// To or from an integer, in any rounding mode.
    Converting,
    Whole,
}

pub struct Row {
    /// A `?` stands for `s` or `d`.
    pub name: &'static str,
    pub bits: u32,
    pub form: Form,
    /// For the destination and each source: `x` or `f` for its file of registers, or `-` if there is none.
    pub files: &'static str,
    pub(super) meaning: fn(&Builder<'_>) -> Value,
}

impl Row {
    /// The bits that tell it from the others.
    pub fn mask(&self) -> u32 {
        let format = u32::from(self.name.contains('?')) << 25;
        !format
            & match self.form {
                Upper | Jump => 0x7f,
                Immediate | Load(_) | Store(_) | Branch | Indirect => 0x707f,
                Shift(6) => 0xfc00_707f,
                Registers | Shift(_) => 0xfe00_707f,
                Unary => 0xfff0_707f,
                Rounded(3) => 0x0600_007f,
                Rounded(2) => 0xfe00_007f,
                Rounded(_) | Converting => 0xfff0_007f,
                Whole => !0,
            }
    }
}

const fn row(
    name: &'static str,
    bits: u32,
    form: Form,
    files: &'static str,
    meaning: fn(&Builder<'_>) -> Value,
) -> Row {
    Row { name, bits, form, files, meaning }
}

/// For one that computes no value.
fn nothing(b: &Builder<'_>) -> Value {
    b.address()
}

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    // I
    row("lui", 0x00000037, Upper, "x", |b| b.input(0)),
    row("auipc", 0x00000017, Upper, "x", |b| b.op(Add, &[&b.address(), &b.input(0)])),
    row("jal", 0x0000006f, Jump, "x", nothing),
    row("jalr", 0x00000067, Indirect, "xx", nothing),
    row("beq", 0x00000063, Branch, "-xx", |b| b.test(Eq)),
    row("bne", 0x00001063, Branch, "-xx", |b| b.test(Ne)),
    row("blt", 0x00004063, Branch, "-xx", |b| b.test(Slt)),
    row("bge", 0x00005063, Branch, "-xx", |b| b.test(Sge)),
    row("bltu", 0x00006063, Branch, "-xx", |b| b.test(Ult)),
    row("bgeu", 0x00007063, Branch, "-xx", |b| b.test(Uge)),
    row("lb", 0x00000003, Load(1), "xx", |b| b.whole(SExt, &b.input(0))),
    row("lh", 0x00001003, Load(2), "xx", |b| b.whole(SExt, &b.input(0))),
    row("lw", 0x00002003, Load(4), "xx", |b| b.whole(SExt, &b.input(0))),
    row("ld", 0x00003003, Load(8), "xx", |b| b.whole(SExt, &b.input(0))),
    row("lbu", 0x00004003, Load(1), "xx", |b| b.whole(ZExt, &b.input(0))),
    row("lhu", 0x00005003, Load(2), "xx", |b| b.whole(ZExt, &b.input(0))),
    row("lwu", 0x00006003, Load(4), "xx", |b| b.whole(ZExt, &b.input(0))),
    row("sb", 0x00000023, Store(1), "-xx", nothing),
    row("sh", 0x00001023, Store(2), "-xx", nothing),
    row("sw", 0x00002023, Store(4), "-xx", nothing),
    row("sd", 0x00003023, Store(8), "-xx", nothing),
    row("add", 0x00000033, Registers, "xxx", |b| b.binary(64, Add)),
    row("addi", 0x00000013, Immediate, "xx", |b| b.binary(64, Add)),
    row("slt", 0x00002033, Registers, "xxx", |b| b.whole(ZExt, &b.test(Slt))),
    row("slti", 0x00002013, Immediate, "xx", |b| b.whole(ZExt, &b.test(Slt))),
    row("sltu", 0x00003033, Registers, "xxx", |b| b.whole(ZExt, &b.test(Ult))),
    row("sltiu", 0x00003013, Immediate, "xx", |b| b.whole(ZExt, &b.test(Ult))),
    row("xor", 0x00004033, Registers, "xxx", |b| b.binary(64, Xor)),
    row("xori", 0x00004013, Immediate, "xx", |b| b.binary(64, Xor)),
    row("or", 0x00006033, Registers, "xxx", |b| b.binary(64, Or)),
    row("ori", 0x00006013, Immediate, "xx", |b| b.binary(64, Or)),
    row("and", 0x00007033, Registers, "xxx", |b| b.binary(64, And)),
    row("andi", 0x00007013, Immediate, "xx", |b| b.binary(64, And)),
    row("sub", 0x40000033, Registers, "xxx", |b| b.binary(64, Sub)),
    row("addw", 0x0000003b, Registers, "xxx", |b| b.binary(32, Add)),
    row("addiw", 0x0000001b, Immediate, "xx", |b| b.binary(32, Add)),
    row("subw", 0x4000003b, Registers, "xxx", |b| b.binary(32, Sub)),
    row("sll", 0x00001033, Registers, "xxx", |b| b.shift(64, Shl)),
    row("slli", 0x00001013, Shift(6), "xx", |b| b.shift(64, Shl)),
    row("sllw", 0x0000103b, Registers, "xxx", |b| b.shift(32, Shl)),
    row("slliw", 0x0000101b, Shift(5), "xx", |b| b.shift(32, Shl)),
    row("srl", 0x00005033, Registers, "xxx", |b| b.shift(64, LShr)),
    row("srli", 0x00005013, Shift(6), "xx", |b| b.shift(64, LShr)),
    row("srlw", 0x0000503b, Registers, "xxx", |b| b.shift(32, LShr)),
    row("srliw", 0x0000501b, Shift(5), "xx", |b| b.shift(32, LShr)),
    row("sra", 0x40005033, Registers, "xxx", |b| b.shift(64, AShr)),
    row("srai", 0x40005013, Shift(6), "xx", |b| b.shift(64, AShr)),
    row("sraw", 0x4000503b, Registers, "xxx", |b| b.shift(32, AShr)),
    row("sraiw", 0x4000501b, Shift(5), "xx", |b| b.shift(32, AShr)),
    row("ecall", 0x00000073, Whole, "", nothing),
    row("ebreak", 0x00100073, Whole, "", nothing),
    row("unimp", 0xc0001073, Whole, "", nothing),
    // M
    row("mul", 0x02000033, Registers, "xxx", |b| b.binary(64, Mul)),
    row("mulw", 0x0200003b, Registers, "xxx", |b| b.binary(32, Mul)),
    row("mulh", 0x02001033, Registers, "xxx", |b| b.high_product([SExt, SExt])),
    row("mulhsu", 0x02002033, Registers, "xxx", |b| b.high_product([SExt, ZExt])),
    row("mulhu", 0x02003033, Registers, "xxx", |b| b.high_product([ZExt, ZExt])),
    row("div", 0x02004033, Registers, "xxx", |b| b.divide(64, SDiv)),
    row("divw", 0x0200403b, Registers, "xxx", |b| b.divide(32, SDiv)),
    row("divu", 0x02005033, Registers, "xxx", |b| b.divide(64, UDiv)),
    row("divuw", 0x0200503b, Registers, "xxx", |b| b.divide(32, UDiv)),
    row("rem", 0x02006033, Registers, "xxx", |b| b.divide(64, SRem)),
    row("remw", 0x0200603b, Registers, "xxx", |b| b.divide(32, SRem)),
    row("remu", 0x02007033, Registers, "xxx", |b| b.divide(64, URem)),
    row("remuw", 0x0200703b, Registers, "xxx", |b| b.divide(32, URem)),
    // Zba
    row("add.uw", 0x0800003b, Registers, "xxx", |b| b.scaled_sum(32, 0)),
    row("sh1add", 0x20002033, Registers, "xxx", |b| b.scaled_sum(64, 1)),
    row("sh1add.uw", 0x2000203b, Registers, "xxx", |b| b.scaled_sum(32, 1)),
    row("sh2add", 0x20004033, Registers, "xxx", |b| b.scaled_sum(64, 2)),
    row("sh2add.uw", 0x2000403b, Registers, "xxx", |b| b.scaled_sum(32, 2)),
    row("sh3add", 0x20006033, Registers, "xxx", |b| b.scaled_sum(64, 3)),
    row("sh3add.uw", 0x2000603b, Registers, "xxx", |b| b.scaled_sum(32, 3)),
    row("slli.uw", 0x0800101b, Shift(6), "xx", |b| b.op(Shl, &[&b.unsigned(32), &b.input(1)])),
    // Zbb
    row("andn", 0x40007033, Registers, "xxx", |b| b.logic(And, &b.not(&b.input(1)))),
    row("orn", 0x40006033, Registers, "xxx", |b| b.logic(Or, &b.not(&b.input(1)))),
    row("xnor", 0x40004033, Registers, "xxx", |b| b.logic(Xor, &b.not(&b.input(1)))),
    row("clz", 0x60001013, Unary, "xx", |b| b.unary(64, Ctlz)),
    row("clzw", 0x6000101b, Unary, "xx", |b| b.unary(32, Ctlz)),
    row("ctz", 0x60101013, Unary, "xx", |b| b.unary(64, Cttz)),
    row("ctzw", 0x6010101b, Unary, "xx", |b| b.unary(32, Cttz)),
    row("cpop", 0x60201013, Unary, "xx", |b| b.unary(64, Ctpop)),
    row("cpopw", 0x6020101b, Unary, "xx", |b| b.unary(32, Ctpop)),
    row("min", 0x0a004033, Registers, "xxx", |b| b.binary(64, SMin)),
    row("minu", 0x0a005033, Registers, "xxx", |b| b.binary(64, UMin)),
    row("max", 0x0a006033, Registers, "xxx", |b| b.binary(64, SMax)),
    row("maxu", 0x0a007033, Registers, "xxx", |b| b.binary(64, UMax)),
    row("sext.b", 0x60401013, Unary, "xx", |b| b.at(8, |a, _| a.clone())),
    row("sext.h", 0x60501013, Unary, "xx", |b| b.at(16, |a, _| a.clone())),
    row("zext.h", 0x0800403b, Unary, "xx", |b| b.unsigned(16)),
    row("rol", 0x60001033, Registers, "xxx", |b| b.rotate(64, Fshl)),
    row("rolw", 0x6000103b, Registers, "xxx", |b| b.rotate(32, Fshl)),
    row("ror", 0x60005033, Registers, "xxx", |b| b.rotate(64, Fshr)),
    row("rorw", 0x6000503b, Registers, "xxx", |b| b.rotate(32, Fshr)),
    row("rori", 0x60005013, Shift(6), "xx", |b| b.rotate(64, Fshr)),
    row("roriw", 0x6000501b, Shift(5), "xx", |b| b.rotate(32, Fshr)),
    row("orc.b", 0x28705013, Unary, "xx", |b| b.or_in_bytes()),
    row("rev8", 0x6b805013, Unary, "xx", |b| b.unary(64, Bswap)),
    // Zbs
    row("bclr", 0x48001033, Registers, "xxx", |b| b.logic(And, &b.not(&b.single_bit()))),
    row("bclri", 0x48001013, Shift(6), "xx", |b| b.logic(And, &b.not(&b.single_bit()))),
    row("bext", 0x48005033, Registers, "xxx", |b| b.with(And, &b.shift(64, LShr), 1)),
    row("bexti", 0x48005013, Shift(6), "xx", |b| b.with(And, &b.shift(64, LShr), 1)),
    row("binv", 0x68001033, Registers, "xxx", |b| b.logic(Xor, &b.single_bit())),
    row("binvi", 0x68001013, Shift(6), "xx", |b| b.logic(Xor, &b.single_bit())),
    row("bset", 0x28001033, Registers, "xxx", |b| b.logic(Or, &b.single_bit())),
    row("bseti", 0x28001013, Shift(6), "xx", |b| b.logic(Or, &b.single_bit())),
    // F and D
    row("flw", 0x00002007, Load(4), "fx", |b| b.boxed(&b.input(0))),
    row("fsw", 0x00002027, Store(4), "-xf", nothing),
    row("fld", 0x00003007, Load(8), "fx", |b| b.boxed(&b.input(0))),
    row("fsd", 0x00003027, Store(8), "-xf", nothing),
    row("fmadd.?", 0x00000043, Rounded(3), "ffff", |b| b.fused(false, false)),
    row("fmsub.?", 0x00000047, Rounded(3), "ffff", |b| b.fused(false, true)),
    row("fnmsub.?", 0x0000004b, Rounded(3), "ffff", |b| b.fused(true, false)),
    row("fnmadd.?", 0x0000004f, Rounded(3), "ffff", |b| b.fused(true, true)),
    row("fadd.?", 0x00000053, Rounded(2), "fff", |b| b.arithmetic(FAdd)),
    row("fsub.?", 0x08000053, Rounded(2), "fff", |b| b.arithmetic(FSub)),
    row("fmul.?", 0x10000053, Rounded(2), "fff", |b| b.arithmetic(FMul)),
    row("fdiv.?", 0x18000053, Rounded(2), "fff", |b| b.arithmetic(FDiv)),
    row("fsqrt.?", 0x58000053, Rounded(1), "ff", |b| b.arithmetic(Sqrt)),
    row("fsgnj.?", 0x20000053, Registers, "fff", |b| b.with_sign(None, |_, y| y.clone())),
    row("fsgnjn.?", 0x20001053, Registers, "fff", |b| b.with_sign(Some(FNeg), |_, y| b.not(y))),
    row("fsgnjx.?", 0x20002053, Registers, "fff", |b| b.with_sign(Some(FAbs), |x, y| b.op(Xor, &[x, y]))),
    row("fmin.?", 0x28000053, Registers, "fff", |b| b.arithmetic(MinimumNum)),
    row("fmax.?", 0x28001053, Registers, "fff", |b| b.arithmetic(MaximumNum)),
    row("fle.?", 0xa0000053, Registers, "xff", |b| b.compare(FOle)),
    row("flt.?", 0xa0001053, Registers, "xff", |b| b.compare(FOlt)),
    row("feq.?", 0xa0002053, Registers, "xff", |b| b.compare(FOeq)),
    row("fcvt.s.d", 0x40100053, Rounded(1), "ff", |b| b.convert(FPTrunc, [Double, Single])),
    row("fcvt.d.s", 0x42000053, Rounded(1), "ff", |b| b.convert(FPExt, [Single, Double])),
    row("fcvt.w.?", 0xc0000053, Converting, "xf", |b| b.integer(32, true)),
    row("fcvt.?.w", 0xd0000053, Converting, "fx", |b| b.of_integer(32, SIToFP)),
    row("fcvt.wu.?", 0xc0100053, Converting, "xf", |b| b.integer(32, false)),
    row("fcvt.?.wu", 0xd0100053, Converting, "fx", |b| b.of_integer(32, UIToFP)),
    row("fcvt.l.?", 0xc0200053, Converting, "xf", |b| b.integer(64, true)),
    row("fcvt.?.l", 0xd0200053, Converting, "fx", |b| b.of_integer(64, SIToFP)),
    row("fcvt.lu.?", 0xc0300053, Converting, "xf", |b| b.integer(64, false)),
    row("fcvt.?.lu", 0xd0300053, Converting, "fx", |b| b.of_integer(64, UIToFP)),
    row("fclass.?", 0xe0001053, Unary, "xf", |b| b.class()),
    row("fmv.x.w", 0xe0000053, Unary, "xf", |b| b.at(32, |a, _| a.clone())),
    row("fmv.x.d", 0xe2000053, Unary, "xf", |b| b.input(0)),
    row("fmv.w.x", 0xf0000053, Unary, "fx", |b| b.boxed(&b.low(32, &b.input(0)))),
    row("fmv.d.x", 0xf2000053, Unary, "fx", |b| b.input(0)),
];
