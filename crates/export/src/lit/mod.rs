//! A test file for lit. Its CHECK lines are what the plugin makes of each function; a function is kept only if the rule
//! does there what it was written to show.

mod checks;
pub(crate) mod tests;

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use tests::{Expectation, Test};

use crate::{Refusal, Written};

/// The tests of one rule, not yet run.
pub struct Suite<'w> {
    pub written: &'w Written<'w>,
    tests: Vec<Test>,
}

/// What the plugin made of [`module`], and the output of its `stats`.
pub struct Run<'a> {
    functions: checks::Functions<'a>,
    /// Functions, each with a rule that fired there.
    fired: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Run<'a> {
    pub fn new(optimized: &'a str, stats: &'a str) -> Self {
        let fired = |line: &'a str| line.split_once(": @")?.1.split(' ').next_tuple();
        Self {
            functions: checks::functions(optimized),
            fired: stats.lines().filter_map(fired).collect(),
        }
    }
}

impl<'w> Suite<'w> {
    pub fn new(written: &'w Written<'w>) -> Result<Self, Refusal> {
        Ok(Self { written, tests: tests::tests(written)? })
    }

    /// The functions with their CHECK lines.
    pub fn text(&self, run: &Run<'_>) -> Result<String, Refusal> {
        let does_its_job = |test: &&Test| {
            run.fired.contains(&(&test.name, &self.written.name))
                != (test.expectation == Expectation::Stays)
        };
        let kept = self.tests.iter().filter(does_its_job).collect_vec();
        if !kept.iter().any(|test| test.expectation == Expectation::Essential) {
            let cause =
                "it does not fire on its example: another rule comes first, or a fact is not seen";
            return Err(Refusal(cause.to_owned()));
        }
        let text = |test: &Test| {
            let comment =
                if test.comment.is_empty() { String::new() } else { comment(&test.comment) };
            let (head, body) = test.function.split_once('\n').unwrap_or_default();
            format!("{comment}{head}\n{};\n{body}", checks::of(&test.name, &run.functions))
        };
        Ok(kept.into_iter().map(text).join("\n"))
    }
}

/// The rules under their names in the export: a text for each of their files, since those have their own lists.
pub fn rule_files(suites: &[Suite<'_>]) -> Vec<String> {
    let origin = |suite: &'_ Suite<'_>| suite.written.instances[0].origin.place().file.to_owned();
    let file = |suites: &[Suite<'_>]| {
        let texts = suites
            .iter()
            .map(|own| (&own.written.name, own.written.instances[0].origin.plain_text()));
        let lines = texts
            .flat_map(|(name, (lists, rest))| lists.into_iter().chain([format!("{name} {rest}")]));
        lines.unique().map(|line| line + "\n").collect()
    };
    suites.chunk_by(|a, b| origin(a) == origin(b)).map(file).collect()
}

/// All functions, to be run.
pub fn module(suites: &[Suite<'_>]) -> String {
    let tests = suites.iter().flat_map(|suite| &suite.tests);
    declarations(suites) + &tests.map(|test| test.function.as_str()).collect::<String>()
}

fn declarations(suites: &[Suite<'_>]) -> String {
    let all = suites.iter().flat_map(|suite| &suite.tests).flat_map(|test| &test.declarations);
    all.map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
}

/// What stands before the tests. The file holds its rules, so that it runs anywhere.
pub fn header(suites: &[Suite<'_>]) -> String {
    let files = rule_files(suites);
    let (mut runs, mut options, mut rules) = (String::new(), String::new(), String::new());
    for (number, file) in (1..).zip(&files) {
        runs += &format!("; RUN: sed -n 's/^; rules{number}> //p' %s > %t.{number}.rules\n");
        options += &format!(" -pebble-rules=%t.{number}.rules");
        rules.extend(file.lines().map(|line| comment(&format!("rules{number}> {line}"))));
    }
    let declarations = Some(declarations(suites)).filter(|all| !all.is_empty());
    format!(
        "{runs}; RUN: pebble opt{options} -passes=pebble-peephole-dsl -S %s | FileCheck %s\n;\n\
         ; In LLVM's tree, run `opt < %s -passes=instcombine -S` instead, and update_test_checks.py.\n;\n{rules}{}",
        declarations.map(|all| format!("\n{all}")).unwrap_or_default()
    )
}

/// To lit and FileCheck, a name in capitals before a colon may be a directive.
fn comment(text: &str) -> String {
    let mut parts = text.split(':').map(str::to_owned).collect_vec();
    let last = parts.len() - 1;
    for part in &mut parts[..last] {
        if part.chars().rev().take(3).filter(char::is_ascii_uppercase).count() == 3 {
            part.push(' ');
        }
    }
    format!("; {}\n", parts.join(":"))
}
