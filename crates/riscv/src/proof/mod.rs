//! Proves that machine code refines a function.
//!
//! The two run side by side from one cut to the next; a cut is where both have just taken a branch. Between two cuts each
//! access of the machine has to be one of the source's, and the calls and the return have to agree. At a cut, an invariant
//! says what registers and stack slots hold in terms of the source's values. Invariants are guessed, and then weakened until
//! each is proved of all ways to its cut. So are the places of `alloca`s: a wrong guess costs the proof, and no more.

mod access;
mod aliasing;
mod branches;
mod calls;
mod code;
mod convention;
mod frame;
mod guesses;
mod invariant;
mod jumps;
mod last_round;
mod machine_memory;
mod path;
mod placement;
mod prover;
mod quotients;
mod search;
mod source;
mod source_memory;
mod source_steps;

use code::Code;
use pebble_refine::specimen::Suspicion;
use pebble_solver::Budget;
use placement::Placement;
use prover::Prover;
use source::Source;

use crate::{Subject, Words};

/// Each but the last has learned where some object is.
const MAX_RUNS: usize = 60;
const OUT_OF_BUDGET: &str = "the solver ran out of time or memory";

#[derive(Clone, Default)]
pub struct Failure {
    pub reason: String,
    pub suspicion: Suspicion,
}

/// Why a path does not go on.
enum Stop {
    /// It has come to a cut or to its end, or cannot be taken.
    Done,
    Failed(Failure),
    /// All has to start again, with another [`Placement`].
    Learned,
}

impl From<String> for Stop {
    fn from(reason: String) -> Self {
        Self::Failed(Failure { reason, ..Failure::default() })
    }
}

fn no_model(what: impl std::fmt::Display) -> Stop {
    format!("there is no model of {what}").into()
}

/// What all paths of one run share.
struct Context<'a> {
    subject: &'a Subject<'a>,
    d: &'a Words,
    prover: &'a Prover<'a>,
    code: &'a Code,
    placement: &'a Placement<'a>,
    source: Source<'a>,
}

pub fn prove(subject: &Subject<'_>, budget: &Budget) -> Result<(), Failure> {
    let d = &Words::default();
    let (prover, code) = (&Prover::new(d, budget), &Code::new(subject));
    let mut placement = Placement::new(subject);
    for _ in 0..MAX_RUNS {
        let run = |placement: &Placement<'_>| {
            let source = Source::new(subject, prover, placement)?;
            search::run(&Context { subject, d, prover, code, placement, source })
        };
        match run(&placement) {
            _ if budget.is_exhausted() => {
                return Err(Failure { reason: OUT_OF_BUDGET.to_owned(), ..Failure::default() });
            }
            Err(Stop::Learned) => placement.settle(),
            Err(Stop::Failed(failure)) if !placement.guess(code) => return Err(failure),
            Err(Stop::Failed(_)) => {}
            _ if placement.is_final() => return Ok(()),
            _ => placement.conclude(),
        }
    }
    Err(Failure {
        reason: "the places of its objects were not found".to_owned(),
        ..Failure::default()
    })
}
