//! What functions share: the globals, and the byte order.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Constant, Constraints};

#[derive(Debug, Default)]
pub struct Module {
    /// By name as LLVM writes it, with its `@`.
    pub globals: BTreeMap<Arc<str>, Global>,
    pub is_big_endian: bool,
}

/// A variable, an alias or a function, apart from the function's code.
#[derive(Debug)]
pub struct Global {
    /// Its place in the module's text.
    pub position: usize,
    /// Whether it is defined here for other modules to see.
    pub is_exported: bool,
    /// Whether this module holds all calls of it, and at least one.
    pub has_only_known_callers: bool,
    /// Whether no other global can have its address.
    pub has_own_address: bool,
    /// It is no function and no alias.
    pub is_variable: bool,
    pub is_constant: bool,
    pub align: u64,
    pub bytes: u64,
    /// Whether another module's definition may be larger.
    pub may_be_larger: bool,
    /// `None` if the linker or the loader may put something else there.
    pub initializer: Option<Arc<Constant>>,
    /// Whether it is defined here, and no other module has a copy that may be optimized differently.
    pub is_only_version: bool,
    /// Of a function: its calling convention, and what it says of its result and then of each parameter.
    pub calling_convention: u32,
    pub constraints: Vec<Constraints>,
    /// A digest of its linkage, its type, its initializer and the like.
    pub digest: String,
}
