//! `pebble rules export`.

use std::ops::Range;

use anyhow::{Context, ensure};
use itertools::Itertools;
use pebble_export::{Names, Refusal, Written, alive, cpp, lit};
use pebble_meter::Progress;
use pebble_prove::cache::Cache;
use pebble_prove::check::prove_everywhere;
use pebble_prove::proof;
use pebble_rules::{Diagnostic, Rule, Table};
use pebble_tables::Loaded;
use pebble_tools::{Bar, print, print_error};
use rayon::prelude::*;

use crate::finding::Status;
use crate::opt;
use crate::options::Jobs;

/// Write rules as what a patch to InstCombine needs, to stdout
///
/// Each rule is proved first. One that cannot be exported is refused by name, and the others still come out.
/// Exits with 0 if all came out, 1 if one is wrong, 3 if one is undecided, and 2 for another refusal.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    to: Target,
    /// Rule files, - for standard input, or built-in tables
    #[arg(required = true, value_name = "FILE|TABLE|-")]
    names: Vec<String>,
    /// Only the rules of this name; may repeat
    #[arg(long, value_name = "NAME")]
    rule: Vec<String>,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The general proof, for Alive2 and `pebble check`
    Alive,
    /// A test with CHECK lines
    Lit,
    /// Functions in the style of InstCombine's own
    Cpp,
}

/// Prints each refusal, and keeps the worst.
struct Refusals(Status);

impl Refusals {
    fn add(&mut self, status: Status, message: &Diagnostic) {
        print_error(format!("error: {message}"));
        self.0 = self.0.max(status);
    }

    /// What `export` makes of each item that it does not refuse.
    fn each<'a, T: Sync, R: Send>(
        &mut self,
        items: &'a [T],
        written: impl Fn(&'a T) -> &'a Written<'a>,
        export: impl Fn(&'a T) -> Result<R, Refusal> + Sync + Send,
    ) -> Vec<R> {
        let results: Vec<_> = items.par_iter().map(export).collect();
        let keep = |(item, result): (&'a T, Result<R, Refusal>)| {
            let refuse =
                |cause| self.add(Status::Unsupported, &refusal(&written(item).instances[0], cause));
            result.map_err(refuse).ok()
        };
        items.iter().zip(results).filter_map(keep).collect()
    }
}

fn refusal(rule: &Rule, Refusal(cause): Refusal) -> Diagnostic {
    Diagnostic::new(format!("rule `{}` is not exported: {cause}", rule.name()))
        .at(rule.origin.name_place(), "")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let Loaded { table, faults, .. } = pebble_tables::load(&arguments.names, &Cache::default());
    let mut refusals = Refusals(Status::Valid);
    faults.iter().for_each(|fault| refusals.add(Status::Error, fault));
    let files = arguments.names.join(", ");
    for name in &arguments.rule {
        ensure!(
            table.rules().any(|rule| rule.name() == name),
            "there is no rule `{name}` in {files}"
        );
    }
    let mut chosen = table.written_rules();
    ensure!(!chosen.is_empty() || !faults.is_empty(), "there are no rules in {files}");
    chosen.retain(|own| {
        arguments.rule.is_empty()
            || arguments.rule.iter().any(|name| name == table.rule(own.start).name())
    });

    arguments.jobs.install(chosen.len(), || {
        let proved = proved(&table, &chosen, &mut refusals);
        let text = match arguments.to {
            Target::Alive => refusals
                .each(&proved, |own| own, |own| alive::proof(own, proved.len() == 1))
                .join("\n"),
            Target::Lit => tests(&proved, &mut refusals)?,
            Target::Cpp => {
                let folds = refusals.each(&proved, |own| own, cpp::folds);
                if folds.is_empty() { String::new() } else { cpp::file(&folds) }
            }
        };
        if !text.is_empty() {
            print(text.trim_end());
        }
        Ok(refusals.0.exit_code())
    })?
}

fn proved<'t>(
    table: &'t Table,
    chosen: &[Range<usize>],
    refusals: &mut Refusals,
) -> Vec<Written<'t>> {
    let (mut names, bar) = (Names::default(), Bar::default());
    bar.start("proving", chosen.len() as u64);
    let named = chosen
        .iter()
        .map(|own| (names.fresh(table.rule(own.start).name()), table.instances(own.clone())));
    let prove = |(name, instances): (String, &'t [Rule])| {
        let (first, proofs) =
            (&instances[0], prove_everywhere(instances, |_| proof::default_budget(), true));
        let refused = |status, cause: &str| (status, refusal(first, Refusal(cause.to_owned())));
        bar.advance(1);
        match (&proofs.refutation, proofs.undecided.first()) {
            (Some((_, found)), _) => Err((Status::Invalid, found.message.clone())),
            (_, Some(open)) => {
                let at = open.widths.describe(&instances[open.instance]);
                Err(refused(Status::Unknown, &format!("it could not be decided at {at}")))
            }
            _ if proofs.proved.is_empty() => Err(refused(Status::Error, "it never matches")),
            _ => Written::new(name, instances, proofs.proved, proofs.is_for_all_widths)
                .map_err(|cause| refused(Status::Unsupported, &cause.0)),
        }
    };
    let results: Vec<_> = named.collect_vec().into_par_iter().map(prove).collect();
    drop(bar);
    let kept = results
        .into_iter()
        .map(|own| own.map_err(|(status, message)| refusals.add(status, &message)));
    kept.flatten().collect()
}

fn tests(proved: &[Written<'_>], refusals: &mut Refusals) -> anyhow::Result<String> {
    let suites = refusals.each(proved, |own| own, lit::Suite::new);
    if suites.is_empty() {
        return Ok(String::new());
    }
    let (folder, mut command) =
        (tempfile::tempdir().context("cannot make a temporary folder")?, opt::with_plugin()?);
    for (number, rules) in lit::rule_files(&suites).iter().enumerate() {
        let path = folder.path().join(format!("export-{number}.rules"));
        std::fs::write(&path, rules).context("cannot write a temporary file")?;
        command.arg(opt::option("-pebble-rules=", &path));
    }
    command.args(["-passes=pebble-peephole-dsl<stats>", "-S"]);
    let [optimized, stats] = opt::run_on(command, lit::module(&suites).as_bytes())?;
    let run = lit::Run::new(&optimized, &stats);
    let texts = refusals.each(&suites, |own| own.written, |own| own.text(&run));
    Ok(if texts.is_empty() {
        String::new()
    } else {
        format!("{}\n{}", lit::header(&suites), texts.join("\n"))
    })
}
