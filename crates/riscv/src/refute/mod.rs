//! Looks for a run of the source that the code does not follow.
//!
//! The refinement engine invents the arguments, the memory and the callees, and runs the source on them. The code then runs
//! on the same. Where it has an `alloca`, it shows when it first hands that over, and both start again with it there.

mod calls;
mod comparison;
mod environment;
mod report;
mod trial;

use pebble_interp::world::Class;
use pebble_ir::Kind;
use pebble_refine::specimen::{self, Object, Run, Specimen, Suspicion};
use pebble_refine::{Counterexample, Reason};
use pebble_solver::Budget;
use trial::Trial;

use crate::Subject;

/// Of the runs on one specimen. Each but the last has found where some object is.
const MAX_RUNS: usize = 12;
/// With a larger one, the stack might overflow.
const MAX_OBJECT_BYTES: u64 = 1 << 20;

/// Why a trial does not go on.
enum Halt {
    /// It has come to its end, or to something that may or may not be right.
    Unclear,
    /// The code has these objects there.
    Found(Vec<(Object, u64)>),
    Fault(Reason, String),
}

pub fn counterexample(
    subject: &Subject<'_>,
    suspicion: &Suspicion,
    budget: &Budget,
) -> Option<Counterexample> {
    // The source may flush subnormal numbers, and need not.
    let mut floats = subject.function.instructions.iter().filter_map(|own| own.float());
    floats.all(|own| own.denormals == <[_; 2]>::default()).then_some(())?;
    specimen::search(subject.function, suspicion, budget, |specimen, budget| {
        test(subject, specimen, budget)
    })
}

fn test(
    subject: &Subject<'_>,
    mut specimen: Specimen<'_>,
    budget: &Budget,
) -> Option<Counterexample> {
    for _ in 0..MAX_RUNS {
        let judge = |run: &mut Run<'_>| {
            let named = named_places(subject, run)?;
            if !named.is_empty() {
                return Some(Err(named));
            }
            let mut trial = Trial::new(subject, run).ok()?;
            match trial.follow(budget) {
                Halt::Unclear => None,
                Halt::Found(places) => Some(Err(places)),
                Halt::Fault(reason, what) => Some(Ok(trial.report(reason, what))),
            }
        };
        match specimen.run(budget, judge)? {
            Ok(found) => return Some(found),
            Err(places) => places.iter().for_each(|(object, start)| specimen.place(object, *start)),
        }
    }
    None
}

/// The globals that are not yet where the file has them. `None` if the run may depend on an address that is not known.
fn named_places(
    Subject { function, globals, image, .. }: &Subject<'_>,
    run: &Run<'_>,
) -> Option<Vec<(Object, u64)>> {
    let shows_addresses = || {
        function.instructions.iter().any(|own| match own.kind {
            Kind::PointerToInt { .. } | Kind::MaskPointer => true,
            Kind::Op(op, _) if op.is_comparison() => own
                .operands
                .iter()
                .all(|own| function.type_of(own).space().is_some() && !own.is_null()),
            _ => false,
        })
    };
    let mut places = Vec::new();
    for object in run.objects.iter().filter(|own| !own.is_placed) {
        let Some((name, Class::Global { .. })) = &object.known else {
            (image.is_clear(&object.extent)
                && object.extent.end - object.extent.start <= MAX_OBJECT_BYTES)
                .then_some(())?;
            continue;
        };
        let global = globals.get(name)?;
        match global.address {
            Some(address) => places.push((object.clone(), address)),
            None => (global.is_known_by_content() && !shows_addresses()).then_some(())?,
        }
    }
    Some(places)
}
