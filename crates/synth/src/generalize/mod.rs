//! Makes a general rule that is proved out of one valid pair.
//!
//! It shrinks the pair, makes its constants symbols, finds expressions for those of the result and a condition,
//! unties the widths, and gives the result its flags.

mod constants;
mod shrink;
mod text;

use constants::Siblings;
use itertools::Itertools;
use pebble_bits::Bits;
use pebble_ir::Function;
use pebble_prove::dag::{Dag, Expression, Id};
use pebble_prove::proof::Widths;
use pebble_prove::proof::encoding::Encoding;
use pebble_rules::rule::{MAX_PATTERN_INSTRUCTIONS, MAX_RESULT_NODES, Rule};
use pebble_solver::Budget;
use rustc_hash::FxHashMap;

use crate::expression::expression;
use crate::formula::Formula;
use crate::infer::{self, Lessons, Verdict, judge};
use crate::pool::Pool;
use crate::proposal::{Clauses, Proposal};
use crate::scope::{Class, Name, Sample, Scope};

const WIDTH_NAMES: [&str; 3] = ["N", "W", "V"];
const MAX_RESULTS_TRIED: usize = 4;
const MAX_SYMBOLS: usize = 5;
/// Of an expression of widths that stands for a constant of the pattern.
const MAX_WIDTH_COST: usize = 2;
/// No other rule is looked for once one admits this share of the constants that some rule is right for.
const AMPLE_SHARE: f64 = 0.5;
const WORK_PER_STAGE: u64 = 1500 * Budget::WORK_PER_MILLISECOND;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}: a rule cannot express {1}")]
    Inexpressible(String, String),
    #[error("no rule that is proved could be made of the pair; as it stands it is `{0}`")]
    Unproved(String),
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

/// What stands for a constant. One that is absent stands for itself.
type Spellings = FxHashMap<Bits, Formula>;

#[derive(Clone)]
struct Sketch {
    in_pattern: Spellings,
    in_result: Spellings,
    sizing: Sizing,
    clauses: Clauses,
}

fn budget() -> Budget {
    Budget::of_work(WORK_PER_STAGE)
}

fn is_right(proposal: &Proposal) -> bool {
    proposal.compiled().is_some_and(|instances| {
        matches!(judge(proposal, &Scope::of(&instances), &budget()), Verdict::Right)
    })
}

/// A rule without its name, for a `target` that refines `source`.
pub fn generalize(source: &Function, target: &Function) -> Result<String, Error> {
    // The result's flags are inferred again at the end.
    let target = &shrink::without_flags(target);
    let sides = Sides::of(&shrink::with_fewest_flags(source, target), target)?.shrunk();
    let general = sides.general().map(|sketch| {
        let untied = sides.proposal(&Sketch { sizing: Sizing::Inferred, ..sketch.clone() });
        if sides.widths().len() <= 1 && is_right(&untied) {
            untied
        } else {
            sides.proposal(&sketch)
        }
    });
    let literal = sides.proposal(&Sketch::literal(Sizing::Fixed));
    let rule = general
        .or_else(|| is_right(&literal).then(|| literal.clone()))
        .ok_or_else(|| Error::Unproved(text::body(&literal)))?;
    Ok(text::body(&rule.with(&infer::flags(&rule, &budget()))))
}

impl Sketch {
    fn literal(sizing: Sizing) -> Self {
        Self {
            in_pattern: Spellings::default(),
            in_result: Spellings::default(),
            sizing,
            clauses: Clauses::default(),
        }
    }
}

impl Sides {
    fn of(source: &Function, target: &Function) -> Result<Self, Error> {
        let mut dag = Dag::default();
        let mut side = |function: &Function| {
            expression(&mut dag, function)
                .map_err(|what| Error::Inexpressible(function.name.clone(), what))
        };
        let sides = Self { pattern: side(source)?, result: side(target)?, dag };
        let limits = [
            (source, sides.pattern, MAX_PATTERN_INSTRUCTIONS),
            (target, sides.result, MAX_PATTERN_INSTRUCTIONS + MAX_RESULT_NODES),
        ];
        match limits.into_iter().find(|(_, root, limit)| sides.instructions(*root).len() > *limit) {
            Some((function, _, limit)) => Err(Error::Inexpressible(
                function.name.clone(),
                format!("more than {limit} instructions"),
            )),
            None => Ok(sides),
        }
    }

    fn instructions(&self, root: Id) -> Vec<Id> {
        self.dag.cone(root).into_iter().filter(|id| !self.dag.operands(*id).is_empty()).collect()
    }

    /// Those of more than one bit.
    fn constants(&self, root: Id) -> Vec<Bits> {
        self.dag
            .cone(root)
            .into_iter()
            .filter_map(|id| self.dag.integer(id).cloned())
            .filter(|bits| bits.width() > 1)
            .collect()
    }

    /// As they are written.
    fn inputs(&self, root: Id) -> Vec<Id> {
        let (mut pending, mut seen) = (vec![root], Vec::new());
        while let Some(id) = pending.pop() {
            if !seen.contains(&id) {
                seen.push(id);
                pending.extend(self.dag.operands(id).iter().rev());
            }
        }
        seen.into_iter()
            .filter(|id| matches!(self.dag.get(*id), Expression::Input { .. }))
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
        Widths(rule.width_variables.iter().map(|node| widths[node.index()].into()).collect())
    }

