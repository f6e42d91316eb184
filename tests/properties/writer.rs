//! Writes random arithmetic with `undef`, as text.

use std::fmt::Write;

use fastrand::Rng;
use pebble_ir::Type;

pub struct Writer {
    pub rng: Rng,
    pub width: u32,
    pub is_vector: bool,
    pub values: Vec<String>,
    pub text: String,
}

impl Writer {
    pub fn ty(&self, width: u32) -> String {
        Type::with_lanes(self.is_vector.then_some(2), width).to_string()
    }

    fn splat(&self, value: i64) -> String {
        if self.is_vector { format!("splat (i{} {value})", self.width) } else { value.to_string() }
    }

    fn constant(&mut self) -> String {
        let (width, value) = (self.width, self.rng.i64(-2..1 << (self.width - 1)));
        match self.rng.u8(..12) {
            0 => "undef".to_owned(),
            1 if self.is_vector => format!(
                "<i{width} {value}, i{width} {}>",
                self.rng.choice(["undef", "poison", "1"]).unwrap()
            ),
            _ => self.splat(value),
        }
    }

    pub fn value(&mut self) -> String {
        let back = self.rng.usize(..self.values.len()).min(self.rng.usize(..3));
        if self.rng.u8(..12) == 0 {
            "undef".to_owned()
        } else {
            self.values[self.values.len() - 1 - back].clone()
        }
    }

    pub fn operand(&mut self) -> String {
        if self.rng.bool() { self.constant() } else { self.value() }
    }

    pub fn emit(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.text.len());
        writeln!(self.text, "  {name} = {instruction}").unwrap();
        name
    }

    /// Often an idiom of which analyses know more if its two uses of a value agree.
    pub fn step(&mut self) {
        let (ty, x, y, z) = (self.ty(self.width), self.value(), self.operand(), self.operand());
        let (ones, zero, bit) = (self.splat(-1), self.splat(0), self.ty(1));
        let predicate = self.rng.choice(["eq", "ne", "ult", "ugt", "slt", "sgt"]).unwrap();
        let last = match self.rng.u8(..16) {
            0 => format!("and {ty} {x}, {}", self.emit(format!("add {ty} {x}, {ones}"))),
            1 => format!("and {ty} {x}, {}", self.emit(format!("sub {ty} {zero}, {x}"))),
            2 => format!("mul nsw {ty} {x}, {x}"),
            3 => {
                let inverse = self.emit(format!("xor {ty} {x}, {ones}"));
                let (a, b) = (
                    self.emit(format!("and {ty} {y}, {x}")),
                    self.emit(format!("and {ty} {z}, {inverse}")),
                );
                format!("{} {ty} {a}, {b}", self.rng.choice(["add", "xor"]).unwrap())
            }
            4 => format!(
                "select {bit} {}, {ty} {x}, {ty} {z}",
                self.emit(format!("icmp {predicate} {ty} {x}, {y}"))
            ),
            5 => {
                let cast = self.rng.choice(["zext", "sext"]).unwrap();
                format!(
                    "{cast} {bit} {} to {ty}",
                    self.emit(format!("icmp {predicate} {ty} {x}, {y}"))
                )
            }
            6 if self.is_vector => {
                let mask = self.rng.choice(["1, i32 2", "0, i32 0", "3, i32 poison"]).unwrap();
                format!("shufflevector {ty} {x}, {ty} {y}, <2 x i32> <i32 {mask}>")
            }
            7 if !self.text.contains("freeze") && !self.text.contains("NEXT") => {
                format!("freeze {ty} {x}")
            }
            _ => {
                let ops = [
                    "and",
                    "and",
                    "and",
                    "or",
                    "or disjoint",
                    "xor",
                    "add",
                    "add nsw",
                    "sub",
                    "sub nuw",
                    "mul",
                    "shl",
                    "lshr",
                    "ashr",
                    "udiv",
                    "urem",
                    "sdiv",
                ];
                format!("{} {ty} {x}, {y}", self.rng.choice(ops).unwrap())
            }
        };
        let name = self.emit(last);
        self.values.push(name);
    }

    pub fn steps(&mut self, most: usize) -> String {
        (0..self.rng.usize(1..=most)).for_each(|_| self.step());
        self.values[self.values.len() - 1].clone()
    }
}
