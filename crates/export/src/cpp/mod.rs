//! A rule as a function in the style of InstCombine's own.

mod commuting;
mod conditions;
mod constants;
mod pattern;
mod result;
mod spelling;
mod types;

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_prove::proof::Widths;
use pebble_rules::rule::{NodeId, Rule, Width};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::capitalized;
use crate::{Names, Refusal, Written};

const PRELUDE: &str = include_str!("prelude.cpp.in");
const PASS: &str = include_str!("pass.cpp.in");
const PARAMETERS: &str = "Instruction &I, IRBuilderBase &Builder,\n    const SimplifyQuery &Q";
/// What the functions name, and macros that a rule's name could be.
const RESERVED: &str = "I Q Builder Fold V Value Type APInt APFloat APIntOps Instruction Intrinsic Constant ConstantInt \
    ConstantFP PoisonValue ICmpInst FCmpInst FastMathFlags GEPOperator GEPNoWrapFlags PossiblyDisjointInst \
    EOF NULL NAN INFINITY BUFSIZ DOMAIN OVERFLOW UNDERFLOW";

/// The functions of one written rule.
pub struct Folds {
    names: Vec<String>,
    text: String,
    helpers: BTreeSet<Helper>,
}

/// A function that the folds may share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Helper {
    IsKnown,
    Overflows,
    KeepsDenormals,
    HasPlainPointers,
}

/// Writes the function of one instance. The pattern comes last, since it binds only what the rest has named.
struct Fold<'r> {
    rule: &'r Rule,
    names: Names,
    /// The nodes that are bound as values, and as numbers.
    values: FxHashMap<NodeId, String>,
    numbers: FxHashMap<NodeId, String>,
    /// Those among the `values` that have to be an `Instruction`.
    instructions: FxHashSet<NodeId>,
    /// The variables for widths, each with its value.
    widths: Vec<(Width, String, String)>,
    /// Some choices of widths at which the pattern is well typed, to tell which tests of widths are needed.
    samples: Vec<Widths>,
    helpers: BTreeSet<Helper>,
}

pub fn folds(written: &Written<'_>) -> Result<Folds, Refusal> {
    let (mut names, mut functions, mut helpers) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (name, rule) in written.named_instances() {
        // An underscore between two rules' names keeps those of their instances apart.
        let instance = capitalized(&name[written.name.len()..]);
        let joint = if instance.is_empty() { "" } else { "_" };
        let name = format!("fold{}{joint}{instance}", capitalized(&written.name));
        let mut fold = Fold::new(rule);
        functions.push(format!(
            "static Value *{name}({PARAMETERS}) {{\n{}}}\n",
            fold.body(written.is_for_all_widths)?
        ));
        helpers.append(&mut fold.helpers);
        names.push(name);
    }
    Ok(Folds { names, text: format!("/// {}\n{}", written.text(), functions.join("\n")), helpers })
}

/// A file that compiles by itself, and with `-DPEBBLE_PASS` to a plugin.
pub fn file(all: &[Folds]) -> String {
    let helpers: BTreeSet<_> = all.iter().flat_map(|folds| &folds.helpers).collect();
    let functions =
        helpers.iter().map(|own| own.text()).chain(all.iter().map(|own| own.text.as_str()));
    let list: String =
        all.iter().flat_map(|own| &own.names).map(|name| format!("    {name},\n")).collect();
    format!("{PRELUDE}\n{}\n{}", functions.format("\n"), PASS.replace("@FOLDS@\n", &list))
}

impl Helper {
    fn text(self) -> &'static str {
        let mut each = include_str!("helpers.cpp.in").split_inclusive("\n}\n");
        each.nth(self as usize).expect("the file has them in this order").trim_start()
    }
}

impl<'r> Fold<'r> {
    fn new(rule: &'r Rule) -> Self {
        let (values, numbers, instructions, widths, helpers) = Default::default();
        let (names, samples) = (Names::avoiding(RESERVED.split_whitespace()), types::samples(rule));
        Self { rule, names, values, numbers, instructions, widths, samples, helpers }
    }

    fn fresh(&mut self, wish: &str) -> String {
        capitalized(&self.names.fresh(wish))
    }

    fn body(&mut self, is_for_all_widths: bool) -> Result<String, Refusal> {
        let rule = self.rule;
        rule.variables().for_each(|id| _ = self.value(id));
        let mut tests = self.type_tests(is_for_all_widths);
        let (shape, more) = self.shape()?;
        tests.extend(more);
        for demand in rule.demands().iter().filter(|own| !shape.has_taken(own)) {
            tests.extend(self.conjuncts(demand)?);
        }
        let (statements, result) = self.result()?;
        let patterns: Vec<_> = commuting::orders(rule, &shape)?
            .iter()
            .map(|order| self.pattern(&shape, order))
            .collect();

        let widths =
            self.widths.iter().map(|(_, name, value)| format!("unsigned {name} = {value};"));
        let exits =
            tests.iter().unique().map(|test| format!("if ({})\n  return nullptr;", negated(test)));
        let rest =
            widths.chain(exits).chain(statements).chain([format!("return {result};")]).join("\n");
        let text = match &patterns[..] {
            [only] => format!("if (!match(&I, {only}))\n  return nullptr;\n{rest}"),
            _ => {
                let attempt = |own| {
                    format!("if (match(&I, {own}))\n  if (Value *V = Fold())\n    return V;\n")
                };
                let attempts: String = patterns.iter().map(attempt).collect();
                format!(
                    "auto Fold = [&]() -> Value * {{\n{}}};\n{attempts}return nullptr;",
                    indented(&rest)
                )
            }
        };
        Ok(indented(&(self.declarations(&shape) + &text)))
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// Whether an operator can be put before it as it is.
fn is_tight(text: &str) -> bool {
    let mut depth = 0;
    text.chars().all(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth > 0 || letter != ' '
    })
}

fn tight(text: &str) -> String {
    if is_tight(text) { text.to_owned() } else { format!("({text})") }
}

fn negated(test: &str) -> String {
    let opposites =
        [("==", "!="), ("!=", "=="), ("<", ">="), (">=", "<"), (">", "<="), ("<=", ">")];
    let opposite = |(sign, opposite): (&str, &str)| {
        let (left, right) = test.split_once(&format!(" {sign} "))?;
        let is_whole =
            |side: &str| is_tight(side) && side.matches('(').count() == side.matches(')').count();
        (is_whole(left) && is_whole(right)).then(|| format!("{left} {opposite} {right}"))
    };
    match test.strip_prefix('!').filter(|_| is_tight(test)) {
        Some(positive) => positive.to_owned(),
        None => {
            opposites.into_iter().find_map(opposite).unwrap_or_else(|| format!("!{}", tight(test)))
        }
    }
}
