//! Checks RV64 machine code against the IR that it was compiled from.
//!
//! [`isa`] gives each instruction its meaning as IR. `proof` runs a function and its code side by side, and infers at each
//! branch where the values are. `refute` looks for a run in which they differ.

mod abi;
mod contents;
mod globals;
mod image;
pub mod isa;
mod library;
mod lowering;
mod meaning;
mod proof;
mod refute;
mod simulator;
mod words;

pub use globals::Globals;
pub use image::{Error, Image};
use lowering::Lowered;
use pebble_ir::Function;
use pebble_refine::Verdict;
use pebble_solver::{Budget, Method};
pub use simulator::{Memory, Simulator, Stop};
pub use words::Words;

/// The share of the budget that the proof may take. The rest is for a counterexample.
const PROOF: f64 = 0.9;

/// Whether the code that `image` has under the function's name refines it.
pub fn validate(function: &Function, image: &Image, globals: &Globals, budget: &Budget) -> Verdict {
    let Some(code) = image.code_of(&function.name) else {
        return Verdict::Unsupported(format!(
            "the file has no function called {}, or has several",
            function.name
        ));
    };
    let signature = match abi::Signature::of_function(function, image.float_bits) {
        Ok(signature) => signature,
        Err(what) => return Verdict::Unsupported(what),
    };
    let subject =
        Subject { function, image, globals, code, signature: &signature, save_area: None };
    let lowered = lowering::lowered(function, &signature, image.float_bits);
    let plain = lowered.as_ref().map(|Lowered { function, signature, save_area }| Subject {
        function,
        signature,
        save_area: *save_area,
        code: subject.code.clone(),
        ..subject
    });
    match budget.fraction(PROOF, |part| proof::prove(plain.as_ref().unwrap_or(&subject), part)) {
        Ok(()) => Verdict::Valid(Method::Regions),
        Err(failure) => match refute::counterexample(&subject, &failure.suspicion, budget) {
            Some(found) => Verdict::Invalid(Method::Testing, Box::new(found)),
            None => Verdict::Unknown(failure.reason),
        },
    }
}

/// A function, and its code.
struct Subject<'a> {
    function: &'a Function,
    image: &'a Image,
    globals: &'a Globals,
    code: std::ops::Range<u64>,
    signature: &'a abi::Signature,
    /// As in [`Lowered`].
    save_area: Option<i64>,
}
