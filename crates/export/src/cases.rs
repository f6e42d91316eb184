//! Finds widths, constants and flags with which a rule applies, or just fails to.

use itertools::Itertools;
use pebble_bits::{Bits, Domain, Term};
use pebble_interp::float::text;
use pebble_ir::{Flags, Sort};
use pebble_prove::proof::Widths;
use pebble_prove::proof::encoding::Encoding;
use pebble_rules::evaluate::{Bindings, Evaluation, holds};
use pebble_rules::rule::{Argument, Condition, Kind, Node, NodeId, Rule};
use pebble_solver::{Budget, solve};

use crate::{Refusal, Written};

const WORK: u64 = 30 * Budget::WORK_PER_MILLISECOND;
const MAX_WIDTHS_TRIED: usize = 40;
const MAX_WAYS: usize = 16;
/// Constants that read well, and that no other fold is likely to be about.
const NICE_INTEGERS: [i64; 12] = [5, 3, 12, 6, 4, 7, 2, 15, 16, 42, -8, -5];
const NICE_FLOATS: [&str; 6] = ["3.0", "5.0", "-1.5", "0.0", "inf", "nan"];

/// One occurrence of a rule's pattern.
#[derive(Clone)]
pub struct Case<'r> {
    pub rule: &'r Rule,
    pub widths: Widths,
    /// By node. Without its value, a constant is an argument.
    pub constants: Vec<Option<Bits>>,
    /// By node, with those that the pattern demands.
    pub flags: Vec<Flags>,
    /// What the code has to make known.
    pub facts: Vec<&'r Condition>,
    pub extra_uses: Vec<NodeId>,
    /// One of the rule's `swap_sets`.
    pub swaps: u64,
    pub is_vector: bool,
}

impl<'r> Case<'r> {
    fn at(
        rule: &'r Rule,
        widths: Widths,
        atoms: &[&'r Condition],
        failing: Option<&'r Condition>,
    ) -> Option<Self> {
        let is_to_show =
            |atom: &&Condition| matches!(atom, Condition::Fact(fact, _) if !fact.is_about_uses());
        Some(Self {
            flags: flags_for(rule, atoms, failing)?,
            constants: constants_for(&Encoding::new(rule, &widths), atoms, failing)?,
            facts: atoms.iter().copied().filter(is_to_show).collect(),
            extra_uses: failing.into_iter().flat_map(used_once).unique().collect(),
            swaps: 0,
            is_vector: false,
            rule,
            widths,
        })
    }
}

/// Each set of atoms that makes all of `conditions` hold.
pub fn ways<'r>(conditions: impl IntoIterator<Item = &'r Condition>) -> Vec<Vec<&'r Condition>> {
    conditions.into_iter().fold(vec![Vec::new()], |before, condition| {
        let own = match condition {
            Condition::All(parts) => ways(parts.iter()),
            Condition::Any(parts) => parts.iter().flat_map(|part| ways([part])).collect(),
            atom => vec![vec![atom]],
        };
        let both = before.iter().cartesian_product(&own);
        both.map(|(first, second)| [&first[..], second].concat()).take(MAX_WAYS).collect()
    })
}

/// The nodes that `condition` wants to have no other use.
pub fn used_once(condition: &Condition) -> impl Iterator<Item = NodeId> {
    condition.atoms().into_iter().filter_map(|atom| match atom {
        Condition::Fact(fact, arguments) if fact.is_about_uses() => arguments[0].node(),
        _ => None,
    })
}

impl Written<'_> {
    /// The first case in which all of `holding` hold, and `failing` does not.
    pub(crate) fn case<'r>(
        &self,
        rule: &'r Rule,
        holding: impl IntoIterator<Item = &'r Condition>,
        failing: Option<&'r Condition>,
    ) -> Option<Case<'r>> {
        ways(holding).iter().find_map(|atoms| self.case_with(rule, atoms, failing))
    }

    pub(crate) fn case_with<'r>(
        &self,
        rule: &'r Rule,
        atoms: &[&'r Condition],
        failing: Option<&'r Condition>,
    ) -> Option<Case<'r>> {
        self.widths(rule).find_map(|widths| Case::at(rule, widths, atoms, failing))
    }

    /// One in which the rule applies, for each choice of widths that has one.
    pub(crate) fn cases_by_width<'r>(&self, rule: &'r Rule) -> impl Iterator<Item = Case<'r>> {
        let ways = ways([&rule.condition]);
        let at = move |widths: Widths| {
            ways.iter().find_map(|atoms| Case::at(rule, widths.clone(), atoms, None))
        };
        self.widths(rule).take(MAX_WIDTHS_TRIED).filter_map(at)
    }

    pub(crate) fn plain_case<'r>(&self, rule: &'r Rule) -> Result<Case<'r>, Refusal> {
        self.case(rule, [&rule.condition], None)
            .ok_or_else(|| Refusal("no example was found to which it applies".to_owned()))
    }
}

