//! What attributes and metadata say: of a value, of how a pointer is used, and of a function or a call.

use std::sync::Arc;

use enumset::{EnumSet, EnumSetType};
use pebble_bits::Bits;
use pebble_bits::float::Layout;

#[derive(EnumSetType, Debug, Hash)]
pub enum Touch {
    Read,
    Write,
}

pub type Touches = EnumSet<Touch>;

/// What can be kept of a pointer. Each second one comes only along with the one before it.
#[derive(EnumSetType, Debug, Hash)]
pub enum Capture {
    WhetherNull,
    Address,
    RightToRead,
    RightToWrite,
}

impl Capture {
    pub const ALL: EnumSet<Self> = EnumSet::all();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Captures {
    pub by_result: EnumSet<Capture>,
    pub otherwise: EnumSet<Capture>,
}

impl Default for Captures {
    fn default() -> Self {
        Self { by_result: Capture::ALL, otherwise: Capture::ALL }
    }
}

impl Captures {
    pub const NONE: Self = Self { by_result: EnumSet::empty(), otherwise: EnumSet::empty() };

    pub fn is_within(self, other: Self) -> bool {
        self.by_result.is_subset(other.by_result) && self.otherwise.is_subset(other.otherwise)
    }
}

/// Of a parameter, an argument or a result. The default says nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constraints {
    /// `undef` and poison are undefined behavior.
    pub noundef: bool,
    /// For each list, the value is poison unless it is in one of its wrapping half-open intervals.
    pub ranges: Vec<Vec<[Bits; 2]>>,
    /// A floating-point number is poison in the classes of this mask, as of `llvm.is.fpclass`.
    pub excluded_classes: Option<(Layout, u16)>,
    /// A null pointer is poison.
    pub nonnull: bool,
    /// A pointer that is not a multiple of this is poison.
    pub align: Option<u64>,
    /// It is undefined behavior unless this many bytes are inside the pointer's live object.
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    /// What the callee does not do through this pointer.
    pub denied: Touches,
    /// The callee keeps no copy of the pointer that could be used for an access.
    pub hides_provenance: bool,
    /// Nothing that the callee leaves behind depends on the address.
    pub hides_address: bool,
    /// The `dereferenceable` bytes count as written through it.
    pub is_writable: crate::Aside<bool>,
    /// A proof draws only on the two that it hides. This and the next serve to infer a function's attributes.
    pub captures: Captures,
    /// Half-open intervals of offsets, which the callee writes before it reads them.
    pub initializes: Vec<[i64; 2]>,
    /// Of this many bytes, the callee may not need what they hold. Only a counterexample heeds it.
    pub overwritten: crate::Aside<u64>,
    pub noalias: bool,
    /// The callee gets a copy of this many bytes.
    pub byval: Option<u64>,
    /// The callee returns this argument.
    pub returned: bool,
    /// How the value is passed, such as `zeroext`. No value depends on it.
    pub abi: Vec<String>,
}

/// The memory that a function may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects {
    /// Through pointers that are based on its arguments.
    pub arguments: Touches,
    /// What the module cannot reach.
    pub inaccessible: Touches,
    pub other: Touches,
}

/// Of a function or a call. To break one is undefined behavior.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Promises {
    pub effects: Effects,
    pub no_unwind: bool,
    pub no_return: bool,
    pub will_return: bool,
    pub must_progress: bool,
    pub no_free: bool,
    /// These three are not executed, and serve to infer a caller's attributes.
    pub no_sync: bool,
    pub no_callback: bool,
    /// What a call may do to the target's own state, such as the matrix registers of AArch64.
    pub target_state: crate::Aside<Touches>,
}

/// An attribute or metadata without a model, which is only compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unmodelled {
    /// Such as "the attribute `sret` on parameter 1".
    pub text: Arc<str>,
    pub bearing: Bearing,
    pub assertion: Option<Assertion>,
}

/// What an attribute without a model says, where a function's text may show it. Parameters go by their index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Assertion {
    NoRecursion,
    NoSynchronization,
    /// All that is done to the target's own state.
    TargetState(Touches),
    /// Those of its constraints.
    Captures(usize),
    Initializes(usize, Vec<[i64; 2]>),
}

impl Unmodelled {
    pub fn new(text: impl Into<Arc<str>>, bearing: Bearing) -> Self {
        Self { text: text.into(), bearing, assertion: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bearing {
    /// It says something of the calls that are made, and may be dropped.
    OnCalls,
    /// It steers the generated code, and no result.
    OnCode,
    /// It limits the copies of a pointer.
    OnCaptures,
    /// It says that what some memory holds is not needed: at the call, or when the function ends.
    OnContents,
    /// It says that some memory may be accessed, on any path.
    OnAccess,
    /// It says that a function allocates or frees.
    OnAllocation,
    /// It may allow more than the model does, so no counterexample is certain.
    Unknown,
}

impl Constraints {
    /// Whether `undef` is undefined behavior, as poison is.
    pub fn demands_one_value(&self) -> bool {
        self.noundef || self.dereferenceable > 0 || self.dereferenceable_or_null > 0
    }

    pub fn exclude(&mut self, layout: Layout, classes: u16) {
        let all = self.excluded_classes.map_or(0, |(_, known)| known) | classes;
        self.excluded_classes = (all != 0).then_some((layout, all));
    }

    pub fn may_poison(&self) -> bool {
        !self.ranges.is_empty()
            || self.excluded_classes.is_some()
            || self.nonnull
            || self.align.is_some()
    }

    /// Whether it matters which pointers are based on this one.
    pub fn restricts_use(&self) -> bool {
        !self.denied.is_empty() || self.hides_provenance || self.hides_address
    }
}

impl Effects {
    pub const NONE: Self = Self {
        arguments: Touches::empty(),
        inaccessible: Touches::empty(),
        other: Touches::empty(),
    };

    pub fn anywhere(touches: Touches) -> Self {
        Self { arguments: touches, inaccessible: touches, other: touches }
    }

    pub fn any(self) -> Touches {
        self.arguments | self.inaccessible | self.other
    }
}

impl Default for Effects {
    fn default() -> Self {
        Self::anywhere(Touches::all())
    }
}

/// A `!tbaa` tag. Types go by a digest of their node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeTag {
    /// From the base type down to the accessed one, and on to the root; each with the offset in it.
    pub path: Vec<(Arc<str>, u64)>,
    pub accessed: Arc<str>,
}

impl TypeTag {
    /// Whether it is undefined behavior for two such accesses to overlap, if one of them writes.
    pub fn excludes(&self, other: &Self) -> bool {
        let may_contain = |outer: &Self, inner: &Self| {
            let (base, offset) = &inner.path[0];
            let (_, at) = outer.path.iter().find(|(ty, _)| ty == base)?;
            Some(at == offset || *base == outer.accessed || *base == inner.accessed)
        };
        self.path.last().map(|root| &root.0) == other.path.last().map(|root| &root.0)
            && !may_contain(self, other).or_else(|| may_contain(other, self)).unwrap_or(false)
    }

    /// Whether `other` excludes nothing that this one does not.
    pub fn implies(&self, other: &Self) -> bool {
        self == other
            || (other.path[0].0 == other.accessed
                && self.path.iter().any(|(ty, _)| *ty == other.accessed))
    }
}
