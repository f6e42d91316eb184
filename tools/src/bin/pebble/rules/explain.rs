//! `pebble rules explain`.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use itertools::Itertools;
use pebble_ir::Line;
use pebble_lift::Quoted;
use pebble_prove::cache::Cache;
use pebble_rules::Table;
use pebble_tables::Loaded;
use pebble_tools::{ERROR, print, print_error};
use serde_json::{Value, json};

use crate::{opt, symbols};

/// Show where each rule fires in a module, and its nearest misses
///
/// It runs the rules alone, on the IR as it is. For a whole compile, use clang's -Rpass-missed=pebble.
#[derive(clap::Args)]
pub struct Arguments {
    /// Rule files or built-in tables, in priority order
    #[arg(required = true, value_name = "RULES")]
    names: Vec<String>,
    /// A .ll or .bc file, or - for standard input
    #[arg(value_name = "MODULE")]
    module: PathBuf,
    /// Show this many places where a rule fired, and this many misses
    #[arg(long, value_name = "N", default_value = "3")]
    limit: usize,
    /// Print one JSON object for each rule
    #[arg(long)]
    json: bool,
}

/// One line of the plugin's.
struct Event<'a> {
    rule: usize,
    function: &'a Quoted,
    /// `None` if a rule has made it.
    instruction: Option<usize>,
    /// With its distance and its reasons.
    miss: Option<([u8; 3], Vec<&'a str>)>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    ensure!(arguments.names.iter().all(|name| name != "-"), "the rules have to be in a file");
    let Loaded { table, faults, .. } = pebble_tables::load(&arguments.names, &Cache::default());
    if !faults.is_empty() {
        faults.iter().for_each(|fault| print_error(format!("error: {fault}")));
        return Ok(ERROR);
    }
    let bytes = pebble_lift::read_bytes(&arguments.module)?;
    let mut functions = pebble_lift::quote(&arguments.module.display().to_string(), &bytes)?;
    let skipped = functions.extract_if(.., |function| function.is_optnone).count();
    if skipped > 0 {
        print_error(format!(
            "note: passes skip {skipped} function(s) that are `optnone`; compile with -O1 or higher"
        ));
    }
    let mut command = opt::with_plugin()?;
    command.args(arguments.names.iter().map(|name| opt::option("-pebble-rules=", name)));
    command.args([
        &format!("-passes=pebble-peephole-dsl<explain={}>", arguments.limit),
        "-disable-output",
    ]);
    let [_, report] = opt::run_on(command, &bytes)?;
    let mut events = events(&report, &functions)?;
    events.sort_by_key(|event| event.rule);
    for instances in table.written_rules() {
        let [start, end] = [instances.start, instances.end]
            .map(|end| events.partition_point(|own| own.rule < end));
        explain(&table, instances, &events[start..end], arguments);
    }
    Ok(0)
}

/// What is no event, such as a warning, is passed on.
fn events<'a>(report: &'a str, functions: &'a [Quoted]) -> anyhow::Result<Vec<Event<'a>>> {
    let (mut events, mut functions, mut function) = (Vec::new(), functions.iter(), None);
    for line in report.lines() {
        let (rule, place, miss) = match line.split('\t').collect_vec()[..] {
            ["function"] => {
                function = functions.next();
                continue;
            }
            ["fired", rule, place] => (rule, place, None),
            ["missed", rule, place, missing, differing, unmet, ref reasons @ ..] => (
                rule,
                place,
                Some(([missing.parse()?, differing.parse()?, unmet.parse()?], reasons.to_vec())),
            ),
            _ => {
                print_error(line);
                continue;
            }
        };
        let function =
            function.ok_or_else(|| anyhow!("the plugin speaks of a function that is not there"))?;
        let rule = rule.parse().context("the plugin is of another version")?;
        events.push(Event { rule, function, instruction: place.parse().ok(), miss });
    }
    Ok(events)
}

fn explain(table: &Table, instances: Range<usize>, events: &[Event<'_>], arguments: &Arguments) {
    let rule = table.rule(instances.start);
    let (fired, mut missed): (Vec<_>, Vec<_>) =
        events.iter().partition(|event| event.miss.is_none());
    missed.sort_by_key(|event| event.miss.as_ref().map(|(distance, _)| *distance));
    missed.truncate(arguments.limit);
    if arguments.json {
        let mut json = super::identity(rule);
        json["fired"] = fired.iter().map(|event| event.json()).collect();
        json["misses"] = missed.iter().map(|event| event.json()).collect();
        return print(json);
    }
    let outcome = match (fired.len(), missed.is_empty() && arguments.limit > 0) {
        (0, true) => "never fired, and no instruction that it has seen is like its root".to_owned(),
        (0, false) => "never fired".to_owned(),
        (count, _) => format!("fired {count} time(s)"),
    };
    let shown = fired.iter().take(arguments.limit).chain(&missed).map(|event| event.text());
    print(format!("{}: `{}`: {outcome}{}", rule.origin.place(), rule.name(), shown.format("")));
}

impl Event<'_> {
    fn quoted(&self) -> Option<&(String, Option<Line>)> {
        self.function.instructions.get(self.instruction?)
    }

    fn text(&self) -> String {
        let verb = if self.miss.is_some() { "missed" } else { "fired" };
        let line = self.quoted().and_then(|(_, line)| line.as_ref());
        let instruction = self.quoted().map_or("on what a rule has made", |(text, _)| text);
        let reasons =
            self.miss.iter().flat_map(|(_, reasons)| reasons).map(|own| format!("\n    {own}"));
        format!(
            "\n  {verb} in {}: {instruction}{}",
            symbols::site(&self.function.name, line),
            reasons.format("")
        )
    }

    fn json(&self) -> Value {
        let (text, line) = self.quoted().map(|(text, line)| (text, line.as_ref())).unzip();
        let mut json = json!({
            "function": self.function.name,
            "source": line.flatten().map(ToString::to_string),
            "instruction": text,
        });
        if let Some((_, reasons)) = &self.miss {
            json["reasons"] = json!(reasons);
        }
        json
    }
}
