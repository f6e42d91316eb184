//! `pebble mine`.

mod host;
mod output;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use host::{IS_INTERRUPTED, Tools};
use output::{is_same_file, with_suffix};
use pebble_export::{Names, Refusal, Written, alive};
use pebble_rules::{Source, Table};
use pebble_synth::mine;
use pebble_synth::mine::{Harvest, Journal};
use pebble_tools::{Bar, print, print_error};

use crate::inputs::{ir_files, mention_optnone};
use crate::options::Jobs;
use crate::{installation, options, pair_file, symbols};

/// Find what LLVM misses in your program, and write it as proved rules
///
/// Give it IR that LLVM has optimized already. When it is interrupted or out of time it writes what it has,
/// and the same command goes on from there.
#[derive(clap::Args)]
pub struct Arguments {
    /// .ll or .bc files, or folders to search for them
    #[arg(required = true, value_name = "MODULE")]
    modules: Vec<PathBuf>,
    /// The rule file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Stop searching after this long
    #[arg(long, visible_alias = "timeout", value_name = "SECONDS", default_value = "900", value_parser = options::seconds)]
    budget: Duration,
    /// Examine only part I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (u64, u64),
    /// Where to remember what has been examined [default: the output, with .cache appended]
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
    /// Also write each rule's general proof into this folder, for Alive2 and `pebble check`
    #[arg(long, value_name = "DIR")]
    emit_pairs: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
}

fn shard(text: &str) -> Result<(u64, u64), String> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or_else(|| "expected I/N with I from 1 to N, such as 2/8".to_owned())
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let mut tools = Tools {
        targets: Vec::new(),
        opt: installation::opt()?,
        deadline: Instant::now().checked_add(arguments.budget),
    };
    let cache = arguments.cache.clone().unwrap_or_else(|| with_suffix(&arguments.output, ".cache"));
    ensure!(
        !is_same_file(&cache, &arguments.output),
        "{} cannot be both the cache and the output",
        cache.display()
    );
    output::require_file(&arguments.output)
        .with_context(|| format!("cannot write {}", arguments.output.display()))?;
    let (mut harvest, mut names) = (Harvest::default(), Vec::new());
    for (file, fault) in arguments.modules.iter().flat_map(|module| ir_files(module)) {
        fault.map_or(Ok(()), |fault| Err(anyhow!(fault)))?;
        let is_written = [&arguments.output, &cache].iter().any(|path| is_same_file(path, &file));
        ensure!(
            !is_written,
            "{} is an input, so it cannot be the output or the cache",
            file.display()
        );
        let module = pebble_lift::read(&file, |_| true)?;
        mention_optnone(&file, &module);
        module.functions.iter().for_each(|function| harvest.add(names.len(), function));
        names.push(file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned());
        tools.targets.push(module.target);
    }
    let candidates = harvest.into_shard(arguments.shard.0 - 1, arguments.shard.1);
    let journal =
        Journal::open(&cache).with_context(|| format!("cannot open {}", cache.display()))?;
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Relaxed))?;

    let mined = arguments
        .jobs
        .install(usize::MAX, || mine::mine(&candidates, &journal, &tools, &Bar::default()))?
        .map_err(|cause| anyhow!(cause))?;
    let text = mine::rule_file(&mined.finds, |site| {
        let file =
            site.line.as_ref().map_or_else(|| names[site.module].clone(), ToString::to_string);
        format!("{file}: {}", symbols::demangled(&site.function)).replace(char::is_control, "?")
    });
    output::replace(&arguments.output, &text, &journal)
        .with_context(|| format!("cannot write {}", arguments.output.display()))?;
    if let Some(folder) = &arguments.emit_pairs {
        write_proofs(folder, Source::new(&arguments.output.display().to_string(), &text))?;
    }
    let (useful, others): (Vec<_>, Vec<_>) = mined.finds.iter().partition(|find| find.is_useful());
    let (rules, sites) = (useful.len(), useful.iter().map(|find| find.sites.len()).sum::<usize>());
    let off = if others.is_empty() {
        String::new()
    } else {
        format!(", and {} more as comments", others.len())
    };
    print(format!(
        "examined {} of {} expressions; wrote {rules} rule(s) for {sites} site(s) to {}{off}",
        mined.examined,
        candidates.len(),
        arguments.output.display()
    ));
    if mined.examined < candidates.len() {
        print("stopped early: run the same command to go on");
    }
    Ok(0)
}

fn write_proofs(folder: &Path, rules: Arc<Source>) -> anyhow::Result<()> {
    let Ok(table) = Table::parse(rules) else { bail!("the rules that were written do not parse") };
    let mut names = Names::default();
    for instances in table.written_rules().into_iter().map(|own| table.instances(own)) {
        let written = Written::new(names.fresh(instances[0].name()), instances, [], false);
        match written.and_then(|own| alive::proof(&own, true)) {
            Ok(proof) => _ = pair_file::write(folder, &instances[0], &proof)?,
            Err(Refusal(cause)) => print_error(format!(
                "note: no proof is written for `{}`: {cause}",
                instances[0].name()
            )),
        }
    }
    Ok(())
}
