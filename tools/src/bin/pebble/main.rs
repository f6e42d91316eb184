//! The `pebble` command: arguments and printing.

mod batch;
mod check;
mod generalize;
mod installation;
mod rules;
mod run;
mod validate;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use pebble_refine::phases::{self, Phase};

/// Proves, finds and checks peephole rewrites for LLVM 22.
#[derive(Parser)]
#[command(name = "pebble", version = version())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print to stderr where the time went
    #[arg(long, global = true)]
    time_phases: bool,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    #[command(subcommand)]
    Rules(rules::Command),
    Validate(validate::Arguments),
    Run(run::Arguments),
}

fn version() -> String {
    format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), pebble_llvm::version())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if arguments.time_phases {
        phases::enable();
    }
    let status = match arguments.command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Rules(command) => rules::run(&command),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
    };
    if arguments.time_phases {
        let named = [
            ("parsing", Phase::Parsing),
            ("testing", Phase::Testing),
            ("enumerating", Phase::Enumerating),
            ("solving", Phase::Solving),
        ];
        eprint!(
            "{}",
            named.map(|(name, phase)| phases::line(name, phase.take_milliseconds())).concat()
        );
    }
    pebble_tools::exit_with(status)
}
