//! The superoptimizer for real widths.
//!
//! Programs are enumerated by length and tried on examples. An inner instruction takes its constant from a
//! pool; that of the last one is solved for, and at length two so are both. Whatever passes the examples
//! goes to the checker, whose counterexamples become examples.

mod examples;
mod finish;
mod holes;
mod last_constant;
mod problem;
mod program;
mod steps;
mod walk;

pub use program::{OPERATIONS, quick_value};

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use pebble_ir::{Function, Instruction, Kind, Op, Type};
use pebble_meter::Progress;
use pebble_refine::{Inputs, advice, refines, width};
use pebble_solver::Budget;
use problem::Problem;

pub const MAX_LENGTH: usize = 4;
const MAX_ARGUMENTS: usize = 4;
/// A source that is wider than a machine word is searched at the first of these that it can be stated at.
const NARROW_WIDTHS: [u32; 2] = [32, 64];

pub struct Options<'a> {
    pub max_length: usize,
    pub deadline: Option<Instant>,
    /// Whether to ask the solver for both constants of each program of length two.
    pub solves_inner_constants: bool,
    pub allows: &'a (dyn Fn(Op) -> bool + Sync),
    /// The last word on a candidate.
    pub accepts: &'a (dyn Fn(&Function) -> bool + Sync),
}

pub struct Search {
    /// Named `@opt`, without flags, and proved to refine the source on inputs that are not `undef`.
    pub best: Option<Function>,
    /// Whether every shorter program of the space is ruled out; without an answer, every one within the bound.
    pub is_exhaustive: bool,
    pub candidates: u64,
}

/// Why `source` cannot be searched for, if so.
pub fn refusal(source: &Function) -> Option<String> {
    let in_signature = source.signature_types().find(|ty| !matches!(ty, Type::Int(_)));
    let what = in_signature.map(|ty| format!("the type `{ty}` in the signature"));
    let what = what.or_else(|| {
        (source.parameters.len() > MAX_ARGUMENTS)
            .then(|| format!("more than {MAX_ARGUMENTS} arguments"))
    });
    let is_foreign = |instruction: &&Instruction| {
        let mut types = instruction
            .operands
            .iter()
            .map(|operand| source.type_of(operand))
            .chain([&instruction.ty]);
        matches!(instruction.kind, Kind::Call(_))
            || types.any(|ty| ty.scalars().iter().any(|ty| ty.width().is_none()))
    };
    let what = what
        .or_else(|| {
            source
                .instructions
                .iter()
                .find(is_foreign)
                .map(|foreign| format!("`{}`", source.instruction_text(foreign)))
        })
        .or_else(|| source.first_loop().map(|head| format!("the loop at {}", head.name)));
    pebble_refine::refusal([source; 2]).or_else(|| Some(format!("{}: {}", source.name, what?)))
}

/// Tries each length in turn, on a source that [`refusal`] lets through.
pub fn superoptimize(source: &Function, options: &Options<'_>, progress: &dyn Progress) -> Search {
    let widest = source.signature_types().filter_map(Type::width).max();
    let Some(wide) = widest.filter(|width| *width > 64) else {
        return search(source, options, true, progress);
    };
    let narrowed =
        NARROW_WIDTHS.into_iter().find_map(|to| width::at_width([source, source], to).ok());
    let hint = narrowed.map(|[narrow, _]| (search(&narrow, options, true, progress), narrow));
    let widened = hint.as_ref().and_then(|(found, narrow)| {
        let [_, answer] = width::at_width([narrow, found.best.as_ref()?], wide).ok()?;
        let budget = options.budget(problem::PROOF_WORK);
        if refines(source, &answer, Inputs::NeverUndef, &budget) == Ok(true) {
            Some(answer)
        } else {
            holes::fill(source, &answer, &[], &options.budget(problem::PROOF_WORK)).ok()?
        }
    });
    match (widened, hint) {
        (Some(answer), Some((found, _))) => Search {
            is_exhaustive: answer.instructions.is_empty(),
            best: Some(answer),
            candidates: found.candidates,
        },
        _ => search(source, options, false, progress),
    }
}

/// Like [`superoptimize`], but the answer refines the source on `undef` too. It starts with a `freeze` if no
/// program of its length does without.
pub fn right_for_undef(
    source: &Function,
    options: &Options<'_>,
    progress: &dyn Progress,
) -> Search {
    let first = superoptimize(source, options, progress);
    let Some(answer) = &first.best else { return first };
    let (length, frozen) = (
        answer.instructions.len(),
        advice::with_freezes(source, answer, &Budget::of_work(5 * problem::PROOF_WORK)),
    );
    if frozen.as_ref().is_some_and(|frozen| frozen.instructions.len() == length) {
        return first;
    }
    let accepts = |candidate: &Function| {
        (options.accepts)(candidate)
            && refines(source, candidate, Inputs::Any, &options.budget(problem::PROOF_WORK / 10))
                == Ok(true)
    };
    let second = superoptimize(
        source,
        &Options {
            max_length: length,
            solves_inner_constants: false,
            accepts: &accepts,
            ..*options
        },
        progress,
    );
    // A longer program without `freeze` may be as short.
    let is_exhaustive = first.is_exhaustive && second.best.is_some();
    Search {
        best: second.best.or(frozen),
        is_exhaustive,
        candidates: first.candidates + second.candidates,
    }
}

impl Options<'_> {
    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn budget(&self, work: u64) -> Budget {
        Budget::of_work(work).until(self.deadline)
    }
}

/// Without `fits_words`, only the solver can look, and that up to length two.
fn search(
    source: &Function,
    options: &Options<'_>,
    fits_words: bool,
    progress: &dyn Progress,
) -> Search {
    let problem = Problem::new(source, options);
    let of_length = |length: usize| {
        progress.start(&format!("length {length}"), 0);
        let enumerated = if fits_words && length > 0 {
            walk::of_length(&problem, length, progress)
        } else {
            None
        };
        let asks_solver = if fits_words {
            length == 0 || (length == 2 && options.solves_inner_constants)
        } else {
            length <= 2
        };
        enumerated.or_else(|| asks_solver.then(|| holes::of_length(&problem, length, progress))?)
    };
    let best = (0..=options.max_length).take_while(|_| !options.is_late()).find_map(of_length);
    let shorter = best.as_ref().map_or(options.max_length + 1, |answer| answer.instructions.len());
    let is_cut_short = (best.is_none() && options.is_late()) || (!fits_words && shorter > 3);
    Search {
        is_exhaustive: !is_cut_short && problem.first_undecided.load(Relaxed) >= shorter,
        candidates: problem.candidates.load(Relaxed),
        best,
    }
}
