//! The means by which a question was decided.

/// What decided. Where several did, the last of them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    Simplification,
    Testing,
    Enumeration,
    Sat,
    Integers,
    Regions,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Simplification => "simplification",
            Self::Testing => "testing",
            Self::Enumeration => "enumeration",
            Self::Sat => "sat",
            Self::Integers => "integers",
            Self::Regions => "regions",
        }
    }
}
