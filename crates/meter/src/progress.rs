//! How long work tells its caller how far it is.

/// `()` ignores it.
pub trait Progress: Sync {
    /// A stage of `total` units begins.
    fn start(&self, _stage: &str, _total: u64) {}
    fn advance(&self, _units: u64) {}
    /// What is being worked on, in a unit that may take long.
    fn note(&self, _what: &str) {}
}

impl Progress for () {}
