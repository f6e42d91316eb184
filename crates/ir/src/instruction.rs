//! Instructions.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pebble_bits::Bits;

use crate::{
    BlockId, Constraints, Effects, Flags, Float, Op, Operand, Promises, Scopes, Touches, Type,
    TypeTag, X86,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// Empty if there is no result.
    pub name: String,
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Operand>,
    /// From a call's attributes, or from metadata.
    pub constraints: Constraints,
    /// From a call's attributes, by operand. Often shorter than the operands.
    pub operand_constraints: Vec<Constraints>,
    pub scopes: Arc<Scopes>,
    /// The fast-math flags of a phi or a call that the constraints do not say all of.
    pub unmodelled_flags: Flags,
    /// For a phi, what the analyses say of it. No proof takes that on trust.
    pub guesses: Aside<Vec<Guess>>,
    /// As LLVM prints it, without the name. Empty if it was not read from LLVM.
    pub text: Aside<String>,
}

/// What has no bearing on meaning, and so none on equality.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aside<T>(pub T);

impl<T> PartialEq for Aside<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Aside<T> {}

impl<T> Hash for Aside<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// All but the first two hold only where the value is not poison.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guess {
    NeverPoison,
    NeverUndef,
    /// The bits in `mask` are those of `value`.
    Bits {
        mask: Bits,
        value: Bits,
    },
    /// Both ends belong to it.
    Range {
        is_signed: bool,
        min: Bits,
        max: Bits,
    },
    /// With a value from before the loop, unless that is poison. This is tested on the comparison's result.
    Compares(Op, Operand),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Lane by lane. `icmp` takes pointers too, and `select` and `freeze` any type.
    Op(Op, Flags),
    /// Lane by lane.
    Float(Float),
    /// The operations that give the two fields.
    WithOverflow([Op; 2]),
    /// `extractvalue`, from this scalar of the aggregate on.
    Extract(usize),
    Insert(usize),
    ExtractElement,
    InsertElement,
    /// `None` picks poison.
    Shuffle(Vec<Option<u32>>),
    Bitcast,
    /// The first operand, as from `llvm.expect`.
    Same,
    /// `llvm.vector.reduce.*`.
    Reduce(Op),
    X86(X86),
    Library(Library),
    /// The predecessor that each operand comes from.
    Phi(Vec<BlockId>),
    /// The first operand is true, and the others, from its bundles, meet their constraints.
    Assume,
    /// `getelementptr`: a step for each operand after the pointer.
    Address(Vec<AddressStep>, Wrap),
    /// `ptrtoint`, or without `exposes`, `ptrtoaddr`.
    PointerToInt {
        exposes: bool,
    },
    IntToPointer,
    /// `llvm.ptrmask`.
    MaskPointer,
    /// The size is `bytes` times each operand.
    Allocate(Allocation),
    Free,
    LifetimeStart,
    LifetimeEnd,
    Load(Access),
    /// The value, then the pointer.
    Store(Access),
    /// `memcpy` and `memmove`: to, from, and the length.
    Copy {
        may_overlap: bool,
        access: Access,
    },
    /// `memset`: the pointer, the byte, and the length.
    Fill(Access),
    /// `memcmp` of this many bytes, or without `orders`, `bcmp`.
    CompareBytes {
        bytes: u64,
        orders: bool,
        access: Access,
    },
    /// A `landingpad` that only cleans up. It gives the exception of the last call.
    Landing,
    /// A call, or any instruction without a model.
    Call(Arc<Call>),
}

/// Functions of the C library on one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Library {
    /// `ffs`.
    FirstSet,
    /// `fls`.
    LastSet,
    IsAscii,
    ToAscii,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressStep {
    /// The operand times this many bytes.
    Scaled(u64),
    /// A structure's field, at this offset.
    Field(u64),
}

/// The flags of a `getelementptr`. `inbounds` implies `nusw`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wrap {
    pub inbounds: bool,
    pub nusw: bool,
    pub nuw: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allocation {
    pub bytes: u64,
    pub align: u64,
    /// Only there can it fail.
    pub is_on_heap: bool,
    pub is_zeroed: bool,
    /// It waits for `llvm.lifetime.start`.
    pub starts_dead: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// Of a load or a store. An intrinsic has it among its operands' constraints.
    pub align: u64,
    pub is_volatile: bool,
    /// Atomic, and no more than that.
    pub is_unordered: bool,
    /// It is a `tail` call, which touches no stack memory of its caller.
    pub is_tail: bool,
    /// It must not become a call of the C library.
    pub is_inline: Aside<bool>,
    pub tag: Option<Arc<TypeTag>>,
    /// From `!tbaa.struct`: the offset, the size and the tag of each field.
    pub fields: Vec<(u64, u64, Arc<TypeTag>)>,
    /// The other metadata that says something of the memory: its name, a space, and its content.
    pub claims: Vec<Arc<str>>,
}

/// Two do the same if their signatures, their operands and the memory that they can reach are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// For messages: "a call of @f", "the instruction `fadd`".
    pub name: String,
    pub callee: Callee,
    /// All that is compared and not modelled: the opcode, types, flags, attributes and metadata.
    pub signature: Arc<[String]>,
    pub promises: Promises,
    /// It names a function of its own type and calling convention, and has no operand bundle.
    pub is_direct: bool,
    /// It is never undefined behavior.
    pub is_speculatable: bool,
    /// It touches no stack memory of its caller.
    pub is_tail: bool,
    /// The name of its callee, if that is an intrinsic. The signature has it too.
    pub intrinsic: Option<Arc<str>>,
    /// From `!tbaa`, as a function of the C library has for `errno`. It is in the signature too.
    pub tag: Option<Arc<TypeTag>>,
    pub aftermath: Option<Aftermath>,
    /// The signature says as much of it as matters between two functions of IR.
    pub passing: Aside<Passing>,
    /// The attributes without a model that its callee has, which the signature leaves out.
    pub declared: Aside<Vec<String>>,
}

