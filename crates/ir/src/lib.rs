//! Functions and modules. What has a model is typed; the rest is kept as text, to be compared or refused by name.

mod attributes;
pub mod draft;
mod flag;
mod float;
mod function;
mod instruction;
mod module;
pub mod nest;
mod op;
mod operand;
mod print;
mod scope;
mod sites;
mod sort;
mod ty;
mod x86;

pub use attributes::{
    Assertion, Bearing, Capture, Captures, Constraints, Effects, Promises, Touch, Touches, TypeTag,
    Unmodelled,
};
pub use flag::{Flag, Flags};
pub use float::{Denormals, Float, FloatOp, OnNan};
pub use function::{Block, BlockId, Exit, Function, Line, Parameter};
pub use instruction::{
    Access, AddressStep, Aftermath, Allocation, Aside, Call, Callee, Guess, Instruction, Kind,
    Library, Passing, Wrap,
};
pub use module::{Global, Module};
pub use op::{Form, Op, Shape};
pub use operand::{Constant, Content, Operand};
pub use print::Typed;
pub use scope::{Scope, Scopes};
pub use sort::{Family, Sort};
pub use ty::{Aggregate, Fields, Format, Space, Type};
pub use x86::X86;