/// `None` if the atoms contradict each other, or want a constant for a variable.
fn flags_for(rule: &Rule, atoms: &[&Condition], failing: Option<&Condition>) -> Option<Vec<Flags>> {
    let mut flags = rule.written_flags();
    let broken = failing.into_iter().flat_map(Condition::atoms).map(|atom| (atom, false));
    for (atom, truth) in atoms.iter().map(|atom| (*atom, true)).chain(broken) {
        match atom {
            Condition::Flag { node, flag, expected } if *expected == truth => {
                flags[node.index()] |= *flag
            }
            _ => {}
        }
    }
    let is_met = |atom: &&Condition| match atom {
        Condition::Flag { node, flag, expected } => {
            flags[node.index()].contains(*flag) == *expected
        }
        Condition::IsConstant { node, expected } => rule.node(*node).is_constant() == *expected,
        _ => true,
    };
    atoms.iter().all(is_met).then_some(flags)
}

fn constants_for(
    encoding: &Encoding<'_>,
    atoms: &[&Condition],
    failing: Option<&Condition>,
) -> Option<Vec<Option<Bits>>> {
    let (g, rule) = (&encoding.graph, encoding.rule);
    let mut computed = Evaluation::new(encoding);
    for (_, node) in rule.pattern() {
        if let Kind::Computed(expr) = &node.kind {
            computed.value(expr);
        }
    }
    let subjects = atoms.iter().flat_map(|atom| match atom {
        Condition::Fact(_, arguments) => arguments.iter().filter_map(Argument::node).collect(),
        _ => Vec::new(),
    });
    // A fact may be reported of poison, but no code would show it.
    let are_proper = subjects.map(|id| g.not(&encoding.values[id.index()].poison));
    let wanted = atoms.iter().map(|atom| holds(encoding, atom)).chain(are_proper);
    let mut goal = g.all(
        wanted.chain(failing.map(|own| may_fail(encoding, own))).chain([computed.is_defined()]),
    );
    let model_of = |goal: Term| solve(g, goal, &Budget::of_work(WORK)).ok()?.model;
    let mut model = model_of(goal)?;
    let mut prefer = |wish: Term| {
        let narrower = g.and(&goal, &wish);
        model_of(narrower).map(|found| (goal, model) = (narrower, found)).is_some()
    };
    _ = prefer(encoding.matters()) || prefer(g.not(&encoding.values[rule.root.index()].poison));
    let constants =
        rule.constants().map(|id| (encoding.constant(id), encoding.sort(rule.node(id).width)));
    let constants = constants.collect_vec();
    for (constant, _) in &constants {
        prefer(g.all([0, 1, -1].map(|trivial| g.ne(constant, &g.like(constant, trivial)))));
    }
    for ((first, sort), (second, other)) in constants.iter().tuple_combinations() {
        _ = sort == other && prefer(g.ne(first, second));
    }
    for (constant, sort) in &constants {
        _ = nice_values(*sort).into_iter().any(|value| prefer(g.eq(constant, &g.constant(value))));
    }
    let value = |(id, node): (NodeId, &Node)| {
        matches!(node.kind, Kind::Constant).then(|| g.value(encoding.constant(id), &model))
    };
    Some(rule.pattern().map(value).collect())
}

/// When `condition` is false, if all that is not up to the constants is.
fn may_fail(encoding: &Encoding<'_>, condition: &Condition) -> Term {
    let g = &encoding.graph;
    match condition {
        Condition::All(parts) => g.any(parts.iter().map(|part| may_fail(encoding, part))),
        Condition::Any(parts) => g.all(parts.iter().map(|part| may_fail(encoding, part))),
        Condition::Test { .. } | Condition::Defined { .. } => g.not(&holds(encoding, condition)),
        Condition::IsConstant { .. } => g.bool(false),
        Condition::Flag { .. } | Condition::Fact(..) => g.bool(true),
    }
}

fn nice_values(sort: Sort) -> Vec<Bits> {
    match sort.format() {
        Some(format) => NICE_FLOATS.iter().filter_map(|own| text::read(format, own)).collect(),
        None => NICE_INTEGERS.iter().map(|own| Bits::signed(sort.width(), *own)).collect(),
    }
}
