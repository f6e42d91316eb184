//! `pebble rules generalize`.

use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use pebble_refine::{Inputs, Verdict, check};
use pebble_solver::Budget;
use pebble_synth::generalize::generalize;
use pebble_tools::print;
use serde_json::json;

use crate::check::heading;
use crate::finding::{Status, describe};
use crate::inputs::read_pairs;

const CHECK_TIME: Duration = Duration::from_secs(10);

/// Turn each valid @src/@tgt pair of a file into the most general rule that is proved
#[derive(clap::Args)]
pub struct Arguments {
    /// A .ll or .bc file, as for `pebble check`
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let file = arguments.file.display().to_string();
    let stem = arguments.file.file_stem().unwrap_or_default().to_string_lossy();
    let mut worst = Status::Valid;
    for pair in read_pairs(&arguments.file)? {
        let [source, target] = pair?;
        // A rule that uses a value more often fires only where that is not `undef`.
        let verdict = check(&source, &target, Inputs::NeverUndef, &Budget::of_time(CHECK_TIME));
        if !matches!(verdict, Verdict::Valid(_)) {
            let finding = describe(&heading(&file, &source), json!({}), &verdict);
            pebble_tools::print_error(finding.text);
            worst = worst.max(finding.status);
            continue;
        }
        let words = format!("{stem} {}", source.name.replacen("src", "", 1));
        let name = words
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .join("-");
        match generalize(&source, &target) {
            Ok(rule) => print(format!("{} : {rule}", if name.is_empty() { "rule" } else { &name })),
            Err(cause) => {
                pebble_tools::print_error(format!("error: {}: {cause}", heading(&file, &source)));
                worst = worst.max(Status::Error);
            }
        }
    }
    Ok(worst.exit_code())
}
