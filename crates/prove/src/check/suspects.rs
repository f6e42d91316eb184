//! The widths at which a rule is most likely to be wrong, if it is right at the standard ones.

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_bits::{Bits, Concrete, bits_of};
use pebble_ir::{Family, Flag, Sort};
use pebble_rules::evaluate::{Asked, Bindings, holds};
use pebble_rules::rule::{Condition, Formula, NodeId, Rule, WidthId};

use crate::proof::{Widths, is_standard};

const WIDEST: u32 = 1024;
/// Some that real code has, an odd one, and the widest.
const USUAL: [u32; 4] = [12, 33, 128, WIDEST];
/// What the other widths are while one is unusual.
const OTHERS: [u32; 2] = [8, 64];
/// For one width variable.
const MAX_TURNS: usize = 6;

/// The narrowest first.
pub fn suspects(rule: &Rule) -> Vec<Widths> {
    let numbers = rule.expressions().filter_map(|expr| expr.formula.integer());
    let named = numbers
        .flat_map(|value| [u32::try_from(value.unsigned_abs()).unwrap_or(0), bits_of(value)]);
    let near = named
        .filter(|bits| (8..=WIDEST).contains(bits))
        .flat_map(|bits| [bits, bits + 1, bits + 2]);
    let unusual = near
        .chain(turns(rule))
        .chain(USUAL)
        .filter(|bits| *bits <= WIDEST && !is_standard((*bits).into()));
    let choices = unusual.sorted().dedup().flat_map(|bits| {
        // A cast from it needs one that is wider still.
        let wider =
            (bits < WIDEST && rule.width_variables.len() > 1).then_some((2 * bits + 1).min(WIDEST));
        let others = OTHERS.into_iter().chain(wider).collect_vec();
        with_width(rule, bits, &others)
    });
    choices
        .sorted_by_key(|widths| widths.0.iter().map(|sort| sort.width()).max())
        .unique()
        .collect()
}

/// The choices from `width` and `others` that have `width` in them.
pub fn with_width(rule: &Rule, width: u32, others: &[u32]) -> impl Iterator<Item = Widths> + use<> {
    let all = Widths::all(rule, &[others, &[width]].concat());
    all.into_iter().filter(move |widths| widths.0.contains(&width.into()))
}

/// The widths on both sides of where a test of widths alone changes its answer.
fn turns(rule: &Rule) -> Vec<u32> {
    let tests = WidthTests::of(rule);
    let mut found = Vec::new();
    for (index, variable) in rule.width_variables.iter().enumerate() {
        for mut widths in Widths::all(rule, &OTHERS)
            .into_iter()
            .filter(|_| rule.family(*variable) == Family::Integer && !tests.0.is_empty())
        {
            let answers = (1..=WIDEST).map(|bits| {
                widths.0[index] = Sort::from(bits);
                (bits, tests.answers(rule, &widths))
            });
            let changes =
                answers.tuple_windows().filter(|(low, high)| low.1 != high.1 && low.0 >= 8);
            found.extend(changes.take(MAX_TURNS).flat_map(|(low, high)| [low.0, high.0]));
        }
    }
    found
}

struct WidthTests<'r>(Vec<&'r Condition>);

impl<'r> WidthTests<'r> {
    fn of(rule: &'r Rule) -> Self {
        let is_of_widths = |atom: &&Condition| {
            let Condition::Test { expr, .. } = atom else { return false };
            !expr.parts().iter().any(|part| matches!(part.formula, Formula::Constant(_)))
        };
        Self(rule.atoms().filter(is_of_widths).collect())
    }

    fn answers(&self, rule: &Rule, widths: &Widths) -> Vec<Bits> {
        self.0.iter().map(|test| holds(&OnlyWidths(rule, widths), test)).collect()
    }
}

struct OnlyWidths<'r>(&'r Rule, &'r Widths);

impl Bindings for OnlyWidths<'_> {
    type Domain = Concrete;

    fn domain(&self) -> &Concrete {
        &Concrete
    }

    fn sort(&self, id: WidthId) -> Sort {
        self.1.get(self.0, id)
    }

    fn constant(&self, node: NodeId) -> Bits {
        Bits::new(self.width(self.0.node(node).width), 0)
    }

    fn flag(&self, _: NodeId, _: Flag) -> Bits {
        Bits::bool(false)
    }

    fn is_constant(&self, _: NodeId) -> Bits {
        Bits::bool(false)
    }

    fn fact(&self, _: Fact, _: &[Asked<Bits>]) -> Bits {
        Bits::bool(false)
    }
}
