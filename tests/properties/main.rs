//! Seeded property tests, and tests against outsiders: LLVM's folder, `lli` and Z3.

mod analysis;
mod lab;
mod lanes;
mod naive;
mod outsiders;
mod pairs;
mod rules;
mod semantics;
mod simplifier;
mod support;
mod undef;
mod x86;
