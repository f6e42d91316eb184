//! Makes the most general rule that proves out of one valid pair.

mod spellings;
mod text;

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_ir::{Function, Kind};
use pebble_prove::dag::{Dag, Id};
use pebble_prove::proof::Widths;
use pebble_refine::{Inputs, refines};
use pebble_rules::rule::{MAX_PATTERN_INSTRUCTIONS, MAX_RESULT_NODES, Rule};
use pebble_solver::Budget;
use rustc_hash::FxHashMap;

use crate::expression::expression;
use crate::infer;
use crate::infer::Example;

const WIDTH_NAMES: [&str; 3] = ["N", "W", "V"];
const MAX_RESULTS_TRIED: usize = 6;
const MAX_SYMBOLIC_CONSTANTS: usize = 4;
const WORK_PER_CONDITION: u64 = 1500 * Budget::WORK_PER_MILLISECOND;
const WORK_PER_FLAG: u64 = 200 * Budget::WORK_PER_MILLISECOND;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}: a rule cannot express {1}")]
    Inexpressible(String, String),
    #[error("no rule that is proved could be made of the pair; as it stands it is `{0}`")]
    Unproved(String),
}

/// A rule without its name, for a `target` that refines `source`.
pub fn generalize(source: &Function, target: &Function) -> Result<String, Error> {
    // The result's flags are inferred again at the end.
    let target = &without_flags(target);
    let source = &with_fewest_flags(source, target);
    let mut dag = Dag::default();
    let mut side = |function: &Function| {
        expression(&mut dag, function)
            .map_err(|what| Error::Inexpressible(function.name.clone(), what))
    };
    let sides = Sides { pattern: side(source)?, result: side(target)?, dag };
    let size = |root| {
        sides.dag.cone(root).into_iter().filter(|id| !sides.dag.operands(*id).is_empty()).count()
    };
    let limits = [
        (source, sides.pattern, MAX_PATTERN_INSTRUCTIONS),
        (target, sides.result, MAX_PATTERN_INSTRUCTIONS + MAX_RESULT_NODES),
    ];
    if let Some((function, _, limit)) =
        limits.into_iter().find(|(_, root, limit)| size(*root) > *limit)
    {
        return Err(Error::Inexpressible(
            function.name.clone(),
            format!("more than {limit} instructions"),
        ));
    }
    // From the most general: which constants become symbols, and whether widths are free.
    let is_special =
        |constant: &Bits| constant.is_zero() || constant.is_one() || constant.is_all_ones();
    let symbolic: [&dyn Fn(&Bits) -> bool; 3] = [
        &|constant| !constant.is_zero() && !constant.is_all_ones(),
        &|constant| !is_special(constant),
        &|_| false,
    ];
    let choices = symbolic.map(|is_symbolic| {
        sides
            .constants(sides.pattern)
            .into_iter()
            .filter(|constant| is_symbolic(constant))
            .take(MAX_SYMBOLIC_CONSTANTS)
            .collect_vec()
    });
    let general = choices.iter().dedup().find_map(|symbols| {
        [Sizing::Inferred, Sizing::Named]
            .into_iter()
            .find_map(|sizing| sides.attempt(symbols, sizing))
    });
    let literal = sides.text(&FxHashMap::default(), &FxHashMap::default(), Sizing::Fixed);
    let rule = general
        .or_else(|| infer::is_right(&named(&literal)).then(|| literal.clone()))
        .ok_or(Error::Unproved(literal))?;
    Ok([rule.clone()].into_iter().chain(infer::flags(&named(&rule))).join("  "))
}

fn named(body: &str) -> String {
    format!("rule : {body}")
}

/// A symbol that can have only one value is no gain over the value.
fn pins_a_constant(atom: &str) -> bool {
    atom.matches('C').count() == 1
        && (atom.starts_with("ones(1,")
            || atom
                .split(" == ")
                .any(|side| side.starts_with('C') && !side.contains(' ') && side != atom))
}

fn with_fewest_flags(source: &Function, target: &Function) -> Function {
    let mut bare = source.clone();
    for (index, instruction) in source.instructions.iter().enumerate() {
        let Some((op, mut kept)) = instruction.op() else { continue };
        for flag in kept {
            bare.instructions[index].kind = Kind::Op(op, kept - flag);
            if refines(&bare, target, Inputs::NeverUndef, &Budget::of_work(WORK_PER_FLAG))
                == Ok(true)
            {
                kept.remove(flag);
            }
            bare.instructions[index].kind = Kind::Op(op, kept);
        }
    }
    bare
}

