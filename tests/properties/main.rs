//! Seeded property tests, and tests against outsiders: LLVM's folder, `lli`, Z3, qemu and `rustc_apfloat`.

mod all_widths;
mod analysis;
mod effects;
mod exhaustive;
mod float;
mod float_rules;
mod lab;
mod lanes;
mod naive;
mod outsiders;
mod pairs;
mod programs;
mod riscv;
mod rules;
mod semantics;
mod simplifier;
mod support;
mod undef;
mod writer;
mod x86;
