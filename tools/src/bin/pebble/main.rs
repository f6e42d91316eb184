//! The `pebble` command: arguments and printing.

mod batch;
mod check;
mod disassemble;
mod finding;
mod inputs;
mod installation;
mod mine;
mod opt;
mod options;
mod pair_file;
mod rules;
mod run;
mod superopt;
mod symbols;
mod validate;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};
use pebble_meter::phases;
use pebble_meter::phases::Phase;
use pebble_tools::{print, print_error, require_written};

/// Proves, finds and checks peephole rewrites for LLVM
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
    Superopt(superopt::Arguments),
    Mine(mine::Arguments),
    /// Run LLVM's opt with the plugin loaded
    #[command(disable_help_flag = true)]
    Opt {
        /// Passed on to opt
        #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "ARGS")]
        arguments: Vec<OsString>,
    },
    /// Print the path of the plugin, for clang's -fpass-plugin= and opt's -load-pass-plugin=
    PluginPath,
    /// Print the completions for a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the instructions of an RV64 file as they are decoded, to compare with another disassembler
    #[command(hide = true)]
    Disassemble {
        file: PathBuf,
    },
    /// Write the man pages into a folder
    #[command(hide = true)]
    ManPages {
        folder: PathBuf,
    },
}

fn version() -> String {
    format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), pebble_llvm::version())
}

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|help_or_error| {
        require_written(help_or_error.print());
        std::process::exit(help_or_error.exit_code())
    });
    if arguments.time_phases {
        phases::enable();
    }
    let status = pebble_tools::run(|| dispatch(arguments.command));
    if arguments.time_phases {
        let named = [
            ("parsing", Phase::Parsing),
            ("testing", Phase::Testing),
            ("enumerating", Phase::Enumerating),
            ("solving", Phase::Solving),
        ];
        print_error(
            named
                .map(|(name, phase)| phases::line(name, phase.take_milliseconds()))
                .concat()
                .trim_end(),
        );
    }
    status
}

fn dispatch(command: Command) -> anyhow::Result<u8> {
    match command {
        Command::Check(arguments) => return check::run(&arguments),
        Command::Rules(command) => return rules::run(&command),
        Command::Validate(arguments) => return validate::run(&arguments),
        Command::Run(arguments) => return run::run(&arguments),
        Command::Superopt(arguments) => return superopt::run(&arguments),
        Command::Mine(arguments) => return mine::run(&arguments),
        Command::Opt { arguments } => {
            return Err(opt::with_plugin()?.args(arguments).exec()).context("cannot run opt");
        }
        Command::Disassemble { file } => return disassemble::run(&file),
        Command::PluginPath => print(installation::plugin()?.display()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "pebble", &mut script);
            print(String::from_utf8(script)?);
        }
        Command::ManPages { folder } => clap_mangen::generate_to(Arguments::command(), &folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?,
    }
    Ok(0)
}
