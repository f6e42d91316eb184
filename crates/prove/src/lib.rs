//! [`proof`] decides one rule at one choice of widths, [`check`] a written rule in its table, and
//! [`cache`] remembers results for as long as the prover stays the same.

pub mod cache;
pub mod check;
pub mod dag;
pub mod proof;
pub mod sandbox;
