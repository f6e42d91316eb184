//! `!alias.scope` and `!noalias`: which accesses of a function are said not to overlap.

use std::collections::BTreeSet;
use std::sync::Arc;

/// Both are numbered within one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scope {
    pub domain: u32,
    pub number: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scopes {
    pub inside: BTreeSet<Scope>,
    pub outside: BTreeSet<Scope>,
    /// It is the `llvm.experimental.noalias.scope.decl` at which this one begins anew.
    pub declared: Option<Scope>,
}

impl Scopes {
    /// Most instructions share this one.
    pub fn none() -> Arc<Self> {
        thread_local!(static NONE: Arc<Scopes> = Arc::default());
        NONE.with(Arc::clone)
    }

    pub fn says_something(&self) -> bool {
        !(self.inside.is_empty() && self.outside.is_empty())
    }

    pub fn all(&self) -> impl Iterator<Item = Scope> {
        self.inside.iter().chain(&self.outside).chain(&self.declared).copied()
    }

    pub fn map(&self, mut rename: impl FnMut(Scope) -> Scope) -> Self {
        Self {
            inside: self.inside.iter().copied().map(&mut rename).collect(),
            outside: self.outside.iter().copied().map(&mut rename).collect(),
            declared: self.declared.map(rename),
        }
    }

    /// Whether in the domain of `scope` it is inside some scopes, and only inside those of `others`.
    fn is_among(&self, scope: &Scope, others: &BTreeSet<Scope>) -> bool {
        let [first, last] = [0, u32::MAX].map(|number| Scope { number, ..*scope });
        let mut own = self.inside.range(first..=last).peekable();
        own.peek().is_some() && own.all(|own| others.contains(own))
    }

    /// Whether two such accesses are said not to overlap.
    pub fn excludes(&self, other: &Self) -> bool {
        let excludes =
            |a: &Self, b: &Self| a.inside.iter().any(|scope| a.is_among(scope, &b.outside));
        excludes(self, other) || excludes(other, self)
    }

    /// Whether `other` excludes nothing that this one does not.
    pub fn implies(&self, other: &Self) -> bool {
        other.outside.is_subset(&self.outside)
            && other.inside.iter().all(|scope| self.is_among(scope, &other.inside))
    }
}
