//! Attributes: each is modelled, known to be harmless, or kept to be compared.

use pebble_ir::{
    Assertion, Bearing, Captures, Constraints, Promises, Touch, Touches, Type, Unmodelled,
};
use pebble_llvm::{Attribute, Place};

use crate::module::Lifter;
use crate::names;

/// They steer optimization or the size and speed of the code, and nothing that a program can tell.
const HINTS: &[&str] = &[
    "alwaysinline",
    "cold",
    "hot",
    "inlinehint",
    "minsize",
    "noduplicate",
    "noinline",
    "nomerge",
    "optdebug",
    "optforfuzzing",
    "optnone",
    "optsize",
    "immarg",
    "builtin",
];
const ON_CALLS: &[&str] = &[
    "nocallback",
    "norecurse",
    "nosync",
    "nofree",
    "speculatable",
    "nodivergencesource",
    "nocreateundeforpoison",
    "memory",
];
const ON_CODE: &[&str] = &[
    "",
    "alignstack",
    "convergent",
    "disable_sanitizer_instrumentation",
    "fn_ret_thunk_extern",
    "jumptable",
    "nobuiltin",
    "nocf_check",
    "noimplicitfloat",
    "nonlazybind",
    "noprofile",
    "noredzone",
    "nosanitize_bounds",
    "nosanitize_coverage",
    "safestack",
    "sanitize_address",
    "sanitize_hwaddress",
    "sanitize_memory",
    "sanitize_memtag",
    "sanitize_thread",
    "shadowcallstack",
    "skipprofile",
    "speculative_load_hardening",
    "ssp",
    "sspreq",
    "sspstrong",
    "strictfp",
    "uwtable",
    "vscale_range",
    "nest",
    "swiftself",
    "elementtype",
];

impl<'m> Lifter<'m> {
    fn unmodelled(&mut self, attribute: Attribute<'m>, place: Place) -> Option<Unmodelled> {
        let bearing = match attribute.kind() {
            kind if HINTS.contains(&kind) => return None,
            // Such as "no-nans-fp-math", which passes may take for flags on every operation.
            "" if self.describer.attribute(attribute).ends_with("-fp-math\"=\"true\"") => {
                Bearing::Unknown
            }
            kind if ON_CALLS.contains(&kind) => Bearing::OnCalls,
            kind if ON_CODE.contains(&kind) => Bearing::OnCode,
            "captures" => Bearing::OnCaptures,
            "initializes" | "dead_on_unwind" | "dead_on_return" => Bearing::OnContents,
            "allocalign" | "allockind" | "allocptr" | "allocsize" => Bearing::OnAllocation,
            "writable" | "sret" => Bearing::OnAccess,
            _ => Bearing::Unknown,
        };
        let assertion = match (attribute.kind(), place) {
            ("norecurse", _) => Some(Assertion::NoRecursion),
            ("nosync", _) => Some(Assertion::NoSynchronization),
            ("memory", _) => attribute.target_state().map(Assertion::TargetState),
            ("captures", Place::Parameter(index)) => Some(Assertion::Captures(index)),
            ("initializes", Place::Parameter(index)) => {
                Some(Assertion::Initializes(index, attribute.offsets()))
            }
            _ => None,
        };
        let text = names::attribute(&self.describer.attribute(attribute), place);
        Some(Unmodelled { assertion, ..Unmodelled::new(text, bearing) })
    }

    /// Adds the attributes of a value to `constraints`, and gives those that are left.
    pub fn constrain(
        &mut self,
        constraints: &mut Constraints,
        attributes: Vec<Attribute<'m>>,
        ty: &Type,
        place: Place,
    ) -> Vec<Unmodelled> {
        let (c, mut left) = (constraints, Vec::new());
        for attribute in attributes {
            let (number, is_modelled) = (attribute.number(), !matches!(ty, Type::Opaque(_)));
            let copied = attribute.ty().and_then(|ty| self.source.allocated_bytes(ty));
            match attribute.kind() {
                "captures" => {
                    let Captures { by_result, otherwise } = attribute.captures();
                    c.captures.by_result &= by_result;
                    c.captures.otherwise &= otherwise;
                }
                "initializes" => {
                    c.initializes = attribute.offsets();
                    let end = c.initializes.last().map_or(0, |[_, end]| end.unsigned_abs());
                    c.overwritten.0 = c.overwritten.0.max(end);
                }
                "writable" => c.is_writable.0 = true,
                "sret" => c.overwritten.0 = copied.unwrap_or(u64::MAX),
                "dead_on_return" | "allocptr" => c.overwritten.0 = u64::MAX,
                _ => {}
            }
            match attribute.kind() {
                "noundef" => c.noundef = true,
                "range" if is_modelled => {
                    c.ranges.extend(attribute.range().map(|range| vec![range]))
                }
                "nofpclass" if ty.layout().is_some() => {
                    ty.layout().into_iter().for_each(|layout| c.exclude(layout, number as u16))
                }
                "nonnull" if is_modelled => c.nonnull = true,
                "align" if is_modelled => c.align = c.align.max(Some(number)),
                "dereferenceable" if is_modelled => {
                    c.dereferenceable = c.dereferenceable.max(number)
                }
                "dereferenceable_or_null" if is_modelled => {
                    c.dereferenceable_or_null = c.dereferenceable_or_null.max(number)
                }
                "readonly" => c.denied |= Touch::Write,
                "writeonly" => c.denied |= Touch::Read,
                "readnone" => c.denied = Touches::all(),
                "captures" if attribute.captures() == Captures::NONE => {
                    (c.hides_address, c.hides_provenance) = (true, true)
                }
                "noalias" => c.noalias = true,
                "byval" if copied.is_some() && is_modelled => c.byval = copied,
                "returned" => c.returned = true,
                kind @ ("inreg" | "signext" | "zeroext" | "noext") => c
                    .abi
                    .extend((!c.abi.iter().any(|known| known == kind)).then(|| kind.to_owned())),
                _ => left.extend(self.unmodelled(attribute, place)),
            }
        }
        c.abi.sort();
        left
    }

    /// Adds the attributes of a function or a call to `promises`, and gives those that are left.
    pub fn promise(
        &mut self,
        promises: &mut Promises,
        attributes: Vec<Attribute<'m>>,
    ) -> Vec<Unmodelled> {
        let mut left = Vec::new();
        for attribute in attributes {
            promises.no_callback |= attribute.kind() == "nocallback";
            promises.no_sync |= attribute.kind() == "nosync";
            match attribute.kind() {
                "nounwind" => promises.no_unwind = true,
                "noreturn" => promises.no_return = true,
                "willreturn" => promises.will_return = true,
                "mustprogress" => promises.must_progress = true,
                "nofree" => promises.no_free = true,
                // The caller has LLVM decode these.
                "memory" if !attribute.has_finer_effects() => {}
                "null_pointer_is_valid" => {}
                _ => left.extend(self.unmodelled(attribute, Place::Function)),
            }
        }
        left
    }
}
