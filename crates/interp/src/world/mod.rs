//! What the runs of a source and its target have in common. Whatever is built twice is the same, so that
//! where the two do the same there is nothing to prove.

mod constants;
mod guards;
mod objects;
mod oracle;
mod undef;
mod unknown;

use std::sync::Arc;

pub use constants::parts_in;
pub use guards::Guard;
pub use objects::{Candidates, Class, Object};
pub use oracle::{Answers, Inventor, Name, Numbered, Oracle, Part, Side, Site, Subject, Supplier};
use pebble_bits::Domain;
use pebble_ir::{Function, Module};
use rustc_hash::FxHashSet;
pub use undef::{Making, Origin, OriginId, Recipe};
pub use unknown::{Reach, Unknown};

use crate::PoisonDividend;
use crate::memory::{Flat, History};

#[derive(Clone, Debug)]
pub struct Settings {
    /// The bytes in a cell of memory. It divides the size and the alignment of every access.
    pub grain: u64,
    /// Otherwise a read is given up at the first write that may or may not overlap it, and has any result.
    /// That is enough for a proof of most changes, and cannot refute.
    pub is_exact: bool,
    /// In arguments, memory, and the results of calls.
    pub has_undef_inputs: bool,
    /// The attributes of the source forbid its callees some writes or frees.
    pub limits_callees: bool,
    /// The objects made in earlier iterations of a loop are unknown ones.
    pub forgets_objects: bool,
    /// A counterexample may have a callee do what its body would not.
    pub ignores_bodies: bool,
    /// A callee leaves memory as it is, where it may. That is one kind of callee, and so cannot prove.
    pub has_idle_callees: bool,
    pub poison_dividend: PoisonDividend,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            grain: 1,
            is_exact: true,
            has_undef_inputs: false,
            limits_callees: false,
            forgets_objects: false,
            has_idle_callees: false,
            ignores_bodies: false,
            poison_dividend: PoisonDividend::default(),
        }
    }
}

pub struct World<'d, D: Domain> {
    pub d: &'d D,
    pub settings: Settings,
    pub oracle: Oracle<D::Word>,
    /// They hold in every real run.
    pub facts: Vec<D::Word>,
    /// Where these hold, the model has taken a side on what the LangRef leaves open.
    pub doubts: Vec<(D::Word, &'static str)>,
    /// The constants without a model that were used.
    pub opaque_constants: Vec<String>,
    pub history: History<D::Word>,
    /// In place of the histories, for a run on numbers.
    pub flat: Option<Flat>,
    /// Of the source, and of the target.
    modules: [Arc<Module>; 2],
    is_null_valid: bool,
    stated: FxHashSet<D::Word>,
    objects: objects::Objects<D::Word>,
    guards: guards::Guards<D::Word>,
    pub(crate) computations: crate::machine::Computations<D::Word>,
    origins: undef::Origins<D::Word>,
}

impl<'d, D: Domain> World<'d, D> {
    pub fn new(d: &'d D, pair: [&Function; 2], settings: Settings) -> Self {
        let (
            oracle,
            facts,
            doubts,
            opaque_constants,
            history,
            stated,
            objects,
            guards,
            computations,
            origins,
        ) = Default::default();
        let (modules, is_null_valid) =
            (pair.map(|function| function.module.0.clone()), pair[0].is_null_valid);
        Self {
            d,
            settings,
            oracle,
            facts,
            doubts,
            opaque_constants,
            history,
            flat: None,
            modules,
            is_null_valid,
            stated,
            objects,
            guards,
            computations,
            origins,
        }
    }

    pub fn is_big_endian(&self) -> bool {
        self.modules[0].is_big_endian
    }

    pub fn state(&mut self, fact: D::Word) {
        if !self.d.is(&fact, true) && self.flat.is_none() && self.stated.insert(fact.clone()) {
            self.facts.push(fact);
        }
    }

    pub fn doubt(&mut self, condition: D::Word, what: &'static str) {
        self.doubts.extend(
            (self.settings.is_exact && self.flat.is_none() && !self.d.is(&condition, false))
                .then_some((condition, what)),
        );
    }

    /// One bit about an object or a call.
    pub fn ask(&mut self, subject: Subject, about: &D::Word) -> D::Word {
        self.oracle.function(self.d, subject.bits(1), [about, &self.d.bool(false)])
    }
}
