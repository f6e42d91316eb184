//! `pebble mine`.

mod output;

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use output::{is_same_file, with_suffix};
use pebble_ir::Function;
use pebble_rules::{Source, Table};
use pebble_synth::mine;
use pebble_synth::mine::{Harvest, Host, Journal};
use pebble_tools::{Bar, print};

use crate::inputs::{ir_files, mention_optnone};
use crate::options::Jobs;
use crate::pair_file::write_pair;
use crate::{installation, opt, options};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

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
    /// Also write each rule into this folder, as a @src/@tgt file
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

struct Machine {
    opt: PathBuf,
    deadline: Option<Instant>,
}

impl Host for Machine {
    fn length_after(&self, passes: &str, function: &Function) -> Result<usize, String> {
        let mut command = Command::new(&self.opt);
        // In a group of its own, it does not get the Ctrl-C that is meant for us.
        command.process_group(0);
        let module = opt::optimized(command, passes, function.to_string().as_bytes());
        let module = module.map_err(|cause| format!("{}: {cause:#}", self.opt.display()))?;
        Ok(module.functions.iter().map(|function| function.instructions.len()).sum())
    }

    fn should_stop(&self) -> bool {
        IS_INTERRUPTED.load(Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let machine = Machine {
        opt: installation::opt()?,
        deadline: Instant::now().checked_add(arguments.budget),
    };
    let cache = arguments.cache.clone().unwrap_or_else(|| with_suffix(&arguments.output, ".cache"));
    ensure!(
        !is_same_file(&cache, &arguments.output),
        "{} cannot be both the cache and the output",
        cache.display()
    );
    let mut harvest = Harvest::default();
    for (file, fault) in arguments.modules.iter().flat_map(|module| ir_files(module)) {
        fault.map_or(Ok(()), |fault| Err(anyhow!(fault)))?;
        let is_written = [&arguments.output, &cache].iter().any(|path| is_same_file(path, &file));
        ensure!(
            !is_written,
            "{} is an input, so it cannot be the output or the cache",
            file.display()
        );
        let name: Arc<str> = file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into();
        let module = pebble_lift::read(&file, |_| true)?;
        mention_optnone(&file, &module);
        module.functions.iter().for_each(|function| harvest.add(&name, function));
    }
    let candidates = harvest.into_shard(arguments.shard.0 - 1, arguments.shard.1);
    let journal =
        Journal::open(&cache).with_context(|| format!("cannot open {}", cache.display()))?;
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Relaxed))?;

    let mined = arguments
        .jobs
        .install(usize::MAX, || mine::mine(&candidates, &journal, &machine, &Bar::default()))?
        .map_err(|cause| anyhow!(cause))?;
    let text = mine::rule_file(&mined.finds);
    output::replace(&arguments.output, &text, &journal)
        .with_context(|| format!("cannot write {}", arguments.output.display()))?;
    if let Some(folder) = &arguments.emit_pairs {
        let Ok(table) = Table::parse(Source::new(&arguments.output.display().to_string(), &text))
        else {
            bail!("the rules that were written do not parse")
        };
        for (rule, pair) in table.rules().filter_map(|rule| Some((rule, mine::example(rule)?))) {
            write_pair(folder, rule, &pair)?;
        }
    }
    let (rules, sites) =
        (mined.finds.len(), mined.finds.iter().map(|find| find.sites.len()).sum::<usize>());
    print(format!(
        "examined {} of {} expressions; wrote {rules} rule(s) for {sites} site(s) to {}",
        mined.examined,
        candidates.len(),
        arguments.output.display()
    ));
    if mined.examined < candidates.len() {
        print("stopped early: run the same command to go on");
    }
    Ok(0)
}
