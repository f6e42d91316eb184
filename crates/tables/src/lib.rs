//! The built-in tables and users' files as one table, and which of their rules may fire.

mod built_in;
mod load;
mod permits;

pub use load::{Loaded, load};
pub use permits::{Complaint, Permits};
