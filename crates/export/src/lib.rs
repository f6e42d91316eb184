//! What a patch to InstCombine needs, made from a proved rule: a proof for Alive2, a test for lit, and the C++.

pub mod alive;
mod cases;
pub mod cpp;
mod ir;
pub mod lit;
mod names;
pub mod probe;
pub mod trial;

use itertools::Itertools;
use pebble_ir::{Family, Op, Shape};
use pebble_prove::proof::Widths;
use pebble_rules::Rule;

pub use names::Names;

/// Why a rule cannot be written in some form.
#[derive(Debug)]
pub struct Refusal(pub String);

/// A rule as it stands in its file.
pub struct Written<'r> {
    /// A name of ASCII letters, digits and `_`, which no other rule of the export has.
    pub name: String,
    pub instances: &'r [Rule],
    /// Where to look for examples, the best first.
    widths: Vec<Widths>,
    pub is_for_all_widths: bool,
}

impl<'r> Written<'r> {
    /// `applicable` has widths at which it applies. They count where the standard ones do not do.
    pub fn new(
        name: String,
        instances: &'r [Rule],
        applicable: impl IntoIterator<Item = Widths>,
        is_for_all_widths: bool,
    ) -> Result<Self, Refusal> {
        let is_beyond = |op: &Op| {
            *op == Op::Phi
                || *op >= Op::Expect
                || matches!(op.shape(), Shape::Extract | Shape::Insert | Shape::Scaled)
        };
        if let Some(op) = instances.iter().flat_map(Rule::ops).find(is_beyond) {
            return Err(Refusal(format!("there is no export for `{op}`")));
        }
        Ok(Self { name, instances, widths: applicable.into_iter().collect(), is_for_all_widths })
    }

    fn widths(&self, rule: &Rule) -> impl Iterator<Item = Widths> {
        // Without a data layout, a pointer has 64 bits.
        let is_plain = |widths: &Widths| {
            widths.0.iter().all(|sort| sort.family() != Family::Pointer || sort.width() == 64)
        };
        let others = self.widths.iter().filter(|widths| widths.fits(rule)).cloned();
        Widths::standard(rule).into_iter().chain(others).filter(is_plain)
    }

    /// Each instance, with a name of its own.
    fn named_instances(&self) -> Vec<(String, &'r Rule)> {
        let mut names = Names::default();
        let named = |rule: &'r Rule| {
            let values = rule.instance.iter().map(|[_, value]| value.as_str());
            (names.fresh(&[self.name.as_str()].into_iter().chain(values).take(5).join("_")), rule)
        };
        self.instances.iter().map(named).collect()
    }

    /// For a comment.
    fn text(&self) -> String {
        let origin = &self.instances[0].origin;
        format!("{} {}", origin.name, origin.plain_text().1)
    }
}