    /// The pattern's constants that follow from its widths, and the numbers 0, 1 and -1.
    fn spelled_by_widths(&self, constants: &[Bits]) -> Option<Spellings> {
        let instances = self.proposal(&Sketch::literal(Sizing::Named)).compiled()?;
        let (rule, scope) = (&instances[0], Scope::of(&instances));
        let own = self.widths_of(rule);
        let samples = [&own, &constants::small(&own)]
            .map(|widths| scope.sample(&Encoding::new(rule, widths), &Default::default()));
        let classes = scope.widths.iter().map(|(_, class)| *class).collect_vec();
        let entries = Pool::new(&scope, &classes, samples.into(), MAX_WIDTH_COST).entries;
        let spelled = |value: &Bits| {
            let mut fitting = entries.iter().filter(|own| own.values[0].as_ref() == Some(value));
            Some((value.clone(), fitting.find(|own| own.formula.is_idiom())?.formula.clone()))
        };
        Some(constants.iter().filter_map(spelled).collect())
    }

    /// The most general sketch that is proved. Its widths are named.
    fn general(&self) -> Option<Sketch> {
        (self.widths().len() <= WIDTH_NAMES.len()).then_some(())?;
        let constants = self.constants(self.pattern);
        let known = self.spelled_by_widths(&constants)?;
        // Which constants stay as they are, from the most general rule on.
        let stays: [&dyn Fn(&Bits) -> bool; 4] = [
            &|own| own.is_zero() || own.is_all_ones(),
            &|own| own.is_zero() || own.is_all_ones() || own.is_one(),
            &|own| known.contains_key(own),
            &|_| true,
        ];
        let choices = stays.map(|stays| {
            constants.iter().filter(|own| !stays(own)).take(MAX_SYMBOLS).cloned().collect_vec()
        });
        let mut found: Option<(f64, Sketch)> = None;
        for symbols in choices.iter().dedup() {
            let is_settled =
                |(worth, _): &(f64, _)| *worth >= AMPLE_SHARE || symbols.len() < choices[2].len();
            if found.as_ref().is_some_and(is_settled) {
                break;
            }
            found = self
                .attempt(symbols, &known)
                .into_iter()
                .chain(found)
                .max_by(|a, b| a.0.total_cmp(&b.0));
        }
        Some(found?.1)
    }

    /// A proved sketch in which `symbols` are any constants that meet some condition, and what it is worth.
    fn attempt(&self, symbols: &[Bits], known: &Spellings) -> Option<(f64, Sketch)> {
        let name = |index: usize| {
            Name::from(if symbols.len() == 1 { "C".to_owned() } else { format!("C{}", index + 1) })
        };
        let named = symbols
            .iter()
            .enumerate()
            .map(|(index, value)| (value.clone(), Formula::Constant(name(index), Class::BIT)));
        let made = self.constants(self.result);
        let open = Sketch {
            in_pattern: known.clone().into_iter().chain(named).collect(),
            in_result: constants::placeholders(&made),
            ..Sketch::literal(Sizing::Named)
        };
        let instances = self.proposal(&open).compiled()?;
        let (rule, scope) = (&instances[0], Scope::of(&instances));
        let widths = self.widths_of(rule);
        let (example, small) = (Encoding::new(rule, &widths), constants::small(&widths));
        let value = |id| {
            (0..)
                .zip(symbols)
                .find(|(index, _)| *name(*index) == *rule.text_of(id))
                .map(|(_, own)| (example.values[id.index()].bits, own.clone()))
        };
        let own = scope.sample(&example, &rule.constants().filter_map(value).collect());
        let siblings = Siblings::new(
            &example,
            &made,
            own,
            &scope,
            if small.fits(rule) { &small } else { &widths },
        );
        // A symbol that can have only one value is no gain over the value.
        let are_free = |samples: &[Sample]| {
            scope.constants.iter().all(|(name, _)| {
                !samples.iter().map(|own| own.named(name).map(|(_, own)| own.bits)).all_equal()
            })
        };
        are_free(&siblings.samples[1..]).then_some(())?;
        let mut found: Option<(f64, Sketch)> = None;
        let spellings = siblings
            .spellings(&scope)
            .into_iter()
            .take(MAX_RESULTS_TRIED)
            .map(|own| (siblings.right_with(&own, &budget()), own));
        for (mut right, in_result) in spellings {
            let share = |samples: &[Sample]| samples.len() as f64 / siblings.samples.len() as f64;
            if !are_free(&right[1..])
                || found.as_ref().is_some_and(|(worth, _)| *worth >= AMPLE_SHARE.min(share(&right)))
            {
                continue;
            }
            let mut sketch = Sketch { in_result, ..open.clone() };
            let proposal = self.proposal(&sketch);
            sketch.clauses = match judge(&proposal, &scope, &budget()) {
                Verdict::Right => Clauses::default(),
                Verdict::Undecided => continue,
                Verdict::Wrong(wrong) => {
                    let lessons = Lessons { right: right.clone(), wrong, is_for_example: true };
                    let Some(clauses) =
                        infer::learn(&proposal, &scope, lessons, 1, &budget()).pop()
                    else {
                        continue;
                    };
                    clauses
                }
            };
            let atoms = &sketch.clauses.condition.0;
            right.retain(|sample| atoms.iter().all(|atom| atom.holds(sample)));
            let worth = share(&right) * 0.9f64.powi(atoms.len() as i32);
            if are_free(&right[1..]) && found.as_ref().is_none_or(|(before, _)| worth > *before) {
                found = Some((worth, sketch));
            }
        }
        found
    }
}
