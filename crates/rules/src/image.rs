//! Rules and their decision tree as one block of bytes without pointers, which is used where it lies.
#![allow(unsafe_code)]

use std::sync::Arc;

use rkyv::rancor::Failure;
use rkyv::util::AlignedVec;
use rkyv::vec::ArchivedVec;

use crate::matching::tree::{self, Tree};
use crate::{Diagnostic, DriverSteps, Rule, Source, language};

/// Bytes that are aligned as an image needs, for `include_bytes!`.
#[repr(C, align(16))]
pub struct Aligned<Bytes: ?Sized>(pub Bytes);

/// Two archives, one after the other: the rules, and then the tree, which tells where they end.
pub struct Image(Storage);

enum Storage {
    Static(&'static [u8]),
    Compiled(AlignedVec),
    Read(Vec<u8>),
}

impl Image {
    /// The well-formed rules of `sources` in order, and the faults of the others.
    pub fn compile(sources: &[Arc<Source>]) -> (Self, Vec<Diagnostic>) {
        const FITS: &str = "the limits on a file keep its image within 32-bit offsets";
        let (mut drafts, mut faults, mut steps) = (Vec::new(), Vec::new(), DriverSteps::new());
        for (rules, found) in sources.iter().map(|source| language::parse(source, &mut steps)) {
            drafts.extend(rules);
            faults.extend(found);
        }
        let bytes = rkyv::to_bytes::<Failure>(&drafts).expect(FITS);
        // SAFETY: they were just written as this type.
        let rules = unsafe { rkyv::access_unchecked::<ArchivedVec<Rule>>(&bytes) };
        let tree = tree::grow(rules, steps, bytes.len());
        let bytes = rkyv::api::high::to_bytes_in::<_, Failure>(&tree, bytes).expect(FITS);
        (Self(Storage::Compiled(bytes)), faults)
    }

    /// `None` if `bytes` do not have the form of [`Self::bytes`], or the allocator has not aligned them.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let tree = rkyv::access::<Tree, Failure>(&bytes).ok()?;
        rkyv::access::<ArchivedVec<Rule>, Failure>(bytes.get(..tree.rules_end())?).ok()?;
        Some(Self(Storage::Read(bytes)))
    }

    /// Touches none of the bytes.
    ///
    /// # Safety
    /// They must be what [`Self::bytes`] gave in this version of the crate.
    pub unsafe fn from_static(bytes: &'static Aligned<[u8]>) -> Self {
        Self(Storage::Static(&bytes.0))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            Storage::Static(bytes) => bytes,
            Storage::Compiled(bytes) => bytes,
            Storage::Read(bytes) => bytes,
        }
    }

    #[inline]
    pub fn rules(&self) -> &[Rule] {
        // SAFETY: each constructor has made sure of both archives.
        unsafe {
            rkyv::access_unchecked::<ArchivedVec<Rule>>(&self.bytes()[..self.tree().rules_end()])
        }
    }

    #[inline]
    pub(crate) fn tree(&self) -> &Tree {
        // SAFETY: as above.
        unsafe { rkyv::access_unchecked(self.bytes()) }
    }
}