impl Call {
    /// Its signature, and what its callee says.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.signature.iter().chain(&self.declared.0).map(String::as_str)
    }
}

/// How a call hands over its arguments.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passing {
    /// LLVM's number for it.
    pub convention: u32,
    /// If the callee takes variable arguments, how many come before those.
    pub fixed_arguments: Option<usize>,
}

/// How an intrinsic makes later accesses undefined behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aftermath {
    /// `llvm.stackrestore`.
    Popped,
    /// `llvm.invariant.start`.
    Invariant,
}

/// What a counterexample may make of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// It may do all that its attributes allow.
    Unknown,
    /// It has a body, which a pass may have looked into.
    Defined,
    /// A pass may know what it does by its name, or as an allocator.
    Library,
    /// The call says more of it than is modelled.
    Known,
    /// An instruction or an intrinsic without a model.
    Opaque,
    /// One such as `llvm.prefetch`, which does nothing in a run.
    Hint,
    /// An intrinsic such as `llvm.trap`, of which all that matters is that it happens.
    Signal,
}

impl Call {
    /// The signature of a `landingpad` that every exception enters ends with this.
    pub const CATCHES_ALL: &str = "catches all";

    /// Of a scope, which the instruction names. It is an event, so that it keeps its place among the others.
    pub fn declaration() -> Self {
        let effects = Effects { inaccessible: Touches::all(), ..Effects::NONE };
        let (no_unwind, will_return, no_free, no_sync, no_callback) =
            (true, true, true, true, true);
        let promises = Promises {
            effects,
            no_unwind,
            will_return,
            no_free,
            no_sync,
            no_callback,
            ..Promises::default()
        };
        let signature = vec!["llvm.experimental.noalias.scope.decl".to_owned()];
        Self {
            callee: Callee::Signal,
            ..Self::opaque("the declaration of a scope".to_owned(), signature, promises)
        }
    }

    /// Of something without a model.
    pub fn opaque(name: String, signature: Vec<String>, promises: Promises) -> Self {
        Self {
            name,
            callee: Callee::Opaque,
            signature: signature.into(),
            promises,
            is_direct: false,
            is_speculatable: false,
            is_tail: false,
            intrinsic: None,
            tag: None,
            aftermath: None,
            passing: Default::default(),
            declared: Default::default(),
        }
    }
}

impl Access {
    /// What a copy of `length` bytes need not preserve.
    pub fn gaps(&self, length: u64) -> Vec<std::ops::Range<u64>> {
        let ends = [0].into_iter().chain(self.fields.iter().map(|(start, size, _)| start + size));
        let starts = self.fields.iter().map(|(start, ..)| length.min(*start)).chain([length]);
        let gaps = ends.zip(starts).map(|(end, next)| end..next);
        gaps.filter(|gap| !gap.is_empty() && !self.fields.is_empty()).collect()
    }
}

impl Callee {
    /// Then it is the last.
    pub fn is_operand(self) -> bool {
        matches!(self, Self::Unknown | Self::Defined | Self::Library | Self::Known)
    }
}

impl Instruction {
    pub fn new(name: impl Into<String>, ty: Type, kind: Kind, operands: Vec<Operand>) -> Self {
        let (constraints, operand_constraints, guesses, text) = Default::default();
        Self {
            name: name.into(),
            ty,
            kind,
            operands,
            constraints,
            operand_constraints,
            scopes: Scopes::none(),
            unmodelled_flags: Flags::new(),
            guesses,
            text,
        }
    }

    pub fn op(&self) -> Option<(Op, Flags)> {
        if let Kind::Op(op, flags) = self.kind { Some((op, flags)) } else { None }
    }

    pub fn float(&self) -> Option<Float> {
        if let Kind::Float(float) = self.kind { Some(float) } else { None }
    }

    pub fn is_freeze(&self) -> bool {
        matches!(self.kind, Kind::Op(Op::Freeze, _))
    }

    /// Whether its result is partly a choice.
    pub fn chooses(&self) -> bool {
        self.is_freeze()
            || self.float().is_some_and(|float| float.chooses())
            || matches!(self.kind, Kind::CompareBytes { .. })
    }

    /// Of a pad.
    pub fn takes_every_exception(&self) -> bool {
        match &self.kind {
            Kind::Call(call) => {
                call.signature.iter().any(|part| part == Call::CATCHES_ALL || part == "cleanup")
            }
            kind => *kind == Kind::Landing,
        }
    }

    /// Whether it is a call without a model of an intrinsic whose name starts with `stem`.
    pub fn calls_intrinsic(&self, stem: &str) -> bool {
        matches!(&self.kind, Kind::Call(call) if call.intrinsic.as_deref().is_some_and(|own| own.starts_with(stem)))
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.kind, Kind::Phi(_))
    }
}

impl Kind {
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access)
            | Self::Store(access)
            | Self::Fill(access)
            | Self::Copy { access, .. }
            | Self::CompareBytes { access, .. } => Some(access),
            _ => None,
        }
    }
}
