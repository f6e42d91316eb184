//! What the miner asks of LLVM's tools.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use itertools::Itertools;
use pebble_ir::Function;
use pebble_lift::Target;
use pebble_rules::Table;
use pebble_synth::mine::Host;

use crate::rules::instcombine;
use crate::{installation, opt};

pub static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// In LLVM's machine IR, these only name or move registers. Most are gone once those are allocated.
const COPIES: [&str; 7] =
    ["COPY", "SUBREG_TO_REG", "INSERT_SUBREG", "REG_SEQUENCE", "IMPLICIT_DEF", "KILL", "PHI"];

pub struct Tools {
    pub opt: PathBuf,
    pub deadline: Option<Instant>,
    /// For each module.
    pub targets: Vec<Target>,
}

/// In a group of its own, it does not get the Ctrl-C that is meant for us.
fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.process_group(0);
    command
}

impl Host for Tools {
    fn optimized_length(&self, function: &Function) -> Result<usize, String> {
        let module =
            opt::optimized(command(&self.opt), "default<O2>", function.to_string().as_bytes());
        let module = module.map_err(|cause| format!("{}: {cause:#}", self.opt.display()))?;
        Ok(module.functions.iter().map(|function| function.instructions.len()).sum())
    }

    fn target_of(&self, module: usize) -> usize {
        self.targets.iter().position(|own| *own == self.targets[module]).unwrap_or(module)
    }

    fn machine_lengths(
        &self,
        target: usize,
        functions: &[&Function],
    ) -> Result<Vec<usize>, String> {
        let named = |(number, function): (usize, &&Function)| Function {
            name: format!("@f{number}"),
            ..(*function).clone()
        };
        let (Target { triple, processor, features }, mut llc) =
            (&self.targets[target], command(&installation::llc(&self.opt)));
        let options = [("triple", triple), ("cpu", processor), ("attr", features)];
        llc.args(
            options
                .iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| format!("-m{name}={value}")),
        );
        llc.args(["-O2", "-stop-before=phi-node-elimination", "-o", "-"]);
        let module = functions.iter().enumerate().map(named).join("");
        let [code, _] =
            opt::run_on(llc, module.as_bytes()).map_err(|cause| format!("{cause:#}"))?;
        let lengths = code.split("\nbody:").skip(1).map(length).collect_vec();
        (lengths.len() == functions.len())
            .then_some(lengths)
            .ok_or_else(|| "llc has left out a function".to_owned())
    }

    fn turns_back(&self, table: &Table) -> Result<Vec<bool>, String> {
        let rules = table.written_rules();
        let found = instcombine::treatments(command(&self.opt), table, &rules)
            .map_err(|cause| format!("{cause:#}"))?;
        Ok(rules
            .iter()
            .map(|own| found.get(&own.start).is_some_and(|own| own.result_turned_back.is_some()))
            .collect())
    }

    fn should_stop(&self) -> bool {
        IS_INTERRUPTED.load(Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Of the body of a function in machine IR, and what follows it.
fn length(body: &str) -> usize {
    let lines =
        body.lines().take_while(|line| *line != "...").filter_map(|line| line.strip_prefix("    "));
    let is_label = |line: &&str| {
        line.split(' ').next().is_none_or(|word| word.is_empty() || word.ends_with(':'))
    };
    lines
        .filter(|line| !is_label(line) && !line.split(' ').any(|word| COPIES.contains(&word)))
        .count()
}