fn without_flags(function: &Function) -> Function {
    let mut bare = function.clone();
    for instruction in &mut bare.instructions {
        if let Kind::Op(_, flags) = &mut instruction.kind {
            flags.clear();
        }
    }
    bare
}

#[derive(Clone, Copy, PartialEq)]
enum Sizing {
    /// Widths are free, and tied only by the instructions.
    Inferred,
    /// Equal widths stay equal.
    Named,
    Fixed,
}

struct Sides {
    dag: Dag,
    pattern: Id,
    result: Id,
}

/// The text that stands for a constant. One that is absent stands for itself.
type Spellings = FxHashMap<Bits, String>;

impl Sides {
    fn constants(&self, root: Id) -> Vec<Bits> {
        let constant = |id: Id| self.dag.integer(id).cloned();
        self.dag
            .cone(root)
            .into_iter()
            .filter_map(constant)
            .filter(|bits| bits.width() > 1)
            .collect()
    }

    /// The pattern's widths other than one, narrowest first.
    fn widths(&self) -> Vec<u32> {
        self.dag
            .cone(self.pattern)
            .into_iter()
            .map(|id| self.dag.width(id))
            .filter(|width| *width > 1)
            .sorted()
            .dedup()
            .collect()
    }

    /// A proved rule in which `symbols` are any constants that meet some condition.
    fn attempt(&self, symbols: &[Bits], sizing: Sizing) -> Option<String> {
        let widths = self.widths();
        (widths.len() <= WIDTH_NAMES.len() && (sizing == Sizing::Named || widths.len() <= 1))
            .then_some(())?;
        let name = |index: usize| {
            if symbols.len() == 1 { "C".to_owned() } else { format!("C{}", index + 1) }
        };
        let constants = symbols
            .iter()
            .enumerate()
            .map(|(index, value)| (name(index), value.clone()))
            .collect_vec();
        let names = constants.iter().map(|(name, _)| name.clone()).collect_vec();
        let width_names =
            WIDTH_NAMES[..widths.len()].iter().map(|name| (*name).to_owned()).collect_vec();
        let mut in_pattern: Spellings =
            constants.iter().map(|(name, value)| (value.clone(), name.clone())).collect();
        let by_width = infer::constant_expressions(&[], &width_names);
        for constant in self.constants(self.pattern) {
            in_pattern
                .entry(constant)
                .or_insert_with_key(|constant| self.spellings(constant, &[], &by_width).remove(0));
        }
        let (made, expressions) =
            (self.constants(self.result), infer::constant_expressions(&names, &width_names));
        let options = made.iter().map(|constant| {
            self.spellings(constant, &constants, &expressions).into_iter().enumerate().collect_vec()
        });
        let results = options
            .multi_cartesian_product()
            .sorted_by_key(|choice| choice.iter().map(|(rank, _)| rank).sum::<usize>());
        let proved = results.take(MAX_RESULTS_TRIED).filter_map(|choice| {
            let body = self.text(
                &in_pattern,
                &made.iter().cloned().zip(choice.into_iter().map(|(_, text)| text)).collect(),
                sizing,
            );
            let rule = &infer::parsed(&named(&body))?[0];
            if infer::is_right(&named(&body)) {
                return Some((0, body));
            }
            let example = Example { widths: self.widths_of(rule), constants: constants.clone() };
            let condition = infer::conditions(
                &named(&body),
                Some(&example),
                1,
                &Budget::of_work(WORK_PER_CONDITION),
            )
            .pop()?;
            if condition.split(" & ").any(pins_a_constant) {
                return None;
            }
            let joint = if body.contains("  if ") { " &" } else { "  if" };
            Some((
                condition.matches(" & ").count() + condition.matches("==").count() + 1,
                format!("{body}{joint} {condition}"),
            ))
        });

        proved
            .filter(|(strictness, _)| *strictness <= symbols.len() + 1)
            .take(2)
            .min_by_key(|(strictness, _)| *strictness)
            .map(|(_, rule)| rule)
    }

    /// The pair's widths for a rule that was written from it.
    fn widths_of(&self, rule: &Rule) -> Widths {
        let mut widths = vec![0; rule.nodes.len()];
        let mut pending = vec![(rule.root, self.pattern)];
        while let Some((node, id)) = pending.pop() {
            widths[node.index()] = self.dag.width(id);
            pending.extend(
                rule.node(node)
                    .operands()
                    .iter()
                    .copied()
                    .zip(self.dag.operands(id).iter().copied()),
            );
        }
        Widths(
            rule.width_variables.iter().copied().map(|node| widths[node.index()].into()).collect(),
        )
    }
}
